//! The table of counts, and what passing some cells does to it.
//!
//! A cell changes which positions are blank only at its own two. So the masks that agree outside a few neighbouring
//! positions form a group that no cell there can leave, and each group passes all of those cells while it is in the cache.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Visit;
use super::modulus::Modulus;
use super::words::{CLOSE, Numbering, OPEN, TIED, Word};
use crate::budget::{Budget, Undecided};

/// Ranks of a word before and after a change.
type Moves = Vec<[u32; 2]>;

/// What a cell does to the words with so many lines, of which so many lie before it, and none at it.
struct Turn {
    /// A new line turns here, which makes the word two longer.
    starts: Vec<u32>,
    /// From the longer words: two lines come in and join.
    joins: Moves,
}

/// The words between two terminals, with what a cell does to them.
pub(super) struct Stage {
    pub numbering: Numbering,
    /// By the number of lines, and then by those before the cell.
    turns: Vec<Vec<Turn>>,
}

/// What two lines at `position` and the next leave when they join. A loop leaves nothing, and nor does a finished path.
fn joined(word: Word, position: usize) -> Option<Word> {
    let renamed = |at: usize, symbol| word.with(word.partner(at), symbol);
    let word = match word.pair(position) {
        [OPEN, CLOSE] | [TIED, TIED] => return None,
        [CLOSE, OPEN] => word,
        [first @ (OPEN | TIED), second] if second != TIED => renamed(position + 1, first),
        [_, second] => renamed(position, second),
    };
    Some(word.without(position).without(position))
}

impl Stage {
    pub fn new(numbering: Numbering, budget: &Budget) -> Result<Self, Undecided> {
        let mut turns = Vec::new();
        for (short, long) in numbering.words.iter().zip(&numbering.words[2..]) {
            budget.check()?;
            let turn = |before: usize| {
                let started = |word: &Word| word.inserted(before, CLOSE).inserted(before, OPEN);
                let join = |(&word, rank)| Some([rank, rank_in(short, joined(word, before)?)]);
                Turn {
                    starts: short
                        .iter()
                        .map(|word| rank_in(long, started(word)))
                        .collect(),
                    joins: long.iter().zip(0..).filter_map(join).collect(),
                }
            };
            turns.push((0..=turns.len()).map(turn).collect());
        }
        Ok(Self { numbering, turns })
    }

    /// Passes the `visits` to cells that are no terminals, and which touch only these `positions`.
    /// It calls `before_each` when the words with nothing outside those are about to meet a cell.
    #[inline(always)]
    pub fn sweep(
        &self,
        counts: &mut [u64],
        (visits, positions): (&[Visit], Range<usize>),
        modulus: Modulus,
        budget: &Budget,
        mut before_each: impl FnMut(&Visit, &[u64]),
    ) -> Result<(), Undecided> {
        let mut sums = Vec::new();
        for group in 0..1 << (self.numbering.length - positions.len()) {
            if group % 16 == 15 {
                budget.check()?;
            }
            let outside = spread(group, positions.start, positions.len());
            for visit in visits {
                if group == 0 {
                    before_each(visit, counts);
                }
                for inside in 0..1 << (positions.len() - 2) {
                    let mask = outside | spread(inside << positions.start, visit.column, 2);
                    self.pass(counts, mask, visit, modulus, &mut sums);
                }
            }
        }
        Ok(())
    }

    /// For the four masks that differ from `mask` at the cell, where it is blank.
    #[inline(always)]
    fn pass(
        &self,
        counts: &mut [u64],
        mask: usize,
        visit: &Visit,
        modulus: Modulus,
        sums: &mut Vec<u64>,
    ) {
        let Visit {
            column,
            exits,
            unused,
            ..
        } = *visit;
        let lines = mask.count_ones() as usize;
        // The number of lines in a word is even or odd as that of its ties is, so two of the masks have no words.
        let is_carried = (lines + self.numbering.ties) % 2 == 1;
        let [first, second] = if is_carried { [1, 2] } else { [0, 3] }
            .map(|pair| self.numbering.range(mask | pair << column));
        let (before, after) = counts.split_at_mut(second.start);
        let (first, second) = (&mut before[first], &mut after[..second.len()]);
        if is_carried {
            // One line comes in, and may leave by either side. The word is the same.
            for (one, other) in first.iter_mut().zip(second) {
                let sum = modulus.fold(one.wrapping_add(*other));
                (*one, *other) = (sum & exits[0], sum & exits[1]);
            }
            return;
        }
        let turn = &self.turns[lines][(mask & ((1 << column) - 1)).count_ones() as usize];
        sums.clear();
        sums.extend(first.iter().map(|count| count & unused));
        for &[from, to] in &turn.joins {
            sums[to as usize] = sums[to as usize].wrapping_add(second[from as usize]);
        }
        second.fill(0);
        if exits[0] & exits[1] != 0 {
            for (&count, &to) in first.iter().zip(&turn.starts) {
                second[to as usize] = count;
            }
        }
        for (count, &sum) in first.iter_mut().zip(&*sums) {
            *count = modulus.fold(sum);
        }
    }

    /// The table of the `next` stage, after a `visit` to a terminal.
    pub fn past_a_terminal(
        &self,
        counts: &[u64],
        visit: &Visit,
        next: &Numbering,
        modulus: Modulus,
        budget: &Budget,
    ) -> Result<Vec<u64>, Undecided> {
        let (mut sums, column, mut known) =
            (vec![0u64; next.size()], visit.column, FxHashMap::default());
        for rest in 0..1 << (next.length - 2) {
            budget.check_at(rest)?;
            let blank = spread(rest, column, 2);
            // Its own line leaves by either side, or one comes in by either side and is tied to it.
            let leaving = (0..2)
                .filter(|&side| visit.exits[side] != 0)
                .map(|side| [0, 1 << side]);
            for [from, to] in leaving
                .chain([[1, 0], [2, 0]])
                .map(|pairs| pairs.map(|pair| blank | pair << column))
            {
                let counts = &counts[self.numbering.range(from)];
                if counts.iter().all(|&count| count == 0) {
                    continue;
                }
                let (lines, before) = (
                    from.count_ones() as usize,
                    (from & ((1 << column) - 1)).count_ones() as usize,
                );
                let tied = |word: Word| match word.at(before) {
                    _ if from == blank => Some(word.inserted(before, TIED)),
                    TIED => None,
                    _ => Some(word.with(word.partner(before), TIED).without(before)),
                };
                let moves: &Moves =
                    known
                        .entry((lines, before, from == blank))
                        .or_insert_with(|| {
                            // A word that the next stage lacks would pass round a terminal on the rim, so its count is 0.
                            let targets = &next.words[to.count_ones() as usize];
                            let target = |(&word, rank)| {
                                Some([rank, targets.binary_search(&tied(word)?).ok()? as u32])
                            };
                            self.numbering.words[lines]
                                .iter()
                                .zip(0..)
                                .filter_map(target)
                                .collect()
                        });
                let sums = &mut sums[next.range(to)];
                for &[from, to] in moves {
                    sums[to as usize] =
                        modulus.fold(sums[to as usize].wrapping_add(counts[from as usize]));
                }
            }
        }
        Ok(sums)
    }
}

fn rank_in(words: &[Word], word: Word) -> u32 {
    words
        .binary_search(&word)
        .expect("the word is of the family") as u32
}

/// `bits` with so many zeros put in `at` a position.
#[inline(always)]
fn spread(bits: usize, at: usize, zeros: usize) -> usize {
    bits & ((1 << at) - 1) | (bits >> at) << (at + zeros)
}
