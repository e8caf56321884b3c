//! `flowsat unique`.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use serde_json::{Value, json};

use crate::cli::args::{Look, Shared};
use crate::cli::input::Puzzles;
use crate::cli::printer::{Closing, Printer, stats_line};
use crate::cli::{Outcome, Status};
use crate::puzzle::Solution;
use crate::render::write_cells;
use crate::tasks::{SolveError, Uniqueness};

#[derive(Args)]
#[command(after_help = "Example:\n  flowsat unique board.txt --covers_board --no_zigzag")]
pub(in crate::cli) struct Unique {
    /// Puzzle files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    look: Look,
}

impl Unique {
    pub fn run(&self, shared: &Shared) -> Outcome {
        let puzzles = Puzzles::read(&self.files, shared);
        let solver = shared.solver(puzzles.len());
        self.look.present((&puzzles, &self.files, shared.jobs()), |printer| {
            let (started, mut run) = (Instant::now(), solver.start(printer.board));
            let verdict = run.uniqueness();
            if shared.stats {
                printer.page.push(stats_line(printer.page, run.engine, &run, started));
            }
            let verdict = verdict?;
            let closing = match &verdict {
                Uniqueness::Unsolvable => Closing::found(0).saying("No Solutions"),
                Uniqueness::Unique(_) => Closing::found(1).saying("Unique"),
                Uniqueness::Several(one, other) => show_both(printer, one, other),
            };
            let (has_gap, words) = match run.connects_without_cover(Some(&verdict)) {
                Ok(has_gap) => (Value::from(has_gap), if has_gap { "yes" } else { "no" }),
                Err(SolveError::Undecided(_)) => (Value::Null, "not decided"),
                Err(error) => return Err(error.into()),
            };
            let closing = closing
                .with("unique", matches!(verdict, Uniqueness::Unique(_)))
                .with("connects_without_cover", has_gap);
            Ok(closing.saying(format!("Can be connected without covering the board: {words}")))
        })
    }
}

fn show_both(printer: &Printer, one: &Solution, other: &Solution) -> Closing {
    printer.answer(one);
    printer.answer(other);
    let cells = one.differences(other);
    let mut map = String::new();
    write_cells(printer.board, &mut map, |cell| if cells.binary_search(&cell).is_ok() { "*" } else { "." });
    let marked = if printer.diagram(map) { ", marked *" } else { "" };
    let closing = Closing { status: Status::No, ..Closing::found(2) };
    let closing = closing
        .with("partial", true)
        .with("differences", Vec::from_iter(cells.iter().map(|cell| json!([cell.row, cell.column]))));
    closing.saying(format!("Not Unique: these two solutions differ in {} cells{marked}", cells.len()))
}
