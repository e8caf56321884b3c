//! What a race has reported, so that no two searches report one solution twice. Its memory is bounded.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashSet;

use crate::engine::control::tunables::{MOST_REROUTED, REMEMBERED_SOLUTIONS};
use crate::engine::control::{Goal, Query};
use crate::graph::{Routes, places_used};

/// With 128 bits, the odds of taking one solution for another are far below those of a fault in the hardware.
pub(super) fn fingerprint(routes: &Routes) -> [u64; 2] {
    [0u8, 1].map(|half| BuildHasherDefault::<DefaultHasher>::default().hash_one((half, routes)))
}

pub(super) struct Reported {
    goal: Goal,
    /// Never so little that rerouting could fill it.
    room: usize,
    fingerprints: FxHashSet<[u64; 2]>,
    latest: Option<Routes>,
}

impl Reported {
    pub fn new(query: &Query) -> Self {
        Self {
            goal: query.goal,
            room: (query.budget.memory() / 1024)
                .clamp(2 * MOST_REROUTED as u64, REMEMBERED_SOLUTIONS) as usize,
            fingerprints: FxHashSet::default(),
            latest: None,
        }
    }

    /// Whether `routes` is news: not among those remembered, or where the shortest is wanted, shorter than all.
    /// It is remembered too, while there is room.
    pub fn is_new(&mut self, routes: &Routes) -> bool {
        let is_new = match self.goal {
            Goal::One => return true,
            Goal::Shortest => self
                .latest
                .as_ref()
                .is_none_or(|latest| places_used(routes) < places_used(latest)),
            _ if self.is_full() => return !self.fingerprints.contains(&fingerprint(routes)),
            Goal::Normal | Goal::All => self.fingerprints.insert(fingerprint(routes)),
        };
        if is_new {
            self.latest.get_or_insert_default().clone_from(routes);
        }
        is_new
    }

    /// How many are remembered.
    pub fn len(&self) -> usize {
        self.fingerprints.len()
    }

    /// From here on only one search may list, and it must be one that never repeats itself.
    pub fn is_full(&self) -> bool {
        self.len() >= self.room
    }

    pub fn latest(&self) -> Option<&Routes> {
        self.latest.as_ref()
    }
}
