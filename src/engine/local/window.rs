//! Looks for other solutions near the latest, by searching a small window of the board and
//! keeping the rest. A board that is not unique nearly always shows it in some window.

use fastrand::Rng;

use crate::budget::Budget;
use crate::engine::control::tunables::{
    FRUITLESS_SLOWDOWN, MOST_FROM_A_WINDOW, MOST_PLACES_SOON_SWEPT, WINDOW_EFFORT,
};
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::engine::{Order, Sweep};
use crate::graph::{EdgeSet, Graph, Problem, Routes, Scan, Strictness};
use crate::puzzle::Cell;

pub(in crate::engine) struct WindowSearch<'a> {
    problem: Problem<'a>,
    strictness: Strictness,
    random: Rng,
    known: Routes,
    /// What the last window held, and has not been reported.
    found: Vec<Routes>,
    /// How many the next window may give. It starts small, since often a second solution is all that is wanted.
    most: usize,
    /// Work done beyond the turns given so far.
    debt: u64,
    windows: u64,
}

impl<'a> WindowSearch<'a> {
    pub fn new(problem: Problem<'a>, strictness: Strictness, seed: u64) -> Self {
        Self {
            problem,
            strictness,
            random: Rng::with_seed(seed),
            known: Vec::new(),
            found: Vec::new(),
            most: 1,
            debt: 0,
            windows: 0,
        }
    }

    /// The graph that has, outside a random window, only the edges of the known solution.
    fn window(&mut self) -> Graph {
        let whole = self.problem.graph;
        let center = Cell::new(
            self.random.u32(..whole.height()),
            self.random.u32(..whole.width()),
        );
        let reach = (self.random.u32(2..10), self.random.u32(2..10));
        let is_outside = |cell: Cell| {
            cell.row.abs_diff(center.row) > reach.0 || cell.column.abs_diff(center.column) > reach.1
        };
        let edges = EdgeSet::new(whole, whole.route_edges(&self.known));
        let mut graph = whole.clone();
        for place in whole
            .places()
            .filter(|&place| is_outside(whole.cell(place)))
        {
            graph.retain_links(place, |next| edges.contains(whole.edge(place, next)));
        }
        graph
    }

    fn search(&mut self, budget: &Budget) -> Result<(), Halt> {
        let (whole, graph) = (self.problem.graph, &self.window());
        let order = if self.random.bool() {
            Order::Conflicts
        } else {
            Order::Lines(Scan::UPWARD)
        };
        let mut sweep = Sweep::new(
            Problem {
                graph,
                ..self.problem
            },
            self.strictness,
            order,
        );
        let mut allowance = Effort::new(WINDOW_EFFORT);
        while self.found.len() < self.most
            && let Step::Found(mut routes) = sweep.advance(&mut allowance, budget)?
        {
            // The sweep cannot see a touch across an edge that was cut.
            if self.problem.rules.forbids_zigzags() {
                whole.take_shortcuts(&mut routes);
            }
            if routes != self.known && self.problem.is_covered_by(&routes) {
                self.found.push(routes);
            }
        }
        self.most = MOST_FROM_A_WINDOW.min(self.most + self.found.len());
        self.windows += 1;
        let places = whole.place_bound();
        let is_fruitless = self.most == 1 && places <= MOST_PLACES_SOON_SWEPT;
        let work = WINDOW_EFFORT - allowance.left() + 10 * places as u64;
        self.debt += work * if is_fruitless { FRUITLESS_SLOWDOWN } else { 1 };
        Ok(())
    }
}

impl Resumable for WindowSearch<'_> {
    fn hear(&mut self, routes: &Routes) {
        self.known.clone_from(routes);
    }

    fn advance(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Step, Halt> {
        while self.found.is_empty() && !self.known.is_empty() && effort.repay(&mut self.debt) {
            self.search(budget)?;
        }
        Ok(self.found.pop().map_or(Step::Paused, Step::Found))
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("windows", self.windows);
    }
}
