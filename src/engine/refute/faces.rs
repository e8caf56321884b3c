//! The faces of a board that lies in the plane, with each bridge as one point.

use itertools::Itertools;

use crate::graph::{Graph, Place};
use crate::puzzle::Side;

/// What lies around one face, in order. All faces are walked with the same hand on the wall.
pub(super) struct Face {
    pub places: Vec<Place>,
    /// A terminal may come more than once.
    pub terminals: Vec<Place>,
}

/// How terminals are taken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Terminals {
    /// As places, which lie on several faces.
    OnFaces,
    /// As obstacles. Each lies inside a face, together with all the terminals and borders that it touches.
    InFaces,
}

pub(super) struct FaceWalker<'a> {
    graph: &'a Graph,
    terminals: Terminals,
    /// For each point, the sides by which a walk has left it.
    walked: Vec<u8>,
}

impl<'a> FaceWalker<'a> {
    /// None for a board with warps, which is no plane.
    pub fn new(graph: &'a Graph, terminals: Terminals) -> Option<Self> {
        (!graph.has_warps()).then(|| Self {
            graph,
            terminals,
            walked: vec![0; graph.place_bound()],
        })
    }

    fn point(&self, place: Place) -> Place {
        self.graph.twin(place).map_or(place, |twin| twin.min(place))
    }

    fn across(&self, point: Place, side: Side) -> Option<Place> {
        let next = self
            .graph
            .across(point, side)
            .or_else(|| self.graph.across(self.graph.twin(point)?, side))?;
        Some(self.point(next))
    }

    /// The faces beside `terminal` that have not been walked yet.
    pub fn faces_at(&mut self, terminal: Place) -> Vec<Face> {
        let tiling = self.graph.tiling();
        let start = |side: Side| match (self.across(terminal, side)?, self.terminals) {
            (_, Terminals::OnFaces) => Some((terminal, side)),
            (next, Terminals::InFaces) => self
                .graph
                .terminal_color(next)
                .is_none()
                .then(|| (next, tiling.opposite(side))),
        };
        tiling
            .sides()
            .filter_map(start)
            .collect_vec()
            .into_iter()
            .filter_map(|start| self.walk(start))
            .collect()
    }

    /// Leaves a point by a side, and then always by the next side clockwise of the way back.
    fn walk(&mut self, (mut point, mut side): (Place, Side)) -> Option<Face> {
        let (graph, tiling) = (self.graph, self.graph.tiling());
        let mut face = Face {
            places: Vec::new(),
            terminals: Vec::new(),
        };
        while self.walked[point.index()] & side.bit() == 0 {
            self.walked[point.index()] |= side.bit();
            face.places
                .extend((face.places.last() != Some(&point)).then_some(point));
            if let Some(next) = self.across(point, side) {
                let is_terminal = graph.terminal_color(next).is_some();
                face.terminals.extend(is_terminal.then_some(next));
                if !is_terminal || self.terminals == Terminals::OnFaces {
                    (point, side) = (next, tiling.opposite(side));
                }
            }
            side = tiling.rotated(side, 1);
        }
        (!face.places.is_empty()).then_some(face)
    }
}
