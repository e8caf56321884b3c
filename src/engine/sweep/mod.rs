//! The native engine: a search that moves a frontier across the board, deciding the shape of
//! the path in each place, and that propagates each decision as far as it reaches.

mod order;
mod search;
mod shapes;
mod state;
mod wiring;

pub(crate) use order::Order;
pub(crate) use search::Sweep;

use super::race::{self, Entrant, Stage};
use super::{Halt, Query, Sink, Stats, frontier, refute};
use crate::puzzle::{Heading, Strictness};

pub(super) fn search(query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    if refute::refutes(query.problem, stats) {
        return Ok(());
    }
    let mut field: Vec<Entrant> = Stage::plan(query).flat_map(entrants).collect();
    field.extend(frontier::entrant(query));
    race::run(query, field, stats, sink)
}

/// One sweep for each order, the later ones held back in case the first is enough.
pub(super) fn entrants(stage: Stage) -> impl Iterator<Item = Entrant> {
    let places = stage.problem.graph.place_bound();
    // Each order with its share of the turns.
    let orders: &[(Order, u64)] = match (stage.strictness, stage.problem.rules.covers_board) {
        (Strictness::Tight, true) => &[
            (Order::Conflicts, 2),
            (Order::Lines(Heading::ALL[7]), 1),
            (Order::Diagonals(Heading::UPWARD), 1),
            (Order::Lines(Heading::ALL[2]), 1),
        ],
        // Going up, a normal solution starts a partial path only where a terminal accounts for it.
        (Strictness::Tight, false) => &[(Order::Lines(Heading::UPWARD), 6), (Order::Conflicts, 2)],
        // Without tight propagation the order matters little, and other methods deserve the time.
        (Strictness::Exact, _) => &[(Order::Conflicts, 1)],
    };
    (0..).zip(orders).map(move |(rank, &(order, turns))| {
        let entrant = Entrant::new("sweep", stage.reach, move |budget| {
            budget.reserve(places * Sweep::BYTES_PER_PLACE)?;
            Ok(Box::new(Sweep::new(stage.problem, stage.strictness, order)))
        });
        entrant.after(rank * 20 * places as u64).weighted(turns)
    })
}
