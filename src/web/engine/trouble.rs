//! Why a request has no answer.

use std::fmt;

use flowsat::generate::RequestError;
use flowsat::puzzle::BuildError;
use flowsat::{ExportError, ReadError, RenderError, SolveError};
use serde::Serialize;

#[derive(Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    Refused(String),
    Undecided(String),
}

/// What to do here in place of each of the program's options and commands.
const REMEDIES: [(&str, &str); 6] = [
    ("`flowsat ", "Open the puzzle's own text or link"),
    (
        "--hole",
        "Write an empty cell as a full stop. For holes, write @ and add the line \"holes: @\"",
    ),
    (
        "--empty",
        "Write an empty cell as a full stop, and each colour as a letter",
    ),
    (
        "--from pairs",
        "This page reads grids, and not lists of coordinates",
    ),
    ("--from", "Keep one line of size, as in \"5 5\", or none"),
    (
        "--rules",
        "Check the board against your picture, and the rules below",
    ),
];

/// A reader's message without the clauses that name an option, and with this page's remedy.
pub fn for_the_page(message: &str) -> String {
    let Some((_, remedy)) = REMEDIES.iter().find(|(option, _)| message.contains(option)) else {
        return message.replace("the file holds", "this holds");
    };
    let before = &message[..message
        .find(" --")
        .or(message.find(" `flowsat "))
        .unwrap_or(message.len())];
    let cut = before
        .rfind([';', '('])
        .or(before.rfind(','))
        .unwrap_or(before.len());
    format!("{}. {remedy}", before[..cut].trim_end())
}

impl Trouble {
    pub fn refused(why: impl ToString) -> Self {
        Self::Refused(why.to_string())
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Refused(why) | Self::Undecided(why)) = self;
        f.write_str(why)
    }
}

impl From<SolveError> for Trouble {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Undecided(reason) => Self::Undecided(reason.to_string()),
            _ => Self::refused(error),
        }
    }
}

impl From<ExportError> for Trouble {
    fn from(error: ExportError) -> Self {
        match error {
            ExportError::Limit(error) => error.into(),
            _ => Self::refused(error),
        }
    }
}

impl From<ReadError> for Trouble {
    fn from(error: ReadError) -> Self {
        error.limit().map_or_else(
            || Self::Refused(for_the_page(&error.to_string())),
            |reason| Self::Undecided(reason.to_string()),
        )
    }
}

macro_rules! refusals {
    ($($error:ty),+) => {$(
        impl From<$error> for Trouble {
            fn from(error: $error) -> Self {
                Self::refused(error)
            }
        }
    )+};
}

refusals!(BuildError, RenderError, RequestError);
