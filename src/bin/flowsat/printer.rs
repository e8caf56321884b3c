//! Answers and closing lines, in the chosen format.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clap::ColorChoice;
use flowsat::picture::Theme;
use flowsat::puzzle::{Closing, Ending, PencilMarks};
use flowsat::{Board, Budget, Drawing, Format, Solution, Solver};
use serde::Serialize;

use crate::args::{Look, Shared};
use crate::batch::{self, Item, Page, Picture, Size, cell_count};
use crate::choice::Choice;
use crate::figure::Figure;
use crate::input::Puzzles;
use crate::output::{
    Destination, is_pattern, json_line, note, numbered, protect_inputs, protect_inputs_from_each,
};
use crate::status::{Done, Failure, Status};

/// The most that one contact sheet holds.
const SHEET_PICTURES: usize = 1024;
const SHEET_CELLS: usize = 1 << 22;

/// The time for a drawing that a search has left none for.
const GRACE: Duration = Duration::from_secs(10);

/// What holds for the output of all puzzles.
struct Style {
    format: Format,
    theme: Theme,
    ansi: bool,
    overlays: bool,
    has_numbered_files: bool,
    /// Whether any puzzle had an answer or a verdict.
    has_content: AtomicBool,
    /// Whether a picture has been kept that was found as time ran out.
    needs_grace: AtomicBool,
    /// The first line that said Not Decided.
    undecided: std::sync::OnceLock<String>,
}

impl Style {
    fn close(&self, page: &Page, closing: &Closing, text: Option<String>, json: &impl Serialize) {
        let is_open = closing.count == 0 && !closing.says_none();
        self.has_content.fetch_or(!is_open, Relaxed);
        if is_open
            && !self.format.is_picture()
            && let Some(line) = &text
        {
            self.undecided.get_or_init(|| line.clone());
        }
        match text {
            _ if self.format == Format::Json => {
                page.line(closing.to_json_with(page.index + 1, json))
            }
            None => {}
            Some(text) if self.format.is_picture() => _ = page.push(Item::Note(text)),
            Some(text) if is_open => _ = page.push(Item::Block((text + "\n").into_bytes())),
            Some(text) => page.line(text),
        }
    }
}

/// Prints for one puzzle.
pub(crate) struct Printer<'a, 'b> {
    pub page: &'a Page<'a, 'b>,
    pub board: &'a Board,
    /// Its clock has run since before the board was read.
    pub solver: &'a Solver,
    budget: &'a Budget,
    style: &'a Style,
    puzzles: &'a Puzzles,
}

impl Printer<'_, '_> {
    pub fn format(&self) -> Format {
        self.style.format
    }

    pub fn draw(&self, solution: Option<Solution>) -> Result<(), Failure> {
        self.show(Figure {
            solution,
            ..Figure::default()
        })
    }

    /// For what a search holds when its time is up.
    pub fn draw_past_the_limit(&self, solution: Solution) -> Result<(), Failure> {
        self.budget.extend(GRACE);
        self.style.needs_grace.store(true, Relaxed);
        self.draw(Some(solution))
    }

    /// Only a picture has the `caption`.
    pub fn draw_marks(&self, marks: PencilMarks, caption: String) -> Result<(), Failure> {
        self.show(Figure {
            solution: None,
            marks: Some(marks),
            caption,
            ..Figure::default()
        })
    }

    fn show(&self, figure: Figure) -> Result<(), Failure> {
        let (style, format) = (self.style, self.style.format);
        let drawing = figure
            .on(self.board)
            .theme(style.theme)
            .ansi(style.ansi)
            .numbered(self.page.index + 1);
        // A grid cannot show marks.
        let shown_as = if format == Format::Grid && figure.marks.is_some() {
            Format::Box
        } else {
            format
        };
        let render = || drawing.within(self.budget).render(shown_as);
        let waited = self.page.push(match format {
            Format::Json if figure.solution.is_none() => return Ok(()),
            Format::Json => Item::Text(render()?),
            _ if style.overlays => {
                let bytes = self
                    .puzzles
                    .overlay(self.page.index, &drawing, self.budget)?;
                Item::Picture(Picture::Drawn(bytes))
            }
            _ if style.has_numbered_files => Item::Picture(Picture::Drawn(render()?)),
            _ if format.is_picture() => {
                Item::Picture(Picture::Undrawn(Box::new((self.board.clone(), figure))))
            }
            _ => Item::Block(render()?),
        });
        self.budget.extend(waited);
        Ok(())
    }

    /// A line for standard error, after the puzzle's name.
    pub fn note(&self, text: &str) {
        let name = self.puzzles.name(self.page.index);
        self.page.note(format!("{name}: {text}"));
    }

    /// A drawing that is no answer. Returns whether the format has room for one.
    pub fn diagram(&self, text: String) -> bool {
        let has_room = self.style.format != Format::Json && !self.style.format.is_picture();
        if has_room {
            self.page.push(Item::Block(text.into_bytes()));
        }
        has_room
    }

