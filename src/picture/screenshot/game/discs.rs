//! Finds round patches of one colour. It need not find every disc: a few give the lattice.

use itertools::Itertools;

use crate::budget::{Budget, Undecided};
use crate::picture::screenshot::raster::{Point, RING, Raster, Shade};
use crate::picture::screenshot::{greatest, median};

/// The samples across the picture's shorter side in the first search.
const COARSE_SAMPLES: usize = 200;

/// The side of the smallest square, in samples, that is taken for the inside of a disc.
const LEAST_SQUARE: u16 = 4;

#[derive(Clone, Copy, Debug)]
pub(in crate::picture::screenshot) struct Disc {
    pub center: Point,
    pub radius: f32,
    pub shade: Shade,
}

/// From the first sample to past the last.
type Run = (usize, usize);

/// One look at every so many pixels, of which those brighter than a threshold may be part of a disc.
pub(super) struct Search {
    step: usize,
    threshold: u8,
}

impl Search {
    /// The quickest first, then for a dimmed picture, then for smaller and smaller discs.
    pub fn plan(raster: &Raster) -> impl Iterator<Item = Self> + use<> {
        let coarse = (raster.width.min(raster.height) / COARSE_SAMPLES).max(1);
        let steps = std::iter::successors(Some(coarse), |&step| (step > 1).then_some(step / 2));
        // Only flowsat draws boards of so many cells that they need more than a second step.
        let most = if raster.has_own_ground() {
            usize::MAX
        } else {
            2
        };
        steps
            .take(most)
            .cartesian_product([100, 60, 30])
            .map(|(step, threshold)| Self { step, threshold })
    }

    /// A disc holds a square that cannot grow, and is found from that.
    pub fn run(&self, raster: &Raster, budget: &Budget) -> Result<Vec<Disc>, Undecided> {
        let width = raster.width.div_ceil(self.step);
        let height = raster.height.div_ceil(self.step);
        budget.reserve((width + 2) * (height + 2) * size_of::<u16>())?;
        // The side of the largest bright square that ends at each sample, in a dark frame.
        let mut squares = vec![0u16; (width + 2) * (height + 2)];
        for y in 0..height {
            let (above, row) = squares[y * (width + 2)..].split_at_mut(width + 2);
            for (start, end) in self.bright_runs(raster, y * self.step) {
                for x in start + 1..end + 1 {
                    row[x] = row[x - 1].min(above[x]).min(above[x - 1]).saturating_add(1);
                }
            }
        }
        let mut discs: Vec<Disc> = Vec::new();
        let large = (0..squares.len()).filter(|&index| squares[index] >= LEAST_SQUARE);
        for (step, index) in large.enumerate() {
            budget.check_at(step)?;
            let side = squares[index];
            let around = [1, width + 1, width + 2, width + 3];
            if around
                .iter()
                .any(|&apart| squares[index - apart] > side || squares[index + apart] > side)
            {
                continue;
            }
            let along =
                |end: usize| (end as f32 - f32::from(side) / 2.0 - 0.5) * self.step as f32 + 0.5;
            let center = Point {
                x: along(index % (width + 2)),
                y: along(index / (width + 2)),
            };
            let radius = f32::from(side) * self.step as f32 * 0.71;
            // Rows come in order, so only the latest discs can be this one.
            let mut near = discs
                .iter()
                .rev()
                .take_while(|disc| center.y - disc.center.y < 3.0 * radius.max(disc.radius));
            if self.stands_alone(raster, center, radius)
                && !near.any(|disc| (disc.center - center).length() < disc.radius)
            {
                discs.extend(
                    Disc::fit(raster, center, radius)
                        .and_then(|disc| Disc::fit(raster, disc.center, disc.radius)),
                );
            }
        }
        Ok(discs)
    }

    /// A short gap in one colour is a dark letter, and is closed.
    fn bright_runs(&self, raster: &Raster, y: usize) -> Vec<Run> {
        let row = &raster.bytes[y * raster.width * 3..][..raster.width * 3];
        let mut samples = row
            .chunks(self.step * 3)
            .map(|pixel| pixel[0].max(pixel[1]).max(pixel[2]) > self.threshold)
            .enumerate();
        let shade = |(start, end): Run| Shade::of(raster.pixel(start.midpoint(end) * self.step, y));
        let (mut runs, mut pieces): (Vec<Run>, Vec<Run>) = (Vec::new(), Vec::new());
        while let Some((start, _)) = samples.find(|sample| sample.1) {
            let end = samples.find(|sample| !sample.1).map(|sample| sample.0);
            let piece = (start, end.unwrap_or(raster.width.div_ceil(self.step)));
            let is_one_with = |earlier: &&Run| {
                piece.0 - earlier.1 <= (piece.1 - piece.0) + (earlier.1 - earlier.0)
                    && shade(piece).distance(shade(**earlier)) < 0.25 * shade(piece).value()
            };
            // Between the strokes of a letter are slivers of no clear colour.
            let mut start = pieces[pieces.len().saturating_sub(4)..]
                .iter()
                .find(is_one_with)
                .unwrap_or(&piece)
                .0;
            while let Some(joined) = runs.pop_if(|run| run.1 > start) {
                start = start.min(joined.0);
            }
            runs.push((start, piece.1));
            pieces.push(piece);
        }
        runs
    }

