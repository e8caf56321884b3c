//! The comments from which an export can be made again: their writer and their reader.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, Write};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cube, DecodeError, Export, Formula, Reduction};
use crate::budget::Budget;
use crate::format::PuzzleFile;
use crate::graph::{EdgeSet, Graph};
use crate::puzzle::{Board, Rules, Solution};
use crate::reduce::cnf::{Encoder, Lit};
use crate::reduce::{CnfForm, ColorCode, MatrixKind};
use crate::solve::Run;
use crate::sorting::InOrder;

/// A file has the lowest version whose readers understand it. Each adds to the one before, and
/// renumbers nothing. A stored export must decode in every later release.
const VERSIONS: [&str; 3] = ["1", "2", "3"];

/// The longest text in a comment. Some proof checkers read a line into a fixed buffer.
const LINE: usize = 960;

/// Writes `items` on as many comment lines as they need, each between `key` and `end`.
pub(super) fn write_list(
    out: &mut impl Write,
    key: &str,
    items: impl IntoIterator<Item = impl Display>,
    end: &str,
) -> io::Result<()> {
    let mut line = String::new();
    for item in items {
        if line.len() > LINE {
            writeln!(out, "c {key}{}{end}", std::mem::take(&mut line))?;
        }
        line += &format!(" {item}");
    }
    writeln!(out, "c {key}{line}{end}")
}

/// A line in pieces that are short enough, none of which ends in a space that an editor might drop.
fn pieces(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = (0..=LINE.min(line.len())).rfind(|&end| line.is_char_boundary(end))?;
        let piece;
        (piece, line) = line.split_at(line[..end].trim_end().len());
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

impl Run<'_> {
    fn write_header(
        &self,
        mark: char,
        format: &str,
        options: &str,
        version: usize,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let board = self.board.to_native(None);
        let version = version.max(1 + usize::from(board.lines().any(|line| line.len() > LINE)));
        writeln!(out, "{mark} flowsat {format} {version}")?;
        for (index, piece) in board.lines().flat_map(|line| pieces(line).enumerate()) {
            let key = if index > 0 { "board+" } else { "board" };
            writeln!(out, "{mark} {key} {piece}")?;
        }
        writeln!(out, "{mark} rules {}\n{mark} options {options}", self.rules)
    }

    pub(super) fn write_dlx_header(
        &self,
        kind: MatrixKind,
        has_shades: bool,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let options = if has_shades {
            "colored-tiles".to_owned()
        } else {
            kind.to_string()
        };
        self.write_header('|', "dlx", &options, 1 + usize::from(has_shades), out)
    }

    pub(super) fn write_dimacs_header(
        &self,
        formula: &Formula,
        encoder: &Encoder,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let form = formula.form;
        let is_one_hot = form.colors == ColorCode::OneHot;
        let options = [
            (true, if is_one_hot { "one-hot" } else { "binary" }),
            (form.deciding, "deciding"),
            (form.allow_loops && !form.deciding, "allow_loops"),
            (form.tight && !form.deciding, "tight"),
            (form.unguided && !form.deciding, "unguided"),
            (formula.is_guided() && !form.deciding, "guided"),
            (formula.without_cover, "without_cover"),
        ];
        let is_new = formula.is_guided()
            || formula.without_cover
            || formula.cube.is_some()
            || !formula.excluded.is_empty();
        let mut chosen = options
            .iter()
            .filter_map(|&(applies, word)| applies.then_some(word));
        let (format, version) = match formula {
            Formula { shortest: true, .. } => ("wcnf", 3),
            Formula { cases: Some(_), .. } => ("icnf", 3),
            _ if form.deciding => ("dimacs", 3),
            _ => ("dimacs", 1 + usize::from(is_new)),
        };
        self.write_header('c', format, &chosen.join(" "), version, out)?;
        for clause in &encoder.demands[..formula.excluded.len()] {
            let variables = clause.iter().map(|literal| literal.variable());
            write_list(out, "exclude", variables.in_order().chain([0]), "")?;
        }
        if let Some(cube) = &formula.cube {
            writeln!(out, "c cube {} {}", cube.number, cube.count)?;
            let literals = cube.assumed.iter().map(|literal| literal.0);
            write_list(out, "assume", literals.chain([0]), "")?;
        }
        Ok(())
    }
}

