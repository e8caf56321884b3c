//! Where output goes: standard output, or a file that appears only once it is whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::status::Failure;
use crate::process;

pub(super) enum Destination {
    Stdout,
    /// Written beside its place, and moved there at the end.
    Staged {
        file: NamedTempFile,
        path: PathBuf,
    },
    /// A device or a pipe, which must not be replaced.
    Direct(File),
}

impl Destination {
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else { return Ok(Self::Stdout) };
        if has_extension(path, &["jpg", "jpeg", "gif", "webp", "bmp", "pdf", "gz", "xz", "zip"]) {
            return Err(Failure::usage(format!(
                "cannot write {}: flowsat writes only text, SVG and PNG",
                path.display()
            )));
        }
        Self::open_file(path).map_err(|error| cannot_write(path, &error))
    }

    fn open_file(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|data| !data.is_file()) {
            return File::create(path).map(Self::Direct);
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::metadata(folder)?;
        // Made as any new file is, since a temporary one would be private to its owner.
        let file = tempfile::Builder::new().prefix(".flowsat").make_in(folder, |name| File::create_new(name))?;
        existing.map_or(Ok(()), |data| file.as_file().set_permissions(data.permissions()))?;
        Ok(Self::Staged { file, path })
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Stdout) && io::IsTerminal::is_terminal(&io::stdout())
    }

    /// Until this is called, a file that was there before is untouched.
    pub fn commit(mut self) -> Result<(), Failure> {
        self.flush()?;
        match self {
            Self::Staged { file, path } => {
                file.persist(&path).map(drop).map_err(|error| cannot_write(&path, &error.error))
            }
            Self::Stdout | Self::Direct(_) => Ok(()),
        }
    }

    pub fn write_whole(path: Option<&Path>, bytes: &[u8]) -> Result<(), Failure> {
        let mut destination = Self::open(path)?;
        destination.write_all(bytes)?;
        destination.commit()
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Staged { file, .. } => file.write(bytes),
            Self::Direct(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Self::Stdout = self { io::stdout().flush() } else { Ok(()) }
    }
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::usage(format!("cannot write {}: {error}", path.display()))
}

/// Refuses to write over a file that is being read.
pub(super) fn protect_inputs(output: Option<&Path>, inputs: &[PathBuf]) -> Result<(), Failure> {
    let Some(target) = output.and_then(|path| fs::canonicalize(path).ok()).filter(|path| path.is_file()) else {
        return Ok(());
    };
    match inputs.iter().find(|input| fs::canonicalize(input).is_ok_and(|input| input == target)) {
        Some(input) => Err(Failure::usage(format!("{} is an input; write to another file", input.display()))),
        None => Ok(()),
    }
}

pub(super) fn print(text: &str) -> Result<(), Failure> {
    Destination::write_whole(None, text.as_bytes())
}

/// A line on standard error. If even that fails, there is nobody left to tell.
pub(super) fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// Ends the run because nobody reads the output any more.
pub(super) fn leave_quietly() {
    process::kill_all_and(|| std::process::exit(0));
}

/// Outside programs have process groups of their own, which Ctrl-C does not reach.
pub(super) fn stop_programs_on_signals() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
        static INSTALLED: std::sync::Once = std::sync::Once::new();
        INSTALLED.call_once(|| {
            let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM]) else {
                return;
            };
            std::thread::spawn(move || {
                for signal in signals.forever() {
                    process::kill_all_and(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
                }
            });
        });
    }
}
