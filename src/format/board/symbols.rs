//! Decides what each symbol of a table means: empty, bridge, hole or the label of a colour.

use itertools::Itertools;

use super::draft::{Draft, Endpoint, Stated};
use super::fact::{Fact, Facts};
use super::source::Source;
use crate::format::cells::{Symbol, Table};
use crate::format::error::refuse;
use crate::format::{ReadError, ReadOptions};
use crate::puzzle::{Board, Cell, Tile};

pub(super) const PUNCTUATION: &str = ",;\"'`[](){}-*•>|";

/// The symbols of one table that are no labels.
pub(super) struct Legend {
    /// Blank fields are always empty. These are written out, and make blank fields round the board mere margin.
    pub empty: Vec<Symbol>,
    holes: [Option<Symbol>; 2],
    bridge: Option<Symbol>,
    /// The `x` that is taken for empty, if nothing else can be.
    pub cross: Option<Symbol>,
}

impl Legend {
    pub fn of(table: &Table, facts: &Facts, source: Source) -> Result<Self, ReadError> {
        let ReadOptions {
            empty,
            hole,
            bridge,
            ..
        } = *source.options;
        let holes = [hole, Stated::of(facts, source)?.hole].map(|hole| hole.map(Symbol::Character));
        let bridge = bridge.map(Symbol::Character);
        let is_free = |&symbol: &Symbol| !holes.contains(&Some(symbol)) && bridge != Some(symbol);
        let named = empty.into_iter().chain(['.']).map(Symbol::Character);
        let mut empty = named
            .filter(|&symbol| is_free(&symbol) && table.has(symbol))
            .collect_vec();
        if empty.is_empty() {
            empty.extend(usual_empty(table, is_free)?);
        }
        let is_the_ground = |&cross: &Symbol| {
            empty.is_empty()
                && !table.has(Symbol::Blank)
                && table.count(cross) > 2.max(table.symbols().count() / 3)
        };
        let crosses = ['x', 'X'].map(Symbol::Character);
        let cross = crosses.into_iter().filter(is_free).find(is_the_ground);
        empty.extend(cross);
        Ok(Self {
            empty,
            holes,
            bridge,
            cross,
        })
    }

    /// On two rows, a bracket, a bullet or a comma beside each would pass for a pair.
    pub fn refuse_punctuation(&self, table: &Table) -> Result<(), ReadError> {
        let [top, bottom] = &table.rows[..] else {
            return Ok(());
        };
        for column in [0, top.len() - 1] {
            if let (mark @ Symbol::Character(character), at) = top[column]
                && PUNCTUATION.contains(character)
                && bottom[column].0 == mark
                && !self.empty.contains(&mark)
                && !self.holes.contains(&Some(mark))
            {
                refuse!(
                    at,
                    "'{mark}' stands beside both rows, so it could be a colour or punctuation; take it out, or give the colour a letter"
                );
            }
        }
        Ok(())
    }

    pub fn place(self, table: Table, draft: &mut Draft, source: Source) -> Result<(), ReadError> {
        let mut bridge = None;
        draft.endpoints.reserve(32);
        let ground = self.empty.first().copied().unwrap_or(Symbol::Blank);
        let cells = (0..).zip(&table.rows).flat_map(|(row, cells)| {
            (0..)
                .zip(cells)
                .filter(|cell| cell.1.0 != ground)
                .map(move |(column, &cell)| (Cell::new(row, column), cell))
        });
        for (cell, (label, at)) in cells {
            if label == Symbol::Blank || self.empty.contains(&label) {
                continue;
            }
            if self.holes.contains(&Some(label)) {
                source.push(&mut draft.facts, (Fact::Hole(cell), at))?;
            } else if label == Symbol::Number(-1) {
                refuse!(
                    at,
                    "-1 stands beside another symbol for empty cells; write it as '.', or if it is a hole, as '@' with --hole @"
                );
            } else if Some(label) != self.bridge && !matches!(label, Symbol::Character('#' | '+')) {
                source.push(&mut draft.endpoints, Endpoint { label, cell, at })?;
            } else if let Some(other) = bridge.replace(label).filter(|&other| other != label) {
                refuse!(
                    at,
                    "both '{other}' and '{label}' stand here, and only one can mean a bridge; name the other with --hole or --empty, or write every bridge as '#'"
                );
            } else {
                source.push(&mut draft.facts, (Fact::Bridge(cell), at))?;
            }
        }
        // flowsat draws holes so.
        let is_odd =
            |label: &Symbol| matches!(label, Symbol::Character(mark) if !mark.is_alphanumeric());
        let may_be_holes = self.holes == [None; 2]
            && draft
                .endpoints
                .iter()
                .map(|end| end.label)
                .filter(is_odd)
                .eq([Symbol::Character('@'); 2]);
        let note = |x| format!("'{x}' is read as an empty cell; if it is a hole, give --hole {x}");
        draft.notes =
            table
                .notes
                .into_iter()
                .chain(self.cross.map(note))
                .chain(may_be_holes.then(|| {
                    "'@' is read as a colour; if those are holes, give --hole @".to_owned()
                }))
                .collect();
        Ok(())
    }
}

