//! Cells, their sides, and the two ways in which they tile a board.

use std::fmt;

/// A position on a board. Rows and columns count from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "[u32; 2]", into = "[u32; 2]"))]
pub struct Cell {
    /// Distance from the top.
    pub row: u32,
    /// Distance from the left.
    pub column: u32,
}

impl Cell {
    /// The cell at `row` and `column`.
    pub const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }
}

impl From<[u32; 2]> for Cell {
    fn from([row, column]: [u32; 2]) -> Self {
        Self { row, column }
    }
}

impl From<Cell> for [u32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.row, cell.column]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{},{}]", self.row, self.column)
    }
}

/// One side of a cell. Sides run clockwise, and north is the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Side(pub u8);

impl Side {
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn bit(self) -> u8 {
        1 << self.0
    }
}

/// The direction of a bridge's lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Horizontal,
    Vertical,
}

/// The shape of a board's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Tiling {
    /// Four neighbours each.
    #[default]
    Square,
    /// Six neighbours each. Hexagons have flat tops, and even columns sit half a cell lower.
    Hex,
}

impl Tiling {
    /// How many sides a cell has.
    pub fn side_count(self) -> u8 {
        match self {
            Self::Square => 4,
            Self::Hex => 6,
        }
    }

    pub(crate) fn sides(self) -> impl Iterator<Item = Side> + Clone {
        (0..self.side_count()).map(Side)
    }

    /// One of each pair of opposite sides, so that a walk over them meets each edge once.
    pub(crate) fn forward_sides(self) -> impl Iterator<Item = Side> + Clone {
        (0..self.side_count() / 2).map(Side)
    }

    /// The side `steps` further clockwise, for fewer steps than there are sides.
    pub(crate) fn rotated(self, side: Side, steps: u8) -> Side {
        let (sum, count) = (side.0 + steps, self.side_count());
        Side(if sum >= count { sum - count } else { sum })
    }

    pub(crate) fn opposite(self, side: Side) -> Side {
        self.rotated(side, self.side_count() / 2)
    }

    pub(crate) fn north(self) -> Side {
        Side(self.side_count() - 1)
    }

    /// The side that leads to the next column in the same row.
    pub(crate) fn east(self, column: u32) -> Side {
        Side(u8::from(self == Self::Hex && column % 2 == 1))
    }

    /// The change of row and of column across `side` of a cell in `column`.
    pub(crate) fn offset(self, column: u32, side: Side) -> (i32, i32) {
        const SQUARE: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
        const HEX: [[(i32, i32); 6]; 2] = [
            [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, 0)],
            [(-1, 1), (0, 1), (1, 0), (0, -1), (-1, -1), (-1, 0)],
        ];
        match self {
            Self::Square => SQUARE[side.index()],
            Self::Hex => HEX[column as usize % 2][side.index()],
        }
    }

    /// The side with this `offset`, if there is one.
    pub(crate) fn side_at(self, column: u32, (down, right): (i32, i32)) -> Option<Side> {
        const NONE: u8 = u8::MAX;
        const SQUARE: [[u8; 3]; 3] = [[NONE, 3, NONE], [2, NONE, 0], [NONE, 1, NONE]];
        const HEX: [[[u8; 3]; 3]; 2] = [
            [[NONE, 5, NONE], [4, NONE, 0], [3, 2, 1]],
            [[4, 5, 0], [3, NONE, 1], [NONE, 2, NONE]],
        ];
        let table = if self == Self::Hex {
            &HEX[column as usize % 2]
        } else {
            &SQUARE
        };
        let side = *table
            .get(down.wrapping_add(1) as usize)?
            .get(right.wrapping_add(1) as usize)?;
        (side != NONE).then_some(Side(side))
    }

    /// The lane that `side` of a bridge belongs to. Two sides of a hexagon belong to neither.
    pub(crate) fn axis(self, column: u32, side: Side) -> Option<Axis> {
        match self.offset(column, side) {
            (0, _) => Some(Axis::Horizontal),
            (_, 0) => Some(Axis::Vertical),
            _ => None,
        }
    }

    /// How far down the centre of `cell` is drawn, in half cells.
    pub(crate) fn depth(self, cell: Cell) -> u32 {
        2 * cell.row + u32::from(self == Self::Hex && cell.column.is_multiple_of(2))
    }
}
