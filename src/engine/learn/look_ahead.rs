//! What propagation makes of one more decision.

use super::Learner;
use super::trail::{Literal, Reason};
use crate::reduce::cnf::Lit;

impl Learner<'_> {
    /// Before the search: takes these edge literals for granted. False if propagation refutes them.
    pub fn assume(&mut self, literals: &[Lit]) -> bool {
        literals
            .iter()
            .for_each(|&literal| self.add_clause(&mut vec![literal.into()]));
        !self.is_exhausted && self.propagate()
    }

    /// The edge variables that are not settled.
    pub fn open_edges(&self) -> impl Iterator<Item = Lit> {
        (1..=self.encoder.edge_count() as i32)
            .map(Lit)
            .filter(|&edge| self.trail.is_open(edge.into()))
    }

    /// The edge variables that `literal` settles, itself included, or none if it fails.
    pub fn look_ahead(&mut self, literal: Lit) -> Option<Vec<usize>> {
        let before = self.trail.literals.len();
        self.trail.decisions.push(before);
        self.trail.assign(Literal::from(literal), Reason::None);
        let holds = self.propagate();
        let variables = self.trail.literals[before..]
            .iter()
            .map(|literal| literal.variable() + 1);
        let edges = variables
            .filter(|&variable| variable <= self.encoder.edge_count())
            .collect();
        self.backtrack(0);
        holds.then_some(edges)
    }
}
