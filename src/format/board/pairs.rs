//! A size, and the coordinates of each pair, with any punctuation. It is never guessed, since a grid of numbers can look the same.

use itertools::Itertools;

use crate::format::ReadError;
use crate::format::error::Cause;
use crate::format::text::{Line, Text, whole_number};
use crate::puzzle::{Board, Cell, Color, PartialBoard, Tiling, default_label};

fn words<'a>(line: Line<'a>) -> impl Iterator<Item = (Line<'a>, &'a str)> + Clone {
    line.text
        .split(|c: char| c.is_whitespace() || ",;:=()[]{}<>-\"'×".contains(c))
        .filter(|word| !word.is_empty())
        .map(move |word| (line, word))
}

pub(super) fn read(text: &Text, lines: &[Line]) -> Result<Board, ReadError> {
    let mut lines = lines
        .iter()
        .copied()
        .filter(|line| !line.text.trim_start().starts_with('#'));
    let header = lines.next().ok_or(Cause::NoBoard.anywhere())?;
    let sides = header
        .text
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(whole_number)
        .collect_vec();
    let (&[width @ height] | &[width, height]) = &sides[..] else {
        return Err(Cause::Expected("a line WIDTH HEIGHT").at(header.start()));
    };
    text.reserve_board(width, height)?;
    let mut partial = PartialBoard::new(width, height, Tiling::Square)
        .map_err(|error| Cause::from(error).at(header.start()))?;
    let mut pairs = Vec::new();
    for line in lines {
        let mut rest = &words(line).collect_vec()[..];
        while let Some(&(_, first)) = rest.first() {
            let has_label = rest.len() == 5 || whole_number(first).is_none();
            let numbers = rest
                .iter()
                .skip(has_label.into())
                .map(|(_, word)| u32::try_from(whole_number(word)?).ok())
                .next_array();
            let Some([Some(a), Some(b), Some(c), Some(d)]) = numbers else {
                return Err(line.error(
                    first,
                    Cause::Expected(
                        "a pair as ROW COLUMN ROW COLUMN, from 0, perhaps after a label",
                    ),
                ));
            };
            pairs.push((line, first, has_label, [Cell::new(a, b), Cell::new(c, d)]));
            rest = &rest[4 + usize::from(has_label)..];
        }
    }
    // Names such as `red` are no labels, and then no pair keeps its own.
    let keeps_labels = pairs.iter().all(|&(_, name, has_label, _)| {
        has_label && (name.chars().count() == 1 || whole_number(name).is_some())
    });
    for (index, &(line, first, _, [one, other])) in pairs.iter().enumerate() {
        let label = if keeps_labels {
            first.to_owned()
        } else {
            default_label(index, pairs.len())
        };
        partial
            .add_pair(label, one, other)
            .map_err(|error| line.error(first, error))?;
    }
    partial
        .finish()
        .map_err(|error| Cause::from(error).at(header.start()))
}

pub(super) fn write(board: &Board) -> String {
    let keeps_labels = board
        .colors()
        .all(|color| board.label(color).chars().all(char::is_alphanumeric));
    let line = |color: Color| {
        let ([one, other], label) = (
            board.endpoints(color),
            if keeps_labels {
                board.label(color).to_owned()
            } else {
                default_label(color.index(), board.colors().len())
            },
        );
        format!(
            "{label} {},{} {},{}\n",
            one.row, one.column, other.row, other.column
        )
    };
    format!(
        "{} {}\n{}",
        board.width(),
        board.height(),
        board.colors().map(line).join("")
    )
}
