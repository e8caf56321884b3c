//! A board in play, as the planes of numbers that an agent sees.

use flowsat::{Cell, Drawing, Format, Solution};
use pyo3::prelude::*;

use crate::board::{Board, Position, position};
use crate::errors::Outcome;

#[pyclass(module = "flowsat._native")]
pub struct Game {
    pub game: flowsat::puzzle::Game,
    board: Board,
}

#[pymethods]
impl Game {
    #[new]
    fn new(board: &Board) -> Self {
        let game =
            flowsat::puzzle::Game::new((*board.0).clone(), board.0.rules().unwrap_or_default());
        Self {
            game,
            board: Board(board.0.clone()),
        }
    }

    fn moves(&self) -> Vec<(Position, u8)> {
        self.game
            .moves()
            .map(|(tip, side)| (position(tip), side))
            .collect()
    }

    fn advance(&mut self, tip: [u32; 2], side: u8) -> bool {
        self.game.advance(tip.into(), side)
    }

    fn is_won(&self) -> bool {
        self.game.is_won()
    }

    /// A grid of labels, for which the order of a colour's cells does not matter.
    fn draw(&self) -> Outcome<Vec<u8>> {
        let mut cells = vec![Vec::new(); self.board.0.colors().len()];
        self.game
            .lines()
            .for_each(|(color, line)| cells[color.index()].extend(line));
        Ok(Drawing::new(&self.board.0)
            .with(&Solution::from_paths(cells))
            .render(Format::Grid)?)
    }

    /// For each cell, row by row: its tile, the colours of its two lanes, its open sides, its drawn sides, and whether it is a tip.
    fn planes(&self) -> Vec<[i64; 6]> {
        let (board, numbers) = (&self.board.0, self.board.numbers());
        let sides = |cell: Cell, is_wanted: &dyn Fn(Cell) -> bool| -> i64 {
            let wanted = (0..board.tiling().side_count())
                .filter(|&side| board.across(cell, side).is_some_and(is_wanted));
            wanted.map(|side| 1 << side).sum()
        };
        let tiles = board
            .cells()
            .zip(self.board.grid(None).into_iter().flatten());
        let plane = |(cell, tile)| {
            let [across, down] = self
                .game
                .owners(cell)
                .map(|owner| owner.map_or(0, |color| numbers[color.index()]));
            [tile, across, down, sides(cell, &|_| true), 0, 0]
        };
        let mut planes: Vec<_> = tiles.map(plane).collect();
        let index = |cell: Cell| (cell.row * board.width() + cell.column) as usize;
        for step in self.game.lines().flat_map(|(_, line)| line.windows(2)) {
            for (from, to) in [(step[0], step[1]), (step[1], step[0])] {
                planes[index(from)][4] |= sides(from, &|next| next == to);
            }
        }
        self.game.tips().for_each(|tip| planes[index(tip)][5] = 1);
        planes
    }
}
