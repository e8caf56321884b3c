//! Puzzles and answers as text. Each format's reader stands beside its writer.

pub(crate) mod answer;
mod board;
mod error;
mod notation;
mod palette;
mod pzprv3;
mod text;

pub(crate) use board::PuzzleFile;
pub use board::PuzzleFormat;
pub use error::{ReadError, RenderError};
pub use notation::Symbols;
pub(crate) use notation::{EMPTY_SYMBOLS, hole_symbol};
#[cfg(feature = "screenshots")]
pub(crate) use palette::named_colors;
pub(crate) use palette::{BACKGROUND, FLOOR, Rgb, palette};
pub(crate) use text::{MAX_BYTES, Remarks, decode_output, decode_text};
