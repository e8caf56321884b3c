//! Routing by negotiated congestion: each colour takes a cheap path, and places that several want grow dearer
//! until none is shared. Chip routers know it as PathFinder. It proves nothing.
//!
//! Some places can be *required*, such as the lanes of a board that must be covered. A required
//! place that nobody uses is spliced into the route that it lengthens least, and from then on is a
//! *stop* of that route. Only the legs between stops are rerouted, and a stop beside a quarrel is
//! sometimes dropped, to be offered to every colour again.
//!
//! ```text
//!   B ─ ─ ─ B                B ─ ╮ ╭ B         The bridge's vertical lane is required. B takes it,
//!   A ─ # A ·       →        A ─ # A│          and pays for the way round A's end rather than
//!   · · · · ·                · · ╰ ─╯          for crossing A a second time.
//! ```
//!
//! Between any two jobs (`assert_consistent` checks these):
//!
//! 1. Each route that has been laid is a walk between its colour's terminals, and passes no other terminal.
//! 2. A place's load is the number of visits to it, and where that is one, its holder is the visitor.
//!
//! Routes that are in no quarrel stay as they are, so the work of a round is near the trouble.

use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;

use super::cheapest::{CheapestPaths, STEP};
use super::congestion::Congestion;
use crate::budget::Budget;
use crate::engine::control::tunables::routing::{self, Pace};
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::graph::{Graph, Place, Routes};
use crate::puzzle::Color;

#[derive(Clone, Copy)]
enum Job {
    Reroute(Color),
    Splice(Place),
}

pub(in crate::engine) struct Router<'a> {
    graph: &'a Graph,
    random: Rng,
    congestion: Congestion<'a>,
    routes: Routes,
    required: Vec<Place>,
    trees: Vec<CheapestPaths<'a>>,
    /// What is left of this round, from the end.
    jobs: Vec<Job>,
    /// The rounds since the last routing was found, and in all.
    round: u64,
    total_rounds: u64,
    pace: Pace,
    /// The round at which to forget all history.
    patience: u64,
    work: u64,
}

impl<'a> Router<'a> {
    pub fn new(graph: &'a Graph, seed: u64) -> Self {
        Self {
            graph,
            random: Rng::with_seed(seed),
            congestion: Congestion::new(graph, routing::WHOLE_BOARD.pressure),
            routes: vec![Vec::new(); graph.colors().len()],
            required: Vec::new(),
            trees: vec![CheapestPaths::new(graph, STEP)],
            jobs: graph.colors().map(Job::Reroute).collect(),
            round: 0,
            total_rounds: 0,
            pace: routing::WHOLE_BOARD,
            patience: routing::WHOLE_BOARD.patience,
            work: 0,
        }
    }

    /// Before any routing: each must use these places.
    pub fn require(&mut self, places: Vec<Place>) {
        places
            .iter()
            .for_each(|place| self.congestion.places[place.index()].is_required = true);
        self.required = places;
        self.pace = routing::MENDING;
        self.patience = self.pace.patience;
        self.congestion.pressure = self.pace.pressure;
        self.trees
            .resize_with(2, || CheapestPaths::new(self.graph, STEP));
    }

    /// Starts again from random prices, so that the next routing differs.
    pub fn restart(&mut self) {
        self.congestion.scramble(&mut self.random);
        self.routes.iter_mut().for_each(Vec::clear);
        self.jobs = self.graph.colors().map(Job::Reroute).collect();
        self.random.shuffle(&mut self.jobs);
        self.round = 0;
        self.work += self.congestion.places.len() as u64 / 4;
    }

    /// Goes on from these routes in place of its own.
    pub fn adopt(&mut self, routes: Routes) {
        self.restart();
        self.jobs.clear();
        self.graph
            .colors()
            .zip(&routes)
            .for_each(|(color, route)| self.congestion.book(color, route, 1));
        self.routes = routes;
    }

    /// Works on the routing until it breaks no rule, or the effort is spent.
    pub fn route(&mut self, effort: &mut Effort) -> Step {
        while effort.repay(&mut self.work) {
            match self.jobs.pop() {
                Some(Job::Reroute(color)) if !self.reroute(color) => return Step::Finished,
                Some(Job::Reroute(_)) => {}
                Some(Job::Splice(place)) => self.splice(place),
                None if self.plan_round() => {}
                None => return Step::Found(self.routes.clone()),
            }
        }
        Step::Paused
    }

