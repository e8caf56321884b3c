//! A board under construction. Each change is validated, and so is the whole at the end.

use std::borrow::Cow;

use itertools::Itertools;

use super::board::{Notes, Pair};
use super::{Board, Cell, Color, Side, Tile, Tiling, Warp};

/// The most cells that a board may have: 2048 by 2048, or any shape of that area.
pub(crate) const MAX_CELLS: u64 = 1 << 22;

/// Why there can be no such board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// This width and height give too many cells.
    #[error("a board of {0} by {1} is past the size limit of {MAX_CELLS} cells")]
    TooLarge(u64, u64),
    /// The width or the height is 0.
    #[error("a board of {0} by {1} has no cells")]
    NoCells(u64, u64),
    /// A board needs a pair.
    #[error("the board has no endpoints")]
    NoEndpoints,
    /// This cell is not on the board.
    #[error("cell {0} is outside the board")]
    Outside(Cell),
    /// A warp names this row or column, which is not on the board.
    #[error("the board has no such row or column as {0}; they count from 0")]
    NoSuchLine(u32),
    /// Two things stand in this cell.
    #[error("cell {0} already holds an endpoint, a bridge or a hole")]
    Occupied(Cell),
    /// A wall names these cells, which do not touch.
    #[error("a wall needs two adjacent cells, and {0} is not beside {1}")]
    WallApart(Cell, Cell),
    /// The ends of a line of one or two cells touch already.
    #[error("a warp needs a row or column of at least 3 cells")]
    ShortWarp,
    /// The two ends of such a row do not fit together.
    #[error("rows of hexagons can warp only when the width is even")]
    OddHexWarp,
    /// No puzzle format could hold this label.
    #[error(
        "{0:?} is no label: use one visible character other than . # and +, or a number of up to 9 digits"
    )]
    BadLabel(String),
    /// Two pairs have this label.
    #[error("two pairs have the label {0}")]
    RepeatedLabel(String),
}

#[derive(Clone, Debug)]
pub(crate) struct PartialBoard(Board);

impl PartialBoard {
    /// Refuses a size before any memory is taken for it.
    pub fn check_size(width: u64, height: u64) -> Result<(), BuildError> {
        match width.saturating_mul(height) {
            0 => Err(BuildError::NoCells(width, height)),
            1..=MAX_CELLS => Ok(()),
            _ => Err(BuildError::TooLarge(width, height)),
        }
    }

    pub fn new(width: u64, height: u64, tiling: Tiling) -> Result<Self, BuildError> {
        Self::check_size(width, height)?;
        let count = (width * height) as usize;
        let mut board = Board {
            width: width as u32,
            height: height as u32,
            tiling,
            tiles: vec![Tile::Empty; count],
            exits: vec![(1 << tiling.side_count()) - 1; count],
            pairs: Vec::with_capacity(16),
            rules: None,
            notes: Notes::default(),
        };
        // The sides of a cell in this column that do not lead out of the board this way.
        let inward = |column: usize, is_outward: &dyn Fn((i32, i32)) -> bool| -> u8 {
            let sides = tiling
                .sides()
                .filter(|&side| !is_outward(tiling.offset(column as u32, side)));
            sides.map(Side::bit).sum()
        };
        let (width, height) = (width as usize, height as usize);
        for (row, column, out) in [(0, 0, -1), (height - 1, width - 1, 1)] {
            let along = [0, 1].map(|parity| inward(parity, &|(down, _)| down == out));
            let across = inward(column, &|(_, right)| right == out);
            (0..width).for_each(|column| board.exits[row * width + column] &= along[column % 2]);
            (0..height).for_each(|row| board.exits[row * width + column] &= across);
        }
        Ok(Self(board))
    }

    /// The board so far, which may still lack endpoints.
    pub fn board(&self) -> &Board {
        &self.0
    }

    pub fn add_pair(
        &mut self,
        label: impl Into<Cow<'static, str>>,
        first: Cell,
        second: Cell,
    ) -> Result<(), BuildError> {
        let label = label.into();
        if !is_label(&label) {
            return Err(BuildError::BadLabel(label.into()));
        }
        // `finish` gives the tiles their colours, once the labels are in order.
        self.put(first, Tile::Endpoint(Color(0)))?;
        self.put(second, Tile::Endpoint(Color(0)))?;
        self.0.pairs.push(Pair {
            label,
            ends: [first.min(second), first.max(second)],
        });
        Ok(())
    }

    pub fn add_bridge(&mut self, cell: Cell) -> Result<(), BuildError> {
        self.put(cell, Tile::Bridge)
    }

    pub fn add_hole(&mut self, cell: Cell) -> Result<(), BuildError> {
        self.put(cell, Tile::Hole)
    }

