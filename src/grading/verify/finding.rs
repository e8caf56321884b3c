//! What can be wrong with a program's output.

use std::fmt;

use crate::puzzle::{Fault, Solution};

/// What [`Solver::verify`](crate::Solver::verify) made of a program's output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Verification {
    /// How many answers it held, right or wrong.
    pub answers: usize,
    /// Everything wrong with it. It is valid if there is nothing.
    pub findings: Vec<Finding>,
}

/// Something wrong with a program's output. Answers count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "finding", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Finding {
    /// It holds neither a drawing of the board nor a verdict.
    NoAnswer,
    /// A drawing cannot be read.
    #[non_exhaustive]
    Unreadable {
        /// Which answer.
        answer: usize,
        /// What is wrong with it.
        why: String,
    },
    /// An answer breaks a rule.
    #[non_exhaustive]
    Broken {
        /// Which answer.
        answer: usize,
        /// The rule, and where.
        fault: Fault,
    },
    /// An answer is listed again.
    #[non_exhaustive]
    Duplicate {
        /// The repeat.
        answer: usize,
        /// The first time.
        earlier: usize,
    },
    /// Answers are left out.
    #[non_exhaustive]
    Missing {
        /// How many were noticed.
        count: usize,
        /// Whether that is all of them.
        is_exact: bool,
        /// One of them.
        example: Solution,
    },
    /// The closing line miscounts.
    #[non_exhaustive]
    WrongCount {
        /// Its number.
        said: u64,
        /// The number of answers before it.
        listed: usize,
    },
    /// The closing line answers another question, or contradicts itself.
    #[non_exhaustive]
    WrongClosingLine {
        /// The line that would go with these answers.
        expected: String,
    },
    /// A list does not say that it has ended.
    NoClosingLine,
    /// Another answer or verdict comes after the closing line.
    AfterClosingLine,
    /// The answers are right, but not printed byte for byte as they should be.
    #[non_exhaustive]
    Format {
        /// The first line that differs, from 1.
        line: usize,
        /// How.
        why: String,
        /// Whether a verdict has no drawing of the empty board before it, which is a mistake of its own.
        #[cfg_attr(feature = "serde", serde(skip))]
        lacks_the_board: bool,
    },
    /// The program did not write the file that should hold its answer.
    #[non_exhaustive]
    NoAnswerFile {
        /// The file.
        name: String,
    },
}

impl Finding {
    /// Whether the output could not be read here, so that it is not known to break any rule.
    pub fn is_unreadable(&self) -> bool {
        matches!(self, Self::NoAnswer | Self::Unreadable { .. })
    }

    /// Whether two findings are the same kind of mistake.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Broken { fault: one, .. }, Self::Broken { fault: other, .. }) => {
                one.kind == other.kind
            }
            (
                Self::Format {
                    lacks_the_board: one,
                    ..
                },
                Self::Format {
                    lacks_the_board: other,
                    ..
                },
            ) => one == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAnswer => write!(
                f,
                "no answer: found no drawing of this board and no closing line"
            ),
            Self::Unreadable { answer, why } => write!(f, "answer {answer}: cannot be read: {why}"),
            Self::Broken { answer, fault } => write!(f, "answer {answer}: {fault}"),
            Self::Duplicate { answer, earlier } => {
                write!(f, "answer {answer}: a duplicate of answer {earlier}")
            }
            Self::Missing {
                count, is_exact, ..
            } => {
                let bound = if *is_exact { "" } else { "at least " };
                write!(f, "{bound}{count} answer(s) missing")
            }
            Self::WrongCount { said, listed } => {
                write!(
                    f,
                    "wrong count: the closing line says {said}, but {listed} are listed"
                )
            }
            Self::WrongClosingLine { expected } => {
                write!(f, "wrong closing line: expected {expected}")
            }
            Self::AfterClosingLine => write!(f, "more answers follow the closing line"),
            Self::Format { line, why, .. } => write!(f, "format: line {line}: {why}"),
            Self::NoAnswerFile { name } => write!(f, "no answer: the file {name} was not written"),
            Self::NoClosingLine => write!(f, "the list has no closing line with its count"),
        }
    }
}
