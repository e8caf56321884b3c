//! The holes, walls and warps of a board whose cells are known, and whether all of it shows.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::grid::{Grid, HEAVIEST_USUAL, Stroke, Style};
use super::lattice::Site;
use super::{PictureError, spaced};
use crate::puzzle::{BoardBuilder, Cell, Side, Tiling, Warp};
use crate::sorting::InOrder;

/// A line's weight over that of a usual one, from which it is an outline if it is on the rim. The game has one of middling weight.
const OUTLINE: f32 = 1.6;

pub(super) struct Terrain<'a> {
    pub grid: &'a Grid<'a>,
    /// It has no pairs yet.
    pub builder: BoardBuilder,
    pub cells: BTreeMap<Site, Cell>,
    /// The sides that have no cell beyond them.
    pub rim: BTreeMap<(Cell, Side), Stroke>,
}

impl<'a> Terrain<'a> {
    /// With its holes and walls.
    pub fn of(grid: &'a Grid, cells: &BTreeSet<Cell>) -> Result<Self, PictureError> {
        let lattice = &grid.lattice;
        let extent = |line: fn(&Cell) -> u32| {
            let lines = cells.iter().map(line).in_order().dedup().collect_vec();
            // Two boards side by side may happen to share a lattice.
            let is_whole = lines
                .last()
                .is_some_and(|&last| last as usize + 1 == lines.len());
            is_whole
                .then_some(lines.len() as u32)
                .ok_or(PictureError::Several)
        };
        let (width, height) = (extent(|cell| cell.column)?, extent(|cell| cell.row)?);
        let mut builder = BoardBuilder::new(width, height).tiling(lattice.tiling);
        let all = builder.partial()?.board().cells();
        builder.holes = all.filter(|cell| !cells.contains(cell)).collect();
        let cells: BTreeMap<Site, Cell> = cells
            .iter()
            .map(|&cell| (lattice.site_of(cell), cell))
            .collect();
        // A hexagon's sides are so short that the wings of a bridge can pass for the ends of a wall.
        let is_whole = |site, side| {
            lattice.tiling == Tiling::Square
                || grid.line_at(site, side, &[-0.05, 0.05]).mass > 2.0 * grid.usual_mass
        };
        let mut rim = BTreeMap::new();
        for ((&site, &cell), side) in cells.iter().cartesian_product(grid.sides()) {
            match (
                cells.get(&lattice.beside(site, side)),
                grid.stroke(site, side),
            ) {
                (Some(&next), Stroke::Thick) if cell < next && is_whole(site, side) => {
                    builder.walls.push([cell, next])
                }
                (Some(_), _) => {}
                (None, stroke) => {
                    let is_outline = grid.style == Style::Game
                        && grid.line(site, side).weight > OUTLINE * grid.usual_weight;
                    rim.insert(
                        (cell, side),
                        if is_outline { Stroke::Thick } else { stroke },
                    );
                }
            }
        }
        Ok(Self {
            grid,
            builder,
            cells,
            rim,
        })
    }

    /// Each warp that the board could have, with the sides of the rim that it would join.
    pub fn crossings(&self) -> Vec<(Warp, [(Cell, Side); 2])> {
        let tiling = self.builder.tiling;
        let with_ends = |warp| {
            let [first, last] = self.builder.ends_of(warp);
            let exit = match warp {
                Warp::Row(_) => tiling.east(last.column),
                Warp::Column(_) => tiling.opposite(tiling.north()),
            };
            (warp, [(first, tiling.opposite(exit)), (last, exit)])
        };
        let all = self.builder.possible_warps().into_iter().map(with_ends);
        all.filter(|(_, ends)| ends.iter().all(|end| self.rim.contains_key(end)))
            .collect()
    }

    /// The sides through which the board warps.
    fn mouths(&self) -> Vec<(Cell, Side)> {
        let warps = self
            .crossings()
            .into_iter()
            .filter(|(warp, _)| self.builder.warps.contains(warp));
        warps.flat_map(|(_, ends)| ends).collect()
    }

    /// The edges on both of whose ends a line `leaves` its cell.
    pub fn drawn(
        &self,
        leaves: impl Fn(Site, Side) -> bool,
    ) -> Result<Vec<[Cell; 2]>, PictureError> {
        let (partial, lattice) = (self.builder.partial()?, &self.grid.lattice);
        let sides = self
            .cells
            .iter()
            .cartesian_product(lattice.tiling.forward_sides());
        let edges = sides.filter_map(|((&site, &cell), side)| {
            let next = partial.board().step(cell, side)?;
            (leaves(site, side) && leaves(lattice.site_of(next), lattice.tiling.opposite(side)))
                .then_some([cell, next])
        });
        Ok(edges.collect())
    }

