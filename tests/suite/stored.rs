//! What users have stored with a release. The files are never made again.

use crate::boards::{project_file, read};
use crate::program::{FLOWSAT, Folder, Ran};

/// `@` stands for the folder of stored files.
fn run(folder: &Folder, command: &str) -> Ran {
    let stored = format!("'{}'/", project_file("tests/stored").display());
    folder.run(&command.replace('@', &stored))
}

#[test]
fn exports_decode() {
    for (files, status, output) in [
        ("@v2-cubes", 1, "No Solutions"),
        ("@v3-cubes", 1, "No Solutions"),
        (
            "@v2-exclude.cnf @v2-exclude.cnf.answer",
            0,
            "AAA\nAAA\nAAA\n",
        ),
        ("@v2-colors.dlx2 @v2-colors.dlx2.answer", 0, "AAA\nBBB\n"),
    ] {
        run(&Folder::new(), &format!("decode {files} -f grid"))
            .ends(status)
            .says(output);
    }
}

#[test]
fn puzzles_keep_their_features_and_their_rules() {
    let folder = Folder::new();
    let out = |command| run(&folder, command).ends(0).out;
    assert_eq!(out("count @v1-generated.txt --rules both"), "1\n1\n");
    assert_eq!(
        out("convert @v1-generated.txt --to native"),
        read("tests/stored/v1-generated.txt")
    );
    assert_eq!(out("count @v1-records.jsonl @v1-rules.txt"), "1\n1\n1\n1\n");
    assert_eq!(
        out("convert @v1-records.jsonl --to native"),
        read("tests/stored/v1-rules.txt")
    );
    if cfg!(feature = "screenshots") {
        assert_eq!(out("count @v1-picture.png @v1-rules.png"), "12\n2\n");
    }
    folder.write("board.txt", "A..\n...\n..A");
    assert!(
        out("hint board.txt --covers_board --played @v1-play.txt -f json")
            .contains("[0,2],[1,2],[1,1],[1,0]")
    );
}

#[test]
fn a_suite_still_marks_a_program() {
    let folder = Folder::new();
    let grade = |flags| {
        run(
            &folder,
            &format!("grade @v1-suite --against '{FLOWSAT} {{}} {flags}'"),
        )
    };
    grade("--covers_board --no_zigzag -f grid")
        .ends(0)
        .says("3 passed");
    assert!(!grade("--version").out.contains("passed"));
    folder.write(
        "asks.sh",
        &format!("read name; echo Solving; {FLOWSAT} \"$name\" --rules both -f grid; exit 9"),
    );
    run(&folder, "grade @v1-habits-suite --against 'sh asks.sh'")
        .ends(0)
        .says("1 passed");
}

#[test]
fn a_roster_knows_its_files_and_marks_take_in_new_ones() {
    let folder = Folder::new();
    folder.write("class/one/run.sh", "exit 0\n");
    folder.write(
        "class.roster.toml",
        &read("tests/stored/v1-roster-checksum.toml"),
    );
    for name in ["marks.csv", "marks.json"] {
        let stored = read(&format!("tests/stored/v1-{name}"));
        folder.write(name, &stored);
        run(
            &folder,
            &format!("grade @v1-habits-suite --submissions class --only one -o {name}"),
        )
        .ends(0);
        let (now, others) = (folder.read(name), stored.rfind("two").unwrap());
        assert!(now != stored && now.ends_with(&stored[others..]), "{now}");
    }
}
