//! Proofs of unsolvability that take about linear time, and that search would take for ever to find.
//! Each gives its reason in terms that a person can check on the board.

mod capacity;
mod counting;
mod faces;
mod topology;

use std::fmt;

use itertools::Itertools;

use crate::budget::{Budget, Undecided};
use crate::engine::control::Stats;
use crate::graph::{Graph, Place, Problem};
use crate::puzzle::{Color, Rules};

/// Why a board has no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Refutation {
    /// This place must be used, and has too few neighbours.
    Stranded(Place),
    /// Both lanes of this bridge must be used, and there is only one colour.
    LoneColor(Place),
    /// Other endpoints wall this colour's two ends apart.
    Parted(Color),
    /// This place must be used, and lies in a region that no colour can both enter and leave.
    WalledIn(Place),
    /// In this part of the board, one chessboard shade needs more edges than the other.
    Parity { dark: Vec<Place>, light: Vec<Place> },
    /// The ends of these colours alternate around this face more often than there are bridges.
    Crossing {
        colors: Vec<Color>,
        face: Vec<Place>,
    },
    /// These colours run between or beside two faces, in orders that do not fit each other.
    Twist {
        colors: Vec<Color>,
        faces: [Vec<Place>; 2],
    },
    /// Each of these colours must pass through a place of the cut, which has fewer.
    Bottleneck { colors: Vec<Color>, cut: Vec<Place> },
}

type Argument = fn(Problem) -> Option<Refutation>;

/// The cheapest first. Each takes one pass over the board.
const QUICK_ARGUMENTS: [Argument; 5] = [
    counting::unusable_place,
    counting::cut_off_region,
    counting::parity,
    topology::crossing,
    topology::around_obstacles,
];

/// Which arguments to try.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Arguments {
    All,
    /// Those that cost less than setting up a search.
    Quick,
    /// The rest, which cost about as much as solving a published puzzle.
    Slow,
}

/// Whether some argument proves that there is no solution. `stats` keeps the reason.
pub(crate) fn refutes(
    problem: Problem,
    which: Arguments,
    budget: &Budget,
    stats: &mut Stats,
) -> Result<bool, Undecided> {
    let refutation = Refutation::find(problem, which, budget)?;
    if let Some(refutation) = &refutation {
        refutation.report(problem.graph, stats);
    }
    Ok(refutation.is_some())
}

impl Refutation {
    pub fn find(
        problem: Problem,
        which: Arguments,
        budget: &Budget,
    ) -> Result<Option<Self>, Undecided> {
        budget.reserve(problem.graph.place_bound() * 32)?;
        for argument in QUICK_ARGUMENTS.iter().filter(|_| which != Arguments::Slow) {
            budget.check()?;
            if let Some(refutation) = argument(problem) {
                return Ok(Some(refutation));
            }
        }
        if which == Arguments::Quick {
            return Ok(None);
        }
        budget.check()?;
        capacity::bottleneck(problem.graph, budget)
    }

    /// By the arguments from the plane and from capacity alone, which hold under any rules.
    pub(crate) fn by_layout(graph: &Graph, budget: &Budget) -> Result<Option<Self>, Undecided> {
        let problem = Problem::new(graph, Rules::NUMBERLINK);
        match topology::crossing(problem).or_else(|| topology::around_obstacles(problem)) {
            None => capacity::bottleneck(graph, budget),
            found => Ok(found),
        }
    }

    pub(super) fn report(&self, graph: &Graph, stats: &mut Stats) {
        stats.set_method(self.name());
        stats.set_reason(Shown(self, graph).to_string());
    }

    fn name(&self) -> &'static str {
        match self {
            Self::Stranded(_) | Self::LoneColor(_) => "an unusable place",
            Self::Parted(_) | Self::WalledIn(_) => "a cut-off region",
            Self::Parity { .. } => "parity",
            Self::Crossing { .. } => "pairs that must cross",
            Self::Twist { .. } => "twisted pairs",
            Self::Bottleneck { .. } => "a bottleneck",
        }
    }
}

