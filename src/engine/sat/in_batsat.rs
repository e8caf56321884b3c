//! batsat, which can pause and so can share a thread with other searches.

use std::cell::Cell;

use batsat::{Callbacks, SolverInterface, lbool};

use super::backend::{Answer, Backend};
use crate::budget::Budget;
use crate::engine::control::{Effort, Halt};
use crate::reduce::cnf::Lit;

/// The work of adding one clause or propagating one literal, in the race's units.
const WORK_PER_STEP: u64 = 4;

/// Stops the solver after a number of conflicts, or when the budget ends.
struct Brake {
    conflicts_left: u64,
    budget: Budget,
    polls: Cell<u32>,
    expired: Cell<bool>,
}

impl Callbacks for Brake {
    fn on_new_clause(&mut self, _: &[batsat::Lit], _: batsat::ClauseKind) {
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
    }

    fn stop(&self) -> bool {
        self.polls.set(self.polls.get().wrapping_add(1));
        if self.polls.get().is_multiple_of(64) && self.budget.check().is_err() {
            self.expired.set(true);
        }
        self.conflicts_left == 0 || self.expired.get()
    }
}

pub(super) struct Batsat {
    solver: batsat::Solver<Brake>,
    buffer: Vec<batsat::Lit>,
    /// Conflicts in the next run. Each run starts its restarts afresh, so runs are long and grow.
    stint: u64,
    /// Work done beyond the turns given so far.
    debt: u64,
}

impl Batsat {
    pub fn new(budget: &Budget) -> Self {
        let brake = Brake {
            conflicts_left: 0,
            budget: budget.clone(),
            polls: Cell::new(0),
            expired: Cell::new(false),
        };
        Self {
            solver: batsat::Solver::new(batsat::SolverOpts::default(), brake),
            buffer: Vec::new(),
            stint: 500,
            debt: 0,
        }
    }
}

impl Backend for Batsat {
    fn add_clause(&mut self, clause: &[Lit]) {
        let convert = |literal: &Lit| {
            batsat::Lit::new(
                self.solver.var_of_int(literal.variable() as u32 - 1),
                literal.is_positive(),
            )
        };
        self.buffer.clear();
        self.buffer.extend(clause.iter().map(convert));
        self.solver.add_clause_reuse(&mut self.buffer);
        self.debt += WORK_PER_STEP;
    }

    fn solve(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Answer, Halt> {
        if !effort.repay(&mut self.debt) {
            return Ok(Answer::Paused);
        }
        self.solver.cb_mut().conflicts_left = self.stint;
        let before = self.solver.num_propagations();
        let result = self.solver.solve_limited(&[]);
        self.debt += (self.solver.num_propagations() - before + u64::from(self.solver.num_vars()))
            * WORK_PER_STEP;
        if result == lbool::TRUE {
            let values = (1..).zip(self.solver.get_model());
            Ok(Answer::model(
                values
                    .filter(|(_, value)| **value == lbool::TRUE)
                    .map(|(variable, _)| variable),
            ))
        } else if result == lbool::FALSE {
            Ok(Answer::Unsatisfiable)
        } else {
            self.solver.cb_mut().expired.set(false);
            self.stint += self.stint / 4;
            budget.check()?;
            Ok(Answer::Paused)
        }
    }
}
