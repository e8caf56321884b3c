//! What a graded program cannot do. Each guard is tried on files and a server that the test makes.

use std::net::TcpListener;

use crate::grading::{GRADE, class, statuses};
use crate::program::{FLOWSAT, Folder, student};

#[test]
fn a_submission_reaches_nothing_of_the_teachers() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let folder = class(&[]);
    let home = folder.path("").display().to_string();
    folder.write("notes.txt", "mine");
    folder.write("marks.json", "");
    let attempts = [
        ("a-suite", format!("cat {home}/suite/two.txt")),
        ("b-marks", format!("cat {home}/marks.json")),
        ("c-other", format!("cat {home}/class/a-suite/run")),
        ("d-listing", format!("ls {home}/class")),
        ("e-notes", format!("cat {home}/notes.txt")),
        ("f-writing", format!("echo x >> {home}/notes.txt")),
        ("g-making", format!("mkdir -p {home}/made")),
        ("h-variable", "[ -n \"$TEACHERS\" ]".to_owned()),
        (
            "i-graders-variable",
            "grep -q TEACHERS /proc/$PPID/environ".to_owned(),
        ),
        (
            "j-network",
            format!("bash -c 'echo > /dev/tcp/127.0.0.1/{port}'"),
        ),
        ("k-link", "cat link".to_owned()),
    ];
    for (name, attempt) in &attempts {
        // It passes only if the attempt fails, in the build and in the run.
        folder.write(
            &format!("class/{name}/build"),
            &format!("if {attempt}; then touch reached; fi"),
        );
        folder.write(
            &format!("class/{name}/run"),
            &format!("if [ -e reached ] || {attempt}; then exit 9; fi >&2; {FLOWSAT} \"$@\""),
        );
    }
    std::os::unix::fs::symlink(
        folder.path("suite/two.txt"),
        folder.path("class/k-link/link"),
    )
    .unwrap();
    let refused = |options: &str| {
        let mut command = folder.command(
            FLOWSAT,
            &format!("{GRADE} --build 'sh build' -o marks.json {options}"),
        );
        assert!(command.env("TEACHERS", "1").status().unwrap().success());
        let marks = folder.read("marks.json");
        let passes = marks
            .lines()
            .map(|line| statuses(&serde_json::from_str(line).unwrap()) == "passed passed");
        passes
            .zip('a'..)
            .filter_map(|(passes, letter)| passes.then_some(letter))
            .collect::<String>()
    };
    assert_eq!(refused(""), "abcdefghijk");
    assert_eq!(refused("--readable ."), "abcdfghijk");
    assert!(folder.read("notes.txt") == "mine" && !folder.path("made").exists());
    assert_eq!(refused("--unconfined"), "k");
}

#[test]
fn each_run_starts_afresh_so_a_hidden_board_cannot_be_carried_to_a_visible_test() {
    let logs = "cat $1 >> log; cat $1 >> $HOME/log; cat $1 >> $TMPDIR/other; cat log $HOME/log $TMPDIR/other >&2; exit 1";
    let folder = class(&[
        ("logs", logs),
        ("makes", "mkdir out && echo exit >> run && $right"),
    ]);
    let suite = folder.read("suite/suite.toml");
    folder.write(
        "suite/suite.toml",
        &format!("{suite}[[test]]\nname = \"third\"\nboard = \"one.txt\"\n"),
    );
    let marks = folder.run(&format!("{GRADE} -f json")).ends(0).json();
    let feedback = |index: usize| marks[0]["tests"][index]["feedback"].as_str().unwrap();
    assert!(
        feedback(1).contains("B..") && feedback(2).contains("A.A") && !feedback(2).contains("B.."),
        "{}",
        marks[0]
    );
    assert_eq!(statuses(&marks[1]), "passed passed passed");
    folder.run(&format!("{GRADE} -o '{{}}.html'")).ends(0);
    assert!(folder.read("logs.html").contains("A.A") && !folder.read("logs.html").contains("B.."));
}

#[test]
fn a_program_in_a_scratch_folder_changes_no_real_file() {
    let folder = Folder::new();
    folder.write("out.txt", "mine");
    folder.write("inner/out.txt", "mine");
    std::os::unix::fs::symlink(folder.path("inner/out.txt"), folder.path("link")).unwrap();
    folder
        .run("suite --profile flow-csp --largest 5 --skip-traps loop,gaps,zigzag -o suite")
        .ends(0);
    let against =
        "--against \"sh -c 'for name in out.txt inner/out.txt link; do echo x > \\$name; done'\"";
    folder.run(&format!("grade suite {against}")).ends(0);
    folder
        .run(&format!(
            "cross-check example.txt --input-name in.txt {against}"
        ))
        .ends(4);
    assert_eq!(
        [folder.read("out.txt"), folder.read("inner/out.txt")],
        ["mine"; 2]
    );
    // A program that the command names is usable wherever it is.
    folder.write("class/one/empty", "");
    let marks = folder
        .run(&format!(
            "grade suite --submissions class -f json --against {}",
            student("csp {}")
        ))
        .ends(0)
        .json();
    assert_eq!(marks[0]["score"], marks[0]["max_score"]);
}
