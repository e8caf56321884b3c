//! The puzzles of one file, whether it is text or a picture.

#[cfg(feature = "screenshots")]
mod picture;

use crate::budget::Budget;
use crate::format::answer::Drawing;
use crate::format::{
    MAX_BYTES, PuzzleFile, PuzzleFormat, ReadError, Remarks, RenderError, Symbols,
};
use crate::puzzle::{Board, Rules};

/// The puzzles of one file, which may be a PNG or JPEG screenshot. Each is read when asked for, so a bad one does not hide the rest.
///
/// ```
/// use flowsat::Collection;
///
/// let file = Collection::read(b"3 1\nA.A\n3 1\nA.B\n", None)?;
/// assert_eq!(file.len(), 2);
/// let boards: Vec<_> = file.boards().collect();
/// assert!(boards[0].is_ok());
/// assert_eq!(boards[1].as_ref().unwrap_err().line(), Some(4));
/// # Ok::<(), flowsat::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collection(Contents);

#[derive(Clone, Debug)]
enum Contents {
    Text(PuzzleFile),
    #[cfg(feature = "screenshots")]
    Picture(picture::Picture),
}

/// A board, and what else its file had to say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The puzzle.
    pub board: Board,
    /// The rules that the file states. A solver does not follow them unless it is told to.
    pub rules: Rules,
    /// What was assumed or left aside, for the user to check.
    pub notes: Vec<String>,
}

impl Reading {
    /// As [`Board::to_text`], keeping the rules where the format can state them.
    ///
    /// # Errors
    /// As that.
    pub fn to_text(&self, format: PuzzleFormat) -> Result<String, RenderError> {
        self.board
            .to_text_stating(format, self.rules.requires_cover())
    }
}

#[expect(clippy::len_without_is_empty, reason = "a collection is never empty")]
impl Collection {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = MAX_BYTES;

    /// Finds the puzzles in a file's contents. Without a `format`, the contents decide.
    ///
    /// # Errors
    /// If the bytes are neither text nor a picture of a board, or hold no puzzle.
    pub fn read(bytes: &[u8], format: Option<PuzzleFormat>) -> Result<Self, ReadError> {
        Self::read_within(bytes, format, &Budget::unlimited())
    }

    /// As [`read`](Self::read), keeping the limits of `budget`.
    ///
    /// # Errors
    /// Also if a limit is reached: see [`ReadError::limit`].
    pub fn read_within(
        bytes: &[u8],
        format: Option<PuzzleFormat>,
        budget: &Budget,
    ) -> Result<Self, ReadError> {
        Self::read_with_symbols(bytes, format, Symbols::default(), budget)
    }

    /// As [`read_within`](Self::read_within), for grids that follow a private convention.
    ///
    /// # Errors
    /// As that.
    pub fn read_with_symbols(
        bytes: &[u8],
        format: Option<PuzzleFormat>,
        symbols: Symbols,
        budget: &Budget,
    ) -> Result<Self, ReadError> {
        if !Self::is_picture(bytes) {
            return PuzzleFile::read(bytes, format, symbols, budget)
                .map(|file| Self(Contents::Text(file)));
        }
        #[cfg(feature = "screenshots")]
        return picture::Picture::read(bytes, budget)
            .map(|picture| Self(Contents::Picture(picture)));
        #[cfg(not(feature = "screenshots"))]
        Err(ReadError::described(
            "this is not a puzzle in text, and this build reads no pictures; it needs the feature `screenshots`",
        ))
    }

    /// Whether `bytes` begin as a PNG or a JPEG does.
    pub fn is_picture(bytes: &[u8]) -> bool {
        bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"\xFF\xD8\xFF")
    }

    /// Whether `text` is a puzz.link address, which is its own contents, rather than a file's name.
    pub fn is_url(text: &str) -> bool {
        PuzzleFile::is_url(text)
    }

    /// The number of puzzles, malformed ones included. It is at least 1.
    pub fn len(&self) -> usize {
        match &self.0 {
            Contents::Text(file) => file.len(),
            #[cfg(feature = "screenshots")]
            Contents::Picture(_) => 1,
        }
    }

    /// Each puzzle in turn, or what is wrong with it.
    pub fn boards(&self) -> impl ExactSizeIterator<Item = Result<Board, ReadError>> {
        let budget = Budget::unlimited();
        (0..self.len()).map(move |index| self.board_within(index, &budget))
    }

    /// One puzzle, counting from 0, read within the limits of `budget`.
    ///
    /// # Errors
    /// If it is malformed, or a limit is reached.
    ///
    /// # Panics
    /// If `index` is not below [`len`](Self::len).
    pub fn board_within(&self, index: usize, budget: &Budget) -> Result<Board, ReadError> {
        self.reading(index, budget).map(|reading| reading.board)
    }

    /// As [`board_within`](Self::board_within), with what else the file has to say.
    ///
    /// # Errors
    /// As that.
    pub fn reading(&self, index: usize, budget: &Budget) -> Result<Reading, ReadError> {
        assert!(index < self.len(), "there is no puzzle {index}");
        let (
            board,
            Remarks {
                notes,
                states_cover,
            },
        ) = match &self.0 {
            Contents::Text(file) => file.board(index, budget)?,
            #[cfg(feature = "screenshots")]
            Contents::Picture(picture) => (picture.board.clone(), picture.remarks.clone()),
        };
        Ok(Reading {
            board,
            rules: Rules::default().covering(states_cover),
            notes,
        })
    }

    /// The picture that this was read from, as a PNG with the paths of `drawing` on it. None if it was text.
    #[cfg_attr(not(feature = "screenshots"), expect(unused_variables))]
    pub fn overlay(
        &self,
        drawing: &Drawing,
        budget: &Budget,
    ) -> Option<Result<Vec<u8>, RenderError>> {
        match &self.0 {
            Contents::Text(_) => None,
            #[cfg(feature = "screenshots")]
            Contents::Picture(picture) => Some(picture.overlay(drawing, budget)),
        }
    }
}
