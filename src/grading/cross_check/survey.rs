//! A cross-check on many boards, which tallies the results and shrinks the mistakes.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use fastrand::Rng;

use crate::budget::Undecided;
use crate::grading::assignment::{Setter, shrink};
use crate::grading::{Comparison, Contestant, CrossCheck, InputFile, Outcome, Profile, Reference};
use crate::graph::{Feature, random_board};
use crate::platform::threads;
use crate::puzzle::{Board, Question};
use crate::solve::SolveError;
use crate::sorting::InOrder;

/// Where nothing is known of the contestants, one board in this many is aimed at nothing.
const UNAIMED_SHARE: usize = 8;

/// The boards that hold every arrangement start here. Most mistakes show sooner, and spare the time of making them.
const FIRST_ARRANGED: usize = 100;

/// The most boards that are tried in shrinking one mistake.
const SHRINKING_TRIES: usize = 2000;

/// Each costs the whole time limit, so a survey stops after this many.
const MOST_HANGS: usize = 3;

/// What a cross-check on many boards found.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Survey {
    /// How each contestant fared: flowsat's own by name, and then the others.
    pub tallies: Vec<(Contestant, Tally)>,
    /// The first board on which a contestant was wrong, or one that is not flowsat's was cut off.
    pub mistake: Option<Mistake>,
    /// That one, or with [`CrossCheck::keep_going`], each kind of mistake of each contestant.
    pub mistakes: Vec<Mistake>,
    /// Whether it was to keep going, but stopped because a contestant ran out of time again and again.
    pub is_cut_short: bool,
    /// The boards on which nothing was compared, because each list that could be asked for is too long.
    pub unasked: usize,
}

/// How one contestant fared over many comparisons.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Tally {
    /// Those in which its whole set of solutions agreed.
    pub sets: u64,
    /// Those in which only its verdict was compared, and agreed.
    pub verdicts: u64,
    /// Those in which it was cut off.
    pub cut_off: u64,
    /// Those in which it was wrong.
    pub wrong: u64,
}

/// Where a contestant went wrong.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Mistake {
    /// The number of the board, from 0.
    pub index: usize,
    /// Who it was.
    pub contestant: Contestant,
    /// How it fared on that board.
    pub outcome: Outcome,
    /// The smallest board found that shows the same kind of mistake. A cut-off is not shrunk.
    pub board: Board,
    /// Everyone on this smaller board.
    pub comparison: Comparison,
    /// The question about this smaller board that shows the mistake.
    pub question: Question,
    /// How the contestant fared with it, that mistake first.
    pub shown: Outcome,
}

