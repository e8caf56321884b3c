//! Says what comes next in a program's output, as one board sees it: an answer in some form, a closing line, or other text.

use super::json::GivenLine;
use super::labels::Labels;
use super::markup::longest_answer;
use super::unread::Lines;
use super::{art, boxed, grid, json, listed, path_lines, pzprv3};
use crate::budget::{Budget, Undecided};
use crate::format::cells::lists::{self, Item};
use crate::format::hole_symbol;
use crate::format::text::offset;
use crate::puzzle::{Board, Claim, Closing, Tile};

/// How a whole output is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Art,
    /// Any form that only the board can tell from other text.
    Unframed,
    Json,
    /// The whole text is one answer.
    Pzprv3,
}

/// A program may show one answer in several ways, and then the first of these counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Drawing,
    List,
    PathLines,
}

pub(super) enum Next {
    Answer(Claim, Form),
    Closing(Closing),
    Chatter,
}

pub(super) struct Finder<'a> {
    style: Style,
    pub labels: Labels<'a>,
    boxed: Option<boxed::Reader<'a>>,
    later: &'a [Board],
    is_last: bool,
    budget: &'a Budget,
}

impl<'a> Finder<'a> {
    pub fn new(
        style: Style,
        (board, later): (&'a Board, &'a [Board]),
        is_last: bool,
        budget: &'a Budget,
    ) -> Result<Self, Undecided> {
        budget.reserve(board.cell_count() * 16 + board.colors().len() * 128)?;
        let boxed = (style == Style::Unframed)
            .then(|| boxed::Reader::new(board, budget))
            .transpose()?;
        Ok(Self {
            style,
            labels: Labels::new(board),
            boxed,
            later,
            is_last,
            budget,
        })
    }

