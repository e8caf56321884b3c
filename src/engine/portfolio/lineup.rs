//! Which searches suit a query, and how each is started.

use super::stage::{Completeness, Stage};
use crate::engine::control::tunables::{self, Share};
use crate::engine::control::{Goal, Halt, Query, Resumable};
use crate::engine::local::{Filler, Router, WindowSearch};
use crate::engine::{Order, Sweep};
use crate::engine::{frontier, sat};
use crate::graph::{Problem, Scan, Strictness};

#[derive(Clone, Copy, Debug)]
pub(super) enum Method {
    Sweep(Order),
    PausingSolver,
    ChosenSolver,
    Frontier,
    Routing,
    Filling,
    Windows,
}

/// A search that has not started: most never do.
#[derive(Clone, Copy)]
pub(super) struct Strategy<'a> {
    pub method: Method,
    pub stage: Stage<'a>,
    pub share: Share,
}

/// The line-up of `auto`.
pub(super) fn everything<'a>(query: &Query<'a>, stages: &[Stage<'a>]) -> Vec<Strategy<'a>> {
    let mut all = Vec::new();
    for &stage in stages {
        if stage.completeness == Completeness::Complete {
            all.extend(Strategy::local(query));
        }
        all.extend(Strategy::sweeps(stage));
        all.push(Strategy::pausing_solver(stage));
    }
    all.extend(Strategy::frontier(query.problem));
    all
}

impl<'a> Stage<'a> {
    fn is_tight_cover(&self) -> bool {
        self.strictness == Strictness::Tight && self.problem.rules.requires_cover()
    }

    fn exact(problem: Problem<'a>, completeness: Completeness) -> Self {
        Self {
            problem,
            strictness: Strictness::Exact,
            completeness,
        }
    }
}

impl<'a> Strategy<'a> {
    /// One sweep for each order that suits the stage.
    pub fn sweeps(stage: Stage<'a>) -> Vec<Self> {
        let (orders, shares): (&[Order], &[Share]) = if stage.is_tight_cover() {
            let [lines, other_lines] = [Scan::ALL[7], Scan::ALL[2]].map(Order::Lines);
            (
                &[
                    Order::Conflicts,
                    lines,
                    Order::Diagonals(Scan::UPWARD),
                    other_lines,
                ],
                &tunables::TIGHT_COVER_SWEEPS,
            )
        } else if stage.strictness == Strictness::Tight {
            // Going up, a normal solution starts a partial path only where a terminal accounts for it.
            (
                &[Order::Lines(Scan::UPWARD), Order::Conflicts],
                &tunables::NORMAL_SWEEPS,
            )
        } else {
            (&[Order::Conflicts], &[tunables::EXACT_SWEEP])
        };
        orders
            .iter()
            .zip(shares)
            .map(|(&order, &share)| Self {
                method: Method::Sweep(order),
                stage,
                share,
            })
            .collect()
    }

    pub fn pausing_solver(stage: Stage<'a>) -> Self {
        let share = if stage.is_tight_cover() {
            tunables::TIGHT_COVER_SAT
        } else {
            tunables::OTHER_SAT
        };
        Self {
            method: Method::PausingSolver,
            stage,
            share,
        }
    }

    pub fn chosen_solver(stage: Stage<'a>) -> Self {
        Self {
            method: Method::ChosenSolver,
            stage,
            share: Share { delay: 0, turns: 1 },
        }
    }

    pub fn frontier(problem: Problem<'a>) -> Option<Self> {
        let stage = Stage::exact(problem, Completeness::Complete);
        let is_narrow =
            problem.graph.width().min(problem.graph.height()) <= tunables::WIDEST_LISTED_FRONTIER;
        is_narrow.then_some(Self {
            method: Method::Frontier,
            stage,
            share: tunables::FRONTIER,
        })
    }

    pub fn local(query: &Query<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let (goal, rules) = (query.goal, query.problem.rules);
        let routing = if goal == Goal::One {
            tunables::ROUTING_FOR_ONE
        } else {
            tunables::ROUTING_FOR_A_LIST
        };
        // Other lists are either quick to finish, or so long that a second solution is no news.
        let wants_a_second =
            goal == Goal::Normal || (goal == Goal::All && rules.call_for_detours());
        let methods = [
            (
                rules.admit_shortcuts() && goal != Goal::All,
                Method::Routing,
                routing,
            ),
            (rules.call_for_detours(), Method::Filling, tunables::FILLING),
            (wants_a_second, Method::Windows, tunables::WINDOWS),
        ];
        let stage = Stage::exact(query.problem, Completeness::Heuristic);
        methods
            .into_iter()
            .filter_map(move |(applies, method, share)| {
                applies.then_some(Self {
                    method,
                    stage,
                    share,
                })
            })
    }

    pub fn name(&self) -> &'static str {
        match self.method {
            Method::Sweep(_) => "sweep",
            Method::PausingSolver => "sat",
            Method::ChosenSolver if self.stage.strictness == Strictness::Tight => {
                "the tight formula"
            }
            Method::ChosenSolver => "the exact formula",
            Method::Frontier => "frontier",
            Method::Routing => "routing",
            Method::Filling => "filling",
            Method::Windows => "windows",
        }
    }

    /// The work to wait for, unless there is nothing else to run.
    pub fn delay(&self) -> u64 {
        self.share.delay * self.stage.problem.graph.place_bound() as u64
    }

    pub fn start(&self, query: &Query<'a>) -> Result<Box<dyn Resumable + 'a>, Halt> {
        let Stage {
            problem,
            strictness,
            ..
        } = self.stage;
        let (query, seed) = (query.about(problem, query.goal), query.settings.seed);
        // No search takes less than a sweep, and those that take more ask again.
        query
            .budget
            .reserve(problem.graph.place_bound() * Sweep::BYTES_PER_PLACE)?;
        Ok(match self.method {
            Method::Sweep(order) => Box::new(Sweep::new(problem, strictness, order)),
            Method::PausingSolver => Box::new(sat::Formula::on_pausing_solver(&query, strictness)?),
            Method::ChosenSolver => Box::new(sat::Formula::on_chosen_solver(&query, strictness)?),
            Method::Frontier => frontier::lister(problem, &query.budget)?,
            Method::Routing => Box::new(Router::new(problem.graph, seed)),
            Method::Filling => Box::new(Filler::new(problem, seed)),
            Method::Windows => Box::new(WindowSearch::new(problem, seed)),
        })
    }
}
