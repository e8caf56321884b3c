//! What the readers and the writers of puzzles must agree on.

use crate::puzzle::{Board, Cell, Color, Tile};

/// What people write for an empty cell. A board uses one of them; the others can be labels.
pub(crate) const EMPTY_SYMBOLS: [char; 6] = ['.', '·', '_', '-', '*', '0'];

/// The keyword of the text in which a PNG keeps its rules.
#[cfg(any(feature = "png", feature = "screenshots"))]
pub(crate) const RULES_KEYWORD: &str = "flowsat rules";

/// The first of `@`, `%`, `~` and onward that is no colour's label.
pub(crate) fn hole_symbol(board: &Board) -> char {
    let is_free = |symbol: &char| board.color(symbol.encode_utf8(&mut [0; 4])).is_none();
    ['@', '%', '~']
        .into_iter()
        .chain('░'..)
        .find(is_free)
        .unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Each cell's symbol, one row a line, with the cells of `paths` in their colours.
pub(super) fn grid_text<'a>(
    board: &Board,
    paths: impl IntoIterator<Item = (Color, &'a [Cell])>,
) -> String {
    let width = board.width() as usize;
    let is_a_byte = |color| matches!(board.label(color).as_bytes(), [byte] if *byte != b'@');
    if board.colors().all(is_a_byte) {
        let bytes = symbols(
            board,
            paths,
            |color| board.label(color).as_bytes()[0],
            *b".#@\n",
        );
        return String::from_utf8(bytes).unwrap_or_default();
    }
    let hole = hole_symbol(board).to_string();
    let is_spaced = board
        .colors()
        .any(|color| board.label(color).chars().nth(1).is_some());
    let symbols = symbols(
        board,
        paths,
        |color| board.label(color),
        [".", "#", &hole, ""],
    );
    let rows = symbols.chunks(width + 1);
    rows.map(|row| row[..width].join(if is_spaced { " " } else { "" }) + "\n")
        .collect()
}

/// Row after row, each with `end` after it.
fn symbols<'a, T: Copy>(
    board: &Board,
    paths: impl IntoIterator<Item = (Color, &'a [Cell])>,
    label: impl Fn(Color) -> T,
    [empty, bridge, hole, end]: [T; 4],
) -> Vec<T> {
    let (width, height) = (board.width() as usize, board.height() as usize);
    let index = |cell: Cell| board.index(cell) + cell.row as usize;
    let mut symbols = vec![empty; (width + 1) * height];
    for (color, path) in paths {
        let label = label(color);
        for &cell in path.iter().filter(|&&cell| board.contains(cell)) {
            symbols[index(cell)] = label;
        }
    }
    for (row, tiles) in symbols.chunks_mut(width + 1).zip(board.tiles.chunks(width)) {
        for (symbol, &tile) in row.iter_mut().zip(tiles) {
            if matches!(tile, Tile::Bridge | Tile::Hole) {
                *symbol = if tile == Tile::Hole { hole } else { bridge };
            }
        }
        row[width] = end;
    }
    for color in board.colors() {
        board
            .endpoints(color)
            .into_iter()
            .for_each(|end| symbols[index(end)] = label(color));
    }
    symbols
}
