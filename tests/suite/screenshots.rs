//! Pictures as puzzles: flowsat's own, and others that are drawn here in the manner of the game.

use fastrand::Rng;
use flowsat::{Board, Cell, Collection, Drawing, Format, Request, Rules, Solver, Tile, Tiling};
use itertools::{Itertools, iproduct};

use crate::boards::{random_board, read, shape};
use crate::program::Folder;

type Rgb = [f32; 3];
type Point = (f32, f32);

const COLORS: [Rgb; 12] = [
    [255., 0., 0.],
    [0., 130., 0.],
    [10., 30., 255.],
    [235., 225., 0.],
    [250., 130., 0.],
    [0., 255., 255.],
    [165., 42., 42.],
    [255., 255., 255.],
    [160., 160., 175.],
    [0., 255., 0.],
    [10., 20., 145.],
    [128., 0., 128.],
];

#[derive(Clone)]
struct Picture {
    width: usize,
    pixels: Vec<Rgb>,
}

impl Picture {
    fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// A line with round ends, which is a disc if they are the same.
    fn stroke(&mut self, from: Point, to: Point, radius: f32, color: Rgb) {
        let span = |one: f32, other: f32, size: usize| {
            (one.min(other) - radius - 1.0) as usize
                ..((one.max(other) + radius + 2.0) as usize).min(size)
        };
        let (across, down) = (to.0 - from.0, to.1 - from.1);
        for (y, x) in iproduct!(
            span(from.1, to.1, self.height()),
            span(from.0, to.0, self.width)
        ) {
            let off = (x as f32 + 0.5 - from.0, y as f32 + 0.5 - from.1);
            let along = ((off.0 * across + off.1 * down) / (across * across + down * down + 1e-6))
                .clamp(0.0, 1.0);
            let cover = (radius + 0.5 - (off.0 - along * across).hypot(off.1 - along * down))
                .clamp(0.0, 1.0);
            let pixel = &mut self.pixels[y * self.width + x];
            *pixel =
                [0, 1, 2].map(|channel| pixel[channel] * (1.0 - cover) + color[channel] * cover);
        }
    }

    fn halved(&self) -> Self {
        let mean = |(y, x): (usize, usize)| {
            [0, 1, 2].map(|channel| {
                iproduct!(0..2, 0..2)
                    .map(|(down, across)| {
                        self.pixels[(2 * y + down) * self.width + 2 * x + across][channel] / 4.0
                    })
                    .sum()
            })
        };
        Self {
            width: self.width / 2,
            pixels: iproduct!(0..self.height() / 2, 0..self.width / 2)
                .map(mean)
                .collect(),
        }
    }

    fn dimmed(&self) -> Self {
        Self {
            width: self.width,
            pixels: self
                .pixels
                .iter()
                .map(|pixel| pixel.map(|channel| channel * 0.45))
                .collect(),
        }
    }

    fn rows(&self, rows: std::ops::Range<usize>) -> Self {
        Self {
            width: self.width,
            pixels: self.pixels[rows.start * self.width..rows.end * self.width].to_vec(),
        }
    }

    fn bytes(&self) -> Vec<u8> {
        self.pixels
            .iter()
            .flatten()
            .map(|channel| channel.round() as u8)
            .collect()
    }

    fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fastest);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&self.bytes())
            .unwrap();
        file
    }

    fn jpeg(&self) -> Vec<u8> {
        let mut file = Vec::new();
        jpeg_encoder::Encoder::new(&mut file, 60)
            .encode(
                &self.bytes(),
                self.width as u16,
                self.height() as u16,
                jpeg_encoder::ColorType::Rgb,
            )
            .unwrap();
        file
    }
}

/// A phone's screen.
struct Screen<'a> {
    board: &'a Board,
    pitch: f32,
}

const TOP: f32 = 200.0;

impl<'a> Screen<'a> {
    fn new(board: &'a Board) -> Self {
        Self {
            board,
            pitch: 716.0
                / (board.width() as f32
                    + if board.tiling() == Tiling::Hex {
                        0.3
                    } else {
                        0.0
                    }),
        }
    }

