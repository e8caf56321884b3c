//! Counts solutions by carrying, past each place, how many partial solutions end in each state.

use std::thread;

use num_bigint::BigUint;

use super::layer::{Index, Successor, Tally};
use super::plan::{Plan, Visit};
use super::state::{Job, State, dispatch};
use crate::engine::{Budget, Query, Stats, Undecided};

/// With fewer states than this, passing them between cores costs more than it saves.
const PARALLEL_STATES: usize = 250_000;
const MAX_THREADS: usize = 8;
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

/// One thread's part of the states.
/// Aligned so that two threads never write to one cache line.
#[repr(align(128))]
struct Shard<S> {
    tally: Tally<S>,
    index: Index,
    /// For each other shard, what this thread has found for it.
    outboxes: Vec<Tally<S>>,
}

impl Job for Counting<'_> {
    type Output = Result<BigUint, Undecided>;

    fn run<S: State>(self, plan: Plan) -> Self::Output {
        let (budget, threads) = (&self.query.budget, self.query.settings.threads.clamp(1, MAX_THREADS));
        let tallies = || (0..threads).map(|_| Tally::<S>::new()).collect::<Vec<_>>();
        let mut current = tallies();
        let shard = |tally| Shard { tally, index: Index::default(), outboxes: tallies() };
        let mut next: Vec<Shard<S>> = tallies().into_iter().map(shard).collect();
        current[0].push(S::EMPTY, &[1]);
        let mut words = 1;
        for (done, visit) in plan.visits.iter().enumerate() {
            let states: usize = current.iter().map(Tally::len).sum();
            self.stats.add("states", states as u64);
            if states > (1 << 30) / MOST_SUCCESSORS {
                return Err(Undecided::Memory);
            }
            budget.reserve(states * (size_of::<S>() + 8 * words))?;
            if current.iter().map(Tally::magnitude).sum::<u128>() * MOST_SUCCESSORS as u128 > u64::MAX.into() {
                current.iter_mut().for_each(Tally::widen);
                words += 1;
            }
            let is_parallel = threads > 1 && states >= PARALLEL_STATES;
            for Shard { tally, index, outboxes } in &mut next {
                index.clear(if is_parallel { states / threads } else { states });
                outboxes.iter_mut().chain([tally]).for_each(|tally| tally.reset(words));
            }
            if !is_parallel {
                current.iter().try_for_each(|source| expand(source, visit, budget, 0, 1, &mut next[0]))?;
            } else {
                expand_in_parallel(&current, visit, budget, &mut next)?;
            }
            current.iter_mut().zip(&mut next).for_each(|(old, new)| std::mem::swap(old, &mut new.tally));
            (self.progress)(done + 1, plan.visits.len());
        }
        let number = |count: &[u64]| count.iter().rfold(BigUint::ZERO, |high, &word| (high << 64) + word);
        Ok(current.iter().flat_map(Tally::iter).map(|(_, count)| number(count)).sum())
    }
}

/// Keeps the successors that hash to shard `own` of `shards`, and posts the others.
fn expand<S: State>(
    source: &Tally<S>,
    visit: &Visit,
    budget: &Budget,
    own: usize,
    shards: usize,
    target: &mut Shard<S>,
) -> Result<(), Undecided> {
    let mut batch = Vec::with_capacity(2 * BATCH);
    for (start, states) in (0..).step_by(BATCH).zip(source.states().chunks(BATCH)) {
        if start % CHECK_EVERY == 0 {
            budget.check()?;
        }
        for (origin, state) in (start..).zip(states) {
            state.step(visit, |state, _| batch.push(Successor { state, hash: 0, origin }));
        }
        batch.iter_mut().for_each(|next| next.hash = next.state.hash());
        if shards > 1 {
            let home = |next: &Successor<S>| (usize::from((next.hash >> 32) as u8) * shards) >> 8;
            for next in batch.extract_if(.., |next| home(next) != own) {
                target.outboxes[home(&next)].push(next.state, source.count(next.origin));
            }
        }
        target.index.add(&mut target.tally, &mut batch, source);
    }
    Ok(())
}

fn expand_in_parallel<S: State>(
    current: &[Tally<S>],
    visit: &Visit,
    budget: &Budget,
    next: &mut [Shard<S>],
) -> Result<(), Undecided> {
    each_on_a_thread(next, |own, shard| expand(&current[own], visit, budget, own, current.len(), shard))?;
    let post: Vec<_> = next.iter_mut().map(|shard| std::mem::take(&mut shard.outboxes)).collect();
    each_on_a_thread(next, |own, shard| {
        let mut batch = Vec::with_capacity(BATCH);
        for letters in post.iter().map(|outboxes| &outboxes[own]) {
            for (start, states) in (0..).step_by(BATCH).zip(letters.states().chunks(BATCH)) {
                batch.extend((start..).zip(states).map(|(origin, state)| Successor {
                    state: state.clone(),
                    hash: state.hash(),
                    origin,
                }));
                shard.index.add(&mut shard.tally, &mut batch, letters);
            }
        }
        budget.check()
    })?;
    next.iter_mut().zip(post).for_each(|(shard, outboxes)| shard.outboxes = outboxes);
    Ok(())
}

fn each_on_a_thread<T: Send>(
    shards: &mut [T],
    work: impl Fn(usize, &mut T) -> Result<(), Undecided> + Sync,
) -> Result<(), Undecided> {
    let work = &work;
    let (first, others) = shards.split_at_mut(1);
    thread::scope(|scope| {
        let threads: Vec<_> = (1..).zip(others).map(|(own, shard)| scope.spawn(move || work(own, shard))).collect();
        work(0, &mut first[0])?;
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
