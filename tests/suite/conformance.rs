//! Every engine, and the counter, against recorded answers and against each other.

use std::time::Duration;

use fastrand::Rng;
use flowsat::{Board, Engine, Rules, SolveError, Solver, Undecided, Uniqueness};
use itertools::{Itertools, iproduct};

use crate::boards::{RULE_SETS, all_solutions, board_of, cases, open_board, random_board};

fn engines_for(board: &Board) -> impl Iterator<Item = Engine> {
    Engine::ALL
        .iter()
        .copied()
        .filter(|&engine| engine != Engine::CspDumb || board.cells().count() <= 12)
}

#[test]
fn every_engine_gives_every_recorded_count() {
    for (case, (field, rules)) in iproduct!(&cases("counts"), RULE_SETS) {
        let (board, expected) = (board_of(case), case[field].as_u64().unwrap());
        let reference = all_solutions(&Solver::new(rules).engine(Engine::Backtrack), &board);
        assert_eq!(
            reference.iter().dedup().count() as u64,
            expected,
            "{field} {case}"
        );
        assert_eq!(
            Solver::new(rules).count(&board).unwrap().to_u128(),
            Some(expected.into()),
            "{field} {case}"
        );
        for engine in engines_for(&board) {
            let solver = Solver::new(rules).engine(engine);
            assert!(
                all_solutions(&solver, &board) == reference,
                "{engine} {field} {case}"
            );
            assert_eq!(
                solver.solve(&board).unwrap().is_some(),
                expected > 0,
                "{engine} {field} {case}"
            );
        }
    }
}

#[test]
fn each_colour_has_its_recorded_paths() {
    for case in cases("counts") {
        let board = board_of(&case);
        for color in board.colors() {
            let listed = Solver::new(Rules::NUMBERLINK)
                .paths(&board, color)
                .map(Result::unwrap)
                .unique()
                .count();
            assert_eq!(listed, case["paths"][board.label(color)], "{case}");
        }
    }
}

#[test]
fn the_counter_gives_every_large_count() {
    for (case, (field, rules)) in iproduct!(&cases("big-counts"), &RULE_SETS[..2]) {
        assert_eq!(
            Solver::new(*rules)
                .count(&board_of(case))
                .unwrap()
                .to_string(),
            case[field],
            "{case}"
        );
    }
}

#[test]
fn counting_on_threads_changes_nothing() {
    let board: Board = open_board(15).parse().unwrap();
    let count = Solver::new(Rules::NUMBERLINK.covering(true))
        .threads(3)
        .count(&board)
        .unwrap();
    assert_eq!(count.to_string(), "4628650743368437273677525554148");
}

#[test]
fn solutions_that_tight_searches_miss_are_listed() {
    let engines = [Engine::Auto, Engine::Sat, Engine::Sweep, Engine::Backtrack];
    for (case, engine) in iproduct!(&cases("big-counts")[..4], engines) {
        let solver = Solver::new(Rules::NUMBERLINK.covering(true)).engine(engine);
        assert_eq!(
            all_solutions(&solver, &board_of(case)).len().to_string(),
            case["covers"],
            "{engine} {case}"
        );
    }
}

#[test]
fn every_trap_gets_its_verdict() {
    for (case, threads) in iproduct!(&cases("traps"), [1, 3]) {
        let solver =
            Solver::new(Rules::NUMBERLINK.covering(case["covers_board"] == true)).threads(threads);
        assert_eq!(
            solver.solve(&board_of(case)).unwrap().is_some(),
            case["solvable"],
            "{}",
            case["name"]
        );
    }
}

#[test]
fn a_long_path_overflows_no_stack() {
    let board: Board = format!("A{}A", ".".repeat(30_000)).parse().unwrap();
    for engine in [
        Engine::Backtrack,
        Engine::CspSmart,
        Engine::Sat,
        Engine::Sweep,
    ] {
        assert!(
            Solver::new(Rules::FLOW_FREE)
                .engine(engine)
                .solve(&board)
                .unwrap()
                .is_some(),
            "{engine}"
        );
    }
}

#[test]
fn engines_agree_on_random_boards_of_every_kind() {
    let mut random = Rng::with_seed(7);
    let mut verdicts = [0; 3];
    for _ in 0..300 {
        let board = random_board(&mut random, 4, &["A", "B", "C"]);
        for (_, rules) in RULE_SETS {
            let context = format!("{rules}\n{}", flowsat::Drawing::new(&board));
            if Solver::new(rules).count(&board).unwrap().to_u128() > Some(300) {
                continue;
            }
            let reference = all_solutions(&Solver::new(rules).engine(Engine::Backtrack), &board);
            for engine in engines_for(&board) {
                assert!(
                    all_solutions(&Solver::new(rules).engine(engine), &board) == reference,
                    "{engine} {context}"
                );
            }
            let verdict = match Solver::new(rules).uniqueness(&board).unwrap() {
                Uniqueness::Unsolvable => 0,
                Uniqueness::Unique(only) => usize::from(reference.contains(&only)),
                Uniqueness::Several(one, other) => reference
                    .iter()
                    .filter(|&known| *known == one || *known == other)
                    .count(),
            };
            assert_eq!(verdict, reference.len().min(2), "{context}");
            verdicts[verdict] += 1;
        }
    }
    assert!(verdicts.iter().all(|&times| times > 50), "{verdicts:?}");
}

#[test]
fn uniqueness_agrees_with_every_recorded_count() {
    for (case, (field, rules)) in iproduct!(&cases("counts"), RULE_SETS) {
        let found = match Solver::new(rules).uniqueness(&board_of(case)).unwrap() {
            Uniqueness::Unsolvable => 0,
            Uniqueness::Unique(_) => 1,
            Uniqueness::Several(one, other) => 1 + u64::from(one != other),
        };
        assert_eq!(
            found,
            case[field].as_u64().unwrap().min(2),
            "{field} {case}"
        );
    }
}

#[test]
fn without_cover_a_tight_covering_solution_is_preferred() {
    let board: Board = crate::boards::read("puzzles/example.txt").parse().unwrap();
    for engine in [Engine::Auto, Engine::Sat, Engine::Sweep] {
        let solution = Solver::new(Rules::NUMBERLINK)
            .engine(engine)
            .solve(&board)
            .unwrap()
            .unwrap();
        assert_eq!(
            board.check(Rules::NUMBERLINK.covering(true), &solution),
            [],
            "{engine}"
        );
    }
}

#[test]
fn a_limit_is_never_taken_for_the_end_of_a_list() {
    let board = board_of(&cases("big-counts")[7]);
    for &engine in Engine::ALL {
        let solver = Solver::new(Rules::NUMBERLINK)
            .engine(engine)
            .timeout(Duration::from_millis(30));
        assert_eq!(
            solver.solutions(&board).last(),
            Some(Err(SolveError::Undecided(Undecided::Time))),
            "{engine}"
        );
    }
    assert_eq!(
        Solver::new(Rules::NUMBERLINK)
            .max_memory(1 << 20)
            .count(&board),
        Err(Undecided::Memory.into())
    );
}
