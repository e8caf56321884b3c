//! What touches one printed cell: its lines, a drawn answer, a circle, a bridge's rails, a warp's arrow.

use itertools::{Itertools, iproduct};

use super::patch::Patch;
use crate::picture::screenshot::grid::Grid;
use crate::picture::screenshot::lattice::Site;
use crate::picture::screenshot::raster::{Point, RING, Shade};
use crate::picture::screenshot::terrain::Terrain;
use crate::picture::screenshot::{greatest, median, quantile, spaced};
use crate::puzzle::{Axis, Cell, Side, Tiling};

/// How far from the middle of a side a drawn line may cross it, in cells.
const STRAY: f32 = 0.17;

/// What the cells of a grid have in common.
pub(super) struct Paper<'a> {
    pub grid: &'a Grid<'a>,
    pub shade: Shade,
    /// The contrast from which a mark is ink.
    pub least_ink: f32,
    /// One pixel, in cells.
    pixel: f32,
}

/// One cell. Lengths are in cells, from its centre.
pub(super) struct View<'a> {
    paper: &'a Paper<'a>,
    site: Site,
    pub ground: Shade,
    /// By side: how far out its line leaves the cell clear.
    clear: Vec<f32>,
}

/// How plainly a mark stands out. JPEG smears colour, so that counts for less than brightness.
pub(super) fn contrast(one: Shade, other: Shade) -> f32 {
    (one.luma() - other.luma()).hypot(0.25 * one.distance(other))
}

impl<'a> Paper<'a> {
    pub fn under(terrain: &Terrain<'a>) -> Self {
        let grid = terrain.grid;
        let mut paper = Self {
            grid,
            shade: Shade::default(),
            least_ink: 0.0,
            pixel: 1.0 / grid.lattice.pitch(),
        };
        let grounds = terrain.cells.keys().map(|&site| paper.view(site).ground);
        paper.shade = Shade::median(&grounds.collect_vec());
        paper.least_ink = 0.17 * paper.shade.luma().max(0.6 * (255.0 - paper.shade.luma()));
        paper
    }

    pub fn view(&self, site: Site) -> View<'_> {
        let (grid, pixel) = (self.grid, self.pixel);
        let clear = |side| {
            let ridge = grid.line(site, side).mean;
            let inward = (0.6 * ridge.width - ridge.offset).max(0.0) + 1.0;
            0.5 - (inward * pixel).clamp(0.025, 0.17)
        };
        let mut view = View {
            paper: self,
            site,
            ground: Shade::default(),
            clear: grid.sides().map(clear).collect(),
        };
        let asides = if grid.lattice.tiling == Tiling::Hex {
            [0.2, 0.23]
        } else {
            [0.31, 0.36]
        };
        let corners = iproduct!(grid.sides(), asides, [-1.0, 1.0]);
        let corners = corners.map(|(side, aside, sign)| {
            view.shade(
                side,
                (view.clear[side.index()] - 0.01).min(0.42),
                sign * aside,
            )
        });
        view.ground = Shade::median(&corners.collect_vec());
        view
    }

    /// Whether an arrowhead points away from this side, as flowsat draws one for a warp.
    pub fn has_arrow(&self, cell: Cell, side: Side) -> bool {
        let lattice = &self.grid.lattice;
        let ink = |outward, aside| {
            let point = lattice.point(lattice.site_of(cell), side, outward, aside);
            contrast(self.grid.raster.smooth(point), self.shade)
        };
        let (base, spread) = if lattice.tiling == Tiling::Hex {
            (0.648, 0.188)
        } else {
            (0.615, 0.278)
        };
        let on_arm = |(along, sign): (f32, f32)| {
            let (outward, aside) = (0.875 + (base - 0.875) * along, sign * spread * along);
            greatest([-0.03, 0.0, 0.03].map(|off| ink(outward + off, aside)))
        };
        let faintest = quantile(iproduct!(spaced(0.0, 0.9, 6), [-1.0, 1.0]).map(on_arm), 0.0);
        faintest > self.least_ink
            && [(0.85, 0.25), (0.85, -0.25)]
                .iter()
                .all(|clear| ink(clear.0, clear.1) < 0.5 * faintest)
    }
}

