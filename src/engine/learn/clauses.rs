//! The clauses, and unit propagation over them.
//!
//! A clause is watched by its first two literals. When propagation has ended without a conflict,
//! a watched literal is false only if some literal of its clause is true.

use itertools::Itertools;
use smallvec::SmallVec;

use super::trail::{ClauseId, Literal, Reason, Trail};
use crate::engine::control::tunables::learning;

/// In the store, a clause is its length, its glue, when it was last of use, and its literals.
const HEADER: usize = 3;

/// The glue of a clause that was given rather than learnt, and is never forgotten.
pub(super) const GIVEN: u32 = 0;

#[derive(Clone, Copy)]
struct Watch {
    /// Another literal of the clause. While it is true, the clause need not be looked at.
    blocker: Literal,
    clause: ClauseId,
}

pub(super) struct ClauseStore {
    store: Vec<Literal>,
    /// For each literal, the others of the clauses of two that hold it.
    pairs: Vec<SmallVec<[Literal; 6]>>,
    watches: Vec<SmallVec<[Watch; 7]>>,
    /// How many literals of the trail have been propagated.
    pub head: usize,
    pub work: u64,
}

impl ClauseStore {
    pub fn new(variables: usize) -> Self {
        Self {
            store: Vec::new(),
            pairs: vec![SmallVec::new(); 2 * variables],
            watches: vec![SmallVec::new(); 2 * variables],
            head: 0,
            work: 0,
        }
    }

    pub fn literals(&self, clause: ClauseId) -> &[Literal] {
        let start = clause.0 as usize;
        &self.store[start + HEADER..][..self.store[start].index()]
    }

    /// Adds a clause of two or more, and gives it as a reason for its first literal.
    /// Its *glue* is the number of decision levels in it when it was learnt.
    pub fn add(&mut self, literals: &[Literal], glue: u32, now: u32) -> Reason {
        if let [one, other] = *literals {
            self.pairs[one.index()].push(other);
            self.pairs[other.index()].push(one);
            return Reason::Pair(other);
        }
        let clause = ClauseId(self.store.len() as u32);
        self.store
            .extend([literals.len() as u32, glue, now].map(Literal));
        self.store.extend(literals);
        for (watched, blocker) in [(literals[0], literals[1]), (literals[1], literals[0])] {
            self.watches[watched.index()].push(Watch { blocker, clause });
        }
        Reason::Clause(clause)
    }

    pub fn mark_as_used(&mut self, clause: ClauseId, now: u32) {
        self.store[clause.0 as usize + 2].0 = now;
    }

    /// Assigns all that the clauses force. If one has only false literals, it is put in `conflict`.
    pub fn propagate(&mut self, trail: &mut Trail, conflict: &mut Vec<Literal>) -> bool {
        while let Some(&assigned) = trail.literals.get(self.head) {
            self.head += 1;
            let falsified = !assigned;
            for &other in &self.pairs[falsified.index()] {
                if trail.is_open(other) {
                    trail.assign(other, Reason::Pair(falsified));
                } else if trail.is_false(other) {
                    conflict.extend([falsified, other]);
                    return false;
                }
            }
            let mut list = std::mem::take(&mut self.watches[falsified.index()]);
            let watches = &mut list[..];
            self.work += 4 + watches.len() as u64;
            let (mut kept, mut next) = (0, 0);
            while next < watches.len() {
                let Watch { blocker, clause } = watches[next];
                next += 1;
                if trail.is_true(blocker) {
                    watches[kept] = Watch { blocker, clause };
                    kept += 1;
                    continue;
                }
                let start = clause.0 as usize;
                let length = self.store[start].index();
                let literals = &mut self.store[start + HEADER..start + HEADER + length];
                let other = Literal(literals[0].0 ^ literals[1].0 ^ falsified.0);
                if !trail.is_true(other) {
                    self.work += 2;
                    if let Some(free) = literals[2..]
                        .iter()
                        .position(|&literal| !trail.is_false(literal))
                    {
                        (literals[0], literals[1], literals[2 + free]) =
                            (other, literals[2 + free], falsified);
                        self.watches[literals[1].index()].push(Watch {
                            blocker: other,
                            clause,
                        });
                        continue;
                    } else if trail.is_false(other) {
                        conflict.extend_from_slice(literals);
                        list.drain(kept..next - 1);
                        self.watches[falsified.index()] = list;
                        return false;
                    }
                    trail.assign(other, Reason::Clause(clause));
                }
                watches[kept] = Watch {
                    blocker: other,
                    clause,
                };
                kept += 1;
            }
            list.truncate(kept);
            self.watches[falsified.index()] = list;
        }
        true
    }

    /// With no decision made and all propagated: forgets the less useful half of the learnt clauses,
    /// and takes out of the others what the facts have settled.
    pub fn forget(&mut self, trail: &Trail) {
        debug_assert!(trail.decisions.is_empty() && self.head == trail.literals.len());
        let old = std::mem::take(&mut self.store);
        self.watches.iter_mut().for_each(SmallVec::clear);
        let starts = std::iter::successors(Some(0), |&start| {
            old.get(start).map(|length| start + HEADER + length.index())
        });
        let starts = starts.take_while(|&start| start < old.len());
        let glue = |start: usize| old[start + 1].0;
        let last_used = |start: usize| old[start + 2].0;
        let (core, per_glue) = (learning::LASTING_GLUE, learning::CONFLICTS_PER_GLUE);
        let worth = |start: usize| i64::from(last_used(start)) - per_glue * i64::from(glue(start));
        let mut worths = starts
            .clone()
            .filter(|&start| glue(start) > core)
            .map(worth)
            .collect_vec();
        let middle = worths.len() / 2;
        let least = if worths.is_empty() {
            0
        } else {
            *worths.select_nth_unstable(middle).1
        };
        let mut open = Vec::new();
        for start in starts.filter(|&start| glue(start) <= core || worth(start) >= least) {
            let literals = &old[start + HEADER..][..old[start].index()];
            if !literals.iter().any(|&literal| trail.is_true(literal)) {
                open.clear();
                open.extend(literals.iter().filter(|&&literal| trail.is_open(literal)));
                self.add(&open, glue(start), last_used(start));
            }
        }
        self.work += old.len() as u64;
    }
}
