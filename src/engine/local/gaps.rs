//! The unused places, paired up like dominoes as far as they can be.
//!
//! A pair can be covered by one push from any path that runs along it. A *single* gap must first
//! meet another, since on squares a path gains or loses one place of each chessboard shade at a time.
//!
//! ```text
//!   o ╺━╸ o   →   ╺━╸ o o   →   ╺━╸ ╺━╸      A single slides through the pairs, until it finds a partner.
//! ```
//!
//! Partners are linked places and name each other, and no two singles are linked.

use crate::graph::{Graph, Place};

/// A set of places that can give a random member.
struct Bag {
    members: Vec<Place>,
    /// Where each member stands.
    index: Vec<u32>,
}

impl Bag {
    fn contains(&self, place: Place) -> bool {
        self.members.get(self.index[place.index()] as usize) == Some(&place)
    }

    fn insert(&mut self, place: Place) {
        self.index[place.index()] = self.members.len() as u32;
        self.members.push(place);
    }

    fn remove(&mut self, place: Place) {
        debug_assert!(self.contains(place));
        let index = self.index[place.index()];
        self.members.swap_remove(index as usize);
        if let Some(moved) = self.members.get(index as usize) {
            self.index[moved.index()] = index;
        }
    }
}

pub(super) struct Gaps<'a> {
    graph: &'a Graph,
    all: Bag,
    singles: Bag,
    partners: Vec<Option<Place>>,
}

impl<'a> Gaps<'a> {
    pub fn new(graph: &'a Graph, unused: impl Iterator<Item = Place>) -> Self {
        let bag = || Bag {
            members: Vec::new(),
            index: vec![0; graph.place_bound()],
        };
        let mut gaps = Self {
            graph,
            all: bag(),
            singles: bag(),
            partners: vec![None; graph.place_bound()],
        };
        unused.for_each(|place| gaps.open(place));
        gaps
    }

    pub fn all(&self) -> &[Place] {
        &self.all.members
    }

    pub fn singles(&self) -> &[Place] {
        &self.singles.members
    }

    pub fn has(&self, place: Place) -> bool {
        self.all.contains(place)
    }

    pub fn open(&mut self, place: Place) {
        self.all.insert(place);
        self.settle(place);
    }

    /// Finds a gap that has lost its partner a new one, if a single lies beside it.
    fn settle(&mut self, place: Place) {
        let partner = self
            .graph
            .neighbors(place)
            .find(|&next| self.singles.contains(next));
        self.partners[place.index()] = partner;
        match partner {
            Some(partner) => {
                self.singles.remove(partner);
                self.partners[partner.index()] = Some(place);
            }
            None => self.singles.insert(place),
        }
    }

    /// Takes one or two gaps away.
    pub fn close(&mut self, places: &[Place]) {
        for &place in places {
            self.all.remove(place);
            if self.partners[place.index()].is_none() {
                self.singles.remove(place);
            }
        }
        for place in places {
            if let Some(orphan) =
                self.partners[place.index()].filter(|partner| !places.contains(partner))
            {
                self.settle(orphan);
            }
        }
    }

    /// At most how many more singles there would be without these gaps, and with `opened` more in a row.
    pub fn singles_gained(&self, closed: &[Place], opened: usize) -> i32 {
        let partner = |place: Place| self.partners[place.index()];
        let lost = match *closed {
            [one, other] if partner(one) == Some(other) => 0,
            [one, other]
                if partner(one)
                    .zip(partner(other))
                    .is_some_and(|(a, b)| self.graph.are_linked(a, b)) =>
            {
                0
            }
            _ => closed
                .iter()
                .map(|&place| if partner(place).is_some() { 1 } else { -1 })
                .sum(),
        };
        lost + opened as i32 % 2
    }

    pub fn partner(&self, place: Place) -> Option<Place> {
        self.partners[place.index()].filter(|_| self.all.contains(place))
    }

    /// Pairs `single` with `next`, if that is a gap, and leaves its partner single instead.
    pub fn slide(&mut self, single: Place, next: Place) {
        if let Some(orphan) = self.partners[next.index()].filter(|_| self.all.contains(next)) {
            self.singles.remove(single);
            (self.partners[single.index()], self.partners[next.index()]) =
                (Some(next), Some(single));
            self.settle(orphan);
        }
    }

    pub fn assert_consistent(&self) {
        for &gap in self.all() {
            match self.partners[gap.index()] {
                Some(partner) => assert!(
                    self.graph.are_linked(gap, partner)
                        && self.all.contains(partner)
                        && self.partners[partner.index()] == Some(gap)
                ),
                None => assert!(
                    self.singles.contains(gap)
                        && !self
                            .graph
                            .neighbors(gap)
                            .any(|next| self.singles.contains(next))
                ),
            }
        }
    }
}
