//! What cross-checking and grading share: how a course's programs behave, how one is asked a
//! question, the boards that catch them out, and how such a board is made smaller.

mod census;
mod exam;
mod handout;
mod planting;
mod profile;
mod setter;
mod shrink;
mod traps;

pub(super) use census::Census;
pub(super) use exam::{Candidate, Exam, Sat};
pub use handout::Handout;
pub use profile::{Mode, Profile, ProfileError};
pub(super) use setter::{Aim, Setter};
pub(super) use shrink::shrink;
pub(super) use traps::Trap;
