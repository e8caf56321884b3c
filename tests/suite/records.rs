//! Puzzles as data: keys, records, repeats, scores and games.

use std::collections::{BTreeSet, HashSet};

use fastrand::Rng;
use flowsat::puzzle::{Game, Tile, Tiling, Warp};
use flowsat::{Board, BoardBuilder, Cell, Collection, Drawing, Format, Rules, Solution, Solver};
use itertools::{Itertools, iproduct};

use crate::boards::{RULE_SETS, all_solutions, random_board};
use crate::program::Folder;

const LABELS: [&str; 3] = ["A", "B", "C"];

fn board(text: &str) -> Board {
    text.replace('/', "\n").parse().unwrap()
}

/// The board upside down or not, then transposed or not, with its colours renamed.
fn image(board: &Board, flips: bool, transposes: bool) -> Board {
    let (width, height) = (board.width(), board.height());
    let row = |row| if flips { height - 1 - row } else { row };
    let to = |cell: Cell| match transposes {
        true => Cell::new(cell.column, row(cell.row)),
        false => Cell::new(row(cell.row), cell.column),
    };
    let mut made = match transposes {
        true => BoardBuilder::new(height, width),
        false => BoardBuilder::new(width, height),
    };
    for color in board.colors() {
        let [one, other] = board.endpoints(color).map(to);
        made = made.pair((9 - color.index()).to_string(), other, one);
    }
    for cell in board.cells() {
        made = match board.tile(cell) {
            Tile::Bridge => made.bridge(to(cell)),
            Tile::Hole => made.hole(to(cell)),
            _ => made,
        };
    }
    made = board
        .walls()
        .fold(made, |made, [a, b]| made.wall(to(a), to(b)));
    let turned = |warp| match (warp, transposes) {
        (Warp::Row(own), false) => Warp::Row(row(own)),
        (Warp::Row(own), true) => Warp::Column(row(own)),
        (Warp::Column(own), true) => Warp::Row(own),
        _ => warp,
    };
    board
        .warps()
        .map(turned)
        .fold(made, BoardBuilder::warp)
        .build()
        .unwrap()
}

#[test]
fn a_key_is_shared_by_a_boards_images_and_by_no_board_with_other_answers() {
    let mut random = Rng::with_seed(1);
    let boards = (0..1500)
        .map(|_| random_board(&mut random, 4, &LABELS))
        .collect_vec();
    for original in boards
        .iter()
        .filter(|board| board.tiling() == Tiling::Square)
    {
        let mut turned = original.clone();
        for (flips, transposes) in [(true, false), (false, true)].repeat(4) {
            turned = image(&turned, flips, transposes);
            assert_eq!(turned.key(), original.key(), "{original:?}");
        }
    }
    let groups = boards.iter().into_group_map_by(|board| board.key());
    assert!(groups.len() > 500);
    for (group, (_, rules)) in iproduct!(groups.values().filter(|group| group.len() > 1), RULE_SETS)
    {
        let count = |board: &&Board| Solver::new(rules).count(board).unwrap();
        assert!(group.iter().map(count).all_equal(), "{group:?}");
    }
}

#[test]
fn a_key_sees_walls_warps_and_the_turns_of_hexagons() {
    let plain = "A.B/.../A.B";
    let kinds = [
        "",
        "walls: 1,0|1,1/",
        "walls: 0,1|1,1/",
        "warps: rows 1/",
        "warps: columns 1/",
        "shape: hex/",
    ];
    assert!(
        kinds
            .iter()
            .map(|more| board(&format!("{more}{plain}")).key())
            .all_unique()
    );
    // Two ends in the ring round one hexagon are one, two or three steps apart.
    let ring = [(0, 1), (0, 2), (1, 2), (2, 1), (1, 0), (0, 0)]
        .map(|(row, column)| Cell::new(row, column));
    let keys = (0..6)
        .array_combinations()
        .into_group_map_by(|&[one, other]: &[usize; 2]| {
            let flower = BoardBuilder::new(3, 3)
                .tiling(Tiling::Hex)
                .hole(Cell::new(2, 0))
                .hole(Cell::new(2, 2));
            flower
                .pair("A", ring[one], ring[other])
                .build()
                .unwrap()
                .key()
        });
    assert_eq!(
        keys.values().map(Vec::len).sorted().collect_vec(),
        [3, 6, 6]
    );
}

/// Users split data sets by keys, so these may never change.
#[test]
fn keys_are_as_they_were_released() {
    let keys = [
        "....CA/.C#.../.B..#./A....B",
        "shape: hex/warps: columns 1/holes: @/A.B/.../AB@",
    ];
    assert_eq!(
        keys.map(|text| board(text).key().to_string()),
        [
            "d944d74022d9aece0af8a4753d9f7303",
            "5cd71f9d98dbe49d04a9433f32b76b92"
        ]
    );
}

#[test]
fn a_record_is_a_puzzle_and_its_answer() {
    let folder = Folder::new();
    for kind in [
        "6x5 --bridges 1",
        "6x6 --walls 3 --holes 2 --warps 1",
        "5x5 --hexes --covers_board",
        "14x14 --colors 40 --no_zigzag",
    ] {
        let made = folder
            .run(&format!("generate --size {kind} --count 3 --format json"))
            .ends(0);
        let native = folder
            .run(&format!("generate --size {kind} --count 3"))
            .ends(0)
            .out;
        let boards = Collection::read(native.as_bytes(), None).unwrap();
        for (index, (line, record)) in made.out.lines().zip_eq(made.json()).enumerate() {
            let (read, own): (Board, _) = (
                line.parse().unwrap(),
                boards.boards().nth(index).unwrap().unwrap(),
            );
            assert_eq!(
                (read.key(), read.rules().unwrap_or_default()),
                (own.key(), own.rules().unwrap_or_default())
            );
            assert_eq!(
                (&record["puzzle"], &record["key"]),
                (&(index + 1).into(), &own.key().to_string().into())
            );
            folder.write("one.json", line);
            folder.run("verify one.json one.json").ends(0);
            let explained = folder.run("explain one.json").ends(0).out;
            assert!(
                explained.contains(&format!("{:.1}", record["rating"].as_f64().unwrap())),
                "{explained}"
            );
        }
    }
}

