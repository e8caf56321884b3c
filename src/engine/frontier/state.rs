//! The states of the frontier, and how visiting one place changes them.
//! Two frontiers that can be finished in the same ways for the same reasons are equal.

use super::plan::{Arrival, Plan, Visit};
use super::slots::{BOUND, FULL, KIND, LOOSE, OPEN, SPENT, Slot, Slots};

/// The exits of a visit that a path takes, one bit each.
pub(super) type Taken = u8;

pub(super) trait State: Clone + Eq + Send + Sync + 'static {
    /// Before the first place, and after the last.
    const EMPTY: Self;

    /// What taking one past a visit costs a search.
    const EFFORT: u64;

    fn hash(&self) -> u64;

    /// The byte in `slot`.
    fn get(&self, slot: Slot) -> u8;

    /// Whether a partial path ends at the place in `slot`.
    #[inline(always)]
    fn has_end_at(&self, slot: Slot) -> bool {
        let value = self.get(slot);
        (value < FULL) & (value != LOOSE | slot)
    }

    /// Calls `emit` with each state that `visit` can lead to.
    fn step(&self, visit: &Visit, emit: impl FnMut(Self, Taken));
}

/// Work that is generic over the type of state.
pub(super) trait Job {
    type Output;

    fn run<S: State>(self, plan: &Plan) -> Self::Output;
}

/// Runs `job` on the smallest type of state that serves `plan`.
pub(super) fn dispatch<J: Job>(plan: &Plan, job: J) -> J::Output {
    match (plan.separates, plan.slots.div_ceil(16)) {
        (false, ..=1) => job.run::<Slots<1>>(plan),
        (false, 2) => job.run::<Slots<2>>(plan),
        (false, _) => job.run::<Slots<4>>(plan),
        (true, ..=1) => job.run::<Separated<1>>(plan),
        (true, _) => job.run::<Separated<4>>(plan),
    }
}

impl<const WORDS: usize> State for Slots<WORDS> {
    const EMPTY: Self = Self::ALL_SPENT;
    const EFFORT: u64 = 2 + WORDS as u64;

    #[inline(always)]
    fn hash(&self) -> u64 {
        Slots::hash(self, 0)
    }

    #[inline(always)]
    fn get(&self, slot: Slot) -> u8 {
        Slots::get(self, slot)
    }

    #[inline(always)]
    fn step(&self, visit: &Visit, emit: impl FnMut(Self, Taken)) {
        if let Some(slots) = arrive(*self, visit) {
            leave(slots, visit, emit);
        }
    }
}

#[inline(always)]
fn arrive<const WORDS: usize>(mut slots: Slots<WORDS>, visit: &Visit) -> Option<Slots<WORDS>> {
    for &(slot, _, arrival) in &visit.arrivals {
        match arrival {
            Arrival::Plain => slots.set(slot, LOOSE | slot),
            Arrival::Opens(number) => slots.set(slot, OPEN | number),
            Arrival::Closes(number) => slots.plug(slot, BOUND | slots.find(OPEN | number)?),
        }
    }
    Some(slots)
}

/// Calls `emit` with each way to go on from the visited place, once the arrivals are in `slots`.
#[inline(always)]
fn leave<const WORDS: usize>(
    mut slots: Slots<WORDS>,
    visit: &Visit,
    mut emit: impl FnMut(Slots<WORDS>, Taken),
) {
    let (here, exits) = (visit.slot, &visit.exits[..visit.usable]);
    let value = slots.get(here);
    if value == LOOSE | here {
        for (rank, first) in exits.iter().enumerate() {
            let Some(halfway) = slots.joined(here, first.slot) else {
                continue;
            };
            for (later, second) in exits.iter().enumerate().skip(rank + 1) {
                if let Some(next) = halfway.joined(here, second.slot) {
                    emit(next, 1 << rank | 1 << later);
                }
            }
        }
        if visit.must_use {
            return;
        }
    } else if value < FULL {
        for (rank, exit) in exits.iter().enumerate() {
            if let Some(next) = slots.joined(here, exit.slot) {
                emit(next, 1 << rank);
            }
        }
        return;
    }
    debug_assert!(
        value >= FULL || value == LOOSE | here,
        "a path would stop here"
    );
    slots.set(here, SPENT);
    emit(slots, 0);
}

/// A frontier with pairs of partial paths that must never become one, because they touch or
/// share a bridge. The lowest slot of a path's ends names it, or with no ends left, its lowest slot.
///
/// ```text
///   ╭───╮ ╭───╮      Without zigzags, the paths named 0 and 2 touch above the frontier. The pair
///   0   1 2   3      [0, 2] stays, renamed as they grow, until they can no longer be joined.
/// ```
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Separated<const WORDS: usize> {
    slots: Slots<WORDS>,
    /// Sorted, each pair and the list.
    pairs: Vec<[Slot; 2]>,
}

