//! Pairs the clues by their shapes, without reading them.
//!
//! Two prints of one label differ by noise, and by where they fall among the pixels. A pairing is sure if
//! no pair differs by much more than the others do, and no two pairs would do nearly as well with their partners exchanged.

use std::cell::RefCell;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashMap;

use super::contents::Clue;
use super::patch::{Patch, SIDE, Spot, spots};
use crate::budget::Budget;
use crate::picture::screenshot::{PictureError, median};
use crate::puzzle::Cell;
use crate::sorting::InOrder;

/// So many likely partners of each clue are compared closely.
const RIVALS: usize = 7;

/// How far apart in their cells two prints may lie, in samples.
const MOST_SHIFT: i32 = 4;

/// The difference that even a clean picture may have, and the most that a worn one may.
const LEAST_NOISE: f32 = 0.05;
const MOST_NOISE: f32 = 0.3;

/// The fewest samples of ink that tell anything of a shape.
const LEAST_SHOWN: usize = 40;

pub(super) struct Pair {
    pub ends: [Cell; 2],
    /// From both clues, of which a drawn line seldom hides the same part.
    pub glyph: Patch,
}

struct Shape<'a> {
    clue: &'a Clue,
    soft: Patch,
    /// A few means, which a small shift hardly changes.
    rough: Vec<f32>,
    bounds: (Spot, Spot),
}

impl<'a> Shape<'a> {
    fn of(clue: &'a Clue) -> Self {
        let soft = clue.glyph.blurred();
        let mean = |(x, y): Spot| {
            let around = iproduct!(-6..=6i32, -6..=6i32);
            around
                .map(|(right, down)| {
                    soft.seen((x + right, y + down)) * ((7 - right.abs()) * (7 - down.abs())) as f32
                })
                .sum()
        };
        let steps = (6..SIDE).step_by(4);
        Self {
            clue,
            rough: iproduct!(steps.clone(), steps).map(mean).collect(),
            bounds: soft
                .bounds(0.1)
                .unwrap_or(((SIDE / 2, SIDE / 2), (SIDE / 2, SIDE / 2))),
            soft,
        }
    }

    fn rough_difference(&self, other: &Self) -> f32 {
        let apart: f32 = self
            .rough
            .iter()
            .zip(&other.rough)
            .map(|(one, other)| (one - other).powi(2))
            .sum();
        apart.sqrt() + 20.0 * self.clue.fill.distance(other.clue.fill)
    }

    /// The spots near the ink of either.
    fn area(&self, other: &Self) -> Vec<Spot> {
        let ([left, top], [right, bottom]) = (
            [
                self.bounds.0.0.min(other.bounds.0.0),
                self.bounds.0.1.min(other.bounds.0.1),
            ]
            .map(|first| (first - 2).max(0)),
            [
                self.bounds.1.0.max(other.bounds.1.0),
                self.bounds.1.1.max(other.bounds.1.1),
            ]
            .map(|last| (last + 3).min(SIDE)),
        );
        iproduct!(left..right, top..bottom).collect()
    }

    /// That of the `other` at which they agree best.
    fn shift(&self, other: &Self) -> Spot {
        let area = self.area(other);
        let with_energy = |(right, down): Spot| {
            let squared = |&(x, y): &Spot| {
                (self.soft.at((x, y)) - other.soft.at((x + right, y + down)))
                    .powi(2)
                    .max(0.0)
            };
            (area.iter().map(squared).sum::<f32>(), (right, down))
        };
        let mut best = with_energy((0, 0));
        loop {
            let near = iproduct!(-1..=1, -1..=1).map(|step| (best.1.0 + step.0, best.1.1 + step.1));
            let near = near.filter(|shift: &Spot| {
                shift.0.abs().max(shift.1.abs()) <= MOST_SHIFT && *shift != best.1
            });
            match near
                .map(with_energy)
                .min_by(|one, other| one.0.total_cmp(&other.0))
            {
                Some(better) if better.0 < best.0 => best = better,
                _ => return best.1,
            }
        }
    }

