//! `flowsat export`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{Reduction, Shared, Target};
use crate::cli::input::Puzzles;
use crate::cli::output::{Destination, has_extension, protect_inputs};
use crate::cli::{Outcome, Status};

#[derive(Args)]
#[command(after_help = "By default the file is DIMACS and exact: its models are the solutions, one to one.\n\n\
    Example:\n  flowsat export board.txt --to dimacs --covers_board -o board.cnf")]
pub(in crate::cli) struct Export {
    /// The puzzle; - is standard input
    file: PathBuf,
    /// Write to a file
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reduction: Reduction,
}

impl Export {
    pub fn run(mut self, shared: &Shared) -> Outcome {
        if self.output.as_ref().is_some_and(|path| has_extension(path, &["dlx"])) {
            self.reduction.to.get_or_insert(Target::Dlx);
        }
        let (export, files) = (self.reduction.export()?, [self.file]);
        let board = Puzzles::read(&files, shared).only("export")?;
        protect_inputs(self.output.as_deref(), &files)?;
        let mut destination = Destination::open(self.output.as_deref())?;
        shared.solver(1).export(&board, export, &mut destination)?;
        destination.commit().map(|()| Status::Yes)
    }
}
