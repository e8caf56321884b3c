//! Exports that keep only a verdict or an optimum, and cubes in one file.

use fastrand::Rng;
use flowsat::export::{ColorCode, ExportedFile};
use flowsat::{Board, Budget, Export, Formula, Solution, Solver};
use itertools::{Itertools, iproduct};

use crate::boards::{RULE_SETS, board_of, cases, random_board};
use crate::checkers::{projected_models, text_of};
use crate::program::{Folder, is_installed};

const CROSSED: &str = "A..B\n....\n....\nB..A";

/// The solutions that the first few models decode to.
fn decoded(solver: &Solver, board: &Board, formula: &Formula) -> Vec<Solution> {
    let mut text = Vec::new();
    solver.export(board, formula, &mut text).unwrap();
    let file = ExportedFile::read(&text, &Budget::unlimited())
        .unwrap()
        .unwrap();
    let models = projected_models(str::from_utf8(&text).unwrap()).take(4);
    let solutions = models
        .map(|model| {
            file.decode(solver, text_of(&model))
                .unwrap()
                .solutions
                .remove(0)
        })
        .collect_vec();
    assert!(!solutions.is_empty() || file.decode(solver, "UNSAT").unwrap().closing.says_none());
    solutions
}

#[test]
fn the_deciding_formula_has_a_model_just_when_there_is_a_solution_or_another() {
    let mut random = Rng::with_seed(41);
    let random_boards = (0..150).map(|_| random_board(&mut random, 4, &["A", "B", "C"]));
    let boards = cases("counts")
        .iter()
        .map(board_of)
        .chain(random_boards)
        .collect_vec();
    for ((index, board), (_, rules)) in iproduct!(boards.iter().enumerate(), RULE_SETS) {
        let solver = Solver::new(rules);
        let all: Vec<_> = solver.solutions(board).take(2).try_collect().unwrap();
        let mut formula = Formula::default();
        formula.form.deciding = true;
        formula.form.colors = [ColorCode::Binary, ColorCode::OneHot][index % 2];
        let cubes = solver.split(board, &formula, 3).unwrap();
        assert_eq!(
            decoded(&solver, board, &formula).is_empty(),
            all.is_empty(),
            "{rules} {board:?}"
        );
        let has_a_model = |cube: &Formula| {
            let mut text = Vec::new();
            solver.export(board, cube, &mut text).unwrap();
            projected_models(str::from_utf8(&text).unwrap())
                .next()
                .is_some()
        };
        assert_eq!(cubes.iter().any(has_a_model), !all.is_empty());
        formula.excluded.extend(all.last().cloned());
        assert_eq!(
            decoded(&solver, board, &formula).is_empty(),
            all.len() < 2,
            "{rules} {board:?}"
        );
    }
}

/// The least cost of a model, with that model in bits, by trying each.
fn optimum(wcnf: &str, edges: usize) -> Option<(usize, String)> {
    let hard = wcnf
        .lines()
        .filter_map(|line| line.strip_prefix("h "))
        .join("\n");
    let soft = wcnf.lines().filter(|line| !line.starts_with(['c', 'h']));
    let soft = soft
        .map(|line| {
            line.split(' ')
                .map(|word| word.parse::<isize>().unwrap())
                .collect_vec()
        })
        .collect_vec();
    let models = projected_models(&format!("c p show {} 0\n{hard}\n", (1..=edges).join(" ")));
    let costed = models.map(|model| {
        let broken = soft.iter().filter(|clause| {
            model
                .iter()
                .any(|literal| literal.to_dimacs() == -clause[1])
        });
        let bits = model
            .iter()
            .take(edges)
            .map(|literal| u8::from(literal.is_positive()))
            .join("");
        (broken.map(|clause| clause[0] as usize).sum(), bits)
    });
    costed.min()
}