    /// Ends as solving does, after the empty drawing if there is no answer.
    pub fn close(&self, closing: &Closing) -> Status {
        self.close_adding(closing, &())
    }

    /// The same, with further fields in JSON.
    pub fn close_adding(&self, closing: &Closing, json: &impl Serialize) -> Status {
        // The verdict is proved, and stands even if the board cannot be drawn within the limits.
        if closing.says_none()
            && let Err(Failure { message, .. }) = self.draw(None)
        {
            self.page
                .note(format!("the empty drawing is left out: {message}"));
        }
        self.close_with(closing, closing.line(), json);
        if matches!(closing.ending, Ending::Undecided(_)) {
            Status::Undecided
        } else {
            Status::answer(closing.count > 0)
        }
    }

    /// Ends with `text`, or in JSON with the closing line and the further fields of `json`.
    pub fn close_with(&self, closing: &Closing, text: Option<String>, json: &impl Serialize) {
        self.style.close(self.page, closing, text, json);
    }

    /// Ends with a verdict in `text`, or with a line of JSON of the command's own.
    pub fn conclude(&self, text: String, json: &impl Serialize) {
        self.style.has_content.store(true, Relaxed);
        self.page.push(match self.format() {
            Format::Json => Item::Text(json_line(json).into_bytes()),
            format if format.is_picture() => Item::Note(text),
            _ => Item::Block((text + "\n").into_bytes()),
        });
    }
}

impl Look {
    fn format(&self) -> Format {
        let extension = self
            .output
            .as_deref()
            .and_then(Path::extension)
            .and_then(|extension| extension.to_str());
        let implied =
            extension.and_then(|name| Format::named(if name == "jsonl" { "json" } else { name }));
        self.format
            .or(implied)
            .or(self.overlay.then_some(Format::Png))
            .unwrap_or_default()
    }

    /// Runs `job` on each puzzle, and prints what it draws and how it ends.
    /// `inputs` are the files that must not be written over.
    pub fn present(
        &self,
        puzzles: &Puzzles,
        inputs: &[PathBuf],
        shared: &Shared,
        solver: &Solver,
        job: impl Fn(&Printer) -> Done + Sync,
    ) -> Done {
        let (format, started) = (self.format(), Instant::now());
        if self.overlay && format != Format::Png {
            return Err(Failure::usage("--overlay makes a PNG; add -o solved.png"));
        }
        if self.theme.is_some() && !format.is_picture() {
            return Err(Failure::usage(
                "--theme is for pictures; add -o board.png or -o board.svg",
            ));
        }
        let output = self.output.as_deref();
        let pattern = output.filter(|path| format.is_picture() && is_pattern(path));
        let share = shared.share(puzzles.len());
        if let Some(pattern) = pattern {
            protect_inputs_from_each(pattern, share.clone(), inputs)?;
        }
        let mut destination =
            Destination::open_for_batch(output.filter(|_| pattern.is_none()), share, inputs)?;
        if format == Format::Png && pattern.is_none() && destination.is_terminal() {
            return Err(Failure::usage(
                "a PNG would garble the terminal; add -o board.png",
            ));
        }
        let style = &Style {
            format,
            theme: self.theme.unwrap_or_default(),
            ansi: match self.color {
                ColorChoice::Auto => {
                    matches!(destination, Destination::Stdout) && stdout_wants_color()
                }
                choice => choice == ColorChoice::Always,
            },
            overlays: self.overlay,
            has_numbered_files: pattern.is_some(),
            // A share with no puzzles has an empty file, so that all shares can be joined.
            needs_grace: AtomicBool::new(false),
            has_content: AtomicBool::new(
                shared.share(puzzles.len()).is_empty() && !format.is_picture(),
            ),
            undecided: std::sync::OnceLock::new(),
        };
        let mut pictures = Pictures {
            pattern,
            inputs,
            latest: shared.is_sharded().then_some((0, 0)),
            count: 0,
            cells: 0,
            sheet: Vec::new(),
            only: None,
        };
        let size = Size::side_by_side(puzzles.len(), shared);
        let mut gallery = |puzzle, picture| pictures.add(puzzle, picture);
        let status = batch::run(size, &mut destination, &mut gallery, |page| {
            let attempt = || {
                let budget = &solver.budget();
                let board = &puzzles.board(page.index, budget)?;
                let solver = &solver.within(budget);
                job(&Printer {
                    page,
                    board,
                    solver,
                    budget,
                    style,
                    puzzles,
                })
                .map_err(|failure| failure.about(puzzles.name(page.index)))
            };
            page.with_enough_memory(attempt).or_else(|failure| {
                style.close(page, &failure.closing(), failure.closing().line(), &());
                if failure.limit.is_some() {
                    Ok(Status::Undecided)
                } else {
                    Err(failure)
                }
            })
        })?;
        let all_the_time = shared.time_for(puzzles.len());
        let budget =
            shared.shared_step(all_the_time.map(|time| time.saturating_sub(started.elapsed())));
        let drawn = pictures.write_sheet(style, &budget, &mut destination);
        // A run with nothing to show must not replace a file that has something.
        let says_why = style.undecided.get().is_some() && !destination.replaces_a_file();
        if !style.has_content.load(Relaxed)
            && !matches!(destination, Destination::Stdout)
            && let Some(line) = style.undecided.get()
        {
            note(&format!("flowsat: {line}"));
        }
        if drawn.is_err() || !(style.has_content.load(Relaxed) || says_why) {
            destination.abandon()
        } else if matches!(status, Status::BadInput | Status::Disagreement) {
            destination.commit_part()?
        } else {
            destination.commit()?
        }
        drawn.map(|()| status)
    }
}

