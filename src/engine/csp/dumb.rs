//! The baseline: variables and values in random order, and no look-ahead.

use fastrand::Rng;

use super::{Value, realize, values};
use crate::engine::control::{Halt, Query, Sink, Stats};
use crate::graph::Place;

pub(in crate::engine) fn search(
    query: &Query,
    stats: &mut Stats,
    sink: &mut Sink,
) -> Result<(), Halt> {
    let graph = query.problem.graph;
    let mut search = Search {
        query,
        random: Rng::with_seed(query.settings.seed),
        assigned: vec![None; graph.place_bound()],
        attempts: 0,
    };
    let mut variables = Vec::new();
    for place in graph.places() {
        match graph.terminal_color(place) {
            Some(color) => search.assigned[place.index()] = Some(Some(color)),
            None => variables.push(place),
        }
    }
    search.random.shuffle(&mut variables);
    let result = query.recursing(|| search.assign(&variables, sink));
    stats.add("attempts", search.attempts);
    result
}

struct Search<'a> {
    query: &'a Query<'a>,
    random: Rng,
    assigned: Vec<Option<Value>>,
    attempts: u64,
}

impl Search<'_> {
    fn assign(&mut self, variables: &[Place], sink: &mut Sink) -> Result<(), Halt> {
        let graph = self.query.problem.graph;
        let Some((&place, rest)) = variables.split_first() else {
            return realize(
                self.query,
                |place| self.assigned[place.index()].flatten(),
                sink,
            );
        };
        let mut values: Vec<Value> = values(self.query.problem, place).collect();
        self.random.shuffle(&mut values);
        for value in values {
            self.attempts += 1;
            if self.attempts.is_multiple_of(1024) {
                self.query.budget.check()?;
            }
            self.assigned[place.index()] = Some(value);
            if graph
                .neighbors(place)
                .chain([place])
                .all(|near| self.is_consistent(near))
            {
                self.assign(rest, sink)?;
            }
        }
        self.assigned[place.index()] = None;
        Ok(())
    }

    /// Whether the values assigned so far leave the constraints of `place` unbroken.
    fn is_consistent(&self, place: Place) -> bool {
        let (graph, rules) = (self.query.problem.graph, self.query.problem.rules);
        let own @ Some(Some(_)) = self.assigned[place.index()] else {
            return true;
        };
        let count = |wanted| {
            graph
                .neighbors(place)
                .filter(|next| self.assigned[next.index()] == wanted)
                .count()
        };
        let (alike, needed) = (count(own), graph.path_degree(place));
        alike + count(None) >= needed
            && (alike <= needed || !rules.forbids_zigzags())
            && graph
                .twin(place)
                .is_none_or(|twin| self.assigned[twin.index()] != own)
    }
}
