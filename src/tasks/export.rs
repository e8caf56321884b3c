//! Writes a reduction for another solver, with a header from which `decode` can rebuild it.

use std::io::{self, BufWriter, Write};

use itertools::Itertools;

use super::{Run, SolveError, Solver};
use crate::budget::Undecided;
use crate::engine::control::{Goal, Query, Settings};
use crate::engine::{build_matrix, prove};
use crate::graph::{Graph, Problem};
use crate::puzzle::{Board, Rules};
use crate::reduce::cnf::write_clause;
use crate::reduce::cnf::{ClauseSink, Encoder, Lit};
use crate::reduce::cover::{Item, Matrix};
use crate::reduce::{CnfForm, ColorCode, MatrixKind};

/// Names the layout of variables and items. A stored export must decode in every later release,
/// so a change to either needs a new version, with the old one kept for `decode`.
pub(super) const VERSION: u32 = 1;

/// The most items that Knuth's DLX1 takes.
const DLX1_ITEMS: usize = 100_000;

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
    /// Exact cover in Knuth's DLX1 format. Without a kind, the board's size decides.
    Dlx(Option<MatrixKind>),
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
    /// Writes `board`, under this solver's rules, for another program to solve.
    /// The same arguments always give the same bytes.
    ///
    /// # Errors
    /// If a limit is reached, or `out` fails. Part of the file may have been written by then.
    pub fn export(
        &self,
        board: &Board,
        export: Export,
        out: impl Write,
    ) -> Result<(), ExportError> {
        self.ask(board, |run| run.export(export, out))
    }

    /// Writes a DRAT refutation of the default DIMACS export of a board that has no solution.
    ///
    /// ```
    /// # use flowsat::{Rules, Solver};
    /// let mut proof = Vec::new();
    /// Solver::new(Rules::NUMBERLINK).write_proof(&"A.B\n...\nB.A".parse()?, &mut proof)?;
    /// assert!(proof.ends_with(b"\n0\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`export`](Self::export), and if the board has a solution.
    pub fn write_proof(&self, board: &Board, out: impl Write) -> Result<(), ExportError> {
        self.ask(board, |run| {
            run.write_proof(&mut BufWriter::with_capacity(BUFFER, out))
        })
    }
}

pub(super) fn encoder<'a>(
    graph: &'a Graph,
    rules: Rules,
    form: CnfForm,
) -> Result<Encoder<'a>, SolveError> {
    let too_large =
        || Undecided::GaveUp("the formula would have more than 2^31 variables".to_owned());
    Ok(Encoder::new(Problem::new(graph, rules), form).ok_or_else(too_large)?)
}

