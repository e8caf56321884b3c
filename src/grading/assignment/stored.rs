//! An assignment as a teacher states it, and as a suite stores it: only what differs from the usual.

use std::ops::Not;
use std::path::PathBuf;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Mode, Profile, Spelling};
use crate::format::Format;
use crate::graph::Feature;
use crate::puzzle::Rules;

/// A known assignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Course {
    /// [`Profile::bridges`].
    Bridges,
    /// [`Profile::flow_csp`].
    FlowCsp,
}

/// [`Rules`], by their name in a suite's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names are the flags'")]
pub enum RuleSet {
    None,
    CoversBoard,
    NoZigzag,
    Both,
}

impl From<RuleSet> for Rules {
    fn from(set: RuleSet) -> Self {
        Self::default()
            .covering(matches!(set, RuleSet::CoversBoard | RuleSet::Both))
            .without_zigzags(matches!(set, RuleSet::NoZigzag | RuleSet::Both))
    }
}

impl From<Rules> for RuleSet {
    fn from(rules: Rules) -> Self {
        match (rules.covers_board, rules.no_zigzag) {
            (false, false) => Self::None,
            (true, false) => Self::CoversBoard,
            (false, true) => Self::NoZigzag,
            (true, true) => Self::Both,
        }
    }
}

/// How programs take a board and give an answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the field of this name in a profile")]
pub struct Habits {
    pub empty: Option<char>,
    pub input_name: Option<PathBuf>,
    pub answer_file: Option<PathBuf>,
    #[serde(skip_serializing_if = "Not::not")]
    pub no_flags: bool,
    pub answer_format: Option<Format>,
    #[serde(skip_serializing_if = "Not::not")]
    pub other_text: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub any_status: bool,
    pub typed: Option<String>,
    pub spelling: Option<Spelling>,
}

impl Habits {
    /// Sets in `profile` what is stated here.
    pub fn apply(&self, profile: &mut Profile) {
        profile.empty = self.empty.or(profile.empty);
        profile.input_name = self.input_name.clone().or(profile.input_name.take());
        profile.answer_file = self.answer_file.clone().or(profile.answer_file.take());
        profile.answer_format = self.answer_format.or(profile.answer_format);
        profile.typed = self.typed.clone().or(profile.typed.take());
        profile.no_flags |= self.no_flags;
        profile.other_text |= self.other_text;
        profile.any_status |= self.any_status;
        if let Some(spelling) = &self.spelling {
            profile.spelling = spelling.clone();
        }
    }
}

/// A known assignment or none, and the fields of its [`Profile`] that are overruled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the option of this name")]
pub struct Assignment {
    pub profile: Option<Course>,
    pub modes: Option<Vec<Mode>>,
    pub rule_sets: Option<Vec<RuleSet>>,
    pub kinds: Option<Vec<Feature>>,
    #[serde(skip_serializing_if = "Not::not")]
    pub square: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub unique: bool,
    pub programs: Habits,
}

impl Assignment {
    /// The result has not been [checked](Profile::check).
    pub fn profile(&self) -> Profile {
        let mut profile = match self.profile {
            Some(Course::Bridges) => Profile::bridges(),
            Some(Course::FlowCsp) => Profile::flow_csp(),
            None => Profile::default(),
        };
        self.programs.apply(&mut profile);
        let usual_modes = if profile.no_flags {
            vec![Mode::OneSolution]
        } else {
            profile.modes
        };
        let modes = self.modes.clone().unwrap_or(usual_modes);
        profile.modes = modes.into_iter().unique().collect();
        if let Some(sets) = &self.rule_sets {
            profile.rule_sets = sets.iter().map(|&set| set.into()).unique().collect();
            profile.follows_boards = false;
        }
        profile.features = self.kinds.clone().unwrap_or(profile.features);
        profile.square |= self.square;
        profile.unique |= self.unique;
        profile
    }
}
