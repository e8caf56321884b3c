//! What a student is told about a failure.

use std::sync::Arc;

use itertools::Itertools;

use crate::budget::{Budget, Undecided};
use crate::format::{Drawing, Format};
use crate::grading::{Evidence, Finding, Mark, Outcome, TestCase, Verdict};
use crate::puzzle::{Board, FaultKind};

pub(super) const FINDINGS_SHOWN: usize = 3;
const NAMES_SHOWN: usize = 4;

impl Finding {
    /// A line for each of the first `most` findings, and a drawing of a missing answer.
    pub fn describe_all(findings: &[Self], board: &Board, most: usize, budget: &Budget) -> String {
        let line = |finding: &Self| {
            if let Self::Missing { example, .. } = finding
                && let Ok(art) = Drawing::new(board)
                    .with(example)
                    .within(budget)
                    .render(Format::Art)
            {
                format!("{finding}, such as:\n{}", String::from_utf8_lossy(&art))
            } else {
                format!("{finding}\n")
            }
        };
        let more = (findings.len() > most).then(|| format!("and {} more\n", findings.len() - most));
        findings.iter().take(most).map(line).chain(more).collect()
    }
}

impl Outcome {
    /// As [`Finding::describe_all`], for any way of failing.
    pub fn describe(&self, board: &Board, most: usize, budget: &Budget) -> String {
        match self {
            Self::Differs(findings) => Finding::describe_all(findings, board, most, budget),
            Self::Fails(why) => format!("{why}\n"),
            Self::CutOff(limit) => format!("cut off: {limit}\n"),
            _ => String::new(),
        }
    }
}

/// The first thing that is wrong, in a line.
pub(super) fn headline(mark: &Mark) -> String {
    mark.evidence
        .as_ref()
        .map(|evidence| evidence.outcome.headline())
        .unwrap_or_default()
}

/// Empty for a pass.
pub(super) fn on_test(test: &TestCase, mark: &Mark, budget: &Budget) -> String {
    let Some(own) = &mark.evidence else {
        return String::new();
    };
    let smallest = mark.smallest.as_ref().unwrap_or(own);
    let opening = paragraphs([headline(mark), advice(mark, test)]);
    if mark.verdict == Verdict::NotBuilt {
        return paragraphs([opening, own.said.clone()]);
    }
    let size = |evidence: &Evidence| {
        let board = evidence.input.board();
        (board.cell_count(), board.colors().len())
    };
    let mut parts = vec![opening, test.about.clone()];
    if size(smallest) < size(own) {
        parts.push(question("This test", own));
        parts.push(showing(
            "The smallest board that shows it",
            smallest,
            budget,
        ));
    } else {
        let title = "This test, which is the smallest board found that shows it";
        parts.push(showing(title, own, budget));
    }
    paragraphs(parts)
}

/// One kind of mistake.
pub(super) struct Kind<'a> {
    /// With the tests that it cost.
    pub title: String,
    pub advice: String,
    pub smallest: &'a Evidence,
    pub is_built: bool,
}

pub(super) fn kinds<'a>(marks: impl Iterator<Item = (&'a TestCase, &'a Mark)>) -> Vec<Kind<'a>> {
    let failures = marks
        .filter_map(|(test, mark)| {
            Some((
                mark.smallest.as_ref().or(mark.evidence.as_ref())?,
                test,
                mark,
            ))
        })
        .collect_vec();
    let kind = |&(smallest, test, mark): &(&'a Arc<Evidence>, &TestCase, &Mark)| {
        let alike = failures
            .iter()
            .filter(|other| Arc::ptr_eq(other.0, smallest));
        let names = alike
            .map(|other| other.1.name.replace(char::is_control, " "))
            .collect_vec();
        let more = if names.len() > NAMES_SHOWN {
            ", ..."
        } else {
            ""
        };
        let verdict = mark.verdict.name().replace('_', " ");
        Kind {
            title: format!(
                "{} test(s), {verdict}: {}{more}",
                names.len(),
                names.iter().take(NAMES_SHOWN).format(", ")
            ),
            advice: advice(mark, test),
            smallest,
            is_built: mark.verdict != Verdict::NotBuilt,
        }
    };
    failures
        .iter()
        .unique_by(|(smallest, ..)| Arc::as_ptr(smallest))
        .map(kind)
        .collect()
}

/// Each kind of mistake once.
pub(super) fn by_kind<'a>(
    marks: impl Iterator<Item = (&'a TestCase, &'a Mark)>,
    budget: &Budget,
) -> String {
    paragraphs(kinds(marks).into_iter().map(
        |Kind {
             title,
             advice,
             smallest,
             is_built,
         }| {
            let body = if is_built {
                showing("The smallest board that shows it", smallest, budget)
            } else {
                paragraphs([smallest.outcome.headline(), smallest.said.clone()])
            };
            paragraphs([format!("{title}\n{advice}"), body])
        },
    ))
}

