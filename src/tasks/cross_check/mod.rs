//! Runs several solvers on one board and compares what they find.

mod outsider;
mod shrink;

use std::fmt;
use std::ops::ControlFlow;

use itertools::Itertools;

pub(crate) use shrink::shrink;

use super::verify::Finding;
use super::{Run, SolveError, Solver, Subject};
use crate::engine::{Engine, Undecided};
use crate::process::Program;
use crate::puzzle::{Board, Solution};

/// The random baseline takes minutes on boards larger than this, unless it is asked for by name.
const DUMB_CELLS: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Contestant {
    Engine(Engine),
    /// The dynamic programme behind `count`.
    Counter,
    Outsider(Program),
}

impl fmt::Display for Contestant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Engine(engine) => engine.fmt(f),
            Self::Counter => f.write_str("count"),
            Self::Outsider(program) => program.fmt(f),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Agrees,
    /// Never empty.
    Differs(Vec<Finding>),
    /// It contradicted the reference without a list to point into, crashed, or failed the check.
    Fails(String),
    CutOff(Undecided),
}

impl Outcome {
    pub fn is_wrong(&self) -> bool {
        matches!(self, Self::Differs(_) | Self::Fails(_))
    }

    /// Whether this shows the mistake that `original` showed first.
    fn repeats(&self, original: &Self) -> bool {
        match (self, original) {
            (Self::Differs(findings), Self::Differs(original)) => {
                findings.iter().any(|finding| finding.is_like(&original[0]))
            }
            (Self::Fails(_), Self::Fails(_)) => true,
            _ => false,
        }
    }
}

/// What the contestants are held against: the findings of `auto`, each of which has passed the checker.
pub(crate) enum Reference {
    /// Every solution, sorted.
    Set(Vec<Solution>),
    /// There are too many to compare, or only verdicts were asked for.
    Verdict(Option<Solution>),
}

pub(crate) struct Comparison {
    pub reference: Reference,
    pub outcomes: Vec<(Contestant, Outcome)>,
}

#[derive(Clone)]
pub(crate) struct CrossCheck {
    pub solver: Solver,
    /// None for all that suit the board, and the counter.
    pub engines: Option<Vec<Engine>>,
    pub outsiders: Vec<Program>,
    /// The most solutions that are compared as a set. With 0, only verdicts are.
    pub most: usize,
}

impl CrossCheck {
    pub fn run(&self, board: &Board) -> Result<Comparison, SolveError> {
        let reference = self.reference(board)?;
        let suitable =
            Engine::ALL.iter().copied().filter(|&engine| engine != Engine::CspDumb || board.cell_count() <= DUMB_CELLS);
        let engines = self.engines.clone().unwrap_or_else(|| suitable.collect()).into_iter().map(Contestant::Engine);
        let counter = (self.engines.is_none() && matches!(reference, Reference::Set(_))).then_some(Contestant::Counter);
        let contestants = engines.chain(counter).chain(self.outsiders.iter().cloned().map(Contestant::Outsider));
        let outcomes =
            contestants.map(|contestant| Ok((contestant.clone(), self.judge(board, &contestant, &reference)?)));
        Ok(Comparison { outcomes: outcomes.collect::<Result<_, SolveError>>()?, reference })
    }

    fn reference(&self, board: &Board) -> Result<Reference, SolveError> {
        let listed = (self.most > 0).then(|| sorted_solutions(self.solver.start(board), self.most));
        match listed {
            Some(Ok(all)) if all.len() <= self.most => Ok(Reference::Set(all)),
            None | Some(Ok(_) | Err(SolveError::Undecided(_))) => self.solver.solve(board).map(Reference::Verdict),
            Some(Err(error)) => Err(error),
        }
    }

    fn judge(&self, board: &Board, contestant: &Contestant, reference: &Reference) -> Result<Outcome, SolveError> {
        let judged = match (contestant, reference) {
            (Contestant::Engine(engine), _) => self.judge_engine(board, *engine, reference),
            (Contestant::Outsider(program), _) => {
                outsider::judge(&self.solver, board, program, matches!(reference, Reference::Set(_)))
            }
            (Contestant::Counter, Reference::Verdict(_)) => Ok(Outcome::Agrees),
            (Contestant::Counter, Reference::Set(all)) => self.solver.count(board).map(|count| {
                if count.to_u128() == Some(all.len() as u128) {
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

    /// Asking for one solution takes other routes through an engine than listing, so both are tried.
    fn judge_engine(&self, board: &Board, engine: Engine, reference: &Reference) -> Result<Outcome, SolveError> {
        let start = || Run { engine, ..self.solver.start(board) };
        let example = match reference {
            Reference::Set(all) => all.first(),
            Reference::Verdict(found) => found.as_ref(),
        };
        let missing =
            |count, is_exact, example: &Solution| Finding::Missing { count, is_exact, example: example.clone() };
        match (start().solve()?, example) {
            (None, Some(example)) => return Ok(Outcome::Differs(vec![missing(1, false, example)])),
            (Some(_), None) => return Ok(Outcome::Fails("finds a solution that auto missed".to_owned())),
            _ => {}
        }
        let Reference::Set(expected) = reference else { return Ok(Outcome::Agrees) };
        let found = sorted_solutions(start(), 2 * expected.len())?;
        let lacking = expected.iter().filter(|solution| found.binary_search(solution).is_err()).collect_vec();
        Ok(if found == *expected {
            Outcome::Agrees
        } else if !found.iter().all_unique() {
            Outcome::Fails("lists a solution twice".to_owned())
        } else if lacking.is_empty() || found.len() > expected.len() {
            Outcome::Fails("finds a solution that auto missed".to_owned())
        } else {
            Outcome::Differs(vec![missing(lacking.len(), true, lacking[0])])
        })
    }

    /// Whether `contestant` makes the same kind of mistake on `board`.
    pub fn reproduces(&self, board: &Board, contestant: &Contestant, mistake: &Outcome) -> bool {
        let outcome = self.reference(board).and_then(|reference| self.judge(board, contestant, &reference));
        outcome.is_ok_and(|outcome| outcome.repeats(mistake))
    }
}

/// All solutions, or one more than `most`.
fn sorted_solutions(mut run: Run, most: usize) -> Result<Vec<Solution>, SolveError> {
    let mut all = Vec::new();
    run.list(Subject::Solutions, &mut |solution| {
        all.push(solution);
        if all.len() <= most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    all.sort_unstable();
    Ok(all)
}
