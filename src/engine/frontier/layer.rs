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

impl<S: State> Layer<S> {
    /// Adds each of `batch`, merging equal states. Its counts are in `source`.
    #[inline(never)]
    pub fn add(&mut self, batch: &mut Vec<Successor<S>>, source: &Self, index: &mut Index) {
        index.prepare(
            self.states.iter().map(S::hash),
            batch.iter().map(|next| next.hash),
        );
        for Successor {
            state,
            hash,
            origin,
        } in batch.drain(..)
        {
            let count = source.count(origin);
            let Some(position) =
                index.find_or_add(hash, self.len(), |position| self.states[position] == state)
            else {
                self.push(state, count);
                continue;
            };
            let mut carry = 0;
            for (total, &word) in self.counts[position * count.len()..].iter_mut().zip(count) {
                let sum = u128::from(*total) + u128::from(word) + carry;
                (*total, carry) = (sum as u64, sum >> 64);
            }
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

    /// Makes room for states with the hashes in `batch`, and fetches their entries. `known` are those of the layer so far.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        known: impl ExactSizeIterator<Item = u64>,
        batch: impl ExactSizeIterator<Item = u64>,
    ) {
        if 2 * (known.len() + batch.len()) >= self.entries.len() {
            self.clear(known.len() + batch.len());
            for (position, hash) in known.enumerate() {
                self.find_or_add(hash, position, |_| false);
            }
        }
        let mask = self.entries.len() - 1;
        std::hint::black_box(batch.fold(0, |sum, hash| sum ^ self.entries[hash as usize & mask]));
    }

    /// The position of a state. If it has none yet, it is given the one that is `free`.
    #[inline(always)]
    pub fn find_or_add(
        &mut self,
        hash: u64,
        free: usize,
        is_at: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let mask = self.entries.len() as u32 - 1;
        let (mut slot, tag) = (hash as u32 & mask, (hash >> 32) as u32 & !mask);
        loop {
            match self.entries[slot as usize] {
                0 => {
                    self.entries[slot as usize] = tag | (free as u32 + 1);
                    return None;
                }
                entry if entry & !mask == tag && is_at((entry & mask) as usize - 1) => {
                    return Some((entry & mask) as usize - 1);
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
