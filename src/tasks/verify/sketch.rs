//! Lines drawn between cells, by anyone and however wrongly, traced into paths.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::coloring::Coloring;
use crate::puzzle::{Board, Cell, Color, Fault, FaultKind, Side, Tile};
use crate::render::{Layout, Pens};

/// The cells of a path, or of as much of one as is drawn.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub color: Color,
    pub cells: Vec<Cell>,
}

pub(super) struct Sketch<'a> {
    board: &'a Board,
    pens: Pens,
    /// The character in which each line is drawn, once from either end.
    lines: BTreeMap<(Cell, Side), char>,
    faults: Vec<Fault>,
}

impl<'a> Sketch<'a> {
    fn new(board: &'a Board) -> Self {
        Self { board, pens: Pens::new(board), lines: BTreeMap::new(), faults: Vec::new() }
    }

    pub fn of_art(board: &'a Board, lines: &[&str]) -> Result<Self, String> {
        let (mut sketch, layout) = (Self::new(board), Layout::art(board));
        let rows = lines.iter().map(|line| line.chars().collect_vec()).collect_vec();
        if let Some(row) = rows.iter().position(|row| row.len() != layout.columns) {
            return Err(format!("line {} of the drawing is {} wide, not {}", row + 1, rows[row].len(), layout.columns));
        }
        let at = |(row, column): (usize, usize)| rows[row][column];
        let mut halves = BTreeMap::new();
        for cell in board.cells() {
            let label = match board.tile(cell) {
                Tile::Endpoint(color) => sketch.pens.endpoint(color),
                Tile::Bridge => "#",
                _ => "",
            };
            let fixed = if label.is_empty() { Vec::new() } else { layout.label(cell, label).collect_vec() };
            if fixed.iter().any(|&(point, wanted)| !at(point).eq_ignore_ascii_case(&wanted)) {
                return Err(format!("{cell} should show {label}"));
            }
            let center = label.is_empty().then(|| layout.center(cell));
            let mut is_smudged = center.is_some_and(|center| Pens::is_ink(at(center)));
            let mut is_torn = false;
            for side in board.tiling().sides() {
                let stroke = layout.stroke(cell, side).filter(|point| fixed.iter().all(|fixed| fixed.0 != *point));
                let marks = stroke.map(at).collect_vec();
                match marks.iter().copied().all_equal_value() {
                    Ok(pen) if Pens::is_ink(pen) => {
                        halves.insert((cell, side), pen);
                        is_smudged = false;
                        is_torn |= center.is_some_and(|center| !Pens::is_ink(at(center)));
                    }
                    _ => is_torn |= marks.into_iter().any(Pens::is_ink),
                }
            }
            sketch.faults.extend((is_smudged || is_torn).then(|| Fault::new(FaultKind::Stray, cell, None)));
        }
        for (&(cell, side), &pen) in &halves {
            match board.step(cell, side).map(|next| halves.get(&(next, board.tiling().opposite(side)))) {
                Some(Some(&other)) if other == pen => drop(sketch.lines.insert((cell, side), pen)),
                Some(_) => sketch.report(FaultKind::Stray, cell, pen),
                None => sketch.report(FaultKind::BadStep, cell, pen),
            }
        }
        Ok(sketch)
    }

    /// Joins all neighbours of one colour, but never two endpoints.
    pub fn of_coloring(board: &'a Board, coloring: &Coloring) -> Self {
        let mut sketch = Self::new(board);
        for (start, color) in coloring.path_cells(board) {
            for side in board.tiling().sides() {
                let steps = coloring.reach(board, start, side);
                if steps.last().is_some_and(|&(_, _, end)| coloring.at(board, end) == Some(color)) {
                    for (from, side, to) in steps {
                        let halves = [(from, side), (to, board.tiling().opposite(side))];
                        sketch.lines.extend(halves.map(|half| (half, sketch.pens.path(color))));
                    }
                }
            }
            if board.tiling().sides().all(|side| !sketch.lines.contains_key(&(start, side))) {
                sketch.faults.push(Fault::new(FaultKind::Stray, start, Some(board.label(color))));
            }
        }
        sketch
    }

    fn report(&mut self, kind: FaultKind, cell: Cell, pen: char) {
        let owner = self.board.colors().filter(|&color| self.pens.path(color) == pen).exactly_one().ok();
        self.faults.push(Fault::new(kind, cell, owner.map(|color| self.board.label(color))));
    }

    /// The path that leaves each endpoint, and the faults of whatever is left.
    pub fn trace(mut self) -> (Vec<Piece>, Vec<Fault>) {
        let mut pieces = Vec::new();
        for color in self.board.colors() {
            for start in self.board.endpoints(color) {
                let cells = self.follow(start, self.pens.path(color));
                pieces.extend((cells.len() > 1).then_some(Piece { color, cells }));
            }
        }
        while let Some((&(start, _), &pen)) = self.lines.first_key_value() {
            let cells = self.follow(start, pen);
            self.follow(start, pen);
            self.report(
                if cells.last() == Some(&start) { FaultKind::DetachedLoop } else { FaultKind::Stray },
                start,
                pen,
            );
        }
        (pieces, self.faults)
    }

    /// Walks the lines in `pen` from `start`, rubbing them out. On a bridge it goes straight if it can.
    fn follow(&mut self, start: Cell, pen: char) -> Vec<Cell> {
        let (board, tiling) = (self.board, self.board.tiling());
        let (mut cells, mut cell, mut lane) = (vec![start], start, None);
        loop {
            let exits = tiling.sides().filter(|&side| self.lines.get(&(cell, side)) == Some(&pen)).collect_vec();
            let on_bridge = board.tile(cell) == Tile::Bridge;
            let straight = exits.iter().find(|&&side| on_bridge && tiling.axis(cell.column, side) == lane);
            let Some((side, next)) = straight.or(exits.first()).and_then(|&side| Some((side, board.step(cell, side)?)))
            else {
                return cells;
            };
            let starts_midway = cells.len() == 1 && board.tile(cell) == Tile::Empty;
            if exits.len() > 1 && !on_bridge && !starts_midway {
                self.report(FaultKind::Branches, cell, pen);
            }
            self.lines.remove(&(cell, side));
            self.lines.remove(&(next, tiling.opposite(side)));
            (lane, cell) = (tiling.axis(cell.column, side), next);
            cells.push(cell);
        }
    }
}
