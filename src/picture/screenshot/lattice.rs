//! The regular arrangement of a picture's cells.
//!
//! On hexagons, each column is half a cell lower than the one before, so that rows slant. That
//! makes both tilings one kind of lattice. Lengths "in cells" are those of an upright lattice
//! whose neighbouring centres are 1 apart.

use super::raster::Point;
use crate::puzzle::{Cell, Side, Tiling};

/// A column, and a slanting row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Site {
    pub column: i32,
    pub row: i32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    pub tiling: Tiling,
    pub origin: Point,
    /// What one cell's length to the right is in the picture, and one downward.
    pub east: Point,
    pub south: Point,
}

/// Something seen at a point, and off its place along a direction by so many pixels.
pub(super) type Residual = (Point, Point, f32);

/// A way to deform a lattice: how far it moves what is a pixel to the right, and a pixel down.
pub(super) type Strain = [Point; 2];

const NIL: Point = Point::new(0.0, 0.0);
pub(super) const EAST: Point = Point::new(1.0, 0.0);
pub(super) const SOUTH: Point = Point::new(0.0, 1.0);
pub(super) const SCALING: &[Strain] = &[[EAST, SOUTH]];
pub(super) const ANY_STRAIN: &[Strain] = &[[EAST, NIL], [SOUTH, NIL], [NIL, EAST], [NIL, SOUTH]];

/// From one column to the next, in cells.
pub(super) fn column_step(tiling: Tiling) -> Point {
    match tiling {
        Tiling::Hex => Point::new(0.866_025_4, 0.5),
        Tiling::Square => EAST,
    }
}

impl Lattice {
    pub fn upright(tiling: Tiling, origin: Point, pitch: f32) -> Self {
        Self {
            tiling,
            origin,
            east: EAST * pitch,
            south: SOUTH * pitch,
        }
    }

    /// A cell's smaller extent, in pixels.
    pub fn pitch(&self) -> f32 {
        self.east.length().min(self.south.length())
    }

    /// What an `offset` in cells is in the picture.
    pub fn span(&self, offset: Point) -> Point {
        self.east * offset.x + self.south * offset.y
    }

    fn position(&self, Site { column, row }: Site) -> Point {
        column_step(self.tiling) * column as f32 + SOUTH * row as f32
    }

    pub fn center(&self, site: Site) -> Point {
        self.origin + self.span(self.position(site))
    }

    /// From a cell's centre to that of its neighbour, in cells.
    pub fn normal(&self, side: Side) -> Point {
        self.position(self.beside(Site::default(), side))
    }

    /// The point at `outward` cells from the centre towards `side`, and `aside` cells clockwise of that.
    pub fn point(&self, site: Site, side: Side, outward: f32, aside: f32) -> Point {
        let normal = self.normal(side);
        self.center(site) + self.span(normal * outward + normal.turned() * aside)
    }

    pub fn site_at(&self, point: Point) -> Site {
        let (off, step) = (point - self.origin, column_step(self.tiling));
        let area = self.east.turned().dot(self.south);
        let (x, y) = (off.turned().dot(self.south), self.east.turned().dot(off));
        let column = (x / area / step.x).round().clamp(-1e6, 1e6);
        Site {
            column: column as i32,
            row: (y / area - step.y * column).round().clamp(-1e6, 1e6) as i32,
        }
    }

    /// Whether `point` is at the centre of a cell.
    pub fn holds(&self, point: Point) -> bool {
        (self.center(self.site_at(point)) - point).length() < 0.12 * self.pitch()
    }

    pub fn beside(&self, site: Site, side: Side) -> Site {
        const SQUARE: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];
        const HEX: [(i32, i32); 6] = [(1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1)];
        let (right, down) = if self.tiling == Tiling::Hex {
            HEX[side.index()]
        } else {
            SQUARE[side.index()]
        };
        Site {
            column: site.column + right,
            row: site.row + down,
        }
    }

    /// How many rows a site in this column is numbered above the board's cell, if both start at the origin.
    fn lag(&self, column: i32) -> i32 {
        if self.tiling == Tiling::Hex {
            (column + 1).div_euclid(2)
        } else {
            0
        }
    }

    /// The board's row for `site`, if its first cell is at the origin.
    pub fn row_of(&self, site: Site) -> i32 {
        site.row + self.lag(site.column)
    }

    pub fn site_of(&self, cell: Cell) -> Site {
        Site {
            column: cell.column as i32,
            row: cell.row as i32 - self.lag(cell.column as i32),
        }
    }

    /// Shifted and strained, by least squares, to leave the least of the `residuals`.
    pub fn adjusted(self, residuals: &[Residual], strains: &[Strain]) -> Self {
        let sum = residuals.iter().fold(NIL, |sum, seen| sum + seen.0);
        let pivot = sum * (1.0 / residuals.len().max(1) as f32);
        let shifts = [EAST, SOUTH].map(|shift| (shift, [NIL; 2]));
        let strains = strains.iter().map(|&strain| (NIL, strain));
        let unknowns: Vec<_> = shifts.into_iter().chain(strains).collect();
        let mut left: Vec<f32> = residuals.iter().map(|seen| seen.2).collect();
        let mut fitted = self;
        // The unknowns are nearly independent about the pivot, so solving for each in turn soon settles.
        for &(shift, [across, down]) in unknowns.iter().cycle().take(4 * unknowns.len()) {
            let strained = |span: Point| across * span.x + down * span.y;
            let levers = residuals
                .iter()
                .map(|&(point, direction, _)| (shift + strained(point - pivot)).dot(direction));
            let weight: f32 = levers.clone().map(|lever| lever * lever).sum();
            let pull = levers.clone().zip(&left).map(|(lever, off)| lever * off);
            // The damping keeps an unknown that nothing measures where it is.
            let amount =
                pull.sum::<f32>() / (weight + 0.01 + strained(self.east + self.south).length());
            for (off, lever) in left.iter_mut().zip(levers) {
                *off -= amount * lever;
            }
            fitted.origin = fitted.origin + (shift + strained(self.origin - pivot)) * amount;
            fitted.east = fitted.east + strained(self.east) * amount;
            fitted.south = fitted.south + strained(self.south) * amount;
        }
        fitted
    }

    /// Those of a thing that is `seen` at one point, and expected at another.
    pub fn residuals(seen: Point, expected: Point) -> [Residual; 2] {
        [EAST, SOUTH].map(|direction| (expected, direction, (seen - expected).dot(direction)))
    }
}
