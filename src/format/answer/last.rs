//! The last answer in a text that also holds reasoning, drafts and markup, as a language model's does.

use itertools::Itertools;

use super::finder::{Finder, Form, Next, Style};
use super::unread::Lines;
use super::{Transcript, art, json};
use crate::budget::{Budget, Undecided};
use crate::format::text::lines;
use crate::puzzle::{Board, Claim};

/// What Markdown and LaTeX put round a grid or inside it, and what each stands for.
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

pub(crate) enum LastAnswer {
    Claim(Claim),
    /// It says that there is no solution.
    Unsolvable,
}

impl Transcript {
    /// An echo of the puzzle, a quoted row or the check of a few paths does not replace an answer before it.
    pub(crate) fn last_answer(
        &self,
        board: &Board,
        budget: &Budget,
    ) -> Result<Option<LastAnswer>, Undecided> {
        let finder = |style| Finder::new(style, (board, &[]), true, budget);
        if self.style == Style::Pzprv3 {
            return Ok(match finder(self.style)?.next(&Lines(&self.text), 0)?.0 {
                Next::Answer(claim, _) => Some(LastAnswer::Claim(claim)),
                _ => None,
            });
        }
        let (text, unframed) = (without_markup(&self.text, board), finder(Style::Unframed)?);
        let (mut unread, mut last) = (Lines(&text), None);
        while let Some(line) = unread.peek() {
            budget.check()?;
            let mut below = unread.clone();
            below.next();
            let (next, rest) = match line {
                _ if art::starts_a_drawing(line, below.clone()) => {
                    finder(Style::Art)?.next(&unread, 0)?
                }
                _ if json::is_line(line) => finder(Style::Json)?.next(&unread, 0)?,
                _ => unframed.next(&unread, 0)?,
            };
            let length = Lines(&unread.0[..unread.0.len() - rest.0.len()]).count();
            let has_drawn = matches!(&last, Some(LastAnswer::Claim(claim)) if claim.is_of(board) && !claim.is_surely_empty(board));
            unread = rest;
            match next {
                Next::Answer(claim, form) => {
                    let is_whole = match &claim {
                        Claim::Unreadable(_) => {
                            form == Form::Drawing && 2 * length > board.height() as usize
                        }
                        Claim::Paths { pieces, .. } if form != Form::Drawing => {
                            pieces.len() == board.colors().len()
                        }
                        claim => !claim.is_surely_empty(board),
                    };
                    if is_whole || !(has_drawn || matches!(last, Some(LastAnswer::Unsolvable))) {
                        last = Some(LastAnswer::Claim(claim));
                    }
                }
                Next::Closing(closing) if closing.says_none() => {
                    last = Some(LastAnswer::Unsolvable)
                }
                Next::Closing(_) | Next::Chatter => {}
            }
        }
        Ok(last)
    }
}

/// A mark that is one of the board's labels stays.
fn without_markup(text: &str, board: &Board) -> String {
    let is_free = |mark: &str| {
        board
            .colors()
            .all(|color| !mark.starts_with(board.label(color)))
    };
    let marks = MARKUP
        .into_iter()
        .filter(|(mark, _)| is_free(mark))
        .collect_vec();
    let mut plain = String::with_capacity(text.len());
    for line in lines(text) {
        // JSON has its own escapes.
        if line.contains("\":") {
            plain.extend([&*without_commands(line, false), "\n"]);
            continue;
        }
        let line = marks.iter().fold(line.to_owned(), |line, (mark, meaning)| {
            if line.contains(mark) {
                line.replace(mark, meaning)
            } else {
                line
            }
        });
        for part in without_commands(&line, is_free("\\")).split('\n') {
            plain.extend([without_row_number(part, is_free), "\n"]);
        }
    }
    plain
}

/// Ends the line at each tag such as `<answer>`, and drops LaTeX's commands with their braces.
fn without_commands(line: &str, has_latex: bool) -> String {
    let (mut plain, mut rest) = (String::new(), line);
    let has_latex = has_latex && (line.contains('\\') || line.trim() == "}");
    while let Some(mark) = rest.chars().next() {
        rest = &rest[mark.len_utf8()..];
        let after_a_word =
            || rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || "/_|".contains(c));
        match mark {
            '<' if after_a_word().starts_with('>') && after_a_word().len() < rest.len() => {
                rest = &after_a_word()[1..];
                plain.push('\n');
            }
            '\\' if has_latex => {
                let is_an_environment = rest.starts_with("begin") || rest.starts_with("end");
                rest = after_a_word();
                while is_an_environment
                    && let Some((_, after)) = rest.split_once('}').filter(|_| rest.starts_with('{'))
                {
                    rest = after;
                }
                plain.extend(is_an_environment.then_some('\n'));
            }
            '{' | '}' if has_latex => {}
            _ => plain.push(mark),
        }
    }
    plain
}

/// Without a quotation mark or a bullet of Markdown, or a heading such as `Row 3:`.
fn without_row_number(line: &str, is_free: impl Fn(&str) -> bool) -> &str {
    let strip = |line: &'_ str, mark: &str| {
        if line.starts_with(mark) && is_free(mark) {
            mark.len()
        } else {
            0
        }
    };
    let line = &line[strip(line, "> ")..];
    let is_a_heading = |heading: &str| {
        let number = heading
            .trim_start_matches(['-', '*', ' '])
            .to_ascii_lowercase();
        let number = number.strip_prefix("row").or(number.strip_prefix('r'));
        number.is_some_and(|number| number.trim().parse::<u32>().is_ok())
    };
    match line.split_once(':') {
        Some((heading, cells)) if is_a_heading(heading) => cells.trim_start(),
        _ => line,
    }
}
