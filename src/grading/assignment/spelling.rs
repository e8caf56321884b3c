//! The symbols and line ends of a course's boards.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Habits, Profile, ProfileError};
use crate::puzzle::{Board, BoardBuilder, Cell, Tile};

/// How a bare grid is written, besides its [`empty`](Profile::empty) cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Spelling {
    /// The labels that are used first. The other capitals follow.
    pub labels: String,
    /// The symbol of a bridge.
    pub bridge: char,
    /// What parts two rows.
    pub line_end: String,
    /// What follows the last row.
    pub ending: String,
}

impl Default for Spelling {
    fn default() -> Self {
        Self {
            labels: String::new(),
            bridge: '#',
            line_end: "\n".to_owned(),
            ending: "\n".to_owned(),
        }
    }
}

impl Spelling {
    /// Every label, in the order of use.
    pub(crate) fn alphabet(&self) -> Vec<String> {
        let all = self.labels.chars().chain('A'..='Z');
        // A drawing does not tell a letter's two cases apart.
        all.unique_by(char::to_ascii_uppercase)
            .map(String::from)
            .collect()
    }

    /// The board with the first labels of the alphabet, if that has enough.
    pub(crate) fn labelled(&self, board: &Board) -> Board {
        let (mut builder, alphabet) = (BoardBuilder::from(board), self.alphabet());
        let ends = board.colors().map(|color| board.endpoints(color));
        if ends.len() <= alphabet.len() {
            builder.pairs = alphabet.into_iter().zip(ends).collect();
        }
        builder.build().unwrap_or_else(|_| board.clone())
    }
}

impl Habits {
    /// Takes the symbols and line ends from `file`, which holds `board`. Its labels come before those of earlier files.
    ///
    /// # Errors
    /// Unless it is a bare grid.
    pub fn imitate(&mut self, board: &Board, file: &[u8]) -> Result<(), ProfileError> {
        let text = std::str::from_utf8(file).map_err(|_| ProfileError::Sample)?;
        let text = text.trim_start_matches('\u{feff}');
        let symbols = symbols_of(board, text).ok_or(ProfileError::Sample)?;
        let symbol_of = |tile| {
            board
                .tiles
                .iter()
                .position(|&own| own == tile)
                .map(|index| symbols[index])
        };
        let own = board
            .colors()
            .flat_map(|color| symbol_of(Tile::Endpoint(color)))
            .collect_vec();
        let kin = ['a'..='z', '1'..='9']
            .into_iter()
            .filter(|kind| own.iter().all(|label| kind.contains(label)));
        let (rows, usual) = (text.trim_end(), Spelling::default());
        let line_end = ["\r\n", "\r"].into_iter().find(|end| text.contains(end));
        let earlier = self.spelling.clone().unwrap_or_default();
        self.empty = Some(symbol_of(Tile::Empty).ok_or(ProfileError::Sample)?);
        self.spelling = Some(Spelling {
            labels: own
                .iter()
                .copied()
                .chain(earlier.labels.chars())
                .chain(kin.flatten())
                .unique()
                .collect(),
            bridge: symbol_of(Tile::Bridge).unwrap_or(earlier.bridge),
            line_end: line_end.map_or(usual.line_end, str::to_owned),
            ending: text[rows.len()..].to_owned(),
        });
        Ok(())
    }
}

/// The symbol of each cell, if `text` is `board` as a bare grid.
pub(super) fn symbols_of(board: &Board, text: &str) -> Option<Vec<char>> {
    let rows = text
        .trim_end()
        .split(['\r', '\n'])
        .filter(|row| !row.is_empty());
    let is_bare = rows.clone().count() == board.height() as usize
        && rows
            .clone()
            .all(|row| row.chars().count() == board.width() as usize);
    is_bare.then(|| rows.flat_map(str::chars).collect())
}

impl Profile {
    /// `text` is a board as flowsat writes it.
    pub(super) fn spelt(&self, text: &str) -> String {
        let symbol = |symbol| match symbol {
            '.' => self.empty.unwrap_or('.'),
            '#' => self.spelling.bridge,
            _ => symbol,
        };
        let mut rows = text
            .lines()
            .map(|row| row.chars().map(symbol).collect::<String>());
        rows.join(&self.spelling.line_end) + &self.spelling.ending
    }

    /// Whether a board with every symbol is read back as it was written.
    pub(super) fn is_legible(&self) -> bool {
        let alphabet = self.spelling.alphabet();
        let mut builder = BoardBuilder::new(alphabet.len() as u32, 3).bridge(Cell::new(1, 1));
        let ends = (0..).map(|column| [0, 2].map(|row| Cell::new(row, column)));
        builder.pairs = alphabet.into_iter().zip(ends).collect();
        builder.build().is_ok_and(|board| {
            let text = board.to_simplest_text();
            self.spelt(&text)
                .parse::<Board>()
                .is_ok_and(|read| read.to_simplest_text() == text)
        })
    }
}
