use itertools::Itertools;

use super::stage::{Completeness, Stage};
use super::strategy::{Search, Strategy, Views};
use super::subsets::Subsets;
use super::{auto, lineup, parallel};
use crate::budget::Budget;
use crate::engine::control::{Goal, Halt, Method, Query, Settings, Stats, tunables};
use crate::engine::learn::Learner;
use crate::graph::{Graph, Problem, Routes, Strictness, places_used};
use crate::puzzle::{Board, Rules};
use crate::testing::for_planted_boards;
use crate::testing::query;
use crate::testing::{all_found, drive, for_random_problems, normal_ones};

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
        lineup.push(Strategy::new(
            Search::Frontier,
            Stage::complete(&query),
            tunables::EXACT_FRONTIER,
        ));
        let (mut stats, mut found) = (Stats::default(), None);
        let _ = parallel::race(&query, &lineup, &mut stats, &mut |routes| {
            found = Some(routes);
            Err(Halt::Enough)
        });
        assert!(found.map_or(truth.is_empty(), |routes| truth.contains(&routes)));
        let is_refuted = truth.is_empty() && stats.method() == Some("a bottleneck");
        assert!(is_refuted || stats.method() == Some("frontier"));
    });
}

#[test]
fn a_list_too_long_to_remember_has_no_repeats() {
    let board: Board = "A......\n.......\n.......\n.......\n.......\n.......\n......A"
        .parse()
        .unwrap();
    let graph = Graph::new(&board);
    let problem = Problem::new(&graph, Rules::NUMBERLINK.covering(true));
    for without in [vec![], vec![Method::Frontier]] {
        let settings = &Settings {
            without,
            ..Settings::default()
        };
        let all = all_found(|stats, sink| {
            auto(
                &Query {
                    settings,
                    ..query(problem, Goal::All)
                },
                stats,
                sink,
            )
        });
        assert_eq!((all.len(), all.iter().dedup().count()), (111_712, 111_712));
    }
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
        let queries = [Goal::One, Goal::All].map(|goal| query(problem, goal));
        let lineups = queries.iter().flat_map(|query| {
            lineup::everything(query, &Stage::plan(query))
                .into_iter()
                .map(move |strategy| (query, strategy))
        });
        for (query, strategy) in lineups {
            let goal = query.goal;
            let completeness = strategy.stage.completeness;
            if truth.len() > 100
                || !matches!(completeness, Completeness::Complete | Completeness::Relaxed)
            {
                continue;
            }
            let (found, method) = (try_out(&strategy, query, usize::MAX).0, strategy.search);
            if completeness == Completeness::Complete && goal == Goal::All {
                assert_eq!(found, truth, "{method:?}");
            } else if completeness == Completeness::Complete {
                assert!(
                    found.is_empty() == truth.is_empty()
                        && found.iter().all(|routes| truth.contains(routes)),
                    "{method:?}"
                );
            } else if found.iter().all(|routes| problem.is_covered_by(routes)) {
                assert!(
                    found == truth || (goal == Goal::One && !found.is_empty()),
                    "{method:?}"
                );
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
                        Completeness::Complete | Completeness::Relaxed | Completeness::Refuting
                    ) {
                        let (found, has_finished) = try_out(&strategy, &query, turns);
                        assert!(!(has_finished && found.is_empty()), "{:?}", strategy.search);
                    }
                }
            }
        });
    }
}

#[test]
fn subsets_refute_sometimes_and_never_a_board_that_backtracking_solves() {
    let mut refuted = 0;
    for_random_problems(8, 200, |_, problem, truth| {
        if problem.rules == Rules::NUMBERLINK
            && drive(&mut Subsets::new(query(problem, Goal::One)), 600).1
        {
            assert!(truth.is_empty());
            refuted += 1;
        }
    });
    assert!(refuted > 10, "{refuted}");
}

