//! Pairs the discs by colour, and names each pair after its colour.

use itertools::Itertools;

use super::Disc;
use crate::budget::Budget;
use crate::format::named_colors;
use crate::picture::screenshot::grid::Style;
use crate::picture::screenshot::raster::Shade;
use crate::picture::screenshot::terrain::Terrain;
use crate::picture::screenshot::{PictureError, median, quantile};
use crate::puzzle::{Board, Cell, default_label};
use crate::sorting::InOrder;

/// With more ways to pair the discs than this, the picture says too little.
const MOST_READINGS: usize = 105;
const MOST_STEPS: usize = 200_000;
const MOST_DISCS: usize = 2000;

/// The game's colours, by the letters that flowsat draws in the nearest ones.
const GAME_COLORS: [(char, [u8; 3]); 16] = [
    ('R', [255, 0, 0]),
    ('G', [0, 135, 0]),
    ('B', [8, 25, 255]),
    ('Y', [236, 230, 0]),
    ('O', [253, 132, 0]),
    ('C', [0, 255, 255]),
    ('M', [245, 25, 215]),
    ('N', [165, 42, 42]),
    ('P', [128, 0, 128]),
    ('W', [255, 255, 255]),
    ('S', [162, 162, 178]),
    ('L', [0, 255, 0]),
    ('A', [175, 160, 95]),
    ('V', [5, 15, 150]),
    ('T', [0, 128, 128]),
    ('K', [255, 50, 140]),
];

type Pairs = Vec<[usize; 2]>;

/// Whether three or more colours each come on just two discs of one size, as on a board of any shape.
pub(super) fn are_pairs(discs: &[Disc]) -> bool {
    let discs = &discs[..discs.len().min(MOST_DISCS)];
    let is_as_large = |one: &Disc, other: &Disc| (one.radius / other.radius - 1.0).abs() < 0.08;
    let is_paired = |one: &&Disc| {
        let is_alike =
            |other: &&Disc| is_as_large(one, other) && one.shade.distance(other.shade) < 20.0;
        discs.iter().filter(is_alike).count() == 2
    };
    let paired = discs.iter().filter(is_paired).collect_vec();
    paired.iter().any(|one| {
        paired
            .iter()
            .filter(|other| is_as_large(one, other))
            .count()
            >= 6
    })
}

pub(super) fn are_the_games(discs: &[(Cell, Shade)], brightest: f32) -> bool {
    let off = |&(_, shade): &(Cell, Shade)| {
        let shade = Shade(shade.0.map(|channel| channel * 255.0 / brightest));
        quantile(
            GAME_COLORS.map(|known| Shade::of(known.1).distance(shade)),
            0.0,
        )
    };
    median(discs.iter().map(off)) < 35.0
}

