//! Cuts the output for one board into answers and a closing line, in art, box, grid or JSON.

use super::grid::Labels;
use super::json::GivenLine;
use super::unread::Lines;
use super::{Claim, Closing, Question, Verbatim};
use super::{art, boxed, grid, pzprv3};
use crate::budget::{Budget, Undecided};
use crate::format::hole_symbol;
use crate::puzzle::{Board, Tile};

/// What a program said about one board.
#[derive(Default)]
pub(crate) struct Report {
    pub claims: Vec<Claim>,
    /// Where each claim stands, as the bytes from its start and from its end to the end of the output.
    /// Empty if reading changed the bytes.
    pub places: Vec<[usize; 2]>,
    pub closing: Option<Closing>,
    /// Whether this was the last board, and yet more answers or another verdict came after.
    pub goes_on: bool,
    /// Whether the closing line is not in flowsat's own words, and so may be mere chatter.
    pub(super) is_worded_loosely: bool,
    /// Its text, if the format is to be checked.
    pub verbatim: Option<Verbatim>,
}

impl Report {
    pub fn of(claims: Vec<Claim>, closing: Closing) -> Self {
        Self {
            claims,
            closing: Some(closing),
            ..Self::default()
        }
    }

    /// Many programs show the puzzle before its answers. But an answer may leave no mark in a
    /// grid, so as many bare boards stay as the closing line needs for its count.
    pub(super) fn drop_echoes(&mut self, board: &Board) {
        let bare = self
            .claims
            .iter()
            .take_while(|claim| claim.is_blank(board))
            .count();
        let counted = self
            .closing
            .as_ref()
            .map_or(1, |closing| closing.count as usize);
        let echoes = bare.min(self.claims.len().saturating_sub(counted));
        self.claims.drain(..echoes);
        self.places.drain(..echoes);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Art,
    /// Grid or box. Only the board can tell them apart.
    Unframed,
    Json,
    /// The whole text is one answer.
    Pzprv3,
}

/// What comes next in the output.
enum Next {
    Closing(Closing),
    Art,
    Box,
    Grid,
    Pzprv3,
    Json(Result<GivenLine, String>),
    Chatter,
}

/// Reads what concerns one board.
pub(super) struct Reader<'a> {
    pub lines: Lines<'a>,
    style: Style,
    board: &'a Board,
    labels: Labels<'a>,
    boxed: Option<boxed::Reader<'a>>,
    budget: &'a Budget,
}

impl<'a> Reader<'a> {
    pub fn new(
        lines: Lines<'a>,
        style: Style,
        board: &'a Board,
        budget: &'a Budget,
    ) -> Result<Self, Undecided> {
        budget.reserve(board.cell_count() * 16 + board.colors().len() * 128)?;
        let boxed = (style == Style::Unframed)
            .then(|| boxed::Reader::new(board, budget))
            .transpose()?;
        Ok(Self {
            lines,
            style,
            board,
            labels: Labels::new(board),
            boxed,
            budget,
        })
    }

    fn classify(&self, line: &str, listed: usize) -> Result<Next, Undecided> {
        if self.style == Style::Pzprv3 {
            return Ok(Next::Pzprv3);
        }
        if self.style == Style::Json && line.starts_with('{') {
            self.budget.reserve(2 * line.len())?;
            let json = GivenLine::read(line);
            let closing = json
                .as_ref()
                .ok()
                .and_then(|json| json.closing(listed as u64));
            return Ok(closing.map_or(Next::Json(json), Next::Closing));
        }
        if self
            .boxed
            .as_ref()
            .is_some_and(|boxed| boxed.finds(&self.lines))
            && !self.is_at_a_grid()?
        {
            return Ok(Next::Box);
        }
        let row = (self.style == Style::Unframed)
            .then(|| self.labels.row(line))
            .flatten();
        Ok(match (row, Closing::read(line)) {
            (Some(Ok(_)), _) | (Some(Err(_)), None)
                if !grid::is_at_chatter(&self.lines, &self.labels, self.budget)? =>
            {
                Next::Grid
            }
            (_, Some(closing)) => Next::Closing(closing),
            _ if self.style == Style::Art
                && art::starts_a_drawing(line, self.lines.clone().nth(1)) =>
            {
                Next::Art
            }
            _ => Next::Chatter,
        })
    }

    /// A box drawing with no pipes can be a grid too, and is then read as one. But `box` leaves
    /// out rows of holes, so a grid that does not mark its holes would take in what follows.
    fn is_at_a_grid(&self) -> Result<bool, Undecided> {
        let mut rows = self.lines.clone().take(self.board.height() as usize);
        let hole = self.board.has(Tile::Hole).then(|| hole_symbol(self.board));
        let is_grid = matches!(
            grid::read(&mut self.lines.clone(), &self.labels, self.budget)?,
            Claim::Colors(_)
        );
        Ok(is_grid && hole.is_none_or(|hole| rows.any(|row| row.contains([hole, '.']))))
    }

    /// Reads up to the next closing line, or with `just_one`, no more than one answer.
    pub fn report(&mut self, just_one: bool, follows_answer: bool) -> Result<Report, Undecided> {
        let (board, budget) = (self.board, self.budget);
        let mut report = Report::default();
        while let Some(line) = self.lines.peek() {
            budget.check()?;
            let next = self.classify(line, report.claims.len())?;
            // What follows the one answer may be the next board's, even if it is no row of this one.
            if let (true, [.., claim]) = (just_one, &report.claims[..]) {
                let is_its_own = match &next {
                    Next::Closing(closing) => {
                        closing.count > 0 || (closing.says_none() && claim.is_blank(board))
                    }
                    // The bare board was an echo of the puzzle.
                    _ => claim.is_surely_empty(board),
                };
                if !is_its_own {
                    break;
                }
            }
            let start = self.lines.0.len();
            let claim = match next {
                Next::Closing(closing) => {
                    self.lines.next();
                    let counts_one =
                        closing.count == 1 && closing.suits(board, Question::OneSolution);
                    if follows_answer && report.claims.is_empty() && counts_one {
                        continue;
                    }
                    // Before `No Solutions` comes the empty drawing, which claims nothing.
                    let all = report.claims.into_iter().zip(report.places);
                    (report.claims, report.places) = all
                        .filter(|(claim, _)| closing.count > 0 || !claim.is_blank(board))
                        .unzip();
                    report.is_worded_loosely = !line.starts_with('{')
                        && closing
                            .line()
                            .is_none_or(|own| !own.eq_ignore_ascii_case(line));
                    report.closing = Some(closing);
                    break;
                }
                Next::Chatter => self.lines.next().and(None),
                Next::Art => Some(art::read(&mut self.lines, board, budget)?),
                Next::Box => self
                    .boxed
                    .as_ref()
                    .map(|boxed| boxed.read(&mut self.lines, budget))
                    .transpose()?,
                Next::Pzprv3 => Some(pzprv3::read(
                    std::mem::take(&mut self.lines.0),
                    board,
                    budget,
                )?),
                Next::Grid => Some(grid::read(&mut self.lines, &self.labels, budget)?),
                Next::Json(json) => {
                    self.lines.next();
                    Some(
                        json.and_then(|json| json.claim(&self.labels))
                            .unwrap_or_else(Claim::Unreadable),
                    )
                }
            };
            report
                .places
                .extend(claim.as_ref().map(|_| [start, self.lines.0.len()]));
            report.claims.extend(claim);
        }
        Ok(report)
    }
}
