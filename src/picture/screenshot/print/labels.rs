//! Names each pair of clues as it is printed, where that can be told.
//!
//! A puzzle's labels are all numbers or all letters, no two are the same, and they mostly count up from the first.
//! So a pair that is read for certain narrows the choice for the others.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::alphabet::Features;
use super::pairing::Pair;
use super::patch::{Patch, Spot};
use crate::budget::{Budget, Undecided};
use crate::picture::screenshot::greatest;
use crate::sorting::InOrder;

/// A label is told if it is this like the shape, nearly the most like of all, and ahead of any other that is left.
const LEAST_LIKENESS: f32 = 0.83;
const MOST_SHORTFALL: f32 = 0.06;
const LEAST_LEAD: f32 = 0.015;

/// The likeness of a label that needs no help from the others.
const PLAIN_LIKENESS: f32 = 0.94;

/// What it is worth to be among the first labels, as many as there are pairs.
const IN_SEQUENCE: f32 = 0.04;

/// The slopes of upright and of italic type.
const SLANTS: [f32; 2] = [0.0, 0.2];

type Likenesses = BTreeMap<String, f32>;

/// What a drawn line hides may be ink or not.
fn likenesses(glyph: &Patch, slant: f32) -> Likenesses {
    let mut all = likenesses_as_seen(glyph, slant);
    if let Some((first, last)) = glyph.bounds(0.45).filter(|_| glyph.hidden() > 0.0) {
        let is_within =
            |(x, y): Spot| (first.0..=last.0).contains(&x) && (first.1..=last.1).contains(&y);
        let is_deep = |(x, y): Spot| {
            iproduct!(x - 1..=x + 1, y - 1..=y + 1)
                .all(|spot| glyph.at(spot).is_nan() || glyph.at(spot) > 0.3)
        };
        let filled = Patch::from_fn(|spot| {
            if glyph.at(spot).is_nan() {
                f32::from(is_within(spot) && is_deep(spot))
            } else {
                glyph.at(spot)
            }
        });
        for (label, likeness) in likenesses_as_seen(&filled, slant) {
            let best = all.entry(label).or_default();
            *best = best.max(likeness);
        }
    }
    all
}

fn likenesses_as_seen(glyph: &Patch, slant: f32) -> Likenesses {
    let glyph = Patch::from_fn(|(x, y)| glyph.smooth(x as f32 + slant * (24 - y) as f32, y as f32));
    let of_columns = |columns: std::ops::Range<i32>| {
        let part = Patch::from_fn(|spot| glyph.at(spot) * f32::from(columns.contains(&spot.0)));
        let mut best = BTreeMap::new();
        let features = part.bounds(0.45).map(|bounds| Features::of(&part, bounds));
        for (name, likeness) in features.iter().flat_map(Features::likenesses) {
            best.entry(name)
                .and_modify(|best| *best = likeness.max(*best))
                .or_insert(likeness);
        }
        best
    };
    let Some(((left, top), (right, bottom))) = glyph.bounds(0.45) else {
        return Likenesses::new();
    };
    let mut all: Likenesses = of_columns(0..right + 3)
        .into_iter()
        .map(|(name, likeness)| (name.into(), likeness))
        .collect();
    // Two digits part where there is least ink.
    let (width, ink) = (right - left, |x: i32| {
        greatest((top..=bottom).map(|y| glyph.at((x, y))))
    });
    let cuts = (left + width / 5..=right - width / 5)
        .filter(|&x| ink(x) <= ink(x - 1) && ink(x) <= ink(x + 1));
    let cuts = cuts
        .filter(|_| 2 * width > bottom - top)
        .in_order_of(|&x| (ink(x) * 100.0) as u32);
    for cut in cuts.take(3) {
        let [tens, units] = [0..cut, cut + 1..right + 3].map(of_columns);
        let toll = 0.1 * (ink(cut) - 0.5).max(0.0);
        for ((ten, one), (unit, other)) in iproduct!(tens.range('1'..='9'), units.range('0'..='9'))
        {
            let best = all.entry(format!("{ten}{unit}")).or_default();
            *best = best.max(one.midpoint(*other) - toll);
        }
    }
    all
}

/// Each in the order in which a puzzle counts up. Few have a 0.
fn alphabets() -> [Vec<String>; 3] {
    let letters = |letters: &mut dyn Iterator<Item = char>| letters.map(String::from).collect();
    [
        (1..100)
            .chain([0])
            .map(|number| number.to_string())
            .collect(),
        letters(&mut ('A'..='Z')),
        letters(&mut ('a'..='z')),
    ]
}

