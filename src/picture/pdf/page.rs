//! One page as a surface. Its lengths are points, from the top left.

use std::fmt;

use pdf_writer::types::{LineCapStyle, LineJoinStyle};
use pdf_writer::{Content, Name, Str};

use super::font::Font;
use crate::format::Rgb;
use crate::format::answer::Theme;
use crate::picture::scene::Scene;
use crate::picture::surface::{Nib, Pen, Point, Shapes, Surface};
use crate::picture::theme::Paints;

/// By [`Type`].
pub(super) const FONTS: [Name; 2] = [Name(b"F"), Name(b"H")];

#[derive(Clone, Copy)]
pub(super) enum Type {
    Body,
    /// In the user's font, if that has the words.
    Heading,
}

pub(super) struct Page<'a, 'f> {
    pub size: Point,
    content: Content,
    fonts: &'a mut [Font<'f>; 2],
}

impl<'a, 'f> Page<'a, 'f> {
    pub fn new(size: Point, fonts: &'a mut [Font<'f>; 2]) -> Self {
        let mut content = Content::new();
        content
            .transform([1.0, 0.0, 0.0, -1.0, 0.0, size.1 as f32])
            .set_line_join(LineJoinStyle::RoundJoin);
        Self {
            size,
            content,
            fonts,
        }
    }

    /// Draws `scene` with its top left at `corner`.
    pub fn place(&mut self, scene: &Scene, corner: Point, scale: f64) -> fmt::Result {
        let inset = scene.inset();
        let (x, y) = (corner.0 + scale * inset.0, corner.1 + scale * inset.1);
        let placement = [scale, 0.0, 0.0, scale, x, y];
        self.content
            .save_state()
            .transform(placement.map(|entry| entry as f32));
        scene.draw(self)?;
        self.content.restore_state();
        Ok(())
    }

    /// One line with the middle of its baseline `at` a point, as large as its `room` lets it be.
    pub fn write(&mut self, kind: Type, at: Point, largest: f64, room: f64, text: &str) {
        let kind = if self.fonts[kind as usize].has(text) {
            kind
        } else {
            Type::Body
        };
        self.fill_with(Paints::of(Theme::Light).ink);
        self.show(kind, at, text, |width| largest.min(room / width));
    }

    /// At the `size` that suits its width at size 1.
    fn show(&mut self, kind: Type, at: Point, text: &str, size: impl Fn(f64) -> f64) {
        let (bytes, width) = self.fonts[kind as usize].encode(text);
        let left = at.0 - size(width) * width / 2.0;
        let upright = [1.0, 0.0, 0.0, -1.0, left as f32, at.1 as f32];
        self.content
            .begin_text()
            .set_font(FONTS[kind as usize], size(width) as f32)
            .set_text_matrix(upright)
            .show(Str(&bytes))
            .end_text();
    }

    pub fn finish(self) -> Vec<u8> {
        self.content.finish().into_vec()
    }

    fn trace(&mut self, points: Vec<Point>) {
        for (index, point) in points.into_iter().enumerate() {
            let [x, y] = [point.0, point.1].map(|value| (value * 100.0).round() as f32 / 100.0);
            if index == 0 {
                self.content.move_to(x, y)
            } else {
                self.content.line_to(x, y)
            };
        }
    }

    fn take(&mut self, Pen { ink, width, nib }: Pen) {
        let [red, green, blue] = shares(ink);
        let cap = if nib == Nib::Flat {
            LineCapStyle::ButtCap
        } else {
            LineCapStyle::RoundCap
        };
        self.content
            .set_stroke_rgb(red, green, blue)
            .set_line_width(width as f32)
            .set_line_cap(cap);
        self.content
            .set_dash_pattern([1.0, 5.67].into_iter().filter(|_| nib == Nib::Dotted), 0.0);
    }

    fn fill_with(&mut self, fill: Rgb) {
        let [red, green, blue] = shares(fill);
        self.content.set_fill_rgb(red, green, blue);
    }
}

fn shares(color: Rgb) -> [f32; 3] {
    color.channels().map(|channel| f32::from(channel) / 255.0)
}

impl Surface for Page<'_, '_> {
    fn tiles(&mut self, fill: Rgb, edge: Rgb, tiles: Shapes) -> fmt::Result {
        self.take(Pen::round(edge, 1.0));
        self.fill_with(fill);
        for corners in tiles {
            self.trace(corners);
            self.content.close_fill_nonzero_and_stroke();
        }
        Ok(())
    }

    fn lines(&mut self, pen: Pen, lines: Shapes) -> fmt::Result {
        self.take(pen);
        for line in lines {
            self.trace(line);
            self.content.stroke();
        }
        Ok(())
    }

    /// Four Bézier curves.
    fn disc(&mut self, fill: Rgb, center: Point, radius: f64) -> fmt::Result {
        const PULL: f32 = 0.5523;
        let [x, y, radius] = [center.0, center.1, radius].map(|value| value as f32);
        self.fill_with(fill);
        self.content.move_to(x + radius, y);
        for (across, down) in [(radius, 0.0), (0.0, radius), (-radius, 0.0), (0.0, -radius)] {
            let (from, to) = ((x + across, y + down), (x - down, y + across));
            self.content.cubic_to(
                from.0 - PULL * down,
                from.1 + PULL * across,
                to.0 + PULL * across,
                to.1 + PULL * down,
                to.0,
                to.1,
            );
        }
        self.content.fill_nonzero();
        Ok(())
    }

    fn text(&mut self, ink: Rgb, at: Point, size: f64, text: &str) -> fmt::Result {
        self.fill_with(ink);
        self.show(Type::Body, at, text, |_| size);
        Ok(())
    }

    fn can_write(&self, text: &str) -> bool {
        self.fonts[Type::Body as usize].has(text)
    }
}