/// A file that [`Solver::export`](crate::Solver::export) wrote, and what its header says of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExportedFile<'a> {
    /// The board that was exported.
    pub board: Board,
    /// The rules that it was exported under.
    pub rules: Rules,
    /// The reduction.
    pub export: Export,
    /// The solutions that it leaves out. That it has no model then means that there is no other.
    pub excluded: Vec<Solution>,
    pub(crate) reduction: Reduction,
    pub(crate) contents: Option<Cow<'a, [u8]>>,
}

/// The words after each key, from all its lines.
struct Fields<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl Fields<'_> {
    fn words(&self, key: &str) -> &[&str] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    fn numbers<T: std::str::FromStr>(&self, key: &str) -> Result<Vec<T>, DecodeError> {
        self.words(key)
            .iter()
            .map(|word| {
                word.parse()
                    .map_err(|_| DecodeError::Header("a number is not one"))
            })
            .collect()
    }

    fn excluded(&self, board: &Board, rules: Rules) -> Result<Vec<Solution>, DecodeError> {
        let numbers: Vec<usize> = self.numbers("exclude")?;
        let solution = |variables: &[usize]| {
            let graph = Graph::new(board);
            let used = variables.iter().collect::<FxHashSet<_>>();
            let edges = (1..)
                .zip(graph.edges())
                .filter(|(variable, _)| used.contains(variable))
                .map(|(_, (edge, _))| edge);
            Some(graph.solution_of(&EdgeSet::new(&graph, edges).routes(&graph)))
                .filter(|solution| board.check(rules, solution).is_empty())
        };
        numbers
            .split_inclusive(|&number| number == 0)
            .map(solution)
            .collect::<Option<_>>()
            .ok_or(DecodeError::Header("what it excludes is no solution"))
    }

    fn cube(&self, board: &Board) -> Result<Option<Cube>, DecodeError> {
        let (place, assumed): (_, Vec<i32>) = (self.numbers("cube")?, self.numbers("assume")?);
        let is_an_edge = |literal: &i32| {
            (1..=Graph::new(board).edges().count()).contains(&(literal.unsigned_abs() as usize))
        };
        match (&place[..], assumed.split_last()) {
            ([], None) => Ok(None),
            (&[number, count], Some((0, assumed)))
                if assumed
                    .iter()
                    .minmax_by_key(|literal| literal.unsigned_abs())
                    .into_option()
                    .is_none_or(|(least, most)| is_an_edge(least) && is_an_edge(most)) =>
            {
                Ok(Some(Cube {
                    number,
                    count,
                    assumed: assumed.iter().copied().map(Lit).collect(),
                }))
            }
            _ => Err(DecodeError::Header("its cube is malformed")),
        }
    }
}

/// The cubes of an iCNF file. A word that is no literal makes the file differ from its export.
fn cases_in(contents: &[u8]) -> Vec<Vec<Lit>> {
    let lines = contents.split(|&byte| byte == b'\n');
    let literals = |line: &[u8]| {
        let line = String::from_utf8_lossy(line);
        let numbers = line.split_whitespace().filter_map(|word| word.parse().ok());
        numbers
            .filter(|number| ![0, i32::MIN].contains(number))
            .map(Lit)
            .collect()
    };
    lines
        .filter_map(|line| line.strip_prefix(b"a "))
        .map(literals)
        .collect()
}

