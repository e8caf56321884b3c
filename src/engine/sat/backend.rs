//! What a SAT solver must offer.

use crate::budget::Budget;
use crate::engine::control::Halt;
use crate::reduce::cnf::Lit;

/// The value of each variable, by its number. Entry 0 is false, and so is any past the end.
pub(super) type Model = Vec<bool>;

pub(super) trait Backend {
    /// May be called between solves.
    fn add_clause(&mut self, clause: &[Lit]);

    /// None if the clauses are unsatisfiable.
    fn solve(&mut self, budget: &Budget) -> Result<Option<Model>, Halt>;
}
