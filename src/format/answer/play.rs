//! Reads a board that a player has begun.

use itertools::Itertools;
use serde::Deserialize;

use super::Transcript;
use super::reader::Reader;
use super::unread::Lines;
use crate::budget::Budget;
use crate::format::ReadError;
use crate::format::text::{decode, lines};
use crate::puzzle::{Board, Cell, Claim, Play};

/// A step as `explain` and `hint --why` write it in JSON.
#[derive(Deserialize)]
struct StepLine {
    on: Vec<[[u32; 2]; 2]>,
    #[serde(default)]
    off: Vec<[[u32; 2]; 2]>,
}

/// What `line` draws and rules out, if it is a step in JSON, or a line such as `on: [0,1]-[0,0]-[1,0]`.
fn edges_in(line: &str) -> Result<Option<[Vec<[Cell; 2]>; 2]>, String> {
    if let Ok(StepLine { on, off }) = serde_json::from_str(line) {
        return Ok(Some([on, off].map(|edges| {
            edges.iter().map(|ends| ends.map(Cell::from)).collect()
        })));
    }
    let (key, routes) = line.split_once(':').unwrap_or_default();
    let Some(kind) = ["on", "off"]
        .iter()
        .position(|own| key.trim().eq_ignore_ascii_case(own))
    else {
        return Ok(None);
    };
    let wrong = || {
        format!(
            "write each edge or line as its cells, as in \"{key}: [0,1]-[0,0]-[1,0] [2,2]-[2,3]\""
        )
    };
    let (mut edges, mut last) = ([Vec::new(), Vec::new()], None);
    for part in routes.trim().split_terminator([']', ')']) {
        let (link, numbers) = part.split_once(['[', '(']).ok_or_else(wrong)?;
        let numbers = numbers.split(',').map(|number| number.trim().parse().ok());
        let (Some(row), Some(column)) = numbers.collect_tuple().ok_or_else(wrong)? else {
            return Err(wrong());
        };
        let cell = Cell::new(row, column);
        let from = last
            .replace(cell)
            .filter(|_| link.contains(['-', '–', '~']));
        edges[kind].extend(from.map(|from| [from, cell]));
    }
    if edges[kind].is_empty() && last.is_some() {
        Err(wrong())
    } else {
        Ok(Some(edges))
    }
}

/// The steps of a stretch, which may be several cells long if it is straight.
fn steps_of(board: &Board, [from, to]: [Cell; 2]) -> Result<Vec<[Cell; 2]>, String> {
    if board.contains(from) && board.side_towards(from, to).is_some() {
        return Ok(vec![[from, to]]);
    }
    let along = |side| {
        let next = move |&cell: &Cell| {
            board
                .step(cell, side)
                .filter(|_| !board.is_warp(cell, side))
        };
        let cells = std::iter::successors(Some(from), next)
            .take_while_inclusive(|&cell| cell != to)
            .collect_vec();
        (cells.len() > 1 && cells.last() == Some(&to))
            .then(|| cells.into_iter().array_windows().collect())
    };
    let mut sides = board.tiling().sides().filter(|_| board.contains(from));
    sides.find_map(along).ok_or(format!(
        "no straight line of this board leads from {from} to {to}"
    ))
}

impl Play {
    /// Reads the first drawing of `board` in `text`, in any format that a [`Transcript`] takes, and any further edges:
    /// lines such as `on: [0,1]-[0,0]-[1,0]` and `off: [2,2]-[2,3]`, or steps in JSON.
    ///
    /// # Errors
    /// If there is neither, or a [limit](ReadError::limit) of `budget` is reached.
    pub fn read(board: &Board, text: impl AsRef<[u8]>, budget: &Budget) -> Result<Self, ReadError> {
        let (mut more, mut rest) = (Self::default(), String::new());
        for (line, number) in lines(&decode(text.as_ref(), budget)?).zip(1..) {
            budget.check_at(number)?;
            let located = |why| ReadError::new(format!("line {number}: {why}"));
            let Some([on, off]) = edges_in(line).map_err(located)? else {
                rest.extend([line, "\n"]);
                continue;
            };
            let steps = |edges: Vec<_>| -> Result<Vec<_>, _> {
                edges
                    .into_iter()
                    .map(|ends| steps_of(board, ends))
                    .flatten_ok()
                    .try_collect()
                    .map_err(located)
            };
            more = more.with(&steps(on)?, &steps(off)?);
        }
        let claim = match more.last {
            None => Self::claims_in(board, text.as_ref(), true, budget)?.remove(0),
            Some(_) if rest.trim().is_empty() => more.claim,
            Some(_) => Self::claims_in(board, rest.as_bytes(), true, budget)?.remove(0),
        };
        Ok(Self { claim, ..more })
    }

    /// Each drawing of `board` in a list, up to its closing line.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn read_all(
        board: &Board,
        text: impl AsRef<[u8]>,
        budget: &Budget,
    ) -> Result<Vec<Self>, ReadError> {
        let first = Self::read(board, &text, budget)?;
        if first.last.is_some() {
            return Ok(vec![first]);
        }
        let mut claims = Self::claims_in(board, text.as_ref(), false, budget)?;
        // An echo of the puzzle.
        if claims.len() > 1 && claims[0].is_surely_empty(board) {
            claims.remove(0);
        }
        Ok(claims.into_iter().map(Self::of).collect())
    }

    /// At least one.
    fn claims_in(
        board: &Board,
        text: &[u8],
        just_one: bool,
        budget: &Budget,
    ) -> Result<Vec<Claim>, ReadError> {
        let Transcript { text, style, .. } = Transcript::read(text, budget)?;
        let mut claims = Reader::new(Lines(&text), style, (board, &[]), budget)?
            .report(just_one, false)?
            .claims;
        if claims.is_empty() {
            return Err(ReadError::new(
                "found no drawing of this board; copy the puzzle's grid and fill in each path's label",
            ));
        } else if just_one {
            claims.drain(..claims.len() - 1);
        }
        let sound = |claim| match claim {
            Claim::Unreadable(why) => Err(ReadError::new(why)),
            Claim::Altered(fault) => Err(ReadError::new(fault)),
            claim => Ok(claim),
        };
        claims.into_iter().map(sound).collect()
    }
}
