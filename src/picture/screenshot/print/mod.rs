//! Reads a printed puzzle: a grid of solid or dashed lines, with clues that stand bare or in circles.
//!
//! Such a puzzle need not cover its board, so no solver can vouch for a reading. Whatever is in doubt is refused.

mod alphabet;
mod cell;
mod contents;
mod fitting;
mod grids;
mod junctions;
mod labels;
mod outline;
mod pairing;
mod patch;
mod walls;

use super::raster::Raster;
use super::terrain::Terrain;
use super::{PictureError, Sighting};
use crate::budget::Budget;
use crate::sorting::InOrder;
use cell::Paper;
use contents::Contents;
use grids::Found;

/// The share of the largest grid's area from which another one is no mere thumbnail or keypad.
const RIVAL: f32 = 0.4;

pub(super) fn read(
    raster: &Raster,
    may_be_dark: bool,
    budget: &Budget,
) -> Result<Sighting, PictureError> {
    let grids = grids::find(raster, may_be_dark, budget)?;
    let (mut outcomes, mut least, mut refusal) = (Vec::new(), 0.0, PictureError::NoBoard);
    for found in grids.in_order_by(|one, other| other.area().total_cmp(&one.area())) {
        let area = found.area();
        match (area >= least).then(|| read_on(found, budget)) {
            None => break,
            Some(Err(PictureError::NoClues)) => refusal = PictureError::NoClues,
            Some(Err(limit @ PictureError::Limit(_))) => return Err(limit),
            Some(outcome) => {
                least = least.max(RIVAL * area);
                outcomes.push(outcome);
            }
        }
    }
    // A page that is cut to one puzzle may show part of the next.
    let is_whole = |outcome: &&Result<_, _>| !matches!(outcome, Err(PictureError::CutOff(_)));
    if outcomes.iter().filter(is_whole).count() > 1 {
        return Err(PictureError::Several);
    }
    outcomes.into_iter().next().unwrap_or(Err(refusal))
}

fn read_on(
    Found {
        mut grid, sites, ..
    }: Found,
    budget: &Budget,
) -> Result<Sighting, PictureError> {
    let cells = grid.number(&sites).ok_or(PictureError::NoBoard)?;
    let mut terrain = Terrain::of(&grid, &cells)?;
    let paper = Paper::under(&terrain);
    terrain.builder.warps = outline::warps(&terrain, &paper)?;
    let contents = Contents::of(&terrain, &paper, budget);
    // A table or a keypad has no need to be whole.
    if !matches!(contents, Err(PictureError::NoClues)) {
        terrain.check_rim(0.3)?;
        outline::check(&terrain, &paper)?;
    }
    let contents = contents?;
    walls::check(&terrain)?;
    let leaves = |site, side| contents.exits.contains(&(site, side));
    let pairs = pairing::pairs(&contents.clues, &terrain.drawn(leaves)?, budget)?;
    let (labels, note) = labels::of(&pairs, budget)?;
    let builder = &mut terrain.builder;
    builder.pairs = labels
        .into_iter()
        .zip(pairs.iter().map(|pair| pair.ends))
        .collect();
    builder.bridges = contents.bridges;
    builder.holes.extend(&contents.blocked);
    builder
        .walls
        .retain(|wall| !wall.iter().any(|cell| contents.blocked.contains(cell)));
    let has_guides = walls::are_guides(&terrain);
    terrain.builder.walls.retain(|_| !has_guides);
    let mut board = terrain.builder.build()?;
    board.add_notes(note);
    board.add_notes(has_guides.then(|| {
        "the heavy lines that go right across the grid are taken for guides, and not for walls"
            .to_owned()
    }));
    Ok(Sighting {
        readings: vec![board],
        doubt: None,
        drawn: terrain.drawn(leaves)?,
        rules: grid.raster.rules,
        may_be_cropped: false,
        is_cropped_unevenly: terrain.is_cropped_unevenly(),
        is_numberlink: !contents.has_discs,
        may_be_print: false,
        style: grid.style,
        lattice: grid.lattice,
    })
}
