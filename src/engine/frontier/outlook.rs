//! What a state has yet to do: how far its ends must go, and whether they would have to cross.

use super::plan::{Arrival, Visit};
use super::slots::{BOUND, FULL, KIND, MAX_SLOTS, OPEN, Slot};
use super::state::State;
use crate::graph::{Graph, Place, Scan};
use crate::puzzle::Tiling;
use crate::sorting::InOrder;

/// The frontier after some visits, as places.
pub(super) struct Outlook<'a> {
    graph: &'a Graph,
    scan: Scan,
    places: [Place; MAX_SLOTS],
    /// The slots that have a place, in their order along the line.
    line: Vec<Slot>,
    /// For each number of an open colour, the terminal that has not arrived.
    targets: [Option<Place>; MAX_SLOTS],
    /// The steps between the terminals of the colours that have not arrived.
    untouched: u32,
    /// The terminals on the rim that have not arrived, round from the end of the line to its start.
    rim: Vec<Place>,
}

impl<'a> Outlook<'a> {
    pub fn new(graph: &'a Graph, scan: Scan) -> Self {
        let (lines, length) = if scan.by_columns {
            (graph.width(), graph.height())
        } else {
            (graph.height(), graph.width())
        };
        let around = |end: Place| match graph.line_and_offset(end, scan) {
            (line, offset) if offset == length - 1 => Some((0, line)),
            (line, offset) if line == lines - 1 => Some((1, length - offset)),
            (line, 0) => Some((2, lines - line)),
            _ => None,
        };
        let pairs = graph.colors().map(|color| graph.terminals(color));
        Self {
            graph,
            scan,
            places: [Place(0); MAX_SLOTS],
            line: Vec::new(),
            targets: [None; MAX_SLOTS],
            untouched: pairs
                .clone()
                .map(|[one, other]| graph.distance(one, other))
                .sum(),
            rim: pairs
                .flatten()
                .filter(|&end| around(end).is_some())
                .in_order_of(|&end| around(end))
                .collect(),
        }
    }

    pub fn pass(&mut self, visit: &Visit) {
        let graph = self.graph;
        for &(slot, place, arrival) in &visit.arrivals {
            self.places[usize::from(slot)] = place;
            let along = |place| {
                let (line, offset) = graph.line_and_offset(place, self.scan);
                (offset, line)
            };
            let position = self
                .line
                .partition_point(|&other| along(self.places[usize::from(other)]) < along(place));
            self.line.insert(position, slot);
            match (arrival, graph.terminal_color(place)) {
                (Arrival::Opens(number), Some(color)) => {
                    let [one, other] = graph.terminals(color);
                    self.targets[usize::from(number)] =
                        Some(if one == place { other } else { one });
                    self.untouched -= graph.distance(one, other);
                }
                (Arrival::Closes(number), _) => self.targets[usize::from(number)] = None,
                _ => continue,
            }
            self.rim.retain(|&end| end != place);
        }
        self.line.retain(|&slot| slot != visit.slot);
    }

    /// The steps from each coloured end to its partner, and those between the two ends of each loose path.
    #[inline(always)]
    pub fn spans(&self, state: &impl State) -> Spans {
        let mut spans = Spans {
            colored: self.untouched,
            loose: 0,
            loose_paths: 0,
        };
        for &slot in &self.line {
            let value = state.get(slot);
            let (here, number) = (self.places[usize::from(slot)], usize::from(value & !KIND));
            match value {
                FULL.. => {}
                OPEN.. => {
                    spans.colored +=
                        self.targets[number].map_or(0, |target| self.graph.distance(here, target))
                }
                _ if number <= usize::from(slot) => {}
                BOUND.. => spans.colored += self.graph.distance(here, self.places[number]),
                _ => {
                    spans.loose += self.graph.distance(here, self.places[number]);
                    spans.loose_paths += 1;
                }
            }
        }
        spans
    }

    /// None unless the graph lies in the plane, with the frontier in one line.
    pub fn crossings(&self) -> Option<Crossings> {
        let graph = self.graph;
        if graph.tiling() != Tiling::Square || graph.has_lanes() || graph.has_warps() {
            return None;
        }
        let rim = self
            .rim
            .iter()
            .filter_map(|&end| self.targets.iter().position(|&target| target == Some(end)));
        Some(Crossings {
            line: self.line.clone(),
            rim: rim.map(|number| number as u8).collect(),
        })
    }
}

pub(super) struct Spans {
    pub colored: u32,
    loose: u32,
    pub loose_paths: u32,
}

impl Spans {
    /// A lower bound on the edges still to come. A loose path saves whoever takes it at most the steps between its ends.
    pub fn fewest_edges(&self) -> u32 {
        self.colored.saturating_sub(self.loose)
    }
}

/// The loose paths cut what lies behind the frontier into faces, and the outer one takes in the rim.
/// Two pairs whose ends alternate around one face cannot both be joined.
pub(super) struct Crossings {
    line: Vec<Slot>,
    /// The numbers of the open colours that end on the rim, in their order around it.
    rim: Vec<u8>,
}

impl Crossings {
    #[inline(always)]
    pub fn exist(&self, state: &impl State) -> bool {
        // For the face at hand: the ends met, and those that lie under a pair that has been closed.
        // An end is known by its position, and a face's two sets wait on a stack while an inner one is walked.
        let mut position_of = [0u8; 128];
        let (mut met, mut buried, mut seen) = (0u64, 0u64, 0u64);
        let (mut outer, mut depth) = ([(0, 0); 32], 0);
        for (position, &slot) in (0..).zip(&self.line) {
            let value = state.get(slot);
            let partner = value & !KIND;
            if value >= FULL || value == slot {
                continue;
            }
            let is_second = value < OPEN && seen >> partner & 1 == 1;
            seen |= 1 << slot;
            match (value, is_second) {
                (OPEN.., _) => {
                    position_of[usize::from(64 + partner)] = position;
                    met |= 1 << position;
                }
                (BOUND.., false) => {
                    position_of[usize::from(slot) % 64] = position;
                    met |= 1 << position;
                }
                (BOUND.., true) => {
                    let first = 1 << position_of[usize::from(partner)];
                    if buried & first != 0 {
                        return true;
                    } else if met & first != 0 {
                        buried |= met & !(2 * first - 1);
                    }
                }
                (_, false) => {
                    outer[depth % 32] = (met, buried);
                    (met, buried, depth) = (0, 0, depth + 1);
                }
                (_, true) => {
                    depth -= 1;
                    (met, buried) = outer[depth % 32];
                }
            }
        }
        self.rim.iter().any(|&number| {
            let first = 1 << position_of[usize::from(64 + number)];
            let crosses = buried & first != 0;
            if met & first != 0 {
                buried |= met & !(2 * first - 1);
            }
            crosses
        })
    }
}
