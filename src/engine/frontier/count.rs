//! Counts solutions by carrying, past each place, how many partial solutions end in each state.

use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;

use super::layer::{Index, Layer, Successor};
use super::plan::{Plan, Visit};
use super::sharding::Sharding;
use super::state::{Job, State, dispatch};
use crate::budget::{Budget, Undecided};
use crate::engine::control::{Query, Stats};
use crate::platform::threads;
use crate::sorting::InOrder;

const BATCH: usize = 128;
const CHECK_EVERY: usize = 8192;

/// A state has at most this many successors: no edge, or two of six.
const MOST_SUCCESSORS: usize = 16;

pub(crate) fn count_solutions(query: &Query, stats: &mut Stats) -> Result<BigUint, Undecided> {
    let budget = &query.budget;
    budget.reserve(query.problem.graph.place_bound() * 400)?;
    stats.set_method("frontier");
    let mut count_on = |threads| {
        dispatch(
            &Plan::best(query.problem, budget)?,
            Counting {
                budget,
                threads,
                stats,
            },
        )
    };
    match budget.threads(query.settings.threads) {
        1 => count_on(1),
        // Each thread has tables of its own, so one alone may fit where several do not.
        several => count_on(several).or_else(|reason| {
            if reason == Undecided::Memory {
                count_on(1)
            } else {
                Err(reason)
            }
        }),
    }
}

pub(super) struct Counting<'a> {
    pub budget: &'a Budget,
    pub threads: usize,
    pub stats: &'a mut Stats,
}

impl Job for Counting<'_> {
    type Output = Result<BigUint, Undecided>;

    fn run<S: State>(self, plan: &Plan) -> Self::Output {
        let budget = self.budget;
        let mut workers: Vec<Worker<S>> = (0..self.threads).map(|_| Worker::new()).collect();
        let mut layers = vec![Layer::new()];
        layers[0].push(S::EMPTY, &[1]);
        let mut done = 0;
        while done < plan.visits.len() {
            let sharding = Sharding::new(plan, done, layers.iter().map(Layer::len).sum());
            let shards = regroup(layers, &sharding, &mut workers, budget)?;
            share_out(shards, &mut workers, |worker, shard| {
                worker.advance(shard, sharding.visits, budget)
            })?;
            layers = workers
                .iter_mut()
                .flat_map(|worker| worker.made.drain(..))
                .collect();
            self.stats.add(
                "states",
                workers
                    .iter_mut()
                    .map(|worker| std::mem::take(&mut worker.states))
                    .sum(),
            );
            done += sharding.visits.len();
            budget.report("place", done as u64, Some(plan.visits.len() as u64));
        }
        let number = |count: &[u64]| {
            count
                .iter()
                .rfold(BigUint::ZERO, |high, &word| (high << 64) + word)
        };
        Ok(layers
            .iter()
            .flat_map(Layer::iter)
            .map(|(_, count)| number(count))
            .sum())
    }
}

/// Sorts the states into the shards of `sharding`, the largest last. A shard comes in several parts.
fn regroup<S: State>(
    mut layers: Vec<Layer<S>>,
    sharding: &Sharding,
    workers: &mut [Worker<S>],
    budget: &Budget,
) -> Result<Vec<Vec<Layer<S>>>, Undecided> {
    let words = layers.iter().map(Layer::words).max().unwrap_or(1);
    layers.iter_mut().for_each(|layer| layer.widen_to(words));
    if sharding.shards() == 1 {
        return Ok(vec![layers]);
    }
    share_out(layers, workers, |worker, layer| {
        worker
            .made
            .resize_with(sharding.shards(), || Layer::with_words(words));
        layer.iter().for_each(|(state, count)| {
            worker.made[sharding.shard_of(state)].push(state.clone(), count)
        });
        budget.check()
    })?;
    let mut shards: Vec<Vec<Layer<S>>> = (0..sharding.shards()).map(|_| Vec::new()).collect();
    for worker in workers {
        shards
            .iter_mut()
            .zip(worker.made.drain(..))
            .for_each(|(shard, part)| shard.push(part));
    }
    shards = shards
        .in_order_of(|shard| shard.iter().map(Layer::len).sum::<usize>())
        .collect();
    Ok(shards)
}

/// What one thread keeps. Aligned so that two threads never write to one cache line.
#[repr(align(128))]
struct Worker<S> {
    index: Index,
    /// Memory for the next layer.
    spare: Layer<S>,
    made: Vec<Layer<S>>,
    states: u64,
}

impl<S: State> Worker<S> {
    fn new() -> Self {
        Self {
            index: Index::default(),
            spare: Layer::new(),
            made: Vec::new(),
            states: 0,
        }
    }

    /// Takes one shard past all of `visits`.
    fn advance(
        &mut self,
        mut parts: Vec<Layer<S>>,
        visits: &[Visit],
        budget: &Budget,
    ) -> Result<(), Undecided> {
        for visit in visits {
            let states: usize = parts.iter().map(Layer::len).sum();
            if states == 0 {
                return Ok(());
            } else if states > (1 << 30) / MOST_SUCCESSORS {
                return Err(Undecided::Memory);
            }
            self.states += states as u64;
            let may_overflow = parts.iter().map(Layer::magnitude).sum::<u128>()
                * MOST_SUCCESSORS as u128
                > u64::MAX.into();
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
        parts.iter_mut().for_each(Layer::shrink);
        self.made.append(&mut parts);
        Ok(())
    }

    /// Not inlined, so that its loop has the registers to itself.
    #[inline(never)]
    fn expand(
        &mut self,
        source: &Layer<S>,
        visit: &Visit,
        budget: &Budget,
    ) -> Result<(), Undecided> {
        let mut batch = Vec::with_capacity(2 * BATCH);
        for (start, states) in (0..).step_by(BATCH).zip(source.states().chunks(BATCH)) {
            if start % CHECK_EVERY == 0 {
                budget.check()?;
            }
            for (origin, state) in (start..).zip(states) {
                state.step(visit, |state, _| {
                    batch.push(Successor {
                        state,
                        hash: 0,
                        origin,
                    })
                });
            }
            batch
                .iter_mut()
                .for_each(|next| next.hash = next.state.hash());
            self.spare.add(&mut batch, source, &mut self.index);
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
    let busy = items.len().max(1);
    let items = Mutex::new(items);
    let left = || items.lock().unwrap_or_else(PoisonError::into_inner);
    let drain = &|worker: &mut W| {
        std::iter::from_fn(|| left().pop())
            .try_for_each(|item| work(worker, item))
            .inspect_err(|_| left().clear())
    };
    threads::side_by_side(workers.iter_mut().take(busy), drain, || ())
        .into_iter()
        .collect()
}
