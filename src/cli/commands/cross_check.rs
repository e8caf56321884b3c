//! `flowsat cross-check`.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use clap::Args;
use fastrand::Rng;
use itertools::Itertools;

use super::verify::describe;
use crate::cli::args::{self, Shared, shell_words};
use crate::cli::batch::{self, Item};
use crate::cli::input::Puzzles;
use crate::cli::output::print;
use crate::cli::table::{Table, TableFormat};
use crate::cli::{Failure, Outcome, Status};
use crate::engine::Engine;
use crate::process::Program;
use crate::puzzle::{Board, Feature, Rules, random_board};
use crate::tasks::cross_check::{self, Comparison, Contestant, Outcome as Verdict, Reference, shrink};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const DEFAULT_LIMIT: usize = 10_000;
const FINDINGS_SHOWN: usize = 8;

#[derive(Args)]
#[command(after_help = "Each solver has 10 seconds for a board, unless --timeout says otherwise.\n\n\
    Examples:\n  flowsat cross-check board.txt --engines sat,dlx\n  flowsat cross-check --random 200 --against 'python3 solver.py {}' --covers_board")]
pub(in crate::cli) struct CrossCheck {
    /// Puzzle files; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "random", conflicts_with = "random")]
    files: Vec<PathBuf>,
    /// The engines to run [default: all, csp-dumb on up to 12 cells, and the counter]
    #[arg(long, alias = "engine", value_name = "A,B", value_delimiter = ',')]
    engines: Option<Vec<Engine>>,
    /// Add your program. {} is the board's file; the rule flags and --all_solutions are appended
    #[arg(long, value_name = "CMD", value_parser = args::program)]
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
    #[arg(long, value_name = "N", default_value_t = DEFAULT_LIMIT)]
    limit: usize,
    /// Sets of solutions are compared anyway
    #[arg(long = "all_solutions", alias = "all-solutions", hide = true)]
    _all_solutions: bool,
}

/// How one contestant fared over many boards.
#[derive(Default)]
struct Tally {
    sets: u64,
    verdicts: u64,
    cut_off: u64,
    wrong: u64,
}

impl CrossCheck {
    pub fn run(&self, shared: &Shared) -> Outcome {
        let mut solver = shared.solver(1).threads(1);
        solver.timeout.get_or_insert(DEFAULT_TIMEOUT);
        let check = |rules| {
            let mut solver = solver.clone();
            solver.rules = rules;
            cross_check::CrossCheck {
                solver,
                engines: self.engines.clone(),
                outsiders: self.against.clone(),
                most: self.limit,
            }
        };
        let checks = if self.all_rules { Rules::ALL.map(check).to_vec() } else { vec![check(shared.rules())] };
        match self.random {
            Some(count) => self.on_random_boards(count, &checks, shared),
            None => on_files(&Puzzles::read(&self.files, shared), &checks, shared),
        }
    }

