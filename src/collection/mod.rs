//! The puzzles of one file, whether it is text or a picture.

#[cfg(feature = "screenshots")]
mod picture;

use std::sync::Arc;

use crate::budget::Budget;
use crate::format::answer::Drawing;
use crate::format::{MAX_BYTES, PuzzleFile, ReadError, ReadOptions, RenderError};
use crate::puzzle::{Board, Cell};

/// The puzzles of one file, which may be a picture of one. Each is read when asked for, so a bad one does not hide the rest.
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
    Text(Arc<PuzzleFile>),
    #[cfg(feature = "screenshots")]
    Picture(picture::Picture),
}

#[expect(clippy::len_without_is_empty, reason = "a collection is never empty")]
impl Collection {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: usize = MAX_BYTES;

    /// Finds the puzzles in a file's contents. For `options`, a [`PuzzleFormat`](crate::PuzzleFormat) or `None` will do.
    ///
    /// # Errors
    /// If the bytes are neither text nor a picture of a board, or hold no puzzle, or if a [limit](ReadError::limit) is reached.
    pub fn read(bytes: &[u8], options: impl Into<ReadOptions>) -> Result<Self, ReadError> {
        let mut options = options.into();
        let budget = &options.budget.take().unwrap_or_else(Budget::unlimited);
        if !Self::is_picture(bytes) {
            return PuzzleFile::read(bytes, options, budget)
                .map(|file| Self(Contents::Text(file.into())));
        }
        #[cfg(feature = "screenshots")]
        return picture::Picture::read(bytes, options.rules, budget)
            .map(|picture| Self(Contents::Picture(picture)));
        #[cfg(not(feature = "screenshots"))]
        Err(ReadError::new(
            "this is not a puzzle in text, and this build reads no pictures; it needs the feature `screenshots`",
        ))
    }

    /// Whether `bytes` begin as a PNG, JPEG, WebP, GIF or BMP does.
    pub fn is_picture(bytes: &[u8]) -> bool {
        // A board's first row may start with the same letters, so those alone do not tell.
        match bytes {
            [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => true,
            [b'R', b'I', b'F', b'F', _, _, _, _, rest @ ..] => rest.starts_with(b"WEBPVP8"),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', rest @ ..] => rest.contains(&0),
            [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => true,
            _ => false,
        }
    }

    /// Whether `text` is an address, which is its own contents, rather than a file's name.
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

    /// Each puzzle in turn, with its [rules](Board::rules) and [notes](Board::notes), or what is wrong with it.
    pub fn boards(&self) -> impl ExactSizeIterator<Item = Result<Board, ReadError>> {
        let budget = Budget::unlimited();
        (0..self.len()).map(move |index| self.board(index, &budget))
    }

    /// One puzzle, counting from 0, read within the limits of `budget`.
    ///
    /// # Errors
    /// If it is malformed, or a limit is reached.
    ///
    /// # Panics
    /// If `index` is not below [`len`](Self::len).
    pub fn board(&self, index: usize, budget: &Budget) -> Result<Board, ReadError> {
        assert!(index < self.len(), "there is no puzzle {index}");
        match &self.0 {
            Contents::Text(file) => file.board(index, budget),
            #[cfg(feature = "screenshots")]
            Contents::Picture(picture) => Ok(picture.board.clone()),
        }
    }

    /// Whether the file is in a form that only Numberlink has, so that where it states no rule, it means none.
    pub fn is_numberlink(&self) -> bool {
        match &self.0 {
            Contents::Text(file) => file.is_numberlink(),
            #[cfg(feature = "screenshots")]
            Contents::Picture(picture) => picture.sighting.is_numberlink,
        }
    }

    /// The edges along which a picture shows a line already, for [`Play::with`](crate::puzzle::Play::with). Text has none.
    pub fn drawn(&self) -> &[[Cell; 2]] {
        match &self.0 {
            Contents::Text(_) => &[],
            #[cfg(feature = "screenshots")]
            Contents::Picture(picture) => &picture.drawn,
        }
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
