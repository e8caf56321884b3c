//! Puts together the answers to the cubes of one split.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Answers, DecodeError, Decoded, undecided};
use crate::export::{Exhausted, ExportedFile, Formula, Reduction};
use crate::puzzle::{Board, Rules};
use crate::solve::{SolveError, Solver};

/// The answers to the cubes that [`Solver::split`] made, as they are gathered.
///
/// That there is no solution follows from the assumptions of the refuted cubes, which must cover
/// every case. It does not rest on their names or their number.
#[derive(Debug)]
pub struct Cubes {
    solver: Solver,
    /// What they are parts of, and how many it has.
    whole: Option<(Board, Rules, Formula, usize)>,
    numbers: FxHashSet<usize>,
    found: Answers,
    /// Whether a solver listed answers, and did not just find one.
    is_listed: bool,
    exhausted: Exhausted,
    open: Vec<String>,
}

impl Cubes {
    /// None so far. The limits of `solver` are for each.
    pub fn new(solver: &Solver) -> Self {
        Self {
            solver: solver.clone(),
            whole: None,
            numbers: FxHashSet::default(),
            found: Answers::default(),
            is_listed: false,
            exhausted: Exhausted::default(),
            open: Vec::new(),
        }
    }

    /// Adds a cube with its solver's output, if there is any yet. Output that settles nothing leaves it open, under `name`.
    ///
    /// # Errors
    /// If the file is no cube, or a cube of another formula than those before.
    pub fn add(
        &mut self,
        name: &str,
        file: &ExportedFile,
        output: Option<&[u8]>,
    ) -> Result<(), DecodeError> {
        let Reduction::Cnf(
            formula @ Formula {
                cube: Some(cube), ..
            },
        ) = &file.reduction
        else {
            return Err(DecodeError::Unreadable("it is no cube".to_owned()));
        };
        let whole = (
            file.board.clone(),
            file.rules,
            Formula {
                cube: None,
                ..formula.clone()
            },
            cube.count,
        );
        if *self.whole.get_or_insert_with(|| whole.clone()) != whole {
            return Err(DecodeError::Unreadable(
                "it is a cube of another export than those before it".to_owned(),
            ));
        }
        self.numbers.insert(cube.number);
        let solver = self.solver.clone().rules(file.rules);
        match output
            .filter(|output| !output.trim_ascii().is_empty())
            .map(|output| solver.ask(&file.board, |run| run.answers_to_file(file, output)))
        {
            None => self.open.push(name.to_owned()),
            Some(Err(DecodeError::Solve(SolveError::Undecided(reason)))) => {
                self.open.push(format!("{name} ({reason})"))
            }
            Some(Err(error)) => self.open.push(format!("{name} ({error})")),
            Some(Ok(Answers {
                solutions,
                skipped,
                are_all,
                ..
            })) => {
                self.is_listed |= solutions.len() > 1 || (are_all && !solutions.is_empty());
                self.found.solutions.extend(solutions);
                self.found.skipped += skipped;
                if are_all {
                    self.exhausted.add(cube.assumed.clone());
                }
            }
        }
        Ok(())
    }

    /// One solution, or if a solver listed them, all that were found. None only if every cube is refuted.
    ///
    /// # Errors
    /// If that is not decided. It names the cubes that are still open.
    pub fn finish(self) -> Result<Decoded, DecodeError> {
        let Some((board, rules, formula, count)) = self.whole else {
            return undecided("there are no cubes");
        };
        let are_all = self.exhausted.is_everything();
        let solutions = self
            .found
            .solutions
            .into_iter()
            .unique()
            .take(if self.is_listed { usize::MAX } else { 1 })
            .collect_vec();
        if solutions.is_empty() && !are_all {
            let missing = count.saturating_sub(self.numbers.len());
            return undecided(&match (&self.open[..], missing) {
                ([], 0) => "the cubes do not cover the formula, so they are not those of one split"
                    .to_owned(),
                ([], _) => format!("the files of {missing} of {count} cubes are missing"),
                (open, _) => format!(
                    "{} of {count} cubes are still open: {}",
                    open.len() + missing,
                    open.join(", ")
                ),
            });
        }
        let answers = Answers {
            solutions,
            are_all,
            ..self.found
        };
        self.solver.rules(rules).ask(&board, |run| {
            run.conclude(&Reduction::Cnf(formula), answers)
        })
    }
}
