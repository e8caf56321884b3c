//! `--proof`, for the commands whose verdict a proof can certify.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use flowsat::external::Program;
use flowsat::{Formula, Solution, Solver};

use crate::args::Shared;
use crate::exit::clear_up_on_signals;
use crate::input::Puzzles;
use crate::output::{Destination, is_pattern, numbered, protect_inputs};
use crate::printer::Printer;
use crate::status::{Failure, Status};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "SAT solvers and proofs")]
pub(crate) struct Proving {
    /// Run this SAT solver in place of varisat, as in 'cadical -q'
    #[arg(long, value_name = "CMD")]
    pub solver: Option<Program>,
    /// Write a DRAT proof that there is no solution, or for unique no second, to PATH, and its formula to PATH.cnf
    #[arg(long, value_name = "PATH")]
    pub proof: Option<PathBuf>,
    /// Refute the plain exact formula, which rests on no lemma but is far harder
    #[arg(long, requires = "proof")]
    unguided: bool,
}

/// The proof's file, and its formula's.
fn files(proof: &Path) -> [PathBuf; 2] {
    let mut formula = proof.as_os_str().to_owned();
    formula.push(".cnf");
    [proof.to_owned(), formula.into()]
}

impl Proving {
    /// Refuses, before any work, a solver that is not there, and files that could not be written. `output` is the run's other file.
    pub fn check(
        &self,
        (puzzles, shared): (&Puzzles, &Shared),
        inputs: &[PathBuf],
        output: Option<&Path>,
    ) -> Result<(), Failure> {
        // A small board may leave the solver nothing to do, and a mistyped name would then go unseen.
        if let Some(solver) = &self.solver {
            solver
                .find()
                .map_err(|error| Failure::usage(format!("cannot run {solver}: {error}")))?;
        }
        let Some(path) = &self.proof else {
            return Ok(());
        };
        let output = output.and_then(|output| std::path::absolute(output).ok());
        if path == Path::new("-")
            || files(path)
                .iter()
                .any(|file| std::path::absolute(file).ok() == output)
        {
            return Err(Failure::usage(
                "--proof needs files of its own: PATH and PATH.cnf",
            ));
        } else if !is_pattern(path) {
            puzzles.require_one("--proof without {} in its path")?;
        }
        for [proof, formula] in shared
            .share(puzzles.len())
            .map(|index| files(&numbered(path, index + 1)))
        {
            protect_inputs(Some(&proof), inputs)?;
            protect_inputs(Some(&formula), inputs)?;
            // Only the proof is named, so only an earlier proof's formula is meant to be replaced.
            if formula.exists() && !proof.exists() {
                return Err(Failure::usage(format!(
                    "the proof's formula would replace {}; remove that, or give --proof another name",
                    formula.display()
                )));
            }
        }
        Ok(())
    }

    pub fn equip(&self, solver: Solver) -> Solver {
        let Some(program) = &self.solver else {
            return solver;
        };
        clear_up_on_signals();
        solver.sat_solver(program.clone())
    }

    /// If a proof is asked for, proves that there is no solution but the `known` ones, or says why
    /// there is nothing to prove. Gives the verdict's `status`, unless that fails.
    pub fn certify(
        &self,
        printer: &Printer,
        known: Result<&[Solution], &str>,
        status: Status,
    ) -> Status {
        let Some(path) = &self.proof else {
            return status;
        };
        let [proof, formula] = &files(&numbered(path, printer.page.index + 1));
        let (status, note) = match known.map(|known| self.write(printer, known, [proof, formula])) {
            Err(why) if proof.exists() => (
                status,
                format!(
                    "no proof was written, since {why}; {} is left as it was",
                    proof.display()
                ),
            ),
            Err(why) => (status, format!("no proof was written, since {why}")),
            Ok(Ok(())) => (
                status,
                format!(
                    "wrote the proof to {} and its formula to {}",
                    proof.display(),
                    formula.display()
                ),
            ),
            Ok(Err(failure)) => (
                failure.status,
                format!("no proof was written: {}", failure.message),
            ),
        };
        printer.page.note(note);
        status
    }

    /// Writes both files, or neither.
    fn write(
        &self,
        Printer { solver, board, .. }: &Printer,
        known: &[Solution],
        [proof, formula]: [&Path; 2],
    ) -> Result<(), Failure> {
        let mut question = Formula::default();
        (question.excluded, question.form.unguided) = (known.to_vec(), self.unguided);
        let mut formula_file = Destination::open(Some(formula))?;
        let (refuted, proof_file) = solver.prove(board, &question, || {
            Destination::open(Some(proof)).map_err(|failure| io::Error::other(failure.message))
        })?;
        solver.export(board, &refuted, &mut formula_file)?;
        Destination::commit_together([formula_file, proof_file])
    }
}
