//! Marks programs on a suite of tests.

mod detection;
mod doubt;
mod languages;
mod mark;
mod roster;
mod sitting;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::workplace::Confinement;
use super::{Profile, Submission, TestCase};
use crate::budget::Undecided;
use crate::external::Program;
use crate::format::answer::Printout;
use crate::puzzle::{Board, Question, Rules, Solution};
use crate::solve::{SolveError, Solver};
use roster::Recipe;
use sitting::Sitting;

pub use doubt::Doubt;
pub use mark::{Evidence, Mark, Verdict};
pub use roster::Roster;

/// The most answers that a test may have.
const MOST_ANSWERS: usize = 20_000;

const BUILD_TIME: Duration = Duration::from_secs(120);

/// Why a submission has no marks. None of these is known to be the student's fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GradeError {
    /// The machine or a command is at fault, so no other submission would fare better.
    #[error("{0}")]
    Setup(String),
    /// The teacher has to look at it.
    #[error("{0}")]
    Unclear(String),
    /// An answer could not be checked, or the machine is too busy to time a program.
    #[error(transparent)]
    Unchecked(#[from] SolveError),
}

impl From<io::Error> for GradeError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::QuotaExceeded | ErrorKind::InvalidData => Self::Unclear(error.to_string()),
            _ => Self::Setup(error.to_string()),
        }
    }
}

/// The true answers to one question.
#[derive(Debug)]
struct Key {
    answers: Vec<Solution>,
    printout: Printout,
    text: String,
}

/// Marks any number of programs on the same tests, whose answers it finds once.
///
/// A program that hangs, floods its output, eats memory or forks is stopped, and loses that test.
/// A submission is confined: it can read only the system, its toolchain and its own files, and has no network.
///
/// ```no_run
/// use flowsat::{Grader, Profile, Rules, Solver};
///
/// let (solver, profile) = (Solver::new(Rules::default()), Profile::bridges());
/// let mut grader = Grader::new(solver.clone(), profile.clone());
/// for test in solver.suite(&profile, 7)? {
///     grader.add(test)?;
/// }
/// let marks = grader.mark(&"python3 solver.py {}".parse()?, Some("class/one".as_ref()))?;
/// println!("{}", marks.iter().map(|mark| mark.score).sum::<f64>());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Grader {
    solver: Solver,
    profile: Profile,
    tests: Vec<(TestCase, Arc<Key>)>,
    /// Also those of the smaller boards, which many submissions meet.
    keys: Mutex<FxHashMap<(Board, Rules, Question), Arc<Key>>>,
    build: Option<Program>,
    build_time: Duration,
    total_time: Option<Duration>,
    memory: u64,
    is_confined: bool,
    readable: Vec<PathBuf>,
    hidden: Vec<PathBuf>,
    confinement: OnceLock<Result<Confinement, GradeError>>,
    /// Each run holds it, and one that is to have the machine to itself holds it alone.
    machine: RwLock<()>,
    pub(super) format_share: f64,
}

impl Grader {
    /// The part of a test's points that is for the format, unless [`format_share`](Self::format_share) says otherwise.
    pub const DEFAULT_FORMAT_SHARE: f64 = 0.25;

    /// One with no tests yet. The limits of `solver` are for finding and checking answers.
    pub fn new(solver: Solver, profile: Profile) -> Self {
        Self {
            solver: solver.threads(1).unobserved(),
            profile: Profile {
                strict: true,
                ..profile
            },
            tests: Vec::new(),
            keys: Mutex::default(),
            build: None,
            build_time: BUILD_TIME,
            total_time: None,
            is_confined: true,
            readable: Vec::new(),
            hidden: Vec::new(),
            confinement: OnceLock::new(),
            machine: RwLock::default(),
            memory: 1 << 30,
            format_share: Self::DEFAULT_FORMAT_SHARE,
        }
    }

    /// Runs `program` once before a submission's tests, for up to `timeout` or else two minutes.
    #[must_use]
    pub fn build(self, program: Program, timeout: Option<Duration>) -> Self {
        Self {
            build: Some(program),
            ..self.build_timeout(timeout)
        }
    }

    pub(super) fn build_timeout(self, timeout: Option<Duration>) -> Self {
        let build_time = timeout.unwrap_or(self.build_time);
        Self { build_time, ..self }
    }

    /// The time by the clock for all of one submission. Tests that it does not reach are time-outs.
    #[must_use]
    pub fn total_time(self, total_time: Option<Duration>) -> Self {
        Self { total_time, ..self }
    }

    /// Lets submissions read these paths too. They never read the `hidden` ones, even inside a folder that they may read.
    #[must_use]
    pub fn confined(self, readable: Vec<PathBuf>, hidden: Vec<PathBuf>) -> Self {
        Self {
            is_confined: true,
            readable,
            hidden,
            confinement: OnceLock::new(),
            ..self
        }
    }

    /// Lets submissions do whatever their user can.
    #[must_use]
    pub fn unconfined(self) -> Self {
        Self {
            is_confined: false,
            ..self
        }
    }

    /// The memory that a program's processes may hold together, which is otherwise 1 GiB. Only Linux enforces it.
    #[must_use]
    pub fn max_memory(self, memory: u64) -> Self {
        Self { memory, ..self }
    }

