use itertools::Itertools;

use super::lineup::Strategy;
use super::stage::Stage;
use super::{auto, parallel};
use crate::engine::control::{Goal, Halt, Query, Settings, Stats};
use crate::engine::sat::Formula;
use crate::graph::{Graph, Problem, Strictness};
use crate::puzzle::{Board, Rules};
use crate::testing::query;
use crate::testing::{all_found, drive, for_random_problems, normal_ones};

#[test]
fn sat_lists_every_solution_and_when_tight_every_normal_one() {
    for_random_problems(3, 150, |board, problem, truth| {
        let list = |strictness| {
            drive(
                &mut Formula::on_pausing_solver(&query(problem, Goal::All), strictness).unwrap(),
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
        lineup.extend(Strategy::frontier(problem));
        let (mut stats, mut found) = (Stats::default(), None);
        let _ = parallel::race(&query, &lineup, &mut stats, &mut |routes| {
            found = Some(routes);
            Err(Halt::Enough)
        });
        assert!(found.map_or(truth.is_empty(), |routes| truth.contains(&routes)));
        assert_eq!(stats.method(), Some("frontier"));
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
