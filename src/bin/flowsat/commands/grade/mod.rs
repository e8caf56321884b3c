//! `flowsat grade`.

mod ledger;
mod outlet;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use clap::{ArgGroup, Args};
use flowsat::external::Program;
use flowsat::grading::{
    Class, Doubt, Entry, Feature, GradeError, Mark, Report, ReportFormat, Roster, Submission,
    SuiteFile,
};
use flowsat::{Grader, Profile, Rules};
use itertools::{Itertools, chain};

use super::suite::read_suite;
use crate::args::{Shared, seconds};
use crate::assignment::{HabitOptions, checked, with_rules};
use crate::choice::Choice;
use crate::exit::{before_a_signal, clear_up_on_signals};
use crate::input::Puzzles;
use crate::output::{is_pattern, note, protect_inputs};
use crate::status::{Done, Failure, Status};
use ledger::Ledger;
use outlet::Outlet;

/// How often the file of marks and the progress bar are brought up to date.
const TICK: Duration = Duration::from_millis(250);

#[derive(Args)]
#[command(
    group(ArgGroup::new("handed_in").args(["submissions", "submission"])),
    after_help = "--timeout, which counts processor time, and --max-memory are for each run of a program, and overrule the suite's.\n\n\
    Examples:\n  flowsat grade suite --against 'python3 solver.py {}'\n  \
    flowsat grade suite --submissions submissions.zip -o marks.csv -o 'feedback/{}.html'"
)]
pub(crate) struct Grade {
    /// The suite's folder
    #[arg(value_name = "DIR")]
    suite: PathBuf,
    /// A class: a folder or a zip file, as Canvas, Moodle, Brightspace or Gradescope hand it out, or with a folder for each student
    #[arg(long, value_name = "PATH")]
    submissions: Option<PathBuf>,
    /// One student's folder, archive or file
    #[arg(long, value_name = "PATH")]
    submission: Option<PathBuf>,
    /// The program to mark. {} is the board's file, and each test's flags are appended [default: worked out for each submission]
    #[arg(long, value_name = "CMD", required_unless_present = "handed_in")]
    against: Vec<Program>,
    /// Run this first, once for each submission
    #[arg(long, value_name = "CMD")]
    build: Option<Program>,
    /// The file that keeps how each submission is run, for you to edit [default: beside the class, ending in .roster.toml]
    #[arg(
        long,
        value_name = "PATH",
        requires = "handed_in",
        conflicts_with = "against"
    )]
    roster: Option<PathBuf>,
    /// Mark only this student, and keep the others' marks in the files of -o. May be repeated
    #[arg(long, value_name = "NAME", requires = "submissions")]
    only: Vec<String>,
    /// Seconds by the clock for all of one submission; tests that it does not reach are time-outs
    #[arg(long, alias = "total_time", value_name = "SECONDS", value_parser = seconds)]
    total_time: Option<Duration>,
    /// Let submissions read this file or folder too. May be repeated
    #[arg(long, value_name = "PATH", requires = "handed_in")]
    readable: Vec<PathBuf>,
    /// Let submissions read, change and send whatever you can
    #[arg(long)]
    unconfined: bool,
    /// How the marks are written [default: by the extension of -o, or table]
    #[arg(long, short, value_parser = ReportFormat::parser())]
    format: Option<ReportFormat>,
    /// Write to a file, which is kept whole as marks come in; with {} for the name, to one for each student. May be repeated
    #[arg(long, short, value_name = "PATH")]
    output: Vec<PathBuf>,
    #[command(flatten)]
    habits: HabitOptions,
}

