//! Sorts a printed grid's cells into clues, parts of a drawn answer, bridges, black squares and blanks.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::cell::{Paper, View, contrast};
use super::patch::{Patch, SIDE, place, spots};
use crate::budget::{Budget, Undecided};
use crate::picture::screenshot::lattice::Site;
use crate::picture::screenshot::raster::{Point, Shade};
use crate::picture::screenshot::terrain::Terrain;
use crate::picture::screenshot::{PictureError, median};
use crate::puzzle::{Cell, Side};

const MOST_CLUES: usize = 2000;

/// The share of a cell from which the end of a drawn line could hide a whole 1. Two such could hide a pair.
const WIDE_END: f32 = 0.11;

pub(super) struct Clue {
    pub cell: Cell,
    /// Its most ink is 1.
    pub glyph: Patch,
    /// That of its disc, if it has one.
    pub fill: Shade,
}

/// A cell that is no bridge, and has no line right through it.
struct Mark<'a> {
    cell: Cell,
    view: &'a View<'a>,
    /// The sides over which a drawn line comes in.
    arms: Vec<Side>,
    circle: Option<f32>,
}

#[derive(Default)]
pub(super) struct Contents {
    pub clues: Vec<Clue>,
    pub bridges: Vec<Cell>,
    pub blocked: Vec<Cell>,
    /// Where a drawn line may leave a cell.
    pub exits: BTreeSet<(Site, Side)>,
    pub has_discs: bool,
}

impl Contents {
    pub fn of(terrain: &Terrain, paper: &Paper, budget: &Budget) -> Result<Self, PictureError> {
        let (grid, lattice) = (terrain.grid, &terrain.grid.lattice);
        let views: BTreeMap<Site, View> = terrain
            .cells
            .keys()
            .map(|&site| (site, paper.view(site)))
            .collect();
        let mut contents = Self::default();
        let marks = contents.take_lines(terrain, paper, &views, budget)?;
        let smudge = contents.take_clues(marks, paper, budget)?;
        // What has an outline all round it is a hole only if it is blank.
        let hides_a_clue = |&hole: &Cell| {
            let site = lattice.site_of(hole);
            let is_enclosed = grid.sides().all(|side| {
                views.contains_key(&lattice.beside(site, side))
                    || grid.line(site, side).mass > grid.usual_mass
            });
            is_enclosed && is_inked(&paper.view(site), paper, &[])
        };
        let smudge = smudge.or_else(|| terrain.builder.holes.iter().copied().find(hides_a_clue));
        contents.part_clues(terrain);
        match smudge.or_else(|| contents.speck()) {
            // A text or a table has something in nearly every cell.
            _ if !(1..=MOST_CLUES.min(8 + views.len() * 2 / 3)).contains(&contents.clues.len()) => {
                Err(PictureError::NoClues)
            }
            Some(cell) => Err(PictureError::Smudge(cell)),
            None => Ok(contents),
        }
    }

