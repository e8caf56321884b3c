//! Pipes, bridges and warps, as the game and flowsat's dark theme draw them.

use itertools::{Itertools, iproduct};

use crate::picture::screenshot::grid::{Grid, Stroke, Style};
use crate::picture::screenshot::lattice::{Lattice, Site};
use crate::picture::screenshot::raster::{Raster, Shade};
use crate::picture::screenshot::terrain::Terrain;
use crate::picture::screenshot::{PictureError, greatest, spaced};
use crate::puzzle::{Axis, Cell, Side, Tiling, Warp};

/// In cells from the middle of a lane: the edge of a pipe, the game's rails, the top of their hump, and flowsat's rails.
const PIPE: f32 = 0.165;
const RAIL: f32 = 0.19;
const HUMP: f32 = 0.32;
const OWN_RAIL: f32 = 0.262;

pub(super) struct Features<'a> {
    pub raster: &'a Raster,
    /// The value of the brightest disc.
    pub brightest: f32,
}

impl Features<'_> {
    /// Whether a band of one colour runs towards `side` at these distances from the centre.
    pub fn has_pipe(&self, lattice: &Lattice, site: Site, side: Side, outward: &[f32]) -> bool {
        let at = |outward, aside| self.raster.at(lattice.point(site, side, outward, aside));
        let shade = at(outward[0], 0.0);
        let is_alike =
            |(&outward, aside)| at(outward, aside).distance(shade) < 0.25 * self.brightest;
        let stands_out =
            |aside| at(outward[0], aside).value() < shade.value() - 0.12 * self.brightest;
        let clear = if lattice.tiling == Tiling::Hex {
            0.24
        } else {
            0.3
        };
        shade.value() > 0.3 * self.brightest
            && iproduct!(outward, [-0.08, 0.0, 0.08]).all(is_alike)
            && stands_out(-clear)
            && stands_out(clear)
    }

    /// A bridge has a rail on each side of the lane that goes over. The cell holds no disc.
    pub fn has_bridge(&self, grid: &Grid, cell: Cell) -> bool {
        let (lattice, tiling) = (&grid.lattice, grid.lattice.tiling);
        let site = lattice.site_of(cell);
        let lane = |axis| {
            grid.sides()
                .filter(move |&side| tiling.axis(cell.column, side) == Some(axis))
        };
        if grid.style == Style::Own {
            let luma = |side, aside| {
                self.raster
                    .at(lattice.point(site, side, 0.28, aside))
                    .luma()
            };
            let has_rail = |(side, sign): (Side, f32)| {
                let rail =
                    greatest([-0.017, 0.0, 0.017].map(|off| luma(side, sign * (OWN_RAIL + off))));
                // The lane that goes under may be as bright outside it.
                rail > luma(side, sign * 0.34).min(luma(side, sign * 0.2)) + 0.25 * self.brightest
            };
            return iproduct!(lane(Axis::Horizontal), [-1.0, 1.0]).all(has_rail);
        }
        // A hump points up, unless the picture lies on its side.
        let has_hump = |side| {
            let at = |off| {
                self.raster
                    .at(lattice.point(site, side, HUMP + off, 0.0))
                    .value()
            };
            greatest([-0.03, 0.0, 0.03].map(at)) > 0.3 * self.brightest
        };
        let is_a_deck = |(over, under)| {
            lane(under).any(has_hump) && lane(over).all(|side| self.has_rails(lattice, site, side))
        };
        let axes = [
            (Axis::Horizontal, Axis::Vertical),
            (Axis::Vertical, Axis::Horizontal),
        ];
        tiling == Tiling::Square
            && (axes.into_iter().any(is_a_deck)
                || grid
                    .sides()
                    .all(|side| self.has_pipe(lattice, site, side, &[0.42])))
    }

    /// Rails are pale, and hug any pipe between them. So they are told by the paleness that such a pipe leaves unexplained.
    fn has_rails(&self, lattice: &Lattice, site: Site, side: Side) -> bool {
        const FROM: f32 = 0.1;
        const TO: f32 = 0.28;
        let at = |aside| self.raster.smooth(lattice.point(site, side, 0.34, aside));
        let (pipe, ground) = (at(0.0), Shade::median(&[at(-0.33), at(0.33)]));
        let excess = |sign: f32| {
            let mean = spaced(FROM, TO, 13)
                .map(|aside| at(sign * aside).luma())
                .sum::<f32>()
                / 13.0;
            (mean - ground.luma()) * (TO - FROM) - (pipe.luma() - ground.luma()) * (PIPE - FROM)
        };
        // A rail is a twenty-fifth of a cell wide.
        let rail = 0.04 * (0.8 * self.brightest - ground.luma());
        let is_lit = |sign: f32| {
            greatest([-0.02, 0.0, 0.02].map(|off| at(sign * (RAIL + off)).luma()))
                > ground.luma() + 0.15 * self.brightest
        };
        is_lit(-1.0) && is_lit(1.0) && excess(-1.0) + excess(1.0) > 0.9 * rail
    }
}

/// A warp is a gap in a thick outline at both ends of a line. The game also draws dashes that lead off
/// the board, which tell it where no outline is left. flowsat's own pictures always have an outline, unless all of it is gaps.
pub(super) fn warps(terrain: &Terrain) -> Result<Vec<Warp>, PictureError> {
    let (grid, crossings) = (terrain.grid, terrain.crossings());
    let is_shown = |end: &(Cell, Side)| !grid.is_at_the_border(grid.lattice.site_of(end.0), end.1);
    let is_thick = |end: &(Cell, Side)| is_shown(end) && terrain.rim[end] == Stroke::Thick;
    let is_gap = |end: &(Cell, Side)| is_shown(end) && !is_thick(end);
    let gaps = crossings
        .iter()
        .filter(|(_, ends)| ends.iter().all(is_gap))
        .collect_vec();
    let is_lopsided =
        |ends: &&[(Cell, Side); 2]| ends.iter().any(is_gap) && ends.iter().any(is_thick);
    if grid.style == Style::Own
        && let Some(ends) = crossings
            .iter()
            .map(|crossing| &crossing.1)
            .find(is_lopsided)
    {
        return Err(PictureError::HalfWarp(ends[0].0));
    }
    let outlined = crossings
        .iter()
        .filter(|(_, ends)| ends.iter().all(is_thick))
        .count();
    // The lines of a board that is cut off are whole, and go on to the border.
    let leads_off = |&&(cell, side): &&(Cell, Side)| {
        let site = grid.lattice.site_of(cell);
        let has_room = grid
            .raster
            .depth_of(grid.lattice.point(site, side, 1.45, 0.0))
            > 0.0;
        terrain.runs_on((cell, side), 0.28, f32::MAX)
            && (has_room || terrain.rim[&(cell, side)] < Stroke::Thin)
    };
    let ends = gaps.iter().flat_map(|(_, ends)| ends);
    // A tinted cell or a pale frame can swallow part of an outline.
    let is_plain =
        |&(cell, side): &(Cell, Side)| !grid.line(grid.lattice.site_of(cell), side).mean.is_a_step;
    let has_warps = grid.style == Style::Own
        || (outlined >= 2 && gaps.iter().any(|gap| gap.1.iter().any(is_plain)))
        || ends.filter(leads_off).count() > gaps.len();
    Ok(gaps.iter().filter(|_| has_warps).map(|gap| gap.0).collect())
}
