//! Local search for loose boards that must be covered, with zigzags allowed. It proves nothing.
//!
//! It routes the pairs, then toggles the edges of short cycles. A toggle can push a path out over
//! unused places, move an unused place, or split off a loop and splice it into another path.

use fastrand::Rng;

use super::race::{Effort, Entrant, Racer, Reach, Step};
use super::route::Router;
use super::{Budget, Halt, Query, Stats};
use crate::puzzle::{Edge, EdgeSet, Graph, Place, Problem, Routes};

pub(super) fn entrant<'a>(query: &Query<'a>) -> Option<Entrant<'a>> {
    let (problem, seed) = (query.problem, query.settings.seed);
    let launch = move |budget: &Budget| {
        budget.reserve(problem.graph.place_bound() * 200)?;
        Ok(Box::new(Filler::new(problem, seed)) as Box<dyn Racer>)
    };
    (problem.rules.covers_board && !problem.rules.no_zigzag)
        .then(|| Entrant::new("filling", Reach::Luck, launch).weighted(4))
}

/// A cycle of three or four places. Edge `i` joins place `i` to the next.
#[derive(Clone, Copy)]
struct Face {
    places: [Place; 4],
    edges: [Edge; 4],
    length: usize,
}

impl Face {
    fn new(graph: &Graph, cycle: &[Place]) -> Self {
        let at = |index: usize| cycle[index % cycle.len()];
        let edges = std::array::from_fn(|index| graph.edge(at(index), at(index + 1)));
        Self { places: std::array::from_fn(at), edges, length: cycle.len() }
    }

    fn all(graph: &Graph) -> Vec<Self> {
        let triangles = graph.triangles().map(|cycle| Self::new(graph, &cycle));
        let faces = graph.quads().map(|cycle| Self::new(graph, &cycle)).chain(triangles);
        faces.filter(|face| face.places.iter().all(|&place| graph.twin(place).is_none())).collect()
    }
}

/// Names a path, by its colour's number, or a loop, by a number past those.
type Strand = u64;

/// Paths that join every pair, and perhaps loops and unused places beside them.
struct Weave<'a> {
    graph: &'a Graph,
    edges: EdgeSet,
    strand: Vec<Option<Strand>>,
    strands_named: Strand,
    loops: usize,
    work: u64,
}

impl<'a> Weave<'a> {
    fn new(graph: &'a Graph, edges: EdgeSet) -> Self {
        let mut strand = vec![None; graph.place_bound()];
        let routes = edges.routes(graph);
        let loops = edges.loops(graph, &routes);
        for (name, places) in (0..).zip(routes.iter().chain(&loops)) {
            places.iter().for_each(|place| strand[place.index()] = Some(name));
        }
        let strands_named = (routes.len() + loops.len()) as Strand;
        Self { graph, edges, strand, strands_named, loops: loops.len(), work: 0 }
    }

    fn is_loop(&self, strand: Strand) -> bool {
        strand >= self.graph.colors().len() as Strand
    }

    fn toggle(&mut self, face: &Face) {
        face.edges[..face.length].iter().for_each(|&edge| self.edges.toggle(edge));
    }

    fn rename(&mut self, start: Place, name: Strand) {
        for place in self.edges.walk(self.graph, start) {
            self.strand[place.index()] = Some(name);
            self.work += 1;
        }
    }

