//! The `json` format: a line for each answer, and a closing line for each puzzle.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::Drawing;
use super::labels::Labels;
use crate::puzzle::{Cell, Claim, Closing, Ending};

#[derive(Serialize)]
struct AnswerLine<'a> {
    puzzle: usize,
    paths: PathsByLabel<'a>,
}

#[derive(Serialize)]
struct ClosingLine<'a, More> {
    puzzle: usize,
    status: Status,
    count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
    #[serde(flatten)]
    more: &'a More,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Solved,
    Unsolvable,
    Unknown,
    #[serde(other)]
    Error,
}

/// Either kind of line as another program may write it, with keys left out or added.
#[derive(Deserialize)]
pub(super) struct GivenLine {
    paths: Option<BTreeMap<String, Vec<[u32; 2]>>>,
    status: Option<Status>,
    count: Option<Value>,
    partial: Option<Value>,
}

pub(in crate::format) struct PathsByLabel<'a>(pub Drawing<'a>);

impl Serialize for PathsByLabel<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Cells<'a>(&'a [Cell]);
        impl Serialize for Cells<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.iter().map(|cell| [cell.row, cell.column]))
            }
        }
        serializer.collect_map(
            self.0
                .paths()
                .map(|(color, path)| (self.0.board.label(color), Cells(path))),
        )
    }
}

pub(super) fn write_answer(drawing: &Drawing) -> String {
    serde_json::to_string(&AnswerLine {
        puzzle: drawing.puzzle,
        paths: PathsByLabel(*drawing),
    })
    .expect("labels are strings")
        + "\n"
}

pub(super) fn write_closing(closing: &Closing, puzzle: usize, more: &impl Serialize) -> String {
    let count = closing.count;
    let (status, reason, error) = match &closing.ending {
        Ending::Complete if count == 0 => (Status::Unsolvable, None, None),
        Ending::Stopped if count == 0 => (Status::Unknown, None, None),
        Ending::Complete | Ending::Stopped => (Status::Solved, None, None),
        Ending::Undecided(reason) => (Status::Unknown, Some(reason.to_string()), None),
        Ending::Failed(error) => (Status::Error, None, Some(error.as_str())),
    };
    let partial = count > 0 && closing.ending != Ending::Complete;
    let line = ClosingLine {
        puzzle,
        status,
        count,
        reason,
        partial,
        error,
        more,
    };
    serde_json::to_string(&line).expect("the further fields are those of an object")
}

/// Whether `line` is an answer or a closing line in this format, even if it is damaged.
pub(super) fn is_line(line: &str) -> bool {
    line.starts_with("{\"")
        && ["\"paths\"", "\"status\""]
            .iter()
            .any(|key| line.contains(key))
}

impl GivenLine {
    /// `listed` answers came before this line.
    pub fn closing(&self, listed: u64) -> Option<Closing> {
        let count = self.count.as_ref().and_then(Value::as_u64);
        let is_partial = self.partial == Some(Value::Bool(true));
        let contradiction = || {
            Closing::new(
                listed,
                Ending::Failed("the status contradicts the rest".to_owned()),
            )
        };
        Some(
            match self.status.as_ref().filter(|_| self.paths.is_none())? {
                Status::Unsolvable if count.unwrap_or(0) > 0 || is_partial => contradiction(),
                Status::Unsolvable => Closing::new(0, Ending::Complete),
                Status::Solved if count == Some(0) => contradiction(),
                Status::Solved if !is_partial => {
                    Closing::new(count.unwrap_or(listed.max(1)), Ending::Complete)
                }
                Status::Unknown if count.unwrap_or(listed) == 0 => Closing::gave_up(),
                _ => Closing::new(count.unwrap_or(listed), Ending::Stopped),
            },
        )
    }

    /// None if it has no paths.
    pub fn claim(self, labels: &Labels) -> Option<Claim> {
        let paths = self
            .paths?
            .into_iter()
            .map(|(label, cells)| (Some(label), cells.into_iter().map(Cell::from).collect()));
        Some(labels.claim_of_paths(paths))
    }
}
