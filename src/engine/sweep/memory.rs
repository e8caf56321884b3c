//! Remembers states from which the search found no way on, so that it never enters one twice.
//!
//! What is left to solve depends only on the places that are undecided: their shapes, and where
//! their partial paths lead. A sweep along lines meets the same remainder after many different beginnings.
//! States are known by a fingerprint of 128 bits, so the odds of taking one for another are far
//! below those of a fault in the hardware.

use itertools::Itertools;

use super::state::State;
use crate::graph::{Graph, Place};

type Fingerprint = u128;

/// One place's term of the fingerprint, which is the sum of them all.
fn term(state: &State, place: Place) -> Fingerprint {
    let fold = |one: u64, other: u64| {
        let product = u128::from(one) * u128::from(other);
        product as u64 ^ (product >> 64) as u64
    };
    let half = |summary: u64, keys: [u64; 2]| {
        fold(
            fold(summary ^ keys[0], keys[1]) ^ u64::from(place.0),
            keys[1],
        )
    };
    state.summary(place).map_or(0, |summary| {
        let low = half(summary, [0x243F_6A88_85A3_08D3, 0x9E37_79B9_7F4A_7C15]);
        u128::from(half(
            summary,
            [0x1319_8A2E_0370_7344, 0xBF58_476D_1CE4_E5B9],
        )) << 64
            | u128::from(low)
    })
}

/// A state that the search is still inside.
struct Entered {
    fingerprint: Fingerprint,
    /// The number of decisions that led to it.
    depth: usize,
}

pub(super) struct DeadStates {
    /// Each state has one slot, and a newer one takes it over. 0 is none.
    table: Vec<Fingerprint>,
    most_slots: usize,
    stored: usize,
    entered: Vec<Entered>,
    /// Each place's term and their sum, as they were at the mark `seen`.
    terms: Vec<Fingerprint>,
    sum: Fingerprint,
    seen: usize,
}

impl DeadStates {
    pub fn new(graph: &Graph, state: &State, bytes: usize) -> Self {
        let terms = (0..graph.place_bound() as u32)
            .map(|place| term(state, Place(place)))
            .collect_vec();
        let sum = terms.iter().copied().fold(0, Fingerprint::wrapping_add);
        let most_slots = bytes / size_of::<Fingerprint>();
        Self {
            table: vec![0; 256],
            most_slots,
            stored: 0,
            entered: Vec::new(),
            terms,
            sum,
            seen: state.mark(),
        }
    }

    /// Catches up with the state, which has gone on or been undone.
    fn follow(&mut self, state: &mut State, since: usize) {
        let marks = since.min(self.seen)..self.seen.max(state.mark());
        state.work += marks.len() as u64 / 4;
        for place in state.changed(marks) {
            let now = term(state, place);
            self.sum = self
                .sum
                .wrapping_add(now)
                .wrapping_sub(std::mem::replace(&mut self.terms[place.index()], now));
        }
        self.seen = state.mark();
    }

    fn slot(&self, fingerprint: Fingerprint) -> usize {
        (fingerprint >> 64) as usize & (self.table.len() - 1)
    }

    /// Returns false if the state is known to be dead.
    pub fn enter(&mut self, state: &mut State, depth: usize) -> bool {
        self.follow(state, self.seen);
        let fingerprint = self.sum;
        let is_new = self.table[self.slot(fingerprint)] != fingerprint;
        self.entered
            .extend(is_new.then_some(Entered { fingerprint, depth }));
        is_new
    }

    /// To be called as soon as `state` has been undone. The states that more than `depth` decisions
    /// led to have been searched to the end.
    pub fn leave(&mut self, state: &mut State, depth: usize) {
        self.follow(state, state.mark());
        while let Some(Entered { fingerprint, .. }) =
            self.entered.pop_if(|state| state.depth > depth)
        {
            self.stored += 1;
            if self.stored > self.table.len() / 2 && 2 * self.table.len() <= self.most_slots {
                let larger = vec![0; 2 * self.table.len()];
                std::mem::replace(&mut self.table, larger)
                    .into_iter()
                    .filter(|&known| known != 0)
                    .for_each(|known| self.store(known));
            }
            self.store(fingerprint);
        }
    }

    fn store(&mut self, fingerprint: Fingerprint) {
        let slot = self.slot(fingerprint);
        self.table[slot] = fingerprint;
    }

    /// None of the states that the search is inside may be called dead.
    pub fn spare_all(&mut self) {
        self.entered.clear();
    }
}
