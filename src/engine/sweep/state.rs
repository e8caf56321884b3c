//! What is still possible at each place, kept consistent by propagation and undone by a trail.
//!
//! The used edges form partial paths. Each end of one knows its mate: the other end, or the
//! colour of the terminal there. A place with no edge yet is its own mate. Inside a partial path
//! the mate is stale, though a stale colour is still the right colour.

use super::shapes::{Facts, Shapes, UNUSED, USED};
use super::wiring::{Start, Wiring};
use crate::puzzle::{Color, Place};

/// Marks a mate that is a colour rather than a place.
const COLORED: u32 = 1 << 31;

/// More entries than the consequences of one place can add to the trail.
const HEADROOM: usize = 128;

const SIDES: Facts = 0xFF;

#[derive(Clone, Copy, Default)]
struct Node {
    shapes: Shapes,
    /// The facts whose consequences have not been drawn yet.
    watched: Facts,
    mate: u32,
}

/// Propagation emptied a place, closed a loop or joined two colours here.
pub(super) struct Conflict(pub Place);

pub(super) struct State {
    nodes: Vec<Node>,
    /// Places with their former values, up to `length`. From `head` on it is also the queue.
    trail: Vec<(u32, Node)>,
    length: usize,
    head: usize,
    /// The colours whose paths were finished since this was last emptied.
    pub finished: Vec<Color>,
    /// The number of places taken from the queue.
    pub work: u64,
}

impl State {
    /// The state before any propagation.
    pub fn new(wiring: &Wiring, starts: &[Start]) -> Self {
        let graph = wiring.problem.graph;
        let node = |(place, start): (u32, &Start)| Node {
            shapes: start.shapes,
            watched: start.watched,
            mate: graph.terminal_color(Place(place)).map_or(place, |color| COLORED | color.0),
        };
        let nodes: Vec<Node> = (0..).zip(starts).map(node).collect();
        let mut trail = vec![(0, Node::default()); (5 * nodes.len()).min(nodes.len() + 4096) + HEADROOM];
        let mut length = 0;
        for (place, &node) in (0..).zip(&nodes) {
            trail[length] = (place, node);
            length += usize::from(node.shapes == 0 || wiring.tables.facts(node.shapes) & node.watched != 0);
        }
        let mut state = Self { nodes, trail, length, head: 0, finished: Vec::new(), work: 0 };
        for color in graph.colors() {
            for end in graph.terminals(color) {
                state.make_room();
                state.guard_end(wiring, end.0, COLORED | color.0);
            }
        }
        state
    }

    pub fn shapes(&self, place: Place) -> Shapes {
        self.nodes[place.index()].shapes
    }

    pub fn is_decided(&self, place: Place) -> bool {
        let shapes = self.shapes(place);
        shapes & shapes.wrapping_sub(1) == 0
    }

    pub fn ends_a_partial_path(&self, place: Place) -> bool {
        self.nodes[place.index()].mate != place.0
    }

    pub fn mark(&self) -> usize {
        self.length
    }

    pub fn undo(&mut self, mark: usize) {
        for &(place, node) in self.trail[mark..self.length].iter().rev() {
            self.nodes[place as usize] = node;
        }
        (self.length, self.head) = (mark, mark);
        self.finished.clear();
    }

    /// Leaves `place` only the `allowed` shapes, and draws every consequence.
    pub fn assume(&mut self, wiring: &Wiring, place: Place, allowed: Shapes) -> Result<(), Conflict> {
        self.make_room();
        self.restrict(place.0, allowed);
        self.propagate(wiring)
    }

    /// Makes what has been propagated permanent, so that the trail need not hold it.
    pub fn forget_trail(&mut self) {
        (self.length, self.head) = (0, 0);
    }

    fn make_room(&mut self) {
        if self.length + HEADROOM > self.trail.len() {
            self.trail.resize(2 * self.trail.len(), Default::default());
        }
    }

    /// Always writes the entry, and keeps it only on a change: a branch here cannot be predicted.
    #[inline(always)]
    fn restrict(&mut self, place: u32, allowed: Shapes) {
        let node = &mut self.nodes[place as usize];
        self.trail[self.length] = (place, *node);
        self.length += usize::from(node.shapes & !allowed != 0);
        node.shapes &= allowed;
    }

