//! One place to which marks go.
//!
//! A stream gets each submission in its turn. A file is replaced by a whole document as marks come in,
//! but one that holds an earlier run's is replaced only at the end. CSV and JSON, which are what marks are kept in,
//! are copied first if any would be lost.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use flowsat::grading::{GradeError, Mark, Part, Report, ReportFormat};
use itertools::Itertools;

use crate::output::{Destination, is_pattern, make_folder, note, numbered, unused_beside};
use crate::status::Failure;

enum Place {
    /// With the number of submissions that it has had.
    Stream(Destination, usize),
    File {
        path: PathBuf,
        /// What it held, if some submissions are marked again.
        earlier: Vec<Part>,
        /// Where marks go until all are in.
        partial: Option<PathBuf>,
        is_stale: bool,
    },
    /// A file for each submission, and whether one that cannot be marked now keeps the file that it has.
    Each(Vec<PathBuf>, bool),
}

pub(super) struct Outlet {
    report: Report,
    place: Place,
    parts: BTreeMap<usize, Part>,
}

/// The files that `-o` means for a class with these names: one for each, or one for all.
pub(super) fn paths(output: &Path, names: &[String]) -> Vec<PathBuf> {
    if !is_pattern(output) {
        return vec![output.to_owned()];
    }
    let mut taken = BTreeSet::new();
    let path = |name: &String| {
        let safe = name.chars().take(60).map(|c| {
            if c.is_control() || r#"/\:*?"<>|"#.contains(c) {
                '_'
            } else {
                c
            }
        });
        let mut name = safe.collect::<String>().trim_matches(['.', ' ']).to_owned();
        while name.is_empty() || !taken.insert(name.to_lowercase()) {
            name.push('_');
        }
        numbered(output, name)
    };
    names.iter().map(path).collect()
}

/// Copies a table or JSON that is about to be replaced by `parts`, unless they have a new mark for each that it holds.
fn keep_what_would_be_lost(
    path: &Path,
    report: &Report,
    parts: &BTreeMap<usize, Part>,
) -> Result<(), Failure> {
    if !matches!(report.format(), ReportFormat::Csv | ReportFormat::Json) {
        return Ok(());
    }
    let bytes = std::fs::read(path)?;
    let is_replaced = |old: &Part| {
        old.is_unmarked
            || parts
                .values()
                .any(|new| new.name == old.name && !new.is_unmarked)
    };
    let earlier = report.parts_of(&String::from_utf8_lossy(&bytes));
    if earlier.is_ok_and(|earlier| earlier.iter().all(is_replaced)) {
        return Ok(());
    }
    let copy = unused_beside(path, "earlier");
    Destination::write_whole(Some(&copy), &bytes)?;
    note(&format!(
        "flowsat: {} held more than this run replaces, and is kept as {}",
        path.display(),
        copy.display()
    ));
    Ok(())
}

impl Outlet {
    pub fn for_each(
        report: Report,
        paths: Vec<PathBuf>,
        keeps_earlier: bool,
    ) -> Result<Self, Failure> {
        paths
            .iter()
            .filter_map(|path| path.parent())
            .try_for_each(make_folder)?;
        Ok(Self {
            report: report.for_students(),
            place: Place::Each(paths, keeps_earlier),
            parts: BTreeMap::new(),
        })
    }

    /// With `keeps_others`, a file keeps the submissions that are not marked now.
    pub fn for_all(
        report: Report,
        path: Option<&Path>,
        keeps_others: bool,
    ) -> Result<Self, Failure> {
        let place = match (Destination::open(path)?, path) {
            (staged @ Destination::Staged(_), Some(path)) => {
                let read = || {
                    let text = std::fs::read_to_string(path).map_err(Failure::usage)?;
                    report.parts_of(&text).map_err(Failure::usage)
                };
                let is_taken = staged.replaces_a_file() && path.metadata()?.len() > 0;
                let earlier = (keeps_others && is_taken).then(read).transpose();
                let partial = unused_beside(path, "partial");
                let about = format!("cannot keep the other marks in {}", path.display());
                Place::File {
                    path: path.to_owned(),
                    earlier: earlier
                        .map_err(|failure| failure.about(about))?
                        .unwrap_or_default(),
                    partial: (is_taken && !keeps_others).then_some(partial),
                    is_stale: report.names().is_empty(),
                }
            }
            (stream, _) => Place::Stream(stream, 0),
        };
        Ok(Self {
            report,
            place,
            parts: BTreeMap::new(),
        })
    }

    /// A submission that cannot be marked now keeps what it had.
    pub fn enter(
        &mut self,
        index: usize,
        marks: &Result<Vec<Mark>, GradeError>,
    ) -> Result<(), Failure> {
        let part = match marks {
            Ok(marks) => self.report.part(index, marks),
            Err(why) => self.report.unmarked(index, why),
        };
        match &mut self.place {
            Place::Stream(stream, written) => {
                self.parts.insert(index, part);
                while let Some(part) = self.parts.get(written) {
                    let opening = if *written == 0 {
                        self.report.opening()
                    } else {
                        String::new()
                    };
                    stream.write_all((opening + &part.entry).as_bytes())?;
                    *written += 1;
                }
                stream.flush()?;
            }
            Place::File {
                earlier, is_stale, ..
            } => {
                match earlier.iter_mut().find(|old| old.name == part.name) {
                    Some(_) if marks.is_err() => {}
                    Some(old) => *old = part,
                    None => _ = self.parts.insert(index, part),
                }
                *is_stale = true;
            }
            Place::Each(paths, keeps_earlier)
                if marks.is_err() && (*keeps_earlier || !paths[index].exists()) => {}
            Place::Each(paths, _) => Destination::write_whole(
                Some(&paths[index]),
                self.report.document([&part].into_iter()).as_bytes(),
            )?,
        }
        Ok(())
    }

    pub fn save(&mut self) -> Result<(), Failure> {
        if let Place::File {
            path,
            earlier,
            partial,
            is_stale,
        } = &mut self.place
            && std::mem::take(is_stale)
        {
            let document = self
                .report
                .document(earlier.iter().chain(self.parts.values()));
            Destination::write_whole(Some(partial.as_ref().unwrap_or(path)), document.as_bytes())?;
        }
        Ok(())
    }

    /// A stream also gets the submissions that were finished out of turn.
    pub fn close(mut self, is_whole: bool) -> Result<(), Failure> {
        let mut draft = None;
        if let Place::File {
            path,
            partial,
            is_stale,
            ..
        } = &mut self.place
            && !self.parts.is_empty()
        {
            draft = partial.take_if(|_| is_whole);
            *is_stale |= draft.is_some();
            if draft.is_some() {
                keep_what_would_be_lost(path, &self.report, &self.parts)?;
            }
            partial.iter().for_each(|partial| {
                note(&format!(
                    "flowsat: {} is as it was; this run's marks are in {}",
                    path.display(),
                    partial.display()
                ))
            });
        }
        self.save()?;
        // A quick run has written none.
        let _ = draft.map(std::fs::remove_file);
        let Place::Stream(mut stream, written) = self.place else {
            return Ok(());
        };
        let rest = match written {
            0 if self.parts.is_empty() && !self.report.names().is_empty() => String::new(),
            0 => self.report.document(self.parts.values()),
            _ => {
                self.parts
                    .range(written..)
                    .map(|(_, part)| &part.entry)
                    .join("")
                    + &self.report.ending(self.parts.values())
            }
        };
        stream.write_all(rest.as_bytes())?;
        stream.commit()
    }
}
