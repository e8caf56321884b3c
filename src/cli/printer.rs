//! Answers and closing lines, in the chosen format.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use clap::{ColorChoice, ValueEnum};
use serde_json::Value;

use super::Outcome;
use super::args::Look;
use super::batch::{self, Item, Page};
use super::input::Puzzles;
use super::output::{Destination, protect_inputs};
use super::status::{Failure, Status};
use crate::engine::Undecided;
use crate::puzzle::{Board, Solution};
use crate::render::{self, Drawing, Format};
use crate::tasks::{Run, SolveError};

/// The most that one contact sheet holds.
const SHEET_PICTURES: usize = 1024;
const SHEET_CELLS: usize = 1 << 22;

/// How one puzzle ended.
pub(super) struct Closing {
    pub status: Status,
    pub is_solvable: Option<bool>,
    pub count: u64,
    /// What the formats other than JSON say after the answers.
    pub lines: Vec<String>,
    /// What JSON says besides the status and the count.
    pub details: Vec<(&'static str, Value)>,
    /// For standard error, last of all.
    pub note: Option<String>,
}

impl Closing {
    pub fn found(count: u64) -> Self {
        Self {
            status: Status::answer(count > 0),
            is_solvable: Some(count > 0),
            count,
            lines: Vec::new(),
            details: Vec::new(),
            note: None,
        }
    }

    pub fn undecided(count: u64, reason: &Undecided) -> Self {
        Self { status: Status::Undecided, is_solvable: None, ..Self::found(count) }.with("reason", reason.to_string())
    }

    pub fn saying(mut self, line: impl Into<String>) -> Self {
        self.lines.push(line.into());
        self
    }

    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.details.push((key, value.into()));
        self
    }
}

/// Ends a puzzle early.
pub(super) enum Interruption {
    Undecided(Undecided),
    Failure(Failure),
}

impl From<SolveError> for Interruption {
    fn from(error: SolveError) -> Self {
        if let SolveError::Undecided(reason) = error { Self::Undecided(reason) } else { Self::Failure(error.into()) }
    }
}

impl From<Failure> for Interruption {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

/// Prints for one puzzle.
pub(super) struct Printer<'a, 'b> {
    pub page: &'a Page<'a, 'b>,
    pub board: &'a Board,
    format: Format,
    ansi: bool,
}

impl Printer<'_, '_> {
    pub fn answer(&self, solution: &Solution) {
        self.draw(Some(solution));
    }

    /// The empty drawing, and the line that says why.
    pub fn nothing(&self, line: impl Into<String>) -> Closing {
        self.draw(None);
        Closing::found(0).saying(line)
    }

    /// A drawing that is no answer. Returns whether the format has room for one.
    pub fn diagram(&self, text: String) -> bool {
        let has_room = self.format != Format::Json && !self.format.is_picture();
        if has_room {
            self.page.push(Item::Block(text.into_bytes()));
        }
        has_room
    }

    pub fn draw(&self, solution: Option<&Solution>) {
        let drawing = drawing(self.board, solution).ansi(self.ansi);
        self.page.push(match self.format {
            Format::Json if solution.is_none() => return,
            Format::Json => {
                let mut line = String::new();
                render::write_json(&drawing, self.page.index + 1, &mut line);
                Item::Text(line.into_bytes())
            }
            Format::Svg | Format::Png => Item::Picture(self.board.clone(), solution.cloned()),
            text => Item::Block(drawing.render(text).unwrap_or_default()),
        });
    }
}

fn drawing<'a>(board: &'a Board, solution: Option<&'a Solution>) -> Drawing<'a> {
    solution.into_iter().fold(Drawing::new(board), Drawing::with)
}

fn close(page: &Page, format: Format, closing: Closing) -> Status {
    if format == Format::Json {
        let status = match (closing.is_solvable, closing.status) {
            (Some(true), _) => "solved",
            (Some(false), _) => "unsolvable",
            (None, Status::Undecided) => "unknown",
            (None, _) => "error",
        };
        let details: String = closing.details.iter().map(|(key, value)| format!(",\"{key}\":{value}")).collect();
        page.line(format_args!(
            "{{\"puzzle\":{},\"status\":\"{status}\",\"count\":{}{details}}}",
            page.index + 1,
            closing.count
        ));
    } else if !closing.lines.is_empty() {
        let text = closing.lines.join("\n");
        page.push(match format.is_picture() {
            true => Item::Note(text),
            false if closing.count == 0 && closing.is_solvable.is_none() => Item::Block((text + "\n").into_bytes()),
            false => Item::Text((text + "\n").into_bytes()),
        });
    }
    closing.note.into_iter().for_each(|note| page.push(Item::Note(note)));
    closing.status
}

impl Look {
    fn format(&self) -> Format {
        let extension = self.output.as_deref().and_then(Path::extension).and_then(|extension| extension.to_str());
        let implied =
            extension.and_then(|name| Format::from_str(if name == "jsonl" { "json" } else { name }, true).ok());
        self.format.or(implied).unwrap_or_default()
    }

