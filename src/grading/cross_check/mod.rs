//! Runs several solvers on one board and compares what they find.

mod engines;
mod outcome;
mod outsider;
mod survey;

use super::{InputFile, Mode, Profile};
use crate::budget::Undecided;
use crate::engine::Engine;
use crate::external::Program;
use crate::puzzle::{Board, Question, Rules, Solution};
use crate::solve::{SolveError, Solver};
use outsider::Outsider;

pub use outcome::{Comparison, Contestant, Outcome, Reference, Trial};
pub use survey::{Mistake, Survey, Tally};

/// The random baseline takes minutes on boards larger than this, unless it is asked for by name.
const DUMB_CELLS: usize = 12;

/// Up to this size the reference is `backtrack`, which shares no shortcut with any other engine.
const REFEREED_CELLS: usize = 36;

/// The checks of its budget that `backtrack` gets: under a second of work.
const REFEREE_FUEL: u64 = 4000;

/// Holds flowsat's engines, and any solver of yours, against a reference.
///
/// ```
/// use flowsat::{CrossCheck, Rules, Solver};
/// use flowsat::grading::Feature;
///
/// // A solver that forgets every solution but the first.
/// let check = CrossCheck::new(Solver::new(Rules::NUMBERLINK)).engines(&[]).against_fn("mine", |board, rules, _| {
///     Solver::new(rules).solve(board).unwrap().into_iter().collect()
/// });
/// assert!(check.run(&"A.\n.A".parse()?)?[0].outcomes[0].1.is_wrong());
/// let smallest = check.run_random(100, &[Feature::Plain])?.mistake.unwrap().board;
/// assert_eq!((smallest.width(), smallest.height()), (2, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct CrossCheck<'a> {
    solver: Solver,
    /// How many random boards are checked side by side.
    threads: usize,
    profile: Profile,
    /// Whether a survey goes on past the first mistake.
    keeps_going: bool,
    /// The number of its first board.
    first: usize,
    /// None for all that suit the board, and the counter.
    engines: Option<Vec<Engine>>,
    outsiders: Vec<Outsider<'a>>,
    limit: usize,
}

/// A contestant, with what it takes to run it.
#[derive(Clone, Copy)]
enum Entry<'a> {
    Engine(Engine),
    Counter,
    Outsider(&'a Outsider<'a>),
}

impl<'a> CrossCheck<'a> {
    /// The most solutions that are compared as a set, unless [`limit`](Self::limit) says otherwise.
    pub const DEFAULT_LIMIT: usize = 10_000;

    /// Every engine that suits the board, and the counter, under the rules of `solver`.
    /// Its limits are for each contestant on each board.
    pub fn new(solver: Solver) -> Self {
        let threads = solver.settings.threads;
        let profile = solver.rules.map_or_else(Profile::default, Profile::new);
        Self {
            solver: solver.threads(1),
            threads,
            profile,
            keeps_going: false,
            first: 0,
            engines: None,
            outsiders: Vec::new(),
            limit: Self::DEFAULT_LIMIT,
        }
    }

    /// Runs just these engines, and not the counter.
    pub fn engines(self, engines: &[Engine]) -> Self {
        Self {
            engines: Some(engines.to_vec()),
            ..self
        }
    }

    /// Checks each board under each of these.
    pub fn rule_sets(mut self, rule_sets: &[Rules]) -> Self {
        (self.profile.rule_sets, self.profile.follows_boards) = (rule_sets.to_vec(), false);
        self
    }

    /// Asks what `profile` says, under its rules, and runs programs as it says.
    pub fn profile(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Has a survey go on past the first mistake, and find the smallest board for each kind.
    pub fn keep_going(self, keeps_going: bool) -> Self {
        Self {
            keeps_going,
            ..self
        }
    }

    /// Numbers a survey's boards from `first`, so that several machines can each take a share of one seed's random boards.
    pub fn starting_at(self, first: usize) -> Self {
        Self { first, ..self }
    }

    /// Compares only verdicts where there are more solutions than this. With 0, it always does.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Adds a program. It gets the board's file, the rule flags, and the flags of each mode in turn.
    pub fn against(mut self, program: Program) -> Self {
        self.outsiders
            .push(Outsider::Program(program, Default::default()));
        self
    }

    /// Adds a function, which is asked each [`Question`] of the profile: by default, for all solutions and for one.
    /// A panic counts as a crash. It cannot be cut off.
    pub fn against_fn(
        mut self,
        name: impl Into<String>,
        solve: impl Fn(&Board, Rules, Question) -> Vec<Solution> + Sync + 'a,
    ) -> Self {
        self.outsiders
            .push(Outsider::Function(name.into(), Box::new(solve)));
        self
    }

    /// One comparison for each set of rules, and then one for each question about paths that the profile has.
    ///
    /// # Errors
    /// If the reference reaches a limit, or a program cannot be started.
    pub fn run(&self, board: &Board) -> Result<Vec<Comparison>, SolveError> {
        self.run_on(&self.profile.input_file(board, None))
    }

    /// As [`run`](Self::run), for a board whose file is at hand: see [`Profile::input_file`].
    ///
    /// # Errors
    /// As `run`.
    pub fn run_on(&self, input: &InputFile) -> Result<Vec<Comparison>, SolveError> {
        self.topics(input.board())
            .into_iter()
            .map(|topic| self.compare(input, topic))
            .collect()
    }

    /// What is compared on `board`, and under which rules.
    fn topics(&self, board: &Board) -> Vec<(Rules, Question)> {
        let rule_sets = self
            .profile
            .rule_sets_for(board)
            .into_iter()
            .filter(|_| !self.profile.solution_questions().is_empty());
        rule_sets
            .map(|rules| (rules, Question::AllSolutions))
            .chain(self.profile.path_questions(board))
            .collect()
    }

    fn entries(&self, board: &Board) -> Vec<Entry<'_>> {
        let suitable = Engine::ALL
            .iter()
            .copied()
            .filter(|&engine| engine != Engine::CspDumb || board.cell_count() <= DUMB_CELLS);
        let engines = self
            .engines
            .clone()
            .unwrap_or_else(|| suitable.collect())
            .into_iter()
            .map(Entry::Engine);
        let counter = self.engines.is_none().then_some(Entry::Counter);
        engines
            .chain(counter)
            .chain(self.outsiders.iter().map(Entry::Outsider))
            .collect()
    }

