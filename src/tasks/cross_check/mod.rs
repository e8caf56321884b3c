//! Runs several solvers on one board and compares what they find.

mod outcome;
mod outsider;
mod survey;

use std::ops::ControlFlow;

use itertools::Itertools;

use super::{Finding, SolveError, Solver};
use crate::engine::Engine;
use crate::external::Program;
use crate::format::answer::Question;
use crate::puzzle::{Board, Rules, Solution};

pub use outcome::{Comparison, Contestant, Outcome, Reference};
use outsider::Outsider;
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
/// use flowsat::{CrossCheck, Feature, Rules, Solver};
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
    rule_sets: Vec<Rules>,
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
        let (threads, rule_sets) = (solver.settings.threads, vec![solver.rules]);
        Self {
            solver: solver.threads(1),
            threads,
            rule_sets,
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
    pub fn rule_sets(self, rule_sets: &[Rules]) -> Self {
        Self {
            rule_sets: rule_sets.to_vec(),
            ..self
        }
    }

    /// Compares only verdicts where there are more solutions than this. With 0, it always does.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Adds a program. It gets the board's file, the rule flags, and `--all_solutions` for a list.
    pub fn against(mut self, program: Program) -> Self {
        self.outsiders.push(Outsider::Program(program));
        self
    }

    /// Adds a function, which is asked for [`Question::AllSolutions`] or [`Question::OneSolution`].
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

    /// One comparison for each set of rules.
    ///
    /// # Errors
    /// If the reference reaches a limit, or a program cannot be started.
    pub fn run(&self, board: &Board) -> Result<Vec<Comparison>, SolveError> {
        self.rule_sets
            .iter()
            .map(|&rules| self.compare(board, rules))
            .collect()
    }

    fn entries(&self, board: &Board, reference: &Reference) -> Vec<Entry<'_>> {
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
        let counter = (self.engines.is_none() && matches!(reference, Reference::Set(_)))
            .then_some(Entry::Counter);
        engines
            .chain(counter)
            .chain(self.outsiders.iter().map(Entry::Outsider))
            .collect()
    }

    fn compare(&self, board: &Board, rules: Rules) -> Result<Comparison, SolveError> {
        let (solver, reference) = self.reference(board, rules)?;
        let judge =
            |entry: Entry| Ok((entry.contestant(), entry.judge(&solver, board, &reference)?));
        let outcomes = self
            .entries(board, &reference)
            .into_iter()
            .map(judge)
            .collect::<Result<_, SolveError>>()?;
        Ok(Comparison {
            rules,
            referee: solver.engine,
            reference,
            outcomes,
        })
    }

    /// The reference, and the solver that found it.
    fn reference(&self, board: &Board, rules: Rules) -> Result<(Solver, Reference), SolveError> {
        let solver = self.solver.unobserved().rules(rules);
        if board.cell_count() <= REFEREED_CELLS {
            let plain = solver.clone().engine(Engine::Backtrack);
            match self.reference_by(
                board,
                || plain.within(&plain.budget().with_fuel(REFEREE_FUEL)),
                false,
            ) {
                Err(SolveError::Undecided(_)) => {}
                found => return Ok((plain, found?)),
            }
        }
        let fast = solver.engine(Engine::Auto);
        self.reference_by(board, || fast.clone(), true)
            .map(|reference| (fast, reference))
    }

    /// With `settles_for_less`, a list that takes too long gives way to a verdict.
    fn reference_by(
        &self,
        board: &Board,
        solver: impl Fn() -> Solver,
        settles_for_less: bool,
    ) -> Result<Reference, SolveError> {
        match (self.limit > 0).then(|| sorted_solutions(&solver(), board, self.limit)) {
            Some(Ok(all)) if all.len() <= self.limit => Ok(Reference::Set(all)),
            Some(Ok(mut some)) => Ok(Reference::Verdict(some.pop())),
            Some(Err(error)) if !settles_for_less || !matches!(error, SolveError::Undecided(_)) => {
                Err(error)
            }
            _ => solver().solve(board).map(Reference::Verdict),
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

    /// `referee` is the solver that found `reference`.
    fn judge(
        self,
        referee: &Solver,
        board: &Board,
        reference: &Reference,
    ) -> Result<Outcome, SolveError> {
        let judged = match (self, reference) {
            (Self::Engine(engine), _) => judge_engine(referee, engine, board, reference),
            (Self::Outsider(outsider), Reference::Set(_)) => {
                outsider.judge(referee, board, Question::AllSolutions)
            }
            (Self::Outsider(outsider), Reference::Verdict(_)) => {
                outsider.judge(referee, board, Question::OneSolution)
            }
            (Self::Counter, Reference::Verdict(_)) => Ok(Outcome::Agrees),
            (Self::Counter, Reference::Set(all)) => referee.count(board).map(|count| {
                let agrees = count.to_u128() == Some(all.len() as u128);
                if agrees {
                    Outcome::Agrees
                } else {
                    Outcome::Fails(format!("counts {count}"))
                }
            }),
        };
        match judged {
            Err(SolveError::Undecided(reason)) => Ok(Outcome::CutOff(reason)),
            Err(wrong @ SolveError::WrongAnswer(_)) => Ok(Outcome::Fails(wrong.to_string())),
            other => other,
        }
    }
}

/// Asking for one solution takes other routes through an engine than listing, so both are tried.
fn judge_engine(
    referee: &Solver,
    engine: Engine,
    board: &Board,
    reference: &Reference,
) -> Result<Outcome, SolveError> {
    let solver = referee.clone().engine(engine);
    let surplus = || Outcome::Fails(format!("finds a solution that {} missed", referee.engine));
    let example = match reference {
        Reference::Set(all) => all.first(),
        Reference::Verdict(found) => found.as_ref(),
    };
    let missing = |count, is_exact, example: &Solution| Finding::Missing {
        count,
        is_exact,
        example: example.clone(),
    };
    match (solver.solve(board)?, example) {
        (None, Some(example)) => return Ok(Outcome::Differs(vec![missing(1, false, example)])),
        (Some(_), None) => return Ok(surplus()),
        _ => {}
    }
    let Reference::Set(expected) = reference else {
        return Ok(Outcome::Agrees);
    };
    let found = sorted_solutions(&solver, board, 2 * expected.len())?;
    let lacking = expected
        .iter()
        .filter(|solution| found.binary_search(solution).is_err())
        .collect_vec();
    Ok(if found == *expected {
        Outcome::Agrees
    } else if !found.iter().all_unique() {
        Outcome::Fails("lists a solution twice".to_owned())
    } else if lacking.is_empty() || found.len() > expected.len() {
        surplus()
    } else {
        Outcome::Differs(vec![missing(lacking.len(), true, lacking[0])])
    })
}

/// All solutions, or one more than `most`.
fn sorted_solutions(
    solver: &Solver,
    board: &Board,
    most: usize,
) -> Result<Vec<Solution>, SolveError> {
    let mut all = Vec::new();
    solver.ask(board, |run| {
        run.list(Question::AllSolutions, &mut |solution| {
            all.push(solution);
            if all.len() <= most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })
    })?;
    all.sort_unstable();
    Ok(all)
}
