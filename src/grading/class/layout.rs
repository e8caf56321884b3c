//! Whose a file or a folder is, by the name that Canvas, Moodle, Brightspace or Gradescope gave it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use itertools::Itertools;
use yaml_rust2::YamlLoader;

pub(super) const METADATA: &str = "submission_metadata.yml";

/// What such a name says.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Label {
    pub student: String,
    /// What tells namesakes apart.
    pub id: String,
    /// The file's own name. A folder has none.
    pub file: String,
    /// The year, month, day and minute of handing in, where every attempt is kept.
    pub time: [u32; 4],
}

impl Label {
    pub fn new(student: &str, id: &str, file: &str) -> Self {
        Self {
            student: student.trim().to_owned(),
            id: id.to_owned(),
            file: file.to_owned(),
            time: [0; 4],
        }
    }
}

/// The students of each of Gradescope's folders.
pub(super) struct Layout(BTreeMap<String, String>);

impl Layout {
    pub fn of(folder: &Path) -> Self {
        let text = fs::read_to_string(folder.join(METADATA)).unwrap_or_default();
        let documents = YamlLoader::load_from_str(&text).unwrap_or_default();
        let entries = documents
            .iter()
            .filter_map(|document| document.as_hash())
            .flatten();
        let named = entries.filter_map(|(folder, entry)| {
            let submitters = entry[":submitters"].as_vec()?.iter();
            let names = submitters
                .filter_map(|one| one[":name"].as_str())
                .join(" and ");
            Some((
                folder.as_str().filter(|_| !names.is_empty())?.to_owned(),
                names,
            ))
        });
        Self(named.collect())
    }

    pub fn label(&self, name: &str, is_folder: bool) -> Option<Label> {
        let gradescope = self
            .0
            .get(name)
            .map(|students| Label::new(students, name.trim_start_matches("submission_"), ""));
        gradescope
            .or_else(|| moodle(name))
            .or_else(|| brightspace(name))
            .or_else(|| canvas(name).filter(|_| !is_folder))
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `NAME_ID_assignsubmission_file`, and for a loose file, `_FILE`.
fn moodle(name: &str) -> Option<Label> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = owner.rsplit_once('_')?;
    Some(Label::new(
        student,
        id,
        rest.split_once('_').map_or("", |(_, file)| file),
    ))
}

/// `ID-ID - NAME - Sep 20, 2024 1035 PM`, and for a loose file, ` - FILE`.
fn brightspace(name: &str) -> Option<Label> {
    let parts = name.split(" - ").collect_vec();
    let (id, _) = parts[0]
        .split_once('-')
        .filter(|(id, task)| is_number(id) && is_number(task))?;
    let (at, time) = (2..parts.len()).find_map(|at| Some((at, time(parts[at])?)))?;
    let label = Label::new(&parts[1..at].join(" - "), id, &parts[at + 1..].join(" - "));
    Some(Label { time, ..label })
}

fn time(text: &str) -> Option<[u32; 4]> {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
    let text = text.to_lowercase().replace([':', '_'], "");
    let month = MONTHS.split(' ').position(|month| text.contains(month))?;
    let numbers = text
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|word| word.parse().ok());
    let (day, year, clock): (u32, u32, u32) = numbers.collect_tuple()?;
    let clock = match text.replace('.', "") {
        text if text.ends_with("am") => clock % 1200,
        text if text.ends_with("pm") => clock % 1200 + 1200,
        _ => clock,
    };
    Some([year, month as u32, day, clock])
}

/// `NAME_ID_ID_FILE`, with `LATE` after the name if it was. Text that was typed in has one number.
fn canvas(name: &str) -> Option<Label> {
    let parts = name.split('_').collect_vec();
    let is_id = |part: &str| part.len() >= 3 && is_number(part);
    let (at, file) = (1..parts.len()).find_map(|at| match parts[at..] {
        [id, file, _, ..] if is_id(id) && is_id(file) => Some((at, parts[at + 2..].join("_"))),
        [id, typed @ ("text.html" | "link.html")] if is_id(id) => Some((at, typed.to_owned())),
        _ => None,
    })?;
    let student = parts[..at]
        .iter()
        .filter(|part| !part.eq_ignore_ascii_case("late"))
        .join("_");
    Some(Label::new(&student, parts[at], &file))
}

/// Canvas adds `-1`, `-2` and so on to a name that is handed in again, which breaks imports and Java's classes.
pub(super) fn first_name(file: &str) -> Option<String> {
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    let (stem, _) = stem
        .rsplit_once('-')
        .filter(|(_, count)| count.len() <= 2 && is_number(count))?;
    Some([stem, extension].join(".").trim_end_matches('.').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_names() {
        let cases = [
            (
                "one_LATE_123_4567_my_solver-2.py",
                ["one", "123", "my_solver-2.py"],
            ),
            ("group_7_123_4567_a.c", ["group_7", "123", "a.c"]),
            ("one_123_text.html", ["one", "123", "text.html"]),
            (
                "Student One_88_assignsubmission_file_",
                ["Student One", "88", ""],
            ),
            (
                "Student One_88_assignsubmission_file_a_b.zip",
                ["Student One", "88", "a_b.zip"],
            ),
            (
                "12-34 - Student - One - Sep 2, 2024 905 PM - a - b.c",
                ["Student - One", "12", "a - b.c"],
            ),
        ];
        for (name, expected) in cases {
            let label = Layout(BTreeMap::new()).label(name, false).unwrap();
            assert_eq!([label.student, label.id, label.file], expected);
        }
        assert_eq!(
            Layout(BTreeMap::new()).label("hw_1_2_solver.py", false),
            None
        );
        let times = [
            "Sep 9, 2024 1159 PM",
            "Sep 10, 2024 1205 AM",
            "10 September 2024 9:05 am",
            "Sep 10, 2024 1201 PM",
            "Oct 1, 2024 100 AM",
        ];
        assert!(
            times
                .map(|text| time(text).unwrap())
                .is_sorted_by(|one, next| one < next)
        );
    }
}
