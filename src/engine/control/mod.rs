//! What every engine shares: the question, the ways to stop, counters and tunables.

mod method;
mod query;
mod resumable;
mod stats;
pub(crate) mod tunables;

pub use method::Method;
pub(crate) use query::{Goal, Halt, Query, Settings, Sink};
pub(crate) use resumable::{Effort, Resumable, Step};
pub use stats::Stats;