impl Grade {
    pub fn run(&self, shared: &Shared) -> Done {
        clear_up_on_signals();
        let path = if self.suite.is_file() {
            self.suite.clone()
        } else {
            self.suite.join(SuiteFile::NAME)
        };
        let mut file = read_suite(&path, shared)?.0;
        file.build = self.build.as_ref().map(Program::quoted).or(file.build);
        let folder = path.parent().unwrap_or(Path::new("."));
        let submissions = self.submissions()?;
        let names = match &submissions[..] {
            [] => self.against.iter().map(Program::to_string).collect_vec(),
            all => all.iter().map(|one| one.name().to_owned()).collect(),
        };
        let (chosen, roster_path) = (self.chosen(&names, shared)?, self.roster_path()?);
        let boards = file.tests.iter().map(|test| folder.join(&test.board));
        let handed_in = chain(&self.submissions, &self.submission).cloned();
        let inputs = chain!(boards, [path.clone()], handed_in, roster_path.clone()).collect_vec();
        let outputs = self
            .output
            .iter()
            .flat_map(|output| outlet::paths(output, &names))
            .collect_vec();
        outputs
            .iter()
            .try_for_each(|output| protect_inputs(Some(output), &inputs))?;
        let grader = self
            .grader(&file, folder, shared)
            .map_err(|failure| failure.about(path.display()))?;
        let secrets =
            chain!(inputs, outputs, [self.suite.clone()]).filter(|path| !path.starts_with("/dev"));
        let grader = self
            .confined(grader, secrets.collect())?
            .total_time(self.total_time);
        let outlets = self.outlets(&grader, &names, &chosen, shared)?;
        let roster = roster_path.as_deref().map(Roster::open).transpose()?;
        let doubt = (self.submissions.is_some() && !self.against.is_empty()).then(Doubt::default);
        let mark = |turn: usize| match (submissions.get(chosen[turn]), self.against.first()) {
            (Some(submission), Some(program)) => grader.mark_with(submission, program),
            (Some(submission), None) => grader.mark_by_roster(submission, roster.as_ref()),
            (None, _) => grader.mark(&self.against[chosen[turn]], None),
        };
        let ledger = Arc::new(Mutex::new(Ledger::new(outlets, chosen.len(), doubt)));
        mark_all(&ledger, chosen.len(), shared.jobs(), mark);
        let unmarked = ledger
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .close()?;
        for remark in roster.iter().flat_map(Roster::remarks) {
            note(
                &format!("flowsat: check the roster's entry for {remark}")
                    .replace(char::is_control, " "),
            );
        }
        for (&turn, why) in &unmarked {
            note(
                &format!("flowsat: {} is not marked: {why}", names[chosen[turn]])
                    .replace(char::is_control, " "),
            );
        }
        if let Some(path) = roster_path.filter(|_| {
            unmarked
                .values()
                .any(|why| matches!(why, GradeError::Unclear(_)))
        }) {
            note(&format!(
                "flowsat: say in {} how to run those, and mark each with --only NAME. If one is denied something, see --readable and --unconfined",
                path.display()
            ));
        }
        Ok(unmarked
            .into_values()
            .map(|why| Failure::from(why).status)
            .max()
            .unwrap_or(Status::Yes))
    }

    /// None if each `--against` stands alone.
    fn submissions(&self) -> Result<Vec<Submission>, Failure> {
        let Some(path) = self.submissions.as_ref().or(self.submission.as_ref()) else {
            return Ok(Vec::new());
        };
        let cannot_read =
            |error| Failure::usage(format!("cannot read {}: {error}", path.display()));
        if self.against.len() > 1 {
            return Err(Failure::usage(
                "submissions take one --against, which runs in each",
            ));
        } else if self.submission.is_some() {
            return path
                .metadata()
                .map(|_| vec![Submission::at(path)])
                .map_err(cannot_read);
        }
        let class = Class::open(path).map_err(cannot_read)?;
        for name in &class.strays {
            note(&format!(
                "flowsat: {name:?} is no folder, archive or program, and is not marked"
            ));
        }
        if class.submissions.is_empty() {
            return Err(Failure::usage(format!(
                "{} holds no submission",
                path.display()
            )));
        }
        Ok(class.submissions)
    }

    /// The indices of those that are marked now.
    fn chosen(&self, names: &[String], shared: &Shared) -> Result<Vec<usize>, Failure> {
        let find = |wanted: &String| {
            let like = names
                .iter()
                .positions(|name| name.to_lowercase().contains(&wanted.to_lowercase()));
            names
                .iter()
                .position(|name| name == wanted)
                .map_or_else(|| like.exactly_one(), Ok)
                .map_err(|like| {
                    let like = like
                        .take(5)
                        .map(|index| format!("{:?}", names[index]))
                        .join(", ");
                    Failure::usage(match &*like {
                        "" => {
                            let nearness =
                                |name: &&String| (strsim::jaro_winkler(name, wanted) * 1e3) as u32;
                            let nearest = names.iter().max_by_key(nearness).unwrap_or(wanted);
                            format!("no submission is named {wanted:?}; the nearest is {nearest:?}")
                        }
                        _ => format!("{wanted:?} could be any of {like}"),
                    })
                })
        };
        let wanted: Vec<usize> = self.only.iter().map(find).try_collect()?;
        let all = (0..names.len())
            .filter(|index| wanted.is_empty() || wanted.contains(index))
            .collect_vec();
        Ok(all[shared.share(all.len())].to_vec())
    }

    fn roster_path(&self) -> Result<Option<PathBuf>, Failure> {
        let Some(class) = self
            .submissions
            .as_ref()
            .filter(|_| self.against.is_empty() && self.roster.is_none())
        else {
            return Ok(self.roster.clone());
        };
        let class = if class.file_name().is_some() {
            class.components().collect()
        } else {
            class.canonicalize()?
        };
        Ok(Some(if class.is_dir() {
            PathBuf::from(format!("{}.roster.toml", class.display()))
        } else {
            class.with_extension("roster.toml")
        }))
    }

