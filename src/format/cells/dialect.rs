//! The ways in which people part the cells of a row. The rows alone decide which it is.

use super::{Row, Symbol, cell};
use crate::format::ReadError;
use crate::format::error::At;

pub(crate) const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Dialect {
    /// Each character is a cell, and spaces mean nothing.
    Characters,
    /// Each character is a cell, and a space is an empty one.
    Spaces,
    /// Spaces separate cells, so labels may be numbers.
    Words,
    /// A spreadsheet's fields, or with `|`, a Markdown table's.
    Fields(char),
}

/// A line such as `|---|:-:|` or `+---+---+`.
pub(crate) fn is_table_rule(line: &str) -> bool {
    line.bytes().all(|byte| b"|+-=: ".contains(&byte))
        && line.contains(['|', '+'])
        && ["--", ":-", "==", "|-|"]
            .iter()
            .any(|dash| line.contains(dash))
}

/// The rows inside a border of `|`, with or without a rule above and below. Rows of one cell are a table's.
pub(crate) fn unframed<'a>(rows: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut inside = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let is_border = (index == 0 || index + 1 == rows.len()) && is_table_rule(row);
        let is_corners = row.trim().starts_with('+') && row.chars().all(|c| "+ ".contains(c));
        if !is_border && !is_corners {
            let row = row.trim().strip_prefix('|')?.strip_suffix('|')?;
            inside.push(Some(row).filter(|row| !row.contains('|'))?);
        }
    }
    (inside.len() > 1 && inside.iter().any(|row| row.trim().chars().count() > 2)).then_some(inside)
}

/// Whether each byte is a cell, as in most rows.
fn is_crowded(row: &&str) -> bool {
    const IS_A_CELL: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], b'!');
        while byte <= b'~' {
            table[byte as usize] = !matches!(byte, b';' | b',' | b'|');
            byte += 1;
        }
        table
    };
    row.bytes().all(|byte| IS_A_CELL[usize::from(byte)])
}

impl Dialect {
    pub fn of(rows: &[&str]) -> Self {
        if rows.iter().all(is_crowded) {
            return Self::Characters;
        }
        let rows = || rows.iter().filter(|row| !is_table_rule(row));
        // A tab that only indents parts nothing, unless each row could be one cell.
        let is_indented = || {
            rows().all(|row| !row.trim().contains('\t'))
                && rows().any(|row| row.trim().chars().count() > 2 || Symbol::parse(row).is_none())
        };
        let separates = |&separator: &char| {
            // A tab may be indentation, and what stands just twice may be a colour.
            let may_not = separator == '\t'
                || rows()
                    .flat_map(|row| row.matches(separator))
                    .take(3)
                    .count()
                    == 2;
            2 * rows().filter(|row| row.contains(separator)).count() > rows().count()
                && !(separator == '\t' && is_indented())
                && !(may_not
                    && rows()
                        .flat_map(|row| row.split(separator))
                        .any(|field| field.contains(['.', '_']) && Symbol::parse(field).is_none()))
                && !(may_not
                    && separator == '|'
                    && rows().any(|row| row.trim().starts_with('|') || row.trim().ends_with('|')))
        };
        // Among spaces, `1.` is two cells more often than a float.
        let is_symbol =
            |word: &str| Symbol::parse(word).is_some() && (word == "." || !word.ends_with('.'));
        match SEPARATORS.into_iter().find(separates) {
            Some(separator) => Self::Fields(separator),
            None if rows().any(|row| row.trim().contains(char::is_whitespace))
                && rows().flat_map(|row| row.split_whitespace()).all(is_symbol) =>
            {
                Self::Words
            }
            None => Self::Characters,
        }
    }

    /// Calls `each` with the text of every cell of `row`, and where it stands.
    fn cut(self, row: &str, mut each: impl FnMut(&str, At)) {
        let mut whole = |cell: &str| each(cell, cell.into());
        match self {
            Self::Characters => row.matches(|c: char| !c.is_whitespace()).for_each(whole),
            Self::Spaces => row.matches(|_| true).for_each(whole),
            Self::Words => row.split_whitespace().for_each(whole),
            Self::Fields('|') => {
                let row = row.trim().strip_prefix('|').unwrap_or(row);
                let fields = row.strip_suffix('|').unwrap_or(row).split('|');
                fields.for_each(|field| whole(field.trim().trim_matches('`')));
            }
            Self::Fields(separator) if row.contains('"') => {
                let mut reader = csv::ReaderBuilder::new();
                reader
                    .delimiter(separator as u8)
                    .has_headers(false)
                    .buffer_capacity(row.len() + 1);
                let record = reader
                    .from_reader(row.as_bytes())
                    .into_records()
                    .flatten()
                    .next();
                for (field, written) in record.iter().flatten().zip(row.split(separator)) {
                    each(
                        field
                            .trim()
                            .strip_prefix('"')
                            .and_then(|field| field.strip_suffix('"'))
                            .unwrap_or(field),
                        written.into(),
                    );
                }
            }
            Self::Fields(separator) => row.split(separator).for_each(whole),
        }
    }

    pub fn row(self, text: &str) -> Result<Row, ReadError> {
        if self == Self::Characters && is_crowded(&text) {
            let cells = text.bytes().zip(At::from(text).0..);
            return Ok(cells
                .map(|(byte, at)| (Symbol::Character(byte.into()), At(at)))
                .collect());
        }
        let (mut row, mut error) = (Vec::new(), None);
        self.cut(text, |field, at| match cell(field, at) {
            Ok(cell) => row.push(cell),
            Err(fault) => _ = error.get_or_insert(fault),
        });
        error.map_or(Ok(row), Err)
    }
}

/// The number of cells in `line`, if it is a row, judged by itself.
pub(crate) fn width_of(line: &str) -> usize {
    if is_crowded(&line) {
        return line.len();
    }
    let mut width = 0;
    Dialect::of(&[line]).cut(line, |_, _| width += 1);
    width
}
