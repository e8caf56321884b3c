//! Every command keeps its time limit and its memory limit, and leaves nothing behind when it is interrupted.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use itertools::Itertools;
use rustix::process::{Pid, Signal, kill_process};

use crate::boards::open_board;
use crate::program::{FLOWSAT, Folder};

const KEPT: [&str; 3] = ["kept.txt", "kept.png", "kept.svg"];
const HANG: &str = "'sh -c \"sleep 600\" {}'";

/// Each takes far longer than the limit below. `BOARD` is a board of the side given, and in the
/// test of memory a huge one. `HANG` is a program that never answers.
const COMMANDS: [(&str, usize); 16] = [
    ("BOARD --engine csp-dumb -o kept.txt", 40),
    (
        "BOARD --all_solutions --covers_board --engine csp-dumb -f json -o kept.txt",
        40,
    ),
    ("BOARD --solver HANG -o kept.txt", 9),
    ("BOARD --covers_board --proof kept.txt", 40),
    ("BOARD -o kept.png", 1000),
    ("convert BOARD --to png -o kept.png", 1000),
    ("convert BOARD --to svg -o kept.svg", 2000),
    ("count BOARD", 40),
    ("unique BOARD --no_zigzag -o kept.txt", 1000),
    ("hint BOARD --no_zigzag -o kept.txt", 1000),
    ("export BOARD -o kept.txt", 600),
    ("decode BOARD model.txt -o kept.txt", 200),
    ("verify BOARD none.txt --no_zigzag", 1000),
    ("cross-check BOARD --engines auto --against HANG", 3),
    ("compare BOARD --engines csp-dumb", 40),
    ("compare BOARD --peer HANG", 3),
];

struct Trial {
    folder: Folder,
    files: Vec<String>,
}

impl Trial {
    fn new(side: usize) -> Self {
        let folder = Folder::new();
        std::fs::create_dir(folder.path("tmp")).unwrap();
        KEPT.iter().for_each(|name| folder.write(name, "precious"));
        for (name, text) in [
            ("BOARD", &*open_board(side)),
            ("model.txt", "1 0"),
            ("none.txt", "No Solutions"),
        ] {
            folder.write(name, text);
        }
        Self {
            files: files_in(&folder),
            folder,
        }
    }

    fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = self
            .folder
            .command(program, &arguments.replace("HANG", HANG));
        command
            .env("TMPDIR", self.folder.path("tmp"))
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    /// Starts the command, and gives it the time to make its first file.
    fn under_way(&self, program: &str, arguments: &str) -> Child {
        let child = self.command(program, arguments).spawn().unwrap();
        let makes_a_file = arguments.contains("kept") || arguments.contains("HANG");
        let mut polls = (0..if makes_a_file { 5000 } else { 10 })
            .map(|_| std::thread::sleep(Duration::from_millis(2)));
        assert_eq!(
            polls.any(|()| files_in(&self.folder) != self.files),
            makes_a_file,
            "{arguments}"
        );
        child
    }

    #[track_caller]
    fn left_nothing(&self, arguments: &str) {
        assert_eq!(files_in(&self.folder), self.files, "{arguments}");
        assert!(
            KEPT.iter().all(|name| self.folder.read(name) == "precious"),
            "{arguments}"
        );
    }
}

fn files_in(folder: &Folder) -> Vec<String> {
    let entries = ["", "tmp"]
        .into_iter()
        .flat_map(|name| folder.path(name).read_dir().unwrap());
    entries
        .map(|entry| entry.unwrap().file_name().display().to_string())
        .sorted()
        .collect()
}

#[test]
fn every_command_keeps_both_limits_and_leaves_nothing_when_interrupted() {
    let generate = ("generate --size 100x100 --colors 30 -o kept.txt", 3);
    // A shell that runs the tests in the background has them ignore Ctrl-C.
    let hears_ctrl_c = !Command::new("sh")
        .args(["-c", "kill -INT $$"])
        .status()
        .unwrap()
        .success();
    let mut signals = [Signal::TERM]
        .into_iter()
        .chain(hears_ctrl_c.then_some(Signal::INT))
        .cycle();
    let huge = Trial::new(2000);
    for (arguments, side) in COMMANDS.into_iter().chain([generate]) {
        let trial = Trial::new(side);
        let status = trial
            .command(FLOWSAT, &format!("{arguments} --timeout 0.1"))
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(3), "{arguments}");
        trial.left_nothing(arguments);

        let memory = if arguments.contains("BOARD") {
            "40M"
        } else {
            "1M"
        };
        let status = huge
            .command(FLOWSAT, &format!("{arguments} --max-memory {memory}"))
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(3), "{arguments}");
        huge.left_nothing(arguments);

        let (mut child, signal) = (trial.under_way(FLOWSAT, arguments), signals.next().unwrap());
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(
            child.wait().unwrap().signal(),
            Some(signal.as_raw()),
            "{arguments}"
        );
        trial.left_nothing(arguments);
    }
}

