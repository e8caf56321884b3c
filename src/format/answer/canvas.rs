//! A rectangle of characters, each perhaps in a colour.

use std::fmt::Write;

use super::Drawing;
use super::layout::{Layout, Point};
use crate::budget::{Budget, Undecided};
use crate::format::Rgb;
use crate::format::palette;
use crate::puzzle::Color;

/// How many points are written between checks of the budget.
const CHECK_EVERY: usize = 1 << 16;

pub(super) struct Canvas {
    columns: usize,
    characters: Vec<char>,
    /// Both are empty unless the drawing is coloured.
    inks: Vec<Option<Color>>,
    palette: Vec<Rgb>,
}

impl Canvas {
    pub fn new(drawing: &Drawing, layout: &Layout, budget: &Budget) -> Result<Self, Undecided> {
        let area = layout.rows * layout.columns;
        // Each point is held here and then in the text, where a colour needs its escapes too.
        budget.reserve(area.saturating_mul(if drawing.ansi { 24 } else { 6 }))?;
        let (inks, palette) = if drawing.ansi {
            (vec![None; area], palette(drawing.board))
        } else {
            Default::default()
        };
        Ok(Self {
            columns: layout.columns,
            characters: vec![' '; area],
            inks,
            palette,
        })
    }

    pub fn put(&mut self, (row, column): Point, character: char, ink: Option<Color>) {
        self.characters[row * self.columns + column] = character;
        if let Some(slot) = self.inks.get_mut(row * self.columns + column) {
            *slot = ink;
        }
    }

    /// Writes the rows without their first `margin` columns or their trailing spaces.
    pub fn write(&self, margin: usize, budget: &Budget) -> Result<String, Undecided> {
        let mut out =
            String::with_capacity(self.characters.len() + self.characters.len() / self.columns);
        for (start, row) in (0..)
            .step_by(self.columns)
            .zip(self.characters.chunks(self.columns))
        {
            if start % CHECK_EVERY + self.columns >= CHECK_EVERY {
                budget.check()?;
            }
            let end = row
                .iter()
                .rposition(|&character| character != ' ')
                .map_or(0, |last| last + 1);
            let mut current = None;
            for (column, &character) in row[..end].iter().enumerate().skip(margin) {
                let ink = self.inks.get(start + column).copied().flatten();
                if ink != current {
                    self.switch(ink, &mut out);
                    current = ink;
                }
                out.push(character);
            }
            if current.is_some() {
                self.switch(None, &mut out);
            }
            out.push('\n');
        }
        Ok(out)
    }

    fn switch(&self, ink: Option<Color>, out: &mut String) {
        match ink {
            Some(color) => write!(
                out,
                "\x1b[38;5;{}m",
                self.palette[color.index()].ansi_code()
            )
            .unwrap_or(()),
            None => out.push_str("\x1b[0m"),
        }
    }
}
