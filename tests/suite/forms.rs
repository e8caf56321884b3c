//! Boards as programs, spreadsheets and puzz.link write them, and what is said about them.

use flowsat::{Board, PuzzleFormat};
use itertools::Itertools;

use crate::boards::{board_of, cases, shape};
use crate::program::Folder;

const ROWS: [&str; 3] = ["1...2", ".3.1.", "...32"];

fn read(text: &str) -> Result<Board, flowsat::ReadError> {
    text.parse()
}

fn board(rows: &str) -> Board {
    rows.replace('/', "\n").parse().unwrap()
}

#[test]
fn every_recorded_form_gives_its_board_or_says_what_it_is() {
    for case in cases("more-forms") {
        let reading = read(case["text"].as_str().unwrap());
        match case["says"].as_str() {
            Some(word) => assert!(
                reading
                    .map_or_else(
                        |error| error.to_string(),
                        |reading| reading.notes().join(" ")
                    )
                    .contains(word),
                "{case}"
            ),
            None => assert_eq!(
                reading.map(|reading| shape(&reading)),
                Ok(shape(&board_of(&case))),
                "{case}"
            ),
        }
    }
}

/// Each way of saving a table of numbers, with `0` or nothing for empty, on boards of many shapes.
#[test]
fn no_ordinary_way_of_saving_a_board_changes_it_in_silence() {
    let mut silent = 0;
    for case in cases("counts") {
        let board = board_of(&case);
        let rows = board
            .to_simplest_text()
            .lines()
            .map(|row| {
                row.bytes()
                    .map(|byte| byte.saturating_sub(b'@'))
                    .collect_vec()
            })
            .collect_vec();
        if board.to_simplest_text().contains('#') {
            continue;
        }
        let table =
            |cell: &dyn Fn(u8) -> String, between: &str, row: &dyn Fn(usize, String) -> String| {
                rows.iter()
                    .enumerate()
                    .map(|(index, cells)| {
                        row(
                            index,
                            cells.iter().map(|&number| cell(number)).join(between),
                        )
                    })
                    .join("\n")
            };
        let (plain, float, bare) = (
            |number: u8| number.to_string(),
            |number: u8| format!("{number}.0"),
            |_, row| row,
        );
        let or = |empty: &'static str| {
            move |number: u8| {
                if number == 0 {
                    empty.to_owned()
                } else {
                    number.to_string()
                }
            }
        };
        let (width, columns) = (rows[0].len(), (0..rows[0].len()).join(","));
        let forms = [
            table(&plain, ",", &|_, row| row + ","),
            table(&plain, ";", &|_, row| format!(";{row}")) + "\n" + &";".repeat(width),
            format!(
                "My puzzle{}\n{}",
                ",".repeat(width - 1),
                table(&plain, ",", &bare)
            ),
            table(&float, ",", &bare),
            format!(
                ",{columns}\n{}",
                table(&plain, ",", &|index, row| format!("{index},{row}"))
            ),
            format!(
                ",{columns}\n{}",
                table(
                    &|number| if number == 0 {
                        String::new()
                    } else {
                        float(number)
                    },
                    ",",
                    &|index, row| format!("{index},{row}")
                )
            ),
            format!(
                "   {}\n{}",
                columns.replace(',', "  "),
                table(&plain, "  ", &|index, row| format!("{index}  {row}"))
            ),
            format!("{rows:?}"),
            format!("{rows:#?}"),
            format!(
                "grid = np.array([{}], dtype=int)",
                table(&plain, ", ", &|_, row| format!("[{row}],"))
            ),
            format!(
                "int grid[9][9] = {{\n{}\n}};",
                table(&plain, ", ", &|_, row| format!("  {{{row}}}, // a row"))
            ),
            format!(
                "[{}]",
                table(&|number| format!("{number}."), " ", &|_, row| format!(
                    " [{row}]"
                ))
            ),
            format!(
                "({})",
                table(&or("None"), ", ", &|_, row| format!("({row},),"))
            ),
            format!(
                "|{}\n|{}\n{}",
                " |".repeat(width),
                "---|".repeat(width),
                table(&or(" "), " | ", &|_, row| format!("| {row} |"))
            ),
            format!(
                "{0}\n{1}\n{0}",
                "#".repeat(width + 2),
                table(&or("."), "", &|_, row| format!("#{row}#"))
            ),
        ];
        for text in forms {
            // A board with just two zeros could be read two ways, and is refused or remarked on.
            let has_two_zeros = rows.iter().flatten().filter(|&&number| number == 0).count() == 2;
            let has_a_blank_heading = text.starts_with("| |") && !text.contains('.');
            match read(&text) {
                Ok(reading) if shape(&reading) == shape(&board) => silent += 1,
                Ok(reading) => assert!(
                    !reading.notes().is_empty() && (has_two_zeros || rows.len() == 1 || width == 1),
                    "{text}"
                ),
                Err(error) => assert!(
                    has_two_zeros || has_a_blank_heading || rows.len() == 1 || width == 1,
                    "{text}\n{error}"
                ),
            }
        }
    }
    assert!(silent > 500, "{silent}");
}

