//! Builds one submission, and runs it on each test.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::doubt::LACKING;
use super::{Evidence, GradeError, Grader, Key, Mark, Recipe, languages};
use crate::budget::{Budget, Undecided};
use crate::external::Program;
use crate::grading::assignment::{Attempt, Candidate, Exam, Showing, shrink};
use crate::grading::class::Unpacked;
use crate::grading::workplace::tree::{self, Links};
use crate::grading::workplace::{Allowance, Input, Workplace};
use crate::grading::{Outcome, Submission, TestCase};
use crate::platform::clock;
use crate::puzzle::Board;
use crate::solve::SolveError;
use crate::sorting::InOrder;

/// What a program may print besides a few times the right output.
const SPARE_OUTPUT: usize = 16 << 20;

const BUILD_MEMORY: u64 = 4 << 30;

/// The smaller boards that a submission is tried on, besides one for each cell of a board that it fails.
const SHRINKING_TRIES: usize = 4;

/// After this many time-outs in a row, each borne out alone, the next is believed. All others wait while a program runs alone.
const MOST_RERUNS: usize = 3;

/// Why there is nothing to run, and what the build printed.
pub(super) struct Unbuilt(pub String, pub String);

pub(super) struct Sitting<'a> {
    pub grader: &'a Grader,
    started: Duration,
    timeouts_in_a_row: Cell<usize>,
}

/// A run that is not over by then has had too little of the machine to be judged.
fn patience(cpu_time: Duration) -> Duration {
    cpu_time
        .saturating_mul(20)
        .saturating_add(Duration::from_secs(10))
}

fn starved() -> GradeError {
    SolveError::from(Undecided::GaveUp(
        "the machine is too busy to time the program".to_owned(),
    ))
    .into()
}

fn cannot_run(program: &Program, error: &io::Error) -> String {
    format!("cannot run {}: {error}", program.name.display())
}

impl<'a> Sitting<'a> {
    pub fn new(grader: &'a Grader) -> Self {
        Self {
            grader,
            started: clock::now(),
            timeouts_in_a_row: Cell::new(0),
        }
    }

    pub fn mark_here(&self, program: &Program) -> Result<Vec<Mark>, GradeError> {
        let recipe = Recipe::new(Path::new(""), self.grader.build.clone(), program.clone());
        self.build_and_mark(Workplace::like_here()?, &recipe)
    }

    pub fn mark_with(
        &self,
        submission: &Submission,
        program: &Program,
    ) -> Result<Vec<Mark>, GradeError> {
        let (files, build) = (submission.unpack()?, self.grader.build.clone());
        let folder = languages::folder_for(&files.tree, build.iter().chain([program]));
        self.follow(&files, &Recipe::new(&folder, build, program.clone()))
    }

    pub fn follow(&self, files: &Unpacked, recipe: &Recipe) -> Result<Vec<Mark>, GradeError> {
        let workplace = self.workplace(files, &recipe.folder, &recipe.commands().collect_vec())?;
        self.build_and_mark(workplace, recipe)
    }

    pub fn workplace(
        &self,
        files: &Unpacked,
        folder: &Path,
        commands: &[&Program],
    ) -> Result<Workplace, GradeError> {
        let mut workplace =
            Workplace::copy_of(&files.tree, Links::Inward, folder, &files.original)?;
        if !workplace.folder().is_dir() {
            return Err(GradeError::Unclear(format!(
                "it has no folder {}",
                folder.display()
            )));
        } else if let Some(confinement) = self.grader.confinement()? {
            workplace.confine(confinement, commands)?;
        }
        Ok(workplace)
    }

    fn build_and_mark(
        &self,
        mut workplace: Workplace,
        recipe: &Recipe,
    ) -> Result<Vec<Mark>, GradeError> {
        for program in recipe.commands().filter(|program| !program.is_local()) {
            program
                .find()
                .map_err(|error| GradeError::Setup(cannot_run(program, &error)))?;
        }
        let built = recipe
            .build
            .as_ref()
            .map_or(Ok(None), |build| self.build(&workplace, build))?;
        if let Some(Unbuilt(why, said)) = built.or_else(|| make_ready(&workplace, &recipe.run)) {
            return Ok(self.unbuilt(why, &said));
        }
        workplace.seal()?;
        self.mark(&workplace, recipe)
    }

