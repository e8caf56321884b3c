//! `flowsat generate`.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::{ArgGroup, Args};
use flowsat::generate::{Generated, Multiplicity, Series};
use flowsat::{PuzzleFormat, Rules};

use crate::args::{Reporting, Shared};
use crate::batch::{self, Item, Page, Size};
use crate::book::{self, Binding};
use crate::choice::Choice;
use crate::contents::{Contents, Lot};
use crate::output::{Destination, has_extension};
use crate::puzzle_text::{lost_rules, puzzle_item, refuse_to_run_together};
use crate::section::{Section, Wanted};
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    group = ArgGroup::new("boards").args(["size", "section"]).required(true),
    after_help = "Each puzzle is proved unique under the rules given. Its difficulty goes to standard error.\n\n\
    Examples:\n  flowsat generate --size 5x5..9x9 --count 30 --rules both -o book.pdf\n  flowsat generate -o book.pdf --section 'Numberlink: --size 6..8 --count 12' --section 'Bridges: --size 8 --count 6 --bridges 1 --rules both'\n  flowsat generate --size 9x9 --bridges 1 --count 5 --seed 7 --covers_board --no_zigzag"
)]
pub(crate) struct Generate {
    #[command(flatten)]
    wanted: Wanted,
    /// A section of a book: its title, and its own size, count, features and rules. May be repeated
    #[arg(long, value_name = "TITLE: OPTIONS", value_parser = Section::read, allow_hyphen_values = true,
        conflicts_with_all = ["size", "count", "difficulty", "colors", "bridges", "walls", "holes", "warps", "hexes"])]
    section: Vec<Section>,
    /// How many solutions each is proved to have
    #[arg(long, default_value = "one", value_name = "HOW_MANY", value_parser = Multiplicity::parser())]
    solutions: Multiplicity,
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

/// A book that rises chooses each puzzle from so many, on boards of at least this many cells, of which there are plenty.
const CHOICE: usize = 4;
const LEAST_CELLS_FOR_CHOICE: u32 = 25;

/// A book is made in memory, and only once all of its puzzles are.
const MOST_IN_A_BOOK: usize = 100_000;

/// The fewest puzzles of each size that make each size a section.
const LEAST_SECTION: usize = 4;

impl Generate {
    /// A series for each lot.
    fn plan(&self, is_a_book: bool, shared: &Shared) -> Result<(Vec<Series>, Contents), Failure> {
        let (mut series, mut lots) = (Vec::new(), Vec::new());
        let sizes = self.wanted.requests();
        let rises = is_a_book && sizes.len() != 1;
        let fills_pages = sizes.iter().all(|request| request.1 >= LEAST_SECTION);
        let sections = self
            .section
            .iter()
            .map(|section| (Some(&section.title), &section.wanted, section.rules.get()));
        for (place, (title, wanted, rules)) in
            sections.chain([(None, &self.wanted, None)]).enumerate()
        {
            // A seed for each section, so that two alike do not repeat each other.
            let solver = shared.solver(1).rules(rules.or(shared.rules()));
            let solver = solver.seed(shared.seed() ^ ((place as u64) << 48));
            for (step, (mut request, kept)) in wanted.requests().into_iter().enumerate() {
                request.solutions = self.solutions;
                let size = format!("{}×{}", request.width, request.height);
                series.push(solver.generate(&request).map_err(|error| match title {
                    Some(_) => Failure::usage(error).about(format!("section {}", place + 1)),
                    None => Failure::usage(error),
                })?);
                let has_choice = rises
                    && (request.grade, request.colors, request.solutions)
                        == (None, None, Multiplicity::One)
                    && request.width * request.height >= LEAST_CELLS_FOR_CHOICE;
                lots.push(Lot {
                    section: match title {
                        Some(title) => (step == 0).then(|| title.clone()),
                        None => (rises && fills_pages).then(|| size.clone()),
                    },
                    size,
                    made: kept.saturating_mul(if has_choice { CHOICE } else { 1 }),
                    kept,
                });
            }
        }
        Ok((series, Contents { lots, rises }))
    }

    pub fn run(&self, shared: &Shared) -> Done {
        let output = self.output.as_deref();
        let is_named_json =
            self.to.is_none() && output.is_some_and(|path| has_extension(path, &["json", "jsonl"]));
        let writes_records = self
            .format
            .map_or(is_named_json, |format| format == Reporting::Json);
        let is_a_book = self.to.is_none()
            && !writes_records
            && output.is_some_and(|path| has_extension(path, &["pdf"]));
        let (series, contents) = self.plan(is_a_book, shared)?;
        let count = contents.made();
        if is_a_book
            && contents
                .lots
                .iter()
                .map(|lot| lot.kept)
                .fold(0, usize::saturating_add)
                > MOST_IN_A_BOOK
        {
            return Err(Failure::usage(format!(
                "a book holds at most {MOST_IN_A_BOOK} puzzles"
            )));
        } else if !is_a_book && !self.section.is_empty() {
            return Err(Failure::usage("--section is for a book; add -o book.pdf"));
        }
        let has_made = AtomicBool::new(shared.share(count).is_empty());
        let make = |page: &Page, keep: &dyn Fn(Generated) -> Result<(), Failure>| {
            let (mut lot, mut index) = (0, page.index);
            while index >= contents.lots[lot].made {
                (lot, index) = (lot + 1, index - contents.lots[lot].made);
            }
            let Some(made) = series[lot].get(index) else {
                return Ok(Status::Undecided);
            };
            // A book that rises gives them other numbers.
            let name = if contents.rises {
                contents.lots[lot].size.clone()
            } else {
                format!("puzzle {}", page.index + 1)
            };
            let made = made.map_err(|error| Failure::from(error).about(&name))?;
            let kind = match self.solutions {
                Multiplicity::None => "no solution".to_owned(),
                Multiplicity::Several => "several solutions".to_owned(),
                _ => format!("difficulty {}", made.difficulty),
            };
            let line = format!("{name}: {} colours, {kind}", made.board.colors().len());
            keep(made)?;
            has_made.store(true, Relaxed);
            if !writes_records && !contents.rises {
                page.push(Item::Note(line));
            }
            Ok(Status::Yes)
        };
        if is_a_book {
            return self.binding.print(output, &[], &contents, shared, |page| {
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
        let mut destination = Destination::open_for_batch(output, shared.share(count), &[])?;
        let format = self.to.unwrap_or(PuzzleFormat::Native);
        if format == PuzzleFormat::Levels
            && self.solutions != Multiplicity::One
            && shared.rules() != Some(Rules::FLOW_FREE)
        {
            return Err(Failure::usage(
                "a level pack is played under both rules, under which these boards would have other solutions; add --rules both",
            ));
        }
        refuse_to_run_together(format, shared.share(count).len(), &destination)?;
        let size = Size::side_by_side(count, shared);
        let status = batch::run(size, &mut destination, &mut |_, _| Ok(()), |page| {
            make(page, &|made| {
                if writes_records {
                    page.text(made.record(page.index + 1));
                    return Ok(());
                }
                page.push(puzzle_item(&made.board, format)?);
                if !has_made.load(Relaxed)
                    && let Some(loss) = lost_rules(&made.board, format)
                {
                    page.note(format!("note: {loss}"));
                }
                Ok(())
            })
        })?;
        match has_made.load(Relaxed) {
            true if status != Status::Yes => destination.commit_part(),
            has_made => destination.commit_if(has_made),
        }
        .map(|()| status)
    }
}
