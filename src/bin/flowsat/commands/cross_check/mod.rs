//! `flowsat cross-check`.

mod boards;
mod survey;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use clap::Args;
use flowsat::external::Program;
use flowsat::grading::{Comparison, Contestant, Feature, Finding, InputFile, Outcome};
use flowsat::puzzle::{Question, Tile};
use flowsat::{Board, CrossCheck as Check, Engine, Profile, Rules, Solver};
use itertools::Itertools;

use crate::args::{FLOW_FREE_ADVICE, Mode, Reporting, Shared, color};
use crate::assignment::{AssignmentOptions, checked, note_misfit};
use crate::choice::Choice;
use crate::exit::clear_up_on_signals;
use crate::input::Puzzles;
use crate::output::note;
use crate::status::{Done, Failure};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const FINDINGS_SHOWN: usize = 8;

#[derive(Args)]
#[command(
    after_help = "Each solver has 10 seconds for a question, unless --timeout says otherwise.\n\n\
    Examples:\n  flowsat cross-check board.txt --engines sat,dlx\n  flowsat cross-check --random 200 --against 'python3 solver.py {}' --covers_board\n  \
    flowsat cross-check --random 200 --against './solver {}' --profile bridges --keep-going"
)]
pub(crate) struct CrossCheck {
    /// Puzzle files; - is standard input
    #[arg(
        value_name = "FILE",
        required_unless_present = "random",
        conflicts_with = "random"
    )]
    files: Vec<PathBuf>,
    /// The engines to run [default: all, csp-dumb on up to 12 cells, and the counter; none with both --profile and --against]
    #[arg(long, alias = "engine", value_name = "A,B", value_delimiter = ',', value_parser = Engine::parser())]
    engines: Option<Vec<Engine>>,
    /// Add your program. {} is the board's file; the flags of the rules and of each mode are appended
    #[arg(long, value_name = "CMD")]
    against: Vec<Program>,
    /// Make N small boards, and shrink the first on which anyone is wrong
    #[arg(long, value_name = "N")]
    random: Option<usize>,
    /// Go on past the first mistake, and report each kind once, shrunk
    #[arg(long, short, alias = "keep_going")]
    keep_going: bool,
    /// Also demand the format byte for byte, with answers in any order
    #[arg(long)]
    strict: bool,
    /// Check each board under all four rule sets
    #[arg(long = "all_rules", alias = "all-rules", conflicts_with_all = ["covers_board", "no_zigzag", "rules", "rule_sets"])]
    all_rules: bool,
    /// Ask for no list that is longer than this; 0 for none at all
    #[arg(long, value_name = "N", default_value_t = Check::DEFAULT_LIMIT)]
    limit: usize,
    /// How the results are printed
    #[arg(long, short, value_enum, default_value_t)]
    format: Reporting,
    #[command(flatten)]
    mode: Mode,
    #[command(flatten)]
    assignment: AssignmentOptions,
}

/// A cross-check that is ready to run.
struct Session<'a> {
    options: &'a CrossCheck,
    shared: &'a Shared,
    check: Check<'a>,
    profile: Profile,
    solver: Solver,
    /// For the end of the run.
    advice: Mutex<BTreeSet<String>>,
}

impl CrossCheck {
    pub fn run(&self, shared: &Shared) -> Done {
        if !self.against.is_empty() {
            clear_up_on_signals();
        }
        let profile = self.profile(shared)?;
        let solver = shared
            .solver(1)
            .timeout(shared.timeout.unwrap_or(DEFAULT_TIMEOUT));
        let check = Check::new(solver.clone())
            .profile(profile.clone())
            .limit(self.limit)
            .keep_going(self.keep_going);
        let is_about_programs = self.assignment.profile.is_some() && !self.against.is_empty();
        let check = match &self.engines {
            Some(engines) => check.engines(engines),
            None if is_about_programs => check.engines(&[]),
            None => check,
        };
        let check = self.against.iter().cloned().fold(check, Check::against);
        let puzzles = Puzzles::read_and_keep(&self.files, shared);
        let share = shared.share(self.random.unwrap_or(puzzles.len()));
        let check = check.starting_at(share.start);
        let session = Session {
            options: self,
            shared,
            check,
            profile,
            solver,
            advice: Mutex::default(),
        };
        let done = session.run(&puzzles, share);
        let advice = session
            .advice
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        for line in advice {
            note(&format!("flowsat: note: {line}"));
        }
        done
    }

