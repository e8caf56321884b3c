//! What a title or a comment says about the rules or the shape. It is never followed, since it may be a setting
//! that was switched off. The builder refuses a board that does not have what is mentioned.

use itertools::Itertools;

use super::fact::{Fact, Topic};
use crate::format::error::{At, quoted};
use crate::format::text::{is_among, whole_number};
use crate::puzzle::Rules;

pub(super) const HEXAGONS: &str = "hex hexes hexagon hexagons hexagonal";
pub(super) const SQUARES: &str = "square squares rect rectangle rectangular";
const WARPS: &str = "warp warps wrap wraps wraparound torus toroidal";
const COVER: &str = "fill fills filled filling cover covers covered covering coverage";
const HOLES: &str = "hole holes block blocks blocked obstacle obstacles";
const SHAPES: &str = "shape type tiling topology variant geometry diagonal diagonals";
const USUAL: &str = "plain standard classic normal regular numberlink flow free bridges puzzle";

/// A line's key, its value, and whether `:` or `=` stands between. A spreadsheet may have quoted and padded it.
pub(super) fn keyed(line: &str) -> Option<(&str, &str, bool)> {
    const PADDING: [char; 5] = [' ', '\t', ',', ';', '"'];
    // Most rows end here.
    line.bytes()
        .find(|&byte| byte != b'.' && !byte.is_ascii_uppercase())?;
    let line = line.trim_start_matches(PADDING);
    let is_in_key = |byte: u8| byte.is_ascii_alphabetic() || byte == b'_' || byte == b'-';
    let (key, rest) = line.split_at(line.bytes().position(|byte| !is_in_key(byte))?);
    let is_key = key.len() > 2 && key.starts_with(char::is_alphabetic);
    (is_key && rest.starts_with([' ', '\t', ':', '：', '=', ',', ';'])).then_some(())?;
    let marked = rest.trim_start().strip_prefix([':', '：', '=']);
    let value = marked.unwrap_or(rest).trim_matches(PADDING);
    Some((key, value, marked.is_some()))
}

pub(super) fn names_a_cell(text: &str) -> bool {
    let is_cell = |(row, comma, column): (u8, u8, u8)| {
        row.is_ascii_digit() && comma == b',' && column.is_ascii_digit()
    };
    text.bytes()
        .filter(|&byte| byte != b' ')
        .tuple_windows()
        .any(is_cell)
}

/// As in "X is a hole".
fn names_a_symbol(text: &str) -> bool {
    let mut pairs = text.split_whitespace().tuple_windows();
    pairs.any(|(symbol, verb)| {
        symbol.trim_matches(['\'', '"', '`']).len() == 1 && is_among(verb, "is are = means marks")
    })
}

/// What a key speaks of, unless its value says that there is nothing unusual.
pub(super) fn topic(key: &str, value: &str) -> Option<Topic> {
    let has = |words| key.split(['_', '-']).any(|part| is_among(part, words));
    let is_off = value.is_empty() || is_among(value, "none no false off 0 null []");
    let is_a_count = whole_number(value).is_some_and(|count| count > 1 || key.ends_with('s'));
    let is_usual = |word| is_among(word, USUAL) || is_among(word, SQUARES);
    let only = |rule: fn(Rules, bool) -> Rules| Topic::Rules(Some(rule(Rules::NUMBERLINK, true)));
    Some(match () {
        _ if has("rule rules") => Topic::Rules(value.parse().ok()),
        _ if has("zigzag zigzags") && has("no") != is_off => only(Rules::without_zigzags),
        _ if is_off || is_a_count => return None,
        _ if has(COVER) => only(Rules::covering),
        _ if has(WARPS) || (has(SHAPES) && is_among(value, WARPS)) => Topic::Warps,
        _ if has("wall walls") => Topic::Walls,
        _ if has(HOLES) => Topic::Holes,
        _ if has("bridge bridges") && names_a_cell(value) => Topic::Bridges,
        _ if has(HEXAGONS) || (has(SHAPES) && !value.split([' ', '_', '-']).all(is_usual)) => {
            Topic::Shape
        }
        _ => return None,
    })
}

fn topic_in_words(text: &str) -> Option<Topic> {
    let words = text
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect_vec();
    let is_negation = |word: &&str| is_among(word, "no not without non");
    let is_denied = |index: usize| {
        words[index.saturating_sub(3)..index]
            .iter()
            .any(is_negation)
    };
    let find = |known| words.iter().position(|word| is_among(word, known));
    let says = |known| find(known).is_some_and(|index| !is_denied(index));
    let is_whole =
        says("board grid") || (says("all every each") && says("cell cells square squares"));
    let has_no_gap = find("cell cells").is_some()
        && find("empty unused uncovered")
            .is_some_and(|index| words[..index].iter().any(is_negation));
    let covers =
        has_no_gap || is_whole && (says(COVER) || (says("use used") && says("all every each")));
    let rules = Rules::NUMBERLINK
        .covering(covers)
        .without_zigzags(find("zigzag zigzags").is_some_and(is_denied));
    Some(match () {
        _ if rules != Rules::NUMBERLINK => Topic::Rules(Some(rules)),
        _ if says(HEXAGONS) => Topic::Shape,
        _ if says(WARPS) => Topic::Warps,
        _ if says("wall walls") && names_a_cell(text) => Topic::Walls,
        _ if says(HOLES) && names_a_cell(text) => Topic::Holes,
        _ if (says(HOLES) || says("wall walls")) && names_a_symbol(text) => Topic::Holes,
        _ => return None,
    })
}

pub(super) fn mention(line: &str) -> Option<(Fact, At)> {
    let text = line.trim_start_matches(|c: char| !c.is_alphabetic());
    let topic = match keyed(text) {
        Some((key, value, true)) if topic(key, "true").is_some() => topic(key, value),
        Some((key, value, true)) => topic(key, value).or_else(|| topic_in_words(text)),
        _ => topic_in_words(line),
    }?;
    let words = quoted(line)
        + " speaks of the rules or the shape, but a title or a comment sets nothing; reword it";
    Some((Fact::Mention(topic, words.into()), line.trim_start().into()))
}
