//! Dynamic programming over the frontier between the places scanned and those to come.
//!
//! Two partial solutions that look the same along the frontier can be finished in the same ways.
//! Counting adds them up; listing remembers the frontiers that cannot be finished at all.

mod count;
mod layer;
mod list;
mod plan;
mod slots;
mod state;
mod stretch;

pub(crate) use count::count;
pub(super) use list::entrant;
