//! The last answer in a text that also holds reasoning, drafts and markup, as a language model's does.

use super::finder::{Finder, Form, Next, Style};
use super::markup::{is_a_row, without_markup};
use super::unread::Lines;
use super::{Transcript, art, json};
use crate::budget::{Budget, Undecided};
use crate::format::text::lines;
use crate::puzzle::{Board, Claim};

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
        let (text, unframed) = (
            without_markup(marked_answer(&self.text), board),
            finder(Style::Unframed)?,
        );
        if ends_in_denial(&text) {
            return Ok(Some(LastAnswer::Unsolvable));
        }
        let (mut unread, mut last) = (Lines(&text), None);
        while let Some(line) = unread.peek() {
            budget.check()?;
            if let Some(rest) = after_surplus_rows(&unread, board) {
                let why = format!("the grid has more than {} rows", board.height());
                (last, unread) = (Some(LastAnswer::Claim(Claim::Unreadable(why))), rest);
                continue;
            }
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

/// What a model has marked as its answer, or else all after its thinking. A draft outside that never counts.
fn marked_answer(text: &str) -> &str {
    let lower = text.to_ascii_lowercase();
    let thought =
        ["</think>", "</thinking>"].map(|tag| lower.rfind(tag).map_or(0, |at| at + tag.len()));
    let start = thought[0].max(thought[1]);
    let tagged = ["answer>", "final_answer>", "solution>"]
        .into_iter()
        .find_map(|name| {
            let start = start + lower[start..].rfind(&format!("<{name}"))? + 1 + name.len();
            let end = lower[start..].find(&format!("</{name}"));
            // Without its end, a tag that is the last word is only mentioned.
            let part = &text[start..end.map_or(text.len(), |end| start + end)];
            (end.is_some() || part.trim().contains('\n')).then_some(part)
        });
    tagged.unwrap_or(&text[start..])
}

/// Whether `text` ends in a plain sentence that says that there is no solution.
fn ends_in_denial(text: &str) -> bool {
    let last = lines(text)
        .filter(|line| line.contains(char::is_alphabetic))
        .last();
    let line = last.unwrap_or_default().to_ascii_lowercase();
    let sentence = line
        .trim_end_matches(['.', '!', ' '])
        .rsplit(['.', '!'])
        .next()
        .unwrap_or_default();
    let is_hedged = |word| {
        [
            "if",
            "not",
            "other",
            "but",
            "except",
            "would",
            "otherwise",
            "without",
            "unless",
        ]
        .contains(&word)
    };
    ["no solution", "no valid solution", "unsolvable"]
        .iter()
        .any(|denial| sentence.contains(denial))
        && !sentence.split(|c: char| !c.is_alphabetic()).any(is_hedged)
}

/// The lines after the rows that `unread` begins with, if those are too many for one grid and no whole number of grids.
fn after_surplus_rows<'a>(unread: &Lines<'a>, board: &Board) -> Option<Lines<'a>> {
    let (mut rest, mut rows) = (unread.clone(), 0);
    let is_a_ruler = |line: &str| {
        line.split_whitespace()
            .zip(1u32..)
            .all(|(word, number)| word.parse() == Ok(number))
    };
    while (rows == 0 || !rest.is_at_a_gap())
        && rest
            .next_if(|line| is_a_row(line, board) && (rows > 0 || !is_a_ruler(line)))
            .is_some()
    {
        rows += 1;
    }
    (rows > board.height() && rows % board.height() != 0).then_some(rest)
}
