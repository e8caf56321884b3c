//! Counts the paths of one pair on a plane board of squares, in a table that is updated in place.
//! The method is that of kunisura/GGCount, from Iwashita, Nakazawa, Kawahara, Uno and Minato, *Efficient Computation
//! of the Number of Paths in a Grid Graph with Minimal Perfect Hash Functions* (2013).
//!
//! The scan goes along each row and back along the next. The edges that cross from the visited cells to the rest are one
//! for each column and one at the scan's tip. Lines cannot cross, so which are joined to which is a word of brackets:
//!
//! ```text
//!   A ╭───────╮ ·      visited
//!   │ │ ╭─╮   │
//!   * ( ( ) . )        `*` is tied to a terminal
//! ```
//!
//! 1. Every such word has a number, and the table has its count of partial solutions.
//! 2. A cell reads and writes only the two positions beside it, and the partner of one bracket. Turning at the end of a row
//!    moves nothing, since the tip's position is blank there.
//! 3. A terminal changes the number of ties, and so the table.
//!
//! Counts are kept modulo one number at a time, so that each is one word. Two paths differ by a set of cycles, so there are
//! at most 2^cycles of them, and enough moduli are taken to pass that.

mod modulus;
mod table;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use itertools::Itertools;
use num_bigint::BigUint;

use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::{LEAST_OPENNESS, NARROWEST_TABLE};
use crate::engine::control::{Query, Stats};
use crate::graph::{Graph, Place, Problem, Scan};
use crate::platform::threads;
use crate::puzzle::{Cell, Tiling};
use crate::sorting::InOrder;
use modulus::Modulus;
use table::Stage;
use words::{Family, Numbering};

/// Numbers in a table are 32 bits.
const MOST_WORDS: u64 = u32::MAX as u64;
/// Making a table and filling it at a terminal takes about as long as this many visits.
const TERMINAL_VISITS: u64 = 10;
/// So many positions are worked on together.
const WINDOW: usize = 9;
const LONGEST_WORD: usize = 24;

struct Visit {
    column: usize,
    /// Whether a line may leave at each of the cell's two positions, and whether the cell may stay empty. Each is all ones or none.
    exits: [u64; 2],
    unused: u64,
    is_terminal: bool,
    /// Whether a path that is finished here leaves nothing that must be used.
    may_finish: bool,
}

pub(crate) struct Plan {
    visits: Vec<Visit>,
    /// For the visits after no terminal, one and two, if there are any.
    families: [Option<Family>; 3],
    cycles: usize,
    cost: u64,
    /// The widest instructions that this processor has.
    vectors: Level,
}

impl Plan {
    /// None unless this method applies and is likely to beat the frontier, which keeps only the states that it meets.
    pub fn worthwhile(problem: Problem) -> Option<Self> {
        let width = problem.graph.width() as usize;
        let height = problem.graph.height() as usize;
        let is_open = |plan: &Self| {
            plan.cycles as f64 >= LEAST_OPENNESS * ((width - 1) * (height - 1)) as f64
        };
        (width.min(height) >= NARROWEST_TABLE)
            .then(|| Self::best(problem))?
            .filter(is_open)
    }

    fn best(problem: Problem) -> Option<Self> {
        let Problem { graph, rules, .. } = problem;
        let is_plane = graph.tiling() == Tiling::Square
            && !graph.has_warps()
            && graph.place_bound() == (graph.width() * graph.height()) as usize;
        let plans = Scan::ALL
            .into_iter()
            .filter(|_| is_plane && graph.colors().len() == 1 && !rules.forbids_zigzags());
        plans
            .filter_map(|scan| Self::along(problem, scan))
            .min_by_key(|plan| plan.cost)
    }

    fn along(problem: Problem, scan: Scan) -> Option<Self> {
        let graph = problem.graph;
        let length = 1 + if scan.by_columns {
            graph.height()
        } else {
            graph.width()
        } as usize;
        if length > LONGEST_WORD {
            return None;
        }
        let spot = |place| graph.line_and_offset(place, scan);
        let turn = |&place: &Place| {
            let (line, offset) = spot(place);
            (
                line,
                if line % 2 == 0 {
                    offset
                } else {
                    u32::MAX - offset
                },
            )
        };
        let places = graph.places().in_order_of(turn).collect_vec();
        let last_needed = places.iter().rposition(|&place| problem.must_use(place))?;
        let (mut families, mut ties, mut nests, mut cost) = ([None; 3], 0, false, 0u64);
        let mut visits = Vec::new();
        for (index, &place) in places.iter().enumerate() {
            let (line, offset) = spot(place);
            let gate = |is_open: bool| if is_open { u64::MAX } else { 0 };
            let later = || {
                graph
                    .neighbors(place)
                    .filter(|next| turn(next) > turn(&place))
            };
            let [down, onward] = [false, true]
                .map(|is_level| gate(later().any(|next| (spot(next).0 == line) == is_level)));
            let is_terminal = graph.terminal_color(place).is_some();
            visits.push(Visit {
                column: offset as usize,
                exits: if line % 2 == 0 {
                    [down, onward]
                } else {
                    [onward, down]
                },
                unused: gate(!problem.must_use(place)),
                is_terminal,
                may_finish: index >= last_needed,
            });
            let (_, size) = *families[ties].get_or_insert_with(|| {
                let family = Family {
                    length,
                    ties,
                    nests,
                };
                (family, family.size())
            });
            cost = cost.saturating_add(size);
            ties += usize::from(is_terminal);
            nests |= is_terminal && !is_on_the_rim(graph, graph.cell(place));
        }
        cost = families.iter().flatten().fold(cost, |cost, family| {
            cost.saturating_add(family.1.saturating_mul(TERMINAL_VISITS))
        });
        let fits = families
            .iter()
            .flatten()
            .all(|family| family.1 <= MOST_WORDS);
        fits.then(|| Self {
            visits,
            families: families.map(|family| Some(family?.0)),
            cycles: cycles(graph),
            cost,
            vectors: Level::new(),
        })
    }

