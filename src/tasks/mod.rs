//! What can be asked about a board, built on the engines.

mod count;
mod export;
mod run;
mod solver;
mod unique;

#[cfg(feature = "cli")]
pub(crate) mod cross_check;
#[cfg(feature = "cli")]
pub(crate) mod decode;
#[cfg(feature = "cli")]
pub(crate) mod generate;
#[cfg(feature = "cli")]
pub(crate) mod hint;
#[cfg(feature = "cli")]
pub(crate) mod verify;

pub use count::Count;
pub use export::{Export, ExportError};
pub use run::SolveError;
pub(crate) use run::{Listing, Run, Subject};
pub use solver::{Solutions, Solver};
pub use unique::Uniqueness;
