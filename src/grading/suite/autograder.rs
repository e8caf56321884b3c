//! The zip file that Gradescope takes as an autograder.

use std::io::{self, Cursor, Write};
use std::path::{Component, Path};

use itertools::Itertools;
use zip::write::SimpleFileOptions;

use super::SuiteFile;
use crate::budget::parse_bytes;
use crate::external::Program;

/// Gradescope gives ten minutes and 768 MB, and a run that passes either gets nothing.
const SECONDS: &str = "520";
const MEMORY: u64 = 600 << 20;

/// The last minor version of the C library that Ubuntu 22.04 has.
const GLIBC: u32 = 35;

const SETUP: &str = "#!/bin/sh
set -e
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y build-essential cargo default-jdk-headless python3 python3-numpy
";

/// What an autograder holds besides its two scripts.
#[derive(Debug)]
pub struct Autograder<'a> {
    /// The folder of the suite. Its expected outputs are left out.
    pub suite: &'a Path,
    /// The `flowsat` program.
    pub program: &'a [u8],
    /// More arguments for `flowsat grade`.
    pub arguments: Vec<String>,
}

impl Autograder<'_> {
    /// The bytes of the zip file.
    ///
    /// # Errors
    /// If the suite cannot be read, or the program would not run on Ubuntu 22.04.
    pub fn zip(&self) -> io::Result<Vec<u8>> {
        if let Some(why) = misfit(self.program) {
            return Err(io::Error::new(
                io::ErrorKind::Unsupported,
                format!("this flowsat would not run on Gradescope's Ubuntu 22.04: {why}"),
            ));
        }
        let read = |name: &str| {
            std::fs::read(self.suite.join(name))
                .map_err(|error| io::Error::other(format!("cannot read {name}: {error}")))
        };
        let list = read(SuiteFile::NAME)?;
        let file: SuiteFile = String::from_utf8_lossy(&list)
            .parse()
            .map_err(io::Error::other)?;
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &str, mode, bytes: &[u8]| {
            zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(bytes)
        };
        add("setup.sh", 0o755, SETUP.as_bytes())?;
        add("run_autograder", 0o755, self.script(&file).as_bytes())?;
        add("flowsat", 0o755, self.program)?;
        add("suite/suite.toml", 0o644, &list)?;
        for board in file
            .tests
            .iter()
            .map(|test| test.board.trim_start_matches("./"))
            .unique()
        {
            if !Path::new(board)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
            {
                return Err(io::Error::other(format!(
                    "{board} lies outside the suite's folder"
                )));
            }
            add(&format!("suite/{board}"), 0o644, &read(board)?)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    fn script(&self, file: &SuiteFile) -> String {
        let own = file
            .max_memory
            .as_deref()
            .and_then(|size| parse_bytes(size).ok());
        let memory = own.unwrap_or(MEMORY).min(MEMORY).to_string();
        let usual = "grade source/suite --submission submission -f gradescope -o results/results.json --jobs 1";
        let limits = ["--total-time", SECONDS, "--max-memory", &memory];
        let command = Program::new(
            "source/flowsat",
            usual
                .split(' ')
                .chain(limits)
                .chain(self.arguments.iter().map(String::as_str)),
        );
        format!(
            "#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit\n\
            # Where there is no Landlock, only their permissions keep these from the submission.\n\
            chmod go-rwx source submission results\nchmod +x source/flowsat\nexec {}\n",
            command.quoted()
        )
    }
}

fn misfit(program: &[u8]) -> Option<String> {
    const X86_64: u8 = 62;
    if !program.starts_with(b"\x7fELF") || program.get(18) != Some(&X86_64) {
        return Some("it is not a program for Linux on x86-64".to_owned());
    }
    let names = program
        .split(|&byte| byte == 0)
        .filter_map(|name| name.strip_prefix(b"GLIBC_2."));
    let newest = names
        .filter_map(|version| {
            str::from_utf8(version)
                .ok()?
                .split('.')
                .next()?
                .parse::<u32>()
                .ok()
        })
        .max()?;
    (newest > GLIBC).then(|| format!("it needs version 2.{newest} of the C library"))
}
