//! The answers of other solvers to an export.

use itertools::{Itertools, iproduct};

use crate::boards::{project_file, read};
use crate::checkers::{colored_covers, covers, projected_models, text_of};
use crate::program::{Folder, is_installed};

#[test]
fn models_decode_in_every_form_even_partial() {
    let folder = Folder::new();
    let expected = read("tests/cases/example.covers.out");
    for flags in ["", "--colors one-hot", "--tight --allow_loops"] {
        folder
            .run(&format!(
                "export example.txt --to dimacs --covers_board {flags} -o a.cnf"
            ))
            .ends(0);
        let model = projected_models(&folder.read("a.cnf")).next().unwrap();
        let edges = &model[..38];
        let unused = edges
            .iter()
            .copied()
            .filter(|literal| literal.is_negative())
            .collect_vec();
        for answer in [
            format!("c x\ns SATISFIABLE\nv {} 0\n", text_of(&model)),
            format!("SAT\n{} 0\n", text_of(edges)),
            text_of(&unused),
        ] {
            assert_eq!(folder.pipe(&answer, "decode a.cnf -").ends(0).out, expected);
            assert_eq!(
                folder
                    .pipe(
                        &answer,
                        &format!("decode example.txt - --covers_board {flags}")
                    )
                    .ends(0)
                    .out,
                expected
            );
        }
    }
    for matrix in ["paths", "tiles"] {
        let file = folder
            .run(&format!(
                "export example.txt --to dlx --covers_board --matrix {matrix}"
            ))
            .ends(0)
            .out;
        folder.write("a.dlx", &file);
        let cover = covers(&file).next().unwrap();
        let options = file
            .lines()
            .filter(|line| !line.starts_with('|'))
            .collect_vec();
        let by_number = cover
            .iter()
            .map(|line| options.iter().position(|option| option == line).unwrap())
            .join(" ");
        let as_knuth_prints = format!(
            "1:\n{}Altogether 1 solution",
            cover
                .iter()
                .map(|line| format!(" {} (1 of 2)\n", line.split(' ').rev().join(" ")))
                .join("")
        );
        for answer in [by_number, as_knuth_prints] {
            assert_eq!(folder.pipe(&answer, "decode a.dlx -").ends(0).out, expected);
        }
        folder
            .pipe(&cover[1..].join("\n"), "decode a.dlx -")
            .ends(2)
            .says("0 times");
    }
}

#[test]
fn a_bad_model_gets_an_explanation_and_no_drawing() {
    let folder = Folder::new();
    folder.write("ring.txt", "AA\nBB\n..\n..");
    folder
        .run("export ring.txt --covers_board --allow_loops -o loose.cnf")
        .ends(0);
    let ran = projected_models(&folder.read("loose.cnf"))
        .map(|model| folder.pipe(&text_of(&model), "decode loose.cnf -"))
        .collect_vec();
    assert_eq!(
        ran.iter()
            .map(|ran| (
                ran.status,
                ran.out.is_empty(),
                ran.err.contains("detached loop")
            ))
            .sorted()
            .collect_vec(),
        [(0, false, false), (1, true, true)]
    );
    folder
        .pipe("v 1 2 99999 0", "decode example.txt -")
        .ends(2)
        .says("variable 99999");
    assert_eq!(
        folder
            .pipe("1 2 3 4 5 6", "decode example.txt -")
            .ends(2)
            .says("falsifies a clause")
            .out,
        ""
    );
    folder
        .pipe("UNSAT", "decode loose.cnf - --no_zigzag")
        .ends(2)
        .says("other rules");
    folder
        .pipe("UNSAT", "decode example.txt - --tight --covers_board")
        .ends(3)
        .says("Not Decided");
    for reply in ["s UNKNOWN", "c UNKNOWN", "timeout"] {
        folder
            .pipe(reply, "decode example.txt -")
            .ends(3)
            .says("Not Decided");
    }
    folder
        .pipe(
            "TIMEOUT!\nAltogether 0 solutions, 9+4 mems.",
            "decode example.txt - --to dlx",
        )
        .ends(3)
        .says("Not Decided");
    folder.write("cube.cnf", &(folder.read("loose.cnf") + "-1 0\n"));
    folder
        .pipe("UNSAT", "decode cube.cnf -")
        .ends(3)
        .says("has been changed");
    for file in ["loose.cnf", "example.txt"] {
        folder
            .pipe("UNSAT", &format!("decode {file} -"))
            .ends(2)
            .says("flowsat finds one");
    }
    folder.write("none.txt", "ABAB");
    folder.run("export none.txt -o none.cnf").ends(0);
    folder
        .pipe("s UNSATISFIABLE", "decode none.cnf -")
        .ends(1)
        .says("No Solutions");
}

/// These files are never made again: they stand for what users have stored.
#[test]
fn stored_exports_still_decode() {
    let first = read("tests/stored/v1-solution.txt");
    for (name, solution) in [
        ("v1-binary.cnf", first.as_str()),
        ("v1-one-hot-tight.cnf", &first),
        ("v1-paths.dlx", &first),
        ("v1-tiles.dlx", &first),
        ("v2-guided.cnf", "BBBCCA\nBC#CAA\nBBBB#B\nAAAAAB\n"),
        ("v3-deciding.cnf", "BBBCCA\nBC#CAA\nBBBB#B\nAAAAAB\n"),
        ("v3-cubes.icnf", "BBBCCA\nBC#CAA\nBBBB#B\nAAAAAB\n"),
        ("v3-shortest.wcnf", ".CCCCA\n.C#.AA\n.BBB#B\nAAAAAB\n"),
    ] {
        let path = project_file(&format!("tests/stored/{name}"))
            .display()
            .to_string();
        let ran = Folder::new()
            .run(&format!("decode '{path}' '{path}.answer' -f grid"))
            .ends(0);
        assert_eq!(ran.out, solution, "{name}");
    }
}

