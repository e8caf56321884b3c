//! How hard a puzzle is, measured by the search that it takes.

use std::fmt;

use crate::budget::Budget;
use crate::engine::control::{Effort, Resumable, Step};
use crate::engine::{Order, Sweep};
use crate::graph::{Graph, Problem, Strictness};
use crate::puzzle::{Board, Rules};
use crate::tasks::SolveError;

/// Counting stops here.
const MOST_GUESSES: u64 = 100_000;

/// A class of [`Difficulty`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Grade {
    /// Deduction alone solves it.
    Easy,
    /// It takes 1 to 4 guesses.
    Medium,
    /// It takes 5 guesses or more.
    Hard,
}

/// The guesses that a sweep makes to find the solution and rule out any other, by Flow Free's rules.
/// It measures this solver, and has not been calibrated against people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difficulty(u64);

impl Difficulty {
    pub(super) fn of(board: &Board, budget: &Budget) -> Result<Self, SolveError> {
        let graph = Graph::new(board);
        let mut sweep = Sweep::new(
            Problem::new(&graph, Rules::FLOW_FREE),
            Strictness::Tight,
            Order::Conflicts,
        );
        while sweep.nodes() < MOST_GUESSES
            && !matches!(
                sweep.advance(&mut Effort::new(20_000), budget)?,
                Step::Finished
            )
        {
            budget.check()?;
        }
        Ok(Self(sweep.nodes()))
    }

    /// The class that it falls in.
    pub fn grade(self) -> Grade {
        match self.0 {
            0 => Grade::Easy,
            1..5 => Grade::Medium,
            _ => Grade::Hard,
        }
    }
}

/// As its grade, since the measure behind that may change.
#[cfg(feature = "serde")]
impl serde::Serialize for Difficulty {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.grade().serialize(serializer)
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let grade = match self.grade() {
            Grade::Easy => "easy",
            Grade::Medium => "medium",
            Grade::Hard => "hard",
        };
        write!(f, "{grade} (guesses: {})", self.0)
    }
}
