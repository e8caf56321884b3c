//! Of all that followed from a supposition, the part that led to the trouble.

use std::iter::successors;

use itertools::Itertools;

use super::flaw::Flaw;
use super::position::{Ban, Breach, Force, Mark, Position};
use crate::graph::{Edge, Place};

/// Walks back from the trouble, through the reason for each edge.
pub(super) struct Chain<'a> {
    position: &'a Position<'a>,
    /// The stamp of the supposition. What came before needs no reason here.
    start: usize,
    /// Whether each edge since then is needed.
    is_needed: Vec<bool>,
}

impl<'a> Chain<'a> {
    fn new(position: &'a Position<'a>, start: usize) -> Self {
        Self {
            position,
            start,
            is_needed: vec![false; position.decided() - start],
        }
    }

    pub fn to_breach(position: &'a Position<'a>, start: usize, breach: Breach) -> Self {
        let (mut chain, now) = (Self::new(position, start), position.decided());
        match breach {
            Breach::Starved(place) => chain.need_edges_at(place, now),
            Breach::Barred(edge, ban) => {
                chain.need_ban(edge, ban, now);
                let ends = position.ends(edge);
                if let Some(&end) = ends.iter().find(|&&end| position.slack(end) == 0) {
                    chain.need_edges_at(end, now);
                }
            }
            Breach::Touch(edge) => {
                chain.need(edge);
                chain.need_link(position.ends(edge), now);
            }
        }
        chain.closed()
    }

    /// For a flaw in the board as a whole, to which any move may have led.
    pub fn to_flaw(position: &'a Position<'a>, start: usize, flaw: &Flaw) -> Self {
        let mut chain = Self::new(position, start);
        if let Flaw::OddEnds(places) | Flaw::Shades(places) = flaw {
            for &place in places {
                chain.need_edges_at(place, position.decided());
            }
        } else {
            for edge in position.decided_since(start) {
                if position.is_on(edge) {
                    chain.need(edge);
                }
            }
        }
        chain.closed()
    }

    /// The places of the forced moves that matter, in order.
    pub fn moves(&self) -> Vec<Place> {
        let all = self.position.decided_since(self.start).zip(&self.is_needed);
        let place = |(edge, &is_needed)| match self.position.mark(edge) {
            Mark::On(Force::At(place) | Force::Join(place)) if is_needed => Some(place),
            _ => None,
        };
        all.filter_map(place).dedup().collect()
    }

    /// A reason comes before what it is the reason for, so one pass backward finds all.
    fn closed(mut self) -> Self {
        let position = self.position;
        let edges = position.decided_since(self.start).collect_vec();
        for (offset, &edge) in edges.iter().enumerate().rev() {
            let stamp = self.start + offset;
            match position.mark(edge) {
                _ if !self.is_needed[offset] => {}
                Mark::On(Force::At(place)) => self.need_edges_at(place, stamp),
                Mark::On(Force::Join(_)) => self.need_link(position.ends(edge), stamp),
                Mark::Off(ban) => self.need_ban(edge, ban, stamp),
                Mark::On(Force::Given) | Mark::Open => {}
            }
        }
        self
    }

    fn need(&mut self, edge: Edge) {
        if let Some(offset) = self.position.stamp(edge).checked_sub(self.start) {
            self.is_needed[offset] = true;
        }
    }

    fn need_edges_at(&mut self, place: Place, before: usize) {
        for &(edge, _) in self.position.links(place) {
            if self.position.stamp(edge) < before {
                self.need(edge);
            }
        }
    }

    fn need_ban(&mut self, edge: Edge, ban: Ban, before: usize) {
        let (position, ends) = (self.position, self.position.ends(edge));
        match ban {
            Ban::Given => {}
            Ban::Full(place) => position
                .links(place)
                .iter()
                .filter(|link| position.is_on(link.0))
                .for_each(|link| self.need(link.0)),
            Ban::DeadEnd(place) => self.need_edges_at(place, before),
            Ban::Clash | Ban::Loop => self.need_link(ends, before),
            Ban::Beside(places) | Ban::Crossing(places) => {
                self.need_link([ends[0], places[0]], before);
                self.need_link([ends[1], places[1]], before);
            }
        }
    }

    /// The line between two places, or if there is none, all of the partial paths that tell their colours.
    fn need_link(&mut self, [from, to]: [Place; 2], before: usize) {
        if from == to {
            return;
        }
        let position = self.position;
        let is_drawn =
            move |link: &&(Edge, Place)| position.is_on(link.0) && position.stamp(link.0) < before;
        let drawn = move |place| position.links(place).iter().filter(is_drawn).copied();
        let onward = move |&(last, here): &(Edge, Place)| drawn(here).find(|link| link.0 != last);
        let arms = |start| drawn(start).map(move |first| successors(Some(first), onward));
        let direct =
            arms(from).find_map(|arm| Some((arm.clone().position(|link| link.1 == to)?, arm)));
        match direct {
            Some((length, arm)) => arm.take(length + 1).for_each(|link| self.need(link.0)),
            None => arms(from)
                .chain(arms(to))
                .flatten()
                .for_each(|link| self.need(link.0)),
        }
    }
}
