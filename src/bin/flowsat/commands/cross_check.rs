//! `flowsat cross-check`.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use clap::Args;
use flowsat::CrossCheck as Check;
use flowsat::{
    Board, Comparison, Contestant, Engine, Feature, Mistake, Outcome, Program, Reference, Rules,
    Solver, Survey, Tally,
};
use itertools::Itertools;

use super::verify::describe;
use crate::args::Shared;
use crate::batch;
use crate::batch::{Item, Size};
use crate::exit::clear_up_on_signals;
use crate::input::Puzzles;
use crate::output::print;
use crate::status::{Done, Failure, Status};
use crate::table::{Table, TableFormat};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const FINDINGS_SHOWN: usize = 8;

#[derive(Args)]
#[command(
    after_help = "Each solver has 10 seconds for a board, unless --timeout says otherwise.\n\n\
    Examples:\n  flowsat cross-check board.txt --engines sat,dlx\n  flowsat cross-check --random 200 --against 'python3 solver.py {}' --covers_board"
)]
pub(crate) struct CrossCheck {
    /// Puzzle files; - is standard input
    #[arg(
        value_name = "FILE",
        required_unless_present = "random",
        conflicts_with = "random"
    )]
    files: Vec<PathBuf>,
    /// The engines to run [default: all, csp-dumb on up to 12 cells, and the counter]
    #[arg(long, alias = "engine", value_name = "A,B", value_delimiter = ',')]
    engines: Option<Vec<Engine>>,
    /// Add your program. {} is the board's file; the rule flags and --all_solutions are appended
    #[arg(long, value_name = "CMD")]
    against: Vec<Program>,
    /// Make N small boards, and shrink the first on which anyone is wrong
    #[arg(long, value_name = "N")]
    random: Option<usize>,
    /// What random boards may have [default: everything; with --against, plain,bridges]
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "random")]
    kinds: Option<Vec<Feature>>,
    /// Check each board under all four rule sets
    #[arg(long = "all_rules", alias = "all-rules", conflicts_with_all = ["covers_board", "no_zigzag"])]
    all_rules: bool,
    /// Compare only verdicts where there are more solutions than this; 0 for always
    #[arg(long, value_name = "N", default_value_t = Check::DEFAULT_LIMIT)]
    limit: usize,
    /// Sets of solutions are compared anyway
    #[arg(long = "all_solutions", alias = "all-solutions", hide = true)]
    _all_solutions: bool,
}

impl CrossCheck {
    pub fn run(&self, shared: &Shared) -> Done {
        if !self.against.is_empty() {
            clear_up_on_signals();
        }
        let solver = shared
            .solver(1)
            .timeout(shared.timeout.unwrap_or(DEFAULT_TIMEOUT));
        let rule_sets = if self.all_rules {
            Rules::ALL
        } else {
            &[shared.rules()]
        };
        let check = Check::new(solver.clone())
            .rule_sets(rule_sets)
            .limit(self.limit);
        let check = self
            .engines
            .as_deref()
            .into_iter()
            .fold(check, Check::engines);
        let check = self.against.iter().cloned().fold(check, Check::against);
        match self.random {
            Some(count) => self.on_random_boards(count, &check, shared),
            None => self.on_files(&check, &solver, shared),
        }
    }

    fn on_random_boards(&self, count: usize, check: &Check, shared: &Shared) -> Done {
        let usual = if self.against.is_empty() {
            Feature::ALL
        } else {
            &[Feature::Plain, Feature::Bridges]
        };
        // As a batch of one, so that it shows its progress.
        batch::run_plain(Size::one_by_one(1, shared), |page| {
            let Survey {
                tallies, mistake, ..
            } = check.run_random(count, self.kinds.as_deref().unwrap_or(usual))?;
            let status_of = |(_, tally): &(_, Tally)| match (tally.wrong, tally.cut_off) {
                (0, 0) => Status::Yes,
                (0, _) => Status::Undecided,
                _ => Status::Disagreement,
            };
            let status = tallies.iter().map(status_of).max().unwrap_or(Status::Yes);
            page.push(Item::Text(tally_table(&tallies).into_bytes()));
            match mistake {
                Some(Mistake {
                    index,
                    contestant,
                    outcome,
                    board,
                    comparison,
                    ..
                }) => {
                    page.line(format_args!(
                        "\nOn random board {}, {contestant} {outcome}",
                        index + 1
                    ));
                    let title = if outcome.is_wrong() {
                        "The smallest board that shows it"
                    } else {
                        "The board"
                    };
                    page.line(format_args!(
                        "\n{title}:\n{}{}",
                        board.to_simplest_text(),
                        details(&board, &comparison, shared)
                    ));
                    page.line(format_args!(
                        "To repeat it:\n{}",
                        self.repeating(&board, comparison.rules, shared)
                    ));
                }
                None if status == Status::Yes => {
                    page.line(format_args!("\nNo disagreement on {count} boards"))
                }
                None => {}
            }
            Ok(status)
        })
    }

