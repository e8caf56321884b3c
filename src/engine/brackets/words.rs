//! Words of brackets, and their numbering with no gaps.

use std::ops::Range;

use crate::sorting::InOrder;

/// One symbol of a word.
const BLANK: u64 = 0;
pub(super) const OPEN: u64 = 1;
pub(super) const CLOSE: u64 = 2;
/// The end of a line whose other end is a terminal.
pub(super) const TIED: u64 = 3;

/// Two bits for each symbol, the first lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Word(pub u64);

impl Word {
    pub fn at(self, position: usize) -> u64 {
        self.0 >> (2 * position) & 3
    }

    pub fn with(self, position: usize, symbol: u64) -> Self {
        Self(self.0 & !(3 << (2 * position)) | symbol << (2 * position))
    }

    pub fn pair(self, position: usize) -> [u64; 2] {
        [self.at(position), self.at(position + 1)]
    }

    pub fn inserted(self, position: usize, symbol: u64) -> Self {
        let before = self.0 & ((1 << (2 * position)) - 1);
        Self(before | symbol << (2 * position) | (self.0 - before) << 2)
    }

    pub fn without(self, position: usize) -> Self {
        Self(self.0 & ((1 << (2 * position)) - 1) | self.0 >> (2 * position + 2) << (2 * position))
    }

    /// The bracket that matches the one at `position`. The word must be balanced.
    pub fn partner(self, mut position: usize) -> usize {
        let (own, mut depth) = (self.at(position), 1);
        while depth > 0 {
            position = if own == OPEN {
                position + 1
            } else {
                position - 1
            };
            depth += i32::from(self.at(position) == own)
                - i32::from(self.at(position) == OPEN + CLOSE - own);
        }
        position
    }
}

/// Which words there are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Family {
    pub length: usize,
    pub ties: usize,
    /// Whether a tie may stand inside brackets. No line can pass round a terminal on the rim.
    pub nests: bool,
}

/// What the start of a word has: its open brackets, and its ties.
type Class = (usize, usize);

impl Family {
    /// The class after one more `symbol`.
    fn after(self, (depth, ties): Class, symbol: u64) -> Option<Class> {
        match symbol {
            BLANK => Some((depth, ties)),
            TIED => (ties < self.ties && (self.nests || depth == 0)).then_some((depth, ties + 1)),
            OPEN => Some((depth + 1, ties)),
            _ => Some((depth.checked_sub(1)?, ties)),
        }
    }

    /// The number of words, without making them.
    pub fn size(self) -> u64 {
        let mut counts = vec![[0; 3]; self.length + 1];
        counts[0][0] = 1u64;
        for _ in 0..self.length {
            let mut next = vec![[0u64; 3]; self.length + 2];
            for (depth, ties, symbol) in itertools::iproduct!(0..self.length, 0..3, BLANK..=TIED) {
                if let Some(class) = self.after((depth, ties), symbol) {
                    next[class.0][class.1] =
                        next[class.0][class.1].saturating_add(counts[depth][ties]);
                }
            }
            counts = next;
        }
        counts[0][self.ties]
    }

    /// Those of so many symbols that have no blank, in order.
    fn solid_words(self, length: usize) -> Vec<Word> {
        let mut starts = vec![(Word(0), (0, 0))];
        for position in 0..length {
            let longer = |(&(word, class), symbol): (&(Word, Class), u64)| {
                let class @ (depth, ties) = self.after(class, symbol)?;
                (depth + self.ties - ties < length - position)
                    .then(|| (word.with(position, symbol), class))
            };
            starts = itertools::iproduct!(&starts, OPEN..=TIED)
                .filter_map(longer)
                .collect();
        }
        let whole = starts.into_iter().filter(|start| start.1 == (0, self.ties));
        whole.map(|start| start.0).in_order().collect()
    }
}

/// A word is the mask of its lines, and what is left of it without its blanks. Its number is where the words of that
/// mask start, plus the rank of the rest.
pub(super) struct Numbering {
    pub length: usize,
    pub ties: usize,
    /// Without blanks, by their length.
    pub words: Vec<Vec<Word>>,
    starts: Vec<u32>,
}

impl Numbering {
    pub fn new(family: Family) -> Self {
        let words: Vec<_> = (0..=family.length)
            .map(|length| family.solid_words(length))
            .collect();
        let mut starts = vec![0];
        for mask in 0..1usize << family.length {
            starts.push(starts[mask] + words[mask.count_ones() as usize].len() as u32);
        }
        Self {
            length: family.length,
            ties: family.ties,
            words,
            starts,
        }
    }

    pub fn size(&self) -> usize {
        self.starts[1 << self.length] as usize
    }

    /// The numbers of the words of `mask`.
    #[inline(always)]
    pub fn range(&self, mask: usize) -> Range<usize> {
        self.starts[mask] as usize..self.starts[mask + 1] as usize
    }
}
