//! Counting.

use std::fmt;

use num_bigint::BigUint;

use super::{Run, SolveError};
use crate::engine::{self, Effort, Goal, Order, Racer, Step, Sweep};
use crate::puzzle::{Color, Graph, Problem, Rules, Strictness};

/// The work for each place that a sweep may do before the frontier takes over.
const SWEEP_EFFORT: u64 = 4000;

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
        if problem.rules == Rules::FLOW_FREE
            && let Some(count) = self.count_by_sweep(problem)?
        {
            return Ok(Count(count.into()));
        }
        Ok(Count(engine::count(&self.query(problem, Goal::All), &mut self.stats, progress)?))
    }

    /// Under both rules a board has few solutions, and a sweep meets them all long before the
    /// frontier of a wide board could be tabulated.
    fn count_by_sweep(&mut self, problem: Problem) -> Result<Option<u64>, SolveError> {
        let places = problem.graph.place_bound();
        self.budget.reserve(places * Sweep::BYTES_PER_PLACE)?;
        let mut sweep = Sweep::new(problem, Strictness::Tight, Order::Conflicts);
        let mut count = 0;
        for _ in 0..places {
            let mut effort = Effort::new(SWEEP_EFFORT);
            while effort.left() > 0 {
                self.budget.check()?;
                match sweep.advance(&mut effort, &self.budget)? {
                    Step::Found(_) => count += 1,
                    Step::Paused => break,
                    Step::Finished => {
                        self.stats.set_method("sweep");
                        sweep.report(&mut self.stats);
                        return Ok(Some(count));
                    }
                }
            }
        }
        Ok(None)
    }
}
