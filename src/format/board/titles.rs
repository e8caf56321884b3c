//! Tells titles and comments from rows.
//!
//! To drop a row would change the puzzle. So a line whose labels pair up among themselves is always a row, and
//! any other that is dropped by mistake leaves lone endpoints, which the builder refuses.

use itertools::Itertools;

use crate::format::EMPTY_SYMBOLS;
use crate::format::cells::{SEPARATORS, Symbol, is_table_rule, width_of};
use crate::format::error::quoted;
use crate::format::text::{is_blank, offset, whole_number};

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_word = |word: &&str| word.chars().nth(2).is_some() && Symbol::parse(word).is_none();
    line.split(|c: char| !c.is_alphabetic()).filter(is_word)
}

fn marks(line: &str) -> impl Iterator<Item = char> + Clone {
    line.chars()
        .filter(|c| !c.is_whitespace() && !SEPARATORS.contains(c) && *c != '"')
}

fn labels(line: &str) -> impl Iterator<Item = char> {
    marks(line).filter(|mark| !EMPTY_SYMBOLS.contains(mark) && !"#+".contains(*mark))
}

fn is_sparse(line: &str, empty: char) -> bool {
    3 * line.matches(empty).count() >= marks(line).count()
}

pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '"']);
    ["#", "//", "```", "sep="]
        .iter()
        .any(|opening| line.starts_with(opening))
}

pub(super) fn is_ruled(line: &str) -> bool {
    let line = line.trim();
    line.len() > 2 && line.starts_with(['=', '-', '~', '*']) && marks(line).all_equal()
}

/// Whether `line` could be other than a row, as far as it can be judged alone.
pub(super) fn may_be_remark(line: &str) -> bool {
    // Most rows end here.
    if 3 * line.bytes().filter(|&byte| byte == b'.').count() >= line.len() {
        return false;
    }
    let is_numbered = || {
        line.trim_matches([' ', '#', '/'])
            .bytes()
            .all(|byte| byte.is_ascii_digit())
            && !line.ends_with('#')
    };
    let pairs_itself =
        || labels(line).counts().into_values().all_equal_value() == Ok(2) && !is_numbered();
    (is_comment(line) || is_ruled(line) || words(line).next().is_some())
        && !is_sparse(line, '.')
        && !is_sparse(line, '_')
        && !pairs_itself()
}

/// Whether `line` reads as language: a comment in words, a word among spaces, or one word with a capital.
pub(super) fn is_title(line: &str) -> bool {
    let line = line.trim_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
    let is_name = |word: &str| {
        word.starts_with(char::is_uppercase) && word.chars().skip(1).all(char::is_lowercase)
    };
    let is_markup = || {
        ["```", "sep=", "===", "http"]
            .iter()
            .any(|opening| line.starts_with(opening))
    };
    let is_worded = || {
        line.split([' ', '\t', ',', ';', '|'])
            .any(|word| Symbol::parse(word).is_none())
    };
    may_be_remark(line)
        && if line.contains(' ') {
            is_worded()
        } else {
            words(line).any(is_name) || is_markup()
        }
}

/// A note on a row such as `Anna`, which reads as a word and whose letters pair up, so that the board would stand without it.
pub(super) fn word_as_a_row(rows: &[&str]) -> Option<String> {
    let is_a_word = |row: &&str| {
        row.chars().all(char::is_alphabetic)
            && is_title(row)
            && row
                .to_lowercase()
                .chars()
                .counts()
                .into_values()
                .all(|count| count == 2)
    };
    let word = quoted(rows.iter().map(|row| row.trim()).find(is_a_word)?);
    Some(format!(
        "{word} is read as a row; if it is a title, start it with '# '"
    ))
}

/// One board's lines, if its rows are the items of a list, without their numbers or bullets.
pub(super) fn unlisted<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    let (mut marks, mut bare) = (Vec::new(), Vec::new());
    for &line in lines {
        let (mark, item) = line
            .trim_start()
            .split_once([' ', '\t'])
            .unwrap_or_default();
        let number = mark.strip_suffix(['.', ')', ':']).and_then(whole_number);
        // Among spaces, a dash is a cell.
        let is_a_bullet = ["-", "*", "•"].contains(&mark)
            && item.len() > 1
            && !item.trim_end().contains(char::is_whitespace);
        let is_an_item = number.is_some() || is_a_bullet;
        (is_an_item || is_blank(line) || may_be_remark(line)).then_some(())?;
        marks.extend(is_an_item.then_some(number));
        bare.push(if is_an_item { item } else { line });
    }
    let counts_from = |first| {
        marks
            .iter()
            .zip(first..)
            .all(|(&own, number)| own == Some(number))
    };
    // Beside two rows, a bullet could be a colour. Markdown may number every item 1.
    let are_alike = marks.len() > 2 && matches!(marks.iter().all_equal_value(), Ok(None | Some(1)));
    (are_alike || marks.len() > 1 && (counts_from(0) || counts_from(1))).then_some(bare)
}

/// Takes the titles and comments out of one board's lines. A doubtful line is judged by the others.
pub(super) fn take_remarks<'a>(lines: &mut Vec<&'a str>) -> Vec<&'a str> {
    // Words of one width with no small letter are all rows, as on most boards.
    let is_plain = |line: &&str| {
        line.is_empty()
            || (line.len() == lines[0].len()
                && line
                    .bytes()
                    .all(|byte| byte == b'.' || byte.is_ascii_uppercase()))
    };
    if lines.iter().all(is_plain) || !lines.iter().any(|line| may_be_remark(line)) {
        return Vec::new();
    }
    let all = lines.iter().copied().filter(|line| !is_blank(line));
    let likely = all
        .clone()
        .filter(|line| !is_title(line) && !is_table_rule(line));
    let model = likely.clone().find_or_last(|line| !may_be_remark(line));
    let width = model.or(all.clone().next_back()).map_or(0, width_of);
    let counts = all
        .filter(|line| !may_be_remark(line) || width_of(line) == width)
        .flat_map(marks)
        .counts();
    let plain = likely
        .filter(|line| !is_ruled(line) && !is_comment(line))
        .flat_map(marks)
        .counts();
    let commonest = plain.into_iter().map(|(mark, count)| (count, mark)).max();
    let empty = commonest
        .filter(|most| most.0 > 2)
        .map_or('.', |most| most.1);
    let count = |mark| counts.get(&mark).copied().unwrap_or(0);
    let is_paired = |mark: char| {
        count(mark) == 2
            || [mark.to_ascii_lowercase(), mark.to_ascii_uppercase()].map(count) == [1, 1]
                && mark.is_ascii_alphabetic()
    };
    let is_row = |line: &str| {
        let misfit = width_of(line).abs_diff(width);
        if !is_title(line) {
            // One word that is nearly as wide as the board is more likely a row with a slip in it.
            return is_sparse(line, empty)
                || misfit <= usize::from(!is_comment(line) && !is_ruled(line));
        }
        // A row with a note after it is still a row, and too wide.
        let start = &line[..words(line).next().map_or(0, |word| offset(line, word))];
        let has_cells =
            marks(start).count() > 1 && start.contains([empty, '#', '/', '<', ',', '\t']);
        let has_a_note =
            has_cells && !is_comment(line) && (width.max(3)..width + 3).contains(&width_of(start));
        has_a_note || (misfit == 0 && labels(line).all(|mark| mark == empty || is_paired(mark)))
    };
    lines
        .extract_if(.., |line| may_be_remark(line) && !is_row(line))
        .collect()
}
