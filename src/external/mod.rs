//! Runs other programs: without a shell, in bounded memory, and never leaving a process or a
//! file behind. On WebAssembly, every attempt fails as unsupported.

mod cleanup;
mod events;
mod family;
mod program;
mod running;

pub(crate) use cleanup::{Scratch, empty_folder, remove_folder};
pub(crate) use family::{Family, MARK};
pub use program::{CommandError, Program, ProgramError, Timing};
pub(crate) use running::{Finished, MAX_OUTPUT, Polled, Running};
