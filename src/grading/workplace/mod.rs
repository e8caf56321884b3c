//! Where a program that may misbehave runs.
//!
//! Programs write under `run` in a scratch folder. Once it is sealed, `kept` holds what their own folder
//! is to be, out of their reach, and each run starts from a copy of that.

#[cfg_attr(not(target_os = "linux"), path = "no_confinement.rs")]
mod confinement;
#[cfg(target_os = "linux")]
mod toolchain;
pub(super) mod tree;
mod watch;

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::budget::{Budget, Undecided};
use crate::external::{Family, Finished, MARK, Program, Running, Scratch};
use crate::platform::{clock, threads};
use confinement::Cell;
use tree::{Links, Room, Tree};

pub(super) use confinement::Confinement;
pub(super) use watch::Allowance;

/// How often a program is started that the system refuses for the moment.
const STARTS: usize = 2000;

const RUN: &str = "run";
const WORK: &str = "run/work";
const HOME: &str = "run/home";
const BOARD: &str = "run/board.txt";

/// Dropping it kills whatever its programs left running, and removes its files.
pub(crate) struct Workplace {
    scratch: Scratch,
    /// Where programs start, if not in the current folder.
    folder: Option<PathBuf>,
    /// The folder that it stands in for, and the paths from there that lead to what the copy lacks.
    original: PathBuf,
    left_out: Vec<PathBuf>,
    cell: Option<Cell>,
    /// What is kept, and what `run` holds in a fresh copy.
    seal: Option<(Tree, RefCell<Tree>)>,
}

impl Workplace {
    /// Programs run in the current folder.
    pub fn here() -> io::Result<Self> {
        let scratch = Scratch::new()?;
        fs::create_dir_all(scratch.path(HOME))?;
        Ok(Self {
            scratch,
            folder: None,
            original: PathBuf::new(),
            left_out: Vec::new(),
            cell: None,
            seal: None,
        })
    }

    /// Programs run in a copy of the current folder, with links in place of its largest entries if it is large.
    pub fn like_here() -> io::Result<Self> {
        let (tree, left_out) = Tree::of_current_folder()?;
        let mut workplace = Self::copy_of(&tree, Links::Followed, Path::new(""), tree.root())?;
        for name in &left_out {
            tree::link(&tree.root().join(name), &workplace.folder().join(name))?;
        }
        workplace.left_out.extend(left_out);
        Ok(workplace)
    }

    /// Programs start at `start` in a copy of `tree`. A path that starts with `..` leads from `original`.
    pub fn copy_of(tree: &Tree, links: Links, start: &Path, original: &Path) -> io::Result<Self> {
        let mut workplace = Self::here()?;
        tree.copy_to(&workplace.scratch.path(WORK), links)?;
        workplace.folder = Some(workplace.scratch.path(WORK).join(start));
        (workplace.original, workplace.left_out) = (original.to_owned(), vec!["..".into()]);
        Ok(workplace)
    }

    /// From now on, programs can reach only the system, this place, and what `commands` name.
    pub fn confine(&mut self, confinement: &Confinement, commands: &[&Program]) -> io::Result<()> {
        let commands: Vec<_> = commands.iter().map(|one| self.at_home(one, &[])).collect();
        self.cell = Some(confinement.cell(&self.scratch.path(RUN), &commands)?);
        self.hand_over_all().map(drop)
    }

    pub fn is_confined(&self) -> bool {
        self.cell.is_some()
    }

    /// Makes what is here now the start of every later run.
    pub fn seal(&mut self) -> io::Result<()> {
        Family::kill_all(self.scratch.root());
        let kept = self.scratch.private_folder("kept")?.join("work");
        fs::rename(self.scratch.path(WORK), &kept)?;
        // A link in its place could lead anywhere.
        if kept.is_symlink() {
            return Err(io::Error::other("the build replaced its own folder"));
        }
        let kept = Tree::of(&kept, &mut { Room::SUBMISSION })?;
        let fresh = self.renew(&kept)?;
        self.seal = Some((kept, fresh.into()));
        Ok(())
    }

    /// Undoes what earlier runs did. Most do nothing, and looking is quicker than copying.
    pub fn refresh(&self) -> io::Result<()> {
        let Some((kept, fresh)) = &self.seal else {
            return Ok(());
        };
        let is_fresh = tree::remove(&self.scratch.path(BOARD))
            .and_then(|()| self.contents())
            .is_ok_and(|now| now.is_like(&fresh.borrow()));
        if !is_fresh {
            Family::kill_all(self.scratch.root());
            fresh.replace(self.renew(kept)?);
        }
        Ok(())
    }

    fn renew(&self, kept: &Tree) -> io::Result<Tree> {
        // `run` itself must stay, since the confinement holds on to it.
        crate::external::empty_folder(&self.scratch.path(RUN))?;
        fs::create_dir(self.scratch.path(HOME))?;
        kept.copy_to(&self.scratch.path(WORK), Links::Verbatim)?;
        self.hand_over_all()
    }

    fn contents(&self) -> io::Result<Tree> {
        Tree::of(&self.scratch.path(RUN), &mut { Room::SUBMISSION })
    }

    fn hand_over(&self, path: &Path) -> io::Result<()> {
        self.cell.iter().try_for_each(|cell| cell.hand_over(path))
    }

