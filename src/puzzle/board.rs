//! A validated board. Only a `PartialBoard` makes one, so every board is safe to give to an engine.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use super::{Cell, Rules, Side, Tiling};

/// One pair of endpoints. Colours count from 0 in the order of their labels, and serde writes that number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Color(pub(crate) u32);

impl Color {
    /// The colour's position in [`Board::colors`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What stands in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Tile {
    /// Room for one path.
    Empty,
    /// One end of a colour's path.
    Endpoint(Color),
    /// Two lanes, on which different colours cross.
    Bridge,
    /// Not part of the board.
    Hole,
}

/// A line of the board whose two ends touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Warp {
    /// The row with this number, from 0.
    Row(u32),
    /// The column with this number, from 0.
    Column(u32),
}

/// A puzzle: a grid of tiles, with any walls and warps, and the rules that its source states.
///
/// ```
/// use flowsat::{Board, Cell};
///
/// let board: Board = "A.B\n...\nA.B".parse()?;
/// let b = board.color("B").unwrap();
/// assert_eq!(board.endpoints(b), [Cell::new(0, 2), Cell::new(2, 2)]);
/// # Ok::<(), flowsat::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(try_from = "super::BoardBuilder", into = "super::BoardBuilder")
)]
pub struct Board {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) tiling: Tiling,
    pub(crate) tiles: Vec<Tile>,
    /// For each cell, a bit for each side that a path may cross.
    pub(crate) exits: Vec<u8>,
    pub(super) pairs: Vec<Pair>,
    pub(super) rules: Option<Rules>,
    pub(super) notes: Notes,
}

/// They are about the file, so boards that differ only in them are equal.
#[derive(Clone, Debug, Default, Eq)]
pub(super) struct Notes(Vec<String>);

impl PartialEq for Notes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Notes {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pair {
    pub label: Cow<'static, str>,
    pub ends: [Cell; 2],
}

impl Board {
    /// The rules that the puzzle states, if any. A default [`Solver`](crate::Solver) follows them, and they are written with it.
    ///
    /// ```
    /// use flowsat::{Board, Rules, Solver};
    ///
    /// let board: Board = "rules: covers_board\nA..\n..A".parse()?;
    /// assert_eq!(board.rules(), Some(Rules::NUMBERLINK.covering(true)));
    /// assert_eq!(Solver::default().count(&board)?.to_u128(), Some(1));
    /// assert_eq!(Solver::new(Rules::NUMBERLINK).count(&board)?.to_u128(), Some(4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rules(&self) -> Option<Rules> {
        self.rules
    }

    /// The same board, stating these rules, or with `None`, bare.
    #[must_use]
    pub fn with_rules(self, rules: impl Into<Option<Rules>>) -> Self {
        Self {
            rules: rules.into(),
            ..self
        }
    }

    /// What was assumed in reading it, for the user to check.
    pub fn notes(&self) -> &[String] {
        &self.notes.0
    }

