//! `flowsat export`.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use flowsat::explain::Hint;
use flowsat::export::Reduction as Exported;
use flowsat::puzzle::Play;
use flowsat::{Board, Budget, Export as Kind, ExportError, Formula, Solution, Solver};
use itertools::Itertools;

use crate::args::{Reduction, Shared, Target};
use crate::batch::{self, Page, Size};
use crate::input::{self, Puzzles, name_of};
use crate::output::{Destination, has_extension, is_pattern, make_folder, numbered};
use crate::status::{Done, Failure, Status};

/// Those in iCNF, unless `--cubes` says otherwise.
const CUBES: u32 = 64;

/// Extensions that promise a format which flowsat does not export.
const FOREIGN: [&str; 12] = [
    "aig", "fzn", "json", "lp", "mps", "mzn", "opb", "png", "qdimacs", "smt2", "svg", "wbo",
];

#[derive(Args)]
#[command(
    after_help = "By default the file is DIMACS and exact: its models are the solutions, one to one. If you need only a verdict, give --for deciding.\n\n\
    Examples:\n  flowsat export board.txt --for deciding --covers_board -o board.cnf\n  \
    flowsat export boards.txt -o 'board-{}.cnf'\n  flowsat export hard.txt --cubes 64 -o cubes"
)]
pub(crate) struct Export {
    /// Puzzle files; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write to a file; {} in it makes a file for each puzzle
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Leave out the solutions in this file, so that the formula asks for another. May be repeated
    #[arg(long, value_name = "ANSWER")]
    exclude: Vec<PathBuf>,
    /// Split the formula into at most N, to share out a count: in the folder that -o names or in one iCNF file
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    cubes: Option<u32>,
    /// List the two cells of each edge variable, in comments
    #[arg(long)]
    map: bool,
    #[command(flatten)]
    reduction: Reduction,
}

impl Export {
    pub fn run(mut self, shared: &Shared) -> Done {
        if let Some(path) = self
            .output
            .as_deref()
            .filter(|_| self.reduction.to.is_none())
        {
            let extension = path.extension().unwrap_or_default().to_string_lossy();
            self.reduction.to = Target::from_str(&extension, true)
                .ok()
                .filter(|&to| to != Target::Dimacs);
            if has_extension(path, &FOREIGN) {
                return Err(Failure::usage(format!(
                    "flowsat exports no .{extension}; use .cnf, .wcnf, .icnf, .dlx or .dlx2, or give --to"
                )));
            }
        }
        let (kind, puzzles) = (self.reduction.export()?, Puzzles::read(&self.files, shared));
        let is_icnf = self.reduction.to == Some(Target::Icnf);
        let folder_of_cubes = self.cubes.filter(|_| !is_icnf);
        if folder_of_cubes.is_some()
            && self
                .output
                .as_deref()
                .is_none_or(|path| has_extension(path, &["cnf"]))
        {
            return Err(Failure::usage(
                "--cubes needs a folder, as -o DIR, or --to icnf",
            ));
        } else if !matches!(kind, Kind::Dimacs(_))
            && (self.map || self.cubes.is_some() || !self.exclude.is_empty())
        {
            return Err(Failure::usage(
                "--exclude, --cubes and --map go with --to dimacs or icnf",
            ));
        } else if !self.exclude.is_empty() {
            puzzles.require_one("--exclude")?;
        } else if puzzles.len() > 1 && !self.output.as_deref().is_some_and(is_pattern) {
            return Err(Failure::usage(format!(
                "export takes one puzzle a file, but there are {}; number the files, as in -o 'board-{{}}.cnf'",
                puzzles.len()
            )));
        }
        let answers: Vec<_> = self
            .exclude
            .iter()
            .map(|path| input::bytes(path, shared))
            .try_collect()?;
        let inputs = [&self.files[..], &self.exclude[..]].concat();
        // Of one puzzle, a share is some of its cubes.
        let shares_cubes = folder_of_cubes.is_some() && puzzles.len() == 1;
        let size = if shares_cubes {
            Size::single(shared)
        } else {
            Size::side_by_side(puzzles.len(), shared)
        };
        let export = |page: &Page| {
            let solver = shared.solver(1);
            let budget = solver.budget();
            let board = &puzzles.board(page.index, &budget)?;
            let solver = &solver.within(&budget);
            let path = self
                .output
                .as_deref()
                .map(|path| numbered(path, page.index + 1));
            let named = |failure: Failure| {
                if puzzles.len() > 1 {
                    failure.about(puzzles.name(page.index))
                } else {
                    failure
                }
            };
            let Kind::Dimacs(form) = kind else {
                return write(path.as_deref(), &inputs, |out| {
                    solver.export(board, kind, out)
                })
                .map_err(named);
            };
            let mut formula = Formula::new(form);
            formula.map = self.map;
            for (path, answer) in self.exclude.iter().zip(&answers) {
                let solutions = solutions_in(answer, board, solver, &budget);
                formula
                    .excluded
                    .extend(solutions.map_err(|failure| failure.about(name_of(path)))?);
            }
            let split = |most: u32| {
                solver
                    .split(board, &formula, most as usize)
                    .map_err(|error| named(error.into()))
            };
            let Some((most, folder)) = folder_of_cubes.zip(path.as_deref()) else {
                let reduction = match is_icnf {
                    true => Exported::from(&split(self.cubes.unwrap_or(CUBES))?[..]),
                    false => Exported::from(&formula),
                };
                return write(path.as_deref(), &inputs, |out| {
                    solver.export(board, reduction, out)
                })
                .map_err(named);
            };
            let cubes = split(most)?;
            let share = if shares_cubes {
                shared.share(cubes.len())
            } else {
                0..cubes.len()
            };
            let count = share.len();
            write_cubes(solver, board, &cubes, share, folder).map_err(named)?;
            page.note(format!("wrote {count} cube(s) to {}", folder.display()));
            Ok(Status::Yes)
        };
        batch::run_plain(size, |page| page.with_enough_memory(|| export(page)))
    }
}

