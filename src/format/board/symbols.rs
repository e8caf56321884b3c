//! Decides what each symbol of a grid means: empty, bridge, hole or the label of a colour.

use itertools::Itertools;

use super::rows::{Rows, Symbol};
use crate::format::error::Cause;
use crate::format::{EMPTY_SYMBOLS, ReadError, Symbols};
use crate::puzzle::PartialBoard;

/// A symbol, and the index of the cell in which it stands.
type Mark = (Symbol, usize);

/// Gives a note if it had to assume which symbol is empty.
pub(super) fn place(
    rows: &Rows,
    hole: Option<char>,
    partial: &mut PartialBoard,
) -> Result<Option<String>, ReadError> {
    let empty = empty_symbol(rows, hole)?;
    let crosses = ['x', 'X']
        .into_iter()
        .filter(|&cross| empty.is_none() && Some(cross) != hole)
        .find(|&cross| is_the_ground(rows, cross));
    let empty = empty.or(crosses).map_or(Symbol::Blank, Symbol::Character);
    let written = rows.symbols.iter().copied().zip(0..);
    let mut marks: Vec<Mark> = written
        .filter(|&(symbol, _)| symbol != empty && symbol != Symbol::Blank)
        .collect();
    marks.sort_unstable();
    let mut lone: Vec<Mark> = Vec::new();
    for group in marks.chunk_by(|a, b| a.0 == b.0) {
        let (symbol, first) = group[0];
        let here = |cause: Cause| cause.at(rows.position(first));
        let add = match symbol {
            Symbol::Character(character)
                if Some(character) == hole || character == Symbols::HOLE =>
            {
                PartialBoard::add_hole
            }
            Symbol::Character('+')
                if group.len() == 2 && marks.iter().any(|m| m.0 == Symbol::Character('#')) =>
            {
                return Err(here(Cause::AmbiguousSymbol(
                    '+',
                    "two bridges",
                    "write every bridge as '#'",
                )));
            }
            Symbol::Character('…') => return Err(here(Cause::Ellipsis)),
            Symbol::Character('#' | '+') => PartialBoard::add_bridge,
            _ => {
                match group {
                    [only] => lone.push(*only),
                    [_, second] => add_pair(rows, partial, group[0], second.1)?,
                    _ => return Err(extra_endpoints(rows, group)),
                }
                continue;
            }
        };
        for &(_, index) in group {
            add(partial, partial.cell_at(index as u64)).map_err(|error| here(error.into()))?;
        }
    }
    pair_across_cases(rows, partial, lone)?;
    Ok(crosses.map(|cross| {
        format!("'{cross}' is read as an empty cell; if it is a hole, give --hole {cross}")
    }))
}

/// Whether `symbol` is too common for a colour, in a grid that is no drawn solution.
fn is_the_ground(rows: &Rows, symbol: char) -> bool {
    let count = rows
        .symbols
        .iter()
        .filter(|&&other| other == Symbol::Character(symbol))
        .count();
    count > 2 && 3 * count > rows.symbols.len() && !rows.symbols.contains(&Symbol::Blank)
}

/// A letter that stands once in each case is one colour.
fn pair_across_cases(
    rows: &Rows,
    partial: &mut PartialBoard,
    mut lone: Vec<Mark>,
) -> Result<(), ReadError> {
    let folded = |mark: &Mark| mark.0.to_string().to_lowercase();
    lone.sort_by_cached_key(folded);
    let mut unpaired = Vec::new();
    for group in lone.chunk_by(|a, b| folded(a) == folded(b)) {
        match group {
            [capital, small] => add_pair(rows, partial, *capital, small.1)?,
            _ => unpaired.push(group[0]),
        }
    }
    match unpaired.into_iter().min_by_key(|mark| mark.1) {
        Some((symbol, index)) => Err(Cause::LoneEndpoint {
            label: symbol.to_string(),
        }
        .at(rows.position(index))),
        None => Ok(()),
    }
}

fn add_pair(
    rows: &Rows,
    partial: &mut PartialBoard,
    (symbol, first): Mark,
    second: usize,
) -> Result<(), ReadError> {
    let [one, other] = [first, second].map(|index| partial.cell_at(index as u64));
    partial
        .add_pair(symbol.to_string(), one, other)
        .map_err(|error| Cause::from(error).at(rows.position(first)))
}

fn extra_endpoints(rows: &Rows, group: &[Mark]) -> ReadError {
    const SHOWN: usize = 6;
    let shown = group
        .iter()
        .take(SHOWN)
        .map(|mark| rows.position(mark.1))
        .join("; ");
    let positions = if group.len() > SHOWN {
        shown + "; and more"
    } else {
        shown
    };
    Cause::ExtraEndpoints {
        label: group[0].0.to_string(),
        count: group.len(),
        positions,
    }
    .at(rows.position(group[2].1))
}

/// A full stop is always empty. Another symbol is empty if it cannot be a pair of endpoints,
/// or if nothing else could be empty.
fn empty_symbol(rows: &Rows, hole: Option<char>) -> Result<Option<char>, ReadError> {
    if rows.symbols.contains(&Symbol::Character('.')) {
        return Ok(Some('.'));
    }
    let count = |character| {
        rows.symbols
            .iter()
            .filter(|&&symbol| symbol == Symbol::Character(character))
            .count()
    };
    let candidates = EMPTY_SYMBOLS
        .into_iter()
        .filter(|&character| Some(character) != hole);
    let present = candidates
        .map(|character| (character, count(character)))
        .filter(|&(_, count)| count > 0)
        .collect_vec();
    let has_blanks = rows.symbols.contains(&Symbol::Blank);
    let unpaired = present
        .iter()
        .filter(|&&(_, count)| count > 2 || (count == 1 && !has_blanks));
    match (
        unpaired.max_by_key(|&&(_, count)| count),
        present.as_slice(),
    ) {
        (Some(&(character, _)), _) => Ok(Some(character)),
        (None, []) => Ok(None),
        _ if has_blanks => Ok(None),
        (None, &[(character, _)] | &[(character, _), ('0', _)]) if character != '0' => {
            Ok(Some(character))
        }
        (None, &[(character, _), ..]) => {
            let index = rows
                .symbols
                .iter()
                .position(|&symbol| symbol == Symbol::Character(character));
            let advice = "write empty cells as '.', or give the colour a letter";
            Err(Cause::AmbiguousSymbol(character, "two empty cells", advice)
                .at(rows.position(index.unwrap_or(0))))
        }
    }
}
