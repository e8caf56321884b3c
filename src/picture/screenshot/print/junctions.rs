//! Finds the points where lines meet. No clue or drawn answer touches a cell's corners, so those show the grid best.
//!
//! Only thin and nearly solid lines are seen. A thick or dashed one becomes such in a smaller copy of the picture.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use crate::budget::{Budget, Undecided};
use crate::picture::screenshot::raster::{Point, Polarity, Raster};
use crate::puzzle::Tiling;
use crate::sorting::InOrder;

/// In pixels: where along an arm it is sampled, how far beside it the paper is, and so how far that reaches.
const ARM: std::ops::Range<i16> = 2..8;
const BESIDE: f32 = 3.0;
const MARGIN: usize = 9;

/// How much more ink an arm must have than the paper on both sides.
const LEAST_CONTRAST: i32 = 3;

const BUCKET: f32 = 16.0;

/// The ink of a picture, at a size.
pub(super) struct Plane {
    width: usize,
    height: usize,
    ink: Vec<u8>,
    /// The picture's pixels to one of these.
    pub scale: f32,
}

#[derive(Default)]
pub(super) struct Junctions {
    pub points: Vec<Point>,
    buckets: FxHashMap<(i32, i32), Vec<usize>>,
}

impl Plane {
    pub fn of(raster: &Raster, polarity: Polarity) -> Self {
        let ink = |(y, x)| raster.ink(Point::new(x as f32, y as f32), polarity) as u8;
        Self {
            width: raster.width,
            height: raster.height,
            ink: iproduct!(0..raster.height, 0..raster.width)
                .map(ink)
                .collect(),
            scale: 1.0,
        }
    }

    /// None if it would be too small for a grid.
    pub fn halved(&self) -> Option<Self> {
        let (width, height) = (self.width / 2, self.height / 2);
        let mean = |(y, x): (usize, usize)| {
            let at = |offset: usize| u16::from(self.ink[2 * (y * self.width + x) + offset]);
            ((at(0) + at(1) + at(self.width) + at(self.width + 1)) / 4) as u8
        };
        (width.min(height) > 3 * MARGIN).then(|| Self {
            width,
            height,
            ink: iproduct!(0..height, 0..width).map(mean).collect(),
            scale: 2.0 * self.scale,
        })
    }

    /// Of squares, those with three arms or four. Of hexagons, those with an arm to the west.
    pub fn junctions(&self, tiling: Tiling, budget: &Budget) -> Result<Junctions, Undecided> {
        let offset =
            |Point { x, y }: Point| y.round() as isize * self.width as isize + x.round() as isize;
        let turns: &[f32] = match tiling {
            Tiling::Square => &[0.0, 0.25, 0.5, 0.75],
            Tiling::Hex => &[0.5, 1.0 / 6.0, -1.0 / 6.0],
        };
        let arm = |&turn: &f32| {
            let way = Point::towards(turn);
            let row = |step| {
                [0.0, BESIDE, -BESIDE]
                    .map(|aside| offset(way * f32::from(step) + way.turned() * aside))
            };
            ARM.map(row).collect_vec()
        };
        let arms = turns.iter().map(arm).collect_vec();
        let corners = [(3.0, 3.0), (3.0, -3.0), (-3.0, 3.0), (-3.0, -3.0)]
            .map(|(x, y)| offset(Point::new(x, y)));
        let mut found = Vec::new();
        for y in MARGIN..self.height.saturating_sub(MARGIN) {
            if y % 32 == 0 {
                budget.check()?;
            }
            for x in MARGIN..self.width.saturating_sub(MARGIN) {
                let at = |offset: isize| {
                    i32::from(self.ink[(y * self.width + x).wrapping_add_signed(offset)])
                };
                if corners
                    .iter()
                    .filter(|&&corner| at(0) > at(corner) + LEAST_CONTRAST)
                    .count()
                    < 2
                {
                    continue;
                }
                let (mut strength, mut spare) = (0, arms.len() - 3);
                for arm in &arms {
                    let over = |side: usize| {
                        arm.iter()
                            .map(|row| at(row[0]) - at(row[side]))
                            .sum::<i32>()
                    };
                    match over(1).min(over(2)) {
                        contrast if contrast > LEAST_CONTRAST * ARM.len() as i32 => {
                            strength += contrast
                        }
                        _ if spare > 0 => spare -= 1,
                        _ => {
                            strength = 0;
                            break;
                        }
                    }
                }
                if strength > 0 {
                    found.push((-strength, Point::new(x as f32 + 0.5, y as f32 + 0.5)));
                }
            }
        }
        budget.reserve(found.len() * 64)?;
        let mut junctions = Junctions::default();
        for (_, point) in found.in_order_of(|found| found.0) {
            if junctions.near(point, 4.5).next().is_none() {
                let bucket = junctions.buckets.entry(bucket_of(point)).or_default();
                bucket.push(junctions.points.len());
                junctions.points.push(point);
            }
        }
        Ok(junctions)
    }
}

fn bucket_of(point: Point) -> (i32, i32) {
    ((point.x / BUCKET) as i32, (point.y / BUCKET) as i32)
}

impl Junctions {
    /// By their indices.
    pub fn near(&self, center: Point, radius: f32) -> impl Iterator<Item = usize> {
        let [first, last] =
            [-radius, radius].map(|reach| bucket_of(center + Point::new(reach, reach)));
        let buckets =
            iproduct!(first.0..=last.0, first.1..=last.1).filter_map(|key| self.buckets.get(&key));
        let is_near = move |&index: &usize| (self.points[index] - center).length() <= radius;
        buckets.flatten().copied().filter(is_near)
    }
}
