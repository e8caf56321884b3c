//! Profiles: right programs pass whatever their habits, and every planted bug is caught.

use std::process::Command;

use itertools::Itertools;

use crate::program::{Folder, student};

/// Each bug of `tests/programs/student.rs`, and words of the first thing that is said of it.
const BRIDGES_BUGS: [(&str, &str); 27] = [
    ("turn", "turns on a bridge"),
    ("cross", "crosses itself"),
    ("loop", "detached loop"),
    ("loop-covers", "detached loop"),
    ("twice", "a duplicate"),
    ("drop", "missing"),
    ("covers-in-lists", "not covered"),
    ("covers-in-one", "not covered"),
    ("last-cell", "not covered"),
    ("before-z", "is wrong"),
    ("one-lane", "a lane of a bridge"),
    ("square", "missing"),
    ("long-paths", "missing"),
    ("lone-bridges", "missing"),
    ("between-bridges", "missing"),
    ("off-the-edge", "crashed"),
    ("never-zigzags", "missing"),
    ("miscount", "wrong count"),
    ("always-solutions", "wrong closing line"),
    ("silent", "no answer"),
    ("first-color", "does not join its endpoints"),
    ("skip-color", "missing"),
    ("over-endpoints", "enters another endpoint"),
    ("by-grid", "missing"),
    ("from-a", "does not join its endpoints"),
    ("six-colors", "does not join its endpoints"),
    ("trailing-space", "format: line 1"),
];
const CSP_BUGS: [(&str, &str); 6] = [
    ("csp,local", "detached loop"),
    ("csp,zigzag", "runs beside itself"),
    ("csp,gaps", "not covered"),
    ("csp,long-paths", "missing"),
    ("csp,from-a", "missing"),
    ("csp,six-colors", "missing"),
];

/// `.ci/run` asks for all 20, which take minutes.
fn seeds() -> std::ops::Range<u32> {
    0..std::env::var("FLOWSAT_SEEDS").map_or(2, |count| count.parse().unwrap())
}

fn catches_each_bug(profile: &str, right: &[&str], bugs: &[(&str, &str)]) {
    let folder = Folder::new();
    let check = |words: &str, seed| {
        folder.run(&format!(
            "cross-check --random 200 --profile {profile} --strict --seed {seed} --against {}",
            student(&format!("{words} {{}}"))
        ))
    };
    for seed in seeds() {
        check(right[0], seed)
            .ends(0)
            .says("No disagreement on 200 boards");
        bugs.iter()
            .for_each(|(bug, said)| _ = check(bug, seed).ends(4).says(said));
    }
    folder
        .run(&format!("suite --profile {profile} --largest 7 -o suite"))
        .ends(0);
    let all = right.iter().chain(bugs.iter().map(|(bug, _)| bug));
    let against = all
        .clone()
        .map(|words| format!("--against {}", student(&format!("{words} {{}}"))))
        .join(" ");
    let marks = folder
        .run(&format!("grade suite -f json --timeout 60 {against}"))
        .ends(0)
        .json();
    for (words, marks) in all.zip_eq(marks) {
        assert_eq!(
            marks["score"] == marks["max_score"],
            right.contains(words),
            "{words}: {marks}"
        );
    }
}

#[test]
fn each_bug_of_a_bridges_solver_is_caught_and_loses_marks() {
    catches_each_bug("bridges", &["spaced", "none"], &BRIDGES_BUGS);
}

#[test]
fn each_bug_of_a_flow_free_solver_is_caught_and_loses_marks() {
    catches_each_bug("flow-csp", &["csp"], &CSP_BUGS);
}

#[test]
fn without_a_profile_a_loop_and_a_bug_in_one_mode_are_caught_too() {
    let folder = Folder::new();
    for (seed, (bug, rules)) in seeds().cartesian_product([
        ("loop-covers", "--covers_board --no_zigzag"),
        ("covers-in-lists", "--covers_board"),
    ]) {
        folder
            .run(&format!(
                "cross-check --random 200 --engines auto --seed {seed} {rules} --against {}",
                student(&format!("{bug} {{}}"))
            ))
            .ends(4);
    }
    let ask = |flags: &str, bug: &str| {
        folder.run(&format!(
            "cross-check example.txt {flags} --against {}",
            student(&format!("{bug} {{}}"))
        ))
    };
    ask("--covers_board", "covers-in-lists")
        .ends(4)
        .says("asked for one solution");
    ask("--one_color B", "none")
        .ends(0)
        .says("all 53 path(s) of B");
    ask("--one_color B", "first-color")
        .ends(4)
        .says("with --one_color B");
    ask("--all_paths", "skip-color")
        .ends(4)
        .says("20 answer(s) missing");
    ask("--all_paths --limit 100", "skip-color")
        .ends(3)
        .says("is not asked");
    ask("--one_color Z", "none").ends(2).says("no colour");
}

