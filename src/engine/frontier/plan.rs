//! The order of the scan. The frontier is the places not yet visited that touch a visited one,
//! and each has a slot while it is there.

use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;

use super::slots::{MAX_SLOTS, Slot};
use crate::budget::{Budget, Undecided};
use crate::graph::{Edge, Graph, Place, Problem, Scan};
use crate::puzzle::Color;
use crate::sorting::InOrder;

/// A link from the visited place to a later one.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub slot: Slot,
    /// None for the tie between the lanes of a bridge, which no path can take.
    pub edge: Option<Edge>,
    /// Whether the places at the two ends must differ in colour when the edge is unused.
    pub separates: bool,
}

/// What kind of place joins the frontier.
#[derive(Clone, Copy)]
pub(super) enum Arrival {
    Plain,
    /// A colour's first terminal. The number is the colour's until the second arrives.
    Opens(u8),
    Closes(u8),
}

pub(super) struct Visit {
    pub place: Place,
    pub slot: Slot,
    /// The slots that have a place before the visit, one bit each.
    pub frontier: u64,
    pub arrivals: Vec<(Slot, Place, Arrival)>,
    /// Those that a path can take come first.
    pub exits: Vec<Exit>,
    pub usable: usize,
    pub must_use: bool,
    /// The slots whose places have a link that separates, after the visit, one bit each.
    pub watched: u64,
}

pub(super) struct Plan {
    pub scan: Scan,
    pub visits: Vec<Visit>,
    pub slots: usize,
    /// Whether any exit separates.
    pub separates: bool,
    /// Grows with the width of the frontier as the number of states does.
    pub cost: f64,
}

impl Plan {
    /// A narrow scan, and among those the one that meets the terminals soonest: loose paths that
    /// pile up before them multiply the states.
    pub fn best(problem: Problem, budget: &Budget) -> Result<Self, Undecided> {
        let narrower = |best: Self, next: Self| {
            if 3.0 * next.cost < best.cost {
                next
            } else {
                best
            }
        };
        Self::or_too_wide(
            Self::soonest_first(problem, budget).reduce(narrower),
            budget,
        )
    }

    /// The scans that are not much wider than the narrowest, in the same order.
    pub fn narrow_ones(problem: Problem, budget: &Budget) -> Result<Vec<Self>, Undecided> {
        let mut plans = Self::soonest_first(problem, budget).collect_vec();
        let least = Self::or_too_wide(plans.iter().map(|plan| plan.cost).reduce(f64::min), budget)?;
        plans.retain(|plan| plan.cost < 30.0 * least);
        Ok(plans)
    }

    fn or_too_wide<T>(found: Option<T>, budget: &Budget) -> Result<T, Undecided> {
        budget.check()?;
        let reason =
            || format!("the board is too wide: its frontier has more than {MAX_SLOTS} places");
        found.ok_or_else(|| Undecided::GaveUp(reason()))
    }

    fn soonest_first(problem: Problem, budget: &Budget) -> impl Iterator<Item = Self> {
        let graph = problem.graph;
        let lateness = move |scan: Scan| {
            let last_line = f64::from(
                if scan.by_columns {
                    graph.width()
                } else {
                    graph.height()
                } - 1,
            );
            let lines = graph
                .colors()
                .flat_map(|color| graph.terminals(color))
                .map(|end| graph.line_and_offset(end, scan).0);
            lines.map(f64::from).sum::<f64>() / last_line.max(1.0)
        };
        let scans = Scan::ALL.into_iter().filter(|scan| {
            !if scan.by_columns {
                scan.from_bottom
            } else {
                scan.from_right
            }
        });
        let by_lateness = scans.in_order_by(move |&a, &b| lateness(a).total_cmp(&lateness(b)));
        by_lateness.filter_map(move |scan| Self::new(problem, scan, budget))
    }

    /// None if the scan is too wide, or the budget has ended.
    fn new(problem: Problem, scan: Scan, budget: &Budget) -> Option<Self> {
        let graph = problem.graph;
        budget.check().ok()?;
        let rank = |place: Place| (graph.line_and_offset(place, scan), place);
        let mut plan = Self {
            scan,
            visits: Vec::new(),
            slots: 0,
            separates: false,
            cost: 0.0,
        };
        let mut frontier = Frontier::default();
        let mut watched = 0;
        for place in graph.places().sorted_by_cached_key(|&place| rank(place)) {
            if plan.visits.len() % 4096 == 4095 {
                budget.check().ok()?;
            }
            let (before, mut arrivals) = (frontier.slots.0, Vec::new());
            let slot = frontier.admit(graph, place, &mut arrivals)?;
            let links = graph.incident(place).map(|(edge, next)| (Some(edge), next));
            let tie = graph.twin(place).map(|twin| (None, twin));
            let mut exits = Vec::new();
            for (edge, next) in chain(links, tie).filter(|&(_, next)| rank(next) > rank(place)) {
                // A used lane uses both its edges, so it never touches anything.
                let may_touch = problem.rules.forbids_zigzags()
                    && graph.twin(place).or(graph.twin(next)).is_none();
                let slot = frontier.admit(graph, next, &mut arrivals)?;
                watched |= u64::from(problem.rules.forbids_zigzags() || graph.twin(next).is_some())
                    << slot;
                exits.push(Exit {
                    slot,
                    edge,
                    separates: edge.is_none() || may_touch,
                });
            }
            plan.slots = plan.slots.max(frontier.slot_of.len());
            plan.separates |= exits.iter().any(|exit| exit.separates);
            frontier.slot_of.remove(&place);
            frontier.slots.release(slot);
            watched &= !(1 << slot);
            plan.cost += (frontier.slot_of.len() as f64).exp();
            let usable = exits.iter().filter(|exit| exit.edge.is_some()).count();
            let must_use = problem.must_use(place);
            plan.visits.push(Visit {
                place,
                slot,
                frontier: before,
                arrivals,
                exits,
                usable,
                must_use,
                watched,
            });
        }
        Some(plan)
    }
}

#[derive(Default)]
struct Frontier {
    slot_of: FxHashMap<Place, Slot>,
    slots: Pool,
    /// The colours of which just one terminal has arrived.
    number_of: FxHashMap<Color, u8>,
    numbers: Pool,
}

impl Frontier {
    /// The slot of `place`, which arrives now if it has not yet.
    fn admit(
        &mut self,
        graph: &Graph,
        place: Place,
        arrivals: &mut Vec<(Slot, Place, Arrival)>,
    ) -> Option<Slot> {
        if let Some(&slot) = self.slot_of.get(&place) {
            return Some(slot);
        }
        let arrival = match graph
            .terminal_color(place)
            .map(|color| (color, self.number_of.remove(&color)))
        {
            None => Arrival::Plain,
            Some((color, None)) => {
                Arrival::Opens(*self.number_of.entry(color).or_insert(self.numbers.take()?))
            }
            Some((_, Some(number))) => {
                self.numbers.release(number);
                Arrival::Closes(number)
            }
        };
        let slot = *self.slot_of.entry(place).or_insert(self.slots.take()?);
        arrivals.push((slot, place, arrival));
        Some(slot)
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