impl View<'_> {
    fn at(&self, offset: Point) -> Shade {
        let Grid {
            raster, lattice, ..
        } = self.paper.grid;
        raster.smooth(lattice.center(self.site) + lattice.span(offset))
    }

    fn normal(&self, side: Side) -> Point {
        self.paper.grid.lattice.normal(side)
    }

    fn shade(&self, side: Side, outward: f32, aside: f32) -> Shade {
        self.at(self.normal(side) * outward + self.normal(side).turned() * aside)
    }

    fn ink(&self, side: Side, outward: f32, aside: f32) -> f32 {
        contrast(self.shade(side, outward, aside), self.ground)
    }

    /// Across the way that a line takes to a side.
    fn asides(&self) -> impl DoubleEndedIterator<Item = f32> + Clone + use<> {
        spaced(-STRAY, STRAY, (3.0 * STRAY / self.paper.pixel) as usize | 1)
    }

    /// Whether there is ink all the way from the middle of `side` to this far from the centre.
    pub fn has_ink_from(&self, side: Side, inmost: f32) -> bool {
        let clear = self.clear[side.index()];
        let is_inked = |outward| {
            self.asides()
                .any(|aside| self.ink(side, outward, aside) > self.paper.least_ink)
        };
        spaced(clear, inmost.min(clear), 8).all(is_inked)
    }

    /// Whether the middle of the side's own line has more ink than the rest of it, as where a drawn line crosses.
    pub fn is_crossed(&self, side: Side) -> bool {
        let faintest = |aside| {
            quantile(
                spaced(self.clear[side.index()], 0.5, 4)
                    .map(|outward| self.ink(side, outward, aside)),
                0.0,
            )
        };
        greatest(self.asides().map(faintest)) > self.paper.least_ink
    }

    /// The radius of a circle about the centre, hollow or filled.
    pub fn circle(&self) -> Option<f32> {
        let outmost = |direction: Point| {
            let limits =
                self.paper.grid.sides().map(|side| {
                    self.clear[side.index()] / self.normal(side).dot(direction).max(0.01)
                });
            let limit = quantile(limits, 0.0).min(0.5);
            spaced(limit, 0.27, 24).find(|&radius| {
                contrast(self.at(direction * radius), self.ground) > 0.6 * self.paper.least_ink
            })
        };
        let directions =
            (0..2 * RING).map(|turn| Point::towards((turn as f32 + 0.5) / (2 * RING) as f32));
        let radii = directions
            .map(|direction| outmost(direction).unwrap_or(0.0))
            .collect_vec();
        let radius = median(radii.iter().copied());
        let round = radii
            .iter()
            .filter(|&&other| other > radius - 0.04 - self.paper.pixel / 2.0);
        (radius > 0.3 && round.count() >= 2 * RING - 2).then_some(radius)
    }

    /// Whether the lane from west to east has a rail on each side, as flowsat draws a bridge.
    pub fn has_rails(&self, cell: Cell) -> bool {
        let tiling = self.paper.grid.lattice.tiling;
        let lane = tiling
            .sides()
            .filter(|&side| tiling.axis(cell.column, side) == Some(Axis::Horizontal));
        // On a hexagon the lane bends, which cuts one rail short and puts the other lane beside it.
        let (nearest, least_clear) = if tiling == Tiling::Hex {
            (0.19, 2)
        } else {
            (0.09, 4)
        };
        let is_clear_outside = |(side, sign): (Side, f32)| {
            let rail = |outward| {
                greatest([0.24, 0.262, 0.285].map(|aside| self.ink(side, outward, sign * aside)))
            };
            let inside = |outward| {
                quantile(
                    [0.12, 0.16, 0.2].map(|aside| self.ink(side, outward, sign * aside)),
                    0.0,
                )
            };
            let along = spaced(nearest, 0.31, 5);
            let faintest = quantile(along.clone().map(rail), 0.0);
            let is_a_rail = faintest
                > self
                    .paper
                    .least_ink
                    .max(0.6 * greatest(along.clone().map(rail)))
                && along
                    .clone()
                    .all(|outward| inside(outward) < 0.85 * rail(outward));
            is_a_rail.then(|| self.ink(side, 0.2, sign * 0.37) < 0.7 * faintest)
        };
        let rails: Option<Vec<bool>> = iproduct!(lane, [-1.0, 1.0]).map(is_clear_outside).collect();
        rails.is_some_and(|rails| {
            rails.into_iter().filter(|&is_clear| is_clear).count() >= least_clear
        })
    }

    /// The ink inside its lines, or inside a circle of this radius, with the colour of the ground there.
    pub fn patch(&self, circle: Option<f32>, arms: &[Side]) -> (Patch, Shade) {
        let (pixel, sides) = (self.paper.pixel, self.paper.grid.sides());
        let (ground, radius) = circle.map_or((self.ground, 0.53), |radius| self.inside(radius));
        let bounds = sides
            .map(|side| (self.normal(side), self.clear[side.index()]))
            .collect_vec();
        let is_inside = |point: Point| {
            point.length() < radius
                && bounds
                    .iter()
                    .all(|&(normal, clear)| point.dot(normal) < clear)
        };
        let bars = arms
            .iter()
            .filter_map(|&side| self.bar(side, ground, radius))
            .collect_vec();
        let patch = Patch::sample(pixel, |point| {
            if !is_inside(point) {
                return Some(0.0);
            }
            let shade = self.at(point);
            let ink = contrast(shade, ground);
            let hides = |bar: &Bar| bar.covers(point) && !bar.is_unlike(shade, ground);
            (!bars.iter().any(hides)).then_some(ink)
        });
        (patch, ground)
    }

    /// The colour that fills a circle, and how far out it is clear of the circle's edge.
    fn inside(&self, radius: f32) -> (Shade, f32) {
        let ring =
            |radius: f32| Shade::median(&Point::default().ring(radius).map(|point| self.at(point)));
        let rings = spaced(0.6 * radius, radius, 20)
            .map(|radius| (radius, ring(radius)))
            .collect_vec();
        let fill = Shade::median(&rings[..11].iter().map(|ring| ring.1).collect_vec());
        let is_fill = |ring: &&(f32, Shade)| contrast(ring.1, fill) < 0.4 * self.paper.least_ink;
        // A hollow circle has the same paper outside it.
        let last = rings
            .iter()
            .skip_while(|ring| !is_fill(ring))
            .take_while(is_fill)
            .last();
        (
            fill,
            last.map_or(0.7 * radius, |ring| ring.0 - 0.3 * self.paper.pixel),
        )
    }

    /// How far from the middles of these sides the lines that come in over them reach.
    pub fn half_width(&self, arms: &[Side]) -> Option<f32> {
        let bars = arms
            .iter()
            .filter_map(|&side| self.bar(side, self.ground, 0.5));
        bars.map(|bar| bar.half + bar.middle.abs()).reduce(f32::max)
    }

    /// The drawn line that comes in over `side`, as far as it goes inside `radius`.
    fn bar(&self, side: Side, ground: Shade, radius: f32) -> Option<Bar> {
        let (pixel, start) = (self.paper.pixel, self.clear[side.index()].min(radius));
        let ink = |outward, aside| contrast(self.shade(side, outward, aside), ground);
        let peak = greatest(self.asides().map(|aside| ink(start, aside)));
        let is_line = |&aside: &f32| ink(start, aside) > (0.5 * peak).max(self.paper.least_ink);
        let (first, last) = (self.asides().find(is_line)?, self.asides().rfind(is_line)?);
        let (middle, half) = (first.midpoint(last), (last - first) / 2.0 + 0.4 * pixel);
        let stops = |&outward: &f32| ink(outward, middle) < 0.45 * peak;
        let end = spaced(start, -half, 40).find(stops).unwrap_or(-half);
        Some(Bar {
            normal: self.normal(side),
            middle,
            half: half + 0.9 * pixel + 0.008,
            end: end
                - if end > 0.1 {
                    0.4 * pixel
                } else {
                    pixel + 0.008
                },
            shade: self.shade(side, start, middle),
        })
    }
}

/// Where a drawn line may hide part of a clue.
struct Bar {
    normal: Point,
    middle: f32,
    half: f32,
    end: f32,
    shade: Shade,
}

impl Bar {
    fn covers(&self, point: Point) -> bool {
        point.dot(self.normal) > self.end
            && (point.dot(self.normal.turned()) - self.middle).abs() < self.half
    }

    /// Whether `shade` is further from the ground than any mix with this line, and so is a clue's own.
    fn is_unlike(&self, shade: Shade, ground: Shade) -> bool {
        let depth = |shade: Shade| (shade.luma() - ground.luma()).abs();
        depth(shade) > 1.2 * depth(self.shade) + 15.0
    }
}
