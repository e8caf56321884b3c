//! `flowsat verify`.

use std::path::PathBuf;

use clap::Args;
use flowsat::{Finding, Format, Transcript, Verification};
use serde::Serialize;

use crate::args::{Mode, Reporting, Shared};
use crate::assignment::{Assignment, Course, checked};
use crate::findings::{FindingJson, describe};
use crate::input::{self, Puzzles, name_of};
use crate::output::{json_line, print};
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    after_help = "With a listing flag, the output must also be complete.\n\n\
    Example:\n  ./my-solver board.txt --all_solutions | flowsat verify board.txt - --all_solutions"
)]
pub(crate) struct Verify {
    /// The puzzles
    file: PathBuf,
    /// The program's output, as art, box, grid, JSON or pzprv3; - is standard input
    answer: PathBuf,
    /// Take the rules and the format from a known assignment
    #[arg(long, value_name = "NAME")]
    profile: Option<Course>,
    /// Also demand the format byte for byte, with answers in any order
    #[arg(long)]
    strict: bool,
    /// The format that --strict demands [default: the profile's, or the one found]
    #[arg(
        long,
        alias = "answer_format",
        value_name = "FORMAT",
        hide_possible_values = true
    )]
    answer_format: Option<Format>,
    /// How the verdict is printed
    #[arg(long, short, value_enum, default_value_t)]
    format: Reporting,
    #[command(flatten)]
    mode: Mode,
}

#[derive(Serialize)]
struct VerdictJson<'a> {
    puzzle: usize,
    status: &'static str,
    answers: usize,
    findings: Vec<FindingJson<'a>>,
}

impl Verify {
    pub fn run(&self, shared: &Shared) -> Done {
        let mut profile = Assignment::of(self.profile).profile(shared.rules());
        profile.answer_format = self.answer_format.or(profile.answer_format);
        let profile = checked(profile)?;
        let puzzles =
            Puzzles::read(std::slice::from_ref(&self.file), shared).under(profile.rule_sets[0]);
        let solver = shared.solver(1).rules(profile.rule_sets[0]);
        let of_answer = |failure: Failure| failure.about(name_of(&self.answer));
        let share = shared.share(puzzles.len());
        share
            .clone()
            .take(1)
            .try_for_each(|first| puzzles.board(first, &solver.budget()).map(drop))?;
        let text = input::bytes(&self.answer, shared)?;
        let output = Transcript::read_within(&text, &shared.shared_step(shared.timeout));
        let output = output
            .map_err(|error| of_answer(error.into()))?
            .of_boards(share.len())
            .numbered_from(share.start + 1);
        let mut output = if self.strict {
            output.strict(profile.answer_format)
        } else {
            output
        };
        drop(text);
        let (mut worst, is_json) = (Status::Yes, self.format == Reporting::Json);
        for index in share {
            let budget = solver.budget();
            let board = puzzles.board(index, &budget)?;
            let checked =
                solver
                    .within(&budget)
                    .verify(&board, self.mode.question(&board)?, &mut output);
            let Verification {
                answers, findings, ..
            } = match checked.map_err(Failure::from) {
                Ok(verification) => verification,
                Err(failure) => {
                    let closing = failure.closing();
                    let line = closing.line().ok_or(failure)?;
                    print(
                        &(if is_json {
                            closing.to_json(index + 1)
                        } else {
                            line
                        } + "\n"),
                    )?;
                    worst = worst.max(Status::Undecided);
                    continue;
                }
            };
            if is_json {
                let status = if findings.is_empty() {
                    "valid"
                } else {
                    "invalid"
                };
                print(&json_line(&VerdictJson {
                    puzzle: index + 1,
                    status,
                    answers,
                    findings: FindingJson::all(&findings),
                }))?;
            }
            if let [Finding::NoAnswer] = findings[..] {
                let size = format!("{}x{}", board.width(), board.height());
                let why = format!(
                    "found neither a drawing of the {size} board {} nor a closing line",
                    puzzles.name(index)
                );
                return Err(of_answer(Failure::usage(why)));
            } else if !is_json {
                let name = if puzzles.len() > 1 {
                    format!("{}: ", puzzles.name(index))
                } else {
                    String::new()
                };
                print(&format!(
                    "{name}{}\n{}",
                    self.verdict(findings.len(), answers),
                    describe(&board, &findings, usize::MAX, &budget)
                ))?;
            }
            worst = worst.max(Status::answer(findings.is_empty()));
        }
        Ok(worst)
    }

    fn verdict(&self, faults: usize, answers: usize) -> String {
        match (faults, answers) {
            (0, 0) => "Valid: there is indeed no answer".to_owned(),
            (0, count) if self.mode.is_listing() => {
                format!("Valid: all {count} answer(s), each once")
            }
            (0, count) => format!("Valid: {count} answer(s)"),
            (count, _) => format!("Invalid: {count} fault(s)"),
        }
    }
}
