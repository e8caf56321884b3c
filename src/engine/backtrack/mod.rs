//! The reference engine: try every path of the first colour, and for each, solve the rest.
//!
//! It is written to be read. Its memory is one partial solution, however many answers there are.

use crate::budget::Budget;
use crate::engine::control::{Halt, Query, Sink, Stats};
use crate::graph::{Place, Problem, Routes};
use crate::puzzle::Color;

/// How many places are looked at between checks of the budget.
const CHECK_EVERY: usize = 1 << 14;

type Then<'t, 'a> = dyn FnMut(&mut Search<'a>) -> Result<(), Halt> + 't;

pub(super) fn search(query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    query.recursing(|| {
        let mut search = Search::new(query.problem, &query.budget);
        let result = search.assemble(0, sink);
        stats.add("nodes", search.nodes);
        result
    })
}

/// Calls `visit` with `routes` and each path for `color` that the others leave room for. Cover does not apply.
pub(crate) fn for_each_path(
    query: &Query,
    routes: &Routes,
    color: Color,
    visit: &mut (dyn FnMut(&Routes) -> Result<(), Halt> + Send),
) -> Result<(), Halt> {
    query.budget.check()?;
    query.recursing(|| {
        let graph = query.problem.graph;
        let mut search = Search::new(query.problem, &query.budget);
        for other in graph.colors().filter(|&other| other != color) {
            search.routes[other.index()].clone_from(&routes[other.index()]);
            routes[other.index()]
                .iter()
                .for_each(|place| search.owner[place.index()] = Some(other));
        }
        search.extend(color, graph.terminals(color)[0], &mut |search| {
            visit(&search.routes)
        })
    })
}

struct Search<'a> {
    problem: Problem<'a>,
    budget: &'a Budget,
    /// The colour whose path is on each place.
    owner: Vec<Option<Color>>,
    routes: Routes,
    nodes: u64,
    unchecked_work: usize,
}

impl<'a> Search<'a> {
    fn new(problem: Problem<'a>, budget: &'a Budget) -> Self {
        let graph = problem.graph;
        let owner = vec![None; graph.place_bound()];
        let routes = vec![Vec::new(); graph.colors().len()];
        Self {
            problem,
            budget,
            owner,
            routes,
            nodes: 0,
            unchecked_work: 0,
        }
    }

    /// Finds every way to route the colours after the first `done`.
    fn assemble(&mut self, done: usize, sink: &mut Sink) -> Result<(), Halt> {
        let graph = self.problem.graph;
        if !self.can_finish(done)? {
            return Ok(());
        }
        match graph.colors().nth(done) {
            None => sink(self.routes.clone()),
            Some(color) => self.extend(color, graph.terminals(color)[0], &mut |search| {
                search.assemble(done + 1, sink)
            }),
        }
    }

    /// Adds `place` to the path of `color`, and calls `then` on every way to finish that path.
    fn extend(&mut self, color: Color, place: Place, then: &mut Then<'_, 'a>) -> Result<(), Halt> {
        let graph = self.problem.graph;
        self.nodes += 1;
        self.spend(1)?;
        self.owner[place.index()] = Some(color);
        self.routes[color.index()].push(place);
        let target = graph.terminals(color)[1];
        if place == target {
            then(self)?;
        } else {
            let mut steps: Vec<Place> = graph
                .neighbors(place)
                .filter(|&next| self.may_enter(color, next))
                .collect();
            if steps.len() > 1 {
                self.spend(graph.place_bound())?;
                let reachable = self.flood(target, |next| self.may_enter(color, next));
                steps.retain(|next| reachable[next.index()]);
                steps.sort_by_key(|&next| graph.distance(next, target));
            }
            for next in steps {
                self.extend(color, next, then)?;
            }
        }
        self.routes[color.index()].pop();
        self.owner[place.index()] = None;
        Ok(())
    }

    /// Whether the path of `color` may still use `place`, next or later.
    fn may_enter(&self, color: Color, place: Place) -> bool {
        let graph = self.problem.graph;
        let is_own = |other: Place| self.owner[other.index()] == Some(color);
        let head = self.routes[color.index()].last();
        let would_touch = || {
            graph
                .neighbors(place)
                .any(|next| is_own(next) && Some(&next) != head)
        };
        self.owner[place.index()].is_none()
            && graph
                .terminal_color(place)
                .is_none_or(|owner| owner == color)
            && !graph.twin(place).is_some_and(is_own)
            && !(self.problem.rules.forbids_zigzags() && would_touch())
    }

    /// Whether each colour still to come can join its ends, and between them reach all that must
    /// be covered. With no colour to come, this says whether the board is solved.
    fn can_finish(&mut self, done: usize) -> Result<bool, Halt> {
        let graph = self.problem.graph;
        let mut coverable: Vec<bool> = self.owner.iter().map(Option::is_some).collect();
        for color in graph.colors().skip(done) {
            let [start, target] = graph.terminals(color);
            self.spend(graph.place_bound())?;
            let reachable = self.flood(target, |next| self.owner[next.index()].is_none());
            if !reachable[start.index()] {
                return Ok(false);
            }
            coverable
                .iter_mut()
                .zip(reachable)
                .for_each(|(known, reached)| *known |= reached);
        }
        Ok(graph
            .places()
            .all(|place| coverable[place.index()] || !self.problem.must_use(place)))
    }

    /// The places that can be reached from the terminal `source` over free places, passing no terminal.
    fn flood(&self, source: Place, is_free: impl Fn(Place) -> bool) -> Vec<bool> {
        let graph = self.problem.graph;
        let mut reached = vec![false; graph.place_bound()];
        let mut stack = vec![source];
        while let Some(place) = stack.pop() {
            if !reached[place.index()] && is_free(place) {
                reached[place.index()] = true;
                if place == source || graph.terminal_color(place).is_none() {
                    stack.extend(graph.neighbors(place).filter(|next| !reached[next.index()]));
                }
            }
        }
        reached
    }

    fn spend(&mut self, work: usize) -> Result<(), Halt> {
        self.unchecked_work += work;
        if self.unchecked_work >= CHECK_EVERY {
            self.unchecked_work = 0;
            self.budget.check()?;
        }
        Ok(())
    }
}
