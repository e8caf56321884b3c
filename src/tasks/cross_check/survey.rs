//! A cross-check on random boards.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use fastrand::Rng;

use crate::graph::Feature;
use crate::graph::random_board;
use crate::platform::threads;
use crate::puzzle::Board;
use crate::tasks::{Comparison, Contestant, CrossCheck, Outcome, Reference, SolveError};

/// What a cross-check on random boards found.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Survey {
    /// How each contestant fared: flowsat's own by name, and then the others.
    pub tallies: Vec<(Contestant, Tally)>,
    /// The first board on which a contestant was wrong, or one that is not flowsat's was cut off.
    pub mistake: Option<Mistake>,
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
    /// The number of the random board, from 0.
    pub index: usize,
    /// Who it was.
    pub contestant: Contestant,
    /// How it fared on that board.
    pub outcome: Outcome,
    /// The smallest board found that shows the same kind of mistake. A cut-off is not shrunk.
    pub board: Board,
    /// Everyone on this smaller board.
    pub comparison: Comparison,
}

impl CrossCheck<'_> {
    /// Checks up to `count` boards of at most 25 cells, made from the solver's seed with any of
    /// `features`. It stops at the first mistake, which is the same on any number of threads, and shrinks it.
    ///
    /// # Errors
    /// As [`run`](Self::run).
    pub fn run_random(&self, count: usize, features: &[Feature]) -> Result<Survey, SolveError> {
        let (first_seed, budget) = (
            Rng::with_seed(self.solver.settings.seed).u64(..),
            self.solver.budget(),
        );
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
        let survey = Mutex::new(Survey::default());
        let work = |_| {
            while let Some(index) =
                Some(next.fetch_add(1, Relaxed)).filter(|&index| index < end.load(Relaxed))
            {
                budget.report("board", index as u64, Some(count as u64));
                let board = random_board(
                    &mut Rng::with_seed(first_seed.wrapping_add(index as u64)).fork(),
                    features,
                );
                for &rules in &self.rule_sets {
                    let comparison = self
                        .compare(&board, rules)
                        .inspect_err(|_| end.store(0, Relaxed))?;
                    if survey
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .add(index, &board, comparison)
                    {
                        end.fetch_min(index, Relaxed);
                        break;
                    }
                }
            }
            Ok(())
        };
        let threads = 0..budget.threads(self.threads.min(count));
        threads::side_by_side(threads, work, || ())
            .into_iter()
            .collect::<Result<(), SolveError>>()?;
        let mut survey = survey.into_inner().unwrap_or_else(PoisonError::into_inner);
        survey.tallies.sort_by_cached_key(|(who, _)| {
            (matches!(who, Contestant::Outsider(_)), who.to_string())
        });
        // Each step of shrinking a hang would take the whole time limit.
        if let Some(mistake) = survey
            .mistake
            .as_mut()
            .filter(|mistake| mistake.outcome.is_wrong())
        {
            while let Some(smaller) = mistake
                .board
                .simpler_boards()
                .into_iter()
                .find(|smaller| self.reproduces(smaller, mistake))
            {
                mistake.board = smaller;
            }
            mistake.comparison = self.compare(&mistake.board, mistake.comparison.rules)?;
        }
        Ok(survey)
    }

    /// Whether the same contestant makes the same kind of mistake on `board`.
    fn reproduces(&self, board: &Board, mistake: &Mistake) -> bool {
        self.reference(board, mistake.comparison.rules)
            .is_ok_and(|(referee, reference)| {
                let entry = self
                    .entries(board, &reference)
                    .into_iter()
                    .find(|entry| entry.contestant() == mistake.contestant);
                entry
                    .and_then(|entry| entry.judge(&referee, board, &reference).ok())
                    .is_some_and(|outcome| outcome.repeats(&mistake.outcome))
            })
    }
}

impl Survey {
    /// Returns whether the comparison holds a mistake.
    fn add(&mut self, index: usize, board: &Board, comparison: Comparison) -> bool {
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
        let is_mistake = |entry: &&(Contestant, Outcome)| {
            entry.1.is_wrong() || matches!(entry, (Contestant::Outsider(_), Outcome::CutOff(_)))
        };
        let Some((contestant, outcome)) = comparison.outcomes.iter().find(is_mistake).cloned()
        else {
            return false;
        };
        if self
            .mistake
            .as_ref()
            .is_none_or(|known| index < known.index)
        {
            self.mistake = Some(Mistake {
                index,
                contestant,
                outcome,
                board: board.clone(),
                comparison,
            });
        }
        true
    }
}
