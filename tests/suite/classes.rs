//! A class as it arrives, marked with no option for any student.

use std::io::{Cursor, Write};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use zip::write::SimpleFileOptions;

use crate::boards::read;
use crate::program::{FLOWSAT, Folder, is_installed};

type Files = Vec<(String, Vec<u8>)>;

fn file(name: &str, contents: impl Into<Vec<u8>>) -> (String, Vec<u8>) {
    (name.to_owned(), contents.into())
}

fn zipped(files: Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn edited(source: &str, changes: &[(&str, &str)]) -> String {
    changes.iter().fold(
        read(&format!("tests/programs/{source}")),
        |text, (from, to)| {
            assert!(text.contains(from), "{from}");
            text.replace(from, to)
        },
    )
}

/// All are right, but for the last.
fn students() -> Vec<Files> {
    let (reads, prints) = ("Path(sys.argv[1]).read_text()", "print(answer, end=\"\")");
    let python = |changes: &[_]| edited("class/solver.py", changes);
    let c = |changes: &[_]| edited("class/solver.c", changes);
    let java = |changes: &[_]| edited("class/Solver.java", changes);
    let rust = edited(
        "student.rs",
        &[(
            "std::env::args().collect()",
            "std::env::args().take(1).chain([\"csp\".into()]).chain(std::env::args().skip(1)).collect()",
        )],
    );
    vec![
        vec![file("solver.py", python(&[]))],
        vec![file(
            "mp2.py",
            python(&[
                (reads, "sys.stdin.read()"),
                (
                    prints,
                    "print(text.replace('_', 'A', 1), answer, 'XY\\nXY', 'Attempts: 12', sep='\\n\\n')",
                ),
            ]),
        )],
        vec![file(
            "my flow.py",
            python(&[
                (reads, "open(input('File: ')).read()"),
                (prints, "print(answer); input('Press Enter')"),
            ]),
        )],
        vec![
            file(
                "hw/csp.py",
                python(&[
                    (reads, "open('inputs/input55.txt').read()"),
                    (prints, "open('output.txt', 'w').write(answer)"),
                ]),
            ),
            file("hw/inputs/input55.txt", "A_A\nB_B\nC_C"),
            file("hw/output.txt", "AAA\nBBB\nCCC"),
        ],
        vec![
            file(
                "a/b/main.py",
                "import os, sys\nos.mkdir('out')\nprint('error: abort', file=sys.stderr)\nimport search\n",
            ),
            file("a/b/search.py", python(&[("\n", "\r\n")])),
            file("__MACOSX/a/b/._main.py", "\0"),
            file("report.pdf", "%PDF"),
        ],
        vec![file("flow.c", c(&[("return 0;\n}", "return 13;\n}")]))],
        vec![
            file(
                "Makefile",
                "bin/go: src/x.c\n\tmkdir -p bin && cc -DREAD='\"r\"' -o $@ $<\n",
            ),
            file("src/x.c", c(&[("\"r\"", "READ")])),
            file("bin/go", "from another machine"),
        ],
        vec![
            file(
                "smart.cpp",
                c(&[
                    ("arguments[1]", "\"puzzle.txt\""),
                    ("<stdio.h>", "<cstdio>"),
                ]),
            ),
            file("dumb.cpp", "int main() { for (;;); }"),
        ],
        vec![file(
            "Solver.java",
            java(&[("new java.io.File(arguments[0])", "System.in")]),
        )],
        vec![file(
            "project/src/cs/Solver.java",
            java(&[("import", "package cs;\nimport")]),
        )],
        vec![file("main.rs", &*rust)],
        vec![
            file(
                "flow/Cargo.toml",
                "[package]\nname = \"flow\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
            ),
            file("flow/src/main.rs", rust),
        ],
        vec![file(
            "solver.py",
            python(&[("\"_\" not in grid.values()", "True")]),
        )],
    ]
}

fn under(folder: &str, files: Files) -> Files {
    files
        .into_iter()
        .map(|(name, contents)| (format!("{folder}{name}"), contents))
        .collect()
}

/// A student's files as they are uploaded.
fn upload(files: Files) -> Files {
    if files.iter().any(|(name, _)| name.contains('/')) {
        vec![file("work.zip", zipped(files))]
    } else {
        files
    }
}

fn canvas(name: &str, id: usize, files: Files) -> Files {
    let again = |(name, contents): (String, _)| (name.replace('.', "-1."), contents);
    match id % 2 {
        0 => under(&format!("{name}_{id}_77{id}_"), upload(files)),
        _ => under(
            &format!("{name}_LATE_{id}_77{id}_"),
            upload(files).into_iter().map(again).collect(),
        ),
    }
}

fn moodle(name: &str, id: usize, files: Files) -> Files {
    under(
        &format!("{name}_{id}_assignsubmission_file/"),
        vec![file("outer.zip", zipped(upload(files)))],
    )
}

fn brightspace(name: &str, id: usize, files: Files) -> Files {
    let earlier = under(
        &format!("{id}-55 - {name} - Sep 9, 2024 1159 PM/"),
        vec![file("solver.py", "print()")],
    );
    [
        earlier,
        under(
            &format!("{id}-55 - {name} - Sep 10, 2024 905 AM/"),
            upload(files),
        ),
    ]
    .concat()
}

fn gradescope(_: &str, id: usize, files: Files) -> Files {
    under(&format!("assignment_9_export/submission_{id}/"), files)
}

pub fn right_script(board: &str) -> String {
    format!("./flowsat {board} --covers_board --no_zigzag -f grid")
}

pub fn with_suite() -> Folder {
    let folder = Folder::new();
    folder
        .run("suite --profile flow-csp --largest 5 --skip-traps loop,zigzag -o suite")
        .ends(0);
    folder
}

/// Each submission's name, and its score over the most.
pub fn shares(folder: &Folder, name: &str) -> Vec<(String, Option<f64>)> {
    let text = folder.read(name);
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let share = |row: csv::StringRecord| {
        (
            row[0].to_owned(),
            row[1]
                .parse()
                .ok()
                .map(|score: f64| score / row[2].parse::<f64>().unwrap()),
        )
    };
    reader.records().map(|row| share(row.unwrap())).collect()
}

#[test]
fn a_class_gets_the_same_marks_in_each_layout_and_order_and_under_load() {
    if !["python3", "c++", "make", "javac"]
        .into_iter()
        .all(is_installed)
    {
        return;
    }
    let (folder, students) = (with_suite(), students());
    let names = (0..students.len())
        .map(|index| format!("s{index:02}"))
        .collect_vec();
    let mark = |layout: fn(&str, usize, Files) -> Files, is_reversed: bool, jobs: usize| {
        let mut order = students.clone();
        if is_reversed {
            order.reverse();
        }
        let handed_in = names.iter().zip(100..).zip(order);
        let mut files = handed_in
            .flat_map(|((name, id), files)| layout(name, id, files))
            .collect_vec();
        if files[0].0.starts_with("assignment") {
            let entries = names
                .iter()
                .zip(100..)
                .map(|(name, id)| format!("submission_{id}:\n  :submitters:\n  - :name: {name}\n"));
            files.push(file(
                "assignment_9_export/submission_metadata.yml",
                entries.collect::<String>(),
            ));
        }
        std::fs::write(folder.path("class.zip"), zipped(files)).unwrap();
        let _ = std::fs::remove_file(folder.path("class.roster.toml"));
        folder
            .run(&format!(
                "grade suite --submissions class.zip -j {jobs} -o marks.csv"
            ))
            .ends(0);
        let (marked, mut shares): (Vec<_>, Vec<_>) =
            shares(&folder, "marks.csv").into_iter().unzip();
        assert_eq!(marked, names);
        if is_reversed {
            shares.reverse();
        }
        shares
    };
    let first = mark(canvas, false, 1);
    let (wrong, right) = first.split_last().unwrap();
    assert!(
        right.iter().all(|&share| share == Some(1.0)) && (0.1..0.95).contains(&wrong.unwrap()),
        "{}",
        folder.read("marks.csv")
    );
    assert_eq!(mark(moodle, true, 2), first);
    assert_eq!(mark(brightspace, false, 2), first);
    let is_done = AtomicBool::new(false);
    let loaded = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(Relaxed) {
                std::hint::spin_loop()
            }
        });
        let marking = scope.spawn(|| mark(gradescope, true, 13)).join();
        is_done.store(true, Relaxed);
        marking
    });
    assert_eq!(loaded.unwrap(), first);
}