impl<const WORDS: usize> State for Separated<WORDS> {
    const EMPTY: Self = Self {
        slots: Slots::ALL_SPENT,
        pairs: Vec::new(),
    };
    const EFFORT: u64 = 10 + 6 * WORDS as u64;

    fn hash(&self) -> u64 {
        let pairs = self
            .pairs
            .iter()
            .map(|&pair| u64::from(u16::from_le_bytes(pair)));
        self.slots.hash(pairs.fold(0, |hash: u64, pair| {
            (hash ^ pair).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        }))
    }

    fn get(&self, slot: Slot) -> u8 {
        self.slots.get(slot)
    }

    fn step(&self, visit: &Visit, mut emit: impl FnMut(Self, Taken)) {
        let Some(before) = arrive(self.slots, visit) else {
            return;
        };
        // Away from the bridges, and until a path has crossed one, there is nothing to keep apart.
        let is_plain = self.pairs.is_empty()
            && visit.watched == 0
            && !visit.exits.iter().any(|exit| exit.separates);
        leave(before, visit, |slots, taken| {
            if is_plain {
                emit(
                    Self {
                        slots,
                        pairs: Vec::new(),
                    },
                    taken,
                );
            } else if let Some(next) = self.carry_over(visit, &before, slots, taken) {
                emit(next, taken);
            }
        });
    }
}

impl<const WORDS: usize> Separated<WORDS> {
    /// Adds the pairs of this visit and renames all. None if the two of a pair have become one.
    fn carry_over(
        &self,
        visit: &Visit,
        before: &Slots<WORDS>,
        mut slots: Slots<WORDS>,
        taken: Taken,
    ) -> Option<Self> {
        // Full places hold the name from before the arrivals, which may have given its path a second end.
        let name_of_end = |slot: Slot| match before.get(slot) {
            value @ ..OPEN => slot.min(value & !KIND),
            _ => slot,
        };
        let earlier_name = |slot: Slot| match before.get(slot) {
            SPENT => slot,
            value @ FULL.. if self.slots.get(value & !KIND) < FULL => name_of_end(value & !KIND),
            value @ FULL.. => value & !KIND,
            _ => name_of_end(slot),
        };
        let ours = earlier_name(visit.slot);
        let exits = || {
            (0..)
                .zip(&visit.exits)
                .map(|(rank, exit)| (taken >> rank & 1 != 0, exit))
        };
        let joined = exits()
            .filter(|exit| exit.0)
            .fold(0u64, |names, (_, exit)| {
                names | 1 << earlier_name(exit.slot)
            });
        let path = |slot: Slot| {
            Some(earlier_name(slot))
                .filter(|name| joined >> name & 1 == 0)
                .unwrap_or(ours)
        };
        let mut names = [SPENT; 64];
        let present = visit
            .arrivals
            .iter()
            .fold(visit.frontier, |present, arrival| present | 1 << arrival.0);
        let ends = members(present).filter(|&slot| slots.get(slot) < FULL);
        let is_full = |&slot: &Slot| before.get(slot) != SPENT && slots.get(slot) >= FULL;
        let watched = members(
            members(visit.watched)
                .filter(is_full)
                .fold(0, |set, slot| set | 1 << slot),
        );
        for slot in ends.chain(watched.clone()) {
            let name = &mut names[usize::from(path(slot))];
            *name = if *name == SPENT { slot } else { *name };
        }
        let is_used = taken != 0 || before.get(visit.slot) >= FULL;
        let touches = exits().filter(|(is_taken, exit)| is_used && exit.separates && !is_taken);
        let mut pairs = Vec::new();
        for [one, other] in self
            .pairs
            .iter()
            .copied()
            .chain(touches.map(|(_, exit)| [visit.slot, exit.slot]))
        {
            if path(one) == path(other) {
                return None;
            }
            let [a, b] = [one, other].map(|slot| names[usize::from(path(slot))]);
            let [first, second] = [a, b].map(|name| {
                if name == SPENT {
                    SPENT
                } else {
                    slots.get(name)
                }
            });
            // A finished path joins nothing, and neither do two that both have colours.
            if first.max(second) < FULL && first.min(second) < BOUND {
                pairs.push([a.min(b), a.max(b)]);
            }
        }
        pairs.sort_unstable();
        pairs.dedup();
        debug_assert!(
            pairs
                .iter()
                .all(|&[one, other]| one < other && slots.get(other) < FULL)
        );
        watched.for_each(|slot| slots.set(slot, FULL | names[usize::from(path(slot))]));
        Some(Self { slots, pairs })
    }
}

/// The slots of a set, the lowest first.
fn members(set: u64) -> impl Iterator<Item = Slot> + Clone {
    let rest = |&set: &u64| Some(set & set.wrapping_sub(1));
    std::iter::successors(Some(set), rest)
        .take_while(|&set| set != 0)
        .map(|set| set.trailing_zeros() as Slot)
}
