//! The tests for an assignment: one or more for each trap, and then larger and larger puzzles.

mod autograder;
mod file;

use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::generate::{Generated, Request};
use crate::grading::assignment::{Aim, PlainSearch, Setter, Trap};
use crate::grading::{InputFile, Profile};
use crate::graph::{Feature, Graph};
use crate::puzzle::{Board, Question, Rules};
use crate::solve::{SolveError, Solver};
use crate::sorting::InOrder;

pub use autograder::Autograder;
pub use file::{Entry, SuiteError, SuiteFile, Visibility};

const TIME_LIMIT: Duration = Duration::from_secs(5);

/// The longest list that a made test asks for.
const LONGEST_LIST: usize = 2000;

/// The first side that the traps do not reach.
const FIRST_LARGE_SIDE: u32 = 6;

/// Of this many puzzles of each size, the one is taken that the plainest search finishes soonest,
/// or where it finishes none, the one with the lowest rating.
const CANDIDATES: usize = 24;
const PLAINLY_SEARCHED_SIDE: u32 = 9;
const MOST_STEPS: usize = 1_000_000;

/// One question about one board, and what it is worth. Start from [`TestCase::new`], and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TestCase {
    /// What it is called in marks.
    pub name: String,
    /// The name of its board, which other tests may share.
    pub board_name: String,
    /// The name of what the board is aimed at, or nothing.
    pub trap: String,
    /// A sentence about that, for the student, or nothing.
    pub about: String,
    /// The board.
    pub input: InputFile,
    /// The rules.
    pub rules: Rules,
    /// What is asked.
    pub question: Question,
    /// What a pass earns.
    pub points: f64,
    /// The program's time.
    pub timeout: Duration,
    /// When a student sees it. The board of one that is not visible is not shown in the feedback on others.
    pub visibility: Visibility,
}

impl TestCase {
    /// Worth one point, with five seconds. Its name is that of the board, and then of its flags.
    ///
    /// # Panics
    /// If the question names a colour that is not one of the board's.
    pub fn new(board_name: &str, input: InputFile, rules: Rules, question: Question) -> Self {
        let flags = question
            .flags(input.board(), rules)
            .into_iter()
            .take(rules.flags().count() + 1);
        let name = flags.fold(board_name.to_owned(), |name, flag| {
            name + &flag.replace("--", ".")
        });
        Self {
            name,
            board_name: board_name.to_owned(),
            trap: String::new(),
            about: String::new(),
            input,
            rules,
            question,
            points: 1.0,
            timeout: TIME_LIMIT,
            visibility: Visibility::Visible,
        }
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.visibility != Visibility::Visible
    }
}

impl Solver {
    /// Tests for an assignment, made from this solver's seed, the smallest boards first. Each trap that
    /// the profile allows has some, and so has each side from 6 to `largest`.
    ///
    /// # Errors
    /// If a limit is reached, or no puzzle of some size turns up.
    pub fn suite(&self, profile: &Profile, largest: u32) -> Result<Vec<TestCase>, SolveError> {
        self.suite_without(profile, largest, &[])
    }

    /// As [`suite`](Self::suite), leaving out these traps.
    ///
    /// # Errors
    /// As `suite`.
    pub fn suite_without(
        &self,
        profile: &Profile,
        largest: u32,
        skipped: &[Trap],
    ) -> Result<Vec<TestCase>, SolveError> {
        let solver = &self.clone().threads(1);
        let (setter, random) = (
            Setter::pure(profile),
            &mut Rng::with_seed(self.settings.seed),
        );
        let (mut boards, mut seen) = (Vec::new(), FxHashSet::default());
        for aim in setter
            .aims()
            .into_iter()
            .filter(|aim| !skipped.contains(&aim.trap))
        {
            let sizes: &[usize] = match aim.trap {
                Trap::Ordinary => &[9, 16, 25],
                // With one solution to print, only many boards leave no room for luck.
                _ if profile.unique && aim.trap.has_bait() => &[25; 8],
                Trap::AdjacentEndpoints => &[12, 25],
                _ => &[16],
            };
            for &cells in sizes {
                if let Some(board) = setter.set(aim, cells, random)?
                    && seen.insert(board.clone())
                {
                    boards.push((board, Purpose::Trap(aim)));
                }
            }
        }
        if !skipped.contains(&Trap::Arrangements) {
            let arranged = setter.arrangements(skipped, random)?.into_iter();
            boards.extend(arranged.map(|(board, aim)| (board, Purpose::List(aim))));
        }
        for side in (FIRST_LARGE_SIDE..=largest).filter(|_| !skipped.contains(&Trap::Large)) {
            let seeded = solver.clone().seed(random.u64(..));
            if let Some(board) = seeded.large_board(profile, side)? {
                boards.push((board, Purpose::Size));
            }
        }
        let boards = boards.in_order_of(|(board, _)| board.cell_count());
        let mut tests = Vec::new();
        for (number, (board, purpose)) in (1..).zip(boards) {
            let (trap, is_decoy) = match purpose {
                Purpose::Trap(aim) | Purpose::List(aim) => (aim.trap, aim.is_decoy),
                Purpose::Size => (Trap::Large, false),
            };
            let (trap, about) = (trap.name(), trap.about());
            let name = format!("{number:02}-{trap}{}", if is_decoy { "-decoy" } else { "" });
            let about = if is_decoy {
                format!("{about} It has no solution.")
            } else {
                about.to_owned()
            };
            let made = solver.tests_for(profile, &name, &profile.input_file(&board, None))?;
            let wanted = made.into_iter().filter(|test| purpose.calls_for(test));
            tests.extend(wanted.map(|test| TestCase {
                trap: trap.to_owned(),
                about: about.clone(),
                ..test
            }));
        }
        Ok(tests)
    }

