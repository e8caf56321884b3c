//! A rectangle of characters, each perhaps in a colour.

use std::fmt::Write;

use super::Drawing;
use super::layout::{Layout, Point};
use super::palette::{Rgb, palette};
use crate::puzzle::Color;

pub(super) struct Canvas {
    columns: usize,
    characters: Vec<char>,
    /// Both are empty unless the drawing is coloured.
    inks: Vec<Option<Color>>,
    palette: Vec<Rgb>,
}

impl Canvas {
    pub fn new(drawing: &Drawing, layout: &Layout) -> Self {
        let area = layout.rows * layout.columns;
        let (inks, palette) =
            if drawing.ansi { (vec![None; area], palette(drawing.board)) } else { Default::default() };
        Self { columns: layout.columns, characters: vec![' '; area], inks, palette }
    }

    pub fn put(&mut self, (row, column): Point, character: char, ink: Option<Color>) {
        self.characters[row * self.columns + column] = character;
        if let Some(slot) = self.inks.get_mut(row * self.columns + column) {
            *slot = ink;
        }
    }

    /// Writes the rows without their first `margin` columns or their trailing spaces.
    pub fn write(&self, margin: usize, out: &mut String) {
        out.reserve(self.characters.len() + self.characters.len() / self.columns);
        for (start, row) in (0..).step_by(self.columns).zip(self.characters.chunks(self.columns)) {
            let end = row.iter().rposition(|&character| character != ' ').map_or(0, |last| last + 1);
            let mut current = None;
            for (column, &character) in row[..end].iter().enumerate().skip(margin) {
                let ink = self.inks.get(start + column).copied().flatten();
                if ink != current {
                    self.switch(ink, out);
                    current = ink;
                }
                out.push(character);
            }
            if current.is_some() {
                self.switch(None, out);
            }
            out.push('\n');
        }
    }

    fn switch(&self, ink: Option<Color>, out: &mut String) {
        match ink {
            Some(color) => write!(out, "\x1b[38;5;{}m", self.palette[color.index()].ansi_code()).unwrap_or(()),
            None => out.push_str("\x1b[0m"),
        }
    }
}
