//! From text to boards. All validation happens here, so an accepted board never upsets an engine.

mod contest;
mod directive;
mod forms;
mod grid;
mod json;
mod level;
mod pairs;
mod plain;
mod prose;
mod puzzlink;
mod pzprv3;
mod rows;
mod sized;
mod symbols;
mod write;

use std::ops::Range;
use std::str::FromStr;

use super::decode_text;
use super::error::Cause;
use super::text::{IndexedLines, Line, Text, is_kept};
use super::{ReadError, Remarks, Symbols};
use crate::budget::Budget;
use crate::puzzle::Board;
use forms::Rewrite;

/// A larger file is read only as it is. Rewriting one takes this many times its size in memory.
const MOST_REWRITTEN_BYTES: usize = 32 << 20;
const REWRITING_FACTOR: usize = 64;

/// A larger file that ends in a bare row is taken as it is, which saves reading its board twice.
const SMALL_BYTES: usize = 1 << 16;

/// How many of a file's boards are tried to see whether it is in some form, and how many notes it gets.
const MOST_TRIED: usize = 4;
const MOST_NOTES: usize = 4;

/// A way of writing puzzles down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum PuzzleFormat {
    /// One row a line.
    #[cfg_attr(feature = "cli", value(alias = "grid"))]
    Plain,
    /// A line `WIDTH HEIGHT`, then the rows.
    Sized,
    /// A grid with lines for walls, holes, warps and hexes.
    Native,
    /// A Flow Free level pack: one level a line.
    #[cfg_attr(feature = "cli", value(aliases = ["level", "pack"]))]
    Levels,
    /// One puzz.link URL a line.
    #[cfg_attr(feature = "cli", value(aliases = ["puzz.link", "url"]))]
    Puzzlink,
    /// `SIZE`, `LINE_NUM` and `LINE#` lines.
    Contest,
    /// A list of rows, alone or in an object with the native form's settings. One board a line.
    Json,
    /// puzz.link's file.
    Pzprv3,
    /// A line `WIDTH HEIGHT`, then each pair's rows and columns. It is read only if it is named.
    Pairs,
}

impl PuzzleFormat {
    /// Every format.
    pub const ALL: &[Self] = &[
        Self::Plain,
        Self::Sized,
        Self::Native,
        Self::Levels,
        Self::Puzzlink,
        Self::Contest,
        Self::Json,
        Self::Pzprv3,
        Self::Pairs,
    ];
}

/// Where one puzzle stands in the text, and how to read it.
#[derive(Clone, Debug)]
enum Entry {
    Grid {
        lines: Range<usize>,
        size: Option<sized::Size>,
    },
    Level(usize),
    Url(usize),
    Contest(Range<usize>),
    Pzprv3,
    Pairs,
    Refused(Box<ReadError>),
}

impl Entry {
    fn read(&self, text: &Text) -> Result<Board, ReadError> {
        match self {
            Self::Grid { lines, size } => grid::read(text, lines.clone(), *size),
            Self::Level(line) => level::read(text, text.line(*line)),
            Self::Url(line) => puzzlink::read(text, text.line(*line)),
            Self::Contest(lines) => contest::read(text, &text.lines(lines.clone())?),
            Self::Pzprv3 => pzprv3::read(text, text.content()),
            Self::Pairs => pairs::read(text, &text.lines(0..text.len())?),
            Self::Refused(error) => Err(ReadError::clone(error)),
        }
    }

    fn refused(error: ReadError) -> Self {
        Self::Refused(Box::new(error))
    }
}

/// The puzzles in a text. Each is read when asked for, so a bad one does not hide the rest.
#[derive(Clone, Debug)]
pub(crate) struct PuzzleFile {
    lines: IndexedLines,
    entries: Vec<Entry>,
    /// What was assumed about the whole file, or left aside.
    notes: Vec<String>,
    /// What the file was before it was rewritten, if its lines are no longer those that the user sees.
    form: Option<&'static str>,
}

