//! One function for each rule.

use itertools::{Itertools, chain, izip};
use smallvec::SmallVec;

use super::{ClauseSink, ColorCode, Encoded, Encoder, Lit};
use crate::graph::{Edge, Place, Role};
use crate::puzzle::Tiling;

/// Those of one place.
type Edges = SmallVec<[Lit; 6]>;

impl Encoder<'_> {
    fn is_open(&self, place: Place) -> bool {
        self.finished.get(place.index()) != Some(&true)
    }

    fn places(&self) -> impl Iterator<Item = Place> {
        self.graph.places().filter(|&place| self.is_open(place))
    }

    fn edges(&self) -> impl Iterator<Item = (Edge, [Place; 2])> {
        let edges = self.graph.edges();
        edges.filter(|(_, ends)| ends.iter().any(|&end| self.is_open(end)))
    }

    fn edges_at(&self, place: Place) -> Edges {
        let edges = self.graph.incident(place);
        edges.map(|(edge, _)| self.edge(edge)).collect()
    }

    fn edge_between(&self, one: Place, other: Place) -> Lit {
        self.edge(self.graph.edge(one, other))
    }

    /// A terminal has exactly one edge.
    pub(super) fn endpoint_degrees(&self, sink: &mut ClauseSink) -> Encoded {
        let graph = self.graph;
        for end in graph.colors().flat_map(|color| graph.terminals(color)) {
            let edges = self.edges_at(end);
            sink(&edges)?;
            at_most_one(edges.iter().copied(), sink)?;
        }
        Ok(())
    }

    /// Any other cell has no edge or two.
    pub(super) fn cell_degrees(&self, sink: &mut ClauseSink) -> Encoded {
        for place in self.places() {
            if self.graph.role(place) != Role::Open {
                continue;
            }
            let edges = self.edges_at(place);
            for (first, &a) in edges.iter().enumerate() {
                for (second, &b) in edges.iter().enumerate().skip(first + 1) {
                    for &c in &edges[second + 1..] {
                        sink(&[!a, !b, !c])?;
                    }
                }
            }
            // Where the cell must be used, `covering` says more.
            if !self.problem.must_use(place) {
                never_alone(edges, sink)?;
            }
        }
        Ok(())
    }

    /// A lane has only the two edges in line with it, and uses both or neither.
    pub(super) fn bridge_straightness(&self, sink: &mut ClauseSink) -> Encoded {
        for lane in self.graph.bridges().flatten() {
            never_alone(self.edges_at(lane), sink)?;
        }
        Ok(())
    }

    /// A place that must be used has two edges. For any other, a variable says whether it is.
    pub(super) fn covering(&self, sink: &mut ClauseSink) -> Encoded {
        let mut clause = Vec::new();
        for place in self.places() {
            if self.graph.terminal_color(place).is_some() {
                continue;
            }
            let (edges, used) = (self.edges_at(place), self.used(place));
            for left_out in 0..edges.len().max(1) {
                let others = chain(&edges[..left_out], edges.iter().skip(left_out + 1)).copied();
                clause.clear();
                clause.extend(chain(used.map(|used| !used), others));
                sink(&clause)?;
            }
            if let Some(used) = used {
                edges.iter().try_for_each(|&edge| sink(&[!edge, used]))?;
            }
        }
        Ok(())
    }

    /// A terminal has its colour. With a variable for each colour, a used place has exactly one.
    pub(super) fn cell_colors(&self, sink: &mut ClauseSink) -> Encoded {
        let is_one_hot = self.form.colors == ColorCode::OneHot;
        for place in self.places() {
            let variables = self.colors.of(place.index());
            if let Some(color) = self.graph.terminal_color(place) {
                let is_set = |offset: usize| {
                    if is_one_hot {
                        offset == color.index()
                    } else {
                        color.index() >> offset & 1 == 1
                    }
                };
                for (offset, variable) in variables.enumerate() {
                    sink(&[variable.signed(is_set(offset))])?;
                }
            } else if is_one_hot {
                sink(&chain(self.used(place).map(|used| !used), variables.clone()).collect_vec())?;
                at_most_one(variables, sink)?;
            }
        }
        Ok(())
    }

    /// The two ends of a used edge have one colour.
    pub(super) fn edge_colors(&self, sink: &mut ClauseSink) -> Encoded {
        for (edge, [one, other]) in self.edges() {
            let edge = self.edge(edge);
            for (a, b) in izip!(self.colors.of(one.index()), self.colors.of(other.index())) {
                sink(&[!edge, !a, b])?;
                sink(&[!edge, a, !b])?;
            }
        }
        Ok(())
    }

    /// No colour uses both lanes of a bridge.
    pub(super) fn lanes_differ(&self, sink: &mut ClauseSink) -> Encoded {
        for (bridge, lanes) in self.graph.bridges().enumerate() {
            self.differ(lanes, None, self.lanes_differ.of(bridge), sink)?;
        }
        Ok(())
    }

    /// Neighbours of one colour are joined by their edge.
    pub(super) fn no_zigzag(&self, sink: &mut ClauseSink) -> Encoded {
        for (edge, ends) in self.edges() {
            let bits = self.neighbors_differ.of(self.rank(edge));
            self.differ(ends, Some(self.edge(edge)), bits, sink)?;
        }
        Ok(())
    }

    /// Two used places differ in colour, `unless` that literal is true.
    fn differ(
        &self,
        places: [Place; 2],
        unless: Option<Lit>,
        bits: impl Iterator<Item = Lit> + Clone,
        sink: &mut ClauseSink,
    ) -> Encoded {
        let [ones, others] = places.map(|place| self.colors.of(place.index()));
        if self.form.colors == ColorCode::OneHot {
            return ones
                .zip(others)
                .try_for_each(|(a, b)| sink(&chain([!a, !b], unless).collect_vec()));
        }
        let unused = places
            .into_iter()
            .filter_map(|place| self.used(place))
            .map(|used| !used);
        sink(&chain!(unless, unused, bits.clone()).collect_vec())?;
        for (differs, a, b) in izip!(bits, ones, others) {
            sink(&[!differs, a, b])?;
            sink(&[!differs, !a, !b])?;
        }
        Ok(())
    }

    /// A turn is not continued around the place inside it, and a triangle has at most one edge.
    pub(super) fn no_u_turns(&self, sink: &mut ClauseSink) -> Encoded {
        for place in self.places() {
            for turn in self.graph.tiling().turns() {
                let turns = self.turn(place, turn);
                let Some(corner) = self.graph.corner(place, turn) else {
                    sink(&[!turns])?;
                    continue;
                };
                let [a, b] = corner.arms.map(|arm| self.edge_between(place, arm));
                sink(&[!a, !b, turns])?;
                sink(&[!turns, a])?;
                sink(&[!turns, b])?;
                for arm in corner.arms {
                    sink(&[!turns, !self.edge_between(arm, corner.inner)])?;
                }
            }
        }
        for [p, q, r] in self.graph.triangles() {
            let edges = [(p, q), (q, r), (r, p)].map(|(one, other)| self.edge_between(one, other));
            at_most_one(edges.into_iter(), sink)?;
        }
        Ok(())
    }

    /// The place inside a turn is a terminal, or turns the same way, or is unused and not above it.
    pub(super) fn corner_rule(&self, sink: &mut ClauseSink) -> Encoded {
        let (graph, tiling) = (self.graph, self.graph.tiling());
        for (place, turn) in self.places().cartesian_product(tiling.turns()) {
            let Some(corner) = graph.corner(place, turn) else {
                continue;
            };
            let (turns, inner) = (self.turn(place, turn), corner.inner);
            if let Some(used) = self.used(inner) {
                if !tiling.points_up(turn) || !graph.rises(place, inner) {
                    continue;
                }
                sink(&[!turns, used])?;
            }
            // On squares two sides are left, so saying so lets whole diagonals propagate at once.
            if tiling == Tiling::Square && graph.role(inner) == Role::Open {
                if graph.corner(inner, turn).is_some() {
                    sink(&[!turns, self.turn(inner, turn)])?;
                } else if tiling
                    .turn_sides(turn)
                    .iter()
                    .any(|&side| graph.across(inner, side).is_none())
                {
                    sink(&[!turns])?;
                }
            }
        }
        Ok(())
    }
}

pub(super) fn at_most_one(literals: impl Iterator<Item = Lit>, sink: &mut ClauseSink) -> Encoded {
    literals
        .array_combinations()
        .try_for_each(|[a, b]| sink(&[!a, !b]))
}

/// Whichever of `edges` is used, so is another.
fn never_alone(mut edges: Edges, sink: &mut ClauseSink) -> Encoded {
    for index in 0..edges.len() {
        edges[index] = !edges[index];
        sink(&edges)?;
        edges[index] = !edges[index];
    }
    Ok(())
}
