//! Gives the searches on one thread their turns.
//!
//! Turns are measured in work and not in time, so that a run on one thread repeats exactly.
//! The searches for a tight cover have a head start, and all stop when one of them finishes.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::lineup::{Strategy, Views};
use super::repeats::Reported;
use super::stage::Completeness;
use crate::budget::Undecided;
use crate::engine::control::tunables::{
    CONNECTED_SLOWDOWN, HEAD_START, SLOW_REFUTATION_DELAY, TURN, favor,
};
use crate::engine::control::{Effort, Goal, Halt, Query, Resumable, Sink, Stats, Step};
use crate::engine::{Arguments, refutes};
use crate::graph::Routes;
use crate::platform::threads;

/// What the threads of one race have in common.
#[derive(Default)]
pub(super) struct Common {
    /// The work spent on a tight cover.
    tight_work: AtomicU64,
    /// The latest way to join the pairs that covers too little, until a search adopts it.
    connection: Mutex<Option<Routes>>,
    /// Once the pairs are known to connect, the searches without cover can refute nothing.
    is_connected: AtomicBool,
    /// Whether some thread has turned to the slow refutations.
    has_argued: AtomicBool,
    views: Views,
}

impl Common {
    const TIGHT_FINISHED: u64 = u64::MAX / 2;

    pub fn new(lineup: &[Strategy]) -> Self {
        let tight_work = if lineup.iter().any(Strategy::is_tight_only) {
            0
        } else {
            HEAD_START
        };
        Self {
            tight_work: tight_work.into(),
            ..Self::default()
        }
    }

    fn has_reached(&self, tight_work: u64) -> bool {
        self.tight_work.load(Relaxed) >= tight_work
    }

    fn skip_to(&self, tight_work: u64) {
        self.tight_work.fetch_max(tight_work, Relaxed);
    }

    fn connection(&self) -> std::sync::MutexGuard<'_, Option<Routes>> {
        self.connection
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Strategy<'_> {
    fn is_tight_only(&self) -> bool {
        self.stage.completeness == Completeness::TightOnly
    }

    fn is_complete(&self) -> bool {
        self.stage.completeness == Completeness::Complete
    }
}

struct Started<'a> {
    strategy: Strategy<'a>,
    search: Box<dyn Resumable + 'a>,
    found: u64,
    /// Whether it has found routes that cover too little.
    has_left_gaps: bool,
}

pub(super) struct Scheduler<'a> {
    query: &'a Query<'a>,
    waiting: Vec<Strategy<'a>>,
    running: Vec<Started<'a>>,
    common: &'a Common,
    /// The work done here on a tight cover, and on the rest.
    work: [u64; 2],
    reported: Reported,
    /// Why a search could not start.
    shortfall: Option<Undecided>,
}

impl<'a> Scheduler<'a> {
    pub fn new(query: &'a Query<'a>, waiting: Vec<Strategy<'a>>, common: &'a Common) -> Self {
        Self {
            query,
            waiting,
            running: Vec::new(),
            common,
            work: [0; 2],
            reported: Reported::default(),
            shortfall: None,
        }
    }

    /// Runs the whole line-up on this thread.
    pub fn run_alone(
        query: &Query,
        lineup: &[Strategy],
        stats: &mut Stats,
        sink: &mut Sink,
    ) -> Result<(), Halt> {
        Scheduler::new(query, lineup.to_vec(), &Common::new(lineup)).run(stats, sink)
    }

    pub fn run(mut self, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
        let result = self.take_turns(stats, sink);
        self.retire(stats, |_, _| true);
        result
    }

    fn take_turns(&mut self, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
        let mut next = 0;
        loop {
            self.query.budget.check()?;
            if self.common.has_reached(Common::TIGHT_FINISHED) {
                self.waiting.retain(|strategy| !strategy.is_tight_only());
                self.retire(stats, |_, strategy| strategy.is_tight_only());
            }
            if self.is_time_to_argue()
                && refutes(
                    self.query.problem,
                    Arguments::Slow,
                    &self.query.budget,
                    stats,
                )?
            {
                return Ok(());
            }
            self.start_one()?;
            // Heuristics get a fair try when no exact search could start, but not for ever.
            let mut left = self
                .running
                .iter()
                .map(|started| &started.strategy)
                .chain(&self.waiting);
            if self.work[1] > HEAD_START && !left.any(Strategy::is_complete) {
                self.shortfall.take().map_or(Ok(()), Err)?;
            }
            if self.running.is_empty() {
                if self.waiting.is_empty() {
                    let exhausted = || Undecided::GaveUp("no exact method is left".to_owned());
                    return Err(self.shortfall.take().unwrap_or_else(exhausted).into());
                }
                // Another thread still has its head start.
                threads::pause();
                continue;
            }
            next %= self.running.len();
            if self.turn(next, stats, sink)? {
                let Started {
                    strategy,
                    has_left_gaps,
                    ..
                } = self.running[next];
                match strategy.stage.completeness {
                    Completeness::Complete | Completeness::Relaxed if !has_left_gaps => {
                        stats.set_method(strategy.name());
                        return Ok(());
                    }
                    Completeness::TightOnly => self.common.skip_to(Common::TIGHT_FINISHED),
                    Completeness::Heuristic => self.retire(stats, |index, _| index == next),
                    _ => {
                        let is_relaxed = |strategy: &Strategy| {
                            strategy.stage.completeness == Completeness::Relaxed
                        };
                        stats.add("connections", self.running[next].found);
                        self.waiting.retain(|strategy| !is_relaxed(strategy));
                        self.retire(stats, |_, strategy| is_relaxed(strategy));
                    }
                }
            }
            next += 1;
            if self.reported.is_full() {
                self.keep_one_lister(stats);
            }
        }
    }

