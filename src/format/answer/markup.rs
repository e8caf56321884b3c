//! A language model's text without the Markdown, LaTeX and remarks that it puts round an answer.

use itertools::Itertools;

use crate::format::text::lines;
use crate::puzzle::Board;

/// What stands round a grid or inside it, and what each stands for.
const MARKUP: [(&str, &str); 10] = [
    ("```", "\n"),
    ("`", ""),
    ("**", ""),
    ("\\hline", ""),
    ("\\\\", "\n"),
    ("\\n", "\n"),
    ("&", " "),
    ("$", ""),
    ("\\[", "\n"),
    ("\\]", "\n"),
];

/// More bytes than any answer for `board` needs.
pub(super) fn longest_answer(board: &Board) -> usize {
    64 * (board.cell_count() + 64)
}

/// A mark that is one of the board's labels stays.
pub(super) fn without_markup(text: &str, board: &Board) -> String {
    let is_free = |mark: &str| {
        board
            .colors()
            .all(|color| !mark.starts_with(board.label(color)))
    };
    let marks = MARKUP
        .into_iter()
        .filter(|(mark, _)| is_free(mark))
        .collect_vec();
    let (mut plain, mut open_braces) = (String::with_capacity(text.len()), 0);
    for line in lines(text) {
        // JSON has its own escapes.
        let is_json = line.contains("\":");
        // A model that loops fills a line far longer than any answer, and each part of it would be looked at many times.
        let most = if is_json {
            usize::MAX
        } else {
            longest_answer(board)
        };
        let line = (line.len().saturating_sub(most)..)
            .find_map(|start| line.get(start..))
            .unwrap_or(line);
        let present = marks
            .iter()
            .filter(|(mark, _)| !is_json && line.contains(mark));
        let line = present.fold(line.to_owned(), |line, (mark, meaning)| {
            line.replace(mark, meaning)
        });
        let has_latex = !is_json && is_free("\\") && (open_braces > 0 || line.contains('\\'));
        for part in without_commands(&line, has_latex.then_some(&mut open_braces)).split('\n') {
            let part = part
                .strip_prefix("> ")
                .filter(|_| is_free(">"))
                .unwrap_or(part);
            let rows = rows_in(part, board).or_else(|| path_in(part));
            plain.extend([rows.as_deref().unwrap_or(without_heading(part)), "\n"]);
        }
    }
    plain
}

/// Ends the line at each tag such as `<answer>`. Given a count of `open_braces`, it drops LaTeX's commands and braces.
fn without_commands(line: &str, mut open_braces: Option<&mut u32>) -> String {
    let (mut plain, mut rest) = (String::new(), line);
    while let Some(mark) = rest.chars().next() {
        rest = &rest[mark.len_utf8()..];
        let after_a_word =
            || rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "/_|".contains(c));
        match (mark, &mut open_braces) {
            ('<', _) if after_a_word().starts_with('>') && after_a_word().len() < rest.len() => {
                rest = &after_a_word()[1..];
                plain.push('\n');
            }
            ('\\', Some(_)) => {
                let starts_a_line = ["begin", "end", "boxed"].map(|name| rest.starts_with(name));
                rest = after_a_word();
                while starts_a_line[..2].contains(&true)
                    && let Some((_, after)) = rest.split_once('}').filter(|_| rest.starts_with('{'))
                {
                    rest = after;
                }
                plain.extend(starts_a_line.contains(&true).then_some('\n'));
            }
            ('{', Some(open)) => **open += 1,
            ('}', Some(open)) => **open = open.saturating_sub(1),
            _ => plain.push(mark),
        }
    }
    plain
}

/// Whether `text` is one row of `board`'s symbols and nothing else.
pub(super) fn is_a_row(text: &str, board: &Board) -> bool {
    let is_a_symbol = |word: &str| {
        [".", "#"].contains(&word)
            || board
                .color(word)
                .or(board.color(&word.to_uppercase()))
                .is_some()
    };
    let (width, words) = (
        board.width() as usize,
        text.split_whitespace().collect_vec(),
    );
    match words[..] {
        [word] if width > 1 => {
            word.chars().count() == width
                && word
                    .chars()
                    .all(|cell| is_a_symbol(cell.encode_utf8(&mut [0; 4])))
        }
        _ => words.len() == width && words.into_iter().all(is_a_symbol),
    }
}

/// The row in `line` without its bullet, number, frame or remark, or all the rows if it holds them all.
fn rows_in(line: &str, board: &Board) -> Option<String> {
    let is_short = line.len() < 16 * board.cell_count() + 200;
    (is_short && !is_a_row(line, board) && !line.contains(['"', '[']) && !line.starts_with('|'))
        .then_some(())?;
    let words = line
        .split([' ', '/', ',', ';', ':'])
        .filter(|word| !word.is_empty());
    let rows = words
        .filter(|word| board.width() > 2 && is_a_row(word, board))
        .collect_vec();
    if rows.len() > 1 && rows.len() == board.height() as usize {
        return Some(rows.join("\n"));
    }
    let start = line.trim_start().trim_start_matches(['-', '*', '•', ' ']);
    let counted = ["Row", "row", "R", "r", ""].iter().find_map(|word| {
        let digits = start.strip_prefix(word)?.trim_start();
        let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        let after = rest
            .strip_prefix(". ")
            .or(rest.trim_start().strip_prefix([':', ')', '|', '│']));
        after.filter(|_| rest.len() < digits.len())
    });
    let cells = counted.unwrap_or(start).trim_start_matches([' ', '│']);
    let cells = cells
        .split(['│', '|', '(', '<', '←', '✓', '✔', '✅'])
        .next()?
        .trim();
    let ends = [Some(cells), cells.strip_suffix(['.', ','])];
    let row = ends.into_iter().flatten().find(|row| is_a_row(row, board));
    row.or(counted
        .filter(|_| line.contains(':') && start.starts_with(['R', 'r']))
        .map(str::trim_start))
        .map(str::to_owned)
}

/// `A: CELLS`, from a table's row or from a line whose heading names the ends.
fn path_in(line: &str) -> Option<String> {
    let (heading, cells) = match line.trim().strip_prefix('|') {
        Some(fields) => fields.trim_end_matches('|').split_once('|')?,
        None => line
            .split_once(':')
            .filter(|(heading, _)| heading.contains('('))?,
    };
    let name = heading
        .split('(')
        .next()?
        .trim()
        .trim_end_matches(" from")
        .split_whitespace()
        .last()?;
    (cells.matches(['(', '[']).count() > 1 && !cells.contains('|'))
        .then(|| format!("{name}: {}", cells.trim()))
}

/// The marks of a heading would pass for bridges, and its words for cells.
fn without_heading(line: &str) -> &str {
    let title = line.trim_start_matches('#');
    match title.strip_prefix(' ').filter(|_| title.len() < line.len()) {
        Some(words) if words.contains(':') || words.to_lowercase().contains("no solution") => words,
        Some(words)
            if words
                .split(' ')
                .any(|word| word.len() > 2 && word.contains(char::is_lowercase)) =>
        {
            ""
        }
        _ => line,
    }
}
