//! Paths written one a line, as in `A: (0,0) -> (0,1)`.

use itertools::Itertools;

use super::labels::Labels;
use super::listed::{Path, is_an_endpoint, of_paths};
use super::unread::Lines;
use crate::format::cells::Symbol;
use crate::format::text::offset;
use crate::puzzle::{Board, Cell, Claim, Closing};

/// What a line calls its path, if anything, and the numbers in it. Words may follow the last cell.
fn numbers_in(line: &str) -> Option<(Option<&str>, Vec<i64>)> {
    let (name, cells) = match line.split_once([':', '=']) {
        Some((name, cells)) if !name.contains(['(', '[']) => {
            (name.split_whitespace().last(), cells)
        }
        _ => (None, line),
    };
    let cells = match cells.find(char::is_alphabetic) {
        Some(word) => &cells[..cells[..word].rfind([')', ']'])?],
        None => cells,
    };
    let is_plain = cells
        .chars()
        .all(|c| c.is_ascii_digit() || " \t,;()[]->→".contains(c));
    (is_plain && cells.contains(',') && (name.is_some() || cells.contains(['(', '['])))
        .then_some(())?;
    // A dash between two cells is no sign.
    let number = |word: &str| {
        let before = cells[..offset(cells, word)].strip_suffix('-');
        let is_negative = before.is_some_and(|before| before.trim_end().ends_with(['(', '[', ',']));
        word.parse()
            .ok()
            .map(|number: i64| if is_negative { -number } else { number })
    };
    let words = cells
        .split(|c: char| !c.is_ascii_digit())
        .filter(|word| !word.is_empty());
    let numbers: Vec<i64> = words.map(number).collect::<Option<_>>()?;
    numbers
        .len()
        .is_multiple_of(2)
        .then(|| (name.map(|name| name.trim_matches(['"', '\''])), numbers))
}

/// The path that `lines` begin with, if its cells mostly follow each other, or why it is on no board.
/// It goes on in any lines with no name, until it reaches an endpoint.
fn path(lines: &mut Lines, labels: &Labels) -> Option<Result<Path, String>> {
    let board = labels.board;
    let line = lines.next()?;
    let (name, mut numbers) = numbers_in(line)?;
    let commas = line
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() && pair[1] == b',');
    if line.matches([':', '=']).count() > 1 && commas.count() > numbers.len() / 2 {
        // An object is read as one.
        return (!line.contains('{'))
            .then(|| Err("a line holds several paths; give each its own".to_owned()));
    }
    let cell = |(&row, &column): (&i64, &i64)| {
        Some(Cell::new(row.try_into().ok()?, column.try_into().ok()?))
    };
    let is_end =
        |pair: &[i64]| cell((&pair[0], &pair[1])).is_some_and(|cell| is_an_endpoint(board, cell));
    while let Some((None, more)) = lines
        .peek()
        .filter(|_| !lines.is_at_a_gap())
        .and_then(numbers_in)
        && numbers.rchunks(2).next().is_some_and(|last| !is_end(last))
        && more
            .chunks(2)
            .next()
            .is_some_and(|first| !is_end(first) || more.len() == 2)
    {
        numbers.extend(more);
        lines.next();
    }
    let Some(mut cells) = numbers
        .iter()
        .tuples()
        .map(cell)
        .collect::<Option<Vec<_>>>()
    else {
        return (numbers.len() > 4).then(|| {
            Err(
                "a path has a negative coordinate; a cell is [row, column], counting from 0"
                    .to_owned(),
            )
        });
    };
    // Written as steps, each cell but the ends stands twice.
    if cells.len() > 3 && cells[1..].chunks_exact(2).all(|pair| pair[0] == pair[1]) {
        cells.dedup();
    }
    let steps = cells.iter().tuple_windows().filter(|(one, other)| {
        u64::from(one.row.abs_diff(other.row)) + u64::from(one.column.abs_diff(other.column)) == 1
            || board.neighbors(**one).contains(other)
    });
    let label = name
        .filter(|name| Symbol::parse(name).is_some_and(|symbol| labels.color(symbol).is_some()));
    // Such as a list of the unused cells.
    let is_a_remark =
        name.is_some() && label.is_none() && !cells.iter().any(|&cell| is_an_endpoint(board, cell));
    (!is_a_remark && cells.len() > 1 && 2 * steps.count() >= cells.len() - 1)
        .then(|| Ok((label.map(str::to_owned), cells)))
}

/// The paths that `lines` begin with, up to one for each colour. They end before a path of one of the `later`
/// boards, and at a blank line or a heading if the next path is not one that they lack.
pub(super) fn read<'a>(
    lines: &Lines<'a>,
    labels: &Labels,
    later: &[Board],
) -> Option<(Claim, Lines<'a>)> {
    let board = labels.board;
    let (mut rest, mut paths, mut fault) = (lines.clone(), Vec::<Path>::new(), None);
    for index in 0..board.colors().len() {
        let mut after = rest.clone();
        let is_a_heading = |line: &str| {
            index > 0
                && numbers_in(line).is_none()
                && Closing::read(line).is_none()
                && labels.is_a_row(line).is_none()
        };
        let is_apart = after.next_if(is_a_heading).is_some() || rest.is_at_a_gap();
        match path(&mut after, labels) {
            None => break,
            Some(Err(why)) => fault = Some(why),
            Some(Ok((_, cells)))
                if index > 0
                    && !board.is_pair(&cells)
                    && later.iter().any(|later| later.is_pair(&cells)) =>
            {
                break;
            }
            Some(Ok((_, cells)))
                if index > 0
                    && is_apart
                    && (!board.is_pair(&cells)
                        || paths
                            .iter()
                            .any(|path| board.tile(path.1[0]) == board.tile(cells[0]))) =>
            {
                break;
            }
            Some(Ok(path)) => paths.push(path),
        }
        rest = after;
    }
    let claim = fault
        .map(Claim::Unreadable)
        .or_else(|| of_paths(paths.into_iter().map(Some), labels))?;
    Some((claim, rest))
}