/// A reason in a line. A graph knows no labels, so a colour is named by its first endpoint.
struct Shown<'a>(&'a Refutation, &'a Graph);

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST: usize = 12;
        let Self(refutation, graph) = *self;
        let cells = |places: &[Place]| {
            let shown = places
                .iter()
                .take(MOST)
                .map(|&place| graph.cell(place))
                .join(" ");
            if places.len() > MOST {
                shown + " and more"
            } else {
                shown
            }
        };
        let pairs = |colors: &[Color]| {
            cells(
                &colors
                    .iter()
                    .map(|&color| graph.terminals(color)[0])
                    .collect_vec(),
            )
        };
        let first = |face: &[Place]| cells(&face[..1]);
        match refutation {
            Refutation::Stranded(place)
            | Refutation::LoneColor(place)
            | Refutation::WalledIn(place) => write!(f, "at {}", graph.cell(*place)),
            Refutation::Parity { dark, .. } => write!(f, "at {}", first(dark)),
            Refutation::Parted(color) => write!(f, "the pair from {}", pairs(&[*color])),
            Refutation::Crossing { colors, face } => write!(
                f,
                "the pairs from {} around the face at {}",
                pairs(colors),
                first(face)
            ),
            Refutation::Twist {
                colors,
                faces: [one, other],
            } => {
                write!(
                    f,
                    "the pairs from {} between the faces at {} and {}",
                    pairs(colors),
                    first(one),
                    first(other)
                )
            }
            Refutation::Bottleneck { colors, cut } => {
                write!(f, "the pairs from {} through {}", pairs(colors), cells(cut))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::engine::Engine;
    use crate::engine::control::{Goal, Halt};
    use crate::puzzle::{Board, BoardBuilder, Cell, Rules, Tiling};
    use crate::testing::query;
    use crate::testing::{for_boards, for_planted_boards, for_random_problems};

    fn refutations(problem: Problem) -> impl Iterator<Item = (usize, Refutation)> {
        let slow = capacity::bottleneck(problem.graph, &Budget::unlimited()).unwrap();
        let all = QUICK_ARGUMENTS
            .map(|argument| argument(problem))
            .into_iter()
            .chain([slow]);
        all.enumerate()
            .filter_map(|(index, found)| Some((index, found?)))
    }

    /// Endpoints that keep to the border and to one clump, where topology has the most to say.
    fn clumped_board(random: &mut Rng) -> Board {
        loop {
            let (width, height) = (random.u32(5..=6), random.u32(5..=6));
            let tiling = if random.u8(..5) == 0 {
                Tiling::Hex
            } else {
                Tiling::Square
            };
            let cell = |random: &mut Rng| match (
                random.u32(..height),
                random.u32(..width),
                random.u8(..4),
            ) {
                (row, _, 0) => Cell::new(row, (width - 1) * random.u32(..2)),
                (_, column, 1) => Cell::new((height - 1) * random.u32(..2), column),
                (row, column, _) => Cell::new(2 + row % 2, 2 + column % 2),
            };
            let mut builder = BoardBuilder::new(width, height).tiling(tiling);
            builder.set_pairs(
                &(0..random.usize(3..=4))
                    .map(|_| [cell(random), cell(random)])
                    .collect_vec(),
            );
            builder.holes.extend(random.bool().then(|| cell(random)));
            builder
                .bridges
                .extend((random.u8(..5) == 0).then(|| Cell::new(1, random.u32(..width))));
            if let Ok(board) = builder.build() {
                return board;
            }
        }
    }

    fn is_solvable(graph: &Graph) -> bool {
        // Any solution shrinks to one without zigzags, and those are far fewer to go through.
        let query = query(
            Problem::new(graph, Rules::NUMBERLINK.without_zigzags(true)),
            Goal::One,
        );
        Engine::Backtrack
            .search(&query, &mut Stats::default(), &mut |_| Err(Halt::Enough))
            .is_err()
    }

    /// The reason alone must do: the colours that it names cannot be joined even without the others.
    fn assert_reason_holds(graph: &Graph, refutation: &Refutation) {
        let mut part = graph.clone();
        match refutation {
            Refutation::Crossing { colors, .. } | Refutation::Twist { colors, .. } => {
                part.retain_colors(colors)
            }
            Refutation::Parted(color) => part.retain_colors(&[*color]),
            Refutation::Bottleneck { colors, cut } => {
                assert!(colors.len() > cut.len());
                cut.iter().for_each(|&place| part.remove(place));
                for &color in colors {
                    let mut alone = part.clone();
                    alone.retain_colors(&[color]);
                    assert!(!is_solvable(&alone), "{refutation:?}");
                }
                return;
            }
            _ => return,
        }
        assert!(!is_solvable(&part), "{refutation:?}");
    }

    #[test]
    fn the_search_for_a_bottleneck_ends_with_its_budget() {
        let rows = (0..100).map(|label| format!("{label} {}{label}", ". ".repeat(98)));
        let graph = Graph::new(&rows.format("\n").to_string().parse().unwrap());
        assert_eq!(capacity::bottleneck(&graph, &Budget::unlimited()), Ok(None));
        assert!(capacity::bottleneck(&graph, &Budget::unlimited().with_fuel(3)).is_err());
    }

    #[test]
    fn each_argument_applies_sometimes_and_never_to_a_board_that_backtracking_solves() {
        let mut applied = [0; QUICK_ARGUMENTS.len() + 1];
        for_random_problems(1, 1500, |_, problem, truth| {
            for (index, refutation) in refutations(problem) {
                applied[index] += 1;
                assert!(truth.is_empty(), "{refutation:?}, under {}", problem.rules);
                assert_reason_holds(problem.graph, &refutation);
            }
        });
        assert!(applied.iter().all(|&times| times > 20), "{applied:?}");
    }

    #[test]
    fn each_reason_from_topology_or_capacity_holds_by_itself() {
        let mut twists = 0;
        for_boards(2, 4000, clumped_board, |board| {
            let graph = Graph::new(board);
            for (_, refutation) in refutations(Problem::new(&graph, Rules::NUMBERLINK)) {
                twists += usize::from(matches!(refutation, Refutation::Twist { .. }));
                assert_reason_holds(&graph, &refutation);
            }
        });
        assert!(twists > 100, "{twists}");
    }

    #[test]
    fn no_argument_applies_to_a_large_board_with_a_planted_cover() {
        for_planted_boards(3, 300, 30, |problem| {
            assert_eq!(refutations(problem).next(), None)
        });
    }

    #[test]
    fn a_neck_too_narrow_is_named() {
        let board: Board = "holes: @\nA...@...A\n.........\nB...@...B\n.........\nC...@...C"
            .parse()
            .unwrap();
        let graph = Graph::new(&board);
        let refutation = capacity::bottleneck(&graph, &Budget::unlimited())
            .unwrap()
            .unwrap();
        assert_eq!(
            Shown(&refutation, &graph).to_string(),
            "the pairs from [0,0] [2,0] [4,0] through [1,3] [3,3]"
        );
    }
}
