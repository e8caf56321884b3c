//! Runs other programs: without a shell, in bounded memory, and never leaving a process or a
//! file behind. On WebAssembly, every attempt fails as unsupported.

mod litter;
mod program;
mod running;

pub(crate) use litter::Scratch;
pub use program::{CommandError, Program, ProgramError, Timing};
pub(crate) use running::{MAX_OUTPUT, Running};
