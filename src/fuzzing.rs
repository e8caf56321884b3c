//! What the targets in `tests/fuzz` run. Each must return on any bytes, without a panic.

use crate::puzzle::{Board, PuzzleFormat, Rules};
use crate::read::{Collection, decode};
use crate::reduce::{CnfForm, MatrixKind};
use crate::render::{Drawing, Format};
use crate::tasks::decode::Header;
use crate::tasks::verify::Output;
use crate::tasks::{Export, Solver, Subject};

const BOARDS: [&str; 4] = [
    "A.B\n.#.\nB.A",
    ".A.\nB#B\n.A.",
    "holes: @\nwarps: rows 0 columns 1\nwalls: 1,0|1,1\n10 . .\n. # 10\n7 7 @",
    "shape: hex\nA..\n.#.\n..A",
];

/// Reads puzzles. Each small one must also draw, and survive being written and read again.
pub fn boards(bytes: &[u8]) {
    let Ok(collection) = Collection::read(bytes, None) else { return };
    for board in collection.boards().take(8).flatten().filter(|board| board.cell_count() <= 400) {
        for format in [Format::Art, Format::Box, Format::Svg] {
            assert!(Drawing::new(&board).render(format).is_ok());
        }
        for text in [PuzzleFormat::Plain, PuzzleFormat::Native].into_iter().flat_map(|format| board.to_text(format)) {
            let again: Board = text.parse().expect("what is written reads back");
            let ends = |board: &Board| board.colors().map(|color| board.endpoints(color)).collect::<Vec<_>>();
            assert_eq!((again.width(), again.height(), ends(&again)), (board.width(), board.height(), ends(&board)));
        }
    }
}

/// Reads a program's output for the board, rules and mode that the first byte picks.
pub fn answers(bytes: &[u8]) {
    let Some((board, solver, choice, text)) = setting(bytes) else { return };
    let report = Output::new(&text).report(&board, false);
    let subject = [None, Some(Subject::Solutions), Some(Subject::AllPaths)][choice % 3];
    assert!(solver.start(&board).verify(&report, subject).is_ok());
    assert!(solver.start(&board).hint(report.claims.first(), None).is_ok());
}

/// Reads an export's header, and a solver's answer to an export. Only a solution may come of it.
pub fn models(bytes: &[u8]) {
    let Some((board, solver, choice, text)) = setting(bytes) else { return };
    drop(Header::read(&text));
    let exports = [
        Export::Dimacs(CnfForm::default()),
        Export::Dlx(Some(MatrixKind::Paths)),
        Export::Dlx(Some(MatrixKind::Tiles)),
    ];
    if let Ok(Some(solution)) = solver.start(&board).decode(exports[choice % 3], &text) {
        assert_eq!(board.check(solver.rules, &solution), []);
    }
}

fn setting(bytes: &[u8]) -> Option<(Board, Solver, usize, String)> {
    let (&first, rest) = bytes.split_first()?;
    let choice = usize::from(first);
    let solver = Solver::new(Rules::ALL[choice / 4 % 4]);
    Some((BOARDS[choice % 4].parse().ok()?, solver, choice / 16, decode(rest).ok()?.into_owned()))
}

#[test]
fn kept_inputs_pass_every_target() {
    let findings = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/findings");
    let inputs: Vec<_> =
        findings.read_dir().unwrap().map(|entry| std::fs::read(entry.unwrap().path()).unwrap()).collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        [boards, answers, models].iter().for_each(|target| target(&input));
    }
}