fn write(
    path: Option<&Path>,
    inputs: &[PathBuf],
    export: impl FnOnce(&mut Destination) -> Result<(), ExportError>,
) -> Done {
    let mut destination = path.map_or(Ok(Destination::Stdout), |path| {
        Destination::open_for(path, inputs)
    })?;
    match export(&mut destination) {
        Ok(()) => destination.commit().map(|()| Status::Yes),
        Err(error) => {
            destination.abandon();
            Err(error.into())
        }
    }
}

fn solutions_in(
    answers: &[u8],
    board: &Board,
    solver: &Solver,
    budget: &Budget,
) -> Result<Vec<Solution>, Failure> {
    let solution = |play: &Play| match solver.hint(board, play, None)? {
        Hint::Solved(solution) => Ok(solution),
        _ => Err(Failure::usage(
            "it is no solution under these rules; flowsat verify says why",
        )),
    };
    let solutions: Vec<Solution> = Play::read_all(board, answers, budget)?
        .iter()
        .map(solution)
        .try_collect()?;
    // Solutions that differ only in their edges look alike in a grid.
    if solutions.iter().all_unique() {
        Ok(solutions)
    } else {
        Err(Failure::usage(
            "two of its answers read as the same solution; a grid shows no edges, so give art or JSON",
        ))
    }
}

/// What an interrupted run or another share has written may be there, with its answers.
fn write_cubes(
    solver: &Solver,
    board: &Board,
    cubes: &[Formula],
    share: Range<usize>,
    folder: &Path,
) -> Result<(), Failure> {
    let width = cubes.len().to_string().len();
    let paths = (1..=cubes.len())
        .map(|number| folder.join(format!("cube-{number:0width$}.cnf")))
        .collect_vec();
    let entries = folder.read_dir().into_iter().flatten().flatten();
    for old in entries.map(|entry| entry.path()) {
        let is_foreign = if let Some(index) = paths.iter().position(|own| *own == old) {
            let mut own = Vec::new();
            solver.export(board, &cubes[index], &mut own)?;
            !fs::read(&old).is_ok_and(|old| old == own)
        } else if has_extension(&old, &["out"]) {
            // An old answer beside a new cube would be taken for its own.
            let cube = old.with_extension("");
            !(paths.contains(&cube) && cube.exists())
        } else {
            has_extension(&old, &["cnf"])
        };
        if is_foreign {
            return Err(Failure::usage(format!(
                "{} is there already, and is not of this split; cubes need a folder with no other .cnf or .out file",
                old.display()
            )));
        }
    }
    make_folder(folder)?;
    share
        .filter(|&index| !paths[index].exists())
        .try_for_each(|index| {
            write(Some(&paths[index]), &[], |out| {
                solver.export(board, &cubes[index], out)
            })
            .map(drop)
        })
}
