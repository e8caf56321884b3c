//! Covers one stubborn place by solving the part of the board around it afresh.
//!
//! Each path is cut where it leaves the part, and its pieces are joined again in any way that uses
//! the place, so they may change sides around an endpoint or take other lanes. Toggles can do neither.

use itertools::Itertools;

use super::paths::PathSystem;
use super::route::Router;
use crate::budget::{Budget, Undecided};
use crate::engine::control::{Effort, Step};
use crate::engine::learn::Learner;
use crate::graph::{EdgeSet, Excerpt, Graph, Place, Problem, Routes, Strictness};
use crate::puzzle::Rules;

pub(super) struct Mending {
    excerpt: Excerpt,
    /// The pieces as they are.
    pieces: Routes,
    required: Vec<Place>,
}

impl Mending {
    /// Cuts out about `size` places. The used ones for which `must_stay` holds are to be used again.
    pub fn new(
        whole: &Graph,
        paths: &PathSystem,
        center: Place,
        size: usize,
        must_stay: impl Fn(Place) -> bool,
    ) -> Self {
        let mut excerpt = Excerpt::around(whole, center, size);
        let (graph, originals) = (&excerpt.graph, excerpt.originals.clone());
        let original = |place: Place| originals[place.index()];
        let used = graph
            .edges()
            .filter(|&(_, [one, other])| paths.has_edge(original(one), original(other)));
        let edges = EdgeSet::new(graph, used.map(|(edge, _)| edge));
        let ends = graph.places().filter(|&place| {
            paths.color(original(place)).is_some() && edges.linked(graph, place).count() < 2
        });
        let walks = ends
            .map(|end| edges.walk(graph, end).collect_vec())
            .filter(|walk| walk.first() <= walk.last())
            .collect_vec();
        let mut pieces = Vec::new();
        for walk in walks {
            match (&walk[..], paths.color(original(walk[0]))) {
                (&[first, .., last], Some(color)) => {
                    excerpt.add_pair([first, last], color);
                    pieces.push(walk);
                }
                _ => excerpt.graph.remove(walk[0]),
            }
        }
        let graph = &excerpt.graph;
        let is_required = |place: Place| {
            place == center
                || (must_stay(place)
                    && (paths.color(place).is_some() || whole.twin(place).is_none()))
        };
        let required = graph
            .places()
            .filter(|&place| graph.terminal_color(place).is_none() && is_required(original(place)))
            .collect();
        Self {
            excerpt,
            pieces,
            required,
        }
    }

    pub fn places(&self) -> &[Place] {
        &self.excerpt.originals
    }

    /// Starts from the pieces as they are.
    pub fn by_routing(&self, seed: u64, effort: &mut Effort) -> Option<EdgeSet> {
        let mut router = Router::new(&self.excerpt.graph, seed);
        router.require(self.required.clone());
        router.adopt(self.pieces.clone());
        self.routed(router, effort)
    }

    /// Joins the pieces in some short way, with no place required.
    pub fn afresh(&self, seed: u64, effort: &mut Effort) -> Option<EdgeSet> {
        let mut router = Router::new(&self.excerpt.graph, seed);
        router.restart();
        self.routed(router, effort)
    }

    fn routed(&self, mut router: Router, effort: &mut Effort) -> Option<EdgeSet> {
        let graph = &self.excerpt.graph;
        let Step::Found(routes) = router.route(effort) else {
            return None;
        };
        Some(EdgeSet::new(graph, graph.route_edges(&routes)))
    }

    /// The `core` places nearest to the centre are all covered.
    pub fn by_learning(
        &self,
        core: usize,
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Option<EdgeSet>, Undecided> {
        let graph = &self.excerpt.graph;
        let mut learner = Learner::new(
            Problem::new(graph, Rules::NUMBERLINK),
            Strictness::Exact,
            budget,
        )?;
        self.required
            .iter()
            .copied()
            .chain(graph.places().take(core))
            .for_each(|place| learner.require(place));
        learner.prefer(graph.route_edges(&self.pieces));
        Ok(learner.search(effort))
    }

    /// Puts a way to join the pieces into the whole. False if it would make a path cross itself.
    pub fn apply(&self, edges: &EdgeSet, paths: &mut PathSystem) -> bool {
        let graph = &self.excerpt.graph;
        let mut colors = vec![None; graph.place_bound()];
        for end in graph.colors().flat_map(|piece| graph.terminals(piece)) {
            edges
                .walk(graph, end)
                .for_each(|place| colors[place.index()] = graph.terminal_color(end));
        }
        paths.redraw(&self.excerpt, edges, &colors)
    }
}
