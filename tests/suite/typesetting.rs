//! Prints a Numberlink puzzle in the manner of books and puzzle sites.

use fastrand::Rng;
use flowsat::{Board, Cell, Solution};
use itertools::Itertools;
use tiny_skia::{Color, FillRule, Paint, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};
use ttf_parser::{Face, OutlineBuilder};

use crate::painting::{Picture, Point};

const BLACK: [u8; 3] = [0; 3];
pub const MARGIN: f32 = 70.0;

#[derive(Clone, Debug)]
pub struct Style {
    pub font: usize,
    pub pitch: f32,
    /// Of the type, in cells.
    pub size: f32,
    pub line: [u8; 3],
    pub dashes: Option<f32>,
    pub has_outline: bool,
    pub has_circles: bool,
    /// The colour of a drawn answer, and how far from a clue's centre it stops, in cells.
    pub answer: ([u8; 3], f32),
    pub degrees: f32,
}

fn fonts() -> [&'static [u8]; 7] {
    [
        dejavu::sans::regular(),
        dejavu::sans::bold(),
        dejavu::sans::oblique(),
        dejavu::sans_condensed::regular(),
        dejavu::sans_mono::regular(),
        dejavu::serif::regular(),
        dejavu::serif_condensed::bold(),
    ]
}

impl Style {
    pub const PLAIN: Self = Self {
        font: 0,
        pitch: 40.0,
        size: 0.55,
        line: [128; 3],
        dashes: None,
        has_outline: true,
        has_circles: false,
        answer: ([0, 160, 0], 0.38),
        degrees: 0.0,
    };

    pub fn any(random: &mut Rng) -> Self {
        let has_circles = random.u8(..5) == 0;
        Self {
            font: random.usize(..fonts().len()),
            pitch: 28.0 + 40.0 * random.f32(),
            size: if has_circles {
                0.4
            } else {
                0.45 + 0.13 * random.f32()
            },
            line: [random.u8(..190); 3],
            dashes: random.bool().then(|| 1.5 + 3.0 * random.f32()),
            has_outline: random.u8(..4) > 0,
            has_circles,
            answer: [([0, 160, 0], 0.38), (BLACK, 0.38), ([230, 90, 90], 0.0)][random.usize(..3)],
            degrees: if random.u8(..4) == 0 {
                5.0 * random.f32() - 2.5
            } else {
                0.0
            },
        }
    }

    pub fn center(&self, cell: Cell) -> Point {
        let at = |index: u32| MARGIN + self.pitch * (index as f32 + 0.5);
        (at(cell.column), at(cell.row))
    }
}

pub struct Page<'a> {
    style: &'a Style,
    pixels: Pixmap,
    placement: Transform,
}

impl<'a> Page<'a> {
    /// The grid and any answer, with a title close over it and a row of buttons under it.
    pub fn bare(style: &'a Style, board: &Board, answer: Option<&Solution>) -> Self {
        let at = |index: u32| MARGIN + style.pitch * index as f32;
        let (right, bottom) = (at(board.width()), at(board.height()));
        let mut page = Self {
            style,
            pixels: Pixmap::new((right + MARGIN) as u32, (bottom + MARGIN) as u32).unwrap(),
            placement: Transform::from_rotate_at(style.degrees, right / 2.0, bottom / 2.0),
        };
        page.pixels.fill(Color::WHITE);
        page.text(
            (MARGIN + 110.0, MARGIN - 16.0),
            17.0,
            "Numberlink 127, with 11 pairs",
        );
        for (left, word) in [(MARGIN, "Check"), (MARGIN + 80.0, "Undo")] {
            page.frame((left, bottom + 14.0), (left + 70.0, bottom + 40.0), 1.0);
            page.text((left + 35.0, bottom + 27.0), 15.0, word);
        }
        let rows = (0..=board.height()).map(|row| [(MARGIN, at(row)), (right, at(row))]);
        let columns =
            (0..=board.width()).map(|column| [(at(column), MARGIN), (at(column), bottom)]);
        for line in rows.chain(columns) {
            page.line(&line, 1.2, style.line, style.dashes);
        }
        if style.has_outline {
            page.frame((MARGIN, MARGIN), (right, bottom), 0.03 * style.pitch + 3.5);
        }
        for (_, path) in answer.into_iter().flat_map(Solution::paths) {
            let mut points = path.iter().map(|&cell| style.center(cell)).collect_vec();
            for (end, next) in [(0, 1), (path.len() - 1, path.len() - 2)] {
                let (from, to) = (points[end], style.center(path[next]));
                points[end] = (
                    from.0 + (to.0 - from.0) * style.answer.1,
                    from.1 + (to.1 - from.1) * style.answer.1,
                );
            }
            page.line(&points, 0.09 * style.pitch, style.answer.0, None);
        }
        page
    }

