//! The pictures of plays and steps.

use itertools::{Itertools, chain};

use super::Step;
use crate::graph::{Edge, EdgeSet, Graph, Place};
use crate::puzzle::{Board, Cell, Edges, Line, PencilMarks};

impl Edges {
    /// These and the `new` lines, each in the colour of the endpoint that it leads to, if any.
    /// A cross is left out once a full cell beside it says the same, and so is what is no edge of the board.
    pub fn marks(&self, board: &Board, new: &[[Cell; 2]]) -> PencilMarks {
        let graph = Graph::new(board);
        let old = self.on.iter().map(|&ends| (ends, false));
        let all = chain(old, new.iter().map(|&ends| (ends, true)))
            .filter_map(|(ends, is_new)| Some((ends, is_new, graph.places_of_step(ends)?)))
            .collect_vec();
        let (mut colors, mut degrees) = (
            vec![None; graph.place_bound()],
            vec![0; graph.place_bound()],
        );
        let edges = EdgeSet::new(
            &graph,
            all.iter().map(|&(.., [one, other])| graph.edge(one, other)),
        );
        for color in graph.colors() {
            for end in graph.terminals(color) {
                for place in edges.walk(&graph, end) {
                    colors[place.index()] = Some(color);
                }
            }
        }
        for (.., places) in all.iter().filter(|(_, is_new, _)| !is_new) {
            places.iter().for_each(|place| degrees[place.index()] += 1);
        }
        let has_room = |place: Place| degrees[place.index()] < graph.path_degree(place);
        let matters = |&ends: &[Cell; 2]| {
            graph
                .places_of_step(ends)
                .is_some_and(|places| places.into_iter().all(has_room))
        };
        let line = |&(ends, is_new, [place, _]): &(_, _, [Place; 2])| Line {
            ends,
            color: colors[place.index()],
            is_new,
        };
        PencilMarks {
            lines: all.iter().map(line).collect(),
            ruled_out: self.off.iter().copied().filter(matters).collect(),
            ..PencilMarks::default()
        }
    }

    /// Each as an edge of `graph`, and whether it is drawn. None if one that is drawn is no edge there.
    pub(super) fn on_graph(&self, graph: &Graph) -> Option<Vec<(Edge, bool)>> {
        let edge = |&ends| {
            graph
                .places_of_step(ends)
                .map(|[one, other]| graph.edge(one, other))
        };
        let off = self
            .off
            .iter()
            .filter_map(edge)
            .map(|edge| Some((edge, false)));
        chain(self.on.iter().map(|ends| Some((edge(ends)?, true))), off).collect()
    }
}

impl Step {
    /// Its picture, over what was drawn and ruled out `before` it.
    pub fn marks(&self, board: &Board, before: &Edges) -> PencilMarks {
        let mut marks = before.marks(board, &self.on);
        marks.ruled_out.extend(&self.off);
        marks.supposed = self.supposed.clone();
        marks.cells = self.because.clone();
        marks
    }

    /// A picture of each stage of its [walk](Self::walk).
    pub fn walk_marks(&self, board: &Board, before: &Edges) -> Vec<PencilMarks> {
        let mut marks = before.marks(board, &[]);
        let pictures = self.walk.iter().map(|stage| {
            marks.supposed.extend(&stage.on);
            marks.ruled_out.extend(&stage.off);
            marks.cells = stage.because.clone();
            marks.clone()
        });
        pictures.collect()
    }
}
