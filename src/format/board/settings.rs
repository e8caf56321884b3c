//! Lines such as `rules: covers_board`, which may stand beside a puzzle in any form.

use super::fact::{Fact, Facts};
use super::mentions::{HEXAGONS, SQUARES, keyed, mention, names_a_cell, topic};
use super::{puzzlink, titles};
use crate::format::ReadError;
use crate::format::cells::{SEPARATORS, lists};
use crate::format::error::{At, expected, quoted, refusal, refuse};
use crate::format::text::{is_among, whole_number};
use crate::puzzle::{Cell, Tiling, Warp};

/// Keys that say nothing about the puzzle itself. The last three are a stored answer.
pub(super) const HARMLESS: &str = "name id title author authors source url link comment comments description note \
    notes tags date created copyright license licence version puzzle level pack index number seed key \
    difficulty rating grade paths solution answer";

/// What `line` sets, if it is a setting. A key that is not known is refused, since as a title it would vanish unseen.
pub(super) fn read(line: &str) -> Option<Result<Facts, ReadError>> {
    let (key, value, is_marked) = keyed(line)?;
    if let Some(facts) = setting(key, value) {
        // "Walls and more" is a title, and so is "Holes 3".
        let is_plain =
            |facts: &Facts| !matches!(facts[..], [] | [(Fact::HoleSymbol('0'..='9'), _)]);
        return (is_marked || facts.as_ref().is_ok_and(is_plain)).then_some(facts);
    }
    let is_near = |known: &str| strsim::damerau_levenshtein(known, &key.to_lowercase()) <= 1;
    let is_misspelt = ["rules", "shape", "holes", "walls", "warps"]
        .into_iter()
        .any(is_near);
    let is_value =
        names_a_cell(value) || is_among(value, "true false yes no") || shape(value).is_some();
    let is_typed_as_one = line.contains(' ') && key.starts_with(char::is_lowercase);
    let is_setting = match topic(key, "true") {
        Some(_) if is_marked => topic(key, value).is_some(),
        _ if !is_marked => is_misspelt && is_value,
        _ if is_among(key, HARMLESS) => false,
        _ => is_misspelt || ((is_value || is_typed_as_one) && lists::opening(line).is_none()),
    };
    let why = || {
        format!(
            "unknown setting {}; the settings are rules, shape, holes, walls and warps. If it is a title, start it with '# '",
            quoted(key)
        )
    };
    is_setting.then(|| Err(refusal(key, why())))
}

/// None for a key that is not known.
pub(super) fn setting(key: &str, value: &str) -> Option<Result<Facts, ReadError>> {
    let wrong = |part, what| expected(part, &format!("{what}, and found {}", quoted(part)));
    let one = |fact: Option<Fact>, what| {
        Ok(vec![(
            fact.ok_or_else(|| wrong(value, what))?,
            At::from(key),
        )])
    };
    let each = |fact: fn(&str) -> Option<Fact>, what| {
        let words = value
            .split([' ', '\t', ';'])
            .map(|word| word.trim_end_matches(','));
        let words = words.filter(|word| !word.is_empty() && *word != "none");
        words
            .map(|word| Ok((fact(word).ok_or_else(|| wrong(word, what))?, word.into())))
            .collect()
    };
    let symbol = value.parse().ok().filter(|&symbol| symbol != '.');
    Some(match key.to_ascii_lowercase().trim_end_matches('s') {
        "rule" => one(
            value
                .replace(['[', ']', '"', '\''], "")
                .parse()
                .ok()
                .map(Fact::Rules),
            "the rules none, covers_board, no_zigzag or both",
        ),
        "shape" => one(shape(value).map(Fact::Shape), "the shape square or hex"),
        "hole" if symbol.is_some() => one(symbol.map(Fact::HoleSymbol), ""),
        "hole" => each(
            |word| cell(word).map(Fact::Hole),
            "one symbol for holes, or cells such as 0,1",
        ),
        "wall" => each(wall, "walls such as 0,1|1,1"),
        "warp" => {
            warps(value).ok_or_else(|| wrong(value, "warps such as: all, or rows 0 2 columns 1"))
        }
        "width" => one(whole_number(value).map(Fact::Width), "a width"),
        "height" => one(whole_number(value).map(Fact::Height), "a height"),
        "pair" | "color" | "colour" => one(Some(Fact::Pairs(whole_number(value)?)), ""),
        "size" => {
            let (width, height) = value
                .split_once(['x', 'X', '×', ','])
                .or(value.split_once(' '))
                .unwrap_or((value, value));
            let sides = [
                Fact::Width(whole_number(width)?),
                Fact::Height(whole_number(height)?),
            ];
            Ok(sides.map(|side| (side, key.into())).into())
        }
        _ => return None,
    })
}

