//! What the readers and the writers of puzzles must agree on.

use crate::puzzle::Board;

/// What people write for an empty cell. A board uses one of them; the others can be labels.
pub(crate) const EMPTY_SYMBOLS: [char; 6] = ['.', '·', '_', '-', '*', '0'];

/// A way of writing puzzles down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum PuzzleFormat {
    /// One row a line.
    #[cfg_attr(feature = "cli", value(alias = "grid"))]
    Plain,
    /// A line `WIDTH HEIGHT`, then the rows.
    Sized,
    /// A grid with lines for walls, holes, warps and hexes.
    Native,
    /// A Flow Free level pack: one level a line.
    #[cfg_attr(feature = "cli", value(aliases = ["level", "pack"]))]
    Levels,
    /// One puzz.link URL a line.
    #[cfg_attr(feature = "cli", value(aliases = ["puzz.link", "url"]))]
    Puzzlink,
    /// `SIZE`, `LINE_NUM` and `LINE#` lines.
    Contest,
}

/// The first of `@`, `%`, `~` and onward that is no colour's label.
pub(crate) fn hole_symbol(board: &Board) -> char {
    let is_free = |symbol: &char| board.color(symbol.encode_utf8(&mut [0; 4])).is_none();
    ['@', '%', '~']
        .into_iter()
        .chain('░'..)
        .find(is_free)
        .unwrap_or(char::REPLACEMENT_CHARACTER)
}
