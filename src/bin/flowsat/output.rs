//! Where output goes: standard output, or a file that appears only once it is whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use itertools::chain;
use tempfile::NamedTempFile;

use crate::exit::{clear_up_on_signals, leave_quietly, unfinished_files};
use crate::status::{Failure, Status};

pub(crate) enum Destination {
    Stdout,
    Staged(Staged),
    /// A device or a pipe, which must not be replaced.
    Direct(File),
    Numbered(Numbered),
}

/// A file for each puzzle of a batch.
pub(crate) struct Numbered {
    pattern: PathBuf,
    /// The puzzle whose turn it is, from 0, and its file once it has written anything.
    puzzle: usize,
    file: Option<Box<Destination>>,
}

impl Numbered {
    fn file(&mut self) -> Result<&mut Destination, Failure> {
        let file = match self.file.take() {
            Some(file) => file,
            None => {
                let path = numbered(&self.pattern, self.puzzle + 1);
                Box::new(Destination::open(Some(&path))?)
            }
        };
        Ok(self.file.insert(file))
    }

    pub fn start(&mut self, puzzle: usize) {
        self.puzzle = puzzle;
    }

    /// Keeps the puzzle's file if it has a verdict. One that says Not Decided replaces nothing.
    pub fn finish(&mut self, status: Status) -> Result<(), Failure> {
        let Some(file) = self.file.take() else {
            return Ok(());
        };
        if status <= Status::No || (status == Status::Undecided && !file.replaces_a_file()) {
            return file.commit();
        }
        file.abandon();
        Ok(())
    }
}

pub(crate) fn is_pattern(path: &Path) -> bool {
    path.to_str().is_some_and(|path| path.contains("{}"))
}

/// The path with `number` in place of each `{}`.
pub(crate) fn numbered(path: &Path, number: impl ToString) -> PathBuf {
    path.to_str().map_or_else(
        || path.to_owned(),
        |path| path.replace("{}", &number.to_string()).into(),
    )
}

/// A name that no file has, since nobody asked for one of this name to be replaced: `marks.partial.csv`, `marks.partial-2.csv` and so on.
pub(crate) fn unused_beside(path: &Path, word: &str) -> PathBuf {
    let extension = path.extension().unwrap_or_default().display();
    let words = chain(
        [word.to_owned()],
        (2..).map(|count| format!("{word}-{count}")),
    );
    words
        .map(|word| path.with_extension(format!("{word}.{extension}").trim_end_matches('.')))
        .find(|name| name.symlink_metadata().is_err())
        .unwrap_or_default()
}

/// A file that is written beside its place, and moved there at the end.
pub(crate) struct Staged {
    file: NamedTempFile,
    path: PathBuf,
    replaces_a_file: bool,
}

impl Destination {
    pub fn open(path: Option<&Path>) -> Result<Self, Failure> {
        let Some(path) = path.filter(|&path| path != Path::new("-")) else {
            return Ok(Self::Stdout);
        };
        let refused = [
            "jpg", "jpeg", "gif", "webp", "bmp", "pdf", "gz", "xz", "zip",
        ];
        if has_extension(path, &refused) {
            return Err(Failure::usage(format!(
                "cannot write {}: flowsat writes only text, SVG and PNG, and PDF with generate or convert --to pdf",
                path.display()
            )));
        }
        Self::open_file(path).map_err(|error| cannot_write(path, &error))
    }

    /// As `open_for`, for a file that may have this extension, such as that of a PDF.
    pub fn open_as(
        extension: &str,
        path: Option<&Path>,
        inputs: &[PathBuf],
    ) -> Result<Self, Failure> {
        protect_inputs(path, inputs)?;
        match path.filter(|path| has_extension(path, &[extension])) {
            Some(path) => Self::open_file(path).map_err(|error| cannot_write(path, &error)),
            None => Self::open(path),
        }
    }

    /// As `open`, refusing to write over one of `inputs`.
    pub fn open_for(path: &Path, inputs: &[PathBuf]) -> Result<Self, Failure> {
        protect_inputs(Some(path), inputs).and_then(|()| Self::open(Some(path)))
    }

    /// As `open_for`, for the text of a batch. With `{}` in the path, each puzzle has its own file.
    pub fn open_for_batch(
        path: Option<&Path>,
        puzzles: Range<usize>,
        inputs: &[PathBuf],
    ) -> Result<Self, Failure> {
        match path {
            Some(path) if is_pattern(path) => {
                protect_inputs_from_each(path, puzzles, inputs)?;
                Ok(Self::Numbered(Numbered {
                    pattern: path.to_owned(),
                    puzzle: 0,
                    file: None,
                }))
            }
            Some(path) => Self::open_for(path, inputs),
            None => Ok(Self::Stdout),
        }
    }

