//! Counting.

use std::fmt;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Listing, Run, SolveError};
use crate::engine::{self, Engine, Goal, Undecided};
use crate::puzzle::{Color, Graph, Problem, Rules};

/// How long a search may go on, and how many solutions it may meet, before the frontier takes over.
const TURNS_PER_PLACE: u64 = 10;
const MOST_LISTED: u32 = 20_000;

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

impl Run<'_> {
    /// Counts the solutions, or the paths of one colour.
    pub fn count(&mut self, color: Option<Color>, progress: &dyn Fn(usize, usize)) -> Result<Count, SolveError> {
        let graph = color.map_or_else(|| Graph::new(self.board), |color| Graph::of_one_color(self.board, color));
        let problem = Problem::new(&graph, self.rules.covering(self.rules.covers_board && color.is_none()));
        if engine::refutes(problem, &mut self.stats) {
            return Ok(Count(BigUint::ZERO));
        }
        // Under both rules a board has few solutions, and a search meets them all long before the
        // frontier of a wide board could be tabulated.
        if problem.rules == Rules::FLOW_FREE {
            match self.count_by_search(problem) {
                Err(SolveError::Undecided(Undecided::GaveUp(_))) => {}
                counted => return counted,
            }
        }
        Ok(Count(engine::count(&self.query(problem, Goal::All), &mut self.stats, progress)?))
    }

    fn count_by_search(&mut self, problem: Problem) -> Result<Count, SolveError> {
        let fuel = TURNS_PER_PLACE * problem.graph.place_bound() as u64;
        let mut run = Run { engine: Engine::Auto, budget: self.budget.with_fuel(fuel), ..self.under(self.rules) };
        let mut count = 0;
        let listing = run.search(problem, Goal::All, &mut |_| {
            count += 1;
            if count < MOST_LISTED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        if listing == Listing::Stopped {
            return Err(Undecided::GaveUp("too many to list".to_owned()).into());
        }
        self.stats.merge(run.stats);
        Ok(Count(count.into()))
    }
}
