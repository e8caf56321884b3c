//! `flowsat decode`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{Look, Reduction, Shared};
use crate::cli::input::{self, Puzzles};
use crate::cli::printer::{Closing, Interruption};
use crate::cli::{Failure, Outcome, Status};
use crate::engine::Undecided;
use crate::puzzle::Rules;
use crate::tasks::Run;
use crate::tasks::decode::{DecodeError, Header};

#[derive(Args)]
#[command(after_help = "Example:\n  cadical board.cnf | flowsat decode board.cnf -")]
pub(in crate::cli) struct Decode {
    /// The exported file; or the puzzle, with the rule flags and options of the export
    file: PathBuf,
    /// The solver's output, or the chosen DLX options; - is standard input
    model: PathBuf,
    #[command(flatten)]
    reduction: Reduction,
    #[command(flatten)]
    look: Look,
}

impl Decode {
    pub fn run(&self, shared: &Shared) -> Outcome {
        let (name, mut bytes) = (input::name_of(&self.file), input::bytes(&self.file)?);
        let (mut rules, mut export) = (shared.rules(), self.reduction.export()?);
        let mut exported = None;
        if Header::is_at_start_of(&bytes) {
            let header =
                Header::read(&String::from_utf8_lossy(&bytes)).map_err(|error| Failure::usage(error).about(&name))?;
            let has_options = Reduction { to: None, ..self.reduction.clone() } != Reduction::default();
            if (rules != Rules::default() && rules != header.rules) || (has_options && export != header.export) {
                return Err(Failure::usage(
                    "it was exported with other rules or options; leave the flags out, since it names its own",
                )
                .about(&name));
            }
            (rules, export) = (header.rules, header.export);
            exported = Some(std::mem::replace(&mut bytes, header.board.to_native().into_bytes()));
        }
        let puzzles = Puzzles::of([(name, Ok(bytes))].into_iter(), shared);
        puzzles.only("decode")?;
        let (model, solver) = (input::text(&self.model)?, shared.solver(1));
        self.look.present((&puzzles, &[self.file.clone(), self.model.clone()], 1), |printer| {
            let run = Run { rules, ..solver.start(printer.board) };
            match run.decode(export, &model) {
                Ok(None) if exported.as_ref().is_some_and(|file| !run.is_unedited(export, file)) => {
                    let why = "the file has been changed since it was exported, so this says nothing of the board";
                    Err(Interruption::Undecided(Undecided::GaveUp(why.to_owned())))
                }
                Ok(None) => Ok(printer.nothing("No Solutions")),
                Ok(Some(solution)) => {
                    printer.answer(&solution);
                    Ok(Closing::found(1))
                }
                Err(DecodeError::Solve(error)) => Err(error.into()),
                Err(error) => {
                    // A true model with a loop is a wrong answer; anything else is bad input.
                    let status = if matches!(error, DecodeError::Loop(_)) { Status::No } else { Status::BadInput };
                    Err(Failure { status, message: error.to_string() }.about(input::name_of(&self.model)).into())
                }
            }
        })
    }
}
