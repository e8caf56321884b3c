//! `suite.toml`: an assignment, and its tests.

use std::fmt::Display;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::TestCase;
use crate::budget::{parse_bytes, time_limit};
use crate::grading::{Assignment, Grader, InputFile, Profile};
use crate::puzzle::{Board, Question, Rules};
use crate::solve::Solver;

const VERSION: u32 = 1;

const OPENING: &str = r#"# Tests for `flowsat grade`. Edit, remove and add as you like: a test needs only a name and a board.
# `flags` give its rules and mode, and `timeout` is in seconds. `expected` is for people to read:
# answers are judged by the rules, in any order. `visibility` may be set to hidden, after_due_date
# or after_published.
#
# `format_share` is the part of a test's points that a right answer loses if it is not printed byte
# for byte. Beside it you may set, for example:
#   build = "cc -O2 -o solver solver.c"
#   build_timeout = 120
#   max_memory = "1G"

"#;

/// What is wrong with a suite's file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SuiteError(String);

fn refusal(why: impl Display) -> SuiteError {
    SuiteError(why.to_string().trim_end().to_owned())
}

fn about<E: Display>(key: &str) -> impl Fn(E) -> SuiteError {
    move |why| refusal(format!("{key}: {why}"))
}

/// The contents of `suite.toml`. It is read with [`str::parse`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuiteFile {
    version: Option<u32>,
    format_share: Option<f64>,
    /// The command that builds a submission.
    pub build: Option<String>,
    build_timeout: Option<f64>,
    pub(super) max_memory: Option<String>,
    /// How the programs behave.
    #[serde(default)]
    pub assignment: Assignment,
    /// The tests, whose boards are in files of their own.
    #[serde(default, rename = "test", alias = "tests", skip_serializing)]
    pub tests: Vec<Entry>,
}

/// One `[[test]]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// No other test has it.
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    trap: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    about: String,
    /// The board's file, from the suite's folder.
    pub board: String,
    flags: Option<Vec<String>>,
    /// The file with the right output, which is only for people.
    pub expected: Option<String>,
    points: Option<f64>,
    timeout: Option<f64>,
    visibility: Option<Visibility>,
}

/// When Gradescope shows a test to the student.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are Gradescope's")]
pub enum Visibility {
    #[default]
    Visible,
    Hidden,
    AfterDueDate,
    AfterPublished,
}

impl FromStr for SuiteFile {
    type Err = SuiteError;

    fn from_str(text: &str) -> Result<Self, SuiteError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }
        // A later version may have keys that would be refused less helpfully.
        if toml::from_str(text).is_ok_and(|Versioned { version }| version > Some(VERSION)) {
            return Err(refusal("it was written by a later flowsat"));
        }
        let file: Self = toml::from_str(text).map_err(refusal)?;
        if let Some(name) = file.tests.iter().map(|test| &test.name).duplicates().next() {
            Err(refusal(format!("two tests are named {name:?}")))
        } else if file
            .format_share
            .is_some_and(|share| !(0.0..=1.0).contains(&share))
        {
            Err(refusal("format_share must be from 0 to 1"))
        } else {
            Ok(file)
        }
    }
}

impl SuiteFile {
    /// The file's name in a suite's folder.
    pub const NAME: &str = "suite.toml";

    /// The start of a new file, to which each test's [`text`](Entry::text) is appended.
    ///
    /// # Errors
    /// If the assignment names a file that is not UTF-8.
    pub fn opening(assignment: Assignment) -> Result<String, SuiteError> {
        let file = Self {
            version: Some(VERSION),
            format_share: Some(Grader::DEFAULT_FORMAT_SHARE),
            assignment,
            ..Self::default()
        };
        Ok(OPENING.to_owned() + &toml::to_string(&file).map_err(refusal)?)
    }

