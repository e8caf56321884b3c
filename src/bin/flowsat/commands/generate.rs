//! `flowsat generate`.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use flowsat::PuzzleFormat;
use flowsat::explain::DifficultyGrade;
use flowsat::generate::{Generated, Multiplicity};

use crate::args::{Reporting, Shared};
use crate::batch::{self, Item, Page, Size};
use crate::book::{self, Binding};
use crate::choice::Choice;
use crate::kind::{Kind, size};
use crate::output::{Destination, has_extension};
use crate::puzzle_text::{lost_rules, puzzle_item, refuse_to_run_together};
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    after_help = "Each puzzle is proved unique under the rules given. Its difficulty goes to standard error.\n\n\
    Examples:\n  flowsat generate --size 9x9 --count 50 --covers_board --no_zigzag -o book.pdf\n  flowsat generate --size 9x9 --bridges 1 --count 5 --seed 7 --covers_board --no_zigzag"
)]
pub(crate) struct Generate {
    /// Width and height
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: (u32, u32),
    #[command(flatten)]
    kind: Kind,
    /// Keep only puzzles of this grade
    #[arg(long, value_name = "GRADE", value_parser = DifficultyGrade::parser())]
    difficulty: Option<DifficultyGrade>,
    /// How many solutions each is proved to have
    #[arg(long, default_value = "one", value_name = "HOW_MANY", value_parser = Multiplicity::parser())]
    solutions: Multiplicity,
    /// The number of puzzles
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    count: usize,
    /// The format: native (default), which states the rules; sized, for other solvers; or any other that convert writes
    #[arg(long, value_name = "FORMAT", hide_possible_values = true, value_parser = PuzzleFormat::parser())]
    to: Option<PuzzleFormat>,
    /// json: a line for each puzzle with its rules, solution, rating and key
    #[arg(long, short, conflicts_with = "to", hide_possible_values = true)]
    format: Option<Reporting>,
    /// Write to a file, or to a book if it ends in .pdf; {} in it makes a file for each puzzle
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    #[command(flatten)]
    binding: Binding,
}

impl Generate {
    pub fn run(&self, shared: &Shared) -> Done {
        let mut request = self.kind.request(self.size);
        (request.grade, request.solutions) = (self.difficulty, self.solutions);
        let solver = shared.solver(1);
        let series = solver.generate(&request).map_err(Failure::usage)?;
        let output = self.output.as_deref();
        let is_named_json =
            self.to.is_none() && output.is_some_and(|path| has_extension(path, &["json", "jsonl"]));
        let writes_records = self
            .format
            .map_or(is_named_json, |format| format == Reporting::Json);
        let has_made = AtomicBool::new(shared.share(self.count).is_empty());
        let make = |page: &Page, keep: &dyn Fn(Generated) -> Result<(), Failure>| {
            let Some(made) = series.get(page.index) else {
                return Ok(Status::Undecided);
            };
            let name = format!("puzzle {}", page.index + 1);
            let made = made.map_err(|error| Failure::from(error).about(&name))?;
            let kind = match self.solutions {
                Multiplicity::None => "no solution".to_owned(),
                Multiplicity::Several => "several solutions".to_owned(),
                _ => format!("difficulty {}", made.difficulty),
            };
            let line = format!("{name}: {} colours, {kind}", made.board.colors().len());
            keep(made)?;
            has_made.store(true, Relaxed);
            if !writes_records {
                page.push(Item::Note(line));
            }
            Ok(Status::Yes)
        };
        if self.to.is_none()
            && !writes_records
            && output.is_some_and(|path| has_extension(path, &["pdf"]))
        {
            return self.binding.print(output, &[], self.count, shared, |page| {
                make(page, &|made| {
                    let solved = made
                        .solution
                        .map(|solution| (solution, Some(made.difficulty)));
                    let is_ambiguous = self.solutions == Multiplicity::Several;
                    book::enter(page, made.board, solved, is_ambiguous);
                    Ok(())
                })
            });
        }
        self.binding.refuse_without_a_book()?;
        if output.is_some_and(|path| has_extension(path, &["png", "svg"])) {
            return Err(Failure::usage(
                "generate writes text or a PDF; draw text with: flowsat convert FILE --to png -o FILE.png",
            ));
        }
        let mut destination = Destination::open_for_batch(output, &[])?;
        let format = self.to.unwrap_or(PuzzleFormat::Native);
        refuse_to_run_together(format, shared.share(self.count).len(), &destination)?;
        let size = Size::side_by_side(self.count, shared);
        let status = batch::run(size, &mut destination, &mut |_, _| Ok(()), |page| {
            make(page, &|made| {
                if writes_records {
                    page.text(made.record(page.index + 1));
                    return Ok(());
                }
                page.push(puzzle_item(&made.board, format)?);
                // Bare grids are for other solvers.
                if !has_made.load(Relaxed)
                    && !matches!(format, PuzzleFormat::Plain | PuzzleFormat::Sized)
                    && let Some(loss) = lost_rules(&made.board, format)
                {
                    page.note(format!("note: {loss}"));
                }
                Ok(())
            })
        })?;
        destination
            .commit_if(has_made.load(Relaxed))
            .map(|()| status)
    }
}
