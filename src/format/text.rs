//! From bytes to numbered lines, whatever the encoding and the line endings.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use super::error::{Cause, Position};
use super::{ReadError, Symbols};
use crate::budget::{Budget, Undecided};
use crate::puzzle::{MAX_CELLS, PartialBoard, Tile};

pub(crate) const MAX_BYTES: usize = 256 << 20;

/// Decodes a file, and refuses one that is not text.
pub(crate) fn decode_text<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Cow<'a, str>, ReadError> {
    refuse_binary(decode(bytes, budget)?)
}

/// Decodes what a program printed, leaving out the escapes that colour a terminal.
pub(crate) fn decode_output<'a>(
    bytes: &'a [u8],
    budget: &Budget,
) -> Result<Cow<'a, str>, ReadError> {
    if bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"<svg ") {
        return Err(Cause::Picture.anywhere());
    }
    let text = decode(bytes, budget)?;
    let Some((plain, escaped)) = text.split_once("\x1b[") else {
        return refuse_binary(text);
    };
    fn after_escape(part: &str) -> &str {
        part.split_once(|last| ('@'..='~').contains(&last))
            .map_or("", |(_, rest)| rest)
    }
    refuse_binary(itertools::chain([plain], escaped.split("\x1b[").map(after_escape)).collect())
}

fn refuse_binary(text: Cow<str>) -> Result<Cow<str>, ReadError> {
    let is_binary = |byte: u8| byte == 0x7F || (byte < b' ' && !byte.is_ascii_whitespace());
    let has_binary = text
        .bytes()
        .fold(false, |found, byte| found | is_binary(byte));
    if has_binary {
        Err(Cause::NotText.anywhere())
    } else {
        Ok(text)
    }
}

/// Decodes UTF-8, UTF-16 of either byte order, or failing those, Latin-1.
fn decode<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Cow<'a, str>, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(Cause::FileTooLarge.anywhere());
    }
    // The caller keeps one copy, and a change of encoding makes more on the way.
    budget.reserve(bytes.len() * if bytes.is_ascii() { 1 } else { 3 })?;
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => utf16(bytes, u16::from_le_bytes)?.into(),
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => utf16(bytes, u16::from_be_bytes)?.into(),
        _ => str::from_utf8(bytes).map_or_else(
            |_| bytes.iter().copied().map(char::from).collect(),
            Cow::from,
        ),
    };
    // Joined files carry byte-order marks in the middle, and DOS editors end with Ctrl-Z.
    let invisible = ['\u{feff}', '\u{200b}'];
    Ok(if !text.is_ascii() || text.ends_with('\x1a') {
        text.trim_end_matches('\x1a').replace(invisible, "").into()
    } else {
        text
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ReadError> {
    let (pairs, rest) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok()
        .filter(|_| rest.is_empty())
        .ok_or(Cause::NotText.anywhere())
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn start(self) -> Position {
        self.position_of(self.text.trim_start())
    }

    /// Where `part`, a slice of this line, begins.
    pub fn position_of(self, part: &str) -> Position {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        let before = self.text.get(..offset).unwrap_or_default();
        Position {
            line: self.number,
            column: before.chars().count() + 1,
        }
    }

    pub fn error(self, part: &str, cause: impl Into<Cause>) -> ReadError {
        cause.into().at(self.position_of(part))
    }

    /// Reads `part` as a whole number. One too large to hold is as good as the largest.
    pub fn number(self, part: &str, what: &'static str) -> Result<u64, ReadError> {
        whole_number(part).ok_or_else(|| self.error(part, Cause::Expected(what)))
    }
}

pub(super) fn whole_number(text: &str) -> Option<u64> {
    let digits = text.trim();
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u64::MAX))
}

/// A line of tabs is not blank: it can be a row of empty cells.
pub(super) fn is_kept(line: &str) -> bool {
    line.chars().any(|c| c == '\t' || !c.is_whitespace())
}

/// The lines of a file that are not blank.
#[derive(Clone, Debug)]
pub(super) struct IndexedLines {
    content: String,
    /// Line number, start and end.
    spans: Vec<[u32; 3]>,
    symbols: Symbols,
}

