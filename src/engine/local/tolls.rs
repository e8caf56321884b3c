//! A lower bound on the places that a solution uses, by Lagrangian relaxation.
//!
//! Put a toll on each place, and let each colour take its cheapest path as if it were alone. A solution pays each
//! toll at most once. So what those paths cost, less all the tolls, is no more than any solution's length.
//! That holds for any tolls, and is worked out in whole numbers. Only their choice, by subgradient steps, is rounded.

use super::cheapest::CheapestPaths;
use crate::budget::Budget;
use crate::engine::control::tunables::tolls;
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::graph::{Graph, Routes, places_used};
use crate::puzzle::Tiling;

/// What a place costs before its toll.
const UNIT: u64 = 1 << 16;

pub(in crate::engine) struct Tolls<'a> {
    graph: &'a Graph,
    tree: CheapestPaths<'a>,
    tolls: Vec<u64>,
    /// A running mean of how many more paths want each place than it can take.
    excess: Vec<f64>,
    /// The places that the shortest known solution uses.
    least: Option<usize>,
    /// The best bound, in units.
    best: u64,
    stride: f64,
    rounds: u64,
    rounds_without_gain: u32,
    work: u64,
}

impl<'a> Tolls<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            tree: CheapestPaths::new(graph, UNIT),
            tolls: vec![0; graph.place_bound()],
            excess: vec![0.0; graph.place_bound()],
            least: None,
            best: 0,
            stride: tolls::FIRST_STRIDE,
            rounds: 0,
            rounds_without_gain: 0,
            work: 0,
        }
    }

    fn bound(&self) -> usize {
        let (graph, bound) = (self.graph, self.best.div_ceil(UNIT) as usize);
        // On a chessboard, all paths between two cells are odd, or all are even.
        let is_chequered = graph.tiling() == Tiling::Square && !graph.has_warps();
        bound
            + self
                .least
                .filter(|_| is_chequered)
                .map_or(0, |least| (least + bound) % 2)
    }

    fn round(&mut self, least: usize, budget: &Budget) -> Result<(), Halt> {
        let graph = self.graph;
        self.excess
            .iter_mut()
            .for_each(|excess| *excess = *excess * (1.0 - tolls::NEWS) - tolls::NEWS);
        let mut paid = 0;
        for color in graph.colors() {
            let [start, end] = graph.terminals(color);
            self.tree.grow(end, Some(start), usize::MAX, |_, next| {
                Some(UNIT + self.tolls[next.index()])
            });
            if self.tree.settled.len() > 1 << 12 {
                budget.check()?;
            }
            self.work += 4 * self.tree.settled.len() as u64;
            for place in self.tree.way_back(start) {
                paid += UNIT + self.tolls[place.index()];
                self.excess[place.index()] += tolls::NEWS;
            }
        }
        let bound = paid.saturating_sub(self.tolls.iter().sum());
        self.rounds_without_gain = if bound > self.best {
            0
        } else {
            self.rounds_without_gain + 1
        };
        if self.rounds_without_gain > tolls::PATIENCE {
            (self.stride, self.rounds_without_gain) = (self.stride * tolls::SLOWING, 0);
        }
        self.best = self.best.max(bound);
        let can_move = |(toll, excess): &(&u64, &f64)| **toll > 0 || **excess > 0.0;
        let norm: f64 = self
            .tolls
            .iter()
            .zip(&self.excess)
            .filter(can_move)
            .map(|(_, excess)| excess * excess)
            .sum();
        let step =
            self.stride * (least as u64 * UNIT).saturating_sub(self.best) as f64 / norm.max(1.0);
        for (toll, excess) in self.tolls.iter_mut().zip(&self.excess) {
            *toll = toll
                .saturating_add_signed((step * excess) as i64)
                .min(least as u64 * UNIT);
        }
        self.rounds += 1;
        self.work += self.tolls.len() as u64 / 4;
        Ok(())
    }
}

/// It finishes when the bound meets the shortest known solution.
impl Resumable for Tolls<'_> {
    fn hear(&mut self, routes: &Routes) {
        self.least = Some(places_used(routes));
    }

    fn advance(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Step, Halt> {
        while let Some(least) = self.least {
            if self.bound() >= least {
                return Ok(Step::Finished);
            } else if self.stride < tolls::LAST_STRIDE || !effort.repay(&mut self.work) {
                break;
            }
            self.round(least, budget)?;
        }
        Ok(Step::Paused)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("toll rounds", self.rounds);
        stats.raise_bound(self.bound());
    }
}
