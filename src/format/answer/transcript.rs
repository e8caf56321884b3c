//! A program's whole output, handed out board by board.

use super::finder::Style;
use super::numbered::Numbered;
use super::reader::Reader;
use super::unread::Lines;
use super::{Format, Report, Verbatim, art, json};
use crate::budget::{Budget, Undecided};
use crate::format::{ReadError, decode, pzprv3};
use crate::puzzle::{Board, Closing, Question};

/// What a program printed, to be checked by [`Solver::verify`](crate::Solver::verify).
///
/// It may be art, box, JSON, a grid in any form that a board can have, pipes, or lists of paths, with or without colour,
/// among lines of other text; or a pzprv3 file.
#[derive(Clone, Debug)]
pub struct Transcript {
    pub(crate) text: String,
    /// The bytes of `text` that earlier boards have taken. None once a limit has cut a report
    /// short, since nobody then knows where the next begins.
    taken: Option<usize>,
    pub(super) style: Style,
    /// Its lines by puzzle, if they say which they are for.
    numbered: Option<Numbered>,
    /// The first few boards after the next one.
    later: Vec<Board>,
    /// The board that was last reported on, if others follow it.
    earlier: Option<Board>,
    /// The last report stopped before any closing line, so a count that comes next is still its own.
    count_may_follow: bool,
    /// The output as it came, if reading changed it.
    original: Option<String>,
    allows_other_text: bool,
    /// The numbers of the next line and of the next puzzle, from 1.
    line: usize,
    puzzle: usize,
    /// The formats that will do, if the text is checked byte for byte.
    formats: Option<Vec<Format>>,
}

impl Transcript {
    /// The output for one board.
    ///
    /// # Errors
    /// If it is not text, or a [limit](ReadError::limit) of `budget` is reached.
    pub fn read(output: impl AsRef<[u8]>, budget: &Budget) -> Result<Self, ReadError> {
        let output = output.as_ref();
        if output.starts_with(b"\x89PNG") || output.starts_with(b"<svg ") {
            return Err(ReadError::new("this is a picture; give the answer as text"));
        }
        let text = decode(output, budget)?.into_owned();
        let played = pzprv3::contents(&text).map(Into::into);
        let mut style = if played.is_some() {
            Style::Pzprv3
        } else {
            Style::Unframed
        };
        let mut text = played.unwrap_or(text);
        let mut original =
            (text.as_bytes() != output).then(|| String::from_utf8_lossy(output).into_owned());
        // There, a program that prints a line break gets these two.
        if cfg!(windows) {
            for text in original.iter_mut().chain([&mut text]) {
                *text = text.replace("\r\n", "\n");
            }
        }
        let mut lines = Lines(&text);
        for step in 0.. {
            let mut starts = std::iter::once(lines.clone()).chain(lines.after_a_prompt());
            let Some(line) = lines.next() else { break };
            budget.check_at(step)?;
            if json::is_line(line) {
                style = Style::Json;
                break;
            } else if starts.any(|mut rest| {
                rest.next()
                    .is_some_and(|top| art::starts_a_drawing(top, rest))
            }) {
                style = Style::Art;
            }
        }
        Ok(Self {
            original,
            allows_other_text: false,
            line: 1,
            puzzle: 1,
            formats: None,
            numbered: Numbered::of(&text, budget)?,
            text,
            taken: Some(0),
            style,
            later: Vec::new(),
            earlier: None,
            count_may_follow: false,
        })
    }

    /// For output that answers several boards: says which comes next, counting from 1, and gives the first two or so after it.
    /// Their answers show where this one ends, so that one that is missing or cut short takes nothing from them.
    pub fn turn_to(&mut self, puzzle: usize, later: Vec<Board>) {
        (self.puzzle, self.later) = (puzzle, later);
    }