impl CrossCheck<'_> {
    /// Checks up to `count` small boards, made from the solver's seed with any of `features`. For a program,
    /// a function or a profile, most are solvable, and each is aimed at a mistake that solvers make.
    /// It stops at the first mistake, which is the same on any number of threads, and shrinks it.
    ///
    /// # Errors
    /// As [`run`](Self::run), and if no board turns up that suits the profile.
    pub fn run_random(&self, count: usize, features: &[Feature]) -> Result<Survey, SolveError> {
        let first_seed = Rng::with_seed(self.solver.settings.seed).u64(..);
        let profile = &Profile {
            features: features.to_vec(),
            ..self.profile.clone()
        };
        let takes_any_board = !profile.square
            && !profile.unique
            && profile.empty.is_none()
            && profile.modes == Profile::default().modes;
        let (setter, arranged) = (Setter::mixed(profile), OnceLock::new());
        let arrange = || setter.arrangements(&[], &mut Rng::with_seed(first_seed));
        self.survey(count, profile, |index| {
            let random = &mut Rng::with_seed(first_seed.wrapping_add(index as u64)).fork();
            let is_unaimed =
                takes_any_board && (self.outsiders.is_empty() || index % UNAIMED_SHARE == 0);
            // Skipping the unaimed boards' turns could skip one trap every time.
            let turn = if takes_any_board {
                index - index / UNAIMED_SHARE
            } else {
                index
            };
            if let Some(place) = index
                .checked_sub(FIRST_ARRANGED)
                .filter(|_| !self.outsiders.is_empty())
                && let Some((board, _)) = arranged
                    .get_or_init(arrange)
                    .as_ref()
                    .map_err(Clone::clone)?
                    .get(place)
            {
                return Ok(profile.input_file(board, None));
            }
            let board = if is_unaimed {
                random_board(random, features)
            } else {
                setter.in_turn(turn, random)?
            };
            Ok(profile.input_file(&board, None))
        })
    }

    /// As [`run_random`](Self::run_random), on boards of your own.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn run_all(&self, inputs: &[InputFile]) -> Result<Survey, SolveError> {
        // A smaller board has no feature that its original lacks.
        let profile = Profile {
            features: Feature::ALL.to_vec(),
            ..self.profile.clone()
        };
        self.survey(inputs.len(), &profile, |index| {
            Ok(inputs[index - self.first].clone())
        })
    }

    fn survey(
        &self,
        count: usize,
        profile: &Profile,
        input: impl Fn(usize) -> Result<InputFile, SolveError> + Sync,
    ) -> Result<Survey, SolveError> {
        let budget = self.solver.budget();
        let next = AtomicUsize::new(self.first);
        let end = AtomicUsize::new(self.first + count);
        let hangs = AtomicUsize::new(0);
        let survey = Mutex::new(Survey::default());
        let check = |index| -> Result<(), SolveError> {
            let input = input(index)?;
            let mut is_unasked = true;
            for topic in self.topics(input.board()) {
                let comparison = self.compare(&input, topic)?;
                is_unasked &= comparison.outcomes.is_empty();
                let mistakes = mistakes_in(&comparison, index, input.board());
                let has_hung = mistakes
                    .iter()
                    .any(|mistake| mistake.outcome == Outcome::CutOff(Undecided::Time));
                let is_last = if self.keeps_going {
                    has_hung && hangs.fetch_add(1, Relaxed) + 1 >= MOST_HANGS
                } else {
                    !mistakes.is_empty()
                };
                let mut survey = survey.lock().unwrap_or_else(PoisonError::into_inner);
                survey.tally(&comparison);
                for mistake in mistakes {
                    survey.add(mistake, self.keeps_going);
                }
                if is_last {
                    end.fetch_min(index, Relaxed);
                }
                if is_last || has_hung {
                    break;
                }
            }
            survey
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .unasked += usize::from(is_unasked);
            Ok(())
        };
        let work = |_| {
            while let Some(index) =
                Some(next.fetch_add(1, Relaxed)).filter(|&index| index < end.load(Relaxed))
            {
                budget.report("board", (index - self.first) as u64, Some(count as u64));
                check(index).inspect_err(|_| end.store(0, Relaxed))?;
            }
            Ok(())
        };
        threads::side_by_side(0..budget.threads(self.threads.min(count)), work, || ())
            .into_iter()
            .collect::<Result<(), SolveError>>()?;
        let mut survey = survey.into_inner().unwrap_or_else(PoisonError::into_inner);
        survey.tallies = survey
            .tallies
            .in_order_of(|(who, _)| (matches!(who, Contestant::Outsider(_)), who.to_string()))
            .collect();
        survey.is_cut_short = self.keeps_going && end.into_inner() + 1 < self.first + count;
        survey.mistakes = survey
            .mistakes
            .in_order_of(|mistake| mistake.index)
            .collect();
        // Each step of shrinking a hang would take the whole time limit.
        for mistake in &mut survey.mistakes {
            if mistake.outcome.is_wrong() {
                self.shrink(mistake, profile)?;
            }
        }
        survey.mistake = survey.mistakes.first().cloned();
        Ok(survey)
    }

    fn shrink(&self, mistake: &mut Mistake, profile: &Profile) -> Result<(), SolveError> {
        let rules = mistake.comparison.rules;
        let topic = |question| {
            if question == Question::OneSolution {
                Question::AllSolutions
            } else {
                question
            }
        };
        let mut hangs = 0;
        let shows = |board: &Board, question| {
            let (referee, reference) = self.reference(board, rules, topic(question)).ok()?;
            let entry = self
                .entries(board)
                .into_iter()
                .find(|entry| entry.contestant() == mistake.contestant)?;
            let questions = self.questions(entry, topic(question), &reference);
            if hangs >= MOST_HANGS || !questions.contains(&question) {
                return None;
            }
            let input = profile.input_file(board, None);
            let outcome = self
                .judge(entry, &referee, &input, question, &reference)
                .ok()?;
            hangs += usize::from(outcome == Outcome::CutOff(Undecided::Time));
            Some((question, outcome.repeating(&mistake.outcome)?))
        };
        if let Some((board, (question, shown))) = shrink(
            (&mistake.board, mistake.question),
            (profile, &self.solver.unobserved()),
            SHRINKING_TRIES,
            shows,
        ) {
            mistake.comparison =
                self.compare(&profile.input_file(&board, None), (rules, topic(question)))?;
            (mistake.board, mistake.question, mistake.shown) = (board, question, shown);
        }
        Ok(())
    }
}

/// One for each kind in each trial.
fn mistakes_in(comparison: &Comparison, index: usize, board: &Board) -> Vec<Mistake> {
    let mut mistakes: Vec<Mistake> = Vec::new();
    for trial in comparison.trials.iter().filter(|trial| {
        trial.outcome.is_wrong() || matches!(trial.contestant, Contestant::Outsider(_))
    }) {
        mistakes.extend(trial.outcome.by_kind().into_iter().map(|outcome| Mistake {
            index,
            contestant: trial.contestant.clone(),
            shown: outcome.clone(),
            outcome,
            board: board.clone(),
            comparison: comparison.clone(),
            question: trial.question,
        }));
    }
    mistakes
}

impl Survey {
    fn tally(&mut self, comparison: &Comparison) {
        for (contestant, outcome) in &comparison.outcomes {
            let position = self
                .tallies
                .iter()
                .position(|(known, _)| known == contestant)
                .unwrap_or_else(|| {
                    self.tallies.push((contestant.clone(), Tally::default()));
                    self.tallies.len() - 1
                });
            let tally = &mut self.tallies[position].1;
            match (outcome, &comparison.reference) {
                (Outcome::Agrees, Reference::Set(_)) => tally.sets += 1,
                (Outcome::Agrees, Reference::Verdict(_)) => tally.verdicts += 1,
                (Outcome::CutOff(_), _) => tally.cut_off += 1,
                (Outcome::Differs(_) | Outcome::Fails(_), _) => tally.wrong += 1,
            }
        }
    }

    /// Keeps the first mistake, or with `by_kind`, the smallest board of each kind.
    fn add(&mut self, mistake: Mistake, by_kind: bool) {
        let is_rival = |known: &&mut Mistake| {
            !by_kind
                || (known.contestant == mistake.contestant
                    && known.outcome.is_like(&mistake.outcome))
        };
        let size = |mistake: &Mistake| by_kind.then(|| mistake.board.cell_count());
        let rank = |mistake: &Mistake| (size(mistake), mistake.index);
        match self.mistakes.iter_mut().find(is_rival) {
            Some(known) if rank(&mistake) < rank(known) => *known = mistake,
            Some(_) => {}
            None => self.mistakes.push(mistake),
        }
    }
}
