//! The output, the exit statuses and the limits of `flowsat FILE`.

use std::io::Read;

use flowsat::Engine;
use itertools::Itertools;
use serde_json::{Value, json};

use crate::boards::{open_board, read};
use crate::program::{FLOWSAT, Folder};

#[test]
fn art_is_right_to_the_byte_from_every_engine() {
    let folder = Folder::new();
    for engine in Engine::ALL
        .iter()
        .filter(|&&engine| engine != Engine::CspDumb)
    {
        let ran = folder
            .run(&format!("--covers-board example.txt --engine {engine}"))
            .ends(0);
        assert_eq!(
            (ran.out, ran.err),
            (read("tests/cases/example.covers.out"), String::new()),
            "{engine}"
        );
    }
    for matrix in ["paths", "tiles"] {
        folder
            .run(&format!(
                "example.txt --all_solutions --matrix {matrix} --stats"
            ))
            .says("Found 6 ")
            .says(matrix);
    }
    assert_eq!(
        folder.run("convert example.txt --to art").out,
        read("tests/cases/example.empty.out")
    );
}

#[test]
fn each_mode_has_its_closing_line() {
    let folder = Folder::new();
    let modes = [
        ("--all_solutions", 6, "Found 6 Solution(s)"),
        ("--all_solutions --no_zigzag", 4, "Found 4 Solution(s)"),
        ("--one_color A", 20, "Found 20 Path(s) for Color 'A'"),
        ("--all_paths", 112, "Found 112 Path(s)"),
        (
            "--all_paths --limit 21",
            21,
            "Found 21 Path(s) (partial list: stopped at the limit)",
        ),
    ];
    for (flags, count, closing) in modes {
        let out = folder.run(&format!("example.txt {flags}")).ends(0).out;
        assert!(out.ends_with(&format!("---+\n{closing}\n")), "{out}");
        assert_eq!(
            (out.split("+\n\n+").count(), out.lines().count()),
            (count, 18 * count)
        );
    }
    let empty = "+---+---+---+---+\n|               |\n| A   B   A   B |\n|               |\n+---+---+---+---+\n";
    let modes = [
        ("", "No Solutions"),
        ("--all_solutions", "No Solutions"),
        ("--one_color B", "No Paths for Color 'B'"),
        ("--all_paths", "No Paths"),
    ];
    for (flags, closing) in modes {
        assert_eq!(
            folder.pipe("ABAB", &format!("- {flags}")).ends(1).out,
            format!("{empty}{closing}\n")
        );
    }
}

#[test]
fn bad_usage_is_status_2_with_the_cause() {
    let folder = Folder::new();
    for flags in [
        "--one_color A --all_paths",
        "--one_color A --covers_board",
        "--all_paths --all_solutions",
        "--timeout 0",
        "--engine sat --matrix tiles",
    ] {
        assert_eq!(folder.run(&format!("example.txt {flags}")).ends(2).out, "");
    }
    folder
        .run("example.txt --one_color Z")
        .ends(2)
        .says("its colours are A B C");
    folder
        .run("missing.txt")
        .ends(2)
        .says("cannot read missing.txt");
    folder.write("bad.txt", "A..\n..\n..A\n");
    folder
        .run("bad.txt")
        .ends(2)
        .says("bad.txt: line 2, column 3: this row is 2 cells wide");
    folder.run("--engine sat count example.txt").ends(2);
    folder
        .run("--covers_board count example.txt")
        .ends(0)
        .says("1\n");
}

#[test]
fn a_batch_keeps_its_order_and_survives_a_bad_board() {
    let boards = ["3 1\nA.A\n", "3 1\nA..\n", "4 1\nABAB\n"]
        .repeat(200)
        .concat();
    let ran = Folder::new()
        .pipe(&boards, "- --format json --jobs 4")
        .ends(2);
    assert!(ran.out.starts_with(
        "{\"puzzle\":1,\"paths\":{\"A\":[[0,0],[0,1],[0,2]]}}\n{\"puzzle\":1,\"status\":\"solved\",\"count\":1}\n"
    ));
    let closings = ran
        .out
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|line| line["paths"].is_null());
    let expected = (1..=600).zip(["solved", "error", "unsolvable"].into_iter().cycle());
    itertools::assert_equal(
        closings.map(|line| (line["puzzle"].clone(), line["status"].clone())),
        expected.map(|(n, status)| (n.into(), status.into())),
    );
}

