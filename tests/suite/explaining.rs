//! `explain`, and the rating.

use std::collections::BTreeSet;

use fastrand::Rng;
use flowsat::explain::{Conclusion, Impossibility, Step, Technique};
use flowsat::generate::Request;
use flowsat::picture::Theme;
use flowsat::{Board, BoardBuilder, Color, Drawing, Engine, Format, Rules, Solver};
use itertools::{Itertools, iproduct};
use serde_json::json;

use crate::boards::{RULE_SETS, all_solutions, edges, random_board};
use crate::program::Folder;

const BOTH: &str = "--covers_board --no_zigzag";

pub fn assert_is_short(step: &Step) {
    let stages = step.walk.iter().map(|stage| (&stage.text, &stage.caption));
    for (text, caption) in stages.chain([(&step.text, &step.caption)]) {
        assert!(
            [text, caption]
                .iter()
                .all(|words| words.ends_with('.') && words.chars().count() <= 200),
            "{step:?}"
        );
        assert!(!caption.contains('['), "{caption}");
    }
    assert!(!step.because.is_empty());
}

/// Whether these colours can be joined, with the other endpoints in their way.
fn can_join(board: &Board, colors: &[Color]) -> bool {
    let mut part = BoardBuilder::new(board.width(), board.height());
    for color in board.colors() {
        let [one, other] = board.endpoints(color);
        part = if colors.contains(&color) {
            part.pair(board.label(color), one, other)
        } else {
            part.hole(one).hole(other)
        };
    }
    Solver::new(Rules::NUMBERLINK)
        .engine(Engine::Backtrack)
        .solve(&part.build().unwrap())
        .unwrap()
        .is_some()
}

#[test]
fn steps_hold_in_every_solution_that_is_left_and_draw_one() {
    let mut random = Rng::with_seed(17);
    for (_, (_, rules)) in iproduct!(0..400, RULE_SETS) {
        let board = random_board(&mut random, 4, &["A", "B", "<", "12"]);
        let mut left = all_solutions(&Solver::new(rules).engine(Engine::Backtrack), &board)
            .iter()
            .map(edges)
            .collect_vec();
        let explanation = Solver::new(rules).explain(&board).unwrap();
        for step in &explanation.steps {
            let (before, has) = (left.len(), |all: &BTreeSet<_>| {
                step.on.iter().all(|edge| all.contains(edge))
            });
            left.retain(|all| has(all) && !step.off.iter().any(|edge| all.contains(edge)));
            assert!(
                left.len() == before || step.technique == Technique::Search,
                "{step:?} under {rules}\n{board:?}"
            );
            assert_is_short(step);
            assert!(step.assumes.is_none() || before == 1);
        }
        let drawn = explanation
            .steps
            .iter()
            .flat_map(|step| step.on.clone())
            .sorted()
            .collect_vec();
        match &explanation.conclusion {
            Conclusion::Solved(solution, _) => {
                assert!(left == [edges(solution)] && left[0].iter().eq(&drawn))
            }
            Conclusion::Unsolvable(_) => {
                assert!(Solver::new(rules).solve(&board).unwrap().is_none())
            }
        }
        for (marks, format) in iproduct!(
            explanation.marks(&board).collect_vec(),
            [Format::Box, Format::Svg]
        ) {
            let drawing = Drawing::new(&board).theme(Theme::Light);
            assert_ne!(
                drawing.marked(&marks).render(format).unwrap(),
                drawing.render(format).unwrap()
            );
        }
    }
}

#[test]
fn a_conflict_names_colors_of_which_none_can_be_left_out() {
    let (mut random, mut conflicts) = (Rng::with_seed(18), 0);
    for _ in 0..400 {
        let mut cells = [&["A", "A", "B", "B", "C", "C", "D", "D"][..], &["."; 17]].concat();
        random.shuffle(&mut cells);
        let board: Board = cells
            .chunks(5)
            .map(|row| row.concat())
            .join("\n")
            .parse()
            .unwrap();
        let Conclusion::Unsolvable(obstacle) = Solver::new(Rules::NUMBERLINK)
            .explain(&board)
            .unwrap()
            .conclusion
        else {
            continue;
        };
        assert!(
            obstacle.colors.is_empty() || !can_join(&board, &obstacle.colors),
            "{obstacle:?}"
        );
        if obstacle.reason == Impossibility::Conflict {
            conflicts += 1;
            let mut fewer = obstacle
                .colors
                .iter()
                .copied()
                .combinations(obstacle.colors.len() - 1);
            assert!(
                fewer.all(|fewer| fewer.is_empty() || can_join(&board, &fewer)),
                "{obstacle:?}"
            );
        }
    }
    assert!(conflicts > 10, "{conflicts}");
}

