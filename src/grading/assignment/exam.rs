//! Puts one question to one program, and judges what it says.

use std::io;
use std::time::Duration;

use itertools::Itertools;

use super::{InputFile, Profile};
use crate::budget::{Budget, Undecided};
use crate::external::{Finished, Program};
use crate::format::answer::{Printout, Report, Transcript};
use crate::grading::workplace::{Allowance, Input, Workplace};
use crate::grading::{Finding, Outcome};
use crate::platform::clock;
use crate::puzzle::{Claim, Closing, Ending, Question, Rules, Solution};
use crate::solve::{SolveError, Solver};

/// A program, and where and how it runs.
pub(crate) struct Candidate<'a> {
    pub program: &'a Program,
    pub profile: &'a Profile,
    pub workplace: &'a Workplace,
}

#[derive(Clone, Copy)]
pub(crate) struct Exam<'a> {
    pub input: &'a InputFile,
    pub question: Question,
    /// It has the rules, and the limits for checking an answer.
    pub referee: &'a Solver,
    /// The true answers.
    pub known: &'a [Solution],
    /// Their text, if it has been made.
    pub printout: Option<&'a Printout>,
    pub allowance: Allowance,
}

/// What a program did, before it is judged.
pub(crate) struct Showing {
    pub finished: Result<Finished, Undecided>,
    /// What its answer file holds.
    pub written: Option<Vec<u8>>,
    pub time: Duration,
}

/// How an exam went.
pub(crate) struct Attempt {
    pub outcome: Outcome,
    pub time: Duration,
    /// What it printed, or after a crash, the end of standard error.
    pub said: String,
    pub report: Report,
}

impl Attempt {
    /// For a program whose output is not read.
    pub fn unread(outcome: Outcome, time: Duration, said: String) -> Self {
        Self {
            outcome,
            time,
            said,
            report: Report::default(),
        }
    }
}

impl Candidate<'_> {
    /// Runs the program in a fresh copy of its folder, within `budget`.
    pub fn sit(&self, exam: Exam, budget: &dyn Fn() -> Budget) -> io::Result<Showing> {
        let (profile, workplace) = (self.profile, self.workplace);
        workplace.refresh()?;
        let answer_file = profile
            .answer_file
            .as_ref()
            .map(|name| workplace.vacate(name))
            .transpose()?;
        let file = workplace.write(profile.input_name.as_deref(), exam.input.text())?;
        let program = workplace.at_home(self.program, &profile.file_names().collect_vec());
        let mut command = program.replacing("{}", &file);
        let board = exam.input.board();
        let rules = exam.referee.rules_for(board).flags();
        let options = rules.map(|flag| vec![flag.to_owned()]);
        for option in options.chain([exam.question.flags(board, Rules::default())]) {
            if !profile.no_flags
                && let Some(name) = option.first()
                && !program.mentions(name)
            {
                command.arguments.extend(option.into_iter().map(Into::into));
            }
        }
        let typed = profile
            .typed
            .as_ref()
            .map(|lines| lines.replace("{}", &file.to_string_lossy()) + "\n");
        let input = match &typed {
            Some(lines) => Input::Typed(lines),
            None if profile.input_name.is_some() || program.mentions("{}") => Input::Empty,
            None => Input::File(&file),
        };
        let running = workplace.start(&command, input)?;
        let started = clock::now();
        let finished = workplace.finish(running, exam.allowance, &budget());
        let exit = finished
            .as_ref()
            .ok()
            .and_then(|finished| finished.exit.ok());
        Ok(Showing {
            time: exit.map_or_else(|| clock::now() - started, |exit| exit.elapsed),
            written: answer_file.and_then(|path| workplace.read(&path, exam.allowance.output)),
            finished,
        })
    }

    /// An error is the referee's, and says nothing of the program.
    pub fn judge(&self, exam: Exam, showing: &Showing) -> Result<Attempt, SolveError> {
        let (profile, board) = (self.profile, exam.input.board());
        let unread = |outcome, said| Ok(Attempt::unread(outcome, showing.time, said));
        let finished = match &showing.finished {
            Ok(finished) => finished,
            Err(limit) => return unread(Outcome::CutOff(limit.clone()), String::new()),
        };
        let answer = showing.written.as_ref().unwrap_or(&finished.output);
        let missing_file = profile
            .answer_file
            .as_ref()
            .filter(|_| showing.written.is_none());
        if answer.len() > exam.allowance.output {
            return unread(Outcome::crash(Finished::FLOODED), String::new());
        } else if finished.code() == Some(0)
            && missing_file.is_none()
            && exam
                .printout
                .is_some_and(|own| own.is_rearranged_in(answer))
        {
            return unread(Outcome::Agrees, String::new());
        }
        let (report, said) = self.read(exam, answer)?;
        let closing = report.closing.as_ref();
        let says_none = closing.is_some_and(Closing::says_none);
        let is_open = closing.is_some_and(|closing| closing.ending != Ending::Complete);
        let gave_up = || Outcome::CutOff(Undecided::GaveUp("the program gave up".to_owned()));
        let has_answered = says_none || report.claims.iter().any(|claim| !claim.is_blank(board));
        let is_excused =
            |code| code == 0 || (code == 1 && says_none) || (profile.any_status && has_answered);
        let outcome = match (finished.code(), missing_file) {
            (Some(3), _) if is_open => gave_up(),
            (code, _) if !code.is_some_and(is_excused) => {
                return unread(
                    Outcome::crash(finished.ending()),
                    finished.complaints.clone(),
                );
            }
            _ if is_open && report.claims.is_empty() => gave_up(),
            // With no solution there is nothing to write, and saying so is enough.
            (_, Some(name)) if !says_none => Outcome::Differs(vec![Finding::NoAnswerFile {
                name: name.display().to_string(),
            }]),
            _ => Outcome::of_findings(exam.referee.ask(board, |run| {
                run.verify(&report, exam.question, Some(exam.known))
            })?),
        };
        Ok(Attempt {
            outcome,
            time: showing.time,
            said,
            report,
        })
    }

    /// With the text to which the report's places refer.
    fn read(&self, exam: Exam, answer: &[u8]) -> Result<(Report, String), Undecided> {
        let (profile, budget) = (self.profile, exam.referee.budget());
        let mut output = match Transcript::read(answer, &budget) {
            Ok(output) if profile.strict => output.strict(profile.answer_format),
            Ok(output) => output,
            Err(error) => {
                error.limit().cloned().map_or(Ok(()), Err)?;
                let mut report = Report::default();
                report.claims.push(Claim::Unreadable(
                    "it is not text, or holds a character such as NUL".to_owned(),
                ));
                return Ok((report, String::from_utf8_lossy(answer).into_owned()));
            }
        };
        output = output.allowing_other_text(profile.other_text);
        Ok((
            output.report(exam.input.board(), exam.question, &budget)?,
            output.text,
        ))
    }
}
