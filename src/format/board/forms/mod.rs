//! Forms in which programs write a grid. Each is a small step that rewrites the text for the grid
//! reader. But for the few that it would misread, they are tried only on what it cannot read.

mod nested;
mod tables;

use itertools::Itertools;
use serde_json::Value;

use super::json;
use super::rows::SEPARATORS;
use crate::format::error::Cause;
use crate::format::text::whole_number;
use crate::format::{EMPTY_SYMBOLS, Symbols};
use tables::{data_frame, table};

/// One way in which a file might be meant.
#[derive(Default)]
pub(super) struct Rewrite {
    /// The text of each board, which has no size line unless `is_sized`.
    pub boards: Vec<String>,
    pub is_sized: bool,
    /// The number of colours that the file promises.
    pub colors: Option<u64>,
    pub note: Option<String>,
    /// What the file surely is, so that a fault in the boards is the one to report.
    pub form: Option<&'static str>,
    /// Whether it is taken even though the file could be read as it is.
    pub comes_first: bool,
}

impl Rewrite {
    fn of(board: String) -> Self {
        Self {
            boards: vec![board],
            ..Self::default()
        }
    }

    fn noting(self, note: &str) -> Self {
        Self {
            note: Some(note.to_owned()),
            ..self
        }
    }
}

/// The ways in which `text` might be meant, the likeliest first, and then what it is if it is surely none of them.
pub(super) fn rewrites(text: &str, symbols: Symbols) -> (Vec<Rewrite>, Option<Cause>) {
    let start = text.trim_start();
    if start.starts_with('<')
        && ["</", "/>", "<?xml"]
            .iter()
            .any(|sign| start.contains(sign))
    {
        return (
            Vec::new(),
            Some(Cause::Unknown(if start.contains("<svg") {
                "an SVG picture"
            } else {
                "XML"
            })),
        );
    }
    let whole = whole_numbers(text);
    let text = whole.as_deref().unwrap_or(text);
    match lists(text) {
        Some(Ok(boards)) => {
            return (
                vec![Rewrite {
                    boards,
                    form: Some("a list of rows"),
                    ..Rewrite::default()
                }],
                None,
            );
        }
        Some(Err(cause)) => return (Vec::new(), Some(cause)),
        None => {}
    }
    let lines = text.lines().flat_map(|line| line.split('\r')).collect_vec();
    let rewritten = whole.as_ref().map(|text| Rewrite::of(text.clone()));
    (
        itertools::chain!(
            table(&lines),
            data_frame(&lines),
            rewritten,
            with_header(&lines, symbols),
            one_line(&lines),
            spaced(&lines, symbols)
        )
        .collect(),
        None,
    )
}

/// The text with each `2.0` or `2e+00` as `2`, if it has any.
fn whole_numbers(text: &str) -> Option<String> {
    let is_separator = |c: char| c.is_whitespace() || SEPARATORS.contains(&c) || "[]".contains(c);
    let whole = |word: &str| {
        let is_float = word.starts_with(|c: char| c.is_ascii_digit()) && word.contains(['.', '+']);
        word.parse::<f64>()
            .ok()
            .filter(|number| is_float && number.fract() == 0.0 && *number < 1e9)
    };
    // In a grid of digits, `1.` may be a row. Floats come several to a line, or between separators.
    let has_floats = |line: &str| {
        line.split(is_separator)
            .filter_map(whole)
            .nth(usize::from(!line.contains(SEPARATORS)))
            .is_some()
    };
    text.lines().take(64).any(has_floats).then_some(())?;
    let pieces = text
        .split_inclusive(is_separator)
        .map(|piece| piece.split_at(piece.trim_end_matches(is_separator).len()));
    Some(
        pieces
            .map(|(word, after)| {
                whole(word).map_or_else(|| word.to_owned(), |number| number.to_string()) + after
            })
            .collect(),
    )
}

fn lists(text: &str) -> Option<Result<Vec<String>, Cause>> {
    let opening = text
        .lines()
        .find(|line| !line.trim().is_empty() && !line.starts_with(['#', '/', '`']))?;
    opening.contains(['[', '{', '(']).then_some(())?;
    match serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect::<Result<Vec<Value>, _>>()
    {
        // Several lists of cells are the rows of one board.
        Ok(values) if values.len() > 1 => Some(json::boards(&Value::Array(values))),
        Ok(values) => Some(json::boards(values.first()?)),
        Err(_) if opening.trim_start().starts_with('{') && text.contains("\":") => {
            Some(Err(Cause::Unknown("JSON with a fault in it")))
        }
        Err(_) => {
            let mut value = nested::parse(&text[opening.as_ptr().addr() - text.as_ptr().addr()..])?;
            while let Some([only @ Value::Array(inner)]) = value.as_array().map(Vec::as_slice)
                && !inner.iter().any(Value::is_null)
                && inner
                    .iter()
                    .all(|row| row.as_str().is_none_or(|row| row.len() > 1))
            {
                value = only.clone();
            }
            // A title with a remark in brackets is no list.
            let is_mostly_lists = value.as_array().is_some_and(|rows| rows.len() > 1)
                || opening.trim_start().starts_with(['[', '{']);
            json::boards(&value)
                .ok()
                .filter(|_| is_mostly_lists)
                .map(Ok)
        }
    }
}

