//! Local search for loose boards that must be covered, with zigzags allowed. It proves nothing.
//!
//! It routes the pairs, and then weaves the paths at random until nothing is left unused.

use fastrand::Rng;

use super::paths::{Face, PathSystem};
use super::route::Router;
use crate::budget::Budget;
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::graph::{EdgeSet, Problem};

pub(in crate::engine) struct Filler<'a> {
    problem: Problem<'a>,
    router: Router<'a>,
    random: Rng,
    faces: Vec<Face>,
    weave: Option<PathSystem<'a>>,
    /// Passes over the faces since the number of flaws last fell, and that number.
    stalled: u32,
    fewest_flaws: usize,
    passes: u64,
}

impl<'a> Filler<'a> {
    pub fn new(problem: Problem<'a>, seed: u64) -> Self {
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
    fn pass(&mut self, weave: &mut PathSystem) -> usize {
        let graph = self.problem.graph;
        for index in 0..self.faces.len() {
            let face = &self.faces[if self.passes.is_multiple_of(2) {
                index
            } else {
                self.faces.len() - 1 - index
            }];
            let roll = self.random.u32(..1024);
            // Splitting off a loop costs a walk along the path, so it is rarer on a large board.
            let odds = if self.stalled < 2 {
                0
            } else {
                (65_536 / self.faces.len() as u32).min(96)
            };
            let has_unused = face.places.iter().any(|&place| weave.is_unused(place));
            let frees_places = face.edges[..face.length]
                .iter()
                .filter(|&&edge| weave.edges.contains(edge))
                .count()
                >= face.length - 1;
            let may_worsen = roll < if frees_places { odds / 16 } else { odds };
            if !has_unused || !roll.is_multiple_of(4) {
                weave.try_toggle(face, may_worsen);
            }
        }
        let unused = graph
            .places()
            .filter(|&place| weave.is_unused(place) && self.problem.must_use(place))
            .count();
        if unused == 0 {
            self.faces
                .iter()
                .for_each(|face| weave.try_toggle(face, false));
        }
        unused + weave.loops
    }
}

impl Resumable for Filler<'_> {
    fn advance(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Step, Halt> {
        let graph = self.problem.graph;
        while effort.left() > 0 {
            let Some(mut weave) = self.weave.take() else {
                let routes = match self.router.advance(effort, budget)? {
                    Step::Found(routes) => routes,
                    other => return Ok(other),
                };
                // No toggle enters a lane, so the routing must use them all.
                let lanes_used = routes
                    .iter()
                    .flatten()
                    .filter(|&&place| graph.twin(place).is_some())
                    .count();
                if lanes_used
                    >= graph
                        .bridges()
                        .flatten()
                        .filter(|&lane| self.problem.must_use(lane))
                        .count()
                {
                    self.weave = Some(PathSystem::new(
                        graph,
                        EdgeSet::new(graph, graph.route_edges(&routes)),
                    ));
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
            self.stalled = if flaws < self.fewest_flaws {
                0
            } else {
                self.stalled + 1
            };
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