    /// Demands that right answers are also printed byte for byte as flowsat prints them, in any order:
    /// in `format`, or without one, in the format that the output seems to have.
    /// One blank line may come before the closing line, and a grid may lack its last line break.
    #[must_use]
    pub fn strict(self, format: Option<Format>) -> Self {
        let likely = match self.style {
            Style::Art | Style::Pzprv3 => vec![Format::Art],
            Style::Json => vec![Format::Json],
            Style::Unframed if self.text.is_ascii() => vec![Format::Grid, Format::Box],
            Style::Unframed => vec![Format::Box, Format::Grid],
        };
        Self {
            formats: Some(format.map_or(likely, |format| vec![format])),
            ..self
        }
    }

    /// Whether [`strict`](Self::strict) lets other text stand before and after the answers.
    /// If one solution is asked for, the last drawing of the board is then the answer.
    #[must_use]
    pub fn allowing_other_text(self, allows_other_text: bool) -> Self {
        Self {
            allows_other_text,
            ..self
        }
    }

    /// Takes what answers the next board.
    pub(crate) fn report(
        &mut self,
        board: &Board,
        question: Question,
        budget: &Budget,
    ) -> Result<Report, Undecided> {
        let lost = || Undecided::GaveUp("a limit was reached on an earlier board".to_owned());
        let is_alone = self.puzzle == 1 && self.later.is_empty();
        let own = self
            .numbered
            .as_ref()
            .and_then(|numbered| numbered.lines_of(&self.text, self.puzzle, is_alone));
        let (text, start, later) = match &own {
            Some(own) => (own, 0, &[][..]),
            None => (
                &self.text,
                self.taken.take().ok_or_else(lost)?,
                &self.later[..],
            ),
        };
        let is_last = later.is_empty();
        let earlier = std::mem::replace(&mut self.earlier, (!is_last).then(|| board.clone()));
        let mut reader = Reader::new(Lines(&text[start..]), self.style, (board, later), budget)?;
        if let Some(earlier) = &earlier {
            reader.follow(self.style, earlier)?;
        }
        let mut report = reader.report(
            question == Question::OneSolution && !is_last,
            self.count_may_follow,
        )?;
        self.count_may_follow = report.closing.is_none() && own.is_none();
        while is_last && !report.goes_on && reader.lines.peek().is_some() {
            let is_chatter = report.is_worded_loosely
                && !report
                    .closing
                    .as_ref()
                    .is_some_and(|closing| closing.suits(board, question));
            let mut more = reader.report(!is_chatter, false)?;
            if is_chatter && (more.closing.is_some() || !more.claims.is_empty()) {
                more.claims.splice(..0, report.claims);
                more.places.splice(..0, report.places);
                report = more;
                continue;
            }
            // A program may well say the same twice, in JSON and in words.
            let repeats = |again: &Closing| {
                let verdict = |closing: &Closing| (closing.count, closing.says_none());
                again.suits(board, question)
                    && report.closing.as_ref().map(verdict) == Some(verdict(again))
            };
            report.goes_on = more
                .claims
                .iter()
                .any(|claim| !claim.is_surely_empty(board))
                || !(more.is_worded_loosely || more.closing.as_ref().is_none_or(repeats));
        }
        if self.allows_other_text && question == Question::OneSolution {
            report.keep_the_last_answer(board);
        }
        report.drop_echoes(board);
        report.places.retain(|_| own.is_none());
        let end = text.len() - reader.lines.0.len();
        self.taken = Some(end);
        if let Some(formats) = self.formats.clone() {
            let whole = &text[start..if is_last { text.len() } else { end }];
            let (mut line, puzzle) = (self.line, self.puzzle);
            let mut shown = whole;
            if let Some([from_end, _]) = report.places.first().filter(|_| self.allows_other_text) {
                shown = whole[text.len() - from_end - start..].trim_start_matches(['\r', '\n']);
                line += whole[..whole.len() - shown.len()].matches('\n').count();
            }
            let among = (self.allows_other_text)
                .then(|| self.original.as_deref().unwrap_or(whole).to_owned());
            self.line += whole.matches('\n').count();
            report.verbatim = Some(Verbatim {
                text: shown.to_owned(),
                among,
                is_unchanged: self.original.is_none(),
                line,
                puzzle,
                formats,
            });
        }
        Ok(report)
    }
}
