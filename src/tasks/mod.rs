//! What can be asked about a board, built on the engines. Each file adds its question to `Solver`.

mod count;
mod cross_check;
mod decode;
mod export;
mod generate;
mod hint;
mod run;
mod solve;
mod solver;
mod unique;
mod verify;

pub use count::Count;
pub use cross_check::{
    Comparison, Contestant, CrossCheck, Mistake, Outcome, Reference, Survey, Tally,
};
pub use decode::{DecodeError, ExportedFile};
pub use export::{Export, ExportError};
pub use generate::{Difficulty, Generated, Grade, Request, RequestError, Series};
pub use hint::Hint;
pub use run::SolveError;
pub(crate) use run::{Listing, Run};
pub use solve::Solutions;
pub use solver::Solver;
pub use unique::Uniqueness;
pub use verify::{Finding, Verification};
