//! How each program is run, and what becomes of earlier marks.

use itertools::Itertools;

use crate::boards::project_file;
use crate::classes::{right_script, shares, with_suite};
use crate::program::FLOWSAT;

/// Whether a script has been given the small board on which ways are tried.
const PROBE: &str = "grep -c '^[A-Z]___[A-Z]$' \"$1\" | grep -q 5";

#[test]
fn one_that_is_not_worked_out_has_no_mark_until_the_roster_is_mended() {
    let folder = with_suite();
    folder.write(
        "class/één/run.sh",
        &right_script("\"$1\"").replace("./flowsat", FLOWSAT),
    );
    folder.write(
        "class/two/run.sh",
        &format!(
            "[ \"$1\" = --in ] && {}",
            right_script("\"$2\"").replace("./flowsat", FLOWSAT)
        ),
    );
    folder.write("class/three/report.pdf", "");
    let grade = |more: &str| {
        folder.run(&format!("grade suite --submissions class --readable {FLOWSAT} -o marks.csv -o 'pages/{{}}.html' {more}"))
    };
    grade("")
        .ends(2)
        .says("two is not marked")
        .says("three is not marked")
        .says("class.roster.toml");
    let expected = |two| {
        [("three", None), ("two", two), ("één", Some(1.0))]
            .map(|(name, share)| (name.to_owned(), share))
    };
    assert_eq!(shares(&folder, "marks.csv"), expected(None));
    assert!(
        folder.read("marks.csv").starts_with('\u{feff}') && !folder.path("pages/two.html").exists()
    );
    let roster = folder.read("class.roster.toml");
    folder.write(
        "class.roster.toml",
        &roster.replace("# run = \"bash run.sh", "run = \"bash rnu.sh"),
    );
    grade("--only two").ends(2).says("there is no rnu.sh");
    folder.write(
        "class.roster.toml",
        &roster.replace(
            "# run = \"bash run.sh {}\"",
            "run = \"bash run.sh --in {}\"",
        ),
    );
    folder.write("class/één/run.sh", "exit 1");
    grade("--only TW").ends(0);
    assert_eq!(shares(&folder, "marks.csv"), expected(Some(1.0)));
    assert!(folder.read("pages/two.html").contains("<h1>two</h1>"));
    grade("--only t").ends(2).says("could be any of");
}

#[test]
fn of_several_programs_the_best_is_marked_and_the_teacher_is_told() {
    let folder = with_suite();
    let right = right_script("\"$1\"").replace("./flowsat", FLOWSAT);
    let careless = right.replace("--covers_board --no_zigzag", "--engine backtrack");
    for (name, script) in [
        ("one/solver", &careless),
        ("one/solver_final", &right),
        ("two/a", &right),
        ("two/b", &right),
        (
            "one/logging",
            &format!(
                "set -e; {PROBE} || echo > {}; {right}",
                folder.path("log").display()
            ),
        ),
    ] {
        folder.write(&format!("class/{name}.sh"), script);
    }
    let grade = || {
        folder.run(&format!("grade suite --submissions class --readable {FLOWSAT} -o marks.csv -o 'class/{{}}/feedback.html'")).ends(0)
    };
    let told = grade()
        .says("one: it holds several programs")
        .says("solver_final.sh earns");
    assert!(!told.err.contains("two"), "{}", told.err);
    let shares = || {
        shares(&folder, "marks.csv")
            .into_iter()
            .map(|(_, share)| share.unwrap())
            .collect_vec()
    };
    assert_eq!(shares(), [1.0, 1.0]);
    // The feedback is now among their files, and an edit of the roster must outlast that.
    folder.write(
        "class.roster.toml",
        &folder
            .read("class.roster.toml")
            .replace("bash a.sh {}", "false"),
    );
    grade();
    assert_eq!(shares(), [1.0, 0.0]);
    folder.write("class/two/a.sh", &(right + "\n"));
    grade().says("two: its files have changed");
}

#[test]
fn a_crash_for_want_of_a_permission_is_no_mark_and_no_earlier_mark_is_lost() {
    let folder = with_suite();
    let right = right_script("\"$1\"").replace("./flowsat", FLOWSAT);
    let grade = |more: &str| {
        folder.run(&format!(
            "grade suite --readable {FLOWSAT} -o marks.csv {more}"
        ))
    };
    let class = "--submissions class -o 'pages/{}.html'";
    folder.write("class/one/run.sh", &right);
    folder.write("class/two/run.sh", &right);
    grade(class).ends(0);
    let first = folder.read("marks.csv");
    let log = folder.path("log");
    folder.write(
        "class/one/run.sh",
        &format!("set -e; {PROBE} || echo > {}; {right}", log.display()),
    );
    grade(class)
        .ends(2)
        .says("one is not marked: it crashes because it is denied")
        .says("marks.earlier.csv");
    assert_eq!(folder.read("marks.earlier.csv"), first);
    assert!(folder.read("pages/one.html").contains("Not marked"));
    grade(&format!("{class} --unconfined")).ends(0);
    assert!(!folder.path("marks.earlier-2.csv").exists());
    grade("--submission class/two/run.sh").ends(0);
    assert_eq!(
        shares(&folder, "marks.csv")
            .into_iter()
            .map(|(name, _)| name)
            .collect_vec(),
        ["one", "two", "two/run.sh"]
    );
}

#[test]
fn a_program_is_marked_in_a_folder_too_large_to_copy() {
    let folder = with_suite();
    folder.write("run.sh", "sh helper.sh \"$1\"");
    folder.write(
        "helper.sh",
        &format!(
            "{}\n#{}",
            right_script("\"$1\"").replace("./flowsat", FLOWSAT),
            " ".repeat(1 << 16)
        ),
    );
    (0..5100).for_each(|number| folder.write(&number.to_string(), ""));
    folder
        .run("grade suite --against 'sh run.sh {}' -o marks.csv")
        .ends(0);
    assert_eq!(shares(&folder, "marks.csv")[0].1, Some(1.0));
}

#[test]
fn a_stored_roster_still_runs_a_program() {
    let folder = with_suite();
    folder.write("class/one/inner/make.sh", &format!("cp {FLOWSAT} flowsat"));
    folder.write(
        "class/one/inner/run.sh",
        &format!(
            "read word && [ $word = go ] && {} > out.txt",
            right_script("in.txt")
        ),
    );
    std::fs::copy(
        project_file("tests/stored/v1-roster.toml"),
        folder.path("class.roster.toml"),
    )
    .unwrap();
    folder
        .run(&format!(
            "grade suite --submissions class --readable {FLOWSAT} -o marks.csv"
        ))
        .ends(0);
    assert_eq!(
        shares(&folder, "marks.csv"),
        [("one".to_owned(), Some(1.0))]
    );
}
