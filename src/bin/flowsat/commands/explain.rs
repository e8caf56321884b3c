//! `flowsat explain`.

use std::path::PathBuf;

use clap::Args;
use flowsat::explain::{Conclusion, DifficultyGrade, Explanation, Impossibility, Step, Technique};
use flowsat::puzzle::PencilMarks;
use flowsat::{Cell, Format, Rules};
use itertools::{Itertools, chain};
use serde::Serialize;

use crate::args::{FLOW_FREE_ADVICE, Look, Shared};
use crate::batch::Item;
use crate::input::Puzzles;
use crate::output::json_line;
use crate::printer::Printer;
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    after_help = "Cells are named [row,column], from 0. The rating is not calibrated on people.\n\n\
    Examples:\n  flowsat explain board.txt --covers_board --no_zigzag\n  flowsat explain board.txt --covers_board --no_zigzag -o steps.png"
)]
pub(crate) struct Explain {
    /// Puzzle files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Draw every step: (cells to look at), heavy new lines, dotted suppositions, × ruled out
    #[arg(long)]
    pictures: bool,
    #[command(flatten)]
    look: Look,
}

#[derive(Serialize)]
struct StepLine<'a> {
    puzzle: usize,
    step: usize,
    #[serde(flatten)]
    content: &'a Step,
}

#[derive(Serialize)]
struct ClosingLine<'a> {
    puzzle: usize,
    #[serde(flatten)]
    verdict: Verdict<'a>,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Verdict<'a> {
    Solved {
        rating: Option<f64>,
        grade: Option<DifficultyGrade>,
    },
    Unsolvable {
        reason: Impossibility,
        colors: Vec<&'a str>,
        because: &'a [Cell],
        text: &'a str,
    },
}

impl Explain {
    pub fn run(&self, shared: &Shared) -> Done {
        if self.look.overlay {
            return Err(Failure::usage(
                "steps are not drawn on a screenshot; leave out --overlay",
            ));
        }
        let puzzles = &Puzzles::read(&self.files, shared);
        let solver = &shared.solver(puzzles.len());
        self.look
            .present(puzzles, &self.files, shared, solver, |printer| {
                let explanation = printer.solver.explain(printer.board)?;
                let is_guessed =
                    |step: &Step| step.technique == Technique::Search && step.assumes.is_none();
                if printer.board.rules() != Some(Rules::FLOW_FREE)
                    && explanation.steps.iter().any(is_guessed)
                {
                    let advice =
                        format!("some steps have no reason under these rules; {FLOW_FREE_ADVICE}");
                    puzzles.note(printer.page.index, &advice);
                }
                self.tell(&explanation, printer)?;
                Ok(conclude(&explanation, printer))
            })
    }

    /// The steps, and the picture of the obstacle if there is one.
    fn tell(&self, explanation: &Explanation, printer: &Printer) -> Result<(), Failure> {
        let (page, format, steps) = (printer.page, printer.format(), &explanation.steps);
        if format == Format::Json {
            for (content, step) in steps.iter().zip(1..) {
                page.text(json_line(&StepLine {
                    puzzle: page.index + 1,
                    step,
                    content,
                }));
            }
            return Ok(());
        }
        let draws_each = self.pictures || format.is_picture();
        if !draws_each && !steps.is_empty() {
            printer.draw_marks(PencilMarks::default(), String::new())?;
        }
        let (board, mut assumed) = (printer.board, None);
        let mut states = explanation.states();
        for (step, number) in steps.iter().zip(1..) {
            let news = step
                .assumes
                .filter(|&assumption| assumed.replace(assumption) != Some(assumption));
            let heading = format!("{number}. {}:", step.technique);
            if !draws_each {
                let walk = step.walk.iter().map(|stage| format!("    {}", stage.text));
                let mut lines = chain!(
                    news.map(str::to_owned),
                    [format!("{heading} {}", step.text)],
                    walk
                );
                let lines = (lines.join("\n") + "\n").into_bytes();
                page.push(if number == 1 || news.is_some() {
                    Item::Block(lines)
                } else {
                    Item::Text(lines)
                });
                continue;
            }
            let before = states.next().unwrap_or_default();
            let stages = step
                .walk
                .iter()
                .map(|stage| &stage.caption)
                .zip(step.walk_marks(board, &before));
            let mut news = news.into_iter();
            for (caption, marks) in stages.chain([(&step.caption, step.marks(board, &before))]) {
                let text = format!("{heading} {caption}");
                let mut parts = chain(news.next(), [&*text]);
                if format.is_picture() {
                    printer.draw_marks(marks, parts.join(" "))?;
                } else {
                    page.push(Item::Block((parts.join("\n") + "\n").into_bytes()));
                    printer.draw_marks(marks, String::new())?;
                }
            }
        }
        match &explanation.conclusion {
            Conclusion::Unsolvable(obstacle) => {
                let mut marks = states.last().unwrap_or_default().marks(board, &[]);
                marks.cells.clone_from(&obstacle.because);
                printer.draw_marks(marks, obstacle.text.clone())
            }
            Conclusion::Solved(..) => Ok(()),
        }
    }
}

fn conclude(explanation: &Explanation, printer: &Printer) -> Status {
    let conclusion = &explanation.conclusion;
    let (text, verdict) = match conclusion {
        Conclusion::Solved(_, difficulty) => {
            let (rating, grade) = difficulty.map(|own| (own.rating(), own.grade())).unzip();
            let text = match rating.zip(grade) {
                Some((rating, grade)) => {
                    format!("Rating: {rating:.1} ({grade}), not calibrated on people")
                }
                None if explanation.is_ambiguous => {
                    "No rating: the board has several solutions".to_owned()
                }
                None => "No rating: the board may have several solutions".to_owned(),
            };
            (text, Verdict::Solved { rating, grade })
        }
        Conclusion::Unsolvable(obstacle) => {
            let label = |&color| printer.board.label(color);
            let verdict = Verdict::Unsolvable {
                reason: obstacle.reason,
                colors: obstacle.colors.iter().map(label).collect(),
                because: &obstacle.because,
                text: &obstacle.text,
            };
            (format!("{}\nNo Solutions", obstacle.text), verdict)
        }
    };
    let puzzle = printer.page.index + 1;
    printer.conclude(text, &ClosingLine { puzzle, verdict });
    Status::answer(matches!(conclusion, Conclusion::Solved(..)))
}
