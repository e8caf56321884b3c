//! What a class handed in, as a folder or an archive.

mod archive;
mod layout;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::workplace::tree::{self, Links, Room, Tree};
use crate::external::Scratch;
use crate::sorting::InOrder;
use layout::{Label, Layout};

/// How many archives may lie in one another.
const DEPTH: usize = 4;

const CLASS_ROOM: Room = Room {
    bytes: 16 << 30,
    files: 1_000_000,
};

/// A loose file of these kinds is somebody's work, though it may be one that cannot be run or unpacked.
const WORK: &str = "7z c cc cpp cs cxx go h hpp hs ipynb jar java js kt pl py rar rb rs sh ts";

/// The submissions in a folder or an archive, as Canvas, Moodle, Brightspace or Gradescope hand them out, or with
/// a folder, an archive or a source file for each student.
#[derive(Debug)]
#[non_exhaustive]
pub struct Class {
    /// In the order of their names, which all differ.
    pub submissions: Vec<Submission>,
    /// The names of the files that are nobody's.
    pub strays: Vec<String>,
}

/// What one student handed in.
#[derive(Clone, Debug)]
pub struct Submission {
    name: String,
    /// Folders, and files with the names that they are to have.
    parts: Vec<(PathBuf, String)>,
    /// Where they lie, if the class was an archive.
    _scratch: Option<Arc<Scratch>>,
}

/// A submission's files, with its archives unpacked.
pub(super) struct Unpacked {
    pub tree: Tree,
    /// Where it was handed in.
    pub original: PathBuf,
    _scratch: Option<Scratch>,
}

impl Class {
    /// Of a student's attempts, the last one that holds a program counts.
    ///
    /// # Errors
    /// If it cannot be read, or is an archive of more than 16 GiB.
    pub fn open(path: &Path) -> io::Result<Self> {
        let (mut folder, mut scratch) = (path.to_owned(), None);
        if !path.metadata()?.is_dir() {
            archive::stem(path)
                .ok_or_else(|| io::Error::other("it is no folder, zip or tar archive"))?;
            (folder, scratch) = unpacked(path)?;
        }
        // The class may be wrapped in folders, or be the one archive in its folder.
        let (mut inner, mut inner_scratch) = (folder.clone(), scratch.clone());
        while let [only] = &entries(&inner)?[..]
            && !has_labels(&inner)?
        {
            match (only.is_dir(), &inner_scratch, archive::stem(only)) {
                (true, ..) if !only.is_symlink() => inner = only.clone(),
                (false, None, Some(_)) => (inner, inner_scratch) = unpacked(only)?,
                _ => break,
            }
        }
        let is_packed = |path: &PathBuf| path.is_dir() || is_archive(path);
        let has_several = entries(&inner)?
            .iter()
            .filter(|path| is_packed(path))
            .count()
            > 1;
        if has_labels(&inner)? || (inner_scratch.is_some() && has_several) {
            (folder, scratch) = (inner, inner_scratch);
        }
        Self::of(&folder, scratch.as_ref())
    }

    fn of(folder: &Path, scratch: Option<&Arc<Scratch>>) -> io::Result<Self> {
        let (layout, mut strays) = (Layout::of(folder), Vec::new());
        let mut students: BTreeMap<_, Vec<(PathBuf, Label)>> = BTreeMap::new();
        for path in entries(folder)? {
            let (name, is_folder) = (name_of(&path), path.is_dir());
            let stem = archive::stem(&path).or(name
                .rsplit_once('.')
                .filter(|_| is_work(&path))
                .map(|(stem, _)| stem));
            let own = if is_folder { Some(&*name) } else { stem };
            match layout
                .label(&name, is_folder)
                .or_else(|| Some(Label::new(own?, "", &name)))
            {
                Some(label) => students
                    .entry((label.student.clone(), label.id.clone()))
                    .or_default()
                    .push((path, label)),
                None if name == layout::METADATA || name == "index.html" => {}
                None => strays.push(name),
            }
        }
        let namesakes = students
            .keys()
            .map(|(name, _)| name)
            .duplicates()
            .cloned()
            .collect_vec();
        let submission = |((student, id), parts): ((String, String), _)| Submission {
            name: if namesakes.contains(&student) && !id.is_empty() {
                format!("{student} ({id})")
            } else {
                student
            },
            parts: last_attempt(parts),
            _scratch: scratch.cloned(),
        };
        Ok(Self {
            submissions: students.into_iter().map(submission).collect(),
            strays,
        })
    }
}

fn unpacked(path: &Path) -> io::Result<(PathBuf, Option<Arc<Scratch>>)> {
    let scratch = Scratch::new()?;
    archive::unpack(path, &scratch.path("class"), &mut { CLASS_ROOM })?;
    Ok((scratch.path("class"), Some(Arc::new(scratch))))
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths: Vec<_> = folder
        .read_dir()?
        .map_ok(|entry| entry.path())
        .try_collect()?;
    let is_meant = |name: String| !name.starts_with('.') && !tree::is_litter(name.as_ref());
    Ok(paths
        .in_order()
        .filter(|path| is_meant(name_of(path)))
        .collect())
}

