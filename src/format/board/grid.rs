//! Plain, sized and native grids: rows in any dialect, among settings, titles and comments.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;

use super::directive::{self, Settings};
use super::rows::{Dialect, Rows};
use super::sized::Size;
use super::{prose, symbols};
use crate::format::answer::Drawing;
use crate::format::error::Cause;
use crate::format::hole_symbol;
use crate::format::text::{Line, Text};
use crate::format::{EMPTY_SYMBOLS, ReadError};
use crate::puzzle::{Board, BoardBuilder, BuildError, Cell, MAX_CELLS, PartialBoard, Tile, Tiling};

/// How many lines at either end are tried both as rows and as titles.
const DOUBTFUL_LINES: usize = 2;

pub(super) fn read(
    text: &Text,
    lines: Range<usize>,
    size: Option<Size>,
) -> Result<Board, ReadError> {
    if let Some(size) = size {
        PartialBoard::check_size(size.first, size.second)
            .map_err(|error| Cause::from(error).at(size.position))?;
    }
    refuse_too_many_rows(text, lines.clone())?;
    let (settings, lines) = directive::extract(&text.lines(lines)?)?;
    let whole = read_rows(text, &lines, size, &settings);
    if whole.is_ok() {
        return whole;
    }
    text.check_between_passes(&lines)?;
    let remarks = prose::remarks(&lines);
    if !remarks.contains(&true) {
        return whole;
    }
    // A crowded row can look like a word, so the remarks nearest to the rows get a second chance.
    let first_row = remarks
        .iter()
        .position(|&remark| !remark)
        .unwrap_or(lines.len());
    let end_of_rows = remarks
        .iter()
        .rposition(|&remark| !remark)
        .map_or(lines.len(), |last| last + 1);
    let attempt = |above: usize, below: usize, between: bool| {
        let span = first_row - above..end_of_rows + below;
        let inside = |index: &usize| (first_row..end_of_rows).contains(index);
        let kept = span.filter(|index| !remarks[*index] || !inside(index) || between);
        read_rows(
            text,
            &kept.map(|index| lines[index]).collect::<Vec<_>>(),
            size,
            &settings,
        )
    };
    let (most_above, most_below) = (
        first_row.min(DOUBTFUL_LINES),
        (lines.len() - end_of_rows).min(DOUBTFUL_LINES),
    );
    let mut generous = itertools::iproduct!(
        (0..=most_above).rev(),
        (0..=most_below).rev(),
        [true, false]
    );
    let found = generous.find_map(|(above, below, between)| attempt(above, below, between).ok());
    found.map_or_else(|| attempt(0, 0, false), Ok)
}

/// Counts the rows in place, since a list of so many would take more memory than any board.
fn refuse_too_many_rows(text: &Text, lines: Range<usize>) -> Result<(), ReadError> {
    if lines.len() as u64 <= MAX_CELLS {
        return Ok(());
    }
    let is_row =
        |line: &Line| !directive::is_directive(line.text) && !prose::may_be_remark(line.text);
    let mut rows = text
        .indices(lines)
        .map(|index| text.line(index))
        .filter(is_row);
    let Some(excess) = rows.nth(MAX_CELLS as usize) else {
        return Ok(());
    };
    let (width, height) = (
        prose::rough_width(excess.text) as u64,
        MAX_CELLS + 1 + rows.count() as u64,
    );
    Err(Cause::from(BuildError::TooLarge(width, height)).at(excess.start()))
}

