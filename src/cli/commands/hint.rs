//! `flowsat hint`.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use crate::cli::args::{self, Look, Shared};
use crate::cli::input::{self, Puzzles};
use crate::cli::printer::Closing;
use crate::cli::{Failure, Outcome};
use crate::puzzle::Board;
use crate::tasks::hint::Hint as Advice;
use crate::tasks::verify::{Claim, Output};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  flowsat hint board.txt --covers_board --one_color B\n  flowsat hint board.txt --covers_board --played so-far.txt"
)]
pub(in crate::cli) struct Hint {
    /// The puzzle; - is standard input
    file: PathBuf,
    /// The paths drawn so far, as a grid with their labels filled in, as art, or as JSON
    #[arg(long, value_name = "PATH")]
    played: Option<PathBuf>,
    /// Reveal this colour's path [default: the shortest one left]
    #[arg(long = "one_color", alias = "one-color", value_name = "LABEL", allow_hyphen_values = true)]
    one_color: Option<String>,
    #[command(flatten)]
    look: Look,
}

impl Hint {
    pub fn run(&self, shared: &Shared) -> Outcome {
        let files = itertools::chain([&self.file], &self.played).cloned().collect_vec();
        let puzzles = Puzzles::read(&files[..1], shared);
        let played = self.played.as_deref().map(|path| read_played(path, &puzzles.only("--played")?)).transpose()?;
        let solver = shared.solver(puzzles.len());
        self.look.present((&puzzles, &files, shared.jobs()), |printer| {
            let board = printer.board;
            let wanted = args::color(board, self.one_color.as_deref())?;
            Ok(match solver.start(board).hint(played.as_ref(), wanted)? {
                Advice::Unsolvable => printer.nothing("No Solutions"),
                Advice::Ambiguous(cell) => {
                    let why = format!(
                        "the played grid does not show which way the path goes at {cell}; give it as art or JSON"
                    );
                    return Err(Failure::usage(why).into());
                }
                Advice::Reveal { shown, revealed } => {
                    printer.answer(&shown);
                    let label = revealed.map(|color| board.label(color));
                    let closing = Closing::found(1).with("revealed", label);
                    match label {
                        _ if played.is_none() => closing,
                        Some(label) => closing.saying(format!("Can Be Completed: next, Color '{label}'")),
                        None => closing.saying("Solved"),
                    }
                }
                Advice::TakeBack(colors) => {
                    let labels = colors.into_iter().map(|color| board.label(color)).collect_vec();
                    let line = format!("Cannot Be Completed: take back Color '{}'", labels.join("' and '"));
                    Closing::found(0).with("take_back", labels).saying(line)
                }
                Advice::Illegal(faults) => {
                    let labels = faults.iter().filter_map(|fault| fault.label.clone()).unique().collect_vec();
                    let faults = faults.iter().map(ToString::to_string).collect_vec();
                    let line = format!("Cannot Be Completed: {}", faults.join("; "));
                    Closing::found(0).with("take_back", labels).with("faults", faults).saying(line)
                }
            })
        })
    }
}

fn read_played(path: &Path, board: &Board) -> Result<Claim, Failure> {
    let refuse = |why: &str| Err(Failure::usage(why).about(input::name_of(path)));
    match Output::new(&input::text(path)?).report(board, true).claims.pop() {
        None => refuse("found no drawing of this board; copy the puzzle's grid and fill in each path's label"),
        Some(Claim::Unreadable(why)) => refuse(&why),
        Some(claim) => Ok(claim),
    }
}
