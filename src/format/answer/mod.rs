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
mod pzprv3;
mod strict;
mod transcript;

pub(crate) use claim::{Claim, Coloring, Piece};
pub use closing::{Closing, Ending, Question};
pub use drawing::{Drawing, Format, Theme};
pub(crate) use lines::DrawnLines;
pub use marks::{Line, Marks};
pub(crate) use strict::{Printout, Verbatim};
pub(crate) use transcript::Report;
pub use transcript::{Play, Transcript};
