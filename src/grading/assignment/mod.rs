//! What cross-checking and grading share: how a course's programs behave, how one is asked a
//! question, the boards that catch them out, and how such a board is made smaller.

mod arrangement;
mod exam;
mod input_file;
mod planting;
mod profile;
mod search;
mod setter;
mod shrink;
mod spelling;
mod stored;
mod traps;

pub(super) use exam::{Attempt, Candidate, Exam, Showing};
pub use input_file::InputFile;
pub use profile::{Mode, Profile, ProfileError};
pub(super) use search::PlainSearch;
pub(super) use setter::{Aim, Setter};
pub(super) use shrink::shrink;
pub use spelling::Spelling;
pub use stored::{Assignment, Course, Habits, RuleSet};
pub use traps::Trap;
