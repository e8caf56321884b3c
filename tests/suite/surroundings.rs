//! What stands round a puzzle in its file: settings, titles, frames and other puzzles.

use fastrand::Rng;
use flowsat::puzzle::Tiling;
use flowsat::{Board, Collection, PuzzleFormat};
use itertools::{Itertools, iproduct};

use crate::boards::{random_board, shape};
use crate::reading::{assert_reads_as, assert_refused, read_all};

/// Every form in which `board` can be written, and whether it must be named.
fn forms_of(board: &Board) -> Vec<(String, Option<PuzzleFormat>)> {
    let named = |format| Some(format).filter(|&format| format == PuzzleFormat::Pairs);
    let mut forms = PuzzleFormat::ALL
        .iter()
        .filter_map(|&format| Some((board.to_text(format).ok()?, named(format))))
        .collect_vec();
    let native = board.to_text(PuzzleFormat::Native).unwrap();
    let (settings, rows): (Vec<_>, Vec<_>) =
        native.lines().skip(1).partition(|line| line.contains(':'));
    let cells = rows
        .iter()
        .map(|row| row.chars().collect_vec())
        .collect_vec();
    let joined = |before: &str, between: &str, after: &str| {
        cells
            .iter()
            .map(|row| format!("{before}{}{after}\n", row.iter().join(between)))
            .join("")
    };
    let bodies = [
        joined("", "", ""),
        joined("", ",", ""),
        joined("", "\t", ""),
        joined("| ", " | ", " |"),
        format!("{rows:?}\n"),
        format!("grid = {cells:#?}\n"),
        format!(
            ",{}\n{}",
            (0..board.width()).join(","),
            cells
                .iter()
                .enumerate()
                .map(|(index, row)| format!("{index},{}\n", row.iter().join(",")))
                .join("")
        ),
    ];
    forms.extend(bodies.map(|body| {
        (
            settings.iter().map(|line| format!("{line}\n")).join("") + &body,
            None,
        )
    }));
    forms
}

