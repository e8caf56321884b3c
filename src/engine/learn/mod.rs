//! Conflict-driven clause learning (CDCL), for probing, mending, splitting into cubes and completing a play.
//! varisat's source describes the same parts.
//!
//! Its variables are the edges, with the turns and used places of the CNF. The clauses say only which
//! edges a place may have together. Colours and loops have no variables: `partial_paths` follows the
//! partial paths as the sweep does, and spells out a reason only when a conflict needs one.
//!
//! ```text
//!   A ─ ─ ╮            The two partial paths have different colours, so the edge between their ends is
//!         ╵            unused. Its reason is the edges that lead back to A and to B, and a
//!   B ─ ─ ╴            clause learnt from it holds wherever those are drawn again.
//! ```
//!
//! 1. Every clause, given or learnt, holds for every solution.
//!    So a conflict with no decision standing proves that there is none.
//! 2. When propagation ends without a conflict, the partial paths have drawn every used edge.
//!    So a trail with no variable open is a solution.

mod analysis;
mod clauses;
mod look_ahead;
mod partial_paths;
mod trail;
mod vsids;

use crate::budget::{Budget, Undecided};
use crate::engine::control::Effort;
use crate::engine::control::tunables::learning;
use crate::graph::{Edge, EdgeSet, Graph, Place, Problem, Strictness};
use crate::reduce::CnfForm;
use crate::reduce::cnf::{Encoder, Lit};
use analysis::{Analysis, Reasons};
use clauses::{ClauseStore, GIVEN};
use partial_paths::PartialPaths;
use trail::{Literal, Reason, Trail};
use vsids::Vsids;

pub(super) use look_ahead::presolve;

const BYTES_PER_CLAUSE: usize = 60;

/// How many steps of propagation or analysis make one unit of effort.
const STEPS_PER_UNIT: u64 = 5;

pub(crate) struct Learner<'a> {
    graph: &'a Graph,
    encoder: Encoder<'a>,
    trail: Trail,
    clauses: ClauseStore,
    paths: PartialPaths<'a>,
    analysis: Analysis,
    activity: Vsids,
    /// The value that each variable had last, which it is given again.
    phases: Vec<bool>,
    conflict: Vec<Literal>,
    is_exhausted: bool,
    conflicts: u32,
    next_restart: u32,
    next_forgetting: u32,
    /// Running means of the glue, over a few conflicts and over many.
    glue: [f64; 2],
    /// The work that has been paid for.
    charged: u64,
}

impl<'a> Learner<'a> {
    pub fn new(
        problem: Problem<'a>,
        strictness: Strictness,
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let (graph, tight) = (problem.graph, strictness == Strictness::Tight);
        let form = CnfForm {
            allow_loops: true,
            tight,
            ..CnfForm::default()
        };
        let encoder = Encoder::new(
            problem.with_rules(problem.rules.without_zigzags(false)),
            form,
        )
        .ok_or(Undecided::Memory)?;
        budget.reserve(encoder.estimated_clauses().saturating_mul(BYTES_PER_CLAUSE))?;
        let variables = encoder.variable_count();
        let forbids_touching =
            problem.rules.forbids_zigzags() || (tight && problem.rules.admit_shortcuts());
        let mut learner = Self {
            graph,
            trail: Trail::new(variables),
            clauses: ClauseStore::new(variables),
            paths: PartialPaths::new(graph, forbids_touching, |edge| encoder.edge(edge).into()),
            analysis: Analysis::new(variables),
            activity: Vsids::new(variables),
            phases: vec![false; variables],
            conflict: Vec::new(),
            is_exhausted: false,
            conflicts: 0,
            next_restart: 0,
            next_forgetting: 100,
            glue: [0.0; 2],
            charged: 0,

            encoder: encoder.clone(),
        };
        let (mut count, mut literals) = (0, Vec::new());
        let mut is_mentioned = vec![false; variables];
        let add = &mut |clause: &[Lit]| {
            literals.clear();
            literals.extend(clause.iter().map(|&literal| Literal::from(literal)));
            literals
                .iter()
                .for_each(|literal| is_mentioned[literal.variable()] = true);
            learner.add_clause(&mut literals);
            count += 1;
            budget.check_at(count)
        };
        encoder.encode_shapes(add)?;

        for color in graph.colors().filter(|_| forbids_touching) {
            let [one, other] = graph.terminals(color);
            if graph.are_linked(one, other) {
                learner.add_clause(&mut vec![encoder.edge(graph.edge(one, other)).into()]);
            }
        }
        (0..variables)
            .filter(|&variable| is_mentioned[variable])
            .for_each(|variable| learner.activity.insert(variable));
        learner.clauses.work += 20 * count as u64;
        Ok(learner)
    }

    /// Before the search: only solutions that use `place` count.
    pub fn require(&mut self, place: Place) {
        self.encoder
            .used(place)
            .into_iter()
            .for_each(|used| self.add_clause(&mut vec![used.into()]));
    }

    /// Before the search: these edges are tried first, so that a solution near them is found.
    pub fn prefer(&mut self, edges: impl Iterator<Item = Edge>) {
        edges
            .for_each(|edge| self.phases[Literal::from(self.encoder.edge(edge)).variable()] = true);
    }

