//! The library's front door.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::{Run, SolveError};
use crate::budget::{Budget, CancelToken, Limits, Observer, Progress};
use crate::engine::Engine;
use crate::engine::control::{Method, Settings, Stats};
use crate::external::Program;
use crate::graph::Graph;
use crate::puzzle::{Board, Rules};
use crate::reduce::MatrixKind;

/// Rules, an engine and limits, with which to ask about any number of boards.
///
/// Every solution has passed [`Board::check`]. `None`, an ended list, a count and
/// [`Uniqueness::Unique`](crate::Uniqueness::Unique) are proved; a limit reached is an error.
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
    /// In place of each board's own.
    pub(crate) rules: Option<Rules>,
    pub(crate) engine: Engine,
    pub(crate) settings: Arc<Settings>,
    limits: Limits,
    /// Takes the place of `limits`.
    shared_budget: Option<Budget>,
    recorder: Option<Arc<Mutex<Stats>>>,
}

/// It asks each board under [its own rules](Board::rules), or if it states none, under none.
/// It has [`Engine::Auto`] on one thread, and no limit but the memory that the process is allowed.
impl Default for Solver {
    fn default() -> Self {
        let settings = Arc::new(Settings {
            threads: 1,
            ..Settings::default()
        });
        Self {
            rules: None,
            engine: Engine::Auto,
            settings,
            limits: Limits::default(),
            shared_budget: None,
            recorder: None,
        }
    }
}

impl Solver {
    /// The default solver, under these rules whatever a board states.
    pub fn new(rules: Rules) -> Self {
        Self::default().rules(rules)
    }

    /// The rules under which it asks about `board`.
    pub fn rules_for(&self, board: &Board) -> Rules {
        self.rules.or(board.rules()).unwrap_or_default()
    }

    /// The engine that finds solutions. Counting has its own method.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Switches off one part of [`Engine::Auto`], to measure what it earns.
    #[must_use]
    pub fn without(mut self, method: Method) -> Self {
        Arc::make_mut(&mut self.settings).without.push(method);
        self
    }

