//! `flowsat suite`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use flowsat::external::Program;
use flowsat::grading::{Assignment, Autograder, Course, Entry, SuiteFile, TestCase, Trap};
use flowsat::{Grader, Profile, Solver};
use itertools::Itertools;

use crate::args::Shared;
use crate::assignment::{AssignmentOptions, checked, note_misfit};
use crate::choice::Choice;
use crate::input::{self, Puzzles};
use crate::output::{Destination, make_folder, note, print};
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    after_help = "--timeout sets each test's time limit, which is otherwise 5 seconds.\n\n\
    Examples:\n  flowsat suite --profile bridges --seed 7 -o suite\n  flowsat suite -o suite my-board.txt"
)]
pub(crate) struct Suite {
    /// Boards of your own, for a new suite or one that is there
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The suite's folder
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// The side of the largest board [default: 7; 8 where zigzags are forbidden; 14 for flow-csp]
    #[arg(long, value_name = "SIDE", value_parser = clap::value_parser!(u32).range(5..=20))]
    largest: Option<u32>,
    /// A board of your course, whose symbols and line ends the boards are to have. May be repeated, for more labels
    #[arg(long, value_name = "FILE")]
    like: Vec<PathBuf>,
    /// Traps to leave out
    #[arg(long, alias = "skip_traps", value_name = "A,B", value_delimiter = ',', value_parser = Trap::parser())]
    skip_traps: Vec<Trap>,
    /// Also pack the suite as an autograder for Gradescope. A suite that is there is packed as it is
    #[arg(long, value_name = "ZIP")]
    gradescope: Option<PathBuf>,
    /// The command that the autograder runs [default: worked out for each submission]
    #[arg(long, value_name = "CMD", requires = "gradescope")]
    against: Option<Program>,
    /// The command with which it builds a submission
    #[arg(long, value_name = "CMD", requires = "gradescope")]
    build: Option<Program>,
    /// The flowsat that it holds, for Ubuntu 22.04 on x86-64 [default: this one]
    #[arg(long, value_name = "PATH", requires = "gradescope")]
    binary: Option<PathBuf>,
    #[command(flatten)]
    assignment: AssignmentOptions,
}

impl Suite {
    pub fn run(&self, shared: &Shared) -> Done {
        shared.refuse_a_shard("suite")?;
        let mut assignment = self.assignment.stated(shared);
        let mut labels = BTreeSet::new();
        for sample in &self.like {
            let board = Puzzles::read(std::slice::from_ref(sample), shared)
                .board(0, &shared.referee().budget())?;
            let imitated = assignment
                .programs
                .imitate(&board, &input::bytes(sample, shared)?);
            imitated.map_err(|error| Failure::usage(error).about(sample.display()))?;
            labels.extend(board.colors().map(|color| board.label(color).to_owned()));
        }
        let is_there = self.output.join(SuiteFile::NAME).exists();
        if self.gradescope.is_none() || !is_there || !self.files.is_empty() {
            self.write(assignment, &labels, shared)?;
        }
        self.gradescope
            .iter()
            .try_for_each(|zip| self.pack(zip, shared))
            .map(|()| Status::Yes)
    }

    fn pack(&self, zip: &Path, shared: &Shared) -> Result<(), Failure> {
        let binary = self.binary.clone().map_or_else(std::env::current_exe, Ok)?;
        let commands = [("--against", &self.against), ("--build", &self.build)].into_iter();
        let autograder = Autograder {
            suite: &self.output,
            program: &input::bytes(&binary, shared)?,
            arguments: commands
                .filter_map(|(option, command)| {
                    Some([option.to_owned(), command.as_ref()?.quoted()])
                })
                .flatten()
                .collect(),
        };
        let bytes = autograder.zip().map_err(|error| match error.kind() {
            ErrorKind::Unsupported => Failure::usage(format!(
                "{error}. Build one there, and give it with --binary"
            )),
            _ => error.into(),
        })?;
        let mut file = Destination::open_as(
            "zip",
            Some(zip),
            &[binary, self.output.join(SuiteFile::NAME)],
        )?;
        file.write_all(&bytes)?;
        file.commit()?;
        print(&format!(
            "Packed {} as {}\n",
            self.output.display(),
            zip.display()
        ))
    }

