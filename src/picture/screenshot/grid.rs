//! The lines of a lattice in a picture. A thin one parts two cells or ends a plain board. A thick one is a wall, or the outline of a shape.

use std::cell::RefCell;
use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::lattice::{ANY_STRAIN, Lattice, Site};
use super::lines::Line;
use super::raster::{Polarity, Raster, Shade};
use super::{PictureError, median, quantile, spaced};
use crate::format::FLOOR;
use crate::puzzle::{Cell, Side, Tiling};

/// A line's mass over that of a usual one, from which it is there at all, and its weight, from which it is thick.
const PRESENT: f32 = 0.3;
const THICK: f32 = 2.6;

/// A screen draws lines of one width with one pixel here and two there.
pub(super) const HEAVIEST_USUAL: f32 = 2.7;
const THICK_IN_PRINT: f32 = 3.2;

/// How much a tint changes the ground, at least, and the brightest that the game gives a cell.
const TINT: f32 = 25.0;
const BRIGHTEST_TINT: f32 = 90.0;

/// The most cells whose lines are taken as a sample of all.
const MOST_SAMPLED: usize = 40;

/// The weight of a line in flowsat's own dark pictures, for each pixel of a cell's height.
const OWN_WEIGHT: f32 = 2.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Game,
    /// flowsat's dark theme.
    Own,
    Print(Polarity),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stroke {
    None,
    /// Dashes among solid lines, or a place where a line would not show.
    Faint,
    Thin,
    Thick,
}

pub(super) struct Grid<'a> {
    pub raster: &'a Raster,
    pub lattice: Lattice,
    pub style: Style,
    /// By the site on whose forward side each is.
    lines: RefCell<FxHashMap<(Site, Side), Line>>,
    /// Where a side is sampled: towards its ends, which no disc or pipe reaches.
    places: Vec<f32>,
    pub usual_mass: f32,
    pub usual_weight: f32,
    pub usual_width: f32,
    usual_ground: f32,
}

impl<'a> Grid<'a> {
    pub fn new(raster: &'a Raster, lattice: Lattice, style: Style) -> Self {
        let pitch = lattice.pitch();
        let half = match (lattice.tiling, style) {
            (Tiling::Hex, _) => spaced(0.18, 0.22, 3),
            // Dashes may fall anywhere.
            (_, Style::Print(_)) => spaced(0.2, 0.45 - 2.0 / pitch, (0.25 * pitch) as usize + 2),
            _ => spaced(0.25, 0.39, 3),
        };
        Self {
            raster,
            lattice,
            style,
            lines: RefCell::default(),
            places: half.flat_map(|place| [-place, place]).collect(),
            usual_mass: 0.0,
            usual_weight: 0.0,
            usual_width: 0.0,
            usual_ground: 0.0,
        }
    }

    pub fn sides(&self) -> impl Iterator<Item = Side> + Clone + use<> {
        self.lattice.tiling.sides()
    }

    pub fn is_print(&self) -> bool {
        matches!(self.style, Style::Print(_))
    }

    /// Whether this side has a line just like most others.
    pub fn is_usual(&self, site: Site, side: Side) -> bool {
        self.is_in_place(self.line(site, side), HEAVIEST_USUAL)
    }

    /// Whether `line` is where the lattice has one, with no more than this many times the usual mass.
    pub fn is_in_place(&self, line: Line, heaviest: f32) -> bool {
        line.is_clean
            && (0.4..heaviest).contains(&(line.mean.mass / self.usual_mass))
            && line.mean.offset.abs() < 1.0 + 0.02 * self.lattice.pitch()
    }

    /// Whether this side has nothing that a grid would have there. Those in a text are all unlike.
    pub fn is_odd(&self, site: Site, side: Side) -> bool {
        !self.is_usual(site, side)
            && self.stroke(site, side) != Stroke::Thick
            && !self.line(site, side).is_an_edge
    }

    pub fn line_at(&self, site: Site, side: Side, places: &[f32]) -> Line {
        let polarity = match self.style {
            Style::Print(polarity) => polarity,
            _ => Polarity::LightOnDark,
        };
        Line::at(self.raster, polarity, &self.lattice, (site, side), places)
    }

    pub fn line(&self, site: Site, side: Side) -> Line {
        let tiling = self.lattice.tiling;
        if side.0 >= tiling.side_count() / 2 {
            let mut line = self.line(self.lattice.beside(site, side), tiling.opposite(side));
            line.mean.offset *= -1.0;
            return line;
        }
        let mut lines = self.lines.borrow_mut();
        *lines
            .entry((site, side))
            .or_insert_with(|| self.line_at(site, side, &self.places))
    }

    /// In print, dashes are as good as a solid line.
    pub fn mass(&self, line: Line) -> f32 {
        match self.style {
            Style::Print(_) => line.mean.mass * f32::from(line.is_clean),
            _ => line.mass,
        }
    }

    /// In print. The gap between two dark tiles has much contrast too, but is no wider than the others.
    pub fn is_heavy(&self, line: Line) -> bool {
        line.is_clean
            && line.mass >= (THICK_IN_PRINT * self.usual_mass).max(0.5 * line.mean.mass)
            && (line.mean.ground > self.usual_ground - TINT
                || line.mean.width > 1.6 * self.usual_width)
    }

    /// As the cursor of a puzzle site is, and no wall.
    pub fn is_coloured(&self, site: Site, side: Side) -> bool {
        let outward = 0.5 + self.line(site, side).mean.offset / self.lattice.pitch();
        [-0.2, 0.2].into_iter().all(|aside| {
            self.raster
                .smooth(self.lattice.point(site, side, outward, aside))
                .chroma()
                > 45.0
        })
    }

