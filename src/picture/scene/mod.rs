//! A drawing as shapes on any surface.

mod notes;

use std::collections::BTreeSet;
use std::f64::consts::TAU;
use std::fmt;
use std::ops::Range;

use itertools::Itertools;

use super::surface::{Nib, Pen, Point, Surface};
use super::theme::Paints;
use crate::format::answer::Drawing;
use crate::format::{Rgb, palette};
use crate::puzzle::{Axis, Board, Cell, Color, Side, Tile, Tiling};

pub(super) const CELL: f64 = 40.0;
const MARGIN: f64 = 18.0;
const PIPE: f64 = 13.0;
/// A path in a book, which must not pass for a wall.
const INKED: Rgb = Rgb::from_hex(0x70747c);
/// From one of a bridge's rails to the other.
const RAILS: f64 = 21.0;
const DOT: f64 = 14.5;
/// The dark edge of a pale dot or path.
const CASING: f64 = 1.3;
/// From a hexagon's centre to its corners.
const HEX_RADIUS: f64 = 23.094;

/// Some rows of one drawing. Its first cell starts at the origin.
pub(super) struct Scene<'a> {
    drawing: &'a Drawing<'a>,
    paints: Paints,
    pub rows: Range<u32>,
    /// Whether paths are plain grey lines, which are the clearest in small print.
    pub is_inked: bool,
    /// Whether endpoints are plain numbers, as in Numberlink.
    pub is_bare: bool,
}

impl<'a> Scene<'a> {
    pub fn new(drawing: &'a Drawing<'a>) -> Self {
        Self {
            drawing,
            paints: Paints::of(drawing.theme),
            rows: 0..drawing.board.height(),
            is_inked: false,
            is_bare: false,
        }
    }

    /// With its margins and its caption.
    pub fn size(&self) -> Point {
        let (inner, inset) = (self.inner_size(), self.inset());
        Point(
            inner.0 + 2.0 * inset.0,
            inner.1 + inset.1 + MARGIN + self.caption_height(),
        )
    }

    /// From the corner of the whole to the origin.
    pub fn inset(&self) -> Point {
        let margin = MARGIN + self.ruler_width();
        Point(
            margin.max(((self.caption_width() - self.inner_size().0) / 2.0).ceil() + MARGIN),
            margin,
        )
    }

    fn board(&self) -> &Board {
        self.drawing.board
    }

