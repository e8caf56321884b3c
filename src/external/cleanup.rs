//! The processes and folders that must not outlive flowsat, however it ends.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock};
use std::{fs, io};

use tempfile::TempDir;

use super::family::Family;

struct Registry {
    /// The process group of each program that is running.
    groups: Vec<u32>,
    folders: Vec<PathBuf>,
}

/// Shared while a program starts, so that several can start at once, but none during the clearing up.
static STARTING: RwLock<()> = RwLock::new(());

/// Held while a folder is made, so that none is made during or after the clearing up.
static REGISTRY: Mutex<Registry> = Mutex::new(Registry {
    groups: Vec::new(),
    folders: Vec::new(),
});

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every program, removes every folder, and calls `exit` before another can be made.
pub(super) fn clear_and(exit: impl FnOnce()) {
    let _alone = STARTING.write();
    let mut registry = registry();
    registry.groups.drain(..).for_each(kill_group);
    for folder in registry.folders.drain(..) {
        Family::kill_all(&folder);
        let _ = remove_folder(&folder);
    }
    exit();
}

/// Starts `command` in a process group of its own.
pub(super) fn spawn(command: &mut std::process::Command) -> io::Result<std::process::Child> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let _starting = STARTING.read();
    command
        .spawn()
        .inspect(|child| registry().groups.push(child.id()))
}

/// Kills a group at most once, because its number may go to another afterwards.
pub(super) fn kill(id: u32) {
    registry()
        .groups
        .extract_if(.., |&mut other| other == id)
        .for_each(kill_group);
}

#[cfg(unix)]
fn kill_group(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // It fails only if the group is gone already.
    let _ = Pid::from_raw(id as i32).map(|group| kill_process_group(group, Signal::KILL));
}

#[cfg(not(unix))]
fn kill_group(id: u32) {
    let _ = std::process::Command::new("taskkill")
        .args(["/T", "/F", "/PID", &id.to_string()])
        .output();
}

/// Removes a folder, though a program has locked parts of it, or adds a file as it dies.
pub(crate) fn remove_folder(folder: &Path) -> io::Result<()> {
    fs::remove_dir_all(folder).or_else(|_| {
        let mut pending = vec![folder.to_owned()];
        while let Some(folder) = pending.pop() {
            make_private(&folder)?;
            let entries = fs::read_dir(folder)?.flatten();
            let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            pending.extend(folders.map(|entry| entry.path()));
        }
        fs::remove_dir_all(folder)
    })
}

/// As [`remove_folder`], for all that it holds.
pub(crate) fn empty_folder(folder: &Path) -> io::Result<()> {
    make_private(folder)?;
    fs::read_dir(folder)?.try_for_each(|entry| match entry? {
        entry if entry.file_type()?.is_dir() => remove_folder(&entry.path()),
        entry => fs::remove_file(entry.path()),
    })
}

/// Opens a folder to its owner, and closes it to all others.
fn make_private(folder: &Path) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    folder.metadata().map(drop)
}

/// A temporary folder, which only its owner can enter.
#[derive(Debug)]
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        if cfg!(target_family = "wasm") {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let mut registry = registry();
        let parent = std::env::temp_dir();
        let folder = parent
            .canonicalize()
            .and_then(|parent| {
                tempfile::Builder::new()
                    .prefix("flowsat")
                    .tempdir_in(parent)
            })
            .map_err(|error| {
                io::Error::other(format!(
                    "cannot make a folder in {}: {error}",
                    parent.display()
                ))
            })?;
        make_private(folder.path())?;
        registry.folders.push(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Makes a folder here, which stays private even if this one is opened.
    pub fn private_folder(&self, name: &str) -> io::Result<PathBuf> {
        let path = self.path(name);
        fs::create_dir(&path).and_then(|()| make_private(&path))?;
        Ok(path)
    }

    /// Writes a file here, and gives its path.
    pub fn write(&self, name: &str, contents: &[u8]) -> io::Result<PathBuf> {
        let path = self.path(name);
        fs::write(&path, contents).map(|()| path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Removed while it is still listed, since a signal could come between the two.
        let _ = remove_folder(self.0.path());
        registry().folders.retain(|folder| folder != self.0.path());
    }
}
