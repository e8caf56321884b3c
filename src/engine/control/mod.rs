//! What every engine shares: the question, the ways to stop, counters and tunables.

mod query;
mod resumable;
mod stats;
pub(crate) mod tunables;

pub(crate) use query::{Goal, Halt, Query, Settings, Sink};
pub(crate) use resumable::{Effort, Resumable, Step};
pub use stats::Stats;