impl IndexedLines {
    pub fn new(content: String, symbols: Symbols, budget: &Budget) -> Result<Self, Undecided> {
        let bytes = content.as_bytes();
        let mut spans = Vec::new();
        let (mut start, mut number) = (0, 1);
        while start < bytes.len() {
            budget.check_at(number as usize)?;
            let length = bytes[start..]
                .iter()
                .position(|&byte| byte == b'\n' || byte == b'\r');
            let end = length.map_or(bytes.len(), |length| start + length);
            if is_kept(&content[start..end]) {
                spans.push([number, start as u32, end as u32]);
            }
            start = end
                + if bytes[end..].starts_with(b"\r\n") {
                    2
                } else {
                    1
                };
            number += 1;
        }
        Ok(Self {
            content,
            spans,
            symbols,
        })
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    /// Gives the lines to `read`. If the budget ends meanwhile, whatever it made of them is void.
    pub fn read<T>(
        &self,
        budget: &Budget,
        read: impl FnOnce(&Text) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        let text = Text {
            lines: self,
            budget,
            stopped: OnceCell::new(),
            remarks: RefCell::default(),
        };
        let result = read(&text);
        text.stopped
            .into_inner()
            .map_or(result, |reason| Err(reason.into()))
    }
}

/// Lines under a budget. Readers try several readings and swallow their errors, so a limit is
/// remembered here, and from then on every pass over the lines ends at once.
pub(super) struct Text<'a> {
    lines: &'a IndexedLines,
    budget: &'a Budget,
    stopped: OnceCell<Undecided>,
    remarks: RefCell<Remarks>,
}

/// What a reader has to say besides the board.
#[derive(Clone, Debug, Default)]
pub(crate) struct Remarks {
    /// What it assumed, or left aside.
    pub notes: Vec<String>,
    /// Whether the puzzle says that every cell is used.
    pub states_cover: bool,
}

impl<'a> Text<'a> {
    pub fn content(&self) -> &'a str {
        &self.lines.content
    }

    pub fn symbols(&self) -> Symbols {
        self.lines.symbols
    }

    /// Only for a reading that has succeeded.
    pub fn note(&self, note: impl Into<String>) {
        self.remarks.borrow_mut().notes.push(note.into());
    }

    pub fn state_cover(&self) {
        self.remarks.borrow_mut().states_cover = true;
    }

    pub fn remarks(&self) -> Remarks {
        self.remarks.take()
    }

    pub fn len(&self) -> usize {
        self.lines.spans.len()
    }

    pub fn line(&self, index: usize) -> Line<'a> {
        let [number, start, end] = self.lines.spans[index].map(|value| value as usize);
        Line {
            number,
            text: &self.lines.content[start..end],
        }
    }

    /// The indices of `range`, for as long as the budget lasts.
    pub fn indices(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        range.take_while(|&index| self.keep(self.budget.check_at(index)).is_ok())
    }

    pub fn all(&self) -> impl Iterator<Item = Line<'a>> {
        self.indices(0..self.len()).map(|index| self.line(index))
    }

    /// The lines of one board, if there is room to read them.
    pub fn lines(&self, range: Range<usize>) -> Result<Vec<Line<'a>>, ReadError> {
        // A line stands in four lists, and a character is a symbol and perhaps a cell.
        const LINE_BYTES: usize = 4 * size_of::<Line>();
        const CHARACTER_BYTES: usize = 18;
        let characters: usize = range.clone().map(|index| self.line(index).text.len()).sum();
        self.reserve(
            range.len() * LINE_BYTES + characters.min(2 * MAX_CELLS as usize) * CHARACTER_BYTES,
        )?;
        Ok(range.map(|index| self.line(index)).collect())
    }

    /// Asks for room for a board whose size is stated rather than written out.
    pub fn reserve_board(&self, width: u64, height: u64) -> Result<(), ReadError> {
        let cells = PartialBoard::check_size(width, height).map_or(0, |()| width * height);
        self.reserve(cells as usize * (size_of::<Tile>() + 1))
    }

    pub fn reserve(&self, bytes: usize) -> Result<(), ReadError> {
        self.keep(self.budget.reserve(bytes))
    }

    /// A check between two passes over `lines` lines, if those are many.
    pub fn check_between_passes(&self, lines: &[Line]) -> Result<(), ReadError> {
        let is_large = lines.len() > 256 || lines.iter().any(|line| line.text.len() > 256);
        self.keep(if is_large {
            self.budget.check()
        } else {
            Ok(())
        })
    }

    fn keep(&self, verdict: Result<(), Undecided>) -> Result<(), ReadError> {
        if let Err(reason) = verdict {
            self.stopped.get_or_init(|| reason);
        }
        self.stopped
            .get()
            .map_or(Ok(()), |reason| Err(reason.clone().into()))
    }
}
