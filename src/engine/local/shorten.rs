//! Shortens a solution by laying one path afresh, through others if need be, and then those that it displaced.
//! It is simulated annealing, and proves nothing.

use fastrand::Rng;

use super::cheapest::{CheapestPaths, STEP};
use crate::budget::Budget;
use crate::engine::control::tunables::shortening;
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::graph::{Graph, Place, Routes, places_used};
use crate::puzzle::Color;

pub(in crate::engine) struct Shortener<'a> {
    graph: &'a Graph,
    random: Rng,
    tree: CheapestPaths<'a>,
    /// A solution, once one has been heard of, and who uses each place in it.
    routes: Routes,
    owners: Vec<Option<Color>>,
    /// The places that the shortest known solution uses.
    least: usize,
    moves: u64,
    work: u64,
}

impl<'a> Shortener<'a> {
    pub fn new(graph: &'a Graph, seed: u64) -> Self {
        Self {
            graph,
            random: Rng::with_seed(seed),
            tree: CheapestPaths::new(graph, STEP),
            routes: Vec::new(),
            owners: vec![None; graph.place_bound()],
            least: usize::MAX,
            moves: 0,
            work: 0,
        }
    }

    /// Gives `color` this route, and returns the one that it had.
    fn replace(&mut self, color: Color, route: Vec<Place>) -> Vec<Place> {
        let former = std::mem::replace(&mut self.routes[color.index()], route);
        former
            .iter()
            .for_each(|place| self.owners[place.index()] = None);
        self.routes[color.index()]
            .iter()
            .for_each(|place| self.owners[place.index()] = Some(color));
        former
    }

    /// A short route for a colour that has none, which pays `toll` for each place of another, and cannot enter a `fixed` one.
    fn cheapest(&mut self, color: Color, toll: Option<u64>, fixed: &[Color]) -> Option<Vec<Place>> {
        let (graph, [start, end]) = (self.graph, self.graph.terminals(color));
        // Routes of one length differ a little in price, and differently each time.
        let salt = self.random.u32(..) | 1;
        self.tree.grow(end, Some(start), usize::MAX, |_, next| {
            let surcharge = match self.owners[next.index()] {
                None => 0,
                Some(owner) => toll.filter(|_| !fixed.contains(&owner))?,
            };
            let noise = u64::from(next.0.wrapping_mul(salt).wrapping_mul(next.0 | 1) >> 30);
            (next == start || graph.terminal_color(next).is_none())
                .then_some(STEP + noise + surcharge)
        });
        self.work += 3 * self.tree.settled.len() as u64;
        let route: Vec<Place> = (self.tree.settled.last() == Some(&start))
            .then(|| self.tree.way_back(start).collect())?;
        let crosses_itself = route
            .iter()
            .filter_map(|&place| graph.twin(place))
            .any(|twin| route.contains(&twin));
        (!crosses_itself).then_some(route)
    }

    /// Lays one colour again, and then each that is displaced. All is undone if that fails, or lengthens the solution too much.
    fn try_a_move(&mut self) {
        let first = Color(self.random.u32(..self.routes.len() as u32));
        let mut former = vec![(first, self.replace(first, Vec::new()))];
        let (mut waiting, mut laid) = (vec![first], Vec::new());
        let pushes = self.random.usize(1..=shortening::MOST_PUSHES);
        let toll = 1 << self.random.u32(..shortening::TOLL_DOUBLINGS);
        while let Some(color) = waiting.pop() {
            let Some(route) = self.cheapest(color, (laid.len() < pushes).then_some(toll), &laid)
            else {
                break;
            };
            for place in &route {
                if let Some(other) = self.owners[place.index()] {
                    former.push((other, self.replace(other, Vec::new())));
                    waiting.push(other);
                }
            }
            self.random.shuffle(&mut waiting);
            self.replace(color, route);
            laid.push(color);
        }
        let rise: f64 = former
            .iter()
            .map(|(color, route)| self.routes[color.index()].len() as f64 - route.len() as f64)
            .sum();
        self.moves += 1;
        self.work += 20 + self.routes.len() as u64 / 4;
        if laid.len() < former.len() || self.random.f64() >= (-rise / self.temperature()).exp() {
            laid.into_iter()
                .for_each(|color| _ = self.replace(color, Vec::new()));
            former
                .into_iter()
                .for_each(|(color, route)| _ = self.replace(color, route));
        }
    }

    /// It falls in each of a series of spells, each twice as long as the last.
    fn temperature(&self) -> f64 {
        let spells = 1.0 + self.moves as f64 / (shortening::FIRST_MOVES * self.routes.len()) as f64;
        shortening::TEMPERATURE * (1.0 - spells.log2().fract())
    }
}

impl Resumable for Shortener<'_> {
    fn hear(&mut self, routes: &Routes) {
        if places_used(routes) < self.least {
            self.least = places_used(routes);
            self.owners.fill(None);
            self.routes = vec![Vec::new(); routes.len()];
            self.graph
                .colors()
                .zip(routes)
                .for_each(|(color, route)| _ = self.replace(color, route.clone()));
        }
    }

    fn advance(&mut self, effort: &mut Effort, _: &Budget) -> Result<Step, Halt> {
        while !self.routes.is_empty() && effort.repay(&mut self.work) {
            self.try_a_move();
            if places_used(&self.routes) < self.least {
                let mut routes = self.routes.clone();
                self.graph.take_shortcuts(&mut routes);
                self.work += self.owners.len() as u64;
                self.hear(&routes);
                return Ok(Step::Found(routes));
            }
        }
        Ok(Step::Paused)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("shortening moves", self.moves);
    }
}
