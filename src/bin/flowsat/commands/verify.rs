//! `flowsat verify`.

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;
use flowsat::{Board, Budget, Drawing, Finding, Format, Transcript, Verification};

use crate::args::{Mode, Shared};
use crate::input;
use crate::input::Puzzles;
use crate::input::name_of;
use crate::output::print;
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    after_help = "With a listing flag, the output must also be complete.\n\n\
    Example:\n  ./my-solver board.txt --all_solutions | flowsat verify board.txt - --all_solutions"
)]
pub(crate) struct Verify {
    /// The puzzles
    file: PathBuf,
    /// The program's output, as art, box, grid or JSON; - is standard input
    answer: PathBuf,
    #[command(flatten)]
    mode: Mode,
}

impl Verify {
    pub fn run(&self, shared: &Shared) -> Done {
        let puzzles = Puzzles::read(std::slice::from_ref(&self.file), shared);
        let (solver, of_answer) = (shared.solver(1), |failure: Failure| {
            failure.about(name_of(&self.answer))
        });
        puzzles.board(0, &solver.budget())?;
        let text = input::bytes(&self.answer, shared)?;
        let output = Transcript::read_within(&text, &shared.shared_step(shared.timeout));
        let mut output = output
            .map_err(|error| of_answer(error.into()))?
            .of_boards(puzzles.len());
        drop(text);
        let mut worst = Status::Yes;
        for index in 0..puzzles.len() {
            let budget = solver.budget();
            let board = puzzles.board(index, &budget)?;
            let name = if puzzles.len() > 1 {
                format!("{}: ", puzzles.name(index))
            } else {
                String::new()
            };
            let checked =
                solver
                    .within(&budget)
                    .verify(&board, self.mode.question(&board)?, &mut output);
            let Verification {
                answers, findings, ..
            } = match checked.map_err(Failure::from) {
                Ok(verification) => verification,
                Err(failure) => {
                    print(&(failure.closing().line().ok_or(failure)? + "\n"))?;
                    worst = worst.max(Status::Undecided);
                    continue;
                }
            };
            if let [Finding::NoAnswer] = findings[..] {
                let size = format!("{}x{}", board.width(), board.height());
                let why = format!(
                    "found neither a drawing of the {size} board {} nor a closing line",
                    puzzles.name(index)
                );
                return Err(of_answer(Failure::usage(why)));
            }
            let verdict = match (findings.len(), answers) {
                (0, 0) => "Valid: there is indeed no answer".to_owned(),
                (0, count) if self.mode.is_listing() => {
                    format!("Valid: all {count} answer(s), each once")
                }
                (0, count) => format!("Valid: {count} answer(s)"),
                (count, _) => format!("Invalid: {count} fault(s)"),
            };
            print(&format!(
                "{name}{verdict}\n{}",
                describe(&board, &findings, usize::MAX, &budget)
            ))?;
            worst = worst.max(Status::answer(findings.is_empty()));
        }
        Ok(worst)
    }
}

/// A line for each of the first `most` findings, and a drawing of a missing answer.
pub(super) fn describe(
    board: &Board,
    findings: &[Finding],
    most: usize,
    budget: &Budget,
) -> String {
    let mut text = String::new();
    for finding in findings.iter().take(most) {
        let _ = match finding {
            Finding::Missing { example, .. } => match Drawing::new(board)
                .with(example)
                .render_within(Format::Art, budget)
            {
                Ok(art) => write!(
                    text,
                    "{finding}, such as:\n{}",
                    String::from_utf8_lossy(&art)
                ),
                Err(_) => writeln!(text, "{finding}"),
            },
            _ => writeln!(text, "{finding}"),
        };
    }
    if findings.len() > most {
        let _ = writeln!(text, "and {} more", findings.len() - most);
    }
    text
}
