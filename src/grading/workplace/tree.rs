//! What a folder holds, and copies of it.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::sorting::InOrder;

/// An amount of files.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    pub bytes: u64,
    pub files: u64,
}

impl Room {
    pub const SUBMISSION: Self = Self {
        bytes: 1 << 30,
        files: 50_000,
    };

    /// What is copied of the current folder, which may be anything.
    const CURRENT_FOLDER: Self = Self {
        bytes: 256 << 20,
        files: 5000,
    };

    /// Counts one file against it.
    pub fn take(&mut self, bytes: u64) -> io::Result<()> {
        let full = |what| io::Error::new(ErrorKind::QuotaExceeded, what);
        self.files = (self.files.checked_sub(1)).ok_or_else(|| full("it holds too many files"))?;
        self.bytes = (self.bytes.checked_sub(bytes)).ok_or_else(|| full("it is too large"))?;
        Ok(())
    }
}

/// What becomes of symbolic links in a copy.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Links {
    /// They stay as they are, for a copy that takes the original's place.
    Verbatim,
    /// Those that lead inside the folder lead inside the copy. The others are left out.
    Inward,
    /// As `Inward`, but a file elsewhere is copied.
    Followed,
}

/// Whether an archiver or a tool left this, and not the author.
pub(crate) fn is_litter(path: &Path) -> bool {
    path.iter().filter_map(|part| part.to_str()).any(|part| {
        part.starts_with("._") || ["__MACOSX", ".DS_Store", "Thumbs.db", ".git"].contains(&part)
    })
}

/// The entries under a folder, each with its path from there: the shallowest first, and then by name.
pub(crate) struct Tree {
    root: PathBuf,
    entries: Vec<(PathBuf, Metadata)>,
}

impl Tree {
    pub fn of(root: &Path, room: &mut Room) -> io::Result<Self> {
        let mut tree = Self::empty(root)?;
        tree.add(tree.names_in(Path::new(""))?, room)?;
        Ok(tree)
    }

    /// As much of the current folder as is quick to copy, the smallest entries first, and the names of the rest.
    pub fn of_current_folder() -> io::Result<(Self, Vec<PathBuf>)> {
        let (mut tree, mut left_out) = (Self::empty(Path::new("."))?, Vec::new());
        let part = |name: PathBuf| {
            let (mut part, mut room) = (Self::empty(&tree.root)?, Room::CURRENT_FOLDER);
            let is_read = part.add(vec![name.clone()], &mut room).is_ok();
            io::Result::Ok((room.bytes, name, is_read.then_some(part.entries)))
        };
        let names = tree.names_in(Path::new(""))?.into_iter();
        let parts: Vec<_> = names.map(part).collect::<Result<_, _>>()?;
        let mut room = Room::CURRENT_FOLDER;
        for (_, name, entries) in parts.in_order_of(|part| part.0).rev() {
            let mut left = room;
            match entries {
                Some(entries)
                    if entries
                        .iter()
                        .all(|(_, data)| left.take(data.len()).is_ok()) =>
                {
                    tree.entries.extend(entries);
                    room = left;
                }
                _ => left_out.push(name),
            }
        }
        Ok((tree, left_out))
    }

    fn empty(root: &Path) -> io::Result<Self> {
        Ok(Self {
            root: root.canonicalize()?,
            entries: Vec::new(),
        })
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let names = fs::read_dir(self.root.join(folder))?;
        let names = names.map(|entry| Ok(folder.join(entry?.file_name())));
        let names: Vec<_> = names.collect::<io::Result<_>>()?;
        Ok(names.in_order().filter(|name| !is_litter(name)).collect())
    }