/// Every way to pair the discs that is nearly as good as the best, the best first, and a pair on which they differ.
pub(super) fn readings(
    terrain: &Terrain,
    discs: &[(Cell, Shade)],
    brightest: f32,
    budget: &Budget,
) -> Result<(Vec<Board>, Option<[Cell; 2]>), PictureError> {
    if !(1..=MOST_DISCS).contains(&discs.len()) {
        return Err(PictureError::NoBoard);
    }
    budget.check()?;
    let apart = |one: usize, other: usize| discs[one].1.distance(discs[other].1);
    let others = |one: usize| (0..discs.len()).filter(move |&other| other != one);
    let distances = |one: usize| others(one).map(move |other| apart(one, other));
    let nearest = (0..discs.len())
        .map(|one| distances(one).fold(f32::INFINITY, f32::min))
        .collect_vec();
    // Most discs are nearest to their partners, so the median of those distances is the picture's noise.
    let slack = 3.0 * median(nearest.iter().copied()) + 0.01 * brightest;
    let could_pair = |one: usize, other: usize| {
        apart(one, other) <= (2.0 * nearest[one].max(nearest[other]) + slack).min(0.3 * brightest)
    };
    let partners: Vec<Vec<_>> = (0..discs.len())
        .map(|one| {
            others(one)
                .filter(|&other| could_pair(one, other))
                .collect()
        })
        .collect();
    let mut search = Matchings {
        partners: &partners,
        is_paired: vec![false; discs.len()],
        pairs: Vec::new(),
        found: Vec::new(),
        steps: 0,
    };
    let is_complete = search.extend().is_some();
    let cost = |pairs: &Pairs| -> f32 { pairs.iter().map(|&[one, other]| apart(one, other)).sum() };
    let found = search
        .found
        .into_iter()
        .in_order_by(|one, other| cost(one).total_cmp(&cost(other)))
        .collect_vec();
    let doubt = partners
        .iter()
        .position_max_by_key(|partners| partners.len())
        .and_then(|one| Some([discs[one].0, discs[*partners[one].first()?].0]));
    if let Some([one, other]) = doubt.filter(|_| !is_complete) {
        return Err(PictureError::Unsure(one, other));
    } else if found.is_empty() {
        let loneliest = (0..discs.len())
            .max_by(|&one, &other| nearest[one].total_cmp(&nearest[other]))
            .unwrap_or(0);
        return Err(PictureError::Unpaired(discs[loneliest].0));
    }
    let board = |pairs: &Pairs| {
        let mut builder = terrain.builder.clone();
        let shades = pairs.iter().map(|pair| discs[pair[0]].1).collect_vec();
        let ends = pairs.iter().map(|pair| pair.map(|disc| discs[disc].0));
        builder.pairs = labels(&shades, terrain.grid.style, brightest)
            .into_iter()
            .zip(ends)
            .collect();
        builder.build()
    };
    let boards = found.iter().map(board).try_collect()?;
    Ok((boards, doubt.filter(|_| found.len() > 1)))
}

struct Matchings<'a> {
    partners: &'a [Vec<usize>],
    is_paired: Vec<bool>,
    pairs: Pairs,
    found: Vec<Pairs>,
    steps: usize,
}

impl Matchings<'_> {
    /// None if there are too many to list.
    fn extend(&mut self) -> Option<()> {
        self.steps += 1;
        let Some(one) = self.is_paired.iter().position(|&is_paired| !is_paired) else {
            self.found.push(self.pairs.clone());
            return (self.found.len() <= MOST_READINGS).then_some(());
        };
        for &other in &self.partners[one] {
            if !self.is_paired[other] {
                (self.is_paired[one], self.is_paired[other]) = (true, true);
                self.pairs.push([one, other]);
                self.extend()?;
                self.pairs.pop();
                (self.is_paired[one], self.is_paired[other]) = (false, false);
            }
        }
        (self.steps < MOST_STEPS).then_some(())
    }
}

/// The closest match of a colour and a letter goes first. Colours that are left over get the other labels.
fn labels(shades: &[Shade], style: Style, brightest: f32) -> Vec<String> {
    let (known, gain) = if style == Style::Own {
        let own = named_colors().map(|(letter, color)| (letter, color.channels()));
        (own, 1.0)
    } else {
        (GAME_COLORS, 255.0 / brightest)
    };
    let distance = |&(index, (_, channels)): &(usize, (char, [u8; 3]))| {
        Shade(shades[index].0.map(|channel| channel * gain)).distance(Shade::of(channels))
    };
    let mut labels: Vec<Option<String>> = vec![None; shades.len()];
    for (index, (letter, _)) in (0..shades.len())
        .cartesian_product(known)
        .in_order_by(|one, other| distance(one).total_cmp(&distance(other)))
    {
        let label = Some(letter.to_string());
        if labels[index].is_none() && !labels.contains(&label) {
            labels[index] = label;
        }
    }
    let mut spare = (0..)
        .map(|index| default_label(index, shades.len()))
        .filter(|label| !known.iter().any(|(letter, _)| *label == letter.to_string()));
    labels
        .into_iter()
        .filter_map(|label| label.or_else(|| spare.next()))
        .collect()
}
