//! The `grid` format: each cell's label.

use super::Drawing;
use crate::puzzle::{Board, Cell, Tile};

/// The first of `@`, `%`, `~` and onward that is no colour's label.
pub(crate) fn hole_symbol(board: &Board) -> char {
    let is_free = |symbol: &char| board.color(symbol.encode_utf8(&mut [0; 4])).is_none();
    ['@', '%', '~'].into_iter().chain('░'..).find(is_free).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Writes one text for each cell, with spaces between them if any label is long.
pub(crate) fn write_cells<'a>(board: &Board, out: &mut String, text_of: impl Fn(Cell) -> &'a str) {
    let is_spaced = board.colors().any(|color| board.label(color).chars().nth(1).is_some());
    out.reserve(board.cell_count() + board.height() as usize);
    for row in 0..board.height() {
        for column in 0..board.width() {
            if is_spaced && column > 0 {
                out.push(' ');
            }
            let text = text_of(Cell::new(row, column));
            // One byte is the usual case, and copying a string costs a call.
            if let &[byte] = text.as_bytes() { out.push(char::from(byte & 0x7F)) } else { out.push_str(text) }
        }
        out.push('\n');
    }
}

pub(super) fn write(drawing: &Drawing, out: &mut String) {
    let board = drawing.board;
    let mut labels = vec!["."; board.cell_count()];
    for (color, path) in drawing.paths() {
        let label = board.label(color);
        path.iter().filter(|&&cell| board.contains(cell)).for_each(|&cell| labels[board.index(cell)] = label);
    }
    let hole = if board.has(Tile::Hole) { hole_symbol(board).to_string() } else { String::new() };
    write_cells(board, out, |cell| match board.tile(cell) {
        Tile::Empty => labels[board.index(cell)],
        Tile::Endpoint(color) => board.label(color),
        Tile::Bridge => "#",
        Tile::Hole => &hole,
    });
}
