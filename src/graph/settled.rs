//! What all the solutions of a problem are known to share.

use super::{Edge, Graph, Groups, Place};
use crate::puzzle::Color;

pub(crate) struct Settled {
    /// By edge: whether it is used.
    edges: Vec<Option<bool>>,
    groups: Groups,
}

impl Settled {
    /// No two colours may be joined by the edges that are used.
    pub fn new(graph: &Graph, is_used: impl Fn(Edge) -> Option<bool>) -> Self {
        let (mut edges, mut groups) = (vec![None; graph.edge_bound()], Groups::new(graph));
        for (edge, ends) in graph.edges() {
            edges[edge.index()] = is_used(edge);
            if edges[edge.index()] == Some(true) {
                groups.merge(ends);
            }
        }
        Self { edges, groups }
    }

    pub fn is_used(&self, edge: Edge) -> Option<bool> {
        self.edges[edge.index()]
    }

    pub fn open_edges(&self, graph: &Graph) -> usize {
        graph
            .edges()
            .filter(|&(edge, _)| self.is_used(edge).is_none())
            .count()
    }

    pub fn color(&self, place: Place) -> Option<Color> {
        self.groups.color(place)
    }

    /// The same for all places that are known to share a path.
    pub fn leader(&self, place: Place) -> Place {
        self.groups.leader(place)
    }

    /// Whether `place` is known to be unused, or its edges and its colour are.
    pub fn is_finished(&self, graph: &Graph, place: Place) -> bool {
        let has_no_color = self.color(place).is_none();
        graph.incident(place).all(|(edge, _)| {
            self.is_used(edge)
                .is_some_and(|is_used| !(is_used && has_no_color))
        })
    }

    /// The graph without the edges that are not used.
    pub fn cut(&self, whole: &Graph) -> Graph {
        let mut graph = whole.clone();
        for (edge, [one, other]) in whole.edges() {
            if self.is_used(edge) == Some(false) {
                graph.retain_links(one, |next| next != other);
            }
        }
        graph
    }
}
