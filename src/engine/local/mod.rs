//! Searches that can find a solution but never prove that there is none.
//!
//! | File | Holds |
//! |---|---|
//! | `route`, `congestion`, `cheapest` | Joining the pairs, by negotiated congestion |
//! | `squeeze` | The same, by overlapping rather than crossing |
//! | `shorten`, `tolls` | A shorter solution, and a bound on how short one can be |
//! | `fill` | From a connection to a cover: the phases, and when to give up |
//! | `draft`, `paths`, `gaps` | A cover in the making |
//! | `random_walk`, `mend` | Its small changes, and its large ones |
//! | `window` | Other solutions near a known one |

mod cheapest;
mod congestion;
mod draft;
mod fill;
mod gaps;
mod mend;
mod paths;
mod random_walk;
mod route;
mod shorten;
mod squeeze;
#[cfg(test)]
mod tests;
mod tolls;
mod window;

pub(super) use fill::Filler;
pub(super) use paths::splice_loops;
pub(super) use route::Router;
pub(super) use shorten::Shortener;
pub(super) use squeeze::Squeezer;
pub(super) use tolls::Tolls;
pub(super) use window::WindowSearch;
