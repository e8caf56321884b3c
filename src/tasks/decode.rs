//! Turns another solver's answer to an export back into paths, or explains why it cannot.

use std::io::{self, Write};

use itertools::Itertools;

use super::export::{VERSION, encoder};
use super::{Export, ExportError, Run, SolveError, Solver};
use crate::budget::{Budget, Undecided};
use crate::format::decode_output;
use crate::format::{Collection, ReadError};
use crate::graph::{EdgeSet, Graph};
use crate::puzzle::{Board, Cell, Fault, Rules, Solution};
use crate::reduce::cnf::{Lit, Reply, ReplyError, Values};
use crate::reduce::cover::{CoverError, CoverReply};
use crate::reduce::{CnfForm, ColorCode, MatrixKind};

/// Why a solver's answer gives no verdict on the board.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The export's header lacks what is named.
    #[error("the export's header is damaged: {0}")]
    Header(&'static str),
    /// The board in the export's header cannot be read.
    #[error("the board in the export's header is damaged: {0}")]
    Board(ReadError),
    /// The answer cannot be read, for the reason given.
    #[error("{0}")]
    Unreadable(String),
    /// The answer does not fit this export, for the reason given.
    #[error(
        "this answers another problem: {0}; check that the solver ran on this export, and that any flags are the export's"
    )]
    Foreign(String),
    /// The answer fits the export, but holds a loop through this cell.
    #[error(
        "this is no solution: it holds a detached loop through {0}; an export with --allow_loops or --matrix tiles admits those"
    )]
    Loop(Cell),
    /// The answer leaves out too much.
    #[error("this is no solution: {0}")]
    Incomplete(Fault),
    /// The solver gave up, its answer proves nothing, or a limit was reached here.
    #[error(transparent)]
    Solve(#[from] SolveError),
}

impl From<Undecided> for DecodeError {
    fn from(reason: Undecided) -> Self {
        Self::Solve(reason.into())
    }
}

impl From<ReplyError> for DecodeError {
    fn from(error: ReplyError) -> Self {
        if let ReplyError::Limit(reason) = error {
            reason.into()
        } else {
            Self::Unreadable(error.to_string())
        }
    }
}

impl From<CoverError> for DecodeError {
    fn from(error: CoverError) -> Self {
        match error {
            CoverError::Limit(reason) => reason.into(),
            CoverError::NotExact(..) => Self::Foreign(error.to_string()),
            _ => Self::Unreadable(error.to_string()),
        }
    }
}

impl DecodeError {
    fn of_reading(error: ReadError, otherwise: fn(ReadError) -> Self) -> Self {
        error
            .limit()
            .cloned()
            .map_or_else(|| otherwise(error), Self::from)
    }
}

fn undecided<T>(why: &str) -> Result<T, DecodeError> {
    Err(Undecided::GaveUp(why.to_owned()).into())
}

/// A file that [`Solver::export`] wrote, and what its header says of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExportedFile<'a> {
    /// The board that was exported.
    pub board: Board,
    /// The rules that it was exported under.
    pub rules: Rules,
    /// The reduction.
    pub export: Export,
    contents: &'a [u8],
}

