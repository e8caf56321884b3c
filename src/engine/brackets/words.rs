//! Words of brackets, and their numbering with no gaps.

/// One symbol of a word.
pub(super) const BLANK: u64 = 0;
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

    pub fn with_pair(self, position: usize, [one, other]: [u64; 2]) -> Self {
        self.with(position, one).with(position + 1, other)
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

/// What half a word leaves for the other to match: its open brackets, and its ties.
type Class = (usize, usize);

impl Family {
    /// The class after one more `symbol`, read from the end of the word at which `opening` opens.
    fn after(self, (depth, ties): Class, symbol: u64, opening: u64) -> Option<Class> {
        match symbol {
            BLANK => Some((depth, ties)),
            TIED => (ties < self.ties && (self.nests || depth == 0)).then_some((depth, ties + 1)),
            _ if symbol == opening => Some((depth + 1, ties)),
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
                if let Some(class) = self.after((depth, ties), symbol, OPEN) {
                    next[class.0][class.1] =
                        next[class.0][class.1].saturating_add(counts[depth][ties]);
                }
            }
            counts = next;
        }
        counts[0][self.ties]
    }

    /// Each way to fill `positions`, taken from one end of the word inward.
    fn halves(self, positions: impl Iterator<Item = usize>, opening: u64) -> Vec<(Word, Class)> {
        positions.fold(vec![(Word(0), (0, 0))], |halves, position| {
            let longer = |(&(word, class), symbol): (&(Word, Class), u64)| {
                Some((
                    word.with(position, symbol),
                    self.after(class, symbol, opening)?,
                ))
            };
            itertools::iproduct!(&halves, BLANK..=TIED)
                .filter_map(longer)
                .collect()
        })
    }
}

/// The words that share a head.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub head: Word,
    pub start: usize,
    /// Its list in `Numbering::tails`.
    pub class: usize,
}

/// A word's number is where its head's block starts, plus its tail's rank among those that fit such a head.
pub(super) struct Numbering {
    pub head_length: usize,
    pub blocks: Vec<Block>,
    pub tails: Vec<Vec<Word>>,
    pub size: usize,
}

impl Numbering {
    pub fn new(family: Family) -> Self {
        // A tail's rank fits 16 bits.
        let head_length = family.length - family.length.div_ceil(2).min(9);
        let index = |(depth, ties): Class| 3 * depth + ties;
        let mut tails = vec![Vec::new(); 3 * family.length + 3];
        for (tail, (depth, ties)) in family.halves((head_length..family.length).rev(), CLOSE) {
            tails[index((depth, family.ties - ties))].push(tail);
        }
        tails.iter_mut().for_each(|tails| tails.sort_unstable());
        let mut heads = family.halves(0..head_length, OPEN);
        heads.retain(|&(_, class)| !tails[index(class)].is_empty());
        heads.sort_unstable();
        let mut size = 0;
        let block = |(head, class)| {
            let start = size;
            size += tails[index(class)].len();
            Block {
                head,
                start,
                class: index(class),
            }
        };
        Self {
            head_length,
            blocks: heads.into_iter().map(block).collect(),
            tails,
            size,
        }
    }

    /// The block of a word of the family, and its rank there.
    pub fn find(&self, word: Word) -> (Block, usize) {
        let head = word.0 & ((1 << (2 * self.head_length)) - 1);
        let found = |search: Result<usize, usize>| search.expect("the word is of the family");
        let block = self.blocks[found(
            self.blocks
                .binary_search_by(|block| block.head.0.cmp(&head)),
        )];
        (
            block,
            found(self.tails[block.class].binary_search(&Word(word.0 - head))),
        )
    }

    pub fn number(&self, word: Word) -> usize {
        let (block, rank) = self.find(word);
        block.start + rank
    }

    pub fn words_of(&self, block: Block) -> impl Iterator<Item = Word> {
        self.tails[block.class]
            .iter()
            .map(move |tail| Word(block.head.0 | tail.0))
    }
}
