//! From a set of edges to the paths and loops that it holds.

use itertools::Itertools;

use super::{Edge, Graph, Place};
use crate::puzzle::{Cell, Solution};

/// What an engine finds: for each colour, its places from the first terminal to the second.
pub(crate) type Routes = Vec<Vec<Place>>;

pub(crate) fn places_used(routes: &Routes) -> usize {
    routes.iter().map(Vec::len).sum()
}

/// The edges in use.
#[derive(Clone, Debug)]
pub(crate) struct EdgeSet(Vec<bool>);

impl EdgeSet {
    pub fn new(graph: &Graph, edges: impl IntoIterator<Item = Edge>) -> Self {
        let mut used = vec![false; graph.edge_bound()];
        edges.into_iter().for_each(|edge| used[edge.index()] = true);
        Self(used)
    }

    pub fn contains(&self, edge: Edge) -> bool {
        self.0[edge.index()]
    }

    pub fn toggle(&mut self, edge: Edge) {
        self.0[edge.index()] ^= true;
    }

    pub fn linked<'a>(
        &'a self,
        graph: &'a Graph,
        place: Place,
    ) -> impl Iterator<Item = Place> + 'a {
        graph
            .incident(place)
            .filter(|&(edge, _)| self.contains(edge))
            .map(|(_, next)| next)
    }

    /// The places from `start` to the end of its path, or once around its loop.
    pub fn walk<'a>(&'a self, graph: &'a Graph, start: Place) -> impl Iterator<Item = Place> + 'a {
        let steps = std::iter::successors(Some((start, start)), move |&(previous, here)| {
            let next = self.linked(graph, here).find(|&next| next != previous)?;
            (next != start).then_some((here, next))
        });
        // The bound holds even if a place has three edges.
        steps.map(|(_, here)| here).take(graph.place_bound())
    }

    pub fn routes(&self, graph: &Graph) -> Routes {
        graph
            .colors()
            .map(|color| self.walk(graph, graph.terminals(color)[0]).collect())
            .collect()
    }

    /// The loops that lie apart from `routes`, each as its places in order.
    pub fn loops(&self, graph: &Graph, routes: &Routes) -> Vec<Vec<Place>> {
        let mut seen = vec![false; graph.place_bound()];
        routes
            .iter()
            .flatten()
            .for_each(|place| seen[place.index()] = true);
        let mut loops = Vec::new();
        for place in graph.places() {
            if !seen[place.index()] && self.linked(graph, place).next().is_some() {
                let cycle = self.walk(graph, place).collect_vec();
                cycle.iter().for_each(|place| seen[place.index()] = true);
                loops.push(cycle);
            }
        }
        loops
    }
}

impl Graph {
    /// The places of a path that obeys the rules, and does not start on a bridge.
    pub fn route_of(&self, path: &[Cell]) -> Vec<Place> {
        let mut route: Vec<Place> = Vec::with_capacity(path.len());
        for &cell in path {
            let arrival = route
                .last()
                .and_then(|&last| self.neighbors(last).find(|&next| self.cell(next) == cell));
            route.push(arrival.unwrap_or(self.place(cell)));
        }
        route
    }

    /// The places in two cells between which a path can step, if there are any.
    pub fn places_of_step(&self, [from, to]: [Cell; 2]) -> Option<[Place; 2]> {
        let first =
            (from.row < self.height() && from.column < self.width()).then(|| self.place(from))?;
        let mut starts = std::iter::once(first).chain(self.twin(first));
        starts.find_map(|start| {
            Some([
                start,
                self.neighbors(start).find(|&next| self.cell(next) == to)?,
            ])
        })
    }

    /// Wherever a route touches itself, leaves out what lies between.
    pub fn take_shortcuts(&self, routes: &mut Routes) {
        let mut positions = vec![0; self.place_bound()];
        for route in routes {
            route
                .iter()
                .enumerate()
                .for_each(|(position, place)| positions[place.index()] = position);
            let is_on_route = |next: &Place| route.get(positions[next.index()]) == Some(next);
            let onward = |&place: &Place| {
                let furthest = self
                    .neighbors(place)
                    .filter(is_on_route)
                    .max_by_key(|next| positions[next.index()]);
                furthest.filter(|next| positions[next.index()] > positions[place.index()])
            };
            *route = std::iter::successors(route.first().copied(), onward).collect();
        }
    }

    pub fn routes_of(&self, solution: &Solution) -> Routes {
        self.colors()
            .map(|color| self.route_of(solution.path(color)))
            .collect()
    }

    pub fn solution_of(&self, routes: &Routes) -> Solution {
        let cells = |route: &Vec<_>| route.iter().map(|&place| self.cell(place)).collect();
        Solution::from_paths(routes.iter().map(cells).collect())
    }

    pub fn route_edges<'a>(&'a self, routes: &'a Routes) -> impl Iterator<Item = Edge> + 'a {
        routes
            .iter()
            .flat_map(|route| route.windows(2))
            .map(|pair| self.edge(pair[0], pair[1]))
    }
}