    /// Runs `job` on each puzzle, and prints what it draws and how it ends.
    pub(super) fn present(
        &self,
        (puzzles, files, jobs): (&Puzzles, &[PathBuf], usize),
        job: impl Fn(&Printer) -> Result<Closing, Interruption> + Sync,
    ) -> Outcome {
        let format = self.format();
        protect_inputs(self.output.as_deref(), files)?;
        let pattern =
            self.output.as_deref().and_then(Path::to_str).filter(|path| format.is_picture() && path.contains("{}"));
        let mut destination = Destination::open(self.output.as_deref().filter(|_| pattern.is_none()))?;
        if format == Format::Png && pattern.is_none() && destination.is_terminal() {
            return Err(Failure::usage("a PNG would garble the terminal; add -o board.png"));
        }
        let no_color = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let ansi = self.color == ColorChoice::Always
            || (self.color == ColorChoice::Auto && !no_color && destination.is_terminal());
        let (mut sheet, mut cells, mut pictures) = (Vec::new(), 0, 0);
        let mut gallery = |board: Board, solution: Option<Solution>| {
            (pictures, cells) = (pictures + 1, cells + board.cell_count());
            if let Some(pattern) = pattern {
                let path = PathBuf::from(pattern.replace("{}", &pictures.to_string()));
                return Destination::write_whole(Some(&path), &drawing(&board, solution.as_ref()).render(format)?);
            } else if pictures > SHEET_PICTURES || cells > SHEET_CELLS {
                return Err(Failure::usage(
                    "too much for one picture; add --limit, or number the files, as in -o 'answer-{}.png'",
                ));
            }
            sheet.push((board, solution));
            Ok(())
        };
        let has_content = AtomicBool::new(false);
        let status = batch::run((puzzles.len(), jobs), &mut destination, &mut gallery, |page| {
            let work = |board: Board| match job(&Printer { page, board: &board, format, ansi }) {
                Ok(closing) => Ok(closing),
                Err(Interruption::Undecided(reason)) => {
                    Ok(Closing::undecided(0, &reason).saying(format!("Not Decided: {reason}")))
                }
                Err(Interruption::Failure(failure)) => Err(failure.about(puzzles.name(page.index))),
            };
            let closing = puzzles.board(page.index).and_then(work).inspect_err(|failure| {
                let closing = Closing { status: failure.status, is_solvable: None, ..Closing::found(0) };
                close(page, format, closing.with("error", failure.message.clone()));
            })?;
            has_content.fetch_or(closing.count > 0 || closing.is_solvable.is_some(), Relaxed);
            Ok(close(page, format, closing))
        })?;
        if !sheet.is_empty() {
            let drawings: Vec<_> = sheet.iter().map(|(board, solution)| drawing(board, solution.as_ref())).collect();
            destination.write_all(&render::contact_sheet(&drawings, format)?)?;
        }
        // A run with nothing to show must not replace a file that has something.
        if has_content.into_inner() || (status == Status::Undecided && !format.is_picture()) {
            destination.commit()?;
        }
        Ok(status)
    }
}

/// The line that `--stats` asks for.
pub(super) fn stats_line(page: &Page, engine: impl std::fmt::Display, run: &Run, started: Instant) -> Item {
    let seconds = started.elapsed().as_secs_f64();
    let line = format!("puzzle {}: engine {engine}, time {seconds:.6} s, {}", page.index + 1, run.stats);
    Item::Note(line.trim_end_matches([',', ' ']).to_owned())
}