    /// What `lines` begin with, after `listed` answers, and what follows it.
    pub fn next<'t>(
        &self,
        lines: &Lines<'t>,
        listed: usize,
    ) -> Result<(Next, Lines<'t>), Undecided> {
        let (board, found) = (self.labels.board, self.at_the_start(lines, listed)?);
        let is_plain = match &found.0 {
            Next::Answer(claim, _) => claim.is_of(board),
            Next::Closing(_) => true,
            Next::Chatter => false,
        };
        if is_plain || listed > 0 || !self.is_last {
            return Ok(found);
        }
        for start in lines.after_a_prompt() {
            let later = self.at_the_start(&start, listed)?;
            match &later.0 {
                Next::Answer(claim, Form::Drawing) if claim.is_of(board) => return Ok(later),
                Next::Closing(closing) if closing.line().as_deref() == start.peek() => {
                    return Ok(later);
                }
                _ => {}
            }
        }
        Ok(found)
    }

    fn at_the_start<'t>(
        &self,
        lines: &Lines<'t>,
        listed: usize,
    ) -> Result<(Next, Lines<'t>), Undecided> {
        let (board, budget, mut rest) = (self.labels.board, self.budget, lines.clone());
        let line = rest.next().unwrap_or_default();
        let drawing = |(claim, rest)| Ok((Next::Answer(claim, Form::Drawing), rest));
        if self.style == Style::Pzprv3 {
            return drawing((pzprv3::read(lines.0, board, budget)?, Lines("")));
        } else if self.style == Style::Json && line.starts_with("{\"") {
            return Ok((self.json_line(line.trim_end_matches(','), listed)?, rest));
        } else if self.style == Style::Art && art::starts_a_drawing(line, rest.clone()) {
            let mut rest = lines.clone();
            return drawing((art::read(&mut rest, board, budget)?, rest));
        }
        let grid = match self.style {
            Style::Unframed => grid::find(lines, &self.labels, self.is_last, budget)?,
            _ => None,
        };
        let boxed = self
            .boxed
            .as_ref()
            .map(|boxed| (boxed, boxed.found_lines(lines)));
        if let Some((boxed, found)) = boxed
            && found == boxed.height()
            && !is_a_grid(board, lines, grid.as_ref())
        {
            let mut rest = lines.clone();
            return drawing((boxed.read(&mut rest, budget)?, rest));
        }
        let is_sound = |claim: &Claim| claim.is_of(board);
        if let Some(grid) = grid.clone().filter(|grid| is_sound(&grid.0)) {
            return drawing(grid);
        } else if let Some(closing) = Closing::read(line) {
            return Ok((Next::Closing(closing), rest));
        } else if self.style == Style::Art {
            return Ok((Next::Chatter, rest));
        }
        if let Some((_, found @ 1..)) = boxed
            && !line.is_ascii()
            && grid.is_none()
        {
            let mut rest = lines.clone();
            rest.untrimmed().take(found).for_each(drop);
            return drawing((
                Claim::Unreadable(format!(
                    "the drawing is not this board's after {found} line(s)"
                )),
                rest,
            ));
        }
        let list = self
            .list(line, lines)?
            .map(|(claim, rest)| (claim, Form::List, rest));
        let paths = || {
            path_lines::read(lines, &self.labels, self.later)
                .map(|(claim, rest)| (claim, Form::PathLines, rest))
        };
        let found = match list {
            Some(list) if is_sound(&list.0) => Some(list),
            list => paths()
                .or(list)
                .or(grid.map(|(claim, rest)| (claim, Form::Drawing, rest))),
        };
        Ok(found.map_or((Next::Chatter, rest), |(claim, form, rest)| {
            (Next::Answer(claim, form), rest)
        }))
    }

    fn json_line(&self, line: &str, listed: usize) -> Result<Next, Undecided> {
        self.budget.reserve(2 * line.len())?;
        let answer = |claim| Next::Answer(claim, Form::Drawing);
        let (closing, paths) = match serde_json::from_str::<GivenLine>(line) {
            Ok(given) => (given.closing(listed as u64), given.claim(&self.labels)),
            Err(error) if !error.is_data() => {
                return Ok(answer(Claim::Unreadable(format!("bad JSON: {error}"))));
            }
            Err(_) => (None, None),
        };
        let is_whole = serde_json::from_str::<serde::de::IgnoredAny>;
        let claim = match paths {
            None if is_whole(line).is_ok() => {
                listed::claim(Item::Object(line), &self.labels, self.budget)?
            }
            paths => paths,
        };
        Ok(match (claim, closing) {
            (Some(claim), closing)
                if closing.as_ref().is_none_or(|closing| !closing.says_none()) =>
            {
                answer(claim)
            }
            (_, Some(closing)) => Next::Closing(closing),
            _ if json::is_line(line) => answer(Claim::Unreadable(
                "its \"paths\" are no lists of cells such as [[0,0],[0,1]]".to_owned(),
            )),
            _ => Next::Chatter,
        })
    }

    /// The list or the object that starts in `line`, the first of `lines`.
    fn list<'t>(
        &self,
        line: &'t str,
        lines: &Lines<'t>,
    ) -> Result<Option<(Claim, Lines<'t>)>, Undecided> {
        let Some(start) = lists::opening(line) else {
            return Ok(None);
        };
        // A bracket that is never closed must not be looked for again from every line.
        let text = listed::first_of_several(&lines.0[offset(lines.0, start)..]);
        let most = (0..=text.len().min(longest_answer(self.labels.board)))
            .rev()
            .find(|&end| text.is_char_boundary(end));
        let mut rest = &text[..most.unwrap_or(0)];
        let mut items = Vec::new();
        // Rows may stand one after another, with no list round them.
        while items.len() < self.labels.board.height() as usize
            && items.iter().all(|item: &Item| item.rank() == 1)
        {
            let mut ahead = rest;
            match lists::next(&mut ahead) {
                Some(Ok(item))
                    if items.is_empty()
                        || (matches!(item, Item::List(_))
                            && item.rank() == 1
                            && !rest[..offset(rest, item.text())].contains("\n\n")) =>
                {
                    items.push(item)
                }
                _ => break,
            }
            rest = ahead;
        }
        let claim = match items[..] {
            [] => None,
            [item] => listed::claim(item, &self.labels, self.budget)?,
            _ => listed::claim_of_rows(&text[..offset(text, rest)], &self.labels, self.budget)
                .map(Some)?,
        };
        Ok(claim.map(|claim| (claim, Lines(&text[offset(text, rest)..]))))
    }
}

/// A box drawing with no pipes can be a grid too, and is then read as one. But `box` leaves
/// out rows of holes, so a grid that does not mark its holes would take in what follows.
fn is_a_grid(board: &Board, lines: &Lines, grid: Option<&(Claim, Lines)>) -> bool {
    let hole = board.has(Tile::Hole).then(|| hole_symbol(board));
    matches!(grid, Some((Claim::Colors(_), _)))
        && hole.is_none_or(|hole| {
            lines
                .clone()
                .take(board.height() as usize)
                .any(|row| row.contains([hole, '.']))
        })
}
