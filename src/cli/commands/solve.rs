//! Solving: what `flowsat FILE` does.

use std::io::{BufWriter, Write};
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Args;

use crate::cli::args::{self, Look, Mode, Shared};
use crate::cli::input::Puzzles;
use crate::cli::output::{Destination, protect_inputs};
use crate::cli::printer::{Closing, Interruption, Printer, stats_line};
use crate::cli::{Failure, Outcome};
use crate::engine::Engine;
use crate::process::Program;
use crate::reduce::{CnfForm, MatrixKind};
use crate::tasks::{Export, Listing, Run, SolveError, Solver, Subject};

#[derive(Args, Default, PartialEq)]
pub(in crate::cli) struct Solve {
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
    #[arg(long, value_name = "KIND", hide_possible_values = true, help_heading = "Engines")]
    matrix: Option<MatrixKind>,
    /// For sat: run this solver, as in 'cadical -q'
    #[arg(long, value_name = "CMD", value_parser = args::program, conflicts_with = "matrix", help_heading = "Engines")]
    solver: Option<Program>,
    /// If there is no solution, write a DRAT proof to PATH and its formula to PATH.cnf
    #[arg(long, value_name = "PATH", help_heading = "Engines")]
    proof: Option<PathBuf>,
}

impl Solve {
    pub fn run(&self, shared: &Shared) -> Outcome {
        let engine = self.engine()?;
        if self.files.first().is_some_and(|first| first == Path::new("solve") && !first.exists()) {
            return Err(Failure::usage("solving needs no command: flowsat FILE"));
        }
        let puzzles = Puzzles::read(&self.files, shared);
        if let Some(path) = &self.proof {
            if self.mode.lists_paths() {
                return Err(Failure::usage(
                    "--proof is about solutions, so it does not go with --one_color or --all_paths",
                ));
            }
            let output = self.look.output.as_deref().and_then(|output| std::path::absolute(output).ok());
            if path == Path::new("-")
                || [path, &formula_path(path)].iter().any(|file| std::path::absolute(file).ok() == output)
            {
                return Err(Failure::usage("--proof needs files of its own: PATH and PATH.cnf"));
            }
            puzzles.only("--proof")?;
            [path, &formula_path(path)].into_iter().try_for_each(|path| protect_inputs(Some(path), &self.files))?;
        }
        let mut solver = shared.solver(puzzles.len()).engine(engine);
        (solver.settings.matrix, solver.settings.sat_solver) = (self.matrix, self.solver.clone());
        self.look.present((&puzzles, &self.files, shared.jobs()), |printer| {
            let (started, mut run) = (Instant::now(), solver.start(printer.board));
            let closing = self.answer(&mut run, printer);
            if shared.stats {
                printer.page.push(stats_line(printer.page, engine, &run, started));
            }
            let mut closing = closing?;
            if let Some(path) = &self.proof {
                let note = match closing
                    .is_solvable
                    .filter(|&is_solvable| !is_solvable)
                    .map(|_| write_proof(&solver, &run, path))
                {
                    None => "no proof was written, since the board was not found unsolvable".to_owned(),
                    Some(Ok(())) => format!(
                        "wrote the proof to {} and its formula to {}",
                        path.display(),
                        formula_path(path).display()
                    ),
                    Some(Err(failure)) => {
                        closing.status = failure.status;
                        format!("no proof was written: {}", failure.message)
                    }
                };
                closing.note = Some(format!("flowsat: {note}"));
            }
            Ok(closing)
        })
    }

    /// `--matrix` and `--solver` each name their engine.
    fn engine(&self) -> Result<Engine, Failure> {
        let implied =
            self.matrix.map(|_| ("--matrix", Engine::Dlx)).or(self.solver.as_ref().map(|_| ("--solver", Engine::Sat)));
        match (self.engine, implied) {
            (Some(named), Some((flag, needed))) if named != needed => {
                Err(Failure::usage(format!("{flag} goes with --engine {needed}")))
            }
            (named, implied) => Ok(named.or(implied.map(|(_, engine)| engine)).unwrap_or_default()),
        }
    }

    fn answer(&self, run: &mut Run, printer: &Printer) -> Result<Closing, Interruption> {
        let Some(subject) = self.mode.subject(run.board)? else {
            let solution = run.solve()?.inspect(|solution| printer.answer(solution));
            return Ok(solution.map_or_else(|| printer.nothing("No Solutions"), |_| Closing::found(1)));
        };
        let mut count = 0;
        let listing = run.list(subject, &mut |answer| {
            printer.answer(&answer);
            count += 1;
            let is_enough = self.limit.is_some_and(|limit| count >= limit.get()) || printer.page.is_broken();
            if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let (noun, whose) = match subject {
            Subject::Solutions => ("Solution", String::new()),
            Subject::Paths(color) => ("Path", format!(" for Color '{}'", run.board.label(color))),
            Subject::AllPaths => ("Path", String::new()),
        };
        let found = format!("Found {count} {noun}(s){whose}");
        Ok(match listing {
            Ok(_) if count == 0 => printer.nothing(format!("No {noun}s{whose}")),
            Ok(Listing::Complete) => Closing::found(count).saying(found),
            Ok(Listing::Stopped) => {
                Closing::found(count).with("partial", true).saying(found + " (partial list: stopped at the limit)")
            }
            Err(SolveError::Undecided(reason)) if count > 0 => Closing::undecided(count, &reason)
                .with("partial", true)
                .saying(format!("{found} (partial list: {reason})")),
            Err(error) => return Err(error.into()),
        })
    }
}

fn formula_path(proof: &Path) -> PathBuf {
    let mut path = proof.as_os_str().to_owned();
    path.push(".cnf");
    path.into()
}

/// Writes both files, or neither.
fn write_proof(solver: &Solver, run: &Run, path: &Path) -> Result<(), Failure> {
    let (mut proof, mut formula) = (Destination::open(Some(path))?, Destination::open(Some(&formula_path(path)))?);
    let mut buffered = BufWriter::new(&mut proof);
    run.write_proof(&mut buffered)?;
    buffered.flush()?;
    drop(buffered);
    solver.export(run.board, Export::Dimacs(CnfForm::default()), &mut formula)?;
    formula.commit().and_then(|()| proof.commit())
}
