//! Unit propagation, so that a solver never sees what is already forced.

use super::{Clauses, Lit};
use crate::budget::{Budget, Undecided};

/// The values that are known, by variable.
pub(crate) struct Values(Vec<Option<bool>>);

impl Values {
    /// Everything that unit propagation forces, or none if it refutes the clauses.
    pub fn forced_by(
        clauses: &Clauses,
        variable_count: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Undecided> {
        let code = |literal: Lit| 2 * literal.variable() + usize::from(literal.is_positive());
        // The clauses that hold each literal, in one array.
        let mut starts = vec![0; 2 * variable_count + 3];
        for &literal in &clauses.values {
            starts[code(literal)] += 1;
        }
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut holders = vec![0u32; clauses.values.len()];
        for (index, clause) in (0..).zip(clauses.iter()) {
            budget.check_at(index as usize)?;
            for &literal in clause {
                starts[code(literal)] -= 1;
                holders[starts[code(literal)]] = index;
            }
        }
        let mut values = Self(vec![None; variable_count + 1]);
        let mut pending: Vec<u32> = (0..)
            .zip(clauses.iter())
            .filter(|(_, clause)| clause.len() < 2)
            .map(|(index, _)| index)
            .collect();
        for step in 0.. {
            budget.check_at(step)?;
            let Some(index) = pending.pop() else { break };
            let mut alive = clauses
                .get(index as usize)
                .iter()
                .filter(|&&literal| values.of(literal) != Some(false));
            let Some(&unit) = alive.next() else {
                return Ok(None);
            };
            if alive.next().is_none() && values.of(unit).is_none() {
                values.0[unit.variable()] = Some(unit.is_positive());
                pending.extend(&holders[starts[code(!unit)]..starts[code(!unit) + 1]]);
            }
        }
        Ok(Some(values))
    }

    pub fn of(&self, literal: Lit) -> Option<bool> {
        self.0[literal.variable()].map(|value| value == literal.is_positive())
    }
}
