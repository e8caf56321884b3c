//! The forms that an answer may have, and answers in a batch.

use itertools::{Itertools, iproduct};

use crate::program::Folder;

const BOARD: &str = "A.B\nBA.\n...\n";

#[test]
fn an_answer_may_have_any_form_that_a_board_can() {
    let folder = Folder::new();
    folder.write("board.txt", &BOARD.replace('A', "1").replace('B', "2"));
    // X stands for one cell of the answer, which is right and then left out.
    let grids = [
        "1,1,2\n2,1,2\n2,2,X",
        "3 3\n1;1;2;\n2;1;2;\n2;2;X;",
        "1.0 1.0 2.0\n2.0 1.0 2.0\n2.0 2.0 X.0",
        ",0,1,2\n0,1,1,2\n1,2,1,2\n2,2,2,X",
        "| 1 | 1 | 2 |\n|---|---|---|\n| 2 | 1 | 2 |\n| 2 | 2 | X |",
        "#####\n#112#\n#212#\n#22X#\n#####",
        "1 1 2 2 1 2 2 2 X",
        "Colors:\n1 2\nSolution:\n112\n212\n22X",
        "Solved:\n[[1 1 2]\n [2 1 2]\n [2 2 X]]\n3 ms",
        "[1, 1, 2]\n[2, 1, 2]\n[2, 2, X]",
        "solution = ['112', '212', '22X']",
        r#""112\n212\n22X""#,
        r#"{"solution":"112\n212\n22X"}"#,
        r#"{"status":"solved","solution":"112\n212\n22X"}"#,
        "112\n212\n22X\nNo solution with fewer cells exists.",
        "+---+---+---+\n| 1 | 1 | 2 |\n+---+---+---+\n| 2 | 1 | 2 |\n+---+---+---+\n| 2 | 2 | X |\n+---+---+---+",
        r#"{"status": "solved", "grid": "112\n212\n22X"}"#,
        "{\n \"grid\": [\"1.2\", \"21.\", \"...\"],\n \"solution\": [[1,1,2], [2,1,2], [2,2,X]]\n}",
    ];
    let others = [
        (
            "Path for 1:\n(0,0) (0,1) (1,1)\n\nPath for 2:\n(1,0) (2,0) (2,1) X (1,2) (0,2)",
            "(2,2)",
            "",
        ),
        (
            "1: (0,0)->(0,1), (0,1)->(1,1)\n2: (1,0) (2,0) (2,1) X (1,2) (0,2)\nTurns: (2,0), (2,1)",
            "(2,2)",
            "",
        ),
        (
            "1: (0,0) (0,1) (1,1)\n\n2: (1,0) (2,0) (2,1) X (1,2) (0,2)",
            "(2,2)",
            "",
        ),
        (
            "1: (0,0) (0,1) (1,1) (length 3)\n2: (1,0) -> (2,0) -> (2,1) ->\n X (1,2) -> (0,2)",
            "(2,2) ->",
            "",
        ),
        ("1┐2\n21│\n└─X", "┘", "·"),
        ("1 ┓ 2\n2 1 ┃\n┗ ━ X", "┛", "."),
        (
            "[[[0,0],[0,1],[1,1]], [[1,0],[2,0],[2,1],X[1,2],[0,2]]]",
            "[2,2],",
            "",
        ),
        (
            "{'1': [(0,0),(0,1),(1,1)], '2': [(1,0),(2,0),(2,1),X(1,2),(0,2)]}",
            "(2,2),",
            "",
        ),
        (
            "1: (0,0) -> (0,1) -> (1,1)\n2: (1,0) (2,0) (2,1) X (1,2) (0,2)",
            "(2,2)",
            "",
        ),
        (
            "{\"paths\": [[[0,0],[0,1],[1,1]], [[1,0],[2,0],[2,1],X[1,2],[0,2]]]}",
            "[2,2],",
            "",
        ),
        (
            "1: (0,0) (0,1) (1,1)\n2: (1,0) (2,0) (2,1) (2,2) (1,2) (0,2)\n112\n212\n22X",
            "2",
            "0",
        ),
    ];
    for (form, right, wrong) in grids.map(|grid| (grid, "2", "0")).into_iter().chain(others) {
        let verify = |cell| {
            folder.pipe(
                &form.replace('X', cell),
                "verify board.txt - --covers_board",
            )
        };
        assert_eq!(verify(right).out, "Valid: 1 answer(s)\n", "{form}");
        assert_eq!(verify(wrong).status, 1, "{form}");
    }
}

