//! Turns another solver's answer to an export back into paths, or explains why it cannot.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::export::{VERSION, encoder};
use super::{Export, Run, SolveError};
use crate::engine::Undecided;
use crate::puzzle::{Board, Cell, EdgeSet, Fault, Graph, Rules, Solution};
use crate::read::ReadError;
use crate::reduce::cnf::{Clauses, Lit, Reply, ReplyError, Values};
use crate::reduce::cover::{Item, Matrix};
use crate::reduce::{CnfForm, ColorCode, MatrixKind};

#[derive(Debug, thiserror::Error)]
pub(crate) enum DecodeError {
    #[error("the export's header is damaged: {0}")]
    Header(&'static str),
    #[error("the board in the export's header is damaged: {0}")]
    Board(#[from] ReadError),
    #[error(transparent)]
    Reply(#[from] ReplyError),
    #[error("line {0}: {1:?} is not an option of this matrix; give the rule flags and options of the export")]
    UnknownOption(usize, String),
    #[error(
        "this answers another problem: {0}; check that the solver ran on this export, and that any flags are the export's"
    )]
    Foreign(String),
    #[error(
        "this is no solution: it holds a detached loop through {0}; an export with --allow_loops or --matrix tiles admits those"
    )]
    Loop(Cell),
    #[error("this is no solution: {0}")]
    Incomplete(Fault),
    #[error(transparent)]
    Solve(#[from] SolveError),
}

/// What an export says of itself.
pub(crate) struct Header {
    pub board: Board,
    pub rules: Rules,
    pub export: Export,
}

impl Header {
    pub fn is_at_start_of(bytes: &[u8]) -> bool {
        bytes.starts_with(b"c flowsat dimacs ") || bytes.starts_with(b"| flowsat dlx ")
    }

    pub fn read(text: &str) -> Result<Self, DecodeError> {
        let comments = text.lines().map_while(|line| line.strip_prefix("c ").or_else(|| line.strip_prefix("| ")));
        let fields = comments.filter_map(|comment| comment.split_once(' ')).into_group_map();
        let words = |key, missing| match fields.get(key) {
            Some(lines) => Ok(lines[0].split_whitespace().collect_vec()),
            None => Err(DecodeError::Header(missing)),
        };
        let (title, rules, options) =
            (words("flowsat", "no first line")?, words("rules", "no rules")?, words("options", "no options")?);
        if title.get(1) != Some(&&*VERSION.to_string()) {
            return Err(DecodeError::Header("its version is not one that this flowsat knows"));
        }
        let export = match (title[0], options.first().copied()) {
            ("dlx", Some("paths")) => Export::Dlx(Some(MatrixKind::Paths)),
            ("dlx", Some("tiles")) => Export::Dlx(Some(MatrixKind::Tiles)),
            ("dimacs", Some(colors @ ("binary" | "one-hot"))) => Export::Dimacs(CnfForm {
                colors: if colors == "binary" { ColorCode::Binary } else { ColorCode::OneHot },
                allow_loops: options.contains(&"allow_loops"),
                tight: options.contains(&"tight"),
            }),
            _ => return Err(DecodeError::Header("unknown options")),
        };
        let rules = Rules::ALL.into_iter().find(|known| known.to_string() == rules.join(" "));
        let board = fields.get("board").ok_or(DecodeError::Header("no board"))?.join("\n").parse()?;
        Ok(Self { board, rules: rules.ok_or(DecodeError::Header("unknown rules"))?, export })
    }
}

