use itertools::Itertools;

use super::lineup::{self, Strategy, Views};
use super::stage::{Completeness, Stage};
use super::{auto, parallel};
use crate::budget::Budget;
use crate::engine::control::{Goal, Halt, Query, Settings, Stats};
use crate::engine::learn::Learner;
use crate::graph::{Graph, Problem, Routes, Strictness};
use crate::puzzle::{Board, Rules};
use crate::testing::for_planted_boards;
use crate::testing::query;
use crate::testing::{all_found, drive, for_random_problems, normal_ones};

#[test]
fn learning_lists_every_solution_and_when_tight_every_normal_one() {
    for_random_problems(3, 150, |board, problem, truth| {
        let list = |strictness| {
            drive(
                &mut Learner::new(problem, strictness, &Budget::unlimited()).unwrap(),
                usize::MAX,
            )
            .0
        };
        if truth.len() < 200 {
            assert_eq!(list(Strictness::Exact), truth);
        }
        let tight = list(Strictness::Tight);
        assert!(
            normal_ones(board, problem.graph, truth)
                .iter()
                .all(|routes| tight.contains(routes))
        );
        assert!(tight.iter().all(|routes| truth.contains(routes)));
    });
}

#[test]
fn a_board_with_a_solution_has_a_normal_one() {
    for_random_problems(4, 400, |board, problem, truth| {
        if problem.rules.admit_shortcuts() {
            assert_eq!(
                normal_ones(board, problem.graph, truth).is_empty(),
                truth.is_empty()
            );
        }
    });
}

#[test]
fn a_race_on_threads_gives_the_verdict_and_names_its_winner() {
    let settings = &Settings {
        threads: 4,
        ..Settings::default()
    };
    for_random_problems(5, 60, |_, problem, truth| {
        let query = Query {
            settings,
            ..query(problem, Goal::One)
        };
        // The first thread can never win, since its sweep proves nothing and the board has no solution.
        let mut lineup = Strategy::sweeps(Stage::plan(&query)[0]);
        lineup.truncate(usize::from(
            truth.is_empty() && !problem.rules.admit_only_tight_solutions(),
        ));
        lineup.push(Strategy::learning(Stage {
            problem,
            strictness: Strictness::Exact,
            completeness: Completeness::Complete,
        }));
        let (mut stats, mut found) = (Stats::default(), None);
        let _ = parallel::race(&query, &lineup, &mut stats, &mut |routes| {
            found = Some(routes);
            Err(Halt::Enough)
        });
        assert!(found.map_or(truth.is_empty(), |routes| truth.contains(&routes)));
        let is_refuted = truth.is_empty() && stats.method() == Some("a bottleneck");
        assert!(is_refuted || stats.method() == Some("learning"));
    });
}

#[test]
fn a_list_too_long_to_remember_has_no_repeats() {
    let board: Board = "A......\n.......\n.......\n.......\n.......\n.......\n......A"
        .parse()
        .unwrap();
    let graph = Graph::new(&board);
    let query = query(
        Problem::new(&graph, Rules::NUMBERLINK.covering(true)),
        Goal::All,
    );
    let all = all_found(|stats, sink| auto(&query, stats, sink));
    assert_eq!((all.len(), all.iter().dedup().count()), (111_712, 111_712));
}

/// Whether `strategy` finishes within a few turns, and what it has found by then.
fn try_out(strategy: &Strategy, query: &Query, turns: usize) -> (Vec<Routes>, bool) {
    drive(
        strategy.start(query, &Views::default()).unwrap().as_mut(),
        turns,
    )
}

#[test]
fn each_exact_search_of_the_line_up_proves_only_what_its_stage_claims() {
    for_random_problems(6, 150, |_, problem, truth| {
        let query = query(problem, Goal::One);
        for strategy in lineup::everything(&query, &Stage::plan(&query)) {
            let completeness = strategy.stage.completeness;
            if truth.len() > 100
                || !matches!(completeness, Completeness::Complete | Completeness::Relaxed)
            {
                continue;
            }
            let (found, method) = (try_out(&strategy, &query, usize::MAX).0, strategy.method);
            if completeness == Completeness::Complete {
                assert!(
                    found.is_empty() == truth.is_empty()
                        && found.iter().all(|routes| truth.contains(routes)),
                    "{method:?}"
                );
            } else if found.iter().all(|routes| problem.is_covered_by(routes)) {
                assert_eq!(found, truth, "{method:?}");
            }
        }
    });
}

#[test]
fn no_exact_search_denies_a_planted_solution() {
    for (cases, side, turns) in [(60, 12, 100), (12, 30, 300)] {
        for_planted_boards(7, cases, side, |covering| {
            for problem in [covering, covering.with_rules(Rules::NUMBERLINK)] {
                let query = query(problem, Goal::One);
                for strategy in lineup::everything(&query, &Stage::plan(&query)) {
                    if matches!(
                        strategy.stage.completeness,
                        Completeness::Complete | Completeness::Relaxed
                    ) {
                        let (found, has_finished) = try_out(&strategy, &query, turns);
                        assert!(!(has_finished && found.is_empty()), "{:?}", strategy.method);
                    }
                }
            }
        });
    }
}
