//! The informed search: most constrained variable first, likeliest value first, and full
//! propagation after each assignment.

use std::cmp::Reverse;

use super::domains::Domains;
use super::{Value, realize};
use crate::engine::control::{Halt, Query, Sink, Stats};
use crate::graph::Place;

pub(in crate::engine) fn search(
    query: &Query,
    stats: &mut Stats,
    sink: &mut Sink,
) -> Result<(), Halt> {
    let graph = query.problem.graph;
    let domains = Domains::new(query.problem, &query.budget)?;
    let mut search = Search {
        query,
        domains,
        failures: vec![1; graph.place_bound()],
        attempts: 0,
        guesses: 0,
    };
    let variables = graph.places().count() - 2 * graph.colors().len();
    let result = query.recursing(|| search.descend(variables, sink));
    stats.add("attempts", search.attempts);
    stats.add("guesses", search.guesses);
    result
}

struct Search<'a> {
    query: &'a Query<'a>,
    domains: Domains<'a>,
    /// How often each place has been the scene of a failure, plus one.
    failures: Vec<u64>,
    /// Every value given to a variable, whether guessed or the only one left.
    attempts: u64,
    guesses: u64,
}

impl Search<'_> {
    /// Propagates and searches on. `unassigned` variables have not been counted as attempts yet.
    fn descend(&mut self, mut unassigned: usize, sink: &mut Sink) -> Result<(), Halt> {
        let graph = self.query.problem.graph;
        while self.domains.propagate(&self.query.budget)? {
            let open = graph.places().filter(|&place| self.domains.size(place) > 1);
            let still_open = open.clone().count();
            self.attempts += (unassigned - still_open) as u64;
            unassigned = still_open;
            let Some(place) = open.min_by(|&a, &b| self.freedom(a).total_cmp(&self.freedom(b)))
            else {
                return realize(
                    self.query,
                    |place| self.domains.values(place).next().flatten(),
                    sink,
                );
            };
            let value = self.likeliest(place);
            self.attempts += 1;
            self.guesses += 1;
            let mark = self.domains.mark();
            self.domains.fix(place, value);
            self.descend(unassigned - 1, sink)?;
            self.domains.undo(mark);
            self.failures[place.index()] += 1;
            self.domains.remove(place, value);
        }
        if let Some(place) = self.domains.wiped_out {
            self.failures[place.index()] += 1;
        }
        Ok(())
    }

    /// Small for a place with few values, few open neighbours and a history of failure.
    fn freedom(&self, place: Place) -> f64 {
        let graph = self.query.problem.graph;
        let open = graph
            .neighbors(place)
            .filter(|&next| self.domains.size(next) > 1)
            .count();
        f64::from(self.domains.size(place)) * (1 + open) as f64
            / self.failures[place.index()] as f64
    }

    /// The colour that most neighbours have, and that has the fewest other ways to go on.
    fn likeliest(&self, place: Place) -> Value {
        let graph = self.query.problem.graph;
        let promise = |value: &Value| {
            let support = |next: Place| {
                if self.domains.allows(next, *value) {
                    60 / self.domains.size(next)
                } else {
                    0
                }
            };
            Reverse(graph.neighbors(place).map(support).sum::<u32>())
        };
        self.domains.values(place).min_by_key(promise).flatten()
    }
}
