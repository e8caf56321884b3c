//! Boards and the paths on them.

use std::sync::Arc;

use flowsat::picture::Theme;
use flowsat::puzzle::{Tile, Tiling, Warp};
use flowsat::{Budget, Cell, Collection, Color, Drawing, Format, PuzzleFormat, Rules, Solution};
use pyo3::prelude::*;

use crate::errors::{Outcome, bad_value, named};

/// A row and a column.
pub type Position = (u32, u32);

/// In a grid of numbers. Many people write -1 for an empty cell.
const BRIDGE: i64 = -2;
const HOLE: i64 = -3;

pub fn position(cell: Cell) -> Position {
    (cell.row, cell.column)
}

pub fn positions(cells: &[Cell]) -> Vec<Position> {
    cells.iter().copied().map(position).collect()
}

pub fn puzzle_format(name: &str) -> Outcome<PuzzleFormat> {
    named(
        "format",
        name,
        PuzzleFormat::ALL
            .iter()
            .map(|&format| (format.name(), format)),
    )
}

/// Each rule that is not given is as in `stated`.
pub fn amended(
    stated: Option<Rules>,
    [covers_board, no_zigzag]: [Option<bool>; 2],
) -> Option<Rules> {
    let rules = stated.unwrap_or_default();
    let amended = rules
        .covering(covers_board.unwrap_or(rules.covers_board))
        .without_zigzags(no_zigzag.unwrap_or(rules.no_zigzag));
    covers_board.or(no_zigzag).map(|_| amended).or(stated)
}

#[pyclass(frozen, eq, hash, module = "flowsat._native")]
#[derive(PartialEq, Hash)]
pub struct Board(pub Arc<flowsat::Board>);

#[pyclass(frozen, eq, hash, module = "flowsat._native")]
#[derive(PartialEq, Hash)]
pub struct Paths(pub Solution);

impl From<flowsat::Board> for Board {
    fn from(board: flowsat::Board) -> Self {
        Self(board.into())
    }
}

impl Board {
    /// Each colour's label if all are numbers above 0, and otherwise its place from 1.
    pub fn numbers(&self) -> Vec<i64> {
        let own = |color| {
            self.0
                .label(color)
                .parse()
                .ok()
                .filter(|&number| number > 0)
        };
        let own: Option<_> = self.0.colors().map(own).collect();
        own.unwrap_or_else(|| (1..=self.0.colors().len() as i64).collect())
    }

    pub fn label(&self, color: Color) -> String {
        self.0.label(color).to_owned()
    }
}

#[pymethods]
impl Board {
    #[staticmethod]
    fn read(
        py: Python,
        contents: &[u8],
        format: Option<&str>,
        symbols: [Option<char>; 3],
    ) -> Outcome<Vec<Self>> {
        let mut options = flowsat::ReadOptions::from(format.map(puzzle_format).transpose()?);
        [options.empty, options.hole, options.bridge] = symbols;
        let file = py.detach(|| Collection::read(contents, options))?;
        let read = |index| {
            py.check_signals()?;
            Ok(file.board(index, &Budget::unlimited())?.into())
        };
        (0..file.len()).map(read).collect()
    }

    /// From what `store` gives.
    #[staticmethod]
    fn load(stored: &str) -> Outcome<Self> {
        serde_json::from_str::<flowsat::Board>(stored)
            .map(Self::from)
            .map_err(bad_value)
    }

    /// Unlike a puzzle format, this keeps every label.
    fn store(&self) -> Outcome<String> {
        serde_json::to_string(&*self.0).map_err(bad_value)
    }

    fn with_rules(&self, rules: [Option<bool>; 2]) -> Self {
        (*self.0)
            .clone()
            .with_rules(amended(self.0.rules(), rules))
            .into()
    }

    fn rules(&self) -> (bool, bool) {
        let rules = self.0.rules().unwrap_or_default();
        (rules.covers_board, rules.no_zigzag)
    }

    fn states_rules(&self) -> bool {
        self.0.rules().is_some()
    }

    /// The width, the height, and the sides of a cell.
    fn shape(&self) -> (u32, u32, u8) {
        (
            self.0.width(),
            self.0.height(),
            Tiling::side_count(self.0.tiling()),
        )
    }

    fn endpoints(&self) -> Vec<(String, (Position, Position))> {
        let ends = |color| self.0.endpoints(color).map(position).into();
        self.0
            .colors()
            .map(|color| (self.label(color), ends(color)))
            .collect()
    }

    fn walls(&self) -> Vec<(Position, Position)> {
        self.0
            .walls()
            .map(|wall| wall.map(position).into())
            .collect()
    }

    /// The rows, and the columns.
    fn warps(&self) -> (Vec<u32>, Vec<u32>) {
        let (mut rows, mut columns) = (Vec::new(), Vec::new());
        for warp in self.0.warps() {
            match warp {
                Warp::Row(row) => rows.push(row),
                Warp::Column(column) => columns.push(column),
                _ => {}
            }
        }
        (rows, columns)
    }

    fn notes(&self) -> Vec<String> {
        self.0.notes().to_vec()
    }

    fn key(&self) -> String {
        self.0.key().to_string()
    }

    #[pyo3(name = "numbers")]
    fn numbers_by_label(&self) -> Vec<(String, i64)> {
        self.0
            .colors()
            .map(|color| self.label(color))
            .zip(self.numbers())
            .collect()
    }

    pub fn grid(&self, paths: Option<&Paths>) -> Vec<Vec<i64>> {
        let numbers = self.numbers();
        let number = |cell| match self.0.tile(cell) {
            Tile::Endpoint(color) => numbers[color.index()],
            Tile::Bridge => BRIDGE,
            Tile::Hole => HOLE,
            _ => 0,
        };
        let row = |row| {
            (0..self.0.width())
                .map(|column| number(Cell::new(row, column)))
                .collect()
        };
        let mut rows: Vec<Vec<_>> = (0..self.0.height()).map(row).collect();
        for (color, path) in paths.iter().flat_map(|paths| paths.0.paths()) {
            for cell in path
                .iter()
                .filter(|&&cell| self.0.tile(cell) == Tile::Empty)
            {
                rows[cell.row as usize][cell.column as usize] = numbers[color.index()];
            }
        }
        rows
    }

    fn to_text(&self, format: &str) -> Outcome<String> {
        Ok(self.0.to_text(puzzle_format(format)?)?)
    }

    fn draw(&self, paths: Option<&Paths>, format: &str, theme: &str) -> Outcome<Vec<u8>> {
        use Format::*;
        let formats = [
            ("art", Art),
            ("grid", Grid),
            ("json", Json),
            ("box", Box),
            ("svg", Svg),
            ("png", Png),
        ];
        let theme = named(
            "theme",
            theme,
            [("dark", Theme::Dark), ("light", Theme::Light)],
        )?;
        let drawing = Drawing::new(&self.0).theme(theme);
        let drawing = paths.map_or(drawing, |paths| drawing.with(&paths.0));
        Ok(drawing.render(named("format", format, formats)?)?)
    }
}

#[pymethods]
impl Paths {
    #[new]
    fn new(paths: Vec<Vec<[u32; 2]>>) -> Self {
        let cells = |path: Vec<[u32; 2]>| path.into_iter().map(Cell::from).collect();
        Self(Solution::from_paths(paths.into_iter().map(cells).collect()))
    }

    /// In the order of the board's colours.
    fn cells(&self, board: &Board) -> Vec<Vec<Position>> {
        board
            .0
            .colors()
            .map(|color| positions(self.0.path(color)))
            .collect()
    }
}
