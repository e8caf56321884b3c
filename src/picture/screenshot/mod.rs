//! Reads a board from a picture, with no model. [`game`] and [`print`] each find a lattice and what
//! is in its cells, and [`survey`] follows the lines between those to the board's outline.

mod game;
mod grid;
mod lattice;
mod lines;
mod overlay;
mod print;
mod raster;
mod survey;
mod terrain;

use crate::budget::{Budget, Undecided};
use crate::puzzle::{Board, BuildError, Cell, Rules};
use grid::Style;
use lattice::Lattice;
use raster::Raster;

/// The largest picture that is decoded.
pub(crate) const MAX_PIXELS: usize = 1 << 26;

/// Why a picture gives no board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PictureError {
    #[error("the picture cannot be decoded: {0}")]
    Damaged(String),
    #[error("the picture is {0}x{1}, which is past the limit of {MAX_PIXELS} pixels")]
    TooLarge(usize, usize),
    #[error(
        "found no board in the picture: it shows no grid with coloured discs or printed clues, or something covers it"
    )]
    NoBoard,
    #[error(
        "the discs in the picture are not on a grid of squares or hexagons, and flowsat has no other shape of board"
    )]
    NotAGrid,
    #[error("the grid in the picture is no such puzzle: it is empty, or nearly full")]
    NoClues,
    #[error("the board is cut off or covered beside {0}; use a picture that shows all of it")]
    CutOff(Cell),
    #[error(
        "the picture shows more than one board, or something lies right across it; it must show one whole board"
    )]
    Several,
    #[error("the disc at {0} has no partner of its colour; something may cover part of the board")]
    Unpaired(Cell),
    #[error("the discs at {0} and {1} are too close in colour to others to be paired")]
    Unsure(Cell, Cell),
    #[error(
        "no other clue looks like the one at {0}; its partner may be missing, covered or smudged"
    )]
    LoneClue(Cell),
    #[error(
        "the clues at {0}, {1} and {2} look too much alike to be paired; if they differ, use a larger or sharper picture"
    )]
    AlikeClues(Cell, Cell, Cell),
    #[error("cannot tell whether the mark at {0} is a clue")]
    Smudge(Cell),
    #[error("cannot tell whether the heavy lines at {0} are walls, a hole or a selection")]
    HeavyLines(Cell),
    #[error("the board seems to warp at {0}, but not on the opposite side")]
    HalfWarp(Cell),
    #[error("what the picture shows is no board: {0}")]
    Board(#[from] BuildError),
    #[error(transparent)]
    Limit(#[from] Undecided),
}

/// What a picture shows.
#[derive(Clone, Debug)]
pub(crate) struct Sighting {
    /// The boards that it may be, the likeliest first. They differ only in their pairs.
    pub readings: Vec<Board>,
    /// Two discs that the readings pair differently, if there are several.
    pub doubt: Option<[Cell; 2]>,
    /// The edges along which a line is drawn.
    pub drawn: Vec<[Cell; 2]>,
    /// Those that flowsat wrote into the file.
    pub rules: Option<Rules>,
    /// Whether the board reaches the top or the bottom, where a row may have been cropped away without trace.
    pub may_be_cropped: bool,
    /// Whether the picture ends right at one side of the board, and not at the opposite one.
    pub is_cropped_unevenly: bool,
    /// Whether its clues stand bare, as Numberlink's do, and not on discs.
    pub is_numberlink: bool,
    /// Whether its discs have labels, and colours that the game lacks.
    may_be_print: bool,
    style: Style,
    /// Where the board's cell in row 0 and column 0 is, and the others from it.
    lattice: Lattice,
}

impl Sighting {
    pub fn read(bytes: &[u8], budget: &Budget) -> Result<Self, PictureError> {
        let raster = &Raster::decode(bytes, budget)?;
        let as_the_game = game::read(raster, budget);
        let may_be_dark = match &as_the_game {
            Err(PictureError::Limit(_)) => return as_the_game,
            Ok(sighting) if !sighting.may_be_print => return as_the_game,
            Ok(_) => true,
            // The game's own grid must not pass for light print on a dark ground.
            Err(refusal) => *refusal == PictureError::NoBoard,
        };
        match (print::read(raster, may_be_dark, budget), as_the_game) {
            (Ok(print), Ok(_)) if print.has_numbers() => Ok(print),
            (_, as_the_game @ Ok(_)) | (Err(PictureError::NoBoard), as_the_game) => as_the_game,
            (Err(PictureError::NoClues), as_the_game) if !may_be_dark => as_the_game,
            (as_print, _) => as_print,
        }
    }

    /// The game's labels are letters.
    fn has_numbers(&self) -> bool {
        let board = &self.readings[0];
        board.notes().is_empty()
            && board
                .colors()
                .all(|color| board.label(color).parse::<u32>().is_ok())
    }

    /// Whether it is a level of the game, and so a proper puzzle.
    pub fn is_a_level(&self) -> bool {
        self.style == Style::Game
    }
}

/// The value with this share of the others below it. There must be one.
fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    let mut values: smallvec::SmallVec<[f32; 16]> = values.into_iter().collect();
    let index = ((values.len() as f32 * share) as usize).min(values.len() - 1);
    *values.select_nth_unstable_by(index, f32::total_cmp).1
}

fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    quantile(values, 0.5)
}

/// The greatest of some values that are not negative.
fn greatest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, f32::max)
}

/// So many values, evenly spaced from the first to the last.
fn spaced(first: f32, last: f32, count: usize) -> impl DoubleEndedIterator<Item = f32> + Clone {
    (0..count).map(move |index| first + (last - first) * index as f32 / (count.max(2) - 1) as f32)
}