#[test]
fn an_archive_is_unpacked_inside_the_scratch_folder_and_within_limits() {
    let folder = with_suite();
    let outside = folder.path("outside.txt");
    let climbing = format!("{}{}", "../".repeat(20), outside.display());
    let script = file(
        "run.sh",
        right_script("\"$1\"").replace("./flowsat", FLOWSAT),
    );
    let many = (0..50_001)
        .map(|number| file(&number.to_string(), ""))
        .collect();
    let class = vec![
        file(
            "climbs.zip",
            zipped(vec![
                script,
                file(&climbing, "x"),
                file(outside.to_str().unwrap(), "x"),
            ]),
        ),
        file("damaged.zip", "PK"),
        file("many.zip", zipped(many)),
    ];
    std::fs::write(folder.path("class.zip"), zipped(class)).unwrap();
    folder
        .run(&format!(
            "grade suite --submissions class.zip --readable {FLOWSAT} -o marks.csv"
        ))
        .ends(2)
        .says("cannot unpack damaged.zip")
        .says("too many files");
    assert_eq!(
        shares(&folder, "marks.csv")
            .into_iter()
            .map(|(_, share)| share)
            .collect_vec(),
        [Some(1.0), None, None]
    );
    assert!(!outside.exists());
}

#[test]
fn the_autograder_marks_a_submission_and_holds_no_answers() {
    let folder = with_suite();
    // This flowsat may need a later C library than Gradescope has.
    folder.write(
        "stand-in",
        &format!("\x7fELF{}>\0GLIBC_2.35\0", " ".repeat(14)),
    );
    folder
        .run("suite -o suite --gradescope auto.zip --binary stand-in")
        .ends(0);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(folder.path("auto.zip")).unwrap()).unwrap();
    zip.extract(folder.path("auto/source")).unwrap();
    assert!(
        folder.path("auto/source/setup.sh").exists()
            && !folder.path("auto/source/suite/expected").exists()
    );
    std::fs::copy(FLOWSAT, folder.path("auto/source/flowsat")).unwrap();
    std::fs::rename(
        folder.path("auto/source/run_autograder"),
        folder.path("auto/run_autograder"),
    )
    .unwrap();
    std::fs::create_dir(folder.path("auto/results")).unwrap();
    folder.write(
        "auto/submission/hw/flow.c",
        &edited("class/solver.c", &[("!memchr(grid, '_', CELLS)", "1")]),
    );
    assert!(
        folder
            .command("sh", "auto/run_autograder")
            .status()
            .unwrap()
            .success()
    );
    let results: serde_json::Value =
        serde_json::from_str(&folder.read("auto/results/results.json")).unwrap();
    let counts = results["tests"]
        .as_array()
        .unwrap()
        .iter()
        .counts_by(|test| test["status"].as_str().unwrap());
    assert!(
        results["score"] == counts["passed"] as f64 && counts["failed"] > 0,
        "{results}"
    );
    folder.write("stand-in", &folder.read("stand-in").replace("2.35", "2.39"));
    folder
        .run("suite -o suite --gradescope auto.zip --binary stand-in")
        .ends(2)
        .says("2.39");
}
