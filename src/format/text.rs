//! From bytes to text, and from a slice of that text to its line and column.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::ReadError;
use super::error::{At, Place, Position, expected};
use crate::budget::Budget;

pub(crate) const MAX_BYTES: usize = 256 << 20;

/// The bytes between two places whose positions are kept.
const STRIDE: usize = 1 << 12;

/// Decodes UTF-8, or UTF-16 after a byte-order mark. What does not decode becomes U+FFFD, which no cell may be.
pub(crate) fn decode<'a>(bytes: &'a [u8], budget: &Budget) -> Result<Cow<'a, str>, ReadError> {
    if bytes.len() > MAX_BYTES {
        return Err(ReadError::new(format!(
            "the file is past the size limit of {} MiB",
            MAX_BYTES >> 20
        )));
    }
    // The caller keeps one copy, and decoding makes more on the way.
    budget.reserve(bytes.len() * if bytes.is_ascii() { 1 } else { 4 })?;
    let (mut text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Joined files carry byte-order marks in the middle, and DOS editors end with Ctrl-Z.
    if !text.is_ascii() || text.ends_with('\x1a') {
        text = text
            .trim_end_matches('\x1a')
            .replace(['\u{feff}', '\u{200b}'], "")
            .into();
    }
    let is_binary =
        |byte: u8| byte.is_ascii_control() && !byte.is_ascii_whitespace() && byte != b'\x1b';
    if text
        .bytes()
        .fold(false, |found, byte| found | is_binary(byte))
    {
        return Err(ReadError::new(
            "this is not a puzzle in text: it holds binary data, as an archive or a workbook does. Save it as text in UTF-8; of pictures, PNG, JPEG, WebP, GIF and BMP are read",
        ));
    }
    Ok(match text.contains('\x1b') {
        true => anstream::adapter::strip_str(&text).to_string().into(),
        false => text,
    })
}

/// The first line, and what follows its line break of any kind.
pub(super) fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(
        text.bytes()
            .position(|byte| matches!(byte, b'\n' | b'\r'))
            .unwrap_or(text.len()),
    );
    (
        line,
        &rest[rest.len().min(1 + usize::from(rest.starts_with("\r\n")))..],
    )
}

pub(super) fn lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let line;
        (line, text) = split_line(Some(text).filter(|text| !text.is_empty())?);
        Some(line)
    })
}

/// A line of tabs is not blank: it can be a row of empty cells.
pub(super) fn is_blank(line: &str) -> bool {
    line.chars().all(|c| c != '\t' && c.is_whitespace())
}

/// How far into `text` its slice `part` begins.
pub(super) fn offset(text: &str, part: &str) -> usize {
    At::from(part).0 - At::from(text).0
}

/// Whether `word` is one of `words`, in any case.
pub(super) fn is_among(word: &str, words: &str) -> bool {
    words
        .split(' ')
        .any(|known| known.eq_ignore_ascii_case(word))
}

/// One too large to hold is as good as the largest.
pub(super) fn whole_number(text: &str) -> Option<u64> {
    let digits = text.trim();
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| digits.parse().unwrap_or(u64::MAX))
}

pub(super) fn number(text: &str, what: &str) -> Result<u64, ReadError> {
    whole_number(text).ok_or_else(|| expected(text, what))
}

/// A file's text. It never moves, so an `At` in it stays true.
#[derive(Debug)]
pub(super) struct Text {
    pub content: Box<str>,
    /// The position at each `STRIDE`, once there has been an error.
    milestones: OnceLock<Vec<Position>>,
}

impl Text {
    pub fn new(content: Cow<str>) -> Self {
        Self {
            content: content.into(),
            milestones: OnceLock::new(),
        }
    }

    /// None for a slice of some other text, such as a string whose escapes were replaced.
    pub fn position(&self, At(address): At) -> Option<Position> {
        let bytes = self.content.as_bytes();
        let end = address
            .checked_sub(bytes.as_ptr().addr())
            .filter(|&end| end <= bytes.len())?;
        let step = |Position { line, column }, index: usize| match bytes[index] {
            b'\r' if bytes.get(index + 1) == Some(&b'\n') => Position { line, column },
            b'\r' | b'\n' => Position {
                line: line + 1,
                column: 1,
            },
            _ => Position {
                line,
                column: column + usize::from(self.content.is_char_boundary(index)),
            },
        };
        let milestones = self.milestones.get_or_init(|| {
            let mut all = vec![Position { line: 1, column: 1 }];
            for stride in 0..bytes.len() / STRIDE {
                all.push((stride * STRIDE..(stride + 1) * STRIDE).fold(all[stride], step));
            }
            all
        });
        Some((end - end % STRIDE..end).fold(milestones[end / STRIDE], step))
    }

    /// Gives `error` its line and column, or failing that, those of `whole`.
    pub fn locate(&self, mut error: ReadError, whole: &str) -> ReadError {
        if let Place::Unlocated(at) = error.place {
            let position = self
                .position(at)
                .or_else(|| self.position(whole.trim_start().into()));
            error.place = position.map_or(Place::Anywhere, Place::Located);
        }
        error
    }
}