    /// Separates two cells that are adjacent, directly or around the border.
    pub fn add_wall(&mut self, one: Cell, other: Cell) -> Result<(), BuildError> {
        self.require_inside(one)?;
        self.require_inside(other)?;
        let board = &self.0;
        let sides = board.tiling.sides();
        let direct = sides
            .clone()
            .find(|&side| board.beside(one, side) == Some(other));
        let mut straight = sides.filter(|&side| board.tiling.axis(one.column, side).is_some());
        let side = direct.or_else(|| straight.find(|&side| board.around(one, side) == other));
        self.close(one, side.ok_or(BuildError::WallApart(one, other))?);
        Ok(())
    }

    /// Joins the two ends of a line.
    pub fn add_warp(&mut self, warp: Warp) -> Result<(), BuildError> {
        let Board {
            width,
            height,
            tiling,
            ..
        } = self.0;
        match warp {
            Warp::Row(_) if tiling == Tiling::Hex && width % 2 == 1 => Err(BuildError::OddHexWarp),
            Warp::Row(row) if row < height => {
                self.warp(Cell::new(row, width - 1), tiling.east(width - 1), width)
            }
            Warp::Column(column) if column < width => {
                self.warp(Cell::new(0, column), tiling.north(), height)
            }
            Warp::Row(line) | Warp::Column(line) => Err(BuildError::NoSuchLine(line)),
        }
    }

    /// Makes the board a torus. The ends of a line of one or two cells touch already.
    pub fn warp_all(&mut self) -> Result<(), BuildError> {
        if self.0.width > 2 {
            (0..self.0.height).try_for_each(|row| self.add_warp(Warp::Row(row)))?;
        }
        if self.0.height > 2 {
            (0..self.0.width).try_for_each(|column| self.add_warp(Warp::Column(column)))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Board, BuildError> {
        let mut board = self.0;
        if board.pairs.is_empty() {
            return Err(BuildError::NoEndpoints);
        }
        board
            .pairs
            .sort_by(|a, b| (a.label.len(), &a.label).cmp(&(b.label.len(), &b.label)));
        if let Some(twins) = board
            .pairs
            .windows(2)
            .find(|pair| pair[0].label == pair[1].label)
        {
            return Err(BuildError::RepeatedLabel(twins[0].label.to_string()));
        }
        for color in board.colors() {
            for end in board.endpoints(color) {
                let index = board.index(end);
                board.tiles[index] = Tile::Endpoint(color);
            }
        }
        Ok(board)
    }

    fn require_inside(&self, cell: Cell) -> Result<(), BuildError> {
        if self.0.contains(cell) {
            Ok(())
        } else {
            Err(BuildError::Outside(cell))
        }
    }

    fn put(&mut self, cell: Cell, tile: Tile) -> Result<(), BuildError> {
        self.require_inside(cell)?;
        let index = self.0.index(cell);
        let repeated = self.0.tiles[index] == tile && !matches!(tile, Tile::Endpoint(_));
        if self.0.tiles[index] != Tile::Empty && !repeated {
            return Err(BuildError::Occupied(cell));
        }
        self.0.tiles[index] = tile;
        if matches!(tile, Tile::Endpoint(_)) {
            return Ok(());
        }
        for side in self.0.tiling.sides() {
            if !self.0.admits(cell, side) {
                self.close(cell, side);
            }
        }
        Ok(())
    }

    fn warp(&mut self, cell: Cell, side: Side, length: u32) -> Result<(), BuildError> {
        // In a shorter line two cells would touch twice, and a list of cells would not name a path.
        if length < 3 {
            return Err(BuildError::ShortWarp);
        }
        let ends = self.both_ends(cell, side);
        if ends.iter().all(|&(cell, side)| self.0.admits(cell, side)) {
            for (cell, side) in ends {
                let index = self.0.index(cell);
                self.0.exits[index] |= side.bit();
            }
        }
        Ok(())
    }

    fn close(&mut self, cell: Cell, side: Side) {
        if self.0.is_open(cell, side) {
            for (cell, side) in self.both_ends(cell, side) {
                let index = self.0.index(cell);
                self.0.exits[index] &= !side.bit();
            }
        }
    }

    fn both_ends(&self, cell: Cell, side: Side) -> [(Cell, Side); 2] {
        [
            (cell, side),
            (self.0.around(cell, side), self.0.tiling.opposite(side)),
        ]
    }
}

/// A label for colour `index` of `count` where a format has none: letters while they last.
pub(crate) fn default_label(index: usize, count: usize) -> String {
    const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    if count <= LETTERS.len() {
        LETTERS[index..=index].to_owned()
    } else {
        (index + 1).to_string()
    }
}

/// Whether `text` is a label that the readers can give.
fn is_label(text: &str) -> bool {
    match text.chars().exactly_one() {
        Ok(only) if only.is_ascii_alphanumeric() => true,
        Ok(only) => {
            !only.is_whitespace()
                && !only.is_ascii_control()
                && !".#+…\u{feff}\u{200b}".contains(only)
        }
        Err(_) => {
            text.len() <= 9
                && text
                    .parse::<u32>()
                    .is_ok_and(|number| number.to_string() == text)
        }
    }
}