    /// Takes the bridges and the cells that a line runs through, and gives the rest.
    fn take_lines<'a>(
        &mut self,
        terrain: &Terrain,
        paper: &Paper,
        views: &'a BTreeMap<Site, View>,
        budget: &Budget,
    ) -> Result<Vec<Mark<'a>>, Undecided> {
        let (grid, lattice) = (terrain.grid, &terrain.grid.lattice);
        let mut marked = Vec::new();
        for (&site, view) in views {
            budget.check()?;
            let cell = terrain.cells[&site];
            // A wide clue may touch its line too, but nothing goes on beyond it.
            let touched = grid
                .sides()
                .filter(|&side| view.is_crossed(side))
                .collect_vec();
            let goes_on = |&side: &Side| match views.get(&lattice.beside(site, side)) {
                // A cross on the line goes no way in on either side.
                Some(next) => {
                    let back = lattice.tiling.opposite(side);
                    next.is_crossed(back)
                        && (next.has_ink_from(back, 0.25) || view.has_ink_from(side, 0.25))
                }
                None => view.has_ink_from(side, 0.25) && paper.has_arrow(cell, side),
            };
            let arms = touched.iter().copied().filter(goes_on).collect_vec();
            let through = touched
                .into_iter()
                .filter(|&side| view.has_ink_from(side, 0.2))
                .collect_vec();
            if view.has_rails(cell) {
                self.bridges.push(cell);
                self.exits.extend(arms.iter().map(|&side| (site, side)));
            } else if through.len() == 2 && is_only_a_line(view, paper, &through) {
                // It may stop at the border of a clue's cell.
                self.exits.extend(through.iter().map(|&side| (site, side)));
            } else {
                marked.push(Mark {
                    cell,
                    view,
                    arms,
                    circle: view.circle(),
                });
            }
        }
        Ok(marked)
    }

    /// Takes the clues and the black squares, and gives a cell that is in doubt, if there is one.
    fn take_clues(
        &mut self,
        marks: Vec<Mark>,
        paper: &Paper,
        budget: &Budget,
    ) -> Result<Option<Cell>, Undecided> {
        // One letter may be round, so circles count only if many clues have them.
        let (grid, circles) = (
            paper.grid,
            marks.iter().filter_map(|mark| mark.circle).collect_vec(),
        );
        let bare = marks
            .iter()
            .filter(|mark| mark.circle.is_none() && is_inked(mark.view, paper, &mark.arms));
        let radius = (!circles.is_empty() && bare.count() < circles.len()).then(|| median(circles));
        let (mut smudge, mut stubs) = (None, Vec::new());
        for Mark {
            cell,
            view,
            arms,
            circle,
        } in marks
        {
            budget.check()?;
            let (site, circle) = (grid.lattice.site_of(cell), circle.and(radius));
            let (patch, fill) = view.patch(circle, &arms);
            let peak = patch.central(0.5 * paper.least_ink).blurred().peak();
            let least = (0.3 * peak).max(0.5 * paper.least_ink);
            let glyph = patch.central(least);
            let is_marked = spots()
                .filter(|&spot| glyph.at(spot) > paper.least_ink)
                .count()
                >= 12;
            let is_a_disc = circle.is_some() && contrast(fill, view.ground) > 0.5 * paper.least_ink;
            // A cell may be coloured for any reason, but black is no cell, and one that is nearly so may be none.
            let depth = (view.ground.luma() - paper.shade.luma()).abs() / paper.least_ink;
            let is_grey = view.ground.chroma() < 25.0;
            let may_be_black = depth > 1.6 && (is_grey || view.ground.luma() < 55.0);
            self.has_discs |= is_a_disc;
            self.exits.extend(arms.iter().map(|&side| (site, side)));
            if circle.is_some() || (is_marked && arms.len() < 2) {
                let gain = 1.0 / if is_marked { peak } else { 255.0 };
                let glyph = Patch::from_fn(|spot| glyph.at(spot) * gain);
                let fill = if circle.is_some() { fill } else { paper.shade };
                self.clues.push(Clue { cell, glyph, fill });
                self.exits.extend(
                    grid.sides()
                        .map(|side| (site, side))
                        .filter(|_| arms.is_empty()),
                );
            } else if depth > 3.2 && is_grey && peak < paper.least_ink {
                self.blocked.push(cell);
            } else if arms.len() >= 2 || peak > 0.6 * paper.least_ink || may_be_black {
                smudge = smudge.or(Some(cell));
            } else if radius.is_none() && patch.hidden() > WIDE_END {
                stubs.push(cell);
            }
        }
        Ok(smudge.or(stubs.get(1).copied()))
    }

    /// Two clues side by side may touch, and then a line between them cannot be told.
    fn part_clues(&mut self, terrain: &Terrain) {
        let lattice = &terrain.grid.lattice;
        let sites: BTreeSet<Site> = self
            .clues
            .iter()
            .map(|clue| lattice.site_of(clue.cell))
            .collect();
        self.exits.retain(|&(site, side)| {
            !(sites.contains(&site) && sites.contains(&lattice.beside(site, side)))
        });
    }

    /// A mark that is far lower than the clues. Two such would otherwise make a pair.
    fn speck(&self) -> Option<Cell> {
        let height = |clue: &Clue| {
            clue.glyph
                .bounds(0.45)
                .map_or(0.0, |(first, last)| (last.1 - first.1 + 1) as f32)
        };
        let usual = (!self.clues.is_empty()).then(|| median(self.clues.iter().map(height)))?;
        let least = if self.has_discs {
            0.0
        } else {
            (0.5 * usual).max(0.17 * SIDE as f32)
        };
        // What little a drawn line leaves of a clue is for the pairing to judge.
        let is_a_speck = |clue: &&Clue| height(clue) < least && clue.glyph.hidden() == 0.0;
        self.clues.iter().find(is_a_speck).map(|clue| clue.cell)
    }
}

fn is_inked(view: &View, paper: &Paper, arms: &[Side]) -> bool {
    view.patch(None, arms).0.central(paper.least_ink).peak() > 0.0
}

/// Whether all its ink is a line from these sides to the centre, which may cut a corner.
fn is_only_a_line(view: &View, paper: &Paper, arms: &[Side]) -> bool {
    let Some(half) = view.half_width(arms) else {
        return false;
    };
    let normals = arms
        .iter()
        .map(|&side| paper.grid.lattice.normal(side))
        .collect_vec();
    let leeway = half + 0.06;
    let is_on_it = |point: Point| {
        let is_along = |&normal: &Point| {
            point.dot(normal) > -leeway && point.dot(normal.turned()).abs() < leeway
        };
        let is_in_the_bend = matches!(normals[..], [one, other] if one.dot(other) > -0.9
            && point.dot(one - other * one.dot(other)) > 0.0 && point.dot(other - one * one.dot(other)) > 0.0
            && point.dot(one + other) < 0.4 + leeway);
        normals.iter().any(is_along) || is_in_the_bend
    };
    let patch = view.patch(None, &[]).0.central(paper.least_ink);
    let strays = spots().filter(|&spot| patch.at(spot) > paper.least_ink && !is_on_it(place(spot)));
    strays.count() < 8
}