    /// Raises the price of each contested place, and lists the jobs. False if there is none.
    fn plan_round(&mut self) -> bool {
        if cfg!(debug_assertions) {
            self.assert_consistent();
        }
        let mut is_settled = true;
        for (color, route) in self.graph.colors().zip(&self.routes) {
            let has_quarrel = self
                .congestion
                .note_quarrels(color, route, &mut self.random);
            if has_quarrel
                || self
                    .pace
                    .moves_idle_route(self.routes.len(), &mut self.random)
            {
                self.jobs.push(Job::Reroute(color));
            }
            is_settled &= !has_quarrel;
            self.work += route.len() as u64 / 8;
        }
        if is_settled
            && self
                .required
                .iter()
                .all(|place| self.congestion.places[place.index()].load > 0)
        {
            self.jobs.clear();
            self.round = 0;
            return false;
        }
        self.random.shuffle(&mut self.jobs);
        // The splices come last, and see to the stops that this round drops as well.
        self.random.shuffle(&mut self.required);
        self.jobs
            .splice(..0, self.required.iter().copied().map(Job::Splice));
        self.round += 1;
        self.total_rounds += 1;
        self.work += 1 + self.required.len() as u64 / 4;
        self.work += self.congestion.harden(self.pace, self.round);
        if self.round >= self.patience {
            self.patience += self.patience / 8;
            self.restart();
        }
        true
    }

    /// Gives each contested leg of the route its cheapest path. False if the terminals cannot be joined at all.
    fn reroute(&mut self, color: Color) -> bool {
        if self.routes[color.index()].is_empty() {
            self.routes[color.index()].extend(self.graph.terminals(color));
            self.congestion.book(color, &self.routes[color.index()], 1);
            return self.reroute_leg(color, 0, 1);
        }
        let (congestion, route) = (&self.congestion, &self.routes[color.index()]);
        let is_contested = |&place: &Place| congestion.is_contested(color, place);
        let is_stop = |&index: &usize| {
            congestion.places[route[index].index()].is_required && !is_contested(&route[index])
        };
        let stops = itertools::chain!([0], (1..route.len() - 1).filter(is_stop), [route.len() - 1]);
        let legs = stops
            .tuple_windows()
            .map(|(from, to)| (from..to, route[from..to].iter().any(is_contested)));
        let mut merged: Vec<(Range<usize>, bool)> = Vec::new();
        for (leg, has_quarrel) in legs {
            match merged.last_mut() {
                Some((last, had_quarrel))
                    if (*had_quarrel || has_quarrel)
                        && self.random.u64(..100) < routing::DROPPED_STOPS =>
                {
                    (last.end, *had_quarrel) = (leg.end, true);
                }
                _ => merged.push((leg, has_quarrel)),
            }
        }
        let is_calm = merged.iter().all(|leg| !leg.1);
        // From the back, so that the positions of the other legs stay as they are.
        for (leg, _) in merged
            .into_iter()
            .rev()
            .filter(|&(_, has_quarrel)| has_quarrel || is_calm)
        {
            self.reroute_leg(color, leg.start, leg.end);
        }
        true
    }

    /// Replaces what lies between two positions of a route, if there is any way between them.
    fn reroute_leg(&mut self, color: Color, from: usize, to: usize) -> bool {
        let graph = self.graph;
        let route = &mut self.routes[color.index()];
        let tree = &mut self.trees[0];
        self.congestion.book(color, &route[from + 1..to], -1);
        let (congestion, start, end) = (&self.congestion, route[from], route[to]);
        // A route cannot leave a stop by the way that it came.
        let before = from.checked_sub(1).map(|index| route[index]);
        let after = route.get(to + 1).copied();
        tree.grow(end, Some(start), usize::MAX, |place, next| match next {
            _ if (place == end && Some(next) == after)
                || (next == start && Some(place) == before) =>
            {
                None
            }
            _ if next == start => Some(STEP),
            _ if graph.terminal_color(next).is_some() => None,
            _ => Some(congestion.price_beside(
                next,
                congestion.places[next.index()].load
                    + u32::from(congestion.holds_twin(color, next)),
            )),
        });
        self.work += 3 * tree.settled.len() as u64;
        let is_joined = tree.settled.last() == Some(&start) && start != end;
        let mut between = route[from + 1..to].to_vec();
        if is_joined {
            between = tree
                .way_back(start)
                .skip(1)
                .take_while(|&place| place != end)
                .collect();
        }
        self.congestion.book(color, &between, 1);
        route.splice(from + 1..to, between);
        is_joined
    }

