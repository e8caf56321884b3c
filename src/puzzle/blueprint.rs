//! A board as lists of its features, which can be edited freely and built again.

use super::{Board, Cell, Draft, DraftError, Tile, Tiling, default_label};

#[derive(Clone, Debug)]
pub(crate) struct Blueprint {
    pub width: u32,
    pub height: u32,
    pub tiling: Tiling,
    pub pairs: Vec<(String, [Cell; 2])>,
    pub bridges: Vec<Cell>,
    pub holes: Vec<Cell>,
    pub walls: Vec<[Cell; 2]>,
    /// The two ends of each row or column that warps.
    pub warps: Vec<[Cell; 2]>,
}

impl Blueprint {
    pub fn new(width: u32, height: u32, tiling: Tiling) -> Self {
        Self { width, height, tiling, pairs: vec![], bridges: vec![], holes: vec![], walls: vec![], warps: vec![] }
    }

    pub fn of(board: &Board) -> Self {
        let cells_with = |tile| board.cells().filter(|&cell| board.tile(cell) == tile).collect();
        let mut blueprint = Self {
            pairs: board.colors().map(|color| (board.label(color).to_owned(), board.endpoints(color))).collect(),
            bridges: cells_with(Tile::Bridge),
            holes: cells_with(Tile::Hole),
            walls: board.walls().collect(),
            ..Self::new(board.width(), board.height(), board.tiling())
        };
        blueprint.warps = board.warp_rows().map(|row| blueprint.row_ends(row)).collect();
        blueprint
            .warps
            .extend(board.warp_columns().map(|column| [0, board.height() - 1].map(|row| Cell::new(row, column))));
        blueprint
    }

    fn row_ends(&self, row: u32) -> [Cell; 2] {
        [0, self.width - 1].map(|column| Cell::new(row, column))
    }

    /// Every warp that a board of this size and tiling could have.
    pub fn possible_warps(&self) -> Vec<[Cell; 2]> {
        let rows_can = self.width > 2 && (self.tiling == Tiling::Square || self.width.is_multiple_of(2));
        let rows = (0..self.height).filter(|_| rows_can).map(|row| self.row_ends(row));
        let columns = (0..self.width).filter(|_| self.height > 2);
        rows.chain(columns.map(|column| [0, self.height - 1].map(|row| Cell::new(row, column)))).collect()
    }

    /// Replaces the pairs, and labels them in order.
    pub fn set_pairs(&mut self, ends: &[[Cell; 2]]) {
        self.pairs = ends.iter().enumerate().map(|(index, &pair)| (default_label(index, ends.len()), pair)).collect();
    }

    /// The same features on a board of another size, each cell moved by `to`.
    pub fn moved(&self, width: u32, height: u32, to: impl Fn(Cell) -> Cell) -> Self {
        let to = &to;
        Self {
            pairs: self.pairs.iter().map(|(label, ends)| (label.clone(), ends.map(to))).collect(),
            bridges: self.bridges.iter().copied().map(to).collect(),
            holes: self.holes.iter().copied().map(to).collect(),
            walls: self.walls.iter().map(|wall| wall.map(to)).collect(),
            warps: self.warps.iter().map(|warp| warp.map(to)).collect(),
            ..Self::new(width, height, self.tiling)
        }
    }

    pub fn draft(&self) -> Result<Draft, DraftError> {
        let mut draft = Draft::new(self.width.into(), self.height.into(), self.tiling)?;
        self.bridges.iter().try_for_each(|&cell| draft.add_bridge(cell))?;
        self.holes.iter().try_for_each(|&cell| draft.add_hole(cell))?;
        for [one, other] in &self.warps {
            if one.row == other.row { draft.warp_row(one.row)? } else { draft.warp_column(one.column)? }
        }
        self.walls.iter().try_for_each(|&[one, other]| draft.add_wall(one, other))?;
        self.pairs.iter().try_for_each(|(label, [one, other])| draft.add_pair(label.clone(), *one, *other))?;
        Ok(draft)
    }

    pub fn build(&self) -> Result<Board, DraftError> {
        self.draft()?.finish()
    }
}
