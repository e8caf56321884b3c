//! The states after one visit, each with a count of any size.

use super::state::State;

/// States and their counts, in the order of their arrival.
pub(super) struct Layer<S> {
    states: Vec<S>,
    /// `words` for each state, the least significant first.
    counts: Vec<u64>,
    words: usize,
}

impl<S> Layer<S> {
    pub fn new() -> Self {
        Self::with_words(1)
    }

    pub fn with_words(words: usize) -> Self {
        Self {
            states: Vec::new(),
            counts: Vec::new(),
            words,
        }
    }

    pub fn words(&self) -> usize {
        self.words
    }

    /// Gives back memory that a much longer list left behind.
    pub fn shrink(&mut self) {
        if self.states.capacity() > 4 * self.states.len() {
            self.states.shrink_to_fit();
            self.counts.shrink_to_fit();
        }
    }

    /// Empties the list but keeps its memory.
    pub fn reset(&mut self, words: usize) {
        self.states.clear();
        self.counts.clear();
        self.words = words;
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    #[inline(always)]
    pub fn push(&mut self, state: S, count: &[u64]) {
        self.states.push(state);
        match *count {
            [only] => self.counts.push(only),
            [low, high] => self.counts.extend([low, high]),
            _ => self.counts.extend_from_slice(count),
        }
    }

    pub fn states(&self) -> &[S] {
        &self.states
    }

    #[inline(always)]
    pub fn count(&self, position: usize) -> &[u64] {
        &self.counts[position * self.words..][..self.words]
    }

    pub fn iter(&self) -> impl Iterator<Item = (&S, &[u64])> {
        self.states.iter().zip(self.counts.chunks_exact(self.words))
    }

    /// An upper bound on the sum of the counts, in units of their top word.
    pub fn magnitude(&self) -> u128 {
        self.counts
            .iter()
            .skip(self.words - 1)
            .step_by(self.words)
            .map(|&top| u128::from(top) + 1)
            .sum()
    }

    /// Gives every count at least `words` words.
    pub fn widen_to(&mut self, words: usize) {
        if words > self.words {
            let padding = std::iter::repeat_n(0, words - self.words);
            let wider = self
                .counts
                .chunks_exact(self.words)
                .flat_map(|count| count.iter().copied().chain(padding.clone()));
            (self.counts, self.words) = (wider.collect(), words);
        }
    }
}

/// Finds the states of a layer, by linear probing. It is written here because a general table
/// cannot be asked to fetch a batch of entries ahead of their use, which is where the time goes.
#[derive(Default)]
pub(super) struct Index {
    /// 0, or a position plus one in the bits of the mask and part of the state's hash above them.
    entries: Vec<u32>,
}

impl Index {
    pub fn clear(&mut self, expected: usize) {
        self.entries.clear();
        self.entries
            .resize((3 * expected + 2).next_power_of_two().min(1 << 31), 0);
    }

    /// Adds each of `batch` to `layer`, merging equal states. Its counts are in `source`.
    #[inline(never)]
    pub fn add<S: State>(
        &mut self,
        layer: &mut Layer<S>,
        batch: &mut Vec<Successor<S>>,
        source: &Layer<S>,
    ) {
        if 2 * (layer.len() + batch.len()) > self.entries.len() {
            self.clear(layer.len() + batch.len());
            for (position, state) in layer.states.iter().enumerate() {
                if let Err((slot, tag)) = self.find(state.hash(), |_| false) {
                    self.entries[slot] = tag | (position as u32 + 1);
                }
            }
        }
        let mask = self.entries.len() - 1;
        std::hint::black_box(
            batch
                .iter()
                .fold(0, |sum, next| sum ^ self.entries[next.hash as usize & mask]),
        );
        for Successor {
            state,
            hash,
            origin,
        } in batch.drain(..)
        {
            let count = source.count(origin);
            match self.find(hash, |position| layer.states[position] == state) {
                Ok(position) => {
                    let mut carry = 0;
                    for (total, &word) in
                        layer.counts[position * count.len()..].iter_mut().zip(count)
                    {
                        let sum = u128::from(*total) + u128::from(word) + carry;
                        (*total, carry) = (sum as u64, sum >> 64);
                    }
                }
                Err((slot, tag)) => {
                    layer.push(state, count);
                    self.entries[slot] = tag | layer.len() as u32;
                }
            }
        }
    }

    /// The position of a state, or the free slot for it and its tag.
    #[inline(always)]
    fn find(&self, hash: u64, is_at: impl Fn(usize) -> bool) -> Result<usize, (usize, u32)> {
        let mask = self.entries.len() as u32 - 1;
        let (mut slot, tag) = (hash as u32 & mask, (hash >> 32) as u32 & !mask);
        loop {
            match self.entries[slot as usize] {
                0 => return Err((slot as usize, tag)),
                entry if entry & !mask == tag && is_at((entry & mask) as usize - 1) => {
                    return Ok((entry & mask) as usize - 1);
                }
                _ => slot = (slot + 1) & mask,
            }
        }
    }
}

/// A state on its way into a layer, and the position of the state that led to it.
pub(super) struct Successor<S> {
    pub state: S,
    pub hash: u64,
    pub origin: usize,
}