impl PuzzleFile {
    pub fn read(
        bytes: &[u8],
        format: Option<PuzzleFormat>,
        symbols: Symbols,
        budget: &Budget,
    ) -> Result<Self, ReadError> {
        let lines = IndexedLines::new(decode_text(bytes, budget)?.into_owned(), symbols, budget)?;
        let (entries, format) = lines.read(budget, |text| {
            let format = format.unwrap_or_else(|| detect(text));
            Ok((find_entries(text, format)?, format))
        })?;
        let as_it_is = Self::of(lines, entries, budget)?;
        let content = as_it_is.lines.content();
        let is_a_grid = matches!(
            format,
            PuzzleFormat::Plain | PuzzleFormat::Sized | PuzzleFormat::Native | PuzzleFormat::Json
        );
        // Many boards, or a large one, that read as they are cannot be so by chance.
        let is_large = content.len() > SMALL_BYTES && symbols.empty != Some(' ');
        let is_bare = || {
            content
                .trim_end()
                .rsplit_once('\n')
                .is_some_and(|(_, last)| {
                    !last.contains([' ', '\t', ',', ';', '|', ']', '}', ')', '>'])
                })
        };
        let is_sound = || {
            (is_large && is_bare())
                || ((is_large || as_it_is.len() > 1) && as_it_is.board(0, budget).is_ok())
        };
        if !is_a_grid || content.len() > MOST_REWRITTEN_BYTES || is_sound() {
            return Ok(as_it_is);
        }
        budget.reserve(content.len() * REWRITING_FACTOR)?;
        let (rewrites, unknown) = forms::rewrites(content, symbols);
        let reads = |file: &Self| {
            (0..file.len().min(MOST_TRIED)).any(|index| file.board(index, budget).is_ok())
        };
        let is_readable = (rewrites.is_empty() && unknown.is_none())
            || (format != PuzzleFormat::Json && as_it_is.board(0, budget).is_ok());
        for rewrite in rewrites
            .iter()
            .filter(|rewrite| rewrite.comes_first || !is_readable)
        {
            let file = Self::rewritten(rewrite, symbols, budget)?;
            let has_its_colors = |colors| {
                file.board(0, budget)
                    .is_ok_and(|(board, _)| board.colors().len() as u64 == colors)
            };
            let is_one_board = !rewrite.is_sized || file.len() == 1;
            if (is_one_board && reads(&file) && rewrite.colors.is_none_or(has_its_colors))
                || (rewrite.form.is_some() && !reads(&as_it_is))
            {
                return Ok(file);
            }
        }
        match unknown.filter(|_| !is_readable) {
            Some(cause) => Err(cause.anywhere()),
            None => Ok(as_it_is),
        }
    }

    fn of(lines: IndexedLines, entries: Vec<Entry>, budget: &Budget) -> Result<Self, ReadError> {
        let may_state = lines.content().contains([':', '=']);
        let notes = lines.read(budget, |text| {
            Ok(text
                .all()
                .take_while(|_| may_state)
                .filter_map(directive::dropped_statement)
                .take(MOST_NOTES)
                .collect())
        })?;
        Ok(Self {
            lines,
            entries,
            notes,
            form: None,
        })
    }

    fn rewritten(rewrite: &Rewrite, symbols: Symbols, budget: &Budget) -> Result<Self, ReadError> {
        let lines = IndexedLines::new(rewrite.boards.concat(), symbols, budget)?;
        let entries = lines.read(budget, |text| {
            let mut end = 0;
            let entry = |board: &String| {
                let start = end;
                end += board
                    .split(['\r', '\n'])
                    .filter(|line| is_kept(line))
                    .count();
                Entry::Grid {
                    lines: start..end.min(text.len()),
                    size: None,
                }
            };
            Ok(if rewrite.is_sized {
                sized::split(text)
            } else {
                rewrite.boards.iter().map(entry).collect()
            })
        })?;
        let mut file = Self::of(lines, entries, budget)?;
        file.notes.extend(rewrite.note.clone());
        Ok(Self {
            form: rewrite.form,
            ..file
        })
    }

