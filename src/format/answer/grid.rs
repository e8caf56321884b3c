//! The `grid` format: each cell's label.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::unread::Lines;
use super::{Claim, Closing, Coloring, Drawing};
use crate::budget::{Budget, Undecided};
use crate::format::EMPTY_SYMBOLS;
use crate::format::hole_symbol;
use crate::puzzle::{Board, Cell, Color, Tile};

pub(super) fn write(drawing: &Drawing) -> String {
    let board = drawing.board;
    let mut labels = vec!["."; board.cell_count()];
    for (color, path) in drawing.paths() {
        let label = board.label(color);
        path.iter()
            .filter(|&&cell| board.contains(cell))
            .for_each(|&cell| labels[board.index(cell)] = label);
    }
    let hole = if board.has(Tile::Hole) {
        hole_symbol(board).to_string()
    } else {
        String::new()
    };
    let is_spaced = board
        .colors()
        .any(|color| board.label(color).chars().nth(1).is_some());
    let mut out = String::with_capacity(board.cell_count() + board.height() as usize);
    let width = board.width() as usize;
    for (tiles, labels) in board.tiles.chunks(width).zip(labels.chunks(width)) {
        for (column, (tile, &label)) in tiles.iter().zip(labels).enumerate() {
            if is_spaced && column > 0 {
                out.push(' ');
            }
            let text = match *tile {
                Tile::Empty => label,
                Tile::Endpoint(color) => board.label(color),
                Tile::Bridge => "#",
                Tile::Hole => &hole,
            };
            // One byte is the usual case, and copying a string costs a call.
            if let &[byte] = text.as_bytes() {
                out.push(char::from(byte & 0x7F))
            } else {
                out.push_str(text)
            }
        }
        out.push('\n');
    }
    out
}

/// A ruled line passes for a row of empty cells, and a word for a row with a flaw. A few such
/// lines are other text if no row follows them, or a whole grid does.
pub(super) fn is_at_chatter(
    lines: &Lines,
    labels: &Labels,
    budget: &Budget,
) -> Result<bool, Undecided> {
    const MOST_LINES: usize = 4;
    // As many flawed rows as the board has are a flawed grid.
    let (mut lines, mut flaws_left) = (lines.clone(), labels.board.height().min(3) - 1);
    for skipped in 0..=MOST_LINES {
        let Some(row) = lines.peek().and_then(|line| {
            labels
                .row(line)
                .filter(|row| row.is_ok() || Closing::read(line).is_none())
        }) else {
            return Ok(true);
        };
        let is_doubtful = row
            .as_ref()
            .map_or(flaws_left > 0, |row| row.iter().all(Option::is_none));
        flaws_left -= u32::from(is_doubtful && row.is_err());
        if !is_doubtful && skipped == 0 {
            break;
        } else if matches!(read(&mut lines.clone(), labels, budget)?, Claim::Colors(_)) {
            return Ok(skipped > 0);
        } else if !is_doubtful {
            break;
        }
        lines.next();
    }
    Ok(false)
}

/// Takes as many rows as the board has, unless something else comes first.
pub(super) fn read(
    lines: &mut Lines,
    labels: &Labels,
    budget: &Budget,
) -> Result<Claim, Undecided> {
    let board = labels.board;
    let mut colors = Vec::with_capacity(board.cell_count());
    let mut flaw = None;
    for done in 0..board.height() {
        budget.check()?;
        let row = lines.peek().and_then(|line| {
            labels
                .row(line)
                .filter(|row| row.is_ok() || Closing::read(line).is_none())
        });
        match row {
            Some(Ok(row)) => colors.extend(row),
            Some(Err(why)) => _ = flaw.get_or_insert(format!("row {done}, counting from 0, {why}")),
            None => {
                return Ok(Claim::Unreadable(format!(
                    "the grid has {done} of its {} rows",
                    board.height()
                )));
            }
        }
        lines.next();
    }
    let misplaced = |(cell, color): (Cell, &Option<Color>)| match board.tile(cell) {
        Tile::Endpoint(own) if *color != Some(own) => {
            Some(format!("{cell} should show {}", board.label(own)))
        }
        Tile::Bridge if color.is_some() => Some(format!("{cell} should show #")),
        Tile::Hole if color.is_some() => Some(format!("{cell} is a hole")),
        _ => None,
    };
    let flaw = flaw.or_else(|| board.cells().zip(&colors).find_map(misplaced));
    Ok(flaw.map_or(Claim::Colors(Coloring(colors)), Claim::Unreadable))
}

/// What each symbol of a grid means on one board.
pub(super) struct Labels<'a> {
    board: &'a Board,
    meanings: FxHashMap<String, Option<Color>>,
}

impl<'a> Labels<'a> {
    pub fn new(board: &'a Board) -> Self {
        let blanks = EMPTY_SYMBOLS
            .into_iter()
            .chain(['#', '+', hole_symbol(board)])
            .map(|symbol| (symbol.to_string(), None));
        let spellings = [str::to_lowercase, str::to_uppercase, str::to_owned];
        // Later entries win, so a label's own spelling does.
        let labels = spellings.into_iter().flat_map(|spell| {
            board
                .colors()
                .map(move |color| (spell(board.label(color)), Some(color)))
        });
        Self {
            board,
            meanings: blanks.chain(labels).collect(),
        }
    }

    pub fn color(&self, label: &str) -> Option<Color> {
        *self.meanings.get(label)?
    }

    /// None for a line that is other text. One that is nearly a row is a row with a flaw.
    pub fn row(&self, line: &str) -> Option<Result<Vec<Option<Color>>, String>> {
        let width = self.board.width() as usize;
        // No labels are so long, and splitting such a line would take much memory.
        if line
            .chars()
            .filter(|c| !c.is_whitespace())
            .nth(10 * (width + 2))
            .is_some()
        {
            return None;
        }
        let read = |cells: Vec<&str>| {
            let row = cells
                .iter()
                .filter_map(|&text| self.meanings.get(text).copied())
                .collect_vec();
            let stranger = cells
                .iter()
                .find(|&&text| !self.meanings.contains_key(text));
            let is_near = cells.len().abs_diff(width) <= 2
                && 3 * row.len() >= 2 * cells.len()
                && row.iter().any(Option::is_some);
            match stranger {
                None if row.len() == width => Some(Ok(row)),
                None => is_near.then(|| Err(format!("has {} cells, not {width}", cells.len()))),
                Some(text) => {
                    is_near.then(|| Err(format!("has {text:?}, which is no label of this board")))
                }
            }
        };
        let spaced = line
            .contains(char::is_whitespace)
            .then(|| read(line.split_whitespace().collect()))
            .flatten();
        let readings = [
            spaced,
            read(vec![line]).filter(Result::is_ok),
            read(line.matches(|c: char| !c.is_whitespace()).collect()),
        ];
        readings.into_iter().flatten().min_by_key(Result::is_err)
    }
}
