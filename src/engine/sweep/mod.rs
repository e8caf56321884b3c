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
use crate::puzzle::Heading;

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
    let orders = [
        Order::Conflicts,
        Order::Lines(Heading::ALL[7]),
        Order::Diagonals(Heading::ALL[1]),
        Order::Lines(Heading::ALL[2]),
    ];
    // Without tight propagation the order matters little, and other methods deserve the time.
    let count = if stage.propagates_far() { orders.len() } else { 1 };
    (0..).zip(orders).take(count).map(move |(rank, order)| {
        let entrant = Entrant::new("sweep", stage.reach, move |budget| {
            budget.reserve(places * Sweep::BYTES_PER_PLACE)?;
            Ok(Box::new(Sweep::new(stage.problem, stage.strictness, order)))
        });
        entrant.after(rank * 20 * places as u64)
    })
}