    /// A test of one board in each mode of the profile. Of the colours, the one with the fewest paths is
    /// asked for if that is none, and otherwise the last. A list of over 2,000 answers is not asked for.
    ///
    /// # Errors
    /// If a limit is reached.
    pub fn tests_for(
        &self,
        profile: &Profile,
        name: &str,
        input: &InputFile,
    ) -> Result<Vec<TestCase>, SolveError> {
        let board = input.board();
        let about_solutions = profile
            .rule_sets_for(board)
            .into_iter()
            .cartesian_product(profile.solution_questions().into_iter().rev());
        let mut asked: Vec<(Rules, Question, usize)> = Vec::new();
        for (rules, question) in about_solutions.chain(profile.path_questions(board)) {
            let solver = self.clone().rules(rules);
            let count = solver.sorted_answers(board, question, LONGEST_LIST)?.len();
            let rival = asked.last().filter(|last| {
                matches!((last.1, question), (Question::Paths(_), Question::Paths(_)))
                    && last.0 == rules
            });
            if count <= LONGEST_LIST && rival.is_none_or(|rival| rival.2 > 0) {
                asked.truncate(asked.len() - usize::from(rival.is_some()));
                asked.push((rules, question, count));
            }
        }
        let mut tests = Vec::new();
        for (rules, question, _) in asked {
            let mut test = TestCase::new(name, input.clone(), rules, question);
            // Rules that are never passed on need not be told apart.
            if profile.no_flags {
                test.name = name.to_owned();
            }
            tests.push(test);
        }
        Ok(tests)
    }

    fn large_board(&self, profile: &Profile, side: u32) -> Result<Option<Board>, SolveError> {
        let mut request = Request::new(side, side);
        request.colors = Some(side as usize + 1);
        request.bridges = usize::from(profile.features.contains(&Feature::Bridges));
        // One solution under the loosest rules is one under all, since it covers and has no zigzag.
        let loosest = profile
            .rule_sets
            .iter()
            .copied()
            .min_by_key(|rules| rules.flags().count());
        let rules = loosest
            .filter(|_| profile.unique)
            .unwrap_or(Rules::FLOW_FREE);
        let Ok(series) = self.clone().rules(rules).generate(&request) else {
            return Ok(None);
        };
        let mut puzzles: Vec<Generated> = series.take(CANDIDATES).try_collect()?;
        puzzles.retain(|Generated { board, .. }| {
            let is_stray = |&trap: &Trap| trap != Trap::ManyColors && trap.shows_on(board);
            !Trap::ALL.iter().any(is_stray)
                && profile.misfit(&board.clone().with_rules(None), self) == Ok(None)
        });
        let steps = |board: &Board, prunes| {
            let search = (side <= PLAINLY_SEARCHED_SIDE)
                .then(|| PlainSearch::run(&Graph::new(board), MOST_STEPS, prunes));
            search.flatten().map_or(usize::MAX, |search| search.steps)
        };
        let effort = |puzzle: &Generated| {
            (
                steps(&puzzle.board, false),
                steps(&puzzle.board, true),
                puzzle.difficulty,
            )
        };
        let easiest = puzzles.into_iter().min_by_key(effort);
        Ok(easiest.map(|puzzle| profile.spelling.labelled(&puzzle.board).with_rules(None)))
    }
}

/// Why a board is in a suite.
#[derive(Clone, Copy)]
enum Purpose {
    Trap(Aim),
    /// For the arrangements in its list.
    List(Aim),
    Size,
}

impl Purpose {
    /// A trap is tested where it can spring, and an ordinary or a large board in every way.
    fn calls_for(self, test: &TestCase) -> bool {
        match (self, test.question) {
            (Self::Size, _) => true,
            (Self::List(aim), question) => {
                (test.rules, question) == (aim.rules, Question::AllSolutions)
            }
            (Self::Trap(aim), Question::Paths(_) | Question::AllPaths) => {
                aim.trap.concerns_paths() && !aim.is_decoy
            }
            (Self::Trap(aim), _) => {
                test.rules == aim.rules
                    || matches!(
                        aim.trap,
                        Trap::Ordinary | Trap::BorderBridge | Trap::AdjacentEndpoints
                    )
            }
        }
    }
}