#[test]
fn most_random_boards_are_solvable() {
    for options in ["--covers_board --no_zigzag", "--covers_board"] {
        let folder = Folder::new();
        folder.run(&format!("cross-check --random 60 -k -j 1 --engines auto --limit 0 {options} --against 'sh -c \"cat >> all.txt; echo >> all.txt; echo Not Decided\"'")).ends(3);
        let solver = flowsat::Solver::new(
            flowsat::Rules::FLOW_FREE.without_zigzags(options.contains("zigzag")),
        );
        let boards = folder
            .read("all.txt")
            .split_terminator("\n\n")
            .map(|text| text.parse().unwrap())
            .collect_vec();
        let solvable = boards
            .iter()
            .filter(|board| solver.solve(board).unwrap().is_some())
            .count();
        assert!(
            boards.len() == 60 && (31..55).contains(&solvable),
            "{options}: {solvable} of {}",
            boards.len()
        );
    }
}

#[test]
fn right_programs_pass_with_options_alone() {
    let folder = Folder::new();
    folder.write("boards/input.txt", "the student's own");
    folder.write("answer.txt", "kept");
    let habits = [
        (
            "csp {}",
            "--empty _ --no-flags --square --unique --kinds plain --covers_board --no_zigzag",
        ),
        ("csp,echo {}", "--profile flow-csp"),
        (
            "csp,fixed-input,answer-file",
            "--profile flow-csp --strict --input-name boards/input.txt --answer-file answer.txt",
        ),
        ("echo {}", "--profile bridges"),
    ];
    for (arguments, options) in habits {
        folder
            .run(&format!(
                "cross-check --random 24 --engines auto {options} --against {}",
                student(arguments)
            ))
            .ends(0);
    }
    assert_eq!(
        [folder.read("boards/input.txt"), folder.read("answer.txt")],
        ["the student's own", "kept"]
    );
    let check = |options: &str| {
        folder.run(&format!(
            "cross-check --random 3 --profile flow-csp {options} --against {}",
            student("csp {}")
        ))
    };
    check("--answer-file out.txt")
        .ends(4)
        .says("the file out.txt was not written");
    check("--input-name ../in.txt")
        .ends(2)
        .says("inside the program's folder");
    check("--modes one_solution,all_paths")
        .ends(2)
        .says("takes no flags");
    check("--empty X")
        .ends(2)
        .says("cannot stand for an empty cell");
}

#[test]
fn a_supplied_board_is_handed_over_byte_for_byte() {
    let folder = Folder::new();
    let seen = |text: &str, options: &str| {
        folder.write("board.txt", text);
        folder.run(&format!("cross-check board.txt --engines auto {options} --against 'sh -c \"cp $0 seen; echo AAA; echo BBB\" {{}}' --no-flags")).ends(0);
        folder.read("seen")
    };
    for text in [
        "A_A\r\nB_B",
        "A_A\nB_B\n\n",
        "3 2\nA.A\nB.B\n",
        "A,,A\nB,,B\n",
    ] {
        assert_eq!(seen(text, ""), text);
    }
    assert_eq!(seen("A_A\r\nB_B", "--empty _"), "A_A\r\nB_B");
    assert_eq!(seen("3 2\n1.1\n2.2\n", "--empty _"), "A_A\nB_B\n");
}

#[test]
fn going_on_reports_each_kind_of_mistake_once_with_a_command_that_repeats_it() {
    let against = student("cross,miscount,always-solutions,trailing-space {}");
    let lines = Folder::new().run(&format!("cross-check --random 46 --profile bridges --strict --keep-going -f json --against {against}")).ends(4).json();
    let mistakes = lines
        .iter()
        .filter(|line| line["smallest"].is_string())
        .collect_vec();
    let kinds = mistakes
        .iter()
        .map(|mistake| mistake["findings"][0]["finding"].as_str().unwrap())
        .sorted()
        .collect_vec();
    assert_eq!(
        kinds,
        ["broken", "format", "wrong_closing_line", "wrong_count"]
    );
    assert_eq!(lines.last().unwrap()["status"], "disagree");
    for mistake in mistakes {
        assert!(
            mistake["smallest"]
                .as_str()
                .unwrap()
                .replace('\n', "")
                .len()
                <= 12,
            "{mistake}"
        );
        let again = Command::new("sh")
            .args(["-c", mistake["repeat"].as_str().unwrap()])
            .output()
            .unwrap();
        assert!(
            String::from_utf8_lossy(&again.stdout)
                .contains(mistake["findings"][0]["text"].as_str().unwrap()),
            "{mistake}\n{again:?}"
        );
    }
}

