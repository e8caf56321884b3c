//! What the readers and the writers of puzzles must agree on.

use crate::puzzle::Board;

/// What people write for an empty cell. A board uses one of them; the others can be labels.
pub(crate) const EMPTY_SYMBOLS: [char; 6] = ['.', '·', '_', '-', '*', '0'];

/// The first of `@`, `%`, `~` and onward that is no colour's label.
pub(crate) fn hole_symbol(board: &Board) -> char {
    let is_free = |symbol: &char| board.color(symbol.encode_utf8(&mut [0; 4])).is_none();
    ['@', '%', '~']
        .into_iter()
        .chain('░'..)
        .find(is_free)
        .unwrap_or(char::REPLACEMENT_CHARACTER)
}
