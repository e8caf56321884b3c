//! Answers and closing lines: as flowsat writes them, and as any program may have.

mod art;
mod boxed;
mod canvas;
mod claim;
mod closing;
mod diagram;
mod drawing;
mod grid;
mod json;
mod layout;
mod lines;
mod marks;
mod play;
mod pzprv3;
mod reader;
mod strict;
mod transcript;
mod unread;

pub(crate) use claim::{Claim, Coloring, Piece};
pub use closing::{Closing, Ending, Question};
pub use drawing::{Drawing, Format, Theme};
pub(crate) use lines::DrawnLines;
pub use marks::{Line, Marks};
pub use play::Play;
pub(crate) use reader::Report;
pub(crate) use strict::{Printout, Verbatim};
pub use transcript::Transcript;
