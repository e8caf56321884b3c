//! Paints a board in the manner of the game, and wears the picture as phones do.

use fastrand::Rng;
use flowsat::puzzle::{Tile, Tiling};
use flowsat::{Board, Cell, Color};
use itertools::{Itertools, iproduct};

pub type Rgb = [f32; 3];
pub type Point = (f32, f32);

pub const COLORS: [Rgb; 12] = [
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
pub struct Picture {
    pub width: usize,
    pub pixels: Vec<Rgb>,
}

impl Picture {
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// A line with round ends, which is a disc if they are the same.
    pub fn stroke(&mut self, from: Point, to: Point, radius: f32, color: Rgb) {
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

    pub fn halved(&self) -> Self {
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

    pub fn dimmed(&self) -> Self {
        Self {
            width: self.width,
            pixels: self
                .pixels
                .iter()
                .map(|pixel| pixel.map(|channel| channel * 0.45))
                .collect(),
        }
    }

    pub fn rows(&self, rows: std::ops::Range<usize>) -> Self {
        Self {
            width: self.width,
            pixels: self.pixels[rows.start * self.width..rows.end * self.width].to_vec(),
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.pixels
            .iter()
            .flatten()
            .map(|channel| channel.round() as u8)
            .collect()
    }

    pub fn png(&self) -> Vec<u8> {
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

    pub fn jpeg(&self) -> Vec<u8> {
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
pub struct Screen<'a> {
    board: &'a Board,
    pub pitch: f32,
    left: f32,
    /// The pipes that the player has drawn.
    pub played: Vec<(Color, Vec<Cell>)>,
}

pub const TOP: f32 = 200.0;

impl<'a> Screen<'a> {
    pub fn new(board: &'a Board) -> Self {
        let hex_room = if board.tiling() == Tiling::Hex {
            0.3
        } else {
            0.0
        };
        let warp_room = if board.warps().next().is_some() {
            1.0
        } else {
            0.0
        };
        let pitch = 716.0 / (board.width() as f32 + hex_room + 2.0 * warp_room);
        Self {
            board,
            pitch,
            left: 2.0 + warp_room * pitch,
            played: Vec::new(),
        }
    }

    pub fn center(&self, Cell { row, column }: Cell) -> Point {
        let (across, drop) = if self.board.tiling() == Tiling::Hex {
            (0.866 * column as f32 + 0.2, 0.5 * (1 - column % 2) as f32)
        } else {
            (column as f32, 0.0)
        };
        (
            self.left + (across + 0.5) * self.pitch,
            TOP + (row as f32 + drop + 0.5) * self.pitch,
        )
    }

    fn draw_pipes_and_bridges(&self, picture: &mut Picture, colors: &[Rgb]) {
        let pitch = self.pitch;
        let steps = self.played.iter().flat_map(|(color, cells)| {
            cells
                .iter()
                .tuple_windows()
                .flat_map(move |(&one, &other)| [(color, one, other), (color, other, one)])
        });
        // The lane from west to east goes over.
        for (color, from, to) in steps.sorted_by_key(|step| step.1.row == step.2.row) {
            let (start, end) = (self.center(from), self.center(to));
            let length = (end.0 - start.0).hypot(end.1 - start.1);
            let share = if length > 1.5 * pitch {
                -0.7 * pitch / length
            } else {
                0.5
            };
            let end = (
                start.0 + (end.0 - start.0) * share,
                start.1 + (end.1 - start.1) * share,
            );
            picture.stroke(start, end, 0.165 * pitch, colors[color.index()]);
        }
        let bridges = self
            .board
            .cells()
            .filter(|&cell| self.board.tile(cell) == Tile::Bridge);
        for ((x, y), rail) in iproduct!(bridges.map(|cell| self.center(cell)), [-0.19, 0.19]) {
            let points = [
                (-0.47, 0.0),
                (-0.17, 0.0),
                (0.0, -0.13),
                (0.17, 0.0),
                (0.47, 0.0),
            ];
            for (from, to) in points
                .map(|(across, down)| (x + across * pitch, y + (rail + down) * pitch))
                .into_iter()
                .tuple_windows()
            {
                picture.stroke(from, to, 0.02 * pitch, [210.0; 3]);
            }
        }
    }

    pub fn draw(&self, random: &mut Rng, colors: &[Rgb]) -> Picture {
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
        // The strokes of a line of text, just over the board.
        for x in (10..700)
            .step_by(9)
            .filter(|_| board.warps().next().is_none())
        {
            let (x, slant) = (x as f32, 6.0 * random.f32() - 3.0);
            picture.stroke((x, TOP - 7.0), (x + slant, TOP - 30.0), 1.3, COLORS[7]);
        }
        for (color, (x, y)) in self
            .played
            .iter()
            .flat_map(|(color, cells)| cells.iter().map(move |&cell| (color, self.center(cell))))
        {
            for line in (1..pitch as usize).filter(|_| !is_hex) {
                let depth = y - pitch / 2.0 + line as f32;
                picture.stroke(
                    (x - pitch / 2.0, depth),
                    (x + pitch / 2.0, depth),
                    0.7,
                    colors[color.index()].map(|channel| 0.16 * channel + 30.0),
                );
            }
        }
        let cells = board
            .cells()
            .filter(|&cell| board.tile(cell) != Tile::Hole)
            .collect_vec();
        let has_outline =
            is_hex || board.warps().next().is_some() || cells.len() < board.cells().count();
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
            let is_a_warp = next.is_none() && !is_hex && board.across(cell, side).is_some();
            let is_thick = next.map_or(has_outline && !is_a_warp, |next| {
                !board.neighbors(cell).contains(next)
            });
            for (sign, dash) in iproduct!([-1.0, 1.0], 0..7).filter(|_| is_a_warp && is_thick_pass)
            {
                let outward = 0.55 + dash as f32 / 8.0;
                let at = polar(f32::atan2(sign * 0.5, outward), outward.hypot(0.5) * pitch);
                picture.stroke(
                    at,
                    at,
                    2.5,
                    [255., 150., 140.].map(|channel| channel * (1.0 - dash as f32 / 7.0)),
                );
            }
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
        self.draw_pipes_and_bridges(&mut picture, colors);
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
