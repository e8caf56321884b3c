//! From bytes to numbered lines, whatever the encoding and the line endings.

use std::borrow::Cow;
use std::ops::Range;

use super::error::{Cause, Position, ReadError};

pub(crate) const MAX_BYTES: usize = 256 << 20;

/// Decodes UTF-8, UTF-16 of either byte order, or failing those, Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(Cause::FileTooLarge.anywhere());
    }
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => utf16(bytes, u16::from_le_bytes)?.into(),
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => utf16(bytes, u16::from_be_bytes)?.into(),
        _ => str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Cow::from),
    };
    // Joined files carry byte-order marks in the middle, and DOS editors end with Ctrl-Z.
    let invisible = ['\u{feff}', '\u{200b}'];
    let text = if !text.is_ascii() || text.ends_with('\x1a') {
        text.trim_end_matches('\x1a').replace(invisible, "").into()
    } else {
        text
    };
    let is_binary = |byte: u8| byte == 0x7F || (byte < b' ' && !byte.is_ascii_whitespace());
    if text.bytes().fold(false, |found, byte| found | is_binary(byte)) {
        return Err(Cause::NotText.anywhere());
    }
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, ReadError> {
    let (pairs, rest) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok().filter(|_| rest.is_empty()).ok_or(Cause::NotText.anywhere())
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
        Position { line: self.number, column: before.chars().count() + 1 }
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

/// The lines of a file that are not blank. A line of tabs is kept: it can be a row of empty cells.
#[derive(Clone, Debug)]
pub(super) struct Text {
    content: String,
    /// Line number, start and end.
    spans: Vec<[u32; 3]>,
}

impl Text {
    pub fn new(content: String) -> Self {
        let bytes = content.as_bytes();
        let mut spans = Vec::new();
        let (mut start, mut number) = (0, 1);
        while start < bytes.len() {
            let length = bytes[start..].iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let end = length.map_or(bytes.len(), |length| start + length);
            if content[start..end].chars().any(|c| c == '\t' || !c.is_whitespace()) {
                spans.push([number, start as u32, end as u32]);
            }
            start = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
            number += 1;
        }
        Self { content, spans }
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    pub fn line(&self, index: usize) -> Line<'_> {
        let [number, start, end] = self.spans[index].map(|value| value as usize);
        Line { number, text: &self.content[start..end] }
    }

    pub fn all(&self) -> impl Iterator<Item = Line<'_>> {
        (0..self.len()).map(|index| self.line(index))
    }

    pub fn lines(&self, range: Range<usize>) -> Vec<Line<'_>> {
        range.map(|index| self.line(index)).collect()
    }
}