    pub fn unbuilt(&self, why: String, said: &str) -> Vec<Mark> {
        let marks = self
            .grader
            .tests()
            .map(|test| Mark::not_built(test, why.clone(), said));
        let mut marks = marks.collect_vec();
        let first = marks.first().and_then(|mark| mark.evidence.clone());
        marks
            .iter_mut()
            .for_each(|mark| mark.smallest = first.clone());
        marks
    }

    pub fn build(
        &self,
        workplace: &Workplace,
        build: &Program,
    ) -> Result<Option<Unbuilt>, GradeError> {
        let silent = |why| Ok(Some(Unbuilt(why, String::new())));
        if let Some(unbuilt) = make_ready(workplace, build) {
            return Ok(Some(unbuilt));
        }
        let _shared = self.grader.machine.read();
        let running = match workplace.start(&workplace.at_home(build, &[]), Input::Empty) {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                return silent(cannot_run(build, &error));
            }
            started => started.map_err(|error| GradeError::Setup(cannot_run(build, &error)))?,
        };
        let allowance = Allowance {
            memory: self.grader.memory.max(BUILD_MEMORY),
            output: SPARE_OUTPUT,
            cpu_time: self.grader.build_time,
        };
        let budget = self.budget(allowance.cpu_time);
        let finished = match workplace.finish(running, allowance, &budget) {
            Ok(finished) if finished.code() == Some(0) => return Ok(None),
            Ok(finished) => finished,
            Err(_) if budget.check().is_err() && self.grader.total_time.is_none() => {
                return Err(starved());
            }
            Err(limit) => return silent(format!("the build was stopped: {limit}")),
        };
        let why = format!("the build failed ({})", finished.ending());
        let output = finished
            .is_quiet()
            .then(|| String::from_utf8_lossy(&finished.output).into_owned());
        Ok(Some(Unbuilt(why, output.unwrap_or(finished.complaints))))
    }

    fn time_left(&self) -> Duration {
        let total = self.grader.total_time.unwrap_or(Duration::MAX);
        total.saturating_sub(clock::now() - self.started)
    }

    fn budget(&self, cpu_time: Duration) -> Budget {
        self.grader
            .solver
            .clone()
            .timeout(patience(cpu_time).min(self.time_left()))
            .budget()
    }

    /// Hidden tests come after all that a student will see, so that nothing of them can be carried there.
    pub fn mark(&self, workplace: &Workplace, recipe: &Recipe) -> Result<Vec<Mark>, GradeError> {
        let (tests, profile) = (&self.grader.tests, &recipe.applied_to(&self.grader.profile));
        let candidate = &Candidate {
            program: &recipe.run,
            profile,
            workplace,
        };
        self.timeouts_in_a_row.set(0);
        let (mut marks, mut kinds) = (Vec::new(), Vec::new());
        for is_hidden in [false, true] {
            let first = marks.len();
            for (index, (test, key)) in tests
                .iter()
                .enumerate()
                .filter(|(_, (test, _))| test.is_hidden() == is_hidden)
            {
                let mark = match self.attempt(candidate, test, key, true) {
                    Ok(attempt) => Mark::of(test, &attempt, self.grader.format_share),
                    Err(GradeError::Unclear(why)) => Mark::not_built(test, why, ""),
                    Err(error) => return Err(error),
                };
                marks.push((index, mark));
            }
            let size = |(index, _): &&mut (usize, Mark)| {
                (
                    tests[*index].0.input.board().cell_count(),
                    tests[*index].1.text.len(),
                )
            };
            for (index, mark) in marks[first..].iter_mut().in_order_of(size) {
                mark.smallest = mark
                    .evidence
                    .as_ref()
                    .map(|own| self.smallest(candidate, &tests[*index].0, own, &mut kinds));
            }
        }
        if workplace.is_confined() && marks.iter().any(|(_, mark)| mark.was_denied()) {
            let why = "it crashes because it is denied a file or a socket outside its own folder, such as in /tmp, or in /dev/shm for Python's multiprocessing";
            return Err(GradeError::Unclear(why.to_owned()));
        }
        Ok(marks
            .in_order_of(|&(index, _)| index)
            .map(|(_, mark)| mark)
            .collect())
    }

    /// If it `counts`, a time-out has to happen again with the machine to itself.
    pub fn attempt(
        &self,
        candidate: &Candidate,
        test: &TestCase,
        key: &Key,
        counts: bool,
    ) -> Result<Attempt, GradeError> {
        if self.time_left().is_zero() {
            let why = "It was not run: the tests before it took all of the submission's time.";
            return Ok(Attempt::unread(
                Outcome::CutOff(Undecided::Time),
                Duration::ZERO,
                why.to_owned(),
            ));
        }
        let exam = Exam {
            input: &test.input,
            question: test.question,
            referee: &self.grader.solver.clone().rules(test.rules),
            known: &key.answers,
            printout: Some(&key.printout),
            allowance: Allowance {
                memory: self.grader.memory,
                output: SPARE_OUTPUT + 4 * key.text.len(),
                cpu_time: test.timeout,
            },
        };
        let sit = || {
            let showing = candidate.sit(exam, &|| self.budget(test.timeout));
            showing.map_err(|error| {
                io::Error::new(error.kind(), cannot_run(candidate.program, &error))
            })
        };
        let is_late = |showing: &Showing| matches!(showing.finished, Err(Undecided::Time));
        let is_starved =
            |showing: &Showing| is_late(showing) && showing.time >= patience(test.timeout);
        let mut showing = {
            let _shared = self.grader.machine.read();
            sit()?
        };
        let is_doubtful = counts
            && self.grader.total_time.is_none()
            && self.timeouts_in_a_row.get() < MOST_RERUNS;
        if is_starved(&showing) || (is_late(&showing) && is_doubtful) {
            let _alone = self.grader.machine.write();
            showing = sit()?;
        }
        if is_starved(&showing) {
            return Err(starved());
        } else if counts {
            self.timeouts_in_a_row
                .update(|count| if is_late(&showing) { count + 1 } else { 0 });
        }
        Ok(candidate.judge(exam, &showing)?)
    }

    /// The smallest board that shows the kind of mistake that `own` does. `kinds` holds those found so far.
    fn smallest(
        &self,
        candidate: &Candidate,
        test: &TestCase,
        own: &Arc<Evidence>,
        kinds: &mut Vec<Arc<Evidence>>,
    ) -> Arc<Evidence> {
        if let Some(known) = kinds
            .iter()
            .find(|known| known.outcome.is_like(&own.outcome))
        {
            return known.clone();
        }
        // A program that is stopped at a limit would be slow to try again.
        let (grader, mut is_slow) = (self.grader, false);
        let shows = |smaller: &Board, question| {
            if is_slow || self.time_left() < grader.total_time.unwrap_or_default() / 2 {
                return None;
            }
            let input = grader.profile.input_file(smaller, None);
            let key = grader.key(input.board(), test.rules, question).ok()?;
            let test = TestCase {
                input,
                question,
                ..test.clone()
            };
            let attempt = self.attempt(candidate, &test, &key, false).ok()?;
            is_slow = matches!(attempt.outcome, Outcome::CutOff(_));
            Some(Evidence::new(
                &test,
                attempt.outcome.repeating(&own.outcome)?,
                &attempt,
            ))
        };
        let board = test.input.board();
        let tries = if own.outcome.is_wrong() {
            SHRINKING_TRIES + board.cell_count()
        } else {
            0
        };
        let shrunk = shrink(
            (board, test.question),
            (&grader.profile, &grader.solver),
            tries,
            shows,
        );
        kinds.push(shrunk.map_or(own.clone(), |(_, evidence)| Arc::new(evidence)));
        kinds[kinds.len() - 1].clone()
    }
}

/// Looks for the file that `program` is or runs, and restores the right to run it, which most archives lose.
fn make_ready(workplace: &Workplace, program: &Program) -> Option<Unbuilt> {
    let program = workplace.at_home(program, &[]);
    let name = if program.is_local() {
        Path::new(&program.name)
    } else {
        languages::script_of(&program)?
    };
    let path = workplace.folder().join(name);
    if !path.is_file() {
        return Some(Unbuilt(
            format!("{LACKING}{}", name.display()),
            String::new(),
        ));
    } else if program.is_local() && workplace.holds(&path) {
        // If this fails, so does starting it.
        let _ = File::open(path).and_then(|file| tree::make_executable(&file));
    }
    None
}
