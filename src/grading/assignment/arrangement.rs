//! Boards whose lists hold every way in which three cells can follow each other on a path.
//!
//! Each of the three is an endpoint, a bridge or an empty cell. A wrong rule about the next step may depend on the
//! directions or on the border, and seldom on both, so each triple is wanted in all directions, and
//! beside the border in all ways.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use itertools::{Itertools, iproduct};

use super::planting::{Bridges, Plan, is_on_the_border};
use super::search::PlainSearch;
use super::setter::MOST_ANSWERS;
use super::traps::MOST_STEPS;
use super::{Aim, Mode, Setter, Trap};
use crate::graph::{Feature, Graph};
use crate::puzzle::{Board, Cell, Question, Rules, Tile};
use crate::solve::{SolveError, Solver};

const SIDE: u32 = 5;

/// Of this many boards with an arrangement that is lacking, the one is taken that has the most others too.
const CHOICES: usize = 6;
/// Under some rules an arrangement cannot arise.
const ATTEMPTS: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Bridge,
    Endpoint,
    Empty,
}

/// The same for a triple that is walked from its other end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Arrangement {
    /// With which of the three are on the border, and whether the path turns.
    Bordered([Kind; 3], [bool; 3], bool),
    /// With the ways from the middle cell to the other two.
    Directed([Kind; 3], [[i64; 2]; 2]),
}

fn towards(from: Cell, to: Cell) -> [i64; 2] {
    [(from.row, to.row), (from.column, to.column)].map(|(from, to)| i64::from(to) - i64::from(from))
}

fn turns([first, middle, last]: [Cell; 3]) -> bool {
    towards(first, middle) != towards(middle, last)
}

fn is_outermost(cell: Cell) -> bool {
    is_on_the_border(cell, SIDE, SIDE)
}

fn arrangements(cells: [Cell; 3], kinds: [Kind; 3]) -> [Arrangement; 2] {
    let [forth, back] = [[0, 1, 2], [2, 1, 0]].map(|order| {
        let (cells, kinds) = (order.map(|at| cells[at]), order.map(|at| kinds[at]));
        [
            Arrangement::Bordered(kinds, cells.map(is_outermost), turns(cells)),
            Arrangement::Directed(
                kinds,
                [cells[0], cells[2]].map(|end| towards(cells[1], end)),
            ),
        ]
    });
    [0, 1].map(|at| forth[at].min(back[at]))
}

/// Each arrangement, with the sets of bridges that make room for it.
fn every_arrangement(admits: impl Fn(Cell) -> bool) -> BTreeMap<Arrangement, Vec<Vec<Cell>>> {
    let all = iproduct!(0..SIDE, 0..SIDE).map(|(row, column)| Cell::new(row, column));
    let beside = |cell| {
        all.clone()
            .filter(move |&next| towards(cell, next).map(i64::abs).iter().sum::<i64>() == 1)
    };
    let goes_on = |from, bridge| beside(bridge).any(|next| !turns([from, bridge, next]));
    let (outer, inner) = (
        [Kind::Bridge, Kind::Endpoint, Kind::Empty],
        [Kind::Bridge, Kind::Empty],
    );
    let mut found: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for middle in all.clone() {
        for ([first, last], kinds) in iproduct!(
            beside(middle).array_combinations(),
            iproduct!(outer, inner, outer)
        ) {
            let (cells, kinds) = ([first, middle, last], <[Kind; 3]>::from(kinds));
            let is_straight = [goes_on(middle, first), !turns(cells), goes_on(middle, last)];
            let bridges = (0..3).filter(|&at| kinds[at] == Kind::Bridge);
            if bridges
                .clone()
                .all(|at| is_straight[at] && admits(cells[at]))
            {
                for arrangement in arrangements(cells, kinds) {
                    found
                        .entry(arrangement)
                        .or_default()
                        .push(bridges.clone().map(|at| cells[at]).collect());
                }
            }
        }
    }
    found
}

