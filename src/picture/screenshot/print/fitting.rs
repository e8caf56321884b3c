//! Finds the lattices on which junctions sit.
//!
//! A lattice is worth the number of its cells that have all their corners. A drawn answer crosses
//! the lines midway and makes junctions there too, but never at a cell's centre, so half the pitch is worth nothing.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::junctions::{Junctions, Plane};
use crate::budget::{Budget, Undecided};
use crate::picture::screenshot::lattice::{ANY_STRAIN, Lattice, SOUTH, Site, column_step};
use crate::picture::screenshot::raster::{Point, Polarity, Raster};
use crate::puzzle::Tiling;
use crate::sorting::InOrder;

/// The pitches that are looked for at each size of the picture, in pixels.
const LEAST_PITCH: f32 = 11.0;
const MOST_PITCH: f32 = 110.0;

/// How far from upright a scan may be, as a slope, and how far from square a cell.
const MOST_SKEW: f32 = 0.07;
const MOST_STRETCH: f32 = 1.45;

pub(super) struct Guess {
    pub lattice: Lattice,
    /// The cells that have all their corners.
    pub seeds: Vec<Site>,
}

/// The worthiest first.
pub(super) fn guesses(
    raster: &Raster,
    polarity: Polarity,
    budget: &Budget,
) -> Result<Vec<Guess>, Undecided> {
    budget.reserve(2 * raster.width * raster.height)?;
    let mut guesses = Vec::new();
    for plane in std::iter::successors(Some(Plane::of(raster, polarity)), Plane::halved) {
        for tiling in [Tiling::Square, Tiling::Hex] {
            let junctions = plane.junctions(tiling, budget)?;
            // The pitch of the last lattice that each was found on.
            let mut pitches = vec![0.0; junctions.points.len()];
            for first in 0..pitches.len() {
                if first % 64 == 0 {
                    budget.check()?;
                }
                for steps in junctions.steps_from(first, tiling) {
                    let pitch = steps[1].length();
                    // A multiple of a known pitch is worth less.
                    if pitches[first] > 0.0 && pitches[first] < 1.2 * pitch {
                        continue;
                    }
                    let corners = junctions.spread(first, steps);
                    let guess = Guess::on(&corners, &junctions, tiling, steps, plane.scale);
                    // A large one that is refused would be refused again from each of its corners.
                    if guess.is_some() || corners.len() > 30 {
                        budget.check()?;
                        corners.values().for_each(|&index| pitches[index] = pitch);
                    }
                    guesses.extend(guess);
                }
            }
        }
    }
    Ok(guesses
        .in_order_of(|guess| std::cmp::Reverse(guess.seeds.len()))
        .collect())
}

impl Junctions {
    fn at(&self, point: Point, pitch: f32) -> Option<usize> {
        self.near(point, 1.8 + 0.04 * pitch).next()
    }

    /// To the next column and the next row, for each small cell that has this corner and its three others.
    fn steps_from(&self, index: usize, tiling: Tiling) -> Vec<[Point; 2]> {
        let start = self.points[index];
        let along = |way: Point| {
            let near = self.near(start + way * (MOST_PITCH / 2.0), MOST_PITCH / 2.0);
            let is_in_line = |step: &Point| {
                step.dot(way) >= LEAST_PITCH
                    && step.dot(way.turned()).abs() <= 1.0 + MOST_SKEW * step.dot(way)
            };
            // The nearest, and those with the strongest arms, which come first.
            let steps = near
                .in_order()
                .map(|other| self.points[other] - start)
                .filter(is_in_line)
                .collect_vec();
            let (strongest, others) = steps.split_at(steps.len().min(2));
            let steps = strongest.iter().copied().chain(
                others
                    .iter()
                    .copied()
                    .in_order_of(|step| step.length() as u32)
                    .take(3),
            );
            steps.in_order_of(|step| step.length() as u32).collect_vec()
        };
        let closes = |&[across, down]: &[Point; 2]| {
            (1.0 / MOST_STRETCH..MOST_STRETCH).contains(&(across.length() / down.length()))
                && self.at(start + across + down, down.length()).is_some()
        };
        iproduct!(along(column_step(tiling)), along(SOUTH))
            .map(Into::into)
            .filter(closes)
            .collect()
    }

    /// All that can be reached from the `first` by such steps.
    fn spread(&self, first: usize, [across, down]: [Point; 2]) -> BTreeMap<Site, usize> {
        let (mut corners, mut pending) = (
            BTreeMap::from([(Site::default(), first)]),
            vec![Site::default()],
        );
        while let Some(site) = pending.pop().filter(|_| corners.len() <= self.points.len()) {
            for (right, lower) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
                let next = Site {
                    column: site.column + right,
                    row: site.row + lower,
                };
                let expected =
                    self.points[corners[&site]] + across * right as f32 + down * lower as f32;
                if !corners.contains_key(&next)
                    && let Some(index) = self.at(expected, down.length())
                {
                    corners.insert(next, index);
                    pending.push(next);
                }
            }
        }
        corners
    }
}

impl Guess {
    /// A site's corner is its square's top left, or its hexagon's top right.
    fn on(
        corners: &BTreeMap<Site, usize>,
        junctions: &Junctions,
        tiling: Tiling,
        [across, down]: [Point; 2],
        scale: f32,
    ) -> Option<Self> {
        let is_whole = |&&Site { column, row }: &&Site| {
            let has = |(column, row)| corners.contains_key(&Site { column, row });
            [(column + 1, row), (column, row + 1), (column + 1, row + 1)]
                .into_iter()
                .all(has)
        };
        let seeds = corners.keys().filter(is_whole).copied().collect_vec();
        if seeds.len() < 2 {
            return None;
        }
        let (step, seen) = (column_step(tiling), |index: usize| {
            junctions.points[index] * scale
        });
        let rough = Lattice {
            tiling,
            origin: seen(corners[&Site::default()]),
            east: (across - down * step.y) * (scale / step.x),
            south: down * scale,
        };
        let residuals = corners
            .iter()
            .flat_map(|(&site, &index)| Lattice::residuals(seen(index), rough.center(site)));
        let mut lattice = rough.adjusted(&residuals.collect_vec(), ANY_STRAIN);
        let inward = if tiling == Tiling::Hex { -0.2887 } else { 0.5 };
        lattice.origin = lattice.origin + lattice.span(Point::new(inward, 0.5));
        let is_square = lattice.east.dot(lattice.south).abs() < MOST_SKEW * lattice.pitch().powi(2);
        (is_square && lattice.pitch() >= 0.9 * LEAST_PITCH).then_some(Self { lattice, seeds })
    }
}
