//! The ink of one cell, at a fixed size.

use itertools::{Itertools, iproduct};

use crate::picture::screenshot::raster::Point;
use crate::picture::screenshot::{greatest, spaced};

/// The samples across a cell.
pub(super) const SIDE: i32 = 48;

/// A sample's column and row.
pub(super) type Spot = (i32, i32);

/// NaN is where a drawn line hides what is there.
#[derive(Clone)]
pub(super) struct Patch(Vec<f32>);

pub(super) fn spots() -> impl Iterator<Item = Spot> + Clone {
    (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE))
}

/// In cells from the centre.
pub(super) fn place((x, y): Spot) -> Point {
    Point::new(x as f32 + 0.5, y as f32 + 0.5) * (1.0 / SIDE as f32) - Point::new(0.5, 0.5)
}

impl Patch {
    pub fn from_fn(ink: impl Fn(Spot) -> f32) -> Self {
        Self(spots().map(ink).collect())
    }

    /// The mean of the `ink` over each sample, where a picture's pixel has this size in cells.
    pub fn sample(pixel: f32, ink: impl Fn(Point) -> Option<f32>) -> Self {
        let count = ((0.7 / (pixel * SIDE as f32)).ceil() as usize).clamp(1, 4);
        let reach = (count - 1) as f32 / (2 * count) as f32 / SIDE as f32;
        let offsets = spaced(-reach, reach, count);
        let offsets = iproduct!(offsets.clone(), offsets)
            .map(|(x, y)| Point::new(x, y))
            .collect_vec();
        Self::from_fn(|spot| {
            let inks = offsets
                .iter()
                .map(|&offset| ink(place(spot) + offset).unwrap_or(f32::NAN));
            inks.sum::<f32>() / offsets.len() as f32
        })
    }

    /// There is no ink outside.
    pub fn at(&self, (x, y): Spot) -> f32 {
        let is_inside = (0..SIDE).contains(&x) && (0..SIDE).contains(&y);
        if is_inside {
            self.0[(y * SIDE + x) as usize]
        } else {
            0.0
        }
    }

    /// With nothing where it is hidden.
    pub fn seen(&self, spot: Spot) -> f32 {
        self.at(spot).max(0.0)
    }

    /// Between the four nearest samples, whose centres are at whole numbers.
    pub fn smooth(&self, x: f32, y: f32) -> f32 {
        let (left, top) = (x.floor(), y.floor());
        let row = |y| {
            self.seen((left as i32, y)) * (1.0 - x + left)
                + self.seen((left as i32 + 1, y)) * (x - left)
        };
        row(top as i32) * (1.0 - y + top) + row(top as i32 + 1) * (y - top)
    }

    pub fn peak(&self) -> f32 {
        greatest(self.0.iter().copied())
    }

    /// The share of the cell that is hidden.
    pub fn hidden(&self) -> f32 {
        self.0.iter().filter(|ink| ink.is_nan()).count() as f32 / self.0.len() as f32
    }

    /// What is hidden counts as blank, and stays hidden.
    pub fn blurred(&self) -> Self {
        let along = |patch: &Self, (right, down): Spot| {
            let at = |spot| {
                if patch.at(spot).is_nan() {
                    0.0
                } else {
                    patch.at(spot)
                }
            };
            Self::from_fn(|(x, y)| {
                (at((x - right, y - down)) + 2.0 * patch.at((x, y)) + at((x + right, y + down)))
                    / 4.0
            })
        };
        along(&along(self, (1, 0)), (0, 1))
    }

    /// Moved up and to the left by `shift`.
    pub fn shifted(&self, (right, down): Spot) -> Self {
        Self::from_fn(|(x, y)| self.at((x + right, y + down)))
    }

    /// Only the marks of more than this much ink that come near the centre, with their blurred edges.
    /// That leaves out a cross on a side, and the end of a wall.
    pub fn central(&self, least: f32) -> Self {
        let is_ink = |&spot: &Spot| self.at(spot) > least;
        let is_central = |&spot: &Spot| place(spot).x.abs().max(place(spot).y.abs()) < 0.33;
        let mut pending = spots().filter(is_central).filter(is_ink).collect_vec();
        let (mut is_kept, mut is_done) = (vec![false; self.0.len()], vec![false; self.0.len()]);
        while let Some((x, y)) = pending.pop() {
            if std::mem::replace(&mut is_done[(y * SIDE + x) as usize], true) {
                continue;
            }
            for next in iproduct!(
                (x - 2).max(0)..SIDE.min(x + 3),
                (y - 2).max(0)..SIDE.min(y + 3)
            ) {
                let index = (next.1 * SIDE + next.0) as usize;
                is_kept[index] = true;
                pending.extend(Some(next).filter(|next| !is_done[index] && is_ink(next)));
            }
        }
        Self(
            self.0
                .iter()
                .zip(is_kept)
                .map(|(ink, is_kept)| ink * f32::from(is_kept))
                .collect(),
        )
    }

    /// The first and the last column and row with more than this much ink.
    pub fn bounds(&self, least: f32) -> Option<(Spot, Spot)> {
        let inked = spots().filter(|&spot| self.at(spot) > least);
        let (left, right) = inked.clone().map(|spot| spot.0).minmax().into_option()?;
        let (top, bottom) = inked.map(|spot| spot.1).minmax().into_option()?;
        Some(((left, top), (right, bottom)))
    }
}
