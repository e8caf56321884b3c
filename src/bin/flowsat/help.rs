//! The list of commands in `--help`, grouped by who uses them.

use std::fmt::Write;

const GROUPS: [(&str, &[&str]); 4] = [
    (
        "For players and setters",
        &[
            "explain", "hint", "unique", "count", "repair", "generate", "repeats", "convert",
        ],
    ),
    (
        "For students and teachers",
        &["verify", "cross-check", "suite", "grade", "compare"],
    ),
    (
        "For SAT and exact-cover solvers",
        &["export", "decode", "family"],
    ),
    ("For your shell", &["completions", "man"]),
];

/// clap has one heading for all commands, so they are hidden from it and listed here.
pub(crate) fn with_grouped_commands(program: clap::Command) -> clap::Command {
    let heading = *program.get_styles().get_header();
    let literal = *program.get_styles().get_literal();
    debug_assert!(
        {
            let shown = program
                .get_subcommands()
                .filter(|command| !command.is_hide_set())
                .map(clap::Command::get_name);
            itertools::equal(
                itertools::sorted(GROUPS.iter().flat_map(|group| group.1).copied()),
                itertools::sorted(shown),
            )
        },
        "every command is in one group"
    );
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n\n".to_owned();
    for (title, names) in GROUPS {
        let _ = writeln!(template, "{heading}{title}:{heading:#}");
        for name in names {
            let about = program
                .find_subcommand(name)
                .and_then(clap::Command::get_about);
            let about = about.map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:13}{literal:#}{about}");
        }
        template.push('\n');
    }
    let program = program.mut_subcommands(|command| command.hide(true));
    program.help_template(template + "{all-args}{after-help}")
}