    pub fn count(&self, query: &Query, stats: &mut Stats) -> Result<BigUint, Undecided> {
        let budget = &query.budget;
        // Two tables are held at a terminal. What numbers the words takes less than one more.
        let sizes = self.families.iter().flatten().map(|family| family.size());
        let bytes = 8 * sizes.sum::<u64>();
        let room = |tables: usize| {
            budget.reserve(usize::try_from(bytes * (tables as u64 + 1)).unwrap_or(usize::MAX))
        };
        room(1)?;
        let families = self.families.iter().flatten();
        let stages: Vec<_> = families
            .map(|&family| Stage::new(Numbering::new(family), budget))
            .try_collect()?;
        let moduli = Modulus::enough_for(self.cycles);
        let threads = (1..=budget.threads(query.settings.threads).min(moduli.len()))
            .rfind(|&threads| room(threads).is_ok())
            .unwrap_or(1);
        let (mut count, mut product, mut left) = (BigUint::ZERO, BigUint::from(1u8), &moduli[..]);
        while !left.is_empty() {
            let done = moduli.len() - left.len();
            let pass = |(index, &modulus)| {
                let report = |visit: usize| {
                    let share =
                        (done * self.visits.len() + visit * threads.min(left.len())) / moduli.len();
                    budget.report("place", share as u64, Some(self.visits.len() as u64));
                };
                Ok::<_, Undecided>((
                    index,
                    self.residue(&stages, modulus, budget, (index == 0).then_some(&report))?,
                ))
            };
            let residues: Vec<_> =
                threads::side_by_side(left.iter().enumerate().take(threads), pass, || ())
                    .into_iter()
                    .try_collect()?;
            // A thread that could not start leaves a gap, and the rest are done again.
            for (index, residue) in residues
                .into_iter()
                .zip(0..)
                .take_while(|(own, wanted)| own.0 == *wanted)
                .map(|pair| pair.0)
            {
                let modulus = moduli[done + index].value();
                let inverse = (&product % &modulus)
                    .modinv(&modulus)
                    .expect("the moduli are coprime");
                count += (residue + &modulus - &count % &modulus) * inverse % &modulus * &product;
                (product, left) = (product * modulus, &left[1..]);
            }
        }
        stats.set_method("brackets");
        stats.add("states", self.cost.saturating_mul(moduli.len() as u64));
        Ok(count)
    }

    fn residue(
        &self,
        stages: &[Stage],
        modulus: Modulus,
        budget: &Budget,
        report: Option<&impl Fn(usize)>,
    ) -> Result<u64, Undecided> {
        let mut counts = vec![0; stages[0].numbering.size()];
        let (mut ties, mut total, mut done) = (0, 0, 0);
        counts[0] = 1;
        while let (Some(stage), left @ [next, ..]) = (stages.get(ties), &self.visits[done..]) {
            budget.check()?;
            // A word with no line but ties is the only one of its mask.
            let mut take_finished = |visit: &Visit, counts: &[u64]| {
                let pairs: &[usize] = match (ties, visit.is_terminal) {
                    (1, true) => &[1, 2],
                    (2, _) => &[3],
                    _ => &[],
                };
                for pair in pairs.iter().filter(|_| visit.may_finish) {
                    total = modulus.fold(
                        counts[stage.numbering.range(pair << visit.column).start]
                            .wrapping_add(total),
                    );
                }
            };
            if next.is_terminal {
                take_finished(next, &counts);
                (ties, done) = (ties + 1, done + 1);
                if let Some(after) = stages.get(ties) {
                    counts =
                        stage.past_a_terminal(&counts, next, &after.numbering, modulus, budget)?;
                }
            } else {
                let window = window(left);
                done += window.0.len();
                dispatch!(self.vectors, _ => stage.sweep(&mut counts, window, modulus, budget, take_finished))?;
            }
            report.inspect(|report| report(done));
        }
        Ok(total)
    }
}

/// The first of `visits` that can be made together, and the positions that they touch.
fn window(visits: &[Visit]) -> (&[Visit], Range<usize>) {
    let mut positions = visits[0].column..visits[0].column + 2;
    let fits = |visit: &&Visit| {
        let wider = positions.start.min(visit.column)..positions.end.max(visit.column + 2);
        let fits = !visit.is_terminal && wider.len() <= WINDOW;
        if fits {
            positions = wider;
        }
        fits
    };
    let count = visits.iter().take_while(fits).count();
    (&visits[..count], positions)
}

fn is_on_the_rim(graph: &Graph, cell: Cell) -> bool {
    cell.row == 0
        || cell.column == 0
        || cell.row + 1 == graph.height()
        || cell.column + 1 == graph.width()
}

/// The number of independent cycles: the edges that a spanning forest lacks.
fn cycles(graph: &Graph) -> usize {
    let (mut is_reached, mut in_forest) = (vec![false; graph.place_bound()], 0);
    for start in graph.places() {
        let mut stack = if std::mem::replace(&mut is_reached[start.index()], true) {
            vec![]
        } else {
            vec![start]
        };
        while let Some(place) = stack.pop() {
            for next in graph
                .neighbors(place)
                .filter(|next| !std::mem::replace(&mut is_reached[next.index()], true))
            {
                in_forest += 1;
                stack.push(next);
            }
        }
    }
    graph.edges().count() - in_forest
}
