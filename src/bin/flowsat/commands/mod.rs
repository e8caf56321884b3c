//! One file for each command.

mod benchmark;
mod compare;
mod convert;
mod count;
mod cross_check;
mod decode;
mod explain;
mod export;
mod family;
mod generate;
mod grade;
mod hint;
mod repair;
mod repeats;
mod solve;
mod suite;
mod unique;
mod verify;

use clap::Subcommand;
use flowsat::solve::serve_as_helper;

use crate::args::Shared;
use crate::exit::{leave_quietly, owe_a_verdict};
use crate::output::{Destination, note};
use crate::status::{Done, Failure, Status};

pub(super) use solve::Solve;

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Count solutions exactly, without listing them
    Count(count::Count),
    /// Prove that there is exactly one solution, or show two
    Unique(unique::Unique),
    /// Reveal one path or one step, or check a partly played board
    Hint(hint::Hint),
    /// Solve by steps that a person can follow and rate the puzzle, or say why it has no solution
    Explain(explain::Explain),
    /// Edit a board so that it has exactly one solution
    Repair(repair::Repair),
    /// Make puzzles that have exactly one solution
    Generate(generate::Generate),
    /// Find puzzles that are the same when turned, mirrored or recoloured
    Repeats(repeats::Repeats),
    /// Check another program's output by the rules
    Verify(verify::Verify),
    /// Compare whole sets of solutions across engines and your own program
    #[command(alias = "cross_check")]
    CrossCheck(cross_check::CrossCheck),
    /// Write a test suite for an assignment
    Suite(suite::Suite),
    /// Mark programs on a test suite
    Grade(grade::Grade),
    /// Time engines and other programs side by side
    Compare(compare::Compare),
    /// Write a puzzle as DIMACS CNF or as an exact-cover matrix
    Export(export::Export),
    /// Turn another solver's answer to an export into paths
    Decode(decode::Decode),
    /// Write formulas of proved status, from easy to hard, as a benchmark
    Family(family::Family),
    /// Write puzzles in another format, or as a book
    Convert(convert::Convert),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, or that of one command
    Man { command: Option<String> },
    /// Runs dlx-rs for another flowsat, which can then stop it.
    #[command(hide = true)]
    DlxWorker,
}

impl Command {
    pub fn run(self, shared: &Shared, definition: fn() -> clap::Command) -> Done {
        if shared.stats && !matches!(self, Self::Count(_) | Self::Unique(_)) {
            note("flowsat: only solving, count and unique have --stats to print");
        }
        if matches!(
            self,
            Self::Unique(_) | Self::Verify(_) | Self::CrossCheck(_) | Self::Grade(_)
        ) {
            owe_a_verdict();
        }
        let mut text = Vec::new();
        match self {
            Self::Count(command) => return command.run(shared),
            Self::Unique(command) => return command.run(shared),
            Self::Hint(command) => return command.run(shared),
            Self::Explain(command) => return command.run(shared),
            Self::Repair(command) => return command.run(shared),
            Self::Generate(command) => return command.run(shared),
            Self::Verify(command) => return command.run(shared),
            Self::CrossCheck(command) => return command.run(shared),
            Self::Suite(command) => return command.run(shared),
            Self::Grade(command) => return command.run(shared),
            Self::Compare(command) => return command.run(shared),
            Self::Export(command) => return command.run(shared),
            Self::Decode(command) => return command.run(shared),
            Self::Family(command) => return command.run(shared),
            Self::Repeats(command) => return command.run(shared),
            Self::Convert(command) => return command.run(shared),
            Self::Completions { shell } => {
                clap_complete::generate(shell, &mut definition(), "flowsat", &mut text)
            }
            Self::Man { command } => {
                let mut page = definition();
                page.build();
                if let Some(name) = command {
                    let unknown = || {
                        Failure::usage(format!("there is no command {name:?}; see flowsat --help"))
                    };
                    page = page.find_subcommand(&name).ok_or_else(unknown)?.clone();
                }
                clap_mangen::Man::new(page).render(&mut text)?;
            }
            Self::DlxWorker => serve_as_helper(&mut Destination::Stdout, leave_quietly)?,
        }
        Destination::write_whole(None, &text).map(|()| Status::Yes)
    }
}
