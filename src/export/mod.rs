//! Handing a board to another solver: DIMACS and DLX files, decoding the answer, proofs and cubes.
//!
//! A file has a header from which its reduction can be made again.

mod decode;
mod dimacs;
mod dlx;
mod effort;
mod formula;
mod header;
mod proof;
mod split;

use std::io::{self, BufWriter, Write};

use crate::budget::Undecided;
use crate::graph::{Graph, Strictness};
use crate::puzzle::{Board, Rules};
use crate::solve::{Run, SolveError, Solver};
use formula::{Cube, Exhausted, Reach};

pub use crate::reduce::{CnfForm, ColorCode, MatrixKind};
pub use decode::{Cubes, DecodeError, Decoded};
pub use effort::Effort;
pub use formula::Formula;
pub use header::ExportedFile;

const BUFFER: usize = 1 << 16;

/// A reduction, and the file format that goes with it.
///
/// ```
/// use flowsat::{Board, CnfForm, Export, Rules, Solver};
///
/// let board: Board = "A.A".parse()?;
/// let mut file = Vec::new();
/// Solver::new(Rules::FLOW_FREE).export(&board, Export::Dimacs(CnfForm::default()), &mut file)?;
/// assert!(String::from_utf8(file)?.contains("\nc p show 1 2 0\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Export {
    /// CNF in DIMACS.
    Dimacs(CnfForm),
    /// MaxSAT in WCNF, whose optimum is the number of places in the shortest solution.
    Wcnf(ColorCode),
    /// Exact cover in Knuth's DLX1 format. Without a kind, the board's size decides.
    Dlx(Option<MatrixKind>),
    /// The tile matrix with coloured items, in Knuth's DLX2 format.
    Dlx2,
}

/// Why a reduction was not written, or not written whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The destination failed.
    #[error(transparent)]
    Io(io::Error),
    /// The reduction is past a limit.
    #[error(transparent)]
    Limit(#[from] SolveError),
}

impl From<io::Error> for ExportError {
    fn from(error: io::Error) -> Self {
        error
            .downcast::<Undecided>()
            .map_or_else(Self::Io, |limit| Self::Limit(limit.into()))
    }
}

impl Solver {
    /// Writes `board`, under this solver's rules, for another program to solve: as an [`Export`], as a [`Formula`] in DIMACS,
    /// or as the slice of cubes from [`split`](Self::split) in iCNF.
    /// The same arguments always give the same bytes.
    ///
    /// # Errors
    /// If a limit is reached, `out` fails, or something excluded is no solution. Part of the file may have been written by then.
    pub fn export(
        &self,
        board: &Board,
        export: impl Into<Reduction>,
        out: impl Write,
    ) -> Result<(), ExportError> {
        self.ask(board, |run| run.export(&export.into(), out))
    }

    /// Splits `formula` into at most `most` cubes, the largest first. Each of
    /// its models is in exactly one. [`Cubes`](crate::Cubes) puts their answers together.
    ///
    /// ```
    /// use flowsat::{Formula, Rules, Solver};
    ///
    /// let (board, solver) = ("A...\n....\n...A".parse()?, Solver::new(Rules::NUMBERLINK));
    /// for cube in solver.split(&board, &Formula::default(), 4)? {
    ///     solver.export(&board, &cube, std::io::sink())?;
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a limit is reached.
    pub fn split(
        &self,
        board: &Board,
        formula: &Formula,
        most: usize,
    ) -> Result<Vec<Formula>, SolveError> {
        let mut rules = self.rules_for(board);
        // Its first variables are those of the connection.
        if formula.has_a_relaxation(rules) {
            rules = Rules::NUMBERLINK;
        }
        let strictness =
            if formula.clauses(board, rules).tight || rules.admit_only_tight_solutions() {
                Strictness::Tight
            } else {
                Strictness::Exact
            };
        let cubes = self.ask(board, |run| run.under(rules).split(strictness, most))?;
        let count = cubes.len();
        let cube = |(number, assumed)| Formula {
            cube: Some(Cube {
                number,
                count,
                assumed,
            }),
            ..formula.clone()
        };
        Ok((1..).zip(cubes).map(cube).collect())
    }
}

/// All that decides the clauses or the options of a file. It is made from an [`Export`] or a [`Formula`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    /// See [`Export::Dimacs`].
    Cnf(Formula),
    /// See [`Export::Dlx`].
    Dlx1(Option<MatrixKind>),
    /// See [`Export::Dlx2`].
    Dlx2,
}

impl From<&Formula> for Reduction {
    fn from(formula: &Formula) -> Self {
        Self::Cnf(formula.clone())
    }
}

impl From<&[Formula]> for Reduction {
    fn from(cubes: &[Formula]) -> Self {
        let cases = cubes.iter().map(|formula| {
            formula
                .cube
                .as_ref()
                .map_or(Vec::new(), |cube| cube.assumed.clone())
        });
        Self::Cnf(Formula {
            cube: None,
            cases: Some(cases.collect()),
            ..cubes.first().cloned().unwrap_or_default()
        })
    }
}

impl From<Export> for Reduction {
    fn from(export: Export) -> Self {
        match export {
            Export::Dimacs(form) => Self::Cnf(Formula::new(form)),
            Export::Wcnf(colors) => Self::Cnf(Formula {
                shortest: true,
                ..Formula::new(CnfForm {
                    colors,
                    deciding: true,
                    ..CnfForm::default()
                })
            }),
            Export::Dlx(kind) => Self::Dlx1(kind),
            Export::Dlx2 => Self::Dlx2,
        }
    }
}

impl Run<'_> {
    fn export(&self, reduction: &Reduction, out: impl Write) -> Result<(), ExportError> {
        let out = &mut BufWriter::with_capacity(BUFFER, self.budget.guard(out));
        let graph = Graph::new(self.board);
        match reduction {
            Reduction::Cnf(formula) => {
                self.write_dimacs(formula, &self.encoder(&graph, formula)?, out)?
            }
            Reduction::Dlx1(_) | Reduction::Dlx2 => {
                self.write_dlx(reduction, &self.matrix(&graph, reduction)?, out)?
            }
        }
        Ok(out.flush()?)
    }
}
