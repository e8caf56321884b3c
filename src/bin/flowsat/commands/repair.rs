//! `flowsat repair`.

use std::path::PathBuf;

use clap::Args;
use flowsat::PuzzleFormat;
use itertools::{Itertools, chain};

use crate::args::Shared;
use crate::batch::{self, Item, Page, Size};
use crate::input::Puzzles;
use crate::output::{Destination, has_extension};
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    after_help = "Each result is proved unique under the rules given. The edits go to standard error.\n\n\
    Example:\n  flowsat repair draft.txt --covers_board --no_zigzag -o puzzle.txt"
)]
pub(crate) struct Repair {
    /// Puzzle files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write to a file, and only if every board is mended; or with {} in it, to a file for each one that is
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

impl Repair {
    pub fn run(&self, shared: &Shared) -> Done {
        let output = self.output.as_deref();
        if output.is_some_and(|path| has_extension(path, &["png", "svg", "pdf"])) {
            return Err(Failure::usage(
                "repair writes text; draw that with: flowsat convert FILE --to png -o FILE.png",
            ));
        }
        let puzzles = Puzzles::read(&self.files, shared);
        let mut destination =
            Destination::open_for_batch(output, shared.share(puzzles.len()), &self.files)?;
        let solver = shared.solver(puzzles.len());
        let size = Size::side_by_side(puzzles.len(), shared);
        let repair = |page: &Page| {
            let (name, budget) = (puzzles.name(page.index), solver.budget());
            let board = puzzles.board(page.index, &budget)?;
            let repair = solver
                .within(&budget)
                .repair(&board)
                .map_err(|error| Failure::from(error).about(&name))?;
            page.push(Item::Block(
                repair.board.to_text(PuzzleFormat::Native)?.into_bytes(),
            ));
            let edits = if repair.edits.is_empty() {
                "no edit is needed".to_owned()
            } else {
                repair.edits.iter().join(", ")
            };
            page.push(Item::Note(format!("{name}: {edits}; proved unique")));
            for flaw in flaws(&repair).filter(|_| !repair.edits.is_empty()) {
                page.push(Item::Note(format!("{name}: {flaw}")));
            }
            Ok(Status::Yes)
        };
        let status = batch::run(size, &mut destination, &mut |_, _| Ok(()), |page| {
            page.with_enough_memory(|| repair(page))
        })?;
        destination
            .commit_if(status == Status::Yes)
            .map(|()| status)
    }
}

/// What a setter may dislike in a puzzle that is unique all the same.
fn flaws(repair: &flowsat::generate::Repair) -> impl Iterator<Item = String> {
    let (board, solution) = (&repair.board, &repair.solution);
    let touching = solution
        .paths()
        .filter(|(_, path)| path.len() == 2)
        .map(|(color, _)| board.label(color))
        .join(", ");
    chain(
        (!touching.is_empty()).then(|| format!("the ends of {touching} stand side by side")),
        solution.leaves_a_gap(board).then(|| {
            "its solution leaves cells empty; to have them filled, add --covers_board".to_owned()
        }),
    )
}
