//! Refutes a board by a few of its colours. The others are taken off the board, endpoints and all, which can only make it easier.
//!
//! On a sparse board it is mostly a few pairs near the rim that cannot be joined, while a search spends its
//! time on all the ways in which the others can wind. Those few are found by leaving out each colour in turn,
//! for as long as the rest still resists routing. Only the sweeps' verdict on them counts.

use fastrand::Rng;
use itertools::Itertools;

use super::reported::Reported;
use super::scheduler::Scheduler;
use super::stage::Stage;
use super::strategy::Strategy;
use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::{TURN, subsets};
use crate::engine::control::{Effort, Goal, Halt, Query, Resumable, Stats, Step};
use crate::engine::local::Squeezer;
use crate::graph::{Graph, Problem};
use crate::puzzle::{Color, Rules};
use crate::sorting::InOrder;

pub(super) struct Subsets<'a> {
    query: Query<'a>,
    random: Rng,
    /// The work for one try at routing. It grows with each subset.
    allowance: u64,
    /// The subset so far, and those of its colours that have yet to be left out, from the end.
    colors: Vec<Color>,
    untried: Vec<Color>,
    /// Work done beyond the turns given so far.
    debt: u64,
    subsets: u64,
}

impl<'a> Subsets<'a> {
    pub fn new(query: Query<'a>) -> Self {
        let mut search = Self {
            random: Rng::with_seed(query.settings.seed),
            allowance: subsets::ROUTING_EFFORT * query.problem.graph.place_bound() as u64,
            query,
            colors: Vec::new(),
            untried: Vec::new(),
            debt: 0,
            subsets: 0,
        };
        search.begin();
        search
    }

    /// The colours furthest from the rim are left out first.
    fn begin(&mut self) {
        let graph = self.query.problem.graph;
        let depth = |end| {
            let cell = graph.cell(end);
            cell.row
                .min(cell.column)
                .min(graph.height() - 1 - cell.row)
                .min(graph.width() - 1 - cell.column)
        };
        let mut rank = |color| {
            graph.terminals(color).map(depth).iter().sum::<u32>()
                + self.random.u32(..=2 * self.subsets as u32)
        };
        let ranked = graph.colors().map(|color| (rank(color), color)).in_order();
        self.colors = ranked.map(|(_, color)| color).collect();
        self.untried = self.colors.clone();
    }

    fn graph_of(&self, colors: impl Iterator<Item = Color>) -> Graph {
        self.query.problem.graph.with_only(&colors.collect_vec())
    }

    fn try_without(&mut self, color: Color, budget: &Budget) -> Result<(), Halt> {
        let graph = self.graph_of(self.colors.iter().copied().filter(|&other| other != color));
        let mut squeezer = Squeezer::new(&graph, self.random.u64(..), budget)?;
        for _ in 0..self.allowance.div_ceil(10 * TURN) {
            budget.check()?;
            let mut effort = Effort::new(self.allowance.min(10 * TURN));
            self.debt += effort.left();
            if let Step::Found(_) = squeezer.advance(&mut effort, budget)? {
                self.debt -= effort.left();
                return Ok(());
            }
        }
        self.colors.retain(|&other| other != color);
        Ok(())
    }

    fn is_refuted(&mut self, budget: &Budget) -> Result<bool, Halt> {
        let graph = self.graph_of(self.colors.iter().copied());
        let work = subsets::SWEEPING * self.allowance;
        let query = Query {
            problem: Problem::new(&graph, Rules::NUMBERLINK),
            goal: Goal::One,
            budget: budget.with_fuel(work / (2 * TURN)).observed_by(None),
            settings: self.query.settings,
        };
        self.debt += work;
        let sweeps = Strategy::sweeps(Stage::complete(&query));
        let reported = &mut Reported::new(&query);
        match Scheduler::run_alone(
            &query,
            &sweeps,
            reported,
            &mut Stats::default(),
            &mut |_| Err(Halt::Enough),
        ) {
            Ok(()) => Ok(true),
            Err(Halt::Enough | Halt::Undecided(Undecided::GaveUp(_))) => Ok(false),
            Err(halt) => Err(halt),
        }
    }
}

impl Resumable for Subsets<'_> {
    fn advance(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Step, Halt> {
        while effort.repay(&mut self.debt) {
            if let Some(color) = self.untried.pop() {
                self.try_without(color, budget)?;
                continue;
            }
            self.subsets += 1;
            self.debt += TURN;
            if self.colors.len() < self.query.problem.graph.colors().len()
                && self.is_refuted(budget)?
            {
                return Ok(Step::Finished);
            }
            self.allowance = self.allowance.saturating_mul(2).min(1 << 40);
            self.begin();
        }
        Ok(Step::Paused)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("subsets", self.subsets);
    }
}