#[test]
fn each_kind_of_refutation_is_worded() {
    let folder = Folder::new();
    for (board, flags, reason, words) in [
        ("A.B\n...\nB.A", "", "crossing", "A and B alternate"),
        (
            "A..\n...\n.A.",
            "--covers_board",
            "parity",
            "5 shaded and 4 plain",
        ),
        (
            "AB.\nB..\n..A",
            "",
            "cut-off",
            "from one end of A to the other",
        ),
        (".AA", "--covers_board", "dead-end", "[0,0] must be filled"),
        ("A...\nA...", BOTH, "contradiction", "beside itself"),
    ] {
        folder
            .pipe(board, &format!("explain - {flags}"))
            .ends(1)
            .says(words)
            .says("No Solutions")
            .says("(");
        let closing = folder
            .pipe(board, &format!("explain - {flags} -f json"))
            .ends(1)
            .json()
            .pop()
            .unwrap();
        assert_eq!(
            (&closing["status"], &closing["reason"]),
            (&json!("unsolvable"), &json!(reason)),
            "{board}"
        );
    }
    assert_eq!(
        folder.pipe("A.B\n...\nB.A", "explain - -f json").json()[0]["colors"],
        json!(["A", "B"])
    );
    // The reason is for a terminal alone, since programs compare what a plain solve prints.
    assert_eq!(folder.pipe("A.B\n...\nB.A", "-").ends(1).err, "");
}

#[test]
fn json_has_a_line_for_each_step_and_then_the_rating() {
    let lines = Folder::new()
        .pipe("A.A", "explain - -f json")
        .ends(0)
        .json();
    let step = json!({
        "puzzle": 1, "step": 1, "technique": "only-way", "on": [[[0, 0], [0, 1]], [[0, 1], [0, 2]]], "off": [],
        "because": [[0, 0]], "text": "A has only one way on from [0,0]. Draw [0,0]-[0,2].",
        "caption": "A has only one way on."
    });
    assert_eq!(
        lines,
        [
            step,
            json!({"puzzle": 1, "status": "solved", "rating": 1.0, "grade": "easy"})
        ]
    );
}

#[test]
fn an_assumption_is_stated_once_and_only_where_the_rules_do_not_give_it() {
    let (folder, solver) = (Folder::new(), Solver::new(Rules::NUMBERLINK));
    let board = solver
        .generate(&Request::new(8, 8))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .board;
    folder.write(
        "new.txt",
        &board.to_text(flowsat::PuzzleFormat::Native).unwrap(),
    );
    let count = |flags| {
        folder
            .run(&format!("explain new.txt {flags}"))
            .ends(0)
            .out
            .matches("Assumes a unique")
            .count()
    };
    assert_eq!([count(""), count(BOTH)], [1, 0]);
    folder
        .run("explain example.txt")
        .ends(0)
        .says("No rating: the board has several solutions")
        .says("add --covers_board");
    folder
        .run("explain new.txt --timeout 0.000001")
        .ends(3)
        .says("Not Decided");
}

#[test]
fn a_generated_puzzle_has_the_rating_that_explain_gives() {
    for (_, rules) in RULE_SETS {
        let solver = Solver::new(rules);
        for puzzle in solver
            .generate(&Request::new(7, 7))
            .unwrap()
            .take(8)
            .map(Result::unwrap)
        {
            let conclusion = solver.explain(&puzzle.board).unwrap().conclusion;
            assert!(
                matches!(conclusion, Conclusion::Solved(_, difficulty) if difficulty == Some(puzzle.difficulty))
            );
        }
    }
}
