//! A board as the file that a program gets.

use itertools::Itertools;

use super::Profile;
use crate::puzzle::{Board, BoardBuilder, Tile};

/// A board, and the file in which a program gets it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handout {
    board: Board,
    text: Vec<u8>,
    /// The same board as a bare grid, for a program that cannot read the file as it was supplied.
    pub(super) plainer: Option<Box<Handout>>,
}

impl Handout {
    /// The board, with the labels that the file has. Its colours keep their order.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The file.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    fn verbatim(board: Board, text: Vec<u8>) -> Self {
        Self {
            board,
            text,
            plainer: None,
        }
    }
}

impl Profile {
    /// How this assignment's programs get `board`. The `file` that holds it alone goes to them byte
    /// for byte, unless they read only another [`empty`](Self::empty) symbol, or only a bare grid.
    /// If that is not known, one that fails on another format is asked again with a bare grid.
    pub fn handout(&self, board: &Board, file: Option<&[u8]>) -> Handout {
        let Some(file) = file else {
            return self.written(board);
        };
        let text = String::from_utf8_lossy(file);
        let rows = text
            .trim_end()
            .split(['\r', '\n'])
            .filter(|row| !row.is_empty())
            .collect_vec();
        let is_bare = rows.len() == board.height() as usize
            && rows
                .iter()
                .all(|row| row.chars().count() == board.width() as usize);
        let mut cells = rows.iter().flat_map(|row| row.chars()).zip(&board.tiles);
        let supplied = Handout::verbatim(board.clone(), file.to_vec());
        match self.empty {
            None if is_bare => supplied,
            None => Handout {
                plainer: Some(Box::new(self.written(board))),
                ..supplied
            },
            Some(empty)
                if is_bare
                    && cells.all(|(symbol, &tile)| tile != Tile::Empty || symbol == empty) =>
            {
                supplied
            }
            Some(_) => self.written(board),
        }
    }

    fn written(&self, board: &Board) -> Handout {
        let mut builder = BoardBuilder::from(board);
        if self.empty.is_some() && !board.has_only_capitals() {
            builder.set_pairs(
                &board
                    .colors()
                    .map(|color| board.endpoints(color))
                    .collect_vec(),
            );
        }
        let text = builder.build().as_ref().unwrap_or(board).to_simplest_text();
        // Writing may have changed the labels, and the answer will use the new ones.
        let board = text.parse().unwrap_or_else(|_| board.clone());
        Handout::verbatim(
            board,
            text.replace('.', self.empty.unwrap_or('.').encode_utf8(&mut [0; 4]))
                .into_bytes(),
        )
    }
}