    /// `labels` are those of the samples.
    fn write(
        &self,
        assignment: Assignment,
        labels: &BTreeSet<String>,
        shared: &Shared,
    ) -> Result<(), Failure> {
        let (path, solver, own) = (
            self.output.join(SuiteFile::NAME),
            shared.referee(),
            &self.files,
        );
        let is_adding = !own.is_empty() && path.exists();
        let (mut text, profile, mut tests, names);
        if is_adding {
            let file;
            (file, text) = read_suite(&path, shared)?;
            if assignment != Assignment::default() && assignment != file.assignment {
                return Err(Failure::usage(format!(
                    "{} is for another assignment; to add boards to it, give only -o and the files",
                    path.display()
                )));
            }
            profile = checked(file.assignment.profile())?;
            tests = Vec::new();
            names = file.tests.into_iter().map(|test| test.name).collect();
        } else {
            profile = checked(assignment.profile())?;
            let usual = match assignment.profile {
                Some(Course::FlowCsp) => 14,
                _ if profile.rule_sets.iter().all(|rules| rules.no_zigzag) => 8,
                _ => 7,
            };
            text = SuiteFile::opening(assignment).map_err(Failure::usage)?;
            tests =
                solver.suite_without(&profile, self.largest.unwrap_or(usual), &self.skip_traps)?;
            names = Vec::new();
        }
        let puzzles = Puzzles::read_and_keep(own, shared);
        tests.extend(self.own_tests(&puzzles, names, &profile, &solver)?);
        let (mut grader, mut files) = (Grader::new(solver, profile), BTreeMap::new());
        for mut test in tests {
            test.timeout = shared.timeout.unwrap_or(test.timeout);
            let entry = Entry::of(&test);
            text += &entry.text();
            files.insert(self.output.join(&entry.board), test.input.text().to_vec());
            let expected = grader.add(test)?.into_bytes();
            if let Some(name) = entry.expected {
                files.insert(self.output.join(name), expected);
            }
        }
        // The list comes last, so that it never names a file that is not there.
        let mut files = Vec::from_iter(files);
        files.push((path, text.into_bytes()));
        refuse_to_replace(&files[..files.len() - usize::from(is_adding)])?;
        for (path, bytes) in &files {
            make_folder(path.parent().unwrap_or(path))?;
            Destination::write_whole(Some(path), bytes)?;
        }
        let boards = grader.tests().map(|test| test.input.board());
        let used = boards.flat_map(|board| board.colors().map(|color| board.label(color)));
        let new = BTreeSet::from_iter(
            used.filter(|&label| !labels.is_empty() && !labels.contains(label)),
        );
        if !new.is_empty() {
            note(&format!(
                "flowsat: some boards have labels that no sample has: {}. If programs need not expect them, give more samples, and skip the trap odd-labels",
                new.iter().join(" ")
            ));
        }
        print(&self.summary(&grader, if is_adding { "Added" } else { "Wrote" }))
    }

    /// `names` is those of the tests that there are.
    fn own_tests(
        &self,
        puzzles: &Puzzles,
        names: Vec<String>,
        profile: &Profile,
        solver: &Solver,
    ) -> Result<Vec<TestCase>, Failure> {
        let mut taken: BTreeSet<_> = names
            .iter()
            .filter_map(|name| name.split('.').next())
            .map(str::to_lowercase)
            .collect();
        let mut tests = Vec::new();
        for index in 0..puzzles.len() {
            let input = puzzles.input_file(index, profile, &solver.budget())?;
            let source = puzzles.name(index);
            note_misfit(profile, &source, input.board(), solver);
            let stem = Path::new(&source)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            let stem: String = stem
                .chars()
                .take(40)
                .map(|c| if c.is_alphanumeric() { c } else { '-' })
                .collect();
            let (mut name, mut number) = (format!("own-{stem}"), 1);
            while self.output.join(format!("boards/{name}.txt")).exists()
                || !taken.insert(name.to_lowercase())
            {
                number += 1;
                name = format!("own-{stem}-{number}");
            }
            let made = solver
                .tests_for(profile, &name, &input)
                .map_err(|error| Failure::from(error).about(&source))?;
            if made.is_empty() {
                return Err(
                    Failure::usage("every list about it is too long for a test").about(&source)
                );
            }
            tests.extend(made);
        }
        Ok(tests)
    }

    fn summary(&self, grader: &Grader, verb: &str) -> String {
        let boards = grader.tests().unique_by(|test| &test.board_name).count();
        let traps = grader
            .tests()
            .map(|test| &test.trap)
            .filter(|trap| !trap.is_empty())
            .unique()
            .join(", ");
        let summary = format!(
            "{verb} {} test(s) on {boards} board(s) to {}\n",
            grader.tests().len(),
            self.output.join(SuiteFile::NAME).display()
        );
        if traps.is_empty() {
            summary
        } else {
            format!("{summary}Traps: {traps}\n")
        }
    }
}

/// The file at `path`, and its text.
pub(super) fn read_suite(path: &Path, shared: &Shared) -> Result<(SuiteFile, String), Failure> {
    let text = String::from_utf8(input::bytes(path, shared)?)
        .map_err(|_| Failure::usage("it is no suite, or is not UTF-8").about(path.display()))?;
    let file = text
        .parse()
        .map_err(|error| Failure::usage(error).about(path.display()))?;
    Ok((file, text))
}

/// A teacher may have edited any of them.
fn refuse_to_replace(files: &[(PathBuf, Vec<u8>)]) -> Result<(), Failure> {
    match files
        .iter()
        .rfind(|(path, bytes)| path.exists() && fs::read(path).ok().as_ref() != Some(bytes))
    {
        Some((path, _)) => Err(Failure::usage(format!(
            "{} is there already, and would change; write to another folder, or remove that one",
            path.display()
        ))),
        None => Ok(()),
    }
}
