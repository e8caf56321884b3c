//! `flowsat count`.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use crate::cli::args::{self, Shared};
use crate::cli::input::Puzzles;
use crate::cli::printer::stats_line;
use crate::cli::{Failure, Outcome, Status, batch};
use crate::tasks::SolveError;

#[derive(Args)]
#[command(after_help = "Example:\n  flowsat count board.txt --covers_board")]
pub(in crate::cli) struct Count {
    /// Puzzle files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Count the paths of one colour instead
    #[arg(
        long = "one_color",
        alias = "one-color",
        value_name = "LABEL",
        allow_hyphen_values = true,
        conflicts_with = "covers_board"
    )]
    one_color: Option<String>,
}

impl Count {
    pub fn run(&self, shared: &Shared) -> Outcome {
        let puzzles = Puzzles::read(&self.files, shared);
        let solver = shared.solver(puzzles.len());
        batch::run_plain((puzzles.len(), shared.jobs()), |page| {
            let count = || {
                let (board, started) = (puzzles.board(page.index)?, Instant::now());
                let named = |failure: Failure| failure.about(puzzles.name(page.index));
                let color = args::color(&board, self.one_color.as_deref()).map_err(named)?;
                let mut run = solver.start(&board);
                let count = run.count(color, &|done, all| page.show_progress(|| format!("place {done} of {all}")));
                if shared.stats {
                    page.push(stats_line(page, "count", &run, started));
                }
                match count {
                    Ok(count) => {
                        page.line(&count);
                        Ok(Status::answer(count.to_u128() != Some(0)))
                    }
                    Err(SolveError::Undecided(reason)) => {
                        page.line(format_args!("Not Decided: {reason}"));
                        Ok(Status::Undecided)
                    }
                    Err(error) => Err(named(error.into())),
                }
            };
            // Each puzzle keeps its line, so that a script can pair them up.
            count().inspect_err(|_| {
                if puzzles.len() > 1 {
                    page.line("Error");
                }
            })
        })
    }
}
