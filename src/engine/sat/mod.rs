//! Solving by SAT. The formula admits detached loops, which are dealt with as they turn up.

mod backend;
mod in_varisat;
mod outside;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::learn::presolve;
use super::local::splice_loops;
use super::{Arguments, Refutation};
use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::EDGES_FOR_A_SOLVER;
use crate::engine::control::{Effort, Goal, Halt, Query, Resumable, Stats, Step};
use crate::graph::{EdgeSet, Place, Problem, Routes, Strictness};
use crate::reduce::CnfForm;
use crate::reduce::cnf::{Encoder, Lit, Residue};

use backend::Backend;
pub(crate) use in_varisat::prove;
pub(crate) use outside::{prove_outside, refutes_outside};

/// What a clause costs while it is both in the list and in a solver.
const BYTES_PER_CLAUSE: usize = 110;

pub(super) struct Formula<'a> {
    problem: Problem<'a>,
    goal: Goal,
    encoder: Encoder<'a>,
    /// None once the formula is known to have no further model.
    residue: Option<Residue>,
    backend: Box<dyn Backend + 'a>,
    refutation: Option<Refutation>,
    clauses: u64,
    loops_cut: u64,
}

impl<'a> Formula<'a> {
    /// On varisat or the user's own solver. Neither pauses, so this search takes its turn to the end.
    pub fn new(query: &Query<'a>, strictness: Strictness) -> Result<Self, Halt> {
        let Query {
            problem,
            goal,
            ref budget,
            ..
        } = *query;
        let form = CnfForm {
            allow_loops: true,
            tight: strictness == Strictness::Tight,
            ..CnfForm::default()
        };
        let mut encoder = Encoder::new(problem, form).ok_or(Undecided::Memory)?;
        budget.reserve(encoder.estimated_clauses().saturating_mul(BYTES_PER_CLAUSE))?;
        let settled = presolve(query, strictness)?;
        let may_be_hard = settled
            .as_ref()
            .is_some_and(|settled| settled.open_edges(problem.graph) > EDGES_FOR_A_SOLVER);
        // Resolution is bad at counting the paths through a cut.
        let refutation = if may_be_hard {
            Refutation::find(problem, Arguments::Slow, budget)?
        } else {
            None
        };
        let settled = settled.filter(|_| refutation.is_none());
        let backend: Box<dyn Backend> = match &query.settings.sat_solver {
            Some(program) => Box::new(outside::Outside::new(program.clone())),
            None if may_be_hard => Box::new(in_varisat::Varisat::new(budget)),
            None => Box::new(in_varisat::Varisat::default()),
        };
        let mut formula = Self {
            problem,
            goal,
            residue: settled.map(|settled| Residue::new(&mut encoder, &settled)),
            encoder: encoder.clone(),
            backend,
            refutation,
            clauses: 0,
            loops_cut: 0,
        };
        if formula.residue.is_none() {
            return Ok(formula);
        }
        let mut count = 0;
        encoder.encode(&mut |clause| {
            formula.add(clause);
            count += 1;
            budget.check_at(count)
        })?;
        Ok(formula)
    }

    /// Gives the solver what is left of `clause` once the known values are taken out.
    fn add(&mut self, clause: &[Lit]) {
        match self.residue.as_mut().and_then(|residue| residue.of(clause)) {
            None => {}
            Some([]) => self.residue = None,
            Some(rest) => {
                self.clauses += 1;
                self.backend.add_clause(rest);
            }
        }
    }

    /// The solution in a model, if there is one, after making sure that the model cannot recur.
    fn harvest(&mut self, edges: EdgeSet) -> Option<Routes> {
        let Problem { graph, rules, .. } = self.problem;
        let routes = edges.routes(graph);
        self.add(&self.encoder.other_than(&routes));
        let mut loops = edges.loops(graph, &routes);
        loops.retain(|cycle| cycle.iter().any(|&place| self.problem.must_use(place)));
        if loops.is_empty() {
            return Some(routes);
        }
        loops.iter().for_each(|cycle| self.cut(cycle));
        // A spliced solution would come round again in a list, and splicing makes a zigzag.
        (self.goal == Goal::One && rules.call_for_detours())
            .then(|| splice_loops(graph, &edges))
            .flatten()
    }

    /// Some path must enter the places of a loop, since they must be covered.
    fn cut(&mut self, cycle: &[Place]) {
        let inside: FxHashSet<Place> = cycle.iter().copied().collect();
        let leaving = cycle
            .iter()
            .flat_map(|&place| self.problem.graph.incident(place))
            .filter(|(_, next)| !inside.contains(next));
        let clause = leaving
            .map(|(edge, _)| self.encoder.edge(edge))
            .collect_vec();
        self.loops_cut += 1;
        self.add(&clause);
    }
}

impl Resumable for Formula<'_> {
    fn advance(&mut self, _: &mut Effort, budget: &Budget) -> Result<Step, Halt> {
        while let Some(residue) = &self.residue {
            budget.check()?;
            let answer = if self.clauses == 0 {
                Some(Vec::new())
            } else {
                self.backend.solve(budget)?
            };
            let Some(model) = answer else { break };
            let edges = self.encoder.decode(|edge| residue.is_true(edge, &model));
            if let Some(routes) = self.harvest(edges) {
                return Ok(Step::Found(routes));
            }
        }
        Ok(Step::Finished)
    }

    fn report(&self, stats: &mut Stats) {
        if let Some(refutation) = &self.refutation {
            refutation.report(self.problem.graph, stats);
        }
        stats.add(
            "variables",
            self.residue.as_ref().map_or(0, Residue::variable_count),
        );
        stats.add("clauses", self.clauses);
        stats.add("loops cut", self.loops_cut);
    }
}
