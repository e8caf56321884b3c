//! Draws paths on the picture that a board was read from.

use super::game::Disc;
use super::grid::Style;
use super::raster::{Point, Raster, Shade};
use super::{PictureError, Sighting};
use crate::budget::Budget;
use crate::format::answer::Drawing;
use crate::format::{RenderError, palette};
use crate::puzzle::{Color, Tile};

/// Half a pipe's width, and the radius of the part of a cell that may hold its label, in cells: among discs, and in print.
const AMONG_DISCS: (f32, f32) = (0.16, 0.28);
const IN_PRINT: (f32, f32) = (0.07, 0.38);

impl Sighting {
    /// The picture in `file` as a PNG, with each path in the colour of its own discs, if it has any.
    pub fn overlay(
        &self,
        file: &[u8],
        drawing: &Drawing,
        budget: &Budget,
    ) -> Result<Vec<u8>, RenderError> {
        let mut raster = Raster::decode(file, budget).map_err(|error| match error {
            PictureError::Limit(limit) => limit.into(),
            other => RenderError::picture(other),
        })?;
        let (board, lattice, pitch) = (drawing.board, &self.lattice, self.lattice.pitch());
        let is_print = matches!(self.style, Style::Print(_));
        let (pipe, label) = if is_print { IN_PRINT } else { AMONG_DISCS };
        let (center, palette) = (|cell| lattice.center(lattice.site_of(cell)), palette(board));
        let shade = |color: Color| {
            if is_print {
                // Darker, since one of them is white.
                Shade::of(palette[color.index()].channels()).mixed(Shade::default(), 0.25)
            } else {
                Disc::rim_shade(&raster, center(board.endpoints(color)[0]), label * pitch)
            }
        };
        let shades: Vec<Shade> = board.colors().map(shade).collect();
        for (step, (color, cell, side)) in drawing.strokes().enumerate() {
            budget.check_at(step)?;
            let outward = lattice.span(lattice.normal(side));
            let spared = if matches!(board.tile(cell), Tile::Endpoint(_)) {
                label * pitch
            } else {
                -1.0
            };
            let shade = shades[color.index()];
            raster.paint(center(cell), outward * 0.5, pipe * pitch, spared, shade);
        }
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, raster.width as u32, raster.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        if let Some(rules) = drawing.board.rules() {
            encoder
                .add_text_chunk(crate::format::RULES_KEYWORD.to_owned(), rules.to_string())
                .map_err(RenderError::picture)?;
        }

        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&raster.bytes))
            .map_err(RenderError::picture)?;
        Ok(bytes)
    }
}

impl Raster {
    /// A line from `start`, round there and flat at its other end, but for what is within `spared` of the start.
    fn paint(&mut self, start: Point, span: Point, radius: f32, spared: f32, shade: Shade) {
        let reach = span.length() + radius + 1.0;
        let around =
            |at: f32, size: usize| (at - reach) as usize..((at + reach) as usize).min(size);
        for (y, x) in
            itertools::iproduct!(around(start.y, self.height), around(start.x, self.width))
        {
            let off = Point {
                x: x as f32 + 0.5,
                y: y as f32 + 0.5,
            } - start;
            let along = off.dot(span) / span.dot(span);
            let cover = (radius + 0.5 - (off - span * along.max(0.0)).length()).clamp(0.0, 1.0);
            if (along - 1.0) * span.length() <= 0.5 && off.length() > spared {
                let pixel = &mut self.bytes[(y * self.width + x) * 3..][..3];
                for (old, new) in pixel.iter_mut().zip(shade.0) {
                    *old = (f32::from(*old) * (1.0 - cover) + new * cover) as u8;
                }
            }
        }
    }
}