#[test]
fn what_cannot_be_read_is_never_invalid() {
    let folder = Folder::new();
    folder.write("board.txt", BOARD);
    let unreadable = [
        "AAB\nBAB",
        "AAB\nBABB\nBBB",
        "A>B\nBAv\nB>B",
        "BBA\nABA\nAAA",
        "I found it",
        "A: [(0,0), (0,1), (1,1)], B: [(0,2), (1,2), (2,2), (2,1), (2,0), (1,0)]",
        "A: (0,0) -> (0,-1) -> (1,1)\nB: (0,2) (1,2) (2,2) (2,1) (2,0) (1,0)",
        "A: (1,1) (1,2) (2,2)\nB: (1,3) (2,3) (3,3) (3,2) (3,1) (2,1)",
        r#"{"solution": ["AAB","BAB","BBB"], "prediction": ["AAB","BAB","BB."]}"#,
        "[[1,1],[2,2]]",
        "{\"paths\":{\"A\":[[0,0],[0,1]",
        "B: (2,1) (3,1) (3,2) (3,3) (2,3) (1,3)",
        "A: (0,0) (1,0) (1,1)\nB: (0,1) (0,2) (1,2) (2,2) (2,1) (2,0)",
    ];
    for answer in unreadable {
        let ran = folder.pipe(answer, "verify board.txt -");
        assert!(ran.status == 2 && ran.out.is_empty(), "{answer}\n{ran:?}");
        assert_eq!(
            folder.pipe(answer, "verify board.txt - -f json").json()[0]["status"],
            "error"
        );
    }
    folder
        .pipe("AAA\nBAB\nBBB", "verify board.txt -")
        .ends(1)
        .says("B has its endpoint overwritten at [0,2]");
}

fn statuses(folder: &Folder, output: &str) -> String {
    let verdicts = folder.pipe(output, "verify boards.txt - -f json").json();
    verdicts
        .iter()
        .map(|verdict| &verdict["status"].as_str().unwrap()[..1])
        .join("")
}

#[test]
fn one_bad_answer_affects_one_puzzle() {
    let folder = Folder::new();
    let alike = [
        "A.A\nB.B\nC.C\n",
        "C.C\nA.A\nB.B\n",
        "B.B\nC.C\nA.A\n",
        "A..A\nB..B\n",
    ];
    for (boards, format, gap) in
        iproduct!([alike, [alike[0]; 4]], ["grid", "art", "box"], ["\n", ""])
    {
        let sized = |board: &&str| {
            format!(
                "{} {}\n{board}",
                board.find('\n').unwrap(),
                board.lines().count()
            )
        };
        folder.write("boards.txt", &boards.iter().map(sized).join(""));
        let answers = boards.map(|board| folder.pipe(board, &format!("- -f {format}")).out);
        for bad in 0..boards.len() {
            let lines = answers[bad].split_inclusive('\n').collect_vec();
            let (last, but_last) = lines.split_last().unwrap();
            let mut spoilt = vec![but_last.concat()];
            spoilt.extend((format == "grid").then(|| answers[bad].clone() + last));
            // Among equal boards, nothing says whose answer is missing.
            spoilt.extend((boards == alike).then(|| "Error: out of stack\n".to_owned()));
            for answer in spoilt {
                let mut all = answers.clone();
                all[bad] = answer;
                let expected = (0..boards.len())
                    .map(|index| if index == bad { 'e' } else { 'v' })
                    .join("");
                assert_eq!(
                    statuses(&folder, &all.join(gap)),
                    expected,
                    "{}",
                    all.join(gap)
                );
            }
        }
    }
    folder.write("boards.txt", "3 1\nA.A\n3 1\nA..\n4 1\nB..B\n");
    assert_eq!(statuses(&folder, "AAA\n\nBBBB\n"), "vev");
}

#[test]
fn an_echo_before_or_after_each_answer_stays_with_its_board() {
    let folder = Folder::new();
    let boards = ["A.A\nB.B\n", "A.B\nB.A\n", "B.B\nA.A\n", "A..A\n"];
    let answers = ["AAA\nBBB\n", "No Solutions\n", "BBB\nAAA\n", "AAAA\n"];
    folder.write("boards.txt", &boards.join("\n"));
    for (one, other) in [(boards, answers), (answers, boards)] {
        let output = one.iter().interleave(&other).join("\n");
        assert_eq!(statuses(&folder, &output), "vvvv", "{output}");
        let wrong = output.replace("BBB\nAAA", "BBB\nA.A");
        assert_eq!(statuses(&folder, &wrong), "vviv", "{wrong}");
    }
    for between in ["Original:\n", "----\n", "-----\n"] {
        let output = answers.iter().interleave(&boards).join(between);
        assert_eq!(statuses(&folder, &output), "vvvv", "{output}");
    }
}