    fn is_time_to_argue(&self) -> bool {
        let delay = SLOW_REFUTATION_DELAY * self.query.problem.graph.place_bound() as u64;
        self.work[0] + self.work[1] >= delay.min(HEAD_START)
            && !self.common.has_argued.swap(true, Relaxed)
    }

    fn start_one(&mut self) -> Result<(), Halt> {
        let is_due = |strategy: &Strategy| {
            let is_tight = strategy.is_tight_only();
            (is_tight || self.common.has_reached(HEAD_START))
                && (self.running.is_empty()
                    || self.work[usize::from(!is_tight)] >= strategy.delay())
        };
        let Some(index) = self.waiting.iter().position(is_due) else {
            return Ok(());
        };
        let strategy = self.waiting.remove(index);
        match strategy.start(self.query, &self.common.views) {
            Ok(search) => self.running.push(Started {
                strategy,
                search,
                found: 0,
                has_left_gaps: false,
            }),
            Err(Halt::Undecided(reason @ (Undecided::Memory | Undecided::GaveUp(_)))) => {
                self.common.skip_to(HEAD_START);
                self.shortfall.get_or_insert(reason);
            }
            Err(halt) => return Err(halt),
        }
        Ok(())
    }

    /// What a search's turn is multiplied by. Those that can guess how much they have left share their turns by that.
    fn favor(&self, index: usize) -> f64 {
        let work_left =
            |started: &Started| Some(started.search.work_left()? * started.strategy.handicap);
        let Some(left) = work_left(&self.running[index]) else {
            return 1.0;
        };
        let kind = |started: &Started| started.strategy.stage.completeness;
        let rivals = self
            .running
            .iter()
            .filter(|other| kind(other) == kind(&self.running[index]))
            .filter_map(work_left);
        let least = rivals.clone().fold(f64::MAX, f64::min);
        let weight = |left: f64| (least / left).max(favor::LEAST);
        weight(left) * rivals.clone().count() as f64 / rivals.map(weight).sum::<f64>()
    }

    /// Returns whether the search finished.
    fn turn(&mut self, index: usize, stats: &mut Stats, sink: &mut Sink) -> Result<bool, Halt> {
        let favor = self.favor(index);
        let Started {
            strategy,
            search,
            found,
            has_left_gaps,
        } = &mut self.running[index];
        let is_relaxed = strategy.stage.completeness == Completeness::Relaxed;
        let units = TURN * strategy.share.turns
            / if is_relaxed && self.common.is_connected.load(Relaxed) {
                CONNECTED_SLOWDOWN
            } else {
                1
            };
        let units = (units as f64 * favor) as u64;
        search.adopt(&mut self.common.connection());
        self.common.is_connected.fetch_or(
            search.has_connected() && self.query.goal == Goal::One,
            Relaxed,
        );
        self.work[usize::from(!strategy.is_tight_only())] += units;
        if strategy.is_tight_only() {
            self.common.tight_work.fetch_add(units, Relaxed);
        }
        self.query
            .budget
            .report("turn", (self.work[0] + self.work[1]) / TURN, None);
        self.reported
            .any()
            .into_iter()
            .for_each(|routes| search.hear(routes));
        let (mut effort, was_full) = (Effort::new(units), self.reported.is_full());
        while effort.left() > 0 && self.reported.is_full() == was_full {
            match search.advance(&mut effort, &self.query.budget)? {
                Step::Paused => break,
                Step::Finished => return Ok(true),
                Step::Found(routes) if is_relaxed && !self.query.problem.is_covered_by(&routes) => {
                    *found += 1;
                    *has_left_gaps = true;
                    self.common.is_connected.store(true, Relaxed);
                    *self.common.connection() = Some(routes);
                }
                Step::Found(routes) => {
                    *found += 1;
                    if self.reported.is_new(&routes) {
                        stats.set_method(strategy.name());
                        sink(routes)?;
                    }
                }
            }
        }
        Ok(false)
    }

    /// With the memory of solutions full, only one complete search can go on without repeats.
    fn keep_one_lister(&mut self, stats: &mut Stats) {
        let complete = self
            .running
            .iter()
            .enumerate()
            .filter(|(_, started)| started.strategy.is_complete());
        let best = complete
            .max_by_key(|(_, started)| started.found)
            .map(|(index, _)| index);
        self.retire(stats, |index, _| Some(index) != best);
        self.waiting
            .retain(|strategy| best.is_none() && strategy.is_complete());
        self.common.skip_to(Common::TIGHT_FINISHED);
    }

    fn retire(&mut self, stats: &mut Stats, goes: impl Fn(usize, &Strategy) -> bool) {
        for index in (0..self.running.len()).rev() {
            if goes(index, &self.running[index].strategy) {
                self.running.remove(index).search.report(stats);
            }
        }
    }
}
