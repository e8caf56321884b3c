//! `verify` and `cross-check`.

use std::io::Write;
use std::process::Command;

use fastrand::Rng;
use flowsat::PuzzleFormat;
use itertools::{Itertools, iproduct};

use crate::boards::random_board;
use crate::program::{FLOWSAT, Folder, student};

fn against(bug: &str) -> String {
    format!(
        "cross-check --engines backtrack --against {}",
        student(&format!("{bug} {{}}"))
    )
}

#[test]
fn a_correct_outside_solver_agrees() {
    let folder = Folder::new();
    folder
        .run(&format!("{} --random 40 --all_rules", against("none")))
        .ends(0)
        .says("No disagreement on 40 boards");
    folder
        .run(&format!("{} example.txt --limit 3", against("none")))
        .ends(0)
        .says("verdict only: solvable");
}

#[test]
fn each_planted_bug_is_caught_named_and_shrunk() {
    let bugs = [
        ("turn", "turns on a bridge at [", 6),
        ("cross", "crosses itself on a bridge at [", 9),
        ("loop", "leaves a detached loop at [", 8),
        ("twice", "a duplicate of answer 2", 6),
        ("drop", "1 answer(s) missing, such as:\n+---", 6),
    ];
    for (bug, name, most_cells) in bugs {
        let ran = Folder::new()
            .run(&format!("{} --random 300", against(bug)))
            .ends(4)
            .says(name);
        let smallest = ran
            .out
            .split("The smallest board that shows it:\n")
            .nth(1)
            .unwrap()
            .split("\n\n")
            .next()
            .unwrap();
        assert!(
            smallest.parse::<flowsat::Board>().unwrap().cells().count() <= most_cells,
            "{}",
            ran.out
        );
        if cfg!(unix) {
            let again = Command::new("sh")
                .args(["-c", ran.out.lines().last().unwrap()])
                .output()
                .unwrap();
            assert!(
                again.status.code() == Some(4)
                    && String::from_utf8_lossy(&again.stdout).contains(name),
                "{}",
                ran.out
            );
        }
    }
}

#[test]
fn a_crash_or_a_hang_is_a_result() {
    let folder = Folder::new();
    folder
        .run(&format!("{} example.txt", against("crash")))
        .ends(4)
        .says("crashed (exit");
    folder
        .run(&format!("{} example.txt --timeout 0.5", against("hang")))
        .ends(3)
        .says("is cut off: time limit");
    folder.write("none.txt", "ABAB");
    let ending = |script: &str| {
        folder.run(&format!(
            "cross-check none.txt --engines auto --against 'sh -c \"{script}\"'"
        ))
    };
    if cfg!(unix) {
        ending("echo No Solutions; echo error: abort >&2; exit 1").ends(0);
        ending("echo No Solutions; kill -KILL $$")
            .ends(4)
            .says("crashed");
        ending("echo Not Decided; exit 3").ends(3).says("gave up");
        ending("echo Not Decided").ends(3).says("gave up");
        folder.write("none.txt", "AA");
        ending("echo AA; echo Found 1; exit 1")
            .ends(4)
            .says("crashed");
    }
    folder
        .run("cross-check example.txt --against 'no-such-program {}'")
        .ends(2)
        .says("cannot run no-such-program");
}

#[test]
fn all_engines_agree_on_random_boards() {
    Folder::new()
        .run("cross-check --random 60 --all_rules --seed 5 --limit 500")
        .ends(0)
        .says("No disagreement");
}

#[test]
fn verify_accepts_what_flowsat_prints() {
    let (folder, mut random) = (Folder::new(), Rng::with_seed(17));
    for _ in 0..40 {
        let board = random_board(
            &mut random,
            3,
            &["A", "a", "B", "7", "12", "4096", "-", "|"],
        );
        folder.write("board.txt", &board.to_text(PuzzleFormat::Native).unwrap());
        for (format, flags) in iproduct!(
            ["art", "grid", "json"],
            [
                "--covers_board",
                "--all_solutions",
                "--all_paths --no_zigzag"
            ]
        ) {
            let output = folder
                .run(&format!("board.txt {flags} -f {format}"))
                .out
                .replace('\n', "\r\n\r\n");
            let ran = folder.pipe(&output, &format!("verify board.txt - {flags}"));
            assert_eq!(
                ran.status,
                0,
                "{flags}\n{}{output}{ran:?}",
                folder.read("board.txt")
            );
        }
    }
}

#[test]
fn verify_keeps_each_answer_of_a_batch_with_its_board() {
    let (folder, mut random) = (Folder::new(), Rng::with_seed(23));
    let boards =
        (0..300).map(|_| random_board(&mut random, 5, &["A", "B", "C", "D", "E", "F", "G"]));
    folder.write(
        "boards.txt",
        &boards
            .map(|board| board.to_text(PuzzleFormat::Native).unwrap())
            .join("\n"),
    );
    for (format, flags) in iproduct!(
        ["art", "grid", "json"],
        ["", "--covers_board", "--all_solutions"]
    ) {
        let output = folder
            .run(&format!("boards.txt {flags} --no_zigzag -f {format}"))
            .out;
        let ran = folder.pipe(&output, &format!("verify boards.txt - --no_zigzag {flags}"));
        assert_eq!(
            ran.out.matches(": Valid").count(),
            300,
            "{format} {flags}\n{ran:?}"
        );
    }
    folder.write(
        "boards.txt",
        "3 1\nA.A\n4 1\nBCBC\n3 1\nD.D\n4 1\nEFEF\n3 1\nG.G",
    );
    let terse =
        "AAA\nNo Solutions\nDDD\nthinking\nFound 1 Solution(s)\nEFEF\nthinking\nNo Solutions\nGGG";
    folder.pipe(terse, "verify boards.txt -").ends(0);
}

