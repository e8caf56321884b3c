//! Unpacks an archive into a new folder, and nowhere else.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use crate::grading::workplace::tree::{self, Room};

const ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];

/// The name without its ending, if it is an archive's.
pub(super) fn stem(path: &Path) -> Option<&str> {
    let name = path.file_name()?.to_str()?;
    ENDINGS.iter().find_map(|ending| {
        let (stem, own) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        own.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

/// Only files are unpacked. With no link among them, no path can lead out of `folder`.
pub(super) fn unpack(archive: &Path, folder: &Path, room: &mut Room) -> io::Result<()> {
    fs::create_dir(folder)?;
    let file = BufReader::new(File::open(archive)?);
    let extension = archive.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("zip") {
        let mut zip = zip::ZipArchive::new(file)?;
        for index in 0..zip.len() {
            let mut entry = zip.by_index(index)?;
            let (name, mode) = (name_of(&entry)?, entry.unix_mode().unwrap_or(0));
            if entry.is_file() {
                write(&mut entry, (&name, mode), folder, room)?;
            }
        }
        return Ok(());
    }
    let plain: Box<dyn Read> = if extension.eq_ignore_ascii_case("tar") {
        Box::new(file)
    } else {
        Box::new(flate2::bufread::MultiGzDecoder::new(file))
    };
    // Entries that are skipped take no room, but time.
    for entry in tar::Archive::new(plain.take(2 * room.bytes)).entries()? {
        let mut entry = entry?;
        let (name, mode) = (
            String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
            entry.header().mode()?,
        );
        if entry.header().entry_type().is_file() {
            write(&mut entry, (&name, mode), folder, room)?;
        }
    }
    Ok(())
}

/// Many archivers write UTF-8 and do not say so.
fn name_of(entry: &zip::read::ZipFile<impl Read>) -> io::Result<String> {
    std::str::from_utf8(entry.name_raw())
        .map_or_else(|_| Ok(entry.name()?.into()), |name| Ok(name.to_owned()))
}

fn write(
    contents: &mut dyn Read,
    (name, mode): (&str, u32),
    folder: &Path,
    room: &mut Room,
) -> io::Result<()> {
    // Some archivers on Windows part folders with backslashes.
    let name = name.replace('\\', "/");
    let parts = Path::new(&name)
        .components()
        .filter(|part| matches!(part, Component::Normal(_)));
    let inside: PathBuf = parts.collect();
    let Some(parent) = inside
        .parent()
        .filter(|_| !name.ends_with('/') && !tree::is_litter(&inside))
    else {
        return Ok(());
    };
    fs::create_dir_all(folder.join(parent))?;
    let mut file = tree::create(&folder.join(&inside))?;
    room.take(io::copy(&mut contents.take(room.bytes + 1), &mut file)?)?;
    if mode & 0o111 != 0 {
        tree::make_executable(&file)?;
    }
    Ok(())
}
