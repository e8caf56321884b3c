//! Whether to colour the output.

use clap::ColorChoice;

use crate::output::Destination;

/// `auto` follows the common conventions: `NO_COLOR` first, then `CLICOLOR_FORCE`, then `CLICOLOR` and `TERM`.
pub(crate) fn wants_color(choice: ColorChoice, destination: &Destination) -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let equals = |name, wanted: &str| std::env::var_os(name).is_some_and(|value| value == wanted);
    let is_forced = || is_set("CLICOLOR_FORCE") && !equals("CLICOLOR_FORCE", "0");
    match choice {
        ColorChoice::Always => true,
        ColorChoice::Never => false,
        ColorChoice::Auto if is_set("NO_COLOR") || !matches!(destination, Destination::Stdout) => {
            false
        }
        ColorChoice::Auto => {
            is_forced()
                || (destination.is_terminal()
                    && !equals("CLICOLOR", "0")
                    && !equals("TERM", "dumb"))
        }
    }
}
