//! The `art` format.

use itertools::{Itertools, iproduct};

use super::Drawing;
use super::canvas::Canvas;
use super::layout::Layout;
use crate::puzzle::{Board, Color, Tile, Tiling};

/// Characters that mean something else in a drawing, and so never draw a path.
const RESERVED: &str = "+-|#/:.";

/// What each colour is drawn with.
pub(crate) struct Pens(Vec<(String, char)>);

impl Pens {
    /// A letter gives a capital for its endpoints and a small letter for its path, unless another
    /// colour has the other case. Any other character stands for both, and a number draws with `*`.
    pub fn new(board: &Board) -> Self {
        let folded = board.colors().map(|color| board.label(color).to_lowercase()).counts();
        let pen = |color| {
            let label = board.label(color);
            let Some(only) = label.chars().exactly_one().ok().filter(|&only| !RESERVED.contains(only)) else {
                return (label.to_owned(), '*');
            };
            match (only.to_uppercase().exactly_one(), only.to_lowercase().exactly_one()) {
                (Ok(capital), Ok(small)) if folded[&label.to_lowercase()] == 1 => (capital.to_string(), small),
                _ => (label.to_owned(), only),
            }
        };
        Self(board.colors().map(pen).collect())
    }

    pub fn endpoint(&self, color: Color) -> &str {
        &self.0[color.index()].0
    }

    pub fn path(&self, color: Color) -> char {
        self.0[color.index()].1
    }

    /// Whether `character` could be part of a path.
    pub fn is_ink(character: char) -> bool {
        character != ' ' && !RESERVED.contains(character)
    }
}

pub(super) fn write(drawing: &Drawing, out: &mut String) {
    let board = drawing.board;
    let (layout, pens) = (Layout::art(board), Pens::new(board));
    let mut canvas = Canvas::new(drawing, &layout);
    draw_frame(board, &layout, &mut canvas);
    draw_terrain(board, &layout, &mut canvas);
    for (color, cell, side) in drawing.strokes() {
        let points = layout.stroke(cell, side).chain([layout.center(cell)]);
        points.for_each(|point| canvas.put(point, pens.path(color), Some(color)));
    }
    for cell in board.cells() {
        match board.tile(cell) {
            Tile::Bridge => canvas.put(layout.center(cell), '#', None),
            Tile::Endpoint(color) => {
                layout
                    .label(cell, pens.endpoint(color))
                    .for_each(|(point, character)| canvas.put(point, character, Some(color)));
            }
            Tile::Empty | Tile::Hole => {}
        }
    }
    canvas.write(0, out);
}

fn draw_frame(board: &Board, layout: &Layout, canvas: &mut Canvas) {
    let (bottom, right) = (layout.rows - 1, layout.columns - 1);
    iproduct!(0..bottom, [0, right]).for_each(|point| canvas.put(point, '|', None));
    iproduct!([0, bottom], 0..right).for_each(|point| canvas.put(point, '-', None));
    let corner_rows = if board.tiling() == Tiling::Square { layout.pitch.0 } else { bottom };
    let corners = iproduct!((0..=bottom).step_by(corner_rows), (0..=right).step_by(layout.pitch.1));
    corners.for_each(|point| canvas.put(point, '+', None));
}

fn draw_terrain(board: &Board, layout: &Layout, canvas: &mut Canvas) {
    for cell in board.cells() {
        let (row, column) = layout.center(cell);
        if board.tile(cell) == Tile::Hole {
            iproduct!(row - 1..=row + 1, column - 1..=column + 1).for_each(|point| canvas.put(point, '/', None));
        } else if board.tiling() == Tiling::Hex {
            canvas.put((row, column), '.', None);
        }
        for side in board.tiling().sides() {
            let character = match (board.is_warp(cell, side), board.is_wall(cell, side), layout.heading(side)) {
                (true, _, (_, 0)) => '.',
                (true, _, _) => ':',
                (_, true, (_, 0)) => '-',
                (_, true, _) => '|',
                _ => continue,
            };
            layout.border(cell, side).for_each(|point| canvas.put(point, character, None));
        }
    }
}
