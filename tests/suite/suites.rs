//! `suite`.

use itertools::Itertools;

use crate::program::{FLOWSAT, Folder};

#[test]
fn a_suite_repeats_from_its_seed_takes_more_boards_and_keeps_its_edits() {
    let folder = Folder::new();
    let make = |name: &str, seed| {
        folder.run(&format!(
            "suite --profile bridges --largest 5 --seed {seed} -o {name}"
        ))
    };
    [make("one", 1), make("two", 1), make("three", 2)]
        .into_iter()
        .for_each(|ran| _ = ran.ends(0).says("border-bridge"));
    let differs = |other: &str| {
        !folder
            .command("diff", &format!("-r one {other}"))
            .output()
            .unwrap()
            .status
            .success()
    };
    assert!(!differs("two") && differs("three"));
    let edited = folder
        .read("one/suite.toml")
        .replacen("points = 1.0", "points = 7 # mine", 1);
    folder.write("one/suite.toml", &edited);
    make("one", 1).ends(2).says("is there already");
    (0..2).for_each(|_| {
        _ = folder
            .run("suite -o one example.txt")
            .ends(0)
            .says("Added 6 test(s)")
    });
    assert!(folder.read("one/suite.toml").starts_with(&edited));
    assert_eq!(
        folder.read("one/boards/own-example-2.txt"),
        folder.read("example.txt")
    );
    assert_eq!(
        folder.read("one/expected/own-example.covers_board.out"),
        crate::boards::read("tests/cases/example.covers.out")
    );
    let marks = folder
        .run(&format!(
            "grade one -f json --timeout 60 --against '{FLOWSAT} {{}}'"
        ))
        .ends(0)
        .json()
        .remove(0);
    let tests = marks["tests"].as_array().unwrap().len() as f64;
    assert_eq!([&marks["score"], &marks["max_score"]], [tests + 6.0; 2]);
}

#[test]
fn a_suites_boards_look_like_the_sample_and_have_only_their_own_trap() {
    let folder = Folder::new();
    folder.write("sample.txt", "r00r\r\ng00g\r\nb00b\r\ny00y");
    folder
        .run("suite --profile flow-csp --like sample.txt --largest 7 --skip-traps loop -o suite")
        .ends(0);
    for entry in folder.path("suite/boards").read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let text = folder.read(&format!("suite/boards/{name}"));
        let rows = text.split("\r\n").collect_vec();
        let is_spelt = |row: &&str| {
            row.len() == rows.len() && row.chars().all(|c| c == '0' || c.is_ascii_lowercase())
        };
        assert!(
            rows.iter().all(is_spelt) && !name.contains("loop"),
            "{name}: {text:?}"
        );
        let board: flowsat::Board = text.parse().unwrap();
        let touches = board
            .colors()
            .map(|color| board.endpoints(color))
            .any(|[one, other]| board.neighbors(one).contains(&other));
        assert_eq!(touches, name.contains("adjacent-endpoints"), "{name}");
        assert!(name.contains("odd-labels") || text.contains('r'), "{name}");
    }
}
