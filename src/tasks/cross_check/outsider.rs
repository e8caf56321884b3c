//! A user's own program or function as a contestant.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::budget::Undecided;
use crate::external::{Program, Scratch};
use crate::format::answer::{Claim, Closing, Ending, Piece, Question, Report, Transcript};
use crate::puzzle::{Board, Fault, FaultKind, Rules, Solution};
use crate::tasks::{Outcome, SolveError, Solver};

type Solve<'a> = dyn Fn(&Board, Rules, Question) -> Vec<Solution> + Sync + 'a;

pub(super) enum Outsider<'a> {
    Program(Program),
    Function(String, Box<Solve<'a>>),
}

impl fmt::Display for Outsider<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Program(program) => program.fmt(f),
            Self::Function(name, _) => f.write_str(name),
        }
    }
}

impl fmt::Debug for Outsider<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What a contestant said, or how it crashed.
type Said = Result<Report, String>;

impl Outsider<'_> {
    pub fn judge(
        &self,
        referee: &Solver,
        board: &Board,
        question: Question,
    ) -> Result<Outcome, SolveError> {
        let (board, said) = match self {
            Self::Program(program) => {
                let text = board.to_simplest_text();
                // Writing may have changed the labels, and the answer will use the new ones.
                let board = text.parse().unwrap_or_else(|_| board.clone());
                let said = ask_program(program, referee, (&board, &text), question)?;
                (board, said)
            }
            Self::Function(_, solve) => (
                board.clone(),
                ask_function(solve, board, referee.rules, question),
            ),
        };
        let report = match said {
            Ok(report) => report,
            Err(how) => return Ok(Outcome::Fails(format!("crashed ({how})"))),
        };
        let findings = referee.ask(&board, |run| run.verify(&report, question))?;
        Ok(if findings.is_empty() {
            Outcome::Agrees
        } else {
            Outcome::Differs(findings)
        })
    }
}

fn ask_program(
    program: &Program,
    solver: &Solver,
    (board, text): (&Board, &str),
    question: Question,
) -> Result<Said, SolveError> {
    let unavailable =
        |error| SolveError::Unavailable(format!("cannot run {}: {error}", program.name.display()));
    let folder = Scratch::new().map_err(unavailable)?;
    let file = folder
        .write("board.txt", text.as_bytes())
        .map_err(unavailable)?;
    let mut command = program.clone();
    let flags = solver
        .rules
        .flags()
        .chain((question == Question::AllSolutions).then_some("--all_solutions"));
    command
        .arguments
        .extend(flags.filter(|flag| !program.mentions(flag)).map(Into::into));
    let finished = command
        .start_on(&file)
        .map_err(unavailable)?
        .finish(&solver.budget())?;
    let budget = solver.budget();
    let report = match Transcript::read_within(&finished.output, &budget) {
        Ok(mut output) => output.report(board, question, &budget)?,
        Err(error) => error.limit().cloned().map_or(Ok(Report::default()), Err)?,
    };
    let gave_up = report
        .closing
        .as_ref()
        .is_some_and(|closing| closing.ending != Ending::Complete);
    match finished.code() {
        Some(0) => Ok(Ok(report)),
        // Status 1 means "no solution", but it is also how many languages end on an uncaught error.
        Some(1)
            if report.closing.as_ref().is_some_and(Closing::says_none)
                && !finished.reports_an_error() =>
        {
            Ok(Ok(report))
        }
        Some(3) if gave_up => Err(Undecided::GaveUp("the program gave up".to_owned()).into()),
        _ => Ok(Err(finished.ending())),
    }
}

fn ask_function(solve: &Solve, board: &Board, rules: Rules, question: Question) -> Said {
    let solutions = catch_unwind(AssertUnwindSafe(|| solve(board, rules, question)))
        .map_err(|_| "a panic".to_owned())?;
    let claim = |solution: &Solution| {
        let pieces = solution.paths().map(|(color, path)| Piece {
            color,
            cells: path.to_vec(),
        });
        let (pieces, surplus): (Vec<_>, Vec<_>) =
            pieces.partition(|piece| piece.color.index() < board.colors().len());
        Claim::of_pieces((
            pieces,
            surplus
                .iter()
                .map(|piece| Fault::new(FaultKind::Stray, piece.cells[0], None))
                .collect(),
        ))
    };
    let closing = Closing::new(solutions.len() as u64, Ending::Complete);
    Ok(Report::of(solutions.iter().map(claim).collect(), closing))
}