    /// How much they differ where they differ most, from 0 to about 1, in the part that both show.
    fn difference(&self, other: &Self) -> f32 {
        let (own, others) = (
            &self.clue.glyph,
            other.clue.glyph.shifted(self.shift(other)),
        );
        let shown = |ink: f32| if ink.is_nan() { 0.0 } else { ink };
        let mean = Patch::from_fn(|spot| shown(own.at(spot).midpoint(others.at(spot)))).blurred();
        let apart = Patch::from_fn(|spot| shown(own.at(spot) - others.at(spot))).blurred();
        // A fraction of a sample's shift, more ink and more blur each change a shape in a known way, which is taken out.
        let changes = |(x, y): Spot| {
            let [middle, west, east, north, south] =
                [(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].map(|spot| mean.at(spot));
            [
                east - west,
                south - north,
                west + east - 2.0 * middle,
                north + south - 2.0 * middle,
                middle,
            ]
        };
        let known = self
            .area(other)
            .into_iter()
            .map(|spot| (apart.at(spot), changes(spot)))
            .collect_vec();
        let mut amounts = [0.0f32; 5];
        let left = |apart: f32, changes: [f32; 5], amounts: [f32; 5]| {
            apart
                - (0..5)
                    .map(|change| amounts[change] * changes[change])
                    .sum::<f32>()
        };
        for (change, most) in [0.5, 0.5, 1.5, 1.5, 0.3]
            .into_iter()
            .enumerate()
            .cycle()
            .take(10)
        {
            let (pull, weight) =
                known
                    .iter()
                    .fold((0.0, 0.01), |(pull, weight), &(apart, changes)| {
                        (
                            pull + left(apart, changes, amounts) * changes[change],
                            weight + changes[change].powi(2),
                        )
                    });
            amounts[change] = (amounts[change] + pull / weight).clamp(-most, most);
        }
        let left = Patch::from_fn(|spot| left(apart.at(spot), changes(spot), amounts)).blurred();
        let worst = spots().map(|spot| left.at(spot).powi(4)).sum::<f32>() / 20.0;
        worst.powf(0.25) + self.clue.fill.distance(other.clue.fill) / 250.0
    }
}

/// The clue that each is joined to by the `drawn` edges, where a line that hides part of it may speak for it.
fn joined(clues: &[Clue], drawn: &[[Cell; 2]]) -> Vec<Option<usize>> {
    let steps = drawn
        .iter()
        .flat_map(|&[one, other]| [(one, other), (other, one)])
        .into_group_map();
    let far_end = |clue: &Clue| {
        let (mut from, mut at) = (
            clue.cell,
            *steps.get(&clue.cell)?.iter().exactly_one().ok()?,
        );
        while let [one, other] = steps[&at][..] {
            (from, at) = (at, if one == from { other } else { one });
        }
        let end = clues.iter().position(|other| other.cell == at)?;
        (clue.glyph.hidden() + clues[end].glyph.hidden() > 0.0).then_some(end)
    };
    clues.iter().map(far_end).collect()
}

pub(super) fn pairs(
    clues: &[Clue],
    drawn: &[[Cell; 2]],
    budget: &Budget,
) -> Result<Vec<Pair>, PictureError> {
    let (shapes, joined) = (
        clues.iter().map(Shape::of).collect_vec(),
        joined(clues, drawn),
    );
    let known = RefCell::new(FxHashMap::default());
    let difference = |one: usize, other: usize| -> f32 {
        let key = (one.min(other), one.max(other));
        *known
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| shapes[key.0].difference(&shapes[key.1]))
    };
    let apart = |one: usize, other: usize| {
        if joined[one] == Some(other) {
            0.7 * difference(one, other) - LEAST_NOISE
        } else {
            difference(one, other)
        }
    };
    let mut likely = Vec::new();
    for one in 0..shapes.len() {
        budget.check()?;
        let others = (0..shapes.len()).filter(|&other| other != one);
        let others =
            others.map(|other| (shapes[one].rough_difference(&shapes[other]) as u32, other));
        let count = if clues[one].glyph.hidden() > 0.0 {
            4 * RIVALS
        } else {
            RIVALS
        };
        let others = others
            .k_smallest(count)
            .map(|(_, other)| other)
            .chain(joined[one]);
        likely.extend(others.map(|other| (apart(one, other), one, other)));
    }
    let likely = likely
        .in_order_by(|one, other| one.0.total_cmp(&other.0))
        .collect_vec();
    let mut partners = vec![None; shapes.len()];
    for &(_, one, other) in &likely {
        if partners[one].or(partners[other]).is_none() {
            (partners[one], partners[other]) = (Some(other), Some(one));
        }
    }
    let cell = |index: usize| clues[index].cell;
    let costs = partners
        .iter()
        .enumerate()
        .map(|(one, other)| other.map_or(f32::MAX, |other| difference(one, other)));
    let (costs, noise) = (costs.clone().collect_vec(), median(costs));
    // The edge of a drawn line is noise of its own.
    let limit =
        (2.5 * noise + LEAST_NOISE * if drawn.is_empty() { 1.0 } else { 2.0 }).min(MOST_NOISE);
    if let Some(lone) = (0..costs.len())
        .filter(|&one| costs[one] > limit)
        .max_by(|&one, &other| costs[one].total_cmp(&costs[other]))
    {
        let alike = likely
            .iter()
            .find(|&&(cost, one, _)| one == lone && cost <= limit);
        return Err(
            match alike.and_then(|&(.., other)| {
                Some((other, partners[other].filter(|&third| third != lone)?))
            }) {
                Some((other, third)) => {
                    PictureError::AlikeClues(cell(lone), cell(other), cell(third))
                }
                None => PictureError::LoneClue(cell(lone)),
            },
        );
    }
    let partners = partners.into_iter().flatten().collect_vec();
    for &(cost, one, other) in likely
        .iter()
        .filter(|likely| partners[likely.1] != likely.2)
    {
        let least =
            1.3 * (apart(one, partners[one]) + apart(other, partners[other])) + 0.6 * LEAST_NOISE;
        if cost < least && cost + apart(partners[one], partners[other]) < least {
            return Err(PictureError::AlikeClues(
                cell(one),
                cell(partners[one]),
                cell(other),
            ));
        }
    }
    // The loose end of a line may leave a scrap too.
    let is_a_scrap = |one: usize| {
        clues[one].glyph.hidden() > 0.0
            && spots()
                .filter(|&spot| clues[one].glyph.at(spot) > 0.45)
                .count()
                < LEAST_SHOWN
    };
    if let Some(scrap) = (0..clues.len()).find(|&one| {
        is_a_scrap(one) && is_a_scrap(partners[one]) && joined[one] != Some(partners[one])
    }) {
        return Err(PictureError::Smudge(cell(scrap)));
    }
    let pair = |(one, other): (usize, usize)| {
        let moved = clues[other]
            .glyph
            .shifted(shapes[one].shift(&shapes[other]));
        let merged = |spot| {
            let (own, others) = (clues[one].glyph.at(spot), moved.at(spot));
            if own.is_nan() || others.is_nan() {
                own.max(others)
            } else {
                own.midpoint(others)
            }
        };
        Pair {
            ends: [cell(one), cell(other)],
            glyph: Patch::from_fn(merged),
        }
    };
    Ok(partners
        .into_iter()
        .enumerate()
        .filter(|(one, other)| one < other)
        .map(pair)
        .collect())
}
