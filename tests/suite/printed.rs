//! Printed puzzles as pictures.

use std::process::Command;

use fastrand::Rng;
use flowsat::generate::Request;
use flowsat::picture::Theme;
use flowsat::{Board, BoardBuilder, Cell, Collection, Drawing, Format, Rules, Solution, Solver};
use itertools::Itertools;

use crate::boards::edges;
use crate::boards::{read, shape};
use crate::painting::Picture;
use crate::program::{Folder, is_installed};
use crate::screenshots::{drawn, level, seen, solved};
use crate::typesetting::{MARGIN, Page, Style};

/// With its colours numbered from `first`.
fn numbered(board: &Board, first: usize) -> Board {
    let empty = BoardBuilder::new(board.width(), board.height());
    let pairs = board
        .colors()
        .map(|color| (first + color.index(), board.endpoints(color)));
    let builder = pairs.fold(empty, |builder, (number, [one, other])| {
        builder.pair(number.to_string(), one, other)
    });
    builder.build().unwrap()
}

fn labelled(board: &Board) -> Vec<(Cell, &str)> {
    let ends = board
        .colors()
        .flat_map(|color| board.endpoints(color).map(|end| (end, board.label(color))));
    ends.sorted().collect()
}

#[test]
fn a_puzzle_is_read_in_any_font_line_and_size_with_its_labels_and_its_answer() {
    let (mut random, mut untold) = (Rng::with_seed(47), 0);
    for seed in 0..60 {
        let (side, style) = (random.u32(5..=14), Style::any(&mut random));
        let board = level(&Request::new(side, side + seed % 2), seed.into());
        let board = match seed % 4 {
            0 => board,
            1 => numbered(&board, 10 + seed as usize),
            _ => numbered(&board, 1),
        };
        let answer = (seed % 3 == 0).then(|| solved(&board));
        let picture = Page::of(&style, &board, answer.as_ref()).picture();
        let file = match random.u8(..4) {
            0 => picture.jpeg(),
            1 if style.pitch > 50.0 => picture.halved().png(),
            _ => picture.png(),
        };
        let read = seen(&file).unwrap_or_else(|error| panic!("seed {seed}, {style:?}: {error}"));
        assert_eq!(
            (shape(&read), read.rules()),
            (shape(&board), None),
            "seed {seed}, {style:?}"
        );
        assert_eq!(
            drawn(&file),
            answer.as_ref().map(edges).unwrap_or_default(),
            "seed {seed}, {style:?}"
        );
        // A label is as printed, or a note names it.
        for ((_, label), (_, printed)) in labelled(&read).into_iter().zip(labelled(&board)) {
            assert!(
                label == printed || read.notes().concat().contains(&format!(" as {label}")),
                "seed {seed}, {style:?}"
            );
        }
        untold += usize::from(labelled(&read) != labelled(&board));
    }
    assert!(untold <= 8, "{untold}");
}

const BOARD: &str = "...4...\n.3..26.\n...31..\n...6...\n.......\n..1....\n2...4..";

#[test]
fn a_clue_in_doubt_is_refused_by_its_cell() {
    let board: Board = BOARD.parse().unwrap();
    let refusal = |more: &[(u32, u32, &str)]| {
        let mut page = Page::of(&Style::PLAIN, &board, None);
        more.iter()
            .for_each(|&(row, column, label)| page.clue(Cell::new(row, column), label));
        seen(&page.picture().jpeg()).unwrap_err()
    };
    assert!(refusal(&[(4, 1, "8")]).contains("no other clue looks like the one at [4,1]"));
    // Each is the other's likeliest partner.
    for [one, other] in [["8", "9"], ["18", "16"], ["O", "Q"]] {
        let said = refusal(&[(4, 1, one), (4, 5, other)]);
        assert!(said.contains("[4,1]") || said.contains("[4,5]"), "{said}");
    }
    assert!(refusal(&[(4, 1, "3"), (4, 5, "3")]).contains("too much alike"));
    assert!(refusal(&[(4, 1, "·"), (4, 5, "·")]).contains("whether the mark at [4,1] is a clue"));
    assert!(
        seen(&Page::bare(&Style::PLAIN, &board, None).picture().png())
            .unwrap_err()
            .contains("it is empty")
    );
}

