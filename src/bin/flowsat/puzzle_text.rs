//! Writing puzzles, one after another.

use flowsat::{Board, PuzzleFormat};

use crate::batch::Item;
use crate::output::Destination;
use crate::status::Failure;

pub(crate) fn puzzle_item(board: &Board, format: PuzzleFormat) -> Result<Item, Failure> {
    let text = board
        .to_text(format)
        .map_err(|error| Failure::usage(format!("{error}; --to native holds every board")))?;
    Ok(match format {
        PuzzleFormat::Levels | PuzzleFormat::Puzzlink | PuzzleFormat::Json => {
            Item::Text(text.into_bytes())
        }
        _ => Item::Block(text.into_bytes()),
    })
}

pub(crate) fn refuse_to_run_together(
    format: PuzzleFormat,
    count: usize,
    destination: &Destination,
) -> Result<(), Failure> {
    let holds_one = matches!(
        format,
        PuzzleFormat::Plain | PuzzleFormat::Pzprv3 | PuzzleFormat::Pairs
    );
    if holds_one && count > 1 && !matches!(destination, Destination::Numbered(_)) {
        return Err(Failure::usage(
            "boards in that format cannot always be told apart in one file; use --to sized, or -o 'board-{}.txt'",
        ));
    }
    Ok(())
}

/// A note, if `board` would be read back from `format` under other rules than it has now.
pub(crate) fn lost_rules(board: &Board, format: PuzzleFormat) -> Option<String> {
    let rules = Some(board.rules().unwrap_or_default())
        .filter(|&rules| rules != format.rules_kept(board))?;
    let flag = rules.to_string().replace("covers_board no_zigzag", "both");
    Some(format!(
        "this format cannot say the puzzle's rules; give --rules {flag} with the result, or use --to native"
    ))
}
