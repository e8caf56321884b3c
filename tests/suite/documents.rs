//! Runs what the documents show.
//!
//! In a `console` block, a line that starts with `$ ` is a command, and the lines after it are its
//! output, errors included. The line `[...]` stands for any lines. A command must exit with 0, unless
//! it ends in a comment such as `# status 1`.

use std::path::Path;
use std::process::Command;

use itertools::Itertools;

use crate::boards::{project_file, read};
use crate::program::{FLOWSAT, Folder, is_installed};

const ANY_LINES: &str = "[...]";
const FOLDERS: [&str; 3] = ["puzzles", "encodings", "docs"];

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected.split_first() {
        None => actual.is_empty(),
        Some((&ANY_LINES, rest)) => {
            (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..]))
        }
        Some((line, rest)) => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

fn files_in(folder: &str) -> Vec<String> {
    let names = project_file(folder)
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    names
        .map(|name| format!("{folder}/{}", name.display()))
        .sorted()
        .collect()
}

fn all_files() -> impl Iterator<Item = String> {
    FOLDERS
        .into_iter()
        .flat_map(files_in)
        .chain(["README.md".to_owned()])
}

/// Runs a document's commands in a copy of the project's data, and returns how many there were.
fn run_commands(document: &str, data: &[String]) -> usize {
    let folder = Folder::new();
    FOLDERS
        .iter()
        .for_each(|name| std::fs::create_dir(folder.path(name)).unwrap());
    data.iter().for_each(|file| folder.write(file, &read(file)));
    let path = format!(
        "{}:{}",
        Path::new(FLOWSAT).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let text = read(document);
    let blocks = text
        .split("```console")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap());
    let can_run = |block: &&str| {
        ["cadical", "minisat", "parallel"]
            .iter()
            .all(|solver| !block.contains(solver) || is_installed(solver))
    };
    let mut count = 0;
    for example in blocks
        .filter(can_run)
        .flat_map(|block| block.split("\n$ ").skip(1))
    {
        let lines = example.lines().collect_vec();
        let script = format!("exec 2>&1; {}", lines[0]);
        let output = Command::new("sh")
            .args(["-c", &script])
            .env("PATH", &path)
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        let status = lines[0]
            .split_once("# status ")
            .map_or(0, |(_, status)| status.parse().unwrap());
        assert_eq!(
            output.status.code(),
            Some(status),
            "{document}: {}",
            lines[0]
        );
        let output = String::from_utf8(output.stdout).unwrap();
        // A later release may add a note on standard error.
        let is_new = |line: &&str| {
            document.starts_with("tests/stored")
                && line.contains(": note: ")
                && !lines.contains(line)
        };
        assert!(
            matches(
                &lines[1..],
                &output.lines().filter(|line| !is_new(line)).collect_vec()
            ),
            "{document}: {}\n{output}",
            lines[0]
        );
        count += 1;
    }
    for file in data {
        assert!(
            folder.read(file) == read(file),
            "{file} is not what the command in {document} makes"
        );
    }
    count
}

#[test]
fn the_commands_shown_print_what_is_shown_and_make_the_files_kept() {
    let (documents, data): (Vec<_>, Vec<_>) = all_files()
        .filter(|file| !file.ends_with(".png"))
        .partition(|file| file.ends_with(".md"));
    assert!(
        documents
            .iter()
            .map(|document| run_commands(document, &data))
            .sum::<usize>()
            > 40
    );
}

#[test]
fn commands_recorded_from_the_first_release_print_the_same() {
    assert!(run_commands("tests/stored/v1-commands.md", &files_in("puzzles")) > 50);
}

#[test]
#[cfg(all(feature = "pdf", feature = "png", feature = "screenshots"))]
fn commands_recorded_from_the_second_release_print_the_same() {
    assert!(run_commands("tests/stored/v2-commands.md", &files_in("puzzles")) > 25);
}

#[test]
fn links_between_documents_lead_somewhere() {
    for document in all_files() {
        let text = if document.ends_with(".md") {
            read(&document)
        } else {
            continue;
        };
        for target in text
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
        {
            assert!(
                target.starts_with("http")
                    || project_file(&document).with_file_name(target).exists(),
                "{document}: {target}"
            );
        }
    }
}
