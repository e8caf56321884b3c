//! `count`, `unique`, `hint` and `generate`.

use flowsat::generate::Request;
use flowsat::puzzle::{Tile, Tiling};
use flowsat::{Cell, Collection, Engine, Rules, Solver};
use itertools::iproduct;

use crate::boards::{RULE_SETS, all_solutions};
use crate::program::Folder;

#[test]
fn count_prints_one_number_a_puzzle() {
    let folder = Folder::new();
    assert_eq!(
        folder.pipe("ABAB", "count example.txt -").ends(1).out,
        "6\n0\n"
    );
    assert_eq!(
        folder.run("count example.txt --one_color B").ends(0).out,
        "53\n"
    );
}

#[test]
fn unique_gives_a_verdict_and_reports_a_loose_board() {
    let folder = Folder::new();
    let question = "Can be connected without covering the board";
    assert_eq!(
        folder.run("unique example.txt --covers_board").ends(0).out,
        format!("Unique\n{question}: yes\n")
    );
    assert_eq!(
        folder.pipe("A.A", "unique -").ends(0).out,
        format!("Unique\n{question}: no\n")
    );
    folder.pipe("ABAB", "unique -").ends(1).says("No Solutions");
    // One solution is tight, and the other has a U-turn.
    folder.pipe("AA\n..\nBB", "unique - --covers_board").ends(1);
    folder
        .pipe("A.BB\n.ACC", "unique - -f grid")
        .ends(1)
        .says("\n\n**..\n**..\nNot Unique: these two solutions differ in 4 cells");
}

#[test]
fn hint_reveals_checks_and_says_what_to_take_back() {
    let folder = Folder::new();
    let hint = |played: &str| {
        folder.pipe(
            &played.replace('/', "\n"),
            "hint example.txt --covers_board --played - -f grid",
        )
    };
    assert_eq!(
        folder
            .run("hint example.txt --covers_board --one_color A -f grid")
            .ends(0)
            .out,
        "....CA\n.C#.AA\n.B..#.\nAAAAAB\n"
    );
    hint("...cCA/.C#c../.B..#./Aaa..B")
        .ends(0)
        .says("Can Be Completed: next, Color 'A'");
    hint("...cCA/.C#c../.Bb.#./Aaa..B")
        .ends(1)
        .says("take back Color 'B'\n");
    hint("BBBCCA/BC#CAA/BBBB#B/AAAAAB").ends(0).says("Solved");
    hint("a...CA/.C#.../.B..#./A....B").ends(1).says("stray");
    folder.write(
        "open.txt",
        &format!("A.A......B\n{}.........B", "..........\n".repeat(8)),
    );
    let past_its_end = r#"{"paths":{"A":[[0,0],[1,0],[1,1],[1,2],[1,3]]}}"#;
    folder
        .pipe(past_its_end, "hint open.txt --no_zigzag --played -")
        .ends(1)
        .says("take back Color 'A'");
    let art = folder.run("hint example.txt --covers_board").out;
    hint(&art).ends(0).says("Can Be Completed");
}

#[test]
fn generated_boards_are_unique_by_backtracking() {
    let folder = Folder::new();
    let kinds = [
        "5x5",
        "6x5 --bridges 1",
        "6x5 --walls 4 --holes 2",
        "5x5 --warps 2",
        "5x4 --hexes",
        "6x6 --colors 6",
    ];
    for (kind, (_, rules)) in iproduct!(kinds, RULE_SETS) {
        let flags = rules
            .to_string()
            .replace("none", "")
            .replace("covers", "--covers")
            .replace("no_", "--no_");
        let out = folder
            .run(&format!(
                "generate --size {kind} --count 3 --seed 3 {flags}"
            ))
            .ends(0)
            .says("difficulty")
            .out;
        let boards = Collection::read(out.as_bytes(), None).unwrap();
        assert_eq!(boards.len(), 3);
        for board in boards.boards().map(Result::unwrap) {
            let solutions = all_solutions(&Solver::new(rules).engine(Engine::Backtrack), &board);
            assert_eq!(solutions.len(), 1, "{kind} {flags}\n{out}");
            assert!(
                board.check(Rules::FLOW_FREE, &solutions[0]).is_empty()
                    && solutions[0].paths().all(|(_, path)| path.len() >= 4)
            );
            assert_eq!(
                board.cells().any(|cell| board.tile(cell) == Tile::Bridge),
                kind.contains("bridges")
            );
            assert!(!kind.contains("colors") || board.colors().len() == 6);
        }
    }
}

