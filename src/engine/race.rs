//! Runs several searches of one problem in turns, or on threads, until one settles it.
//!
//! Turns are measured in work and not in time, so that a run on one thread repeats exactly.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::{Budget, Canceller, Goal, Halt, Query, Sink, Stats, Undecided};
use crate::puzzle::{Problem, Routes, Rules, Strictness};

/// The work in one turn, in units of about 20 ns.
pub(super) const TURN: u64 = 20_000;

/// The work that the guess may do before any other search starts.
const HEAD_START: u64 = 30_000_000;

/// How many places of solutions are remembered so that two searches do not report one twice.
const REMEMBERED_PLACES: usize = 1 << 18;

/// What is left of a turn.
pub(crate) struct Effort(u64);

impl Effort {
    pub fn new(units: u64) -> Self {
        Self(units)
    }

    pub fn left(&self) -> u64 {
        self.0
    }

    /// Pays off what it can of `debt`, and returns whether any effort is left.
    pub fn repay(&mut self, debt: &mut u64) -> bool {
        let paid = self.0.min(*debt);
        (*debt, self.0) = (*debt - paid, self.0 - paid);
        self.0 > 0
    }

    pub fn spend(&mut self, units: u64) {
        self.0 = self.0.saturating_sub(units);
    }
}

pub(crate) enum Step {
    Found(Routes),
    Paused,
    /// There is nothing more within this search's reach.
    Finished,
}

/// A search that can stop and go on.
pub(crate) trait Racer {
    fn advance(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Step, Halt>;

    fn report(&self, stats: &mut Stats);

    /// Is told of a solution that some search has found, before each turn.
    fn hear(&mut self, _routes: &Routes) {}
}

/// What it proves when a search finishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    /// That there is no further tight covering solution.
    Guess,
    /// Nothing.
    Luck,
    /// That the goal is met. Such a search reports no solution twice.
    Complete,
}

/// One formulation of a query.
#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub problem: Problem<'a>,
    pub strictness: Strictness,
    pub reach: Reach,
}

impl<'a> Stage<'a> {
    /// First the tight covering solutions, which most puzzles have and players expect;
    /// then whatever else the goal needs.
    pub fn plan(query: &Query<'a>) -> impl Iterator<Item = Self> + use<'a> {
        let (problem, rules) = (query.problem, query.problem.rules);
        let shrinks = !rules.covers_board && query.goal != Goal::All;
        let strictness = if shrinks || rules == Rules::FLOW_FREE { Strictness::Tight } else { Strictness::Exact };
        let guess = Self {
            problem: problem.with_rules(rules.covering(true)),
            strictness: Strictness::Tight,
            reach: Reach::Guess,
        };
        let complete = Self { problem, strictness, reach: Reach::Complete };
        (rules != Rules::FLOW_FREE).then_some(guess).into_iter().chain([complete])
    }
}

type Launch<'a> = Box<dyn FnOnce(&Budget) -> Result<Box<dyn Racer + 'a>, Halt> + Send + 'a>;

/// A search that has not started: most never do.
pub(super) struct Entrant<'a> {
    name: &'static str,
    reach: Reach,
    /// The work to wait for, unless there is nothing else to run.
    delay: u64,
    turns: u64,
    launch: Launch<'a>,
}

impl<'a> Entrant<'a> {
    pub fn new(
        name: &'static str,
        reach: Reach,
        launch: impl FnOnce(&Budget) -> Result<Box<dyn Racer + 'a>, Halt> + Send + 'a,
    ) -> Self {
        Self { name, reach, delay: 0, turns: 1, launch: Box::new(launch) }
    }

    pub fn after(self, delay: u64) -> Self {
        Self { delay, ..self }
    }

    /// Gives this search as much time as `turns` others.
    pub fn weighted(self, turns: u64) -> Self {
        Self { turns, ..self }
    }
}

struct Runner<'a> {
    name: &'static str,
    reach: Reach,
    turns: u64,
    racer: Box<dyn Racer + 'a>,
    found: u64,
}

fn guess_clock(field: &[Entrant]) -> AtomicU64 {
    AtomicU64::new(if field.iter().any(|entrant| entrant.reach == Reach::Guess) { 0 } else { HEAD_START })
}

