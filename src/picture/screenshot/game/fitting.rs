//! Finds the lattice on which some discs sit.

use std::f32::consts::TAU;

use itertools::Itertools;

use super::discs::Disc;
use crate::picture::screenshot::grid::{Grid, Style};
use crate::picture::screenshot::lattice::{Lattice, SCALING, column_step};
use crate::picture::screenshot::raster::{Point, Raster};
use crate::picture::screenshot::{median, quantile};
use crate::puzzle::Tiling;
use crate::sorting::InOrder;

/// A disc's diameter, in cells: the least, the usual, and the most.
const DISC_SHARES: [f32; 3] = [0.48, 0.7, 0.9];

/// No disc is smaller, in pixels.
const LEAST_RADIUS: f32 = 3.0;

/// How many discs are used to choose a lattice, and how many pitches are tried on the lines.
const MOST_DISCS: usize = 200;
const PITCHES: usize = 3;

/// The least mass of a grid line, in a picture whose brightest disc is white.
const FAINTEST_LINE: f32 = 4.0;

impl Lattice {
    /// The lattice of the discs of one size that take up most room, with their radius, and those discs.
    pub(super) fn under(discs: &[Disc], raster: &Raster) -> Option<(Self, f32, Vec<Disc>)> {
        let mut left = discs
            .iter()
            .copied()
            .filter(|disc| disc.radius >= LEAST_RADIUS)
            .in_order_by(|one, other| one.radius.total_cmp(&other.radius))
            .collect_vec();
        // Round things in an advert may take up more room, but have no grid.
        for _ in 0..3 {
            let alike = |first: usize| {
                first..left.partition_point(|disc| disc.radius <= 1.1 * left[first].radius + 0.7)
            };
            let room = |first: usize| (alike(first).len() - 1) as f32 * left[first].radius.powi(2);
            let alike =
                alike((0..left.len()).max_by(|&one, &other| room(one).total_cmp(&room(other)))?);
            let discs = left.drain(alike).collect_vec();
            let radius = median(discs.iter().map(|disc| disc.radius));
            if let Some(lattice) =
                Self::best_for(&discs[..discs.len().min(MOST_DISCS)], radius, raster)
            {
                return Some((lattice, radius, discs));
            }
        }
        None
    }

    fn best_for(discs: &[Disc], radius: f32, raster: &Raster) -> Option<Self> {
        let brightest = Disc::brightest(discs);
        let guesses = [Tiling::Square, Tiling::Hex]
            .into_iter()
            .flat_map(|tiling| Self::guesses(tiling, discs, radius));
        let scored = guesses.filter_map(|guess| {
            let sites = discs
                .iter()
                .filter(|disc| guess.holds(disc.center))
                .map(|disc| guess.site_at(disc.center))
                .unique()
                .collect_vec();
            if sites.len() < 2 || 3 * sites.len() < discs.len() {
                return None;
            }
            let sides = sites.iter().take(8).cartesian_product(guess.tiling.sides());
            let grid = Grid::new(raster, guess, Style::Game);
            // A pale frame round the picture swallows the outermost lines.
            let lines = sides.map(|(&site, side)| grid.line(site, side));
            let masses = lines
                .filter(|line| !line.mean.is_a_step || line.mass > FAINTEST_LINE)
                .map(|line| line.mass);
            let mass = quantile(masses.chain([0.0]), 0.3);
            (mass > FAINTEST_LINE * brightest / 255.0)
                .then_some((guess, mass * (sites.len() as f32).powi(2)))
        });
        scored
            .max_by(|one, other| one.1.total_cmp(&other.1))
            .map(|(lattice, _)| lattice)
    }

    /// Those at whose pitch the discs are most nearly in step.
    fn guesses(tiling: Tiling, discs: &[Disc], radius: f32) -> Vec<Self> {
        let [most, usual, least] = DISC_SHARES.map(|share| 2.0 * radius / share);
        let span = discs
            .iter()
            .map(|disc| (disc.center - discs[0].center).length())
            .fold(usual, f32::max);
        let step = (0.08 * least / span).min(0.01);
        let pitches = std::iter::successors(Some(least), |pitch| Some(pitch * (1.0 + step)))
            .take_while(|&pitch| pitch < most);
        let fits = pitches
            .map(|pitch| Self::in_step(tiling, pitch, discs))
            .collect_vec();
        let peaks = fits
            .iter()
            .tuple_windows()
            .filter(|(before, fit, after)| fit.1 > 0.4 && fit.1 >= before.1 && fit.1 > after.1)
            .map(|(_, fit, _)| *fit);
        let best = peaks.k_smallest_by(PITCHES, |one, other| other.1.total_cmp(&one.1));
        best.map(|(guess, _)| {
            let held = discs.iter().filter(|disc| guess.holds(disc.center));
            let residuals = held.flat_map(|disc| {
                Self::residuals(disc.center, guess.center(guess.site_at(disc.center)))
            });
            guess.adjusted(&residuals.collect_vec(), SCALING)
        })
        .collect()
    }

    /// The lattice of this pitch that suits the discs best, and how well, from 0 to 1.
    fn in_step(tiling: Tiling, pitch: f32, discs: &[Disc]) -> (Self, f32) {
        let step = column_step(tiling);
        let (across, slant) = (pitch * step.x, step.y);
        let mean = |turns: &dyn Fn(Point) -> f32| {
            discs.iter().fold(Point::default(), |sum, disc| {
                sum + Point::towards(turns(disc.center).fract())
            }) * (1.0 / discs.len() as f32)
        };
        let columns = mean(&|point| point.x / across);
        let rows = mean(&|point| point.y / pitch - slant * point.x / across);
        let [column, row] = [columns, rows].map(|mean| mean.y.atan2(mean.x) / TAU);
        let origin = Point {
            x: column * across,
            y: (row + slant * column) * pitch,
        };
        (
            Self::upright(tiling, origin, pitch),
            columns.length().min(rows.length()),
        )
    }
}