#[test]
fn verify_names_the_rule_that_a_grid_breaks() {
    let folder = Folder::new();
    let faults = [
        (
            "A..A",
            "AA.A",
            "",
            "A does not join its endpoints: it stops at [0,1]",
        ),
        (
            ".A./A#./...",
            ".A./A#./...",
            "",
            "A turns on a bridge at [1,1]",
        ),
        (
            ".A./A#./...",
            ".A./A#A/.AA",
            "",
            "A crosses itself on a bridge at [1,1]",
        ),
        (
            "AA/BB/../..",
            "AA/BB/AA/AA",
            "",
            "A leaves a detached loop at [2,0]",
        ),
        (
            "AA/..",
            "AA/AA",
            "--no_zigzag",
            "A runs beside itself (a zigzag) at [0,0]",
        ),
        (
            "AA/..",
            "AA/..",
            "--covers_board",
            "a cell is not covered at [1,0]",
        ),
        (
            "A.A/...",
            "AAA/.A.",
            "",
            "A has a stray piece apart from its path at [1,1]",
        ),
        (
            "A.A",
            "{\"paths\":{\"A\":[[0,0],[0,1],[0,2]]}}/No Solutions",
            "",
            "says 0, but 1 are listed",
        ),
        ("A.A", "No Solutions", "", "missing, such as"),
    ];
    for (board, answer, flags, fault) in faults {
        folder.write("board.txt", &board.replace('/', "\n"));
        folder
            .pipe(
                &answer.replace('/', "\n"),
                &format!("verify board.txt - {flags}"),
            )
            .ends(1)
            .says(fault);
    }
    folder.write("board.txt", "A.A\nB.B");
    folder
        .pipe("AAA\nBBB\n\nAXA\nBBB", "verify board.txt -")
        .ends(2)
        .says("answer 2: cannot be read: [0,1] has \"X\"");
    folder
        .pipe("hello", "verify example.txt -")
        .ends(2)
        .says("neither a drawing");
}

#[test]
fn verify_finds_what_is_wrong_with_a_list() {
    let folder = Folder::new();
    for format in ["art", "grid"] {
        let list = folder
            .run(&format!("example.txt --all_solutions -f {format}"))
            .out;
        let (first, rest) = list.split_once("\n\n").unwrap();
        let verify = |text: &str| {
            folder
                .pipe(text, "verify example.txt - --all_solutions")
                .ends(1)
        };
        verify(rest)
            .says("1 answer(s) missing")
            .says("says 6, but 5 are listed");
        verify(&format!("{first}\n\n{list}")).says("answer 2: a duplicate of answer 1");
        verify(&list.replace("Found 6 Solution(s)", "")).says("no closing line");
    }
}

#[test]
fn two_solutions_may_share_a_grid() {
    let folder = Folder::new();
    folder.write("board.txt", "A..\n...\n..A");
    let grid = "AAA\nAAA\nAAA\n\n";
    let verify = |times| {
        folder.pipe(
            &format!("{}Found {times} Solution(s)", grid.repeat(times)),
            "verify board.txt - --all_solutions --covers_board",
        )
    };
    verify(1).ends(1).says("1 answer(s) missing");
    verify(2).ends(0);
    verify(3).ends(1).says("answer 3: a duplicate");
}

#[test]
fn a_program_that_was_not_checked_does_not_pass() {
    let folder = Folder::new();
    for boards in ["example.txt --limit 3", "--random 5 --limit 0"] {
        folder
            .run(&format!(
                "cross-check {boards} --against false --modes all_solutions"
            ))
            .ends(3)
            .says("longer than --limit");
    }
    folder.write("two.txt", "A.A\n\nA..\n...\n..A");
    folder
        .run(&format!(
            "{} two.txt --modes all_solutions --limit 2 -k",
            against("none")
        ))
        .ends(3)
        .says("on 1 board(s)");
    for command in [
        "cross-check - --against false",
        "verify - example.txt",
        "unique -",
    ] {
        let mut child = folder.command(FLOWSAT, command).spawn().unwrap();
        drop(child.stdout.take());
        child
            .stdin
            .take()
            .unwrap()
            .write_all(folder.read("example.txt").as_bytes())
            .unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(3), "{command}");
    }
}

#[cfg(unix)]
#[test]
fn a_default_that_may_be_the_cause_is_named() {
    let folder = Folder::new();
    let check = |options: &str, script: &str| {
        folder.write("run.sh", &script.replace("flowsat", FLOWSAT));
        folder
            .run(&format!(
                "cross-check --random 60 --engines auto --against 'sh run.sh {{}}' {options}"
            ))
            .ends(4)
    };
    check("", "flowsat $1").says("give --no-flags");
    check("--no-flags", "! grep -q '#' $1 && flowsat $1").says("give --kinds plain");
    check("--no-flags", "flowsat $1 --rules both").says("no rule is in force");
    let told = check(
        "--no-flags --kinds plain --covers_board",
        "echo No Solutions",
    );
    assert_eq!(told.err, "");
}
