//! From text to boards. All validation happens here, so an accepted board never upsets an engine.

mod contest;
mod directive;
mod grid;
mod level;
mod plain;
mod prose;
mod puzzlink;
mod rows;
mod sized;
mod symbols;
mod write;

use std::ops::Range;
use std::str::FromStr;

use super::ReadError;
use super::decode_text;
use super::error::Cause;
use super::text::{IndexedLines, Line, MAX_BYTES, Text};
use crate::budget::Budget;
use crate::puzzle::Board;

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
    Refused(Box<ReadError>),
}

impl Entry {
    fn read(&self, text: &Text) -> Result<Board, ReadError> {
        match self {
            Self::Grid { lines, size } => grid::read(text, lines.clone(), *size),
            Self::Level(line) => level::read(text, text.line(*line)),
            Self::Url(line) => puzzlink::read(text, text.line(*line)),
            Self::Contest(lines) => contest::read(text, &text.lines(lines.clone())?),
            Self::Refused(error) => Err(ReadError::clone(error)),
        }
    }

    fn refused(error: ReadError) -> Self {
        Self::Refused(Box::new(error))
    }
}

/// The puzzles of one file. Each is read when asked for, so a bad one does not hide the rest.
///
/// ```
/// use flowsat::Collection;
///
/// let file = Collection::read(b"3 1\nA.A\n3 1\nA.B\n", None)?;
/// assert_eq!(file.len(), 2);
/// let boards: Vec<_> = file.boards().collect();
/// assert!(boards[0].is_ok());
/// assert_eq!(boards[1].as_ref().unwrap_err().line(), Some(4));
/// # Ok::<(), flowsat::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collection {
    lines: IndexedLines,
    entries: Vec<Entry>,
}

#[expect(clippy::len_without_is_empty, reason = "a collection is never empty")]
impl Collection {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = MAX_BYTES;

    /// Finds the puzzles in a file's contents. Without a `format`, the contents decide.
    ///
    /// # Errors
    /// If the bytes are not text, or hold no puzzle.
    pub fn read(bytes: &[u8], format: Option<PuzzleFormat>) -> Result<Self, ReadError> {
        Self::read_within(bytes, format, &Budget::unlimited())
    }

    /// As [`read`](Self::read), keeping the limits of `budget`.
    ///
    /// # Errors
    /// Also if a limit is reached: see [`ReadError::limit`].
    pub fn read_within(
        bytes: &[u8],
        format: Option<PuzzleFormat>,
        budget: &Budget,
    ) -> Result<Self, ReadError> {
        let lines = IndexedLines::new(decode_text(bytes, budget)?.into_owned(), budget)?;
        let entries = lines.read(budget, |text| find_entries(text, format))?;
        Ok(Self { lines, entries })
    }

    /// Whether `text` is a puzz.link address, which is its own contents, rather than a file's name.
    pub fn is_url(text: &str) -> bool {
        puzzlink::is_url(text)
    }

    /// The number of puzzles, malformed ones included. It is at least 1.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Each puzzle in turn, or what is wrong with it.
    pub fn boards(&self) -> impl ExactSizeIterator<Item = Result<Board, ReadError>> {
        let budget = Budget::unlimited();
        (0..self.len()).map(move |index| self.board_within(index, &budget))
    }

    /// One puzzle, counting from 0, read within the limits of `budget`.
    ///
    /// # Errors
    /// If it is malformed, or a limit is reached.
    ///
    /// # Panics
    /// If `index` is not below [`len`](Self::len).
    pub fn board_within(&self, index: usize, budget: &Budget) -> Result<Board, ReadError> {
        self.lines
            .read(budget, |text| self.entries[index].read(text))
    }

    pub(crate) fn only_board(&self, budget: &Budget) -> Result<Board, ReadError> {
        match self.len() {
            1 => self.board_within(0, budget),
            count => Err(Cause::SeveralBoards(count).anywhere()),
        }
    }
}

fn find_entries(text: &Text, format: Option<PuzzleFormat>) -> Result<Vec<Entry>, ReadError> {
    let is_export = |line: Line| {
        ["p cnf ", "c flowsat ", "| flowsat "]
            .iter()
            .any(|start| line.text.starts_with(start))
    };
    if text.all().next().is_some_and(is_export) {
        return Err(Cause::Export.anywhere());
    }
    let entries = match format.unwrap_or_else(|| detect(text)) {
        PuzzleFormat::Plain => plain::split(text),
        PuzzleFormat::Sized => sized::split(text),
        PuzzleFormat::Native if sized::is_sized(text) => sized::split(text),
        PuzzleFormat::Native => plain::split(text),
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
        Collection::read(text.as_bytes(), None)?.only_board(&Budget::unlimited())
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
