//! Pictures as puzzles: flowsat's own, and others that are painted in the manner of the game.

use std::collections::BTreeSet;

use fastrand::Rng;
use flowsat::generate::Request;
use flowsat::puzzle::{Tile, Tiling};
use flowsat::{Board, Cell, Collection, Drawing, Format, Rules, Solution, Solver};
use itertools::Itertools;

use crate::boards::{edges, random_board, read, shape};
use crate::painting::{COLORS, Picture, Screen, TOP};
use crate::program::Folder;

pub fn seen(file: &[u8]) -> Result<Board, String> {
    Collection::read(file, None)
        .and_then(|file| file.boards().next().unwrap())
        .map_err(|error| error.to_string())
}

pub fn drawn(file: &[u8]) -> BTreeSet<[Cell; 2]> {
    let file = Collection::read(file, None).unwrap();
    file.drawn()
        .iter()
        .map(|&[one, other]| [one.min(other), one.max(other)])
        .collect()
}

pub fn solved(board: &Board) -> Solution {
    Solver::new(Rules::FLOW_FREE).solve(board).unwrap().unwrap()
}

pub fn level(request: &Request, seed: u64) -> Board {
    Solver::new(Rules::FLOW_FREE)
        .seed(seed)
        .generate(request)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .board
}

#[test]
fn a_level_is_read_however_the_picture_is_worn() {
    let mut random = Rng::with_seed(37);
    for seed in 0..16 {
        let side = random.u32(5..=12);
        let mut request = Request::new(side, side + seed % 2);
        match seed % 4 {
            1 => request.tiling = Tiling::Hex,
            2 => request.walls = 4,
            3 => request.holes = 3,
            _ => {}
        }
        let board = level(&request, seed.into());
        let picture = Screen::new(&board).draw(&mut random, &COLORS);
        let files = [
            picture.png(),
            picture.jpeg(),
            picture.halved().png(),
            picture.dimmed().png(),
            picture.rows(193..1290).jpeg(),
        ];
        for (wear, file) in files.iter().enumerate() {
            assert_eq!(
                seen(file).map(|board| shape(&board)),
                Ok(shape(&board)),
                "seed {seed}, wear {wear}"
            );
        }
    }
}

#[test]
fn bridges_and_warps_are_read_with_any_pipes_on_them() {
    let mut random = Rng::with_seed(53);
    for seed in 0..18 {
        let side = random.u32(5..=12);
        let mut request = Request::new(side, side);
        (request.bridges, request.warps) = [(side as usize / 3, 0), (0, 3), (1, 1)][seed % 3];
        let (board, mut colors) = (level(&request, seed as u64), COLORS);
        random.shuffle(&mut colors);
        let mut screen = Screen::new(&board);
        // None, some or all, each as far as the player got.
        let played = solved(&board)
            .paths()
            .map(|(_, path)| {
                path[..[0, random.usize(..=path.len()), path.len()][seed / 6]].to_vec()
            })
            .collect();
        let played = Solution::from_paths(played);
        screen.played = played
            .paths()
            .map(|(color, path)| (color, path.to_vec()))
            .collect();
        let picture = screen.draw(&mut random, &colors);
        for (wear, file) in [picture.png(), picture.jpeg(), picture.halved().png()]
            .iter()
            .enumerate()
        {
            assert_eq!(
                seen(file).map(|board| shape(&board)),
                Ok(shape(&board)),
                "seed {seed}, wear {wear}"
            );
            assert_eq!(drawn(file), edges(&played), "seed {seed}, wear {wear}");
        }
    }
}

#[test]
fn a_hint_goes_on_from_the_pipes_or_takes_them_back() {
    let (folder, text) = (Folder::new(), "A...A\nB...B\nC...C\nD...D\nE...E");
    let board: Board = text.parse().unwrap();
    let shoot = |name, cells: &[[u32; 2]]| {
        let mut screen = Screen::new(&board);
        screen.played = vec![(
            board.color("A").unwrap(),
            cells.iter().map(|&cell| cell.into()).collect(),
        )];
        std::fs::write(
            folder.path(name),
            screen.draw(&mut Rng::with_seed(1), &COLORS).png(),
        )
        .unwrap();
    };
    shoot("right.png", &[[0, 0], [0, 1], [0, 2], [0, 3], [0, 4]]);
    shoot("wrong.png", &[[0, 0], [0, 1], [1, 1]]);
    let next = folder.run("hint right.png -f grid").ends(0).out;
    assert!(
        next.starts_with("RRRRR\n") && next.contains("next, Color") && !next.contains("'R'"),
        "{next}"
    );
    assert!(
        folder
            .run("hint wrong.png")
            .ends(1)
            .out
            .ends_with("take back Color 'R' at [0,1]-[1,1]\n")
    );
    folder.write("walled.txt", &format!("5 5\nwalls: 3,1|4,1\n{text}"));
    folder
        .run("hint walled.txt --played wrong.png")
        .ends(2)
        .says("another puzzle");
    folder.write("board.txt", text);
    assert!(
        folder
            .run("hint board.txt --played wrong.png")
            .ends(1)
            .out
            .contains("take back Color 'A'")
    );
    folder
        .run("hint example.txt --played wrong.png")
        .ends(2)
        .says("another puzzle");
}