#[test]
fn a_grid_that_is_cut_covered_or_not_alone_is_refused() {
    // Its last two rows have no clue, so nothing but the lines shows that they are gone.
    let board: Board = "1...2.\n.3..3.\n1...2.\n......\n......".parse().unwrap();
    for (has_outline, rows) in [
        (true, 4.0),
        (true, 4.1),
        (true, 3.5),
        (false, 4.3),
        (false, 4.17),
        (false, 3.6),
    ] {
        let style = Style {
            has_outline,
            ..Style::PLAIN
        };
        let mut page = Page::of(&style, &board, None);
        let depth = MARGIN + rows * style.pitch;
        let cut = page.picture().rows(0..depth as usize + 1);
        page.line(
            &[(0.0, depth + 101.0), (400.0, depth + 101.0)],
            200.0,
            [255; 3],
            None,
        );
        for picture in [cut, page.picture()] {
            assert!(
                seen(&picture.png())
                    .unwrap_err()
                    .contains("cut off or covered"),
                "{has_outline} {rows}"
            );
        }
    }
    // Each side of the banner has whole pairs.
    let mut page = Page::of(
        &Style::PLAIN,
        &"1...1\n2...2\n.....\n.....\n3...3\n4...4\n5...5"
            .parse()
            .unwrap(),
        None,
    );
    page.line(
        &[(0.0, MARGIN + 120.0), (400.0, MARGIN + 120.0)],
        80.0,
        [90; 3],
        None,
    );
    assert!(
        seen(&page.picture().png())
            .unwrap_err()
            .contains("cut off or covered")
    );
    let one = Page::of(&Style::PLAIN, &board, None).picture();
    let two = Picture {
        width: one.width,
        pixels: one.pixels.repeat(2),
    };
    assert!(
        seen(&two.png())
            .unwrap_err()
            .contains("more than one board")
    );
    let with_part_of_the_next = two.rows(0..one.height() + MARGIN as usize + 130);
    assert_eq!(seen(&with_part_of_the_next.png()), Ok(board));
}

#[test]
fn dark_paper_no_paper_guide_lines_a_cursor_and_crosses_change_nothing() {
    let board: Board = BOARD.parse().unwrap();
    let mut page = Page::of(&Style::PLAIN, &board, None);
    let mut dark = page.picture();
    dark.pixels
        .iter_mut()
        .for_each(|pixel| *pixel = pixel.map(|channel| 255.0 - 0.9 * channel));
    let inked = page.picture();
    let clear = inked
        .pixels
        .iter()
        .flat_map(|pixel| [0, 0, 0, 255 - pixel[0] as u8])
        .collect();
    let clear =
        image::RgbaImage::from_raw(inked.width as u32, inked.height() as u32, clear).unwrap();
    let mut file = std::io::Cursor::new(Vec::new());
    clear.write_to(&mut file, image::ImageFormat::Png).unwrap();
    let (guide, end) = (MARGIN + 5.0 * 40.0, MARGIN + 7.0 * 40.0);
    page.line(&[(MARGIN, guide), (end, guide)], 4.0, [0; 3], None);
    page.line(&[(guide, MARGIN), (guide, end)], 4.0, [0; 3], None);
    let mut framed = page.picture();
    let outside = |at: usize| !(MARGIN - 3.0..MARGIN + 283.0).contains(&(at as f32));
    for (index, pixel) in framed.pixels.iter_mut().enumerate() {
        if outside(index % inked.width) || outside(index / inked.width) {
            *pixel = [128.0; 3];
        }
    }
    let mut marked = Page::of(&Style::PLAIN, &board, None);
    let corner = |row: f32, column: f32| (MARGIN + 40.0 * column, MARGIN + 40.0 * row);
    marked.line(
        &[
            corner(4.0, 1.0),
            corner(4.0, 2.0),
            corner(5.0, 2.0),
            corner(5.0, 1.0),
            corner(4.0, 1.0),
        ],
        4.0,
        [255, 0, 0],
        None,
    );
    for (column, sign) in [5.0, 6.0].into_iter().cartesian_product([-0.1, 0.1]) {
        marked.line(
            &[corner(4.4, column - sign), corner(4.6, column + sign)],
            1.5,
            [0, 130, 0],
            None,
        );
    }
    for file in [
        dark.png(),
        dark.jpeg(),
        framed.png(),
        file.into_inner(),
        page.picture().png(),
        marked.picture().png(),
    ] {
        assert_eq!(
            Drawing::new(&seen(&file).unwrap()).to_string(),
            Drawing::new(&board).to_string()
        );
        assert!(Collection::read(&file, None).unwrap().is_numberlink());
    }
}

