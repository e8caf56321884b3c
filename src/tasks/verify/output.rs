//! Cuts a program's output into answers and closing lines, in art, grid or JSON.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::coloring::Coloring;
use super::sketch::{Piece, Sketch};
use crate::puzzle::{Board, Cell, Color, EMPTY_SYMBOLS, Fault, Tile};
use crate::render::{Layout, hole_symbol};

/// One answer, as it was given.
pub(crate) enum Claim {
    /// Paths from endpoints, and whatever else was drawn, as faults.
    Pieces(Vec<Piece>, Vec<Fault>),
    Colors(Coloring),
    Unreadable(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Closing {
    /// `No Solutions` is 0.
    Found(u64),
    /// The program stopped at a limit.
    Partial(u64),
}

impl Closing {
    fn count(self) -> u64 {
        let (Self::Found(count) | Self::Partial(count)) = self;
        count
    }
}

/// What a program said about one board.
#[derive(Default)]
pub(crate) struct Report {
    pub claims: Vec<Claim>,
    pub closing: Option<Closing>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Art,
    Grid,
    Json,
}

/// The lines that have not been read yet.
pub(crate) struct Output<'a> {
    lines: std::iter::Peekable<std::vec::IntoIter<&'a str>>,
    style: Style,
    /// The last report stopped before any closing line, so a count that comes next is still its own.
    count_may_follow: bool,
}

impl<'a> Output<'a> {
    pub fn new(text: &'a str) -> Self {
        let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).collect_vec();
        let style = if lines.iter().any(|line| line.starts_with('{') && line.contains("\":")) {
            Style::Json
        } else if lines.iter().any(|line| is_top_border(line)) {
            Style::Art
        } else {
            Style::Grid
        };
        Self { lines: lines.into_iter().peekable(), style, count_may_follow: false }
    }

    /// Reads up to the next closing line, or with `just_one`, no more than one answer.
    pub fn report(&mut self, board: &Board, just_one: bool) -> Report {
        let labels = Labels::new(board);
        let mut report = Report::default();
        let follows_answer = std::mem::take(&mut self.count_may_follow);
        while let Some(&line) = self.lines.peek() {
            let json = (self.style == Style::Json).then(|| serde_json::from_str::<Value>(line));
            let row = (self.style == Style::Grid).then(|| labels.row(line)).flatten();
            let closing = match &json {
                Some(Ok(json)) => json_closing(json, report.claims.len()),
                _ => text_closing(line).filter(|_| !matches!(row, Some(Ok(_)))),
            };
            // What follows the one answer may be the next board's, even if it is no row of this one.
            if let (true, [claim]) = (just_one, &report.claims[..]) {
                let goes_on = match closing {
                    Some(closing) => closing.count() > 0 || (closing == Closing::Found(0) && claim.is_blank(board)),
                    None => claim.is_blank(board) && !needs_no_path_cell(board),
                };
                if !goes_on {
                    self.count_may_follow = true;
                    break;
                }
            }
            if let Some(closing) = closing {
                self.lines.next();
                if follows_answer && report.claims.is_empty() && closing.count() > 0 {
                    continue;
                }
                report.closing = Some(closing);
                break;
            }
            let starts_answer = match self.style {
                Style::Art => is_top_border(line),
                Style::Grid => row.is_some(),
                Style::Json => line.starts_with('{'),
            };
            if !starts_answer {
                self.lines.next();
            } else if just_one && !report.claims.is_empty() {
                break;
            } else {
                let claim = match json {
                    Some(json) => self.lines.next().map_or(Err(String::new()), |_| json_claim(json, &labels)),
                    None if self.style == Style::Art => self.art_claim(board),
                    None => self.grid_claim(&labels),
                };
                report.claims.push(claim.unwrap_or_else(Claim::Unreadable));
            }
        }
        // Before `No Solutions` comes the empty drawing, which claims nothing.
        if report.closing == Some(Closing::Found(0)) {
            report.claims.retain(|claim| !claim.is_blank(board));
        }
        report
    }

    fn art_claim(&mut self, board: &Board) -> Result<Claim, String> {
        let rows = Layout::art(board).rows;
        let lines =
            self.lines.by_ref().peeking_take_while(|line| text_closing(line).is_none()).take(rows).collect_vec();
        if lines.len() < rows {
            return Err(format!("the drawing has {} of its {rows} lines", lines.len()));
        }
        let (pieces, faults) = Sketch::of_art(board, &lines)?.trace();
        Ok(Claim::Pieces(pieces, faults))
    }

    fn grid_claim(&mut self, labels: &Labels) -> Result<Claim, String> {
        let board = labels.board;
        let mut colors = Vec::with_capacity(board.cell_count());
        let mut flaw = None;
        for done in 0..board.height() {
            let row = self
                .lines
                .peek()
                .and_then(|line| labels.row(line).filter(|row| row.is_ok() || text_closing(line).is_none()));
            match row.ok_or_else(|| format!("the grid has {done} of its {} rows", board.height()))? {
                Ok(row) => colors.extend(row),
                Err(why) => _ = flaw.get_or_insert(format!("row {done}, counting from 0, {why}")),
            }
            self.lines.next();
        }
        flaw.map_or(Ok(()), Err)?;
        for (cell, color) in board.cells().zip(&colors) {
            match board.tile(cell) {
                Tile::Endpoint(own) if *color != Some(own) => {
                    return Err(format!("{cell} should show {}", board.label(own)));
                }
                Tile::Bridge if color.is_some() => return Err(format!("{cell} should show #")),
                Tile::Hole if color.is_some() => return Err(format!("{cell} is a hole")),
                _ => {}
            }
        }
        Ok(Claim::Colors(Coloring(colors)))
    }
}

