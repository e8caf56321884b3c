//! `flowsat export`.

use std::path::PathBuf;

use clap::Args;

use crate::args::{Reduction, Shared, Target};
use crate::input::Puzzles;
use crate::output::Destination;
use crate::output::{has_extension, protect_inputs};
use crate::status::{Done, Status};

#[derive(Args)]
#[command(
    after_help = "By default the file is DIMACS and exact: its models are the solutions, one to one.\n\n\
    Example:\n  flowsat export board.txt --to dimacs --covers_board -o board.cnf"
)]
pub(crate) struct Export {
    /// The puzzle; - is standard input
    file: PathBuf,
    /// Write to a file
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reduction: Reduction,
}

impl Export {
    pub fn run(mut self, shared: &Shared) -> Done {
        if self
            .output
            .as_ref()
            .is_some_and(|path| has_extension(path, &["dlx"]))
        {
            self.reduction.to.get_or_insert(Target::Dlx);
        }
        let (export, files) = (self.reduction.export()?, [self.file]);
        let (puzzles, solver) = (Puzzles::read(&files, shared), shared.solver(1));
        puzzles.require_one("export")?;
        let budget = solver.budget();
        let board = puzzles.board(0, &budget)?;
        protect_inputs(self.output.as_deref(), &files)?;
        let mut destination = Destination::open(self.output.as_deref())?;
        match solver
            .within(&budget)
            .export(&board, export, &mut destination)
        {
            Ok(()) => destination.commit().map(|()| Status::Yes),
            Err(error) => {
                destination.abandon();
                Err(error.into())
            }
        }
    }
}