#[test]
fn the_optimum_of_a_wcnf_is_the_shortest_solution() {
    let mut random = Rng::with_seed(43);
    for _ in 0..150 {
        let board = random_board(&mut random, 4, &["A", "B", "C"]);
        for (_, rules) in RULE_SETS {
            let (solver, mut text) = (Solver::new(rules), Vec::new());
            solver
                .export(&board, Export::Wcnf(ColorCode::Binary), &mut text)
                .unwrap();
            let wcnf = str::from_utf8(&text).unwrap();
            let Some(edges) = wcnf.lines().find_map(|line| {
                line.strip_prefix("c variables 1 to ")?
                    .strip_suffix(", 1 for each edge: a path uses it")
            }) else {
                continue;
            };
            let best = optimum(wcnf, edges.parse().unwrap());
            let reply = best.map_or("s UNSATISFIABLE".to_owned(), |(cost, bits)| {
                format!("o {cost}\ns OPTIMUM FOUND\nv {bits}")
            });
            let file = ExportedFile::read(&text, &Budget::unlimited())
                .unwrap()
                .unwrap();
            let shortest = solver
                .shortest(&board)
                .unwrap()
                .map(|shortest| shortest.length);
            assert_eq!(
                file.decode(&solver, reply).unwrap().length,
                shortest,
                "{wcnf}"
            );
        }
    }
}

#[test]
fn a_model_is_called_shortest_only_on_the_solvers_word_about_this_very_file() {
    let folder = Folder::new();
    folder.write("board.txt", "A.A");
    folder.run("export board.txt -o a.wcnf").ends(0);
    let decode = |reply: &str| folder.pipe(reply, "decode a.wcnf - -f json");
    decode("o 3\ns OPTIMUM FOUND\nv 11")
        .ends(0)
        .says(r#""length":3,"bound":3"#);
    decode("o 3\ns SATISFIABLE\nv 1 2").ends(3).says("paths");
    decode("o 2\ns OPTIMUM FOUND\nv 11")
        .ends(2)
        .says("uses 3 places");
    decode("s UNKNOWN").ends(3);
    folder.write("a.wcnf", &(folder.read("a.wcnf") + "5 1 0\n"));
    decode("o 3\ns OPTIMUM FOUND\nv 11").ends(3);
    folder
        .run("export board.txt -o a.opb")
        .ends(2)
        .says("exports no .opb");
    folder
        .run("export board.txt --for deciding --tight")
        .ends(2);
}

#[test]
fn an_icnf_is_refuted_only_with_all_its_cubes() {
    let folder = Folder::new();
    folder.write("crossed.txt", CROSSED);
    folder
        .run("export crossed.txt --for deciding --cubes 4 -o a.icnf")
        .ends(0);
    let decode = |reply: &str| folder.pipe(reply, "decode a.icnf -");
    decode("s UNSATISFIABLE").ends(1);
    decode(&"UNSAT\n".repeat(4)).ends(1);
    decode(&"UNSAT\n".repeat(3)).ends(3);
    let whole = folder.read("a.icnf");
    folder.write("a.icnf", whole.trim_end().rsplit_once('\n').unwrap().0);
    decode("s UNSATISFIABLE").ends(3);
    if is_installed("cadical") {
        for (name, status) in [("crossed.txt", 1), ("example.txt", 0)] {
            folder
                .run(&format!(
                    "export {name} --for deciding --covers_board -o a.icnf"
                ))
                .ends(0);
            let reply = folder.command("cadical", "a.icnf").output().unwrap().stdout;
            decode(str::from_utf8(&reply).unwrap()).ends(status);
        }
    }
}

#[test]
fn cubes_are_written_in_shares_and_after_an_interruption() {
    let folder = Folder::new();
    folder.write("crossed.txt", CROSSED);
    let export = |more: &str| folder.run(&format!("export crossed.txt --cubes 4 -o cubes {more}"));
    export("--shard 2/2").ends(0).says("2 cube(s)");
    assert!(!folder.path("cubes/cube-2.cnf").exists());
    folder.write("cubes/cube-3.cnf.out", "UNSAT");
    export("").ends(0);
    folder.run("decode cubes").ends(3).says("3 of 4");
    export("--covers_board").ends(2).says("not of this split");
    std::fs::remove_file(folder.path("cubes/cube-3.cnf")).unwrap();
    export("").ends(2).says("cube-3.cnf.out");
}
