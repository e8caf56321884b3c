//! The puzzles that one seed gives, each of which can be made without the others.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Request, RequestError, make_one};
use crate::budget::Undecided;
use crate::explain::Difficulty;
use crate::format::write_record;
use crate::puzzle::{Board, Key, Solution};
use crate::solve::{SolveError, Solver};

const MOST_REPEATS: u8 = 200;

/// A new puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Generated {
    /// It states the solver's rules, and has as many solutions under them as were asked for.
    pub board: Board,
    /// How much reasoning it takes.
    pub difficulty: Difficulty,
    /// Whether it has just one solution. Only then is that a rating.
    pub is_unique: bool,
    /// One solution, if it has any.
    pub solution: Option<Solution>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) key: Key,
}

impl Generated {
    /// One line of JSON, which is a puzzle file and also an answer to it, with the rating and the [key](Board::key).
    /// `number` counts from 1.
    pub fn record(&self, number: usize) -> String {
        let rated = self.is_unique.then(|| {
            (
                self.difficulty.rating(),
                self.difficulty.grade().to_string(),
            )
        });
        write_record(
            (number, self.key),
            &self.board,
            self.solution.as_ref(),
            rated,
        )
    }
}

type Made = Result<Generated, SolveError>;

/// The puzzles that meet a request, in an order that the solver's seed decides. No two have the same [key](Board::key).
///
/// To know that, a board of under 14×14, or one that is narrow or has few colours, needs all the puzzles before it to be made.
/// On other boards each is made alone, since there are far too many for one to come twice.
///
/// It ends after an error that would only come again: when no puzzle has met the request, or a small board has run out.
#[derive(Debug)]
pub struct Series {
    solver: Solver,
    request: Request,
    /// The first draw of each puzzle that is being made, so that threads share it.
    drafts: Mutex<FxHashMap<usize, Arc<OnceLock<Made>>>>,
    ledger: Mutex<Ledger>,
    has_made: AtomicBool,
    has_failed: AtomicBool,
    next: usize,
}

/// The puzzles that are settled, from the first on. Each is the first of its own draws that no earlier one has.
#[derive(Debug, Default)]
struct Ledger {
    draws: Vec<Result<u8, SolveError>>,
    keys: FxHashSet<Key>,
    has_ended: bool,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Solver {
    /// New puzzles, each proved to have exactly one solution under this solver's rules, or as many as the request says.
    /// The limits are for each puzzle.
    ///
    /// ```
    /// use flowsat::generate::Request;
    /// use flowsat::{Rules, Solver, Uniqueness};
    ///
    /// let mut request = Request::new(7, 7);
    /// request.bridges = 1;
    /// let solver = Solver::new(Rules::FLOW_FREE).seed(7);
    /// for puzzle in solver.generate(&request)?.take(3) {
    ///     assert!(matches!(solver.uniqueness(&puzzle?.board)?, Uniqueness::Unique(_)));
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If it is plain that no puzzle can meet the request.
    pub fn generate(&self, request: &Request) -> Result<Series, RequestError> {
        request.check()?;
        // One thread for each puzzle, so that a seed gives the same puzzles on any number of cores.
        let (solver, request) = (self.clone().threads(1), request.clone());
        Ok(Series {
            solver,
            request,
            drafts: Mutex::default(),
            ledger: Mutex::default(),
            has_made: false.into(),
            has_failed: false.into(),
            next: 0,
        })
    }
}

impl Series {
    /// The puzzle with this number from 0, or `None` if the series has ended.
    /// Several threads may each ask for their own.
    pub fn get(&self, index: usize) -> Option<Result<Generated, SolveError>> {
        if self.request.may_repeat() {
            return self.get_in_order(index);
        }
        if self.has_failed.load(Relaxed) && !self.has_made.load(Relaxed) {
            return None;
        }
        let result = self.draw(index, 0);
        match result {
            Ok(_) => self.has_made.store(true, Relaxed),
            Err(_) => self.has_failed.store(true, Relaxed),
        }
        Some(result)
    }

    fn get_in_order(&self, index: usize) -> Option<Made> {
        if self
            .ledger
            .try_lock()
            .is_ok_and(|ledger| ledger.has_ended && ledger.draws.len() <= index)
        {
            return None;
        }
        let draft = |index| locked(&self.drafts).entry(index).or_default().clone();
        let first = draft(index);
        first.get_or_init(|| self.draw(index, 0));
        let mut ledger = locked(&self.ledger);
        while ledger.draws.len() <= index && !ledger.has_ended {
            let next = ledger.draws.len();
            self.settle(&mut ledger, draft(next).get_or_init(|| self.draw(next, 0)));
            locked(&self.drafts).remove(&next);
        }
        locked(&self.drafts).remove(&index);
        let draw = ledger.draws.get(index)?.clone();
        drop(ledger);
        match draw {
            Ok(0) => first.get().cloned(),
            draw => Some(draw.and_then(|draw| self.draw(index, draw))),
        }
    }

    /// Enters the next puzzle, of which this is the `first` draw.
    fn settle(&self, ledger: &mut Ledger, first: &Made) {
        let index = ledger.draws.len();
        for draw in 0..MOST_REPEATS {
            let made = if draw == 0 {
                first
            } else {
                &self.draw(index, draw)
            };
            match made {
                Ok(puzzle) if !ledger.keys.insert(puzzle.key) => continue,
                Ok(_) => ledger.draws.push(Ok(draw)),
                Err(error) => ledger.draws.push(Err(error.clone())),
            }
            ledger.has_ended = ledger.keys.is_empty();
            return;
        }
        let why = "only puzzles that were already made turn up".to_owned();
        ledger.draws.push(Err(Undecided::GaveUp(why).into()));
        ledger.has_ended = true;
    }

    fn draw(&self, index: usize, draw: u8) -> Made {
        let first_seed = Rng::with_seed(self.solver.settings.seed).u64(..);
        let mut random = Rng::with_seed(first_seed.wrapping_add(index as u64));
        let seed = (0..=draw).fold(0, |_, _| random.u64(..));
        let puzzle = make_one(&self.solver, &self.request, seed, &self.solver.budget())?;
        Ok(Generated {
            board: puzzle.board.with_rules(self.solver.rules),
            ..puzzle
        })
    }
}

impl Iterator for Series {
    type Item = Result<Generated, SolveError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next += 1;
        self.get(self.next - 1)
    }
}
