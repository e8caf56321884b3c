//! Puzzles and answers as text. Each format's reader stands beside its writer.

pub(crate) mod answer;
mod board;
mod cells;
mod error;
mod notation;
mod options;
mod palette;
mod pzprv3;
mod text;

pub use answer::{Drawing, Format, Transcript};
pub(crate) use board::{PuzzleFile, without_rules, write_record};
pub use error::{ReadError, RenderError};
#[cfg(any(feature = "png", feature = "screenshots"))]
pub(crate) use notation::RULES_KEYWORD;
use notation::grid_text;
pub(crate) use notation::{EMPTY_SYMBOLS, hole_symbol};
pub use options::{PuzzleFormat, ReadOptions};
#[cfg(feature = "screenshots")]
pub(crate) use palette::named_colors;
pub(crate) use palette::{BACKGROUND, FLOOR, Rgb, palette};
pub(crate) use text::{MAX_BYTES, decode};
