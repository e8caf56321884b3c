//! Printing puzzles as a book.

use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use flowsat::explain::Difficulty;
use flowsat::{Board, Solution};

use crate::args::Shared;
use crate::batch::{Item, Page, Picture};
use crate::contents::Contents;
use crate::figure::Figure;
use crate::status::{Done, Failure};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Book")]
pub(crate) struct Binding {
    /// The heading of each page of puzzles
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The path of a TrueType or OpenType font for the titles, as for Japanese
    #[arg(long, value_name = "FILE")]
    font: Option<PathBuf>,
    /// numbers or discs [default: discs under both rules, else numbers]
    #[arg(long, value_name = "LOOK", hide_possible_values = true)]
    clues: Option<ClueLook>,
    /// a4 (default) or letter
    #[arg(
        long,
        value_name = "SIZE",
        hide_possible_values = true,
        ignore_case = true
    )]
    paper: Option<PaperSize>,
    /// Puzzles on a page [default: by their size]
    #[arg(long = "per_page", alias = "per-page", value_name = "N", value_parser = per_page)]
    per_page: Option<NonZeroU8>,
}

/// The library's own types are there only with the feature.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum PaperSize {
    A4,
    Letter,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ClueLook {
    Numbers,
    Discs,
}

fn per_page(text: &str) -> Result<NonZeroU8, &'static str> {
    text.parse()
        .ok()
        .filter(|count: &NonZeroU8| count.get() <= 24)
        .ok_or("expected a number from 1 to 24")
}

/// Makes this the puzzle's entry in the book.
pub(crate) fn enter(
    page: &Page,
    board: Board,
    solved: Option<(Solution, Option<Difficulty>)>,
    is_ambiguous: bool,
) {
    let (solution, difficulty) = solved.unzip();
    let caption = match difficulty.flatten() {
        _ if is_ambiguous => "several solutions".to_owned(),
        Some(difficulty) => difficulty.to_string(),
        None => String::new(),
    };
    let figure = Figure {
        solution,
        marks: None,
        caption,
        difficulty: difficulty.flatten(),
    };
    page.push(Item::Picture(Picture::Undrawn(Box::new((board, figure)))));
}

impl Binding {
    pub fn refuse_without_a_book(&self) -> Result<(), Failure> {
        if *self == Self::default() {
            Ok(())
        } else {
            Err(Failure::usage(
                "--title, --font, --clues, --paper and --per_page are for a PDF",
            ))
        }
    }

    /// Writes the book, if `job` can `enter` each of its puzzles.
    #[cfg(feature = "pdf")]
    pub fn print(
        &self,
        output: Option<&Path>,
        inputs: &[PathBuf],
        contents: &Contents,
        shared: &Shared,
        job: impl Fn(&Page) -> Done + Sync,
    ) -> Done {
        use std::io::Write;

        use flowsat::Book;
        use flowsat::picture::{Clues, Paper};

        use crate::batch::{self, Size};
        use crate::output::{Destination, is_pattern};
        use crate::status::Status;

        if shared.is_sharded() || output.is_some_and(is_pattern) {
            return Err(Failure::usage(
                "a book is one file, so neither --shard nor {} in its name goes with it",
            ));
        }
        let mut destination = Destination::open_as("pdf", output, inputs)?;
        if destination.is_terminal() {
            return Err(Failure::usage(
                "a PDF would garble the terminal; add -o book.pdf",
            ));
        }
        let paper = if self.paper == Some(PaperSize::Letter) {
            Paper::Letter
        } else {
            Paper::A4
        };
        let mut book = Book::default().paper(paper);
        if let Some(title) = &self.title {
            book = book.title(title);
        }
        if let Some(count) = self.per_page {
            book = book.per_page(count);
        }
        if let Some(look) = self.clues {
            book = book.clues(if look == ClueLook::Numbers {
                Clues::Numbers
            } else {
                Clues::Discs
            });
        }
        if let Some(path) = &self.font {
            book = book.font(crate::input::bytes(path, shared)?);
        }
        book.check_titles(
            contents
                .lots
                .iter()
                .filter_map(|lot| lot.section.as_deref()),
        )?;
        let (mut entries, count) = (Vec::new(), contents.made());
        let mut add = |_, picture| {
            if let Picture::Undrawn(entry) = picture {
                entries.push(*entry);
            }
            Ok(())
        };
        let size = Size::side_by_side(count, shared);
        let status = batch::run(size, &mut Destination::Stdout, &mut add, job)?;
        if status <= Status::No {
            for (lot, entries) in contents.choose(entries) {
                lot.section.iter().for_each(|title| book.section(title));
                for (board, figure) in entries {
                    book.add(board, figure.solution, figure.caption);
                }
            }
            let time = shared.time_for(count);
            destination.write_all(&book.render(&shared.shared_step(time))?)?;
        }
        destination.commit_if(status <= Status::No).map(|()| status)
    }

    #[cfg(not(feature = "pdf"))]
    pub fn print(
        &self,
        _: Option<&Path>,
        _: &[PathBuf],
        _: &Contents,
        _: &Shared,
        _: impl Fn(&Page) -> Done + Sync,
    ) -> Done {
        Err(Failure::usage(
            "this build has no PDF support; build with the feature `pdf`",
        ))
    }
}
