//! What a cross-check finds.

use std::fmt;

use itertools::Itertools;

use crate::budget::Undecided;
use crate::engine::Engine;
use crate::grading::Finding;
use crate::puzzle::{Question, Rules, Solution};
use crate::solve::SolveError;
use crate::sorting::InOrder;

/// A solver under test.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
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
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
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

    pub(crate) fn of_findings(findings: Vec<Finding>) -> Self {
        if findings.is_empty() {
            Self::Agrees
        } else {
            Self::Differs(findings)
        }
    }

    pub(crate) fn of_error(error: SolveError) -> Self {
        match error {
            SolveError::Undecided(reason) => Self::CutOff(reason),
            other => Self::Fails(other.to_string()),
        }
    }

    pub(crate) fn crash(how: impl fmt::Display) -> Self {
        Self::Fails(format!("crashed ({how})"))
    }

    /// The first thing that is wrong, in a line.
    pub(crate) fn headline(&self) -> String {
        match self {
            Self::Agrees => String::new(),
            Self::Differs(findings) => findings.iter().take(1).join(""),
            Self::Fails(why) => why.clone(),
            Self::CutOff(limit) => limit.to_string(),
        }
    }

    /// Once for each kind of mistake in it, with that kind first.
    pub(crate) fn by_kind(&self) -> Vec<Self> {
        let findings = match self {
            Self::Agrees => return Vec::new(),
            Self::Differs(findings) => findings,
            _ => return vec![self.clone()],
        };
        let mut kinds: Vec<&Finding> = Vec::new();
        for finding in findings {
            if !kinds.iter().any(|kind| kind.is_like(finding)) {
                kinds.push(finding);
            }
        }
        let led_by = |kind: &Finding| {
            let is_other = |finding: &Finding| !finding.is_like(kind);
            Self::Differs(findings.iter().cloned().in_order_of(is_other).collect())
        };
        kinds.into_iter().map(led_by).collect()
    }

    /// Whether both show the same kind of mistake first.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Differs(one), Self::Differs(other)) => one[0].is_like(&other[0]),
            (Self::CutOff(one), Self::CutOff(other)) => one == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// This outcome, led by the kind of mistake that `original` showed first, if it has that kind.
    pub(crate) fn repeating(&self, original: &Self) -> Option<Self> {
        self.by_kind()
            .into_iter()
            .find(|outcome| outcome.is_like(original))
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agrees => f.write_str("agrees"),
            Self::CutOff(reason) => write!(f, "is cut off: {reason}"),
            _ => write!(f, "is wrong: {}", self.headline()),
        }
    }
}

/// What the contestants are held against. Each solution in it has passed
/// [`Board::check`](crate::Board::check).
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Reference {
    /// Every answer, sorted.
    Set(Vec<Solution>),
    /// One answer or none: there are too many to compare, or only verdicts were asked for.
    Verdict(Option<Solution>),
}

impl Reference {
    pub(super) fn answers(&self) -> &[Solution] {
        match self {
            Self::Set(all) => all,
            Self::Verdict(found) => found.as_slice(),
        }
    }
}

/// One question put to one contestant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Trial {
    /// Who was asked.
    pub contestant: Contestant,
    /// What for.
    pub question: Question,
    /// How it fared.
    pub outcome: Outcome,
}

/// Every contestant on one board under one set of rules, for its solutions or for some paths.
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
    /// How each contestant fared in its worst trial. One that could be asked nothing is left out.
    pub outcomes: Vec<(Contestant, Outcome)>,
    /// What the reference answers. [`Question::AllSolutions`] takes in the question for one.
    pub question: Question,
    /// Each question that was put.
    pub trials: Vec<Trial>,
}
