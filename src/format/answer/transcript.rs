//! Cuts a program's output into answers and closing lines, in art, box, grid or JSON.

use super::grid::Labels;
use super::json::GivenLine;
use super::{Claim, Closing, Format, Piece, Question, Verbatim};
use super::{art, boxed, grid, json, pzprv3};
use crate::budget::{Budget, Undecided};
use crate::format::ReadError;
use crate::format::decode_output;
use crate::format::error::Cause;
use crate::format::hole_symbol;
use crate::puzzle::{Board, Cell, Color, Tile};

/// The lines that have not been read yet, trimmed, and without the blank ones.
#[derive(Clone)]
pub(super) struct Lines<'a>(&'a str);

impl<'a> Lines<'a> {
    /// A no-break space does not make a line blank here, since `box` draws an empty row so.
    pub fn untrimmed(&mut self) -> impl Iterator<Item = &'a str> {
        let next = || {
            let (line, rest) = self
                .0
                .split_once(['\r', '\n'])
                .or((!self.0.is_empty()).then_some((self.0, "")))?;
            self.0 = rest;
            Some(line)
        };
        std::iter::from_fn(next).filter(|line| !line.trim_ascii().is_empty())
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.clone().next()
    }

    pub fn next_if(&mut self, is_wanted: impl FnOnce(&str) -> bool) -> Option<&'a str> {
        self.peek()
            .filter(|line| is_wanted(line))
            .and_then(|_| self.next())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.untrimmed()
            .map(str::trim)
            .find(|line| !line.is_empty())
    }
}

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
    is_worded_loosely: bool,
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
    fn drop_echoes(&mut self, board: &Board) {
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
enum Style {
    Art,
    /// Grid or box. Only the board can tell them apart.
    Unframed,
    Json,
    /// The whole text is one answer.
    Pzprv3,
}

/// What a program printed, to be checked by [`Solver::verify`](crate::Solver::verify).
///
/// It may be art, box, grid or JSON, with or without colour, among lines of other text; or a pzprv3 file.
#[derive(Clone, Debug)]
pub struct Transcript {
    text: String,
    /// The bytes of `text` that earlier boards have taken. None once a limit has cut a report
    /// short, since nobody then knows where the next begins.
    taken: Option<usize>,
    style: Style,
    boards_left: usize,
    /// The last report stopped before any closing line, so a count that comes next is still its own.
    count_may_follow: bool,
    is_unchanged: bool,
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
    /// If it is not text.
    pub fn read(output: impl AsRef<[u8]>) -> Result<Self, ReadError> {
        Self::read_within(output.as_ref(), &Budget::unlimited())
    }

    /// As [`read`](Self::read), keeping the limits of `budget`.
    ///
    /// # Errors
    /// Also if a limit is reached: see [`ReadError::limit`].
    pub fn read_within(output: &[u8], budget: &Budget) -> Result<Self, ReadError> {
        let text = decode_output(output, budget)?.into_owned();
        let played = crate::format::pzprv3::contents(&text);
        let mut style = if played.is_some() {
            Style::Pzprv3
        } else {
            Style::Unframed
        };
        let text = played.unwrap_or(text);
        let mut lines = Lines(&text);
        for step in 0.. {
            let Some(line) = lines.next() else { break };
            budget.check_at(step)?;
            if json::is_line(line) {
                style = Style::Json;
                break;
            } else if art::starts_a_drawing(line, lines.peek()) {
                style = Style::Art;
            }
        }
        Ok(Self {
            is_unchanged: text.as_bytes() == output,
            line: 1,
            puzzle: 1,
            formats: None,
            text,
            taken: Some(0),
            style,
            boards_left: 1,
            count_may_follow: false,
        })
    }

    /// Says that the output answers `count` boards in a row. Each check then takes the next one's part.
    #[must_use]
    pub fn of_boards(self, count: usize) -> Self {
        Self {
            boards_left: count,
            ..self
        }
    }

    /// Says that its first board has this number, from 1, which strict JSON must show.
    #[must_use]
    pub fn numbered_from(self, puzzle: usize) -> Self {
        Self { puzzle, ..self }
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

    /// Takes what answers the next board.
    pub(crate) fn report(
        &mut self,
        board: &Board,
        question: Question,
        budget: &Budget,
    ) -> Result<Report, Undecided> {
        let lost = || Undecided::GaveUp("a limit was reached on an earlier board".to_owned());
        self.boards_left = self.boards_left.saturating_sub(1);
        let is_last = self.boards_left == 0;
        let start = self.taken.take().ok_or_else(lost)?;
        let lines = Lines(&self.text[start..]);
        let mut reader = Reader::new(lines, self.style, board, budget)?;
        let mut report = reader.report(
            question == Question::OneSolution && !is_last,
            self.count_may_follow,
        )?;
        self.count_may_follow = report.closing.is_none();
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
            report.goes_on = !more.claims.is_empty()
                || !(more.is_worded_loosely || more.closing.as_ref().is_none_or(repeats));
        }
        report.drop_echoes(board);
        report.places.retain(|_| self.is_unchanged);
        let end = self.text.len() - reader.lines.0.len();
        self.taken = Some(end);
        if let Some(formats) = self.formats.clone() {
            let text = self.text[start..if is_last { self.text.len() } else { end }].to_owned();
            let (line, puzzle) = (self.line, self.puzzle);
            (self.line, self.puzzle) = (line + text.matches('\n').count(), puzzle + 1);
            report.verbatim = Some(Verbatim {
                text,
                is_unchanged: self.is_unchanged,
                line,
                puzzle,
                formats,
            });
        }
        Ok(report)
    }
}

/// The paths that a player has drawn so far, for [`Solver::hint`](crate::Solver::hint).
/// The default is none.
#[derive(Clone, Debug)]
pub struct Play(pub(crate) Claim);

impl Play {
    /// Reads the first drawing of `board` in `text`, in any format that a [`Transcript`] takes.
    ///
    /// # Errors
    /// If there is no such drawing.
    pub fn read(board: &Board, text: impl AsRef<[u8]>) -> Result<Self, ReadError> {
        Self::read_within(board, text.as_ref(), &Budget::unlimited())
    }

    /// As [`read`](Self::read), keeping the limits of `budget`.
    ///
    /// # Errors
    /// Also if a limit is reached: see [`ReadError::limit`].
    pub fn read_within(board: &Board, text: &[u8], budget: &Budget) -> Result<Self, ReadError> {
        let Transcript { text, style, .. } = Transcript::read_within(text, budget)?;
        match Reader::new(Lines(&text), style, board, budget)?
            .report(true, false)?
            .claims
            .pop()
        {
            None => Err(Cause::NoDrawing.anywhere()),
            Some(Claim::Unreadable(why)) => Err(Cause::BadDrawing(why).anywhere()),
            Some(claim) => Ok(Self(claim)),
        }
    }

    /// Takes lists of cells, each of which starts or ends at an endpoint of its colour.
    pub fn from_pieces(pieces: impl IntoIterator<Item = (Color, Vec<Cell>)>) -> Self {
        let drawn = pieces.into_iter().filter(|(_, cells)| !cells.is_empty());
        Self(Claim::of_pieces((
            drawn.map(|(color, cells)| Piece { color, cells }).collect(),
            Vec::new(),
        )))
    }
}

impl Default for Play {
    fn default() -> Self {
        Self::from_pieces([])
    }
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
struct Reader<'a> {
    lines: Lines<'a>,
    style: Style,
    board: &'a Board,
    labels: Labels<'a>,
    boxed: Option<boxed::Reader<'a>>,
    budget: &'a Budget,
}

impl<'a> Reader<'a> {
    fn new(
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
    fn report(&mut self, just_one: bool, follows_answer: bool) -> Result<Report, Undecided> {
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
