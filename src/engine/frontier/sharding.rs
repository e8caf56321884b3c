//! Cuts a count into pieces that fit a core's cache and need nothing from each other.
//!
//! Whether a path ends at a place changes only when a visit touches that place. So states that differ
//! in this at a few slots cannot merge until one of those is touched. Counts add up over any split
//! of the states, so a poor split costs time but is never wrong.

use super::plan::{Plan, Visit};
use super::slots::Slot;
use super::state::State;

use crate::engine::control::tunables::{MOST_SHARD_KEYS, SHARD_STATES};

/// Some visits in a row, and the slots whose ends sort the states into shards for them.
pub(super) struct Sharding<'a> {
    pub visits: &'a [Visit],
    keys: Vec<Slot>,
}

impl<'a> Sharding<'a> {
    /// The sharding of the visits after the first `done` visits, which have left `states` states.
    pub fn new(plan: &'a Plan, done: usize, states: usize) -> Self {
        let visits = &plan.visits[done..];
        let mut untouched = visits[0].frontier;
        // More keys than half the frontier would end the run of visits too soon to pay for the sorting.
        let wanted = (states / SHARD_STATES)
            .max(1)
            .ilog2()
            .min(untouched.count_ones() / 2)
            .min(MOST_SHARD_KEYS);
        // With warps some slots wait to the end, while the states go on growing.
        let longest = if wanted == 0 { 1 } else { plan.slots };
        let mut length = 0;
        for visit in visits.iter().take(longest) {
            let rest = visit
                .exits
                .iter()
                .fold(untouched & !(1 << visit.slot), |rest, exit| {
                    rest & !(1 << exit.slot)
                });
            if length > 0 && rest.count_ones() < wanted {
                break;
            }
            (untouched, length) = (rest, length + 1);
        }
        let keys = (0..64)
            .filter(|slot| untouched >> slot & 1 != 0)
            .take(wanted as usize)
            .collect();
        Self {
            visits: &visits[..length],
            keys,
        }
    }

    pub fn shards(&self) -> usize {
        1 << self.keys.len()
    }

    #[inline(always)]
    pub fn shard_of(&self, state: &impl State) -> usize {
        self.keys.iter().fold(0, |shard, &slot| {
            shard << 1 | usize::from(state.has_end_at(slot))
        })
    }
}
