//! `flowsat unique`.

use std::path::PathBuf;

use clap::Args;
use flowsat::puzzle::{Closing, Ending};
use flowsat::{Board, Cell, Engine, Format, Solver, Uniqueness};
use itertools::Itertools;
use serde::Serialize;

use crate::args::{Look, Shared};
use crate::input::Puzzles;
use crate::printer::with_stats;
use crate::proof::Proving;
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(after_help = "Example:\n  flowsat unique board.txt --covers_board --no_zigzag")]
pub(crate) struct Unique {
    /// Puzzle files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    proving: Proving,
}

/// What the closing line of JSON adds.
#[derive(Serialize)]
struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    differences: Option<Vec<Cell>>,
    unique: bool,
    /// None if it is not decided.
    connects_without_cover: Option<bool>,
}

impl Unique {
    pub fn run(&self, shared: &Shared) -> Done {
        let puzzles = &Puzzles::read(&self.files, shared);
        if self.proving.solver.is_some() && self.proving.proof.is_none() {
            return Err(Failure::usage(
                "--solver makes the proof, so here it needs --proof",
            ));
        }
        self.proving
            .check((puzzles, shared), &self.files, self.look.output.as_deref())?;
        let solver = &self.proving.equip(shared.solver(puzzles.len()));
        self.look
            .present(puzzles, &self.files, shared, solver, |printer| {
                let (board, engine) = (printer.board, Engine::default().name());
                let examine = |solver: &Solver| solver.examine(board);
                let found = with_stats(printer.page, shared, engine, printer.solver, examine)?;
                let (verdict, connects_without_cover) =
                    (found.uniqueness, found.connects_without_cover);
                let (closing, differences) = match &verdict {
                    Uniqueness::Unsolvable => (Closing::new(0, Ending::Complete), None),
                    Uniqueness::Unique(_) => (Closing::new(1, Ending::Complete), None),
                    Uniqueness::Several(one, other) => {
                        printer.draw(Some(one.clone()))?;
                        printer.draw(Some(other.clone()))?;
                        let differences = one.differences(other);
                        (Closing::new(2, Ending::Stopped), Some(differences))
                    }
                };
                let is_marked = differences
                    .as_ref()
                    .is_some_and(|cells| printer.diagram(map_of(board, cells)));

                let words = connects_without_cover
                    .map_or("not decided", |can| if can { "yes" } else { "no" });
                let marked = if is_marked { ", marked *" } else { "" };
                let text = format!(
                    "{verdict}{marked}\nCan be connected without covering the board: {words}"
                );
                let unique = matches!(verdict, Uniqueness::Unique(_));
                let details = Details {
                    differences,
                    unique,
                    connects_without_cover,
                };
                printer.close_with(&closing, Some(text), &details);
                if !unique && puzzles.len() > 1 && printer.format() != Format::Json {
                    printer.note(&format!("note: {verdict}"));
                }
                let known = match &verdict {
                    Uniqueness::Unsolvable => Ok(&[][..]),
                    Uniqueness::Unique(only) => Ok(std::slice::from_ref(only)),
                    Uniqueness::Several(..) => Err("the two solutions are their own proof"),
                };
                Ok(self.proving.certify(printer, known, Status::answer(unique)))
            })
    }
}

/// A grid with a star in each of the sorted `cells`, spaced as the board's own grid is.
fn map_of(board: &Board, cells: &[Cell]) -> String {
    let is_long = |color| board.label(color).chars().nth(1).is_some();
    let gap = if board.colors().any(is_long) { " " } else { "" };
    let mark = |row, column| {
        if cells.binary_search(&Cell::new(row, column)).is_ok() {
            '*'
        } else {
            '.'
        }
    };
    (0..board.height())
        .map(|row| (0..board.width()).map(|column| mark(row, column)).join(gap) + "\n")
        .collect()
}
