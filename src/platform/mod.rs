//! The one seam to the clock, threads and memory readings. WebAssembly has none of them, and gets
//! a stand-in for each.

pub(crate) mod clock;
pub(crate) mod memory;
pub(crate) mod threads;
