//! The heavy lines inside a printed grid, which may be walls, the rim of a hole, a cursor or mere guides.

use itertools::Itertools;

use crate::picture::screenshot::grid::Stroke;
use crate::picture::screenshot::lines::Line;
use crate::picture::screenshot::terrain::Terrain;
use crate::picture::screenshot::{PictureError, median};
use crate::puzzle::{Cell, Side};

/// How much heavier than the outline a line is if it is surely a wall. flowsat's are 1.8 times.
const WALL: f32 = 1.45;

fn line(terrain: &Terrain, cell: Cell, side: Side) -> Line {
    terrain.grid.line(terrain.grid.lattice.site_of(cell), side)
}

/// The mass of the outline, if there is one.
fn outline(terrain: &Terrain) -> Option<f32> {
    let thick = terrain
        .rim
        .iter()
        .filter(|(_, stroke)| **stroke == Stroke::Thick);
    let masses = thick
        .map(|(&(cell, side), _)| line(terrain, cell, side).mass)
        .collect_vec();
    (masses.len() > terrain.grid.sides().count()).then(|| median(masses))
}

/// Refuses heavy lines whose meaning is in doubt.
pub(super) fn check(terrain: &Terrain) -> Result<(), PictureError> {
    let (grid, partial, outline) = (terrain.grid, terrain.builder.partial()?, outline(terrain));
    let sides = terrain
        .cells
        .values()
        .copied()
        .cartesian_product(grid.sides());
    let inner = sides
        .filter(|end| !terrain.rim.contains_key(end))
        .collect_vec();
    // A coloured box round one cell is a cursor. Other coloured lines may be walls.
    let is_coloured = |&&(cell, side): &&(Cell, Side)| {
        grid.is_heavy(line(terrain, cell, side))
            && grid.is_coloured(grid.lattice.site_of(cell), side)
    };
    let coloured = inner.iter().filter(is_coloured).collect_vec();
    let is_boxed = |&&(cell, _): &&(Cell, Side)| {
        let own = coloured.iter().filter(|end| end.0 == cell).count();
        own >= 2 && 2 * own == coloured.len()
    };
    let coloured = coloured
        .first()
        .filter(|_| !coloured.iter().any(is_boxed))
        .map(|end| end.0);
    // A hole has the board's outline round it. Without one it may be a selection, and in a heavier one a cell that is walled in.
    let is_no_hole = |&hole: &Cell| {
        let around = grid.sides().filter(|&side| {
            partial
                .board()
                .beside(hole, side)
                .is_some_and(|next| terrain.cells.contains_key(&grid.lattice.site_of(next)))
        });
        let masses = around
            .map(|side| line(terrain, hole, side).mass)
            .collect_vec();
        masses.len() >= 2
            && outline.is_none_or(|outline| masses.iter().all(|&mass| mass > WALL * outline))
    };
    // Where most lines are walls, those have been taken for the grid.
    let is_finer = |&&(cell, side): &&(Cell, Side)| {
        let line = line(terrain, cell, side);
        grid.usual_width > (0.05 * grid.lattice.pitch()).max(2.5)
            && line.is_clean
            && (0.05..0.3).contains(&(line.mass / grid.usual_mass))
            && line.mean.width < 0.6 * grid.usual_width
    };
    let doubt = coloured
        .or_else(|| terrain.builder.holes.iter().copied().find(is_no_hole))
        .or_else(|| inner.iter().find(is_finer).map(|end| end.0));
    doubt.map_or(Ok(()), |cell| Err(PictureError::HeavyLines(cell)))
}

/// Some grids have a thick line every few cells. Those go right across, part a pair, and are no heavier than the outline.
pub(super) fn are_guides(terrain: &Terrain) -> bool {
    let builder = &terrain.builder;
    // Whether it is between two rows, and the number of the line before it.
    let place = |[one, other]: [Cell; 2]| {
        if one.row == other.row {
            (false, one.column)
        } else {
            (true, one.row)
        }
    };
    let by_place = builder.walls.iter().copied().counts_by(place);
    let goes_across = |(&(is_level, _), &count): (&(bool, u32), &usize)| {
        count as u32
            == if is_level {
                builder.width
            } else {
                builder.height
            }
    };
    let parts_a_pair = |&(is_level, before): &(bool, u32)| {
        let is_before = |cell: Cell| before >= if is_level { cell.row } else { cell.column };
        builder
            .pairs
            .iter()
            .any(|&(_, [one, other])| is_before(one) != is_before(other))
    };
    let mass = |&wall: &[Cell; 2]| line(terrain, wall[0], Side(place(wall).0.into())).mass;
    builder.warps.is_empty()
        && by_place.iter().all(goes_across)
        && by_place.keys().any(parts_a_pair)
        && outline(terrain)
            .is_none_or(|outline| median(builder.walls.iter().map(mass)) < WALL * outline)
}
