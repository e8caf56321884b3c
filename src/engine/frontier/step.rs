//! The states of the frontier, and how scanning one place changes them.
//!
//! A state is a byte for each slot, a two-byte count of pairs, the pairs, and padding to eight
//! bytes. The lowest slot of a partial path names it. A pair names two partial paths that must
//! never become one, because they touch or share a bridge. Equal frontiers have equal bytes.

use super::plan::{Exit, MAX_SLOTS, Plan, Slot, Terminal, Visit};

/// A slot's byte is one of these kinds plus a number, or `VACANT`.
const KIND: u8 = 0xC0;
/// A partial path with no terminal; the number is the slot of its other end.
const LOOSE: u8 = 0x00;
/// One of two partial paths from the terminals of one colour; the number is the other's slot.
const BOUND: u8 = 0x40;
/// A partial path from a colour's only terminal so far; the number is the colour's.
const OPEN: u8 = 0x80;
/// An unused edge that must separate; the number names the partial path behind it.
const MARK: u8 = 0xC0;
const VACANT: u8 = 0xFF;

/// Stands for the edge by which a path leaves its terminal.
const FROM_TERMINAL: Slot = MAX_SLOTS as Slot;

/// The exits of a visit that a path takes, one bit each.
pub(super) type Taken = u8;

#[derive(Clone, Copy)]
struct Slots([u8; 64]);

impl Slots {
    fn get(&self, slot: Slot) -> u8 {
        self.0[usize::from(slot % 64)]
    }

    fn set(&mut self, slot: Slot, value: u8) {
        self.0[usize::from(slot % 64)] = value;
    }

    fn name(&self, slot: Slot) -> Slot {
        let value = self.get(slot);
        if value < OPEN { slot.min(value & !KIND) } else { slot }
    }

    /// Puts an end of a partial path in `slot`, and tells its partner.
    fn plug(&mut self, slot: Slot, value: u8) {
        self.set(slot, value);
        if value < OPEN {
            self.set(value & !KIND, value & KIND | slot);
        }
    }
}

/// What reaches a place from the places before it.
struct Arrivals {
    /// The names of the partial paths that enter; `VACANT` where there are fewer than two.
    names: [Slot; 2],
    /// The names of those that only touch it, one bit each.
    touching: u64,
}

pub(super) struct Stepper {
    slots: usize,
    has_marks: bool,
    pairs: Vec<[Slot; 2]>,
    bytes: Vec<u8>,
}

impl Stepper {
    pub fn new(plan: &Plan) -> Self {
        Self { slots: plan.slots, has_marks: plan.has_marks, pairs: Vec::new(), bytes: Vec::new() }
    }

    /// The state before the first place, and after the last of a solution.
    pub fn vacant(&self) -> Vec<u8> {
        let mut state = vec![0; (self.slots + 2).next_multiple_of(8)];
        state[..self.slots].fill(VACANT);
        state
    }

    /// The length of the state that `bytes` starts with.
    pub fn length(slots: usize, bytes: &[u8]) -> usize {
        (slots + 2 + 2 * Self::pair_count(slots, bytes)).next_multiple_of(8)
    }

    fn pair_count(slots: usize, state: &[u8]) -> usize {
        u16::from_le_bytes([state[slots], state[slots + 1]]).into()
    }

