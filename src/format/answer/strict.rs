//! The exact text of an output, and where a program's differs from it.

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;

use super::{Drawing, Format};
use crate::budget::{Budget, Undecided};
use crate::puzzle::{Board, Closing, Ending, Question, Solution};

/// How much of a line a message quotes.
const QUOTED: usize = 100;

/// Where a text first departs from flowsat's.
pub(crate) struct Difference {
    pub line: usize,
    pub why: String,
    /// Whether it is a verdict with no drawing of the empty board before it.
    pub lacks_the_board: bool,
}

/// What flowsat prints for some answers.
#[derive(Clone, Debug)]
pub(crate) struct Printout {
    format: Format,
    drawings: Vec<String>,
    /// With its line break, or empty.
    closing: String,
}

impl Printout {
    /// `puzzle` counts from 1. A picture has no text, and is taken for art.
    pub fn new(
        board: &Board,
        question: Question,
        answers: &[Solution],
        (format, puzzle): (Format, usize),
        budget: &Budget,
    ) -> Result<Self, Undecided> {
        let format = if format.is_picture() {
            Format::Art
        } else {
            format
        };
        let empty = Drawing::new(board).numbered(puzzle);
        let drawings = answers
            .iter()
            .map(|answer| empty.with(answer))
            .chain((answers.is_empty() && format != Format::Json).then_some(empty));
        let closing = Closing::of(board, question, answers.len() as u64, Ending::Complete);
        let closing = if format == Format::Json {
            Some(closing.to_json(puzzle))
        } else {
            closing.line()
        };
        Ok(Self {
            format,
            drawings: drawings
                .filter_map(|drawing| drawing.to_text(format, budget))
                .try_collect()?,
            closing: closing.map(|line| line + "\n").unwrap_or_default(),
        })
    }

    fn gap(&self) -> &'static str {
        if self.format == Format::Json {
            ""
        } else {
            "\n"
        }
    }

    pub fn text(&self) -> String {
        self.drawings.join(self.gap()) + &self.closing
    }

    /// Whether `output` is this text with its drawings in any order. It is far quicker than reading them.
    pub fn is_rearranged_in(&self, output: &[u8]) -> bool {
        let Some(mut rest) = output.strip_suffix(self.closing.as_bytes()) else {
            return false;
        };
        let Some(length) = self.drawings.first().map(String::len) else {
            return rest.is_empty();
        };
        let mut unseen: FxHashMap<&[u8], usize> = FxHashMap::default();
        self.drawings
            .iter()
            .for_each(|drawing| *unseen.entry(drawing.as_bytes()).or_default() += 1);
        // Drawings of one board have one length, but for some labels, which then go the slow way.
        for index in 0..self.drawings.len() {
            let gap = if index == 0 { "" } else { self.gap() };
            let Some((drawing, after)) = rest
                .strip_prefix(gap.as_bytes())
                .and_then(|rest| rest.split_at_checked(length))
            else {
                return false;
            };
            match unseen.get_mut(drawing) {
                Some(count @ 1..) => *count -= 1,
                _ => return false,
            }
            rest = after;
        }
        rest.is_empty() || (rest == b"\n" && !self.closing.is_empty())
    }

    /// Whether its lines follow each other somewhere in `text`, or after a prompt there.
    fn stands_in(&self, text: &str) -> bool {
        let own = self.text();
        let own = own.trim_end_matches('\n');
        text.match_indices(own).any(|(at, _)| {
            let after = &text[at + own.len()..];
            after.is_empty() || after.starts_with('\n')
        })
    }

    /// `text` starts at `first_line`.
    fn difference(&self, text: &str, lead: &str, first_line: usize) -> Option<Difference> {
        let body = lead.to_owned() + &self.drawings.join(self.gap());
        let is_spaced = !self.closing.is_empty()
            && text
                .strip_prefix(&body)
                .is_some_and(|rest| rest.starts_with('\n'));
        let own = body + if is_spaced { "\n" } else { "" } + &self.closing;
        // The files from which students learn the grid format end without a line break.
        if self.format == Format::Grid && own.strip_suffix('\n') == Some(text) {
            return None;
        }
        let quoted = |line: &str| {
            format!(
                "{:?}",
                line.trim_end_matches('\n')
                    .chars()
                    .take(QUOTED)
                    .collect::<String>()
            )
        };
        let pairs = own
            .split_inclusive('\n')
            .zip_longest(text.split_inclusive('\n'));
        let (line, (wanted, found)) = (first_line..)
            .zip(pairs.map(EitherOrBoth::left_and_right))
            .find(|(_, (wanted, found))| wanted != found)?;
        let lacks_only_a_break =
            wanted.is_some_and(|own| found.is_some() && own.strip_suffix('\n') == found);
        let lacks_the_board =
            wanted.is_some() && found == Some(&self.closing) && self.closing.starts_with("No ");
        let [wanted, found] =
            [wanted, found].map(|line| line.map_or("the end of the output".to_owned(), quoted));
        let why = if lacks_only_a_break {
            "the last line has no line break".to_owned()
        } else if lacks_the_board {
            format!("the board, drawn with no paths, must come before {found}")
        } else {
            format!("expected {wanted}, found {found}")
        };
        Some(Difference {
            line,
            why,
            lacks_the_board,
        })
    }
}

/// One board's part of an output, whose format is to be checked.
#[derive(Debug)]
pub(crate) struct Verbatim {
    pub text: String,
    /// Where other text is allowed, all that was printed. `text` then starts at the first answer.
    pub among: Option<String>,
    /// Whether reading changed no byte.
    pub is_unchanged: bool,
    /// The numbers of its first line and of its puzzle, from 1.
    pub line: usize,
    pub puzzle: usize,
    /// Those that it may be in, the likeliest first.
    pub formats: Vec<Format>,
}

impl Verbatim {
    /// The first line, from 1, that is not as flowsat would print these answers, and how.
    pub fn difference(
        &self,
        board: &Board,
        question: Question,
        answers: &[Solution],
        budget: &Budget,
    ) -> Result<Option<Difference>, Undecided> {
        let mut first = (!self.is_unchanged).then(|| Difference {
            line: self.line,
            why: "the output has colour codes or a byte-order mark, or is not UTF-8".to_owned(),
            lacks_the_board: false,
        });
        for &format in &self.formats {
            let printout = Printout::new(board, question, answers, (format, self.puzzle), budget)?;
            if self
                .among
                .as_ref()
                .is_some_and(|all| printout.stands_in(all))
            {
                return Ok(None);
            } else if !self.is_unchanged {
                continue;
            }
            let lead = if self.line > 1 && self.among.is_none() {
                printout.gap()
            } else {
                ""
            };
            let Some(difference) = printout.difference(&self.text, lead, self.line) else {
                return Ok(None);
            };
            first.get_or_insert(difference);
        }
        Ok(first)
    }
}