    /// The cells of these rows that are no holes.
    fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        let cells = self.rows.clone().cartesian_product(0..self.board().width());
        cells
            .map(|(row, column)| Cell::new(row, column))
            .filter(|&cell| self.board().tile(cell) != Tile::Hole)
    }

    fn strokes(&self) -> impl Iterator<Item = (Color, Cell, Side)> {
        self.drawing.strokes_in(self.rows.clone())
    }

    fn is_hex(&self) -> bool {
        self.board().tiling() == Tiling::Hex
    }

    /// That of the cells alone.
    fn inner_size(&self) -> Point {
        let columns = f64::from(self.board().width());
        let rows = f64::from(self.board().height());
        let inner = if self.is_hex() {
            Point(HEX_RADIUS * (1.5 * columns + 0.5), CELL * (rows + 0.5))
        } else {
            Point(CELL * columns, CELL * rows)
        };
        Point(inner.0.ceil(), inner.1)
    }

    fn center(&self, cell: Cell) -> Point {
        let column = f64::from(cell.column);
        let x = if self.is_hex() {
            HEX_RADIUS * (1.5 * column + 1.0)
        } else {
            CELL * (column + 0.5)
        };
        Point(
            x,
            CELL * f64::from(self.board().tiling().depth(cell) + 1) / 2.0,
        )
    }

    /// The point at `distance` from the centre of `cell`, `turn` sides clockwise of the middle of `side`.
    fn polar(&self, cell: Cell, side: Side, turn: f64, distance: f64) -> Point {
        let (first, step) = if self.is_hex() {
            (-30.0, 60.0)
        } else {
            (0.0, 90.0)
        };
        let (sin, cos) = f64::to_radians(first + step * (f64::from(side.0) + turn)).sin_cos();
        let center = self.center(cell);
        Point(center.0 + distance * cos, center.1 + distance * sin)
    }

    fn corners(&self, cell: Cell, side: Side) -> [Point; 2] {
        let radius = if self.is_hex() {
            HEX_RADIUS
        } else {
            CELL / std::f64::consts::SQRT_2
        };
        [-0.5, 0.5].map(|turn| self.polar(cell, side, turn, radius))
    }

    /// A step as one line, or as two where it takes a warp.
    fn step(&self, from: Cell, exit: Side, to: Cell) -> impl Iterator<Item = [Point; 2]> + use<> {
        let (start, end) = (self.center(from), self.center(to));
        let rims = self.board().is_warp(from, exit).then(|| {
            [(from, exit), (to, self.board().tiling().opposite(exit))]
                .map(|(cell, side)| self.polar(cell, side, 0.0, 23.0))
        });
        [[start, rims.map_or(end, |rims| rims[0])]]
            .into_iter()
            .chain(rims.map(|rims| [rims[1], end]))
    }

    pub fn draw(&self, out: &mut dyn Surface) -> fmt::Result {
        let colors = palette(self.board())
            .into_iter()
            .map(|color| self.paints.fill(color))
            .collect_vec();
        self.floor(self.paints.floor, self.cells(), out)?;
        if self.is_inked {
            self.floor(self.paints.ink, inner_holes(self.board()).into_iter(), out)?;
        }
        self.highlights(out)?;
        self.borders(out)?;
        self.pipes(&colors, out)?;
        self.pencilled_lines(&colors, out)?;
        self.bridges(&colors, out)?;
        self.suppositions(out)?;
        self.endpoints(&colors, out)?;
        self.rulers(out)?;
        self.caption(out)
    }

    fn floor(
        &self,
        fill: Rgb,
        cells: impl Iterator<Item = Cell>,
        out: &mut dyn Surface,
    ) -> fmt::Result {
        let sides = || self.board().tiling().sides();
        let tile = |cell| sides().map(|side| self.corners(cell, side)[0]).collect();
        out.tiles(fill, self.paints.grid, &mut cells.map(tile))
    }

    /// Walls, the board's outline, and an arrowhead outside each warp.
    fn borders(&self, out: &mut dyn Surface) -> fmt::Result {
        let (board, paints) = (self.board(), &self.paints);
        let sides = || self.cells().cartesian_product(board.tiling().sides());
        let is_rim = |cell, side| {
            board
                .beside(cell, side)
                .is_none_or(|next| board.tile(next) == Tile::Hole)
        };
        let corners = |(cell, side)| self.corners(cell, side);
        let outline =
            sides().filter(|&(cell, side)| is_rim(cell, side) && !board.is_warp(cell, side));
        out.stroke(Pen::round(paints.outline, 2.5), outline.map(corners))?;
        let walls = sides().filter(|&(cell, side)| board.is_wall(cell, side));
        out.stroke(Pen::round(paints.ink, 4.5), walls.map(corners))?;
        let arrow = |(cell, side)| {
            [(-0.27, 27.0), (0.0, 35.0), (0.27, 27.0)]
                .map(|(turn, distance)| self.polar(cell, side, turn, distance))
        };
        let warps = sides().filter(|&(cell, side)| board.is_warp(cell, side));
        out.stroke(Pen::round(paints.outline, 2.0), warps.map(arrow))
    }

    fn pipes(&self, colors: &[Rgb], out: &mut dyn Surface) -> fmt::Result {
        for (color, strokes) in &self.strokes().chunk_by(|stroke| stroke.0) {
            let (mut runs, mut last): (Vec<Vec<Point>>, _) = (Vec::new(), None);
            for ((_, from, exit), (_, to, _)) in strokes.tuples() {
                let mut carries_on = last.replace(to) == Some(from);
                for line in self.step(from, exit, to) {
                    match runs.last_mut() {
                        Some(run) if carries_on => run.push(line[1]),
                        _ => runs.push(line.into()),
                    }
                    carries_on = false;
                }
            }
            self.pipe(self.pen_of(colors[color.index()]), &runs, out)?;
        }
        Ok(())
    }

    fn pen_of(&self, color: Rgb) -> Pen {
        if self.is_inked {
            Pen::round(INKED, PIPE / 2.2)
        } else {
            Pen::round(color, PIPE)
        }
    }

    fn pipe(&self, pen: Pen, runs: &[impl AsRef<[Point]>], out: &mut dyn Surface) -> fmt::Result {
        if self.is_inked || !self.paints.is_cased {
            return out.stroke(pen, runs.iter());
        }
        let ink = self.paints.ink;
        out.stroke(Pen { ink, ..pen }, runs.iter())?;
        let width = pen.width - 2.0 * CASING;
        out.stroke(Pen { width, ..pen }, runs.iter())
    }

    /// The horizontal lane is a railed deck, drawn over whatever takes the vertical one.
    fn bridges(&self, colors: &[Rgb], out: &mut dyn Surface) -> fmt::Result {
        let (board, tiling) = (self.board(), self.board().tiling());
        let is_deck = |cell: Cell, side: Side| {
            board.tile(cell) == Tile::Bridge
                && tiling.axis(cell.column, side) == Some(Axis::Horizontal)
        };
        let painted = self
            .strokes()
            .map(|(color, cell, side)| (self.pen_of(colors[color.index()]), cell, side));
        let riders: rustc_hash::FxHashMap<_, _> = painted
            .chain(self.pencilled_halves(colors))
            .filter(|&(_, cell, side)| is_deck(cell, side))
            .map(|(pen, cell, _)| (cell, pen))
            .collect();
        for cell in self.cells() {
            let sides = tiling.sides().filter(|&side| is_deck(cell, side));
            let Some((one, other)) = sides.collect_tuple() else {
                continue;
            };
            let deck = |reach| {
                let end = |side| self.polar(cell, side, 0.0, reach);
                [[end(one), self.center(cell), end(other)]]
            };
            let flat = |ink, width| Pen {
                ink,
                width,
                nib: Nib::Flat,
            };
            let rail = if self.paints.is_cased { 2.8 } else { 2.0 };
            out.stroke(flat(self.paints.ink, RAILS + rail), deck(14.0).iter())?;
            out.stroke(flat(self.paints.deck, RAILS - rail), deck(14.5).iter())?;
            if self.paints.is_cased {
                // The wings of a bridge on a map, which tell it from two walls where there is no colour.
                let reach = if self.is_hex() { 15.5 } else { 17.5 };
                let wing = |(side, sign): (Side, f64)| {
                    [(13.5, RAILS / 2.0), (reach, RAILS / 2.0 + reach - 13.5)].map(
                        |(outward, aside)| {
                            let turn = f64::atan2(sign * aside, outward) / TAU
                                * f64::from(tiling.side_count());
                            self.polar(cell, side, turn, outward.hypot(aside))
                        },
                    )
                };
                let wings = [one, other]
                    .into_iter()
                    .cartesian_product([-1.0, 1.0])
                    .map(wing);
                out.stroke(Pen::round(self.paints.ink, rail), wings)?;
            }
            if let Some(pen) = riders.get(&cell) {
                self.pipe(flat(pen.ink, pen.width), &deck(16.0), out)?;
            }
        }
        Ok(())
    }

    /// Labels that the font lacks would all look alike, so then every colour has a number.
    fn endpoints(&self, colors: &[Rgb], out: &mut dyn Surface) -> fmt::Result {
        let board = self.board();
        let suits = |label: &str| {
            if self.is_bare {
                label.bytes().all(|byte| byte.is_ascii_digit())
            } else {
                out.can_write(label)
            }
        };
        let has_labels = board.colors().all(|color| suits(board.label(color)));
        for color in board.colors() {
            let label = if has_labels {
                board.label(color).to_owned()
            } else {
                (color.index() + 1).to_string()
            };
            let (size, fill) = if self.is_bare {
                ((38 / label.len()).min(22) as f64, self.paints.floor)
            } else {
                (
                    (34 / label.chars().count()).min(17) as f64,
                    colors[color.index()],
                )
            };
            let shown = board
                .endpoints(color)
                .into_iter()
                .filter(|end| self.rows.contains(&end.row));
            for center @ Point(x, y) in shown.map(|end| self.center(end)) {
                if self.paints.is_cased && !self.is_bare {
                    out.disc(self.paints.ink, center, DOT + CASING)?;
                }
                out.disc(fill, center, DOT)?;
                let baseline = Point(x, y + 0.36 * size);
                out.text(self.paints.ink_on(fill), baseline, size, &label)?;
            }
        }
        Ok(())
    }
}

/// The holes that no chain of holes joins to the outside. Left blank in print, they would pass for cells.
pub(super) fn inner_holes(board: &Board) -> BTreeSet<Cell> {
    let around = |cell| {
        board
            .tiling()
            .sides()
            .map(move |side| board.beside(cell, side))
    };
    let mut holes: BTreeSet<_> = board
        .cells()
        .filter(|&cell| board.tile(cell) == Tile::Hole)
        .collect();
    let mut outer = holes
        .iter()
        .copied()
        .filter(|&hole| around(hole).contains(&None))
        .collect_vec();
    while let Some(hole) = outer.pop() {
        if holes.remove(&hole) {
            outer.extend(around(hole).flatten());
        }
    }
    holes
}
