//! Searches that can find a solution but never prove that there is none.
//!
//! | File | Holds |
//! |---|---|
//! | `route`, `market`, `cheapest` | Joining the pairs, by negotiation between cheapest paths |
//! | `fill` | From a connection to a cover: the phases, and when to give up |
//! | `draft`, `paths`, `gaps` | A cover in the making |
//! | `stir`, `mend` | Its small changes, and its large ones |
//! | `window` | A second solution near a known one |

mod cheapest;
mod draft;
mod fill;
mod gaps;
mod market;
mod mend;
mod paths;
mod route;
mod stir;
#[cfg(test)]
mod tests;
mod window;

pub(super) use fill::Filler;
pub(super) use paths::splice_loops;
pub(super) use route::Router;
pub(super) use window::WindowSearch;
