//! Tables, with the headings and indices that are no part of the board.

use itertools::Itertools;

use super::Rewrite;
use crate::format::EMPTY_SYMBOLS;
use crate::format::board::rows::SEPARATORS;
use crate::format::text::whole_number;

/// Markdown's, or one drawn with `|` and `+---+`. A first row that is blank or counts the columns is a heading.
pub(super) fn table(lines: &[&str]) -> Option<Rewrite> {
    let is_rule = |line: &&str| line.contains("--") && line.chars().all(|c| "|+-: ".contains(c));
    let first = lines
        .iter()
        .take(8)
        .position(|line| line.trim_start().starts_with('|'))?;
    let rows = lines[first..]
        .iter()
        .map(|line| line.trim())
        .filter(|line| !is_rule(line) && line.starts_with('|'));
    let cells = |row: &'_ str| {
        row[1..]
            .strip_suffix('|')
            .unwrap_or(&row[1..])
            .split('|')
            .map(|cell| cell.trim().trim_matches('`').to_owned())
            .collect_vec()
    };
    let mut rows = rows.map(cells).collect_vec();
    let has_heading = lines
        .get(first + 1)
        .is_some_and(|line| line.starts_with('|') && is_rule(line));
    let is_blank = has_heading && rows.first()?.iter().all(String::is_empty);
    let is_lettered = has_heading
        && rows
            .first()?
            .iter()
            .zip('A'..)
            .all(|(cell, letter)| cell.eq_ignore_ascii_case(&letter.to_string()));
    let text = |rows: &[Vec<String>]| {
        rows.iter()
            .map(|row| row.join("\t") + "\n")
            .collect::<String>()
    };
    let lines = text(&rows);
    let framed = data_frame(&lines.lines().collect_vec())
        .into_iter()
        .next()
        .filter(|_| has_heading);
    let is_heading = |row: &[String]| {
        is_blank
            || (is_lettered
                && row
                    .iter()
                    .any(|label| rows.iter().flatten().filter(|&cell| cell == label).count() != 2))
    };
    let has_lost_a_row = is_heading(rows.first()?);
    rows.drain(..usize::from(has_lost_a_row));
    let plain = Rewrite {
        note: has_lost_a_row.then(|| "the table's first row is read as its heading".to_owned()),
        ..Rewrite::of(text(&rows))
    };
    let holds_a_board = |rewrite: &Rewrite| {
        rewrite.boards[0]
            .split(['\t', '\n'])
            .filter(|cell| !cell.is_empty() && !cell.starts_with(EMPTY_SYMBOLS) && *cell != "#")
            .counts()
            .values()
            .all(|&count| count == 2)
    };
    Some(Rewrite {
        form: Some("a table"),
        ..framed
            .filter(|framed| framed.comes_first || !holds_a_board(&plain))
            .unwrap_or(plain)
    })
}

/// Rows under a header that counts the columns, after an index that counts the rows, or both.
pub(super) fn data_frame(lines: &[&str]) -> Vec<Rewrite> {
    fn counts<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
        cells.clone().nth(1).is_some()
            && [0, 1].into_iter().any(|first| {
                cells
                    .clone()
                    .zip(first..)
                    .all(|(cell, number)| whole_number(cell) == Some(number))
            })
    }
    let lines = lines
        .iter()
        .copied()
        .filter(|line| !line.trim_matches(' ').is_empty());
    let separator = lines.clone().next().and_then(|line| {
        SEPARATORS
            .into_iter()
            .find(|&separator| line.contains(separator))
    });
    let cells = |line| -> Vec<&str> {
        separator.map_or_else(
            || str::split_whitespace(line).collect(),
            |separator| {
                str::split(line, separator)
                    .map(|cell| cell.trim_matches([' ', '"']))
                    .collect()
            },
        )
    };
    let Some((header, second)) = lines
        .clone()
        .map(cells)
        .next_tuple()
        .filter(|(header, _)| header.len() > 1)
    else {
        return Vec::new();
    };
    let has_corner = header[0].is_empty() || header.len() + 1 == second.len();
    let has_header = counts(header.iter().copied().skip(header[0].is_empty().into()));
    let has_index = |skipped| {
        counts(
            lines
                .clone()
                .skip(skipped)
                .map(|line| cells(line).first().copied().unwrap_or_default()),
        )
    };
    let without = |rows: usize, columns: usize, what: &str| {
        let row = |line| {
            cells(line)
                .iter()
                .skip(columns)
                .map(|&cell| {
                    if cell.eq_ignore_ascii_case("nan") {
                        ""
                    } else {
                        cell
                    }
                })
                .join("\t")
                + "\n"
        };
        Rewrite::of(lines.clone().skip(rows).map(row).collect()).noting(&format!("{what} left out"))
    };
    if has_header && has_corner && has_index(1) {
        return vec![Rewrite {
            comes_first: true,
            ..without(1, 1, "the numbers of the columns and of the rows are")
        }];
    }
    let header = has_header.then(|| without(1, 0, "the first row counts the columns, and is"));
    header
        .into_iter()
        .chain(has_index(0).then(|| without(0, 1, "the first column counts the rows, and is")))
        .collect()
}
