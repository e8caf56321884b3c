//! Negotiated routing, for boards that need no cover: each colour takes its cheapest path, and
//! places that several colours want grow dearer until none is shared. It proves nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use crate::budget::Budget;
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::graph::{Graph, Place, Routes};
use crate::puzzle::Color;

/// The cost of a step to a place that nobody else wants.
const STEP: u64 = 16;

#[derive(Clone, Copy)]
struct Visit {
    /// The search that reached the place last.
    search: u32,
    cost: u64,
    from: Place,
}

pub(in crate::engine) struct Router<'a> {
    graph: &'a Graph,
    random: Rng,
    routes: Routes,
    /// The number of routes on each place.
    load: Vec<u32>,
    /// What each place costs for having been contested.
    history: Vec<u32>,
    visits: Vec<Visit>,
    searches: u32,
    /// The colours still to route in this round.
    pending: Vec<Color>,
    round: u64,
    /// The round at which to forget everything and start again.
    patience: u64,
    total_rounds: u64,
}

impl<'a> Router<'a> {
    pub fn new(graph: &'a Graph, seed: u64) -> Self {
        let places = graph.place_bound();
        Self {
            graph,
            random: Rng::with_seed(seed),
            routes: vec![Vec::new(); graph.colors().len()],
            load: vec![0; places],
            history: vec![0; places],
            visits: vec![
                Visit {
                    search: 0,
                    cost: 0,
                    from: Place(0)
                };
                places
            ],
            searches: 0,
            pending: graph.colors().collect(),
            round: 0,
            patience: 64,
            total_rounds: 0,
        }
    }

    /// Starts again from random costs, so that the next routing differs.
    fn restart(&mut self) {
        self.history.fill_with(|| self.random.u32(..STEP as u32));
        self.routes.iter_mut().for_each(Vec::clear);
        self.load.fill(0);
        self.round = 0;
    }

    /// Gives `color` its cheapest path by A*, and returns the work done, or none if there is no path.
    fn reroute(&mut self, color: Color) -> Option<u64> {
        let graph = self.graph;
        let [start, target] = graph.terminals(color);
        self.routes[color.index()]
            .drain(..)
            .for_each(|place| self.load[place.index()] -= 1);
        self.searches = self.searches.checked_add(1)?;
        let search = self.searches;
        let pressure = 4 + self.round / 4;
        self.visits[target.index()] = Visit {
            search,
            cost: 0,
            from: target,
        };
        // Among equal estimates the furthest advanced goes first, so open ground is not flooded.
        let mut queue = BinaryHeap::from([(Reverse(0), 0, target)]);
        let mut work = 0;
        loop {
            let (_, cost, place) = queue.pop()?;
            if place == start {
                break;
            } else if cost > self.visits[place.index()].cost {
                continue;
            }
            work += 3;
            for next in graph
                .neighbors(place)
                .filter(|&next| next == start || graph.terminal_color(next).is_none())
            {
                let base = STEP + u64::from(self.history[next.index()]);
                let cost = cost + base + base * pressure * u64::from(self.load[next.index()]) / 8;
                let visit = &mut self.visits[next.index()];
                if visit.search != search || cost < visit.cost {
                    *visit = Visit {
                        search,
                        cost,
                        from: place,
                    };
                    queue.push((
                        Reverse(cost + STEP * u64::from(graph.distance(next, start))),
                        cost,
                        next,
                    ));
                }
            }
        }
        let back = |&place: &Place| (place != target).then(|| self.visits[place.index()].from);
        self.routes[color.index()].extend(std::iter::successors(Some(start), back));
        self.routes[color.index()]
            .iter()
            .for_each(|place| self.load[place.index()] += 1);
        Some(work)
    }

    /// Raises the cost of every contested place, and says whether there was one.
    fn penalize(&mut self) -> bool {
        let mut contested = false;
        for route in &self.routes {
            for &place in route {
                let crosses_itself = self
                    .graph
                    .twin(place)
                    .is_some_and(|twin| route.contains(&twin));
                if self.load[place.index()] > 1 || crosses_itself {
                    self.history[place.index()] += 1 + self.random.u32(..STEP as u32 / 2);
                    contested = true;
                }
            }
        }
        contested
    }
}

impl Resumable for Router<'_> {
    fn advance(&mut self, effort: &mut Effort, _: &Budget) -> Result<Step, Halt> {
        while effort.left() > 0 {
            if let Some(color) = self.pending.pop() {
                let Some(work) = self.reroute(color) else {
                    return Ok(Step::Finished);
                };
                effort.spend(work);
                continue;
            }
            self.pending.extend(self.graph.colors());
            self.random.shuffle(&mut self.pending);
            self.round += 1;
            self.total_rounds += 1;
            // A cheapest path has no shortcut, and so no zigzag.
            if !self.penalize() {
                let routes = self.routes.clone();
                self.restart();
                effort.spend(self.load.len() as u64);
                return Ok(Step::Found(routes));
            } else if self.round == self.patience {
                self.patience += self.patience / 8;
                self.restart();
            }
        }
        Ok(Step::Paused)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("routing rounds", self.total_rounds);
    }
}
