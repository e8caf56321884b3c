//! What a program earns on one test, and why.

use std::sync::Arc;
use std::time::Duration;

use itertools::{Itertools, chain};

use crate::budget::Undecided;
use crate::grading::assignment::Attempt;
use crate::grading::{Finding, InputFile, Outcome, TestCase};
use crate::puzzle::{Board, Cell, Claim, Line, PencilMarks, Question, Rules};

/// How much is kept of what a program printed, and of a failure's findings.
const KEPT_LINES: usize = 30;
const KEPT_WIDTH: usize = 160;
const KEPT_FINDINGS: usize = 20;

/// How a test went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Verdict {
    /// Right, and printed byte for byte.
    Passed,
    /// Right, but printed otherwise.
    Format,
    /// Not right.
    Wrong,
    /// It failed, or was stopped for its output, its memory or its processes.
    Crashed,
    /// It was stopped at the time limit.
    Timeout,
    /// The build failed, or there is no program to run.
    NotBuilt,
}

impl Verdict {
    /// As JSON has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Format => "format",
            Self::Wrong => "wrong",
            Self::Crashed => "crashed",
            Self::Timeout => "timeout",
            Self::NotBuilt => "not_built",
        }
    }
}

/// A question on which a program failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evidence {
    /// The board.
    pub input: InputFile,
    /// The rules.
    pub rules: Rules,
    /// What was asked.
    pub question: Question,
    /// What was wrong, with the first few findings.
    pub outcome: Outcome,
    /// The part of the output that is at fault, or after a crash, the end of standard error.
    /// It has no control characters but line breaks.
    pub said: String,
    /// The paths of the answer that is at fault, with the cells where it is.
    pub drawn: Option<PencilMarks>,
}

impl Evidence {
    pub(super) fn new(test: &TestCase, mut outcome: Outcome, attempt: &Attempt) -> Self {
        let findings = match &mut outcome {
            Outcome::Differs(findings) => {
                findings.truncate(KEPT_FINDINGS);
                &findings[..]
            }
            _ => &[],
        };
        Self {
            input: test.input.clone(),
            rules: test.rules,
            question: test.question,
            said: said_about(findings.first(), attempt),
            drawn: drawn(findings, attempt, test.input.board()),
            outcome,
        }
    }
}

/// The part of what the program said that `finding` is about. Without one, the end.
fn said_about(finding: Option<&Finding>, attempt: &Attempt) -> String {
    let (said, places) = (&*attempt.said, &attempt.report.places);
    let from = |to_end: usize| said.len() - to_end;
    match (finding, places.last()) {
        (
            Some(
                Finding::Broken { answer, .. }
                | Finding::Unreadable { answer, .. }
                | Finding::Duplicate { answer, .. },
            ),
            Some(_),
        ) => {
            let [start, end] = places[answer - 1].map(from);
            excerpt(said[start..end].trim_start_matches(['\r', '\n']), Some(0))
        }
        (Some(Finding::Format { line, .. }), _) => {
            excerpt(said, Some(line.saturating_sub(KEPT_LINES / 2)))
        }
        (
            Some(
                Finding::Missing { .. }
                | Finding::WrongCount { .. }
                | Finding::WrongClosingLine { .. },
            ),
            Some(&[_, end]),
        ) => excerpt(said[from(end)..].trim_ascii(), None),
        _ => excerpt(said, None),
    }
}

/// The lines of `said` from the one with this index, or the last ones.
fn excerpt(said: &str, first: Option<usize>) -> String {
    let lines = said.trim_end().lines();
    let count = lines.clone().count();
    let first = first.unwrap_or(count).min(count.saturating_sub(KEPT_LINES));
    let shown = |line: &str| -> String {
        let line = anstream::adapter::strip_str(&line.replace('\0', "\u{fffd}"))
            .to_string()
            .replace('\t', "    ");
        line.trim_end()
            .replace(char::is_control, "\u{fffd}")
            .chars()
            .take(KEPT_WIDTH)
            .collect()
    };
    let gap = |count: usize| (count > 0).then(|| format!("[{count} more lines]"));
    let kept = lines.skip(first).take(KEPT_LINES).map(shown);
    chain!(
        gap(first),
        kept,
        gap(count.saturating_sub(first + KEPT_LINES))
    )
    .join("\n")
}

