//! The puzzles and other files that the arguments name.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use flowsat::format::Transcript;
use flowsat::grading::InputFile;
use flowsat::{Board, Budget, Cell, Collection, Drawing, Profile, Undecided};

use crate::args::Shared;
use crate::output::note;
use crate::status::Failure;

/// The least that the room for a file grows by.
const BLOCK: u64 = 1 << 16;

pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".to_owned()
    } else {
        path.display().to_string()
    }
}

/// The contents of a file, or of standard input for `-`. A puzz.link URL is its own contents.
pub(crate) fn bytes(path: &Path, shared: &Shared) -> Result<Vec<u8>, Failure> {
    if let Some(url) = path
        .to_str()
        .filter(|text| Collection::is_url(text) && !path.exists())
    {
        return Ok(url.into());
    }
    let cannot_read = |error| Failure::usage(format!("cannot read {}: {error}", name_of(path)));
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(cannot_read)?)
    };
    // The time that another program takes to write into a pipe is not flowsat's.
    let budget = shared.shared_step(None);
    let mut source = source.take(Collection::MAX_BYTES as u64 + 1);
    let mut bytes = Vec::new();
    let mut room = path
        .metadata()
        .map_or(0, |data| data.len())
        .clamp(BLOCK, Collection::MAX_BYTES as u64)
        + 1;
    // Each growth is asked for first, and may be a copy.
    loop {
        let grown = budget.reserve(bytes.len() + room as usize).and_then(|()| {
            bytes
                .try_reserve_exact(room as usize)
                .map_err(|_| Undecided::Memory)
        });
        grown.map_err(|limit| Failure::from(limit).about(name_of(path)))?;
        let read = source.by_ref().take(room).read_to_end(&mut bytes);
        if (read.map_err(cannot_read)? as u64) < room {
            break;
        }
        room = (bytes.len() as u64 / 2).max(BLOCK);
    }
    Ok(bytes)
}

/// The paths of what `folder` holds, sorted.
pub(crate) fn paths_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut paths: Vec<_> = folder
        .read_dir()
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|error| Failure::usage(format!("cannot read {}: {error}", folder.display())))?;
    paths.sort();
    Ok(paths)
}

struct Source {
    name: String,
    puzzles: Result<Collection, Failure>,
    /// The number of puzzles in the sources before it.
    first: usize,
    /// The file itself, if it is the text of one puzzle and is to be kept.
    bytes: Option<Vec<u8>>,
}

/// Every puzzle of a run, in order. A file that cannot be read counts as one bad puzzle.
pub(crate) struct Puzzles {
    sources: Vec<Source>,
    count: usize,
    /// The notes that have been given, each of which is given once.
    noted: Mutex<HashSet<String>>,
}

impl Puzzles {
    pub fn read(paths: &[PathBuf], shared: &Shared) -> Self {
        let files = paths
            .iter()
            .map(|path| (name_of(path), bytes(path, shared)));
        Self::of(files, shared)
    }

    /// As `read`, keeping each file that holds one puzzle for [`input_file`](Self::input_file).
    pub fn read_and_keep(paths: &[PathBuf], shared: &Shared) -> Self {
        let files: Vec<_> = paths
            .iter()
            .map(|path| (name_of(path), bytes(path, shared)))
            .collect();
        let mut all = Self::of(files.iter().cloned(), shared);
        for (source, (_, bytes)) in all.sources.iter_mut().zip(files) {
            let holds_one = matches!(&source.puzzles, Ok(puzzles) if puzzles.len() == 1);
            source.bytes = bytes
                .ok()
                .filter(|bytes| holds_one && !Collection::is_picture(bytes));
        }
        all
    }

    pub fn input_file(
        &self,
        index: usize,
        profile: &Profile,
        budget: &Budget,
    ) -> Result<InputFile, Failure> {
        let board = self.board(index, budget)?;
        Ok(profile.input_file(&board, self.source(index).bytes.as_deref()))
    }

    pub fn of(
        files: impl IntoIterator<Item = (String, Result<Vec<u8>, Failure>)>,
        shared: &Shared,
    ) -> Self {
        let mut all = Self {
            sources: Vec::new(),
            count: 0,
            noted: Mutex::default(),
        };
        for (name, bytes) in files {
            let puzzles = bytes.and_then(|bytes| {
                let read = Collection::read(&bytes, shared.read_options()?);
                read.map_err(|error| Failure::from(error).about(&name))
            });
            let first = all.count;
            all.count += puzzles.as_ref().map_or(1, Collection::len);
            all.sources.push(Source {
                name,
                puzzles,
                first,
                bytes: None,
            });
        }
        all
    }

    pub fn len(&self) -> usize {
        self.count
    }

    fn source(&self, index: usize) -> &Source {
        &self.sources[self.sources.partition_point(|source| source.first <= index) - 1]
    }

    /// Gives the notes on it.
    pub fn board(&self, index: usize, budget: &Budget) -> Result<Board, Failure> {
        let board = self.peek(index, budget)?;
        board.notes().iter().for_each(|text| self.note(index, text));
        Ok(board)
    }

    pub fn peek(&self, index: usize, budget: &Budget) -> Result<Board, Failure> {
        let source = self.source(index);
        let collection = source.puzzles.as_ref().map_err(Clone::clone)?;
        collection
            .board(index - source.first, budget)
            .map_err(|error| Failure::from(error).about(&source.name))
    }

    /// Has `output` turn to the answer for the puzzle at `index`, of those before `end`.
    pub fn turn(&self, output: &mut Transcript, index: usize, end: usize, budget: &Budget) {
        let later = (index + 1..end)
            .take(64)
            .filter_map(|later| self.peek(later, budget).ok());
        output.turn_to(index + 1, later.take(2).collect());
    }

    pub fn note(&self, index: usize, text: &str) {
        let line = format!("flowsat: {}: note: {text}", self.source(index).name);
        if self
            .noted
            .lock()
            .is_ok_and(|mut noted| noted.insert(line.clone()))
        {
            note(&line);
        }
    }

    /// The edges that are drawn in the first file, if that is a picture.
    pub fn drawn(&self) -> &[[Cell; 2]] {
        self.source(0)
            .puzzles
            .as_ref()
            .map_or(&[], Collection::drawn)
    }

    pub fn overlay(
        &self,
        index: usize,
        drawing: &Drawing,
        budget: &Budget,
    ) -> Result<Vec<u8>, Failure> {
        if let Ok(file) = &self.source(index).puzzles
            && let Some(picture) = file.overlay(drawing, budget)
        {
            return Ok(picture?);
        }
        Err(Failure::usage(
            "--overlay draws on a screenshot, and this is text; use -o board.png alone",
        ))
    }

    /// The file's name, and the puzzle's number in it if it holds several.
    pub fn name(&self, index: usize) -> String {
        let source = self.source(index);
        match &source.puzzles {
            Ok(collection) if collection.len() > 1 => {
                format!("{}#{}", source.name, index - source.first + 1)
            }
            _ => source.name.clone(),
        }
    }

    /// Refuses several puzzles, for what works on one at a time.
    pub fn require_one(&self, what: &str) -> Result<(), Failure> {
        match self.count {
            1 => Ok(()),
            count => Err(Failure::usage(format!(
                "{what} takes one puzzle, but there are {count}; put it in a file of its own"
            ))),
        }
    }
}
