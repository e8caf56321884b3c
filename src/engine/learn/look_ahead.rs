//! What propagation makes of one more decision.

use super::Learner;
use super::trail::{Literal, Reason};
use crate::budget::{Budget, Undecided};
use crate::graph::Graph;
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

    /// Before the search: the graph without the edges that no solution uses, as far as trying each edge both ways
    /// shows. None if that shows that there is no solution.
    pub fn probe(&mut self, budget: &Budget) -> Result<Option<Graph>, Undecided> {
        let mut has_learnt = true;
        while std::mem::take(&mut has_learnt) {
            if !self.assume(&[]) {
                return Ok(None);
            }
            budget.check()?;
            for literal in self
                .open_edges()
                .flat_map(|edge| [edge, !edge])
                .collect::<Vec<_>>()
            {
                if self.trail.is_open(literal.into()) && self.look_ahead(literal).is_none() {
                    has_learnt = true;
                    if !self.assume(&[!literal]) {
                        return Ok(None);
                    }
                }
            }
        }
        let mut graph = self.graph.clone();
        for (edge, [one, other]) in self.graph.edges() {
            if self.trail.is_false(self.encoder.edge(edge).into()) {
                graph.retain_links(one, |next| next != other);
            }
        }
        Ok(Some(graph))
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
