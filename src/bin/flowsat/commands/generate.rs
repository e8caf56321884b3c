//! `flowsat generate`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use flowsat::{Generated, Grade, Multiplicity, PuzzleFormat, Request, Tiling};

use crate::args::Shared;
use crate::batch;
use crate::batch::{Item, Size};
use crate::output::Destination;
use crate::output::has_extension;
use crate::status::{Done, Failure, Status};

#[derive(Args)]
#[command(
    after_help = "Each puzzle is proved unique under the rules given. Its difficulty goes to standard error.\n\n\
    Example:\n  flowsat generate --size 9x9 --bridges 1 --count 5 --seed 7 --covers_board --no_zigzag"
)]
pub(crate) struct Generate {
    /// Width and height
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: (u32, u32),
    /// The number of colours [default: as few as come readily]
    #[arg(long, alias = "colours", value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    colors: Option<usize>,
    /// The number of bridges
    #[arg(long, value_name = "N", default_value_t)]
    bridges: usize,
    /// The number of walls
    #[arg(long, value_name = "N", default_value_t)]
    walls: usize,
    /// The number of holes
    #[arg(long, value_name = "N", default_value_t)]
    holes: usize,
    /// The number of rows and columns that warp
    #[arg(long, value_name = "N", default_value_t)]
    warps: usize,
    /// Use hexagons
    #[arg(long, alias = "hex")]
    hexes: bool,
    /// Keep only puzzles of this grade
    #[arg(long, value_name = "GRADE")]
    difficulty: Option<Grade>,
    /// How many solutions each is proved to have
    #[arg(long, value_enum, default_value_t, value_name = "HOW_MANY")]
    solutions: Multiplicity,
    /// The number of puzzles
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    count: usize,
    /// Write to a file; {} in it makes a file for each puzzle
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

impl Generate {
    pub fn run(&self, shared: &Shared) -> Done {
        let mut request = Request::new(self.size.0, self.size.1);
        request.tiling = if self.hexes {
            Tiling::Hex
        } else {
            Tiling::Square
        };
        (request.colors, request.grade, request.solutions) =
            (self.colors, self.difficulty, self.solutions);
        (request.bridges, request.holes, request.walls, request.warps) =
            (self.bridges, self.holes, self.walls, self.warps);
        let series = shared
            .solver(1)
            .generate(&request)
            .map_err(Failure::usage)?;
        if self
            .output
            .as_ref()
            .is_some_and(|path| has_extension(path, &["png", "svg"]))
        {
            return Err(Failure::usage(
                "generate writes text; draw that with: flowsat convert FILE --to png -o FILE.png",
            ));
        }
        let (mut destination, has_made) = (
            Destination::open_for_batch(self.output.as_deref(), &[])?,
            AtomicBool::new(shared.share(self.count).is_empty()),
        );
        let status = batch::run(
            Size::side_by_side(self.count, shared),
            &mut destination,
            &mut |_, _| Ok(()),
            |page| {
                let Some(made) = series.get(page.index) else {
                    return Ok(Status::Undecided);
                };
                let name = format!("puzzle {}", page.index + 1);
                let Generated {
                    board, difficulty, ..
                } = made.map_err(|error| Failure::from(error).about(&name))?;
                has_made.store(true, Relaxed);
                page.push(Item::Block(
                    board.to_text(PuzzleFormat::Native)?.into_bytes(),
                ));
                let kind = match self.solutions {
                    Multiplicity::None => "no solution".to_owned(),
                    Multiplicity::Several => "several solutions".to_owned(),
                    _ => format!("difficulty {difficulty}"),
                };
                page.push(Item::Note(format!(
                    "{name}: {} colours, {kind}",
                    board.colors().len()
                )));
                Ok(Status::Yes)
            },
        )?;
        if has_made.into_inner() {
            destination.commit()?
        } else {
            destination.abandon()
        }
        Ok(status)
    }
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    width
        .parse()
        .ok()
        .zip(height.parse().ok())
        .ok_or_else(|| "expected a width and a height, as in 9x9".to_owned())
}
