//! Tells whether an export is as it was written, without holding a second copy.

use std::io::{self, Write};

use crate::export::{ExportError, ExportedFile};
use crate::solve::{Run, SolveError};

impl Run<'_> {
    /// Whether `file` holds just what its export does, comments and spacing aside.
    pub(super) fn is_unedited(&self, file: &ExportedFile) -> Result<bool, SolveError> {
        let Some(contents) = &file.contents else {
            return Ok(true);
        };
        let mut comparison = WordComparison {
            expected: words(contents),
            line: Vec::new(),
        };
        match self.export(&file.reduction, &mut comparison) {
            Ok(()) => Ok(comparison.expected.next().is_none()),
            Err(ExportError::Io(_)) => Ok(false),
            Err(ExportError::Limit(error)) => Err(error),
        }
    }
}

fn words(export: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = export
        .split(|&byte| byte == b'\n')
        .filter(|line| !line.starts_with(b"c ") && !line.starts_with(b"|"));
    lines
        .flat_map(|line| line.split(u8::is_ascii_whitespace))
        .filter(|word| !word.is_empty())
}

/// A writer that fails at the first line whose words are not the next ones expected.
struct WordComparison<Words> {
    expected: Words,
    line: Vec<u8>,
}

impl<'a, Words: Iterator<Item = &'a [u8]>> Write for WordComparison<Words> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(part);
            if part.ends_with(b"\n") {
                if !words(&self.line).all(|word| self.expected.next() == Some(word)) {
                    return Err(io::ErrorKind::InvalidData.into());
                }
                self.line.clear();
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
