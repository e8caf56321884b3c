//! Lists solutions by depth-first search over the frontier's states, never entering a dead one twice.

use hashbrown::HashTable;

use super::plan::Plan;
use super::state::{Job, State, Taken, dispatch};
use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables;
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::graph::{EdgeSet, Graph, Problem, Routes};

/// The work of one step, in the race's units.
const STEP_WORK: u64 = 5;

pub(in crate::engine) fn lister<'a>(
    problem: Problem<'a>,
    budget: &Budget,
) -> Result<Box<dyn Resumable + 'a>, Undecided> {
    budget.reserve(problem.graph.place_bound() * 600)?;
    let capacity = (tunables::DEAD_STATE_BYTES as u64).min(budget.memory() / 8) as usize;
    Ok(dispatch(
        Plan::best(problem, budget)?,
        Start {
            graph: problem.graph,
            capacity,
        },
    ))
}

struct Start<'a> {
    graph: &'a Graph,
    capacity: usize,
}

impl<'a> Job for Start<'a> {
    type Output = Box<dyn Resumable + 'a>;

    fn run<S: State>(self, plan: Plan) -> Self::Output {
        let frames = vec![Frame {
            state: S::EMPTY,
            depth: 0,
            taken: 0,
            entered: None,
        }];
        let dead = plan.visits.iter().map(|_| HashTable::new()).collect();
        Box::new(Lister {
            graph: self.graph,
            plan,
            frames,
            dead,
            dead_bytes: 0,
            capacity: self.capacity,
            found: 0,
            states: 0,
        })
    }
}

/// A state on the way down, or one waiting its turn.
struct Frame<S> {
    state: S,
    depth: usize,
    taken: Taken,
    /// The number of solutions found before it was entered; none while it waits.
    entered: Option<u64>,
}

struct Lister<'a, S> {
    graph: &'a Graph,
    plan: Plan,
    frames: Vec<Frame<S>>,
    /// Before each visit, the states that lead to no solution.
    dead: Vec<HashTable<S>>,
    dead_bytes: usize,
    capacity: usize,
    found: u64,
    states: u64,
}

impl<S: State> Lister<'_, S> {
    fn routes(&self) -> Routes {
        let descent = self
            .frames
            .iter()
            .filter(|frame| frame.entered.is_some())
            .skip(1);
        let edges = descent.zip(&self.plan.visits).flat_map(|(frame, visit)| {
            (0..)
                .zip(&visit.exits)
                .filter(|(bit, _)| frame.taken >> bit & 1 != 0)
                .filter_map(|(_, exit)| exit.edge)
        });
        EdgeSet::new(self.graph, edges).routes(self.graph)
    }

    fn bury(&mut self, Frame { state, depth, .. }: Frame<S>) {
        if self.dead_bytes > self.capacity {
            self.dead.fill_with(HashTable::new);
            self.dead_bytes = 0;
        }
        self.dead_bytes += state.bytes();
        self.dead[depth].insert_unique(state.hash(), state, S::hash);
    }
}

impl<S: State> Resumable for Lister<'_, S> {
    fn advance(&mut self, effort: &mut Effort, _: &Budget) -> Result<Step, Halt> {
        while effort.left() > 0 {
            if let Some(frame) = self.frames.pop_if(|frame| frame.entered.is_some()) {
                if frame.entered == Some(self.found) {
                    self.bury(frame);
                }
                continue;
            }
            let Some(frame) = self.frames.last_mut() else {
                return Ok(Step::Finished);
            };
            frame.entered = Some(self.found);
            let (state, depth) = (frame.state.clone(), frame.depth + 1);
            self.states += 1;
            effort.spend(STEP_WORK);
            let Some(visit) = self.plan.visits.get(depth - 1) else {
                self.found += 1;
                effort.spend(depth as u64);
                return Ok(Step::Found(self.routes()));
            };
            state.step(visit, |state, taken| {
                if self
                    .dead
                    .get(depth)
                    .is_none_or(|dead| dead.find(state.hash(), |known| *known == state).is_none())
                {
                    self.frames.push(Frame {
                        state,
                        depth,
                        taken,
                        entered: None,
                    });
                }
            });
        }
        Ok(Step::Paused)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("frontier states", self.states);
    }
}
