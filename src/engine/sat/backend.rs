//! What a SAT solver must offer.

use crate::budget::Budget;
use crate::engine::control::{Effort, Halt};
use crate::reduce::cnf::Lit;

pub(super) enum Answer {
    /// The value of each variable, by its number. Entry 0 is false.
    Model(Vec<bool>),
    Unsatisfiable,
    Paused,
}

impl Answer {
    pub fn model(true_variables: impl Iterator<Item = usize>) -> Self {
        let mut values = Vec::new();
        for variable in true_variables {
            values.resize(values.len().max(variable + 1), false);
            values[variable] = true;
        }
        Self::Model(values)
    }
}

pub(super) trait Backend {
    /// May be called between solves.
    fn add_clause(&mut self, clause: &[Lit]);

    /// A solver that cannot pause ignores `effort`.
    fn solve(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Answer, Halt>;
}
