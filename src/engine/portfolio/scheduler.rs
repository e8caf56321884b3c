//! Gives the searches on one thread their turns.
//!
//! Turns are measured in work and not in time, so that a run on one thread repeats exactly.
//! The searches for a tight cover have a head start, and all stop when one of them finishes.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::lineup::Strategy;
use super::repeats::Reported;
use super::stage::Completeness;
use crate::budget::Undecided;
use crate::engine::control::tunables::{HEAD_START, TURN};
use crate::engine::control::{Effort, Halt, Query, Resumable, Sink, Stats, Step};
use crate::platform::threads;

/// The work that all threads together have spent on a tight cover.
pub(super) struct TightWork(AtomicU64);

impl TightWork {
    const FINISHED: u64 = u64::MAX / 2;

    pub fn new(lineup: &[Strategy]) -> Self {
        Self(AtomicU64::new(
            if lineup.iter().any(Strategy::is_tight_only) {
                0
            } else {
                HEAD_START
            },
        ))
    }

    fn has_reached(&self, work: u64) -> bool {
        self.0.load(Relaxed) >= work
    }

    fn skip_to(&self, work: u64) {
        self.0.fetch_max(work, Relaxed);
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
}

pub(super) struct Scheduler<'a> {
    query: &'a Query<'a>,
    waiting: Vec<Strategy<'a>>,
    running: Vec<Started<'a>>,
    tight_work: &'a TightWork,
    /// The work done here on a tight cover, and on the rest.
    work: [u64; 2],
    reported: Reported,
    /// Why a search could not start.
    shortfall: Option<Undecided>,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        query: &'a Query<'a>,
        waiting: Vec<Strategy<'a>>,
        tight_work: &'a TightWork,
    ) -> Self {
        Self {
            query,
            waiting,
            running: Vec::new(),
            tight_work,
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
        Scheduler::new(query, lineup.to_vec(), &TightWork::new(lineup)).run(stats, sink)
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
            if self.tight_work.has_reached(TightWork::FINISHED) {
                self.waiting.retain(|strategy| !strategy.is_tight_only());
                self.retire(stats, |_, strategy| strategy.is_tight_only());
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
                let strategy = self.running[next].strategy;
                match strategy.stage.completeness {
                    Completeness::Complete => {
                        stats.set_method(strategy.name());
                        return Ok(());
                    }
                    Completeness::TightOnly => self.tight_work.skip_to(TightWork::FINISHED),
                    Completeness::Heuristic => self.retire(stats, |index, _| index == next),
                }
            }
            next += 1;
            if self.reported.is_full() {
                self.keep_one_lister(stats);
            }
        }
    }

    fn start_one(&mut self) -> Result<(), Halt> {
        let is_due = |strategy: &Strategy| {
            let is_tight = strategy.is_tight_only();
            (is_tight || self.tight_work.has_reached(HEAD_START))
                && (self.running.is_empty()
                    || self.work[usize::from(!is_tight)] >= strategy.delay())
        };
        let Some(index) = self.waiting.iter().position(is_due) else {
            return Ok(());
        };
        let strategy = self.waiting.remove(index);
        match strategy.start(self.query) {
            Ok(search) => self.running.push(Started {
                strategy,
                search,
                found: 0,
            }),
            Err(Halt::Undecided(reason @ (Undecided::Memory | Undecided::GaveUp(_)))) => {
                self.tight_work.skip_to(HEAD_START);
                self.shortfall.get_or_insert(reason);
            }
            Err(halt) => return Err(halt),
        }
        Ok(())
    }

    /// Returns whether the search finished.
    fn turn(&mut self, index: usize, stats: &mut Stats, sink: &mut Sink) -> Result<bool, Halt> {
        let Started {
            strategy,
            search,
            found,
        } = &mut self.running[index];
        let units = TURN * strategy.share.turns;
        self.work[usize::from(!strategy.is_tight_only())] += units;
        if strategy.is_tight_only() {
            self.tight_work.0.fetch_add(units, Relaxed);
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
        self.tight_work.skip_to(TightWork::FINISHED);
    }

    fn retire(&mut self, stats: &mut Stats, goes: impl Fn(usize, &Strategy) -> bool) {
        for index in (0..self.running.len()).rev() {
            if goes(index, &self.running[index].strategy) {
                self.running.remove(index).search.report(stats);
            }
        }
    }
}