    fn center(&self, Cell { row, column }: Cell) -> Point {
        let (across, drop) = if self.board.tiling() == Tiling::Hex {
            (0.866 * column as f32 + 0.2, 0.5 * (1 - column % 2) as f32)
        } else {
            (column as f32, 0.0)
        };
        (
            2.0 + (across + 0.5) * self.pitch,
            TOP + (row as f32 + drop + 0.5) * self.pitch,
        )
    }

    fn draw(&self, random: &mut Rng, colors: &[Rgb]) -> Picture {
        let (board, pitch, is_hex) = (self.board, self.pitch, self.board.tiling() == Tiling::Hex);
        let mut picture = Picture {
            width: 720,
            pixels: vec![[0.0; 3]; 720 * 1400],
        };
        for band in 0..4 {
            let (x, y) = (random.f32() * 720.0, random.f32() * 1400.0);
            picture.stroke(
                (x, y),
                if band % 2 == 0 { (x, 0.0) } else { (0.0, y) },
                30.0,
                COLORS[random.usize(..6)].map(|channel| channel * 0.2),
            );
        }
        // Round buttons, and an advert.
        (0..3).for_each(|button| {
            picture.stroke(
                (90.0 + 250.0 * button as f32, 80.0),
                (90.0 + 250.0 * button as f32, 80.0),
                28.0,
                COLORS[7],
            )
        });
        picture.stroke((100.0, 1340.0), (620.0, 1340.0), 45.0, COLORS[4]);
        let cells = board
            .cells()
            .filter(|&cell| board.tile(cell) != Tile::Hole)
            .collect_vec();
        let has_outline = is_hex || cells.len() < board.cells().count();
        let sides = if is_hex { 6 } else { 4 };
        for (is_thick_pass, &cell, side) in iproduct!([false, true], &cells, 0..sides) {
            let (center, angle) = (
                self.center(cell),
                std::f32::consts::TAU * (side as f32 + if is_hex { 0.5 } else { 0.0 })
                    / sides as f32,
            );
            let polar = |turn: f32, distance: f32| {
                (
                    center.0 + distance * (angle + turn).cos(),
                    center.1 + distance * (angle + turn).sin(),
                )
            };
            let (beyond, half) = (polar(0.0, pitch), std::f32::consts::PI / sides as f32);
            let next = cells.iter().find(|&&next| {
                (self.center(next).0 - beyond.0).hypot(self.center(next).1 - beyond.1) < 2.0
            });
            let is_thick = next.map_or(has_outline, |next| !board.neighbors(cell).contains(next));
            let (radius, color) = if is_thick {
                (2.5, [255., 150., 140.])
            } else {
                (0.7, [120., 65., 60.])
            };
            if is_thick == is_thick_pass {
                picture.stroke(
                    polar(-half, pitch / 2.0 / half.cos()),
                    polar(half, pitch / 2.0 / half.cos()),
                    radius,
                    color,
                );
            }
        }
        let has_letters = random.bool();
        for (color, (x, y)) in board
            .colors()
            .flat_map(|color| board.endpoints(color).map(|end| (color, self.center(end))))
        {
            let shade = colors[color.index()];
            picture.stroke((x, y), (x, y), 0.345 * pitch, shade);
            if has_letters {
                picture.stroke(
                    (x - 0.1 * pitch, y - 0.16 * pitch),
                    (x + 0.1 * pitch, y + 0.16 * pitch),
                    0.035 * pitch,
                    if shade[1] > 200.0 {
                        [0.0; 3]
                    } else {
                        COLORS[7]
                    },
                );
            }
        }
        picture
    }
}

fn seen(file: &[u8]) -> Result<Board, String> {
    Collection::read(file, None)
        .and_then(|file| file.boards().next().unwrap())
        .map_err(|error| error.to_string())
}

fn level(request: &Request, seed: u64) -> Board {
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