#[test]
fn real_solvers_make_the_round_trip() {
    let folder = Folder::new();
    let boards = [
        "bridges-9x9.txt",
        "hexes-8x7.txt",
        "warps-7x7.txt",
        "plain-14x14.txt",
    ];
    for (solver, board) in iproduct!(
        ["cadical", "minisat"]
            .into_iter()
            .filter(|solver| is_installed(solver)),
        boards
    ) {
        folder.write("board.txt", &read(&format!("puzzles/{board}")));
        let expected = folder.run("board.txt --covers_board --no_zigzag").out;
        folder
            .run("export board.txt --covers_board --no_zigzag -o a.cnf")
            .ends(0);
        let arguments = if solver == "cadical" {
            "a.cnf -w model"
        } else {
            "a.cnf model"
        };
        assert_eq!(
            folder
                .command(solver, arguments)
                .output()
                .unwrap()
                .status
                .code(),
            Some(10)
        );
        assert_eq!(
            folder.run("decode a.cnf model").ends(0).out,
            expected,
            "{solver} {board}"
        );
        assert_eq!(
            folder
                .run(&format!(
                    "board.txt --covers_board --no_zigzag --solver {solver}"
                ))
                .ends(0)
                .out,
            expected
        );
        folder
            .run(&format!("example.txt --all_solutions --solver {solver}"))
            .ends(0)
            .says("Found 6 ");
    }
}

#[cfg(unix)]
#[test]
fn an_outside_solver_is_checked_and_stopped() {
    let folder = Folder::new();
    folder.write("open.txt", &crate::boards::open_board(5));
    folder
        .run("open.txt --solver 'sh -c \"echo v -1 0\"'")
        .ends(4)
        .says("does not satisfy");
    folder
        .run("open.txt --solver 'sh -c \"echo s UNSATISFIABLE; exit 1\"'")
        .ends(3)
        .says("gave no answer");
    if is_installed("cadical") {
        folder
            .run("open.txt --solver 'sh -c \"cadical $0; test $? = 10 && exit 30 || exit 20\"'")
            .ends(0);
    }
    folder
        .run("open.txt --solver false")
        .ends(3)
        .says("gave no answer");
    folder
        .run("open.txt --solver no-such-solver")
        .ends(2)
        .says("cannot run");
    folder
        .run("open.txt --timeout 3 --solver 'sh -c \"sleep 600 & echo $! > pid; wait\"'")
        .ends(3);
    let is_running = || {
        let state = folder
            .command("ps", &format!("-o stat= -p {}", folder.read("pid")))
            .output()
            .unwrap()
            .stdout;
        !state.is_empty() && !state.trim_ascii().starts_with(b"Z")
    };
    assert!(
        (0..500).any(|_| !is_running()),
        "the solver's child is still running"
    );
}

#[test]
fn a_model_of_version_1_decodes_with_the_board_and_its_flags() {
    for name in ["binary.cnf", "one-hot-tight.cnf"] {
        let (folder, stored) = (Folder::new(), read(&format!("tests/stored/v1-{name}")));
        let after = |key: &'static str| {
            stored
                .lines()
                .filter_map(move |line| line.strip_prefix(key))
        };
        folder.write("board.txt", &after("c board ").join("\n"));
        let words = after("c rules ")
            .chain(after("c options "))
            .flat_map(|line| line.split(' '))
            .filter(|word| !["none", "binary"].contains(word));
        let flags = words
            .map(|word| {
                if word == "one-hot" {
                    "--colors one-hot".to_owned()
                } else {
                    format!("--{word}")
                }
            })
            .join(" ");
        let ran = folder.pipe(
            &read(&format!("tests/stored/v1-{name}.answer")),
            &format!("decode board.txt - {flags} -f grid"),
        );
        assert_eq!(ran.ends(0).out, read("tests/stored/v1-solution.txt"));
        folder.write("stored.cnf", &stored);
        let refuted = folder.pipe("UNSAT", &format!("decode stored.cnf - {flags}"));
        assert!(
            !refuted.out.contains("changed") && !refuted.err.contains("other rules"),
            "{refuted:?}"
        );
    }
}

#[test]
fn every_answer_that_a_solver_printed_is_shown() {
    let folder = Folder::new();
    folder.run("export example.txt -o a.cnf").ends(0);
    let list = projected_models(&folder.read("a.cnf"))
        .map(|model| format!("s SATISFIABLE\nv {} 0\n", text_of(&model)))
        .join("");
    let whole = folder
        .pipe(&format!("{list}s UNSATISFIABLE"), "decode a.cnf -")
        .ends(0)
        .out;
    folder
        .pipe(&whole, "verify example.txt - --all_solutions --strict")
        .ends(0);
    folder
        .pipe(&list, "decode a.cnf -")
        .ends(0)
        .says("Found 6 Solution(s) (partial list");
    folder
        .pipe(&list, "decode a.cnf - -f json")
        .ends(0)
        .says(r#""status":"solved","count":6,"partial":true"#);
    folder.run("export example.txt -o a.dlx2").ends(0);
    let file = folder.read("a.dlx2");
    let covers = colored_covers(&file);
    let printed = covers
        .iter()
        .enumerate()
        .map(|(index, cover)| format!("{}:\n {} (1 of 1)\n", index + 1, cover.join(" (1 of 2)\n ")))
        .join("");
    folder
        .pipe(&printed, "decode a.dlx2 -")
        .ends(0)
        .says("Found 6 Solution(s)");
    folder
        .pipe("", "decode a.dlx2 -")
        .ends(2)
        .says("m1 and 2>&1");
}
