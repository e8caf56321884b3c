//! Where a sweep decides next. Time varies by orders of magnitude with this choice, and no one
//! order is best, so several are raced.

use super::network::Network;
use super::shapes::Shapes;
use super::state::State;
use crate::graph::{EdgeSet, Place, Routes, Scan};
use crate::puzzle::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// Across the board, line by line.
    Lines(Scan),
    /// Across the board from a corner, diagonal by diagonal.
    Diagonals(Scan),
    /// Wherever conflicts have been most frequent.
    Conflicts,
}

pub(super) struct Brancher {
    /// The places that the first propagation left open.
    places: Vec<Place>,
    /// Every place before this one is decided.
    pub cursor: usize,
    /// The conflicts at each place, if they guide the choice.
    weights: Option<Vec<u32>>,
    /// The shape that leaves an endpoint along the line of the scan. Trying it first makes each
    /// scan a true symmetry of the board, and a far faster search than leaving across the line.
    onward: Shapes,
    /// For each place, its shape in a known solution, which goes before all others. Empty if there is none.
    known: Vec<Shapes>,
}

impl Brancher {
    pub fn new(network: &Network, state: &State, order: Order) -> Self {
        let (graph, tables) = (network.problem.graph, network.tables);
        let mut places: Vec<Place> = graph
            .places()
            .filter(|&place| !state.is_decided(place))
            .collect();
        match order {
            Order::Lines(Scan::READING) if !graph.has_lanes() => {}
            Order::Lines(scan) => {
                places.sort_by_cached_key(|&place| graph.line_and_offset(place, scan))
            }
            Order::Diagonals(scan) => places.sort_by_cached_key(|&place| {
                let (line, offset) = graph.line_and_offset(place, scan);
                (line + offset, line)
            }),
            Order::Conflicts => {}
        }
        let weights = (order == Order::Conflicts).then(|| vec![1; graph.place_bound()]);
        let side = match order {
            Order::Lines(scan) | Order::Diagonals(scan) => graph.tiling().side_at(0, scan.step()),
            Order::Conflicts => None,
        };
        let onward = side.map_or(0, |side| tables.ends & tables.crossing[side.index()]);
        Self {
            places,
            cursor: 0,
            weights,
            onward,
            known: Vec::new(),
        }
    }

    /// Leads the search to this solution first, and so to those like it. It follows only the first that it is given.
    pub fn follow(&mut self, network: &Network, routes: &Routes) {
        let (graph, tables) = (network.problem.graph, network.tables);
        if self.known.is_empty() {
            let edges = EdgeSet::new(graph, graph.route_edges(routes));
            let shape = |place: Place| {
                let is_used = |side: &Side| {
                    graph
                        .across(place, *side)
                        .is_some_and(|next| edges.contains(graph.edge(place, next)))
                };
                let sides = graph.tiling().sides().filter(is_used);
                let within = tables.within[usize::from(sides.clone().map(Side::bit).sum::<u8>())];
                sides.fold(within, |shapes, side| {
                    shapes & tables.crossing[side.index()]
                })
            };
            self.known = (0..graph.place_bound() as u32)
                .map(Place)
                .map(shape)
                .collect();
        }
    }

    /// The one of `shapes` to try first.
    pub fn first_of(&self, place: Place, shapes: Shapes) -> Shapes {
        if let Some(&known) = self
            .known
            .get(place.index())
            .filter(|&known| known & shapes != 0)
        {
            known
        } else if shapes & self.onward != 0 {
            self.onward
        } else {
            1 << shapes.trailing_zeros()
        }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// The place to decide next, or none if all are decided.
    pub fn next(&mut self, state: &mut State) -> Option<Place> {
        self.cursor += self.places[self.cursor..]
            .iter()
            .position(|&place| !state.is_decided(place))?;
        let rest = &self.places[self.cursor..];
        let Some(weights) = &self.weights else {
            return Some(rest[0]);
        };
        // A glance at a place costs about an eighth of propagating one.
        state.work += rest.len() as u64 / 8;
        let mut best = (0.0, rest[0]);
        for &place in rest.iter().filter(|&&place| !state.is_decided(place)) {
            let urgency = weights[place.index()] as f32
                * if state.ends_a_partial_path(place) {
                    1.5
                } else {
                    1.0
                };
            let score = urgency / state.shapes(place).count_ones() as f32;
            if score > best.0 {
                best = (score, place);
            }
        }
        Some(best.1)
    }

    /// Goes back to the first place, and lets old conflicts fade.
    pub fn start_again(&mut self) {
        self.cursor = 0;
        self.weights
            .iter_mut()
            .flatten()
            .for_each(|weight| *weight = 1 + (f64::from(*weight - 1) * 0.7) as u32);
    }

    pub fn blame(&mut self, place: Place) {
        if let Some(weights) = &mut self.weights {
            weights[place.index()] = weights[place.index()].saturating_add(1);
        }
    }
}