    fn confined(&self, grader: Grader, secrets: Vec<PathBuf>) -> Result<Grader, Failure> {
        if let Some(path) = self.readable.iter().find(|path| !path.exists()) {
            return Err(Failure::usage(format!(
                "--readable: there is no {}",
                path.display()
            )));
        }
        Ok(if self.unconfined {
            grader.unconfined()
        } else {
            grader.confined(self.readable.clone(), secrets)
        })
    }

    fn outlets(
        &self,
        grader: &Grader,
        names: &[String],
        chosen: &[usize],
        shared: &Shared,
    ) -> Result<Vec<Outlet>, Failure> {
        let report = |format| {
            let names = chosen.iter().map(|&index| names[index].clone()).collect();
            Report::new(format, grader, names, shared.shared_step(None))
        };
        if self.output.is_empty() {
            return Ok(vec![Outlet::for_all(
                report(self.format.unwrap_or(ReportFormat::Table)),
                None,
                false,
            )?]);
        } else if self.format.is_some() && self.output.len() > 1 {
            return Err(Failure::usage(
                "with several -o, each file's extension gives its format, and --format is not taken",
            ));
        }
        let outlet = |output: &PathBuf| {
            let extension = output.extension().unwrap_or_default().to_string_lossy();
            let format = self.format.or(ReportFormat::of_extension(&extension)).ok_or_else(|| {
                Failure::usage(format!("{}: .{extension} names no format; use .csv, .html, .json, .md or .xml, or give --format", output.display()))
            })?;
            if is_pattern(output) {
                let paths = outlet::paths(output, names);
                Outlet::for_each(
                    report(format),
                    chosen.iter().map(|&index| paths[index].clone()).collect(),
                    !self.only.is_empty(),
                )
            } else {
                let has_rows = matches!(format, ReportFormat::Csv | ReportFormat::Json);
                let keeps_others = !self.only.is_empty() || (self.submission.is_some() && has_rows);
                Outlet::for_all(report(format), Some(output), keeps_others)
            }
        };
        self.output.iter().map(outlet).collect()
    }

    fn grader(&self, file: &SuiteFile, folder: &Path, shared: &Shared) -> Result<Grader, Failure> {
        let mut profile: Profile = with_rules(file.assignment.clone(), shared).profile();
        self.habits.stated(shared).apply(&mut profile);
        // A smaller board has no feature that its test lacks.
        profile.features = Feature::ALL.to_vec();
        let profile = checked(profile)?;
        if file.tests.is_empty() {
            return Err(Failure::usage("it has no [[test]]"));
        }
        let mut grader = file
            .grader(shared.referee().rules(Rules::default()), profile.clone())
            .map_err(Failure::usage)?;
        let mut add = |entry: &Entry| -> Result<_, Failure> {
            let puzzles = Puzzles::read_and_keep(&[folder.join(&entry.board)], shared);
            puzzles.require_one("a test")?;
            let input = puzzles.input_file(0, &profile, &shared.referee().budget())?;
            let mut test = entry
                .test(input, &profile, |rules| shared.added_to(rules))
                .map_err(Failure::usage)?;
            test.timeout = shared.timeout.unwrap_or(test.timeout);
            Ok(grader.add(test)?)
        };
        for entry in &file.tests {
            add(entry).map_err(|failure| failure.about(format!("test {:?}", entry.name)))?;
        }
        Ok(match shared.max_memory {
            Some(bytes) => grader.max_memory(bytes),
            None => grader,
        })
    }
}

/// Enters `count` submissions in the ledger, on up to `jobs` threads.
fn mark_all(
    ledger: &Arc<Mutex<Ledger>>,
    count: usize,
    jobs: usize,
    mark: impl Fn(usize) -> Result<Vec<Mark>, GradeError> + Sync,
) {
    let (saved, next) = (ledger.clone(), AtomicUsize::new(0));
    before_a_signal(move || saved.lock().unwrap_or_else(PoisonError::into_inner).stop());
    let ledger = || ledger.lock().unwrap_or_else(PoisonError::into_inner);
    let work = || {
        while let Some(turn) =
            Some(next.fetch_add(1, Relaxed)).filter(|&turn| turn < count && ledger().is_open())
        {
            let marks = mark(turn);
            ledger().enter(turn, marks);
        }
    };
    std::thread::scope(|scope| {
        // Without these threads the work is only slower, so it is no matter if they cannot start.
        let (_alive, ended) = mpsc::channel::<()>();
        let tick = move || {
            while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                ledger().tick()
            }
        };
        let _ = std::thread::Builder::new().spawn_scoped(scope, tick);
        std::thread::scope(|workers| {
            for _ in 1..jobs.min(count) {
                let _ = std::thread::Builder::new().spawn_scoped(workers, work);
            }
            work();
        });
    });
}