    /// A shell command that checks just this board.
    fn repeating(&self, board: &Board, rules: Rules, shared: &Shared) -> String {
        let mut words = vec![
            std::env::args_os()
                .next()
                .map_or("flowsat".to_owned(), |name| {
                    name.to_string_lossy().into_owned()
                }),
        ];
        words.extend(
            ["cross-check", "-"]
                .into_iter()
                .chain(rules.flags())
                .map(str::to_owned),
        );
        let mut option = |name: &str, value: Option<String>| {
            words.extend(value.into_iter().flat_map(|value| [name.to_owned(), value]))
        };
        option(
            "--engines",
            self.engines
                .as_ref()
                .map(|engines| engines.iter().join(",")),
        );
        option(
            "--limit",
            (self.limit != Check::DEFAULT_LIMIT).then(|| self.limit.to_string()),
        );
        option(
            "--timeout",
            shared
                .timeout
                .map(|timeout| timeout.as_secs_f64().to_string()),
        );
        option(
            "--seed",
            (shared.seed() != 0).then(|| shared.seed().to_string()),
        );
        for program in &self.against {
            let parts = program
                .words()
                .map(|word| word.to_string_lossy())
                .collect_vec();
            option(
                "--against",
                Some(shell_words(parts.iter().map(|part| &**part)).replace("'{}'", "{}")),
            );
        }
        format!(
            "printf '%s\\n' {} | {}",
            shell_words(board.to_simplest_text().lines()),
            shell_words(words.iter().map(String::as_str))
        )
    }

    fn on_files(&self, check: &Check, solver: &Solver, shared: &Shared) -> Done {
        let puzzles = Puzzles::read(&self.files, shared);
        let widest = (0..puzzles.len())
            .map(|index| puzzles.name(index).chars().count())
            .max()
            .unwrap_or(0);
        let solver_width = self
            .against
            .iter()
            .map(|program| program.to_string().chars().count())
            .fold(9, usize::max);
        let columns = vec![
            ("board", widest),
            (
                "rules",
                if self.all_rules {
                    22
                } else {
                    shared.rules().to_string().len()
                },
            ),
            ("solver", solver_width),
            ("compared", 18),
            ("result", 7),
        ];
        let table = Table {
            format: TableFormat::Markdown,
            columns,
        };
        print(&table.header())?;
        let explanations = Mutex::new(Vec::new());
        let status = batch::run_plain(Size::side_by_side(puzzles.len(), shared), |page| {
            let (board, name) = (
                puzzles.board(page.index, &solver.budget())?,
                puzzles.name(page.index),
            );
            let mut worst = Status::Yes;
            for comparison in check
                .run(&board)
                .map_err(|error| Failure::from(error).about(&name))?
            {
                let compared = match &comparison.reference {
                    Reference::Set(all) => format!("all {} solution(s)", all.len()),
                    Reference::Verdict(Some(_)) => "verdict only: solvable".to_owned(),
                    _ => "verdict only: unsolvable".to_owned(),
                };
                for (contestant, verdict) in &comparison.outcomes {
                    let cells = [
                        name.clone(),
                        comparison.rules.to_string(),
                        contestant.to_string(),
                        compared.clone(),
                        verdict.to_string(),
                    ];
                    page.push(Item::Text(table.row(&cells.map(Into::into)).into_bytes()));
                }
                worst = worst.max(status_of(&comparison));
                if status_of(&comparison) == Status::Disagreement {
                    let explanation = format!(
                        "\n{name}, rules {}:\n{}",
                        comparison.rules,
                        details(&board, &comparison, shared)
                    );
                    explanations
                        .lock()
                        .expect("no job panics with the lock")
                        .push((page.index, explanation));
                }
            }
            Ok(worst)
        })?;
        let explanations = explanations
            .into_inner()
            .expect("no job panics with the lock");
        explanations
            .into_iter()
            .sorted_by_key(|(index, _)| *index)
            .try_for_each(|(_, text)| print(&text))?;
        Ok(status)
    }
}

fn status_of(comparison: &Comparison) -> Status {
    let status = |(_, verdict): &(_, Outcome)| match verdict {
        Outcome::Agrees => Status::Yes,
        Outcome::CutOff(_) => Status::Undecided,
        _ => Status::Disagreement,
    };
    comparison
        .outcomes
        .iter()
        .map(status)
        .max()
        .unwrap_or(Status::Yes)
}

fn details(board: &Board, comparison: &Comparison, shared: &Shared) -> String {
    let budget = shared.shared_step(shared.timeout);
    let explain = |(contestant, verdict): &(Contestant, Outcome)| match verdict {
        Outcome::Differs(findings) => format!(
            "\n{contestant}:\n{}",
            describe(board, findings, FINDINGS_SHOWN, &budget)
        ),
        Outcome::Fails(why) => format!("\n{contestant}:\n{why}\n"),
        _ => String::new(),
    };
    comparison.outcomes.iter().map(explain).collect()
}

fn tally_table(tallies: &[(Contestant, Tally)]) -> String {
    let widest = tallies
        .iter()
        .map(|(contestant, _)| contestant.to_string().chars().count())
        .max()
        .unwrap_or(0);
    let columns = vec![
        ("solver", widest),
        ("sets agree", 0),
        ("only verdicts compared, agree", 0),
        ("cut off", 0),
        ("wrong", 0),
    ];
    let table = Table {
        format: TableFormat::Markdown,
        columns,
    };
    let row = |(name, tally): &(Contestant, Tally)| {
        table.row(&[
            name.to_string().into(),
            tally.sets.into(),
            tally.verdicts.into(),
            tally.cut_off.into(),
            tally.wrong.into(),
        ])
    };
    itertools::chain([table.header()], tallies.iter().map(row)).collect()
}

/// Joins words into a command that a shell splits back into them.
fn shell_words<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    shlex::Quoter::new()
        .allow_nul(true)
        .join(words)
        .unwrap_or_default()
}
