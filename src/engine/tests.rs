//! Holds the parts that a portfolio may never reach on small boards against `backtrack`, one by one.

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::race::{self, Entrant, Stage};
use super::*;
use crate::puzzle::{Board, Feature, Graph, Heading, Rules, Solution, Strictness, random_board};

const SETTINGS: &Settings = &Settings { seed: 0, threads: 1, matrix: None, sat_solver: None, helper: None };

fn query<'a>(problem: Problem<'a>, goal: Goal) -> Query<'a> {
    Query { problem, goal, budget: Budget::new(None, u64::MAX), settings: SETTINGS }
}

fn collect(search: impl FnOnce(&mut Stats, &mut Sink) -> Result<(), Halt>) -> (Vec<Routes>, Result<(), Halt>) {
    let mut all = Vec::new();
    let result = search(&mut Stats::default(), &mut |routes| {
        all.push(routes);
        Ok(())
    });
    all.sort();
    (all, result)
}

/// Calls `check` with seeded boards of every kind under every rule set, and their solutions.
fn for_random_problems(seed: u64, boards: usize, mut check: impl FnMut(&Board, Problem, &[Routes])) {
    let mut random = Rng::with_seed(seed);
    for _ in 0..boards {
        let board = random_board(&mut random, &Feature::ALL);
        let graph = Graph::new(&board);
        for problem in Rules::ALL.map(|rules| Problem::new(&graph, rules)) {
            let (truth, result) = collect(|stats, sink| backtrack::search(&query(problem, Goal::All), stats, sink));
            result.unwrap();
            check(&board, problem, &truth);
        }
    }
}

fn describe(board: &Board, problem: Problem) -> String {
    format!("rules {}\n{}", problem.rules, board.to_native())
}

fn alone(query: &Query, entrant: Entrant) -> (Vec<Routes>, Result<(), Halt>) {
    collect(|stats, sink| race::run_in_order(query, vec![entrant], stats, sink))
}

#[test]
fn each_cheap_proof_applies_sometimes_and_never_to_a_solvable_board() {
    let mut applied = [0; refute::ARGUMENTS.len()];
    for_random_problems(1, 1500, |board, problem, truth| {
        for (times, (name, holds)) in applied.iter_mut().zip(refute::ARGUMENTS) {
            *times += usize::from(holds(problem));
            assert!(!holds(problem) || truth.is_empty(), "{name}, {}", describe(board, problem));
        }
    });
    assert!(applied.iter().all(|&times| times > 20), "{applied:?}");
}

#[test]
fn the_frontier_counts_and_lists_every_solution() {
    for_random_problems(2, 400, |board, problem, truth| {
        let query = query(problem, Goal::All);
        let counted = count(&query, &mut Stats::default(), &|_, _| {}).unwrap();
        assert_eq!(counted, truth.len().into(), "{}", describe(board, problem));
        assert_eq!(alone(&query, frontier::entrant(&query).unwrap()).0, truth, "{}", describe(board, problem));
    });
}

#[test]
fn sweeps_in_every_order_and_batsat_list_every_solution() {
    for_random_problems(3, 150, |board, problem, truth| {
        let query = query(problem, Goal::All);
        let stage = Stage::plan(&query).last().unwrap();
        for order in [Order::Conflicts, Order::Lines(Heading::ALL[6]), Order::Diagonals(Heading::UPWARD)] {
            let sweep =
                Entrant::new("sweep", stage.reach, move |_| Ok(Box::new(Sweep::new(problem, stage.strictness, order))));
            assert_eq!(alone(&query, sweep).0, truth, "{order:?}, {}", describe(board, problem));
        }
        if truth.len() < 200 {
            assert_eq!(alone(&query, sat::entrant(stage, Goal::All)).0, truth, "{}", describe(board, problem));
        }
    });
}

#[test]
fn tight_searches_miss_no_normal_solution() {
    for_random_problems(4, 400, |board, problem, truth| {
        let graph = problem.graph;
        let is_normal = |routes: &&Routes| {
            let is_unused = |place| !routes.iter().flatten().contains(&place);
            let mut turns = iproduct!(routes.iter().flat_map(|route| route.windows(3)), graph.tiling().turns());
            let can_rise = turns.any(|(three, turn)| {
                graph.corner(three[1], turn).is_some_and(|corner| {
                    corner.arms.iter().all(|arm| three.contains(arm))
                        && is_unused(corner.inner)
                        && graph.rises(three[1], corner.inner)
                })
            });
            !can_rise
                && board
                    .check(Rules::NUMBERLINK.without_zigzags(true), &Solution::from_routes(graph, routes))
                    .is_empty()
        };
        let normal = truth.iter().filter(is_normal).collect_vec();
        assert!(problem.rules.covers_board || normal.is_empty() == truth.is_empty(), "{}", describe(board, problem));
        let stage = Stage { problem, strictness: Strictness::Tight, reach: race::Reach::Complete };
        for entrant in sweep::entrants(stage).chain([sat::entrant(stage, Goal::Normal)]) {
            let (found, result) = alone(&query(problem, Goal::Normal), entrant);
            result.unwrap();
            assert!(normal.iter().all(|routes| found.contains(routes)), "{}", describe(board, problem));
            assert!(found.iter().all(|routes| truth.contains(routes)), "{}", describe(board, problem));
        }
    });
}

#[test]
fn routing_and_filling_find_only_solutions() {
    let mut found_some = [0; 2];
    for_random_problems(5, 100, |board, problem, truth| {
        let mut query = query(problem, Goal::One);
        for (times, entrant) in found_some.iter_mut().zip([route::entrant(&query), fill::entrant(&query)]) {
            query.budget = query.budget.with_fuel(1);
            let found = entrant.map(|entrant| alone(&query, entrant).0).unwrap_or_default();
            assert!(found.iter().all(|routes| truth.contains(routes)), "{}", describe(board, problem));
            *times += usize::from(!found.is_empty());
        }
    });
    assert!(found_some.iter().all(|&times| times > 15), "{found_some:?}");
}

#[test]
fn a_list_too_long_to_remember_has_no_repeats() {
    let board: Board = "A......\n.......\n.......\n.......\n.......\n.......\n......A".parse().unwrap();
    let graph = Graph::new(&board);
    let query = query(Problem::new(&graph, Rules::NUMBERLINK.covering(true)), Goal::All);
    let (all, result) = collect(|stats, sink| auto::search(&query, stats, sink));
    result.unwrap();
    assert_eq!((all.len(), all.iter().dedup().count()), (111_712, 111_712));
}