fn has_labels(folder: &Path) -> io::Result<bool> {
    let layout = Layout::of(folder);
    Ok(entries(folder)?
        .iter()
        .any(|path| layout.label(&name_of(path), path.is_dir()).is_some()))
}

pub(super) fn is_archive(path: &Path) -> bool {
    archive::stem(path).is_some()
}

fn is_work(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    is_archive(path)
        || WORK
            .split(' ')
            .any(|kind| extension.eq_ignore_ascii_case(kind))
}

fn last_attempt(mut parts: Vec<(PathBuf, Label)>) -> Vec<(PathBuf, String)> {
    let holds_work = |path: &Path| {
        is_work(path)
            || Tree::of(path, &mut { Room::SUBMISSION }).is_ok_and(|tree| tree.files().any(is_work))
    };
    if !parts.iter().map(|(_, label)| label.time).all_equal() {
        let last = parts
            .iter()
            .map(|(path, label)| (holds_work(path), label.time))
            .max();
        parts.retain(|(_, label)| last.is_some_and(|(_, time)| time == label.time));
    }
    let first_name = |label: &Label| {
        let is_renamed = !label.id.is_empty();
        layout::first_name(&label.file)
            .filter(|_| is_renamed)
            .unwrap_or(label.file.clone())
    };
    let clashes = parts
        .iter()
        .map(|(_, label)| first_name(label))
        .duplicates()
        .collect_vec();
    let named = |(path, label): (PathBuf, Label)| {
        let name = Some(first_name(&label))
            .filter(|name| !clashes.contains(name))
            .unwrap_or(label.file);
        let name = Some(name).filter(|name| Path::new(name).file_name().is_some());
        (path.clone(), name.unwrap_or_else(|| name_of(&path)))
    };
    parts.into_iter().map(named).collect()
}

impl Submission {
    /// The one in this folder, archive or file.
    pub fn at(path: &Path) -> Self {
        // Many students' files have one name.
        let whole = path.canonicalize().unwrap_or_default();
        let folder = whole
            .parent()
            .and_then(Path::file_name)
            .filter(|_| path.is_file());
        Self {
            name: folder.map_or(String::new(), |folder| format!("{}/", folder.display()))
                + &name_of(path),
            parts: vec![(path.to_owned(), name_of(path))],
            _scratch: None,
        }
    }

    /// The student's, as far as the files tell it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// An error of the kind `QuotaExceeded` or `InvalidData` is about the submission itself.
    pub(super) fn unpack(&self) -> io::Result<Unpacked> {
        let original = self.parts[0].0.clone();
        if self.parts.len() == 1 && original.is_dir() {
            let tree = Tree::of(&original, &mut { Room::SUBMISSION })?;
            if !tree.files().any(is_archive) {
                return Ok(Unpacked {
                    tree,
                    original,
                    _scratch: None,
                });
            }
        }
        let (scratch, mut room) = (Scratch::new()?, Room::SUBMISSION);
        let root = scratch.private_folder("files")?;
        for (path, name) in &self.parts {
            if path.is_dir() {
                Tree::of(path, &mut room)?.copy_to(&root, Links::Inward)?;
            } else {
                room.take(path.metadata()?.len())?;
                tree::copy_file(path, &root.join(name))?;
            }
        }
        let (mut tree, mut seen, mut damage) = (
            Tree::of(&root, &mut { Room::SUBMISSION })?,
            BTreeSet::new(),
            None,
        );
        for _ in 0..DEPTH {
            for name in tree
                .files()
                .filter(|&name| is_archive(name) && seen.insert(name.to_owned()))
            {
                let (path, stem) = (root.join(name), archive::stem(name).unwrap_or_default());
                let mut folders =
                    (0..).map(|count| path.with_file_name(stem.to_owned() + &"_".repeat(count)));
                let folder = folders
                    .find(|folder| folder.starts_with(&root) && folder.symlink_metadata().is_err())
                    .unwrap_or_default();
                if let Err(error) = archive::unpack(&path, &folder, &mut room) {
                    if matches!(
                        error.kind(),
                        ErrorKind::QuotaExceeded | ErrorKind::StorageFull
                    ) {
                        return Err(error);
                    }
                    tree::remove(&folder)?;
                    damage = Some(format!("cannot unpack {}: {error}", name.display()));
                }
            }
            tree = Tree::of(&root, &mut { Room::SUBMISSION })?;
        }
        match damage.filter(|_| !tree.files().any(|name| is_work(name) && !is_archive(name))) {
            Some(why) => Err(io::Error::new(ErrorKind::InvalidData, why)),
            None => Ok(Unpacked {
                tree,
                original,
                _scratch: Some(scratch),
            }),
        }
    }
}
