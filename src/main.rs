//! The `flowsat` program.

fn main() -> std::process::ExitCode {
    flowsat::cli::main()
}
