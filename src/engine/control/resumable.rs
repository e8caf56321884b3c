//! Searches that can stop and go on. Their work is counted, not timed, so that a run repeats exactly.

use super::{Halt, Stats};
use crate::budget::Budget;
use crate::graph::Routes;

/// What is left of a turn, in units of about 20 ns.
pub(crate) struct Effort(u64);

impl Effort {
    pub fn new(units: u64) -> Self {
        Self(units)
    }

    pub fn left(&self) -> u64 {
        self.0
    }

    /// Pays off what it can of `debt`, and returns whether any effort is left.
    pub fn repay(&mut self, debt: &mut u64) -> bool {
        let paid = self.0.min(*debt);
        (*debt, self.0) = (*debt - paid, self.0 - paid);
        self.0 > 0
    }

    pub fn spend(&mut self, units: u64) {
        self.0 = self.0.saturating_sub(units);
    }
}

pub(crate) enum Step {
    Found(Routes),
    Paused,
    /// There is nothing more within this search's reach.
    Finished,
}

/// A search that can stop and go on. One that fails for want of memory leaves the race to the others.
pub(crate) trait Resumable {
    fn advance(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Step, Halt>;

    /// A rough guess at the work that it has left, if it can make one.
    fn work_left(&self) -> Option<f64> {
        None
    }

    fn report(&self, stats: &mut Stats);

    /// Is told of the latest solution that was reported, before each turn.
    fn hear(&mut self, _routes: &Routes) {}

    /// May take the latest way to join the pairs that some search has found, which covers too little.
    fn adopt(&mut self, _connection: &mut Option<Routes>) {}

    /// Whether it has all the solutions that are left at hand.
    fn has_no_dead_end(&self) -> bool {
        false
    }
}
