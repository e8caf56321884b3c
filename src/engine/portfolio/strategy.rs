//! A search that has not started, and how it is started. Most never are.

use std::sync::OnceLock;

use super::stage::{Completeness, Stage};
use super::subsets::Subsets;
use crate::engine::control::tunables::{self, Share};
use crate::engine::control::{Halt, Method, Query, Resumable};
use crate::engine::frontier::FrontierSearch;
use crate::engine::local::{Filler, Router, Shortener, Squeezer, Tolls, WindowSearch};
use crate::engine::sat::Formula;
use crate::engine::{Order, Sweep};
use crate::graph::{Graph, Problem, Scan, Strictness};

#[derive(Clone, Copy, Debug)]
pub(super) enum Search {
    Sweep(Order),
    /// A sweep with a memory, of the board as this scan sees it.
    Thorough(Order, Scan),
    Solver,
    Frontier,
    Subsets,
    Routing,
    Squeezing,
    Filling,
    Windows,
    Shortening,
    Tolls,
}

#[derive(Clone, Copy)]
pub(super) struct Strategy<'a> {
    pub search: Search,
    pub stage: Stage<'a>,
    pub share: Share,
    /// How many times the work of the likeliest search of its kind it is expected to need.
    pub handicap: f64,
    /// The work that the searches for a tight cover get before it may start.
    pub head_start: u64,
}

/// The graph as each scan sees it, made when a search first needs it.
#[derive(Default)]
pub(super) struct Views([OnceLock<Graph>; Scan::ALL.len()]);

impl Views {
    fn of<'a>(&'a self, graph: &'a Graph, scan: Scan) -> &'a Graph {
        match Scan::ALL.iter().position(|&other| other == scan) {
            Some(index) if scan != Scan::READING => {
                self.0[index].get_or_init(|| graph.seen_along(scan))
            }
            _ => graph,
        }
    }
}

impl<'a> Strategy<'a> {
    pub fn new(search: Search, stage: Stage<'a>, share: Share) -> Self {
        let is_first = stage.completeness == Completeness::TightOnly;
        Self {
            search,
            stage,
            share,
            handicap: 1.0,
            head_start: if is_first { 0 } else { tunables::HEAD_START },
        }
    }

    /// Starts it no later than when the searches for a tight cover have done this much for each place.
    pub fn hasten(&mut self, work: u64) {
        self.head_start = self
            .head_start
            .min(work * self.stage.problem.graph.place_bound() as u64);
    }

    pub fn is(&self, completeness: Completeness) -> bool {
        self.stage.completeness == completeness
    }

    /// Whether it is of no more use once the pairs are known to connect.
    pub fn only_refutes_connections(&self) -> bool {
        matches!(self.search, Search::Subsets)
            || (matches!(self.search, Search::Frontier) && self.is(Completeness::Relaxed))
    }

    /// Whether it can list for ever in the memory that it has.
    pub fn is_a_sweep(&self) -> bool {
        matches!(self.search, Search::Sweep(_) | Search::Thorough(..))
    }

    /// What switches it off.
    pub fn method(&self) -> Option<Method> {
        Some(match self.search {
            Search::Sweep(_) | Search::Thorough(..) => Method::Sweeps,
            Search::Solver => return None,
            Search::Frontier => Method::Frontier,
            Search::Subsets => Method::Subsets,
            Search::Routing => Method::Routing,
            Search::Squeezing => Method::Squeezing,
            Search::Filling => Method::Filling,
            Search::Windows => Method::Windows,
            Search::Shortening => Method::Shortening,
            Search::Tolls => Method::Tolls,
        })
    }

    pub fn name(&self) -> &'static str {
        match self.search {
            Search::Sweep(_) | Search::Thorough(..)
                if self.stage.completeness == Completeness::Relaxed =>
            {
                "a sweep without cover"
            }
            Search::Sweep(_) | Search::Thorough(..) => "sweep",
            Search::Solver if self.stage.strictness == Strictness::Tight => "the tight formula",
            Search::Solver => "the exact formula",
            _ => self.method().map_or("", Method::name),
        }
    }

    /// The work to wait for, unless there is nothing else to run.
    pub fn delay(&self) -> u64 {
        self.share.delay * self.stage.problem.graph.place_bound() as u64
    }

    pub fn start(
        &self,
        query: &Query<'a>,
        views: &'a Views,
    ) -> Result<Box<dyn Resumable + 'a>, Halt> {
        let Stage {
            problem,
            strictness,
            ..
        } = self.stage;
        let (budget, seed) = (&query.budget, query.settings.seed);
        // Each search takes about as much as a sweep, and those that take much more ask again.
        budget.reserve(problem.graph.place_bound() * Sweep::BYTES_PER_PLACE)?;
        Ok(match self.search {
            Search::Sweep(order) => Box::new(Sweep::new(problem, strictness, order)),
            Search::Thorough(order, view) => {
                let problem = Problem {
                    graph: views.of(problem.graph, view),
                    ..problem
                };
                let bytes = (tunables::DEAD_STATE_BYTES as u64).min(budget.memory() / 64) as usize;
                Box::new(Sweep::new(problem, strictness, order).thorough(bytes))
            }
            Search::Solver => {
                Box::new(Formula::new(&query.about(problem, query.goal), strictness)?)
            }
            Search::Routing => Box::new(Router::new(problem.graph, seed)),
            Search::Filling => Box::new(Filler::new(problem, seed)),
            Search::Windows => Box::new(WindowSearch::new(problem, strictness, seed)),
            Search::Frontier => Box::new(FrontierSearch::new(
                &query.about(problem, query.goal),
                strictness,
            )?),
            Search::Subsets => Box::new(Subsets::new(query.about(problem, query.goal))),
            Search::Squeezing => Box::new(Squeezer::new(problem.graph, seed, budget)?),
            Search::Shortening => Box::new(Shortener::new(problem.graph, seed)),
            Search::Tolls => Box::new(Tolls::new(problem.graph)),
        })
    }
}