#[test]
fn an_echo_a_title_or_a_ruled_line_is_no_fault_unless_strict() {
    let folder = Folder::new();
    folder.write("board.txt", "DO__O\n_N__N\n_E__E\n____D\n");
    let (puzzle, grid) = (
        folder.read("board.txt"),
        folder
            .run("board.txt --covers_board --no_zigzag -f grid")
            .ends(0)
            .out,
    );
    let art = folder.run("board.txt --covers_board --no_zigzag").out;
    let verify = |answer: &str, options: &str| {
        folder.pipe(
            answer,
            &format!("verify board.txt - --covers_board --no_zigzag {options}"),
        )
    };
    for (answer, extra) in [&grid, &art].into_iter().cartesian_product([
        &puzzle,
        "-----\n",
        "- - - - -\n",
        "#####\n",
        "_____\n",
        "+---+\n",
        "Done\n",
        "=====\n",
    ]) {
        let after = if extra == puzzle { "" } else { extra };
        let output = format!("{extra}{answer}{after}");
        verify(&output, "").ends(0).says("Valid: 1 answer(s)");
        verify(&output, "--strict").ends(1).says("format: line 1: ");
    }
    verify(&puzzle, "").ends(1);
    verify(&format!("{puzzle}{}", grid.replacen("OO", "O_", 1)), "")
        .ends(1)
        .says("answer 1: ");
    verify(grid.trim_end(), "--strict --profile flow-csp").ends(0);
    verify(&art, "--strict --profile flow-csp")
        .ends(1)
        .says("expected \"DOOOO\"");
    // Where a path leaves no mark, the closing line tells an echo from an answer.
    folder.write("board.txt", "AA\n..\n");
    for output in [
        "AA\n..\n\nAA\nAA\nFound 2 Solution(s)",
        "AA\n..\n\nAA\n..\n\nAA\nAA\nFound 2 Solution(s)",
    ] {
        folder
            .pipe(output, "verify board.txt - --all_solutions")
            .ends(0);
    }
}

#[test]
fn strict_takes_what_flowsat_prints_in_any_order_and_nothing_else() {
    let folder = Folder::new();
    folder.write("boards.txt", "3 2\nA.A\n...\n4 1\nBCBC\n2 2\nDD\n..\n");
    for (format, flags) in ["art", "grid", "json", "box"]
        .into_iter()
        .cartesian_product(["", "--all_solutions", "--all_paths"])
    {
        let output = folder.run(&format!("boards.txt {flags} -f {format}")).out;
        folder
            .pipe(&output, &format!("verify boards.txt - {flags} --strict"))
            .ends(0);
    }
    let list = folder.run("example.txt --all_solutions").out;
    let (drawings, closing) = list.split_once("\nFound").unwrap();
    let reversed = format!("{}\nFound{closing}", drawings.rsplit("\n\n").join("\n\n"));
    let verify = |text: &str| {
        folder.pipe(
            text,
            "verify example.txt - --all_solutions --strict -f json",
        )
    };
    for right in [reversed, list.replace("Found", "\nFound")] {
        assert_eq!(verify(&right).ends(0).json()[0]["status"], "valid");
    }
    let changes = [
        ("Found", "\n\nFound", 109),
        ("\n", "\r\n", 1),
        ("+\n\n", "+\n", 18),
        ("(s)\n", "(s)", 108),
        ("(s)", "s", 108),
        ("(s)\n", "(s)\n\n", 109),
        ("A", "\x1b[1mA", 1),
    ];
    for (from, to, line) in changes {
        let verdict = verify(&list.replace(from, to)).ends(1).json().remove(0);
        assert_eq!(
            (
                &verdict["findings"][0]["finding"],
                &verdict["findings"][0]["line"]
            ),
            (&"format".into(), &line.into()),
            "{to:?}"
        );
    }
}
