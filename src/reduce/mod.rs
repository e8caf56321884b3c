//! Reductions of a problem to CNF and to exact cover, and the way back. Nothing here solves.
//!
//! `encodings/` specifies each of them.

pub(crate) mod cnf;
pub(crate) mod cover;

pub use cnf::{CnfForm, ColorCode};
pub use cover::MatrixKind;

/// The number of bits that tell `count` things apart.
fn bits_for(count: usize) -> usize {
    count.next_power_of_two().trailing_zeros() as usize
}
