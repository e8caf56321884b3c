//! What a file can say about a board, apart from its endpoints.

use crate::format::ReadError;
use crate::format::error::At;
use crate::format::text::number;
use crate::puzzle::{Cell, Rules, Tiling, Warp};

/// Each with where it was written.
pub(super) type Facts = Vec<(Fact, At)>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fact {
    Rules(Rules),
    Shape(Tiling),
    HoleSymbol(char),
    Hole(Cell),
    Bridge(Cell),
    Wall([Cell; 2]),
    Warp(Warp),
    Torus,
    /// From here on they are only checked.
    Width(u64),
    Height(u64),
    Pairs(u64),
    Pair([Cell; 2]),
    /// Where a blank line stands among the rows.
    Gap,
    /// A line that would pass for a title, but holds a puzzle in another form than the file's.
    Puzzle,
    /// A line that speaks of this without setting it, with the start of a refusal if nothing else does.
    Mention(Topic, Box<str>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Topic {
    /// With those that seem to be meant, if that can be told.
    Rules(Option<Rules>),
    Shape,
    Walls,
    Holes,
    Warps,
    Bridges,
}

impl Fact {
    pub fn pairs(count: &str) -> Result<(Self, At), ReadError> {
        Ok((
            Self::Pairs(number(count, "the number of pairs")?),
            count.into(),
        ))
    }

    /// Whether it names a row, a column or a cell, and so is about one board.
    pub fn has_coordinates(&self) -> bool {
        use Fact::{Bridge, Hole, Pair, Wall, Warp};
        matches!(self, Hole(_) | Bridge(_) | Wall(_) | Warp(_) | Pair(_))
    }
}
