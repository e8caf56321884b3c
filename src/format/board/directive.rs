//! The native form's `setting: value` lines, which add walls, holes, warps and hexagons to a grid.

use crate::format::ReadError;
use crate::format::error::{Cause, excerpt};
use crate::format::text::{Line, whole_number};
use crate::puzzle::{Cell, PartialBoard, Tiling, Warp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Key {
    Shape,
    Holes,
    Walls,
    Warps,
}

const KEYS: [(&str, Key); 4] = [
    ("shape", Key::Shape),
    ("holes", Key::Holes),
    ("walls", Key::Walls),
    ("warps", Key::Warps),
];

pub(super) struct Settings<'a> {
    pub tiling: Tiling,
    /// The symbol that marks holes in the grid.
    pub hole: Option<char>,
    /// Warps and walls, which wait until the grid is read.
    deferred: Vec<(Key, Line<'a>, &'a str)>,
}

/// The key, name and value of a setting. A near miss has no key: as a title it would vanish unseen.
fn split(line: &str) -> Option<(Option<Key>, &str, &str)> {
    let line = line.trim();
    let (name, rest) = line.split_at(line.bytes().position(|byte| !byte.is_ascii_alphabetic())?);
    if name.len() < 3 || !rest.starts_with([' ', '\t', ':', '=']) {
        return None;
    }
    let is_marked = rest.trim_start().starts_with([':', '=']);
    let value = rest.trim_start_matches([' ', '\t', ':', '=']);
    let folded = name.to_ascii_lowercase();
    let key = KEYS
        .iter()
        .find(|(known, _)| known.trim_end_matches('s') == folded.trim_end_matches('s'))
        .map(|&(_, key)| key);
    let first = value
        .split([' ', ':'])
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let names_cells = wall(&first).is_some() || cell(&first).is_some();
    let names_lines = ["all", "row", "rows", "column", "columns"].contains(&&*first);
    let names_shape =
        ["square", "hex", "hexes", "hexagon", "hexagons"].contains(&&*value.to_ascii_lowercase());
    let is_symbol = value.chars().count() == 1 && !value.starts_with(|c: char| c.is_ascii_digit());
    let is_like_key = ["hex", "hexes", "torus", "wrap"].contains(&&*folded)
        || KEYS
            .iter()
            .any(|(known, _)| strsim::damerau_levenshtein(known, &folded) <= 1);
    let is_setting = match key {
        Some(_) => is_marked || names_cells || names_lines || names_shape || is_symbol,
        None => {
            names_cells
                || (is_marked && names_shape)
                || (is_like_key && (names_lines || names_shape || is_symbol))
        }
    };
    is_setting.then_some((key, name, value))
}

pub(super) fn is_directive(line: &str) -> bool {
    split(line).is_some()
}

/// A note, if `line` is a comment or a title that seems to state a shape or a rule, which the reader drops.
pub(super) fn dropped_statement(line: Line) -> Option<String> {
    const SHAPES: [&str; 11] = [
        "type", "shape", "tiling", "topology", "variant", "geometry", "walls", "warps", "holes",
        "bridges", "wrap",
    ];
    const USUAL: [&str; 14] = [
        "square",
        "squares",
        "rect",
        "rectangle",
        "rectangular",
        "plain",
        "standard",
        "classic",
        "normal",
        "numberlink",
        "none",
        "no",
        "false",
        "0",
    ];
    let (key, value) = line
        .text
        .split_once([':', '='])
        .filter(|_| !is_directive(line.text))?;
    let (key, value) = (
        key.trim_matches(|c: char| !c.is_alphabetic())
            .to_lowercase(),
        value.trim(),
    );
    let advice = match &*key {
        "rule" | "rules" => "rules come from --covers_board and --no_zigzag alone",
        // A number of them is only a description.
        key if SHAPES.contains(&key) && whole_number(value).is_none() => {
            "a shape needs a line such as 'shape: hex', 'holes: @' or 'warps: all', or --hole"
        }
        _ => return None,
    };
    (!value.is_empty() && !USUAL.contains(&&*value.to_lowercase())).then(|| {
        format!(
            "line {}: \"{key}: {}\" is ignored; {advice}",
            line.number,
            excerpt(value).escape_debug()
        )
    })
}