/// Without a full stop, a symbol is empty if it cannot be a pair of endpoints, or if nothing else could be empty.
fn usual_empty(
    table: &Table,
    is_free: impl Fn(&Symbol) -> bool,
) -> Result<Option<Symbol>, ReadError> {
    const ZERO: Symbol = Symbol::Character('0');
    let counted = Symbol::empties()
        .filter(is_free)
        .map(|symbol| (table.count(symbol), symbol));
    let present = counted.filter(|&(count, _)| count > 0).collect_vec();
    let is_no_pair =
        |&&(count, symbol): &&(usize, Symbol)| count != 2 || symbol == Symbol::Number(-1);
    let has_blanks = table.has(Symbol::Blank);
    match (present.iter().filter(is_no_pair).max(), &present[..]) {
        (Some(&(_, symbol)), _) => Ok(Some(symbol)),
        (None, []) => Ok(None),
        _ if has_blanks && table.clone().without_margins().has(Symbol::Blank) => Ok(None),
        (None, &[(_, symbol)] | &[(_, symbol), (_, ZERO)])
            if !has_blanks && (symbol != ZERO || !could_be_full(table)) =>
        {
            Ok(Some(symbol))
        }
        (None, &[(_, symbol), ..]) => {
            let at = table.find(symbol).unwrap_or_default();
            refuse!(
                at,
                "'{symbol}' stands twice, so it could be a colour or two empty cells; give --empty {symbol}, or give the colour a letter"
            )
        }
    }
}

/// Whether each symbol touches its like, as on a board with no empty cell it must.
fn could_be_full(table: &Table) -> bool {
    let (symbols, width) = (table.symbols().collect_vec(), table.rows[0].len());
    let touches = |(index, symbol): (usize, &Symbol)| {
        let around = [
            index + 1,
            index.wrapping_sub(1),
            index + width,
            index.wrapping_sub(width),
        ];
        around.iter().any(|&next| symbols.get(next) == Some(symbol))
    };
    symbols.iter().enumerate().all(touches)
}

/// A note on a bridge that no path could cross, which may have been meant as something else.
pub(super) fn useless_bridge(board: &Board) -> Option<String> {
    let is_crossed = |cell: Cell| {
        let end = |side| {
            Some((
                board.tiling().axis(cell.column, side)?,
                board.tile(board.step(cell, side)?),
            ))
        };
        let clash =
            |one, other| matches!((one, other), (Tile::Endpoint(a), Tile::Endpoint(b)) if a != b);
        let mut lanes = board.tiling().sides().filter_map(end).array_combinations();
        lanes.any(|[one, other]| one.0 == other.0 && !clash(one.1, other.1))
    };
    let is_useless = |&cell: &Cell| board.tile(cell) == Tile::Bridge && !is_crossed(cell);
    let cell = board
        .has(Tile::Bridge)
        .then(|| board.cells().find(is_useless))??;
    Some(format!(
        "no path could cross the bridge at {cell}; if it is a hole or an empty cell, give --hole '#' or --empty '#'"
    ))
}