    /// Calls `emit` with each state that `visit` can lead to from `state`.
    #[inline]
    pub fn step(&mut self, visit: &Visit, state: &[u8], mut emit: impl FnMut(&[u8], Taken)) {
        let mut slots = Slots([0; 64]);
        let head = (self.slots + 2).next_multiple_of(8);
        for (to, from) in slots.0.as_chunks_mut::<8>().0.iter_mut().zip(state[..head].as_chunks().0) {
            *to = *from;
        }
        let (mut ends, mut count, mut touching) = ([VACANT; 2], 0, 0u64);
        for &slot in &visit.entries {
            match slots.get(slot) {
                VACANT => {}
                value @ MARK.. => touching |= 1 << (value & !KIND),
                _ if count == 2 => return,
                _ => (ends[count], count) = (slot, count + 1),
            }
        }
        // The header's bytes are scratch from here on, and `finish` writes them again.
        if let Some(terminal) = visit.terminal {
            let value = match terminal {
                _ if count == 2 => return,
                Terminal::Opens(number) => OPEN | number,
                Terminal::Closes(number) => {
                    let Some(slot) = state[..self.slots].iter().position(|&value| value == OPEN | number) else {
                        return;
                    };
                    BOUND | slot as Slot
                }
            };
            slots.plug(FROM_TERMINAL, value);
            (ends[count], count) = (FROM_TERMINAL, count + 1);
        }
        let arrivals =
            Arrivals { names: ends.map(|slot| if slot == VACANT { VACANT } else { slots.name(slot) }), touching };
        let values = ends.map(|slot| slots.get(slot));
        visit.entries.iter().for_each(|&slot| slots.set(slot, VACANT));
        let mut finish = |mut next: Slots, own: Option<Slot>, taken: Taken| {
            if !self.has_marks {
                next.0[self.slots..self.slots + 2].fill(0);
                emit(&next.0[..head], taken);
            } else if self.update_marks(visit, state, &mut next, (own, count > 0 || taken != 0), taken, &arrivals) {
                emit(&self.bytes, taken);
            }
        };
        let usable =
            || (0..).zip(&visit.exits).filter(|(_, exit)| exit.edge.is_some()).map(|(bit, exit)| (1 << bit, exit.slot));
        match count {
            0 => {
                if !visit.must_use {
                    finish(slots, None, 0);
                }
                for (rank, (first_bit, first)) in usable().enumerate() {
                    for (second_bit, second) in usable().skip(rank + 1) {
                        let mut next = slots;
                        next.plug(first, LOOSE | second);
                        finish(next, Some(first), first_bit | second_bit);
                    }
                }
            }
            1 => {
                for (bit, slot) in usable() {
                    let mut next = slots;
                    next.plug(slot, values[0]);
                    finish(next, Some(slot), bit);
                }
            }
            _ => {
                let (loose, other) = (values[0].min(values[1]), values[0].max(values[1]));
                if values[0] == BOUND | ends[1] {
                    finish(slots, None, 0);
                } else if loose < BOUND && values[0] != LOOSE | ends[1] {
                    slots.plug(loose, other);
                    finish(slots, Some(loose), 0);
                }
            }
        }
    }

    /// Renames the marks and pairs, adds those of this place, and writes the state to `bytes`.
    /// `own` is a slot of the path through this place, unless that path is complete.
    /// Returns false if the path has come to touch or cross itself.
    fn update_marks(
        &mut self,
        visit: &Visit,
        state: &[u8],
        next: &mut Slots,
        (own, is_used): (Option<Slot>, bool),
        taken: Taken,
        arrivals: &Arrivals,
    ) -> bool {
        let own = own.map(|slot| next.name(slot));
        let is_ours = |name: Slot| arrivals.names.contains(&name);
        let rename = |name: Slot| if is_ours(name) { own } else { Some(name) };
        let earlier = &state[self.slots + 2..][..2 * Self::pair_count(self.slots, state)];
        self.pairs.clear();
        for &[one, other] in earlier.as_chunks().0 {
            if is_ours(one) && is_ours(other) {
                return false;
            }
            self.pairs.extend(rename(one).zip(rename(other)).map(|(a, b)| [a.min(b), a.max(b)]));
        }
        for name in (0..FROM_TERMINAL).filter(|name| is_used && arrivals.touching >> name & 1 != 0) {
            if is_ours(name) {
                return false;
            }
            self.pairs.extend(own.map(|own| [own.min(name), own.max(name)]));
        }
        for value in next.0[..self.slots].iter_mut().filter(|value| (MARK..VACANT).contains(value)) {
            *value = rename(*value & !KIND).map_or(VACANT, |name| MARK | name);
        }
        let is_idle = |&(bit, exit): &(u8, &Exit)| exit.separates && taken >> bit & 1 == 0;
        for (_, exit) in (0..).zip(&visit.exits).filter(is_idle) {
            next.set(exit.slot, own.map_or(VACANT, |name| MARK | name));
        }
        // Two paths that both have colours can never become one.
        self.pairs.retain(|pair| pair.iter().any(|&name| next.get(name) < BOUND));
        self.pairs.sort_unstable();
        self.pairs.dedup();
        self.bytes.clear();
        self.bytes.extend(&next.0[..self.slots]);
        self.bytes.extend((self.pairs.len() as u16).to_le_bytes());
        self.bytes.extend(self.pairs.as_flattened());
        self.bytes.resize(self.bytes.len().next_multiple_of(8), 0);
        true
    }
}