/// Each exact method alone, and then everything but each method in turn.
fn switchings() -> impl Iterator<Item = Settings> {
    let all_but = |kept| {
        Method::ALL
            .iter()
            .copied()
            .filter(|&method| method != kept)
            .collect()
    };
    let alone = [Method::Sweeps, Method::Frontier].map(all_but);
    let without = alone
        .into_iter()
        .chain(Method::ALL.iter().map(|&method| vec![method]));
    without.map(|without| Settings {
        without,
        ..Settings::default()
    })
}

#[test]
fn whichever_methods_run_the_list_is_whole_and_the_shortest_is_shortest() {
    let mut switchings = switchings().collect_vec().into_iter().cycle();
    for_random_problems(9, 300, |_, problem, truth| {
        let settings = &switchings.next().unwrap();
        let found = |goal| {
            all_found(|stats, sink| {
                auto(
                    &Query {
                        settings,
                        ..query(problem, goal)
                    },
                    stats,
                    sink,
                )
            })
        };
        if truth.len() < 500 {
            assert_eq!(found(Goal::All), truth, "{settings:?}");
        }
        if problem.rules.admit_shortcuts() {
            let least = |all: &[Routes]| all.iter().map(places_used).min();
            assert_eq!(least(&found(Goal::Shortest)), least(truth), "{settings:?}");
        }
    });
}

#[test]
fn the_methods_agree_on_the_shortest_solution_of_a_planted_board() {
    for_planted_boards(10, 30, 9, |covering| {
        let least = |without: &[Method]| {
            let settings = &Settings {
                without: without.to_vec(),
                ..Settings::default()
            };
            let query = Query {
                settings,
                ..query(covering.with_rules(Rules::NUMBERLINK), Goal::Shortest)
            };
            all_found(|stats, sink| auto(&query, stats, sink))
                .iter()
                .map(places_used)
                .min()
        };
        let by_the_frontier = least(&[Method::Sweeps, Method::Tolls, Method::Shortening]);
        assert!(by_the_frontier.is_some());
        assert_eq!(least(&[Method::Frontier]), by_the_frontier);
    });
}

#[test]
fn the_list_of_a_large_board_starts_with_its_solution_and_flows() {
    for_planted_boards(11, 8, 24, |covering| {
        for problem in [covering, covering.with_rules(Rules::NUMBERLINK)] {
            let first = |goal, most| {
                let (query, mut found) = (
                    Query {
                        budget: Budget::unlimited().with_fuel(20_000),
                        ..query(problem, goal)
                    },
                    Vec::new(),
                );
                let ending = auto(&query, &mut Stats::default(), &mut |routes| {
                    found.push(routes);
                    if found.len() < most {
                        Ok(())
                    } else {
                        Err(Halt::Enough)
                    }
                });
                assert!(matches!(ending, Err(Halt::Enough)), "{ending:?}");
                found
            };
            let list = first(Goal::All, 300);
            assert!(list[..1] == first(Goal::One, 1) && list.iter().all_unique());
        }
    });
}

#[test]
fn probing_cuts_no_edge_of_any_cover() {
    fn probed(problem: Problem) -> Option<Graph> {
        let budget = &Budget::unlimited();
        Learner::new(problem, Strictness::Exact, budget)
            .unwrap()
            .probe(0, budget)
            .unwrap()
            .map(|settled| settled.cut(problem.graph))
    }
    for_planted_boards(12, 60, 20, |problem| assert!(probed(problem).is_some()));
    let mut cut = 0;
    for_random_problems(12, 400, |_, problem, truth| {
        let Some(graph) = probed(problem) else {
            return assert!(truth.is_empty());
        };
        let mut steps = truth.iter().flatten().flat_map(|route| route.windows(2));
        assert!(steps.all(|step| graph.are_linked(step[0], step[1])));
        cut += usize::from(graph.edges().count() < problem.graph.edges().count());
    });
    assert!(cut > 100, "{cut}");
}
