//! Why a text is not a puzzle, and why a puzzle cannot be written.

use std::fmt;

use crate::budget::Undecided;
use crate::puzzle::Board;

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    pub(super) place: Place,
    cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Anywhere,
    /// Until `Text::locate` has counted the lines.
    Unlocated(At),
    Located(Position),
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Cause {
    Fault(String, Option<Box<Board>>),
    Limit(Undecided),
}

/// Where a slice of the text begins, as its address. Readers need keep no other position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct At(pub usize);

impl From<&str> for At {
    fn from(part: &str) -> Self {
        Self(part.as_ptr().addr())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// `refuse!(at, "...")` returns a [`refusal`] with a formatted message.
macro_rules! refuse {
    ($at:expr, $($message:tt)+) => {
        return Err($crate::format::error::refusal($at, format!($($message)+)))
    };
}
pub(super) use refuse;

pub(super) fn refusal(at: impl Into<At>, why: impl ToString) -> ReadError {
    ReadError {
        place: Place::Unlocated(at.into()),
        ..ReadError::new(why)
    }
}

pub(super) fn expected(at: impl Into<At>, what: &str) -> ReadError {
    refusal(at, format!("expected {what}"))
}

/// A user's text in quotation marks, cut short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    let start: String = text.trim().chars().take(48).collect();
    let more = if start.len() < text.trim().len() {
        "..."
    } else {
        ""
    };
    format!("{:?}", start + more)
}

/// Such as `1 row` and `2 rows`.
pub(super) fn counted(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

impl ReadError {
    pub(crate) fn new(why: impl ToString) -> Self {
        Self {
            place: Place::Anywhere,
            cause: Cause::Fault(why.to_string(), None),
        }
    }

    pub(super) fn no_board() -> Self {
        Self::new("the file holds no board")
    }

    #[cfg(feature = "screenshots")]
    pub(crate) fn doubting(why: String, board: Board) -> Self {
        Self {
            place: Place::Anywhere,
            cause: Cause::Fault(why, Some(Box::new(board))),
        }
    }

    /// The same fault in other words. A limit stays as it is.
    pub(super) fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        if let Cause::Fault(why, _) = &mut self.cause {
            *why = reword(why);
        }
        self
    }

    /// What a screenshot seemed to show, if it was refused for having no solution. A user may be able to correct it.
    pub fn doubted_board(&self) -> Option<&Board> {
        match &self.cause {
            Cause::Fault(_, board) => board.as_deref(),
            Cause::Limit(_) => None,
        }
    }

    fn position(&self) -> Option<Position> {
        match self.place {
            Place::Located(position) => Some(position),
            _ => None,
        }
    }

    /// The line of the fault, from 1, unless it concerns the whole file.
    pub fn line(&self) -> Option<usize> {
        self.position().map(|position| position.line)
    }

    /// The column of the fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.position().map(|position| position.column)
    }

    /// The limit that ended the reading, if one did. The text may then be quite sound.
    pub fn limit(&self) -> Option<&Undecided> {
        match &self.cause {
            Cause::Limit(reason) => Some(reason),
            Cause::Fault(..) => None,
        }
    }
}

impl From<Undecided> for ReadError {
    fn from(reason: Undecided) -> Self {
        Self {
            place: Place::Anywhere,
            cause: Cause::Limit(reason),
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(position) = self.position() {
            write!(f, "{position}: ")?;
        }
        match &self.cause {
            Cause::Fault(why, _) => f.write_str(why),
            Cause::Limit(reason) => write!(f, "not decided: {reason}"),
        }
    }
}

impl std::error::Error for ReadError {}

/// Why something cannot be written in a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// A title cannot be set in a book, or its font cannot be used.
    #[error("{0}")]
    Lettering(String),
    /// The format has no way to say this about a board.
    #[error("the {format} format cannot hold {feature}")]
    CannotHold {
        /// The format's name.
        format: &'static str,
        /// What the board has, such as `walls`.
        feature: &'static str,
    },
    /// PNG needs the Cargo feature `png`.
    #[error("this build has no PNG support; use SVG, or build with the feature `png`")]
    NoPngSupport,
    /// The picture could not be made, for the reason given.
    #[error("cannot draw the picture: {0}")]
    Picture(String),
    /// A limit was reached first.
    #[error("not decided: {0}")]
    Limit(#[from] Undecided),
}

#[cfg(any(feature = "pdf", feature = "png", feature = "screenshots"))]
impl RenderError {
    pub(crate) fn picture(cause: impl ToString) -> Self {
        Self::Picture(cause.to_string())
    }
}
