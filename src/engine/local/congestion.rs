//! Who visits each place in a negotiation, and what that makes it cost.

use fastrand::Rng;

use super::cheapest::STEP;
use crate::engine::control::tunables::routing::{self, Pace};
use crate::graph::{Graph, Place};
use crate::puzzle::Color;

#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    pub load: u32,
    /// The numbers of the colours that visit, combined by exclusive or.
    pub holders: u32,
    /// What the place costs for having been contested.
    pub history: u32,
    pub is_required: bool,
}

/// The demand for every place.
pub(super) struct Congestion<'a> {
    pub graph: &'a Graph,
    pub places: Vec<Demand>,
    /// How much dearer a place is for each route on it, in eighths.
    pub pressure: u64,
}

impl Pace {
    /// Whether one of `routes` that is in no quarrel moves all the same. Of many routes, only a few do.
    pub(super) fn moves_idle_route(self, routes: usize, random: &mut Rng) -> bool {
        random.u64(..100 * routes as u64) < self.idle_moves * routes.min(25) as u64
    }
}

impl<'a> Congestion<'a> {
    pub fn new(graph: &'a Graph, pressure: u64) -> Self {
        Self {
            graph,
            places: vec![Demand::default(); graph.place_bound()],
            pressure,
        }
    }

    /// Forgets all routes, and gives the places random prices so that the next routing differs.
    pub fn scramble(&mut self, random: &mut Rng) {
        let disorder = routing::DISORDER * random.f64();
        for demand in &mut self.places {
            (demand.load, demand.holders, demand.history) = (
                0,
                0,
                random.u32(..STEP as u32) << (random.f64() * disorder) as u32,
            );
        }
    }

    /// Raises the price of each contested place of a route, and tells whether it has any.
    pub fn note_quarrels(&mut self, color: Color, route: &[Place], random: &mut Rng) -> bool {
        let mut has_quarrel = false;
        for &place in route {
            if self.is_contested(color, place) {
                self.places[place.index()].history += 1 + random.u32(..routing::HISTORY_STEP);
                has_quarrel = true;
            }
        }
        has_quarrel
    }

    /// Sets the prices for this round, and gives the work done.
    pub fn harden(&mut self, pace: Pace, round: u64) -> u64 {
        self.pressure = routing::MOST_PRESSURE.min(pace.pressure + round * pace.rise / 16);
        if !round.is_multiple_of(routing::FORGIVING_ROUNDS) {
            return 0;
        }
        self.places
            .iter_mut()
            .for_each(|demand| demand.history -= demand.history / 4);
        self.places.len() as u64 / 16
    }

    pub fn holder(&self, place: Place) -> Option<Color> {
        let demand = self.places[place.index()];
        (demand.load == 1).then_some(Color(demand.holders))
    }

    pub fn holds_twin(&self, color: Color, place: Place) -> bool {
        // In an excerpt, two routes can be pieces of one path.
        let path_of = |route: Color| self.graph.terminal_color(self.graph.terminals(route)[0]);
        self.graph
            .twin(place)
            .and_then(|twin| self.holder(twin))
            .is_some_and(|holder| path_of(holder) == path_of(color))
    }

    /// Whether the visit of `color` to `place` breaks a rule.
    pub fn is_contested(&self, color: Color, place: Place) -> bool {
        self.places[place.index()].load > 1 || self.holds_twin(color, place)
    }

    /// The price of `place` to one who would share it with `others` routes.
    pub fn price_beside(&self, place: Place, others: u32) -> u64 {
        let base = STEP + u64::from(self.places[place.index()].history);
        base + base * self.pressure * u64::from(others) / 8
    }

    pub fn price(&self, place: Place) -> u64 {
        self.price_beside(place, self.places[place.index()].load)
    }

    pub fn book(&mut self, color: Color, places: &[Place], change: i32) {
        for place in places {
            let demand = &mut self.places[place.index()];
            demand.load = demand.load.wrapping_add_signed(change);
            demand.holders ^= color.0;
        }
    }
}
