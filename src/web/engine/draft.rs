//! A board as it is being drawn, in which a dot may still lack its partner.
//!
//! Browsers have this stored, so its fields keep their names and meanings.

use std::collections::BTreeMap;

use flowsat::puzzle::{BuildError, Tile, Tiling, Warp};
use flowsat::{Board, BoardBuilder, Cell};
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use crate::inks::Ink;
use crate::trouble::Trouble;

/// Beyond this, a cell is too small to touch.
const LONGEST_SIDE: u32 = 64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dot {
    pub label: String,
    pub cell: Cell,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub width: u32,
    pub height: u32,
    pub tiling: Tiling,
    pub dots: Vec<Dot>,
    pub bridges: Vec<Cell>,
    pub holes: Vec<Cell>,
    pub walls: Vec<[Cell; 2]>,
    pub warps: Vec<Warp>,
    /// Where an edit would otherwise have changed a colour.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept_inks: Vec<Ink>,
}

impl Draft {
    pub fn of(board: &Board) -> Result<Self, Trouble> {
        let with = |tile| {
            board
                .cells()
                .filter(|&cell| board.tile(cell) == tile)
                .collect()
        };
        let dots = |color| {
            board.endpoints(color).map(|cell| Dot {
                label: board.label(color).to_owned(),
                cell,
            })
        };
        let empty = Self {
            width: board.width(),
            height: board.height(),
            tiling: board.tiling(),
            ..Self::default()
        };
        empty.check()?;
        Ok(Self {
            dots: board.colors().flat_map(dots).collect(),
            bridges: with(Tile::Bridge),
            holes: with(Tile::Hole),
            walls: board.walls().collect(),
            warps: board.warps().collect(),
            ..empty
        })
    }

    pub fn contains(&self, cell: Cell) -> bool {
        cell.row < self.height && cell.column < self.width
    }

    /// The cells of each label.
    pub fn groups(&self) -> BTreeMap<&str, Vec<Cell>> {
        self.dots
            .iter()
            .map(|dot| (dot.label.as_str(), dot.cell))
            .into_group_map()
            .into_iter()
            .collect()
    }

    fn terrain(&self) -> BoardBuilder {
        let builder = BoardBuilder::new(self.width, self.height).tiling(self.tiling);
        let builder = self
            .bridges
            .iter()
            .copied()
            .fold(builder, BoardBuilder::bridge);
        let builder = self.holes.iter().copied().fold(builder, BoardBuilder::hole);
        let builder = self.warps.iter().copied().fold(builder, BoardBuilder::warp);
        self.walls
            .iter()
            .fold(builder, |builder, &[one, other]| builder.wall(one, other))
    }

    /// Whether it could be finished.
    pub fn check(&self) -> Result<(), Trouble> {
        if self.width.max(self.height) > LONGEST_SIDE {
            return Err(Trouble::Refused(format!(
                "this page takes boards of up to {LONGEST_SIDE} by {LONGEST_SIDE}; the flowsat program takes larger ones"
            )));
        }
        if let Some(error) = self
            .terrain()
            .build()
            .err()
            .filter(|error| *error != BuildError::NoEndpoints)
        {
            return Err(error.into());
        }
        let mut taken = chain!(
            self.dots.iter().map(|dot| &dot.cell),
            &self.bridges,
            &self.holes
        );
        if let Some(&cell) = taken.clone().duplicates().next() {
            return Err(BuildError::Occupied(cell).into());
        } else if let Some(&cell) = taken.find(|&&cell| !self.contains(cell)) {
            return Err(BuildError::Outside(cell).into());
        } else if let Some((label, _)) =
            self.groups().into_iter().find(|(_, cells)| cells.len() > 2)
        {
            return Err(Trouble::Refused(format!(
                "{label} has both its dots already"
            )));
        }
        self.inks().map(drop)
    }

    /// The board, or what it still lacks.
    pub fn board(&self) -> Result<Board, Trouble> {
        let mut builder = self.terrain();
        for (label, cells) in self.groups() {
            let [one, other] = cells[..] else {
                return Err(Trouble::Refused(format!("{label} needs its second dot")));
            };
            builder = builder.pair(label, one, other);
        }
        Ok(builder.build()?)
    }
}