impl<'a> ExportedFile<'a> {
    /// Reads the header of `contents`, or gives `None` if they do not start as an export does.
    ///
    /// # Errors
    /// If the header is damaged, or a limit is reached.
    pub fn read(contents: &'a [u8], budget: &Budget) -> Result<Option<Self>, DecodeError> {
        let contents = match encoding_rs::UTF_8.decode(contents).0 {
            Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
            Cow::Owned(text) => Cow::Owned(text.into_bytes()),
        };
        let titles = [
            "c flowsat dimacs ",
            "c flowsat wcnf ",
            "c flowsat icnf ",
            "| flowsat dlx ",
        ];
        if !titles
            .iter()
            .any(|title| contents.starts_with(title.as_bytes()))
        {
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
        let (mut board, mut fields) = (String::new(), Fields(FxHashMap::default()));
        for (key, rest) in text
            .lines()
            .filter_map(|line| line.get(2..)?.split_once(' '))
        {
            let words = rest.split_whitespace();
            match key {
                "board" => board.extend(["\n", rest]),
                "board+" => board += rest,
                "exclude" | "assume" => fields.0.entry(key).or_default().extend(words),
                _ => _ = fields.0.entry(key).or_insert_with(|| words.collect()),
            }
        }
        let (title, options) = (fields.words("flowsat"), fields.words("options"));
        if !title
            .get(1)
            .is_some_and(|version| VERSIONS.contains(version))
        {
            return Err(DecodeError::Header(
                "its version is not one that this flowsat knows",
            ));
        }
        let deciding = options.contains(&"deciding");
        let form = CnfForm {
            colors: if options.contains(&"one-hot") {
                ColorCode::OneHot
            } else {
                ColorCode::Binary
            },
            allow_loops: options.contains(&"allow_loops"),
            tight: options.contains(&"tight"),
            unguided: options.contains(&"unguided"),
            deciding,
        };
        let export = match (title[0], options.first().copied()) {
            ("dlx", Some("paths")) => Export::Dlx(Some(MatrixKind::Paths)),
            ("dlx", Some("tiles")) => Export::Dlx(Some(MatrixKind::Tiles)),
            ("dlx", Some("colored-tiles")) => Export::Dlx2,
            ("wcnf", Some("binary" | "one-hot")) if deciding => Export::Wcnf(form.colors),
            ("dimacs" | "wcnf" | "icnf", Some("binary" | "one-hot")) => Export::Dimacs(form),
            _ => return Err(DecodeError::Header("no options that it knows")),
        };
        let rules = Rules::ALL
            .iter()
            .copied()
            .find(|known| known.to_string() == fields.words("rules").join(" "));
        let rules = rules.ok_or(DecodeError::Header("no rules that it knows"))?;
        let board = board
            .strip_prefix('\n')
            .ok_or(DecodeError::Header("no board"))?;
        let board = PuzzleFile::only_board(board, budget);
        let board = board.map_err(|error| DecodeError::of_reading(error, DecodeError::Board))?;
        let (mut reduction, excluded) = (Reduction::from(export), fields.excluded(&board, rules)?);
        if let Reduction::Cnf(formula) = &mut reduction {
            // Version 1 had no guidance, and no word for that.
            formula.form.unguided = !deciding && !options.contains(&"guided");
            formula.shortest = title[0] == "wcnf";
            formula.cases = (title[0] == "icnf").then(|| cases_in(&contents));
            formula.without_cover = options.contains(&"without_cover");
            (formula.excluded, formula.cube) = (excluded.clone(), fields.cube(&board)?);
        }
        Ok(Some(Self {
            board,
            rules,
            export,
            excluded,
            reduction,
            contents: Some(contents),
        }))
    }

    /// For a file that is not at hand, and is taken to be as it was written.
    pub fn of(board: &Board, rules: Rules, export: Export) -> Self {
        Self {
            board: board.clone(),
            rules,
            export,
            excluded: Vec::new(),
            reduction: export.into(),
            contents: None,
        }
    }
}
