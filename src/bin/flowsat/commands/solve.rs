//! Solving: what `flowsat FILE` does.

use std::io::IsTerminal;
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;
use flowsat::export::MatrixKind;
use flowsat::puzzle::{Closing, Ending};
use flowsat::solve::Shortest;
use flowsat::{Engine, Solver};

use crate::args::{Look, Mode, Shared};
use crate::choice::Choice;
use crate::input::Puzzles;
use crate::printer::{Lengths, Printer, with_stats};
use crate::proof::Proving;
use crate::status::{Done, Failure};

#[derive(Args, Default, PartialEq)]
pub(crate) struct Solve {
    /// Puzzle files or puzz.link URLs; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    mode: Mode,
    /// Stop a list after N answers
    #[arg(long, value_name = "N", help_heading = "Listing")]
    limit: Option<NonZeroU64>,
    /// The solution that uses the fewest cells. At a limit, the best so far
    #[arg(long, conflicts_with_all = ["all_solutions", "one_color", "all_paths"], help_heading = "Listing")]
    shortest: bool,
    #[command(flatten)]
    look: Look,
    /// auto (default), sat, dlx, backtrack, csp-smart, csp-dumb or sweep
    #[arg(long, short, hide_possible_values = true, help_heading = "Engines", value_parser = Engine::parser())]
    engine: Option<Engine>,
    /// For dlx: paths or tiles as options [default: by size]
    #[arg(
        long,
        value_name = "KIND",
        hide_possible_values = true,
        conflicts_with = "solver",
        help_heading = "Engines", value_parser = MatrixKind::parser())]
    matrix: Option<MatrixKind>,
    #[command(flatten)]
    proving: Proving,
}

impl Solve {
    pub fn run(&self, shared: &Shared) -> Done {
        let engine = self.engine()?;
        if let Some(first) = self.files.first()
            && first == Path::new("solve")
            && !first.exists()
        {
            return Err(Failure::usage("solving needs no command: flowsat FILE"));
        }
        let puzzles = &Puzzles::read(&self.files, shared);
        if self.proving.proof.is_some() && self.mode.lists_paths() {
            return Err(Failure::usage(
                "--proof is about solutions, so it does not go with --one_color or --all_paths",
            ));
        }
        self.proving
            .check((puzzles, shared), &self.files, self.look.output.as_deref())?;
        let mut solver = shared.solver(puzzles.len()).engine(engine);
        if let Some(matrix) = self.matrix {
            solver = solver.matrix(matrix);
        }
        let solver = &self.proving.equip(solver);
        self.look
            .present(puzzles, &self.files, shared, solver, |printer| {
                let answer = |solver: &Solver| {
                    if self.shortest {
                        shortest(solver, printer)
                    } else {
                        Ok((self.answer(solver, printer)?, None))
                    }
                };
                let (closing, lengths) =
                    with_stats(printer.page, shared, engine.name(), printer.solver, answer)?;
                let known = if closing.says_none() {
                    Ok(&[][..])
                } else {
                    Err("the board was not found unsolvable")
                };
                let status = printer.close_adding(&closing, &lengths);
                if closing.says_none()
                    && !self.mode.lists_paths()
                    && std::io::stderr().is_terminal()
                    && let Ok(Some(obstacle)) = printer.solver.obstacle(printer.board)
                {
                    printer.note(&obstacle.text);
                }
                Ok(self.proving.certify(printer, known, status))
            })
    }

    /// `--matrix` and `--solver` each name their engine.
    fn engine(&self) -> Result<Engine, Failure> {
        let (flag, needed) = match (self.matrix, &self.proving.solver) {
            (Some(_), _) => ("--matrix", Engine::Dlx),
            (None, Some(_)) => ("--solver", Engine::Sat),
            (None, None) => return Ok(self.engine.unwrap_or_default()),
        };
        if self.engine.is_some_and(|named| named != needed) {
            return Err(Failure::usage(format!(
                "{flag} goes with --engine {needed}"
            )));
        }
        Ok(needed)
    }

    fn answer(&self, solver: &Solver, printer: &Printer) -> Result<Closing, Failure> {
        let (mut drawn, mut trouble) = (0, None);
        let question = self.mode.question(printer.board)?;
        let mut closing = solver.answer(printer.board, question, |answer| {
            trouble = printer.draw(Some(answer)).err();
            drawn += u64::from(trouble.is_none());
            let is_enough =
                self.limit.is_some_and(|limit| drawn >= limit.get()) || printer.page.is_broken();
            if is_enough || trouble.is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        if let Some(failure) = trouble {
            closing.count = drawn;
            closing.ending = Ending::Undecided(failure.limit.clone().ok_or(failure)?);
        }
        match closing.ending {
            Ending::Undecided(reason) if drawn == 0 => Err(reason.into()),
            _ => Ok(closing),
        }
    }
}

fn shortest(solver: &Solver, printer: &Printer) -> Result<(Closing, Option<Lengths>), Failure> {
    let Some(Shortest {
        solution,
        length,
        bound,
        limit,
        ..
    }) = solver.shortest(printer.board)?
    else {
        return Ok((Closing::new(0, Ending::Complete), None));
    };
    if let Some(reason) = &limit {
        printer.draw_past_the_limit(solution)?;
        printer.note(&format!("not proved shortest ({reason}): this solution uses {length} places, and none uses fewer than {bound}"));
    } else {
        printer.draw(Some(solution))?;
    }
    if limit.is_none() && std::io::stderr().is_terminal() {
        printer.note(&format!(
            "this solution uses {length} places, and none uses fewer"
        ));
    }
    Ok((
        Closing::new(1, limit.map_or(Ending::Complete, Ending::Undecided)),
        Some(Lengths {
            length,
            bound: Some(bound),
        }),
    ))
}
