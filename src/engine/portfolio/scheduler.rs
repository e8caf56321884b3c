//! Gives the searches on one thread their turns.
//!
//! Turns are measured in work and not in time, so that a run on one thread repeats exactly.
//! The searches for a tight cover have a head start, and all stop when one of them finishes.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::argue;
use super::reported::Reported;
use super::stage::Completeness;
use super::strategy::{Search, Strategy, Views};
use crate::budget::Undecided;
use crate::engine::Arguments;
use crate::engine::control::tunables::{
    CONNECTED_SLOWDOWN, HEAD_START, LONGEST_STREAK, PRODUCTIVE_TURN, SLOW_REFUTATION_DELAY, TURN,
    UNCONNECTED_SLOWDOWN, favor,
};
use crate::engine::control::{Effort, Halt, Query, Resumable, Sink, Stats, Step};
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
        let has_tight = lineup
            .iter()
            .any(|strategy| strategy.is(Completeness::TightOnly));
        Self {
            tight_work: if has_tight { 0 } else { HEAD_START }.into(),
            ..Self::default()
        }
    }

    fn has_reached(&self, tight_work: u64) -> bool {
        self.tight_work.load(Relaxed) >= tight_work
    }

    fn skip_to(&self, tight_work: u64) {
        self.tight_work.fetch_max(tight_work, Relaxed);
    }

    fn connection(&self) -> MutexGuard<'_, Option<Routes>> {
        self.connection
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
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
    /// Why a search could not start, or go on.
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
            shortfall: None,
        }
    }

    /// Runs the whole line-up on this thread.
    pub fn run_alone(
        query: &Query,
        lineup: &[Strategy],
        reported: &mut Reported,
        stats: &mut Stats,
        sink: &mut Sink,
    ) -> Result<(), Halt> {
        Scheduler::new(query, lineup.to_vec(), &Common::new(lineup)).run(reported, stats, sink)
    }

    pub fn run(
        mut self,
        reported: &mut Reported,
        stats: &mut Stats,
        sink: &mut Sink,
    ) -> Result<(), Halt> {
        let result = self.take_turns(reported, stats, sink);
        self.retire(stats, |_| true);
        result
    }

    fn take_turns(
        &mut self,
        reported: &mut Reported,
        stats: &mut Stats,
        sink: &mut Sink,
    ) -> Result<(), Halt> {
        let (mut next, mut streak) = (0, 0);
        loop {
            self.query.budget.check()?;
            if self.common.has_reached(Common::TIGHT_FINISHED) {
                self.dismiss(stats, |strategy| strategy.is(Completeness::TightOnly));
            }
            if self.common.is_connected.load(Relaxed) {
                self.dismiss(stats, Strategy::only_refutes_connections);
            }
            if reported.latest().is_none()
                && self.is_time_to_argue()
                && argue(self.query, Arguments::Slow, stats)?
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
            if self.work[1] > HEAD_START
                && !left.any(|strategy| strategy.is(Completeness::Complete))
            {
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
            let known = reported.len();
            match self.turn(next, reported, stats, sink)? {
                Turn::Paused => {}
                Turn::Finished if self.settles(next, stats) => return Ok(()),
                Turn::Finished => {}
                Turn::OutOfMemory => {
                    let Started {
                        strategy, search, ..
                    } = self.running.remove(next);
                    search.report(stats);
                    // The frontier is expected to outgrow the memory. That must not end the race on other threads.
                    if !matches!(strategy.search, Search::Frontier) {
                        self.fall_short(Undecided::Memory);
                    }
                }
            }
            // A list flows fastest from the search that is finding something.
            let stays = reported.len() >= known + PRODUCTIVE_TURN && streak < LONGEST_STREAK;
            (next, streak) = if stays {
                (next, streak + 1)
            } else {
                (next + 1, 0)
            };
            if reported.is_full() || self.running.iter().any(Started::has_the_rest) {
                self.keep_one_lister(stats);
            }
        }
    }

    /// Whether the search that has finished settles the question. If not, it goes, with those that can do no more than it did.
    fn settles(&mut self, index: usize, stats: &mut Stats) -> bool {
        let Started {
            strategy,
            found,
            has_left_gaps,
            ..
        } = self.running[index];
        match strategy.stage.completeness {
            Completeness::TightOnly => self.common.skip_to(Common::TIGHT_FINISHED),
            Completeness::Heuristic => self.running.remove(index).search.report(stats),
            Completeness::Relaxed if has_left_gaps => {
                stats.add("connections", found);
                self.dismiss(stats, |strategy| strategy.is(Completeness::Relaxed));
            }
            Completeness::Complete | Completeness::Relaxed | Completeness::Refuting => {
                stats.set_method(strategy.name());
                return true;
            }
        }
        false
    }

    fn is_time_to_argue(&self) -> bool {
        let delay = SLOW_REFUTATION_DELAY * self.query.problem.graph.place_bound() as u64;
        self.work[0] + self.work[1] >= delay.min(HEAD_START)
            && !self.common.has_argued.swap(true, Relaxed)
    }

    fn start_one(&mut self) -> Result<(), Halt> {
        let is_due = |strategy: &Strategy| {
            let is_early =
                strategy.is(Completeness::TightOnly) || !self.common.has_reached(HEAD_START);
            self.common.has_reached(strategy.head_start)
                && (self.running.is_empty()
                    || self.work[usize::from(!is_early)] >= strategy.delay())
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
                self.fall_short(reason);
            }
            Err(halt) => return Err(halt),
        }
        Ok(())
    }

    fn fall_short(&mut self, reason: Undecided) {
        self.common.skip_to(HEAD_START);
        self.shortfall.get_or_insert(reason);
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

    fn turn(
        &mut self,
        index: usize,
        reported: &mut Reported,
        stats: &mut Stats,
        sink: &mut Sink,
    ) -> Result<Turn, Halt> {
        let (favor, query, common) = (self.favor(index), self.query, self.common);
        let Started {
            strategy,
            search,
            found,
            has_left_gaps,
        } = &mut self.running[index];
        let only_connects =
            query.problem.rules.requires_cover() && !strategy.stage.problem.rules.requires_cover();
        let is_connected = common.is_connected.load(Relaxed);
        let slowdown = match strategy.stage.completeness {
            Completeness::Relaxed if is_connected => CONNECTED_SLOWDOWN,
            Completeness::Complete if query.problem.rules.call_for_detours() && !is_connected => {
                UNCONNECTED_SLOWDOWN
            }
            _ => 1,
        };
        let units = ((TURN * strategy.share.turns / slowdown) as f64 * favor) as u64;
        search.adopt(&mut common.connection());

        let is_tight = strategy.is(Completeness::TightOnly);
        self.work[usize::from(!is_tight)] += units;
        if is_tight {
            common.tight_work.fetch_add(units, Relaxed);
        }
        query
            .budget
            .report("turn", (self.work[0] + self.work[1]) / TURN, None);
        // Connections are made only as fast as they are used.
        if only_connects && strategy.is(Completeness::Heuristic) && common.connection().is_some() {
            return Ok(Turn::Paused);
        }
        reported.latest().inspect(|routes| search.hear(routes));
        let (mut effort, was_full) = (Effort::new(units), reported.is_full());
        while effort.left() > 0 && reported.is_full() == was_full {
            match search.advance(&mut effort, &query.budget) {
                Err(Halt::Undecided(Undecided::Memory)) => return Ok(Turn::OutOfMemory),
                Err(halt) => return Err(halt),
                Ok(Step::Paused) => break,
                Ok(Step::Finished) => return Ok(Turn::Finished),
                Ok(Step::Found(routes))
                    if only_connects && !query.problem.is_covered_by(&routes) =>
                {
                    *found += 1;
                    *has_left_gaps = true;
                    common.is_connected.store(true, Relaxed);
                    *common.connection() = Some(routes);
                    if strategy.is(Completeness::Heuristic) {
                        break;
                    }
                }
                Ok(Step::Found(routes)) => {
                    *found += 1;
                    if reported.is_new(&routes) {
                        stats.set_method(strategy.name());
                        sink(routes)?;
                    }
                }
            }
        }
        Ok(Turn::Paused)
    }

    /// With the memory of solutions full, only one complete search can go on without repeats.
    /// And one that has the rest at hand needs no help.
    fn keep_one_lister(&mut self, stats: &mut Stats) {
        let complete = self
            .running
            .iter()
            .enumerate()
            .filter(|(_, started)| started.strategy.is(Completeness::Complete));
        let best = complete.max_by_key(|(_, started)| {
            (
                started.has_the_rest(),
                started.strategy.is_a_sweep(),
                started.found,
            )
        });
        let best = best
            .map(|(index, _)| index)
            .map(|index| self.running.remove(index));
        self.retire(stats, |_| true);
        self.waiting
            .retain(|strategy| best.is_none() && strategy.is(Completeness::Complete));
        self.running.extend(best);
        self.common.skip_to(Common::TIGHT_FINISHED);
    }

    /// Ends these searches, whether or not they have started.
    fn dismiss(&mut self, stats: &mut Stats, goes: impl Fn(&Strategy<'a>) -> bool) {
        self.waiting.retain(|strategy| !goes(strategy));
        self.retire(stats, goes);
    }

    fn retire(&mut self, stats: &mut Stats, goes: impl Fn(&Strategy<'a>) -> bool) {
        for started in self
            .running
            .extract_if(.., |started| goes(&started.strategy))
        {
            started.search.report(stats);
        }
    }
}

enum Turn {
    Paused,
    Finished,
    OutOfMemory,
}

impl Started<'_> {
    fn has_the_rest(&self) -> bool {
        self.strategy.is(Completeness::Complete) && self.search.has_no_dead_end()
    }
}