/// Runs flowsat with `kibibytes` of address space, so that to take more is to abort.
fn confined(trial: &Trial, kibibytes: u32, arguments: &str) -> Option<i32> {
    let script = format!("-c 'ulimit -v {kibibytes}; exec \"$0\" \"$@\"' '{FLOWSAT}' {arguments}");
    trial.command("sh", &script).status().unwrap().code()
}

#[test]
fn each_step_stays_within_what_the_process_is_allowed() {
    let steps = [
        ("count BOARD --jobs 8", 40, 3),
        ("BOARD -o kept.txt --jobs 8", 1000, 3),
        ("convert BOARD --to art -o kept.txt", 2000, 3),
        ("convert BOARD --to svg -o kept.svg", 2000, 3),
        ("decode BOARD model.txt", 300, 3),
        ("export BOARD --to dlx", 700, 3),
        (
            "convert BOARD --to png -o new.png",
            100,
            if cfg!(feature = "png") { 0 } else { 2 },
        ),
    ];
    for (arguments, side, status) in steps {
        assert_eq!(
            confined(&Trial::new(side), 260_000, arguments),
            Some(status),
            "{arguments}"
        );
    }
    let trial = Trial::new(3);
    assert_eq!(
        confined(&Trial::new(1000), 700_000, "BOARD -f grid"),
        Some(0)
    );
    trial.folder.write("BOARD", &".\n".repeat(5_000_000));
    assert_eq!(confined(&trial, 120_000, "BOARD"), Some(2));
    trial
        .folder
        .run("BOARD --max-memory 120M")
        .ends(2)
        .says("past the size limit");
}

#[test]
fn a_pipe_that_never_ends_is_not_decided() {
    let script = format!("-c 'ulimit -v 400000; yes A.A | \"$0\" -' '{FLOWSAT}'");
    let status = Trial::new(3).command("sh", &script).status().unwrap();
    assert_eq!(status.code(), Some(3));
}

#[test]
fn a_long_file_of_json_lines_takes_little_more_memory_than_its_text() {
    let folder = Folder::new();
    folder.write(
        "many.jsonl",
        &"{\"grid\":[\"A.A\",\"B.B\"]}\n".repeat(300_000),
    );
    let ran = folder
        .run("count many.jsonl --shard 1000/1000 --max-memory 60M")
        .ends(0);
    assert_eq!(ran.out, "1\n".repeat(300));
}

#[test]
fn a_puzzle_that_fits_alone_is_decided_on_any_number_of_threads() {
    let folder = Folder::new();
    let ends = [3 * 60 + 2, 56 * 60 + 56];
    let cells = (0..3600)
        .map(|cell| if ends.contains(&cell) { 'A' } else { '.' })
        .collect_vec();
    folder.write(
        "open.txt",
        &cells.chunks(60).map(String::from_iter).join("\n"),
    );
    folder.write("long.txt", &format!("A{}A", ".".repeat(150_000)));
    let rows = format!("{}\n", ".".repeat(700)).repeat(699);
    folder.write("large.txt", &format!("A{}A\n{rows}", ".".repeat(698)));
    let (long, large) = ("long.txt ".repeat(8), "large.txt ".repeat(8));
    for command in [
        "open.txt --covers_board --max-memory 16M".to_owned(),
        format!("{long} -f grid --max-memory 66M"),
        format!("{large} -f grid --max-memory 180M"),
        format!("repair {long} --max-memory 100M"),
    ] {
        for jobs in [1, 8] {
            folder.run(&format!("{command} --jobs {jobs}")).ends(0);
        }
    }
}

#[test]
fn waiting_for_an_earlier_puzzle_takes_no_time_from_a_later_one() {
    let folder = Folder::new();
    folder.write("endless.txt", &open_board(12));
    folder.write("long.txt", &open_board(5));
    let arguments = "endless.txt long.txt --all_solutions --timeout 6 --max-memory 64M --jobs 2 --color always -o list.txt";
    folder.run(arguments).ends(3);
    assert!(
        folder
            .read("list.txt")
            .ends_with("Found 8512 Solution(s)\n")
    );
}

#[test]
fn a_run_that_decides_nothing_says_that_it_left_the_file() {
    let trial = Trial::new(40);
    let run = |file| {
        trial
            .folder
            .run(&format!("BOARD --engine csp-dumb --timeout 0.05 -o {file}"))
            .ends(3)
            .says("Not Decided: time")
    };
    run("kept.txt").says("kept.txt is left as it was");
    run("new.txt");
    assert_eq!(
        trial.folder.read("new.txt"),
        "Not Decided: time limit reached\n"
    );
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let trial = Trial::new(40);
    let mut child = trial.under_way(
        "nohup",
        &format!("'{FLOWSAT}' BOARD --engine csp-dumb --timeout 1 -o kept.txt"),
    );
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}