impl Run<'_> {
    /// The solution in `answer`, or none if the answer proves that there is none.
    pub fn decode(&self, export: Export, answer: &str) -> Result<Option<Solution>, DecodeError> {
        let graph = Graph::new(self.board);
        let undecided = |why: &str| Err(SolveError::from(Undecided::GaveUp(why.to_owned())).into());
        let edges = match export {
            Export::Dimacs(form) => match Reply::parse(answer)? {
                Reply::Model(literals) => self.edges_of_model(&graph, form, &literals)?,
                Reply::Unknown => return undecided("the solver gave no verdict"),
                Reply::Unsatisfiable if form.tight => return undecided("a tight formula leaves solutions out"),
                Reply::Unsatisfiable => return Ok(None),
            },
            Export::Dlx(_) if answer.contains("Altogether 0 solutions") => return Ok(None),
            Export::Dlx(kind) => {
                let matrix = self.matrix(&graph, kind)?;
                matrix.decode(&graph, &exact_cover(&matrix, answer)?)
            }
        };
        let routes = edges.routes(&graph);
        let solution = Solution::from_routes(&graph, &routes);
        let is_closed = |cycle: &&Vec<_>| cycle.iter().all(|&place| edges.linked(&graph, place).count() == 2);
        if let Some(cycle) = edges.loops(&graph, &routes).iter().find(is_closed) {
            return Err(DecodeError::Loop(graph.cell(cycle[0])));
        }
        if let Some(fault) = self.board.check(self.rules, &solution).into_iter().next() {
            return Err(DecodeError::Incomplete(fault));
        }
        if graph.route_edges(&routes).count() != graph.edges().filter(|&(edge, _)| edges.contains(edge)).count() {
            return Err(DecodeError::Foreign("it uses edges that lie on no path".to_owned()));
        }
        Ok(Some(solution))
    }

    /// Whether `file` holds just what this export does, comments and spacing aside.
    pub fn is_unedited(&self, export: Export, file: &[u8]) -> bool {
        fn words(file: &[u8]) -> impl Iterator<Item = &[u8]> {
            let lines =
                file.split(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"c ") && !line.starts_with(b"|"));
            lines.flat_map(|line| line.split(u8::is_ascii_whitespace)).filter(|word| !word.is_empty())
        }
        let mut original = Vec::new();
        self.export(export, &mut original).is_ok() && words(&original).eq(words(file))
    }

    /// A partial model is extended by unit propagation, and the edges still open are unused.
    fn edges_of_model(&self, graph: &Graph, form: CnfForm, literals: &[Lit]) -> Result<EdgeSet, DecodeError> {
        let encoder = encoder(graph, self.rules, form)?;
        let count = encoder.variable_count();
        if let Some(stranger) = literals.iter().find(|literal| literal.variable() > count) {
            return Err(DecodeError::Foreign(format!(
                "it sets variable {}, and the formula has {count}",
                stranger.variable()
            )));
        }
        self.budget.reserve(encoder.estimated_clauses() * 40).map_err(SolveError::from)?;
        let mut clauses = Clauses::default();
        encoder.encode(&mut |clause| clauses.push(clause));
        literals.iter().for_each(|&literal| clauses.push(&[literal]));
        let values = Values::forced_by(&clauses, count)
            .ok_or_else(|| DecodeError::Foreign("it falsifies a clause".to_owned()))?;
        Ok(encoder.decode(|edge| values.of(edge) == Some(true)))
    }
}

/// The options of the first cover in `answer`: numbers from 1, or lines of items in any order.
fn exact_cover(matrix: &Matrix, answer: &str) -> Result<Vec<usize>, DecodeError> {
    let items: FxHashMap<String, Item> =
        (0..matrix.item_count() as u32).map(|item| (matrix.item_name(Item(item)), Item(item))).collect();
    let options: FxHashMap<Vec<Item>, usize> =
        matrix.options().map(|option| option.iter().copied().sorted().collect()).zip(0..).collect();
    let mut chosen = Vec::new();
    for (number, line) in (1..).zip(answer.lines().map(str::trim)) {
        // DLX1 heads each cover with `1:`, ends each option with `(1 of 3)`, and adds a summary.
        if line.ends_with(':') && !chosen.is_empty() {
            break;
        } else if line.ends_with(':') || line.starts_with(['|', '(']) || line.starts_with("Altogether") {
            continue;
        }
        let words = line.split('(').next().unwrap_or(line).split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let by_number =
            |word: &str| word.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < matrix.option_count());
        let by_items = || {
            let named: Option<Vec<Item>> = words.clone().map(|word| items.get(word).copied()).sorted().collect();
            Some(vec![*options.get(&named?)?])
        };
        let found = words.clone().map(by_number).collect::<Option<Vec<_>>>().or_else(by_items);
        chosen.extend(found.ok_or_else(|| DecodeError::UnknownOption(number, line.chars().take(40).collect()))?);
    }
    let mut times = vec![0u32; matrix.item_count()];
    chosen.iter().flat_map(|&option| matrix.option(option)).for_each(|item| times[item.0 as usize] += 1);
    match (0..).zip(times).find(|&(item, times)| times > 1 || (times == 0 && (item as usize) < matrix.primary_count)) {
        Some((item, times)) => {
            Err(DecodeError::Foreign(format!("it covers item {} {times} times", matrix.item_name(Item(item)))))
        }
        None => Ok(chosen),
    }
}
