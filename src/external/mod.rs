//! Runs other programs: without a shell, in bounded memory, and never leaving a process or a
//! file behind. On WebAssembly, every attempt fails as unsupported.

mod events;
mod family;
mod litter;
mod program;
mod running;
mod tree;
mod workplace;

pub(crate) use litter::Scratch;
pub use program::{CommandError, Program, ProgramError, Timing};
pub(crate) use running::{Finished, MAX_OUTPUT, Running};
pub(crate) use workplace::{Allowance, Workplace};
