//! Proofs, exclusions and cubes: everything that ends in "there is none".

use fastrand::Rng;
use flowsat::{Formula, Solver};
use itertools::{Itertools, iproduct};

use crate::boards::{RULE_SETS, random_board, read};
use crate::checkers::{is_refutation, projected_models, text_of};
use crate::program::{Folder, is_installed};

const CROSSED: &str = "A..B\n....\n....\nB..A";

#[test]
fn a_checker_accepts_proofs_and_rejects_damaged_ones() {
    let folder = Folder::new();
    let (example, plain) = (read("puzzles/example.txt"), read("puzzles/plain-5x5.txt"));
    let claims = [
        (CROSSED, "board.txt", 1, "lemma: without cover"),
        (CROSSED, "board.txt --unguided", 1, "c exact"),
        (
            CROSSED,
            "board.txt --covers_board",
            1,
            "a tight connection is asked for too",
        ),
        (
            "A...\n....\n....\n...A",
            "board.txt --covers_board",
            1,
            "c deciding",
        ),
        (&example, "unique board.txt --covers_board", 0, "c exclude"),
        (
            &plain,
            "unique board.txt",
            0,
            "cannot end in an excluded solution",
        ),
        (
            &plain,
            "unique board.txt --covers_board --no_zigzag",
            0,
            "lemma: under both rules",
        ),
    ];
    let solvers = ["", "--solver cadical"]
        .into_iter()
        .filter(|solver| solver.is_empty() || is_installed("cadical"));
    let mut damage_noticed = 0;
    for (solver, (board, command, status, lemma)) in iproduct!(solvers, &claims) {
        folder.write("board.txt", board);
        folder
            .run(&format!("{command} {solver} --proof proof"))
            .ends(*status)
            .says("wrote the proof");
        let (formula, proof) = (folder.read("proof.cnf"), folder.read("proof"));
        assert!(
            formula.contains(lemma) && is_refutation(&formula, &proof),
            "{command} {solver}\n{formula}"
        );
        if *status == 1 && !command.contains("--unguided") {
            assert_eq!(
                folder.run(&format!("export {command} --for deciding")).out,
                formula
            );
        }
        folder
            .pipe("UNSAT", "decode proof.cnf -")
            .ends(1)
            .says(if *status == 0 {
                "No Other Solutions"
            } else {
                "No Solutions"
            });
        let needs_lemmas = !is_refutation(&formula, "0");
        damage_noticed += usize::from(
            needs_lemmas
                && !is_refutation(
                    &formula,
                    &proof.lines().skip(proof.lines().count() * 3 / 4).join("\n"),
                ),
        );
    }
    assert!(damage_noticed >= 3);
    folder.run("board.txt --proof same -o same.cnf").ends(2);
    folder.write("mine.cnf", "mine");
    folder
        .run("board.txt --proof mine")
        .ends(2)
        .says("would replace mine.cnf");
    assert_eq!(folder.read("mine.cnf"), "mine");
    folder
        .run("example.txt --proof none")
        .ends(0)
        .says("no proof was written");
    folder
        .run("unique example.txt --proof none")
        .ends(1)
        .says("no proof was written");
    folder.write("board.txt", CROSSED);
    if cfg!(unix) {
        folder
            .run("board.txt --proof none --solver 'sh -c \"echo UNSAT\"'")
            .ends(2)
            .says("wrote none");
    }
    assert!(!folder.path("none").exists() && !folder.path("none.cnf").exists());
}

#[test]
fn a_proof_is_found_for_every_true_claim_and_for_no_false_one() {
    let mut random = Rng::with_seed(31);
    let mut proved = [0; 2];
    for _ in 0..250 {
        let board = random_board(&mut random, 4, &["A", "B", "C", "D"]);
        for (_, rules) in RULE_SETS {
            let solver = Solver::new(rules);
            let all: Vec<_> = solver.solutions(&board).take(3).try_collect().unwrap();
            for known in (0..=all.len().min(1)).map(|count| &all[..count]) {
                let mut question = Formula::default();
                question.excluded = known.to_vec();
                let proof = solver.prove(&board, &question, || Ok(Vec::new()));
                assert_eq!(
                    proof.is_ok(),
                    known.len() == all.len(),
                    "{rules}\n{}",
                    board.to_simplest_text()
                );
                proved[known.len()] += usize::from(proof.is_ok());
            }
        }
    }
    assert!(proved.iter().all(|&count| count > 30), "{proved:?}");
}

