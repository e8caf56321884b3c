//! A board as the file that a program gets.

use super::Profile;
use super::spelling::symbols_of;
use crate::budget::Budget;
use crate::format::{decode, without_rules};
use crate::puzzle::{Board, Tile};

/// A board, and the file in which a program gets it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputFile {
    board: Board,
    text: Vec<u8>,
}

impl InputFile {
    /// The board, with the labels that the file has. Its colours keep their order.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The file.
    pub fn text(&self) -> &[u8] {
        &self.text
    }
}

impl Profile {
    /// How this assignment's programs get `board`. The `file` that holds it alone goes to them byte for byte, but for
    /// any line that sets rules. If they read only the [`empty`](Self::empty) symbol and capitals, it must be such a grid.
    pub fn input_file(&self, board: &Board, file: Option<&[u8]>) -> InputFile {
        let Some((file, Ok(text))) = file.map(|file| (file, decode(file, &Budget::unlimited())))
        else {
            return self.written(board);
        };
        let (file, text) = without_rules(&text).map_or((file.to_vec(), text), |bare| {
            (bare.clone().into_bytes(), bare.into())
        });
        let symbols = symbols_of(board, &text).filter(|_| file.starts_with(text.as_bytes()));
        let suits = match self.empty {
            None => !["\"rules\"", "\"covers_board\"", "\"no_zigzag\""]
                .iter()
                .any(|key| text.contains(key)),
            Some(empty) => symbols.is_some_and(|symbols| {
                let mut cells = symbols.into_iter().zip(&board.tiles);
                cells.all(|(symbol, &tile)| tile != Tile::Empty || symbol == empty)
            }),
        };
        if suits {
            InputFile {
                board: board.clone(),
                text: file,
            }
        } else {
            self.written(board)
        }
    }

    fn written(&self, board: &Board) -> InputFile {
        let alphabet = self.spelling.alphabet();
        let is_known = |color| alphabet.iter().any(|label| label == board.label(color));
        let text = if self.empty.is_none() || board.colors().all(is_known) {
            board.to_simplest_text()
        } else {
            self.spelling.labelled(board).to_simplest_text()
        };
        InputFile {
            // Writing may have changed the labels, and the answer will use the new ones.
            board: text
                .parse()
                .unwrap_or_else(|_| board.clone())
                .with_rules(board.rules()),
            text: self.spelt(&text).into_bytes(),
        }
    }
}