    fn on_random_boards(&self, count: usize, checks: &[cross_check::CrossCheck], shared: &Shared) -> Outcome {
        let usual = if self.against.is_empty() { &Feature::ALL[..] } else { &[Feature::Plain, Feature::Bridges] };
        let features = self.kinds.as_deref().unwrap_or(usual);
        let first_seed = Rng::with_seed(shared.seed()).u64(..);
        let tallies = Mutex::new(Vec::<(Contestant, Tally)>::new());
        // Boards before the first failure are all checked, so it is the same on any number of threads.
        let (earliest, mistakes) = (AtomicUsize::new(usize::MAX), Mutex::new(Vec::new()));
        let status = batch::run_plain((count, shared.jobs()), |page| {
            let mut worst = Status::Yes;
            let board = random_board(&mut Rng::with_seed(first_seed.wrapping_add(page.index as u64)).fork(), features);
            for check in checks.iter().take_while(|_| page.index < earliest.load(Relaxed)) {
                let comparison = check.run(&board).inspect_err(|_| _ = earliest.fetch_min(page.index, Relaxed))?;
                worst = worst.max(status_of(&comparison));
                add_to_tallies(&mut tallies.lock().expect("no job panics with the lock"), &comparison);
                let has_hung = |(contestant, verdict): &(_, _)| {
                    matches!((contestant, verdict), (Contestant::Outsider(_), Verdict::CutOff(_)))
                };
                if let Some(mistake) =
                    comparison.outcomes.into_iter().find(|outcome| outcome.1.is_wrong() || has_hung(outcome))
                {
                    earliest.fetch_min(page.index, Relaxed);
                    mistakes.lock().expect("no job panics with the lock").push((
                        page.index,
                        board.clone(),
                        check,
                        mistake,
                    ));
                }
            }
            Ok(worst)
        })?;
        print(&tally_table(tallies.into_inner().expect("no job panics with the lock")))?;
        let mistakes = mistakes.into_inner().expect("no job panics with the lock");
        match mistakes.into_iter().min_by_key(|mistake| mistake.0) {
            Some((index, board, check, (contestant, verdict))) => {
                print(&format!("\nOn random board {}, {contestant} {}\n", index + 1, summary(&verdict)))?;
                // Each step of shrinking a hang would take the whole time limit.
                let is_wrong = verdict.is_wrong();
                let board = if is_wrong {
                    shrink(board, |smaller| check.reproduces(smaller, &contestant, &verdict))
                } else {
                    board
                };
                print(&format!(
                    "\n{}:\n{}",
                    if is_wrong { "The smallest board that shows it" } else { "The board" },
                    board.to_simplest_text()
                ))?;
                if is_wrong {
                    print(&details(&board, &check.run(&board)?))?;
                }
                print(&format!("\nTo repeat it:\n{}\n", self.repeating(&board, check, shared)))?;
            }
            None if status == Status::Yes => print(&format!("\nNo disagreement on {count} boards\n"))?,
            None => {}
        }
        Ok(status)
    }

    /// A shell command that checks just this board.
    fn repeating(&self, board: &Board, check: &cross_check::CrossCheck, shared: &Shared) -> String {
        let mut words =
            vec![std::env::args_os().next().map_or("flowsat".to_owned(), |name| name.to_string_lossy().into_owned())];
        words.extend(["cross-check", "-"].into_iter().chain(check.solver.rules.flags()).map(str::to_owned));
        let mut option = |name: &str, value: Option<String>| {
            words.extend(value.into_iter().flat_map(|value| [name.to_owned(), value]))
        };
        option("--engines", self.engines.as_ref().map(|engines| engines.iter().join(",")));
        option("--limit", (self.limit != DEFAULT_LIMIT).then(|| self.limit.to_string()));
        option("--timeout", shared.timeout.map(|timeout| timeout.as_secs_f64().to_string()));
        option("--seed", (shared.seed() != 0).then(|| shared.seed().to_string()));
        for program in &self.against {
            let parts =
                itertools::chain([&program.name], &program.arguments).map(|word| word.to_string_lossy()).collect_vec();
            option("--against", Some(shell_words(parts.iter().map(|part| &**part)).replace("'{}'", "{}")));
        }
        format!(
            "printf '%s\\n' {} | {}",
            shell_words(board.to_simplest_text().lines()),
            shell_words(words.iter().map(String::as_str))
        )
    }
}

