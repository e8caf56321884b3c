//! `flowsat verify`.

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;

use crate::cli::args::{Mode, Shared};
use crate::cli::input::{self, Puzzles};
use crate::cli::output::print;
use crate::cli::{Failure, Outcome, Status};
use crate::puzzle::Board;
use crate::render::Drawing;
use crate::tasks::SolveError;
use crate::tasks::verify::{Finding, Output};

#[derive(Args)]
#[command(after_help = "With a listing flag, the output must also be complete.\n\n\
    Example:\n  ./my-solver board.txt --all_solutions | flowsat verify board.txt - --all_solutions")]
pub(in crate::cli) struct Verify {
    /// The puzzles
    file: PathBuf,
    /// The program's output, as art, grid or JSON; - is standard input
    answer: PathBuf,
    #[command(flatten)]
    mode: Mode,
}

impl Verify {
    pub fn run(&self, shared: &Shared) -> Outcome {
        let puzzles = Puzzles::read(std::slice::from_ref(&self.file), shared);
        puzzles.board(0)?;
        let text = input::text(&self.answer)?;
        let mut output = Output::new(&text);
        let solver = shared.solver(1);
        let mut worst = Status::Yes;
        for index in 0..puzzles.len() {
            let board = puzzles.board(index)?;
            let is_last = index + 1 == puzzles.len();
            let report = output.report(&board, !self.mode.is_listing() && !is_last);
            let mut findings = match solver.start(&board).verify(&report, self.mode.subject(&board)?) {
                Ok(findings) => findings,
                Err(SolveError::Undecided(reason)) => {
                    print(&format!("Not Decided: {reason}\n"))?;
                    worst = worst.max(Status::Undecided);
                    continue;
                }
                Err(error) => return Err(error.into()),
            };
            if let [Finding::NoAnswer] = findings[..] {
                let size = format!("{}x{}", board.width(), board.height());
                let why =
                    format!("found neither a drawing of the {size} board {} nor a closing line", puzzles.name(index));
                return Err(Failure::usage(why).about(input::name_of(&self.answer)));
            }
            if is_last && !output.report(&board, true).claims.is_empty() {
                findings.push(Finding::AfterClosingLine);
            }
            let name = if puzzles.len() > 1 { format!("{}: ", puzzles.name(index)) } else { String::new() };
            let verdict = match (findings.len(), report.claims.len()) {
                (0, 0) => "Valid: there is indeed no answer".to_owned(),
                (0, count) if self.mode.is_listing() => format!("Valid: all {count} answer(s), each once"),
                (0, count) => format!("Valid: {count} answer(s)"),
                (count, _) => format!("Invalid: {count} fault(s)"),
            };
            print(&format!("{name}{verdict}\n{}", describe(&board, &findings, usize::MAX)))?;
            worst = worst.max(Status::answer(findings.is_empty()));
        }
        Ok(worst)
    }
}

/// A line for each of the first `most` findings, and a drawing of a missing answer.
pub(super) fn describe(board: &Board, findings: &[Finding], most: usize) -> String {
    let mut text = String::new();
    for finding in findings.iter().take(most) {
        let _ = match finding {
            Finding::Missing { example, .. } => {
                write!(text, "{finding}, such as:\n{}", Drawing::new(board).with(example))
            }
            _ => writeln!(text, "{finding}"),
        };
    }
    if findings.len() > most {
        let _ = writeln!(text, "and {} more", findings.len() - most);
    }
    text
}
