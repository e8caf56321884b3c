//! Tells a file's format by its contents, and names the kinds of file that are no puzzle.

use super::source::Source;
use super::{contest, level, pairs, puzzlink, settings, size, titles};
use crate::format::cells::{is_table_rule, lists};
use crate::format::pzprv3::OPENING;
use crate::format::text::{lines, offset};
use crate::format::{PuzzleFormat, ReadError};

/// By the first line that is no title, comment or setting.
pub(super) fn format_of(text: &str) -> Result<PuzzleFormat, ReadError> {
    if let Some(what) = foreign(text.trim()) {
        return Err(ReadError::new(what));
    }
    // A bracket may be a label, but is then seldom closed.
    let is_closed = |list: &str| text[offset(text, list)..].contains([']', '}', ')']);
    let is_a_list =
        |list: &str| lists::is_object(list) || list.starts_with(['"', '\'']) || is_closed(list);
    let mut otherwise = PuzzleFormat::Native;
    for line in lines(text).map(str::trim).filter(|line| !line.is_empty()) {
        let is_contest = contest::is_size(line) && text.to_uppercase().contains("LINE");
        match () {
            _ if is_contest || contest::is_count(line) => return Ok(PuzzleFormat::Contest),
            _ if puzzlink::is_link(line) => return Ok(PuzzleFormat::Puzzlink),
            _ if puzzlink::is_address(line) || puzzlink::links(line).next().is_some() => {
                otherwise = PuzzleFormat::Puzzlink
            }
            _ if line.starts_with(OPENING) => return Ok(PuzzleFormat::Pzprv3),
            _ if level::is_level(line) => return Ok(PuzzleFormat::Levels),
            _ if settings::read(line).is_some() => {}
            _ if lists::opening(line).is_some_and(is_a_list) => return Ok(PuzzleFormat::Json),
            _ if titles::may_be_remark(line) || is_table_rule(line) => {}
            _ => return Ok(PuzzleFormat::Native),
        }
    }
    Ok(otherwise)
}

fn foreign(text: &str) -> Option<&'static str> {
    let starts = |openings: &[&str]| openings.iter().any(|opening| text.starts_with(opening));
    let has_tags = || ["</", "/>"].iter().any(|tag| text.contains(tag)) && text.contains("=\"");
    let is_framed = |line: &str| line.starts_with("| ") && line.matches('|').count() == 2;
    Some(match () {
        _ if starts(&["p cnf ", "c flowsat ", "| flowsat "]) => {
            "this is an exported formula or matrix, not a puzzle; `flowsat decode` takes it if its header is whole"
        }
        _ if starts(&["<svg"]) => {
            "this is an SVG picture; of pictures, flowsat reads PNG, JPEG, WebP, GIF and BMP"
        }
        _ if starts(&["<?xml", "<!"])
            || (starts(&["<"]) && (has_tags() || text.matches("</").count() > 1)) =>
        {
            "this seems to be XML, which flowsat does not read; it takes a grid as text, JSON, a level pack, puzz.link's URL or file, a screenshot, or with --from pairs, coordinates"
        }
        _ if starts(&["+---+"]) && lines(text).skip(1).take(3).all(is_framed) => {
            "this is a drawing, as flowsat prints of a solved board, and no puzzle file; `flowsat verify` takes it as an answer"
        }
        _ => return None,
    })
}

/// Coordinates are never guessed, since a grid of numbers can look the same. But they are a likely cause of a fault.
pub(super) fn with_advice(source: Source, error: ReadError) -> ReadError {
    const MOST_BYTES: usize = 1 << 14;
    let text = &*source.text.content;
    let is_a_cell = |part: &str| {
        part.split_once(')')
            .and_then(|(inside, _)| size::numbers(inside))
            .is_some_and(|numbers| numbers.len() == 2)
    };
    let has_cells = |line: &str| {
        line.split('(')
            .skip(1)
            .filter(|part| is_a_cell(part))
            .count()
            > 1
    };
    let is_a_board = || {
        pairs::read(text, Vec::new())
            .and_then(|draft| draft.build(source))
            .is_ok()
    };
    let may_be =
        source.options.format.is_none() && text.len() < MOST_BYTES && !text.contains("LINE");
    if !may_be || !(lines(text).any(has_cells) || is_a_board()) {
        return error;
    }
    error.reworded(|why| format!("this looks like coordinates, which are read only with --from pairs, after a line WIDTH HEIGHT. Read as a grid, {why}"))
}
