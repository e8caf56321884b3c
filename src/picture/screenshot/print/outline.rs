//! What the heavy lines of a printed grid mean: gaps that warp, a side that is cut off, and mere guides.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::cell::Paper;
use crate::picture::screenshot::PictureError;
use crate::picture::screenshot::grid::Stroke;
use crate::picture::screenshot::lattice::Site;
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
        inks.sum::<f32>() > 1.8 * grid.usual_mass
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
        terrain
            .rim
            .iter()
            .all(|(end, &stroke)| end.1 != side || stroke == Stroke::Thick)
    };
    let bare = terrain.rim.keys().find(|end| !is_outlined(end.1));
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

/// A box round one cell may be a cursor. It is taken for one if it is coloured, and for a hole if it is like the outline.
pub(super) fn check_boxes(terrain: &Terrain) -> Result<(), PictureError> {
    let grid = terrain.grid;
    let sides = terrain
        .cells
        .iter()
        .cartesian_product(grid.lattice.tiling.forward_sides());
    let is_a_cursor = |&((&site, &cell), side): &((&Site, &Cell), Side)| {
        !terrain.rim.contains_key(&(cell, side))
            && grid.is_heavy(grid.line(site, side))
            && grid.is_coloured(site, side)
    };
    let coloured = sides
        .filter(is_a_cursor)
        .nth(grid.sides().count())
        .map(|((_, &cell), _)| cell);
    let thick = terrain
        .rim
        .values()
        .filter(|&&stroke| stroke == Stroke::Thick)
        .count();
    let hole = terrain
        .builder
        .holes
        .iter()
        .exactly_one()
        .ok()
        .filter(|_| thick <= grid.sides().count());
    coloured
        .or(hole.copied())
        .map_or(Ok(()), |cell| Err(PictureError::Boxed(cell)))
}

/// Some grids have a thick line every few cells. One that goes right across, and parts a pair, is no wall.
pub(super) fn drop_guide_lines(terrain: &mut Terrain) {
    let builder = &mut terrain.builder;
    let lines: [fn(&Cell) -> u32; 2] = [|cell| cell.row, |cell| cell.column];
    let mut guides = Vec::new();
    let mut parts_a_pair = false;
    for (line, length) in lines.into_iter().zip([builder.width, builder.height]) {
        let mut by_line: BTreeMap<u32, Vec<[Cell; 2]>> = BTreeMap::new();
        for wall in builder
            .walls
            .iter()
            .filter(|wall| line(&wall[0]) != line(&wall[1]))
        {
            by_line.entry(line(&wall[0])).or_default().push(*wall);
        }
        for (before, walls) in by_line
            .into_iter()
            .filter(|(_, walls)| 4 * walls.len() > 3 * length as usize)
        {
            let is_parted =
                |[one, other]: [Cell; 2]| (line(&one) <= before) != (line(&other) <= before);
            parts_a_pair |= walls.len() == length as usize
                && builder.pairs.iter().any(|pair| is_parted(pair.1));
            guides.extend(walls);
        }
    }
    if parts_a_pair && guides.len() == builder.walls.len() && builder.warps.is_empty() {
        builder.walls.clear();
    }
}
