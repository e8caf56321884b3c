//! A user's own program or function as a contestant.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, io};

use crate::external::{MAX_OUTPUT, Program};
use crate::format::answer::Report;
use crate::grading::assignment::{Candidate, Exam};
use crate::grading::workplace::{Allowance, Workplace};
use crate::grading::{InputFile, Outcome, Profile};
use crate::puzzle::{
    Board, Claim, Closing, Ending, Fault, FaultKind, PartialPath, Question, Rules, Solution,
};
use crate::solve::{SolveError, Solver};

type Solve<'a> = dyn Fn(&Board, Rules, Question) -> Vec<Solution> + Sync + 'a;

pub(super) enum Outsider<'a> {
    /// With the workplaces that no thread is using.
    Program(Program, Mutex<Vec<Workplace>>),
    Function(String, Box<Solve<'a>>),
}

impl fmt::Display for Outsider<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Program(program, _) => program.fmt(f),
            Self::Function(name, _) => f.write_str(name),
        }
    }
}

impl fmt::Debug for Outsider<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Outsider<'_> {
    /// `known` is the true answers.
    pub fn judge(
        &self,
        (referee, profile): (&Solver, &Profile),
        input: &InputFile,
        question: Question,
        known: &[Solution],
    ) -> Result<Outcome, SolveError> {
        let board = input.board();
        match self {
            Self::Program(program, idle) => {
                let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
                let cannot_run = |error| {
                    let name = program.name.display();
                    SolveError::Unavailable(format!("cannot run {name}: {error}"))
                };
                let used = idle().pop();
                let workplace = used
                    .map_or_else(|| workplace_for(profile), Ok)
                    .map_err(cannot_run)?;
                let allowance = Allowance {
                    memory: referee.budget().memory(),
                    output: MAX_OUTPUT,
                    cpu_time: Duration::MAX,
                };
                let exam = Exam {
                    input,
                    question,
                    referee,
                    known,
                    printout: None,
                    allowance,
                };
                let candidate = Candidate {
                    program,
                    profile,
                    workplace: &workplace,
                };
                let showing = candidate
                    .sit(exam, &|| referee.budget())
                    .map_err(cannot_run)?;
                let attempt = candidate.judge(exam, &showing);
                idle().push(workplace);
                Ok(attempt?.outcome)
            }
            Self::Function(_, solve) => {
                match catch_unwind(AssertUnwindSafe(|| {
                    solve(board, referee.rules_for(board), question)
                })) {
                    Ok(answers) => referee
                        .ask(board, |run| {
                            run.verify(&report_of(board, &answers), question, Some(known))
                        })
                        .map(Outcome::of_findings),
                    Err(_) => Ok(Outcome::crash("a panic")),
                }
            }
        }
    }
}

/// Programs that use files of fixed names must meet neither each other's nor the user's.
fn workplace_for(profile: &Profile) -> io::Result<Workplace> {
    if profile.file_names().next().is_none() {
        return Workplace::here();
    }
    let mut copy = Workplace::like_here()?;
    copy.seal().map(|()| copy)
}

fn report_of(board: &Board, solutions: &[Solution]) -> Report {
    let claim = |solution: &Solution| {
        let pieces = solution.paths().map(|(color, path)| PartialPath {
            color,
            cells: path.to_vec(),
        });
        let (pieces, surplus): (Vec<_>, Vec<_>) =
            pieces.partition(|piece| piece.color.index() < board.colors().len());
        let stray = |piece: &PartialPath| Fault::new(FaultKind::Stray, piece.cells[0], None);
        Claim::of_pieces((pieces, surplus.iter().map(stray).collect()))
    };
    let closing = Closing::new(solutions.len() as u64, Ending::Complete);
    Report::of(solutions.iter().map(claim).collect(), closing)
}
