//! Tells a mistyped command from a class that fails.

use itertools::Itertools;

use super::{Mark, Verdict};
use crate::grading::Outcome;

/// How the reason starts when a command names a file that is not there.
pub(super) const LACKING: &str = "there is no ";

/// Whether one command, run for every submission, is itself to blame for their marks.
/// Hold marks back until it [is cleared](Self::is_cleared), or all are in.
#[derive(Clone, Debug, Default)]
pub struct Doubt {
    is_cleared: bool,
    /// How each submission failed.
    failures: Vec<String>,
}

impl Doubt {
    /// The mistake in a command that is for these marks alone.
    pub(super) fn about(marks: &[Mark]) -> Option<String> {
        let mut doubt = Self::default();
        doubt.hear(marks);
        doubt.mistake()
    }

    /// Takes in one submission's marks.
    pub fn hear(&mut self, marks: &[Mark]) {
        let has_run = |mark: &Mark| !matches!(mark.verdict, Verdict::NotBuilt | Verdict::Crashed);
        self.is_cleared |= marks.iter().any(has_run);
        if let Some(Outcome::Fails(why)) = marks
            .iter()
            .find_map(|mark| Some(&mark.evidence.as_ref()?.outcome))
        {
            self.failures.push(why.clone());
        }
    }

    /// Whether some program has run.
    pub fn is_cleared(&self) -> bool {
        self.is_cleared
    }

    /// If no program has run, and most failed alike, how. One failure alone counts if something was not found.
    pub fn mistake(&self) -> Option<String> {
        let (why, count) = self
            .failures
            .iter()
            .counts()
            .into_iter()
            .max_by_key(|&(_, count)| count)?;
        // A shell ends with these for a command that it cannot find or run.
        let is_lacking = why.starts_with(LACKING)
            || ["(exit status: 126", "(exit status: 127"]
                .iter()
                .any(|end| why.contains(end));
        (!self.is_cleared && 2 * count > self.failures.len() && (count > 1 || is_lacking))
            .then(|| why.clone())
    }
}
