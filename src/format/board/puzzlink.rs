//! puzz.link addresses: `…/p?numlin/WIDTH/HEIGHT/BODY`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::write::numbers;
use crate::format::ReadError;
use crate::format::error::{Cause, excerpt};
use crate::format::pzprv3::{self, Genre};
use crate::format::text::{Line, Text, whole_number};
use crate::puzzle::{Board, PartialBoard, Tile, Tiling};

/// What follows the `?` and any choice of editor or player.
fn query(url: &str) -> Option<&str> {
    let query = url.split_once('?')?.1;
    Some(
        ["type=editor&", "type=player&"]
            .iter()
            .find_map(|mode| query.strip_prefix(mode))
            .unwrap_or(query),
    )
}

pub(super) fn is_url(line: &str) -> bool {
    let query = query(line).unwrap_or(line);
    let names_genre = query.split_once('/').is_some_and(|(genre, _)| {
        Genre::named(genre).is_some() || genre.starts_with(pzprv3::OPENING)
    });
    let is_address = line.starts_with("http://") || line.starts_with("https://");
    line.contains('?') && !line.contains(' ') && (names_genre || is_address)
}

pub(super) fn read(text: &Text, line: Line) -> Result<Board, ReadError> {
    let url = line.text.trim();
    let expected = || {
        line.error(
            url,
            Cause::Expected("a URL that ends in ?numlin/WIDTH/HEIGHT/BODY"),
        )
    };
    let query = query(url).ok_or_else(expected)?;
    if query.starts_with(pzprv3::OPENING) {
        return super::pzprv3::read(text, url)
            .map_err(|error| error.cause().clone().at(line.start()));
    }
    let mut segments = query.split(['#', '&']).next().unwrap_or(query).split('/');
    let genre = segments.next().unwrap_or_default();
    let genre =
        Genre::named(genre).ok_or_else(|| line.error(genre, Cause::OtherGenre(excerpt(genre))))?;
    let flags = segments
        .clone()
        .take_while(|flag| whole_number(flag).is_none())
        .collect_vec();
    let mut segments = segments.skip_while(|flag| whole_number(flag).is_none());
    let (width, height) = segments.next_tuple().ok_or_else(expected)?;
    let size = (
        line.number(width, "a width")?,
        line.number(height, "a height")?,
    );
    text.reserve_board(size.0, size.1)?;
    let mut partial = PartialBoard::new(size.0, size.1, Tiling::Square)
        .map_err(|error| line.error(width, error))?;
    for (label, places) in clues(line, segments.next().unwrap_or_default(), size.0 * size.1)? {
        let label = label.to_string();
        let at = places[places.len() - 1].1;
        let cells = places
            .iter()
            .map(|&(index, _)| partial.cell_at(index))
            .collect_vec();
        match cells[..] {
            [one, other] => partial
                .add_pair(label, one, other)
                .map_err(|error| line.error(at, error))?,
            [_] => return Err(line.error(at, Cause::LoneEndpoint { label })),
            _ => {
                let positions = cells.iter().take(6).join(", ");
                return Err(line.error(
                    at,
                    Cause::ExtraEndpoints {
                        label,
                        count: cells.len(),
                        positions,
                    },
                ));
            }
        }
    }
    let board = partial.finish().map_err(|error| line.error(url, error))?;
    let (variants, flags): (Vec<&str>, Vec<&str>) =
        flags.into_iter().partition(|flag| flag.starts_with("v:"));
    if genre == Genre::Arukone && !flags.iter().any(|flag| flag.contains('e')) {
        text.state_cover();
    }
    if !variants.is_empty() {
        text.note("the link says that the puzzle has further rules, which it does not state and flowsat does not follow");
    }
    Ok(board)
}

/// For each label, its cells, each with the rest of the body from where it is written.
type Clues<'a> = BTreeMap<u32, Vec<(u64, &'a str)>>;

fn clues<'a>(line: Line, mut body: &'a str, cell_count: u64) -> Result<Clues<'a>, ReadError> {
    let mut clues = Clues::new();
    let mut index = 0;
    while let Some(first) = body.chars().next() {
        let (skip, digits) = match first {
            'g'..='z' => {
                index += u64::from(first) - u64::from('f');
                body = &body[1..];
                continue;
            }
            '.' => return Err(line.error(body, Cause::UnknownClue('.'))),
            '-' => (1, 2),
            '+' => (1, 3),
            '%' if body
                .get(..3)
                .is_some_and(|escape| escape.eq_ignore_ascii_case("%2b")) =>
            {
                (3, 3)
            }
            _ => (0, 1),
        };
        let hex = body.get(skip..skip + digits).filter(|hex| {
            hex.bytes()
                .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        });
        let label = hex.and_then(|hex| u32::from_str_radix(hex, 16).ok());
        let label = label.ok_or_else(|| {
            line.error(
                body,
                Cause::Expected("a clue (0-f, -hh, +hhh) or a gap (g-z)"),
            )
        })?;
        if index >= cell_count {
            return Err(line.error(
                body,
                Cause::Expected("the body to end with the board's last cell"),
            ));
        }
        clues.entry(label).or_default().push((index, body));
        index += 1;
        body = &body[skip + digits..];
    }
    Ok(clues)
}

pub(super) fn write(board: &Board, genre: Genre) -> String {
    const LONGEST_GAP: usize = 20;
    let number = numbers(board, 0xFFF);
    let mut text = format!(
        "https://puzz.link/p?{}/{}/{}/",
        genre.name(),
        board.width(),
        board.height()
    );
    for (run, tile) in board
        .cells()
        .map(|cell| board.tile(cell))
        .dedup_by_with_count(|a, b| (*a, *b) == (Tile::Empty, Tile::Empty))
    {
        if let Tile::Endpoint(color) = tile {
            text += &match number(color) {
                small @ 0..0x10 => format!("{small:x}"),
                medium @ 0x10..0x100 => format!("-{medium:x}"),
                large => format!("+{large:x}"),
            };
        } else {
            let gaps =
                std::iter::repeat_n(LONGEST_GAP, run / LONGEST_GAP).chain([run % LONGEST_GAP]);
            text.extend(
                gaps.filter(|&gap| gap > 0)
                    .map(|gap| char::from(b'f' + gap as u8)),
            );
        }
    }
    text + "\n"
}
