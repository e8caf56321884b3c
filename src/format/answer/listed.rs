//! Answers as lists and objects, in JSON or as Python prints them.

use itertools::Itertools;

use super::labels::Labels;
use crate::budget::{Budget, Undecided};
use crate::format::cells::Rows;
use crate::format::cells::lists::{self, Item};
use crate::format::text::{is_blank, lines};
use crate::puzzle::{Board, Cell, Claim};

/// Where an object may hold its answer.
const ANSWERS: [&str; 6] = [
    "solution",
    "answer",
    "solved",
    "output",
    "prediction",
    "response",
];

/// Where it may otherwise, though these may also hold the puzzle.
const GRIDS: [&str; 3] = ["grid", "board", "rows"];

pub(super) type Path = (Option<String>, Vec<Cell>);

/// `text` without the bracket that opens a list of answers, if it starts with one.
pub(super) fn first_of_several(text: &str) -> &str {
    let is_an_answer = |first: Item| match first {
        Item::Object(_) => named_path(first).is_none(),
        _ => first.rank() > 1 && cells_in(first).is_none(),
    };
    let inside = text.strip_prefix('[').filter(|inside| {
        lists::items(inside)
            .next()
            .is_some_and(|first| first.is_ok_and(is_an_answer))
    });
    inside.unwrap_or(text)
}

/// What `item` claims, or None if it is about something else.
pub(super) fn claim(
    item: Item,
    labels: &Labels,
    budget: &Budget,
) -> Result<Option<Claim>, Undecided> {
    budget.reserve(item.text().len() * 40)?;
    let children = item.children().flatten();
    if let Item::Object(_) = item {
        let members = children
            .tuples()
            .map(|(key, value): (Item, Item)| {
                (key.string().trim_end_matches(':').to_owned(), value)
            })
            .collect_vec();
        let holds = |key: &&str| {
            members
                .iter()
                .find(|member| member.0 == *key && !matches!(member.1, Item::Word(_)))
        };
        let mut answers = ANSWERS
            .iter()
            .filter_map(holds)
            .unique_by(|member| member.1.text());
        if let Some((one, other)) = answers.next_tuple() {
            return Ok(Some(Claim::Unreadable(format!(
                "it has both \"{}\" and \"{}\"; keep the one that is to be checked",
                one.0, other.0
            ))));
        }
        return match ["paths"]
            .iter()
            .chain(&ANSWERS)
            .chain(&GRIDS)
            .find_map(holds)
        {
            Some(&(_, value)) => claim(value, labels, budget),
            None => Ok(of_paths(
                members
                    .into_iter()
                    .map(|(label, cells)| Some((Some(label), cells_in(cells)?))),
                labels,
            )),
        };
    }
    if let Some(paths) = of_paths(item.children().map(|path| named_path(path.ok()?)), labels) {
        return Ok(Some(paths));
    }
    let grid = claim_of_rows(item.text(), labels, budget)?;
    Ok(match grid {
        Claim::Unreadable(_) if item.rank() > 2 => {
            of_paths(children.map(|path| Some((None, cells_in(path)?))), labels).or(Some(grid))
        }
        Claim::Unreadable(_) if item.rank() < 2 => None,
        _ => Some(grid),
    })
}

pub(super) fn claim_of_rows(
    text: &str,
    labels: &Labels,
    budget: &Budget,
) -> Result<Claim, Undecided> {
    Ok(match Rows::of(text) {
        Ok(Rows::Cells(table) | Rows::Flat(table)) => labels.claim_of_table(&table, budget)?,
        Ok(Rows::Lines(rows)) => labels.claim_of_lines(
            &rows
                .iter()
                .map(|row| row.trim_end_matches(['\r', '\n']))
                .collect_vec(),
            budget,
        )?,
        Ok(Rows::Text(text)) => labels.claim_of_lines(
            &lines(&text).filter(|line| !is_blank(line)).collect_vec(),
            budget,
        )?,
        Err(error) => Claim::Unreadable(error.to_string()),
    })
}

/// The value of an object's first member that has one of these `keys`.
fn member<'a>(object: Item<'a>, keys: &[&str]) -> Option<Item<'a>> {
    matches!(object, Item::Object(_)).then_some(())?;
    let mut members = object.children().flatten().tuples();
    let is_wanted = |(key, _): &(Item, Item)| keys.contains(&key.string().trim_end_matches(':'));
    members.find(is_wanted).map(|member| member.1)
}

/// Such as `{"color": "A", "path": [[0,0],[0,1]]}`.
fn named_path(object: Item) -> Option<Path> {
    let label = member(object, &["color", "colour", "label"])?
        .string()
        .to_string();
    Some((Some(label), cells_in(member(object, &["path", "cells"])?)?))
}

fn cells_in(list: Item) -> Option<Vec<Cell>> {
    let cell = |pair: Item| {
        let (row, column) = match pair {
            Item::Object(_) => (member(pair, &["row"]), member(pair, &["column", "col"])),
            _ => pair.children().map(Result::ok).collect_tuple()?,
        };
        Some(Cell::new(
            row?.text().parse().ok()?,
            column?.text().parse().ok()?,
        ))
    };
    matches!(list, Item::List(_)).then(|| list.children().map(|pair| cell(pair.ok()?)).collect())?
}

/// Paths that miss the endpoints are more likely in other coordinates than wrong.
pub(super) fn of_paths(
    paths: impl Iterator<Item = Option<Path>>,
    labels: &Labels,
) -> Option<Claim> {
    let paths = paths
        .collect::<Option<Vec<_>>>()
        .filter(|paths| !paths.is_empty())?;
    let end_well = |read: &dyn Fn(Cell) -> Cell| {
        let mut ends = paths
            .iter()
            .flat_map(|(_, cells)| cells.first().into_iter().chain(cells.last()));
        ends.all(|&end| is_an_endpoint(labels.board, read(end)))
    };
    let turned = |cell: Cell| Cell::new(cell.column, cell.row);
    let from_one = |cell: Cell| Cell::new(cell.row.wrapping_sub(1), cell.column.wrapping_sub(1));
    let is_elsewhere = !end_well(&|cell| cell)
        && (end_well(&turned) || end_well(&from_one) || end_well(&|cell| turned(from_one(cell))));
    Some(match labels.claim_of_paths(paths) {
        Claim::Paths { pieces, faults, .. } if is_elsewhere || pieces.len() < faults.len() => {
            elsewhere()
        }
        claim @ Claim::Paths { .. } if !claim.is_of(labels.board) => elsewhere(),
        claim => claim,
    })
}

fn elsewhere() -> Claim {
    Claim::Unreadable(
        "its paths miss the endpoints; a cell is [row, column], counting from 0".to_owned(),
    )
}

pub(super) fn is_an_endpoint(board: &Board, cell: Cell) -> bool {
    matches!(board.tile(cell), crate::puzzle::Tile::Endpoint(_))
}