/// The pictures of a run: numbered files, or one contact sheet.
struct Pictures<'a> {
    pattern: Option<&'a Path>,
    inputs: &'a [PathBuf],
    /// In a share of a batch, which cannot count all pictures: the number of the latest puzzle, and of its pictures.
    latest: Option<(usize, usize)>,
    count: usize,
    cells: usize,
    sheet: Vec<(Board, Figure)>,
    /// In place of a sheet, a picture that came whole.
    only: Option<Vec<u8>>,
}

impl Pictures<'_> {
    fn number(&mut self, puzzle: usize) -> String {
        let Some((latest, count)) = &mut self.latest else {
            return self.count.to_string();
        };
        (*latest, *count) = (puzzle, if *latest == puzzle { *count + 1 } else { 1 });
        if *count == 1 {
            puzzle.to_string()
        } else {
            format!("{puzzle}-{count}")
        }
    }

    fn add(&mut self, puzzle: usize, picture: Picture) -> Result<(), Failure> {
        self.count += 1;
        match picture {
            Picture::Drawn(bytes) if self.pattern.is_none() => match self.only.replace(bytes) {
                Some(_) => Err(Failure::usage(
                    "each overlay needs a file of its own; number them, as in -o 'solved-{}.png'",
                )),
                None => Ok(()),
            },
            Picture::Drawn(bytes) => {
                let path = self
                    .pattern
                    .map(|pattern| numbered(pattern, self.number(puzzle + 1)));
                protect_inputs(path.as_deref(), self.inputs)?;
                Destination::write_whole(path.as_deref(), &bytes)
            }
            Picture::Undrawn(undrawn) => {
                self.cells += cell_count(&undrawn.0);
                self.sheet.push(*undrawn);
                let advice = "too much for one picture; add --limit, or number the files, as in -o 'answer-{}.png'";
                if self.count > SHEET_PICTURES || self.cells > SHEET_CELLS {
                    Err(Failure::usage(advice))
                } else {
                    Ok(())
                }
            }
        }
    }

    fn write_sheet(
        &self,
        style: &Style,
        budget: &Budget,
        destination: &mut Destination,
    ) -> Result<(), Failure> {
        if style.needs_grace.load(Relaxed) {
            budget.extend(GRACE);
        }
        destination.write_all(self.only.as_deref().unwrap_or_default())?;
        if !self.sheet.is_empty() {
            let drawings: Vec<_> = self
                .sheet
                .iter()
                .map(|(board, figure)| figure.on(board).theme(style.theme))
                .collect();
            destination.write_all(&Drawing::render_sheet(&drawings, style.format, budget)?)?;
        }
        Ok(())
    }
}

/// Puts `question` to `solver`, and adds the line that `--stats` asks for if `shared` does.
pub(crate) fn with_stats<T>(
    page: &Page,
    shared: &Shared,
    engine: &str,
    solver: &Solver,
    question: impl FnOnce(&Solver) -> T,
) -> T {
    if !shared.stats {
        return question(solver);
    }
    let started = Instant::now();
    let (answer, stats) = solver.measure(question);
    let line = format!(
        "puzzle {}: engine {engine}, time {:.6} s, {stats}",
        page.index + 1,
        started.elapsed().as_secs_f64()
    );
    page.push(Item::Note(line.trim_end_matches([',', ' ']).to_owned()));
    answer
}

fn stdout_wants_color() -> bool {
    // anstream takes even `CLICOLOR_FORCE=0` for a yes, which would spoil piped output.
    let is_unforced = std::env::var_os("CLICOLOR_FORCE").is_some_and(|value| value == "0");
    let stdout = std::io::stdout();
    anstream::AutoStream::choice(&stdout) != anstream::ColorChoice::Never
        && (!is_unforced || std::io::IsTerminal::is_terminal(&stdout))
}

/// What the shortest solution adds to the closing line of JSON.
#[derive(Serialize)]
pub(crate) struct Lengths {
    pub length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bound: Option<usize>,
}
