//! What kind of puzzle is wanted, and whether there can be one.

use crate::explain::DifficultyGrade;
use crate::puzzle::{BoardBuilder, BuildError, PartialBoard, Tiling};

const MOST_CELLS: usize = 10_000;

/// What [`Solver::generate`](crate::Solver::generate) is to make. Start from [`Request::new`], and set what differs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
    /// The shape of the cells.
    pub tiling: Tiling,
    /// The number of colours, or `None` for as few as come readily.
    pub colors: Option<usize>,
    /// The number of bridges.
    pub bridges: usize,
    /// The number of holes.
    pub holes: usize,
    /// The number of walls.
    pub walls: usize,
    /// The number of rows and columns that warp.
    pub warps: usize,
    /// The only grade to keep, if any.
    pub grade: Option<DifficultyGrade>,
    /// How many solutions each is proved to have.
    pub solutions: Multiplicity,
}

/// How many solutions a board is to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Multiplicity {
    /// None, though neither a short argument nor unit propagation shows that.
    None,
    /// Exactly one.
    #[default]
    One,
    /// At least two tight ones, so that the second is no mere detour of the first.
    Several,
}

/// Why no puzzle can meet a request.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// No board has this size.
    #[error(transparent)]
    Size(#[from] BuildError),
    /// The board is too large for the generator.
    #[error("the generator makes boards of up to {MOST_CELLS} cells")]
    TooLarge,
    /// The colours do not fit.
    #[error(
        "{colors} path(s) of at least {shortest} cells do not fit in {places} cell(s); ask for fewer colours or a larger board"
    )]
    #[non_exhaustive]
    Crowded {
        /// The number of colours.
        colors: usize,
        /// The fewest cells that the generator gives a path.
        shortest: usize,
        /// The cells and lanes that there are.
        places: usize,
    },
    /// A bridge was asked for with one colour.
    #[error("a bridge needs two colours")]
    LoneColor,
    /// There is room for only this many of the feature named.
    #[error("this board has room for at most {1} {0}")]
    TooMany(&'static str, usize),
}

impl Request {
    /// A plain board of squares.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            tiling: Tiling::Square,
            colors: None,
            bridges: 0,
            holes: 0,
            walls: 0,
            warps: 0,
            grade: None,
            solutions: Multiplicity::One,
        }
    }

    pub(super) fn cells(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub(super) fn places(&self) -> usize {
        (self.cells() + self.bridges).saturating_sub(self.holes)
    }

    /// The number of colours at which the generator first aims.
    pub(super) fn usual_colors(&self) -> usize {
        (self.places().isqrt() * 5 / 6)
            .max(2)
            .min(self.places() / self.shortest())
    }

    /// Whether there may be so few such puzzles that one could come twice.
    pub(super) fn may_repeat(&self) -> bool {
        self.places() < 14 * 14
            || self.width.min(self.height) < 10
            || self
                .colors
                .is_some_and(|colors| colors < self.usual_colors())
    }

    /// The fewest cells in a path.
    pub(super) fn shortest(&self) -> usize {
        if self.places() < 16 { 3 } else { 4 }
    }

    pub(super) fn check(&self) -> Result<(), RequestError> {
        PartialBoard::check_size(self.width.into(), self.height.into())?;
        if self.cells() > MOST_CELLS {
            return Err(RequestError::TooLarge);
        }
        let interior =
            self.width.saturating_sub(2) as usize * self.height.saturating_sub(2) as usize;
        let warps = BoardBuilder::new(self.width, self.height)
            .tiling(self.tiling)
            .possible_warps()
            .len();
        let walls = self.cells() * usize::from(self.tiling.side_count() - 2) / 3;
        let limits = [
            ("bridges", self.bridges, interior.div_ceil(5)),
            ("holes", self.holes, self.cells() / 2),
            ("walls", self.walls, walls),
            ("warps", self.warps, warps),
        ];
        if let Some((what, _, most)) = limits.into_iter().find(|(_, asked, most)| asked > most) {
            return Err(RequestError::TooMany(what, most));
        }
        let (colors, shortest, places) = (self.colors.unwrap_or(1), self.shortest(), self.places());
        match self.colors {
            _ if colors > places / shortest => Err(RequestError::Crowded {
                colors,
                shortest,
                places,
            }),
            Some(1) if self.bridges > 0 => Err(RequestError::LoneColor),
            _ => Ok(()),
        }
    }
}
