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
use crate::puzzle::{Board, BoardBuilder, Cell, Rules, Tiling};

const SETTINGS: &Settings = &Settings {
    seed: 0,
    threads: 1,
    matrix: None,
    sat_solver: None,
    helper: None,
    without: Vec::new(),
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

/// Calls `check` with boards of every kind, of up to `side` by `side` cells, that have a cover.
/// A smaller board would have none, so these are not shrunk.
pub(crate) fn for_planted_boards(
    seed: u64,
    cases: usize,
    side: u32,
    mut check: impl FnMut(Problem),
) {
    let mut random = Rng::with_seed(seed);
    for board in std::iter::repeat_with(|| planted_board(&mut random, side))
        .flatten()
        .take(cases)
    {
        let checked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            check(Problem::new(
                &Graph::new(&board),
                Rules::NUMBERLINK.covering(true),
            ))
        }));
        assert!(checked.is_ok(), "on the board\n{}", board.to_native(None));
    }
}

/// Cuts a board into paths by letting their ends take over parts of each other, and keeps those ends.
fn planted_board(random: &mut Rng, side: u32) -> Option<Board> {
    let (width, height) = (random.u32(side / 2..=side), random.u32(side / 2..=side));
    let mut builder = BoardBuilder::new(width, height).tiling(if random.u8(..4) == 0 {
        Tiling::Hex
    } else {
        Tiling::Square
    });
    let some = |random: &mut Rng| {
        if random.bool() {
            (width * height / 50) as usize + 1
        } else {
            0
        }
    };
    // Bridges stand on a lattice, so that no two share a neighbour.
    let lattice = (1..height - 1)
        .step_by(3)
        .cartesian_product((1..width - 1).step_by(3))
        .map(|(row, column)| Cell::new(row, column));
    let bridges = some(random);
    let holes = some(random);
    let warps = some(random) * usize::from(random.bool());
    let walls = some(random);
    builder.bridges = random.choose_multiple(lattice, bridges);
    let is_clear = |cell: &Cell| cell.row % 3 != 1 && cell.column % 3 != 1;
    builder.holes = random.choose_multiple(
        builder.partial().ok()?.board().cells().filter(is_clear),
        holes,
    );
    builder.warps = random.choose_multiple(builder.possible_warps(), warps);
    let open = Graph::new(builder.partial().ok()?.board());
    let edges = open
        .edges()
        .filter(|(_, ends)| ends.iter().all(|&end| open.twin(end).is_none()));
    builder.walls =
        random.choose_multiple(edges.map(|(_, ends)| ends.map(|end| open.cell(end))), walls);
    let graph = Graph::new(builder.partial().ok()?.board());
    let lanes = graph
        .bridges()
        .flatten()
        .map(|lane| graph.neighbors(lane).interleave([lane]).collect_vec());
    let mut paths = lanes.collect_vec();
    paths.extend(
        graph
            .places()
            .filter(|place| !paths.iter().flatten().contains(place))
            .map(|place| vec![place])
            .collect_vec(),
    );
    let mut owner = vec![0; graph.place_bound()];
    paths
        .iter()
        .enumerate()
        .for_each(|(index, path)| path.iter().for_each(|place| owner[place.index()] = index));
    let (mut colors, fewest) = (paths.len(), 2 + graph.place_bound() / random.usize(12..40));
    for _ in 0..100 * graph.place_bound() {
        let taker = owner[random.usize(..owner.len())];
        paths[taker].reverse();
        let Some(contact) = paths[taker]
            .last()
            .and_then(|&end| random.choice(graph.neighbors(end).collect_vec()))
        else {
            continue;
        };
        let giver = owner[contact.index()];
        paths[giver].reverse();
        let cut = paths[giver].iter().position(|&place| place == contact)?;
        let (kept, taken) = paths[giver].split_at(cut);
        let crosses = taken
            .iter()
            .filter_map(|&place| graph.twin(place))
            .any(|twin| owner[twin.index()] == taker);
        let leaves_a_path = if kept.is_empty() {
            colors > fewest || taken.len() == 1
        } else {
            kept.len() > 1 && graph.twin(kept[cut - 1]).is_none()
        };
        if giver != taker
            && !crosses
            && leaves_a_path
            && (taken.len() == 1 || paths[taker].len() + taken.len() < 60)
        {
            let taken = paths[giver].split_off(cut);
            taken.iter().for_each(|place| owner[place.index()] = taker);
            paths[taker].extend(taken);
            colors -= usize::from(cut == 0);
        }
    }
    paths.retain(|path| !path.is_empty());
    builder.set_pairs(
        &paths
            .iter()
            .map(|path| [path[0], path[path.len() - 1]].map(|end| graph.cell(end)))
            .collect_vec(),
    );
    let board = builder.build().ok()?;
    assert_eq!(
        board.check(Rules::NUMBERLINK.covering(true), &graph.solution_of(&paths)),
        []
    );
    Some(board)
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
        write!(f, "\n{}", self.0.to_native(None))
    }
}

/// The board on trial, and the others that are one step simpler than the last to fail.
struct Shrinking {
    board: Board,
    failed: Option<Board>,
    untried: Vec<Board>,
}

impl Strategy for Boards {
    type Tree = Shrinking;
    type Value = Shown;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Shrinking {
            board: self.0(&mut Rng::with_seed(runner.rng().next_u64())),
            failed: None,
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
        (self.untried, self.failed) = (self.board.simpler_boards(), Some(self.board.clone()));
        self.complicate()
    }

    fn complicate(&mut self) -> bool {
        let has_more = !self.untried.is_empty();
        if let Some(next) = self.untried.pop().or(self.failed.clone()) {
            self.board = next;
        }
        has_more
    }
}