    fn profile(&self, shared: &Shared) -> Result<Profile, Failure> {
        let mut profile = self.assignment.stated(shared).profile();
        if let Some(named) = self.mode.modes() {
            profile.modes =
                itertools::chain(named, self.assignment.modes.clone().unwrap_or_default())
                    .unique()
                    .collect();
        }
        if self.all_rules {
            (profile.rule_sets, profile.follows_boards) = (Rules::ALL.to_vec(), false);
        }
        let has_no_kinds = self.assignment.kinds.is_none() && self.assignment.profile.is_none();
        if has_no_kinds && (self.against.is_empty() || self.random.is_none()) {
            profile.features = Feature::ALL.to_vec();
        }
        (profile.color, profile.strict) = (self.mode.one_color.clone(), self.strict);
        checked(profile)
    }
}

impl Session<'_> {
    fn run(&self, puzzles: &Puzzles, share: Range<usize>) -> Done {
        let count = share.len();
        if self.options.random.is_some() {
            return self.survey(
                count,
                |index| format!("random board {}", index + 1),
                || self.check.run_random(count, &self.profile.features),
            );
        }
        if !self.options.keep_going {
            return self.board_by_board(puzzles);
        }
        let inputs: Vec<_> = share
            .map(|index| self.input_file(puzzles, index))
            .try_collect()?;
        self.survey(
            count,
            |index| puzzles.name(index),
            || self.check.run_all(&inputs),
        )
    }

    fn is_json(&self) -> bool {
        self.options.format == Reporting::Json
    }

    fn input_file(&self, puzzles: &Puzzles, index: usize) -> Result<InputFile, Failure> {
        let input = puzzles.input_file(index, &self.profile, &self.solver.budget())?;
        let name = puzzles.name(index);
        color(input.board(), self.profile.color.as_deref())
            .map_err(|failure| failure.about(&name))?;
        note_misfit(&self.profile, &name, input.board(), &self.solver);
        Ok(input)
    }

    fn explain(
        &self,
        (board, rules): (&Board, Rules),
        contestant: &Contestant,
        question: Question,
        outcome: &Outcome,
    ) -> String {
        let asked = self.asked_for(board, question);
        let budget = self.shared.shared_step(self.shared.timeout);
        let faults = outcome.describe(board, FINDINGS_SHOWN, &budget);
        if matches!(contestant, Contestant::Outsider(_)) {
            let mut advice = self.advice.lock().unwrap_or_else(PoisonError::into_inner);
            advice.extend(self.advice_on((board, rules), outcome));
        }
        format!("\n{contestant}{asked}:\n{faults}")
    }

    /// Where the fault may lie with a default, which a first-time user has not thought about.
    fn advice_on(
        &self,
        (board, rules): (&Board, Rules),
        outcome: &Outcome,
    ) -> impl Iterator<Item = String> {
        let stated = &self.options.assignment;
        let findings = match outcome {
            Outcome::Differs(findings) => &findings[..],
            _ => &[],
        };
        let may_take_no_flags = !self.profile.no_flags
            && stated.modes.is_none()
            && (findings.contains(&Finding::NoClosingLine) || matches!(outcome, Outcome::Fails(_)));
        let may_know_no_bridges = self.options.random.is_some()
            && stated.kinds.is_none()
            && board.cells().any(|cell| board.tile(cell) == Tile::Bridge);
        let may_have_other_rules = rules == Rules::NUMBERLINK
            && self.profile.follows_boards
            && self.profile.no_flags
            && findings
                .iter()
                .any(|finding| matches!(finding, Finding::Missing { .. }));
        let no_rule = format!("no rule is in force, so cells may stay empty; {FLOW_FREE_ADVICE}");
        [
            (
                may_take_no_flags,
                "if your program takes no flags and prints one solution, give --no-flags",
            ),
            (
                may_know_no_bridges,
                "'#' is a bridge; if your program knows none, give --kinds plain",
            ),
            (may_have_other_rules, &no_rule),
        ]
        .map(|(applies, text)| (applies && stated.profile.is_none()).then(|| text.to_owned()))
        .into_iter()
        .flatten()
    }

    /// What each contestant that is wrong got wrong first.
    fn details(&self, board: &Board, comparison: &Comparison) -> String {
        comparison
            .trials
            .iter()
            .filter(|trial| trial.outcome.is_wrong())
            .dedup_by(|one, other| one.contestant == other.contestant)
            .map(|trial| {
                self.explain(
                    (board, comparison.rules),
                    &trial.contestant,
                    trial.question,
                    &trial.outcome,
                )
            })
            .collect()
    }

    /// Names the question, unless it is the first that is put.
    fn asked_for(&self, board: &Board, question: Question) -> String {
        match question {
            Question::OneSolution if self.options.limit > 0 && self.profile.modes.len() > 1 => {
                ", asked for one solution".to_owned()
            }
            Question::OneSolution | Question::AllSolutions => String::new(),
            _ => format!(
                ", with {}",
                question.flags(board, Rules::default()).join(" ")
            ),
        }
    }
}