    /// A grader with this file's settings, and no tests yet.
    ///
    /// # Errors
    /// If a setting makes no sense.
    pub fn grader(&self, solver: Solver, profile: Profile) -> Result<Grader, SuiteError> {
        let share = self.format_share.unwrap_or(Grader::DEFAULT_FORMAT_SHARE);
        let mut grader = Grader::new(solver, profile).format_share(share);
        let timeout = self
            .build_timeout
            .map(time_limit)
            .transpose()
            .map_err(about("build_timeout"))?;
        grader = grader.build_timeout(timeout);
        if let Some(build) = &self.build {
            grader = grader.build(build.parse().map_err(about("build"))?, None);
        }
        if let Some(size) = &self.max_memory {
            grader = grader.max_memory(parse_bytes(size).map_err(about("max_memory"))?);
        }
        Ok(grader)
    }
}

impl Entry {
    /// How a new suite stores `test`.
    pub fn of(test: &TestCase) -> Self {
        Self {
            name: test.name.clone(),
            trap: test.trap.clone(),
            about: test.about.clone(),
            board: format!("boards/{}.txt", test.board_name),
            flags: Some(test.question.flags(test.input.board(), test.rules)),
            expected: Some(format!("expected/{}.out", test.name)),
            points: Some(test.points),
            timeout: Some(test.timeout.as_secs_f64()),
            visibility: test.is_hidden().then_some(test.visibility),
        }
    }

    /// As it is appended to the file.
    pub fn text(&self) -> String {
        let table = toml::to_string(self).expect("TOML holds strings and numbers");
        format!("\n[[test]]\n{table}")
    }

    /// The test, given its board. `overrule` has its say on the rules that its flags state.
    ///
    /// # Errors
    /// If a flag or a number makes no sense.
    pub fn test(
        &self,
        input: InputFile,
        profile: &Profile,
        overrule: impl Fn(Rules) -> Rules,
    ) -> Result<TestCase, SuiteError> {
        let (rules, question) = match &self.flags {
            None => (
                profile.rule_sets_for(input.board())[0],
                Question::OneSolution,
            ),
            Some(flags) => match read_flags(flags, input.board())? {
                (rules, paths @ (Question::Paths(_) | Question::AllPaths))
                    if rules.covers_board =>
                {
                    let flag = &paths.flags(input.board(), Rules::default())[0];
                    return Err(refusal(format!(
                        "{flag} cannot be used with --covers_board"
                    )));
                }
                (rules, paths @ (Question::Paths(_) | Question::AllPaths)) => {
                    (overrule(rules).covering(false), paths)
                }
                (rules, question) => (overrule(rules), question),
            },
        };
        let mut test = TestCase::new(&self.name, input, rules, question);
        (test.name, test.trap, test.about) =
            (self.name.clone(), self.trap.clone(), self.about.clone());
        test.points = self.points.unwrap_or(test.points);
        if !(0.0..=1e9).contains(&test.points) {
            return Err(refusal("points must be from 0 to 1e9"));
        }
        test.timeout = self
            .timeout
            .map_or(Ok(test.timeout), time_limit)
            .map_err(about("a timeout"))?;
        test.visibility = self.visibility.unwrap_or_default();
        Ok(test)
    }
}

/// The inverse of [`Question::flags`], in either spelling.
fn read_flags(flags: &[String], board: &Board) -> Result<(Rules, Question), SuiteError> {
    let (mut rules, mut modes, mut words) = (Rules::default(), Vec::new(), flags.iter());
    while let Some(word) = words.next() {
        let (flag, value) = word
            .split_once('=')
            .map_or((&**word, None), |(flag, value)| (flag, Some(value)));
        match (&*flag.replace('_', "-"), value) {
            ("--covers-board", None) => rules.covers_board = true,
            ("--no-zigzag", None) => rules.no_zigzag = true,
            ("--all-solutions", None) => modes.push(Question::AllSolutions),
            ("--all-paths", None) => modes.push(Question::AllPaths),
            ("--one-color", _) => {
                let label = value
                    .or_else(|| words.next().map(String::as_str))
                    .unwrap_or_default();
                let unknown = || refusal(format!("the board has no colour {label:?}"));
                modes.push(Question::Paths(board.color(label).ok_or_else(unknown)?));
            }
            _ => return Err(refusal(format!("unexpected argument '{word}'"))),
        }
    }
    let mode = modes
        .into_iter()
        .at_most_one()
        .map_err(|_| refusal("its flags name more than one mode"))?;
    Ok((rules, mode.unwrap_or_default()))
}
