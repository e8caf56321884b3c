//! `flowsat convert`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::args::{Look, Shared};
use crate::cli::batch::{self, Item};
use crate::cli::input::Puzzles;
use crate::cli::output::{Destination, protect_inputs};
use crate::cli::printer::Closing;
use crate::cli::{Failure, Outcome, Status};
use crate::puzzle::PuzzleFormat;
use crate::render::Format;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  flowsat convert levels.txt --to native\n  flowsat convert board.txt --to png -o unsolved.png"
)]
pub(in crate::cli) struct Convert {
    /// Puzzle files or puzz.link URLs; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// plain, sized, native, levels, puzzlink or contest; or art, box, svg or png to draw it unsolved
    #[arg(long, value_name = "FORMAT", value_parser = target)]
    to: Target,
    /// Write to a file, and only if every puzzle can be converted
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Target {
    Puzzle(PuzzleFormat),
    Drawing(Format),
}

fn target(text: &str) -> Result<Target, String> {
    let drawing = Format::from_str(text, true).ok().filter(|&format| format != Format::Json).map(Target::Drawing);
    let known = PuzzleFormat::from_str(text, true).ok().map(Target::Puzzle).or(drawing);
    known.ok_or_else(|| "expected plain, sized, native, levels, puzzlink, contest, art, box, svg or png".to_owned())
}

impl Convert {
    pub fn run(&self, shared: &Shared) -> Outcome {
        let puzzles = Puzzles::read(&self.files, shared);
        match self.to {
            Target::Puzzle(format) => self.write(&puzzles, format),
            Target::Drawing(format) => {
                let look = Look { format: Some(format), output: self.output.clone(), ..Look::default() };
                look.present((&puzzles, &self.files, 1), |printer| {
                    printer.draw(None);
                    Ok(Closing::found(1))
                })
            }
        }
    }

    fn write(&self, puzzles: &Puzzles, format: PuzzleFormat) -> Outcome {
        if format == PuzzleFormat::Plain && puzzles.len() > 1 {
            return Err(Failure::usage("plain grids cannot always be told apart in one file; use --to sized"));
        }
        protect_inputs(self.output.as_deref(), &self.files)?;
        let mut destination = Destination::open(self.output.as_deref())?;
        let status = batch::run((puzzles.len(), 1), &mut destination, &mut |_, _| Ok(()), |page| {
            let advise = |error| {
                Failure::usage(format!("{error}; --to native holds every board")).about(puzzles.name(page.index))
            };
            let text = puzzles.board(page.index)?.to_text(format).map_err(advise)?.into_bytes();
            page.push(if matches!(format, PuzzleFormat::Levels | PuzzleFormat::Puzzlink) {
                Item::Text(text)
            } else {
                Item::Block(text)
            });
            Ok(Status::Yes)
        })?;
        if status == Status::Yes {
            destination.commit()?;
        }
        Ok(status)
    }
}
