//! Counts solutions by carrying, past each place, how many partial solutions end in each state.

use std::thread;

use num_bigint::BigUint;

use super::layer::{self, Layer, WORD};
use super::plan::{Plan, Visit};
use super::step::Stepper;
use crate::engine::{Budget, Query, Stats, Undecided};

/// With fewer states than this, starting threads costs more than it saves.
const PARALLEL_STATES: usize = 20_000;
const MAX_THREADS: usize = 8;
const CHECK_EVERY: usize = 4096;

/// `progress` is told how many places have been scanned, and of how many.
pub(crate) fn count(query: &Query, stats: &mut Stats, progress: &dyn Fn(usize, usize)) -> Result<BigUint, Undecided> {
    query.budget.reserve(query.problem.graph.place_bound() * 400)?;
    let plan = Plan::best(query.problem)?;
    let shard_count = query.settings.threads.clamp(1, MAX_THREADS);
    let new_shards = || (0..shard_count).map(|_| Shard::default()).collect::<Vec<_>>();
    let (mut current, mut next) = (new_shards(), new_shards());
    let mut count_bytes = WORD;
    let vacant = Stepper::new(&plan).vacant();
    current[0].layer.reset(plan.slots, count_bytes);
    current[0].layer.add(&vacant, layer::hash(&vacant), &1u64.to_le_bytes());
    stats.set_method("frontier");
    for (done, visit) in plan.visits.iter().enumerate() {
        let states: usize = current.iter().map(|shard| shard.layer.len()).sum();
        stats.add("states", states as u64);
        query.budget.reserve(current.iter().map(|shard| shard.layer.bytes()).sum::<usize>() / 2)?;
        let scan = Scan { plan: &plan, visit, budget: &query.budget, count_bytes };
        count_bytes += if may_overflow(&current) { WORD } else { 0 };
        next.iter_mut().for_each(|shard| shard.layer.reset(plan.slots, count_bytes));
        if states < PARALLEL_STATES || shard_count == 1 {
            let target = &mut next[0].layer;
            for shard in &current {
                scan.expand(&shard.layer, |state, count| target.add(state, layer::hash(state), count))?;
            }
        } else {
            scan.in_parallel(&current, &mut next)?;
        }
        if !next.iter().all(|shard| shard.layer.has_room()) {
            return Err(Undecided::Memory);
        }
        std::mem::swap(&mut current, &mut next);
        progress(done + 1, plan.visits.len());
    }
    let finished = current.iter().flat_map(|shard| shard.layer.iter()).filter(|(state, _)| *state == vacant);
    Ok(finished.map(|(_, count)| BigUint::from_bytes_le(count)).sum())
}

/// A state has at most 16 successors, so no new count exceeds 16 times the sum of the old ones.
fn may_overflow(shards: &[Shard]) -> bool {
    let counts = shards.iter().flat_map(|shard| shard.layer.iter()).filter_map(|(_, count)| count.last_chunk());
    counts.map(|top| u128::from(u64::from_le_bytes(*top)) + 1).sum::<u128>() >= 1 << 60
}

/// One thread's part of a layer.
#[derive(Default)]
struct Shard {
    layer: Layer,
    /// For each other shard, the states and counts that this thread found for it.
    outboxes: Vec<Vec<u8>>,
}

struct Scan<'a> {
    plan: &'a Plan,
    visit: &'a Visit,
    budget: &'a Budget,
    /// The length of the counts before the visit.
    count_bytes: usize,
}

impl Scan<'_> {
    fn expand(&self, source: &Layer, mut emit: impl FnMut(&[u8], &[u8])) -> Result<(), Undecided> {
        let mut stepper = Stepper::new(self.plan);
        for (done, (state, count)) in source.iter().enumerate() {
            if done % CHECK_EVERY == 0 {
                self.budget.check()?;
            }
            stepper.step(self.visit, state, |next, _| emit(next, count));
        }
        Ok(())
    }

    /// Each thread keeps the states that hash to it and posts the others; then all read their post.
    fn in_parallel(&self, current: &[Shard], next: &mut [Shard]) -> Result<(), Undecided> {
        let shard_count = next.len();
        each_on_a_thread(next, |own, Shard { layer, outboxes }| {
            outboxes.resize_with(shard_count, Vec::new);
            self.expand(&current[own].layer, |state, count| {
                let hash = layer::hash(state);
                match ((hash >> 32) as u16 as usize * shard_count) >> 16 {
                    home if home == own => layer.add(state, hash, count),
                    home => [state, count].iter().for_each(|part| outboxes[home].extend_from_slice(part)),
                }
            })
        })?;
        let mut post: Vec<_> = next.iter_mut().map(|shard| std::mem::take(&mut shard.outboxes)).collect();
        each_on_a_thread(next, |own, shard| {
            let letters =
                post.iter().flat_map(|outboxes| layer::records(&outboxes[own], self.plan.slots, self.count_bytes));
            letters.for_each(|(state, count)| shard.layer.add(state, layer::hash(state), count));
            Ok(())
        })?;
        post.iter_mut().flatten().for_each(Vec::clear);
        next.iter_mut().zip(post).for_each(|(shard, outboxes)| shard.outboxes = outboxes);
        Ok(())
    }
}

fn each_on_a_thread(
    shards: &mut [Shard],
    work: impl Fn(usize, &mut Shard) -> Result<(), Undecided> + Sync,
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
