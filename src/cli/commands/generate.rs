//! `flowsat generate`.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use fastrand::Rng;

use crate::cli::args::Shared;
use crate::cli::batch::{self, Item};
use crate::cli::output::{Destination, has_extension};
use crate::cli::{Failure, Outcome, Status};
use crate::engine::Undecided;
use crate::puzzle::{Board, Tiling};
use crate::tasks::generate::{Grade, Request};

const SMALL_CELLS: u32 = 64;
const MOST_REPEATS: usize = 200;

#[derive(Args)]
#[command(
    after_help = "Each puzzle is proved unique under the rules given. Its difficulty goes to standard error.\n\n\
    Example:\n  flowsat generate --size 9x9 --bridges 1 --count 5 --seed 7 --covers_board --no_zigzag"
)]
pub(in crate::cli) struct Generate {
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
    /// The number of puzzles
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    count: usize,
    /// Write to a file
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

impl Generate {
    pub fn run(&self, shared: &Shared) -> Outcome {
        let Self { size: (width, height), colors, bridges, walls, holes, warps, .. } = *self;
        let tiling = if self.hexes { Tiling::Hex } else { Tiling::Square };
        let request = Request { width, height, tiling, colors, bridges, holes, walls, warps, grade: self.difficulty };
        request.check().map_err(Failure::usage)?;
        if self.output.as_ref().is_some_and(|path| has_extension(path, &["png", "svg"])) {
            return Err(Failure::usage(
                "generate writes text; draw that with: flowsat convert FILE --to png -o FILE.png",
            ));
        }
        // Only small boards ever come out twice. They are made in order, so that repeats can be skipped.
        let may_repeat = width * height <= SMALL_CELLS;
        let (jobs, seen) = (if may_repeat { 1 } else { shared.jobs() }, Mutex::new(HashSet::new()));
        let is_new = |board: &Board| !may_repeat || seen.lock().is_ok_and(|mut seen| seen.insert(board.clone()));
        // One thread for each puzzle, so that a seed gives the same puzzles on any number of cores.
        let solver = shared.solver(self.count).threads(1);
        let mut destination = Destination::open(self.output.as_deref())?;
        let (has_made, has_failed) = (AtomicBool::new(false), AtomicBool::new(false));
        let status = batch::run((self.count, jobs), &mut destination, &mut |_, _| Ok(()), |page| {
            // A request that nothing meets would fail as slowly for every further puzzle.
            if has_failed.load(Relaxed) && (may_repeat || !has_made.load(Relaxed)) {
                return Ok(Status::Undecided);
            }
            let seed = Rng::with_seed(shared.seed()).u64(..).wrapping_add(page.index as u64);
            let mut random = Rng::with_seed(seed);
            let mut tries = (0..MOST_REPEATS).map(|_| solver.generate(&request, random.u64(..)));
            let exhausted = || Err(Undecided::GaveUp("only puzzles that were already made turn up".to_owned()).into());
            let made =
                tries.find(|made| made.as_ref().map_or(true, |(board, _)| is_new(board))).unwrap_or_else(exhausted);
            let made = made.map_err(|error| Failure::from(error).about(format!("puzzle {}", page.index + 1)));
            let (board, difficulty) = made.inspect_err(|_| has_failed.store(true, Relaxed))?;
            has_made.store(true, Relaxed);
            page.push(Item::Block(board.to_native().into_bytes()));
            page.push(Item::Note(format!(
                "puzzle {}: {} colours, difficulty {difficulty}",
                page.index + 1,
                board.colors().len()
            )));
            Ok(Status::Yes)
        })?;
        if has_made.into_inner() {
            destination.commit()?;
        }
        Ok(status)
    }
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    width.parse().ok().zip(height.parse().ok()).ok_or_else(|| "expected a width and a height, as in 9x9".to_owned())
}