/// A label for each pair, and a note on those that are not as printed.
pub(super) fn of(
    pairs: &[Pair],
    budget: &Budget,
) -> Result<(Vec<String>, Option<String>), Undecided> {
    let mut readings = SLANTS.map(|_| Vec::new());
    for (pair, (index, slant)) in iproduct!(pairs, SLANTS.into_iter().enumerate()) {
        budget.check()?;
        readings[index].push(likenesses(&pair.glyph, slant));
    }
    let alphabets = alphabets();
    let worths = |(reading, alphabet): (&Vec<Likenesses>, &Vec<String>)| {
        let worths = |likenesses: &Likenesses| {
            let worth = |(rank, label)| {
                likenesses.get(label).map_or(0.0, |likeness| {
                    likeness + IN_SEQUENCE * f32::from(rank < pairs.len())
                })
            };
            alphabet.iter().enumerate().map(worth).collect_vec()
        };
        reading.iter().map(worths).collect_vec()
    };
    let fit = |choice| worths(choice).into_iter().map(greatest).sum::<f32>();
    let choices =
        iproduct!(&readings, &alphabets).max_by(|&one, &other| fit(one).total_cmp(&fit(other)));
    let (reading, alphabet) = choices.unwrap_or((&readings[0], &alphabets[0]));
    let worths = worths((reading, alphabet));
    // Small letters differ less, as i does from l.
    let least_lead = LEAST_LEAD * if alphabet[0] == "a" { 3.0 } else { 1.0 };
    let mut chosen: Vec<Option<(usize, bool)>> = vec![None; pairs.len()];
    // The surest goes first. Each is the best label that is left, with whether it is told.
    loop {
        let left = (0..alphabet.len())
            .filter(|&rank| chosen.iter().flatten().all(|taken| taken.0 != rank))
            .collect_vec();
        let open = (0..pairs.len()).filter(|&pair| chosen[pair].is_none());
        let likeness =
            |pair: usize, rank: usize| reading[pair].get(&alphabet[rank]).copied().unwrap_or(0.0);
        let proposal = |pair: usize| {
            let best_by = |worth: &dyn Fn(usize) -> f32| {
                let rank = left
                    .iter()
                    .copied()
                    .rev()
                    .max_by(|&one, &other| worth(one).total_cmp(&worth(other)))?;
                Some((
                    rank,
                    worth(rank)
                        - greatest(
                            left.iter()
                                .filter(|&&other| other != rank)
                                .map(|&other| worth(other)),
                        ),
                ))
            };
            let (plain, expected) = (
                best_by(&|rank| likeness(pair, rank))?,
                best_by(&|rank| worths[pair][rank])?,
            );
            // The sequence settles a close call, but does not overrule the shape.
            let is_plain = plain.1 > 1.5 * least_lead && likeness(pair, plain.0) > PLAIN_LIKENESS;
            let (rank, lead) = if is_plain && plain.0 != expected.0 {
                plain
            } else {
                expected
            };
            let rivals = open
                .clone()
                .filter(|&other| other != pair)
                .map(|other| worths[other][rank]);
            let lead = lead.min(worths[pair][rank] - greatest(rivals));
            let is_told = lead > least_lead
                && likeness(pair, rank)
                    > LEAST_LIKENESS
                        .max(greatest(reading[pair].values().copied()) - MOST_SHORTFALL)
                && likeness(pair, rank) > likeness(pair, plain.0) - least_lead;
            Some((f32::from(is_told) + lead, pair, (rank, is_told)))
        };
        let Some((_, pair, choice)) = open
            .clone()
            .filter_map(proposal)
            .max_by(|one, other| one.0.total_cmp(&other.0))
        else {
            break;
        };
        chosen[pair] = Some(choice);
    }
    // One label out of a sequence is likelier to be misread.
    let strays = chosen.iter_mut().enumerate().filter_map(|(pair, choice)| {
        Some((
            pair,
            choice.as_mut().filter(|choice| choice.0 >= pairs.len())?,
        ))
    });
    if let Ok((pair, (rank, is_told))) = strays.exactly_one() {
        *is_told &= worths[pair][*rank] > PLAIN_LIKENESS;
    }
    // There may be more pairs than letters.
    let mut spare = (if alphabet[0] == "1" {
        alphabet.len()
    } else {
        1
    }..)
        .map(|number| number.to_string());
    let labels = chosen
        .iter()
        .filter_map(|choice| {
            choice
                .map(|choice| alphabet[choice.0].clone())
                .or_else(|| spare.next())
        })
        .collect_vec();
    let untold = (0..pairs.len())
        .filter(|&pair| chosen[pair].is_none_or(|choice| !choice.1) && !reading[pair].is_empty());
    let untold = untold
        .map(|pair| format!("{} as {}", pairs[pair].ends[0], labels[pair]))
        .join(", ");
    let note = (!untold.is_empty()).then(|| format!("some clues are paired by their shapes, but cannot be read for sure, so their labels are guesses: {untold}"));
    Ok((labels, note))
}
