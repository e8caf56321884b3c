//! Exports that keep only a verdict or an optimum, cubes, families, and what the engines of the reductions settle first.

use std::collections::HashSet;

use fastrand::Rng;
use flowsat::export::{ColorCode, ExportedFile};
use flowsat::generate::{Multiplicity, Request};
use flowsat::puzzle::Tiling;
use flowsat::{Board, Budget, Engine, Export, Formula, Rules, Solution, Solver};
use itertools::{Itertools, iproduct};

use crate::boards::{RULE_SETS, board_of, cases, open_board, random_board};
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

#[test]
fn cubes_share_out_the_solutions() {
    let (board, solver) = (open_board(4).parse().unwrap(), Solver::default());
    let counts = solver
        .split(&board, &Formula::default(), 8)
        .unwrap()
        .into_iter()
        .map(|cube| {
            let mut text = Vec::new();
            solver.export(&board, &cube, &mut text).unwrap();
            projected_models(str::from_utf8(&text).unwrap()).count()
        });
    let counts = counts.collect_vec();
    assert_eq!(counts.iter().sum::<usize>(), 184);
    assert!(
        counts.iter().all(|count| (16..32).contains(count)),
        "{counts:?}"
    );
}

#[test]
fn a_family_rises_in_effort_and_its_manifest_is_true() {
    let folder = Folder::new();
    let family = "family --sizes 5,7x6 --bridges 1 --covers_board --seed 3 -o";
    folder
        .run(&format!("{family} one"))
        .ends(0)
        .says("8 formula(s)");
    folder.run(&format!("{family} two --jobs 1")).ends(0);
    let manifest = folder.read("one/manifest.csv");
    assert_eq!(manifest, folder.read("two/manifest.csv"));
    let mut efforts = Vec::new();
    for line in manifest.lines().skip(1) {
        let [
            file,
            status,
            seed,
            size,
            _,
            rules,
            effort,
            "learnt clauses",
            "false",
        ] = line.split(',').collect_vec()[..]
        else {
            panic!("{line}");
        };
        let formula = folder.read(&format!("one/{file}"));
        assert_eq!(projected_models(&formula).next().is_some(), status == "sat");
        let solutions = if status == "sat" { "one" } else { "none" };
        let board = folder.run(&format!("generate --size {size} --bridges 1 --rules {rules} --seed {seed} --solutions {solutions}"));
        assert_eq!(
            folder.pipe(&board.out, "export - --for deciding").out,
            formula
        );
        efforts.push(effort.parse::<u32>().unwrap());
    }
    assert!(
        efforts.is_sorted() && efforts[0] < efforts[7],
        "{efforts:?}"
    );
    folder
        .run(&format!("{family} one"))
        .ends(2)
        .says("not empty");
    folder.run("family --sizes 9,2 --bridges 1 -o none").ends(2);
    assert!(!folder.path("none").exists());
}

#[cfg(unix)]
#[test]
fn a_family_times_a_solver_and_does_not_believe_it() {
    let folder = Folder::new();
    let family = |name: &str, script: &str| {
        folder.write("solver.sh", script);
        let solver = format!("--solver 'sh {}'", folder.path("solver.sh").display());
        let seconds = if name == "slow" { 0.5 } else { 60.0 };
        folder.run(&format!(
            "family --sizes 5 --count 1 --timeout {seconds} {solver} -o {name}"
        ))
    };
    family("slow", "sleep 60").ends(0);
    assert_eq!(
        folder
            .read("slow/manifest.csv")
            .matches("seconds,true")
            .count(),
        2
    );
    family("liar", "echo s UNSATISFIABLE")
        .ends(4)
        .says("not the proved one");
    family("forger", "echo s SATISFIABLE; echo v -1 0")
        .ends(4)
        .says("does not satisfy");
}

/// Probing begins only on boards that are too large for the other tests of engines.
#[test]
fn the_reductions_lose_no_solution_to_probing() {
    let mut compared = 0;
    for (seed, (_, rules)) in iproduct!(0..8, RULE_SETS) {
        let mut request = Request::new(9, 8);
        (request.bridges, request.warps, request.walls) = (seed % 3, seed % 2, seed % 4);
        request.tiling = if seed == 6 {
            Tiling::Hex
        } else {
            Tiling::Square
        };
        request.solutions = [Multiplicity::Several, Multiplicity::None][usize::from(seed % 4 == 3)];
        request.colors = Some(11);
        let maker = Solver::new(Rules::FLOW_FREE).seed(seed as u64);
        let board = maker
            .generate(&request)
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .board;
        let some = |engine| {
            let solver = Solver::new(rules).engine(engine);
            let all: HashSet<_> = solver
                .solutions(&board)
                .take(100)
                .map(Result::unwrap)
                .collect();
            assert_eq!(solver.solve(&board).unwrap().is_none(), all.is_empty());
            (all.len() < 100).then_some(all)
        };
        if let Some(all) = some(Engine::Auto) {
            compared += 1;
            for engine in [Engine::Sat, Engine::Dlx] {
                assert!(
                    some(engine).as_ref() == Some(&all),
                    "{engine} {rules} {board:?}"
                );
            }
        }
    }
    assert!(compared >= 16, "{compared}");
}

#[test]
fn decode_takes_files_as_a_shell_leaves_them_and_names_what_is_wrong() {
    let folder = Folder::new();
    folder.write("crossed.txt", CROSSED);
    let export = folder.run("export crossed.txt").out.replace('\n', "\r\n");
    let wide = format!("\u{feff}{export}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect_vec();
    std::fs::write(folder.path("wide.cnf"), wide).unwrap();
    folder.write("reply", "s UNSATISFIABLE\n20\n");
    folder.run("decode wide.cnf reply").ends(1);
    folder
        .run("decode reply wide.cnf")
        .ends(2)
        .says("give that first");
    folder
        .pipe("s SATISFIABLE\nv 1 -", "decode wide.cnf -")
        .ends(2)
        .says("cut short");
}