    fn open_file(path: &Path) -> io::Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|data| !data.is_file()) {
            return File::create(path).map(Self::Direct);
        }
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::metadata(folder)?;
        clear_up_on_signals();
        let mut unfinished = unfinished_files();
        // Made as any new file is, since a temporary one would be private to its owner.
        let file = tempfile::Builder::new()
            .prefix(".flowsat")
            .make_in(folder, |name| File::create_new(name))?;
        unfinished.push(file.path().to_owned());
        if let Some(data) = &existing {
            file.as_file().set_permissions(data.permissions())?;
        }
        Ok(Self::Staged(Staged {
            file,
            path,
            replaces_a_file: existing.is_some(),
        }))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Stdout) && io::IsTerminal::is_terminal(&io::stdout())
    }

    /// Until this is called, a file that was there before is untouched.
    pub fn commit(self) -> Result<(), Failure> {
        Self::commit_together([self])
    }

    pub fn commit_if(self, is_wanted: bool) -> Result<(), Failure> {
        if is_wanted {
            return self.commit();
        }
        if let Self::Staged(staged) = &self
            && !staged.replaces_a_file
        {
            let path = staged.path.display();
            note(&format!("flowsat: {path} is not written"));
        }
        self.abandon();
        Ok(())
    }

    /// For the output of a run that failed in part. It replaces no file, and goes beside any that is there.
    pub fn commit_part(mut self) -> Result<(), Failure> {
        if let Self::Staged(staged) = &mut self
            && staged.replaces_a_file
        {
            let partial = unused_beside(&staged.path, "partial");
            note(&format!(
                "flowsat: {} is left as it was; this run's output is in {}",
                staged.path.display(),
                partial.display()
            ));
            staged.path = partial;
        }
        self.commit()
    }

    /// No signal comes between one file and the next.
    pub fn commit_together<const N: usize>(mut all: [Self; N]) -> Result<(), Failure> {
        all.iter_mut().try_for_each(Self::flush)?;
        let mut unfinished = unfinished_files();
        for destination in all {
            if let Self::Staged(Staged { file, path, .. }) = destination {
                unfinished.retain(|name| name != file.path());
                file.persist(&path)
                    .map_err(|failure| cannot_write(&path, &failure.error))?;
            }
        }
        Ok(())
    }

    pub fn replaces_a_file(&self) -> bool {
        matches!(self, Self::Staged(staged) if staged.replaces_a_file)
    }

    /// Drops what was written, and says so if a file was there before.
    pub fn abandon(self) {
        if let Self::Staged(staged) = &self
            && staged.replaces_a_file
        {
            let path = staged.path.display();
            note(&format!("flowsat: {path} is left as it was"));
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
        let written = match self {
            Self::Stdout => io::stdout().write(bytes),
            Self::Staged(staged) => staged.file.as_file().write(bytes),
            Self::Direct(file) => file.write(bytes),
            Self::Numbered(files) => files
                .file()
                .map_err(|failure| io::Error::other(failure.message))?
                .write(bytes),
        };
        written.inspect_err(leave_if_unread)
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Self::Stdout = self {
            io::stdout().flush().inspect_err(leave_if_unread)
        } else {
            Ok(())
        }
    }
}

fn leave_if_unread(error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        leave_quietly();
    }
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| {
        extensions
            .iter()
            .any(|extension| own.eq_ignore_ascii_case(extension))
    })
}

pub(crate) fn make_folder(folder: &Path) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::usage(format!("cannot write {}: {error}", path.display()))
}

/// Refuses to write over a file that is being read.
pub(crate) fn protect_inputs(output: Option<&Path>, inputs: &[PathBuf]) -> Result<(), Failure> {
    let Some(target) = output
        .and_then(|path| fs::canonicalize(path).ok())
        .filter(|path| path.is_file())
    else {
        return Ok(());
    };
    match inputs
        .iter()
        .find(|input| fs::canonicalize(input).is_ok_and(|input| input == target))
    {
        Some(input) => Err(Failure::usage(format!(
            "{} is an input; write to another file",
            input.display()
        ))),
        None => Ok(()),
    }
}

/// The same for the files of all these puzzles, before any is written.
pub(crate) fn protect_inputs_from_each(
    pattern: &Path,
    mut puzzles: Range<usize>,
    inputs: &[PathBuf],
) -> Result<(), Failure> {
    puzzles.try_for_each(|index| protect_inputs(Some(&numbered(pattern, index + 1)), inputs))
}

pub(crate) fn print(text: &str) -> Result<(), Failure> {
    Destination::write_whole(None, text.as_bytes())
}

/// A line on standard error. If even that fails, there is nobody left to tell.
pub(crate) fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// With its line break.
pub(crate) fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string") + "\n"
}

/// The number of characters in the longest of `cells`.
pub(crate) fn widest(cells: impl IntoIterator<Item = impl ToString>) -> usize {
    let widths = cells
        .into_iter()
        .map(|cell| cell.to_string().chars().count());
    widths.max().unwrap_or(0)
}

/// A measurement, to three significant digits.
pub(crate) fn rounded(value: f64) -> serde_json::Value {
    format!("{value:.2e}")
        .parse::<f64>()
        .map_or(serde_json::Value::Null, serde_json::Value::from)
}