/// Separates the settings from the other lines.
pub(super) fn extract<'a>(lines: &[Line<'a>]) -> Result<(Settings<'a>, Vec<Line<'a>>), ReadError> {
    let mut settings = Settings {
        tiling: Tiling::Square,
        hole: None,
        deferred: Vec::new(),
    };
    let mut others = Vec::with_capacity(lines.len());
    for &line in lines {
        match split(line.text) {
            None => others.push(line),
            Some((None, name, _)) => {
                return Err(line.error(name, Cause::UnknownSetting(excerpt(name))));
            }
            Some((Some(Key::Shape), _, value)) => {
                settings.tiling = match value.to_lowercase().as_str() {
                    "square" | "squares" => Tiling::Square,
                    "hex" | "hexes" | "hexagon" | "hexagons" => Tiling::Hex,
                    _ => return Err(line.error(value, Cause::Expected("the shape square or hex"))),
                }
            }
            Some((Some(Key::Holes), _, value)) if value.chars().count() == 1 => {
                if settings.hole.is_some() || value == "." {
                    return Err(line.error(
                        value,
                        Cause::Expected("one symbol for holes, other than '.'"),
                    ));
                }
                settings.hole = value.chars().next();
            }
            Some((Some(key), _, value)) => settings.deferred.push((key, line, value)),
        }
    }
    // A wall may close a warp, so walls come last.
    settings
        .deferred
        .sort_by_key(|&(key, ..)| key == Key::Walls);
    Ok((settings, others))
}

impl Settings<'_> {
    pub fn is_empty(&self) -> bool {
        self.deferred.is_empty() && self.tiling == Tiling::Square
    }

    pub fn apply(&self, partial: &mut PartialBoard) -> Result<(), ReadError> {
        for &(key, line, value) in &self.deferred {
            if key == Key::Warps {
                apply_warps(line, value, partial)?;
                continue;
            }
            for word in value.split_whitespace() {
                let (change, expected) = match key {
                    Key::Walls => (
                        wall(word).map(|[a, b]| partial.add_wall(a, b)),
                        "a wall such as 0,1|1,1",
                    ),
                    _ => (
                        cell(word).map(|hole| partial.add_hole(hole)),
                        "one symbol, or cells such as 0,1",
                    ),
                };
                let change = change.ok_or_else(|| line.error(word, Cause::Expected(expected)))?;
                change.map_err(|error| line.error(word, error))?;
            }
        }
        Ok(())
    }
}

fn apply_warps(line: Line, value: &str, partial: &mut PartialBoard) -> Result<(), ReadError> {
    let expected = |part| {
        line.error(
            part,
            Cause::Expected("all, or lists such as: rows 0 2 columns 1"),
        )
    };
    let mut warp = None;
    let mut awaits_number = true;
    for word in value
        .split([' ', '\t', ','])
        .filter(|word| !word.is_empty())
    {
        let change = match (word.to_lowercase().as_str(), coordinate(word), warp) {
            ("all", ..) => partial.warp_all(),
            (line_kind @ ("row" | "rows" | "column" | "columns"), ..)
                if warp.is_none() || !awaits_number =>
            {
                let of_rows = line_kind.starts_with('r');
                warp = Some(if of_rows {
                    Warp::Row as fn(u32) -> Warp
                } else {
                    Warp::Column
                });
                awaits_number = true;
                continue;
            }
            (_, Some(number), Some(warp)) => partial.add_warp(warp(number)),
            _ => return Err(expected(word)),
        };
        change.map_err(|error| line.error(word, error))?;
        awaits_number = false;
    }
    if awaits_number {
        Err(expected(value))
    } else {
        Ok(())
    }
}

fn coordinate(text: &str) -> Option<u32> {
    whole_number(text)?.try_into().ok()
}

fn cell(text: &str) -> Option<Cell> {
    let (row, column) = text.split_once(',')?;
    Some(Cell::new(coordinate(row)?, coordinate(column)?))
}

fn wall(text: &str) -> Option<[Cell; 2]> {
    let (one, other) = text.split_once('|')?;
    Some([cell(one)?, cell(other)?])
}
