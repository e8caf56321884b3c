//! Property tests on seeded boards of every kind, with `backtrack` as the truth.
//! A failing board is shrunk, and printed in the native form.

use std::cell::RefCell;
use std::fmt;

use fastrand::Rng;
use itertools::Itertools;
use proptest::prelude::Rng as _;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::budget::Budget;
use crate::engine::Engine;
use crate::engine::control::{Effort, Goal, Halt, Query, Resumable, Settings, Sink, Stats, Step};
use crate::graph::{Feature, Graph, Problem, Routes, random_board};
use crate::puzzle::{Board, Rules};

const SETTINGS: &Settings = &Settings {
    seed: 0,
    threads: 1,
    matrix: None,
    sat_solver: None,
    helper: None,
};

pub(crate) fn query(problem: Problem<'_>, goal: Goal) -> Query<'_> {
    Query {
        problem,
        goal,
        budget: Budget::unlimited(),
        settings: SETTINGS,
    }
}

/// All that `search` reports before it finishes, sorted.
pub(crate) fn all_found(
    search: impl FnOnce(&mut Stats, &mut Sink) -> Result<(), Halt>,
) -> Vec<Routes> {
    let mut all = Vec::new();
    let mut keep = |routes| {
        all.push(routes);
        Ok(())
    };
    search(&mut Stats::default(), &mut keep).unwrap();
    all.sort();
    all
}

/// All that `search` reports within `turns` small turns, sorted, and whether it finished.
pub(crate) fn drive(search: &mut dyn Resumable, turns: usize) -> (Vec<Routes>, bool) {
    let (mut all, budget) = (Vec::new(), Budget::unlimited());
    let finished =
        (0..turns).any(
            |_| match search.advance(&mut Effort::new(500), &budget).unwrap() {
                Step::Found(routes) => {
                    all.push(routes);
                    false
                }
                Step::Paused => false,
                Step::Finished => true,
            },
        );
    all.sort();
    (all, finished)
}

/// The solutions with no zigzag, and no turn that could flip upward into an unused place.
pub(crate) fn normal_ones<'a>(
    board: &Board,
    graph: &Graph,
    solutions: &'a [Routes],
) -> Vec<&'a Routes> {
    let is_normal = |routes: &&Routes| {
        let is_unused = |place| !routes.iter().flatten().contains(&place);
        let mut turns = routes
            .iter()
            .flat_map(|route| route.windows(3))
            .cartesian_product(graph.tiling().turns());
        let can_rise = turns.any(|(three, turn)| {
            graph.corner(three[1], turn).is_some_and(|corner| {
                corner.arms.iter().all(|arm| three.contains(arm))
                    && is_unused(corner.inner)
                    && graph.rises(three[1], corner.inner)
            })
        });
        !can_rise
            && board
                .check(
                    Rules::NUMBERLINK.without_zigzags(true),
                    &graph.solution_of(routes),
                )
                .is_empty()
    };
    solutions.iter().filter(is_normal).collect()
}

/// Calls `check` with each board under every rule set, and with its solutions, sorted.
pub(crate) fn for_random_problems(
    seed: u64,
    cases: u32,
    mut check: impl FnMut(&Board, Problem, &[Routes]),
) {
    for_boards(
        seed,
        cases,
        |random| random_board(random, Feature::ALL),
        |board| {
            let graph = Graph::new(board);
            for problem in Rules::ALL.iter().map(|&rules| Problem::new(&graph, rules)) {
                check(
                    board,
                    problem,
                    &all_found(|stats, sink| {
                        Engine::Backtrack.search(&query(problem, Goal::All), stats, sink)
                    }),
                );
            }
        },
    );
}

pub(crate) fn for_boards(
    seed: u64,
    cases: u32,
    make: fn(&mut Rng) -> Board,
    check: impl FnMut(&Board),
) {
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    };
    let check = RefCell::new(check);
    let verdict = TestRunner::new(config).run(&Boards(make), |Shown(board)| {
        check.borrow_mut()(&board);
        Ok(())
    });
    verdict.unwrap_or_else(|failure| panic!("{failure}"));
}

#[derive(Debug)]
struct Boards(fn(&mut Rng) -> Board);

struct Shown(Board);

impl fmt::Debug for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.0.to_native())
    }
}

/// The board on trial, and the others that are one step simpler than the last to fail.
struct Shrinking {
    board: Board,
    untried: Vec<Board>,
}

impl Strategy for Boards {
    type Tree = Shrinking;
    type Value = Shown;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Shrinking {
            board: self.0(&mut Rng::with_seed(runner.rng().next_u64())),
            untried: Vec::new(),
        })
    }
}

impl ValueTree for Shrinking {
    type Value = Shown;

    fn current(&self) -> Shown {
        Shown(self.board.clone())
    }

    fn simplify(&mut self) -> bool {
        self.untried = self.board.simpler_boards();
        self.complicate()
    }

    fn complicate(&mut self) -> bool {
        self.untried.pop().map(|next| self.board = next).is_some()
    }
}
