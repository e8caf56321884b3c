//! Cuts the rows of a grid into cells, in each of the ways that people separate them.

use std::fmt;

use itertools::Itertools;

use crate::format::error::{Cause, Position, excerpt};
use crate::format::text::{Line, whole_number};
use crate::format::{EMPTY_SYMBOLS, ReadError, Symbols};
use crate::puzzle::{MAX_CELLS, PartialBoard};

pub(super) const SEPARATORS: [char; 3] = ['\t', ';', ','];

/// What is written in one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Symbol {
    /// An empty field.
    Blank,
    Character(char),
    /// Ten or more.
    Number(u32),
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Character(character) => character.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

impl Symbol {
    fn parse(field: &str) -> Option<Self> {
        let mut characters = field.trim().chars();
        match (characters.next(), characters.next()) {
            (None, _) => Some(Self::Blank),
            (Some(only), None) => Some(Self::Character(only)),
            _ => {
                let number = whole_number(field).filter(|&number| number < 1_000_000_000)? as u32;
                Some(char::from_digit(number, 10).map_or(Self::Number(number), Self::Character))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// Each character is a cell, and spaces mean nothing.
    Characters,
    /// Spaces separate cells, so labels may be numbers.
    Words,
    /// A spreadsheet's fields.
    Fields(char),
}

impl Dialect {
    /// The dialects that `lines` could be in, the likeliest first.
    pub fn candidates(lines: &[Line], one_column: bool) -> Vec<Self> {
        let mut dialects = Vec::with_capacity(2);
        let is_separating =
            |byte: u8| byte <= b' ' || byte == b',' || byte == b';' || !byte.is_ascii();
        if one_column
            || lines
                .iter()
                .any(|line| line.text.bytes().any(is_separating))
        {
            let most_hold = |separator: char| {
                2 * lines
                    .iter()
                    .filter(|line| line.text.contains(separator))
                    .count()
                    > lines.len()
            };
            dialects.extend(
                SEPARATORS
                    .into_iter()
                    .filter(|&s| most_hold(s))
                    .map(Self::Fields),
            );
            let mut words = lines.iter().flat_map(|line| line.text.split_whitespace());
            let spaced = lines
                .iter()
                .any(|line| line.text.trim().contains(char::is_whitespace));
            if (spaced || one_column) && words.all(|word| Symbol::parse(word).is_some()) {
                dialects.push(Self::Words);
            }
        }
        dialects.push(Self::Characters);
        dialects
    }

    /// Calls `each` with the text of every cell of `line`, and the byte at which it starts.
    fn cut(self, line: Line, mut each: impl FnMut(&str, usize)) {
        let text = line.text;
        let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
        match self {
            Self::Characters => text
                .matches(|c: char| !c.is_whitespace())
                .for_each(|c| each(c, offset(c))),
            Self::Words => text
                .split_whitespace()
                .for_each(|word| each(word, offset(word))),
            Self::Fields(separator) if text.contains('"') => {
                let mut builder = csv::ReaderBuilder::new();
                builder
                    .delimiter(separator as u8)
                    .has_headers(false)
                    .buffer_capacity(text.len() + 1);
                let mut starts = text.split(separator).map(offset);
                if let Some(Ok(record)) = builder.from_reader(text.as_bytes()).records().next() {
                    record
                        .iter()
                        .for_each(|field| each(field, starts.next().unwrap_or(0)));
                }
            }
            Self::Fields(separator) => text
                .split(separator)
                .for_each(|field| each(field, offset(field))),
        }
    }

    fn append(self, line: Line, symbols: &mut Vec<Symbol>) -> Result<(), ReadError> {
        if self == Self::Characters {
            // Most rows are so, and go several cells at a time.
            if line.text.len() as u64 <= MAX_CELLS
                && line
                    .text
                    .bytes()
                    .fold(true, |all, byte| all & byte.is_ascii_graphic())
            {
                symbols.extend(line.text.bytes().map(|byte| Symbol::Character(byte.into())));
                return Ok(());
            }
            let characters = line.text.chars().filter(|c| !c.is_whitespace());
            symbols.extend(
                characters
                    .map(Symbol::Character)
                    .take(MAX_CELLS as usize + 1),
            );
            return Ok(());
        }
        let mut error = None;
        self.cut(line, |field, offset| match Symbol::parse(field) {
            Some(symbol) if symbols.len() as u64 <= 2 * MAX_CELLS => symbols.push(symbol),
            None if error.is_none() => {
                error = Some(line.error(
                    &line.text[offset..],
                    Cause::NotALabel(excerpt(field.trim())),
                ));
            }
            _ => {}
        });
        error.map_or(Ok(()), Err)
    }
}

/// A rectangle of symbols that remembers where each was written.
pub(super) struct Rows<'a> {
    pub symbols: Vec<Symbol>,
    pub width: usize,
    lines: Vec<Line<'a>>,
    dialect: Dialect,
    /// The columns that were dropped on the left.
    indent: usize,
    /// What was assumed on the way.
    pub note: Option<String>,
}

impl<'a> Rows<'a> {
    /// `widths` are those that a size line allows.
    pub fn cut(
        lines: &[Line<'a>],
        dialect: Dialect,
        widths: &[u64],
        own: Symbols,
    ) -> Result<Self, ReadError> {
        let mut rows = Self {
            symbols: Vec::new(),
            width: 0,
            lines: Vec::new(),
            dialect,
            indent: 0,
            note: None,
        };
        rows.symbols.reserve(
            lines
                .iter()
                .map(|line| line.text.len())
                .sum::<usize>()
                .min(MAX_CELLS as usize),
        );
        let mut lengths = Vec::with_capacity(lines.len());
        for &line in lines {
            let before = rows.symbols.len();
            dialect.append(line, &mut rows.symbols)?;
            let length = rows.symbols.len() - before;
            if rows.symbols.len() as u64 > MAX_CELLS {
                let refusal = PartialBoard::check_size(length as u64, lines.len() as u64).err();
                return Err(refusal
                    .map_or(Cause::FileTooLarge, Cause::from)
                    .at(line.start()));
            }
            if length > 0 {
                lengths.push(length);
                rows.lines.push(line);
            }
        }
        for symbol in rows
            .symbols
            .iter_mut()
            .filter(|_| own != Symbols::default())
        {
            if let Symbol::Character(character) = symbol {
                *character = own.usual(*character);
            }
        }
        if matches!(dialect, Dialect::Fields(_)) {
            rows.settle_margins(&mut lengths);
        }
        rows.width = *lengths.first().ok_or(Cause::NoBoard.anywhere())?;
        let promised = |length: usize| widths.is_empty() || widths.contains(&(length as u64));
        if !promised(rows.width) || lengths.iter().any(|&length| length != rows.width) {
            let plausible = lengths.iter().copied().filter(|&length| promised(length));
            let expected = most_common(plausible).unwrap_or_else(|| widths[0] as usize);
            let odd = lengths
                .iter()
                .position(|&length| length != expected)
                .unwrap_or(0);
            let column = rows.position_in(odd, lengths[odd].min(expected));
            let found = lengths[odd];
            let cause = if odd == 0 {
                Cause::FirstRowWidth { found, expected }
            } else {
                Cause::RowWidth { found, expected }
            };
            return Err(cause.at(column));
        }
        Ok(rows)
    }

    /// Where empty cells are written out, fields left blank around the board are only margin.
    /// A symbol that stands just twice may be a colour, and the blanks then stay.
    fn settle_margins(&mut self, lengths: &mut Vec<usize>) {
        let count = |empty: &char| {
            self.symbols
                .iter()
                .filter(|&&symbol| symbol == Symbol::Character(*empty))
                .take(3)
                .count()
        };
        if count(&'.') > 0 || EMPTY_SYMBOLS.iter().any(|empty| count(empty) % 2 == 1) {
            self.drop_blank_margins(lengths);
        } else if let Some(twice) = EMPTY_SYMBOLS
            .iter()
            .find(|empty| count(empty) == 2)
            .filter(|_| self.symbols.contains(&Symbol::Blank))
        {
            self.note = Some(format!(
                "'{twice}' is read as a colour, and blank fields as empty cells; if '{twice}' is empty, give --empty {twice}"
            ));
        }
    }

    /// No path could use a frame of bridges, so it is a border that was drawn. Returns whether there was one.
    pub fn drop_frame(&mut self) -> bool {
        let (width, height) = (self.width, self.height());
        let is_inside = |index: usize| {
            (1..width - 1).contains(&(index % width)) && (1..height - 1).contains(&(index / width))
        };
        let mut symbols = self.symbols.iter().enumerate();
        if width < 3
            || height < 3
            || !symbols.all(|(index, &symbol)| symbol == Symbol::Character('#') || is_inside(index))
        {
            return false;
        }
        let mut indices = 0..;
        self.symbols
            .retain(|_| indices.next().is_some_and(is_inside));
        (self.width, self.indent, self.lines) = (
            width - 2,
            self.indent + 1,
            self.lines[1..height - 1].to_vec(),
        );
        let inner = if self.symbols.contains(&Symbol::Character('#')) {
            ", and those inside as bridges; if they are holes, give --hole '#'"
        } else {
            ""
        };
        self.note = Some(format!("the frame of '#' is read as the border{inner}"));
        true
    }

    /// Whether spaces stand unevenly on a board that has no empty cell, and so may have been meant as those.
    pub fn has_telling_spaces(&self) -> bool {
        let columns = |line: &Line<'a>| line.text.chars().positions(|c| !c.is_whitespace());
        self.dialect == Dialect::Characters
            && !self
                .lines
                .iter()
                .all(|line| columns(line).eq(columns(&self.lines[0])))
    }

    fn drop_blank_margins(&mut self, lengths: &mut Vec<usize>) {
        let all = std::mem::take(&mut self.symbols);
        let mut rest = all.as_slice();
        let written = |symbol: &Symbol| *symbol != Symbol::Blank;
        let mut kept = Vec::new();
        for (line, length) in self.lines.drain(..).zip(lengths.drain(..)) {
            let row = rest.split_off(..length).unwrap_or_default();
            if let (Some(first), Some(last)) =
                (row.iter().position(written), row.iter().rposition(written))
            {
                kept.push((line, row, first, last));
            }
        }
        self.indent = kept.iter().map(|row| row.2).min().unwrap_or(0);
        let end = kept.iter().map(|row| row.3 + 1).max().unwrap_or(0);
        for (line, row, ..) in kept {
            let row = &row[self.indent..end.min(row.len())];
            self.symbols.extend(row);
            self.lines.push(line);
            lengths.push(row.len());
        }
    }

    pub fn height(&self) -> usize {
        self.lines.len()
    }

    /// Where the symbol with this index was written.
    pub fn position(&self, index: usize) -> Position {
        self.position_in(index / self.width, index % self.width)
    }

    fn position_in(&self, row: usize, column: usize) -> Position {
        let line = self.lines[row];
        let (mut seen, mut start) = (0, line.text.trim_end().len());
        self.dialect.cut(line, |_, offset| {
            if seen == column + self.indent {
                start = offset;
            }
            seen += 1;
        });
        line.position_of(&line.text[start..])
    }
}

/// The earliest of the values that occur most often.
fn most_common(values: impl Iterator<Item = usize> + Clone) -> Option<usize> {
    let counts = values.clone().counts();
    values.min_by_key(|value| std::cmp::Reverse(counts[value]))
}
