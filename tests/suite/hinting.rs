//! `hint --why`, and plays.

use std::collections::BTreeSet;

use fastrand::Rng;
use flowsat::explain::Hint;
use flowsat::puzzle::{Edges, Play};
use flowsat::{Board, Cell, Drawing, Engine, Format, Rules, Solution, Solver};
use itertools::{Itertools, iproduct};

use crate::boards::{RULE_SETS, all_solutions, edges, random_board, read};
use crate::explaining::assert_is_short;
use crate::program::Folder;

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
