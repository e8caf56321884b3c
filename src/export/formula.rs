//! What a DIMACS export asks, and what its answers prove.

use rustc_hash::FxHashSet;

use crate::budget::Undecided;
use crate::graph::{Graph, Problem};
use crate::puzzle::{Board, Rules, Solution};
use crate::reduce::CnfForm;
use crate::reduce::cnf::{Encoder, Lit};
use crate::solve::{Run, SolveError};

/// A DIMACS export in full. Start from [`Formula::new`] or the default, and set what differs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Formula {
    /// The choice of clauses.
    pub form: CnfForm,
    /// Solutions that are no models, so that the formula asks for another.
    pub excluded: Vec<Solution>,
    /// Whether comments list the two cells of each edge variable.
    pub map: bool,
    /// Whether it is written as MaxSAT, whose optimum is the shortest solution.
    pub shortest: bool,
    /// Whether it asks only that the pairs be joined, though the rules ask for cover. Stored formulas of proofs may.
    pub(crate) without_cover: bool,
    pub(crate) cube: Option<Cube>,
    /// In iCNF, the assumptions of every cube.
    pub(crate) cases: Option<Vec<Vec<Lit>>>,
}

/// One part of a formula that has been split.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cube {
    /// From 1.
    pub number: usize,
    pub count: usize,
    /// The decisions on the way to it from the root of the split.
    pub assumed: Vec<Lit>,
}

/// Which solutions, other than those excluded, are models of the whole formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    All,
    /// Not all, but it has a model if there is any such solution.
    SomeIfAny,
    /// Perhaps none.
    Some,
}

impl Formula {
    /// The formula whose models are all the solutions that `form` admits.
    pub fn new(form: CnfForm) -> Self {
        Self {
            form,
            ..Self::default()
        }
    }

    pub(super) fn is_guided(&self) -> bool {
        if self.form.deciding {
            !self.shortest
        } else {
            !self.form.tight && !self.form.unguided
        }
    }

    /// The clauses that it has, which for deciding are the easiest that lose no verdict. Loops can be dropped unless they cover.
    pub(super) fn clauses(&self, board: &Board, rules: Rules) -> CnfForm {
        if !self.form.deciding {
            return self.form;
        }
        CnfForm {
            allow_loops: rules.admit_shortcuts(),
            tight: rules.admit_only_tight_solutions()
                || (rules.admit_shortcuts() && self.excludes_only_covers(board)),
            unguided: false,
            ..self.form
        }
    }

    /// Without cover, moves that each leave a place unused make any solution tight. So the tight
    /// one that another solution ends as cannot be an excluded one that covers the board.
    fn excludes_only_covers(&self, board: &Board) -> bool {
        let covering = Rules::NUMBERLINK.covering(true);
        self.excluded
            .iter()
            .all(|solution| board.check(covering, solution).is_empty())
    }

    /// Most boards that have no cover have no connection either, and that is far easier to refute.
    pub(super) fn has_a_relaxation(&self, rules: Rules) -> bool {
        self.form.deciding && !self.shortest && rules.call_for_detours()
    }

    /// The rules that its clauses state.
    pub(super) fn stated(&self, rules: Rules) -> Rules {
        rules.covering(rules.requires_cover() && !self.without_cover)
    }

    pub(crate) fn reach(&self, board: &Board, rules: Rules) -> Reach {
        match self.stated(rules) {
            stated if !self.clauses(board, rules).tight || stated.admit_only_tight_solutions() => {
                Reach::All
            }
            stated if stated.admit_shortcuts() && self.excludes_only_covers(board) => {
                Reach::SomeIfAny
            }
            _ => Reach::Some,
        }
    }
}

impl Run<'_> {
    pub(crate) fn encoder<'g>(
        &self,
        graph: &'g Graph,
        formula: &Formula,
    ) -> Result<Encoder<'g>, SolveError> {
        let check = |solution| self.board.check(self.rules, solution);
        if let Some(fault) = formula.excluded.iter().flat_map(check).next() {
            return Err(SolveError::Unavailable(format!(
                "what is to be excluded is no solution: {fault}"
            )));
        }
        let problem = Problem::new(graph, formula.stated(self.rules));
        let form = formula.clauses(self.board, self.rules);
        let encoder = if formula.has_a_relaxation(self.rules) {
            Encoder::around_a_cover(problem, form)
        } else if formula.is_guided() {
            Encoder::new(problem, form).and_then(Encoder::guided)
        } else {
            Encoder::new(problem, form)
        };
        let mut encoder = encoder.ok_or_else(|| {
            Undecided::GaveUp("the formula would have more than 2^31 variables".to_owned())
        })?;
        for routes in formula
            .excluded
            .iter()
            .map(|solution| graph.routes_of(solution))
        {
            encoder.demands.push(encoder.other_than(&routes));
            encoder
                .cover
                .iter_mut()
                .for_each(|cover| cover.demands.push(cover.other_than(&routes)));
        }
        if let Some(cube) = &formula.cube {
            let units = cube.assumed.iter().map(|&literal| vec![literal]);
            encoder.demands.extend(units);
        }
        Ok(encoder)
    }
}

/// Assumptions under which no model is left. Two that differ only in their last are merged.
#[derive(Debug, Default)]
pub(super) struct Exhausted(FxHashSet<Vec<Lit>>);

impl Exhausted {
    pub fn add(&mut self, mut assumed: Vec<Lit>) {
        while let Some((&last, before)) = assumed.split_last()
            && self.0.remove(&[before, &[!last]].concat())
        {
            assumed.pop();
        }
        self.0.insert(assumed);
    }

    pub fn is_everything(&self) -> bool {
        self.0.contains(&Vec::new())
    }
}
