//! Finds the boards in a file of grids that each follow a size.

use super::rows::SEPARATORS;
use super::{Entry, directive, plain, prose};
use crate::format::error::{Cause, Position};
use crate::format::text::{Line, Text, whole_number};

/// Width and height in either order: the rows decide.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub first: u64,
    pub second: u64,
    pub position: Position,
}

/// How many lines the two numbers take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    OneLine = 1,
    TwoLines = 2,
}

impl Style {
    fn size_at(self, text: &Text, index: usize) -> Option<Size> {
        let content = |index: usize| text.line(index).text.trim().trim_end_matches(SEPARATORS);
        if !content(index).starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let (first, second) = match self {
            Self::OneLine => {
                let line = content(index);
                line.split_once(['x', 'X', '×', ',', ';'])
                    .or_else(|| line.split_once(char::is_whitespace))?
            }
            Self::TwoLines if index + 1 < text.len() => (content(index), content(index + 1)),
            Self::TwoLines => return None,
        };
        Some(Size {
            first: whole_number(first)?,
            second: whole_number(second)?,
            position: text.line(index).start(),
        })
    }
}

fn is_preamble(line: &str) -> bool {
    directive::is_directive(line) || prose::may_be_remark(line)
}

fn first_size(text: &Text) -> Option<(usize, Style, Size)> {
    let index = text.all().position(|line| !is_preamble(line.text))?;
    let mut styles = [Style::OneLine, Style::TwoLines].into_iter();
    styles.find_map(|style| Some((index, style, style.size_at(text, index)?)))
}

/// A row of digits can look like a size, so where the first board fails, a plain grid is tried.
pub(super) fn is_sized(text: &Text) -> bool {
    let Some((index, style, size)) = first_size(text) else {
        return false;
    };
    let body = index + style as usize;
    let end = body_end(text, body, style, size);
    if (Entry::Grid {
        lines: body..end,
        size: Some(size),
    })
    .read(text)
    .is_ok()
    {
        return true;
    }
    let width = |index: usize| prose::rough_width(text.line(index).text);
    let looks_like_a_row =
        body < text.len() && width(index) == width(body) && style == Style::TwoLines;
    !looks_like_a_row && {
        let parts = plain::split(text);
        !text
            .indices(0..parts.len())
            .all(|index| parts[index].read(text).is_ok())
    }
}

pub(super) fn split(text: &Text) -> Vec<Entry> {
    let Some((mut index, style, _)) = first_size(text) else {
        let refusal = |line: Line| Cause::Expected("a line WIDTH HEIGHT").at(line.start());
        return text
            .all()
            .take(1)
            .map(refusal)
            .map(Entry::refused)
            .collect();
    };
    let mut entries = Vec::new();
    if let Some(early) = text
        .all()
        .take(index)
        .find(|line| directive::is_directive(line.text))
    {
        return vec![Entry::refused(
            Cause::Expected("the size line first, and settings after it").at(early.start()),
        )];
    }
    while let Some(size) = text
        .indices(index..text.len())
        .next()
        .and_then(|index| style.size_at(text, index))
    {
        let body = index + style as usize;
        index = body_end(text, body, style, size);
        let is_end_mark = (size.first, size.second) == (0, 0);
        if !is_end_mark
            || !text
                .indices(body..index)
                .all(|line| prose::may_be_remark(text.line(line).text))
        {
            entries.push(Entry::Grid {
                lines: body..index,
                size: Some(size),
            });
        }
    }
    entries
}

/// The next size line. One that is as wide as a row is a row, while rows are still owed.
fn body_end(text: &Text, start: usize, style: Style, size: Size) -> usize {
    let is_row = |line: &str| !directive::is_directive(line) && !prose::is_sentence(line);
    let mut counted = start;
    let (mut rows, mut board_width) = (0, None);
    for index in text
        .indices(start..text.len())
        .filter(|&index| style.size_at(text, index).is_some())
    {
        let width = prose::rough_width(text.line(index).text) as u64;
        if width != size.first && width != size.second {
            return index;
        }
        for line in text
            .indices(counted..index)
            .map(|earlier| text.line(earlier).text)
            .filter(|line| is_row(line))
        {
            board_width.get_or_insert_with(|| prose::rough_width(line) as u64);
            rows += 1;
        }
        counted = index;
        let owed = if width == size.first {
            size.second
        } else {
            size.first
        };
        if rows >= owed || board_width.is_some_and(|board_width| board_width != width) {
            return index;
        }
    }
    text.len()
}
