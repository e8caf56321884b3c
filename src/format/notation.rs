//! What the readers and the writers of puzzles must agree on.

use crate::puzzle::Board;

/// What people write for an empty cell. A board uses one of them; the others can be labels.
pub(crate) const EMPTY_SYMBOLS: [char; 6] = ['.', '·', '_', '-', '*', '0'];

/// The symbols of a private convention, which take the place of the usual meanings of those characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbols {
    /// An empty cell. It may be a space.
    pub empty: Option<char>,
    /// A hole.
    pub hole: Option<char>,
    /// A bridge.
    pub bridge: Option<char>,
}

impl Symbols {
    /// Stands for a hole once the symbols have been replaced. No text has it.
    pub(super) const HOLE: char = '\0';

    pub(super) fn usual(self, symbol: char) -> char {
        let meanings = [
            (self.empty, '.'),
            (self.hole, Self::HOLE),
            (self.bridge, '#'),
        ];
        meanings
            .into_iter()
            .find(|(own, _)| *own == Some(symbol))
            .map_or(symbol, |(_, usual)| usual)
    }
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