impl<'a> ExportedFile<'a> {
    /// Reads the header of `contents`, or gives `None` if they do not start as an export does.
    ///
    /// # Errors
    /// If the header is damaged, or a limit is reached.
    pub fn read(contents: &'a [u8], budget: &Budget) -> Result<Option<Self>, DecodeError> {
        if !contents.starts_with(b"c flowsat dimacs ") && !contents.starts_with(b"| flowsat dlx ") {
            return Ok(None);
        }
        let is_comment = |line: &&[u8]| line.starts_with(b"c ") || line.starts_with(b"| ");
        let length = contents
            .split_inclusive(|&byte| byte == b'\n')
            .take_while(is_comment)
            .map(<[u8]>::len)
            .sum();
        budget.reserve(4 * length)?;
        let text = String::from_utf8_lossy(&contents[..length]);
        let comments = text
            .lines()
            .map_while(|line| line.strip_prefix("c ").or_else(|| line.strip_prefix("| ")));
        let fields = comments
            .filter_map(|comment| comment.split_once(' '))
            .into_group_map();
        let words = |key, missing| match fields.get(key) {
            Some(lines) => Ok(lines[0].split_whitespace().collect_vec()),
            None => Err(DecodeError::Header(missing)),
        };
        let (title, rules, options) = (
            words("flowsat", "no first line")?,
            words("rules", "no rules")?,
            words("options", "no options")?,
        );
        if title.get(1) != Some(&&*VERSION.to_string()) {
            return Err(DecodeError::Header(
                "its version is not one that this flowsat knows",
            ));
        }
        let export = match (title[0], options.first().copied()) {
            ("dlx", Some("paths")) => Export::Dlx(Some(MatrixKind::Paths)),
            ("dlx", Some("tiles")) => Export::Dlx(Some(MatrixKind::Tiles)),
            ("dimacs", Some(colors @ ("binary" | "one-hot"))) => Export::Dimacs(CnfForm {
                colors: if colors == "binary" {
                    ColorCode::Binary
                } else {
                    ColorCode::OneHot
                },
                allow_loops: options.contains(&"allow_loops"),
                tight: options.contains(&"tight"),
            }),
            _ => return Err(DecodeError::Header("unknown options")),
        };
        let rules = Rules::ALL
            .iter()
            .copied()
            .find(|known| known.to_string() == rules.join(" "));
        let board = fields
            .get("board")
            .ok_or(DecodeError::Header("no board"))?
            .join("\n");
        let board = Collection::read_within(board.as_bytes(), None, budget)
            .and_then(|file| file.only_board(budget));
        let board = board.map_err(|error| DecodeError::of_reading(error, DecodeError::Board))?;
        Ok(Some(Self {
            board,
            rules: rules.ok_or(DecodeError::Header("unknown rules"))?,
            export,
            contents,
        }))
    }
}

impl Solver {
    /// The solution in another solver's `answer` to this `export` of `board`, or `None` if that
    /// solver says there is none and the export leaves none out.
    ///
    /// ```
    /// use flowsat::{Board, CnfForm, DecodeError, Export, Rules, Solver};
    ///
    /// let (board, export): (Board, _) = ("A.A".parse()?, Export::Dimacs(CnfForm::default()));
    /// let solver = Solver::new(Rules::NUMBERLINK);
    /// assert_eq!(solver.decode(&board, export, "s SATISFIABLE\nv 1 2 0")?, solver.solve(&board)?);
    /// assert!(matches!(solver.decode(&board, export, "s UNKNOWN"), Err(DecodeError::Solve(_))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the answer is neither.
    pub fn decode(
        &self,
        board: &Board,
        export: Export,
        answer: impl AsRef<[u8]>,
    ) -> Result<Option<Solution>, DecodeError> {
        self.ask(board, |run| run.decode(export, answer.as_ref()))
    }

    /// As [`decode`](Self::decode), with the board, rules and reduction that `file` names.
    ///
    /// # Errors
    /// Also if the solver says there is no solution, but the file has been changed since it was exported.
    pub fn decode_file(
        &self,
        file: &ExportedFile,
        answer: impl AsRef<[u8]>,
    ) -> Result<Option<Solution>, DecodeError> {
        self.clone().rules(file.rules).ask(&file.board, |run| match run.decode(file.export, answer.as_ref())? {
            None if !run.is_unedited(file)? => {
                undecided("the file has been changed since it was exported, so this says nothing of the board")
            }
            verdict => Ok(verdict),
        })
    }
}

