//! Answers and closing lines: as flowsat writes them, and as any program may have.

mod art;
mod boxed;
mod canvas;
mod closing;
mod denial;
mod diagram;
mod drawing;
mod finder;
mod grid;
mod json;
mod labels;
mod last;
mod layout;
mod lines;
mod listed;
mod markup;
mod numbered;
mod path_lines;
mod pipes;
mod play;
mod pzprv3;
mod reader;
mod report;
mod strict;
mod transcript;
mod unread;

pub use drawing::{Drawing, Format, Theme};
pub(super) use json::PathsByLabel;
pub(crate) use last::LastAnswer;
pub(crate) use lines::DrawnLines;
pub(crate) use report::Report;
pub(crate) use strict::{Printout, Verbatim};
pub use transcript::Transcript;
