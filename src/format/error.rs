//! Why a text is not a puzzle.

use std::fmt;

use super::text::MAX_BYTES;
use crate::budget::Undecided;
use crate::puzzle::{Board, BuildError};

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    position: Option<Position>,
    cause: Cause,
}

impl ReadError {
    pub(crate) fn described(why: impl ToString) -> Self {
        Cause::Described(why.to_string()).anywhere()
    }

    #[cfg(feature = "screenshots")]
    pub(crate) fn doubting(why: &str, board: Board) -> Self {
        Cause::Doubted(
            format!("{why}:\n{}", board.to_simplest_text().trim_end()),
            Box::new(board),
        )
        .anywhere()
    }

    /// What a screenshot seemed to show, if it was refused for having no solution. A user may be able to correct it.
    pub fn doubted_board(&self) -> Option<&Board> {
        match &self.cause {
            #[cfg(feature = "screenshots")]
            Cause::Doubted(_, board) => Some(board),
            _ => None,
        }
    }

    pub(super) fn cause(&self) -> &Cause {
        &self.cause
    }

    /// The line of the fault, from 1, unless it concerns the whole file.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|position| position.line)
    }

    /// The column of the fault, in characters from 1.
    pub fn column(&self) -> Option<usize> {
        self.position.map(|position| position.column)
    }

    /// The limit that ended the reading, if one did. The text may then be quite sound.
    pub fn limit(&self) -> Option<&Undecided> {
        if let Cause::Limit(reason) = &self.cause {
            Some(reason)
        } else {
            None
        }
    }
}

impl From<Undecided> for ReadError {
    fn from(reason: Undecided) -> Self {
        Cause::Limit(reason).anywhere()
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
    #[cfg(feature = "screenshots")]
    #[error("{0}")]
    Doubted(String, Box<Board>),
    #[error("the file holds no board")]
    NoBoard,
    #[error("expected one board, but found {0}")]
    SeveralBoards(usize),
    #[error(
        "this is not a puzzle in text: it holds binary data, as an archive or a workbook does; of pictures, PNG and JPEG are read"
    )]
    NotText,
    #[error("the file is past the size limit of {} MiB", MAX_BYTES >> 20)]
    FileTooLarge,
    #[error("this row is {found} cells wide, but the board is {expected} wide")]
    RowWidth { found: usize, expected: usize },
    #[error(
        "this row is {found} cells wide, but the board is {expected} wide; if it is a title, start it with '# '"
    )]
    FirstRowWidth { found: usize, expected: usize },
    #[error("'…' is probably three full stops that an editor has merged; type them again")]
    Ellipsis,
    #[error(
        "this is an exported formula or matrix, not a puzzle; `flowsat decode` takes it if its header is whole"
    )]
    Export,
    #[error("the size line promises {promised} rows, but {found} were found")]
    RowCount { promised: u64, found: usize },
    #[error("colour {label} has only one endpoint, which is here; it needs two")]
    LoneEndpoint { label: String },
    #[error("colour {label} has {count} endpoints, at {positions}; it needs exactly two")]
    ExtraEndpoints {
        label: String,
        count: usize,
        positions: String,
    },
    #[error("{0:?} is not a cell: a label is one character, or a number of up to 9 digits")]
    NotALabel(String),
    #[error("'{0}' stands twice, so it could be a colour or {1}; {2}")]
    AmbiguousSymbol(char, &'static str, &'static str),
    #[error(
        "this could be one board or {0}; join the rows up, or give each board a line WIDTH HEIGHT"
    )]
    AmbiguousBreak(usize),
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("unknown setting {0:?}; the settings are shape, holes, walls and warps")]
    UnknownSetting(String),
    #[error("{promised} colours are promised, but {found} were found")]
    ColorCount { promised: u64, found: usize },
    #[error("'{0}' is an unknown clue, which flowsat does not solve; replace it with a number")]
    UnknownClue(char),
    #[error("this is a puzzle of the kind {0:?}, not numlin, numberlink or arukone")]
    OtherGenre(String),
    #[error("this is a picture; give the answer as art, box, grid or JSON")]
    Picture,
    #[error("found no drawing of this board; copy the puzzle's grid and fill in each path's label")]
    NoDrawing,
    #[error("{0}")]
    BadDrawing(String),
    /// What a picture's reader, or the reader of one form, has to say.
    #[error("{0}")]
    Described(String),
    #[error(
        "this seems to be {0}, which flowsat does not read; it takes a grid as text, a list of rows, a level pack, a puzz.link URL, pzprv3, a screenshot, or with --from pairs, coordinates"
    )]
    Unknown(&'static str),
    #[error("this board has {0} layers, and flowsat solves only boards with one")]
    Layers(u64),
    #[error("not decided: {0}")]
    Limit(Undecided),
    #[error(transparent)]
    Board(#[from] BuildError),
}

impl Cause {
    pub fn at(self, position: Position) -> ReadError {
        ReadError {
            position: Some(position),
            cause: self,
        }
    }

    pub fn anywhere(self) -> ReadError {
        ReadError {
            position: None,
            cause: self,
        }
    }
}

/// The start of a user's text, short enough to quote in a message.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(24).collect()
}

/// Why something cannot be written in a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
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

#[cfg(any(feature = "png", feature = "pdf"))]
impl RenderError {
    pub(crate) fn picture(cause: impl ToString) -> Self {
        Self::Picture(cause.to_string())
    }
}