    /// The time for each question, including any that a list spends waiting for its reader.
    ///
    /// [`Engine::Dlx`] cannot be interrupted: it returns on time, but unless it has a
    /// [`helper`](Self::helper), its thread runs on until it finds its next cover.
    #[must_use]
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.limits.timeout = timeout.into();
        self
    }

    /// Gives up when the whole process holds more than `bytes` in memory.
    #[must_use]
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.limits.memory = bytes;
        self
    }

    /// The seed of whatever is random. On one thread, a seed always gives the same answers.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        Arc::make_mut(&mut self.settings).seed = seed;
        self
    }

    /// The number of threads that one question may use.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        Arc::make_mut(&mut self.settings).threads = threads.max(1);
        self
    }

    /// The path of a `flowsat` program, in which [`Engine::Dlx`] runs so that it can be stopped.
    #[must_use]
    pub fn helper(mut self, program: impl Into<PathBuf>) -> Self {
        Arc::make_mut(&mut self.settings).helper = Some(program.into());
        self
    }

    /// Sets other rules, or with `None`, each board's own.
    #[must_use]
    pub fn rules(self, rules: impl Into<Option<Rules>>) -> Self {
        Self {
            rules: rules.into(),
            ..self
        }
    }

    /// Forces the matrix of [`Engine::Dlx`], which the board's size otherwise decides.
    #[must_use]
    pub fn matrix(mut self, kind: MatrixKind) -> Self {
        Arc::make_mut(&mut self.settings).matrix = Some(kind);
        self
    }

    /// Runs this program in place of varisat for [`Engine::Sat`]. Its models are checked, and its
    /// "unsatisfiable" is believed.
    #[must_use]
    pub fn sat_solver(mut self, program: Program) -> Self {
        Arc::make_mut(&mut self.settings).sat_solver = Some(program);
        self
    }

    /// Ends each question with [`Undecided::Cancelled`](crate::Undecided::Cancelled) once `token` is cancelled.
    #[must_use]
    pub fn cancelled_by(mut self, token: &CancelToken) -> Self {
        self.limits.tokens.push(token.clone());
        self.shared_budget = self.shared_budget.map(|budget| budget.cancelled_by(token));
        self
    }

    /// Calls `observer` as a long question goes on, often and from any thread that works on it.
    /// Counting, generating, random cross-checks and the engines `auto`, `sweep` and `sat` report.
    ///
    /// ```
    /// # use flowsat::{Board, Rules, Solver};
    /// let (sender, reports) = std::sync::mpsc::channel();
    /// let solver = Solver::new(Rules::NUMBERLINK).on_progress(move |progress| _ = sender.send(progress));
    /// solver.count(&"A..\n..A".parse()?)?;
    /// assert_eq!(reports.try_iter().last().unwrap().to_string(), "place 6 of 6");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn on_progress(mut self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.limits.observer = Some(Observer(Arc::new(observer)));
        self.shared_budget = self
            .shared_budget
            .map(|budget| budget.observed_by(self.limits.observer.clone()));
        self
    }

    /// The clock behind [`timeout`](Self::timeout), which gives the time since any fixed moment.
    /// WebAssembly has none of its own: without this, time there is a rough guess from the work done.
    #[must_use]
    pub fn clock(mut self, now: fn() -> Duration) -> Self {
        self.limits.clock = now;
        self
    }

    /// This solver's limits, with the clock started now.
    pub fn budget(&self) -> Budget {
        self.shared_budget
            .clone()
            .unwrap_or_else(|| Budget::start(self.limits.clone()))
    }

    /// This solver, with all its questions sharing `budget` in place of its own limits of time and memory.
    /// Setting those afterwards has no effect. A token or an observer can still be added.
    #[must_use]
    pub fn within(&self, budget: &Budget) -> Self {
        Self {
            shared_budget: Some(budget.clone()),
            ..self.clone()
        }
    }

    /// What `questions` gives, and what the engines did for it.
    ///
    /// ```
    /// # use flowsat::{Board, Engine, Rules, Solver};
    /// let board: Board = "A..\n..A".parse()?;
    /// let solver = Solver::new(Rules::NUMBERLINK).engine(Engine::Backtrack);
    /// let (solution, stats) = solver.measure(|solver| solver.solve(&board));
    /// assert!(solution?.is_some() && stats.counters().eq([("nodes", 4)]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn measure<T>(&self, questions: impl FnOnce(&Self) -> T) -> (T, Stats) {
        let recorder = Arc::new(Mutex::default());
        let answer = questions(&Self {
            recorder: Some(recorder.clone()),
            ..self.clone()
        });
        let stats: Stats =
            std::mem::take(&mut recorder.lock().unwrap_or_else(PoisonError::into_inner));
        self.record(stats.clone());
        (answer, stats)
    }

    /// For a question that reports its own progress, and would be drowned by that of its parts.
    pub(crate) fn unobserved(&self) -> Self {
        let mut solver = self.clone();
        solver.limits.observer = None;
        solver.shared_budget = solver.shared_budget.map(|budget| budget.observed_by(None));
        solver
    }

    fn record(&self, stats: Stats) {
        if let Some(recorder) = &self.recorder {
            recorder
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .merge(stats);
        }
    }

    /// Starts the clock, and puts one question about `board`.
    pub(crate) fn ask<'a, T, E: From<SolveError>>(
        &'a self,
        board: &'a Board,
        question: impl FnOnce(&mut Run<'a>) -> Result<T, E>,
    ) -> Result<T, E> {
        let (rules, engine, budget) = (self.rules_for(board), self.engine, self.budget());
        budget
            .reserve(board.cell_count() * Graph::BYTES_PER_CELL)
            .map_err(SolveError::from)?;
        let mut run = Run {
            board,
            rules,
            engine,
            settings: &self.settings,
            budget,
            stats: Stats::default(),
        };
        let answer = question(&mut run);
        self.record(run.stats);
        answer
    }
}
