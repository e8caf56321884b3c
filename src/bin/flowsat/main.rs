//! The `flowsat` program: the only code that prints. It uses the library as any other program would.

mod allocator;
mod args;
mod assignment;
mod batch;
mod book;
mod choice;
mod commands;
mod contents;
mod exit;
mod figure;
mod findings;
mod help;
mod input;
mod kind;
mod output;
mod printer;
mod progress;
mod proof;
mod puzzle_text;
mod section;
mod status;

use std::process::ExitCode;

use clap::{ArgAction, CommandFactory, FromArgMatches, Parser};

use crate::status::Failure;
use commands::Command;

const EXAMPLES: &str = "\
Examples:
  flowsat board.txt --covers_board                     Solve, filling the board
  flowsat board.txt --all_solutions                    List every solution
  flowsat board.txt -o board.png                       Solve, as a picture
  flowsat shot.png --overlay -o solved.png             Solve a screenshot, and draw on it
  flowsat explain board.txt --covers_board             Solve by steps, with reasons
  flowsat cross-check --random 200 --against './my {}' Test your own solver
  flowsat suite --profile bridges -o suite             Make tests for a class
  flowsat export board.txt --to dimacs -o board.cnf    Hand a board to a SAT solver
  flowsat generate --size 9x9 --covers_board --no_zigzag

A board is rows of '.' (empty), '#' (bridge) and two of each label, as in A.#.A
Exit status: 0 yes, 1 no, 2 bad input, 3 not decided, 4 disagreement or failed check.";

/// Solve, explain, count, check and generate Flow Free, Flow Free Bridges and Numberlink puzzles.
#[derive(Parser)]
#[command(name = "flowsat", version, after_help = EXAMPLES, subcommand_negates_reqs = true, arg_required_else_help = true)]
#[command(
    max_term_width = 110,
    disable_help_flag = true,
    disable_version_flag = true
)]
#[command(override_usage = "flowsat [OPTIONS] <FILE>...\n       flowsat <COMMAND> [OPTIONS] ...")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    solve: commands::Solve,
    #[command(flatten)]
    shared: args::Shared,
    /// Print help
    #[arg(long, short, action = ArgAction::HelpShort, global = true, help_heading = "Running")]
    help: Option<bool>,
    /// Print the version
    #[arg(long, short = 'V', action = ArgAction::Version, help_heading = "Running")]
    version: Option<bool>,
}

fn main() -> ExitCode {
    let matches = help::with_grouped_commands(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let result = match cli.command {
        None => cli.solve.run(&cli.shared),
        Some(_) if cli.solve != commands::Solve::default() => Err(Failure::usage(
            "put the command's name first, and its options after it",
        )),
        Some(command) => command.run(&cli.shared, Cli::command),
    };
    let status = result.unwrap_or_else(|failure| {
        output::note(&format!("flowsat: {}", failure.message));
        failure.status
    });
    ExitCode::from(status as u8)
}
