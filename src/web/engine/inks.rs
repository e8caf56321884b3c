//! The colour of each label, and its name.

use flowsat::{Board, BoardBuilder, Cell, Drawing};
use itertools::Itertools;

use crate::draft::Draft;
use crate::trouble::Trouble;

pub type Ink = (String, [u8; 3]);

/// The letters that name a colour.
pub const NAMED: [(&str, &str); 16] = [
    ("R", "red"),
    ("B", "blue"),
    ("Y", "yellow"),
    ("G", "green"),
    ("O", "orange"),
    ("C", "cyan"),
    ("M", "magenta"),
    ("P", "purple"),
    ("W", "white"),
    ("L", "lime"),
    ("K", "pink"),
    ("T", "teal"),
    ("N", "brown"),
    ("S", "silver"),
    ("A", "apricot"),
    ("V", "violet"),
];

/// The first of the private characters that stand for colours in a sentence, until those are named.
const STAND_IN: u32 = 0xE000;

/// As in the pictures that are exported, where only the labels decide it.
pub fn usual_inks(
    labels: impl IntoIterator<Item = impl Into<String>>,
) -> Result<Vec<Ink>, Trouble> {
    let labels = labels.into_iter().map(Into::into).collect_vec();
    if labels.is_empty() {
        return Ok(Vec::new());
    }
    let builder = BoardBuilder::new(2, labels.len() as u32);
    let pair = |builder: BoardBuilder, (label, row): (String, _)| {
        builder.pair(label, Cell::new(row, 0), Cell::new(row, 1))
    };
    let board = labels.into_iter().zip(0..).fold(builder, pair).build()?;
    let labels = board.colors().map(|color| board.label(color).to_owned());
    Ok(labels.zip(Drawing::new(&board).inks()).collect())
}

impl Draft {
    pub fn inks(&self) -> Result<Vec<Ink>, Trouble> {
        let own = |(label, usual): Ink| {
            self.kept_inks
                .iter()
                .find(|ink| ink.0 == label)
                .cloned()
                .unwrap_or((label, usual))
        };
        Ok(usual_inks(self.groups().into_keys())?
            .into_iter()
            .map(own)
            .collect())
    }

    /// Lets each label that was there `before` keep its colour, and gives a new label one that is free.
    pub fn keep_inks(&mut self, before: &[Ink]) -> Result<(), Trouble> {
        let usual = usual_inks(self.groups().into_keys())?;
        let spare = usual_inks((1..=before.len() + 1).map(|number| number.to_string()))?;
        let is_free = |rgb: &[u8; 3]| before.iter().all(|ink| ink.1 != *rgb);
        let changed = |(label, rgb): &Ink| {
            let kept = before.iter().find(|ink| ink.0 == *label).map(|ink| ink.1);
            let own = kept.or_else(|| {
                [*rgb]
                    .into_iter()
                    .chain(spare.iter().map(|ink| ink.1))
                    .find(is_free)
            })?;
            (own != *rgb).then(|| (label.clone(), own))
        };
        self.kept_inks = usual.iter().filter_map(changed).collect();
        Ok(())
    }

    /// The board with a stand-in for each label, and what puts the colours' names into words about it.
    pub fn spoken(&self) -> Result<(Board, impl Fn(&str) -> String), Trouble> {
        let (inks, named, mut draft) = (
            self.inks()?,
            usual_inks(NAMED.map(|named| named.0))?,
            self.clone(),
        );
        for dot in &mut draft.dots {
            let index = inks.iter().position(|ink| ink.0 == dot.label);
            dot.label = index
                .and_then(|index| char::from_u32(STAND_IN + index as u32))
                .into_iter()
                .collect();
        }
        let name = |(label, rgb): &Ink| {
            let letter = named.iter().find(|ink| ink.1 == *rgb);
            match NAMED
                .iter()
                .find(|named| letter.is_some_and(|ink| ink.0 == named.0))
            {
                Some((letter, name)) if letter == label => (*name).to_owned(),
                Some((_, name)) => format!("{name} ({label})"),
                None => format!("colour {label}"),
            }
        };
        let names = inks.iter().map(name).collect_vec();
        let word = move |mark: char| {
            names
                .get(u32::from(mark).wrapping_sub(STAND_IN) as usize)
                .cloned()
                .unwrap_or(mark.into())
        };
        Ok((draft.board()?, move |text: &str| {
            text.chars().map(&word).collect()
        }))
    }
}
