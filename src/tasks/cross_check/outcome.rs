//! What a cross-check finds.

use std::fmt;

use itertools::Itertools;

use crate::budget::Undecided;
use crate::engine::Engine;
use crate::puzzle::{Rules, Solution};
use crate::tasks::Finding;

/// A solver under test.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Contestant {
    /// One of flowsat's engines.
    Engine(Engine),
    /// The dynamic programme behind [`Solver::count`](crate::Solver::count).
    Counter,
    /// A program by its command, or a function by the name that it was given.
    Outsider(String),
}

impl fmt::Display for Contestant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Engine(engine) => engine.fmt(f),
            Self::Counter => f.write_str("count"),
            Self::Outsider(name) => f.write_str(name),
        }
    }
}

/// How one contestant fared on one board. It displays as a predicate, such as `agrees`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Outcome {
    /// It found what the reference did.
    Agrees,
    /// Its answers have these faults, of which there is at least one.
    Differs(Vec<Finding>),
    /// It contradicted the reference without a list to point into, crashed, or failed the built-in check.
    Fails(String),
    /// It reached a limit, or said that it gave up.
    CutOff(Undecided),
}

impl Outcome {
    /// Whether it differs or fails.
    pub fn is_wrong(&self) -> bool {
        matches!(self, Self::Differs(_) | Self::Fails(_))
    }

    /// Whether this shows the mistake that `original` showed first.
    pub(super) fn repeats(&self, original: &Self) -> bool {
        match (self, original) {
            (Self::Differs(findings), Self::Differs(original)) => {
                findings.iter().any(|finding| finding.is_like(&original[0]))
            }
            (Self::Fails(_), Self::Fails(_)) => true,
            _ => false,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agrees => f.write_str("agrees"),
            Self::CutOff(reason) => write!(f, "is cut off: {reason}"),
            Self::Differs(findings) => {
                write!(f, "is wrong: {}", findings.iter().take(1).format(""))
            }
            Self::Fails(why) => write!(f, "is wrong: {why}"),
        }
    }
}

/// What the contestants are held against. Each solution in it has passed
/// [`Board::check`](crate::Board::check).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Reference {
    /// Every solution, sorted.
    Set(Vec<Solution>),
    /// One solution or none: there are too many to compare, or only verdicts were asked for.
    Verdict(Option<Solution>),
}

/// Every contestant on one board under one set of rules.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Comparison {
    /// The rules.
    pub rules: Rules,
    /// The engine that gave the reference.
    pub referee: Engine,
    /// What it found.
    pub reference: Reference,
    /// How each contestant fared.
    pub outcomes: Vec<(Contestant, Outcome)>,
}
