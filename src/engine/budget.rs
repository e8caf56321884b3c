//! The limits of one search: time, memory, and a flag that calls it off.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Asking the system for the memory in use costs microseconds, so it is done only this often.
const MEMORY_POLL: Duration = Duration::from_millis(10);

/// Why a question was left open. It is never evidence that there is no solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Undecided {
    /// The time limit was reached.
    #[error("time limit reached")]
    Time,
    /// The memory limit was reached, or would have been.
    #[error("memory limit reached")]
    Memory,
    /// The search was called off.
    #[error("cancelled")]
    Cancelled,
    /// The method cannot settle this question, for the reason given.
    #[error("{0}")]
    GaveUp(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Budget {
    started: Instant,
    deadline: Option<Instant>,
    memory: u64,
    /// When memory was last polled, in microseconds since the start.
    polled: Arc<AtomicU64>,
    /// Any of these calls the search off.
    cancellers: Vec<Canceller>,
    /// How many more checks may pass, if they are limited.
    fuel: Option<Arc<AtomicU64>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Canceller(Arc<AtomicBool>);

impl Canceller {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }
}

impl Budget {
    pub fn new(timeout: Option<Duration>, memory: u64) -> Self {
        let started = Instant::now();
        let deadline = timeout.and_then(|timeout| started.checked_add(timeout));
        Self { started, deadline, memory, polled: Arc::default(), cancellers: Vec::new(), fuel: None }
    }

    /// This budget, with one more way to end it.
    pub fn cancelled_by(&self, canceller: &Canceller) -> Self {
        let mut budget = self.clone();
        budget.cancellers.push(canceller.clone());
        budget
    }

    /// This budget, ending after `checks` checks: a limit that falls at the same point in every run.
    pub fn with_fuel(&self, checks: u64) -> Self {
        Self { fuel: Some(Arc::new(AtomicU64::new(checks))), ..self.clone() }
    }

    /// This budget, ending after `time` at the latest, and leaving at least half of what remains.
    pub fn for_a_side_question(&self, time: Duration) -> Self {
        let now = Instant::now();
        let half = self.deadline.map_or(time, |deadline| deadline.saturating_duration_since(now) / 2);
        let deadline = if self.fuel.is_some() { self.deadline } else { now.checked_add(half.min(time)) };
        Self { deadline, ..self.clone() }
    }

    /// Whether someone may want the search stopped at a moment of their choosing.
    pub fn may_interrupt(&self) -> bool {
        self.deadline.is_some() || !self.cancellers.is_empty()
    }

    /// Costs a reading of the clock: call it every few thousand steps, not every step.
    pub fn check(&self) -> Result<(), Undecided> {
        let now = Instant::now();
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Undecided::Time);
        }
        if self.cancellers.iter().any(|flag| flag.0.load(Relaxed)) {
            return Err(Undecided::Cancelled);
        }
        if self
            .fuel
            .as_ref()
            .is_some_and(|fuel| fuel.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_err())
        {
            return Err(Undecided::GaveUp("effort limit reached".to_owned()));
        }
        let age = (now - self.started).as_micros() as u64;
        if age >= self.polled.load(Relaxed) + MEMORY_POLL.as_micros() as u64 {
            self.polled.store(age, Relaxed);
            if resident_bytes() > self.memory {
                return Err(Undecided::Memory);
            }
        }
        Ok(())
    }

    /// Asks before a large allocation whether it would fit.
    pub fn reserve(&self, bytes: usize) -> Result<(), Undecided> {
        let bytes = bytes as u64;
        let is_small = bytes < self.memory / 256;
        if is_small || resident_bytes().saturating_add(bytes) <= self.memory { Ok(()) } else { Err(Undecided::Memory) }
    }

    pub fn memory(&self) -> u64 {
        self.memory
    }
}

fn resident_bytes() -> u64 {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem as u64)
}