impl Run<'_> {
    fn decode(&self, export: Export, answer: &[u8]) -> Result<Option<Solution>, DecodeError> {
        let unreadable = |error| {
            DecodeError::of_reading(error, |error| DecodeError::Unreadable(error.to_string()))
        };
        let (answer, graph) = (
            decode_output(answer, &self.budget).map_err(unreadable)?,
            Graph::new(self.board),
        );
        let edges = match export {
            Export::Dimacs(form) => match Reply::parse(&answer, &self.budget)? {
                Reply::Model(literals) => self.edges_of_model(&graph, form, &literals)?,
                Reply::Unknown => return undecided("the solver gave no verdict"),
                Reply::Unsatisfiable if form.tight => {
                    return undecided("a tight formula leaves solutions out");
                }
                Reply::Unsatisfiable => return Ok(None),
            },
            Export::Dlx(kind) => match CoverReply::parse(&answer, &self.budget)? {
                CoverReply::Unknown => return undecided("the solver gave no verdict"),
                CoverReply::NoCover => return Ok(None),
                CoverReply::Cover(lines) => {
                    let matrix = self.matrix(&graph, kind)?;
                    matrix.decode(&graph, &matrix.cover_of(&lines, &self.budget)?)
                }
            },
        };
        let routes = edges.routes(&graph);
        let solution = graph.solution_of(&routes);
        let is_closed = |cycle: &&Vec<_>| {
            cycle
                .iter()
                .all(|&place| edges.linked(&graph, place).count() == 2)
        };
        if let Some(cycle) = edges.loops(&graph, &routes).iter().find(is_closed) {
            return Err(DecodeError::Loop(graph.cell(cycle[0])));
        }
        if let Some(fault) = self.board.check(self.rules, &solution).into_iter().next() {
            return Err(DecodeError::Incomplete(fault));
        }
        if graph.route_edges(&routes).count()
            != graph
                .edges()
                .filter(|&(edge, _)| edges.contains(edge))
                .count()
        {
            return Err(DecodeError::Foreign(
                "it uses edges that lie on no path".to_owned(),
            ));
        }
        Ok(Some(solution))
    }

    /// Whether `file` holds just what its export does, comments and spacing aside.
    fn is_unedited(&self, file: &ExportedFile) -> Result<bool, SolveError> {
        let mut comparison = WordComparison {
            expected: words(file.contents),
            line: Vec::new(),
        };
        match self.export(file.export, &mut comparison) {
            Ok(()) => Ok(comparison.expected.next().is_none()),
            Err(ExportError::Io(_)) => Ok(false),
            Err(ExportError::Limit(error)) => Err(error),
        }
    }

    /// A partial model is extended by unit propagation, and the edges still open are unused.
    fn edges_of_model(
        &self,
        graph: &Graph,
        form: CnfForm,
        literals: &[Lit],
    ) -> Result<EdgeSet, DecodeError> {
        let encoder = encoder(graph, self.rules, form)?;
        let count = encoder.variable_count();
        if let Some(stranger) = literals.iter().find(|literal| literal.variable() > count) {
            return Err(DecodeError::Foreign(format!(
                "it sets variable {}, and the formula has {count}",
                stranger.variable()
            )));
        }
        let mut clauses = encoder.clauses(50, &self.budget)?;
        literals
            .iter()
            .for_each(|&literal| clauses.push(&[literal]));
        let values = Values::forced_by(&clauses, count, &self.budget)?
            .ok_or_else(|| DecodeError::Foreign("it falsifies a clause".to_owned()))?;
        Ok(encoder.decode(|edge| values.of(edge) == Some(true)))
    }
}

fn words(export: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = export
        .split(|&byte| byte == b'\n')
        .filter(|line| !line.starts_with(b"c ") && !line.starts_with(b"|"));
    lines
        .flat_map(|line| line.split(u8::is_ascii_whitespace))
        .filter(|word| !word.is_empty())
}

/// A writer that fails at the first line whose words are not the next ones expected.
struct WordComparison<Words> {
    expected: Words,
    line: Vec<u8>,
}

impl<'a, Words: Iterator<Item = &'a [u8]>> Write for WordComparison<Words> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(part);
            if part.ends_with(b"\n") {
                if !words(&self.line).all(|word| self.expected.next() == Some(word)) {
                    return Err(io::ErrorKind::InvalidData.into());
                }
                self.line.clear();
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