#[test]
fn what_is_assumed_or_dropped_is_said() {
    let notes = [
        ("#####\n#A#A#\n#...#\n#####", "A#A/...", "--hole '#'"),
        ("#A.\n.A.", "#A./.A.", "--hole '#' or --empty '#'"),
        (
            "4 2\nA  A\nB  B",
            "A..A/B..B",
            "spaces are read as empty cells",
        ),
        ("A A\nB B", "AA/BB", "--empty ' '"),
        ("Anna\nB..B", "AnnA/B..B", "\"Anna\" is read as a row"),
        ("AB.AB....", "AB.AB....", "WIDTH HEIGHT"),
        (
            "0,1,2\n1,0,1\n2,0,2\n0,0,0",
            "1.1/2.2/...",
            "counts the columns",
        ),
        (
            "https://puzz.link/p?type=player&numlin/v:/3/1/1g1",
            "1.1",
            "further rules",
        ),
    ];
    for (text, rows, note) in notes {
        let reading = read(text).unwrap();
        assert!(
            reading == board(rows) && reading.notes().concat().contains(note),
            "{text}: {reading:?}"
        );
    }
    assert!(
        ["# type: square\nA.A", "A . A\nB . B", "# walls: 3\nA.A"]
            .iter()
            .all(|text| read(text).unwrap().notes().is_empty())
    );
}

#[test]
fn every_recorded_file_gives_its_count_or_names_the_cause() {
    let folder = Folder::new();
    for case in cases("reading") {
        let options = case["args"]
            .as_array()
            .into_iter()
            .flatten()
            .flat_map(|word| word.as_str())
            .join(" ");
        let ran = folder.pipe(
            case["text"].as_str().unwrap(),
            &format!("count - {options}"),
        );
        let counts = ran
            .out
            .trim()
            .parse()
            .ok()
            .is_some_and(|count: u64| case["count"] == count);
        let names = case["says"]
            .as_str()
            .is_some_and(|word| ran.status == 2 && ran.err.contains(word));
        assert!(counts || names, "{case}\n{ran:?}");
    }
}

#[test]
fn an_arukone_stays_one_and_has_the_letters_of_its_site() {
    let (folder, link) = (Folder::new(), "https://puzz.link/p?arukone/2/2/11h");
    folder
        .run(&format!("convert {link} --to pzprv3 -o a.txt"))
        .ends(0);
    assert_eq!(
        folder.read("a.txt"),
        "pzprv3\narukone\n2\n2\npassallcell\nA A \n. . \n0 \n0 \n0 0 \n"
    );
    assert_eq!(folder.run("convert a.txt --to puzzlink").out.trim(), link);
    folder
        .run("convert a.txt --to sized")
        .ends(0)
        .says("--rules covers_board");
    let written = |link: &str| read(link).unwrap().to_text(PuzzleFormat::Pzprv3).unwrap();
    assert!(written("?arukone/6/1/-1a-1a-1b-1b-34-34").contains("Z Z a a z z"));
    assert!(written("?arukone/4/1/00-35-35").contains("A A B B"));
    let history =
        "history:{\n \"type\": \"pzpr\",\n \"version\": 0.4,\n \"datas\": [[\"BL,2,1,0,1\"]]\n}\n";
    let played = read(&(folder.read("a.txt") + history)).unwrap();
    assert!(shape(&played) == shape(&read(link).unwrap()) && played.notes().is_empty());
    for prefix in [
        "type=editor&",
        "net=coop&key=a/b&",
        "v:/",
        "type=player&v:/",
    ] {
        assert_eq!(read(&link.replace('?', &format!("?{prefix}"))), read(link));
    }
}

#[test]
fn private_conventions_are_named_by_options() {
    let folder = Folder::new();
    let plain = ROWS.join("\n") + "\n";
    let conventions = [
        ("1ooo2\no3o1o\nooo32", "--empty o", &*plain),
        ("1   2\n 3 1\n   32", "--empty ' '", &plain),
        (
            "5x3\n1: (0,0)-(1,3)\n2: (0,4)-(2,4)\n3 1 1 2 3",
            "--from pairs",
            &plain,
        ),
        (
            "5 3\n[[(0,0),(1,3)], [(0,4),(2,4)], [(1,1),(2,3)]]",
            "--from pairs",
            "A...B\n.C.A.\n...CB\n",
        ),
        (
            "A?A#\n-B-B",
            "--empty - --bridge ? --hole '#'",
            "holes: @\nA#A@\n.B.B\n",
        ),
    ];
    for (text, options, rows) in conventions {
        let ran = folder
            .pipe(text, &format!("convert - --to native {options}"))
            .ends(0);
        assert_eq!((ran.out.split_once('\n').unwrap().1, &*ran.err), (rows, ""));
    }
    folder
        .pipe("A.A", "- --hole . --empty .")
        .ends(2)
        .says("a symbol of their own");
    folder
        .pipe("3 1\n0 0 0", "- --from pairs")
        .ends(2)
        .says("line 2");
}

#[test]
fn the_lines_of_a_pzprv3_file_are_an_answer_or_a_play() {
    let folder = Folder::new();
    let unplayed = board("1.1/2.2").to_text(PuzzleFormat::Pzprv3).unwrap();
    let play =
        |lines: &str| folder.write("a.txt", &unplayed.replace("0 0 \n0 0 \n0 0 0 \n", lines));
    play("1 1\n1 1\n-1 0 0");
    folder.run("verify a.txt a.txt --covers_board").ends(0);
    play("1 1\n1 0\n0 0 0");
    folder
        .run("verify a.txt a.txt")
        .ends(1)
        .says("2 does not join its endpoints");
    folder
        .run("hint a.txt --played a.txt")
        .ends(0)
        .says("next, Color '2'");
    play("1 1\n1");
    folder.run("verify a.txt a.txt").ends(2).says("cut short");
    folder
        .run("verify example.txt a.txt")
        .ends(2)
        .says("another board");
}