    fn hand_over_all(&self) -> io::Result<Tree> {
        let contents = self.contents()?;
        for (name, _) in contents.entries() {
            self.hand_over(&contents.root().join(name))?;
        }
        Ok(contents)
    }

    /// Where programs start.
    pub fn folder(&self) -> &Path {
        self.folder.as_deref().unwrap_or(Path::new("."))
    }

    /// What lies under that folder now.
    pub fn tree(&self) -> io::Result<Tree> {
        Tree::of(self.folder(), &mut { Room::SUBMISSION })
    }

    /// Leaves nothing at this name in the programs' folder.
    pub fn vacate(&self, name: &Path) -> io::Result<PathBuf> {
        let home = self.scratch.path(HOME);
        let folder = self.folder.as_ref().unwrap_or(&home);
        let made = tree::vacate(folder, name)?;
        made.iter().try_for_each(|made| self.hand_over(made))?;
        Ok(folder.join(name))
    }

    /// Writes a file with this name in the programs' folder, or without one, beside it.
    pub fn write(&self, name: Option<&Path>, contents: &[u8]) -> io::Result<PathBuf> {
        let path = name.map_or_else(|| Ok(self.scratch.path(BOARD)), |name| self.vacate(name))?;
        tree::create(&path)?.write_all(contents)?;
        self.hand_over(&path).map(|()| path)
    }

    /// Whether `path` is a file of this place's own. A link could lead to the suite, and a named pipe never end.
    pub fn holds(&self, path: &Path) -> bool {
        // Nobody may swap the file after it is looked at.
        Family::kill_all(self.scratch.root());
        path.canonicalize()
            .is_ok_and(|path| path.starts_with(self.scratch.path(RUN)) && path.is_file())
    }

    /// Up to `most` bytes and one more of what a program wrote, or none if `path` is no file of its own.
    pub fn read(&self, path: &Path, most: usize) -> Option<Vec<u8>> {
        let file = File::open(self.holds(path).then_some(path)?).ok()?;
        let mut bytes = Vec::new();
        file.take(most as u64 + 1).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// The program, with each path to what the copy lacks made to lead to the original. Those of `own` stay.
    pub fn at_home(&self, program: &Program, own: &[&Path]) -> Program {
        let anchored = |word: &OsString| {
            let path = Path::new(word);
            let (path, outside) = (
                path.strip_prefix(".").unwrap_or(path),
                self.original.join(word),
            );
            let is_lacking = self.left_out.iter().any(|name| path.starts_with(name))
                && (path.starts_with("..") || !self.folder().join(path).exists());
            if is_lacking && !own.contains(&path) && outside.exists() {
                outside.into()
            } else {
                word.clone()
            }
        };
        Program::new(
            anchored(&program.name),
            program.arguments.iter().map(anchored),
        )
    }

    /// An error of the kind `InvalidData` says that a file of the folder's own is no program.
    pub fn start(&self, program: &Program, input: Input) -> io::Result<Running> {
        let path = match &self.folder {
            Some(folder) if program.is_local() => folder.join(&program.name),
            _ => program.find()?,
        };
        let start = || {
            let mut command = Command::new(&path);
            command.args(&program.arguments).current_dir(self.folder());
            let (stdin, typed) = match input {
                Input::Empty => (Stdio::null(), None),
                Input::File(path) => (File::open(path)?.into(), None),
                Input::Typed(text) => (Stdio::piped(), Some(text)),
            };
            if let Some(cell) = &self.cell {
                cell.set_environment(&mut command, &self.scratch.path(HOME));
            }
            command.env(MARK, self.scratch.root()).stdin(stdin);
            let (started, mut spawn) = (clock::now(), || Running::spawn(&mut command));
            let mut child = match &self.cell {
                Some(cell) => cell.within(spawn)?,
                None => spawn(),
            }?;
            if let Some((mut stdin, text)) = child.stdin.take().zip(typed.map(str::to_owned)) {
                // It need not read what is typed.
                let _ = threads::detach(move || _ = stdin.write_all(text.as_bytes()));
            }
            Running::of(child, started, None)
        };
        let blamed = |error: io::Error| {
            let is_ours = matches!(
                error.kind(),
                ErrorKind::WouldBlock | ErrorKind::OutOfMemory | ErrorKind::Other
            );
            if program.is_local() && !is_ours {
                io::Error::new(ErrorKind::InvalidData, error)
            } else {
                error
            }
        };
        // A file just copied is busy while another thread forks, and others may have used up the processes.
        for _ in 1..STARTS {
            match start().map_err(|error| (error.kind(), error)) {
                Err((ErrorKind::ExecutableFileBusy | ErrorKind::WouldBlock, _)) => threads::pause(),
                started => return started.map_err(|(_, error)| blamed(error)),
            }
        }
        start()
    }

    /// Waits for the program's end, or stops it at a limit.
    pub fn finish(
        &self,
        running: Running,
        allowance: Allowance,
        budget: &Budget,
    ) -> Result<Finished, Undecided> {
        watch::finish(running, self.scratch.root(), allowance, budget)
    }
}

/// A program's standard input.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Empty,
    File(&'a Path),
    Typed(&'a str),
}

impl Drop for Workplace {
    fn drop(&mut self) {
        Family::kill_all(self.scratch.root());
    }
}
