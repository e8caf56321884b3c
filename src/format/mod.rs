//! Puzzles and answers as text. Each format's reader stands beside its writer.

pub(crate) mod answer;
mod board;
mod error;
mod notation;
mod palette;
mod text;

pub use board::{Collection, PuzzleFormat};
pub use error::{ReadError, RenderError};
pub(crate) use notation::{EMPTY_SYMBOLS, hole_symbol};
pub(crate) use palette::{Rgb, palette};
pub(crate) use text::{decode_output, decode_text};