#[test]
fn json_answers_go_by_their_numbers() {
    let folder = Folder::new();
    folder.write("boards.txt", &"2 1\nAA\n".repeat(3));
    let line =
        |number, end| format!("{{\"puzzle\":{number},\"paths\":{{\"A\":[[0,0],[0,{end}]]}}}}\n");
    assert_eq!(
        statuses(&folder, &(line(3, 1) + &line(2, 5) + &line(1, 1))),
        "viv"
    );
    assert_eq!(statuses(&folder, &(line(1, 1) + &line(3, 1))), "vev");
    assert_eq!(
        statuses(&folder, &(line(0, 5) + &line(1, 1) + &line(2, 1))),
        "ivv"
    );
    assert_eq!(
        statuses(
            &folder,
            &format!("{}{}\n{}", line(1, 1), &line(2, 1)[..20], line(3, 1))
        ),
        "vev"
    );
    assert_eq!(
        statuses(&folder, &(line(1, 1) + &line(1, 5) + &line(1, 1))),
        "viv"
    );
}

#[test]
fn listed_answers_go_to_the_boards_that_they_fit() {
    let folder = Folder::new();
    folder.write("boards.txt", &format!("3 3\n{BOARD}3 3\nA.A\nB.B\nC.C\n"));
    let (first, second) = (r#"["AAB","BAB","BBB"]"#, r#"["AAA","BBB","CCC"]"#);
    let paths = "A: (0,0) (0,1) (0,2)\nB: (1,0) (1,1) (1,2)\nC: (2,0) (2,1) (2,2)";
    let outputs = [
        (format!("[{first}, {second}]"), "vv"),
        (
            format!("[\n{{\"solution\": {first}}},\n{{\"solution\": {second}}}\n]"),
            "vv",
        ),
        (
            "[[[0,0],[0,1],[0,2]],[[1,0],[1,1],[1,2]],[[2,0],[2,1],[2,2]]]".to_owned(),
            "ev",
        ),
        (
            format!("B: (0,2) (1,2) (2,2) (2,1) (2,0) (1,0)\n{paths}"),
            "iv",
        ),
        (
            format!("No Solutions\n{{\"puzzle\":2,\"solution\":{second}}}"),
            "iv",
        ),
        ("3 3\nAAA\nBBB\nCCC\n".to_owned(), "ev"),
        (format!("{first}\n{first}\n{second}"), "vv"),
    ];
    for (output, expected) in outputs {
        assert_eq!(statuses(&folder, &output), expected, "{output}");
    }
}

#[test]
fn a_denial_may_be_in_other_words_and_a_step_of_the_search_is_none() {
    let folder = Folder::new();
    folder.write("none.txt", "ABAB");
    folder.write("one.txt", "A.A\nB.B");
    for words in [
        "This puzzle has no solution.",
        "Unsolvable",
        "Solution not found",
        "Impossible!",
        "No solution found after trying all paths",
        "No solution found by backtracking.",
    ] {
        folder
            .pipe(&format!("ABAB\n{words}"), "verify none.txt -")
            .ends(0);
        folder.pipe(words, "verify one.txt -").ends(1);
    }
    for step in [
        "no solution yet, backtracking",
        "No solution found at depth 3",
    ] {
        folder
            .pipe(&format!("{step}\nAAA\nBBB"), "verify one.txt -")
            .ends(0);
    }
    folder
        .pipe(
            "No solution exists that covers the board",
            "verify none.txt -",
        )
        .ends(0);
    for hedge in [
        "No solution found.\nAAA\nBBB",
        "AAA\nBBB\nNo solution found.",
    ] {
        folder
            .pipe(hedge, "verify one.txt - --profile flow-csp")
            .ends(1);
    }
    let both = "AAA\nBBB\nDumb:\nNo solution found within 10000 assignments";
    folder
        .pipe(both, "verify one.txt - --profile flow-csp")
        .ends(0);
    folder
        .pipe("No Solutions\n", "verify none.txt - --strict")
        .ends(1)
        .says("drawn with no paths");
}

#[test]
fn a_right_answer_stays_right_among_echoes_and_dead_ends() {
    let folder = Folder::new();
    folder.write("board.txt", "A.A\nB.B\n");
    folder.write("crossed.txt", "A.B\nB.A\n");
    let verify = |output: &str| folder.pipe(output, "verify board.txt - --covers_board");
    verify("Solution:\nAAA\nBBB\nOriginal:\nA.A\nB.B\n").ends(0);
    verify("No solution on this branch\nno solution here, backtracking\nAAA\nBBB\n").ends(0);
    verify("No solution\nA.A\nB.B\n").ends(1);
    verify("No Solutions\nAAA\nBBB\n").ends(1);
    verify("AAA\nB.B\n\nA.A\nB.B\n").ends(1);
    folder
        .pipe("No solution\nA.B\nB.A\n", "verify crossed.txt -")
        .ends(0);
    verify("{'A': [(0,0),(1,0),(2,0)], 'B': [(0,1),(1,1),(2,1)]}")
        .ends(2)
        .says("[row, column], counting from 0");
}