/// One to three numbers on the first lines: a size, perhaps with the number of pairs before or after it. The cells may then be on one line.
fn with_header(lines: &[&str], symbols: Symbols) -> Vec<Rewrite> {
    let numbers = |line: &str| {
        line.split([' ', '\t', ',', ';', 'x', 'X'])
            .filter(|word| !word.is_empty())
            .map(whole_number)
            .collect::<Option<Vec<_>>>()
            .filter(|numbers| (1..=3).contains(&numbers.len()))
    };
    let start = lines
        .iter()
        .position(|line| !line.trim().is_empty() && !line.starts_with("# "))
        .unwrap_or(0);
    let (mut header, mut rewrites) = (Vec::new(), Vec::new());
    for (count, more) in (1..=3).zip(lines[start..].iter().map_while(|line| numbers(line))) {
        header.extend(more);
        let sizes = match header[..] {
            [side] => vec![(side, side, None)],
            [one, other] => vec![
                (one, other, None),
                (one, one, Some(other)),
                (other, other, Some(one)),
            ],
            [one, two, three] => vec![(one, two, Some(three)), (two, three, Some(one))],
            _ => break,
        };
        for (width, height, colors) in sizes {
            let body = &lines[start + count..];
            let as_written =
                (header.len() != 2 || colors.is_some()).then(|| Rewrite::of(body.join("\n")));
            let bodies = itertools::chain!(
                as_written,
                folded(body, Some((width, height))),
                padded(body, Some((width, height)), symbols)
            );
            // Blank lines keep each row's number, for messages.
            let sized = |body: &String| {
                format!("{}{width} {height}\n{body}", "\n".repeat(start + count - 1))
            };
            rewrites.extend(bodies.map(|body| Rewrite {
                boards: body.boards.iter().map(sized).collect(),
                is_sized: true,
                colors,
                ..body
            }));
        }
    }
    rewrites
}

/// All cells on one line, cut into rows of this size, or into a square.
fn folded(lines: &[&str], size: Option<(u64, u64)>) -> Option<Rewrite> {
    let line = lines
        .iter()
        .map(|line| line.trim())
        .filter(|line| !line.is_empty())
        .exactly_one()
        .ok()?;
    let words = line
        .split([' ', '\t', ',', ';'])
        .filter(|word| !word.is_empty())
        .collect_vec();
    let cells = if words.len() > 1 {
        words
    } else {
        line.matches(|_| true).collect()
    };
    let (width, height) = size.unwrap_or((cells.len().isqrt() as u64, cells.len().isqrt() as u64));
    (height > 1 && width.checked_mul(height) == Some(cells.len() as u64)).then_some(())?;
    let rows = cells
        .chunks(width as usize)
        .map(|row| row.join(" ") + "\n")
        .collect();
    Some(Rewrite::of(rows).noting(&format!(
        "the one line of cells is read as {height} rows of {width}"
    )))
}

/// With `x` for empty, a line is no single row that was meant as one.
fn one_line(lines: &[&str]) -> Option<Rewrite> {
    let has_crosses = |line: &&str| line.matches(['x', 'X']).count() > 2;
    lines
        .iter()
        .take(4)
        .any(has_crosses)
        .then(|| folded(lines, None))?
        .map(|rewrite| Rewrite {
            comes_first: true,
            ..rewrite
        })
}

fn spaced(lines: &[&str], symbols: Symbols) -> Option<Rewrite> {
    let is_ordinary = |line: &&str| {
        line.contains(SEPARATORS) || (symbols.empty != Some(' ') && line.contains(EMPTY_SYMBOLS))
    };
    (!lines.iter().any(is_ordinary)).then(|| padded(lines, None, symbols))?
}

/// Spaces as empty cells. An editor may have dropped those at the ends of the rows.
fn padded(lines: &[&str], size: Option<(u64, u64)>, symbols: Symbols) -> Option<Rewrite> {
    let is_named = symbols.empty == Some(' ');
    let is_uneven = |line: &&str| line.starts_with(' ') || line.contains("  ");
    (is_named
        || (!lines.iter().any(|line| line.contains(['.', '_', '\t']))
            && lines.iter().any(is_uneven)))
    .then_some(())?;
    let lines = &lines[..lines.iter().rposition(|line| !line.is_empty())? + 1];
    let longest = lines.iter().map(|line| line.chars().count()).max()?;
    let (width, height) = size.map_or((longest, lines.len()), |(width, height)| {
        (width as usize, height as usize)
    });
    // Rows that are all spaces may have been dropped too, but no size may make up much of a board.
    (longest <= width
        && lines.len() <= height
        && width.saturating_mul(height) <= 16 * (longest * lines.len()).min(1 << 18))
    .then_some(())?;
    let rows = lines.iter().copied().pad_using(height, |_| "").map(|line| {
        line.chars()
            .pad_using(width, |_| ' ')
            .map(|c| if c == ' ' { '.' } else { c })
            .chain(['\n'])
            .collect::<String>()
    });
    Some(Rewrite {
        comes_first: is_named,
        note: (!is_named).then(|| "spaces are read as empty cells".to_owned()),
        ..Rewrite::of(rows.collect())
    })
}