#[test]
fn an_excluded_answer_is_the_one_model_fewer() {
    let folder = Folder::new();
    for format in ["art", "grid", "json"] {
        folder
            .run(&format!("example.txt --covers_board -f {format} -o answer"))
            .ends(0);
        assert_eq!(
            projected_models(
                &folder
                    .run("export example.txt --exclude answer")
                    .ends(0)
                    .out
            )
            .count(),
            5
        );
    }
    folder
        .run("export example.txt --exclude answer --covers_board --tight -o loose.cnf")
        .ends(0);
    folder.pipe("UNSAT", "decode loose.cnf -").ends(3);
    for (format, more) in [("art", ""), ("json", ""), ("art", "--limit 4")] {
        folder
            .run(&format!(
                "example.txt --all_solutions {more} -f {format} -o list"
            ))
            .ends(0);
        folder
            .run("export example.txt --exclude list -o rest.cnf")
            .ends(0);
        let left = projected_models(&folder.read("rest.cnf")).count();
        assert_eq!(left, if more.is_empty() { 0 } else { 2 });
        folder
            .pipe("UNSAT", "decode rest.cnf -")
            .ends(if left == 0 { 1 } else { 2 });
    }
    folder
        .run("export example.txt --exclude example.txt")
        .ends(2)
        .says("no solution");
}

#[test]
fn cubes_say_no_only_when_every_one_is_refuted() {
    let folder = Folder::new();
    folder.write("crossed.txt", CROSSED);
    folder.run("export crossed.txt --cubes 4 -o cubes").ends(0);
    folder
        .run("export example.txt --cubes 4 -o cubes")
        .ends(2)
        .says("is there already");
    let answer = |number, text: &str| folder.write(&format!("cubes/cube-{number}.cnf.out"), text);
    answer(1, "s UNSATISFIABLE");
    answer(2, "c killed");
    answer(3, "");
    folder.run("decode cubes").ends(3).says("3 of 4 cubes are still open: cube-2.cnf (the solver gave no verdict), cube-3.cnf, cube-4.cnf");
    (2..=4).for_each(|number| answer(number, "UNSAT"));
    folder.run("decode cubes").ends(1).says("No Solutions");
    folder
        .run("decode cubes/cube-1.cnf cubes/cube-1.cnf.out")
        .ends(3)
        .says("one cube of several");
    let [third, fourth] = [3, 4].map(|number| folder.read(&format!("cubes/cube-{number}.cnf")));
    folder.write("cubes/cube-4.cnf", &(fourth + "1 0\n"));
    folder.run("decode cubes").ends(3).says("has been changed");
    folder.write("cubes/cube-4.cnf", &third.replace("c cube 3", "c cube 4"));
    folder.run("decode cubes").ends(3).says("do not cover");
    std::fs::remove_file(folder.path("cubes/cube-4.cnf")).unwrap();
    folder
        .run("decode cubes")
        .ends(3)
        .says("1 of 4 cubes are missing");
    folder.run("export example.txt --cubes 4 -o other").ends(0);
    folder.write("cubes/cube-4.cnf", &folder.read("other/cube-4.cnf"));
    folder.run("decode cubes").ends(2).says("another export");
    for name in (1..=4).map(|number| format!("other/cube-{number}.cnf")) {
        let models = projected_models(&folder.read(&name))
            .map(|model| format!("s SATISFIABLE\nv {} 0\n", text_of(&model)))
            .join("");
        folder.write(&format!("{name}.out"), &(models + "s UNSATISFIABLE"));
    }
    folder
        .pipe(
            &folder.run("decode other").ends(0).out,
            "verify example.txt - --all_solutions --strict",
        )
        .ends(0);
    folder.write("other/cube-4.cnf.out", &folder.read("other/cube-3.cnf.out"));
    folder.run("decode other").ends(0).says("partial");
    folder
        .run("decode other/cube-4.cnf other/cube-4.cnf.out")
        .ends(2)
        .says("falsifies a clause");
    folder.write("other/cube-4.cnf.out", "UNSAT");
    folder
        .run("decode other")
        .ends(2)
        .says("no further solution");
}