    fn compare(
        &self,
        input: &InputFile,
        (rules, topic): (Rules, Question),
    ) -> Result<Comparison, SolveError> {
        let (referee, reference) = self.reference(input.board(), rules, topic)?;
        let (mut outcomes, mut trials) = (Vec::new(), Vec::new());
        // Were the engines compared alone, that would pass for a check of the programs.
        let is_asked = |outsider| {
            !self
                .questions(Entry::Outsider(outsider), topic, &reference)
                .is_empty()
        };
        let entries = if self.outsiders.iter().all(is_asked) {
            self.entries(input.board())
        } else {
            Vec::new()
        };
        for entry in entries {
            let first = trials.len();
            for question in self.questions(entry, topic, &reference) {
                let outcome = self.judge(entry, &referee, input, question, &reference)?;
                let hangs = outcome == Outcome::CutOff(Undecided::Time);
                trials.push(Trial {
                    contestant: entry.contestant(),
                    question,
                    outcome,
                });
                if hangs {
                    break;
                }
            }
            let worst = trials[first..]
                .iter()
                .min_by_key(|trial| (!trial.outcome.is_wrong(), trial.outcome == Outcome::Agrees));
            outcomes.extend(worst.map(|trial| (trial.contestant.clone(), trial.outcome.clone())));
        }
        Ok(Comparison {
            rules,
            referee: referee.engine,
            reference,
            outcomes,
            question: topic,
            trials,
        })
    }

    /// What `entry` is asked about `topic`. A list is asked for only if the reference has it whole.
    fn questions(&self, entry: Entry, topic: Question, reference: &Reference) -> Vec<Question> {
        let is_whole = matches!(reference, Reference::Set(_));
        let mut questions = match (entry, topic) {
            (Entry::Outsider(_), Question::AllSolutions) => self.profile.solution_questions(),
            (Entry::Engine(_), Question::AllSolutions) if !is_whole => vec![Question::OneSolution],
            (Entry::Counter, Question::AllPaths | Question::Paths(_)) => Vec::new(),
            _ => vec![topic],
        };
        questions.retain(|&question| is_whole || question == Question::OneSolution);
        questions
    }

    /// `referee` is the solver that found `reference`.
    fn judge(
        &self,
        entry: Entry,
        referee: &Solver,
        input: &InputFile,
        question: Question,
        reference: &Reference,
    ) -> Result<Outcome, SolveError> {
        let (board, known) = (input.board(), reference.answers());
        let judged = match entry {
            Entry::Engine(engine) => engines::judge(referee, engine, (board, question), known),
            Entry::Counter => engines::judge_counter(referee, board, known),
            Entry::Outsider(outsider) => {
                outsider.judge((referee, &self.profile), input, question, known)
            }
        };
        match judged {
            Err(error) if !matches!(error, SolveError::Unavailable(_)) => {
                Ok(Outcome::of_error(error))
            }
            other => other,
        }
    }

    /// The reference, and the solver that found it.
    fn reference(
        &self,
        board: &Board,
        rules: Rules,
        topic: Question,
    ) -> Result<(Solver, Reference), SolveError> {
        let solver = self.solver.unobserved().rules(rules);
        if board.cell_count() <= REFEREED_CELLS {
            let plain = solver.clone().engine(Engine::Backtrack);
            let fueled = || plain.within(&plain.budget().with_fuel(REFEREE_FUEL));
            match self.reference_by(board, topic, fueled, false) {
                Err(SolveError::Undecided(_)) => {}
                found => return Ok((plain, found?)),
            }
        }
        let fast = solver.engine(Engine::Auto);
        self.reference_by(board, topic, || fast.clone(), true)
            .map(|reference| (fast, reference))
    }

    /// With `settles_for_less`, a list that takes too long gives way to a verdict.
    fn reference_by(
        &self,
        board: &Board,
        topic: Question,
        solver: impl Fn() -> Solver,
        settles_for_less: bool,
    ) -> Result<Reference, SolveError> {
        let is_about_solutions = topic == Question::AllSolutions;
        let wants_list =
            self.limit > 0 && (!is_about_solutions || self.profile.has(Mode::AllSolutions));
        match wants_list.then(|| solver().sorted_answers(board, topic, self.limit)) {
            Some(Ok(all)) if all.len() <= self.limit => Ok(Reference::Set(all)),
            Some(Ok(mut some)) => Ok(Reference::Verdict(some.pop())),
            Some(Err(error)) if !settles_for_less || !matches!(error, SolveError::Undecided(_)) => {
                Err(error)
            }
            _ if is_about_solutions => solver().solve(board).map(Reference::Verdict),
            _ => Ok(Reference::Verdict(
                solver().sorted_answers(board, topic, 0)?.pop(),
            )),
        }
    }
}

impl Entry<'_> {
    fn contestant(self) -> Contestant {
        match self {
            Self::Engine(engine) => Contestant::Engine(engine),
            Self::Counter => Contestant::Counter,
            Self::Outsider(outsider) => Contestant::Outsider(outsider.to_string()),
        }
    }
}