    pub fn stroke(&self, site: Site, side: Side) -> Stroke {
        let line = self.line(site, side);
        let least = PRESENT * self.usual_mass;
        let is_thick = match self.style {
            Style::Print(_) => self.is_heavy(line) && !self.is_coloured(site, side),
            _ => line.weight >= THICK * self.usual_weight && line.mass >= 1.5 * self.usual_weight,
        };
        if is_thick {
            Stroke::Thick
        } else if self.mass(line) >= least && !(line.is_uneven && self.style == Style::Game) {
            Stroke::Thin
        } else if (line.mean.mass >= least && line.is_clean)
            || line.mean.is_a_step
            || (self.style == Style::Game
                && (self.usual_ground + TINT..BRIGHTEST_TINT).contains(&line.mean.ground))
            || self.is_at_the_border(site, side)
        {
            Stroke::Faint
        } else {
            Stroke::None
        }
    }

    /// Whether a line there could be lost in the picture's border.
    pub fn is_at_the_border(&self, site: Site, side: Side) -> bool {
        let depth = self
            .raster
            .depth_of(self.lattice.point(site, side, 0.5, 0.0));
        depth < (0.05 * self.lattice.pitch()).max(1.5)
    }

    /// In flowsat's own dark pictures, cells have a floor of their own colour.
    pub fn has_floor(&self, site: Site) -> bool {
        let aside = self.places[self.places.len() - 1];
        let is_floor = |&side: &Side| {
            let shade = self.raster.at(self.lattice.point(site, side, 0.38, aside));
            shade.distance(Shade::of(FLOOR.channels())) < 12.0
        };
        self.sides().filter(is_floor).count() >= 2
    }

    /// Takes the lines round `sites` for the usual ones.
    pub fn calibrate(&mut self, sites: &[Site]) -> Result<(), PictureError> {
        let sample = sites.iter().step_by(sites.len() / MOST_SAMPLED + 1);
        let sides = sample.cartesian_product(self.sides());
        let mut lines = sides
            .map(|(&site, side)| self.line(site, side))
            .collect_vec();
        if lines.is_empty() {
            return Err(PictureError::NoBoard);
        }
        self.usual_ground = median(lines.iter().map(|line| line.mean.ground));
        // A tinted cell swallows part of its lines.
        let is_plain =
            |line: &Line| !line.mean.is_a_step && line.mean.ground < self.usual_ground + TINT;
        if 4 * lines.iter().filter(|line| is_plain(line)).count() >= lines.len() {
            lines.retain(is_plain);
        }
        self.usual_mass = quantile(lines.iter().map(|&line| self.mass(line)), 0.3);
        self.usual_width = median(lines.iter().map(|line| line.mean.width));
        let present = lines
            .iter()
            .filter(|&&line| self.mass(line) >= self.usual_mass);
        self.usual_weight = match self.style {
            // A small board of flowsat's own may have more outline than lines, but their weight is known.
            Style::Own => OWN_WEIGHT * self.lattice.pitch(),
            _ => quantile(present.map(|line| line.weight), 0.15),
        };
        (self.usual_mass > 1.0 || self.style == Style::Own)
            .then_some(())
            .ok_or(PictureError::NoBoard)
    }

    /// Returns whether the lines of `sites` move the lattice much.
    pub fn fit_to_lines(&mut self, sites: &BTreeSet<Site>) -> bool {
        let lattice = self.lattice;
        let sides = sites
            .iter()
            .cartesian_product(lattice.tiling.forward_sides());
        let residuals = sides.filter_map(|(&site, side)| {
            let (line, outward) = (self.line(site, side), lattice.span(lattice.normal(side)));
            let is_usual = (0.6..1.8).contains(&(self.mass(line) / self.usual_mass));
            (is_usual && !self.is_at_the_border(site, side)).then(|| {
                let middle = lattice.point(site, side, 0.5, 0.0);
                (middle, outward * (1.0 / outward.length()), line.mean.offset)
            })
        });
        let fitted = lattice.adjusted(&residuals.collect_vec(), ANY_STRAIN);
        let leeway = match self.style {
            Style::Print(_) => 0.3,
            _ => (0.025 * lattice.pitch()).max(1.0),
        };
        let moves = |&site: &Site| (fitted.center(site) - lattice.center(site)).length() > leeway;
        let is_sane = (0.8..1.25).contains(&(fitted.pitch() / lattice.pitch()));
        let has_moved = is_sane && sites.iter().any(moves);
        if has_moved {
            (self.lattice, self.lines) = (fitted, RefCell::default());
        }
        has_moved
    }

    /// Moves the lattice's origin to the board's first cell, and gives the cells.
    pub fn number(&mut self, sites: &BTreeSet<Site>) -> Option<BTreeSet<Cell>> {
        let column = sites.first()?.column;
        let moved = |site: Site, row: i32| Site {
            column: site.column - column,
            row: site.row - row,
        };
        let row_of = |&site: &Site| self.lattice.row_of(moved(site, 0));
        let row = sites.iter().map(row_of).min()?;
        let cell =
            |site: &Site| Cell::new((row_of(site) - row) as u32, (site.column - column) as u32);
        let cells = sites.iter().map(cell).collect();
        let lines = self.lines.take().into_iter();
        let lines = lines.map(|((site, side), line)| ((moved(site, row), side), line));
        self.lines = RefCell::new(lines.collect());
        self.lattice.origin = self.lattice.center(Site { column, row });
        Some(cells)
    }
}
