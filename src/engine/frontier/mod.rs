//! Frontier-based search: dynamic programming over the frontier between the places scanned and those to come.
//! It is the method of kunisura/TdZdd. The bounded passes are the restricted diagrams of Bergman, Cire, van Hoeve
//! and Hooker, *Decision Diagrams for Optimization*.
//!
//! Two partial solutions that look the same along the frontier can be finished in the same ways.
//! So they are counted, or searched on from, together.
//!
//! The *frontier* is the places not yet visited that touch a visited one. Each has a *slot*, whose
//! byte says where the partial path that ends there leads:
//!
//! ```text
//!   A   ╭───╮   ·      visited
//!   │   │   │
//!   0   1   2   3      the frontier
//!
//!   0: OPEN, colour A  its other terminal has not arrived yet
//!   1: LOOSE, slot 2   the two ends of a path with no terminal name each other
//!   2: LOOSE, slot 1
//!   3: LOOSE, slot 3   no edge yet
//! ```
//!
//! When A's second terminal arrives, it and slot 0 become `BOUND` to each other, and the colour
//! is forgotten: all that matters from then on is that those two must meet.
//!
//! Between any two visits:
//!
//! 1. Each visited place has all its edges, there is no loop, and no path joins two colours.
//! 2. A `LOOSE` or `BOUND` slot is named back, with the same kind, by the slot that it names.
//! 3. A slot with no place is `SPENT`, so equal frontiers have equal bytes.
//! 4. Each partial solution reaches exactly one state, so counts add up.
//!
//! | File | Holds |
//! |---|---|
//! | `plan` | The order of the visits, and each place's slot |
//! | `slots`, `state` | A frontier's bytes, and what one visit makes of them |
//! | `layer`, `sharding`, `count` | All states after a visit with their counts, cut into pieces for cores and caches |
//! | `search`, `pass`, `diagram` | The frontier in a race: its directions and widths, one pass, and the solutions that this leaves |
//! | `turns`, `outlook` | The states that a search need not keep |

mod count;
mod diagram;
mod layer;
mod outlook;
mod pass;
mod plan;
mod search;
mod sharding;
mod slots;
mod state;
#[cfg(test)]
mod tests;
mod turns;

pub(crate) use count::count_solutions;
pub(super) use search::FrontierSearch;
