//! Runs the program as a user would, in a folder of its own.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use std::sync::LazyLock;

use crate::boards::{project_file, read};

pub const FLOWSAT: &str = env!("CARGO_BIN_EXE_flowsat");

/// The outside solver, built once.
pub static STUDENT: LazyLock<String> = LazyLock::new(|| {
    let program = format!("{}/student", env!("CARGO_TARGET_TMPDIR"));
    let source = project_file("tests/programs/student.rs");
    assert!(
        Command::new("rustc")
            .args(["-O", "--edition=2021", "-o", &program])
            .arg(source)
            .status()
            .unwrap()
            .success()
    );
    program
});

/// The outside solver's command with these arguments, quoted as one word.
pub fn student(arguments: &str) -> String {
    shlex::try_quote(&format!(
        "{} {arguments}",
        shlex::try_quote(&STUDENT).unwrap()
    ))
    .unwrap()
    .into_owned()
}

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn ends(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    /// Standard output, as JSON Lines.
    pub fn json(&self) -> Vec<serde_json::Value> {
        self.out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// Somewhere on either stream.
    #[track_caller]
    pub fn says(self, phrase: &str) -> Self {
        assert!(
            self.out.contains(phrase) || self.err.contains(phrase),
            "no {phrase:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }
}

impl Folder {
    /// It starts with the reference board, as `example.txt`.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("example.txt", &read("puzzles/example.txt"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: &str, arguments: &str) -> Ran {
        let mut child = self.command(FLOWSAT, arguments).spawn().unwrap();
        // The program may refuse its arguments before it reads.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ran {
            status: output.status.code().unwrap(),
            out,
            err,
        }
    }
}

/// Whether an outside program can be used. With `FLOWSAT_REQUIRE_SOLVERS` set, it must be.
pub fn is_installed(program: &str) -> bool {
    let is_there = Command::new(program).arg("--help").output().is_ok();
    if !is_there {
        assert!(
            std::env::var_os("FLOWSAT_REQUIRE_SOLVERS").is_none(),
            "{program} is not installed"
        );
        // Written directly, because the test harness hides what a passing test prints.
        let _ = writeln!(
            std::io::stderr(),
            "skipped: the checks that need {program}, which is not installed"
        );
    }
    is_there
}
