//! Exports, held against solvers and a proof checker that know nothing else.

use std::collections::BTreeSet;

use fastrand::Rng;
use flowsat::{Board, CnfForm, ColorCode, Export, MatrixKind, Rules, Solver};
use itertools::{Itertools, iproduct};
use varisat::{ExtendFormula, Lit};

use crate::boards::{RULE_SETS, board_of, cases, project_file, random_board, read};
use crate::program::{Folder, is_installed};

fn export(board: &Board, rules: Rules, export: Export) -> String {
    let mut file = Vec::new();
    Solver::new(rules).export(board, export, &mut file).unwrap();
    String::from_utf8(file).unwrap()
}

fn numbers(line: &str) -> Vec<isize> {
    line.split(' ')
        .map(|word| word.parse().unwrap())
        .take_while(|&number| number != 0)
        .collect()
}

fn clauses(dimacs: &str) -> Vec<Vec<isize>> {
    dimacs
        .lines()
        .filter(|line| !line.starts_with(['c', 'p']))
        .map(numbers)
        .collect()
}

/// The models, projected on the `c p show` line. varisat's parser checks the counts in the header.
fn projected_models(dimacs: &str) -> impl Iterator<Item = Vec<Lit>> + use<> {
    assert!(
        clauses(dimacs)
            .iter()
            .all(|clause| clause.iter().map(|literal| literal.abs()).all_unique())
    );
    let shown = numbers(
        dimacs
            .lines()
            .find_map(|line| line.strip_prefix("c p show "))
            .unwrap(),
    );
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(dimacs.as_bytes()).unwrap();
    std::iter::from_fn(move || {
        let model = solver.solve().unwrap().then(|| solver.model().unwrap())?;
        let projected = model
            .iter()
            .filter(|literal| shown.contains(&literal.var().to_dimacs()));
        solver.add_clause(&projected.map(|&literal| !literal).collect_vec());
        Some(model)
    })
}

fn text_of(model: &[Lit]) -> String {
    model.iter().map(|literal| literal.to_dimacs()).join(" ")
}

/// Each exact cover of a DLX1 file, as the lines of its options.
fn covers(dlx: &str) -> impl Iterator<Item = Vec<String>> + use<> {
    let mut lines = dlx.lines().filter(|line| !line.starts_with('|'));
    let header = lines.next().unwrap();
    let names = header.split(' ').filter(|&name| name != "|").collect_vec();
    assert!(
        names.iter().all_unique()
            && names.iter().all(|name| (1..=8).contains(&name.len()))
            && dlx.ends_with('\n')
    );
    let primary = header.split(" | ").next().unwrap().split(' ').count();
    let mut solver = dlx_rs::Solver::new_optional(primary, names.len() - primary);
    for line in lines.chain([""]) {
        let items = line
            .split_whitespace()
            .map(|item| 1 + names.iter().position(|&name| name == item).unwrap());
        solver.add_option(line.to_owned(), &items.collect_vec());
    }
    solver
}

#[test]
fn projected_models_and_covers_are_the_recorded_solutions() {
    for (case, (field, rules)) in iproduct!(&cases("counts"), RULE_SETS) {
        let board = board_of(case);
        assert_eq!(
            projected_models(&export(&board, rules, Export::Dimacs(CnfForm::default()))).count(),
            case[field],
            "{field} {case}"
        );
        if case["any"].as_u64() < Some(50) {
            assert_eq!(
                covers(&export(&board, rules, Export::Dlx(Some(MatrixKind::Paths)))).count(),
                case[field],
                "{field} {case}"
            );
        }
    }
}

#[test]
fn both_colour_codes_are_exact_on_every_kind_of_board() {
    let mut random = Rng::with_seed(19);
    for _ in 0..120 {
        let board = random_board(&mut random, 4, &["A", "B", "C"]);
        for ((_, rules), colors) in iproduct!(RULE_SETS, [ColorCode::Binary, ColorCode::OneHot]) {
            let mut form = CnfForm::default();
            form.colors = colors;
            let file = export(&board, rules, Export::Dimacs(form));
            let expected = Solver::new(rules)
                .count(&board)
                .unwrap()
                .to_u128()
                .unwrap()
                .min(60);
            assert_eq!(
                projected_models(&file).take(60).count() as u128,
                expected,
                "{file}"
            );
        }
    }
}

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
        .pipe("UNSAT", "decode example.txt - --tight")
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
    folder.write("none.txt", "ABAB");
    folder.run("export none.txt -o none.cnf").ends(0);
    folder
        .pipe("s UNSATISFIABLE", "decode none.cnf -")
        .ends(1)
        .says("No Solutions");
}

/// These files are never made again: they stand for what users have stored.
#[test]
fn stored_exports_of_version_1_still_decode() {
    for name in ["binary.cnf", "one-hot-tight.cnf", "paths.dlx", "tiles.dlx"] {
        let path = project_file(&format!("tests/stored/v1-{name}"))
            .display()
            .to_string();
        let ran = Folder::new()
            .run(&format!("decode '{path}' '{path}.answer' -f grid"))
            .ends(0);
        assert_eq!(ran.out, read("tests/stored/v1-solution.txt"), "{name}");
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
        .run("open.txt --timeout 0.5 --solver 'sh -c \"sleep 600 & echo $! > pid; wait\"'")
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

/// Whether unit propagation derives each clause of `proof` in turn, ending in the empty one.
fn is_refutation(dimacs: &str, proof: &str) -> bool {
    let mut known = clauses(dimacs);
    for lemma in proof
        .lines()
        .filter(|line| !line.starts_with('d'))
        .map(numbers)
    {
        let mut assigned: BTreeSet<isize> = lemma.iter().map(|literal| -literal).collect();
        'propagation: loop {
            let before = assigned.len();
            for clause in &known {
                match clause
                    .iter()
                    .filter(|&literal| !assigned.contains(&-literal))
                    .at_most_one()
                    .map(Option::<&isize>::copied)
                    .ok()
                {
                    Some(None) => break 'propagation,
                    unit => assigned.extend(unit.flatten()),
                }
            }
            if assigned.len() == before {
                return false;
            }
        }
        if lemma.is_empty() {
            return true;
        }
        known.push(lemma);
    }
    false
}

#[test]
fn a_checker_accepts_proofs_and_rejects_damaged_ones() {
    let folder = Folder::new();
    for (board, flags, needs_lemmas) in [
        ("A..B\n....\n....\nB..A", "", true),
        ("A...\n....\n....\n...A", "--covers_board", true),
        ("ABAB", "", false),
    ] {
        folder.write("board.txt", board);
        folder
            .run(&format!("board.txt {flags} --proof proof"))
            .ends(1)
            .says("No Solutions");
        let (formula, proof) = (folder.read("proof.cnf"), folder.read("proof"));
        assert_eq!(
            formula,
            folder.run(&format!("export board.txt {flags}")).out
        );
        assert!(is_refutation(&formula, &proof), "{board}");
        let damaged = proof.lines().skip(proof.lines().count() * 3 / 4).join("\n");
        assert_eq!(is_refutation(&formula, &damaged), !needs_lemmas, "{board}");
    }
    folder.run("board.txt --proof same -o same.cnf").ends(2);
    folder
        .run("example.txt --proof none")
        .ends(0)
        .says("no proof was written");
    assert!(!folder.path("none").exists());
}
