//! Reading and writing puzzles.

use fastrand::Rng;
use flowsat::puzzle::Tile;
use flowsat::{Board, Cell, Collection, PuzzleFormat, ReadError, RenderError, Rules};
use itertools::Itertools;

use crate::boards::{board_of, cases, random_board, shape};

pub fn read_all(bytes: &[u8]) -> Result<Vec<Board>, ReadError> {
    Collection::read(bytes, None)?.boards().collect()
}

pub fn assert_reads_as(text: &str, plain: &[&str]) {
    let boards = read_all(text.as_bytes()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    let expected = plain
        .iter()
        .map(|rows| shape(&rows.replace('/', "\n").parse().unwrap()))
        .collect_vec();
    assert_eq!(boards.iter().map(shape).collect_vec(), expected, "{text:?}");
}

pub fn assert_refused(text: &str, phrases: &[&str]) {
    let message = read_all(text.as_bytes()).expect_err(text).to_string();
    assert!(
        phrases.iter().all(|phrase| message.contains(phrase)),
        "{text:?} gave {message:?}"
    );
}

#[test]
fn every_recorded_form_gives_its_board_or_its_error() {
    for case in cases("forms") {
        let text = case["text"].as_str().unwrap();
        let phrases: &[&str] = match case["name"].as_str().unwrap() {
            "empty" | "blank" => &["holds no board"],
            "short-row" => &["line 3", "5 cells wide", "6 wide"],
            "one-endpoint" => &["colour A", "line 1, column 6"],
            "three-endpoints" => &[
                "colour A",
                "line 1, column 1",
                "line 1, column 6",
                "line 4, column 1",
            ],
            "no-colours" => &["no endpoints"],
            "cut-short" => &["promises 4 rows", "has 3 rows"],
            "absurd-size" => &["size limit"],
            "picture" => &["picture"],
            _ => &[],
        };
        assert_eq!(phrases.is_empty(), case["error"].is_null(), "{case}");
        if !phrases.is_empty() {
            assert_refused(text, phrases);
            continue;
        }
        let utf16 = || {
            "\u{feff}"
                .encode_utf16()
                .chain(text.encode_utf16())
                .flat_map(u16::to_le_bytes)
                .collect()
        };
        let bytes: Vec<u8> = if case["encoding"] == "utf-16" {
            utf16()
        } else {
            text.into()
        };
        let boards = read_all(&bytes).unwrap_or_else(|error| panic!("{case}: {error}"));
        assert_eq!(
            boards.iter().map(shape).collect_vec(),
            [shape(&board_of(&case))],
            "{case}"
        );
    }
}

/// The recorded forms again, on other boards and in combination.
#[test]
fn dialects_combine_on_any_board() {
    let mut random = Rng::with_seed(11);
    let labels = [
        "A B C D E",
        "a b c d e",
        "1 2 3 4 5",
        "α β γ δ ε",
        "10 11 112 7 64",
        "A a B b 0",
    ];
    for (case, round) in cases("counts").iter().cartesian_product(0..40) {
        let board = board_of(case);
        let labels = labels[round % labels.len()].split(' ').collect_vec();
        let separator = random
            .choice(["", " ", "  ", "\t", ",", ";", ", "])
            .filter(|gap| !gap.is_empty() || labels[0] != "10")
            .unwrap_or(" ");
        let empty = random.choice([".", "_", "-", "*", "·", "0", ""]).unwrap();
        let empties = board
            .cells()
            .filter(|&cell| board.tile(cell) == Tile::Empty)
            .count();
        let is_unclear = empties <= 2
            || (empty.is_empty()
                && (0..board.width())
                    .all(|column| board.tile(Cell::new(0, column)) == Tile::Empty))
            || (empty == "0" && labels[4] == "0")
            || (empty.is_empty() && separator.trim_matches(' ').is_empty());
        let (empty, bridge) = (
            if is_unclear { "." } else { empty },
            random.choice(["#", "+"]).unwrap(),
        );
        let symbol = |cell| match board.tile(cell) {
            Tile::Endpoint(color) => labels[color.index()],
            Tile::Bridge => bridge,
            _ => empty,
        };
        let indent = if separator == "\t" {
            ""
        } else {
            random.choice(["", "   "]).unwrap()
        };
        let rows = (0..board.height()).map(|row| {
            indent.to_owned()
                + &(0..board.width())
                    .map(|column| symbol(Cell::new(row, column)))
                    .join(separator)
        });
        let (width, height) = (board.width(), board.height());
        let title = random
            .choice([
                "",
                "Level 12, hard pack",
                "# from the hard pack",
                "Puzzle",
                "# 5x5",
                "MY BOARD NO. 3",
            ])
            .unwrap();
        let size = random
            .choice([
                String::new(),
                format!("{width} {height}"),
                format!("{height} {width}"),
                format!("{height}\n{width}"),
            ])
            .unwrap();
        let ending = random
            .choice(["\n", "\r\n", "\r", "\r\n\n", " \n"])
            .unwrap();
        let text = [title.to_owned(), size]
            .into_iter()
            .filter(|line| !line.is_empty())
            .chain(rows)
            .join(ending);
        let boards = read_all(text.as_bytes()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(
            boards.iter().map(shape).collect_vec(),
            [shape(&board)],
            "{text:?}"
        );
    }
}

#[test]
fn a_file_may_hold_several_boards() {
    assert_reads_as("A.A\nB.B\n\nA..A\nB..B\n", &["A.A/B.B", "A..A/B..B"]);
    assert_reads_as(
        "Level one\nA.A\nB.B\nLevel two\nAB.\nAB.\n",
        &["A.A/B.B", "AB./AB."],
    );
    assert_reads_as(
        "# Author: nobody\n\n3 1\nA.A\n# The second\n2 2\n1 2\n1 2\n0 0\n",
        &["A.A", "AB/AB"],
    );
    assert_reads_as(
        "Setter: nobody\n```\nwalls 0,0|0,1\nwarp rows 0\nA.A\n```",
        &["walls: 0,0|0,1/warps: rows 0/A.A"],
    );
    assert_reads_as("sep=;\nA;;A\nB;;B", &["A.A/B.B"]);
    assert_reads_as("A.B\n\n...\nA.B\n", &["A.B/.../A.B"]);
    let file = Collection::read(b"3 1\nA.A\n3 1\nA..\n3 1\nB.B\n", None).unwrap();
    assert_eq!(
        file.boards().map(|board| board.is_ok()).collect_vec(),
        [true, false, true]
    );
}

#[test]
fn a_ruled_line_as_wide_as_the_rows_is_no_row_beside_dots() {
    let (one, other) = ("A..A\nB..B\n", "A.B.\nA.B.\n");
    for (rule, gap, size) in
        itertools::iproduct!(["----", "****", "~~~~"], ["", "\n"], ["", "4 2\n"])
    {
        let text = format!("{size}{one}{gap}{rule}\n{gap}{size}{other}{rule}\n");
        assert_reads_as(&text, &["A..A/B..B", "A.B./A.B."]);
    }
    assert_reads_as("Easy one\n----\nA..A\nB..B", &["A..A/B..B"]);
    assert_reads_as("----\nA--A", &["..../A..A"]);
    assert_reads_as("holes: *\n****\nA..A", &["holes: @/@@@@/A..A"]);
    assert_reads_as(
        "holes: *\n\n****\nA..A\n\nA.A.\n****",
        &["holes: @/@@@@/A..A", "holes: @/A.A./@@@@"],
    );
    assert_refused("A,.,A\n-,-,-\nB,.,B", &["colour - has 3 endpoints"]);
    assert_refused("4 3\nA..B\n----\nA..B", &["colour - has 4 endpoints"]);
}

#[test]
fn links_may_stand_in_a_table_and_only_its_own_after_a_file() {
    let link = |body| format!("https://puzz.link/p?numlin/3/1/{body}");
    let (one, other) = (link("1g1"), link("11g"));
    assert_reads_as(
        &format!("| Name | Link |\n|---|---|\n| First | {one} |\n| Second | [play]({other}) |"),
        &["1.1", "11."],
    );
    let other_kind = one.replace("numlin", "nurikabe");
    assert_refused(&format!("1. {one}\n2. {other_kind}"), &["nurikabe"]);
    assert_refused(
        "pzprv3\nnumlin\n1\n4\n1 2 1 2\n0 0 0\nhttps://puzz.link/p?numlin/4/1/1122",
        &["another form"],
    );
    let file = "pzprv3\nnumlin\n1\n3\n1 . 1\n0 0\n";
    assert_reads_as(&format!("{file}{one}"), &["1.1"]);
    assert_refused(&format!("{file}{other}"), &["line 7", "another form"]);
}

#[test]
fn what_is_ambiguous_or_damaged_is_refused() {
    assert_refused(
        "A.A\nB.B\n\nC.C\nD.D\n",
        &["line 4", "one board", "2 boards"],
    );
    assert_refused("1100", &["'0' stands twice"]);
    assert_refused(".....\nA....A\nB....B", &["line 1", "5 cells wide"]);
    assert_refused("AABC\nD..D\nE..E", &["only one endpoint"]);
    assert_refused("A..A\n#..\nB..B", &["line 2", "3 cells wide"]);
    assert_refused("A...A\nB...B\nC...C # last", &["line 3"]);
    assert_refused("A..A\nB..B\nCDDCE", &["line 3", "5 cells wide"]);
    assert_refused("Q1\nA..A\nB..B", &["if it is a title"]);
    assert_refused("A…A\nB…B", &["three full stops"]);
    assert_refused("bridges: 1,1\n.A.\nB.B\n.A.", &["unknown setting"]);
    assert_refused("type: hex\nA.A", &["unknown setting"]);
    assert_refused("wals: 0,0|0,1\nA.A", &["unknown setting \"wals\""]);
    assert_refused("walls: 0,0|0,2\nA..A", &["line 1, column 8", "adjacent"]);
    assert_refused("red,,red\nblue,,blue", &["\"red\" is not a cell"]);
    assert_refused("https://puzz.link/p?numlin/3/1/1.1", &["unknown clue"]);
    assert_refused("https://puzz.link/p?nurikabe/3/1/1g1", &["nurikabe"]);
    assert_refused("5,0,1,2;0,4", &["pairs is given as 2", "is 1"]);
    assert_refused("3000,0,1,1;0,4", &["size limit"]);
    assert_refused(
        "SIZE 3X1\nLINE_NUM 1\nLINE#1 (0,0)-(3,0)",
        &["line 3", "outside the board"],
    );
}

#[test]
fn other_formats_read_as_their_grids() {
    assert_reads_as("https://puzz.link/p?numlin/3/2/1g1-1ag-1a", &["A.A/B.B"]);
    assert_reads_as("http://pzv.jp/p.html?arukone/c/3/2/+100g+100", &["A.A/..."]);
    assert_reads_as(
        "SIZE 3X2\r\nLINE_NUM 1\r\nLINE#1 (0,0)-(2,1)\r\n",
        &["A../..A"],
    );
    assert_reads_as(
        "3+B,0,1,2,4;1,junk,7;3,5\n3:1,0,2,1;0,2",
        &[".A./B#B/.A.", "A.A"],
    );
    assert_reads_as(
        "W_3,0,1,1,,8_0B,0|2:3|4;0,1",
        &["holes: @/warps: rows 1 columns 0 1/walls: 1,0|1,1/AA./.../..@"],
    );
    let hexes: Board = "X_3,0,1,1;0,8".parse().unwrap();
    let around = |row, column| {
        hexes
            .neighbors(Cell::new(row, column))
            .map(|cell| cell.row * 3 + cell.column)
            .sorted()
            .collect_vec()
    };
    assert_eq!(
        (around(1, 0), around(1, 1)),
        (vec![0, 4, 6, 7], vec![0, 1, 2, 3, 5, 7])
    );
}

#[test]
fn every_format_round_trips_or_refuses() {
    let mut random = Rng::with_seed(13);
    let labels = [
        "A", "a", "B", "0", "1", "2", "17", "300", "_", "-", ",", ";", "\"", ":", "<", "@", "é",
        "W", "X", "S",
    ];
    let mut written = vec![0; PuzzleFormat::ALL.len()];
    for _ in 0..3000 {
        let rules = random.choice(Rules::ALL).copied().filter(|_| random.bool());
        let board = random_board(&mut random, 7, &labels).with_rules(rules);
        for (times, &format) in written.iter_mut().zip(PuzzleFormat::ALL) {
            match board.to_text(format) {
                Ok(text) => {
                    let file = Collection::read(
                        text.as_bytes(),
                        Some(format).filter(|&format| format == PuzzleFormat::Pairs),
                    );
                    let again = file
                        .and_then(|file| file.boards().exactly_one().ok().unwrap())
                        .unwrap_or_else(|error| panic!("{text:?}: {error}"));
                    assert_eq!(shape(&again), shape(&board), "{text}");
                    assert_eq!(
                        again.rules().unwrap_or_default(),
                        format.rules_kept(&board),
                        "{text}"
                    );
                    assert!(
                        again.rules() == rules
                            || ![PuzzleFormat::Native, PuzzleFormat::Json].contains(&format)
                    );
                    *times += 1;
                }
                Err(error) => {
                    assert!(
                        format != PuzzleFormat::Native
                            && matches!(error, RenderError::CannotHold { .. })
                    )
                }
            }
        }
    }
    assert!(written.iter().all(|&times| times > 300), "{written:?}");
}

#[test]
fn a_board_may_have_thousands_of_colours() {
    let row = (1..=5000).join(" ");
    let board: Board = format!("{row}\n{row}").parse().unwrap();
    assert_eq!(board.colors().len(), 5000);
    assert_eq!(
        board
            .to_text(PuzzleFormat::Native)
            .unwrap()
            .parse::<Board>()
            .unwrap(),
        board
    );
}

#[test]
fn two_readings_are_both_named() {
    assert_refused("A  A\nB  B", &["two ways", "--empty ' '", "take them out"]);
    assert_reads_as("2 2\n1 3\n1 3", &["AB/AB"]);
    assert_refused("A,,A\nB,,B\n,,\nDrawn by me,,", &["line 3", "two ways"]);
    assert_refused(
        "| | |\n|---|---|\n|A|A|",
        &["line 1", "two ways", "heading"],
    );
    assert_refused("1,0,1,\n2,0,2,", &["'0' stands twice", "--empty 0"]);
    assert_refused("4 3\nA  A\nB  B", &["promises 3 rows", "has 2 rows"]);
    assert_refused("[[1,-1,1],[0,0,0],[0,0,0]]", &["-1", "--hole"]);
    assert_refused(
        "rules: both\nA.A\n\nA..A\n\nA...A\nB...B",
        &["line 1", "first board or for all"],
    );
    assert_refused(
        "[\"A.A\",\"B.B\"]\nwalls: 0,0|0,1\n[\"A.A\",\"B.B\"]",
        &["line 2", "several puzzles"],
    );
    assert_refused(
        "rules: both\nrules: none\nA.A",
        &["line 2", "contradicts line 1"],
    );
}

#[test]
fn a_refusal_names_the_real_cause() {
    assert_refused("AooA\nBooB", &["--empty"]);
    assert_refused("3 3\n0 0 2 2\n0 2 1 1", &["--from pairs"]);
    assert_refused("[[(0,0),(1,3)], [(0,4),(2,4)]]", &["--from pairs"]);
    assert_refused(
        "+---+---+\n|       |\n| AaaaA |\n|       |\n+---+---+",
        &["drawing", "verify"],
    );
    assert_refused("3000 3000\nA.A", &["size limit"]);
    assert_refused("[[1,0,1],\n [2,0,2]", &["line 1, column 1", "never closed"]);
    assert_refused(
        "{\n \"grid\": [\"A.A\"],\n \"id\": 1,\n}",
        &["line 4", "not valid JSON"],
    );
    assert_refused(
        "{\"grid\": [\"A.A\",\n \"B..\"]}",
        &["line 2, column 3", "one endpoint"],
    );
    assert_refused(
        "{\"grid\": [\"A.A\"], \"pairs\": [[[0,0],[0,1]]]}",
        &["listed as a pair"],
    );
    let message = |bytes: &[u8]| read_all(bytes).unwrap_err().to_string();
    assert!(
        message(b"A\xB7A").starts_with("line 1, column 2") && message(b"A\xB7A").contains("UTF-8")
    );
    assert!(message(b"A\0.\0A\0").contains("UTF-8"));
    assert_eq!(
        read_all(b"# Caf\xE9 puzzle\nA.A").unwrap(),
        ["A.A".parse().unwrap()]
    );
}

#[test]
fn json_is_read_by_its_keys_and_a_line_at_a_time() {
    let lines = [
        r#"{"width":3,"height":2,"pairs":{"A":[[0,0],[0,2]],"B":[[1,0],[1,2]]}}"#,
        r#"{"puzzle":2,"grid":["A.A","B.B"],"paths":{},"rating":1.0,"grade":"easy"}"#,
        r#"{"grid":["A.A","B."#,
        r#"{"rows":2,"cols":3,"cells":[1,0,1,2,0,2]}"#,
        r#"{"name":"x","board":{"grid":"3 2\nA.A\nB.B"}}"#,
    ];
    let file = Collection::read(lines.join("\n").as_bytes(), None).unwrap();
    let expected = shape(&"A.A\nB.B".parse().unwrap());
    let results = file.boards().map(|board| {
        board
            .map(|board| shape(&board) == expected)
            .map_err(|error| error.line())
    });
    assert_eq!(
        results.collect_vec(),
        [Ok(true), Ok(true), Err(Some(3)), Ok(true), Ok(true)]
    );
    assert_reads_as(
        r#"{"shape":"hex","puzzles":[{"grid":["A.A"]},["B","B"]]}"#
            .replace(r#"["B","B"]"#, r#"[["B"],["B"]]"#)
            .as_str(),
        &["shape: hex/A.A", "shape: hex/B/B"],
    );
    assert_reads_as("[[1,0,1]]\n[[1,0,0,0,1]]", &["A.A", "A...A"]);
    assert_reads_as(
        "import numpy as np\ngrid = np.array([list('A.A'),  # top row\n list('B.B')])",
        &["A.A/B.B"],
    );
}
