//! A command line.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::time::Duration;
use std::{fmt, io};

use itertools::Itertools;

use super::{Running, Scratch, cleanup};
use crate::budget::{Budget, Undecided};

/// Another program and its arguments, in which `{}` stands for a file. No shell ever sees them.
///
/// ```
/// let program: flowsat::external::Program = "python3 'my solver.py' {}".parse()?;
/// assert!(program.words().eq(["python3", "my solver.py", "{}"]));
/// # Ok::<(), flowsat::external::CommandError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub(crate) name: OsString,
    pub(crate) arguments: Vec<OsString>,
}

/// Why a text is not a command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// It has no words.
    #[error("the command is empty")]
    Empty,
    /// It ends inside a quote.
    #[error("a quote is not closed")]
    OpenQuote,
}

/// One run of a program that ended well.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// From its start to its exit.
    pub elapsed: Duration,
    /// Its peak memory, as the system reports it.
    pub peak_bytes: u64,
    /// Its standard output.
    pub output: Vec<u8>,
}

/// Why a program has no [`Timing`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// It could not be started.
    #[error(transparent)]
    CannotRun(#[from] io::Error),
    /// It failed, in the way described.
    #[error("failed ({0})")]
    Failed(String),
    /// It was stopped at a limit.
    #[error(transparent)]
    CutOff(#[from] Undecided),
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.words().map(OsStr::display).format(" "))
    }
}

/// Splits a command as a shell would, but gives nothing else in it a meaning. On Windows a
/// backslash is part of a path, and escapes nothing.
impl FromStr for Program {
    type Err = CommandError;

    fn from_str(text: &str) -> Result<Self, CommandError> {
        let words = if cfg!(windows) {
            split_keeping_backslashes(text)
        } else {
            shlex::split(text)
        };
        let mut words = words.ok_or(CommandError::OpenQuote)?.into_iter();
        Ok(Self::new(words.next().ok_or(CommandError::Empty)?, words))
    }
}

fn split_keeping_backslashes(text: &str) -> Option<Vec<String>> {
    // No argument can hold a NUL, so one can stand in for each backslash.
    let words = shlex::split(&text.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

impl Program {
    /// The program with this name or path, and these arguments.
    pub fn new(
        name: impl Into<OsString>,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
    ) -> Self {
        Self {
            name: name.into(),
            arguments: arguments.into_iter().map(Into::into).collect(),
        }
    }

    /// The name, and then the arguments.
    pub fn words(&self) -> impl Iterator<Item = &OsStr> {
        itertools::chain([&self.name], &self.arguments).map(OsString::as_os_str)
    }

    /// Runs the program once on a file that holds `input`: in place of `{}`, or else as its standard input.
    ///
    /// # Errors
    /// Unless it exits with 0, or with 1 and nothing on standard error, which means "no solution".
    pub fn time(&self, input: &[u8], budget: &Budget) -> Result<Timing, ProgramError> {
        let folder = Scratch::new()?;
        let finished = self
            .start_on(&folder.write("boards.txt", input)?)?
            .finish(budget)?;
        match finished.exit {
            Ok(exit)
                if exit.status.success() || (finished.code() == Some(1) && finished.is_quiet()) =>
            {
                Ok(Timing {
                    elapsed: exit.elapsed,
                    peak_bytes: exit.peak_bytes,
                    output: finished.output,
                })
            }
            _ => Err(ProgramError::Failed(finished.ending())),
        }
    }

    /// Kills every program that this library has started and removes their files, then calls
    /// `exit` before another can start. Call it from a thread that waits for signals: the
    /// programs have process groups of their own, which Ctrl-C does not reach.
    pub fn stop_all_and(exit: impl FnOnce()) {
        cleanup::clear_and(exit);
    }

    /// Whether it is named by a path from the folder in which it runs.
    pub(crate) fn is_local(&self) -> bool {
        let name = Path::new(&self.name);
        name.is_relative() && name.components().count() > 1
    }

    /// The file that would run from the current folder.
    ///
    /// # Errors
    /// If there is none.
    #[cfg(feature = "grading")]
    pub fn find(&self) -> io::Result<std::path::PathBuf> {
        let missing = |_| io::Error::new(io::ErrorKind::NotFound, "there is no such program");
        which::which(&self.name).map_err(missing)
    }

    /// Its words, and those of a script that it gives to a shell.
    pub(crate) fn all_words(&self) -> Vec<OsString> {
        let scripts = self
            .words()
            .tuple_windows()
            .filter(|&(option, _)| option == "-c");
        let scripts =
            scripts.filter_map(|(_, script)| shlex::split(&script.to_str()?.replace(';', " ")));
        let words = self.words().map(OsString::from);
        words.chain(scripts.flatten().map(OsString::from)).collect()
    }

    /// The command as it would be typed, so that parsing gives it back.
    pub fn quoted(&self) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "{}./_-+=:,@".contains(c);
        let quoted = |word: &OsStr| match word.to_string_lossy() {
            word if !word.is_empty() && word.chars().all(is_plain) => word.into_owned(),
            word => format!("'{}'", word.replace('\'', r#"'"'"'"#)),
        };
        self.words().map(quoted).join(" ")
    }

    pub(crate) fn mentions(&self, placeholder: &str) -> bool {
        self.arguments
            .iter()
            .any(|argument| argument.to_string_lossy().contains(placeholder))
    }

    /// Puts `path` wherever `placeholder` stands. It stays within its argument whatever it holds.
    pub(crate) fn replacing(&self, placeholder: &str, path: &Path) -> Self {
        let replace = |argument: &OsString| match argument.to_str() {
            Some(text) => text
                .split(placeholder)
                .map(OsString::from)
                .collect::<Vec<_>>()
                .join(path.as_os_str()),
            None => argument.clone(),
        };
        Self {
            name: self.name.clone(),
            arguments: self.arguments.iter().map(replace).collect(),
        }
    }

    /// Starts the program on `file`: in place of `{}`, or else as its standard input.
    pub(crate) fn start_on(&self, file: &Path) -> io::Result<Running> {
        let mut command = self.replacing("{}", file).command();
        if self.mentions("{}") {
            command.stdin(Stdio::null())
        } else {
            command.stdin(std::fs::File::open(file)?)
        };
        Running::start(command, None)
    }

    /// Starts the program and sends it `message`. Its input then stays open until it is dropped,
    /// so the program can tell when nobody is listening any more.
    pub(crate) fn start_with(&self, message: Vec<u8>) -> io::Result<Running> {
        let mut command = self.command();
        command.stdin(Stdio::piped());
        Running::start(command, Some(message))
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.name);
        command.args(&self.arguments);
        command
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_windows_command_keeps_its_backslashes() {
        let words =
            super::split_keeping_backslashes(r#"C:\bin\solve.exe "C:\My Files\" '\\host\a b' {}"#)
                .unwrap();
        assert_eq!(
            words,
            [r"C:\bin\solve.exe", r"C:\My Files\", r"\\host\a b", "{}"]
        );
    }
}
