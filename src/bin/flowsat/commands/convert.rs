//! `flowsat convert`.

use std::path::PathBuf;

use clap::Args;
use flowsat::explain::Conclusion;
use flowsat::picture::Theme;
use flowsat::puzzle::{Closing, Ending};
use flowsat::{Format, PuzzleFormat};

use crate::args::{FLOW_FREE_ADVICE, Look, Shared};
use crate::batch::{self, Size, cell_count};
use crate::book::{self, Binding};
use crate::choice::Choice;
use crate::contents::Contents;
use crate::input::Puzzles;
use crate::output::Destination;
use crate::puzzle_text::{lost_rules, puzzle_item, refuse_to_run_together};
use crate::status::{Done, Failure, Status};

/// The memory for each cell that writing a puzzle may take.
const WRITING_BYTES: usize = 32;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  flowsat convert levels.txt --to native\n  flowsat convert board.txt --to png -o unsolved.png\n  flowsat convert levels.txt --to pdf -o book.pdf --covers_board --no_zigzag"
)]
pub(crate) struct Convert {
    /// Puzzle files or puzz.link URLs; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// plain, sized, native, levels, puzzlink, contest, json, pzprv3 or pairs; or art, box, svg or png to draw it unsolved; or pdf for a book
    #[arg(long, value_name = "FORMAT", value_parser = target)]
    to: Target,
    /// Write to a file, and only if every puzzle can be converted; or with {} in it, to a file for each one that can
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The colours of a picture: dark (default) or light
    #[arg(long, hide_possible_values = true, value_parser = Theme::parser())]
    theme: Option<Theme>,
    #[command(flatten)]
    binding: Binding,
}

#[derive(Clone, Copy)]
enum Target {
    Puzzle(PuzzleFormat),
    Drawing(Format),
    Book,
}

fn target(text: &str) -> Result<Target, String> {
    let known = PuzzleFormat::named(text)
        .map(Target::Puzzle)
        .or(Format::named(text).map(Target::Drawing))
        .or(text.eq_ignore_ascii_case("pdf").then_some(Target::Book));
    let names = itertools::join(PuzzleFormat::ALL.iter().map(|format| format.name()), ", ");
    known.ok_or_else(|| format!("expected {names}, art, box, svg, png or pdf"))
}

impl Convert {
    pub fn run(&self, shared: &Shared) -> Done {
        let puzzles = Puzzles::read(&self.files, shared);
        if !matches!(self.to, Target::Book) {
            self.binding.refuse_without_a_book()?;
        }
        match self.to {
            Target::Book | Target::Puzzle(_) if self.theme.is_some() => {
                Err(Failure::usage("--theme goes with --to svg or png"))
            }
            Target::Book => self.print(&puzzles, shared),
            Target::Puzzle(format) => self.write(&puzzles, format, shared),
            Target::Drawing(format) => {
                let look = Look {
                    format: Some(format),
                    output: self.output.clone(),
                    theme: self.theme,
                    ..Look::default()
                };
                let solver = &shared.solver(1);
                look.present(&puzzles, &self.files, shared, solver, |printer| {
                    printer.draw(None)?;
                    Ok(printer.close(&Closing::new(1, Ending::Complete)))
                })
            }
        }
    }

    fn print(&self, puzzles: &Puzzles, shared: &Shared) -> Done {
        let solver = shared.solver(puzzles.len());
        let (output, contents) = (self.output.as_deref(), Contents::as_given(puzzles.len()));
        self.binding
            .print(output, &self.files, &contents, shared, |page| {
                let name = puzzles.name(page.index);
                let (board, explanation) = page.with_enough_memory(|| {
                    let budget = solver.budget();
                    let board = puzzles.board(page.index, &budget)?;
                    let explanation = solver
                        .within(&budget)
                        .explain(&board)
                        .map_err(|error| Failure::from(error).about(&name))?;
                    Ok((board, explanation))
                })?;
                let solved = match explanation.conclusion {
                    Conclusion::Solved(solution, difficulty) => Some((solution, difficulty)),
                    Conclusion::Unsolvable(_) => {
                        page.note(format!("{name}: no solution, as the back of the book says"));
                        None
                    }
                };
                if explanation.is_ambiguous {
                    page.note(format!(
                        "{name}: several solutions, as the book says; {FLOW_FREE_ADVICE}"
                    ));
                }
                let status = Status::answer(solved.is_some());
                book::enter(page, board, solved, explanation.is_ambiguous);
                Ok(status)
            })
    }

    fn write(&self, puzzles: &Puzzles, format: PuzzleFormat, shared: &Shared) -> Done {
        let mut destination = Destination::open_for_batch(
            self.output.as_deref(),
            shared.share(puzzles.len()),
            &self.files,
        )?;
        refuse_to_run_together(format, shared.share(puzzles.len()).len(), &destination)?;
        let (solver, size) = (shared.solver(1), Size::one_by_one(puzzles.len(), shared));
        let status = batch::run(size, &mut destination, &mut |_, _| Ok(()), |page| {
            let board = puzzles.board(page.index, &solver.budget())?;
            solver
                .budget()
                .reserve(cell_count(&board) * WRITING_BYTES)?;
            page.push(
                puzzle_item(&board, format)
                    .map_err(|failure| failure.about(puzzles.name(page.index)))?,
            );
            if let Some(loss) = lost_rules(&board, format) {
                puzzles.note(page.index, &loss);
            }
            Ok(Status::Yes)
        })?;
        destination
            .commit_if(status == Status::Yes)
            .map(|()| status)
    }
}
