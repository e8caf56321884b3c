//! One pass over the board that remembers its way, and keeps at most so many states after each visit.
//!
//! A pass that has to drop states is a *beam*: what it finds is a solution, but it proves only a lower
//! bound on the length. One that drops none is exact.

use std::rc::Rc;

use super::diagram::{Arc, Diagram, Walks};
use super::layer::Index;
use super::outlook::Outlook;
use super::plan::Plan;
use super::state::{Job, State, Taken, dispatch};
use super::turns::{Demands, Turns};
use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::frontier::{LOOSE_PATH_STEPS, VISITS_PER_CULL};
use crate::engine::control::{Effort, Goal};
use crate::graph::Graph;

const BATCH: usize = 128;

/// What all passes in one direction share.
pub(super) struct Course {
    pub plan: Plan,
    /// Empty unless only normal solutions are wanted.
    pub turns: Vec<Turns>,
}

#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub goal: Goal,
    /// The most states after a visit.
    pub width: usize,
    /// The most memory.
    pub bytes: usize,
}

pub(super) struct Outcome {
    /// For a list, and if no state was dropped, every solution. Otherwise at most one.
    pub walks: Option<Walks>,
    /// None if no state was dropped. Otherwise, unless for a list, the fewest edges that a solution through one can have.
    pub dropped: Option<u32>,
    /// A guess at how many states an exact pass would meet. It is far too high, but it ranks the directions well.
    pub size: f64,
}

pub(super) trait Pass {
    /// None until the pass is over. Only solutions with fewer edges than `ceiling` count, and it may only fall.
    fn advance(
        &mut self,
        ceiling: Option<u32>,
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Option<Outcome>, Undecided>;

    /// How many it has met.
    fn states(&self) -> u64;
}

pub(super) struct Start<'a> {
    pub graph: &'a Graph,
    pub course: Rc<Course>,
    pub terms: Terms,
}

impl<'a> Start<'a> {
    pub fn pass(self) -> Box<dyn Pass + 'a> {
        dispatch(&self.course.clone().plan, self)
    }
}

impl<'a> Job for Start<'a> {
    type Output = Box<dyn Pass + 'a>;

    fn run<S: State>(mut self, plan: &Plan) -> Self::Output {
        // Two layers that may each be half as large again before they are culled, with their index and their arcs.
        let bytes_per_state = 3 * size_of::<Node<S>>() + 48;
        self.terms.width = self
            .terms
            .width
            .min(self.terms.bytes / bytes_per_state)
            .clamp(2, Arc::MOST_STATES / 16);
        Box::new(Scanner {
            outlook: Outlook::new(self.graph, plan.scan),
            course: self.course,
            terms: self.terms,
            done: 0,
            expanded: 0,
            layer: vec![Node {
                state: S::EMPTY,
                demands: 0,
                edges: 0,
            }],
            next: Vec::new(),
            arcs: Vec::new(),
            index: Index::default(),
            diagram: Diagram::default(),
            dropped: None,
            thinning: 1.0,
            size: 0.0,
            states: 0,
        })
    }
}

struct Node<S> {
    state: S,
    demands: Demands,
    /// Those of the way that the diagram has to this state.
    edges: u32,
}

struct Scanner<'a, S> {
    course: Rc<Course>,
    terms: Terms,
    outlook: Outlook<'a>,
    /// The visits that led to `layer`, and how much of it has gone on to `next`.
    done: usize,
    expanded: usize,
    layer: Vec<Node<S>>,
    next: Vec<Node<S>>,
    /// From `layer` to `next`. Unless every arc is kept, each state's is at its position.
    arcs: Vec<Arc>,
    index: Index,
    diagram: Diagram,
    dropped: Option<u32>,
    /// How many states each one that is left stands for.
    thinning: f64,
    size: f64,
    states: u64,
}

