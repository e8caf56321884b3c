//! A board in JSON: a list of rows, alone or in an object. It is read by writing it in the native form.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::grid::with_safe_labels;
use crate::format::error::Cause;
use crate::format::hole_symbol;
use crate::puzzle::{Board, Tile, Tiling};

/// What an object may say besides its rows.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<String>,
    /// The symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    holes: Option<char>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    walls: Vec<[[u32; 2]; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    warps: Option<Warps>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Warps {
    rows: Vec<u32>,
    columns: Vec<u32>,
}

#[derive(Serialize)]
struct Written<'a> {
    width: u32,
    height: u32,
    grid: Vec<Vec<&'a str>>,
    #[serde(flatten)]
    settings: Settings,
}

const UNKNOWN: Cause = Cause::Unknown("JSON of another shape than a list of rows");

fn cell(value: &Value) -> Option<String> {
    match value {
        Value::Null => Some(".".to_owned()),
        Value::String(text) if text.trim().is_empty() => Some(".".to_owned()),
        Value::String(text) => {
            Some(text.trim().to_owned()).filter(|text| !text.contains(char::is_whitespace))
        }
        Value::Number(number) => number.as_f64().map(|number| number.to_string()),
        _ => None,
    }
}

/// One line for each row, with tabs between its cells.
fn rows(value: &Value) -> Option<String> {
    let row = |row: &Value| match row {
        Value::String(text) if !text.contains(['\r', '\n']) => Some(format!("{text}\n")),
        Value::Array(cells) if !cells.is_empty() => Some(
            cells
                .iter()
                .map(cell)
                .collect::<Option<Vec<_>>>()?
                .join("\t")
                + "\n",
        ),
        _ => None,
    };
    value
        .as_array()
        .filter(|rows| !rows.is_empty())?
        .iter()
        .map(row)
        .collect()
}

fn object(fields: &Map<String, Value>) -> Result<Vec<String>, Cause> {
    // These would change the board, so they must be understood.
    const TERRAIN: [&str; 6] = [
        "bridges",
        "blocks",
        "blocked",
        "obstacles",
        "pairs",
        "endpoints",
    ];
    let is_said = |value: &Value| {
        !value.is_null()
            && !value.is_number()
            && value.as_array().is_none_or(|list| !list.is_empty())
    };
    if TERRAIN
        .iter()
        .any(|key| fields.get(*key).is_some_and(is_said))
    {
        return Err(UNKNOWN);
    }
    let named = [
        "grid", "board", "puzzle", "rows", "cells", "matrix", "puzzles", "boards", "levels",
    ]
    .iter()
    .find_map(|key| fields.get(*key).filter(|value| value.is_array()));
    let content = named
        .or(fields
            .values()
            .filter(|value| rows(value).is_some())
            .exactly_one()
            .ok())
        .ok_or(UNKNOWN)?;
    let Settings {
        shape,
        holes,
        walls,
        warps,
    } = Settings::deserialize(fields).map_err(|_| UNKNOWN)?;
    let mut settings = shape
        .iter()
        .map(|shape| format!("shape: {}\n", shape.escape_debug()))
        .chain(holes.map(|hole| format!("holes: {hole}\n")))
        .join("");
    settings.extend(
        walls
            .iter()
            .map(|[[a, b], [c, d]]| format!("walls: {a},{b}|{c},{d}\n")),
    );
    let Warps { rows, columns } = warps.unwrap_or_default();
    settings.extend(
        rows.iter().map(|row| format!("warps: rows {row}\n")).chain(
            columns
                .iter()
                .map(|column| format!("warps: columns {column}\n")),
        ),
    );
    // A statement of any other kind gets the note that it would as a comment.
    settings.extend(["type", "rules", "variant"].iter().filter_map(|key| {
        Some(format!(
            "# {key}: {}\n",
            fields.get(*key)?.as_str()?.escape_debug()
        ))
    }));
    Ok(boards(content)?
        .into_iter()
        .map(|grid| settings.clone() + &grid)
        .collect())
}

/// The text of each board in `value`.
pub(super) fn boards(value: &Value) -> Result<Vec<String>, Cause> {
    match (rows(value), value) {
        (Some(rows), _) => Ok(vec![rows]),
        (_, Value::Array(all)) if !all.is_empty() => all.iter().map(boards).flatten_ok().collect(),
        (_, Value::Object(fields)) => object(fields),
        _ => Err(UNKNOWN),
    }
}

/// On one line.
pub(super) fn write(board: &Board) -> String {
    let board = &*with_safe_labels(board, false);
    let hole = hole_symbol(board);
    let hole_text = hole.to_string();
    let symbol = |tile: &Tile| match *tile {
        Tile::Empty => ".",
        Tile::Bridge => "#",
        Tile::Hole => &hole_text,
        Tile::Endpoint(color) => board.label(color),
    };
    let settings = Settings {
        shape: (board.tiling() == Tiling::Hex).then(|| "hex".to_owned()),
        holes: board.has(Tile::Hole).then_some(hole),
        walls: board.walls().map(|wall| wall.map(Into::into)).collect(),
        warps: board.has_warps().then(|| Warps {
            rows: board.warp_rows().collect(),
            columns: board.warp_columns().collect(),
        }),
    };
    let grid = board
        .tiles
        .chunks(board.width() as usize)
        .map(|row| row.iter().map(symbol).collect())
        .collect();
    serde_json::to_string(&Written {
        width: board.width(),
        height: board.height(),
        grid,
        settings,
    })
    .expect("every key is a string")
        + "\n"
}