    /// Toggles `face` if that keeps every pair joined. A toggle that frees places or splits off
    /// a loop is made only if `may_worsen`.
    fn try_toggle(&mut self, face: &Face, may_worsen: bool) {
        let used = face.edges.map(|edge| self.edges.contains(edge));
        if face.length == 4 && used[0] != used[1] && used[..2] == used[2..] {
            return self.try_switch(face, may_worsen);
        }
        let length = face.length;
        let corners =
            || (0..length).map(|index| (face.places[index], used[(index + length - 1) % length], used[index]));
        let Some(name) = corners().find(|corner| corner.2).and_then(|corner| self.strand[corner.0.index()]) else {
            return;
        };
        let freed = corners().filter(|&(_, before, after)| before && after).count();
        let taken = corners().filter(|&(_, before, after)| !before && !after);
        if taken.clone().any(|corner| self.strand[corner.0.index()].is_some()) || (freed > taken.count() && !may_worsen)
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
        let [Some(one), Some(other)] = ends.map(|place| self.strand[place.index()]) else { return };
        if one != other && self.is_loop(one.max(other)) {
            self.rename(ends[usize::from(other > one)], one.min(other));
            self.toggle(face);
            self.loops -= 1;
        } else if one == other && may_worsen {
            self.toggle(face);
            // The strand either splits off a loop or is merely rearranged.
            let graph = self.graph;
            let split_off = [0, 1].into_iter().find(|&side| {
                let mut walk = self.edges.walk(graph, ends[side]).inspect(|_| self.work += 1);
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
    fn routes(&self) -> Option<Routes> {
        let strand = |lane: Place| self.strand[lane.index()];
        let crosses = |[one, other]: [Place; 2]| strand(one).is_some() && strand(one) == strand(other);
        (self.loops == 0 && !self.graph.bridges().any(crosses)).then(|| self.edges.routes(self.graph))
    }
}

/// Splices every loop in `edges` into a neighbouring path, if that can be done.
pub(super) fn splice_loops(graph: &Graph, edges: EdgeSet) -> Option<Routes> {
    let faces = Face::all(graph);
    let mut weave = Weave::new(graph, edges);
    let mut before = usize::MAX;
    while (1..before).contains(&weave.loops) {
        before = weave.loops;
        for face in faces.iter().filter(|face| face.length == 4) {
            let used = face.edges.map(|edge| weave.edges.contains(edge));
            if used[0] != used[1] && used[..2] == used[2..] {
                weave.try_switch(face, false);
            }
        }
    }
    weave.routes()
}

struct Filler<'a> {
    problem: Problem<'a>,
    router: Router<'a>,
    random: Rng,
    faces: Vec<Face>,
    weave: Option<Weave<'a>>,
    /// Passes over the faces since the number of flaws last fell, and that number.
    stalled: u32,
    fewest_flaws: usize,
    passes: u64,
}

impl<'a> Filler<'a> {
    fn new(problem: Problem<'a>, seed: u64) -> Self {
        let (router, faces) = (Router::new(problem.graph, seed), Face::all(problem.graph));
        Self {
            problem,
            router,
            random: Rng::with_seed(seed),
            faces,
            weave: None,
            stalled: 0,
            fewest_flaws: 0,
            passes: 0,
        }
    }

    /// Offers each face a toggle, and returns the number of unused places and loops left.
    fn pass(&mut self, weave: &mut Weave) -> usize {
        let graph = self.problem.graph;
        let is_unused = |weave: &Weave, place: Place| weave.strand[place.index()].is_none();
        for index in 0..self.faces.len() {
            let face = &self.faces[if self.passes.is_multiple_of(2) { index } else { self.faces.len() - 1 - index }];
            let roll = self.random.u32(..1024);
            // Splitting off a loop costs a walk along the path, so it is rarer on a large board.
            let odds = if self.stalled < 2 { 0 } else { (65_536 / self.faces.len() as u32).min(96) };
            let has_unused = face.places.iter().any(|&place| is_unused(weave, place));
            let frees_places =
                face.edges[..face.length].iter().filter(|&&edge| weave.edges.contains(edge)).count() >= face.length - 1;
            let may_worsen = roll < if frees_places { odds / 16 } else { odds };
            if !has_unused || roll % 4 != 0 {
                weave.try_toggle(face, may_worsen);
            }
        }
        let unused = graph.places().filter(|&place| is_unused(weave, place) && self.problem.must_use(place)).count();
        if unused == 0 {
            self.faces.iter().for_each(|face| weave.try_toggle(face, false));
        }
        unused + weave.loops
    }
}

impl Racer for Filler<'_> {
    fn advance(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Step, Halt> {
        let graph = self.problem.graph;
        while effort.left() > 0 {
            let Some(mut weave) = self.weave.take() else {
                let routes = match self.router.advance(effort, budget)? {
                    Step::Found(routes) => routes,
                    other => return Ok(other),
                };
                // No toggle enters a lane, so the routing must use them all.
                let lanes_used = routes.iter().flatten().filter(|&&place| graph.twin(place).is_some()).count();
                if lanes_used >= graph.bridges().flatten().filter(|&lane| self.problem.must_use(lane)).count() {
                    self.weave = Some(Weave::new(graph, EdgeSet::new(graph, graph.route_edges(&routes))));
                    (self.stalled, self.fewest_flaws) = (0, usize::MAX);
                }
                continue;
            };
            self.passes += 1;
            let flaws = self.pass(&mut weave);
            effort.spend(1 + self.faces.len() as u64 + std::mem::take(&mut weave.work));
            if flaws == 0 {
                match weave.routes() {
                    Some(routes) => return Ok(Step::Found(routes)),
                    None => continue,
                }
            }
            self.stalled = if flaws < self.fewest_flaws { 0 } else { self.stalled + 1 };
            self.fewest_flaws = self.fewest_flaws.min(flaws);
            if (self.stalled as usize) < 64 + 2 * self.faces.len() {
                self.weave = Some(weave);
            }
        }
        Ok(Step::Paused)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("filling passes", self.passes);
    }
}