#[test]
fn heavy_lines_and_dark_cells_in_doubt_are_refused_and_a_wall_right_across_is_kept() {
    let board: Board = BOARD.parse().unwrap();
    let corner = |row: f32, column: f32| (MARGIN + 40.0 * column, MARGIN + 40.0 * row);
    for (line, width, shade, cause) in [
        (
            [corner(5.0, 3.0), corner(5.0, 6.0)],
            4.0,
            [220, 0, 0],
            "heavy lines at [4,3]",
        ),
        (
            [corner(4.5, 5.0), corner(4.5, 6.0)],
            40.0,
            [10, 20, 70],
            "mark at [4,5]",
        ),
    ] {
        let mut page = Page::of(&Style::PLAIN, &board, None);
        page.line(&line, width, shade, None);
        let said = seen(&page.picture().png()).unwrap_err();
        assert!(said.contains(cause), "{said}");
    }
    let walled = |walls: &str| {
        let board: Board = format!("5 5\nwalls: {walls}\nA....\n.B...\n.....\n...B.\n....A")
            .parse()
            .unwrap();
        let read = seen(
            &Drawing::new(&board)
                .theme(Theme::Light)
                .render(Format::Png)
                .unwrap(),
        );
        read.map(|read| read == board)
    };
    assert_eq!(walled("1,0|2,0 1,1|2,1 1,2|2,2 1,3|2,3 1,4|2,4"), Ok(true));
    assert!(
        walled("1,2|2,2 2,1|2,2 2,2|2,3 2,2|3,2")
            .unwrap_err()
            .contains("heavy lines at [2,2]")
    );
}

const KINDS: [&str; 5] = [
    "bridges-9x9",
    "walls-8x8",
    "holes-9x9",
    "warps-7x7",
    "hexes-8x7",
];

fn example(name: &str) -> (Board, Solution) {
    let board: Board = read(&format!("puzzles/{name}.txt")).parse().unwrap();
    let solution = Solver::new(Rules::FLOW_FREE)
        .solve(&board)
        .unwrap()
        .unwrap();
    (board, solution)
}

#[test]
fn flowsats_light_pictures_are_read_back_with_their_labels() {
    for (board, solution) in KINDS.into_iter().chain(["plain-30x30"]).map(example) {
        let bare = Drawing::new(&board).theme(Theme::Light);
        for (drawing, lines) in [
            (bare, Default::default()),
            (bare.with(&solution), edges(&solution)),
        ] {
            let file = drawing.render(Format::Png).unwrap();
            let read = seen(&file).unwrap();
            assert_eq!(
                (shape(&read), drawn(&file)),
                (shape(&board), lines),
                "{drawing}"
            );
            assert!(
                board.colors().len() > 26 || labelled(&read) == labelled(&board),
                "{drawing}"
            );
        }
    }
}

#[test]
fn a_page_of_a_book_with_one_puzzle_is_read_back() {
    let folder = Folder::new();
    for (name, clues) in KINDS
        .into_iter()
        .cartesian_product(["numbers", "discs"])
        .filter(|_| is_installed("pdftoppm"))
    {
        let (board, solution) = example(name);
        folder.write("board.txt", &read(&format!("puzzles/{name}.txt")));
        folder
            .run(&format!(
                "convert board.txt --to pdf --rules both --clues {clues} -o book.pdf"
            ))
            .ends(0);
        for (page, dots, lines) in [
            ("1", "110", Default::default()),
            ("2", "200", edges(&solution)),
        ] {
            let mut poppler = Command::new("pdftoppm");
            poppler.args([
                "-gray", "-png", "-H", "900", "-r", dots, "-f", page, "-l", page,
            ]);
            let file = poppler
                .arg(folder.path("book.pdf"))
                .output()
                .unwrap()
                .stdout;
            assert_eq!(
                (shape(&seen(&file).unwrap()), drawn(&file)),
                (shape(&board), lines),
                "{name}, {clues}, page {page}"
            );
        }
    }
}

#[test]
fn an_overlay_on_print_leaves_the_clues_to_be_read() {
    let (folder, board) = (Folder::new(), BOARD.parse().unwrap());
    let style = Style {
        degrees: 2.0,
        ..Style::PLAIN
    };
    std::fs::write(
        folder.path("scan.png"),
        Page::of(&style, &board, None).picture().png(),
    )
    .unwrap();
    folder.run("scan.png --overlay -o solved.png").ends(0);
    assert!(
        folder
            .run("hint solved.png")
            .ends(0)
            .out
            .ends_with("Solved\n")
    );
}