    pub fn is_url(text: &str) -> bool {
        puzzlink::is_url(text)
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn board(&self, index: usize, budget: &Budget) -> Result<(Board, Remarks), ReadError> {
        let entry = self.entries.get(index).ok_or(Cause::NoBoard.anywhere())?;
        match (
            self.lines
                .read(budget, |text| Ok((entry.read(text)?, text.remarks()))),
            self.form,
        ) {
            (Ok((board, remarks)), _) => Ok((
                board,
                Remarks {
                    notes: [&self.notes[..], &remarks.notes].concat(),
                    ..remarks
                },
            )),
            (Err(error), Some(form)) if error.limit().is_none() => Err(ReadError::described(
                format!("as {form}, written out with one row a line: {error}"),
            )),
            (Err(error), _) => Err(error),
        }
    }

    /// The one puzzle in `text`.
    pub fn only_board(text: &str, budget: &Budget) -> Result<Board, ReadError> {
        let file = Self::read(text.as_bytes(), None, Symbols::default(), budget)?;
        match file.len() {
            1 => file.board(0, budget).map(|(board, _)| board),
            count => Err(Cause::SeveralBoards(count).anywhere()),
        }
    }
}

fn find_entries(text: &Text, format: PuzzleFormat) -> Result<Vec<Entry>, ReadError> {
    let is_export = |line: Line| {
        ["p cnf ", "c flowsat ", "| flowsat "]
            .iter()
            .any(|start| line.text.starts_with(start))
    };
    if text.all().next().is_some_and(is_export) {
        return Err(Cause::Export.anywhere());
    }
    let entries = match format {
        PuzzleFormat::Plain => plain::split(text),
        PuzzleFormat::Sized => sized::split(text),
        PuzzleFormat::Native if sized::is_sized(text) => sized::split(text),
        PuzzleFormat::Native | PuzzleFormat::Json => plain::split(text),
        PuzzleFormat::Pzprv3 => vec![Entry::Pzprv3],
        PuzzleFormat::Pairs => vec![Entry::Pairs],
        PuzzleFormat::Levels => one_a_line(text, level::is_level, Entry::Level),
        PuzzleFormat::Puzzlink => one_a_line(text, puzzlink::is_url, Entry::Url),
        PuzzleFormat::Contest => contest::split(text),
    };
    if entries.is_empty() {
        Err(Cause::NoBoard.anywhere())
    } else {
        Ok(entries)
    }
}

/// Reads text that holds exactly one puzzle, in any format.
impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        PuzzleFile::only_board(text, &Budget::unlimited())
    }
}

fn detect(text: &Text) -> PuzzleFormat {
    for line in text
        .all()
        .map(|line| line.text.trim())
        .filter(|line| !line.starts_with('#'))
    {
        if puzzlink::is_url(line) {
            return PuzzleFormat::Puzzlink;
        } else if line.starts_with(super::pzprv3::OPENING) {
            return PuzzleFormat::Pzprv3;
        } else if level::is_level(line) {
            return PuzzleFormat::Levels;
        } else if contest::is_header(line) {
            return PuzzleFormat::Contest;
        } else if !prose::is_sentence(line) {
            break;
        }
    }
    PuzzleFormat::Native
}

fn one_a_line(text: &Text, is_puzzle: fn(&str) -> bool, entry: fn(usize) -> Entry) -> Vec<Entry> {
    let is_remark = |line: Line| {
        let line = line.text.trim();
        line.is_empty() || line.starts_with('#') || (!is_puzzle(line) && prose::is_sentence(line))
    };
    text.indices(0..text.len())
        .filter(|&index| !is_remark(text.line(index)))
        .map(entry)
        .collect()
}
