//! The frontier as a search: ever wider passes, in ever fewer directions, until one drops no state.
//!
//! The direction changes the number of states a hundredfold. The narrow passes show which is best, and may find a solution on the way.

use std::rc::Rc;

use super::diagram::Walks;
use super::pass::{Course, Outcome, Pass, Start, Terms};
use super::plan::Plan;
use super::turns::Turns;
use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::frontier;
use crate::engine::control::{Effort, Goal, Halt, Method, Query, Resumable, Stats, Step};
use crate::graph::{Graph, Routes, Strictness, places_used};
use crate::sorting::InOrder;

pub(in crate::engine) struct FrontierSearch<'a> {
    graph: &'a Graph,
    terms: Terms,
    /// Whether the passes allow zigzags that the rules forbid, which keeps their states few and small.
    takes_shortcuts: bool,
    /// The directions that have yet to be tried at this width, and the others with their sizes.
    untried: Vec<Rc<Course>>,
    tried: Vec<(f64, Rc<Course>)>,
    pass: Option<(Rc<Course>, Box<dyn Pass + 'a>)>,
    /// What the last pass found, until it has been reported.
    walks: Option<(Rc<Course>, Walks)>,
    is_exact: bool,
    /// What the beams found, so that it is not reported twice.
    early: Vec<Routes>,
    /// In edges: the shortest solution known, and the most that a pass has proved of any shorter one.
    ceiling: Option<u32>,
    bound: u32,
    states: u64,
}

impl<'a> FrontierSearch<'a> {
    pub fn new(query: &Query<'a>, strictness: Strictness) -> Result<Self, Undecided> {
        let (graph, rules, budget) = (query.problem.graph, query.problem.rules, &query.budget);
        budget.reserve(graph.place_bound() * 2000)?;
        let takes_shortcuts = rules.admit_shortcuts() && !query.goal.is_a_list();
        let problem = query
            .problem
            .with_rules(rules.without_zigzags(rules.forbids_zigzags() && !takes_shortcuts));
        let course = |plan| {
            let turns = if strictness == Strictness::Tight {
                Turns::of(graph, &plan)
            } else {
                Vec::new()
            };
            Rc::new(Course { plan, turns })
        };
        let mut plans = Plan::narrow_ones(problem, budget)?;
        let mut width = frontier::FIRST_WIDTH;
        if !query.settings.uses(Method::Beams) {
            plans.truncate(1);
            width = usize::MAX;
        }
        Ok(Self {
            graph,
            terms: Terms {
                goal: query.goal,
                width,
                bytes: (budget.memory() / 2).min(frontier::MOST_BYTES) as usize,
            },
            takes_shortcuts,
            untried: plans.into_iter().rev().map(course).collect(),
            tried: Vec::new(),
            pass: None,
            walks: None,
            is_exact: false,
            early: Vec::new(),
            ceiling: None,
            bound: 0,
            states: 0,
        })
    }

    /// The direction of the next pass. After each round, the better half goes on to a greater width.
    fn next_course(&mut self) -> Result<Rc<Course>, Undecided> {
        if self.untried.is_empty() && self.terms.width < usize::MAX {
            let kept = self.tried.len().div_ceil(2);
            let best: Vec<_> = self
                .tried
                .drain(..)
                .in_order_by(|one, other| one.0.total_cmp(&other.0))
                .take(kept)
                .collect();
            self.terms.width *= frontier::WIDENING;
            let is_promising = kept == 1 && best[0].0 < frontier::PROMISING_SIZE;
            if is_promising || self.terms.width > frontier::WIDEST_BEAM {
                self.terms.width = usize::MAX;
            }
            self.untried = best.into_iter().rev().map(|(_, course)| course).collect();
        }
        self.untried.pop().ok_or(Undecided::Memory)
    }

    fn next_solution(&mut self, effort: &mut Effort) -> Option<Routes> {
        loop {
            effort.spend(2 * self.graph.place_bound() as u64);
            let (course, walks) = self.walks.as_mut()?;
            let Some(mut routes) = walks.next(&course.plan, self.graph) else {
                self.walks = None;
                return None;
            };
            if self.takes_shortcuts {
                self.graph.take_shortcuts(&mut routes);
            }
            if !self.early.contains(&routes) {
                self.early.extend((!self.is_exact).then(|| routes.clone()));
                return Some(routes);
            }
        }
    }
}

impl Resumable for FrontierSearch<'_> {
    fn advance(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Step, Halt> {
        loop {
            if self.walks.is_some()
                && let Some(routes) = self.next_solution(effort)
            {
                return Ok(Step::Found(routes));
            } else if self.is_exact {
                return Ok(Step::Finished);
            }
            let (course, mut pass) = match self.pass.take() {
                Some(started) => started,
                None => {
                    let course = self.next_course()?;
                    (
                        course.clone(),
                        Start {
                            graph: self.graph,
                            course,
                            terms: self.terms,
                        }
                        .pass(),
                    )
                }
            };
            let before = pass.states();
            let outcome = pass.advance(self.ceiling, effort, budget);
            self.states += pass.states() - before;
            let Some(Outcome {
                walks,
                dropped,
                size,
            }) = outcome?
            else {
                self.pass = Some((course, pass));
                return Ok(Step::Paused);
            };
            self.is_exact =
                dropped.is_none_or(|fewest| self.ceiling.is_some_and(|ceiling| fewest >= ceiling));
            self.bound = self.bound.max(dropped.unwrap_or(0));
            self.walks = walks.map(|walks| (course.clone(), walks));
            self.tried.push((size, course));
        }
    }

    fn hear(&mut self, routes: &Routes) {
        if self.terms.goal == Goal::Shortest {
            self.ceiling = Some((places_used(routes) - routes.len()) as u32);
        }
    }

    fn has_no_dead_end(&self) -> bool {
        self.is_exact
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("states", self.states);
        // What the pass found and has not reported may be shorter than what it dropped.
        if self.ceiling.is_some() && self.walks.is_none() {
            stats.raise_bound(self.bound as usize + self.graph.colors().len());
        }
    }
}
