//! Searches that can find a solution but never prove that there is none.

mod fill;
mod paths;
mod route;
mod window;

pub(super) use fill::Filler;
pub(super) use paths::splice_loops;
pub(super) use route::Router;
pub(super) use window::WindowSearch;
