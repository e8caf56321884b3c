//! The outline of a printed grid: gaps that warp, and a side that is cut off.

use itertools::iproduct;

use super::cell::Paper;
use crate::picture::screenshot::PictureError;
use crate::picture::screenshot::grid::{HEAVIEST_USUAL, Stroke};
use crate::picture::screenshot::terrain::Terrain;
use crate::puzzle::{Cell, Side, Warp};

/// A warp has an arrow at both ends, or a gap in the outline if the arrows are cut away.
pub(super) fn warps(terrain: &Terrain, paper: &Paper) -> Result<Vec<Warp>, PictureError> {
    let (grid, crossings) = (terrain.grid, terrain.crossings());
    let is_thick = |end: &(Cell, Side)| terrain.rim[end] == Stroke::Thick;
    let has_outline = crossings
        .iter()
        .filter(|(_, ends)| ends.iter().all(is_thick))
        .count()
        >= 2;
    let has_arrow = |end: &(Cell, Side)| !is_thick(end) && paper.has_arrow(end.0, end.1);
    let is_gap = |&(cell, side): &(Cell, Side)| {
        let site = grid.lattice.site_of(cell);
        let ridge = grid.line(site, side).mean;
        has_outline
            && grid.is_usual(site, side)
            && !ridge.is_a_step
            && ridge.mass < 1.5 * grid.usual_mass
    };
    let is_open = |end: &(Cell, Side)| has_arrow(end) || is_gap(end);
    let is_lopsided =
        |ends: &[(Cell, Side); 2]| ends.iter().any(has_arrow) && ends.iter().any(is_thick);
    if let Some((_, ends)) = crossings.iter().find(|(_, ends)| is_lopsided(ends)) {
        return Err(PictureError::HalfWarp(ends[0].0));
    }
    // With a gap on every line, it is rather that the outline has only two sides.
    let has_arrows = |ends: &[(Cell, Side); 2]| ends.iter().all(has_arrow);
    let is_framed = |side: Side| terrain.rim.keys().any(|end| end.1 == side && is_thick(end));
    let is_a_warp = |ends: &[(Cell, Side); 2]| {
        has_arrows(ends) || ends.iter().all(|end| is_open(end) && is_framed(end.1))
    };
    Ok(crossings
        .iter()
        .filter(|(_, ends)| is_a_warp(ends))
        .map(|crossing| crossing.0)
        .collect())
}

/// A picture that is cut along a line shows no line that runs on. But a board has an outline on all sides or none.
pub(super) fn check(terrain: &Terrain, paper: &Paper) -> Result<(), PictureError> {
    let grid = terrain.grid;
    // The border may take the paper beyond an outline, and with it the means to measure it as a line.
    let is_outline = |&(cell, side): &(Cell, Side)| {
        let (site, pixel) = (grid.lattice.site_of(cell), 1.0 / grid.lattice.pitch());
        let across = (-5..=5).map(|step| {
            grid.lattice
                .point(site, side, 0.5 + step as f32 * pixel, 0.3)
        });
        let inks = across
            .filter_map(|point| grid.raster.get(point))
            .map(|shade| (shade.luma() - paper.shade.luma()).abs());
        // A dark banner goes on where an outline would end.
        let is_dark = |(outward, aside)| {
            let shade = grid
                .raster
                .get(grid.lattice.point(site, side, outward, aside));
            shade.is_some_and(|shade| (shade.luma() - paper.shade.luma()).abs() > 60.0)
        };
        inks.sum::<f32>() > 1.8 * grid.usual_mass
            && !iproduct!([0.68, 0.8], [-0.3, 0.0, 0.3]).all(is_dark)
    };
    let is_outlined = |side: Side| {
        let (heavy, light): (Vec<(Cell, Side)>, Vec<_>) = terrain
            .rim
            .keys()
            .filter(|end| end.1 == side)
            .partition(|end| is_outline(end));
        heavy.len() > light.len()
    };
    let is_thick = |side: Side| {
        let mut ends = terrain.rim.keys().filter(|end| end.1 == side);
        ends.all(|end| {
            grid.line(grid.lattice.site_of(end.0), side).mass > HEAVIEST_USUAL * grid.usual_mass
        })
    };
    let bare = terrain
        .rim
        .keys()
        .find(|end| !is_thick(end.1) && !is_outlined(end.1));
    match bare {
        Some(&(cell, _))
            if terrain.builder.warps.is_empty()
                && grid.sides().filter(|&side| is_thick(side)).count() >= 2 =>
        {
            Err(PictureError::CutOff(cell))
        }
        _ => Ok(()),
    }
}
