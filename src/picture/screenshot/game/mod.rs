//! Reads discs on a dark ground: the game's screens, and flowsat's own dark pictures. Discs give a
//! lattice, and their colours give the pairs. Every threshold is relative to the picture's own discs and lines.
//!
//! Where the picture leaves doubt about the pairs, all readings are given, for a solver to choose from.

mod discs;
mod features;
mod fitting;
mod pairing;

use itertools::Itertools;

use super::grid::{Grid, Style};
use super::lattice::{Lattice, Site};
use super::raster::{Raster, Shade};
use super::terrain::Terrain;
use super::{PictureError, Sighting};
use crate::budget::Budget;
use crate::puzzle::Cell;
pub(super) use discs::Disc;
use features::Features;

/// Two round things lie on some lattice, and a few lines may turn up about them.
const LEAST_CELLS: usize = 6;

pub(super) fn read(raster: &Raster, budget: &Budget) -> Result<Sighting, PictureError> {
    let mut refusal = PictureError::NoBoard;
    // Only the first board counts. A later one could be that of a thumbnail of another level.
    for search in discs::Search::plan(raster) {
        budget.check()?;
        let discs = search.run(raster, budget)?;
        let lattice = Lattice::under(&discs, raster);
        match lattice
            .map(|(lattice, radius, discs)| read_on(raster, lattice, radius, &discs, budget))
        {
            None | Some(Err(PictureError::NoBoard)) if pairing::are_pairs(&discs) => {
                refusal = PictureError::NotAGrid
            }
            None | Some(Err(PictureError::NoBoard)) => {}
            Some(settled) => return settled,
        }
    }
    Err(refusal)
}

/// The discs that were `found` need not be all of the board's, nor all be on it.
fn read_on(
    raster: &Raster,
    lattice: Lattice,
    radius: f32,
    found: &[Disc],
    budget: &Budget,
) -> Result<Sighting, PictureError> {
    let held = found.iter().filter(|disc| lattice.holds(disc.center));
    let seeds = held.map(|disc| lattice.site_at(disc.center)).collect_vec();
    let mut grid = Grid::new(raster, lattice, Style::Game);
    if raster.has_own_ground() && seeds.iter().all(|&site| grid.has_floor(site)) {
        grid.style = Style::Own;
    }
    let brightest = Disc::brightest(found);
    let features = Features { raster, brightest };
    let is_crossed =
        |lattice: &Lattice, site, side| features.has_pipe(lattice, site, side, &[0.42, 0.58]);
    let sites = grid.board_around(&seeds, &is_crossed, budget)?;
    if grid.style == Style::Game && sites.len() < LEAST_CELLS {
        return Err(PictureError::NoBoard);
    }
    let is_outside = |disc: &Disc| {
        !grid.lattice.holds(disc.center) || !sites.contains(&grid.lattice.site_at(disc.center))
    };
    let outside = found.iter().copied().filter(is_outside).collect_vec();
    // Round buttons may be of the same size, but have no grid, and are no pairs of colours.
    if sites.len() < 2 * found.len()
        && 3 * outside.len() >= found.len()
        && pairing::are_pairs(found)
    {
        return Err(PictureError::NotAGrid);
    } else if Lattice::under(&outside, raster).is_some() {
        return Err(PictureError::Several);
    }
    let cells = grid.number(&sites).ok_or(PictureError::NoBoard)?;
    let (mut terrain, lattice) = (Terrain::of(&grid, &cells)?, grid.lattice);
    let mut discs = Vec::new();
    for &cell in &cells {
        let center = lattice.center(lattice.site_of(cell));
        if let Some(shade) = Disc::shade_at(raster, center, radius, brightest) {
            discs.push((cell, shade));
        } else if features.has_bridge(&grid, cell) {
            terrain.builder.bridges.push(cell);
        }
    }
    terrain.builder.warps = features::warps(&terrain)?;
    if grid.style == Style::Game {
        terrain.check_rim(0.6)?;
    }
    let (readings, doubt) = pairing::readings(&terrain, &discs, brightest, budget)?;
    let has_a_label = |&(cell, shade): &(Cell, Shade)| {
        let rings = [0.1, 0.25, 0.4]
            .map(|share| lattice.center(lattice.site_of(cell)).ring(share * radius));
        rings
            .iter()
            .flatten()
            .any(|&point| raster.at(point).distance(shade) > 0.25 * brightest)
    };
    let is_at_an_end = |&site: &Site| {
        let depth = lattice.center(site).y;
        depth.min(raster.height as f32 - depth) < 0.6 * lattice.pitch()
    };
    Ok(Sighting {
        readings,
        doubt,
        drawn: terrain.drawn(|site, side| features.has_pipe(&lattice, site, side, &[0.42]))?,
        rules: raster.rules,
        may_be_cropped: terrain.cells.keys().any(is_at_an_end),
        is_cropped_unevenly: terrain.is_cropped_unevenly(),
        is_numberlink: false,
        may_be_print: grid.style == Style::Game
            && discs.iter().all(has_a_label)
            && !pairing::are_the_games(&discs, brightest),
        style: grid.style,
        lattice,
    })
}
