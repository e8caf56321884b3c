//! A user's own program as a contestant.

use std::io::Write;

use super::Outcome;
use crate::process::Program;
use crate::puzzle::Board;
use crate::read::decode;
use crate::tasks::verify::Output;
use crate::tasks::{SolveError, Solver, Subject};

/// Runs `program` on the board, with the rule flags and, if it `lists`, `--all_solutions`.
pub(super) fn judge(solver: &Solver, board: &Board, program: &Program, lists: bool) -> Result<Outcome, SolveError> {
    let unavailable = |error| SolveError::Unavailable(format!("cannot run {}: {error}", program.name.display()));
    let text = board.to_simplest_text();
    // Writing may have changed the labels, and the answer will use the new ones.
    let board = &text.parse().unwrap_or_else(|_| board.clone());
    let mut file = tempfile::Builder::new().suffix(".txt").tempfile().map_err(unavailable)?;
    file.write_all(text.as_bytes()).map_err(unavailable)?;
    let mut command = program.clone();
    let flags = solver.rules.flags().chain(lists.then_some("--all_solutions"));
    command.arguments.extend(flags.filter(|flag| !program.mentions(flag)).map(Into::into));
    let budget = solver.budget();
    let finished = command.start_on(file.path()).map_err(unavailable)?.finish(|| budget.check())?;
    let text = decode(&finished.output).unwrap_or_default();
    let report = Output::new(&text).report(board, false);
    // Status 1 means "no solution", but it is also how many languages end on an uncaught error.
    let has_concluded = report.closing.is_some();
    match finished.exit.and_then(|exit| exit.status.code()) {
        Some(0) => {}
        Some(1) if has_concluded => {}
        _ => return Ok(Outcome::Fails(format!("crashed ({})", finished.ending()))),
    }
    let findings = solver.start(board).verify(&report, lists.then_some(Subject::Solutions))?;
    Ok(if findings.is_empty() { Outcome::Agrees } else { Outcome::Differs(findings) })
}
