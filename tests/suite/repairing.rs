//! `repair`.

use std::collections::BTreeSet;

use fastrand::Rng;
use flowsat::generate::{Edit, Request};
use flowsat::puzzle::Tile;
use flowsat::{Board, BoardBuilder, Engine, Rules, Solver};
use itertools::{Itertools, iproduct};

use crate::boards::{RULE_SETS, all_solutions, random_board};
use crate::program::Folder;

#[test]
fn a_repaired_board_is_unique_by_backtracking_and_differs_by_its_edits() {
    let (mut random, mut kinds, mut failures) = (Rng::with_seed(19), BTreeSet::new(), 0);
    for (_, (_, rules)) in iproduct!(0..120, RULE_SETS) {
        let board = random_board(&mut random, 5, &["A", "B", "c", "7"]);
        let referee = Solver::new(rules).engine(Engine::Backtrack);
        let Ok(repair) = Solver::new(rules).repair(&board) else {
            failures += 1;
            continue;
        };
        assert_eq!(
            all_solutions(&referee, &repair.board),
            [repair.solution],
            "{board:?}"
        );
        assert_eq!(
            repair.edits.is_empty(),
            referee.solutions(&board).take(2).count() == 1
        );
        let ends = |board: &Board| {
            let of = |color| {
                board
                    .endpoints(color)
                    .map(|end| (board.label(color).to_owned(), end))
            };
            board.colors().flat_map(of).collect::<BTreeSet<_>>()
        };
        let (mut expected, mut walls) = (ends(&board), board.walls().count());
        for edit in repair.edits {
            kinds.extend(
                edit.to_string()
                    .split([' '])
                    .next()
                    .map(|verb| (verb.to_owned(), matches!(edit, Edit::AddWall { .. }))),
            );
            let shifts = match edit {
                Edit::Move {
                    label, from, to, ..
                } => vec![(label, Some(from), to)],
                Edit::Swap {
                    labels: [one, other],
                    cells: [here, there],
                    ..
                } => vec![(one, Some(here), there), (other, Some(there), here)],
                Edit::AddPair { label, ends, .. } => {
                    ends.map(|end| (label.clone(), None, end)).into()
                }
                _ => {
                    walls += 1;
                    Vec::new()
                }
            };
            for (label, from, to) in shifts {
                assert!(
                    from.is_none_or(|from| expected.remove(&(label.clone(), from)))
                        && expected.insert((label, to))
                );
            }
        }
        assert_eq!(
            (ends(&repair.board), repair.board.walls().count()),
            (expected, walls)
        );
    }
    assert_eq!(kinds.len(), 4, "{kinds:?}");
    // Some boards are past repair, such as one with a bridge on its edge that must be filled.
    assert!(failures < 120, "{failures}");
}

#[test]
fn a_moved_endpoint_is_mended_by_one_move() {
    let (solver, mut random) = (Solver::new(Rules::FLOW_FREE), Rng::with_seed(20));
    for board in solver
        .generate(&Request::new(9, 9))
        .unwrap()
        .take(10)
        .map(|puzzle| puzzle.unwrap().board)
    {
        let empty = board
            .cells()
            .filter(|&cell| board.tile(cell) == Tile::Empty)
            .collect_vec();
        let (from, to) = (
            board.endpoints(board.color("A").unwrap())[0],
            random.choice(empty).unwrap(),
        );
        let spoilt =
            BoardBuilder::from(&board).moved(9, 9, |cell| if cell == from { to } else { cell });
        assert!(matches!(
            solver.repair(&spoilt.build().unwrap()).unwrap().edits[..],
            [] | [Edit::Move { .. }]
        ));
    }
}

#[test]
fn the_puzzle_and_the_edits_go_their_own_ways_and_a_failure_loses_nothing() {
    let folder = Folder::new();
    let ran = folder.pipe("A.A.\nB..B", "repair - --covers_board").ends(0);
    assert_eq!(
        (&*ran.out, &*ran.err),
        (
            "4 2\nrules: covers_board\nA..A\nB..B\n",
            "standard input: moved A from [0,2] to [0,3]; proved unique\n"
        )
    );
    folder
        .run("repair example.txt --covers_board")
        .ends(0)
        .says("no edit is needed");
    folder
        .run("repair example.txt -o example.txt")
        .ends(2)
        .says("is an input");
    folder.write("kept.txt", "mine");
    folder
        .pipe("#A\nA.", "repair - --covers_board -o kept.txt")
        .ends(3)
        .says("no repair turned up");
    assert_eq!(folder.read("kept.txt"), "mine");
}

#[test]
fn a_large_board_with_no_empty_cell_keeps_the_time_limit() {
    let pairs = (0..160 * 80)
        .map(|pair| format!("{0} {0}", pair + 1))
        .collect_vec();
    let board = pairs
        .chunks(80)
        .map(|row| row.join(" "))
        .join("\n")
        .replacen("1 1 2 2 ", "1 2 1 2 ", 1);
    let status = Folder::new()
        .pipe(&format!("160 160\n{board}"), "repair - --timeout 2")
        .status;
    assert!([0, 3].contains(&status));
}

#[test]
fn a_setter_is_told_what_is_poor_in_a_repair_and_which_puzzle_is_not_unique() {
    let folder = Folder::new();
    folder
        .pipe("A...A\n.....\n.....\n", "repair - --no_zigzag")
        .ends(0)
        .says("the ends of A stand side by side")
        .says("leaves cells empty");
    let good = folder.pipe("A.A.\nB..B", "repair - --rules both").ends(0);
    assert_eq!(good.err.lines().count(), 1, "{}", good.err);
    let week = folder.pipe("3 1\nA.A\n2 2\nA.\n.A\n", "unique -").ends(1);
    assert!(
        week.err.lines().count() == 1 && week.err.contains("#2: note: Not Unique"),
        "{}",
        week.err
    );
}