    pub(crate) fn add_notes(&mut self, notes: impl IntoIterator<Item = String>) {
        self.notes.0.extend(notes);
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |row| (0..width).map(move |column| Cell::new(row, column)))
    }

    /// What stands in `cell`. Everything outside the board is a hole.
    pub fn tile(&self, cell: Cell) -> Tile {
        if self.contains(cell) {
            self.tiles[self.index(cell)]
        } else {
            Tile::Hole
        }
    }

    /// The cells that a path may step to from `cell`.
    pub fn neighbors(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let inside = self.contains(cell);
        self.tiling
            .sides()
            .filter(move |_| inside)
            .filter_map(move |side| self.step(cell, side))
    }

    /// Where a path arrives that leaves `cell` by this side, if it may. Sides count clockwise from 0, and north is the last.
    pub fn across(&self, cell: Cell, side: u8) -> Option<Cell> {
        (self.contains(cell) && side < self.tiling.side_count())
            .then(|| self.step(cell, Side(side)))?
    }

    /// Every colour, in the order of the labels.
    pub fn colors(&self) -> impl ExactSizeIterator<Item = Color> + Clone + use<> {
        (0..self.pairs.len() as u32).map(Color)
    }

    /// The colour with this label, or failing that, with this label in another case.
    pub fn color(&self, label: &str) -> Option<Color> {
        let exact = self.colors().find(|&color| self.label(color) == label);
        exact.or_else(|| {
            let folded = label.to_lowercase();
            self.colors()
                .find(|&color| self.label(color).to_lowercase() == folded)
        })
    }

    /// The name of `color`. Panics if the colour belongs to a board with more colours.
    pub fn label(&self, color: Color) -> &str {
        &self.pairs[color.index()].label
    }

    /// The endpoints of `color` in reading order. Panics as [`Board::label`] does.
    pub fn endpoints(&self, color: Color) -> [Cell; 2] {
        self.pairs[color.index()].ends
    }

    /// The shape of the cells.
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    #[track_caller]
    pub(crate) fn assert_has(&self, color: Color) {
        assert!(
            color.index() < self.pairs.len(),
            "the colour belongs to another board"
        );
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.tiles.len()
    }

    pub(crate) fn contains(&self, cell: Cell) -> bool {
        cell.row < self.height && cell.column < self.width
    }

    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.row as usize * self.width as usize + cell.column as usize
    }

    pub(crate) fn has(&self, tile: Tile) -> bool {
        self.tiles.contains(&tile)
    }

    pub(crate) fn is_open(&self, cell: Cell, side: Side) -> bool {
        self.exits[self.index(cell)] & side.bit() != 0
    }

    /// The cell that lies across `side`, whatever stands between, unless that is the border.
    pub(crate) fn beside(&self, cell: Cell, side: Side) -> Option<Cell> {
        let (down, right) = self.tiling.offset(cell.column, side);
        let next = Cell::new(
            cell.row.wrapping_add_signed(down),
            cell.column.wrapping_add_signed(right),
        );
        self.contains(next).then_some(next)
    }

    /// The cell that lies across `side` if the board is taken as a torus.
    pub(super) fn around(&self, cell: Cell, side: Side) -> Cell {
        let wrap = |at: u32, change: i32, size: u32| match at.checked_add_signed(change) {
            None => size - 1,
            Some(next) if next == size => 0,
            Some(next) => next,
        };
        let (down, right) = self.tiling.offset(cell.column, side);
        Cell::new(
            wrap(cell.row, down, self.height),
            wrap(cell.column, right, self.width),
        )
    }

    /// Where a path arrives when it leaves `cell` by `side`, if it may.
    pub(crate) fn step(&self, cell: Cell, side: Side) -> Option<Cell> {
        self.is_open(cell, side).then(|| self.around(cell, side))
    }

    /// The open side of `from` that leads to `to`.
    #[inline(always)]
    pub(crate) fn side_towards(&self, from: Cell, to: Cell) -> Option<Side> {
        let change = (
            to.row.wrapping_sub(from.row) as i32,
            to.column.wrapping_sub(from.column) as i32,
        );
        match self.tiling.side_at(from.column, change) {
            Some(side) => (self.is_open(from, side) && self.contains(to)).then_some(side),
            None => self.warp_towards(from, to),
        }
    }

    #[cold]
    fn warp_towards(&self, from: Cell, to: Cell) -> Option<Side> {
        self.tiling
            .sides()
            .find(|&side| self.step(from, side) == Some(to))
    }

    /// Whether the tile in `cell` lets a path cross `side`.
    pub(super) fn admits(&self, cell: Cell, side: Side) -> bool {
        match self.tile(cell) {
            Tile::Hole => false,
            Tile::Bridge => self.tiling.axis(cell.column, side).is_some(),
            Tile::Empty | Tile::Endpoint(_) => true,
        }
    }

    /// The steps out of `start` by `side`, straight over any bridges, to the first other cell.
    pub(crate) fn straight_steps(
        &self,
        start: Cell,
        side: Side,
    ) -> impl Iterator<Item = (Cell, Side, Cell)> {
        let tiling = self.tiling;
        let step = |from: Cell, side: Side| Some((from, side, self.step(from, side)?));
        let onward = move |&(_, side, at): &(Cell, Side, Cell)| {
            let entry = tiling.opposite(side);
            let is_in_line = |&exit: &Side| {
                exit != entry && tiling.axis(at.column, exit) == tiling.axis(at.column, entry)
            };
            step(
                at,
                tiling
                    .sides()
                    .find(is_in_line)
                    .filter(|_| self.tile(at) == Tile::Bridge && at != start)?,
            )
        };
        std::iter::successors(step(start, side), onward)
    }

    /// The first cell out of `start` by `side` that is no bridge.
    pub(crate) fn beyond_bridges(&self, start: Cell, side: Side) -> Option<Cell> {
        self.straight_steps(start, side)
            .map(|step| step.2)
            .find(|&cell| self.tile(cell) != Tile::Bridge)
    }

    pub(crate) fn is_wall(&self, cell: Cell, side: Side) -> bool {
        let back = self.tiling.opposite(side);
        !self.is_open(cell, side)
            && self.admits(cell, side)
            && self
                .beside(cell, side)
                .is_some_and(|next| self.admits(next, back))
    }

    pub(crate) fn is_warp(&self, cell: Cell, side: Side) -> bool {
        self.is_open(cell, side) && self.beside(cell, side).is_none()
    }

    /// Each wall once, as the two cells that it separates.
    pub fn walls(&self) -> impl Iterator<Item = [Cell; 2]> {
        self.cells().flat_map(move |cell| {
            let walled = self
                .tiling
                .forward_sides()
                .filter(move |&side| self.is_wall(cell, side));
            walled.map(move |side| [cell, self.around(cell, side)])
        })
    }

    /// The rows that warp, and then the columns.
    pub fn warps(&self) -> impl Iterator<Item = Warp> {
        self.warp_rows()
            .map(Warp::Row)
            .chain(self.warp_columns().map(Warp::Column))
    }

    pub(crate) fn warp_rows(&self) -> impl Iterator<Item = u32> {
        let last = self.width - 1;
        (0..self.height)
            .filter(move |&row| self.is_warp(Cell::new(row, last), self.tiling.east(last)))
    }

    pub(crate) fn warp_columns(&self) -> impl Iterator<Item = u32> {
        (0..self.width).filter(|&column| self.is_warp(Cell::new(0, column), self.tiling.north()))
    }

    /// Whether it is of squares, with no wall, hole or warp.
    pub(crate) fn is_an_open_rectangle(&self) -> bool {
        let closed = self
            .exits
            .iter()
            .map(|exits| 4 - (exits & 1) - (exits >> 1 & 1) - (exits >> 2 & 1) - (exits >> 3 & 1));
        self.tiling == Tiling::Square
            && closed.map(u32::from).sum::<u32>() == 2 * (self.width + self.height)
            && !self.has_warps()
    }

    /// Whether every label is a capital of ASCII.
    pub(crate) fn has_only_capitals(&self) -> bool {
        self.pairs
            .iter()
            .all(|pair| matches!(pair.label.as_bytes(), [b'A'..=b'Z']))
    }

    pub(crate) fn has_warps(&self) -> bool {
        self.warps().next().is_some()
    }
}
