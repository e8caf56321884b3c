//! A small part of a graph, as a graph of its own, so that work on it costs nothing for the rest.

use rustc_hash::FxHashMap;

use super::{Graph, Place, Role};
use crate::puzzle::Color;

/// The places nearest to one, numbered from 0 in that order.
pub(crate) struct Excerpt {
    /// It has no terminals until `add_pair`, and `place` does not find its cells.
    pub graph: Graph,
    /// Each place's number in the whole graph.
    pub originals: Vec<Place>,
}

impl Excerpt {
    /// About `size` places around `center`. A bridge is taken whole.
    pub fn around(whole: &Graph, center: Place, size: usize) -> Self {
        let (mut originals, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut take = |originals: &mut Vec<Place>, place: Place| {
            for place in itertools::chain([place], whole.twin(place)) {
                numbers.entry(place).or_insert_with(|| {
                    originals.push(place);
                    Place(originals.len() as u32 - 1)
                });
            }
        };
        take(&mut originals, center);
        for index in 0..size {
            let Some(&place) = originals.get(index).filter(|_| originals.len() < size) else {
                break;
            };
            whole
                .neighbors(place)
                .for_each(|next| take(&mut originals, next));
        }
        let inside = |place: Option<Place>| numbers.get(&place?).copied();
        let links = originals.iter().flat_map(|&place| {
            whole
                .tiling
                .sides()
                .map(move |side| whole.across(place, side))
        });
        let graph = Graph {
            first_lane: 0,
            roles: originals
                .iter()
                .map(|&place| {
                    inside(whole.twin(place)).map_or(Role::Open, |twin| Role::Lane { twin })
                })
                .collect(),
            cells: originals.iter().map(|&place| whole.cell(place)).collect(),
            links: links
                .map(|next| inside(next).unwrap_or(Place::NONE))
                .collect(),
            terminals: Vec::new(),
            ..*whole
        };
        Self { graph, originals }
    }

    /// Makes two places the ends of a piece of the path of `color`. One colour may have several pieces
    /// here, so `terminal_color` gives this colour, while `colors` and `terminals` go by pieces.
    pub fn add_pair(&mut self, ends: [Place; 2], color: Color) {
        for end in ends {
            if let Some(twin) = self.graph.twin(end) {
                self.graph.roles[twin.index()] = Role::Open;
            }
            self.graph.roles[end.index()] = Role::Terminal(color);
        }
        self.graph.terminals.push(ends);
    }
}