    pub fn propagate(&mut self, wiring: &Wiring) -> Result<(), Conflict> {
        let tables = wiring.tables;
        while self.head < self.length {
            self.make_room();
            let place = self.trail[self.head].0;
            self.head += 1;
            self.work += 1;
            let node = &mut self.nodes[place as usize];
            if node.shapes == 0 {
                return Err(Conflict(Place(place)));
            }
            let facts = tables.facts(node.shapes) & node.watched;
            let settled = (facts >> USED | facts >> UNUSED) & SIDES;
            node.watched &= !(facts | settled << USED | settled << UNUSED);
            for fact in bits(facts & !SIDES) {
                self.restrict(wiring.target(place, fact), tables.consequence[fact as usize % 32]);
            }
            for side in bits(facts & SIDES) {
                let next = wiring.target(place, side);
                self.restrict(next, tables.consequence[side as usize % 32]);
                // The edge is joined once, from here. `next` is on the trail for it either way.
                let node = &mut self.nodes[next as usize];
                node.watched &= !((1 << USED | 1 << UNUSED) << wiring.opposite(side));
                if node.shapes == 0 || !self.join(wiring, place, next) {
                    return Err(Conflict(Place(place)));
                }
            }
        }
        Ok(())
    }

    /// Joins the partial paths that end at two adjacent places, unless that breaks a rule.
    #[inline(always)]
    fn join(&mut self, wiring: &Wiring, one: u32, other: u32) -> bool {
        let (a, b) = (self.nodes[one as usize].mate, self.nodes[other as usize].mate);
        if a & b & COLORED != 0 {
            self.finished.push(Color(a & !COLORED));
            return a == b;
        }
        if a == other {
            return false;
        }
        for (end, mate) in [(a, b), (b, a)] {
            if end & COLORED == 0 {
                let node = &mut self.nodes[end as usize];
                self.trail[self.length] = (end, *node);
                self.length += 1;
                node.mate = mate;
                self.guard_end(wiring, end, mate);
            }
        }
        true
    }

    /// Rules out every step or two from `end` that would close a loop or meet another colour.
    #[inline(always)]
    fn guard_end(&mut self, wiring: &Wiring, end: u32, mate: u32) {
        let tables = wiring.tables;
        let clashes = |state: &Self, place: u32| {
            let theirs = state.nodes[place as usize].mate;
            (place == mate) | ((mate & theirs & COLORED != 0) & (mate != theirs))
        };
        let node = self.nodes[end as usize];
        let facts = tables.facts(node.shapes);
        let mut allowed = Shapes::MAX;
        for side in bits(node.watched & !(facts >> USED | facts >> UNUSED) & SIDES) {
            let next = wiring.target(end, side);
            let neighbor = self.nodes[next as usize];
            let crossing = tables.crossing[side as usize % 8];
            if clashes(self, next) {
                allowed &= !crossing;
            } else if neighbor.mate == mate && wiring.no_zigzag {
                allowed &= crossing;
            } else if neighbor.mate == next && wiring.looks_ahead {
                let back = wiring.opposite(side);
                let onward = bits(neighbor.watched & SIDES & !(1 << back));
                let barred = onward.filter(|&side| clashes(self, wiring.target(next, side)));
                let barred = barred.fold(0, |shapes, side| shapes | tables.crossing[side as usize % 8]);
                self.restrict(next, !(barred & tables.crossing[back as usize % 8]));
            }
        }
        self.restrict(end, allowed);
    }

    /// The places of a finished path, from its first terminal.
    pub fn route(&self, wiring: &Wiring, color: Color, route: &mut Vec<Place>) {
        let mut place = wiring.problem.graph.terminals(color)[0];
        let mut entry = 0;
        route.clear();
        loop {
            route.push(place);
            let exits = wiring.tables.facts(self.shapes(place)) & SIDES & !entry;
            if exits == 0 {
                return;
            }
            place = Place(wiring.target(place.0, exits.trailing_zeros()));
            entry = 1 << wiring.opposite(exits.trailing_zeros());
        }
    }
}

fn bits(mut word: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        lowest
    })
}