/// Takes the first dialect that makes a board, or else gives the likeliest dialect's error.
fn read_rows(
    text: &Text,
    lines: &[Line],
    size: Option<Size>,
    settings: &Settings,
) -> Result<Board, ReadError> {
    if let (Some(size), []) = (size, lines) {
        return Err(Cause::RowCount {
            promised: size.second,
            found: 0,
        }
        .at(size.position));
    }
    let widths = size.map_or(Vec::new(), |size| vec![size.first, size.second]);
    let mut first_error = None;
    for dialect in Dialect::candidates(lines, widths.contains(&1)) {
        text.check_between_passes(lines)?;
        match Rows::cut(lines, dialect, &widths, text.symbols())
            .and_then(|rows| build(text, rows, size, settings))
        {
            Ok(board) => return Ok(board),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or(Cause::NoBoard.anywhere()))
}

fn build(
    text: &Text,
    mut rows: Rows,
    size: Option<Size>,
    settings: &Settings,
) -> Result<Board, ReadError> {
    let (width, height) = (rows.width as u64, rows.height() as u64);
    if let Some(size) = size {
        let promised = if size.first == width {
            size.second
        } else {
            size.first
        };
        if promised != height {
            return Err(Cause::RowCount {
                promised,
                found: rows.height(),
            }
            .at(size.position));
        }
    }
    // Settings count cells from the first row and column as written, and so does a size.
    let is_unframed = size.is_none() && settings.is_empty() && rows.drop_frame();
    let (width, height) = if is_unframed {
        (width - 2, height - 2)
    } else {
        (width, height)
    };
    let at_start = |error| Cause::Board(error).at(rows.position(0));
    let mut partial = PartialBoard::new(width, height, settings.tiling).map_err(at_start)?;
    let assumed = symbols::place(&rows, settings.hole, &mut partial)?;
    settings.apply(&mut partial)?;
    let board = partial.finish().map_err(at_start)?;
    let has_no_gap = !board.has(Tile::Empty);
    let notes = [
    (has_no_gap && rows.has_telling_spaces()).then(|| "spaces are skipped; if they are empty cells, give --empty ' '".to_owned()),
    (size.is_none() && is_likely_folded(&board)).then(|| "the line is read as one row; if it holds a square board, put a line WIDTH HEIGHT before it".to_owned()),
    (!is_unframed && is_framed(&board)).then(|| "the frame of '#' is read as bridges; if it is the border, give --hole '#'".to_owned()),
    assumed,
    rows.note,
];
    notes.into_iter().flatten().for_each(|note| text.note(note));
    Ok(board)
}

/// A single row of a square length, in which pairs are in each other's way.
fn is_likely_folded(board: &Board) -> bool {
    let ends = board
        .tiles
        .iter()
        .filter(|tile| matches!(tile, Tile::Endpoint(_)));
    board.height() == 1
        && board.width() >= 9
        && board.width().isqrt().pow(2) == board.width()
        && !ends.tuples().all(|(one, other)| one == other)
}

fn is_framed(board: &Board) -> bool {
    let is_on_the_border = |cell: &Cell| {
        [0, board.height() - 1].contains(&cell.row) || [0, board.width() - 1].contains(&cell.column)
    };
    board
        .cells()
        .filter(is_on_the_border)
        .all(|cell| board.tile(cell) == Tile::Bridge)
}

/// The rows alone.
pub(super) fn write_plain(board: &Board) -> String {
    Drawing::new(&with_safe_labels(board, false)).to_grid()
}

impl Board {
    /// The native form, which holds every board. Colours keep their order.
    pub(crate) fn to_native(&self) -> String {
        let board = with_safe_labels(self, true);
        let mut text = format!("{} {}\n", board.width(), board.height());
        if board.tiling() == Tiling::Hex {
            text += "shape: hex\n";
        }
        if board.has(Tile::Hole) {
            text += &format!("holes: {}\n", hole_symbol(&board));
        }
        let lists = [
            ("rows", board.warp_rows().join(" ")),
            ("columns", board.warp_columns().join(" ")),
        ];
        for (lines, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
            text += &format!("warps: {lines} {list}\n");
        }
        for walls in &board.walls().chunks(8) {
            let mut walls =
                walls.map(|[a, b]| format!("{},{}|{},{}", a.row, a.column, b.row, b.column));
            text += &format!("walls: {}\n", walls.join(" "));
        }
        text + &Drawing::new(&board).to_grid()
    }
}

/// Relabels the board if a label could be read as a separator, a setting, a size or an empty cell.
pub(super) fn with_safe_labels(board: &Board, is_sized: bool) -> Cow<'_, Board> {
    let is_full = !board.has(Tile::Empty);
    let is_unsafe = |color| {
        let label = board.label(color);
        label.contains([',', ';', '"', ':'])
            || (is_full
                && label
                    .chars()
                    .exactly_one()
                    .is_ok_and(|only| EMPTY_SYMBOLS.contains(&only)))
            || ((board.width() <= 2 || (is_full && !is_sized))
                && label.contains(|c: char| c.is_ascii_digit()))
    };
    if !board.colors().any(is_unsafe) {
        return Cow::Borrowed(board);
    }
    let mut builder = BoardBuilder::from(board);
    builder.set_pairs(
        &board
            .colors()
            .map(|color| board.endpoints(color))
            .collect_vec(),
    );
    builder.build().map_or(Cow::Borrowed(board), Cow::Owned)
}
