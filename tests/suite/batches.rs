//! Shares of a batch, and a file for each puzzle.

use itertools::Itertools;

use crate::program::{FLOWSAT, Folder};

fn five_boards() -> Folder {
    let folder = Folder::new();
    folder.write(
        "all.txt",
        "3 1\nA.A\n4 1\nBCBC\n2 2\nD.\n.D\n2 1\nEE\n3 2\nF..\n..F\n",
    );
    folder
}

#[test]
fn shares_joined_in_order_are_the_whole() {
    let folder = five_boards();
    let commands = [
        "all.txt -f json",
        "all.txt --all_solutions -f json",
        "count all.txt",
        "unique all.txt -f json",
        "hint all.txt -f json",
        "convert all.txt --to levels",
        "cross-check all.txt -f json --engines sat",
        "generate --size 5 --count 5",
    ];
    let lines = |text: String| {
        text.lines()
            .filter(|line| !line.is_empty())
            .map(str::to_owned)
            .collect_vec()
    };
    for (command, shares) in commands.into_iter().cartesian_product([3, 7]) {
        let joined = (1..=shares)
            .map(|number| {
                folder
                    .run(&format!("{command} -j 1 --shard {number}/{shares}"))
                    .out
            })
            .join("");
        let whole = lines(folder.run(&format!("{command} -j 1")).out);
        assert!(whole.len() >= 5 && lines(joined) == whole, "{command}");
    }
    for format in ["json", "art"] {
        let answers = folder
            .run(&format!("all.txt --shard 2/2 -f {format}"))
            .ends(0)
            .out;
        assert_eq!(
            folder
                .pipe(&answers, "verify all.txt - --shard 2/2 --strict")
                .ends(0)
                .out,
            "all.txt#4: Valid: 1 answer(s)\nall.txt#5: Valid: 1 answer(s)\n"
        );
    }
    folder
        .run("compare all.txt --engines sat --shard 5/5")
        .ends(0)
        .says("all.txt#5");
    folder
        .run("cross-check --random 10 --shard 2/2 --engines auto --against false")
        .ends(4)
        .says("On random board 6,");
    folder.run("suite -o suite all.txt --largest 5").ends(0);
    let marks = folder
        .run(&format!(
            "grade suite --shard 2/2 -f json --against false --against '{FLOWSAT} {{}}'"
        ))
        .ends(0)
        .json();
    assert!(marks.len() == 1 && marks[0]["score"] == marks[0]["max_score"]);
    ["0/2", "3/2", "1", "1/0"]
        .iter()
        .for_each(|shard| _ = folder.run(&format!("all.txt --shard {shard}")).ends(2));
}

#[test]
fn braces_in_a_path_make_a_file_for_each_puzzle() {
    let folder = five_boards();
    folder.write("third.txt", "2 2\nD.\n.D\n");
    for command in [
        "",
        "--all_solutions -f grid",
        "unique",
        "hint",
        "export",
        "export --to dlx",
        "convert --to plain",
        "convert --to art",
    ] {
        let each = five_boards();
        each.run(&format!("{command} all.txt -j 1 --shard 1/2 -o 'out-{{}}'"));
        assert_eq!(
            each.read("out-3"),
            folder.run(&format!("{command} third.txt -j 1")).out,
            "{command}"
        );
        assert!(
            each.path("out-1").exists()
                && !each.path("out-4").exists()
                && !each.path("out-{}").exists()
        );
    }
    folder
        .run("generate --size 5 --count 3 -o 'new-{}.txt'")
        .ends(0);
    assert_eq!(
        (1..=3)
            .map(|number| folder.read(&format!("new-{number}.txt")))
            .join("\n"),
        folder.run("generate --size 5 --count 3").out
    );
    folder
        .run("new-1.txt -o 'new-{}.txt'")
        .ends(2)
        .says("is an input");
    let first = folder.read("new-1.txt");
    for command in ["", "repair", "convert --to sized"] {
        folder
            .run(&format!("{command} new-2.txt new-3.txt -o 'new-{{}}.txt'"))
            .ends(2)
            .says("new-2.txt is an input");
        assert_eq!(folder.read("new-1.txt"), first);
    }
    folder
        .run("all.txt --all_solutions --shard 3/5 -o 'p{}.svg'")
        .ends(0);
    folder.run("all.txt --proof 'proof-{}'").ends(1);
    assert!(
        ["p3.svg", "p3-2.svg", "proof-2", "proof-2.cnf"]
            .iter()
            .all(|name| folder.path(name).exists())
    );
    folder
        .run("export all.txt -o one.cnf")
        .ends(2)
        .says("number the files");
}

#[test]
fn a_run_that_fails_in_part_replaces_no_file() {
    let folder = Folder::new();
    folder.write("kept.partial.txt", "mine too");
    for (command, status, part) in [
        ("example.txt missing.txt", 2, "kept.partial-2.txt"),
        (
            "generate --size 3 --count 40 --rules both",
            3,
            "kept.partial-3.txt",
        ),
    ] {
        folder.write("kept.txt", "mine");
        folder
            .run(&format!("{command} -o kept.txt"))
            .ends(status)
            .says(part);
        assert_eq!(folder.read("kept.txt"), "mine");
        assert_eq!(folder.read("kept.partial.txt"), "mine too");
        assert!(folder.read(part).contains('A'));
    }
}

#[test]
fn what_a_format_would_change_is_named() {
    let folder = Folder::new();
    folder
        .run("convert example.txt --to levels")
        .ends(0)
        .says("--rules none");
    folder
        .run("generate --size 5 --rules both --to sized")
        .ends(0)
        .says("--rules both");
    folder
        .run("generate --size 5 --solutions several --to levels")
        .ends(2)
        .says("add --rules both");
    folder
        .pipe("A...A\n@...@", "count -")
        .ends(0)
        .says("--hole @");
}
