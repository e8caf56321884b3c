//! Where cells and their sides fall in a drawing made of characters.

use crate::puzzle::{Board, Cell, Side, Tiling};

/// A row and a column of characters.
pub(super) type Point = (usize, usize);

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    tiling: Tiling,
    /// The characters from one cell's centre to the next, down and across.
    pub pitch: Point,
    pub rows: usize,
    pub columns: usize,
}

impl Layout {
    /// Four characters to a cell, or more across if a label needs them.
    pub fn art(board: &Board) -> Self {
        Self::new(board, (4, 4))
    }

    pub(super) fn new(board: &Board, (down, least_across): Point) -> Self {
        let longest = board
            .colors()
            .map(|color| board.label(color).chars().count())
            .max()
            .unwrap_or(1);
        let across = least_across.max((longest + 1).next_multiple_of(2));
        let stagger = if board.tiling() == Tiling::Hex {
            down / 2
        } else {
            0
        };
        let rows = down * board.height() as usize + stagger + usize::from(down > 1);
        Self {
            tiling: board.tiling(),
            pitch: (down, across),
            rows,
            columns: across * board.width() as usize + 1,
        }
    }

    pub fn center(&self, cell: Cell) -> Point {
        let (down, across) = self.pitch;
        (
            self.tiling.depth(cell) as usize * down / 2 + down / 2,
            across * cell.column as usize + across / 2,
        )
    }

    /// The signs of the change in row and column towards `side`, as it is drawn.
    pub(super) fn direction(&self, side: Side) -> (isize, isize) {
        const SQUARE: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
        const HEX: [(isize, isize); 6] = [(-1, 1), (1, 1), (1, 0), (1, -1), (-1, -1), (-1, 0)];
        if self.tiling == Tiling::Hex {
            HEX[side.index()]
        } else {
            SQUARE[side.index()]
        }
    }

    /// The points from beside the centre of `cell` to the middle of `side`.
    pub fn stroke(&self, cell: Cell, side: Side) -> impl DoubleEndedIterator<Item = Point> + use<> {
        let ((row, column), (down, right)) = (self.center(cell), self.direction(side));
        let length = if right == 0 {
            self.pitch.0 / 2
        } else {
            self.pitch.1 / 2
        };
        (1..=length as isize).map(move |step| {
            let drop = if right == 0 { down * step } else { down };
            (
                row.wrapping_add_signed(drop),
                column.wrapping_add_signed(right * step),
            )
        })
    }

    /// The points that `side` of `cell` takes up, between the corners.
    pub(super) fn border(&self, cell: Cell, side: Side) -> impl Iterator<Item = Point> + use<> {
        let (row, column) = self
            .stroke(cell, side)
            .next_back()
            .unwrap_or(self.center(cell));
        let (up, left) = match self.direction(side) {
            (_, 0) => (0, self.pitch.1 / 2 - 1),
            (0, _) => ((self.pitch.0 / 2).saturating_sub(1), 0),
            _ => (0, 0),
        };
        itertools::iproduct!(row - up..=row + up, column - left..=column + left)
    }

    /// The points of `label`, centred in `cell`, each with its character.
    pub fn label<'a>(
        &self,
        cell: Cell,
        label: &'a str,
    ) -> impl Iterator<Item = (Point, char)> + use<'a> {
        let (row, column) = self.center(cell);
        (column - (label.chars().count() - 1) / 2..)
            .map(move |column| (row, column))
            .zip(label.chars())
    }
}
