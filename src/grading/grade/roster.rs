//! The file that says how each submission is built and run. flowsat only ever appends to it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::GradeError;
use super::detection::Found;
use crate::budget::Budget;
use crate::external::Program;
use crate::format::decode;
use crate::grading::workplace::tree::Tree;
use crate::grading::{Habits, Profile, ReportFormat};

const VERSION: u32 = 1;

const OPENING: &str = "# How `flowsat grade` builds and runs each submission. Edit an entry, and grade again.
#
#   folder        where in the submission the commands start
#   build, run    the commands; {} is the board's file, and without it the board is on standard input
#   input_name    a file from which the program reads the board
#   answer_file   a file to which it writes the answer
#   typed         the lines typed at its prompts; {} is the board's file
#   any_status    true if its exit status means nothing
#
# An entry with no `run` is worked out again, and so is a submission whose files have changed,
# unless you take out the entry's `files`. To give a zero, write: run = \"false\"

version = 1
";

/// How one submission is built and run.
#[derive(Clone, Debug)]
pub(super) struct Recipe {
    pub folder: PathBuf,
    pub build: Option<Program>,
    pub run: Program,
    pub habits: Habits,
}

impl Recipe {
    pub fn new(folder: &Path, build: Option<Program>, run: Program) -> Self {
        Self {
            folder: folder.to_owned(),
            build,
            run,
            habits: Habits::default(),
        }
    }

    pub fn commands(&self) -> impl Iterator<Item = &Program> {
        self.build.iter().chain([&self.run])
    }

    pub fn applied_to(&self, profile: &Profile) -> Profile {
        let mut profile = profile.clone();
        self.habits.apply(&mut profile);
        profile
    }

    pub fn check(&self, profile: &Profile) -> Result<(), String> {
        if !self
            .folder
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(format!(
                "{} is not inside the submission",
                self.folder.display()
            ));
        }
        for program in self.commands().filter(|program| !program.is_local()) {
            program
                .find()
                .map_err(|_| format!("{} is not installed", program.name.display()))?;
        }
        self.applied_to(profile)
            .check()
            .map_err(|error| error.to_string())
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    files: Option<String>,
    folder: Option<PathBuf>,
    build: Option<String>,
    run: Option<String>,
    input_name: Option<PathBuf>,
    answer_file: Option<PathBuf>,
    typed: Option<String>,
    any_status: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    version: Option<u32>,
    #[serde(default)]
    submission: Vec<Entry>,
}

/// How each submission of a class is built and run, in a file that the teacher can edit.
#[derive(Debug)]
pub struct Roster {
    path: PathBuf,
    entries: Vec<Entry>,
    remarks: Mutex<Vec<String>>,
}

