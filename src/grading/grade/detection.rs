//! Works out how a submission is run, by trying the likely ways on a board that any solver solves at once.

use std::path::{Path, PathBuf};

use itertools::{Itertools, chain};

use super::languages::{Sources, Way};
use super::sitting::{Sitting, Unbuilt};
use super::{GradeError, Key, Mark, Recipe, Verdict};
use crate::budget::Undecided;
use crate::external::Program;
use crate::grading::assignment::{Attempt, Candidate};
use crate::grading::class::Unpacked;
use crate::grading::workplace::Workplace;
use crate::grading::workplace::tree::Tree;
use crate::grading::{Finding, Habits, Outcome, TestCase};
use crate::puzzle::{Board, BoardBuilder, Cell, Question};
use crate::sorting::InOrder;

const SIDE: u32 = 5;

/// The most names of input files, and of answer files, that are tried for one program.
const MOST_NAMES: usize = 8;
/// A program that runs out of time this often is not tried further.
const MOST_TIMEOUTS: usize = 2;
const LINES_QUOTED: usize = 12;

/// How far a way got.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    Nothing,
    Unbuilt,
    Runs,
    /// It drew paths on this very board, so it has read it.
    Answers,
    Solves,
}

/// What came of a way to run a submission.
pub(super) struct Found {
    progress: Progress,
    /// The way that works, or else the likeliest.
    pub recipe: Option<Recipe>,
    /// Built and sealed, if it works.
    pub workplace: Option<Workplace>,
    /// The source at which its program starts, if that is known.
    entry: Option<PathBuf>,
    /// For the teacher. Its first line stands alone.
    pub remark: String,
}

impl Found {
    fn new(progress: Progress, recipe: Option<Recipe>, remark: String) -> Self {
        Self {
            progress,
            recipe,
            workplace: None,
            entry: None,
            remark,
        }
    }

    fn keep_better(&mut self, other: Self) {
        if other.progress > self.progress {
            *self = other;
        }
    }
}

fn remark(headline: &str, said: &str) -> String {
    let lines = said
        .trim_end()
        .lines()
        .tail(LINES_QUOTED)
        .map(|line| line.chars().take(200).collect());
    chain([headline.to_owned()], lines).join("\n    ")
}

/// One pair at the ends of each row, which has the same one solution under all rules.
fn probe_board() -> Board {
    let mut builder = BoardBuilder::new(SIDE, SIDE);
    builder.set_pairs(
        &(0..SIDE)
            .map(|row| [0, SIDE - 1].map(|column| Cell::new(row, column)))
            .collect_vec(),
    );
    builder
        .build()
        .expect("the pairs lie on the board, and apart")
}

