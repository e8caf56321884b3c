//! `flowsat hint`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::Args;
use flowsat::explain::{Conclusion, Hint as Advice, Stage, Step};
use flowsat::puzzle::{Closing, Edges, Ending, Play, Tile};
use flowsat::{Board, Cell, Collection};
use itertools::{Itertools, chain};
use serde::Serialize;

use crate::args::{self, Look, Shared};
use crate::input::{self, Puzzles, name_of};
use crate::printer::Printer;
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  flowsat hint board.txt --covers_board --one_color B\n  flowsat hint board.txt --covers_board --no_zigzag --played so-far.txt --why"
)]
pub(crate) struct Hint {
    /// The puzzle; - is standard input. Lines that are drawn in a picture count as played
    file: PathBuf,
    /// The paths drawn so far, as a grid with their labels filled in, or as art, box, JSON or a picture, and any further "on:" and "off:" lines
    #[arg(long, value_name = "PATH")]
    played: Option<PathBuf>,
    /// Reveal this colour's path [default: the shortest one left]
    #[arg(
        long = "one_color",
        alias = "one-color",
        value_name = "LABEL",
        allow_hyphen_values = true
    )]
    one_color: Option<String>,
    /// Give the next step of reasoning in place of a path
    #[arg(long, conflicts_with_all = ["one_color", "overlay"])]
    why: bool,
    #[command(flatten)]
    look: Look,
}

/// What the closing line of JSON adds.
#[derive(Serialize)]
#[serde(untagged)]
enum Details<'a> {
    CanBeCompleted {
        revealed: Option<&'a str>,
    },
    Reasoned(&'a Step),
    TakeBack {
        take_back: Vec<&'a str>,
    },
    Mistaken {
        take_back: Vec<&'a str>,
        wrong: &'a Edges,
        text: &'a str,
        because: &'a [Cell],
        walk: &'a [Stage],
    },
    Illegal {
        take_back: Vec<&'a str>,
        faults: Vec<String>,
    },
}

impl Hint {
    pub fn run(&self, shared: &Shared) -> Done {
        let inputs = &chain([&self.file], &self.played).cloned().collect_vec();
        let puzzles = &Puzzles::read(&inputs[..1], shared);
        let solver = &shared.solver(puzzles.len());
        let given = self
            .played
            .as_deref()
            .map(|path| read_played(path, puzzles, shared))
            .transpose()?;
        let drawn = puzzles.drawn();
        let has_a_play = given.is_some() || !drawn.is_empty();
        let played = given.unwrap_or_else(|| Play::default().with(drawn, &[]));
        self.look
            .present(puzzles, inputs, shared, solver, |printer| {
                let board = printer.board;
                let hint = if self.why {
                    printer.solver.hint_why(board, &played)?
                } else {
                    let color = args::color(board, self.one_color.as_deref())?;
                    printer.solver.hint(board, &played, color)?
                };
                let (shown, details) = match &hint {
                    Advice::Reasoned { played, step, .. } => {
                        let (closing, details) =
                            (Closing::new(1, Ending::Complete), Details::Reasoned(step));
                        let lines = chain!(
                            step.assumes.map(str::to_owned),
                            keeping(step),
                            [hint.line(board)]
                        );
                        show(printer, step, played, lines.collect(), (closing, details))?;
                        return Ok(Status::Yes);
                    }
                    Advice::Mistaken {
                        kept,
                        wrong,
                        colors,
                        step,
                        ..
                    } => {
                        let details = Details::Mistaken {
                            take_back: colors.iter().map(|&color| board.label(color)).collect(),
                            wrong,
                            text: &step.text,
                            because: &step.because,
                            walk: &step.walk,
                        };
                        let lines = vec![step.text.clone(), hint.line(board)];
                        show(
                            printer,
                            step,
                            kept,
                            lines,
                            (Closing::new(0, Ending::Complete), details),
                        )?;
                        return Ok(Status::No);
                    }
                    Advice::Reveal { shown, color, .. } => {
                        let revealed = Some(board.label(*color));
                        (Some(shown), Details::CanBeCompleted { revealed })
                    }
                    Advice::Solved(solution) => {
                        (Some(solution), Details::CanBeCompleted { revealed: None })
                    }
                    Advice::TakeBack(colors) => {
                        if !self.why && std::io::stderr().is_terminal() {
                            printer.note("--why shows which part is wrong, and why");
                        }
                        let take_back = colors.iter().map(|&color| board.label(color)).collect();
                        (None, Details::TakeBack { take_back })
                    }
                    Advice::Illegal(faults) => {
                        let take_back = faults
                            .iter()
                            .filter_map(|fault| fault.label.as_deref())
                            .unique()
                            .collect();
                        let faults = faults.iter().map(ToString::to_string).collect();
                        (None, Details::Illegal { take_back, faults })
                    }
                    _ => {
                        if self.why
                            && let Conclusion::Unsolvable(obstacle) =
                                printer.solver.explain(board)?.conclusion
                        {
                            printer.note(&obstacle.text);
                        }
                        return Ok(printer.close(&Closing::new(0, Ending::Complete)));
                    }
                };
                if shown.is_some() {
                    printer.draw(shown.cloned())?;
                }
                let line = has_a_play.then(|| hint.line(board));
                let closing = Closing::new(shown.is_some().into(), Ending::Complete);
                printer.close_with(&closing, line, &details);
                Ok(Status::answer(shown.is_some()))
            })
    }
}