#[test]
fn every_format_is_read_and_a_picture_on_its_side_is_turned() {
    let (folder, board) = (Folder::new(), level(&Request::new(5, 6), 4));
    let picture = Screen::new(&board)
        .draw(&mut Rng::with_seed(4), &COLORS)
        .halved();
    let upright = image::RgbImage::from_raw(
        picture.width as u32,
        picture.height() as u32,
        picture.bytes(),
    )
    .unwrap();
    for format in [
        image::ImageFormat::WebP,
        image::ImageFormat::Gif,
        image::ImageFormat::Bmp,
    ] {
        let mut file = std::io::Cursor::new(Vec::new());
        upright.write_to(&mut file, format).unwrap();
        assert_eq!(
            shape(&seen(file.get_ref()).unwrap()),
            shape(&board),
            "{format:?}"
        );
    }
    assert_eq!(seen(b"BM.\n..M\nB..").unwrap().width(), 3);
    let (turned, mut file) = (image::imageops::rotate270(&upright), Vec::new());
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, 90);
    // One entry: the orientation, 6, which is a quarter turn clockwise.
    encoder
        .add_app_segment(
            1,
            b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0",
        )
        .unwrap();
    encoder
        .encode(
            &turned,
            turned.width() as u16,
            turned.height() as u16,
            jpeg_encoder::ColorType::Rgb,
        )
        .unwrap();
    std::fs::write(folder.path("shot.jpg"), &file).unwrap();
    folder.run("shot.jpg --overlay -o solved.png").ends(0);
    let overlay = std::fs::read(folder.path("solved.png")).unwrap();
    assert_eq!(
        [&file, &overlay].map(|file| shape(&seen(file).unwrap())),
        [shape(&board), shape(&board)]
    );
    assert_eq!(drawn(&overlay), edges(&solved(&board)));
}

#[test]
fn discs_on_no_grid_are_refused_as_such() {
    let mut picture = Picture {
        width: 600,
        pixels: vec![[0.0; 3]; 600 * 600],
    };
    let at = |turn: f32, radius: f32| {
        (
            300.0 + radius * (turn * 0.698).cos(),
            300.0 + radius * (turn * 0.698).sin(),
        )
    };
    for (spoke, ring) in itertools::iproduct!(0..9, 1..5) {
        let (turn, radius) = (spoke as f32, 68.0 * ring as f32);
        picture.stroke(
            at(turn, radius),
            at(turn + 1.0, radius),
            0.8,
            [120., 65., 60.],
        );
        picture.stroke(
            at(turn, radius),
            at(turn, radius - 68.0),
            0.8,
            [120., 65., 60.],
        );
    }
    for disc in 0..8 {
        let center = at(disc as f32 + 0.5, 96.0 + 64.0 * (disc % 3) as f32);
        picture.stroke(center, center, 19.0, COLORS[disc / 2]);
    }
    assert!(seen(&picture.png()).unwrap_err().contains("not on a grid"));
}

#[test]
fn a_picture_with_part_of_a_board_is_refused() {
    let mut random = Rng::with_seed(41);
    for seed in 0..6 {
        let board = level(&Request::new(8, 8), seed);
        let screen = Screen::new(&board);
        let mut covered = screen.draw(&mut random, &COLORS);
        let cuts = [0.5, 1.0, 1.3, 2.0].map(|rows| {
            covered
                .rows((TOP + rows * screen.pitch) as usize..1400)
                .png()
        });
        covered.stroke((0.0, TOP), (720.0, TOP), 1.2 * screen.pitch, [60.0; 3]);
        for file in cuts
            .iter()
            .chain([&covered.png(), &covered.rows(0..150).png()])
        {
            assert!(seen(file).is_err(), "seed {seed}");
        }
    }
}

#[test]
fn a_cut_that_leaves_a_sound_board_gets_a_note() {
    let board: Board = "A...A\nB...B\nC...C\nD...D\nE...E".parse().unwrap();
    let screen = Screen::new(&board);
    let whole = screen.draw(&mut Rng::with_seed(1), &COLORS);
    assert!(seen(&whole.png()).unwrap().notes().is_empty());
    let cut = whole.rows((TOP + 1.05 * screen.pitch) as usize..whole.height());
    assert!(seen(&cut.png()).unwrap().notes()[0].contains("read as 5x4"));
}

