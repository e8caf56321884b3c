//! varisat. It has no way to be interrupted, but it does stop when its proof cannot be written,
//! so the proof goes to a writer that fails once the budget ends.

use std::io::{self, Write};

use varisat::solver::SolverError;
use varisat::{ExtendFormula, ProofFormat, Solver};

use super::BYTES_PER_CLAUSE;
use super::backend::{Backend, Model};
use crate::budget::{Budget, Undecided};
use crate::engine::control::Halt;
use crate::reduce::cnf::{Encoder, Lit};

fn halt(error: SolverError) -> Halt {
    match error {
        SolverError::ProofIoError { cause } => match cause.downcast::<Undecided>() {
            Ok(reason) => reason.into(),
            Err(cause) => Halt::Unavailable(format!("cannot write the proof: {cause}")),
        },
        other => Undecided::GaveUp(other.to_string()).into(),
    }
}

/// The default cannot be stopped.
#[derive(Default)]
pub(super) struct Varisat<'a> {
    solver: Solver<'a>,
    buffer: Vec<varisat::Lit>,
    /// Where each solve must start afresh, all the clauses so far.
    kept: Option<Vec<Vec<varisat::Lit>>>,
}

impl<'a> Varisat<'a> {
    pub fn new(budget: &Budget) -> Self {
        // DRAT would be cheaper, but varisat cannot write it for clauses added after a solve.
        // Its own format overflows a 32-bit word, so there each solve is the first of a new solver.
        if usize::BITS < 64 {
            Self {
                kept: Some(Vec::new()),
                ..Self::proving(io::sink(), ProofFormat::BinaryDrat, budget)
            }
        } else {
            Self::proving(io::sink(), ProofFormat::Varisat, budget)
        }
    }

    fn proving(proof: impl Write + 'a, format: ProofFormat, budget: &Budget) -> Self {
        let mut solver = Solver::new();
        solver.write_proof(budget.guard(proof), format);
        Self {
            solver,
            buffer: Vec::new(),
            kept: None,
        }
    }
}

impl Backend for Varisat<'_> {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.buffer.clear();
        self.buffer.extend(
            clause
                .iter()
                .map(|literal| varisat::Lit::from_dimacs(literal.0 as isize)),
        );
        match &mut self.kept {
            Some(kept) => kept.push(self.buffer.clone()),
            None => self.solver.add_clause(&self.buffer),
        }
    }

    fn solve(&mut self, budget: &Budget) -> Result<Option<Model>, Halt> {
        if let Some(kept) = &self.kept {
            self.solver = Self::new(budget).solver;
            for (count, clause) in kept.iter().enumerate() {
                self.solver.add_clause(clause);
                budget.check_at(count)?;
            }
        }
        if !self.solver.solve().map_err(halt)? {
            return Ok(None);
        }
        let literals = self.solver.model().unwrap_or_default();
        let mut model = vec![
            false;
            literals
                .iter()
                .map(|literal| literal.index() + 2)
                .max()
                .unwrap_or(0)
        ];
        literals
            .iter()
            .for_each(|literal| model[literal.index() + 1] = literal.is_positive());
        Ok(Some(model))
    }
}

/// Writes a DRAT refutation of exactly the encoder's clauses, and returns whether there is one.
pub(crate) fn prove(
    encoder: &Encoder,
    budget: &Budget,
    proof: &mut dyn Write,
) -> Result<bool, Halt> {
    budget.reserve(encoder.estimated_clauses().saturating_mul(BYTES_PER_CLAUSE))?;
    let mut varisat = Varisat::proving(proof, ProofFormat::Drat, budget);
    // The proof is in varisat's own numbering, which is the order in which it first sees variables.
    (0..encoder.variable_count())
        .for_each(|index| varisat.solver.sample_var(varisat::Var::from_index(index)));
    let mut added = 0;
    encoder.encode(&mut |clause| {
        varisat.add_clause(clause);
        added += 1;
        budget.check_at(added)
    })?;
    let is_satisfiable = varisat.solver.solve().map_err(halt)?;
    varisat.solver.close_proof().map_err(halt)?;
    Ok(!is_satisfiable)
}
