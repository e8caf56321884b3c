//! The puzzles and other files that the arguments name.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::args::Shared;
use super::status::Failure;
use crate::puzzle::Board;
use crate::read::{self, Collection, MAX_BYTES};

pub(super) fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// The contents of a file, or of standard input for `-`. A puzz.link URL is its own contents.
pub(super) fn bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    if let Some(url) = path.to_str().filter(|text| read::is_url(text) && !path.exists()) {
        return Ok(url.into());
    }
    let load = || -> io::Result<Vec<u8>> {
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::with_capacity(path.metadata().map_or(0, |data| data.len().min(1 << 24)) as usize + 1);
        source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    load().map_err(|error| Failure::usage(format!("cannot read {}: {error}", name_of(path))))
}

pub(super) fn text(path: &Path) -> Result<String, Failure> {
    let bytes = bytes(path)?;
    read::decode(&bytes).map(Into::into).map_err(|error| Failure::usage(error).about(name_of(path)))
}

struct Source {
    name: String,
    puzzles: Result<Collection, Failure>,
    /// The number of puzzles in the sources before it.
    first: usize,
}

/// Every puzzle of a run, in order. A file that cannot be read counts as one bad puzzle.
pub(super) struct Puzzles {
    sources: Vec<Source>,
    count: usize,
}

impl Puzzles {
    pub fn read(paths: &[PathBuf], shared: &Shared) -> Self {
        Self::of(paths.iter().map(|path| (name_of(path), bytes(path))), shared)
    }

    pub fn of(files: impl Iterator<Item = (String, Result<Vec<u8>, Failure>)>, shared: &Shared) -> Self {
        let mut all = Self { sources: Vec::new(), count: 0 };
        for (name, bytes) in files {
            let puzzles = bytes.and_then(|bytes| {
                Collection::read(&bytes, shared.from).map_err(|error| Failure::usage(error).about(&name))
            });
            let first = all.count;
            all.count += puzzles.as_ref().map_or(1, Collection::len);
            all.sources.push(Source { name, puzzles, first });
        }
        all
    }

    pub fn len(&self) -> usize {
        self.count
    }

    fn source(&self, index: usize) -> &Source {
        &self.sources[self.sources.partition_point(|source| source.first <= index) - 1]
    }

    pub fn board(&self, index: usize) -> Result<Board, Failure> {
        let source = self.source(index);
        let collection = source.puzzles.as_ref().map_err(Clone::clone)?;
        collection.board(index - source.first).map_err(|error| Failure::usage(error).about(&source.name))
    }

    /// The file's name, and the puzzle's number in it if it holds several.
    pub fn name(&self, index: usize) -> String {
        let source = self.source(index);
        match &source.puzzles {
            Ok(collection) if collection.len() > 1 => format!("{}#{}", source.name, index - source.first + 1),
            _ => source.name.clone(),
        }
    }

    /// The board, for what works on one at a time.
    pub fn only(&self, what: &str) -> Result<Board, Failure> {
        match self.count {
            1 => self.board(0),
            count => Err(Failure::usage(format!(
                "{what} takes one puzzle, but there are {count}; put it in a file of its own"
            ))),
        }
    }
}
