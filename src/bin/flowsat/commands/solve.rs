//! Solving: what `flowsat FILE` does.

use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
use flowsat::{Closing, CnfForm, Ending, Engine, Export, MatrixKind, Program, Solver};

use crate::args::{Look, Mode, Shared};
use crate::batch::Item;
use crate::exit::clear_up_on_signals;
use crate::input::Puzzles;
use crate::output::Destination;
use crate::output::protect_inputs;
use crate::printer::with_stats;
use crate::printer::{Printer, Work};
use crate::status::{Done, Failure};

#[derive(Args, Default, PartialEq)]
pub(crate) struct Solve {
    /// Puzzle files or puzz.link URLs; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    mode: Mode,
    /// Stop a list after N answers
    #[arg(long, value_name = "N", help_heading = "Listing")]
    limit: Option<NonZeroU64>,
    #[command(flatten)]
    look: Look,
    /// auto (default), sat, dlx, backtrack, csp-smart, csp-dumb or sweep
    #[arg(long, short, hide_possible_values = true, help_heading = "Engines")]
    engine: Option<Engine>,
    /// For dlx: paths or tiles as options [default: by size]
    #[arg(
        long,
        value_name = "KIND",
        hide_possible_values = true,
        help_heading = "Engines"
    )]
    matrix: Option<MatrixKind>,
    /// For sat: run this solver, as in 'cadical -q'
    #[arg(
        long,
        value_name = "CMD",
        conflicts_with = "matrix",
        help_heading = "Engines"
    )]
    solver: Option<Program>,
    /// If there is no solution, write a DRAT proof to PATH and its formula to PATH.cnf
    #[arg(long, value_name = "PATH", help_heading = "Engines")]
    proof: Option<PathBuf>,
}

impl Solve {
    pub fn run(&self, shared: &Shared) -> Done {
        let engine = self.engine()?;
        if self
            .files
            .first()
            .is_some_and(|first| first == Path::new("solve") && !first.exists())
        {
            return Err(Failure::usage("solving needs no command: flowsat FILE"));
        }
        let puzzles = &Puzzles::read(&self.files, shared);
        if let Some(path) = &self.proof {
            if self.mode.lists_paths() {
                return Err(Failure::usage(
                    "--proof is about solutions, so it does not go with --one_color or --all_paths",
                ));
            }
            let output = self
                .look
                .output
                .as_deref()
                .and_then(|output| std::path::absolute(output).ok());
            if path == Path::new("-")
                || [path, &formula_path(path)]
                    .iter()
                    .any(|file| std::path::absolute(file).ok() == output)
            {
                return Err(Failure::usage(
                    "--proof needs files of its own: PATH and PATH.cnf",
                ));
            }
            puzzles.require_one("--proof")?;
            [path, &formula_path(path)]
                .into_iter()
                .try_for_each(|path| protect_inputs(Some(path), &self.files))?;
        }
        let solver = self
            .matrix
            .into_iter()
            .fold(shared.solver(puzzles.len()).engine(engine), Solver::matrix);
        let solver = &self
            .solver
            .clone()
            .inspect(|_| clear_up_on_signals())
            .into_iter()
            .fold(solver, Solver::sat_solver);
        self.look.present(
            &Work {
                puzzles,
                inputs: &self.files,
                shared,
                solver,
            },
            |printer| {
                let closing = with_stats(
                    printer.page,
                    shared,
                    (engine.name(), printer.solver),
                    |solver| self.answer(solver, printer),
                )?;
                let status = printer.close(&closing);
                let Some(path) = &self.proof else {
                    return Ok(status);
                };
                let (status, note) = match closing.says_none().then(|| write_proof(printer, path)) {
                    None => (
                        status,
                        "no proof was written, since the board was not found unsolvable".to_owned(),
                    ),
                    Some(Ok(())) => (
                        status,
                        format!(
                            "wrote the proof to {} and its formula to {}",
                            path.display(),
                            formula_path(path).display()
                        ),
                    ),
                    Some(Err(failure)) => (
                        failure.status,
                        format!("no proof was written: {}", failure.message),
                    ),
                };
                printer.page.push(Item::Note(format!("flowsat: {note}")));
                Ok(status)
            },
        )
    }

    /// `--matrix` and `--solver` each name their engine.
    fn engine(&self) -> Result<Engine, Failure> {
        let implied = self
            .matrix
            .map(|_| ("--matrix", Engine::Dlx))
            .or(self.solver.as_ref().map(|_| ("--solver", Engine::Sat)));
        match (self.engine, implied) {
            (Some(named), Some((flag, needed))) if named != needed => Err(Failure::usage(format!(
                "{flag} goes with --engine {needed}"
            ))),
            (named, implied) => Ok(named
                .or(implied.map(|(_, engine)| engine))
                .unwrap_or_default()),
        }
    }

    fn answer(&self, solver: &Solver, printer: &Printer) -> Result<Closing, Failure> {
        let (mut drawn, mut trouble) = (0, None);
        let mut closing = solver.answer(
            printer.board,
            self.mode.question(printer.board)?,
            |answer| {
                trouble = printer.draw(Some(&answer)).err();
                drawn += u64::from(trouble.is_none());
                let is_enough = self.limit.is_some_and(|limit| drawn >= limit.get())
                    || printer.page.is_broken();
                if is_enough || trouble.is_some() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            },
        )?;
        if let Some(failure) = trouble {
            (closing.count, closing.ending) = (
                drawn,
                Ending::Undecided(failure.limit.clone().ok_or(failure)?),
            );
        }
        match closing.ending {
            Ending::Undecided(reason) if drawn == 0 => Err(reason.into()),
            _ => Ok(closing),
        }
    }
}

fn formula_path(proof: &Path) -> PathBuf {
    let mut path = proof.as_os_str().to_owned();
    path.push(".cnf");
    path.into()
}

/// Writes both files, or neither.
fn write_proof(Printer { solver, board, .. }: &Printer, path: &Path) -> Result<(), Failure> {
    let (mut proof, mut formula) = (
        Destination::open(Some(path))?,
        Destination::open(Some(&formula_path(path)))?,
    );
    solver.write_proof(board, &mut proof)?;
    solver.export(board, Export::Dimacs(CnfForm::default()), &mut formula)?;
    Destination::commit_together([formula, proof])
}