    pub fn of(style: &'a Style, board: &Board, answer: Option<&Solution>) -> Self {
        let mut page = Self::bare(style, board, answer);
        for color in board.colors() {
            for end in board.endpoints(color) {
                page.clue(end, board.label(color));
            }
        }
        page
    }

    pub fn clue(&mut self, cell: Cell, label: &str) {
        let (style, (x, y)) = (self.style, self.style.center(cell));
        for (radius, shade) in [(0.41, BLACK), (0.375, [255; 3])]
            .into_iter()
            .filter(|_| style.has_circles)
        {
            let circle = PathBuilder::from_circle(x, y, radius * style.pitch).unwrap();
            self.pixels.fill_path(
                &circle,
                &paint(shade),
                FillRule::Winding,
                self.placement,
                None,
            );
        }
        self.text((x, y), style.size * style.pitch, label);
    }

    pub fn line(&mut self, points: &[Point], width: f32, shade: [u8; 3], dashes: Option<f32>) {
        let mut path = PathBuilder::new();
        path.move_to(points[0].0, points[0].1);
        points[1..]
            .iter()
            .for_each(|point| path.line_to(point.0, point.1));
        let stroke = Stroke {
            width,
            dash: dashes.and_then(|length| StrokeDash::new(vec![length; 2], 0.0)),
            ..Stroke::default()
        };
        self.pixels.stroke_path(
            &path.finish().unwrap(),
            &paint(shade),
            &stroke,
            self.placement,
            None,
        );
    }

    fn frame(&mut self, first: Point, last: Point, width: f32) {
        let corners = [
            first,
            (last.0, first.1),
            last,
            (first.0, last.1),
            first,
            (last.0, first.1),
        ];
        self.line(&corners, width, BLACK, None);
    }

    fn text(&mut self, center: Point, size: f32, text: &str) {
        let face = Face::parse(fonts()[self.style.font], 0).unwrap();
        let glyphs = text
            .chars()
            .map(|character| face.glyph_index(character).unwrap());
        let unit = size / f32::from(face.units_per_em());
        let advance = |glyph| unit * f32::from(face.glyph_hor_advance(glyph).unwrap());
        let mut left = center.0 - glyphs.clone().map(advance).sum::<f32>() / 2.0;
        for glyph in glyphs {
            let mut outline = Outline(PathBuilder::new());
            face.outline_glyph(glyph, &mut outline);
            let placement = self
                .placement
                .pre_translate(left, center.1 + 0.36 * size)
                .pre_scale(unit, -unit);
            if let Some(path) = outline.0.finish() {
                self.pixels
                    .fill_path(&path, &paint(BLACK), FillRule::Winding, placement, None);
            }
            left += advance(glyph);
        }
    }

    pub fn picture(&self) -> Picture {
        let pixels = self.pixels.pixels().iter();
        Picture {
            width: self.pixels.width() as usize,
            pixels: pixels
                .map(|pixel| [pixel.red(), pixel.green(), pixel.blue()].map(f32::from))
                .collect(),
        }
    }
}

fn paint([red, green, blue]: [u8; 3]) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, _: f32, _: f32, _: f32, _: f32, _: f32, _: f32) {
        unreachable!("TrueType has no cubic curves");
    }

    fn close(&mut self) {
        self.0.close();
    }
}
