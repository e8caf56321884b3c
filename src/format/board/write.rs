//! Which format can hold which board. Each writer stands in the file of its reader.

use super::{contest, grid, json, level, pairs, puzzlink, pzprv3};
use crate::format::pzprv3::Genre;
use crate::format::{PuzzleFormat, RenderError};
use crate::puzzle::{Board, Color, Tile, Tiling};

impl Board {
    /// The puzzle as text that reads back as the same board. Labels that the format cannot
    /// keep are replaced.
    ///
    /// ```
    /// use flowsat::{Board, PuzzleFormat};
    ///
    /// let board: Board = "A.#.A".parse()?;
    /// assert_eq!(board.to_text(PuzzleFormat::Sized)?, "5 1\nA.#.A\n");
    /// assert!(board.to_text(PuzzleFormat::Puzzlink).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the board has something that the format cannot hold.
    pub fn to_text(&self, format: PuzzleFormat) -> Result<String, RenderError> {
        self.to_text_stating(format, false)
    }

    /// With `states_cover`, a format that can say that every cell is used does so.
    pub(crate) fn to_text_stating(
        &self,
        format: PuzzleFormat,
        states_cover: bool,
    ) -> Result<String, RenderError> {
        let genre = if states_cover {
            Genre::Arukone
        } else {
            Genre::Numberlink
        };
        let is_hex = self.tiling() == Tiling::Hex;
        let terrain = [
            (is_hex, "hexes"),
            (self.has(Tile::Hole), "holes"),
            (self.walls().next().is_some(), "walls"),
            (self.has_warps(), "warps"),
        ];
        let bridges = (self.has(Tile::Bridge), "bridges");
        let refuse = |format, features: &[(bool, &'static str)]| match features
            .iter()
            .find(|feature| feature.0)
        {
            Some(&(_, feature)) => Err(RenderError::CannotHold { format, feature }),
            None => Ok(()),
        };
        Ok(match format {
            PuzzleFormat::Plain => refuse("plain", &terrain).map(|()| grid::write_plain(self))?,
            PuzzleFormat::Sized => refuse("sized", &terrain).map(|()| self.to_native())?,
            PuzzleFormat::Native => self.to_native(),
            PuzzleFormat::Levels => refuse(
                "levels",
                &[(is_hex && self.has_warps(), "hexes with warps")],
            )
            .map(|()| level::write(self))?,
            PuzzleFormat::Puzzlink => {
                let crowded = (self.colors().len() > 0xFFF, "more than 4095 colours");
                refuse("puzzlink", &[&terrain[..], &[bridges, crowded]].concat())
                    .map(|()| puzzlink::write(self, genre))?
            }
            PuzzleFormat::Json => json::write(self),
            PuzzleFormat::Pzprv3 => refuse("pzprv3", &[&terrain[..], &[bridges]].concat())
                .map(|()| pzprv3::write(self, genre))?,
            PuzzleFormat::Pairs => refuse("pairs", &[&terrain[..], &[bridges]].concat())
                .map(|()| pairs::write(self))?,
            PuzzleFormat::Contest => refuse("contest", &[&terrain[..], &[bridges]].concat())
                .map(|()| contest::write(self))?,
        })
    }

    /// A plain grid if that can hold the board, which is all that a student's solver reads, and otherwise the native form.
    pub fn to_simplest_text(&self) -> String {
        self.to_text(PuzzleFormat::Plain)
            .unwrap_or_else(|_| self.to_native())
    }
}

/// Each colour's own number if all have one up to `most`, and otherwise numbers from 1.
pub(super) fn numbers(board: &Board, most: u32) -> impl Fn(Color) -> u32 {
    let own = |color| {
        board
            .label(color)
            .parse()
            .ok()
            .filter(|&number: &u32| number <= most)
    };
    let all: Option<Vec<u32>> = board.colors().map(own).collect();
    move |color| {
        all.as_ref()
            .map_or(color.0 + 1, |numbers| numbers[color.index()])
    }
}
