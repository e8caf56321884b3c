//! The library's front door.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{Count, Run, SolveError, Subject, Uniqueness};
use crate::engine::{Budget, Canceller, Engine, Settings, Stats};
use crate::puzzle::{Board, Color, Rules, Solution};

/// Rules, an engine and limits, with which to ask about any number of boards.
///
/// Every solution has passed [`Board::check`]. `None`, an ended list, a count and
/// [`Uniqueness::Unique`] are proved; a limit reached is an error.
///
/// ```
/// use std::time::Duration;
/// use flowsat::{Board, Engine, Rules, Solver};
///
/// let board: Board = "....CA\n.C#...\n.B..#.\nA....B".parse()?;
/// let solver = Solver::new(Rules::NUMBERLINK).engine(Engine::Sat).timeout(Duration::from_secs(60));
/// assert!(solver.solve(&board)?.is_some());
/// assert_eq!(solver.solutions(&board).collect::<Result<Vec<_>, _>>()?.len(), 6);
/// assert_eq!(solver.count(&board)?.to_u128(), Some(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solver {
    pub(crate) rules: Rules,
    pub(crate) engine: Engine,
    pub(crate) timeout: Option<Duration>,
    memory: u64,
    pub(crate) settings: Settings,
}

impl Solver {
    /// [`Engine::Auto`] on one thread, with no limit on time or memory.
    pub fn new(rules: Rules) -> Self {
        let settings = Settings { threads: 1, ..Settings::default() };
        Self { rules, engine: Engine::Auto, timeout: None, memory: u64::MAX, settings }
    }

    /// The engine that finds solutions. Counting has its own method.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// The time for each question, including any that a list spends waiting for its reader.
    ///
    /// [`Engine::Dlx`] cannot be interrupted: it returns on time, but unless it has a
    /// [`helper`](Self::helper), its thread runs on until it finds its next cover.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Gives up when the whole process holds more than `bytes` in memory.
    #[must_use]
    pub fn max_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// The seed of whatever is random. On one thread, a seed always gives the same answers.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings.seed = seed;
        self
    }

    /// The number of threads that one question may use.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads.max(1);
        self
    }

    /// The path of a `flowsat` program, in which [`Engine::Dlx`] runs so that it can be stopped.
    #[must_use]
    pub fn helper(mut self, program: impl Into<PathBuf>) -> Self {
        self.settings.helper = Some(program.into());
        self
    }

    /// One solution, or `None` if there is none.
    ///
    /// # Errors
    /// Here and below: if a limit is reached first.
    pub fn solve(&self, board: &Board) -> Result<Option<Solution>, SolveError> {
        self.start(board).solve()
    }

    /// Every solution, once each, as they are found. An error ends the list.
    pub fn solutions(&self, board: &Board) -> Solutions {
        Solutions::start(self.clone(), board.clone(), Subject::Solutions)
    }

    /// Every path of one colour, as if the other colours had none. Cover does not apply.
    ///
    /// ```
    /// # use flowsat::{Board, Rules, Solver};
    /// let board: Board = "A.\n.A".parse()?;
    /// assert_eq!(Solver::new(Rules::NUMBERLINK).paths(&board, board.color("A").unwrap()).count(), 2);
    /// # Ok::<(), flowsat::ReadError>(())
    /// ```
    ///
    /// # Panics
    /// If `color` is not one of the board's.
    pub fn paths(&self, board: &Board, color: Color) -> Solutions {
        assert!(color.index() < board.colors().len(), "the colour belongs to another board");
        Solutions::start(self.clone(), board.clone(), Subject::Paths(color))
    }

    /// The number of solutions, found without listing them.
    pub fn count(&self, board: &Board) -> Result<Count, SolveError> {
        self.start(board).count(None, &|_, _| {})
    }

    /// Whether there is exactly one solution.
    ///
    /// ```
    /// # use flowsat::{Board, Rules, Solver, Uniqueness};
    /// let board: Board = "A.\n.A".parse()?;
    /// assert!(matches!(Solver::new(Rules::NUMBERLINK).uniqueness(&board)?, Uniqueness::Several(..)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn uniqueness(&self, board: &Board) -> Result<Uniqueness, SolveError> {
        self.start(board).uniqueness()
    }

    pub(crate) fn budget(&self) -> Budget {
        Budget::new(self.timeout, self.memory)
    }

    /// Starts the clock on `board`.
    pub(crate) fn start<'a>(&'a self, board: &'a Board) -> Run<'a> {
        let Self { rules, engine, ref settings, .. } = *self;
        Run { board, rules, engine, settings, budget: self.budget(), stats: Stats::default() }
    }
}

/// A list of answers, searched for on another thread a little ahead of its reader.
/// Dropping it stops the search.
#[derive(Debug)]
pub struct Solutions {
    answers: mpsc::Receiver<Result<Solution, SolveError>>,
    canceller: Canceller,
    searcher: Option<thread::JoinHandle<()>>,
}

impl Solutions {
    fn start(solver: Solver, board: Board, subject: Subject) -> Self {
        let (sender, answers) = mpsc::sync_channel(64);
        let canceller = Canceller::default();
        let budget = solver.budget().cancelled_by(&canceller);
        let searcher = thread::spawn(move || {
            let send = |answer| sender.send(answer).map_or(ControlFlow::Break(()), ControlFlow::Continue);
            if let Err(error) = (Run { budget, ..solver.start(&board) }).list(subject, &mut |answer| send(Ok(answer))) {
                let _ = send(Err(error));
            }
        });
        Self { answers, canceller, searcher: Some(searcher) }
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution, SolveError>;

    fn next(&mut self) -> Option<Self::Item> {
        // A panic must not pass for the end of the list.
        self.answers.recv().ok().or_else(|| std::panic::resume_unwind(self.searcher.take()?.join().err()?))
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.canceller.cancel();
    }
}