impl Claim {
    fn is_blank(&self, board: &Board) -> bool {
        match self {
            Self::Pieces(pieces, faults) => pieces.is_empty() && faults.is_empty(),
            Self::Colors(coloring) => coloring.path_cells(board).next().is_none(),
            Self::Unreadable(_) => false,
        }
    }
}

/// Whether a grid that shows only the endpoints could be a solution.
fn needs_no_path_cell(board: &Board) -> bool {
    board.colors().all(|color| {
        let [start, end] = board.endpoints(color);
        let beyond_bridges = |side| {
            let mut cells = std::iter::successors(board.step(start, side), |&cell| board.step(cell, side));
            cells.find(|&cell| board.tile(cell) != Tile::Bridge)
        };
        board.tiling().sides().any(|side| beyond_bridges(side) == Some(end))
    })
}

/// Where a column warps, dots stand for the dashes, and a path may cross them.
fn is_top_border(line: &str) -> bool {
    let is_span = |span: &str| {
        span.len() >= 3 && (span.bytes().all(|byte| byte == b'-') || (span.starts_with('.') && span.ends_with('.')))
    };
    let spans = line.strip_prefix('+').and_then(|line| line.strip_suffix('+'));
    spans.is_some_and(|spans| spans.split('+').all(is_span))
}

fn text_closing(line: &str) -> Option<Closing> {
    let line = line.get(..line.len().min(200))?.to_ascii_lowercase();
    if line.starts_with("no solution") || line.starts_with("no path") {
        Some(Closing::Found(0))
    } else if line.starts_with("not decided") {
        Some(Closing::Partial(0))
    } else {
        let count = line.strip_prefix("found ")?.split_whitespace().next()?.parse().ok()?;
        Some(if line.contains("partial") { Closing::Partial(count) } else { Closing::Found(count) })
    }
}

fn json_closing(json: &Value, listed: usize) -> Option<Closing> {
    let count = json["count"].as_u64();
    Some(match json["status"].as_str().filter(|_| json.get("paths").is_none())? {
        "unsolvable" => Closing::Found(0),
        "solved" if json["partial"] != true => Closing::Found(count.unwrap_or(listed.max(1) as u64)),
        _ => Closing::Partial(count.unwrap_or(listed as u64)),
    })
}

fn json_claim(json: serde_json::Result<Value>, labels: &Labels) -> Result<Claim, String> {
    let json = json.map_err(|error| format!("bad JSON: {error}"))?;
    let cell = |pair: &Value| {
        let (row, column) = pair.as_array()?.iter().map(|number| number.as_u64()?.try_into().ok()).collect_tuple()?;
        Some(Cell::new(row?, column?))
    };
    let mut pieces: Vec<Piece> = Vec::new();
    for (label, cells) in json["paths"].as_object().ok_or("it has no object \"paths\"")? {
        let color = labels.color(label).filter(|&color| pieces.iter().all(|piece| piece.color != color));
        let color = color.ok_or_else(|| format!("{label:?} is not a colour of this board, or is given twice"))?;
        let cells = cells.as_array().and_then(|cells| cells.iter().map(cell).collect());
        pieces.push(Piece {
            color,
            cells: cells.ok_or_else(|| format!("the path of {label:?} is not a list of [row, column]"))?,
        });
    }
    pieces.retain(|piece| !piece.cells.is_empty());
    Ok(Claim::Pieces(pieces, Vec::new()))
}

/// What each symbol of a grid means on one board.
struct Labels<'a> {
    board: &'a Board,
    meanings: FxHashMap<String, Option<Color>>,
}

impl<'a> Labels<'a> {
    fn new(board: &'a Board) -> Self {
        let blanks =
            EMPTY_SYMBOLS.into_iter().chain(['#', '+', hole_symbol(board)]).map(|symbol| (symbol.to_string(), None));
        let spellings = [str::to_lowercase, str::to_uppercase, str::to_owned];
        // Later entries win, so a label's own spelling does.
        let labels = spellings
            .into_iter()
            .flat_map(|spell| board.colors().map(move |color| (spell(board.label(color)), Some(color))));
        Self { board, meanings: blanks.chain(labels).collect() }
    }

    fn color(&self, label: &str) -> Option<Color> {
        *self.meanings.get(label)?
    }

    /// None for a line that is other text. One that is nearly a row is a row with a flaw.
    fn row(&self, line: &str) -> Option<Result<Vec<Option<Color>>, String>> {
        let width = self.board.width() as usize;
        let read = |cells: Vec<&str>| {
            let row = cells.iter().filter_map(|&text| self.meanings.get(text).copied()).collect_vec();
            let stranger = cells.iter().find(|&&text| !self.meanings.contains_key(text));
            let is_near =
                cells.len().abs_diff(width) <= 2 && 3 * row.len() >= 2 * cells.len() && row.iter().any(Option::is_some);
            match stranger {
                None if row.len() == width => Some(Ok(row)),
                None => is_near.then(|| Err(format!("has {} cells, not {width}", cells.len()))),
                Some(text) => is_near.then(|| Err(format!("has {text:?}, which is no label of this board"))),
            }
        };
        let spaced = line.contains(char::is_whitespace).then(|| read(line.split_whitespace().collect())).flatten();
        let readings = [
            spaced,
            read(vec![line]).filter(Result::is_ok),
            read(line.matches(|c: char| !c.is_whitespace()).collect()),
        ];
        readings.into_iter().flatten().min_by_key(Result::is_err)
    }
}