#[test]
fn a_limit_is_status_3_from_every_engine() {
    let folder = Folder::new();
    folder.write("open.txt", &open_board(11));
    for engine in Engine::ALL {
        let ran = folder
            .run(&format!(
                "open.txt example.txt --all_solutions --timeout 0.1 --format json --engine {engine} --covers_board"
            ))
            .ends(3);
        assert!(
            ran.out.contains("{\"puzzle\":1,\"status\":\"unknown\"")
                && !ran.out.contains("unsolvable"),
            "{engine}"
        );
    }
    folder
        .run("open.txt --matrix paths --max-memory 20M")
        .ends(3)
        .says("Not Decided: memory limit reached");
    folder.write("wide.txt", &open_board(301));
    folder
        .run("wide.txt --all_solutions --covers_board --max-memory 16M")
        .ends(3)
        .says("memory limit");
    folder
        .run("count open.txt --max-memory 1M")
        .ends(3)
        .says("Not Decided");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new();
    folder.write("open.txt", &open_board(11));
    let mut child = folder
        .command(FLOWSAT, "open.txt --all_solutions")
        .spawn()
        .unwrap();
    child
        .stdout
        .take()
        .unwrap()
        .read_exact(&mut [0; 100])
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_seed_repeats_a_run() {
    let folder = Folder::new();
    folder.write("open.txt", &open_board(15));
    let run = |seed| {
        folder
            .run(&format!(
                "open.txt --covers_board --all_solutions --limit 5 --jobs 1 --seed {seed}"
            ))
            .ends(0)
            .out
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn labels_stay_text_in_every_format() {
    let folder = Folder::new();
    folder.write("odd.txt", "<.<\n\".\"\n&.&\n\\.\\\n");
    let answer: Value =
        serde_json::from_str(folder.run("odd.txt -f json").out.lines().next().unwrap()).unwrap();
    assert_eq!(
        answer["paths"].as_object().unwrap().keys().join(""),
        "\"&<\\"
    );
    folder
        .run("odd.txt -f svg")
        .says(">&#x3c;</text>")
        .says(">&#x26;</text>");
    assert_eq!(
        folder.pipe("10 . 10\n7 . 7", "- -f grid").out,
        "10 10 10\n7 7 7\n"
    );
    folder.write("=1+1,x", "A.A");
    folder
        .run("compare =1+1,x --engines auto -f csv")
        .says("\n\"'=1+1,x\",3x1,auto,solved,");
}

#[test]
fn colour_is_added_only_when_wanted() {
    let folder = Folder::new();
    assert!(!folder.pipe("R.R", "- -f box").out.contains('\x1b'));
    assert_eq!(
        folder.pipe("R.R", "- -f box --color always").out,
        "\x1b[38;5;196mR───R\x1b[0m\n"
    );
    let is_coloured = |settings: &[(&str, &str)]| {
        let mut command = folder.command(FLOWSAT, "example.txt");
        command
            .env_remove("NO_COLOR")
            .envs(settings.iter().copied())
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1"), ("TERM", "dumb")]));
    assert!(
        !is_coloured(&[("CLICOLOR_FORCE", "0")])
            && !is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")])
    );
}

#[test]
fn pictures_go_by_extension_to_a_sheet_or_numbered_files() {
    let folder = Folder::new();
    folder
        .run("example.txt --all_solutions -o sheet.svg")
        .ends(0)
        .says("Found 6");
    assert_eq!(folder.read("sheet.svg").matches(">A</text>").count(), 12);
    folder.run("example.txt --all_solutions -o n{}.svg").ends(0);
    assert!(folder.path("n6.svg").exists() && !folder.path("n7.svg").exists());
    if cfg!(feature = "png") {
        folder.run("example.txt -o one.png").ends(0);
        assert!(
            std::fs::read(folder.path("one.png"))
                .unwrap()
                .starts_with(b"\x89PNG\r\n")
        );
    }
}

#[test]
fn a_failed_run_leaves_files_as_they_were() {
    let folder = Folder::new();
    folder.write("kept.txt", "precious");
    folder.pipe("A..", "- -o kept.txt").ends(2);
    folder
        .run("convert example.txt --to contest -o kept.txt")
        .ends(2)
        .says("cannot hold bridges");
    folder
        .pipe(
            &open_board(9),
            "export - --to dlx --matrix paths --max-memory 10M -o kept.txt",
        )
        .ends(3);
    folder
        .run("example.txt -o example.txt")
        .ends(2)
        .says("is an input");
    assert_eq!(
        (folder.read("kept.txt"), folder.read("example.txt")),
        ("precious".into(), read("puzzles/example.txt"))
    );
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn a_benchmark_reads_files_as_the_options_say() {
    let folder = Folder::new();
    folder.write("own.txt", "AooA\nBooB\n");
    let ran = folder
        .run("compare own.txt --benchmark --empty o --orient given,mirrored --runs 1")
        .ends(0);
    assert_eq!(ran.out.matches("validated").count(), 2);
}

#[test]
fn a_benchmark_validates_and_reports_ratios() {
    let ran = Folder::new()
        .run(&format!(
            "compare example.txt --peer '{FLOWSAT} -' --orient given,rotated --runs 2 -f json"
        ))
        .ends(0);
    let rows = ran
        .out
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .collect_vec();
    assert_eq!(
        rows.iter()
            .map(|row| row["result"].as_str().unwrap_or("-"))
            .join(" "),
        "validated finished validated finished -"
    );
    assert!(
        rows[1]["ratio"] == 1.0
            && rows[4]["ratio"].as_f64() > Some(0.0)
            && rows[0]["peak_MB"].as_f64() > Some(0.5)
    );
}

#[test]
fn completions_and_the_manual_name_the_flags() {
    Folder::new()
        .run("completions bash")
        .ends(0)
        .says("--covers_board");
    Folder::new()
        .run("man generate")
        .ends(0)
        .says(".TH")
        .says("difficulty");
}

#[test]
fn pairs_twisted_round_a_clump_are_refuted_without_search() {
    let folder = Folder::new();
    folder.write("twisted.txt", &read("tests/cases/twisted-60x60.txt"));
    let run = folder.run("twisted.txt --stats --jobs 1").ends(1);
    assert!(run.out.ends_with("No Solutions\n"));
    assert!(
        run.err.contains("by twisted pairs") && !run.err.contains("nodes"),
        "{}",
        run.err
    );
}

#[test]
fn every_engine_proves_the_same_shortest_solution() {
    let folder = Folder::new();
    // A must go round B, below it or through the bridge.
    folder.write("round.txt", "A.B.A\n..#..\n..B..\n.....");
    for engine in Engine::ALL
        .iter()
        .filter(|&&engine| engine != Engine::CspDumb)
    {
        let lines = folder
            .run(&format!("round.txt --shortest -f json --engine {engine}"))
            .ends(0)
            .json();
        assert_eq!(
            lines[1],
            json!({"puzzle": 1, "status": "solved", "count": 1, "length": 10, "bound": 10}),
            "{engine}"
        );
    }
    let covering = folder.run("example.txt --shortest --covers_board").ends(0);
    assert_eq!(
        (covering.out, covering.err),
        (read("tests/cases/example.covers.out"), String::new())
    );
    folder
        .pipe("AB\nBA", "- --shortest")
        .ends(1)
        .says("No Solutions");
    folder.run("example.txt --shortest --all_solutions").ends(2);
}

#[test]
fn at_a_limit_the_shortest_so_far_is_shown_with_its_bound() {
    let folder = Folder::new();
    let mut rows = vec![vec!['.'; 70]; 70];
    // Six pairs that all want to cross in the middle.
    for (index, label) in ('A'..='F').enumerate() {
        (rows[15][10 + 10 * index], rows[55][60 - 10 * index]) = (label, label);
    }
    folder.write("star.txt", &rows.iter().map(String::from_iter).join("\n"));
    // A busy machine may need longer for the first solution.
    let ran = [3, 12, 48]
        .into_iter()
        .map(|seconds| {
            folder.run(&format!(
                "star.txt --shortest --timeout {seconds} -j1 -f json"
            ))
        })
        .find(|ran| ran.out.contains("paths"))
        .unwrap()
        .ends(3)
        .says("not proved shortest (time limit reached)");
    let [answer, closing] = &ran.json()[..] else {
        panic!("{}", ran.out)
    };
    let cells: usize = answer["paths"]
        .as_object()
        .unwrap()
        .values()
        .map(|path| path.as_array().unwrap().len())
        .sum();
    assert_eq!(
        (&closing["length"], &closing["status"]),
        (&json!(cells), &json!("unknown"))
    );
    assert!(
        (426..cells as u64).contains(&closing["bound"].as_u64().unwrap()),
        "{closing}"
    );
}

#[test]
fn a_method_can_be_switched_off() {
    let folder = Folder::new();
    folder
        .run("example.txt --covers_board --stats --without rows,probing,sweeps,filling")
        .ends(0)
        .says("by frontier");
    folder
        .run("example.txt --without luck")
        .ends(2)
        .says("squeezing");
}