#[test]
fn no_puzzle_comes_twice_in_a_run_or_its_shards() {
    let folder = Folder::new();
    let run = |more: &str| {
        let command =
            format!("generate --size 5x5 --count 60 --covers_board --no_zigzag -f json {more}");
        folder.run(&command).ends(0).out
    };
    let whole = run("");
    assert!(
        whole
            .lines()
            .map(|line| line.parse::<Board>().unwrap().key())
            .all_unique()
    );
    let shards = ["1/3", "2/3", "3/3"]
        .map(|shard| run(&format!("--shard {shard}")))
        .concat();
    assert_eq!(
        shards.lines().collect::<BTreeSet<_>>(),
        whole.lines().collect()
    );
    assert_eq!((shards.lines().count(), whole.lines().count()), (60, 60));
}

#[test]
fn repeats_are_found_across_files_and_formats() {
    let folder = Folder::new();
    folder.write("a.txt", "A.A\nBB.\n\nA.A\nB.B\n");
    folder.write("b.json", "[[1, 0], [0, 2], [1, 2]]");
    assert_eq!(folder.run("repeats a.txt").ends(0).out, "");
    let found = folder
        .run("repeats a.txt b.json")
        .ends(1)
        .says("2 different of 3");
    assert!(
        found.out.starts_with("b.json repeats a.txt"),
        "{}",
        found.out
    );
    let lines = folder.run("repeats a.txt b.json -f json").ends(1).json();
    assert_eq!(
        lines
            .iter()
            .map(|line| line["repeats"].as_u64())
            .collect_vec(),
        [None, None, Some(1)]
    );
    assert_eq!(lines[0]["key"], lines[2]["key"]);
}

#[test]
fn a_score_is_one_just_for_a_solution() {
    let (mut random, mut seen) = (Rng::with_seed(2), [0; 2]);
    for _ in 0..150 {
        let board = random_board(&mut random, 4, &LABELS);
        let loose = all_solutions(&Solver::new(Rules::NUMBERLINK), &board);
        for (paths, (_, rules)) in iproduct!(loose.iter().take(6), RULE_SETS) {
            let is_valid = board.check(rules, paths).is_empty();
            seen[usize::from(is_valid)] += 1;
            for format in [Format::Art, Format::Json] {
                let text = Drawing::new(&board).with(paths).render(format).unwrap();
                let score = Solver::new(rules).score(&board, &text).unwrap();
                assert_eq!(
                    (score.value == 1.0, score.findings.is_empty()),
                    (is_valid, is_valid),
                    "{board:?}"
                );
                assert!((0.0..=1.0).contains(&score.value));
            }
        }
        let denial = Solver::new(Rules::NUMBERLINK)
            .score(&board, "No Solutions")
            .unwrap();
        assert_eq!(denial.value, f64::from(loose.is_empty()));
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}

/// Every way to win, by moves of the first tip and of the last in turn.
fn wins(game: &Game, depth: usize, found: &mut HashSet<Solution>) {
    if game.is_won() {
        found.insert(Solution::from_paths(
            game.lines().map(|(_, line)| line.to_vec()).collect(),
        ));
    }
    let tip = if depth.is_multiple_of(2) {
        game.tips().next()
    } else {
        game.tips().last()
    };
    for (tip, side) in game.moves().filter(|&(from, _)| Some(from) == tip) {
        let mut next = game.clone();
        assert!(next.advance(tip, side));
        wins(&next, depth + 1, found);
    }
}

#[test]
fn a_game_is_won_by_the_solutions_and_nothing_else() {
    let (mut random, mut total) = (Rng::with_seed(3), 0);
    for _ in 0..300 {
        let board = random_board(&mut random, 3, &LABELS);
        for (_, rules) in RULE_SETS {
            let mut found = HashSet::new();
            wins(&Game::new(board.clone(), rules), 0, &mut found);
            total += found.len();
            assert_eq!(
                found,
                all_solutions(&Solver::new(rules), &board)
                    .into_iter()
                    .collect(),
                "{rules} {board:?}"
            );
        }
    }
    assert!(total > 1000);
}

#[test]
fn a_play_can_be_completed_just_if_its_game_can_be_won() {
    let (mut random, mut seen) = (Rng::with_seed(4), [0; 2]);
    for (_, (_, rules)) in iproduct!(0..100, RULE_SETS) {
        let board = random_board(&mut random, 4, &LABELS);
        let mut game = Game::new(board.clone(), rules);
        while let Some((tip, side)) = random.choice(game.moves().collect_vec()) {
            game.advance(tip, side);
            let mut found = HashSet::new();
            wins(&game, 0, &mut found);
            let can = Solver::new(rules)
                .can_complete(&board, &game.play())
                .unwrap();
            assert_eq!(can, !found.is_empty(), "{game:?}");
            seen[usize::from(can)] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 100), "{seen:?}");
}