#[test]
fn the_solver_pairs_what_the_colours_do_not() {
    let board: Board = "A...A\nB...B\nC...C\nD...D\nE...E".parse().unwrap();
    let alike = [COLORS[0], COLORS[0], COLORS[2], COLORS[3], COLORS[7]];
    let read = seen(
        &Screen::new(&board)
            .draw(&mut Rng::with_seed(1), &alike)
            .png(),
    )
    .unwrap();
    assert_eq!(shape(&read), shape(&board));
    assert_eq!(
        [2, 3, 4].map(|row| read.tile(Cell::new(row, 0))),
        ["B", "Y", "W"].map(|label| Tile::Endpoint(read.color(label).unwrap()))
    );
    let either: Board = "AACC\nBBDD\nE..E\nF..F".parse().unwrap();
    let alike = [
        COLORS[0], COLORS[0], COLORS[1], COLORS[2], COLORS[3], COLORS[4],
    ];
    assert!(
        seen(
            &Screen::new(&either)
                .draw(&mut Rng::with_seed(1), &alike)
                .png()
        )
        .unwrap_err()
        .contains("too close in colour")
    );
}

#[test]
fn flowsats_own_pictures_are_read_back_solved_or_not() {
    let named = [
        "bridges-9x9",
        "walls-8x8",
        "holes-9x9",
        "warps-7x7",
        "hexes-8x7",
        "plain-30x30",
        "example",
    ]
    .map(|name| {
        read(&format!("puzzles/{name}.txt"))
            .parse::<Board>()
            .unwrap()
    });
    let mut random = Rng::with_seed(43);
    // A row or a column of holes does not show at the border, and elsewhere parts two boards.
    let is_trim = |board: &Board| {
        let cells = board
            .cells()
            .filter(|&cell| board.tile(cell) != Tile::Hole)
            .collect_vec();
        cells.iter().map(|cell| cell.row).unique().count() == board.height() as usize
            && cells.iter().map(|cell| cell.column).unique().count() == board.width() as usize
    };
    let others = std::iter::repeat_with(|| random_board(&mut random, 5, &["A", "B", "C", "12"]))
        .filter(is_trim)
        .take(80)
        .collect_vec();
    let mut refused = 0;
    for (index, board) in named.iter().chain(&others).enumerate() {
        let solution = Solver::new(Rules::NUMBERLINK).solve(board).unwrap();
        for drawing in [Drawing::new(board)].into_iter().chain(
            solution
                .as_ref()
                .map(|solution| Drawing::new(board).with(solution)),
        ) {
            match seen(&drawing.render(Format::Png).unwrap()) {
                Ok(read) => assert_eq!(shape(&read), shape(board), "{drawing}"),
                Err(error) => {
                    assert!(index >= named.len(), "{error}\n{drawing}");
                    refused += 1;
                }
            }
        }
    }
    assert!(refused <= 8, "{refused}");
    for [one, other] in named
        .iter()
        .filter(|board| board.width() < 10)
        .array_combinations()
    {
        let sheet = Drawing::render_sheet(
            &[one, other].map(Drawing::new),
            Format::Png,
            &Solver::new(Rules::default()).budget(),
        );
        assert!(
            seen(&sheet.unwrap()).is_err(),
            "{}{}",
            Drawing::new(one),
            Drawing::new(other)
        );
    }
}

#[test]
fn a_damaged_or_huge_picture_is_refused_with_the_cause() {
    let mut file = Screen::new(&level(&Request::new(5, 5), 0))
        .draw(&mut Rng::with_seed(2), &COLORS)
        .jpeg();
    assert!(
        seen(&file[..200])
            .unwrap_err()
            .contains("cannot be decoded")
    );
    let frame = file
        .windows(2)
        .position(|marker| marker == [0xFF, 0xC0])
        .unwrap();
    file[frame + 5..frame + 9].fill(0xEE);
    assert!(seen(&file).unwrap_err().contains("past the limit"));
}

#[test]
fn an_overlay_is_the_screenshot_with_the_solution_on_it() {
    let (folder, board) = (Folder::new(), level(&Request::new(6, 6), 3));
    let screen = Screen::new(&board);
    let picture = screen.draw(&mut Rng::with_seed(3), &COLORS);
    std::fs::write(folder.path("shot.png"), picture.png()).unwrap();
    folder
        .run("shot.png --covers_board --no_zigzag --overlay -o solved.png")
        .ends(0);
    let file = std::fs::read(folder.path("solved.png")).unwrap();
    let mut pixels = vec![0; picture.pixels.len() * 3];
    png::Decoder::new(std::io::Cursor::new(&file))
        .read_info()
        .unwrap()
        .next_frame(&mut pixels)
        .unwrap();
    assert_eq!(pixels[..720 * 3 * 190], picture.bytes()[..720 * 3 * 190]);
    for (color, path) in Solver::new(Rules::FLOW_FREE)
        .solve(&board)
        .unwrap()
        .unwrap()
        .paths()
    {
        for (x, y) in path[1..path.len() - 1]
            .iter()
            .map(|&cell| screen.center(cell))
        {
            assert_eq!(
                pixels[(y as usize * 720 + x as usize) * 3..][..3],
                COLORS[color.index()].map(|channel| channel as u8)
            );
        }
    }
    assert_eq!(
        shape(&seen(&file).unwrap()),
        shape(&board),
        "with pipes drawn"
    );
    folder
        .run("example.txt --overlay -o text.png")
        .ends(2)
        .says("draws on a screenshot");
    folder
        .run("shot.png --overlay -o shot.png")
        .ends(2)
        .says("is an input");
}
