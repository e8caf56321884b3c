//! Finds the printed grids in a picture, among whatever else it shows.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::fitting::{self, Guess};
use crate::budget::Budget;
use crate::picture::screenshot::PictureError;
use crate::picture::screenshot::grid::{Grid, Style};
use crate::picture::screenshot::lattice::Site;
use crate::picture::screenshot::raster::{Point, Polarity, Raster};
use crate::sorting::InOrder;

/// So many guesses are followed up, of which most are text, or the same grid again.
const MOST_GUESSES: usize = 400;

/// The mass under which lines may be no more than the ringing that JPEG puts beside lighter ones.
const FAINT: f32 = 60.0;

pub(super) struct Found<'a> {
    pub grid: Grid<'a>,
    pub sites: BTreeSet<Site>,
    /// Its sides that are alike, less a toll for the others.
    worth: usize,
}

/// Those with dark lines, or with light ones if the paper `may_be_dark` and those are plainer.
pub(super) fn find<'a>(
    raster: &'a Raster,
    may_be_dark: bool,
    budget: &Budget,
) -> Result<Vec<Found<'a>>, PictureError> {
    let dark = with_lines(raster, Polarity::DarkOnLight, budget)?;
    let is_plain =
        |best: &Found| best.grid.usual_mass > FAINT && best.worth > 2 * best.sites.len().max(16);
    if !may_be_dark || dark.first().is_some_and(is_plain) {
        return Ok(dark);
    }
    let light = with_lines(raster, Polarity::LightOnDark, budget)?;
    let strength = |grids: &[Found]| {
        grids
            .first()
            .map_or(0.0, |best| best.grid.usual_mass * best.worth as f32)
    };
    Ok(if strength(&light) > strength(&dark) {
        light
    } else {
        dark
    })
}

/// The worthiest first.
fn with_lines<'a>(
    raster: &'a Raster,
    polarity: Polarity,
    budget: &Budget,
) -> Result<Vec<Found<'a>>, PictureError> {
    let (mut all, mut least_seeds): (Vec<Found>, _) = (Vec::new(), 0);
    for guess in fitting::guesses(raster, polarity, budget)?
        .into_iter()
        .take(MOST_GUESSES)
    {
        budget.check()?;
        if guess.seeds.len() >= least_seeds
            && !all.iter().any(|found| found.bears_out(&guess))
            && let Some(found) = Found::on(
                &guess,
                Grid::new(raster, guess.lattice, Style::Print(polarity)),
                budget,
            )?
        {
            least_seeds = least_seeds.max(guess.seeds.len() / 10);
            all.push(found);
        }
    }
    // A drawn answer, or every second line, may pass for a grid with fewer lines.
    let mut apart: Vec<Found> = Vec::new();
    for found in all.in_order_of(|found| Reverse(found.worth)) {
        let centers = found
            .sites
            .iter()
            .map(|&site| found.grid.lattice.center(site));
        if !centers
            .cartesian_product(&apart)
            .any(|(center, other)| other.covers(center))
        {
            apart.push(found);
        }
    }
    Ok(apart)
}

impl<'a> Found<'a> {
    fn on(
        guess: &Guess,
        mut grid: Grid<'a>,
        budget: &Budget,
    ) -> Result<Option<Self>, PictureError> {
        let sites = match grid.board_around(&guess.seeds, &|_, _, _| false, budget) {
            Err(PictureError::NoBoard) => return Ok(None),
            sites => sites?,
        };
        let sides = sites.iter().cartesian_product(grid.sides());
        let usual = sides
            .clone()
            .filter(|&(&site, side)| grid.is_usual(site, side))
            .count();
        let odd = sides
            .filter(|&(&site, side)| grid.is_odd(site, side))
            .count();
        let (is_a_grid, worth) = (
            sites.len() >= 6 && usual > 2 * odd,
            usual.saturating_sub(3 * odd),
        );
        Ok(is_a_grid.then_some(Self { grid, sites, worth }))
    }

    pub fn area(&self) -> f32 {
        self.sites.len() as f32 * self.grid.lattice.pitch().powi(2)
    }

    fn covers(&self, point: Point) -> bool {
        self.sites.contains(&self.grid.lattice.site_at(point))
    }

    /// Whether most of the cells of `guess` are its own.
    fn bears_out(&self, guess: &Guess) -> bool {
        let centers = guess.seeds.iter().map(|&seed| guess.lattice.center(seed));
        2 * centers
            .filter(|&center| self.grid.lattice.holds(center) && self.covers(center))
            .count()
            > guess.seeds.len()
    }
}
