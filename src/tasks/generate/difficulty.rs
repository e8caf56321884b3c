//! How hard a puzzle is, measured by the search that it takes.

use std::fmt;

use crate::engine::{Budget, Effort, Order, Racer, Step, Sweep};
use crate::puzzle::{Board, Graph, Problem, Rules, Strictness};
use crate::tasks::SolveError;

/// Counting stops here.
const MOST_GUESSES: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Grade {
    /// Deduction alone solves it.
    Easy,
    /// It takes 1 to 4 guesses.
    Medium,
    /// It takes 5 guesses or more.
    Hard,
}

/// The guesses that a sweep makes to find the solution and rule out any other, by Flow Free's rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Difficulty(u64);

impl Difficulty {
    pub(super) fn of(board: &Board, budget: &Budget) -> Result<Self, SolveError> {
        let graph = Graph::new(board);
        let mut sweep = Sweep::new(Problem::new(&graph, Rules::FLOW_FREE), Strictness::Tight, Order::Conflicts);
        while sweep.nodes() < MOST_GUESSES
            && !matches!(sweep.advance(&mut Effort::new(20_000), budget)?, Step::Finished)
        {
            budget.check()?;
        }
        Ok(Self(sweep.nodes()))
    }

    pub fn grade(self) -> Grade {
        match self.0 {
            0 => Grade::Easy,
            1..5 => Grade::Medium,
            _ => Grade::Hard,
        }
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
