//! What propagation makes of one more decision.

use itertools::Itertools;

use super::Learner;
use super::trail::{Literal, Reason};
use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::{EDGES_FOR_A_SOLVER, TURN};
use crate::engine::control::{Effort, Query};
use crate::graph::{Edge, EdgeSet, Settled, Strictness};
use crate::reduce::cnf::Lit;

/// What a reduction of the query need not encode. None if there is no solution.
pub(crate) fn presolve(
    query: &Query,
    strictness: Strictness,
) -> Result<Option<Settled>, Undecided> {
    let left = if query.may_probe() {
        EDGES_FOR_A_SOLVER
    } else {
        usize::MAX
    };
    Learner::new(query.problem, strictness, &query.budget)?.probe(left, &query.budget)
}

impl Learner<'_> {
    /// Before the search: takes these edge literals for granted. False if propagation refutes them.
    pub fn assume(&mut self, literals: &[Lit]) -> bool {
        literals
            .iter()
            .for_each(|&literal| self.add_clause(&mut vec![literal.into()]));
        !self.is_exhausted && self.propagate()
    }

    /// The edges of a solution that uses and shuns `edges` as they say, if there is one.
    pub fn holding(
        mut self,
        edges: &[(Edge, bool)],
        budget: &Budget,
    ) -> Result<Option<EdgeSet>, Undecided> {
        let literal = |&(edge, is_on)| {
            if is_on {
                self.encoder.edge(edge)
            } else {
                !self.encoder.edge(edge)
            }
        };
        self.is_exhausted |= !self.assume(&edges.iter().map(literal).collect_vec());
        while !self.is_exhausted {
            budget.check()?;
            if let found @ Some(_) = self.search(&mut Effort::new(TURN)) {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// The edge variables that are not settled.
    pub fn open_edges(&self) -> impl Iterator<Item = Lit> {
        (1..=self.encoder.edge_count() as i32)
            .map(Lit)
            .filter(|&edge| self.trail.is_open(edge.into()))
    }

    /// Before the search: what trying each edge both ways settles, until at most `left` edges are open.
    /// None if that shows that there is no solution.
    pub fn probe(&mut self, left: usize, budget: &Budget) -> Result<Option<Settled>, Undecided> {
        if !self.assume(&[]) {
            return Ok(None);
        }
        let mut open = self.open_edges().count();
        let mut has_learnt = true;
        while std::mem::take(&mut has_learnt) {
            // What follows from a literal that holds up is unlikely to fail, and cannot in the last round.
            let mut holds_up = vec![false; 2 * self.encoder.variable_count()];
            let edges = self.open_edges().collect_vec();
            for (count, lit) in edges.iter().flat_map(|&edge| [edge, !edge]).enumerate() {
                budget.check_at(count)?;
                let (literal, known) = (Literal::from(lit), self.trail.literals.len());
                if open <= left
                    || !self.trail.is_open(literal)
                    || holds_up[literal.index()]
                    || self.suppose(literal, |next| holds_up[next.index()] = true)
                {
                    continue;
                } else if !self.assume(&[!lit]) {
                    return Ok(None);
                }
                has_learnt = true;
                let news = self.trail.literals[known..].iter();
                open -= news
                    .filter(|new| new.variable() < self.encoder.edge_count())
                    .count();
            }
        }
        Ok(Some(Settled::new(self.graph, |edge| {
            let literal = self.encoder.edge(edge).into();
            (!self.trail.is_open(literal)).then(|| self.trail.is_true(literal))
        })))
    }

    /// Whether propagation finds no fault with `literal`. If so, `visit` sees all that follows from it.
    fn suppose(&mut self, literal: Literal, visit: impl FnMut(Literal)) -> bool {
        let before = self.trail.literals.len();
        self.trail.decisions.push(before);
        self.trail.assign(literal, Reason::None);
        let holds = self.propagate();
        if holds {
            self.trail.literals[before..]
                .iter()
                .copied()
                .for_each(visit);
        }
        self.backtrack(0);
        self.conflict.clear();
        holds
    }

    /// How many variables `literal` settles, itself included, or 0 if it fails.
    pub fn look_ahead(&mut self, literal: Lit) -> usize {
        let mut count = 0;
        self.suppose(literal.into(), |_| count += 1);
        count
    }
}
