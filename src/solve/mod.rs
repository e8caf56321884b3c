//! The [`Solver`], and its first questions: solve, list, count, prove unique, and find the shortest.
//!
//! The other modules add their own questions to it.

mod coloring;
mod count;
mod list;
mod run;
mod shortest;
mod solver;
mod unique;

pub use crate::engine::control::{Method, Stats};
pub use crate::engine::{Engine, serve_as_helper};
pub use count::Count;
pub use list::Solutions;
pub use run::SolveError;
pub(crate) use run::{Listing, Run};
pub use shortest::Shortest;
pub use solver::Solver;
pub use unique::{Examination, Uniqueness};
