//! Sees that two colours must cross, long before they meet.
//!
//! The edges that are still open, with the partial paths that have no colour yet, form a graph in
//! the plane. Each unfinished colour has two ends in it. If four ends lie around one face in the
//! order A, B, A, B, then no two paths join them apart. The face that is looked at is the one that
//! the sweep has left behind it, where most ends are.

use super::network::Network;
use super::shapes::{UNUSED, USED};
use super::state::State;
use crate::graph::{Graph, Place};
use crate::puzzle::{Color, Side};

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Never,
    /// At this end. A place can lie on a face more than once.
    Once(Place),
    Twice,
    /// Twice, and only the first has been passed again.
    Open,
}

pub(super) struct Crossings {
    /// The side of a place behind which the sweep has been.
    behind: u32,
    seen: Vec<Seen>,
    /// The ends in their order around the face.
    around: Vec<Color>,
    open: Vec<Color>,
}

impl Crossings {
    /// None unless the graph lies in the plane.
    pub fn new(graph: &Graph, behind: Side) -> Option<Self> {
        let seen = vec![Seen::Never; graph.colors().len()];
        (!graph.has_lanes() && !graph.has_warps()).then(|| Self {
            behind: behind.0.into(),
            seen,
            around: Vec::new(),
            open: Vec::new(),
        })
    }

    /// Whether two colours alternate around the face behind the undecided place `start`.
    pub fn exist(&mut self, network: &Network, state: &mut State, start: Place) -> bool {
        let all_sides = (1 << network.problem.graph.tiling().side_count()) - 1;
        // The next side clockwise that a path could still take.
        let next_exit = |place: Place, after: u32| {
            let facts = network.tables.facts(state.shapes(place));
            let exits =
                all_sides & !(facts >> UNUSED | state.color(place).map_or(0, |_| facts >> USED));
            Some(exits & !((2 << after) - 1))
                .filter(|&later| later != 0)
                .unwrap_or(exits)
                .trailing_zeros()
        };
        let first = (start, next_exit(start, self.behind));
        let (mut place, mut side, mut steps) = (first.0, first.1, 0);
        while steps == 0 || (place, side) != first {
            if let Some(color) = state.color(place) {
                let seen = &mut self.seen[color.index()];
                if *seen != Seen::Twice && *seen != Seen::Once(place) {
                    *seen = if *seen == Seen::Never {
                        Seen::Once(place)
                    } else {
                        Seen::Twice
                    };
                    self.around.push(color);
                }
            }
            place = Place(network.target(place.0, side));
            side = next_exit(place, network.opposite(side));
            steps += 1;
        }
        state.work += steps / 2;
        self.open.clear();
        let alternate = self
            .around
            .iter()
            .any(|&color| match self.seen[color.index()] {
                Seen::Twice => {
                    self.seen[color.index()] = Seen::Open;
                    self.open.push(color);
                    false
                }
                Seen::Open => self.open.pop() != Some(color),
                Seen::Never | Seen::Once(_) => false,
            });
        self.around
            .drain(..)
            .for_each(|color| self.seen[color.index()] = Seen::Never);
        alternate
    }
}
