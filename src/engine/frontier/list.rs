//! Lists solutions by depth-first search over the frontier's states, never entering a dead one twice.

use super::layer::{self, Layer};
use super::plan::Plan;
use super::step::{Stepper, Taken};
use crate::engine::race::{Effort, Entrant, Racer, Reach, Step};
use crate::engine::{Budget, Halt, Query, Stats};
use crate::puzzle::{EdgeSet, Graph, Routes};

/// Past this the dead states are forgotten, which costs time and loses nothing.
const DEAD_BYTES: usize = 96 << 20;

/// The work of one step, in the race's units.
const STEP_WORK: u64 = 6;

pub(in crate::engine) fn entrant<'a>(query: &Query<'a>) -> Option<Entrant<'a>> {
    let problem = query.problem;
    let is_narrow = problem.graph.width().min(problem.graph.height()) <= 20;
    let launch = move |budget: &Budget| {
        budget.reserve(problem.graph.place_bound() * 600)?;
        let capacity = DEAD_BYTES.min((budget.memory() / 4) as usize);
        Ok(Box::new(Lister::new(problem.graph, Plan::best(problem)?, capacity)) as Box<dyn Racer>)
    };
    let delay = 100 * problem.graph.place_bound() as u64;
    is_narrow.then(|| Entrant::new("frontier", Reach::Complete, launch).after(delay).weighted(3))
}

/// A state on the way down, or one waiting its turn.
struct Frame {
    /// Where the state starts in the stack of bytes.
    start: usize,
    depth: usize,
    taken: Taken,
    /// The number of solutions found before it was entered; none while it waits.
    entered: Option<u64>,
}

struct Lister<'a> {
    graph: &'a Graph,
    plan: Plan,
    stepper: Stepper,
    frames: Vec<Frame>,
    bytes: Vec<u8>,
    /// For each depth, the states that lead to no solution.
    dead: Vec<Layer>,
    dead_bytes: usize,
    capacity: usize,
    found: u64,
    states: u64,
}

impl<'a> Lister<'a> {
    fn new(graph: &'a Graph, plan: Plan, capacity: usize) -> Self {
        let stepper = Stepper::new(&plan);
        let frames = vec![Frame { start: 0, depth: 0, taken: 0, entered: None }];
        let bytes = stepper.vacant();
        let mut lister = Self {
            graph,
            plan,
            stepper,
            frames,
            bytes,
            dead: Vec::new(),
            dead_bytes: 0,
            capacity,
            found: 0,
            states: 0,
        };
        lister.forget();
        lister
    }

    fn forget(&mut self) {
        self.dead.clear();
        self.dead.resize_with(self.plan.visits.len() + 1, Layer::default);
        self.dead.iter_mut().for_each(|layer| layer.reset(self.plan.slots, 0));
        self.dead_bytes = 0;
    }

    fn routes(&self) -> Routes {
        let descent = self.frames.iter().filter(|frame| frame.entered.is_some()).skip(1);
        let edges = descent.zip(&self.plan.visits).flat_map(|(frame, visit)| {
            (0..).zip(&visit.exits).filter(|(bit, _)| frame.taken >> bit & 1 != 0).filter_map(|(_, exit)| exit.edge)
        });
        EdgeSet::new(self.graph, edges).routes(self.graph)
    }
}

impl Racer for Lister<'_> {
    fn advance(&mut self, effort: &mut Effort, _: &Budget) -> Result<Step, Halt> {
        let mut state = Vec::new();
        while effort.left() > 0 {
            let Some(frame) = self.frames.last_mut() else { return Ok(Step::Finished) };
            let (start, depth) = (frame.start, frame.depth);
            state.clear();
            state.extend_from_slice(&self.bytes[start..]);
            if let Some(found_before) = frame.entered {
                if found_before == self.found {
                    self.dead[depth].add(&state, layer::hash(&state), &[]);
                    self.dead_bytes += state.len() + 12;
                }
                self.frames.pop();
                self.bytes.truncate(start);
                continue;
            }
            frame.entered = Some(self.found);
            self.states += 1;
            effort.spend(STEP_WORK);
            let Some(visit) = self.plan.visits.get(depth) else {
                self.found += 1;
                effort.spend(depth as u64);
                return Ok(Step::Found(self.routes()));
            };
            let first = self.frames.len();
            self.stepper.step(visit, &state, |next, taken| {
                if !self.dead[depth + 1].contains(next) {
                    self.frames.push(Frame { start: self.bytes.len(), depth: depth + 1, taken, entered: None });
                    self.bytes.extend_from_slice(next);
                }
            });
            if self.frames.len() == first && self.dead_bytes > self.capacity {
                self.forget();
            }
        }
        Ok(Step::Paused)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("frontier states", self.states);
    }
}