/// Runs the whole field on this thread.
pub(super) fn run_in_order(query: &Query, field: Vec<Entrant>, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    let guessed = guess_clock(&field);
    Track::new(field, &guessed).run(&query.budget, stats, sink)
}

/// Shares the field among the threads that the query may use, if one solution is all it wants.
pub(super) fn run(query: &Query, field: Vec<Entrant>, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    let threads = query.settings.threads.min(field.len());
    if threads <= 1 || query.goal != Goal::One {
        return run_in_order(query, field, stats, sink);
    }
    let guessed = guess_clock(&field);
    let mut shares: Vec<Vec<Entrant>> = (0..threads).map(|_| Vec::new()).collect();
    (0..threads).cycle().zip(field).for_each(|(thread, entrant)| shares[thread].push(entrant));
    let canceller = Canceller::default();
    let budget = query.budget.cancelled_by(&canceller);
    let outcome = Mutex::new((stats, None, Undecided::Memory));
    let work = |share| {
        let _guard = CancelOnPanic(&canceller);
        let (mut own, mut found) = (Stats::default(), None);
        let result = Track::new(share, &guessed).run(&budget, &mut own, &mut |routes| {
            found = Some(routes);
            Err(Halt::Enough)
        });
        let (stats, verdict, reason) = &mut *outcome.lock().expect("no thread panics with the lock");
        stats.merge(own);
        match result {
            Err(Halt::Undecided(Undecided::Cancelled | Undecided::GaveUp(_))) => {}
            Err(Halt::Undecided(limit)) => {
                *reason = limit;
                canceller.cancel();
            }
            settled => {
                verdict.get_or_insert(found.map_or(settled.map(|()| None), |routes| Ok(Some(routes))));
                canceller.cancel();
            }
        }
    };
    thread::scope(|scope| shares.into_iter().for_each(|share| drop(scope.spawn(|| work(share)))));
    match outcome.into_inner().expect("no thread panics with the lock") {
        (_, Some(verdict), _) => verdict?.map_or(Ok(()), sink),
        (_, None, reason) => Err(query.budget.check().err().unwrap_or(reason).into()),
    }
}

struct CancelOnPanic<'a>(&'a Canceller);

impl Drop for CancelOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.cancel();
        }
    }
}

/// The searches that share one thread.
struct Track<'a, 'b> {
    waiting: Vec<Entrant<'a>>,
    running: Vec<Runner<'a>>,
    /// The work done on the guess by all threads; the most there is, once the guess is finished.
    guessed: &'b AtomicU64,
    /// The work done here on the guess, and on the rest.
    clocks: [u64; 2],
    seen: FxHashSet<Routes>,
    seen_places: usize,
    /// Why a search could not start.
    shortfall: Option<Undecided>,
}

const GUESS_FINISHED: u64 = u64::MAX / 2;

impl<'a, 'b> Track<'a, 'b> {
    fn new(waiting: Vec<Entrant<'a>>, guessed: &'b AtomicU64) -> Self {
        let seen = FxHashSet::default();
        Self { waiting, running: Vec::new(), guessed, clocks: [0; 2], seen, seen_places: 0, shortfall: None }
    }

    fn run(mut self, budget: &Budget, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
        let result = self.take_turns(budget, stats, sink);
        self.retire(stats, |_, _| true);
        result
    }

