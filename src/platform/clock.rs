//! Time.

use std::time::Duration;

/// Gives the time since some fixed moment, and never runs backward.
pub(crate) type Clock = fn() -> Duration;

#[cfg(not(target_family = "wasm"))]
pub(crate) fn now() -> Duration {
    static FIRST: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    FIRST.get_or_init(std::time::Instant::now).elapsed()
}

/// With no clock, each reading stands for the work that a search usually does between two.
#[cfg(target_family = "wasm")]
pub(crate) fn now() -> Duration {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
    static MICROSECONDS: AtomicU64 = AtomicU64::new(0);
    Duration::from_micros(MICROSECONDS.fetch_add(250, Relaxed))
}
