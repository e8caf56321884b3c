//! Reads one board from its lines: rows in any dialect, among settings, titles and comments.

use super::directive::{self, Settings};
use super::error::{Cause, ReadError};
use super::rows::{Dialect, Rows};
use super::sized::Size;
use super::text::Line;
use super::{prose, symbols};
use crate::puzzle::{Board, Draft};

/// How many lines at either end are tried both as rows and as titles.
const DOUBTFUL_LINES: usize = 2;

pub(super) fn read(lines: &[Line], size: Option<Size>) -> Result<Board, ReadError> {
    if let Some(size) = size {
        Draft::check_size(size.first, size.second).map_err(|error| Cause::from(error).at(size.position))?;
    }
    let (settings, lines) = directive::extract(lines)?;
    let whole = read_rows(&lines, size, &settings);
    if whole.is_ok() {
        return whole;
    }
    let remarks = prose::remarks(&lines);
    if !remarks.contains(&true) {
        return whole;
    }
    // A crowded row can look like a word, so the remarks nearest to the rows get a second chance.
    let first_row = remarks.iter().position(|&remark| !remark).unwrap_or(lines.len());
    let end_of_rows = remarks.iter().rposition(|&remark| !remark).map_or(lines.len(), |last| last + 1);
    let attempt = |above: usize, below: usize, between: bool| {
        let span = first_row - above..end_of_rows + below;
        let inside = |index: &usize| (first_row..end_of_rows).contains(index);
        let kept = span.filter(|index| !remarks[*index] || !inside(index) || between);
        read_rows(&kept.map(|index| lines[index]).collect::<Vec<_>>(), size, &settings)
    };
    let (most_above, most_below) = (first_row.min(DOUBTFUL_LINES), (lines.len() - end_of_rows).min(DOUBTFUL_LINES));
    let mut generous = itertools::iproduct!((0..=most_above).rev(), (0..=most_below).rev(), [true, false]);
    let found = generous.find_map(|(above, below, between)| attempt(above, below, between).ok());
    found.map_or_else(|| attempt(0, 0, false), Ok)
}

/// Takes the first dialect that makes a board, or else gives the likeliest dialect's error.
fn read_rows(lines: &[Line], size: Option<Size>, settings: &Settings) -> Result<Board, ReadError> {
    if let (Some(size), []) = (size, lines) {
        return Err(Cause::RowCount { promised: size.second, found: 0 }.at(size.position));
    }
    let widths = size.map_or(Vec::new(), |size| vec![size.first, size.second]);
    let mut first_error = None;
    for dialect in Dialect::candidates(lines, widths.contains(&1)) {
        match Rows::cut(lines, dialect, &widths).and_then(|rows| build(&rows, size, settings)) {
            Ok(board) => return Ok(board),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or(Cause::NoBoard.anywhere()))
}

fn build(rows: &Rows, size: Option<Size>, settings: &Settings) -> Result<Board, ReadError> {
    let (width, height) = (rows.width as u64, rows.height() as u64);
    if let Some(size) = size {
        let promised = if size.first == width { size.second } else { size.first };
        if promised != height {
            return Err(Cause::RowCount { promised, found: rows.height() }.at(size.position));
        }
    }
    let at_start = |error| Cause::Board(error).at(rows.position(0));
    let mut draft = Draft::new(width, height, settings.tiling).map_err(at_start)?;
    symbols::place(rows, settings.hole, &mut draft)?;
    settings.apply(&mut draft)?;
    draft.finish().map_err(at_start)
}
