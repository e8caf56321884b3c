//! What the web page asks of flowsat: a request in JSON, and a reply in JSON. `../page/protocol.ts` has the same types.

#![cfg_attr(not(target_family = "wasm"), allow(dead_code))]

mod draft;
mod editing;
mod host;
mod inks;
mod playing;
mod questions;
mod reasons;
mod sketch;
mod trouble;

use flowsat::puzzle::Edges;
use flowsat::{Cell, PuzzleFormat, Rules};
use serde::{Deserialize, Serialize};
use serde_json::json;

use draft::Draft;
use editing::Change;
use playing::Drawn;
use questions::Question;
use sketch::Line;
use trouble::Trouble;

/// What the user has in hand.
#[derive(Deserialize)]
struct Work {
    draft: Draft,
    rules: Rules,
    #[serde(flatten)]
    drawn: Drawn,
    /// Where the last edge was drawn.
    last: Option<Cell>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// All but the last two need no search.
    Look {
        work: Work,
    },
    Edit {
        draft: Draft,
        change: Change,
    },
    Grab {
        work: Work,
        cell: Cell,
    },
    Drag {
        work: Work,
        trail: Line,
        to: Cell,
    },
    Amend {
        work: Work,
        added: Edges,
        removed: Edges,
    },
    Marks {
        draft: Draft,
        before: Edges,
        new: Vec<[Cell; 2]>,
    },
    /// The board for a link, which names the rules itself.
    Text {
        draft: Draft,
    },
    /// The file's bytes follow the request.
    Read {
        index: usize,
    },
    Ask {
        work: Work,
        question: Question,
        seconds: f64,
    },
}

/// Straight to text: a tree of values would take longer than most searches.
fn written(value: impl Serialize) -> String {
    serde_json::to_string(&value).expect("every key is a string")
}

fn answer(request: Request, file: &[u8]) -> Result<String, Trouble> {
    Ok(match request {
        Request::Look { work } => {
            work.draft.check()?;
            let board = work.draft.board();
            let standing = board
                .as_ref()
                .ok()
                .map(|board| work.drawn.standing(board, work.rules))
                .transpose()?;
            written(
                json!({"inks": work.draft.inks()?, "gap": board.err().map(|gap| gap.to_string()), "standing": standing}),
            )
        }
        Request::Edit { draft, change } => written(draft.changed(change)?),
        Request::Grab { work, cell } => written(work.drawn.grab(&work.draft.board()?, cell)),
        Request::Drag { work, trail, to } => {
            written(work.drawn.drag(&work.draft.board()?, trail, to))
        }
        Request::Amend {
            work,
            added,
            removed,
        } => written(work.drawn.amended(&work.draft.board()?, &added, &removed)),
        Request::Marks { draft, before, new } => {
            written(reasons::marks(&draft.board()?, &before, &new))
        }
        Request::Text { draft } => written(draft.board()?.to_text(PuzzleFormat::Native)?),
        Request::Read { index } => written(questions::read(file, index)?),
        Request::Ask {
            work,
            question,
            seconds,
        } => question.answer(&work, &host::solver(work.rules, seconds))?,
    })
}

/// `input` is a line of JSON, and then any file.
fn reply(input: &[u8]) -> String {
    let (line, file) = input.split_at(
        input
            .iter()
            .position(|&byte| byte == b'\n')
            .map_or(input.len(), |end| end + 1),
    );
    match serde_json::from_slice(line)
        .map_err(Trouble::refused)
        .and_then(|request| answer(request, file))
    {
        Ok(value) => format!("{{\"ok\":{value}}}"),
        Err(trouble) => written(trouble),
    }
}