#[test]
fn every_warp_of_a_generated_puzzle_is_used() {
    for (tiling, bridges, warps) in [
        (Tiling::Square, 0, 1),
        (Tiling::Square, 2, 5),
        (Tiling::Hex, 0, 3),
        (Tiling::Square, 0, 15),
    ] {
        let (mut request, solver) = (Request::new(8, 8), Solver::new(Rules::FLOW_FREE));
        (request.tiling, request.bridges, request.warps) = (tiling, bridges, warps);
        for board in solver
            .generate(&request)
            .unwrap()
            .take(10)
            .map(|puzzle| puzzle.unwrap().board)
        {
            let solution = solver.solve(&board).unwrap().unwrap();
            let leaps = |pair: &&[Cell]| {
                pair[0]
                    .row
                    .abs_diff(pair[1].row)
                    .max(pair[0].column.abs_diff(pair[1].column))
                    > 1
            };
            assert_eq!(
                solution
                    .paths()
                    .flat_map(|(_, path)| path.windows(2))
                    .filter(leaps)
                    .count(),
                warps
            );
        }
    }
}

#[test]
fn generating_repeats_on_any_number_of_threads_and_keeps_to_a_grade() {
    let folder = Folder::new();
    let generate = |more| {
        folder
            .run(&format!("generate --size 10x10 --count 4 --covers_board --no_zigzag --difficulty hard {more}"))
            .ends(0)
    };
    assert_eq!(generate("--jobs 1").out, generate("--jobs 3").out);
    assert_ne!(generate("--seed 1").out, generate("--seed 2").out);
    assert_eq!(generate("").err.matches("difficulty hard").count(), 4);
    folder
        .run("generate --size 6x6 --rules both --difficulty medium")
        .ends(0);
}

#[test]
fn an_impossible_request_ends_with_a_reason() {
    let folder = Folder::new();
    folder
        .run("generate --size 4x4 --colors 9")
        .ends(2)
        .says("do not fit");
    folder
        .run("generate --size 3x3 --count 60")
        .ends(3)
        .says("already made");
    folder
        .run("generate --size 2x9 --bridges 1")
        .ends(2)
        .says("at most 0 bridges");
    folder
        .run("generate --size 5x5 --bridges 1 --colors 1")
        .ends(2)
        .says("two colours");
    folder
        .run("generate --size 5x5 --colors 1 --count 1000")
        .ends(3)
        .says("no such puzzle turned up");
}

#[test]
fn boards_with_no_solution_or_several_are_proved_so_and_not_cheaply() {
    let folder = Folder::new();
    for rules in [
        "",
        "--covers_board",
        "--no_zigzag",
        "--covers_board --no_zigzag",
    ] {
        let counts = |solutions: &str| {
            folder
                .run(&format!(
                    "generate --size 7x7 --count 4 --solutions {solutions} {rules} -o made.txt"
                ))
                .ends(0);
            folder
                .run(&format!("count made.txt {rules}"))
                .out
                .lines()
                .map(|count| count.parse().unwrap())
                .collect::<Vec<u64>>()
        };
        assert_eq!(
            counts("several").iter().filter(|&&count| count > 1).count(),
            4,
            "{rules}"
        );
        assert_eq!(counts("none"), [0; 4], "{rules}");
        let stats = folder.run(&format!("made.txt {rules} --stats")).ends(1).err;
        assert!(
            ["parity", "cross", "cut-off", "bottleneck", "unusable"]
                .iter()
                .all(|argument| !stats.contains(argument)),
            "{rules}: {stats}"
        );
    }
}
