//! `flowsat decode`.

use std::path::PathBuf;

use clap::Args;
use flowsat::{Closing, Ending, ExportedFile, PuzzleFormat, Rules};

use crate::args::{Look, Reduction, Shared};
use crate::input;
use crate::input::Puzzles;
use crate::input::name_of;
use crate::printer::Work;
use crate::status::{Done, Failure};

#[derive(Args)]
#[command(after_help = "Example:\n  cadical board.cnf | flowsat decode board.cnf -")]
pub(crate) struct Decode {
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
    pub fn run(&self, shared: &Shared) -> Done {
        let (name, bytes) = (name_of(&self.file), input::bytes(&self.file, shared));
        let export = self.reduction.export()?;
        let read = |bytes| ExportedFile::read(bytes, &shared.shared_step(shared.timeout));
        let exported = read(bytes.as_ref().map_err(Clone::clone)?)
            .map_err(|error| Failure::from(error).about(&name))?;
        let puzzle = match &exported {
            Some(file) => {
                let has_options = Reduction {
                    to: None,
                    ..self.reduction.clone()
                } != Reduction::default();
                if ![Rules::default(), file.rules].contains(&shared.rules())
                    || (has_options && export != file.export)
                {
                    let why = "it was exported with other rules or options; leave the flags out, since it names its own";
                    return Err(Failure::usage(why).about(&name));
                }
                Ok(file.board.to_text(PuzzleFormat::Native)?.into_bytes())
            }
            None => bytes.clone(),
        };
        let puzzles = &Puzzles::of([(name, puzzle)].into_iter(), shared);
        puzzles.require_one("decode")?;
        let (model, inputs) = (
            input::bytes(&self.model, shared)?,
            &[self.file.clone(), self.model.clone()],
        );
        self.look.present(
            &Work {
                puzzles,
                inputs,
                shared,
                solver: &shared.solver(1),
            },
            |printer| {
                let decoded = match &exported {
                    Some(file) => printer.solver.decode_file(file, &model),
                    None => printer.solver.decode(printer.board, export, &model),
                };
                let solution =
                    decoded.map_err(|error| Failure::from(error).about(name_of(&self.model)))?;
                solution
                    .iter()
                    .try_for_each(|solution| printer.draw(Some(solution)))?;
                Ok(printer.close(&Closing::new(solution.is_some().into(), Ending::Complete)))
            },
        )
    }
}
