//! `flowsat family`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use clap::Args;
use flowsat::export::Effort;
use flowsat::external::Program;
use flowsat::generate::Multiplicity;
use flowsat::{Board, Formula, Solver};
use itertools::{Itertools, iproduct};

use crate::args::{Purpose, Shared};
use crate::batch::{self, Size};
use crate::exit::clear_up_on_signals;
use crate::kind::{Kind, size};
use crate::output::{Destination, make_folder, print};
use crate::status::{Done, Failure, Status};

/// What a solver of the user's own gets for each formula, unless `--timeout` says otherwise.
const SOLVER_TIME: Duration = Duration::from_secs(10);

#[derive(Args)]
#[command(
    after_help = "Half of the boards are proved to have one solution, and half none. The formulas are numbered from easy to hard, and manifest.csv describes them.\n\n\
    Examples:\n  flowsat family -o family\n  flowsat family --sizes 12,16,20 --count 5 --covers_board --no_zigzag --solver 'cadical -q' -o family"
)]
pub(crate) struct Family {
    /// A new or empty folder
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// The sizes of the boards
    #[arg(long, alias = "size", value_name = "WxH,...", value_delimiter = ',', default_value = "6,9,12,15,18", value_parser = size)]
    sizes: Vec<(u32, u32)>,
    /// The number of boards of each size and status
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    count: u32,
    /// What the formulas are for
    #[arg(long = "for", value_name = "PURPOSE", default_value = "deciding")]
    purpose: Purpose,
    /// Measure effort in this solver's seconds, up to --timeout or 10 [default: the clauses that varisat learns]
    #[arg(long, value_name = "CMD")]
    solver: Option<Program>,
    #[command(flatten)]
    kind: Kind,
}

struct Instance {
    board: Board,
    seed: u64,
    is_satisfiable: bool,
    effort: Effort,
}

/// A line of the manifest.
#[derive(serde::Serialize)]
struct Row {
    file: String,
    status: &'static str,
    seed: u64,
    size: String,
    colors: usize,
    rules: String,
    effort: String,
    unit: &'static str,
    cut_off: bool,
}

impl Family {
    pub fn run(&self, shared: &Shared) -> Done {
        shared.refuse_a_shard("family")?;
        if self.output == Path::new("-") {
            return Err(Failure::usage("a family is many files; give a folder"));
        } else if self
            .output
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_some())
        {
            return Err(
                Failure::usage("it is not empty; a family needs a folder of its own")
                    .about(self.output.display()),
            );
        }
        // `--timeout` is for the measuring, or the hardest boards would never be made.
        let maker = shared
            .solver(1)
            .rules(shared.rules().unwrap_or_default())
            .timeout(None);
        let mut formula = Formula::default();
        formula.form.deciding = self.purpose == Purpose::Deciding;
        let wanted = iproduct!(
            self.sizes.iter().unique(),
            [Multiplicity::One, Multiplicity::None],
            0..self.count
        )
        .collect_vec();
        for &size @ (width, height) in &self.sizes {
            maker
                .generate(&self.kind.request(size))
                .map_err(|error| Failure::usage(error).about(format!("{width}x{height}")))?;
        }
        // A timed solver has the machine to itself.
        let (judge, size) = match &self.solver {
            Some(program) => {
                clear_up_on_signals();
                let judge = maker.clone().sat_solver(program.clone());
                (
                    judge.timeout(shared.timeout.unwrap_or(SOLVER_TIME)),
                    Size::one_by_one(wanted.len(), shared),
                )
            }
            None => (
                maker.clone().timeout(shared.timeout),
                Size::side_by_side(wanted.len(), shared),
            ),
        };
        // A solver that cannot run should say so once.
        judge.effort(&"A.A".parse()?, &formula)?;
        make_folder(&self.output)?;
        let made = Mutex::new(Vec::new());
        let status = batch::run_plain(size, |page| {
            let (&(width, height), solutions, _) = wanted[page.index];
            let mut request = self.kind.request((width, height));
            request.solutions = solutions;
            let seed = shared
                .seed()
                .wrapping_mul(1_000_000)
                .wrapping_add(page.index as u64);
            let name = format!("{width}x{height} with seed {seed}");
            let mut series = maker
                .clone()
                .seed(seed)
                .generate(&request)
                .map_err(Failure::usage)?;
            let Some(puzzle) = series.next() else {
                return Ok(Status::Undecided);
            };
            let board = puzzle
                .map_err(|error| Failure::from(error).about(&name))?
                .board;
            let effort = judge
                .effort(&board, &formula)
                .map_err(|error| Failure::from(error).about(&name))?;
            let is_satisfiable = solutions == Multiplicity::One;
            if effort.is_satisfiable == Some(!is_satisfiable) {
                return Err(Failure::new(
                    Status::Disagreement,
                    "the solver's verdict is not the proved one",
                )
                .about(name));
            }
            made.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(Instance {
                    board,
                    seed,
                    is_satisfiable,
                    effort,
                });
            Ok(Status::Yes)
        })?;
        let mut made = made.into_inner().unwrap_or_else(PoisonError::into_inner);
        made.sort_by(|one, other| {
            let key = |instance: &Instance| {
                (
                    instance.effort.is_satisfiable.is_none(),
                    instance.effort.amount,
                    instance.seed,
                )
            };
            key(one)
                .partial_cmp(&key(other))
                .expect("an effort is a number")
        });
        // Small boards come out twice.
        let mut seen = HashSet::new();
        made.retain(|instance| seen.insert(instance.board.clone()));
        if !made.is_empty() {
            self.write(&made, &maker, &formula)?;
        }
        Ok(status)
    }

    /// The manifest comes last, so that it never names a file that is not there.
    fn write(&self, made: &[Instance], solver: &Solver, formula: &Formula) -> Result<(), Failure> {
        let mut manifest = csv::Writer::from_writer(Vec::new());
        let digits = made.len().to_string().len();
        for (
            number,
            Instance {
                board,
                seed,
                is_satisfiable,
                effort,
            },
        ) in (1..).zip(made)
        {
            let status = if *is_satisfiable { "sat" } else { "unsat" };
            let size = format!("{}x{}", board.width(), board.height());
            let name = format!("{number:0digits$}-{size}-{status}.cnf");
            let mut file = Destination::open(Some(&self.output.join(&name)))?;
            solver.export(board, formula, &mut file)?;
            file.commit()?;
            let (unit, decimals) = if self.solver.is_some() {
                ("seconds", 3)
            } else {
                ("learnt clauses", 0)
            };
            let row = Row {
                file: name,
                status,
                seed: *seed,
                size,
                colors: board.colors().len(),
                rules: board.rules().unwrap_or_default().to_string(),
                effort: format!("{:.decimals$}", effort.amount),
                unit,
                cut_off: effort.is_satisfiable.is_none(),
            };
            manifest.serialize(row).map_err(Failure::usage)?;
        }
        let words = std::env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().into_owned());
        let command = Program::new("flowsat", words.collect_vec()).quoted();
        let origin = format!("# flowsat {}\n{command}\n", env!("CARGO_PKG_VERSION"));
        Destination::write_whole(Some(&self.output.join("command.txt")), origin.as_bytes())?;
        let path = self.output.join("manifest.csv");
        Destination::write_whole(Some(&path), &manifest.into_inner().map_err(Failure::usage)?)?;
        print(&format!(
            "Wrote {} formula(s), and their manifest to {}\n",
            made.len(),
            path.display()
        ))
    }
}
