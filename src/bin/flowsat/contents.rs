//! Which puzzles go into a book, and in what order.

use flowsat::Board;
use itertools::Itertools;

use crate::batch::cell_count;
use crate::figure::Figure;

type Entry = (Board, Figure);

/// Puzzles of one size and kind.
pub(crate) struct Lot {
    /// The title of the section that it starts.
    pub section: Option<String>,
    /// As it is written.
    pub size: String,
    /// How many there are to choose from, and how many are wanted.
    pub made: usize,
    pub kept: usize,
}

pub(crate) struct Contents {
    pub lots: Vec<Lot>,
    /// Whether the puzzles are chosen and sorted so that their ratings rise.
    pub rises: bool,
}

impl Contents {
    pub fn as_given(count: usize) -> Self {
        Self {
            lots: vec![Lot {
                section: None,
                size: String::new(),
                made: count,
                kept: count,
            }],
            rises: false,
        }
    }

    pub fn made(&self) -> usize {
        self.lots
            .iter()
            .map(|lot| lot.made)
            .fold(0, usize::saturating_add)
    }

    /// Each lot starts at the rating where the smaller one before it ended. It takes easy puzzles from there, so that the next can rise too.
    #[cfg_attr(not(feature = "pdf"), expect(dead_code))]
    pub fn choose(&self, entries: Vec<Entry>) -> impl Iterator<Item = (&Lot, Vec<Entry>)> {
        let (mut entries, mut last) = (entries.into_iter(), (0, None));
        self.lots.iter().map(move |lot| {
            let mut pool = entries.by_ref().take(lot.made).collect_vec();
            if self.rises {
                pool.sort_by_key(|entry| entry.1.difficulty);
                let size = cell_count(&pool[0].0);
                let too_easy =
                    pool.partition_point(|entry| size > last.0 && entry.1.difficulty < last.1);
                let first = too_easy.min(lot.made - lot.kept);
                let step = ((lot.made - first) / lot.kept).min(2);
                pool = pool
                    .into_iter()
                    .skip(first)
                    .step_by(step)
                    .take(lot.kept)
                    .collect();
                last = (size, pool[lot.kept - 1].1.difficulty);
            }
            (lot, pool)
        })
    }
}
