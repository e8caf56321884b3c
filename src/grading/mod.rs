//! Checking and marking other people's solvers.
//!
//! | To | Use |
//! |---|---|
//! | check what a program printed | [`Solver::verify`](crate::Solver::verify), on a [`Transcript`](crate::format::Transcript) |
//! | reward the last answer of a language model | [`Solver::score`](crate::Solver::score) |
//! | find a board on which a program is wrong | [`CrossCheck`] |
//! | say how a course's programs behave | [`Profile`], or an [`Assignment`] as a suite stores it |
//! | make tests, and store them | [`Solver::suite`](crate::Solver::suite), [`SuiteFile`] |
//! | mark programs, and write the marks down | [`Grader`], [`Report`] |
//! | open what a class handed in, and keep how each program is run | [`Class`], [`Roster`] |

mod assignment;
mod class;
mod cross_check;
mod grade;
mod report;
mod suite;
mod verify;
mod workplace;

pub use crate::graph::Feature;
pub use assignment::{
    Assignment, Course, Habits, InputFile, Mode, Profile, ProfileError, RuleSet, Spelling, Trap,
};
pub use class::{Class, Submission};
pub use cross_check::{
    Comparison, Contestant, CrossCheck, Mistake, Outcome, Reference, Survey, Tally, Trial,
};
pub use grade::{Doubt, Evidence, GradeError, Grader, Mark, Roster, Verdict};
pub use report::{Part, Report, ReportFormat, Table, TableFormat};
pub use suite::{Autograder, Entry, SuiteError, SuiteFile, TestCase, Visibility};
pub use verify::{Finding, Score, Verification};
