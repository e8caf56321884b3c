//! Which sites of a lattice are the board.
//!
//! It is what can be reached from some seeds without crossing a thick line, inside a frame.
//! The frame takes in a further row only if most of what can be reached of that row is cells, so
//! a title, a button or a band of colour that happens to look like one cell adds nothing.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::PictureError;
use super::grid::{Grid, Stroke, Style};
use super::lattice::{Lattice, Site, column_step};
use crate::budget::Budget;
use crate::puzzle::Side;

impl Grid<'_> {
    /// The board round the `seeds`. A side that `is_crossed` by a pipe needs no line.
    pub fn board_around(
        &mut self,
        seeds: &[Site],
        is_crossed: &dyn Fn(&Lattice, Site, Side) -> bool,
        budget: &Budget,
    ) -> Result<BTreeSet<Site>, PictureError> {
        let mut sites = BTreeSet::new();
        // Seeds that are close together give the pitch only roughly, and the lines that they lead to mend it.
        for _ in 0..4 {
            self.calibrate(seeds)?;
            let survey = Survey {
                grid: self,
                is_crossed,
            };
            sites = survey.flood(seeds, budget)?;
            if !self.fit_to_lines(&sites) {
                break;
            }
        }
        Ok(sites)
    }
}

struct Survey<'a> {
    grid: &'a Grid<'a>,
    is_crossed: &'a dyn Fn(&Lattice, Site, Side) -> bool,
}

impl Survey<'_> {
    /// How many sides of `site` but one are no plainer than `stroke`.
    fn count(&self, site: Site, spared: Option<Side>, stroke: Stroke) -> usize {
        let is_weak = |&side: &Side| {
            Some(side) != spared
                && self.grid.stroke(site, side) <= stroke
                && !(self.is_crossed)(&self.grid.lattice, site, side)
        };
        self.grid.sides().filter(is_weak).count()
    }

    /// Enough for a site inside the frame.
    fn may_be_a_cell(&self, site: Site) -> bool {
        let Grid {
            raster,
            lattice,
            style,
            ..
        } = self.grid;
        raster.depth_of(lattice.center(site)) > 0.38 * lattice.pitch()
            && match style {
                Style::Own => self.grid.has_floor(site),
                Style::Game => self.count(site, None, Stroke::None) <= 2,
                Style::Print(_) => self.count(site, None, Stroke::None) <= 1,
            }
    }

    /// Enough for a site outside the frame, which is reached over its side `entry`.
    fn is_a_cell(&self, site: Site, entry: Side) -> bool {
        self.may_be_a_cell(site)
            && match self.grid.style {
                Style::Own => true,
                Style::Game => self.count(site, Some(entry), Stroke::Faint) <= 1,
                Style::Print(_) => self.odd_sides(site, Some(entry)) <= 1,
            }
    }

    /// Enough for a site by itself. A round button has no lines about it, and a hole has no thin one.
    fn is_a_seed(&self, site: Site) -> bool {
        self.may_be_a_cell(site)
            && match self.grid.style {
                Style::Own => true,
                Style::Game => {
                    let faint = self.count(site, None, Stroke::Faint);
                    faint <= 2 || (faint == 3 && self.count(site, None, Stroke::None) == 0)
                }
                Style::Print(_) => {
                    self.odd_sides(site, None) == 0 && self.count(site, None, Stroke::Thin) > 0
                }
            }
    }

    /// How many sides of `site` but one are odd.
    fn odd_sides(&self, site: Site, spared: Option<Side>) -> usize {
        let is_odd = |&side: &Side| Some(side) != spared && self.grid.is_odd(site, side);
        self.grid.sides().filter(is_odd).count()
    }

    /// Where no disc shows what lies behind a thick line, it is looked at.
    fn leads_on(&self, site: Site, side: Side) -> bool {
        let (grid, next) = (self.grid, self.grid.lattice.beside(site, side));
        // A button may pass for one cell.
        let is_joined =
            |side| grid.is_usual(next, side) && self.is_a_seed(grid.lattice.beside(next, side));
        match grid.style {
            Style::Own => true,
            _ if grid.stroke(site, side) != Stroke::Thick => true,
            Style::Game => false,
            Style::Print(_) => self.is_a_seed(next) && grid.sides().any(is_joined),
        }
    }

    fn flood(&self, seeds: &[Site], budget: &Budget) -> Result<BTreeSet<Site>, PictureError> {
        let (grid, lattice) = (self.grid, &self.grid.lattice);
        // How far out a site is to the east, south, west and north. Hexagons count rows by halves.
        let extents = |Site { column, row }: Site| {
            let depth = 2 * row + (2.0 * column_step(lattice.tiling).y) as i32 * column;
            [column, depth, -column, -depth]
        };
        let mut pending = seeds
            .iter()
            .copied()
            .filter(|&site| self.is_a_seed(site))
            .collect_vec();
        // A cell's worth of lines may turn up in a text, but not in the middle of a grid's corners.
        if grid.is_print() {
            let among = |site: &Site| {
                grid.sides()
                    .filter(|&side| pending.binary_search(&lattice.beside(*site, side)).is_ok())
                    .count()
            };
            let most = pending.iter().map(among).max();
            let inmost = pending
                .iter()
                .copied()
                .filter(|site| Some(among(site)) == most)
                .collect_vec();
            pending = inmost.get(inmost.len() / 2).copied().into_iter().collect();
        }
        let widened =
            |frame: [i32; 4], site| std::array::from_fn(|way| frame[way].max(extents(site)[way]));
        let mut frame = pending.iter().copied().fold([i32::MIN; 4], widened);
        let (mut sites, mut beyond) = (BTreeSet::new(), Vec::new());
        while !pending.is_empty() {
            while let Some(site) = pending.pop() {
                budget.check_at(sites.len())?;
                if sites.insert(site) {
                    let steps = grid.sides().filter(|&side| self.leads_on(site, side));
                    beyond.extend(
                        steps.map(|side| {
                            (lattice.beside(site, side), lattice.tiling.opposite(side))
                        }),
                    );
                }
            }
            beyond.retain(|step| !sites.contains(&step.0));
            // The votes wait until all that is inside the frame has been reached.
            if beyond.iter().all(|step| widened(frame, step.0) != frame) {
                for way in 0..4 {
                    let row = beyond
                        .iter()
                        .filter(|step| extents(step.0)[way] > frame[way]);
                    let (cells, others): (Vec<&(Site, Side)>, Vec<_>) =
                        row.partition(|step| self.is_a_cell(step.0, step.1));
                    if cells.len() >= others.len() || grid.style == Style::Own {
                        frame = cells.iter().map(|step| step.0).fold(frame, widened);
                    }
                }
            }
            let inside = beyond.extract_if(.., |step| widened(frame, step.0) == frame);
            let inside = inside.map(|step| step.0).collect_vec();
            pending.extend(inside.iter().filter(|&&site| self.may_be_a_cell(site)));
            // One that is already there keeps the loop going, for the votes.
            pending.extend(sites.first().filter(|_| !inside.is_empty()));
        }
        Ok(sites)
    }
}
