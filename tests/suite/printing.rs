//! Books, and the themes of pictures.

use std::process::Command;

use crate::program::{Folder, is_installed};

const BOTH: &str = "--covers_board --no_zigzag";

/// The words on each page, as Poppler reads them. It must find nothing to complain of.
fn pages(folder: &Folder, name: &str) -> Vec<String> {
    let read = Command::new("pdftotext")
        .arg("-layout")
        .arg(folder.path(name))
        .arg("-")
        .output()
        .unwrap();
    assert!(read.status.success() && read.stderr.is_empty(), "{read:?}");
    String::from_utf8(read.stdout)
        .unwrap()
        .split_terminator('\u{c}')
        .map(str::to_owned)
        .collect()
}

fn has(folder: &Folder, name: &str, words: &str) -> bool {
    String::from_utf8_lossy(&std::fs::read(folder.path(name)).unwrap()).contains(words)
}

#[test]
fn a_book_has_numbered_graded_puzzles_and_then_solutions() {
    let folder = Folder::new();
    folder
        .run(&format!(
            "generate --size 7x7 --count 13 {BOTH} -o book.pdf --title 'Ann\\s (1st) книга'"
        ))
        .ends(0);
    folder
        .run(&format!(
            "generate --size 7x7 --count 13 {BOTH} -o boards.txt"
        ))
        .ends(0);
    folder
        .run(&format!(
            "convert boards.txt --to pdf {BOTH} -o letter.pdf --paper letter --per_page 2"
        ))
        .ends(0);
    assert!(
        has(&folder, "book.pdf", "/MediaBox [0 0 595.2")
            && has(&folder, "letter.pdf", "/MediaBox [0 0 612 792]")
    );
    if is_installed("pdftotext") {
        let book = pages(&folder, "book.pdf");
        assert_eq!(
            book.iter()
                .map(|page| page.matches("(rating ").count())
                .collect::<Vec<_>>(),
            [6, 6, 1, 0, 0]
        );
        assert!(
            book[0].contains("Ann\\s (1st) книга")
                && book[0].contains("Fill every cell.")
                && book[2].contains("13 · ")
        );
        assert!(book[3].contains("Solutions") && book[4].contains("13"));
        assert_eq!(pages(&folder, "letter.pdf").len(), 7 + 2);
    }
}

#[test]
fn a_book_tells_of_no_solution_and_numbers_labels_that_it_cannot_print() {
    let folder = Folder::new();
    folder
        .pipe("赤.青\n...\n青.赤", "convert - --to pdf -o book.pdf")
        .ends(1)
        .says("no solution");
    folder
        .run("convert example.txt --to pdf -o loose.pdf")
        .ends(0)
        .says("several solutions");
    if is_installed("pdftotext") {
        assert!(pages(&folder, "loose.pdf")[0].contains("1 · several solutions"));
        let book = pages(&folder, "book.pdf");
        assert!(
            book[0].matches('2').count() == 2
                && !book[0].contains('\u{fffd}')
                && book[1].contains("no solution")
        );
    }
}

#[test]
fn a_book_that_cannot_be_whole_is_not_written() {
    let folder = Folder::new();
    folder.write("book.pdf", "mine");
    folder.write("bad.txt", "A.B");
    folder
        .run("convert example.txt bad.txt --to pdf -o book.pdf")
        .ends(2)
        .says("left as it was");
    folder
        .run("generate --size 4x4 --difficulty hard --covers_board --no_zigzag -o book.pdf")
        .ends(3);
    for misuse in [
        "example.txt -o book.pdf",
        "convert example.txt --to svg -o book.pdf",
        "generate --size 5 -o 'book{}.pdf'",
    ] {
        folder.run(misuse).ends(2);
    }
    folder
        .run("generate --size 5 --paper letter")
        .ends(2)
        .says("for a PDF");
    assert_eq!(folder.read("book.pdf"), "mine");
}

#[test]
fn pictures_have_a_light_theme_and_keep_text_as_text() {
    let folder = Folder::new();
    let ground = |flags| {
        folder
            .run(&format!("example.txt -f svg {flags}"))
            .ends(0)
            .out
            .lines()
            .nth(1)
            .unwrap()
            .to_owned()
    };
    assert!(ground("").contains("#101218") && ground("--theme light").contains("#ffffff"));
    let pixels = |theme| {
        folder
            .run(&format!(
                "convert example.txt --to png -o board.png --theme {theme}"
            ))
            .ends(0);
        std::fs::read(folder.path("board.png")).unwrap()
    };
    assert_ne!(pixels("light"), pixels("dark"));
    folder
        .run("example.txt --theme light")
        .ends(2)
        .says("for pictures");
    let svg = folder.pipe("<.<", "explain - -f svg").ends(0).out;
    assert!(svg.contains("&#x3c;") && svg.matches('<').count() == svg.matches('>').count());
}
