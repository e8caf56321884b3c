//! Looks for another solution near a known one, by searching a small window of the board and
//! keeping the rest. A board that is not unique nearly always shows it in some window.

use fastrand::Rng;

use crate::budget::Budget;
use crate::engine::control::tunables::WINDOW_EFFORT;
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::engine::{Order, Sweep};
use crate::graph::{EdgeSet, Graph, Problem, Routes, Scan, Strictness};
use crate::puzzle::Cell;

pub(in crate::engine) struct WindowSearch<'a> {
    problem: Problem<'a>,
    random: Rng,
    known: Option<(Routes, EdgeSet)>,
    /// Work done beyond the turns given so far.
    debt: u64,
    windows: u64,
}

impl<'a> WindowSearch<'a> {
    pub fn new(problem: Problem<'a>, seed: u64) -> Self {
        Self {
            problem,
            random: Rng::with_seed(seed),
            known: None,
            debt: 0,
            windows: 0,
        }
    }
}

impl Resumable for WindowSearch<'_> {
    fn hear(&mut self, routes: &Routes) {
        let graph = self.problem.graph;
        self.known.get_or_insert_with(|| {
            (
                routes.clone(),
                EdgeSet::new(graph, graph.route_edges(routes)),
            )
        });
    }

    fn advance(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Step, Halt> {
        let Problem {
            graph: whole,
            rules,
            ..
        } = self.problem;
        let Some((known, edges)) = &self.known else {
            return Ok(Step::Paused);
        };
        while effort.repay(&mut self.debt) {
            self.windows += 1;
            let center = Cell::new(
                self.random.u32(..whole.height()),
                self.random.u32(..whole.width()),
            );
            let reach = (self.random.u32(2..10), self.random.u32(2..10));
            let is_outside = |cell: Cell| {
                cell.row.abs_diff(center.row) > reach.0
                    || cell.column.abs_diff(center.column) > reach.1
            };
            let mut graph = whole.clone();
            for place in whole
                .places()
                .filter(|&place| is_outside(whole.cell(place)))
            {
                graph.retain_links(place, |next| edges.contains(whole.edge(place, next)));
            }
            let strictness = if rules.requires_cover() {
                Strictness::Exact
            } else {
                Strictness::Tight
            };
            let order = if self.random.bool() {
                Order::Conflicts
            } else {
                Order::Lines(Scan::UPWARD)
            };
            let mut sweep = Sweep::new(
                Problem {
                    graph: &graph,
                    ..self.problem
                },
                strictness,
                order,
            );
            let mut allowance = Effort::new(WINDOW_EFFORT);
            let found = loop {
                match sweep.advance(&mut allowance, budget)? {
                    Step::Found(routes)
                        if routes == *known
                            || (rules.forbids_zigzags() && has_zigzag(whole, &routes)) => {}
                    Step::Found(routes) => break Some(routes),
                    Step::Paused | Step::Finished => break None,
                }
            };
            self.debt += WINDOW_EFFORT - allowance.left() + 10 * whole.place_bound() as u64;
            if let Some(routes) = found {
                return Ok(Step::Found(routes));
            }
        }
        Ok(Step::Paused)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("windows", self.windows);
    }
}

/// The sweep cannot see a touch across an edge that was cut.
fn has_zigzag(graph: &Graph, routes: &Routes) -> bool {
    let mut position = vec![None; graph.place_bound()];
    for (color, route) in routes.iter().enumerate() {
        route
            .iter()
            .enumerate()
            .for_each(|(step, place)| position[place.index()] = Some((color, step)));
    }
    let mut used = graph
        .edges()
        .filter_map(|(_, [one, other])| position[one.index()].zip(position[other.index()]));
    used.any(|(one, other)| one.0 == other.0 && one.1.abs_diff(other.1) > 1)
}