impl Setter<'_> {
    /// None unless the programs list. A board with bridges that touch, or one on the border, is aimed at that trap.
    pub fn arrangements(
        &self,
        skipped: &[Trap],
        random: &mut Rng,
    ) -> Result<Vec<(Board, Aim)>, SolveError> {
        let profile = self.profile;
        let loosest = profile
            .rule_sets
            .iter()
            .copied()
            .min_by_key(|rules| rules.flags().count());
        let Some(rules) = loosest.filter(|_| profile.has(Mode::AllSolutions) && !profile.unique)
        else {
            return Ok(Vec::new());
        };
        let has_bridges = profile.features.contains(&Feature::Bridges);
        let wanted = every_arrangement(|cell| {
            has_bridges && !(rules.requires_cover() && is_outermost(cell))
        });
        let (mut seen, mut boards) = (BTreeSet::new(), Vec::new());
        // The rarest come first, and their boards bring most of the others along.
        for (arrangement, rooms) in &wanted {
            let mut choices = Vec::new();
            for _ in 0..if seen.contains(arrangement) {
                0
            } else {
                ATTEMPTS
            } {
                let plan = Plan {
                    width: SIDE,
                    height: SIDE,
                    bridges: if has_bridges {
                        Bridges::Besides(&rooms[random.usize(..rooms.len())])
                    } else {
                        Bridges::None
                    },
                    features: &[],
                    avoids_zigzags: rules.forbids_zigzags() || random.bool(),
                    leaves_a_block: false,
                    is_spoilt: false,
                    longest: random.usize(4..=14),
                    alphabet: &self.alphabet,
                    skips_labels: false,
                };
                let strays = skipped
                    .iter()
                    .chain(&[Trap::AdjacentEndpoints, Trap::ManyColors]);
                let is_pure = |board: &Board| !strays.clone().any(|trap| trap.shows_on(board));
                if let Some(board) = plan.draw(random).filter(is_pure) {
                    let own = arrangements_on(&board, rules)?;
                    choices.extend(own.contains(arrangement).then_some((board, own)));
                }
                if choices.len() == CHOICES {
                    break;
                }
            }
            if let Some((board, own)) = choices
                .into_iter()
                .max_by_key(|(_, own)| own.difference(&seen).count())
            {
                seen.extend(own);
                let trap = [Trap::BorderBridge, Trap::AdjacentBridges]
                    .into_iter()
                    .find(|trap| trap.shows_on(&board));
                let aim = Aim {
                    trap: trap.unwrap_or(Trap::Arrangements),
                    rules,
                    is_decoy: false,
                };
                boards.push((board, aim));
            }
        }
        Ok(boards)
    }
}

/// None if the list is too long, or too slow to find.
fn arrangements_on(board: &Board, rules: Rules) -> Result<BTreeSet<Arrangement>, SolveError> {
    let search = PlainSearch::run(&Graph::new(board), MOST_STEPS, rules.forbids_zigzags());
    let mut found = BTreeSet::new();
    if !search.is_some_and(|search| (1..=MOST_ANSWERS).contains(&search.solutions(rules))) {
        return Ok(found);
    }
    let kind = |cell| match board.tile(cell) {
        Tile::Bridge => Kind::Bridge,
        Tile::Endpoint(_) => Kind::Endpoint,
        _ => Kind::Empty,
    };
    let solver = Solver::new(rules).threads(1);
    for solution in solver.sorted_answers(board, Question::AllSolutions, MOST_ANSWERS)? {
        for triple in solution.paths().flat_map(|(_, path)| path.windows(3)) {
            let cells = [triple[0], triple[1], triple[2]];
            found.extend(arrangements(cells, cells.map(kind)));
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grading::Profile;

    #[test]
    fn the_lists_of_a_suite_hold_every_arrangement() {
        let wanted = BTreeSet::from_iter(every_arrangement(|_| true).into_keys());
        // 18 triples on two axes, and 9 round four corners.
        let directed = wanted
            .iter()
            .filter(|one| matches!(one, Arrangement::Directed(..)));
        assert_eq!(directed.count(), 72);
        for seed in 0..3 {
            let tests = Solver::default()
                .seed(seed)
                .suite(&Profile::bridges(), 5)
                .unwrap();
            let lists = tests.iter().filter(|test| {
                let board = test.input.board();
                test.question == Question::AllSolutions
                    && [board.width(), board.height()] == [SIDE; 2]
            });
            let seen =
                lists.flat_map(|test| arrangements_on(test.input.board(), test.rules).unwrap());
            assert_eq!(&wanted - &seen.collect(), BTreeSet::new());
        }
    }
}