    /// The edges of the next solution, which stays on the trail.
    pub fn search(&mut self, effort: &mut Effort) -> Option<EdgeSet> {
        while !self.is_exhausted {
            let mut owed = self.work() - self.charged;
            let has_effort = effort.repay(&mut owed);
            self.charged = self.work() - owed;
            if !has_effort {
                break;
            } else if !self.propagate() {
                self.learn();
            } else if self.conflicts >= self.next_forgetting {
                if self.trail.decisions.is_empty() {
                    self.clauses.forget(&self.trail);
                    self.next_forgetting =
                        self.conflicts + learning::FORGETTING_GAP + self.conflicts / 20;
                }
                self.backtrack(0);
            } else if self.is_time_to_restart() {
                self.restart();
            } else if let Some(variable) = std::iter::from_fn(|| self.activity.pop())
                .find(|&variable| self.trail.is_open(Literal::new(variable, true)))
            {
                self.trail.decisions.push(self.trail.literals.len());
                self.trail
                    .assign(Literal::new(variable, self.phases[variable]), Reason::None);
                self.clauses.work += 20;
            } else {
                return Some(self.encoder.decode(|edge| self.trail.is_true(edge.into())));
            }
        }
        None
    }

    /// Adds a clause for good. No decision may stand.
    fn add_clause(&mut self, literals: &mut Vec<Literal>) {
        if !literals.iter().any(|&literal| self.trail.is_true(literal)) {
            literals.retain(|&literal| self.trail.is_open(literal));
            match literals[..] {
                [] => self.is_exhausted = true,
                [only] => self.trail.assign(only, Reason::None),
                _ => _ = self.clauses.add(literals, GIVEN, 0),
            }
        }
    }

    fn work(&self) -> u64 {
        (self.clauses.work + self.paths.work + self.analysis.work) / STEPS_PER_UNIT
    }

    /// False on a conflict.
    fn propagate(&mut self) -> bool {
        while self.clauses.propagate(&mut self.trail, &mut self.conflict)
            && self.paths.propagate(&mut self.trail, &mut self.conflict)
        {
            if self.clauses.head == self.trail.literals.len() {
                return true;
            }
        }
        false
    }

    fn backtrack(&mut self, level: usize) {
        self.trail.backtrack(level, |literal| {
            self.phases[literal.variable()] = literal.is_positive();
            self.activity.insert(literal.variable());
        });
        self.clauses.head = self.clauses.head.min(self.trail.literals.len());
        self.paths.backtrack(self.trail.literals.len());
    }

    fn learn(&mut self) {
        let level = self
            .conflict
            .iter()
            .map(|&literal| self.trail.level_of(literal))
            .max()
            .unwrap_or(0);
        self.is_exhausted = level == 0;
        if self.is_exhausted {
            return;
        }
        self.backtrack(level as usize);
        self.conflicts += 1;
        let reasons = &mut Reasons {
            trail: &self.trail,
            clauses: &mut self.clauses,
            paths: &self.paths,
        };
        let glue = self.analysis.learn(
            &mut self.conflict,
            reasons,
            &mut self.activity,
            self.conflicts,
        );
        self.activity.fade();
        for (mean, span) in self.glue.iter_mut().zip([32, 8192]) {
            *mean += (f64::from(glue) - *mean) / f64::from(self.conflicts.min(span));
        }
        self.backtrack(
            self.analysis
                .learnt
                .get(1)
                .map_or(0, |&second| self.trail.level_of(second) as usize),
        );
        let learnt = &self.analysis.learnt;
        let reason = if learnt.len() > 1 {
            self.clauses.add(learnt, glue, self.conflicts)
        } else {
            Reason::None
        };
        self.trail.assign(learnt[0], reason);
    }

    fn is_time_to_restart(&self) -> bool {
        self.conflicts >= self.next_restart
            && self.glue[0] > learning::RESTART_MARGIN * self.glue[1]
    }

    fn restart(&mut self) {
        self.backtrack(0);
        self.next_restart = self.conflicts + learning::RESTART_GAP;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{for_random_problems, normal_ones};

    #[test]
    fn it_finds_every_solution_and_when_tight_every_normal_one() {
        for_random_problems(3, 150, |board, problem, truth| {
            let list = |strictness| {
                let mut learner = Learner::new(problem, strictness, &Budget::unlimited()).unwrap();
                let mut found = Vec::new();
                while let Some(edges) = learner.search(&mut Effort::new(1 << 40)) {
                    let routes = edges.routes(problem.graph);
                    let other = learner.encoder.other_than(&routes).into_iter();
                    learner.backtrack(0);
                    learner.add_clause(&mut other.map(Literal::from).collect());
                    assert!(truth.contains(&routes) && !found.contains(&routes));
                    found.push(routes);
                }
                found
            };
            assert!(truth.len() >= 200 || list(Strictness::Exact).len() == truth.len());
            let tight = list(Strictness::Tight);
            assert!(
                normal_ones(board, problem.graph, truth)
                    .iter()
                    .all(|routes| tight.contains(routes))
            );
        });
    }
}
