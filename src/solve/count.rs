//! Counting.

use std::fmt;

use num_bigint::BigUint;

use super::run::continue_if;
use super::{Listing, Run, SolveError, Solver};
use crate::budget::Undecided;
use crate::engine::control::Goal;
use crate::engine::{Arguments, BracketPlan, Engine, count_solutions, refutes};
use crate::graph::{Graph, Problem};
use crate::puzzle::{Board, Color};

/// Under both rules `count` first lists, for this many turns a place and up to this many solutions.
/// More suits wide boards with few solutions, and is wasted where the frontier must do it anyway.
const LISTING_TURNS_PER_PLACE: u64 = 10;
const MOST_LISTED_TO_COUNT: u32 = 20_000;

/// A number of solutions, of any size. It displays in decimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0).try_into().ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// As a string of digits, since few readers of JSON hold a large number exactly.
#[cfg(feature = "serde")]
impl serde::Serialize for Count {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Solver {
    /// The number of solutions, found without listing them.
    pub fn count(&self, board: &Board) -> Result<Count, SolveError> {
        self.ask(board, |run| run.count(None))
    }

    /// The number of [`paths`](Self::paths) of one colour, found without listing them.
    ///
    /// ```
    /// # use flowsat::{Board, Rules, Solver};
    /// let board: Board = "A..\n...\n..A".parse()?;
    /// assert_eq!(Solver::new(Rules::NUMBERLINK).count_paths(&board, board.color("A").unwrap())?.to_u128(), Some(12));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If `color` is not one of the board's.
    pub fn count_paths(&self, board: &Board, color: Color) -> Result<Count, SolveError> {
        board.assert_has(color);
        self.ask(board, |run| run.count(Some(color)))
    }
}

impl Run<'_> {
    /// Counts the solutions, or the paths of one colour.
    fn count(&mut self, color: Option<Color>) -> Result<Count, SolveError> {
        let (graph, rules) = match color {
            None => (Graph::new(self.board), self.rules),
            Some(color) => (
                Graph::of_one_color(self.board, color),
                self.rules.covering(false),
            ),
        };
        let problem = Problem::new(&graph, rules);
        if refutes(problem, Arguments::All, &self.budget, &mut self.stats)? {
            return Ok(Count(BigUint::ZERO));
        }
        // Under both rules a board has few solutions, and a search meets them all long before the
        // frontier of a wide board could be tabulated.
        if problem.rules.admit_only_tight_solutions() {
            match self.count_by_search(problem) {
                Err(SolveError::Undecided(Undecided::GaveUp(_))) => {}
                counted => return counted,
            }
        }
        let query = self.query(problem, Goal::All);
        match BracketPlan::worthwhile(problem).map(|plan| plan.count(&query, &mut self.stats)) {
            None | Some(Err(Undecided::Memory)) => {
                Ok(Count(count_solutions(&query, &mut self.stats)?))
            }
            Some(count) => Ok(Count(count?)),
        }
    }

    fn count_by_search(&mut self, problem: Problem) -> Result<Count, SolveError> {
        let fuel = LISTING_TURNS_PER_PLACE * problem.graph.place_bound() as u64;
        let mut run = Run {
            engine: Engine::Auto,
            budget: self.budget.with_fuel(fuel),
            ..self.under(self.rules)
        };
        let mut count = 0;
        let listing = run.search(problem, Goal::All, &mut |_| {
            count += 1;
            continue_if(count < MOST_LISTED_TO_COUNT)
        })?;
        if listing == Listing::Stopped {
            return Err(Undecided::GaveUp("too many to list".to_owned()).into());
        }
        self.stats.merge(run.stats);
        Ok(Count(count.into()))
    }
}
