//! Measures the line along one side of a cell.

use itertools::izip;
use smallvec::SmallVec;

use super::lattice::{Lattice, Site};
use super::raster::{Point, Polarity, Raster};
use super::{median, quantile};
use crate::puzzle::Side;

/// How far to either side a line's middle is looked for, in cells, and at least in pixels.
const REACH: f32 = 0.07;
const LEAST_REACH: f32 = 2.0;

/// How much the grounds on its two sides must differ to swallow a faint line.
const LEAST_STEP: f32 = 15.0;

/// The ink at each pixel across a line.
type Profile = SmallVec<[f32; 64]>;

/// What rises above the higher of the two grounds in a profile, so that the edge of a band of colour is no line.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ridge {
    /// Its height over the ground, times its width in pixels. Blur and scaling keep that.
    pub mass: f32,
    /// The mass that it would have on a bare ground, which a tinted cell does not lessen.
    pub weight: f32,
    /// How many pixels outward of its expected place it lies, and how wide it is.
    pub offset: f32,
    pub width: f32,
    /// The higher of the two.
    pub ground: f32,
    pub is_a_step: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line {
    /// Averaged along it, which finds dashes.
    pub mean: Ridge,
    /// The mass and the weight that nearly all of it has. The strokes of a text give none.
    pub mass: f32,
    pub weight: f32,
    /// Whether much of it is far heavier than the rest, as where it fades.
    pub is_uneven: bool,
    /// Whether it is in its place, on both halves, and with a plain ground on one side, as a row of letters is not.
    pub is_clean: bool,
    /// Whether one plain colour meets another there, as round a filled cell.
    pub is_an_edge: bool,
}

impl Ridge {
    /// Its middle is within `reach` of that of the `profile`.
    fn of(profile: &[f32], reach: usize) -> Self {
        let middle = profile.len() / 2;
        let floor = profile.iter().copied().fold(f32::MAX, f32::min);
        // Of two, the nearer is likelier to be the line.
        let appeal =
            |&at: &usize| (profile[at] - floor) * (3 * reach - 2 * at.abs_diff(middle)) as f32;
        let mut top = (middle - reach..=middle + reach)
            .max_by(|one, other| appeal(one).total_cmp(&appeal(other)))
            .unwrap_or(middle);
        while let Some(higher) = [top - 1, top + 1]
            .into_iter()
            .find(|&next| next.abs_diff(middle) <= reach && profile[next] > profile[top])
        {
            top = higher;
        }
        // The lowest point before the profile rises again to something else.
        let foot = |way: isize| {
            let (mut lowest, mut at) = (top, top.wrapping_add_signed(way));
            while let Some(&ink) = profile.get(at)
                && ink - profile[lowest] <= 0.25 * (profile[top] - floor)
            {
                lowest = if ink < profile[lowest] { at } else { lowest };
                at = at.wrapping_add_signed(way);
            }
            lowest
        };
        let (first, last) = (foot(-1), foot(1));
        let ground = profile[first].max(profile[last]);
        // Ringing and noise lie in a skirt that is no part of the line.
        let skirt = ground + 0.12 * (profile[top] - ground);
        let (mut mass, mut moment) = (f32::EPSILON, 0.0);
        for (at, &ink) in profile.iter().enumerate().take(last).skip(first) {
            if ink > skirt {
                mass += ink - ground;
                moment += (ink - ground) * (at as f32 - middle as f32);
            }
        }
        let width = mass / (profile[top] - ground).max(1.0);
        Self {
            mass,
            weight: mass + ground * width.min(mass / LEAST_STEP),
            offset: moment / mass,
            width,
            ground,
            is_a_step: (profile[first] - profile[last]).abs() > LEAST_STEP,
        }
    }
}

impl Line {
    /// Sampled at these distances from the middle of the side, in cells, which are on its two halves in turn.
    pub fn at(
        raster: &Raster,
        polarity: Polarity,
        lattice: &Lattice,
        (site, side): (Site, Side),
        places: &[f32],
    ) -> Self {
        let apart = lattice.span(lattice.normal(side));
        let outward = apart * (1.0 / apart.length());
        let reach = (REACH * apart.length()).max(LEAST_REACH) as usize;
        let half = reach + reach / 2 + 2;
        let mut mean = Profile::from_elem(0.0, 2 * half + 1);
        let (mut profile, mut squares, mut rounding) = (mean.clone(), mean.clone(), 0.0);
        let mut ridges = SmallVec::<[Ridge; 8]>::new();
        for &place in places {
            let middle = lattice.point(site, side, 0.5, place);
            for (step, (ink, mean, square)) in
                izip!(&mut profile, &mut mean, &mut squares).enumerate()
            {
                *ink = raster.ink(middle + outward * (step as f32 - half as f32), polarity);
                *mean += *ink / places.len() as f32;
                *square += *ink * *ink / places.len() as f32;
            }
            // The pixels that were read lie a little off the points that were asked for.
            let read = Point::new(middle.x.floor() + 0.5, middle.y.floor() + 0.5);
            rounding += (read - middle).dot(outward) / places.len() as f32;
            ridges.push(Ridge::of(&profile, reach));
        }
        let offset = median(ridges.iter().map(|ridge| ridge.offset));
        let leeway = (0.012 * apart.length()).max(1.5);
        let in_line = |measure: fn(&Ridge) -> f32, share: f32| {
            let is_in_line = |ridge: &Ridge| (ridge.offset - offset).abs() <= leeway;
            let measures = ridges
                .iter()
                .map(|ridge| measure(ridge) * f32::from(is_in_line(ridge)));
            quantile(measures, share)
        };
        let (profile, mut mean) = (&mean, Ridge::of(&mean, reach));
        let spread = |at: usize| (squares[at] - profile[at] * profile[at]).max(0.0).sqrt();
        let clutter = |way: f32| {
            let at = ((half as f32 + mean.offset + way * (0.6 * mean.width + 1.5)).round()
                as usize)
                .min(2 * half);
            spread(at)
        };
        let is_plain =
            clutter(-1.0).min(clutter(1.0)) < 0.3 * mean.mass / mean.width.max(1.0) + 3.0;
        let contrast = (profile[0] - profile[2 * half]).abs();
        let is_an_edge = contrast > LEAST_STEP && spread(0).max(spread(2 * half)) < 0.15 * contrast;
        let half_has = |parity: usize| {
            let half = ridges.iter().skip(parity).step_by(2);
            let on_it = half.filter(|ridge| (ridge.offset - mean.offset).abs() <= leeway);
            on_it.map(|ridge| ridge.mass).sum::<f32>() > 0.12 * mean.mass * places.len() as f32
        };
        let is_plain = is_plain && half_has(0) && half_has(1);
        mean.offset += rounding;
        let weight = in_line(|ridge| ridge.weight, 0.25);
        Self {
            mean,
            mass: in_line(|ridge| ridge.mass, 0.25),
            weight,
            is_uneven: in_line(|ridge| ridge.weight, 0.7) > 3.0 * weight,
            is_an_edge,
            is_clean: is_plain
                && mean.offset.abs() < 1.0 + 0.035 * apart.length() + 0.5 * mean.width,
        }
    }
}