fn drawn(findings: &[Finding], attempt: &Attempt, board: &Board) -> Option<PencilMarks> {
    let (Finding::Broken { answer: shown, .. } | Finding::Duplicate { answer: shown, .. }) =
        findings.first()?
    else {
        return None;
    };
    let line = |ends, color| Line {
        ends,
        color: Some(color),
        is_new: false,
    };
    let lines = match attempt.report.claims.get(shown - 1)? {
        Claim::Paths { pieces, .. } => {
            let steps = pieces.iter().flat_map(|piece| {
                piece
                    .cells
                    .windows(2)
                    .map(|step| line([step[0], step[1]], piece.color))
            });
            steps
                .filter(|line| line.ends.iter().all(|&cell| board.contains(cell)))
                .collect()
        }
        Claim::Colors(coloring) => {
            let pairs = board.cells().flat_map(|cell| {
                board
                    .neighbors(cell)
                    .filter(move |&next| cell < next)
                    .map(move |next| [cell, next])
            });
            let color = |[one, other]: [Cell; 2]| {
                coloring
                    .at(board, one)
                    .filter(|&own| coloring.at(board, other) == Some(own))
            };
            pairs
                .filter_map(|ends| Some(line(ends, color(ends)?)))
                .collect()
        }
        Claim::Altered(_) | Claim::Unreadable(_) => Vec::new(),
    };
    let cell = |finding: &Finding| match finding {
        Finding::Broken { answer, fault } if answer == shown && board.contains(fault.cell) => {
            Some(fault.cell)
        }
        _ => None,
    };
    Some(PencilMarks {
        lines,
        cells: findings.iter().filter_map(cell).collect(),
        ..PencilMarks::default()
    })
}

/// What a program earns on one test.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// How the test went.
    pub verdict: Verdict,
    /// Its points.
    pub score: f64,
    /// How long the program ran.
    pub time: Duration,
    /// How it failed this test, if it did.
    pub evidence: Option<Arc<Evidence>>,
    /// The smallest board found that shows the same kind of mistake. Failures of one kind share it.
    pub smallest: Option<Arc<Evidence>>,
}

impl Mark {
    pub(super) fn of(test: &TestCase, attempt: &Attempt, format_share: f64) -> Self {
        let (verdict, share) = match &attempt.outcome {
            Outcome::Agrees => (Verdict::Passed, 1.0),
            Outcome::Differs(findings) if matches!(findings[..], [Finding::Format { .. }]) => {
                (Verdict::Format, 1.0 - format_share)
            }
            Outcome::CutOff(Undecided::Time) => (Verdict::Timeout, 0.0),
            Outcome::Fails(_) | Outcome::CutOff(Undecided::Memory) => (Verdict::Crashed, 0.0),
            Outcome::Differs(_) | Outcome::CutOff(_) => (Verdict::Wrong, 0.0),
        };
        let evidence = (verdict != Verdict::Passed)
            .then(|| Arc::new(Evidence::new(test, attempt.outcome.clone(), attempt)));
        Self {
            verdict,
            score: test.points * share,
            time: attempt.time,
            smallest: None,
            evidence,
        }
    }

    /// Whether the program crashed, and complained of a permission that it lacks.
    pub(super) fn was_denied(&self) -> bool {
        let mut complaints = self
            .evidence
            .iter()
            .flat_map(|evidence| evidence.said.lines());
        let is_a_denial = |line: &str| {
            ["permission denied", "permissiondenied", "accessdenied"]
                .iter()
                .any(|words| line.to_lowercase().contains(words))
        };
        self.verdict == Verdict::Crashed && complaints.any(is_a_denial)
    }

    pub(super) fn not_built(test: &TestCase, why: String, said: &str) -> Self {
        let attempt = &Attempt::unread(Outcome::Fails(why), Duration::ZERO, said.to_owned());
        Self {
            verdict: Verdict::NotBuilt,
            ..Self::of(test, attempt, 0.0)
        }
    }
}