    /// Whether the line that meets this side of the rim at its clockwise end goes on for this `reach` in cells, with
    /// at most so many times the usual mass. Text is in line here and there, but is no even line from the corner on.
    pub fn runs_on(&self, (cell, side): (Cell, Side), reach: f32, heaviest: f32) -> bool {
        let (grid, lattice) = (self.grid, &self.grid.lattice);
        let site = lattice.site_of(cell);
        let shown = grid.raster.depth_of(lattice.point(site, side, 0.5, 0.5)) / lattice.pitch();
        let (from, to) = (
            (2.0 / lattice.pitch()).max(0.05),
            reach.min(shown - 0.5 / lattice.pitch()),
        );
        let is_a_line = |(from, to): (f32, f32)| {
            let places =
                spaced(-0.5 - from, -0.5 - to, if reach > 0.3 { 12 } else { 6 }).collect_vec();
            let line = grid.line_at(site, lattice.tiling.rotated(side, 1), &places);
            grid.is_in_place(line, heaviest)
        };
        // Dots may be far apart, so they are sought over a long reach as a whole.
        let is_dotted = || {
            let within = grid.line(site, lattice.tiling.rotated(side, 1));
            grid.is_print()
                && within.mass < 0.3 * within.mean.mass
                && reach > 0.3
                && is_a_line((from, to))
        };
        lattice.tiling == Tiling::Square
            && from < to
            && (spaced(from, to, 3).tuple_windows().all(is_a_line) || is_dotted())
    }

    /// Whether the picture ends at a side that has no outline, though it leaves a margin at the opposite one.
    /// A cut along a line leaves no other trace.
    pub fn is_cropped_unevenly(&self) -> bool {
        let (raster, lattice) = (self.grid.raster, &self.grid.lattice);
        let rim = |side| self.rim.iter().filter(move |(end, _)| end.1 == side);
        let margin = |side| {
            let beyond = rim(side).map(|(end, _)| lattice.beside(lattice.site_of(end.0), side));
            let depths = beyond.map(|site| raster.depth_of(lattice.center(site)));
            depths.fold(f32::MIN, f32::max) / lattice.pitch() + 0.5
        };
        lattice.tiling == Tiling::Square
            && self.grid.sides().any(|side| {
                margin(side) < 0.03
                    && margin(lattice.tiling.opposite(side)) > 0.2
                    && rim(side).all(|(_, &stroke)| stroke != Stroke::Thick)
            })
    }

    /// A board that is no plain block has a thick outline, and no board's lines run on past its end, but at a warp.
    /// It is refused if they do along this `share` of a side.
    pub fn check_rim(&self, share: f32) -> Result<(), PictureError> {
        let (builder, partial, mouths) = (&self.builder, self.builder.partial()?, self.mouths());
        // Hexagons whose first column is the higher leave holes in the first and last rows.
        let is_stagger = |hole: Cell| {
            let is_odd = hole.column % 2 == 1;
            builder.tiling == Tiling::Hex && hole.row == if is_odd { 0 } else { builder.height - 1 }
        };
        let bare = self
            .rim
            .iter()
            .filter(|(end, stroke)| **stroke != Stroke::Thick && !mouths.contains(end));
        let bare = bare.map(|(&end, _)| end).collect_vec();
        let is_at_a_hole = |&(cell, side): &(Cell, Side)| {
            partial
                .board()
                .beside(cell, side)
                .is_some_and(|hole| !is_stagger(hole))
        };
        let overrun = |side, reach: f32, share: f32| {
            let running = bare
                .iter()
                .filter(|&&end| end.1 == side && self.runs_on(end, reach, HEAVIEST_USUAL));
            let (running, all) = (
                running.collect_vec(),
                self.rim.keys().filter(|end| end.1 == side),
            );
            (running.len() > 1 && running.len() as f32 > share * all.count() as f32)
                .then(|| *running[0])
        };
        // Stubs on one side are what a banner leaves. On more, they are the ticks of a plot.
        let stubs = || {
            self.grid
                .sides()
                .filter_map(|side| overrun(side, 0.14, 0.7))
                .exactly_one()
                .ok()
        };
        // Hexagons have no lines that could run on, but their outline must not stop short.
        let is_part_bare = builder.tiling == Tiling::Hex
            && (self.rim.len()..3 * self.rim.len()).contains(&(4 * bare.len()));
        let cut_off = bare
            .iter()
            .copied()
            .find(|end| is_part_bare || is_at_a_hole(end))
            .or_else(|| self.grid.is_print().then(stubs)?);
        let is_overrun = |side| {
            overrun(side, 0.28, share)
                .or_else(|| overrun(side, 0.4, 0.7).filter(|_| self.grid.is_print()))
        };
        match cut_off.or_else(|| self.grid.sides().find_map(is_overrun)) {
            Some((cell, _)) => Err(PictureError::CutOff(cell)),
            None => Ok(()),
        }
    }
}
