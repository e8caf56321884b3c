//! Why a text is not a puzzle.

use std::fmt;

use super::MAX_BYTES;
use crate::puzzle::DraftError;

/// What is wrong with a puzzle's text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    position: Option<Position>,
    cause: Cause,
}

impl ReadError {
    /// The line of the fault, from 1, unless it concerns the whole file.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|position| position.line)
    }

    /// The column of the fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.position.map(|position| position.column)
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Some(position) => write!(f, "{position}: {}", self.cause),
            None => self.cause.fmt(f),
        }
    }
}

impl std::error::Error for ReadError {}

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

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error("the file holds no board")]
    NoBoard,
    #[error("expected one board, but found {0}")]
    SeveralBoards(usize),
    #[error("this is not a puzzle in text: it holds binary data, as a picture or an archive does")]
    NotText,
    #[error("the file is past the size limit of {} MiB", MAX_BYTES >> 20)]
    FileTooLarge,
    #[error("this row is {found} cells wide, but the board is {expected} wide")]
    RowWidth { found: usize, expected: usize },
    #[error("this row is {found} cells wide, but the board is {expected} wide; if it is a title, start it with '# '")]
    FirstRowWidth { found: usize, expected: usize },
    #[error("'…' is probably three full stops that an editor has merged; type them again")]
    Ellipsis,
    #[error("this is an exported formula or matrix, not a puzzle; `flowsat decode` takes it if its header is whole")]
    Export,
    #[error("the size line promises {promised} rows, but {found} were found")]
    RowCount { promised: u64, found: usize },
    #[error("colour {label} has only one endpoint, which is here; it needs two")]
    LoneEndpoint { label: String },
    #[error("colour {label} has {count} endpoints, at {positions}; it needs exactly two")]
    ExtraEndpoints { label: String, count: usize, positions: String },
    #[error("{0:?} is not a cell: a label is one character, or a number of up to 9 digits")]
    NotALabel(String),
    #[error("'{0}' stands twice, so it could be a colour or {1}; {2}")]
    AmbiguousSymbol(char, &'static str, &'static str),
    #[error("this could be one board or {0}; join the rows up, or give each board a line WIDTH HEIGHT")]
    AmbiguousBreak(usize),
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("unknown setting {0:?}; the settings are shape, holes, walls and warps")]
    UnknownSetting(String),
    #[error("{promised} colours are promised, but {found} were found")]
    ColorCount { promised: u64, found: usize },
    #[error("'.' is an unknown clue, which flowsat does not solve; replace it with a number")]
    UnknownClue,
    #[error("this URL is a puzzle of the kind {0:?}, not numlin, numberlink or arukone")]
    OtherGenre(String),
    #[error(transparent)]
    Board(#[from] DraftError),
}

impl Cause {
    pub fn at(self, position: Position) -> ReadError {
        ReadError { position: Some(position), cause: self }
    }

    pub fn anywhere(self) -> ReadError {
        ReadError { position: None, cause: self }
    }
}

/// The start of a user's text, short enough to quote in a message.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(24).collect()
}
