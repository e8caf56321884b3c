//! Tells titles and comments from rows. To drop a row would change the puzzle, so doubt keeps it.

use itertools::Itertools;

use super::rows::SEPARATORS;
use crate::format::EMPTY_SYMBOLS;
use crate::format::text::Line;

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphabetic())
        .filter(|word| word.chars().nth(2).is_some())
}

fn marks(line: &str) -> impl Iterator<Item = char> + Clone {
    line.chars()
        .filter(|c| !c.is_whitespace() && !SEPARATORS.contains(c) && *c != '"')
}

fn is_sparse(line: &str, empty: char) -> bool {
    3 * line.matches(empty).count() >= marks(line).count()
}

/// A row with a note after it is still a row.
fn starts_as_a_row(line: &str) -> bool {
    let before = words(line).next().map_or(line, |word| {
        &line[..word.as_ptr().addr() - line.as_ptr().addr()]
    });
    let has_cells =
        before.matches(['.', '_', '*', '·']).count() > 1 || before.contains(['#', '/', '<']);
    has_cells && before.contains(char::is_alphanumeric) && !is_comment(line.trim_start())
}

/// Whether `line` reads as language: it has a word, and a capital or a space to go with it.
pub(super) fn is_sentence(line: &str) -> bool {
    let spaced = line.trim().contains(' ');
    let is_word = |word: &str| {
        !word.chars().skip(1).any(char::is_uppercase)
            && (spaced || word.starts_with(char::is_uppercase))
    };
    !is_sparse(line, '.')
        && !is_sparse(line, '_')
        && words(line).any(is_word)
        && !starts_as_a_row(line)
}

/// Whether `line` could be a title or a comment, as far as it can be judged alone.
pub(super) fn may_be_remark(line: &str) -> bool {
    let line = line.trim();
    line.is_empty()
        || is_comment(line)
        || is_rule(line)
        || (!is_sparse(line, '.') && words(line).next().is_some() && !starts_as_a_row(line))
}

fn is_comment(line: &str) -> bool {
    ["#", "//", "```"]
        .iter()
        .any(|opening| line.starts_with(opening))
}

/// In a row with spaces, as a rule, no letter or digit follows another.
fn words_run_together(line: &str) -> bool {
    line.chars().tuple_windows().any(|(a, b)| {
        a.is_alphanumeric() && b.is_alphanumeric() && (a.is_alphabetic() || b.is_alphabetic())
    })
}

fn is_rule(line: &str) -> bool {
    line.len() > 2 && line.starts_with(['=', '-', '~', '*']) && line.chars().all_equal()
}

/// The number of cells in `line`, if it is a row, without knowing the dialect.
pub(super) fn rough_width(line: &str) -> usize {
    let fields = line.split(SEPARATORS).count();
    let spaced = line.split_whitespace();
    if fields > 1 {
        fields
    } else if spaced.clone().nth(1).is_some()
        && spaced
            .clone()
            .all(|word| word.parse::<u32>().is_ok() || word.len() == 1)
    {
        spaced.count()
    } else {
        marks(line).count()
    }
}

/// For each of `lines`, whether it may be left out of the board that the others make.
pub(super) fn remarks(lines: &[Line]) -> Vec<bool> {
    let rows = || {
        lines
            .iter()
            .map(|line| line.text)
            .filter(|line| !may_be_remark(line))
    };
    let width = rows()
        .next()
        .or(lines.last().map(|line| line.text))
        .map(rough_width);
    let counts = rows().flat_map(marks).counts();
    let frequency = |symbol: &char| {
        counts
            .get(symbol)
            .map_or(0, |&count| if *symbol == '.' { usize::MAX } else { count })
    };
    let empty = EMPTY_SYMBOLS
        .into_iter()
        .rev()
        .max_by_key(frequency)
        .unwrap_or('.');
    let completes_pairs = |line: &str| {
        let labels = marks(line)
            .filter(|&mark| mark != empty && mark != '#' && mark != '+')
            .counts();
        labels
            .iter()
            .all(|(label, count)| count + counts.get(label).unwrap_or(&0) == 2)
    };
    let is_remark = |line: &str| {
        let misfit = width.map_or(0, |width| width.abs_diff(rough_width(line)));
        let line = line.trim();
        let is_spaced = line.contains(' ');
        let is_plainly_text = is_sentence(line)
            || line.starts_with("```")
            || line.starts_with("sep=")
            || (is_rule(line) && line.starts_with('='))
            || (is_comment(line)
                && is_spaced
                && words_run_together(line)
                && !completes_pairs(line));
        // One word that is nearly as wide as the board is more likely a row with a slip in it.
        let is_title = !completes_pairs(line) && (is_spaced || is_rule(line) || misfit > 1);
        let is_no_row = misfit > 0 && may_be_remark(line) && (is_comment(line) || is_title);
        !line.is_empty() && !is_sparse(line, empty) && (is_plainly_text || is_no_row)
    };
    lines.iter().map(|line| is_remark(line.text)).collect()
}