impl Run<'_> {
    pub(super) fn export(&self, export: Export, out: impl Write) -> Result<(), ExportError> {
        let out = &mut BufWriter::with_capacity(BUFFER, self.budget.guard(out));
        let graph = Graph::new(self.board);
        match export {
            Export::Dimacs(form) => {
                self.write_dimacs(&encoder(&graph, self.rules, form)?, form, out)?
            }
            Export::Dlx(kind) => {
                let matrix = self.matrix(&graph, kind)?;
                if matrix.item_count() > DLX1_ITEMS {
                    let why = format!(
                        "the matrix has {} items, and DLX1 takes {DLX1_ITEMS}",
                        matrix.item_count()
                    );
                    return Err(SolveError::from(Undecided::GaveUp(why)).into());
                }
                self.write_dlx(&matrix, out)?;
            }
        }
        Ok(out.flush()?)
    }

    pub(super) fn matrix(
        &self,
        graph: &Graph,
        matrix: Option<MatrixKind>,
    ) -> Result<Matrix, SolveError> {
        let settings = &Settings {
            matrix,
            ..Settings::default()
        };
        Ok(build_matrix(&Query {
            settings,
            ..self.query(Problem::new(graph, self.rules), Goal::All)
        })?)
    }

    fn write_proof(&self, out: &mut impl Write) -> Result<(), ExportError> {
        let graph = Graph::new(self.board);
        let encoder = encoder(&graph, self.rules, CnfForm::default())?;
        if !prove(&encoder, &self.budget, out).map_err(SolveError::from)? {
            return Err(SolveError::WrongAnswer(
                "the exact formula has a model after all".to_owned(),
            )
            .into());
        }
        // varisat leaves the empty clause out when the input alone yields it.
        out.write_all(b"0\n")?;
        Ok(out.flush()?)
    }

    fn write_header(
        &self,
        mark: &str,
        format: &str,
        options: &str,
        out: &mut impl Write,
    ) -> io::Result<()> {
        writeln!(out, "{mark} flowsat {format} {VERSION}")?;
        self.board
            .to_native()
            .lines()
            .try_for_each(|line| writeln!(out, "{mark} board {line}"))?;
        writeln!(out, "{mark} rules {}", self.rules)?;
        writeln!(out, "{mark} options {options}")
    }

    fn write_dimacs(
        &self,
        encoder: &Encoder,
        form: CnfForm,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let colors = if form.colors == ColorCode::OneHot {
            "one-hot"
        } else {
            "binary"
        };
        let options = [
            (true, colors),
            (form.allow_loops, "allow_loops"),
            (form.tight, "tight"),
        ];
        self.write_header(
            "c",
            "dimacs",
            &options
                .iter()
                .filter(|option| option.0)
                .map(|option| option.1)
                .join(" "),
            out,
        )?;
        let promises = [
            (
                form.allow_loops,
                "NOT EXACT: a model may hold detached loops, so it may be no solution, and counts may be too high",
            ),
            (
                form.tight,
                "NOT EXACT: solutions with U-turns or loose corners are left out, so UNSAT decides nothing, and counts may be too low",
            ),
            (
                !form.allow_loops && !form.tight,
                "exact: the models, projected on the edges, are the solutions, one to one",
            ),
        ];
        promises
            .iter()
            .filter(|promise| promise.0)
            .try_for_each(|promise| writeln!(out, "c {}", promise.1))?;
        writeln!(
            out,
            "c places are the cells row by row, then the vertical lane of each bridge"
        )?;
        writeln!(
            out,
            "c edges go by place: east then south, or on hexagons north-east, south-east then south"
        )?;
        for block in encoder.blocks() {
            let (first, last) = (block.variables.start, block.variables.end - 1);
            writeln!(
                out,
                "c variables {first} to {last}, {} for each {}",
                block.each, block.meaning
            )?;
        }
        // The count comes before the clauses, so they are made twice rather than held.
        let mut clauses = 0u64;
        // Some tools trip over an empty clause, so it is written as a contradiction.
        let encode = |sink: &mut ClauseSink| {
            encoder.encode(&mut |clause| match clause {
                [] if encoder.variable_count() > 0 => {
                    [Lit(1), Lit(-1)].iter().try_for_each(|&unit| sink(&[unit]))
                }
                _ => sink(clause),
            })
        };
        let count = &mut |_: &[Lit]| {
            clauses += 1;
            self.budget.check_at(clauses as usize)
        };
        encode(count).map_err(io::Error::other)?;
        writeln!(out, "p cnf {} {clauses}", encoder.variable_count())?;
        writeln!(
            out,
            "c p show {}",
            (1..=encoder.edge_count()).chain([0]).format(" ")
        )?;
        let mut written = Ok(());
        // The sink's error only ends the encoding. The cause is kept here.
        let _ = encode(&mut |clause| {
            written = write_clause(out, clause);
            written
                .as_ref()
                .map_or(Err(Undecided::Cancelled), |()| Ok(()))
        });
        written
    }

    fn write_dlx(&self, matrix: &Matrix, out: &mut impl Write) -> io::Result<()> {
        self.write_header("|", "dlx", &matrix.kind.to_string(), out)?;
        let promise = match matrix.kind {
            MatrixKind::Paths => "exact: the covers are the solutions, one to one",
            MatrixKind::Tiles => {
                "NOT EXACT: a cover may hold detached loops; the covers without any are the solutions, one to one"
            }
        };
        writeln!(out, "| {promise}")?;
        for family in matrix
            .families
            .iter()
            .filter(|family| !family.items.is_empty())
        {
            writeln!(
                out,
                "| items {0}0 to {0}{1}: {2}",
                family.letter,
                family.items.len() - 1,
                family.meaning
            )?;
        }
        let names = (0..matrix.item_count() as u32)
            .map(|item| matrix.item_name(Item(item)))
            .collect_vec();
        let (primary, secondary) = names.split_at(matrix.primary_count);
        let divider = if secondary.is_empty() { "" } else { " | " };
        writeln!(out, "{}{divider}{}", primary.join(" "), secondary.join(" "))?;
        matrix.options().try_for_each(|option| {
            writeln!(
                out,
                "{}",
                option
                    .iter()
                    .map(|item| &names[item.0 as usize])
                    .format(" ")
            )
        })
    }
}
