//! Counts solutions by carrying, past each place, how many partial solutions end in each state.

use std::sync::{Mutex, PoisonError};
use std::thread;

use num_bigint::BigUint;

use super::layer::{Index, Successor, Tally};
use super::plan::{Plan, Visit};
use super::state::{Job, State, dispatch};
use super::stretch::Stretch;
use crate::engine::{Budget, Query, Stats, Undecided};

const BATCH: usize = 128;
const CHECK_EVERY: usize = 8192;

/// A state has at most this many successors: no edge, or two of six.
const MOST_SUCCESSORS: usize = 16;

/// `progress` is told how many places have been visited, and of how many.
pub(crate) fn count(query: &Query, stats: &mut Stats, progress: &dyn Fn(usize, usize)) -> Result<BigUint, Undecided> {
    query.budget.reserve(query.problem.graph.place_bound() * 400)?;
    stats.set_method("frontier");
    dispatch(Plan::best(query.problem, &query.budget)?, Counting { query, stats, progress })
}

struct Counting<'a> {
    query: &'a Query<'a>,
    stats: &'a mut Stats,
    progress: &'a dyn Fn(usize, usize),
}

impl Job for Counting<'_> {
    type Output = Result<BigUint, Undecided>;

    fn run<S: State>(self, plan: Plan) -> Self::Output {
        let budget = &self.query.budget;
        let mut workers: Vec<Worker<S>> = (0..self.query.settings.threads.max(1)).map(|_| Worker::new()).collect();
        let mut tallies = vec![Tally::new()];
        tallies[0].push(S::EMPTY, &[1]);
        let mut done = 0;
        while done < plan.visits.len() {
            let stretch = Stretch::new(&plan, done, tallies.iter().map(Tally::len).sum());
            let shards = regroup(tallies, &stretch, &mut workers, budget)?;
            share_out(shards, &mut workers, |worker, shard| worker.advance(shard, stretch.visits, budget))?;
            tallies = workers.iter_mut().flat_map(|worker| worker.made.drain(..)).collect();
            self.stats.add("states", workers.iter_mut().map(|worker| std::mem::take(&mut worker.states)).sum());
            done += stretch.visits.len();
            (self.progress)(done, plan.visits.len());
        }
        let number = |count: &[u64]| count.iter().rfold(BigUint::ZERO, |high, &word| (high << 64) + word);
        Ok(tallies.iter().flat_map(Tally::iter).map(|(_, count)| number(count)).sum())
    }
}

/// Sorts the states into the shards of `stretch`, the largest last. A shard comes in several parts.
fn regroup<S: State>(
    mut tallies: Vec<Tally<S>>,
    stretch: &Stretch,
    workers: &mut [Worker<S>],
    budget: &Budget,
) -> Result<Vec<Vec<Tally<S>>>, Undecided> {
    let words = tallies.iter().map(Tally::words).max().unwrap_or(1);
    tallies.iter_mut().for_each(|tally| tally.widen_to(words));
    if stretch.shards() == 1 {
        return Ok(vec![tallies]);
    }
    share_out(tallies, workers, |worker, tally| {
        worker.made.resize_with(stretch.shards(), || Tally::with_words(words));
        tally.iter().for_each(|(state, count)| worker.made[stretch.shard_of(state)].push(state.clone(), count));
        budget.check()
    })?;
    let mut shards: Vec<Vec<Tally<S>>> = (0..stretch.shards()).map(|_| Vec::new()).collect();
    for worker in workers {
        shards.iter_mut().zip(worker.made.drain(..)).for_each(|(shard, part)| shard.push(part));
    }
    shards.sort_by_cached_key(|shard| shard.iter().map(Tally::len).sum::<usize>());
    Ok(shards)
}

/// What one thread keeps. Aligned so that two threads never write to one cache line.
#[repr(align(128))]
struct Worker<S> {
    index: Index,
    /// Memory for the next tally.
    spare: Tally<S>,
    made: Vec<Tally<S>>,
    states: u64,
}

impl<S: State> Worker<S> {
    fn new() -> Self {
        Self { index: Index::default(), spare: Tally::new(), made: Vec::new(), states: 0 }
    }

    /// Takes one shard past all of `visits`.
    fn advance(&mut self, mut parts: Vec<Tally<S>>, visits: &[Visit], budget: &Budget) -> Result<(), Undecided> {
        for visit in visits {
            let states: usize = parts.iter().map(Tally::len).sum();
            if states == 0 {
                return Ok(());
            } else if states > (1 << 30) / MOST_SUCCESSORS {
                return Err(Undecided::Memory);
            }
            self.states += states as u64;
            let may_overflow =
                parts.iter().map(Tally::magnitude).sum::<u128>() * MOST_SUCCESSORS as u128 > u64::MAX.into();
            let words = parts[0].words() + usize::from(may_overflow);
            budget.reserve(states * (size_of::<S>() + 8 * words))?;
            self.index.clear(states);
            self.spare.reset(words);
            for part in &mut parts {
                part.widen_to(words);
                self.expand(part, visit, budget)?;
            }
            parts.truncate(1);
            std::mem::swap(&mut parts[0], &mut self.spare);
        }
        parts.iter_mut().for_each(Tally::shrink);
        self.made.append(&mut parts);
        Ok(())
    }

    /// Not inlined, so that its loop has the registers to itself.
    #[inline(never)]
    fn expand(&mut self, source: &Tally<S>, visit: &Visit, budget: &Budget) -> Result<(), Undecided> {
        let mut batch = Vec::with_capacity(2 * BATCH);
        for (start, states) in (0..).step_by(BATCH).zip(source.states().chunks(BATCH)) {
            if start % CHECK_EVERY == 0 {
                budget.check()?;
            }
            for (origin, state) in (start..).zip(states) {
                state.step(visit, |state, _| batch.push(Successor { state, hash: 0, origin }));
            }
            batch.iter_mut().for_each(|next| next.hash = next.state.hash());
            self.index.add(&mut self.spare, &mut batch, source);
        }
        Ok(())
    }
}

/// Each worker, on a thread of its own, takes the last of `items` until none is left.
fn share_out<T: Send, W: Send>(
    items: Vec<T>,
    workers: &mut [W],
    work: impl Fn(&mut W, T) -> Result<(), Undecided> + Sync,
) -> Result<(), Undecided> {
    let helpers = items.len().saturating_sub(1);
    let items = Mutex::new(items);
    let left = || items.lock().unwrap_or_else(PoisonError::into_inner);
    let drain = &|worker: &mut W| {
        std::iter::from_fn(|| left().pop()).try_for_each(|item| work(worker, item)).inspect_err(|_| left().clear())
    };
    let (first, others) = workers.split_at_mut(1);
    thread::scope(|scope| {
        let threads: Vec<_> = others.iter_mut().take(helpers).map(|worker| scope.spawn(|| drain(worker))).collect();
        drain(&mut first[0])?;
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