    /// The part of its points, from 0 to 1, that a right answer loses if it is not printed byte for byte.
    #[must_use]
    pub fn format_share(self, share: f64) -> Self {
        Self {
            format_share: share.clamp(0.0, 1.0),
            ..self
        }
    }

    /// Adds a test, and gives the output that flowsat would print for it.
    ///
    /// # Errors
    /// If the solver reaches a limit, or the test has more than 20,000 answers.
    pub fn add(&mut self, test: TestCase) -> Result<String, SolveError> {
        let key = self.key(test.input.board(), test.rules, test.question)?;
        self.tests.push((test, key.clone()));
        Ok(key.text.clone())
    }

    /// The tests, in the order of their marks.
    pub fn tests(&self) -> impl ExactSizeIterator<Item = &TestCase> + Clone {
        self.tests.iter().map(|(test, _)| test)
    }

    /// Runs `program` on every test, each time in a fresh copy: of `folder`, or without one, of the current
    /// folder and unconfined. Several threads may each mark their own program.
    ///
    /// # Errors
    /// If there are no marks to give.
    pub fn mark(&self, program: &Program, folder: Option<&Path>) -> Result<Vec<Mark>, GradeError> {
        let sitting = Sitting::new(self);
        if let Some(folder) = folder {
            return sitting.mark_with(&Submission::at(folder), program);
        }
        let marks = sitting.mark_here(program)?;
        match Doubt::about(&marks) {
            Some(why) => Err(GradeError::Setup(format!("cannot mark {program}: {why}"))),
            None => Ok(marks),
        }
    }

    /// As [`mark`](Self::mark), in the shallowest of the submission's folders that has the files which the commands name.
    /// Whether those are mistyped shows only in a whole class: see [`Doubt`].
    ///
    /// # Errors
    /// As `mark`.
    pub fn mark_with(
        &self,
        submission: &Submission,
        program: &Program,
    ) -> Result<Vec<Mark>, GradeError> {
        Sitting::new(self).mark_with(submission, program)
    }

    /// Builds and runs the submission as `roster` says. If that is silent, it tries the likely ways on a small board, and
    /// adds what it finds. Of several programs that work, the best counts.
    /// Without a roster there is no teacher to ask, and so the likeliest way is marked even if it fails.
    ///
    /// # Errors
    /// As `mark`, and if no way works.
    pub fn mark_by_roster(
        &self,
        submission: &Submission,
        roster: Option<&Roster>,
    ) -> Result<Vec<Mark>, GradeError> {
        let (sitting, files) = (Sitting::new(self), submission.unpack()?);
        let (name, fingerprint) = (submission.name(), roster::fingerprint(&files.tree)?);
        let known = roster
            .map(|roster| roster.recipe(name, &fingerprint))
            .transpose()?
            .flatten();
        let follow = |recipe: &Recipe| {
            recipe.check(&self.profile).map_err(GradeError::Unclear)?;
            sitting.follow(&files, recipe)
        };
        if let Some(recipe) = known {
            let marks = follow(&recipe)?;
            return match Doubt::about(&marks) {
                Some(why) => Err(GradeError::Unclear(format!("as the roster runs it, {why}"))),
                None => Ok(marks),
            };
        }
        let (found, rivals) = sitting.work_out(&files)?;
        if found.workplace.is_none() {
            roster
                .iter()
                .try_for_each(|roster| roster.add(name, &fingerprint, &found))?;
            return match (&found.recipe, roster) {
                (_, Some(_)) => Err(GradeError::Unclear(
                    found.remark.lines().next().unwrap_or_default().to_owned(),
                )),
                (Some(likeliest), None) => follow(likeliest),
                (None, None) => Ok(sitting.unbuilt(found.remark, "")),
            };
        }
        let (found, marks) = sitting.mark_the_best(found, rivals);
        roster
            .iter()
            .try_for_each(|roster| roster.add(name, &fingerprint, &found))?;
        marks
    }

    fn confinement(&self) -> Result<Option<&Confinement>, GradeError> {
        let confine = || {
            Confinement::new(&self.readable, &self.hidden).map_err(|error| {
                GradeError::Setup(format!("cannot confine the submissions: {error}. With --unconfined they run with all your rights"))
            })
        };
        let confinement = self
            .is_confined
            .then(|| self.confinement.get_or_init(confine).as_ref());
        confinement.transpose().map_err(Clone::clone)
    }

    fn key(&self, board: &Board, rules: Rules, question: Question) -> Result<Arc<Key>, SolveError> {
        let keys = || self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        let asked = (board.clone(), rules, question);
        if let Some(key) = keys().get(&asked) {
            return Ok(key.clone());
        }
        let solver = self.solver.clone().rules(rules);
        let answers = solver.sorted_answers(board, question, MOST_ANSWERS)?;
        if answers.len() > MOST_ANSWERS {
            return Err(
                Undecided::GaveUp(format!("it has more than {MOST_ANSWERS} answers")).into(),
            );
        }
        let printout = Printout::new(
            board,
            question,
            &answers,
            (self.profile.answer_format.unwrap_or_default(), 1),
            &self.solver.budget(),
        )?;
        let key = Arc::new(Key {
            answers,
            text: printout.text(),
            printout,
        });
        keys().insert(asked, key.clone());
        Ok(key)
    }
}
