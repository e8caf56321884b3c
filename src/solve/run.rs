//! The work on one board under one budget. No engine's answer leaves here unchecked.

use std::ops::ControlFlow;

use crate::budget::{Budget, Undecided};
use crate::engine::control::{Goal, Halt, Query, Settings, Stats};
use crate::engine::{Engine, list_paths};
use crate::graph::{Graph, Problem, Routes};
use crate::puzzle::{Board, Color, Question, Rules, Solution, check_some_paths};

/// Why a question has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// A limit was reached first.
    #[error("not decided: {0}")]
    Undecided(#[from] Undecided),
    /// A program or file that the engine needs is out of reach.
    #[error("{0}")]
    Unavailable(String),
    /// An engine's answer failed the built-in check, and was withheld.
    #[error("an answer failed the built-in check: {0}")]
    WrongAnswer(String),
}

/// How a list of answers ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Listing {
    Complete,
    /// The caller asked for no more.
    Stopped,
}

impl Listing {
    pub(crate) fn of(result: Result<(), Halt>) -> Result<Self, SolveError> {
        match result {
            Ok(()) => Ok(Self::Complete),
            Err(Halt::Enough) => Ok(Self::Stopped),
            Err(halt) => Err(halt.into()),
        }
    }
}

impl From<Halt> for SolveError {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Enough => Undecided::Cancelled.into(),
            Halt::Undecided(reason) => reason.into(),
            Halt::Unavailable(message) => Self::Unavailable(message),
            Halt::Wrong(message) => Self::WrongAnswer(message),
        }
    }
}

pub(crate) type Visitor<'a> = dyn FnMut(Solution) -> ControlFlow<()> + Send + 'a;

/// A visitor's reply.
pub(super) fn continue_if(wants_more: bool) -> ControlFlow<()> {
    if wants_more {
        ControlFlow::Continue(())
    } else {
        ControlFlow::Break(())
    }
}

pub(crate) struct Run<'a> {
    pub board: &'a Board,
    pub rules: Rules,
    pub engine: Engine,
    pub settings: &'a Settings,
    pub budget: Budget,
    pub stats: Stats,
}

impl<'a> Run<'a> {
    /// A run with this one's budget and counters of its own.
    pub fn under(&self, rules: Rules) -> Self {
        Self {
            rules,
            budget: self.budget.clone(),
            stats: Stats::default(),
            ..*self
        }
    }

    /// What `question` gives on one thread within `fuel` checks of the budget, and so alike in every run.
    /// None if that is not enough.
    pub fn briefly<T>(
        &self,
        fuel: u64,
        question: impl FnOnce(&mut Run) -> Result<T, SolveError>,
    ) -> Result<Option<T>, SolveError> {
        let settings = &Settings {
            threads: 1,
            ..self.settings.clone()
        };
        match question(&mut Run {
            settings,
            budget: self.budget.with_fuel(fuel),
            ..self.under(self.rules)
        }) {
            Err(SolveError::Undecided(Undecided::GaveUp(_))) => Ok(None),
            answer => answer.map(Some),
        }
    }

    pub fn query<'q>(&self, problem: Problem<'q>, goal: Goal) -> Query<'q>
    where
        'a: 'q,
    {
        Query {
            problem,
            goal,
            budget: self.budget.clone(),
            settings: self.settings,
        }
    }

    pub fn solve(&mut self) -> Result<Option<Solution>, SolveError> {
        Ok(self.first(Goal::One, 1)?.pop())
    }

    /// Up to `most` solutions. Fewer means that the goal has no more.
    pub fn first(&mut self, goal: Goal, most: usize) -> Result<Vec<Solution>, SolveError> {
        let graph = Graph::new(self.board);
        let mut found = Vec::new();
        self.search(Problem::new(&graph, self.rules), goal, &mut |solution| {
            found.push(solution);
            continue_if(found.len() < most)
        })?;
        Ok(found)
    }

    pub fn list(&mut self, question: Question, visit: &mut Visitor) -> Result<Listing, SolveError> {
        let board = self.board;
        match question {
            Question::OneSolution => {
                // One answer is all that was asked for, whatever the visitor says to it.
                let _ = self.solve()?.map(visit);
                Ok(Listing::Complete)
            }
            Question::AllSolutions => {
                let graph = Graph::new(board);
                self.search(Problem::new(&graph, self.rules), Goal::All, visit)
            }
            Question::Paths(color) => {
                board.assert_has(color);
                let graph = Graph::of_one_color(board, color);
                let rules = self.rules.covering(false);
                let query = self.query(Problem::new(&graph, rules), Goal::All);
                let sink = &mut |routes| {
                    let path =
                        Solution::single(board, color, graph.solution_of(&routes).path(Color(0)));
                    deliver(check_some_paths(board, rules, &path).first(), path, visit)
                };
                Listing::of(match self.engine {
                    Engine::Auto => list_paths(&query, &mut self.stats, sink),
                    engine => engine.search(&query, &mut self.stats, sink),
                })
            }
            Question::AllPaths => {
                for color in board.colors() {
                    if self.list(Question::Paths(color), visit)? == Listing::Stopped {
                        return Ok(Listing::Stopped);
                    }
                }
                Ok(Listing::Complete)
            }
        }
    }

    /// Searches `problem`, whose solutions must be solutions of the board under this run's rules.
    pub fn search(
        &mut self,
        problem: Problem,
        goal: Goal,
        visit: &mut Visitor,
    ) -> Result<Listing, SolveError> {
        let (board, rules) = (self.board, self.rules);
        self.search_routes(problem, goal, &mut |routes| {
            let solution = problem.graph.solution_of(&routes);
            deliver(board.check(rules, &solution).first(), solution, visit)
        })
    }

    /// Any solution of `problem`, which may be another question than the board's. The caller checks it.
    pub fn any_routes(&self, problem: Problem) -> Result<Option<Routes>, SolveError> {
        let mut found = None;
        Run {
            engine: Engine::Auto,
            ..self.under(problem.rules)
        }
        .search_routes(problem, Goal::One, &mut |routes| {
            found = Some(routes);
            Err(Halt::Enough)
        })?;
        Ok(found)
    }

    /// The caller must check what it passes on.
    pub(crate) fn search_routes(
        &mut self,
        problem: Problem,
        goal: Goal,
        sink: &mut (dyn FnMut(Routes) -> Result<(), Halt> + Send),
    ) -> Result<Listing, SolveError> {
        let query = self.query(problem, goal);
        Listing::of(self.engine.search(&query, &mut self.stats, sink))
    }
}

pub(super) fn deliver(
    fault: Option<&impl ToString>,
    answer: Solution,
    visit: &mut Visitor,
) -> Result<(), Halt> {
    match fault {
        Some(fault) => Err(Halt::Wrong(fault.to_string())),
        None => visit(answer).continue_value().ok_or(Halt::Enough),
    }
}
