//! Exports, held against solvers and a proof checker that know nothing else.

use fastrand::Rng;
use flowsat::export::{ColorCode, DecodeError, MatrixKind};
use flowsat::{Board, CnfForm, Export, Formula, Rules, Solver};
use itertools::{Itertools, iproduct};

use crate::boards::{RULE_SETS, board_of, cases, random_board};
use crate::checkers::{colored_covers, covers, projected_models};
use crate::program::Folder;

pub fn form(change: fn(&mut CnfForm)) -> CnfForm {
    let mut form = CnfForm::default();
    change(&mut form);
    form
}

pub fn export(board: &Board, rules: Rules, export: Export) -> String {
    let mut file = Vec::new();
    Solver::new(rules).export(board, export, &mut file).unwrap();
    String::from_utf8(file).unwrap()
}

#[test]
fn projected_models_and_covers_are_the_recorded_solutions() {
    for (case, (field, rules)) in iproduct!(&cases("counts"), RULE_SETS) {
        let board = board_of(case);
        // Under both rules a tight formula loses nothing.
        let forms = [
            form(|_| ()),
            form(|form| form.unguided = true),
            form(|form| form.colors = ColorCode::OneHot),
            form(|form| form.tight = true),
        ];
        for form in forms
            .into_iter()
            .filter(|form| !form.tight || rules == Rules::FLOW_FREE)
        {
            assert_eq!(
                projected_models(&export(&board, rules, Export::Dimacs(form))).count(),
                case[field],
                "{field} {form:?} {case}"
            );
        }
        let solver = Solver::new(rules);
        let models_of = |cube: &Formula| {
            let mut file = Vec::new();
            solver.export(&board, cube, &mut file).unwrap();
            projected_models(&String::from_utf8(file).unwrap()).count()
        };
        let cubes = solver.split(&board, &Formula::default(), 5).unwrap();
        assert!(
            cubes.len() <= 5 && cubes.iter().map(models_of).sum::<usize>() == case[field],
            "{field} {case}"
        );
        let file = export(&board, rules, Export::Dlx2);
        let tilings = colored_covers(&file);
        let solutions = tilings.iter().filter_map(|cover| {
            match solver.decode(&board, Export::Dlx2, cover.join("\n")) {
                Err(DecodeError::Loop(_)) => None,
                other => other.unwrap(),
            }
        });
        assert_eq!(solutions.unique().count(), case[field], "{field} {case}");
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
fn a_tight_formula_is_called_complete_just_where_it_is() {
    let mut random = Rng::with_seed(29);
    for _ in 0..150 {
        let board = random_board(&mut random, 5, &["A", "B", "C"]);
        for (_, rules) in RULE_SETS {
            let (solver, kind) = (
                Solver::new(rules),
                Export::Dimacs(form(|form| form.tight = true)),
            );
            let (file, is_complete) = (
                export(&board, rules, kind),
                rules != Rules::NUMBERLINK.covering(true),
            );
            assert_eq!(
                [
                    !file.contains("NOT EXACT"),
                    !matches!(
                        solver.decode(&board, kind, "UNSAT"),
                        Err(flowsat::export::DecodeError::Solve(_))
                    )
                ],
                [is_complete; 2]
            );
            assert!(
                !is_complete
                    || projected_models(&file).next().is_some()
                        == solver.solve(&board).unwrap().is_some(),
                "{file}"
            );
        }
    }
}

#[test]
fn what_knuths_programs_cannot_take_is_not_written() {
    let folder = Folder::new();
    for (side, kind, limit) in [
        (71, "dlx2", "5041 options in a cover, and DLX2 takes 5000"),
        (101, "dlx", "10201 options in a cover, and DLX1 takes 10000"),
    ] {
        folder.write("open.txt", &crate::boards::open_board(side));
        assert_eq!(
            folder
                .run(&format!("export open.txt --to {kind}"))
                .ends(3)
                .says(limit)
                .out,
            ""
        );
    }
    // More colours than there are characters for them.
    folder.write(
        "many.txt",
        &(10..80)
            .map(|label| format!("{label} . {label}\n"))
            .join(""),
    );
    let file = folder
        .run("export many.txt --to dlx2 --covers_board")
        .ends(0)
        .out;
    assert_eq!(colored_covers(&file).len(), 1);
}

#[test]
fn comments_are_short_and_the_map_names_each_edge() {
    let folder = Folder::new();
    folder.write("wide.txt", &format!("10{} 11 11 10", " .".repeat(2000)));
    folder.run("export wide.txt --map -o wide.cnf").ends(0);
    let file = folder.read("wide.cnf");
    assert!(
        file.lines().all(|line| line.len() < 1000)
            && file.contains("\nc t pmc\np cnf ")
            && file.contains("\nc edge 2003 [0,2002] [0,2003]\n")
    );
    folder
        .pipe("UNSAT", "decode wide.cnf - -f grid")
        .ends(1)
        .says(&folder.read("wide.txt"));
}