impl Roster {
    /// Reads the file, or starts it.
    ///
    /// # Errors
    /// If it can be neither read nor made.
    pub fn open(path: &Path) -> Result<Self, GradeError> {
        let refusal = |why: &dyn ToString| {
            GradeError::Setup(format!(
                "{}: {}",
                path.display(),
                why.to_string().trim_end()
            ))
        };
        match File::create_new(path).and_then(|mut file| file.write_all(OPENING.as_bytes())) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists && !path.exists() => {
                return Err(refusal(&error));
            }
            _ => {}
        }
        let bytes = fs::read(path).map_err(|error| refusal(&error))?;
        let text = decode(&bytes, &Budget::unlimited()).map_err(|_| refusal(&"it is not text"))?;
        let contents: Contents = toml::from_str(&text).map_err(|error| refusal(&error))?;
        if contents.version > Some(VERSION) {
            return Err(refusal(&"it was written by a later flowsat"));
        }
        Ok(Self {
            path: path.to_owned(),
            entries: contents.submission,
            remarks: Mutex::default(),
        })
    }

    /// A line about each submission that has been worked out since it was opened, and is marked, but perhaps not as the teacher means.
    pub fn remarks(&self) -> Vec<String> {
        self.remarks
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    fn about<'a>(&'a self, name: &'a str, fingerprint: &'a str) -> impl Iterator<Item = &'a Entry> {
        let entries = self.entries.iter().rev();
        entries.filter(move |entry| {
            entry.name == name && entry.files.as_ref().is_none_or(|own| own == fingerprint)
        })
    }

    pub(super) fn recipe(
        &self,
        name: &str,
        fingerprint: &str,
    ) -> Result<Option<Recipe>, GradeError> {
        let Some((entry, run)) = self
            .about(name, fingerprint)
            .find_map(|entry| Some((entry, entry.run.as_ref()?)))
        else {
            return Ok(None);
        };
        let command = |text: &String| {
            text.parse()
                .map_err(|error| GradeError::Unclear(format!("in the roster, {error}")))
        };
        let build = entry.build.as_ref().map(command).transpose()?;
        let mut recipe = Recipe::new(
            &entry.folder.clone().unwrap_or_default(),
            build,
            command(run)?,
        );
        recipe.habits.input_name = entry.input_name.clone();
        recipe.habits.answer_file = entry.answer_file.clone();
        recipe.habits.typed = entry.typed.clone();
        recipe.habits.any_status = entry.any_status == Some(true);
        Ok(Some(recipe))
    }

    /// A way that does not work is written as comments, for the teacher to mend.
    pub(super) fn add(
        &self,
        name: &str,
        fingerprint: &str,
        found: &Found,
    ) -> Result<(), GradeError> {
        let works = found.workplace.is_some();
        if !works && self.about(name, fingerprint).next().is_some() {
            return Ok(());
        }
        let is_known = self
            .entries
            .iter()
            .any(|entry| entry.name == name && entry.run.is_some());
        let change =
            is_known.then_some("its files have changed, so its earlier entry is set aside");
        let remarks = itertools::chain(change, found.remark.lines().next().filter(|_| works));
        let mut all = self.remarks.lock().unwrap_or_else(PoisonError::into_inner);
        all.extend(remarks.map(|remark| format!("{name}: {remark}")));
        drop(all);
        let bare = || Entry {
            name: name.to_owned(),
            files: Some(fingerprint.to_owned()),
            ..Entry::default()
        };
        let whole = found.recipe.as_ref().map_or_else(bare, |recipe| Entry {
            folder: Some(recipe.folder.clone()).filter(|folder| folder != Path::new("")),
            build: recipe.build.as_ref().map(Program::quoted),
            run: Some(recipe.run.quoted()),
            input_name: recipe.habits.input_name.clone(),
            answer_file: recipe.habits.answer_file.clone(),
            typed: recipe.habits.typed.clone(),
            any_status: recipe.habits.any_status.then_some(true),
            ..bare()
        });
        let text =
            |entry| toml::to_string(&entry).map_err(|error| GradeError::Unclear(error.to_string()));
        let (head, whole) = (text(bare())?, text(whole)?);
        let comments = |text: &str| -> String {
            text.lines()
                .map(|line| format!("# {}\n", line.replace(char::is_control, " ")))
                .collect()
        };
        let way = whole.strip_prefix(&head).unwrap_or_default();
        let way = if works { way.to_owned() } else { comments(way) };
        let entry = format!("\n[[submission]]\n{head}{way}{}", comments(&found.remark));
        // One write, so that the entries of several threads or shards do not mix.
        let added = File::options()
            .append(true)
            .open(&self.path)
            .and_then(|mut file| file.write_all(entry.as_bytes()));
        added.map_err(|error| {
            GradeError::Setup(format!("cannot write {}: {error}", self.path.display()))
        })
    }
}

/// It changes when a student hands in again, and not when feedback is written into their folder.
pub(super) fn fingerprint(tree: &Tree) -> io::Result<String> {
    let mut sum = flate2::CrcWriter::new(io::sink());
    let is_a_report = |name: &Path| {
        name.extension()
            .is_some_and(|own| ReportFormat::of_extension(&own.to_string_lossy()).is_some())
    };
    for name in tree.files().filter(|name| !is_a_report(name)) {
        name.iter()
            .try_for_each(|part| sum.write_all(part.as_encoded_bytes()))?;
        io::copy(&mut File::open(tree.root().join(name))?, &mut sum)?;
    }
    Ok(format!("{:08x}", sum.crc().sum()))
}