impl Sitting<'_> {
    /// The way that got furthest, and then each other program that works and might as well be meant.
    pub(super) fn work_out(&self, files: &Unpacked) -> Result<(Found, Vec<Found>), GradeError> {
        let (grader, sources, test) = (self.grader, Sources::of(&files.tree), self.probe());
        let key = grader.key(test.input.board(), test.rules, test.question)?;
        let names = files.tree.files().take(5).map(Path::display).join(", ");
        let nothing = format!(
            "found no program in Python, C, C++, Java or Rust, and no Makefile, among: {names}"
        );
        let mut best = Found::new(Progress::Nothing, None, nothing);
        let ways = sources.ways(grader.build.as_ref());
        for way in &ways {
            if best.progress < Progress::Solves {
                best.keep_better(self.try_way(way, files, &sources, (&test, &key))?);
            }
        }
        let mut rivals: Vec<Found> = Vec::new();
        let is_a_rival = |way: &&Way| {
            best.workplace.is_some() && best.entry.as_ref().is_some_and(|entry| way.rivals(entry))
        };
        for way in ways.iter().filter(is_a_rival) {
            if rivals.iter().all(|rival| rival.entry != way.entry)
                && let found @ Found {
                    workplace: Some(_), ..
                } = self.try_way(way, files, &sources, (&test, &key))?
            {
                rivals.push(found);
            }
        }
        Ok((best, rivals))
    }

    /// Marks programs that all work, and gives the first of those that earn most. Its remark names the others, if the choice matters.
    pub(super) fn mark_the_best(
        &self,
        first: Found,
        rivals: Vec<Found>,
    ) -> (Found, Result<Vec<Mark>, GradeError>) {
        let total = |marks: &Result<Vec<Mark>, _>| {
            marks
                .iter()
                .flatten()
                .fold(0.0, |sum, mark| sum + mark.score)
        };
        let mark = |found: Found| {
            let way = found.workplace.as_ref().zip(found.recipe.as_ref());
            let marks = way.map_or(Ok(Vec::new()), |(workplace, recipe)| {
                self.mark(workplace, recipe)
            });
            (found, marks)
        };
        let mut all = chain([first], rivals).map(mark).collect_vec();
        let scores = all
            .iter()
            .filter_map(|(found, marks)| Some((found.entry.as_ref()?, total(marks))));
        let is_a_choice = !scores
            .clone()
            .map(|(entry, score)| (entry.parent(), score))
            .all_equal();
        let scores = scores
            .map(|(entry, score)| format!("{} earns {score}", entry.display()))
            .join(", ");
        // One that cannot be marked might be the best, unless another has full marks.
        let worth = |marks: &Result<Vec<Mark>, _>| match marks {
            Ok(all) if all.iter().all(|mark| mark.verdict == Verdict::Passed) => f64::INFINITY,
            Ok(_) => total(marks),
            Err(_) => f64::MAX,
        };
        let best = all
            .iter()
            .position_min_by(|(_, one), (_, other)| worth(other).total_cmp(&worth(one)));
        let (mut found, marks) = all.swap_remove(best.unwrap_or(0));
        if is_a_choice {
            found.remark = format!("it holds several programs, of which the best counts: {scores}");
        }
        (found, marks)
    }

    fn try_way(
        &self,
        way: &Way,
        files: &Unpacked,
        sources: &Sources,
        probe: (&TestCase, &Key),
    ) -> Result<Found, GradeError> {
        let unknown = || Program::new("./PROGRAM", ["{}"]);
        let guess = Recipe::new(
            &way.folder,
            way.build.clone(),
            way.script.clone().unwrap_or_else(unknown),
        );
        let unbuilt = |remark| Found::new(Progress::Unbuilt, Some(guess.clone()), remark);
        if let Err(why) = guess.check(&self.grader.profile) {
            return Ok(unbuilt(why));
        }
        let mut workplace = self.workplace(files, &way.folder, &guess.commands().collect_vec())?;
        let before = workplace.tree()?;
        if let Some(build) = &way.build
            && let Some(Unbuilt(why, said)) = self.build(&workplace, build)?
        {
            return Ok(unbuilt(remark(&why, &said)));
        }
        workplace.seal()?;
        let built = workplace.tree()?;
        let mut best = unbuilt("the build made no program".to_owned());
        for run in chain(
            way.script.clone(),
            sources.programs(built.changes_since(&before), self.grader.memory),
        ) {
            if best.progress < Progress::Solves {
                let recipes = habits_for(
                    &Recipe {
                        run,
                        ..guess.clone()
                    },
                    sources,
                    &built,
                );
                best.keep_better(self.best_of(recipes, &workplace, &built, probe)?);
            }
        }
        best.entry.clone_from(&way.entry);
        best.workplace = Some(workplace).filter(|_| best.progress >= Progress::Answers);
        Ok(best)
    }

    fn probe(&self) -> TestCase {
        let profile = &self.grader.profile;
        let input = profile.input_file(&profile.spelling.labelled(&probe_board()), None);
        let likeliest = self
            .grader
            .tests()
            .min_by_key(|test| test.question != Question::OneSolution);
        let (rules, question) = likeliest.map_or(Default::default(), |test| match test.question {
            Question::Paths(_) => (
                test.rules,
                input
                    .board()
                    .colors()
                    .next()
                    .map_or(Question::AllPaths, Question::Paths),
            ),
            question => (test.rules, question),
        });
        let mut test = TestCase::new("probe", input, rules, question);
        test.timeout = likeliest.map_or(test.timeout, |likeliest| likeliest.timeout);
        test
    }

    /// Each recipe that fails may suggest others: by the files that it wrote, or by crashing after some output.
    fn best_of(
        &self,
        recipes: Vec<Recipe>,
        workplace: &Workplace,
        built: &Tree,
        (test, key): (&TestCase, &Key),
    ) -> Result<Found, GradeError> {
        let mut best = Found::new(Progress::Nothing, None, String::new());
        let (mut pending, mut timeouts) = (recipes.into_iter().rev().collect_vec(), 0);
        while let Some(recipe) = pending
            .pop()
            .filter(|_| best.progress < Progress::Solves && timeouts < MOST_TIMEOUTS)
        {
            if recipe.check(&self.grader.profile).is_err() {
                continue;
            }
            let profile = &recipe.applied_to(&self.grader.profile);
            let attempt = match self.attempt(
                &Candidate {
                    program: &recipe.run,
                    profile,
                    workplace,
                },
                test,
                key,
                false,
            ) {
                Err(GradeError::Unclear(why)) => {
                    Attempt::unread(Outcome::Fails(why), Default::default(), String::new())
                }
                attempt => attempt?,
            };
            timeouts += usize::from(attempt.outcome == Outcome::CutOff(Undecided::Time));
            let with = |habits| Recipe {
                habits,
                ..recipe.clone()
            };
            if matches!(attempt.outcome, Outcome::Fails(_)) {
                pending.extend((!profile.any_status).then(|| {
                    with(Habits {
                        any_status: true,
                        ..recipe.habits.clone()
                    })
                }));
                // It may wait for Enter before it ends.
                let takes_enter = profile.typed.is_none()
                    && !recipe.habits.any_status
                    && (profile.input_name.is_some() || recipe.run.mentions("{}"));
                pending.extend(takes_enter.then(|| {
                    with(Habits {
                        typed: Some(String::new()),
                        ..recipe.habits.clone()
                    })
                }));
            } else if profile.answer_file.is_none()
                && let Ok(now) = workplace.tree()
            {
                let written = now.changes_since(built).filter(|&(name, data)| {
                    data.is_file() && !profile.file_names().any(|own| own.ends_with(name))
                });
                let answered = |(name, _): (&Path, _)| {
                    with(Habits {
                        answer_file: Some(name.to_owned()),
                        ..recipe.habits.clone()
                    })
                };
                pending.extend(written.take(MOST_NAMES).map(answered));
            }
            let (progress, what) = progress(&attempt, test.input.board());
            let remark = match progress {
                Progress::Solves => String::new(),
                _ => remark(
                    &format!("on a small board, {}: {what}", recipe.run.quoted()),
                    &attempt.said,
                ),
            };
            best.keep_better(Found::new(progress, Some(recipe), remark));
        }
        Ok(best)
    }
}