impl<S: State> Scanner<'_, S> {
    /// Takes the states up to `end` past the visit. Not inlined, so that its loop has the registers to itself.
    #[inline(never)]
    fn expand(&mut self, end: usize) {
        let visit = &self.course.plan.visits[self.done];
        let turns = self
            .course
            .turns
            .get(self.done)
            .copied()
            .unwrap_or_default();
        let keeps_every_arc = self.terms.goal.is_a_list() && self.dropped.is_none();
        let mut batch: Vec<(Node<S>, u64, u32, Taken)> = Vec::with_capacity(2 * BATCH);
        while self.expanded < end {
            let start = self.expanded;
            self.expanded = end.min(start + BATCH);
            for (origin, node) in (start as u32..).zip(&self.layer[start..self.expanded]) {
                node.state.step(visit, |state, taken| {
                    if let Some(demands) = turns.after(node.demands, taken) {
                        let (hash, edges) = (state.hash(), node.edges + taken.count_ones());
                        batch.push((
                            Node {
                                state,
                                demands,
                                edges,
                            },
                            hash,
                            origin,
                            taken,
                        ));
                    }
                });
            }
            self.index.prepare(
                self.next.iter().map(|node| node.state.hash()),
                batch.iter().map(|next| next.1),
            );
            for (node, hash, origin, taken) in batch.drain(..) {
                let free = self.next.len();
                let Some(position) = self.index.find_or_add(hash, free, |position| {
                    self.next[position].state == node.state
                }) else {
                    self.arcs.push(Arc::new(origin, taken, free));
                    self.next.push(node);
                    continue;
                };
                let (known, arc) = (&mut self.next[position], Arc::new(origin, taken, position));
                known.demands &= node.demands;
                if keeps_every_arc {
                    self.arcs.push(arc);
                } else if node.edges < known.edges {
                    (known.edges, self.arcs[position]) = (node.edges, arc);
                }
            }
        }
    }

    /// Leaves in `next` the states for which `stays` holds.
    fn retain(&mut self, stays: &[bool]) {
        let mut flags = stays.iter();
        self.next.retain(|_| flags.next() == Some(&true));
        Arc::renumber(&mut self.arcs, stays);
    }

    /// Drops the states that lead to no solution below `ceiling`, as far as the outlook shows.
    fn cull(&mut self, ceiling: Option<u32>) {
        let crossings = self.outlook.crossings();
        if crossings.is_none() && ceiling.is_none() {
            return;
        }
        let is_alive = |node: &Node<S>| {
            ceiling.is_none_or(|ceiling| {
                node.edges + self.outlook.spans(&node.state).fewest_edges() < ceiling
            }) && !crossings
                .as_ref()
                .is_some_and(|crossings| crossings.exist(&node.state))
        };
        self.retain(&self.next.iter().map(is_alive).collect::<Vec<_>>());
    }

    /// Drops the third of the states that seem furthest from a solution, and all beyond the width.
    fn narrow(&mut self) {
        let rank = |node: &Node<S>| {
            let spans = self.outlook.spans(&node.state);
            let so_far = if self.terms.goal == Goal::Shortest {
                node.edges
            } else {
                0
            };
            let score = so_far + spans.colored + LOOSE_PATH_STEPS * spans.loose_paths;
            (
                u64::from(score) << 32 | node.state.hash() >> 32,
                node.edges + spans.fewest_edges(),
            )
        };
        let (scores, bounds): (Vec<u64>, Vec<u32>) = self.next.iter().map(rank).unzip();
        let kept = self.terms.width * 2 / 3;
        let bar = *scores.clone().select_nth_unstable(kept).1;
        let stays: Vec<bool> = scores.iter().map(|&score| score < bar).collect();
        let dropped = bounds
            .into_iter()
            .zip(&stays)
            .filter(|(_, stays)| !**stays)
            .map(|(bound, _)| bound);
        self.dropped = dropped.chain(self.dropped).min();
        self.thinning *= self.next.len() as f64 / kept as f64;
        self.retain(&stays);
    }

    fn finish_visit(&mut self, ceiling: Option<u32>) {
        self.outlook.pass(&self.course.plan.visits[self.done]);
        self.done += 1;
        let visits_left = self.course.plan.visits.len() - self.done;
        if visits_left.is_multiple_of(VISITS_PER_CULL) || self.next.len() > self.terms.width {
            self.cull(ceiling);
        }
        if self.next.len() > self.terms.width {
            self.narrow();
        }
        self.size += self.thinning * self.next.len() as f64;
        self.states += self.next.len() as u64;
        std::mem::swap(&mut self.layer, &mut self.next);
        self.next.clear();
        self.expanded = 0;
        self.index.clear(self.layer.len());
        let arcs = std::mem::replace(&mut self.arcs, Vec::with_capacity(self.layer.len() * 5 / 4));
        self.diagram.push(arcs, self.layer.len());
    }
}

impl<S: State> Pass for Scanner<'_, S> {
    fn advance(
        &mut self,
        ceiling: Option<u32>,
        effort: &mut Effort,
        budget: &Budget,
    ) -> Result<Option<Outcome>, Undecided> {
        while self.done < self.course.plan.visits.len() && !self.layer.is_empty() {
            if effort.left() == 0 {
                return Ok(None);
            } else if self.expanded == 0 {
                let layers = 3 * self.layer.len() * size_of::<Node<S>>();
                if layers + self.diagram.bytes() > self.terms.bytes {
                    return Err(Undecided::Memory);
                }
                // Other searches, and other boards of a batch, need room to grow too.
                budget.reserve(layers / 2 + self.diagram.bytes() / 2)?;
            }
            let end = self.layer.len().min(self.expanded + 8 * BATCH);
            effort.spend(30 + S::EFFORT * (end - self.expanded) as u64);
            self.expand(end);
            if self.expanded == self.layer.len() {
                self.finish_visit(ceiling);
            }
        }
        let diagram = std::mem::take(&mut self.diagram);
        Ok(Some(Outcome {
            walks: (!self.layer.is_empty()).then(|| diagram.into_walks(self.dropped.is_none())),
            dropped: self.dropped,
            size: self.size,
        }))
    }

    fn states(&self) -> u64 {
        self.states
    }
}
