//! `flowsat verify`.

use std::path::PathBuf;

use clap::Args;
use flowsat::format::Transcript;
use flowsat::grading::{Assignment, Course, Finding, Verification};
use flowsat::{Board, Budget, Format};
use serde::Serialize;

use crate::args::{Mode, Reporting, Shared};
use crate::assignment::{checked, with_rules};
use crate::choice::Choice;
use crate::findings::FindingJson;
use crate::input::{self, Puzzles, name_of};
use crate::output::{json_line, note, print};
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    after_help = "With a listing flag, the output must also be complete.\n\n\
    Example:\n  ./my-solver board.txt --all_solutions | flowsat verify board.txt - --all_solutions"
)]
pub(crate) struct Verify {
    /// The puzzles
    file: PathBuf,
    /// The program's output, as art, box, a grid, pipes, lists of paths, JSON or pzprv3; - is standard input
    answer: PathBuf,
    /// Take the rules and the format from a known assignment
    #[arg(long, value_name = "NAME", value_parser = Course::parser())]
    profile: Option<Course>,
    /// Also demand the format byte for byte, with answers in any order
    #[arg(long)]
    strict: bool,
    /// The format that --strict demands [default: the profile's, or the one found]
    #[arg(
        long,
        alias = "answer_format",
        value_name = "FORMAT",
        hide_possible_values = true, value_parser = Format::parser())]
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
        let mut assignment = Assignment::default();
        assignment.profile = self.profile;
        let mut profile = with_rules(assignment, shared).profile();
        profile.answer_format = self.answer_format.or(profile.answer_format);
        let profile = checked(profile)?;
        let puzzles = Puzzles::read(std::slice::from_ref(&self.file), shared);
        let solver = shared.solver(1);
        let share = shared.share(puzzles.len());
        if puzzles.len() == 1 {
            puzzles.peek(0, &solver.budget())?;
        }
        let output = Transcript::read(
            &input::bytes(&self.answer, shared)?,
            &shared.shared_step(shared.timeout),
        );
        let output = output.map_err(|error| Failure::from(error).about(name_of(&self.answer)))?;
        let mut output = output.allowing_other_text(profile.other_text);
        if self.strict {
            output = output.strict(profile.answer_format);
        } else if self.answer_format.is_some() {
            note("flowsat: note: the format is checked only with --strict");
        }
        let mut worst = Status::Yes;
        for index in share.clone() {
            let budget = solver.budget();
            let mut check = || {
                let board = puzzles.board(index, &budget)?;
                let rule_sets = profile.rule_sets_for(&board);
                let rules = board
                    .rules()
                    .filter(|own| rule_sets.contains(own))
                    .unwrap_or(rule_sets[0]);
                puzzles.turn(&mut output, index, share.end, &budget);
                let solver = solver.within(&budget).rules(rules);
                let verification =
                    solver.verify(&board, self.mode.question(&board)?, &mut output)?;
                self.report(&puzzles, index, &board, &verification, &budget)
            };
            worst = worst
                .max(check().or_else(|failure| self.report_failure(&puzzles, index, failure))?);
        }
        Ok(worst)
    }

    /// What cannot be read is bad input, and never Invalid.
    fn report(
        &self,
        puzzles: &Puzzles,
        index: usize,
        board: &Board,
        verification: &Verification,
        budget: &Budget,
    ) -> Done {
        let (answers, findings) = (verification.answers, &verification.findings);
        let unread = findings.iter().find(|finding| finding.is_unreadable());
        let (status, word) = match unread {
            Some(_) => (Status::BadInput, "error"),
            None if findings.is_empty() => (Status::Yes, "valid"),
            None => (Status::No, "invalid"),
        };
        let name = if puzzles.len() > 1 {
            format!("{}: ", puzzles.name(index))
        } else {
            String::new()
        };
        print(&match (self.format, unread) {
            (Reporting::Json, _) => json_line(&VerdictJson {
                puzzle: index + 1,
                status: word,
                answers,
                findings: FindingJson::all(findings),
            }),
            (_, None) => format!(
                "{name}{}\n{}",
                self.verdict(findings.len(), answers),
                Finding::describe_all(findings, board, usize::MAX, budget)
            ),
            (_, Some(_)) if puzzles.len() > 1 => format!("{name}Not Read\n"),
            (_, Some(_)) => String::new(),
        })?;
        if let Some(finding) = unread {
            let why = match finding {
                Finding::NoAnswer => format!(
                    "found neither a drawing of the {}x{} board {} nor a closing line",
                    board.width(),
                    board.height(),
                    puzzles.name(index)
                ),
                _ => format!("{name}{finding}"),
            };
            note(&format!("flowsat: {}: {why}", name_of(&self.answer)));
        }
        Ok(status)
    }

    /// One bad puzzle does not stop the rest.
    fn report_failure(&self, puzzles: &Puzzles, index: usize, failure: Failure) -> Done {
        let closing = failure.closing();
        let line = match self.format {
            Reporting::Json => Some(closing.to_json(index + 1)),
            Reporting::Text => closing
                .line()
                .or((puzzles.len() > 1).then(|| format!("{}: Not Read", puzzles.name(index)))),
        };
        if let Some(line) = line {
            print(&(line + "\n"))?;
        }
        if failure.limit.is_none() {
            note(&format!("flowsat: {}", failure.message));
        }
        Ok(failure.status)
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