    fn take_turns(&mut self, budget: &Budget, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
        let mut next = 0;
        loop {
            budget.check()?;
            if self.guessed.load(Relaxed) >= GUESS_FINISHED {
                self.waiting.retain(|entrant| entrant.reach != Reach::Guess);
                self.retire(stats, |_, runner| runner.reach == Reach::Guess);
            }
            self.launch_one(budget)?;
            // Luck gets a fair try when no exact search could start, but not for ever.
            let reaches =
                self.running.iter().map(|runner| runner.reach).chain(self.waiting.iter().map(|entrant| entrant.reach));
            if self.clocks[1] > HEAD_START && !reaches.into_iter().any(|reach| reach == Reach::Complete) {
                self.shortfall.take().map_or(Ok(()), Err)?;
            }
            if self.running.is_empty() {
                if self.waiting.is_empty() {
                    let exhausted = || Undecided::GaveUp("no exact method is left".to_owned());
                    return Err(self.shortfall.take().unwrap_or_else(exhausted).into());
                }
                // Another thread is still guessing.
                thread::sleep(Duration::from_micros(200));
                continue;
            }
            next %= self.running.len();
            if self.turn(next, budget, stats, sink)? {
                match self.running[next].reach {
                    Reach::Complete => {
                        stats.set_method(self.running[next].name);
                        return Ok(());
                    }
                    Reach::Guess => self.guessed.store(GUESS_FINISHED, Relaxed),
                    Reach::Luck => self.retire(stats, |index, _| index == next),
                }
            }
            next += 1;
            if self.seen_places >= REMEMBERED_PLACES {
                self.keep_one_lister(stats);
            }
        }
    }

    fn launch_one(&mut self, budget: &Budget) -> Result<(), Halt> {
        let may_start = self.guessed.load(Relaxed) >= HEAD_START;
        let is_due = |entrant: &Entrant| {
            let is_guess = entrant.reach == Reach::Guess;
            (is_guess || may_start) && (self.running.is_empty() || self.clocks[usize::from(!is_guess)] >= entrant.delay)
        };
        let Some(index) = self.waiting.iter().position(is_due) else { return Ok(()) };
        let Entrant { name, reach, turns, launch, .. } = self.waiting.remove(index);
        match launch(budget) {
            Ok(racer) => self.running.push(Runner { name, reach, turns, racer, found: 0 }),
            Err(Halt::Undecided(reason @ (Undecided::Memory | Undecided::GaveUp(_)))) => {
                self.guessed.fetch_max(HEAD_START, Relaxed);
                self.shortfall.get_or_insert(reason);
            }
            Err(halt) => return Err(halt),
        }
        Ok(())
    }

    /// Returns whether the runner finished.
    fn turn(&mut self, index: usize, budget: &Budget, stats: &mut Stats, sink: &mut Sink) -> Result<bool, Halt> {
        let runner = &mut self.running[index];
        let units = TURN * runner.turns;
        self.clocks[usize::from(runner.reach != Reach::Guess)] += units;
        if runner.reach == Reach::Guess {
            self.guessed.fetch_add(units, Relaxed);
        }
        self.seen.iter().take(1).for_each(|routes| runner.racer.hear(routes));
        let mut effort = Effort::new(units);
        while effort.left() > 0 {
            match runner.racer.advance(&mut effort, budget)? {
                Step::Paused => break,
                Step::Finished => return Ok(true),
                Step::Found(routes) => {
                    runner.found += 1;
                    if self.seen.contains(&routes) {
                        continue;
                    }
                    // Only a complete search may go unremembered, and only once it runs alone.
                    let was_full = self.seen_places >= REMEMBERED_PLACES;
                    if !was_full {
                        self.seen_places += routes.iter().map(Vec::len).sum::<usize>();
                        self.seen.insert(routes.clone());
                    }
                    stats.set_method(runner.name);
                    sink(routes)?;
                    if self.seen.len() < 2 {
                        self.seen_places = 0;
                    } else if !was_full && self.seen_places >= REMEMBERED_PLACES {
                        break;
                    }
                }
            }
        }
        Ok(false)
    }

    /// With the memory of solutions full, only one complete search can go on without repeats.
    fn keep_one_lister(&mut self, stats: &mut Stats) {
        let complete = self.running.iter().enumerate().filter(|(_, runner)| runner.reach == Reach::Complete);
        let best = complete.max_by_key(|(_, runner)| runner.found).map(|(index, _)| index);
        self.retire(stats, |index, _| Some(index) != best);
        self.waiting.retain(|entrant| best.is_none() && entrant.reach == Reach::Complete);
        self.guessed.store(GUESS_FINISHED, Relaxed);
    }

    fn retire(&mut self, stats: &mut Stats, goes: impl Fn(usize, &Runner) -> bool) {
        for index in (0..self.running.len()).rev() {
            if goes(index, &self.running[index]) {
                self.running.remove(index).racer.report(stats);
            }
        }
    }
}