/// The picture of `step`, any walk through it, and then `lines`.
fn show(
    printer: &Printer,
    step: &Step,
    before: &Edges,
    lines: Vec<String>,
    (closing, details): (Closing, Details),
) -> Result<(), Failure> {
    let caption = chain(step.assumes, [&*step.caption]).join(" ");
    printer.draw_marks(step.marks(printer.board, before), caption)?;
    let walk = step.walk.iter().map(|stage| format!("  {}", stage.text));
    printer.close_with(&closing, Some(chain(walk, lines).join("\n")), &details);
    Ok(())
}

/// The lines that add `step` to a play.
fn keeping(step: &Step) -> impl Iterator<Item = String> {
    let parts = [("on", &step.on), ("off", &step.off)]
        .into_iter()
        .filter(|part| !part.1.is_empty());
    parts.map(|(key, edges)| {
        format!(
            "{key}: {}",
            edges
                .iter()
                .map(|[one, other]| format!("{one}-{other}"))
                .format(" ")
        )
    })
}

fn read_played(path: &Path, puzzles: &Puzzles, shared: &Shared) -> Result<Play, Failure> {
    puzzles.require_one("--played")?;
    let text = input::bytes(path, shared)?;
    let budget = shared.shared_step(shared.timeout);
    let (board, refused) = (puzzles.board(0, &budget)?, |error| {
        Failure::from(error).about(name_of(path))
    });
    if !Collection::is_picture(&text) {
        return Play::read(&board, &text, &budget).map_err(refused);
    }
    let picture = Collection::read(&text, shared.read_options()?).map_err(refused)?;
    // The labels in a picture are its colours', so they are not compared.
    let shape = |board: &Board| {
        let pairs = board
            .colors()
            .map(|color| board.endpoints(color))
            .map(|[one, other]| (one.min(other), one.max(other)));
        let cells = board.cells().map(|cell| {
            (
                board.tile(cell) == Tile::Bridge,
                board.neighbors(cell).collect_vec(),
            )
        });
        (cells.collect_vec(), pairs.sorted().collect_vec())
    };
    if shape(&picture.board(0, &budget).map_err(refused)?) != shape(&board) {
        return Err(Failure::usage("the picture shows another puzzle").about(name_of(path)));
    }
    Ok(Play::default().with(picture.drawn(), &[]))
}
