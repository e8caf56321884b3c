//! The puzzle in a pzprv3 file.

use itertools::Itertools;

use super::write::numbers;
use crate::format::ReadError;
use crate::format::error::{Cause, Position, excerpt};
use crate::format::pzprv3::{File, Genre, OPENING, contents};
use crate::format::text::Text;
use crate::puzzle::{Board, PartialBoard, Tile, Tiling};

pub(super) fn read(text: &Text, source: &str) -> Result<Board, ReadError> {
    text.reserve(source.len() * 20)?;
    let file = File::read(&contents(source).ok_or(Cause::Expected("the line pzprv3").anywhere())?)?;
    let at = |index: usize| Position {
        line: file.cells()[index].0,
        column: 1,
    };
    let mut partial = PartialBoard::new(file.width as u64, file.height as u64, Tiling::Square)
        .map_err(|error| Cause::from(error).at(at(0)))?;
    let clues = file
        .cells()
        .iter()
        .enumerate()
        .filter(|(_, (_, word))| word != ".")
        .map(|(index, (_, word))| (word, index));
    for (label, indices) in clues
        .into_group_map()
        .into_iter()
        .sorted_by_key(|(_, indices)| indices[0])
    {
        let cells = indices
            .iter()
            .map(|&index| partial.cell_at(index as u64))
            .collect_vec();
        let added = match cells[..] {
            _ if label == "-" => Err(Cause::UnknownClue('-')),
            [one, other] => partial
                .add_pair(label.clone(), one, other)
                .map_err(Cause::from),
            [_] => Err(Cause::LoneEndpoint {
                label: excerpt(label),
            }),
            _ => Err(Cause::ExtraEndpoints {
                label: excerpt(label),
                count: cells.len(),
                positions: cells.iter().take(6).join(", "),
            }),
        };
        added.map_err(|cause| cause.at(at(indices[0])))?;
    }
    if file.states_cover {
        text.state_cover();
    }
    partial
        .finish()
        .map_err(|error| Cause::from(error).at(at(0)))
}

/// With no line drawn.
pub(super) fn write(board: &Board, genre: Genre) -> String {
    let (width, height) = (board.width() as usize, board.height() as usize);
    let number = numbers(board, 999);
    let has_capitals = board.has_only_capitals();
    let word = |tile: &Tile| match *tile {
        Tile::Endpoint(color) if genre == Genre::Arukone && has_capitals => {
            board.label(color).to_owned()
        }
        Tile::Endpoint(color) if genre == Genre::Arukone && (1..=26).contains(&number(color)) => {
            char::from(b'@' + number(color) as u8).to_string()
        }
        Tile::Endpoint(color) => number(color).to_string(),
        _ => ".".to_owned(),
    };
    let rule = if genre == Genre::Arukone {
        "passallcell\n"
    } else {
        ""
    };
    let rows: String = board
        .tiles
        .chunks(width)
        .map(|row| row.iter().map(word).join(" ") + " \n")
        .collect();
    let undrawn = |edges: usize, lines| ("0 ".repeat(edges) + "\n").repeat(lines);
    format!(
        "{OPENING}\n{}\n{height}\n{width}\n{rule}{rows}{}{}",
        genre.name(),
        undrawn(width - 1, height),
        undrawn(width, height - 1)
    )
}