/// Those that are not empty, with a blank line between them.
fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    parts
        .into_iter()
        .filter(|part| !part.trim().is_empty())
        .map(|part| part.trim_end().to_owned() + "\n")
        .join("\n")
}

pub(super) fn question(title: &str, evidence: &Evidence) -> String {
    let input = &evidence.input;
    let flags = evidence.question.flags(input.board(), evidence.rules);
    let flags = if flags.is_empty() {
        "no flags".to_owned()
    } else {
        flags.join(" ")
    };
    let text = String::from_utf8_lossy(input.text())
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    format!("{title} ({flags}):\n{text}")
}

pub(super) fn said(evidence: &Evidence) -> String {
    let said = &evidence.said;
    match evidence.outcome {
        _ if said.is_empty() => String::new(),
        Outcome::Fails(_) => format!("Its standard error ended with:\n{said}"),
        Outcome::CutOff(Undecided::Time) => said.clone(),
        _ => format!("From its output:\n{said}"),
    }
}

fn showing(title: &str, evidence: &Evidence, budget: &Budget) -> String {
    let faults = evidence
        .outcome
        .describe(evidence.input.board(), FINDINGS_SHOWN, budget);
    paragraphs([question(title, evidence), said(evidence), faults])
}

fn advice(mark: &Mark, test: &TestCase) -> String {
    let Some(evidence) = &mark.evidence else {
        return String::new();
    };
    let advice = match &evidence.outcome {
        _ if mark.verdict == Verdict::NotBuilt => {
            "Check that the program builds in a fresh copy of your folder, under the name that the assignment gives."
        }
        Outcome::Differs(findings) => advice_on(&findings[0]),
        Outcome::CutOff(Undecided::Time) if mark.time.is_zero() => {
            "All the tests share one limit on time, and it ran out. Make the slowest of them faster."
        }
        Outcome::CutOff(Undecided::Time) => {
            return format!(
                "It had {} s of processor time. Look for an endless loop, and give up on a branch as soon as it cannot succeed.",
                test.timeout.as_secs_f64()
            );
        }
        Outcome::CutOff(Undecided::Memory) => {
            "Keep one partial solution and undo each step, and look for a search that never ends."
        }
        Outcome::CutOff(_) => "Every test has an answer, even if it is that there is no solution.",
        _ => {
            "The program must end by itself with status 0, or 1 if there is no solution, and print little besides its answer."
        }
    };
    advice.to_owned()
}

fn advice_on(finding: &Finding) -> &'static str {
    match finding {
        Finding::Broken { fault, .. } => match fault.kind {
            FaultKind::NotJoined => {
                "Each colour's path must run unbroken from one of its endpoints to the other. Cells are [row,column], from 0."
            }
            FaultKind::BadStep => {
                "A step goes to a neighbouring cell, and never off the board. Check the bounds, negative indices too."
            }
            FaultKind::EntersEndpoint => "A path may not pass through an endpoint.",
            FaultKind::Revisits => "A path visits no cell twice.",
            FaultKind::Overlaps => "Two paths share no cell, and no lane of a bridge.",
            FaultKind::TurnsOnBridge => "A path leaves a bridge in the direction in which it came.",
            FaultKind::CrossesItself => {
                "The two lanes of a bridge must belong to different colours."
            }
            FaultKind::Zigzag => {
                "Two neighbouring cells of one colour must follow each other on its path."
            }
            FaultKind::UncoveredCell => {
                "These rules need every cell used. Check that in every mode, before you print a solution."
            }
            FaultKind::UncoveredLane => "A bridge is covered only when both of its lanes are used.",
            FaultKind::Branches => {
                "An endpoint has one neighbour on its path, and every other cell two."
            }
            FaultKind::Altered => {
                "Endpoints and bridges stay as the board has them. No path may enter another colour's endpoint."
            }
            FaultKind::DetachedLoop => {
                "Counting each cell's neighbours lets a ring through. Follow each path from its endpoint, and check that it reaches every cell of its colour."
            }
            _ => {
                "Every mark must belong to a path. Check that each step is undone when the search backs up, and that none wraps round the edge."
            }
        },
        Finding::Missing { .. } => {
            "The program loses answers. Follow the one drawn: look for a step that is never taken or is pruned, a colour that is skipped, or a search that stops early."
        }
        Finding::Duplicate { .. } => {
            "Each answer is listed once. A path walked from its other end is the same path."
        }
        Finding::WrongCount { .. } => "The closing line counts the answers that were printed.",
        Finding::WrongClosingLine { .. } | Finding::NoClosingLine | Finding::AfterClosingLine => {
            "The output ends with the one closing line of the mode that was asked for."
        }
        Finding::Format { .. } => {
            "The answers are right. Match the expected output byte for byte, with no colour codes. Debugging lines can go to standard error."
        }
        Finding::NoAnswerFile { .. } => {
            "Write the answer to that file, in the folder in which the program runs."
        }
        _ => {
            "Check that every row is read. Print the answer in the assignment's format, with the board's own size and labels."
        }
    }
}
