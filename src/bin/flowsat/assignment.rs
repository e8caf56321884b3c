//! The options that say how a course's programs behave. A suite stores them under the same names.

use std::path::PathBuf;

use clap::Args;
use flowsat::grading::{Assignment, Course, Feature, Habits, Mode, RuleSet};
use flowsat::{Board, Format, Profile, Solver};
use itertools::Itertools;

use crate::args::Shared;
use crate::choice::Choice;
use crate::output::note;
use crate::status::Failure;

/// How programs take a board and give an answer.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "How the programs behave")]
pub(crate) struct HabitOptions {
    /// They read the board from this file in their folder
    #[arg(long, alias = "input_name", value_name = "NAME")]
    input_name: Option<PathBuf>,
    /// They write the answer to this file in their folder
    #[arg(long, alias = "answer_file", value_name = "NAME")]
    answer_file: Option<PathBuf>,
    /// They take no flags, and find one solution
    #[arg(long, alias = "no_flags")]
    no_flags: bool,
    /// Their exact format: art, grid, json or box
    #[arg(
        long,
        alias = "answer_format",
        value_name = "FORMAT",
        hide_possible_values = true, value_parser = Format::parser())]
    answer_format: Option<Format>,
    /// They may print other text before and after it
    #[arg(long, alias = "other_text")]
    other_text: bool,
    /// Their exit status means nothing
    #[arg(long, alias = "any_status")]
    any_status: bool,
    /// These lines are typed at their prompts; {} is the board's file
    #[arg(long, value_name = "TEXT")]
    typed: Option<String>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "The assignment")]
pub(crate) struct AssignmentOptions {
    /// A known assignment, which stands for options below; any of them overrules it. bridges: every mode, with and without cover; boards of . # and capitals; art. flow-csp: no flags; square boards of _ and capitals with one solution under both rules; a grid among any other text
    #[arg(long, value_name = "NAME", value_parser = Course::parser())]
    pub profile: Option<Course>,
    /// What programs are asked [default: one_solution,all_solutions]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = Mode::parser())]
    pub modes: Option<Vec<Mode>>,
    /// The rules that they are asked under; a rule flag adds to each
    #[arg(long, alias = "rule_sets", value_name = "A,B", value_delimiter = ',', value_parser = RuleSet::parser())]
    pub rule_sets: Option<Vec<RuleSet>>,
    /// What made boards may have [default: plain,bridges, or if only engines are checked, everything]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = Feature::parser())]
    pub kinds: Option<Vec<Feature>>,
    /// Every board is square
    #[arg(long)]
    square: bool,
    /// Every board has exactly one solution
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    programs: HabitOptions,
}

impl HabitOptions {
    pub fn stated(&self, shared: &Shared) -> Habits {
        let mut habits = Habits::default();
        habits.input_name = self.input_name.clone();
        habits.answer_file = self.answer_file.clone();
        (habits.empty, habits.no_flags, habits.answer_format) =
            (shared.empty, self.no_flags, self.answer_format);
        (habits.other_text, habits.typed) = (self.other_text, self.typed.clone());
        habits.any_status = self.any_status;
        habits
    }
}

impl AssignmentOptions {
    pub fn stated(&self, shared: &Shared) -> Assignment {
        let mut stated = Assignment::default();
        (stated.profile, stated.square, stated.unique) = (self.profile, self.square, self.unique);
        (stated.modes, stated.rule_sets) = (self.modes.clone(), self.rule_sets.clone());
        (stated.kinds, stated.programs) = (self.kinds.clone(), self.programs.stated(shared));
        with_rules(stated, shared)
    }

    /// The options that say how to run a program on a board that is given.
    pub fn words(&self, shared: &Shared) -> Vec<String> {
        let habits = self.programs.stated(shared);
        let path = |name: &Option<PathBuf>| name.as_ref().map(|name| name.display().to_string());
        let profile = self.profile.map(|course| course.word().to_owned());
        let format = habits.answer_format.map(|format| format.word().to_owned());
        let options = [
            ("--profile", profile),
            ("--empty", habits.empty.map(String::from)),
            ("--input-name", path(&habits.input_name)),
            ("--answer-file", path(&habits.answer_file)),
            ("--answer-format", format),
            ("--typed", habits.typed),
        ];
        let given = options
            .into_iter()
            .filter_map(|(option, value)| Some([option.to_owned(), value?]));
        given
            .flatten()
            .chain(habits.no_flags.then(|| "--no-flags".to_owned()))
            .chain(habits.other_text.then(|| "--other-text".to_owned()))
            .chain(habits.any_status.then(|| "--any-status".to_owned()))
            .collect()
    }
}

/// Takes the rule options in: a flag adds to each set of rules, and `--rules` replaces them.
pub(crate) fn with_rules(mut assignment: Assignment, shared: &Shared) -> Assignment {
    if shared.rules().is_some() {
        let stated = assignment.profile().rule_sets;
        let sets = stated.into_iter().map(|set| shared.added_to(set));
        assignment.rule_sets = Some(sets.unique().map(RuleSet::from).collect());
    }
    assignment
}

pub(crate) fn checked(profile: Profile) -> Result<Profile, Failure> {
    profile.check().map(|()| profile).map_err(Failure::usage)
}

/// Warns of a supplied board on which a right program may fail.
pub(crate) fn note_misfit(profile: &Profile, name: &str, board: &Board, solver: &Solver) {
    if let Ok(Some(why)) = profile.misfit(board, solver) {
        note(&format!(
            "flowsat: {name} {why}, which the assignment's programs need not expect"
        ));
    }
}
