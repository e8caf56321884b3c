//! Threads. Starting one can always fail, and on WebAssembly always does.

use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::thread::{self, Builder, JoinHandle};
use std::time::Duration;

use super::memory;

/// The least memory that makes one more thread worth having.
const MEMORY_EACH: u64 = 32 << 20;

/// An allocator sets aside many addresses for each thread, which count against `ulimit -v`.
const ADDRESSES_EACH: u64 = 512 << 20;

/// The stack that a caller's thread can be trusted to have free.
const FREE_STACK: usize = if cfg!(target_family = "wasm") {
    768 << 10
} else {
    256 << 10
};

/// How many of the `wanted` threads leave enough of `memory` for the work itself.
pub(crate) fn fitting(wanted: usize, memory: u64) -> usize {
    if wanted <= 1 || cfg!(target_family = "wasm") {
        return 1;
    }
    let by_addresses = memory::address_space().map_or(u64::MAX, |bytes| bytes / ADDRESSES_EACH);
    (wanted as u64)
        .min(memory / MEMORY_EACH)
        .min(by_addresses)
        .max(1) as usize
}

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Works on the first item here and on each other in a thread of its own. An item whose thread
/// cannot start is dropped, and `refused` is called before the work here begins.
pub(crate) fn side_by_side<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    refused: impl Fn(),
) -> Vec<R> {
    let mut items = items.into_iter().peekable();
    let first = items.next();
    if items.peek().is_none() {
        return first.map(work).into_iter().collect();
    }
    thread::scope(|scope| {
        let start = |item| {
            Builder::new()
                .spawn_scoped(scope, || work(item))
                .inspect_err(|_| refused())
                .ok()
        };
        let others: Vec<_> = items.filter_map(start).collect();
        let joined = others
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        first.map(&work).into_iter().chain(joined).collect()
    })
}

/// Runs `work` on a stack with room for `bytes`, or gives none if there can be no such stack.
pub(crate) fn with_stack<R: Send>(bytes: usize, work: impl FnOnce() -> R + Send) -> Option<R> {
    if bytes < FREE_STACK {
        return Some(work());
    }
    on_a_thread(
        Builder::new().stack_size(bytes.saturating_add(1 << 20)),
        work,
    )
    .ok()
}

/// Runs `work` on a thread that does nothing else.
#[cfg(target_os = "linux")]
pub(crate) fn apart<R: Send>(work: impl FnOnce() -> R + Send) -> std::io::Result<R> {
    on_a_thread(Builder::new(), work)
}

fn on_a_thread<R: Send>(builder: Builder, work: impl FnOnce() -> R + Send) -> std::io::Result<R> {
    thread::scope(|scope| {
        let thread = builder.spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// Starts a thread that nobody need wait for.
pub(crate) fn detach(work: impl FnOnce() + Send + 'static) -> std::io::Result<JoinHandle<()>> {
    // Boxed, so that starting a thread is compiled once.
    Builder::new().spawn(Box::new(work) as Box<dyn FnOnce() + Send>)
}

/// Waits a moment for another thread.
pub(crate) fn pause() {
    thread::sleep(Duration::from_micros(200));
}
