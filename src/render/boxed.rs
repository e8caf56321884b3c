//! The `box` format: as few characters to a cell as the board's features allow.

use super::Drawing;
use super::canvas::Canvas;
use super::layout::Layout;
use crate::puzzle::{Tile, Tiling};

/// By the sides that a path crosses: east 1, south 2, west 4, north 8.
const PIPES: [char; 16] = ['·', '╶', '╷', '╭', '╴', '─', '╮', '┬', '╵', '╰', '│', '├', '╯', '┴', '┤', '┼'];

pub(super) fn write(drawing: &Drawing, out: &mut String) {
    let board = drawing.board;
    let is_hex = board.tiling() == Tiling::Hex;
    let has_borders = board.has_warps() || board.walls().next().is_some();
    let layout = Layout::new(board, if is_hex { (4, 4) } else { (1 + usize::from(has_borders), 2) });
    let mut canvas = Canvas::new(drawing, &layout);
    for (cell, side) in itertools::iproduct!(board.cells(), board.tiling().sides()) {
        let character = match (board.is_warp(cell, side), board.is_wall(cell, side), layout.heading(side)) {
            (true, _, (_, 0)) => '↕',
            (true, _, _) => '↔',
            (_, true, (_, 0)) => '━',
            (_, true, _) => '┃',
            _ => continue,
        };
        layout.border(cell, side).for_each(|point| canvas.put(point, character, None));
    }
    let mut pipes = vec![(0, None); board.cell_count()];
    for (color, cell, side) in drawing.strokes() {
        let pipe = &mut pipes[board.index(cell)];
        *pipe = (pipe.0 | side.bit(), Some(color));
        let (character, length) = match layout.heading(side) {
            (0, _) => ('─', usize::MAX),
            (_, 0) => ('│', usize::MAX),
            (down, right) => (if down == right { '╲' } else { '╱' }, 1),
        };
        layout.stroke(cell, side).rev().take(length).for_each(|point| canvas.put(point, character, Some(color)));
    }
    for (cell, (sides, ink)) in board.cells().zip(pipes) {
        match board.tile(cell) {
            Tile::Hole => {}
            Tile::Bridge => canvas.put(layout.center(cell), '╬', None),
            Tile::Empty if is_hex && sides != 0 => canvas.put(layout.center(cell), '●', ink),
            Tile::Empty => canvas.put(layout.center(cell), PIPES[usize::from(sides)], ink),
            Tile::Endpoint(color) => {
                layout
                    .label(cell, board.label(color))
                    .for_each(|(point, character)| canvas.put(point, character, Some(color)));
            }
        }
    }
    let mut text = String::new();
    canvas.write(usize::from(!board.has_warps()), &mut text);
    // A blank line parts two drawings, so a row with nothing in it gets a no-break space.
    for line in text.trim_matches('\n').lines() {
        out.push_str(if line.is_empty() { "\u{a0}" } else { line });
        out.push('\n');
    }
}