    /// Takes some route through `place`, unless one goes there already.
    fn splice(&mut self, place: Place) {
        if self.congestion.places[place.index()].load > 0 {
            return;
        }
        let exits = self.random.choose_multiple(self.graph.neighbors(place), 2);
        let mut reach = routing::SPLICE_REACH << self.random.u32(..3);
        while exits.len() == 2 {
            for (tree, &exit) in self.trees.iter_mut().zip(&exits) {
                tree.grow(place, None, reach, |from, next| {
                    (from != place || next == exit).then(|| self.congestion.price(next))
                });
                self.work += 3 * tree.settled.len() as u64;
            }
            let near = self.trees[0]
                .settled
                .iter()
                .filter_map(|&near| self.congestion.holder(near));
            let colors = near
                .sorted()
                .dedup()
                .filter(|&color| !self.congestion.holds_twin(color, place))
                .collect_vec();
            let offers = colors
                .into_iter()
                .cartesian_product([[0, 1], [1, 0]])
                .filter_map(|(color, trees)| self.offer(color, trees))
                .collect_vec();
            self.work += offers
                .iter()
                .map(|offer| self.routes[offer.color.index()].len() as u64 / 2)
                .sum::<u64>();
            if let Some(offer) = offers
                .into_iter()
                .min_by_key(|offer| offer.cost + self.random.i64(0..routing::OFFER_NOISE))
            {
                return self.accept(&offer);
            } else if self.trees.iter().all(|tree| tree.settled.len() < reach) {
                return;
            }
            reach *= 4;
        }
    }

    /// The cheapest way for `color` to leave its route along the first tree and come back along the second, skipping no stop.
    fn offer(&self, color: Color, trees: [usize; 2]) -> Option<Offer> {
        let [out, back] = trees.map(|tree| &self.trees[tree]);
        let route = &self.routes[color.index()];
        // Costs are measured from the start of the route, so that a skipped part is a difference.
        let (mut so_far, mut best_exit, mut best) = (0, None::<(i64, usize)>, None::<Offer>);
        for (index, &place) in route.iter().enumerate() {
            if let Some(((left, from), returned)) = best_exit.zip(back.cost_up_to(place)) {
                let cost = left + returned as i64 - so_far;
                if best.as_ref().is_none_or(|best| cost < best.cost) {
                    best = Some(Offer {
                        color,
                        trees,
                        from,
                        to: index,
                        cost,
                    });
                }
            }
            let demand = self.congestion.places[place.index()];
            so_far += self.congestion.price_beside(place, demand.load - 1) as i64;
            let here = out
                .cost_up_to(place)
                .map(|cost| (so_far + cost as i64, index));
            best_exit = best_exit
                .filter(|_| !demand.is_required || demand.load > 1)
                .into_iter()
                .chain(here)
                .min();
        }
        best
    }

    fn accept(
        &mut self,
        &Offer {
            color,
            trees,
            from,
            to,
            ..
        }: &Offer,
    ) {
        let route = &mut self.routes[color.index()];
        let mut detour = self.trees[trees[0]]
            .way_back(route[from])
            .skip(1)
            .collect_vec();
        detour.extend(
            self.trees[trees[1]]
                .way_back(route[to])
                .skip(1)
                .collect_vec()
                .into_iter()
                .rev()
                .skip(1),
        );
        self.congestion.book(color, &route[from + 1..to], -1);
        self.congestion.book(color, &detour, 1);
        route.splice(from + 1..to, detour);
    }

    fn assert_consistent(&self) {
        let mut loads = vec![0; self.congestion.places.len()];
        for (color, route) in self.graph.colors().zip(&self.routes) {
            assert_eq!(
                [route[0], route[route.len() - 1]],
                self.graph.terminals(color)
            );
            assert!(
                route
                    .windows(2)
                    .all(|step| self.graph.are_linked(step[0], step[1]))
            );
            assert!(
                route[1..route.len() - 1]
                    .iter()
                    .all(|&place| self.graph.terminal_color(place).is_none())
            );
            assert!(route.iter().all(|&place| {
                self.congestion
                    .holder(place)
                    .is_none_or(|holder| holder == color)
            }));
            route.iter().for_each(|place| loads[place.index()] += 1);
        }
        assert!(
            self.congestion
                .places
                .iter()
                .map(|demand| demand.load)
                .eq(loads)
        );
    }
}

/// A detour through a required place, in place of what lies between two positions of a route.
struct Offer {
    color: Color,
    trees: [usize; 2],
    from: usize,
    to: usize,
    cost: i64,
}

/// With no place required, each route is a cheapest path, which has no shortcut and so no zigzag.
impl Resumable for Router<'_> {
    fn advance(&mut self, effort: &mut Effort, _: &Budget) -> Result<Step, Halt> {
        let step = self.route(effort);
        if let Step::Found(_) = step {
            self.restart();
        }
        Ok(step)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("routing rounds", self.total_rounds);
    }
}
