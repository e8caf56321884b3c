//! A byte for each place of the frontier, saying where the partial path that ends there leads.

pub(super) type Slot = u8;

/// Six bits name a slot, and the last such name is taken by `SPENT`.
pub(super) const MAX_SLOTS: usize = 63;

/// A slot's byte is one of these kinds plus a number.
pub(super) const KIND: u8 = 0xC0;
/// An end of a path with no terminal. The number is the other end's slot, or this one's if the
/// place has no edge yet.
pub(super) const LOOSE: u8 = 0x00;
/// The end of one of the two paths from a colour's terminals. The number is the other's slot.
pub(super) const BOUND: u8 = 0x40;
/// The end of the path from a colour's only terminal so far. The number is the colour's.
pub(super) const OPEN: u8 = 0x80;
/// A place with all its edges. The number, where it matters, names the path through it.
pub(super) const FULL: u8 = 0xC0;
/// A full place whose path does not matter, or a slot with no place.
pub(super) const SPENT: u8 = 0xFF;

/// Sixteen slots to a word, so that a narrow frontier stays in registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Slots<const WORDS: usize>([u128; WORDS]);

impl<const WORDS: usize> Slots<WORDS> {
    pub const ALL_SPENT: Self = Self([u128::MAX; WORDS]);

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> u8 {
        (self.0[usize::from(slot / 16) % WORDS] >> (slot % 16 * 8)) as u8
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: u8) {
        // A table is faster than shifting 128 bits by a variable amount.
        static MASKS: [u128; 16] = {
            let (mut masks, mut byte) = ([0; 16], 0);
            while byte < 16 {
                masks[byte] = 0xFF << (8 * byte);
                byte += 1;
            }
            masks
        };
        let repeated = u64::from(value) * 0x0101_0101_0101_0101;
        let word = &mut self.0[usize::from(slot / 16) % WORDS];
        *word ^= (*word ^ (u128::from(repeated) << 64 | u128::from(repeated)))
            & MASKS[usize::from(slot % 16)];
    }

    pub fn find(&self, value: u8) -> Option<Slot> {
        self.0
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .position(|byte| byte == value)
            .map(|slot| slot as Slot)
    }

    /// Whether the slot that `slot` names, if it names one, names it in turn.
    pub fn is_named_back(&self, slot: Slot) -> bool {
        let value = self.get(slot);
        value >= OPEN || self.get(value & !KIND) == value & KIND | slot
    }

    /// Puts the end of a partial path in `slot`, and tells its partner.
    #[inline(always)]
    pub fn plug(&mut self, slot: Slot, value: u8) {
        self.set(slot, value);
        let (partner, reply) = if value < OPEN {
            (value & !KIND, value & KIND | slot)
        } else {
            (slot, value)
        };
        self.set(partner, reply);
    }

    /// The frontier with an edge between two of its places, unless that breaks a rule.
    #[inline(always)]
    pub fn joined(mut self, one: Slot, other: Slot) -> Option<Self> {
        debug_assert!(self.is_named_back(one) && self.is_named_back(other));
        let (a, b) = (self.get(one), self.get(other));
        let (least, most) = (a.min(b), a.max(b));
        self.set(one, SPENT);
        self.set(other, SPENT);
        // A loose end takes any end but its own other one. Otherwise only a bound pair may meet.
        if (least < BOUND) & (most < FULL) & (a != LOOSE | other) {
            self.plug(least, most);
            Some(self)
        } else {
            (a == BOUND | other).then_some(self)
        }
    }

    #[inline(always)]
    pub fn hash(&self, seed: u64) -> u64 {
        self.0.iter().fold(seed, |hash, &word| {
            let low = word as u64 ^ hash ^ 0x243F_6A88_85A3_08D3;
            let high = (word >> 64) as u64 ^ 0x9E37_79B9_7F4A_7C15;
            let product = u128::from(low) * u128::from(high);
            (product as u64 ^ (product >> 64) as u64)
                .wrapping_mul(0xBF58_476D_1CE4_E5B9)
                .rotate_left(26)
        })
    }
}
