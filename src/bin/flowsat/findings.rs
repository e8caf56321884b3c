//! What is wrong with a program's output, in words and in JSON.

use std::fmt::Write;

use flowsat::{Board, Budget, Drawing, Finding, Format, Outcome, Question, Rules};
use serde::Serialize;

use crate::status::Status;

/// A line for each of the first `most` findings, and a drawing of a missing answer.
pub(crate) fn describe(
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

/// As `describe`, for any way of failing.
pub(crate) fn explain(board: &Board, outcome: &Outcome, most: usize, budget: &Budget) -> String {
    match outcome {
        Outcome::Differs(findings) => describe(board, findings, most, budget),
        Outcome::Fails(why) => format!("{why}\n"),
        Outcome::CutOff(limit) => format!("cut off: {limit}\n"),
        _ => String::new(),
    }
}

/// The flags that put this question.
pub(crate) fn flags(board: &Board, rules: Rules, question: Question) -> Vec<String> {
    rules
        .flags()
        .map(str::to_owned)
        .chain(question.flags(board).into_iter().map(str::to_owned))
        .collect()
}

pub(crate) fn status_of(outcome: &Outcome) -> Status {
    match outcome {
        Outcome::Agrees => Status::Yes,
        Outcome::CutOff(_) => Status::Undecided,
        _ => Status::Disagreement,
    }
}

/// A finding's fields, and its sentence.
#[derive(Serialize)]
pub(crate) struct FindingJson<'a> {
    #[serde(flatten)]
    fields: &'a Finding,
    text: String,
}

impl<'a> FindingJson<'a> {
    pub fn all(findings: &'a [Finding]) -> Vec<Self> {
        findings
            .iter()
            .map(|fields| Self {
                fields,
                text: fields.to_string(),
            })
            .collect()
    }
}

#[derive(Serialize)]
pub(crate) struct OutcomeJson<'a> {
    result: &'static str,
    text: String,
    findings: Vec<FindingJson<'a>>,
}

impl<'a> From<&'a Outcome> for OutcomeJson<'a> {
    fn from(outcome: &'a Outcome) -> Self {
        let (result, findings) = match outcome {
            Outcome::Agrees => ("agrees", &[][..]),
            Outcome::CutOff(_) => ("cut_off", &[][..]),
            Outcome::Differs(findings) => ("wrong", &findings[..]),
            _ => ("wrong", &[][..]),
        };
        Self {
            result,
            text: outcome.to_string(),
            findings: FindingJson::all(findings),
        }
    }
}
