//! The DA Symposium contest's format: `SIZE 12X11`, `LINE_NUM 8`, then `LINE#1 (x,y)-(x,y)`.
//! Later years add a layer to each.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Entry;
use super::write::numbers;
use crate::format::ReadError;
use crate::format::error::Cause;
use crate::format::text::{Line, Text};
use crate::puzzle::{Board, Cell, PartialBoard, Tiling};

fn after<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.trim().split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then_some(rest)
}

pub(super) fn is_header(line: &str) -> bool {
    line.trim().starts_with("SIZE") && is_size(line) || after(line, "LINE_NUM").is_some()
}

fn is_size(line: &str) -> bool {
    after(line, "SIZE")
        .is_some_and(|rest| rest.starts_with([' ', '\t']) && rest.contains(['X', 'x']))
}

pub(super) fn split(text: &Text) -> Vec<Entry> {
    let starts = text
        .all()
        .positions(|line| is_size(line.text))
        .collect_vec();
    let starts = if starts.is_empty() && text.len() > 0 {
        vec![0]
    } else {
        starts
    };
    starts
        .into_iter()
        .chain([text.len()])
        .tuple_windows()
        .map(|(start, end)| Entry::Contest(start..end))
        .collect()
}

pub(super) fn read(text: &Text, lines: &[Line]) -> Result<Board, ReadError> {
    let header = lines[0];
    let size = after(header.text, "SIZE").and_then(|size| size.split_once(['X', 'x']));
    let (width, height) = size.ok_or(Cause::Expected("SIZE WIDTHxHEIGHT").at(header.start()))?;
    let (height, layers) = height.split_once(['X', 'x']).unwrap_or((height, "1"));
    match header.number(layers, "a number of layers")? {
        1 => {}
        count => return Err(header.error(layers, Cause::Layers(count))),
    }
    let size = (
        header.number(width, "a width")?,
        header.number(height, "a height")?,
    );
    text.reserve_board(size.0, size.1)?;
    let mut partial = PartialBoard::new(size.0, size.1, Tiling::Square)
        .map_err(|error| header.error(width, error))?;
    let mut promised = None;
    let mut labels = FxHashSet::default();
    for &line in &lines[1..] {
        if let Some(count) = after(line.text, "LINE_NUM") {
            promised = Some((line, line.number(count, "the number of lines")?));
        } else if let Some(rest) = after(line.text, "LINE#") {
            let (label, [one, other]) = pair(line, rest)?;
            if !labels.insert(label) {
                return Err(line.error(rest, Cause::Expected("a number that no earlier LINE has")));
            }
            partial
                .add_pair(label.to_string(), one, other)
                .map_err(|error| line.error(rest, error))?;
        } else if !line.text.trim_start().starts_with('#') && !line.text.trim().is_empty() {
            return Err(Cause::Expected("LINE_NUM N or LINE#N (x,y)-(x,y)").at(line.start()));
        }
    }
    match promised {
        None => Err(Cause::Expected("LINE_NUM after SIZE").at(header.start())),
        Some((line, promised)) if promised != labels.len() as u64 => Err(Cause::ColorCount {
            promised,
            found: labels.len(),
        }
        .at(line.start())),
        Some(_) => partial
            .finish()
            .map_err(|error| Cause::from(error).at(header.start())),
    }
}

fn pair(line: Line, text: &str) -> Result<(u32, [Cell; 2]), ReadError> {
    let punctuation: String = text
        .chars()
        .filter(|c| !c.is_ascii_digit() && !c.is_whitespace())
        .collect();
    let numbers = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty());
    let numbers = numbers.map(|digits| {
        digits
            .parse()
            .ok()
            .filter(|&number: &u32| number < 1_000_000_000)
    });
    match (
        punctuation.as_str(),
        numbers.collect::<Option<Vec<_>>>().as_deref(),
    ) {
        ("(,)-(,)" | "(,)(,)", Some(&[label, x1, y1, x2, y2]))
        | ("(,,)-(,,)" | "(,,)(,,)", Some(&[label, x1, y1, 1, x2, y2, 1])) => {
            Ok((label, [Cell::new(y1, x1), Cell::new(y2, x2)]))
        }
        _ => Err(line.error(
            text,
            Cause::Expected(
                "a number and two ends, as in LINE#1 (0,0)-(2,3), or on layer 1, (0,0,1)-(2,3,1)",
            ),
        )),
    }
}

pub(super) fn write(board: &Board) -> String {
    let number = numbers(board, u32::MAX);
    let lines = board.colors().format_with("", |color, emit| {
        let [a, b] = board.endpoints(color);
        emit(&format_args!(
            "LINE#{} ({},{})-({},{})\n",
            number(color),
            a.column,
            a.row,
            b.column,
            b.row
        ))
    });
    format!(
        "SIZE {}X{}\nLINE_NUM {}\n{lines}",
        board.width(),
        board.height(),
        board.colors().len()
    )
}