fn shape(value: &str) -> Option<Tiling> {
    let hex = is_among(value, HEXAGONS).then_some(Tiling::Hex);
    hex.or(is_among(value, SQUARES).then_some(Tiling::Square))
}

fn cell(text: &str) -> Option<Cell> {
    let (row, column) = text.split_once(',')?;
    Some(Cell::new(row.parse().ok()?, column.parse().ok()?))
}

fn wall(text: &str) -> Option<Fact> {
    let (one, other) = text.split_once('|')?;
    Some(Fact::Wall([cell(one)?, cell(other)?]))
}

fn warps(value: &str) -> Option<Facts> {
    let (mut facts, mut warp, mut awaits_number) = (Vec::new(), None, true);
    for word in value
        .split([' ', '\t', ','])
        .filter(|word| !word.is_empty())
    {
        let may_start = warp.is_none() || !awaits_number;
        match word.to_ascii_lowercase().trim_end_matches('s') {
            "row" if may_start => warp = Some(Warp::Row as fn(u32) -> Warp),
            "column" if may_start => warp = Some(Warp::Column),
            "all" => facts.push((Fact::Torus, word.into())),
            "none" if word == value => {}
            number => facts.push((Fact::Warp(warp?(number.parse().ok()?)), word.into())),
        }
        awaits_number = is_among(word, "row rows column columns");
    }
    (!awaits_number).then_some(facts)
}

/// What a title or a comment on a line of its own amounts to.
pub(super) fn remark(line: &str) -> Option<(Fact, At)> {
    let is_nested = |list: &str| {
        let inside = list.strip_prefix('[').unwrap_or_default().trim_start();
        lists::is_object(list) || inside.starts_with(['[', '{', '"', '\''])
    };
    let holds_a_puzzle = puzzlink::links(line).next().is_some()
        || lists::opening(line).is_some_and(is_nested)
        || line.starts_with("LINE#");
    let is_harmless = || {
        titles::is_comment(line)
            || keyed(line).is_some_and(|(key, ..)| is_among(key, "url link paths solution answer"))
    };
    if holds_a_puzzle && !is_harmless() {
        Some((Fact::Puzzle, line.trim_start().into()))
    } else {
        mention(line)
    }
}

/// Takes a line that stands beside a puzzle and cannot be part of it.
pub(super) fn beside(line: &str, facts: &mut Facts) -> Result<(), ReadError> {
    let bare = line.trim_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
    match read(line) {
        Some(set) => facts.extend(set?),
        None if bare.is_empty() => {}
        None if bare.starts_with('#') || titles::may_be_remark(bare) => facts.extend(remark(line)),
        None => refuse!(
            bare,
            "{} is no part of the puzzle, and no setting. If it is a title, start it with '# '",
            quoted(bare)
        ),
    }
    Ok(())
}

/// `text` without the lines that set rules, if it has any.
pub(crate) fn without_rules(text: &str) -> Option<String> {
    let is_rules = |facts: Facts| matches!(facts[..], [(Fact::Rules(_), _)]);
    let is_kept = |line: &&str| !read(line.trim_end()).is_some_and(|set| set.is_ok_and(is_rules));
    let lines = text.split_inclusive(if text.contains('\n') { '\n' } else { '\r' });
    Some(lines.filter(is_kept).collect()).filter(|bare: &String| bare != text)
}
