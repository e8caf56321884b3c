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
fn a_book_rises_and_each_section_states_its_own_rules() {
    let folder = Folder::new();
    folder
        .run("generate --size 5..9 --count 20 --rules both -o rising.pdf --per_page 1")
        .ends(0);
    folder.run("generate -o mixed.pdf --covers_board --section 'One: --size 6 --count 2 --rules none' --section 'Two -- and: more --size 7..8 --bridges 1 --rules both' --section 'Three --size 7 --walls 3 --warps 1'").ends(0);
    let sizes = folder
        .run("generate --size 5x6..9x10 --count 4 -f json")
        .ends(0)
        .json();
    assert_eq!(
        sizes
            .iter()
            .map(|record| record["width"].as_u64().unwrap())
            .collect::<Vec<_>>(),
        [5, 6, 7, 9]
    );
    folder
        .run("generate --size 9..5")
        .ends(2)
        .says("smaller size comes first");
    folder
        .run("generate --section 'One: --count 2' -o no.pdf")
        .ends(2)
        .says("with a size");
    folder
        .run("generate --section 'One: --size 5'")
        .ends(2)
        .says("for a book");
    if !is_installed("pdftotext") {
        return;
    }
    let rising = pages(&folder, "rising.pdf");
    let ratings = rising[..20].iter().map(|page| {
        page.split_once("(rating ").unwrap().1[..3]
            .parse::<f32>()
            .unwrap()
    });
    assert!(ratings.is_sorted() && rising[0].contains("5×5") && rising[19].contains("9×9"));
    let phrases = [
        "equal numbers",
        "matching discs",
        "Fill every cell",
        "beside itself",
        "bridge",
        "wall",
        "arrow",
    ];
    let mixed = pages(&folder, "mixed.pdf");
    for (page, (title, stated)) in mixed.iter().zip([
        ("One", &[0][..]),
        ("Two -- and: more", &[1, 2, 3, 4]),
        ("Three", &[0, 2, 5, 6]),
    ]) {
        let found: Vec<_> = (0..phrases.len())
            .filter(|&index| page.contains(phrases[index]))
            .collect();
        assert!(page.contains(title) && found == stated, "{page}");
    }
    assert!(!mixed[0].contains('A') && mixed[1].contains(" A"));
}

#[test]
fn a_title_is_set_rightly_or_refused_with_the_cause() {
    let folder = Folder::new();
    let titled =
        |title: &str| folder.run(&format!("generate --size 5 -o book.pdf --title {title}"));
    titled("数独").ends(2).says("no '数'");
    titled("חידות").ends(2).says("right to left");
    titled("पहेली").ends(2).says("change with their neighbours");
    titled("A --font example.txt")
        .ends(2)
        .says("TrueType or OpenType");
    folder
        .run("generate -o book.pdf --section 'ألغاز --size 5'")
        .ends(2)
        .says("right to left");
    assert!(!folder.path("book.pdf").exists());
    // Only the serif has this italic letter.
    std::fs::write(folder.path("serif.ttf"), dejavu::serif::italic()).unwrap();
    titled("𝐴").ends(2).says("--font");
    titled("Cafe\u{301}𝐴 --font serif.ttf").ends(0);
    assert!(!is_installed("pdftotext") || pages(&folder, "book.pdf")[0].contains("Caf\u{e9}𝐴"));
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