    /// Whether the diagonals soon leave the bright patch, as they do not in a large one.
    fn stands_alone(&self, raster: &Raster, center: Point, radius: f32) -> bool {
        let diagonals = center
            .ring(1.4 * radius)
            .into_iter()
            .skip(RING / 8)
            .step_by(RING / 4);
        diagonals
            .filter(|&point| raster.at(point).value() <= f32::from(self.threshold))
            .count()
            >= 3
    }
}

impl Disc {
    /// The value of the brightest of `discs`.
    pub fn brightest(discs: &[Self]) -> f32 {
        greatest(discs.iter().map(|disc| disc.shade.value()))
    }

    /// The usual colour on this circle.
    pub fn rim_shade(raster: &Raster, center: Point, radius: f32) -> Shade {
        Shade::median(&center.ring(radius).map(|point| raster.at(point)))
    }

    /// The disc near this guess, if most of its diameters agree. Those along a pipe or a scribble need not.
    fn fit(raster: &Raster, center: Point, radius: f32) -> Option<Self> {
        let shade = Self::rim_shade(raster, center, 0.75 * radius);
        let around = center.ring(1.3 * radius);
        let outside = median(around.map(|point| raster.at(point).value()));
        if outside >= 0.7 * shade.value() {
            return None;
        }
        let level = shade.value().midpoint(outside);
        let reach = |direction: Point| {
            let mut distances = (0..)
                .map(|half| 0.7 * radius + half as f32 / 2.0)
                .take_while(|&distance| distance < 1.5 * radius);
            // A dark letter may reach the first few.
            distances
                .find(|&distance| raster.at(center + direction * distance).value() >= level)?;
            distances
                .find(|&distance| raster.at(center + direction * distance).value() < level)
                .map(|distance| distance - 0.25)
        };
        let directions = Point::default().ring(1.0);
        let chords = directions[..RING / 2]
            .iter()
            .filter_map(|&direction| Some((direction, reach(direction)?, reach(direction * -1.0)?)))
            .collect_vec();
        if chords.is_empty() {
            return None;
        }
        let radius = median(chords.iter().map(|chord| chord.1.midpoint(chord.2)));
        let agreeing = chords
            .iter()
            .filter(|chord| (chord.1.midpoint(chord.2) - radius).abs() < 0.05 * radius + 0.4)
            .collect_vec();
        // Each direction sees half of the shift, on average.
        let shift = agreeing
            .iter()
            .fold(Point::default(), |sum, &&(direction, out, back)| {
                sum + direction * (out - back)
            });
        (agreeing.len() >= 5).then(|| Self {
            center: center + shift * (1.0 / agreeing.len() as f32),
            radius,
            shade,
        })
    }

    /// The colour of a disc at this place, if there is one. `brightest` is the value of the picture's brightest.
    pub fn shade_at(raster: &Raster, center: Point, radius: f32, brightest: f32) -> Option<Shade> {
        const MOST: usize = RING * 2 / 3;
        let sample = |share: f32| center.ring(share * radius).map(|point| raster.at(point));
        // Most cells are plainly empty.
        let is_bright = |turn: f32| {
            let point = center + Point::towards(turn + 0.125) * (0.8 * radius);
            raster.at(point).value() > 0.2 * brightest
        };
        if ![0.0, 0.25, 0.5, 0.75].into_iter().any(is_bright) {
            return None;
        }
        let rim = sample(0.8);
        let shade = Shade::median(&rim);
        let count = |shades: &[Shade], within: f32| {
            shades
                .iter()
                .filter(|other| other.distance(shade) < within * brightest)
                .count()
        };
        let darker = sample(1.22)
            .iter()
            .filter(|other| other.value() < shade.value() - 0.2 * brightest)
            .count();
        // Away from the rim, JPEG has mixed less of the ground in. But a letter may be there.
        let inner = sample(0.45);
        (count(&rim, 0.25) > MOST && darker >= MOST).then(|| {
            if count(&inner, 0.3) == RING {
                Shade::median(&inner)
            } else {
                shade
            }
        })
    }
}
