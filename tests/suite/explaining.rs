//! `explain` and `hint --why`.

use std::collections::BTreeSet;

use fastrand::Rng;
use flowsat::explain::{Conclusion, Hint, Impossibility, Step, Technique};
use flowsat::generate::Request;
use flowsat::picture::Theme;
use flowsat::puzzle::{Edges, Play};
use flowsat::{Board, BoardBuilder, Cell, Color, Drawing, Engine, Format, Rules, Solution, Solver};
use itertools::{Itertools, iproduct};
use serde_json::json;

use crate::boards::{RULE_SETS, all_solutions, random_board, read};
use crate::program::Folder;

const BOTH: &str = "--covers_board --no_zigzag";

fn edges(solution: &Solution) -> BTreeSet<[Cell; 2]> {
    let steps = solution.paths().flat_map(|(_, path)| path.windows(2));
    steps
        .map(|pair| [pair[0].min(pair[1]), pair[0].max(pair[1])])
        .collect()
}

fn assert_is_short(step: &Step) {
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

#[test]
fn a_hint_with_a_reason_goes_on_from_what_is_played() {
    let (folder, solver) = (Folder::new(), Solver::new(Rules::FLOW_FREE));
    for name in ["plain-9x9", "bridges-9x9", "hexes-8x7", "warps-7x7"] {
        let board: Board = read(&format!("puzzles/{name}.txt")).parse().unwrap();
        let solution = solver.solve(&board).unwrap().unwrap();
        for kept in 0..=board.colors().len() {
            let paths = solution.paths().map(|(color, path)| {
                if color.index() < kept {
                    path.to_vec()
                } else {
                    Vec::new()
                }
            });
            let part = Solution::from_paths(paths.collect());
            let play = Play::read(
                &board,
                Drawing::new(&board)
                    .with(&part)
                    .render(Format::Art)
                    .unwrap(),
                &flowsat::Budget::unlimited(),
            )
            .unwrap();
            match solver.hint_why(&board, &play).unwrap() {
                Hint::Reasoned { step, .. } => {
                    assert!(step.on.len() + step.off.len() > 0);
                    assert!(step.on.iter().all(
                        |edge| edges(&solution).contains(edge) && !edges(&part).contains(edge)
                    ));
                }
                hint => assert_eq!(
                    (hint, kept),
                    (Hint::Solved(solution.clone()), board.colors().len())
                ),
            }
        }
    }
    folder.write("so-far.txt", "...cCA\n.C#c..\n.Bb.#.\nAaa..B\n");
    folder
        .run("hint example.txt --covers_board --why --played so-far.txt")
        .ends(1)
        .says("take back Color 'B' at [2,1]-[2,2]\n");
    assert_eq!(
        folder
            .run("hint example.txt --covers_board --why -f json")
            .ends(0)
            .json()[0]["technique"],
        "only-way"
    );
    folder.run("hint example.txt --why --one_color A").ends(2);
    folder
        .run("hint example.txt --covers_board --why -f grid")
        .ends(0)
        .says("(A)");
    folder
        .pipe("A.B\n...\nB.A", "hint - --why")
        .ends(1)
        .says("would have to cross");
}

fn example(name: &str) -> Board {
    read(&format!("puzzles/{name}.txt")).parse().unwrap()
}

fn in_order([one, other]: [Cell; 2]) -> [Cell; 2] {
    [one.min(other), one.max(other)]
}

#[test]
fn hints_that_are_kept_reach_the_solution_and_tell_nothing_twice() {
    let solver = Solver::new(Rules::FLOW_FREE);
    for board in ["plain-12x12", "bridges-9x9", "hexes-8x7", "warps-7x7"].map(example) {
        let (mut play, mut told) = (Play::default(), BTreeSet::new());
        while let Hint::Reasoned { step, .. } = solver.hint_why(&board, &play).unwrap() {
            assert_is_short(&step);
            assert!(
                step.on
                    .iter()
                    .chain(&step.off)
                    .all(|&edge| told.insert(edge)),
                "{step:?}"
            );
            play = play.with(&step.on, &step.off);
        }
        let solution = solver.solve(&board).unwrap().unwrap();
        assert_eq!(
            solver.hint_why(&board, &play).unwrap(),
            Hint::Solved(solution)
        );
    }
}

#[test]
fn a_walk_has_every_supposed_edge_and_a_pattern_is_walked_once() {
    let explanation = Solver::new(Rules::FLOW_FREE)
        .explain(&example("plain-14x14"))
        .unwrap();
    let mut known = Vec::new();
    for step in explanation
        .steps
        .iter()
        .filter(|step| !step.supposed.is_empty())
    {
        let walked = step.walk.iter().flat_map(|stage| &stage.on);
        if known.contains(&step.technique) {
            assert!(step.walk.is_empty());
        } else {
            assert!(
                walked.eq(&step.supposed) || (step.walk.is_empty() && step.supposed.len() == 1),
                "{step:?}"
            );
        }
        known.extend(step.technique.is_a_pattern().then_some(step.technique));
    }
    assert!(!known.iter().all_unique());
}

#[test]
fn loose_pieces_and_crosses_are_judged_exactly_and_the_least_is_taken_back() {
    let (mut random, mut seen) = (Rng::with_seed(19), [0; 2]);
    for (_, (_, rules)) in iproduct!(0..500, RULE_SETS) {
        let (board, solver) = (
            random_board(&mut random, 4, &["A", "B"]),
            Solver::new(rules),
        );
        let all = all_solutions(&solver.clone().engine(Engine::Backtrack), &board)
            .iter()
            .map(edges)
            .collect_vec();
        let links = board.cells().flat_map(|cell| {
            board
                .neighbors(cell)
                .map(move |next| in_order([cell, next]))
        });
        let chosen = random.choose_multiple(links.unique().collect_vec(), 4);
        let (on, off) = chosen.split_at(random.usize(..=chosen.len()));
        let is_held = |Edges { on, off }: &Edges| {
            let has = |own: &BTreeSet<_>, &edge| own.contains(&in_order(edge));
            all.iter().any(|own| {
                on.iter().all(|edge| has(own, edge)) && !off.iter().any(|edge| has(own, edge))
            })
        };
        let is_sound = is_held(&Edges {
            on: on.to_vec(),
            off: off.to_vec(),
        });
        match solver
            .hint_why(&board, &Play::default().with(on, off))
            .unwrap()
        {
            Hint::Reasoned { .. } | Hint::Solved(_) if is_sound => seen[0] += 1,
            Hint::Unsolvable if all.is_empty() => {}
            Hint::Mistaken {
                kept, wrong, step, ..
            } if !is_sound => {
                assert_is_short(&step);
                assert!(is_held(&kept), "{board:?} {kept:?}");
                for &cross in &wrong.off {
                    assert!(!is_held(&Edges {
                        on: kept.on.clone(),
                        off: [&kept.off[..], &[cross]].concat()
                    }));
                }
                assert_eq!(
                    kept.on.len() + kept.off.len() + wrong.on.len() + wrong.off.len(),
                    chosen.len()
                );
                seen[1] += 1;
            }
            hint => panic!("{hint:?} for {on:?} {off:?} under {rules} on {board:?}"),
        }
    }
    assert!(seen.iter().all(|&count| count > 80), "{seen:?}");
}

#[test]
fn an_edge_that_the_board_lacks_is_illegal() {
    let board: Board = "A.A\nB.B".parse().unwrap();
    for edge in [[[0, 0], [0, 2]], [[7, 7], [7, 8]]] {
        let play = Play::default().with(&[edge.map(Cell::from)], &[]);
        let solver = Solver::new(Rules::NUMBERLINK);
        for hint in [
            solver.hint(&board, &play, None),
            solver.hint_why(&board, &play),
        ] {
            assert!(matches!(hint, Ok(Hint::Illegal(_))), "{hint:?}");
        }
    }
}

#[test]
fn a_wrong_last_cell_is_all_that_is_taken_back() {
    let (board, solver, mut reasons) =
        (example("plain-9x9"), Solver::new(Rules::FLOW_FREE), [0; 2]);
    let solution = solver.solve(&board).unwrap().unwrap();
    for (color, path) in solution.paths() {
        for length in 1..path.len() - 2 {
            let is_a_slip = |cell: &Cell| {
                !path.contains(cell) && board.tile(*cell) == flowsat::puzzle::Tile::Empty
            };
            for slip in board.neighbors(path[length - 1]).filter(is_a_slip) {
                let pieces = [
                    [&path[..length], &[slip]].concat(),
                    path[path.len() - 2..].to_vec(),
                ];
                let play = Play::from_pieces(pieces.map(|cells| (color, cells)));
                let Hint::Mistaken {
                    wrong,
                    colors,
                    step,
                    ..
                } = solver.hint_why(&board, &play).unwrap()
                else {
                    panic!("{play:?}");
                };
                assert_eq!(
                    (wrong.on, colors),
                    (vec![[path[length - 1], slip]], vec![color])
                );
                reasons[usize::from(step.text.contains("Otherwise"))] += 1;
            }
        }
    }
    assert!(reasons[1] > 4 * reasons[0], "{reasons:?}");
}

#[test]
fn a_play_keeps_a_step_as_it_is_printed() {
    let folder = Folder::new();
    let hint = |more| {
        folder.run(&format!(
            "hint example.txt --covers_board --why --played play.txt {more}"
        ))
    };
    for format in ["", "-f json"] {
        let mut play = String::from("....CA\n.C#...\n.B..#.\nA....B\n");
        for _ in 0..40 {
            folder.write("play.txt", &play);
            let out = hint(format).ends(0).out;
            let kept = out.lines().filter(|line| {
                line.starts_with("on:") || line.starts_with("off:") || line.contains("technique")
            });
            let kept = kept.map(|line| format!("{line}\n")).collect::<String>();
            if kept.is_empty() {
                break;
            }
            play += &kept;
        }
        hint("").ends(0).says("Solved");
    }
    folder.write(
        "play.txt",
        "\u{feff}ON: (1,0) - (0,0) - (0,2)\r\noff: [3,0]-[3,1]\r\n",
    );
    hint("").ends(1).says("take back the cross at [3,0]-[3,1]");
    folder.write("play.txt", "on: [0,0]-[1,1]");
    hint("").ends(2).says("line 1: no straight line");
}