    fn add(&mut self, mut pending: Vec<PathBuf>, room: &mut Room) -> io::Result<()> {
        while !pending.is_empty() {
            for name in std::mem::take(&mut pending) {
                let data = self.root.join(&name).symlink_metadata()?;
                room.take(data.len())?;
                if data.is_dir() {
                    pending.extend(self.names_in(&name)?);
                }
                self.entries.push((name, data));
            }
        }
        Ok(())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn entries(&self) -> impl Iterator<Item = (&Path, &Metadata)> + Clone {
        self.entries.iter().map(|(name, data)| (&**name, data))
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> + Clone {
        let files = self.entries().filter(|(_, data)| data.is_file());
        files.map(|(name, _)| name)
    }

    /// The entries that `earlier` lacks, or has otherwise.
    pub fn changes_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = (&'a Path, &'a Metadata)> {
        let known: rustc_hash::FxHashMap<_, _> = earlier.entries().collect();
        // A folder's time changes with files that come and go.
        let state = |data: &Metadata| {
            let contents = (!data.is_dir()).then(|| (data.len(), data.modified().ok()));
            (data.file_type(), data.permissions(), contents)
        };
        self.entries()
            .filter(move |(name, data)| known.get(name).is_none_or(|old| state(old) != state(data)))
    }

    pub fn is_like(&self, earlier: &Self) -> bool {
        self.entries.len() == earlier.entries.len() && self.changes_since(earlier).next().is_none()
    }

    /// Copies it into `to`, which is made if need be. Devices and pipes are left out.
    pub fn copy_to(&self, to: &Path, links: Links) -> io::Result<()> {
        fs::create_dir_all(to)?;
        for (name, data) in self.entries() {
            let (source, copy) = (self.root.join(name), to.join(name));
            let copied = if data.is_dir() {
                fs::create_dir_all(copy)
            } else if data.is_file() {
                copy_file(&source, &copy)
            } else if data.is_symlink() {
                self.copy_link(name, &copy, links)
            } else {
                Ok(())
            };
            match copied {
                // In the current folder, files come and go, and some may be another user's.
                Err(error)
                    if links == Links::Followed
                        && matches!(
                            error.kind(),
                            ErrorKind::NotFound | ErrorKind::PermissionDenied
                        ) => {}
                copied => copied?,
            }
        }
        Ok(())
    }

    fn copy_link(&self, name: &Path, copy: &Path, links: Links) -> io::Result<()> {
        let source = self.root.join(name);
        if links == Links::Verbatim {
            return link(&fs::read_link(source)?, copy);
        }
        let Ok(target) = source.canonicalize() else {
            return Ok(());
        };
        match target.strip_prefix(&self.root) {
            Ok(inside) => {
                let up: PathBuf = name.iter().skip(1).map(|_| "..").collect();
                link(&Path::new(".").join(up).join(inside), copy)
            }
            Err(_) if links == Links::Followed && target.is_file() => copy_file(&target, copy),
            Err(_) => Ok(()),
        }
    }
}

/// The copy keeps the file's time, by which `make` and Python tell what is up to date, and its owner may write it.
pub(crate) fn copy_file(source: &Path, copy: &Path) -> io::Result<()> {
    let (mut source, mut copy) = (File::open(source)?, create(copy)?);
    let data = source.metadata()?;
    io::copy(&mut source, &mut copy)?;
    if is_executable(&data) {
        make_executable(&copy)?;
    }
    copy.set_modified(data.modified()?)
}

/// A new file in place of whatever is there, so that no link is followed.
pub(crate) fn create(path: &Path) -> io::Result<File> {
    remove(path).and_then(|()| File::create_new(path))
}

/// Leaves nothing at `root/name`, and no link on the way there, so that a file written at that
/// path is new and lies under `root`. Gives the folders that it had to make.
pub(super) fn vacate(root: &Path, name: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut path, mut made) = (root.to_owned(), Vec::new());
    for part in name.parent().into_iter().flatten() {
        path.push(part);
        if !path.symlink_metadata().is_ok_and(|data| data.is_dir()) {
            remove(&path)?;
            fs::create_dir(&path)?;
            made.push(path.clone());
        }
    }
    remove(&root.join(name)).map(|()| made)
}

pub(crate) fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(data) if data.is_dir() => crate::external::remove_folder(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

pub(crate) use system::{is_executable, link, make_executable};

#[cfg(unix)]
mod system {
    use std::fs::Permissions;
    use std::os::unix::fs::PermissionsExt;

    use super::{File, Metadata, Path, io};

    pub fn is_executable(data: &Metadata) -> bool {
        data.is_file() && data.permissions().mode() & 0o111 != 0
    }

    pub fn make_executable(file: &File) -> io::Result<()> {
        file.set_permissions(Permissions::from_mode(0o755))
    }

    pub fn link(target: &Path, name: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(target, name)
    }
}

/// Elsewhere any file may be a program, and a link takes privileges.
#[cfg(not(unix))]
mod system {
    use super::{File, Metadata, Path, io};

    pub fn is_executable(data: &Metadata) -> bool {
        data.is_file()
    }

    pub fn make_executable(_: &File) -> io::Result<()> {
        Ok(())
    }

    pub fn link(_: &Path, _: &Path) -> io::Result<()> {
        Ok(())
    }
}
