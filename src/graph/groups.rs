//! The places that are known to share a path, as sets that merge and can part again.
//!
//! Invariants:
//! - A group is a partial path, or all the partial paths that hold the terminals of one colour.
//!   A place on no path is a group by itself.
//! - A group's places form a ring, and each names the same *leader*, which holds its size and colour.
//! - Merges are undone in the reverse of their order.

use rustc_hash::FxHashMap;

use super::{Graph, Place};
use crate::puzzle::Color;

#[derive(Clone, Copy)]
struct Member {
    leader: Place,
    next: Place,
    size: u32,
    color: Option<Color>,
}

#[derive(Clone)]
pub(crate) struct Groups(Vec<Member>);

/// The leaders of two groups that became one.
#[derive(Clone, Copy)]
pub(crate) struct Merge {
    pub kept: Place,
    absorbed: Place,
    former_color: Option<Color>,
}

impl Groups {
    pub fn new(graph: &Graph) -> Self {
        let alone = |place| Member {
            leader: place,
            next: place,
            size: 1,
            color: graph.terminal_color(place),
        };
        let mut groups = Self(
            (0..graph.place_bound() as u32)
                .map(Place)
                .map(alone)
                .collect(),
        );
        // In an excerpt, a colour may have more than two terminals.
        let mut firsts = FxHashMap::default();
        for end in graph.colors().flat_map(|color| graph.terminals(color)) {
            let first = *firsts.entry(graph.terminal_color(end)).or_insert(end);
            groups.merge([first, end]);
        }
        groups
    }

    pub fn leader(&self, place: Place) -> Place {
        self.0[place.index()].leader
    }

    pub fn size(&self, place: Place) -> u32 {
        self.0[self.leader(place).index()].size
    }

    pub fn color(&self, place: Place) -> Option<Color> {
        self.0[self.leader(place).index()].color
    }

    /// Whether the groups of two places have different colours.
    pub fn clash(&self, one: Place, other: Place) -> bool {
        matches!((self.color(one), self.color(other)), (Some(one), Some(other)) if one != other)
    }

    /// The places of a group, from `start` on.
    pub fn members(&self, start: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(start), move |place| {
            Some(self.0[place.index()].next).filter(|&next| next != start)
        })
    }

    /// The two places with that of the larger group first.
    pub fn larger_first(&self, [one, other]: [Place; 2]) -> [Place; 2] {
        if self.size(one) < self.size(other) {
            [other, one]
        } else {
            [one, other]
        }
    }

    /// None if the places are in one group already.
    pub fn merge(&mut self, places: [Place; 2]) -> Option<Merge> {
        let [kept, absorbed] = self.larger_first(places).map(|place| self.leader(place));
        if kept == absorbed {
            return None;
        }
        let Member { size, color, .. } = self.0[absorbed.index()];
        self.set_leader(absorbed, kept);
        self.splice(kept, absorbed);
        let group = &mut self.0[kept.index()];
        let former_color = group.color;
        (group.size, group.color) = (group.size + size, former_color.or(color));
        Some(Merge {
            kept,
            absorbed,
            former_color,
        })
    }

    pub fn undo(
        &mut self,
        Merge {
            kept,
            absorbed,
            former_color,
        }: Merge,
    ) {
        self.splice(kept, absorbed);
        self.set_leader(absorbed, absorbed);
        self.0[kept.index()].size -= self.0[absorbed.index()].size;
        self.0[kept.index()].color = former_color;
    }

    /// Joins two rings, or parts them again.
    fn splice(&mut self, one: Place, other: Place) {
        let next = self.0[one.index()].next;
        self.0[one.index()].next = std::mem::replace(&mut self.0[other.index()].next, next);
    }

    fn set_leader(&mut self, start: Place, leader: Place) {
        let mut place = start;
        loop {
            self.0[place.index()].leader = leader;
            place = self.0[place.index()].next;
            if place == start {
                return;
            }
        }
    }
}
