//! Changes paths locally, by toggling the edges of a short cycle, and keeps every pair joined.
//!
//! A toggle can push a path out over unused places, move an unused place, split off a loop, or
//! splice a loop into a path.

use crate::graph::{Edge, EdgeSet, Graph, Place, Routes};

/// A cycle of three or four places. Edge `i` joins place `i` to the next.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub places: [Place; 4],
    pub edges: [Edge; 4],
    pub length: usize,
}

impl Face {
    fn new(graph: &Graph, cycle: &[Place]) -> Self {
        let at = |index: usize| cycle[index % cycle.len()];
        let edges = std::array::from_fn(|index| graph.edge(at(index), at(index + 1)));
        Self {
            places: std::array::from_fn(at),
            edges,
            length: cycle.len(),
        }
    }

    pub fn all(graph: &Graph) -> Vec<Self> {
        let triangles = graph.triangles().map(|cycle| Self::new(graph, &cycle));
        let faces = graph
            .quads()
            .map(|cycle| Self::new(graph, &cycle))
            .chain(triangles);
        faces
            .filter(|face| face.places.iter().all(|&place| graph.twin(place).is_none()))
            .collect()
    }
}

/// Names a path, by its colour's number, or a loop, by a number past those.
type Strand = u64;

/// Paths that join every pair, and perhaps loops and unused places beside them.
pub(super) struct PathSystem<'a> {
    graph: &'a Graph,
    pub edges: EdgeSet,
    strand: Vec<Option<Strand>>,
    strands_named: Strand,
    pub loops: usize,
    pub work: u64,
}

impl<'a> PathSystem<'a> {
    pub fn new(graph: &'a Graph, edges: EdgeSet) -> Self {
        let mut strand = vec![None; graph.place_bound()];
        let routes = edges.routes(graph);
        let loops = edges.loops(graph, &routes);
        for (name, places) in (0..).zip(routes.iter().chain(&loops)) {
            places
                .iter()
                .for_each(|place| strand[place.index()] = Some(name));
        }
        let strands_named = (routes.len() + loops.len()) as Strand;
        Self {
            graph,
            edges,
            strand,
            strands_named,
            loops: loops.len(),
            work: 0,
        }
    }

    pub fn is_unused(&self, place: Place) -> bool {
        self.strand[place.index()].is_none()
    }

    fn is_loop(&self, strand: Strand) -> bool {
        strand >= self.graph.colors().len() as Strand
    }

    fn toggle(&mut self, face: &Face) {
        face.edges[..face.length]
            .iter()
            .for_each(|&edge| self.edges.toggle(edge));
    }

    fn rename(&mut self, start: Place, name: Strand) {
        for place in self.edges.walk(self.graph, start) {
            self.strand[place.index()] = Some(name);
            self.work += 1;
        }
    }

    /// Whether `face` has four edges, and just two opposite ones are used.
    fn is_switch(&self, face: &Face) -> bool {
        let used = face.edges.map(|edge| self.edges.contains(edge));
        face.length == 4 && used[0] != used[1] && used[..2] == used[2..]
    }

    /// Toggles `face` if that keeps every pair joined. A toggle that frees places or splits off
    /// a loop is made only if `may_worsen`.
    pub fn try_toggle(&mut self, face: &Face, may_worsen: bool) {
        if self.is_switch(face) {
            return self.try_switch(face, may_worsen);
        }
        let (used, length) = (
            face.edges.map(|edge| self.edges.contains(edge)),
            face.length,
        );
        let corners = || {
            (0..length).map(|index| {
                (
                    face.places[index],
                    used[(index + length - 1) % length],
                    used[index],
                )
            })
        };
        let Some(name) = corners()
            .find(|corner| corner.2)
            .and_then(|corner| self.strand[corner.0.index()])
        else {
            return;
        };
        let freed = corners()
            .filter(|&(_, before, after)| before && after)
            .count();
        let taken = corners().filter(|&(_, before, after)| !before && !after);
        if taken
            .clone()
            .any(|corner| self.strand[corner.0.index()].is_some())
            || (freed > taken.count() && !may_worsen)
        {
            return;
        }
        self.toggle(face);
        self.loops -= usize::from(freed == length);
        for (place, before, after) in corners() {
            self.strand[place.index()] = (!before || !after).then_some(name);
        }
    }

    /// Exchanges two opposite edges of `face` for the other two.
    fn try_switch(&mut self, face: &Face, may_worsen: bool) {
        let ends = [face.places[0], face.places[2]];
        let [Some(one), Some(other)] = ends.map(|place| self.strand[place.index()]) else {
            return;
        };
        if one != other && self.is_loop(one.max(other)) {
            self.rename(ends[usize::from(other > one)], one.min(other));
            self.toggle(face);
            self.loops -= 1;
        } else if one == other && may_worsen {
            self.toggle(face);
            // The strand either splits off a loop or is merely rearranged.
            let graph = self.graph;
            let split_off = [0, 1].into_iter().find(|&side| {
                let mut walk = self
                    .edges
                    .walk(graph, ends[side])
                    .inspect(|_| self.work += 1);
                walk.all(|place| place != ends[1 - side] && graph.terminal_color(place).is_none())
                    && graph.terminal_color(ends[side]).is_none()
            });
            if let Some(side) = split_off {
                self.rename(ends[side], self.strands_named);
                self.strands_named += 1;
                self.loops += 1;
            }
        }
    }

    /// The routes, if no loop is left and no path crosses itself.
    pub fn routes(&self) -> Option<Routes> {
        let strand = |lane: Place| self.strand[lane.index()];
        let crosses =
            |[one, other]: [Place; 2]| strand(one).is_some() && strand(one) == strand(other);
        (self.loops == 0 && !self.graph.bridges().any(crosses))
            .then(|| self.edges.routes(self.graph))
    }
}

/// Splices every loop in `edges` into a neighbouring path, if that can be done.
pub(in crate::engine) fn splice_loops(graph: &Graph, edges: EdgeSet) -> Option<Routes> {
    let faces = Face::all(graph);
    let mut weave = PathSystem::new(graph, edges);
    let mut before = usize::MAX;
    while (1..before).contains(&weave.loops) {
        before = weave.loops;
        for face in &faces {
            if weave.is_switch(face) {
                weave.try_switch(face, false);
            }
        }
    }
    weave.routes()
}
