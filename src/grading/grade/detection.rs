//! Works out how a submission is run, by trying the likely ways on a board that any solver solves at once.

use std::path::{Path, PathBuf};

use itertools::{Itertools, chain};

use super::languages::Sources;
use super::sitting::{Sitting, Unbuilt};
use super::{GradeError, Key, Recipe};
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

#[derive(Default)]
pub(super) struct Found {
    /// The way that works, or else the likeliest.
    pub recipe: Option<Recipe>,
    /// Built and sealed, if it works.
    pub workplace: Option<Workplace>,
    /// For the teacher. Its first line stands alone.
    pub remark: String,
}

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

struct Trial {
    progress: Progress,
    recipe: Option<Recipe>,
    remark: String,
}

impl Trial {
    fn keep_better(&mut self, other: Self) -> bool {
        let is_better = other.progress > self.progress;
        if is_better {
            *self = other;
        }
        is_better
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
    pub(super) fn work_out(&self, files: &Unpacked) -> Result<Found, GradeError> {
        let (grader, sources) = (self.grader, Sources::of(&files.tree));
        let (profile, test) = (&grader.profile, self.probe());
        let key = grader.key(test.input.board(), test.rules, test.question)?;
        let names = files.tree.files().take(5).map(Path::display).join(", ");
        let mut best = Trial {
            progress: Progress::Nothing,
            recipe: None,
            remark: format!(
                "found no program in Python, C, C++, Java or Rust, and no Makefile, among: {names}"
            ),
        };
        let mut best_place = None;
        for way in sources.ways(grader.build.as_ref()) {
            let unknown = || Program::new("./PROGRAM", ["{}"]);
            let guess = Recipe::new(
                &way.folder,
                way.build.clone(),
                way.script.clone().unwrap_or_else(unknown),
            );
            let unbuilt = |remark| Trial {
                progress: Progress::Unbuilt,
                recipe: Some(guess.clone()),
                remark,
            };
            if let Err(why) = guess.check(profile) {
                best.keep_better(unbuilt(why));
                continue;
            }
            let mut workplace =
                self.workplace(files, &way.folder, &guess.commands().collect_vec())?;
            let before = workplace.tree()?;
            if let Some(Unbuilt(why, said)) = way
                .build
                .as_ref()
                .map_or(Ok(None), |build| self.build(&workplace, build))?
            {
                best.keep_better(unbuilt(remark(&why, &said)));
                continue;
            }
            workplace.seal()?;
            let built = workplace.tree()?;
            let programs = chain(
                way.script,
                sources.programs(built.changes_since(&before), grader.memory),
            )
            .collect_vec();
            let mut is_better = best.keep_better(unbuilt("the build made no program".to_owned()));
            for program in programs {
                let recipes = habits_for(
                    &Recipe {
                        run: program,
                        ..guess.clone()
                    },
                    &sources,
                    &built,
                );
                is_better |= best.progress < Progress::Solves
                    && best.keep_better(self.best_of(
                        recipes,
                        &workplace,
                        &built,
                        (&test, &key),
                    )?);
            }
            if is_better {
                best_place = Some(workplace).filter(|_| best.progress >= Progress::Answers);
            }
            if best.progress == Progress::Solves {
                break;
            }
        }
        Ok(Found {
            recipe: best.recipe,
            workplace: best_place,
            remark: best.remark,
        })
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
    ) -> Result<Trial, GradeError> {
        let mut best = Trial {
            progress: Progress::Nothing,
            recipe: None,
            remark: String::new(),
        };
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
            best.keep_better(Trial {
                progress,
                recipe: Some(recipe),
                remark,
            });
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
