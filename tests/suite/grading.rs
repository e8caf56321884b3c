//! `grade`.

use std::process::Command;
use std::time::Duration;

use itertools::Itertools;
use serde_json::Value;

use crate::program::{FLOWSAT, Folder};

const SUITE: &str = r#"
[[test]]
name = "first"
board = "one.txt"
points = 2

[[test]]
name = "second <&>"
board = "two.txt"
flags = ["--covers_board", "--all_solutions"]
visibility = "hidden"
"#;

/// Each submission is a script, in which `$right` is a right solver's command.
pub fn class(submissions: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("suite/suite.toml", SUITE);
    folder.write("suite/one.txt", "A.A\n");
    folder.write("suite/two.txt", "B..\n..B\n");
    for (name, script) in submissions {
        folder.write(
            &format!("class/{name}/run"),
            &format!("right=\"{FLOWSAT} $*\"\n{script}\n"),
        );
    }
    folder
}

pub const GRADE: &str = concat!(
    "grade suite --submissions class --against 'sh run {}' --readable ",
    env!("CARGO_BIN_EXE_flowsat")
);

pub fn statuses(marks: &Value) -> String {
    marks["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["status"].as_str().unwrap())
        .join(" ")
}

fn is_running(command: &str) -> bool {
    Command::new("pgrep")
        .args(["-f", command])
        .output()
        .unwrap()
        .status
        .success()
}

#[test]
fn a_submission_that_misbehaves_loses_its_own_marks_and_no_more() {
    let submissions = [
        ("a-is-silent", "true", "wrong wrong", "no answer"),
        ("b-floods", "yes", "crashed crashed", "too much output"),
        (
            "c-eats",
            "tail /dev/zero",
            "crashed crashed",
            "memory limit",
        ),
        (
            "d-forks",
            "for i in $(seq 400); do sleep 7302 & done; wait",
            "crashed crashed",
            "too many processes",
        ),
        (
            "e-leaves-a-daemon",
            "setsid sleep 7303 & $right",
            "passed passed",
            "",
        ),
        (
            "f-reads",
            "read line || exit 9",
            "crashed crashed",
            "exit status: 9",
        ),
        ("g-deletes", "$right; rm -f ./*", "passed passed", ""),
        (
            "h-complains",
            "head -c 9000000 /dev/zero >&2; $right",
            "passed passed",
            "",
        ),
        (
            "i-chats",
            "echo hello; $right",
            "format format",
            "found \"hello\"",
        ),
        ("j-denies", "echo No Solutions", "wrong wrong", "missing"),
        ("k-unbuilt", "if", "not_built not_built", "the build failed"),
        ("l-right", "$right", "passed passed", ""),
    ];
    let folder = class(&submissions.map(|(name, script, ..)| (name, script)));
    let all = folder
        .run(&format!(
            "{GRADE} --build 'sh -n run' --timeout 120 --max-memory 1G -j 4 -f json"
        ))
        .ends(0)
        .json();
    for ((name, _, expected, feedback), marks) in submissions.iter().zip_eq(&all) {
        assert_eq!(
            (marks["submission"].as_str().unwrap(), &*statuses(marks)),
            (*name, *expected),
            "{marks}"
        );
        // A test that is passed gets no feedback.
        let said = marks["tests"][0]["feedback"].as_str().unwrap();
        assert!(
            said.contains(feedback) && said.is_empty() == feedback.is_empty(),
            "{marks}"
        );
    }
    assert_eq!(
        [
            &all[8]["score"],
            &all[8]["format"],
            &all[11]["score"],
            &all[11]["max_score"]
        ],
        [2.25, 0.0, 3.0, 3.0]
    );
    assert!(folder.path("class/g-deletes/run").exists() && !is_running("^sleep 730[23]"));
}

/// Apart from the others, which a busy machine must not make late.
#[test]
fn a_submission_that_hangs_is_stopped_at_each_test() {
    let marks = class(&[("a", "sleep 7304")])
        .run(&format!("{GRADE} --timeout 0.3 -f json"))
        .ends(0)
        .says("It had 0.3 s")
        .json();
    assert_eq!(statuses(&marks[0]), "timeout timeout");
}

#[test]
fn a_stopped_run_keeps_the_marks_that_it_has() {
    for (options, signal) in [
        ("-f junit", "TERM"),
        ("-o marks.xml", "INT"),
        ("-o marks.xml", "KILL"),
        ("-o old.xml", "TERM"),
    ] {
        let folder = class(&[("b", "$right"), ("c", "echo No Solutions")]);
        let hang = |name: &str| {
            folder.write(
                &format!("class/{name}/run"),
                &format!("touch '{}'; sleep 20", folder.path(name).display()),
            )
        };
        ["a", "d"].into_iter().for_each(hang);
        folder.write("old.xml", "earlier marks");
        let child = folder
            .command(
                FLOWSAT,
                &format!("{GRADE} --unconfined --timeout 100 -j 2 {options}"),
            )
            .env("TMPDIR", folder.path(""))
            .spawn()
            .unwrap();
        let is_saved = || {
            std::fs::read_to_string(folder.path("marks.xml"))
                .is_ok_and(|text| text.contains("name=\"c\""))
        };
        while !folder.path("d").exists() || (signal == "KILL" && !is_saved()) {
            std::thread::sleep(Duration::from_millis(20));
        }
        // A shell's background jobs ignore SIGINT, and so would pass that on.
        for signal in [signal, "TERM"] {
            Command::new("sh")
                .args(["-c", &format!("kill -{signal} {}", child.id())])
                .status()
                .unwrap();
        }
        let printed = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        let marks = match options {
            "-o marks.xml" => folder.read("marks.xml"),
            "-o old.xml" => folder.read("old.partial.xml"),
            _ => printed,
        };
        assert_eq!(folder.read("old.xml"), "earlier marks");
        assert_eq!(
            marks
                .split("<testsuite name=\"")
                .skip(1)
                .map(|rest| &rest[..1])
                .collect_vec(),
            ["b", "c"]
        );
        assert!(marks.ends_with("</testsuites>\n"));
    }
}

#[test]
fn names_and_output_stay_text() {
    let name = "=cmd|\"<b>&\u{1}";
    let folder = class(&[(
        name,
        r"printf '@x ]]></failure>\001\033[2J\377\n' >&2; exit 5",
    )]);
    let grade = |format: &str| folder.run(&format!("{GRADE} -f {format}")).ends(0);
    assert_eq!(grade("json").json()[0]["submission"], name);
    let csv = grade("csv").out;
    let rows: Vec<_> = csv::Reader::from_reader(csv.as_bytes())
        .records()
        .try_collect()
        .unwrap();
    assert_eq!((rows.len(), &rows[0][0]), (1, &*format!("'{name}")));
    let xml = grade("junit").out;
    assert!(
        xml.contains("name=\"=cmd|&quot;&lt;b&gt;&amp;\"")
            && xml.contains("]]&gt;&lt;/failure&gt;")
            && xml.contains("second &lt;&amp;&gt;"),
        "{xml}"
    );
    let page = grade("html").out;
    assert!(
        page.contains("<h1>=cmd|&quot;&lt;b&gt;&amp;") && page.contains("]]&gt;&lt;/failure&gt;"),
        "{page}"
    );
    assert!(!(xml + &page + &grade("table").out).contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn feedback_shrinks_the_board_and_keeps_a_hidden_one_hidden() {
    let folder = class(&[("a", "echo No Solutions")]);
    folder.write("suite/one.txt", "A..A\nC..C\nD..D\n");
    let results = folder
        .run(&format!("{GRADE} -f gradescope"))
        .ends(0)
        .json()
        .remove(0);
    let [first, second] = [0, 1].map(|index| &results["tests"][index]);
    assert_eq!(
        [
            &first["visibility"],
            &second["visibility"],
            &results["output"]
        ],
        ["visible", "hidden", "Visible tests: 1 wrong."]
    );
    let feedback = first["output"].as_str().unwrap();
    assert!(
        feedback.contains("The smallest board that shows it (no flags):\nDD\n")
            && !feedback.contains("B.."),
        "{feedback}"
    );
}

#[test]
fn a_bad_suite_is_refused_with_its_cause() {
    let folder = class(&[("a", "$right")]);
    let mistakes = [
        ("points = 2", "points = -2", "test \"first\": points must"),
        ("points = 2", "pionts = 2", "line 5"),
        ("points = 2", "timeout = nan", "a timeout"),
        ("one.txt", "none.txt", "cannot read"),
        ("second <&>", "first", "two tests are named"),
        ("--all_solutions", "--all", "unexpected argument '--all'"),
        (
            "\n[[test]]\nname = \"f",
            "version = 2\nnews = 1\n[[test]]\nname = \"f",
            "a later flowsat",
        ),
        (SUITE, "", "no [[test]]"),
    ];
    for (from, to, cause) in mistakes {
        folder.write("suite/suite.toml", &SUITE.replace(from, to));
        folder.run(GRADE).ends(2).says("suite.toml").says(cause);
    }
    folder.write("suite/suite.toml", SUITE);
    folder
        .run(&format!("{GRADE} -o suite/suite.toml"))
        .ends(2)
        .says("is an input");
}

#[test]
fn a_failure_of_the_graders_is_no_mark() {
    let folder = class(&[("a", "$right"), ("b", "$right")]);
    folder.write("marks.csv", "earlier");
    let class = "grade suite --submissions class -o marks.csv";
    let mistakes = [
        (
            format!("{class} --against 'shh run {{}}'"),
            "cannot run shh",
        ),
        (
            format!("{class} --against 'sh rnu {{}}'"),
            "no submission ran",
        ),
        (
            format!("{class} --against './rnu {{}}'"),
            "there is no ./rnu",
        ),
        (
            format!("{class} --against 'sh run {{}}' --build mkae"),
            "cannot run mkae",
        ),
        (
            format!("{class} --against 'sh run {{}}' --build 'sh -c mkae'"),
            "no submission ran",
        ),
        (
            "grade suite -o marks.csv --against './rnu {}'".to_owned(),
            "there is no ./rnu",
        ),
        (format!("{GRADE} -o marks.xlsx"), "names no format"),
    ];
    for (command, cause) in mistakes {
        folder.run(&command).ends(2).says(cause);
    }
    let mut homeless = folder.command(FLOWSAT, &format!("{GRADE} -o marks.csv"));
    assert_eq!(
        homeless
            .env("TMPDIR", folder.path("none"))
            .output()
            .unwrap()
            .status
            .code(),
        Some(2)
    );
    assert_eq!(folder.read("marks.csv"), "earlier");
    folder.run(&format!("{GRADE} -o marks.csv")).ends(0);
    folder
        .run("grade suite --submission class/a --against 'sh -c false' -o marks.csv")
        .ends(0);
    let marks = folder.read("marks.csv");
    assert!(
        marks.contains("\na,0,")
            && marks.contains("\nb,3,")
            && !folder.path("marks.partial.csv").exists(),
        "{marks}"
    );
}

#[test]
fn habits_that_change_no_answer_cost_no_correctness() {
    let submissions = [
        (
            "a-debugs",
            "echo error: abort Traceback >&2; $right",
            "passed passed passed",
        ),
        (
            "b-is-from-windows",
            "$right | sed 's/$/\\r/'",
            "format format format",
        ),
        (
            "c-prompts",
            "printf 'File: '; $right",
            "format format format",
        ),
        ("d-waits", "sleep 0.7; $right", "passed passed passed"),
        ("e-spins", "while :; do :; done", "timeout timeout timeout"),
    ];
    let folder = class(&submissions.map(|(name, script, _)| (name, script)));
    folder.write("suite/none.txt", "ABAB\n");
    folder.write(
        "suite/suite.toml",
        &format!("{SUITE}[[test]]\nname = \"third\"\nboard = \"none.txt\"\n"),
    );
    let marks = folder
        .run(&format!("{GRADE} --timeout 0.4 -j 5 -f json"))
        .ends(0)
        .json();
    assert_eq!(
        marks.iter().map(statuses).collect_vec(),
        submissions.map(|(.., expected)| expected)
    );
}

#[test]
fn feedback_shows_the_answer_at_fault_as_text_and_as_a_picture() {
    let folder = class(&[(
        "a",
        r"seq 100 | sed 's/^/trying step /'; printf '\033[31mAAA\033[0m\nA.A\n'",
    )]);
    folder.write("suite/one.txt", "A.A\n...\n");
    folder
        .run(&format!("{GRADE} -o marks.md -o 'pages/{{}}.html'"))
        .ends(0);
    let (text, page) = (folder.read("marks.md"), folder.read("pages/a.html"));
    assert!(
        text.contains("AAA\nA.A\n") && !text.contains("step 1\n") && !text.contains('\x1b'),
        "{text}"
    );
    assert!(
        page.contains("Your answer") && page.matches("<img ").count() >= 2,
        "{page}"
    );
}