fn on_files(puzzles: &Puzzles, checks: &[cross_check::CrossCheck], shared: &Shared) -> Outcome {
    let widest = (0..puzzles.len()).map(|index| puzzles.name(index).chars().count()).max().unwrap_or(0);
    let solver_width =
        checks[0].outsiders.iter().map(|program| program.to_string().chars().count()).fold(9, usize::max);
    let columns = vec![
        ("board", widest),
        ("rules", if checks.len() > 1 { 22 } else { checks[0].solver.rules.to_string().len() }),
        ("solver", solver_width),
        ("compared", 18),
        ("result", 7),
    ];
    let table = Table { format: TableFormat::Markdown, columns };
    print(&table.header())?;
    let explanations = Mutex::new(Vec::new());
    let status = batch::run_plain((puzzles.len(), shared.jobs()), |page| {
        let (board, name) = (puzzles.board(page.index)?, puzzles.name(page.index));
        let mut worst = Status::Yes;
        for check in checks {
            let comparison = check.run(&board).map_err(|error| Failure::from(error).about(&name))?;
            let compared = match &comparison.reference {
                Reference::Set(all) => format!("all {} solution(s)", all.len()),
                Reference::Verdict(found) => {
                    format!("verdict only: {}", if found.is_some() { "solvable" } else { "unsolvable" })
                }
            };
            for (contestant, verdict) in &comparison.outcomes {
                let cells = [
                    name.clone(),
                    check.solver.rules.to_string(),
                    contestant.to_string(),
                    compared.clone(),
                    summary(verdict),
                ];
                page.push(Item::Text(table.row(&cells.map(Into::into)).into_bytes()));
            }
            worst = worst.max(status_of(&comparison));
            if status_of(&comparison) == Status::Disagreement {
                let explanation = format!("\n{name}, rules {}:\n{}", check.solver.rules, details(&board, &comparison));
                explanations.lock().expect("no job panics with the lock").push((page.index, explanation));
            }
        }
        Ok(worst)
    })?;
    let explanations = explanations.into_inner().expect("no job panics with the lock");
    explanations.into_iter().sorted_by_key(|(index, _)| *index).try_for_each(|(_, text)| print(&text))?;
    Ok(status)
}

fn status_of(comparison: &Comparison) -> Status {
    let status = |(_, verdict): &(_, Verdict)| match verdict {
        Verdict::Agrees => Status::Yes,
        Verdict::CutOff(_) => Status::Undecided,
        Verdict::Differs(_) | Verdict::Fails(_) => Status::Disagreement,
    };
    comparison.outcomes.iter().map(status).max().unwrap_or(Status::Yes)
}

fn summary(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Agrees => "agrees".to_owned(),
        Verdict::CutOff(reason) => format!("is cut off: {reason}"),
        Verdict::Differs(findings) => format!("is wrong: {}", findings[0]),
        Verdict::Fails(why) => format!("is wrong: {why}"),
    }
}

fn details(board: &Board, comparison: &Comparison) -> String {
    let explain = |(contestant, verdict): &(Contestant, Verdict)| match verdict {
        Verdict::Differs(findings) => format!("\n{contestant}:\n{}", describe(board, findings, FINDINGS_SHOWN)),
        Verdict::Fails(why) => format!("\n{contestant}:\n{why}\n"),
        Verdict::Agrees | Verdict::CutOff(_) => String::new(),
    };
    comparison.outcomes.iter().map(explain).collect()
}

fn add_to_tallies(tallies: &mut Vec<(Contestant, Tally)>, comparison: &Comparison) {
    for (contestant, verdict) in &comparison.outcomes {
        let index = tallies.iter().position(|(known, _)| known == contestant).unwrap_or_else(|| {
            tallies.push((contestant.clone(), Tally::default()));
            tallies.len() - 1
        });
        let tally = &mut tallies[index].1;
        match (verdict, &comparison.reference) {
            (Verdict::Agrees, Reference::Set(_)) => tally.sets += 1,
            (Verdict::Agrees, Reference::Verdict(_)) => tally.verdicts += 1,
            (Verdict::CutOff(_), _) => tally.cut_off += 1,
            (Verdict::Differs(_) | Verdict::Fails(_), _) => tally.wrong += 1,
        }
    }
}

fn tally_table(tallies: Vec<(Contestant, Tally)>) -> String {
    let named = tallies
        .into_iter()
        .map(|(contestant, tally)| (matches!(contestant, Contestant::Outsider(_)), contestant.to_string(), tally));
    let rows = named.sorted_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1))).collect_vec();
    let widest = rows.iter().map(|row| row.1.chars().count()).max().unwrap_or(0);
    let columns =
        vec![("solver", widest), ("sets agree", 0), ("only verdicts compared, agree", 0), ("cut off", 0), ("wrong", 0)];
    let table = Table { format: TableFormat::Markdown, columns };
    let row = |(_, name, tally): (_, String, Tally)| {
        table.row(&[name.into(), tally.sets.into(), tally.verdicts.into(), tally.cut_off.into(), tally.wrong.into()])
    };
    itertools::chain([table.header()], rows.into_iter().map(row)).collect()
}
