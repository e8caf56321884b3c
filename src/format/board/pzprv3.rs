//! The puzzle in a pzprv3 file.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::draft::Draft;
use super::fact::{Fact, Facts};
use super::labels::numbers;
use super::{puzzlink, settings};
use crate::format::error::expected;
use crate::format::pzprv3::{File, Genre, LETTERS, OPENING, contents, unknown_clue};
use crate::format::text::lines;
use crate::format::{ReadError, cells};
use crate::puzzle::{Board, Tile, default_label};

pub(super) fn read(text: &str, mut facts: Facts) -> Result<Draft, ReadError> {
    let contents = contents(text).ok_or_else(|| expected(text, "the line pzprv3"))?;
    let file = File::read(&contents)?;
    // The site ends a file with its own record of the author and of the player's moves.
    let is_its_own = |line: &&str| {
        !["info:", "history:", "__HISTORY__", "http"]
            .iter()
            .any(|opening| line.starts_with(opening))
    };
    lines(file.rest)
        .take_while(is_its_own)
        .try_for_each(|line| settings::beside(line, &mut facts))?;
    let size = (file.width as u64, file.height as u64);
    let mut draft = Draft::new(text.trim_start(), size, facts)?;
    draft.rules = file.rules;
    for (&word, index) in file.cells.iter().zip(0..).filter(|(word, _)| **word != ".") {
        if word == "-" {
            return Err(unknown_clue(word));
        }
        draft.add_endpoint(index, cells::cell(word, word.into())?);
    }
    // It may also add the link to this same puzzle.
    let pairs = |draft: &Draft| {
        let by_label = draft
            .endpoints
            .iter()
            .map(|end| (end.label, end.cell))
            .into_group_map();
        by_label.into_values().collect::<BTreeSet<_>>()
    };
    let is_another = |line: &&str| {
        puzzlink::read(line, Vec::new())
            .is_ok_and(|other| (other.size, pairs(&other)) != (size, pairs(&draft)))
    };
    let other = lines(file.rest).find(is_another);
    draft
        .facts
        .extend(other.map(|link| (Fact::Puzzle, link.into())));
    Ok(draft)
}

/// With no line drawn.
pub(super) fn write(board: &Board) -> String {
    let width = board.width() as usize;
    let height = board.height() as usize;
    let genre = Genre::of(board);
    let number = numbers(board, genre.labels(999));
    let is_a_letter = |color| board.label(color).chars().all(|c| c.is_ascii_alphabetic());
    let has_letters = board.colors().all(is_a_letter);
    let word = |tile: &Tile| match (*tile, genre) {
        (Tile::Endpoint(color), Genre::Arukone) if has_letters => board.label(color).to_owned(),
        (Tile::Endpoint(color), Genre::Arukone) => {
            default_label(number(color) as usize - 1, LETTERS as usize)
        }
        (Tile::Endpoint(color), Genre::Numberlink) => number(color).to_string(),
        _ => ".".to_owned(),
    };
    let rule = if genre == Genre::Arukone {
        "passallcell\n"
    } else {
        ""
    };
    let row = |tiles: &[Tile]| tiles.iter().map(word).join(" ") + " \n";
    let rows: String = board.tiles.chunks(width).map(row).collect();
    let undrawn = |edges: usize, lines| ("0 ".repeat(edges) + "\n").repeat(lines);
    let lines = undrawn(width - 1, height) + &undrawn(width, height - 1);
    let name = genre.name();
    format!("{OPENING}\n{name}\n{height}\n{width}\n{rule}{rows}{lines}")
}
