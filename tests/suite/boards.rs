//! Boards for the tests: recorded cases, and seeded random ones of every kind.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use flowsat::puzzle::Tile;
use flowsat::{Board, Rules, Solution, Solver};
use itertools::Itertools;
use serde_json::Value;

/// Each rule set, with its field in `counts.jsonl`.
pub const RULE_SETS: [(&str, Rules); 4] = [
    ("any", Rules::NUMBERLINK),
    ("covers", Rules::NUMBERLINK.covering(true)),
    ("no_zigzag", Rules::NUMBERLINK.without_zigzags(true)),
    ("covers_no_zigzag", Rules::FLOW_FREE),
];

pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(project_file(path)).unwrap()
}

pub fn cases(name: &str) -> Vec<Value> {
    read(&format!("tests/cases/{name}.jsonl"))
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn board_of(case: &Value) -> Board {
    case["rows"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row.as_str().unwrap())
        .join("\n")
        .parse()
        .unwrap()
}

pub fn all_solutions(solver: &Solver, board: &Board) -> Vec<Solution> {
    solver
        .solutions(board)
        .map(Result::unwrap)
        .sorted()
        .collect()
}

/// Everything about a board but the names of its colours.
pub fn shape(board: &Board) -> impl PartialEq + std::fmt::Debug + use<> {
    let ends: BTreeSet<_> = board.colors().map(|color| board.endpoints(color)).collect();
    let terrain = |cell| {
        (
            board.tile(cell) == Tile::Bridge,
            board.tile(cell) == Tile::Hole,
            board.neighbors(cell).collect_vec(),
        )
    };
    (
        board.width(),
        ends,
        board.cells().map(terrain).collect_vec(),
    )
}

/// A board of up to `side` by `side` cells, written as a user would write it.
pub fn random_board(random: &mut Rng, side: usize, labels: &[&str]) -> Board {
    loop {
        let (width, height) = (random.usize(1..=side), random.usize(1..=side));
        let mut cells = vec!["."; width * height];
        let colors = random.usize(1..=labels.len().min(width * height / 4 + 1));
        let chosen = random.choose_multiple(labels.iter().copied(), colors);
        let extras = ["#", "#", "§", "§"]
            .into_iter()
            .filter(|_| random.u8(..4) == 0)
            .collect_vec();
        cells
            .iter_mut()
            .zip(chosen.iter().chain(&chosen).chain(&extras))
            .for_each(|(cell, symbol)| *cell = symbol);
        random.shuffle(&mut cells);
        let (row, column) = (random.usize(..height), random.usize(..width));
        let settings = [
            "shape: hex".to_owned(),
            "warps: all".to_owned(),
            format!("warps: columns {column}"),
            format!("walls: {row},{column}|{},{column}", row + 1),
            format!("walls: {row},{column}|{row},{}", column + 1),
        ];
        let settings = settings.iter().filter(|_| random.u8(..6) == 0).join("\n");
        let rows = cells.chunks(width).map(|row| row.join(" ")).join("\n");
        if let Ok(board) = format!("{width} {height}\nholes: §\n{settings}\n{rows}").parse() {
            return board;
        }
    }
}

/// An open square board with one pair in opposite corners.
pub fn open_board(side: usize) -> String {
    let row = ".".repeat(side - 1);
    format!("A{row}\n{}{row}A\n", format!(".{row}\n").repeat(side - 2))
}

#[cfg(feature = "cli")]
pub fn edges(solution: &flowsat::Solution) -> std::collections::BTreeSet<[flowsat::Cell; 2]> {
    let steps = solution.paths().flat_map(|(_, path)| path.windows(2));
    steps
        .map(|pair| [pair[0].min(pair[1]), pair[0].max(pair[1])])
        .collect()
}
