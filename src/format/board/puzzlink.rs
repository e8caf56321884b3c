//! puzz.link addresses: `…/p?numlin/WIDTH/HEIGHT/BODY`.

use itertools::Itertools;

use super::draft::Draft;
use super::fact::Facts;
use super::labels::numbers;
use super::mentions::keyed;
use super::titles;
use crate::format::ReadError;
use crate::format::cells::Symbol;
use crate::format::error::{expected, refusal};
use crate::format::pzprv3::{self, Genre};
use crate::format::text::whole_number;
use crate::puzzle::{Board, Tile};

pub(super) fn is_address(line: &str) -> bool {
    (line.starts_with("http://") || line.starts_with("https://")) && !line.contains(' ')
}

/// Whether `line` is one of the site's, for any kind of puzzle.
pub(super) fn is_link(line: &str) -> bool {
    let Some((kind, _)) = pzprv3::query(line).and_then(|query| query.split_once('/')) else {
        return false;
    };
    let is_a_word = kind
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let is_known = Genre::named(kind).is_ok() || kind.starts_with(pzprv3::OPENING);
    !line.contains(' ') && (is_known || (is_address(line) && is_a_word))
}

/// Those in a line that may also have a title, a number or Markdown round them. Comments, sources and JSON hold none.
pub(super) fn links(line: &str) -> impl Iterator<Item = &str> {
    // A heading and a number are no comments.
    let line = line.trim_start();
    let is_a_title = |rest: &&str| rest.starts_with(|c: char| c == '#' || c.is_ascii_digit());
    let line = line
        .strip_prefix('#')
        .filter(is_a_title)
        .map_or(line, |rest| rest.trim_start_matches('#'));
    let is_about_another = titles::is_comment(line)
        || line.contains('{')
        || keyed(line).is_some_and(|(key, ..)| key.eq_ignore_ascii_case("source"));
    let text = line.split(" # ").next().filter(|_| !is_about_another);
    let words = text
        .unwrap_or_default()
        .split(|c: char| c.is_whitespace() || ",;|\"'`*!<>()[]".contains(c));
    let is_ours = |word: &&str| {
        let genre = pzprv3::query(word).and_then(|query| query.split_once('/'));
        // One of another kind is refused by name, so that the rest keep their numbers.
        genre.is_some_and(|(name, _)| Genre::named(name).is_ok() || word.contains("//puzz.link/"))
    };
    words
        .filter(is_ours)
        .dedup_by(|one, other| pzprv3::query(one) == pzprv3::query(other))
}

pub(super) fn read(url: &str, facts: Facts) -> Result<Draft, ReadError> {
    const FORM: &str = "a puzz.link URL, which ends in ?numlin/WIDTH/HEIGHT/BODY; flowsat reads no other site's links, and fetches nothing";
    let wrong = || expected(url, FORM);
    let query = pzprv3::query(url.trim())
        .filter(|_| is_link(url.trim()))
        .ok_or_else(wrong)?;
    if query.starts_with(pzprv3::OPENING) {
        return super::pzprv3::read(url, facts);
    }
    let mut segments = query.split(['#', '&']).next().unwrap_or(query).split('/');
    let genre = Genre::named(segments.next().unwrap_or(query))?;
    let flags = segments
        .take_while_ref(|flag| whole_number(flag).is_none())
        .collect_vec();
    let (width, height) = segments.next_tuple().ok_or_else(wrong)?;
    let mut draft = Draft::of_size(width, height, facts)?;
    let (variants, flags): (Vec<&str>, Vec<&str>) =
        flags.into_iter().partition(|flag| flag.starts_with("v:"));
    draft.rules = genre.rules(!flags.iter().any(|flag| flag.contains('e')));
    draft.notes.extend(variants.first().map(|_| "the link says that the puzzle has further rules, which it does not state and flowsat does not follow".to_owned()));
    let (mut body, mut index) = (segments.next().unwrap_or_default(), 0);
    while let Some(first) = body.chars().next() {
        let (skip, digits) = match first {
            'g'..='z' => {
                (index, body) = (index + u64::from(first) - u64::from('f'), &body[1..]);
                continue;
            }
            '.' => return Err(pzprv3::unknown_clue(body)),
            '-' => (1, 2),
            '+' => (1, 3),
            '%' if matches!(body.get(..3), Some("%2b" | "%2B")) => (3, 3),
            _ => (0, 1),
        };
        let is_hex = |hex: &&str| hex.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f'));
        let hex = body.get(skip..skip + digits).filter(is_hex);
        let label = hex
            .and_then(|hex| i32::from_str_radix(hex, 16).ok())
            .ok_or_else(|| expected(body, "a clue (0-f, -hh, +hhh) or a gap (g-z)"))?;
        if index >= draft.size.0 * draft.size.1 {
            return Err(refusal(body, "the link has more cells than the board"));
        }
        draft.add_endpoint(index, (Symbol::of_number(label), body.into()));
        (index, body) = (index + 1, &body[skip + digits..]);
    }
    Ok(draft)
}

pub(super) fn write(board: &Board) -> String {
    const LONGEST_GAP: usize = 20;
    let (genre, width, height) = (Genre::of(board), board.width(), board.height());
    let number = numbers(board, genre.labels(0xFFF));
    let mut text = format!("https://puzz.link/p?{}/{width}/{height}/", genre.name());
    let are_empty = |a: &&Tile, b: &&Tile| (**a, **b) == (Tile::Empty, Tile::Empty);
    for (run, &tile) in board.tiles.iter().dedup_by_with_count(are_empty) {
        if let Tile::Endpoint(color) = tile {
            text += &match number(color) {
                small @ 0..0x10 => format!("{small:x}"),
                medium @ 0x10..0x100 => format!("-{medium:x}"),
                large => format!("+{large:x}"),
            };
        } else {
            for start in (0..run).step_by(LONGEST_GAP) {
                text.push(char::from(b'f' + LONGEST_GAP.min(run - start) as u8));
            }
        }
    }
    text + "\n"
}
