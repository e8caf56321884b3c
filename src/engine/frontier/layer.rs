//! A set of states, each with a count of any size, packed in one allocation.

use hashbrown::HashTable;

use super::step::Stepper;

/// Counts are little-endian, in words of this many bytes.
pub(super) const WORD: usize = 8;

pub(super) fn hash(state: &[u8]) -> u64 {
    let mix = |hash: u64, word: &[u8; WORD]| {
        let product = u128::from(hash ^ u64::from_le_bytes(*word)) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    state.as_chunks().0.iter().fold(0x243F_6A88_85A3_08D3, mix)
}

#[derive(Default)]
pub(super) struct Layer {
    slots: usize,
    count_bytes: usize,
    /// Each state, followed by its count.
    records: Vec<u8>,
    /// Where each record starts, in words.
    index: HashTable<u32>,
}

impl Layer {
    /// Empties the layer but keeps its memory.
    pub fn reset(&mut self, slots: usize, count_bytes: usize) {
        (self.slots, self.count_bytes) = (slots, count_bytes);
        self.records.clear();
        self.index.clear();
    }

    pub fn len(&self) -> usize {
        self.index.len()
    }

    pub fn bytes(&self) -> usize {
        self.records.len() + self.index.capacity() * 5
    }

    /// Whether the index can address another batch of records.
    pub fn has_room(&self) -> bool {
        self.records.len() / WORD < u32::MAX as usize / 2
    }

    fn holds_at(records: &[u8], word: u32, state: &[u8]) -> bool {
        let stored = records[word as usize * WORD..].as_chunks::<WORD>().0;
        state.as_chunks::<WORD>().0.iter().zip(stored).all(|(a, b)| a == b)
    }

    pub fn contains(&self, state: &[u8]) -> bool {
        self.index.find(hash(state), |&word| Self::holds_at(&self.records, word, state)).is_some()
    }

    /// Adds `count`, which may be shorter than this layer's counts, to that of `state`.
    #[inline]
    pub fn add(&mut self, state: &[u8], state_hash: u64, count: &[u8]) {
        let Self { slots, count_bytes, records, index } = self;
        if let Some(&word) = index.find(state_hash, |&word| Self::holds_at(records, word, state)) {
            let total = &mut records[word as usize * WORD + state.len()..][..*count_bytes];
            let mut addends = count.as_chunks().0.iter().copied().map(u64::from_le_bytes);
            let mut carry = 0;
            for word in total.as_chunks_mut().0 {
                let sum = u128::from(u64::from_le_bytes(*word)) + u128::from(addends.next().unwrap_or(0)) + carry;
                (*word, carry) = ((sum as u64).to_le_bytes(), sum >> 64);
            }
        } else {
            let start = records.len();
            state
                .as_chunks::<WORD>()
                .0
                .iter()
                .chain(count.as_chunks().0)
                .for_each(|word| records.extend_from_slice(word));
            records.resize(start + state.len() + *count_bytes, 0);
            index.insert_unique(state_hash, (start / WORD) as u32, |&word| {
                let record = &records[word as usize * WORD..];
                hash(&record[..Stepper::length(*slots, record)])
            });
        }
    }

    /// Each state with its count, in the order of their arrival.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        records(&self.records, self.slots, self.count_bytes)
    }
}

/// Cuts `bytes` into states and counts.
pub(super) fn records(mut bytes: &[u8], slots: usize, count_bytes: usize) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let length = (!bytes.is_empty()).then(|| Stepper::length(slots, bytes))?;
        Some((bytes.split_off(..length)?, bytes.split_off(..count_bytes)?))
    })
}