fn progress(attempt: &Attempt, board: &Board) -> (Progress, String) {
    let has_drawn = attempt
        .report
        .claims
        .iter()
        .any(|claim| claim.is_of(board) && !claim.is_blank(board));
    match &attempt.outcome {
        Outcome::Agrees => (Progress::Solves, String::new()),
        Outcome::Differs(findings) if matches!(findings[..], [Finding::Format { .. }]) => {
            (Progress::Solves, String::new())
        }
        outcome => (
            if has_drawn {
                Progress::Answers
            } else {
                Progress::Runs
            },
            outcome.headline(),
        ),
    }
}

/// The ways in which `recipe`'s program may take a board, the likeliest first.
fn habits_for(recipe: &Recipe, sources: &Sources, built: &Tree) -> Vec<Recipe> {
    const BOARD: &str = "board.txt";
    let way = |arguments: &[&str], input_name: Option<PathBuf>, typed: Option<&str>| {
        let mut recipe = recipe.clone();
        recipe
            .run
            .arguments
            .extend(arguments.iter().map(Into::into));
        (recipe.habits.input_name, recipe.habits.typed) = (input_name, typed.map(str::to_owned));
        recipe
    };
    let (folders, files): (Vec<_>, Vec<_>) = sources
        .quoted_names()
        .into_iter()
        .partition(|name| name.ends_with('/'));
    // A name may be joined to its folder's only as the program runs.
    let places = |name: String| {
        let found = built
            .files()
            .filter(|path| path.ends_with(name.trim_start_matches("./")));
        chain(
            found.map(|path| (false, path.to_owned())),
            [(true, PathBuf::from(&name))],
        )
        .collect_vec()
    };
    let is_for_output = |path: &Path| {
        ["out", "sol", "ans", "result"]
            .iter()
            .any(|word| path.to_string_lossy().to_lowercase().contains(word))
    };
    let fixed = files
        .into_iter()
        .flat_map(places)
        .in_order_of(|(is_new, path)| (is_for_output(path), *is_new));
    let fixed = fixed
        .map(|(_, path)| path)
        .unique()
        .take(MOST_NAMES)
        .map(|name| way(&[], Some(name), None));
    let inside = chain([String::new()], folders)
        .take(MOST_NAMES)
        .flat_map(|folder| {
            let name = Some(PathBuf::from(folder + BOARD));
            [
                way(&[BOARD], name.clone(), None),
                way(&[], name, Some(&format!("{BOARD}\n"))),
            ]
        });
    let usual = [
        way(&["{}"], None, None),
        way(&[], None, None),
        way(&[], None, Some("{}\n")),
    ];
    chain!(
        usual,
        fixed,
        [way(&["{}", "answer.txt"], None, None)],
        inside
    )
    .collect()
}
