//! The last answer in a text that also holds reasoning, drafts and markup, as a language model's does.

use super::finder::{Finder, Form, Next, Style};
use super::markup::{is_a_row, without_markup};
use super::unread::Lines;
use super::{Transcript, art, denial, json};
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
        let last_words = lines(&text)
            .filter(|line| line.contains(char::is_alphabetic))
            .last();
        if last_words.is_some_and(|line| denial::ends_in_a_denial(&line.to_ascii_lowercase())) {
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
    if ["<think>", "<thinking>"]
        .iter()
        .any(|tag| lower[start..].trim_start().starts_with(tag))
    {
        return "";
    }
    let tagged = ["answer>", "final_answer>", "solution>"]
        .into_iter()
        .find_map(|name| {
            let (opening, closing) = (format!("<{name}"), format!("</{name}"));
            // A tag with nothing in it is only mentioned, and so is one with no end that is the last word.
            lower[start..]
                .rmatch_indices(&opening)
                .take(4)
                .find_map(|(at, _)| {
                    let start = start + at + opening.len();
                    let end = lower[start..].find(&closing);
                    let part = &text[start..end.map_or(text.len(), |end| start + end)];
                    let is_meant = if end.is_some() {
                        !part.trim().is_empty()
                    } else {
                        part.trim().contains('\n')
                    };
                    is_meant.then_some(part)
                })
        });
    let is_left_empty = || {
        lower[start..]
            .trim_end()
            .strip_suffix("</answer>")
            .is_some_and(|rest| rest.trim_end().ends_with("<answer>"))
    };
    tagged.unwrap_or(if is_left_empty() { "" } else { &text[start..] })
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