#[test]
fn whatever_is_added_to_any_form_changes_the_puzzle_or_is_refused() {
    let (mut random, mut outcomes) = (Rng::with_seed(19), [0; 2]);
    let boards = std::iter::repeat_with(|| random_board(&mut random, 5, &["A", "B", "C"]));
    for board in boards
        .filter(|board| board.width() > 2 && board.height() > 1)
        .take(60)
    {
        let open = board
            .cells()
            .flat_map(|cell| board.neighbors(cell).map(move |next| [cell, next]))
            .next();
        let [one, other] = open
            .unwrap()
            .map(|cell| format!("{},{}", cell.row, cell.column));
        let mut lines = vec![
            format!("walls: {one}|{other}"),
            format!("Wall = {one}|{other}"),
            format!("wals: {one}|{other}"),
        ];
        let mut keys = ["walls", "Walls", "wall"]
            .map(|key| format!("\"{key}\":[[[{one}],[{other}]]]"))
            .to_vec();
        lines.extend(
            [
                "rules: no_zigzag",
                "RULES = no-zigzag",
                "# rules: no_zigzag",
                "no_zigzag: true",
                "// No zigzags allowed",
            ]
            .map(String::from),
        );
        keys.extend(
            [
                "\"rules\":[\"no_zigzag\"]",
                "\"no_zigzag\":true",
                "\"fill\":true",
            ]
            .map(String::from),
        );
        if board.tiling() == Tiling::Square {
            lines.extend(
                [
                    "shape: hex",
                    "shape hex",
                    "# shape: hex",
                    "hex: true",
                    "# A hexagonal board",
                ]
                .map(String::from),
            );
            keys.extend(
                ["\"shape\":\"hex\"", "\"hex\":true", "\"type\":\"hex\""].map(String::from),
            );
        }
        for (text, format) in forms_of(&board) {
            let read = |text: &str| {
                Collection::read(text.as_bytes(), format)?
                    .boards()
                    .collect::<Result<Vec<_>, _>>()
            };
            let before = read(&text).unwrap_or_else(|error| panic!("{text}{error}"));
            assert!(before.iter().map(shape).eq([shape(&board)]), "{text}");
            let with_lines = lines
                .iter()
                .flat_map(|line| [format!("{line}\n{text}"), format!("{text}{line}\n")]);
            let with_keys = keys
                .iter()
                .filter(|_| text.starts_with('{'))
                .map(|key| text.replacen('{', &format!("{{{key},"), 1));
            // A level has no zigzags as it is.
            for changed in with_lines
                .chain(with_keys)
                .filter(|text| before[0].rules().is_none() || !text.contains("igzag"))
            {
                let after = read(&changed);
                assert!(
                    after
                        .as_ref()
                        .ok()
                        .is_none_or(|after| after.len() == 1 && *after != before),
                    "{changed}"
                );
                outcomes[usize::from(after.is_ok())] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&times| times > 3000), "{outcomes:?}");
}

#[test]
fn what_stands_round_the_rows_is_no_cell_and_hides_none() {
    assert_reads_as("\tRGBY\n\t.AA.\n\t.CC.\n\tRGBY\n", &["RGBY/.AA./.CC./RGBY"]);
    assert_reads_as("\tR..G\n\tRBYG\n\t.BY.\n", &["R..G/RBYG/.BY."]);
    for text in [
        "\tA00A\n\tB00B\n\tC00C",
        "\tA--A\n\tB--B\n\tC--C",
        "\t1001\n\t2002\n\t3003",
        "+----+\n|A..A|\n|B..B|\n|C..C|\n+----+",
        "|A..A|\n|B..B|\n|C..C|",
        "grid = \"\"\"\nA..A\nB..B\nC..C\n\"\"\"",
        "grid = '''\\\n  A..A\n  B..B\n  C..C'''",
        "grid = [\n [1,0,0,1],\n # [4,0,0,4],\n [2,0,0,2],\n [3,0,0,3],\n]\nprint(grid)",
    ] {
        assert_reads_as(text, &["A..A/B..B/C..C"]);
    }
    assert_reads_as(r#"{"width": 3.0, "grid": ["A.A"]}"#, &["A.A"]);
    let indent = "\t".repeat(20_000);
    assert_reads_as(&format!("{indent}A..A\n{indent}B..B"), &["A..A/B..B"]);
    assert_reads_as("Rggr\nB..B\nY..Y", &["RGGR/B..B/Y..Y"]);
    assert_reads_as("Y..Y\nB..B\nRggr", &["Y..Y/B..B/RGGR"]);
    assert_reads_as("4 3\nY..Y\nB..B\nRggr", &["Y..Y/B..B/RGGR"]);
    for text in ["A..A,\nB..B,", "[A..A]\n[B..B]", "- A..A\n- B..B"] {
        assert_refused(text, &["punctuation"]);
    }
    assert_refused(
        "grid = [[1,0,1],[0,0,0]]\ngrid[1][0] = 2\ngrid[1][2] = 2",
        &["line 2", "runs no code"],
    );
    assert_refused("{\"grid\":[\"A.A\"],\"grid\":[\"B..B\"]}", &["given twice"]);
    assert_refused("A B\n   \nA B", &["two ways"]);
    assert_refused("\tA  A\n\tB  B", &["two ways"]);
    assert_reads_as(
        "+---+---+\n| A   B |\n+   +   +\n| .   . |\n+   +   +\n| A   B |\n+---+---+",
        &["AB/../AB"],
    );
    assert_refused(
        "+---+---+\n| A   B |\n+---+   +\n| .   . |\n+   +   +\n| A   B |\n+---+---+",
        &["line 2"],
    );
    assert_refused("1 0 1\n-2 0 2", &["line 2"]);
}

#[test]
fn rules_and_legends_go_to_the_boards_that_they_are_for() {
    let rules = |text: &str| {
        read_all(text.as_bytes())
            .unwrap()
            .iter()
            .map(|board| board.rules().unwrap().to_string())
            .join("/")
    };
    assert_eq!(rules("rules：no_zigzag\nA.A"), "no_zigzag");
    assert_eq!(
        rules("rules = [\"covers_board\"]\ngrid = [[1,0,1],[2,0,2],[0,0,0]]"),
        "covers_board"
    );
    assert_eq!(
        rules(
            r#"{"rules":["covers_board"],"puzzles":[{"grid":["A.A"],"no_zigzag":true},{"grid":["A.A"]}]}"#
        ),
        "covers_board no_zigzag/covers_board"
    );
    assert_eq!(
        rules("My pack\nrules: no_zigzag\n\nLevel 1\nA.A\nB.B\n\nLevel 2\nA.A\nB.B"),
        "no_zigzag/no_zigzag"
    );
    for text in [
        "Level 1\nrules: both\n\nA.A\nB.B\n\nLevel 2\n\nA.A\nB.B",
        "rules: both\n\nA.A\nB.B\n\nrules: none\n\nA.A\nB.B\n\nA.A\nB.B",
    ] {
        assert_refused(text, &["give each board its own"]);
    }
    for comment in [
        "# X is a hole",
        "# + is a wall",
        "# # = blocked",
        "No empty cells allowed",
    ] {
        assert_refused(&format!("{comment}\nA.X.A\nB.X.B"), &["sets nothing"]);
    }
}

#[test]
fn no_puzzle_passes_for_a_title_in_a_file_of_another_form() {
    let [one, other] = ["A..A\nB..B\nC..C", "A..B\n.CC.\nA..B"].map(|rows| {
        let forms = forms_of(&rows.parse().unwrap()).into_iter();
        forms
            .filter(|(_, format)| format.is_none())
            .map(|(text, _)| text)
            .collect_vec()
    });
    // The site ends its files with their own link.
    let is_its_own =
        |(one, other): &(&String, &String)| one.starts_with("pzprv3") && other.starts_with("http");
    for (one, other) in iproduct!(&one, &other).filter(|pair| !is_its_own(pair)) {
        let text = format!("{one}\n{other}");
        assert!(
            read_all(text.as_bytes())
                .ok()
                .is_none_or(|boards| boards.len() == 2),
            "{text}"
        );
    }
    let link = "https://puzz.link/p?numlin/3/2/1g12g2";
    for line in [
        "Monday {}",
        "2. {}",
        "#2 {}",
        "Puzzle #2: {}",
        "- {}",
        "day: {}",
        "[Monday]({})",
        "{} (hard)",
        "Monday,{}",
        "<{}>",
        "## Monday: **{}**",
        "[{}]({})",
        "{} # was {}g",
    ] {
        let line = line.replace("{}", link);
        assert_reads_as(
            &format!("{line}\n{link}\n# {link}\n{line}"),
            &["A.A/B.B"; 3],
        );
    }
    assert_refused(
        &format!("Monday {link}\nA..A\nB..B"),
        &["line 1", "another form"],
    );
    assert_refused(&format!("{link} - fill every cell"), &["sets nothing"]);
    assert_refused(
        "A..A\nB..B\n\ngrid = [\"A..B\", \"A..B\"]",
        &["line 4", "another form"],
    );
    for text in [
        r#"[{"source": "{}", "grid": ["A..A", "B..B"]}]"#,
        r#"{"name": "{}", "grid": ["A..A", "B..B"]}"#,
        "grid = [[1,0,0,1],[2,0,0,2]]  # from {}",
        "A..A\nB..B\nHint: [0,0] goes to [0,1]",
        "See https://example.com/view?puzzles/12\nA..A\nB..B",
    ] {
        assert_reads_as(&text.replace("{}", link), &["A..A/B..B"]);
    }
    for key in ["#", "source:", "url:"] {
        assert_reads_as(&format!("{key} {link}\nA..A\nB..B"), &["A..A/B..B"]);
    }
}

#[test]
fn lists_rules_and_gaps_add_no_cells_and_take_none() {
    for text in [
        "1. A.A\n2. B.B\n3. C.C",
        "0) A . A\n1) B . B\n2) C . C",
        "1:\tA.A\n2:\tB.B\n3:\tC.C",
        "- A-A\n- B-B\n- C-C",
        "* A.A\n* B.B\n* C.C",
        "Mine\n----\n1. A.A\n1. B.B\n1. C.C",
        "A,,A\r\r\nB,,B\r\r\nC,,C\r\r\n",
        "A,.,A\nB,.,B\nC,.,C\n\n",
    ] {
        assert_reads_as(text, &["A.A/B.B/C.C"]);
    }
    assert_reads_as("1. A...B\n2. A...B\n3. CDD.C", &["A...B/A...B/CDD.C"]);
    assert_reads_as(
        "1. .AA.\n2. .CC.\n3. RGBY\n4. RGBY",
        &[".AA./.CC./RGBY/RGBY"],
    );
    assert_reads_as("A.A\nB.B\n\nA-A\n---\nB-B", &["A.A/B.B", "A.A/.../B.B"]);
    assert_refused("0. 1. 1.\n0. 2. 2.\n0. 3. 3.", &["colour 0"]);
    assert_reads_as("A,,B\n# the middle\n,,\nA,,B", &["A.B/.../A.B"]);
    assert_reads_as("- A A\n- B B\n- C C", &[".AA/.BB/.CC"]);
    assert_reads_as("A..A\nB..B\n-----\nA..B\nA..B", &["A..A/B..B", "A..B/A..B"]);
    assert_refused("A..A\nB..B\n------\nC..C\nD..D", &["two ways"]);
    assert_eq!(
        "holes: -\nA.A\n---\nB.B".parse::<Board>().unwrap().height(),
        3
    );
    for separator in [",", "\t", ";"] {
        let text = "A,,B\n,C,\n\n,C,\nA,,B".replace(',', separator);
        assert_refused(&text, &["line 4", "two ways"]);
    }
    assert_reads_as("A,.,B\n.,C,.\n\n.,C,.\nA,.,B", &["A.B/.C./.C./A.B"]);
}
