//! The order of the scan, and the slot of the frontier that each edge takes while it is crossed.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::Undecided;
use crate::puzzle::{Edge, Heading, Place, Problem};

/// One byte names a slot, and one more slot is needed for scratch.
pub(super) const MAX_SLOTS: usize = 62;

pub(super) type Slot = u8;

#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub slot: Slot,
    /// None for the tie between the lanes of a bridge, which no path can take.
    pub edge: Option<Edge>,
    /// Whether the places at the two ends must differ in colour when the edge is unused.
    pub separates: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Terminal {
    /// The first of a colour to be scanned. The number is the colour's until the second is.
    Opens(u8),
    Closes(u8),
}

pub(super) struct Visit {
    pub entries: Vec<Slot>,
    pub exits: Vec<Exit>,
    pub terminal: Option<Terminal>,
    pub must_use: bool,
}

pub(super) struct Plan {
    pub visits: Vec<Visit>,
    pub slots: usize,
    /// Whether any exit separates.
    pub has_marks: bool,
    /// A guess at the number of states that the scan will meet.
    pub cost: f64,
}

impl Plan {
    /// The cheapest scan among the board's symmetries.
    pub fn best(problem: Problem) -> Result<Self, Undecided> {
        let plans = Heading::ALL.into_iter().filter_map(|heading| Self::new(problem, heading));
        let too_wide =
            || Undecided::GaveUp(format!("the board is too wide: more than {MAX_SLOTS} edges cross every scan"));
        plans.min_by(|a, b| a.cost.total_cmp(&b.cost)).ok_or_else(too_wide)
    }

    fn new(problem: Problem, heading: Heading) -> Option<Self> {
        let graph = problem.graph;
        let rank = |place: Place| (graph.line_and_offset(place, heading), place);
        let mut plan = Self { visits: Vec::new(), slots: 0, has_marks: false, cost: 0.0 };
        let (mut slots, mut numbers) = (Pool::default(), Pool::default());
        let mut awaited: FxHashMap<Place, Vec<Slot>> = FxHashMap::default();
        let mut opened = FxHashMap::default();
        let mut closed: f64 = 0.0;
        for place in graph.places().sorted_by_cached_key(|&place| rank(place)) {
            let entries = awaited.remove(&place).unwrap_or_default();
            entries.iter().for_each(|&slot| slots.release(slot));
            let links = graph.incident(place).map(|(edge, next)| (Some(edge), next));
            let ties = graph.twin(place).map(|twin| (None, twin));
            let mut exits = Vec::new();
            for (edge, next) in links.chain(ties).filter(|&(_, next)| rank(next) > rank(place)) {
                // A used lane uses both its edges, so it never touches anything.
                let may_touch = problem.rules.no_zigzag && graph.twin(place).or(graph.twin(next)).is_none();
                let exit = Exit { slot: slots.take()?, edge, separates: edge.is_none() || may_touch };
                awaited.entry(next).or_default().push(exit.slot);
                plan.slots = plan.slots.max(usize::from(exit.slot) + 1);
                plan.has_marks |= exit.separates;
                exits.push(exit);
            }
            let terminal = match graph.terminal_color(place).map(|color| (color, opened.remove(&color))) {
                None => None,
                Some((color, None)) => Some(Terminal::Opens(*opened.entry(color).or_insert(numbers.take()?))),
                Some((_, Some(number))) => {
                    numbers.release(number);
                    closed += 1.0;
                    Some(Terminal::Closes(number))
                }
            };
            // States multiply with the free slots, and with the ways to place the colours among them.
            let (width, open) = (f64::from(slots.0.count_ones()), opened.len() as f64);
            closed *= 1.0 - 0.5 / width.max(1.0);
            let colored = (open + closed).min(width);
            plan.cost += (width + colored * (1.0 - colored / width.max(1.0)) * 1.2 - 0.5 * colored).exp();
            plan.visits.push(Visit { entries, exits, terminal, must_use: problem.must_use(place) });
        }
        Some(plan)
    }
}

/// Hands out the lowest number that is free.
#[derive(Default)]
struct Pool(u64);

impl Pool {
    fn take(&mut self) -> Option<u8> {
        let number = self.0.trailing_ones();
        self.0 |= 1 << number;
        ((number as usize) < MAX_SLOTS).then_some(number as u8)
    }

    fn release(&mut self, number: u8) {
        self.0 &= !(1 << number);
    }
}
