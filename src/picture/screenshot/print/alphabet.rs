//! How much a shape is like each digit and letter.
//!
//! A shape is stretched to fill a square, and summed up as how much of its edge faces each way in each part of it.
//! That changes little from font to font, so plain strokes will do as the patterns.

use std::sync::LazyLock;

use itertools::{Itertools, iproduct};

use super::patch::{Patch, Spot};
use crate::picture::screenshot::lattice::{EAST, SOUTH};
use crate::picture::screenshot::raster::Point;
use crate::picture::screenshot::spaced;

/// A stroke is its points, each as two digits from 0 to 8: across, then down. After a `~`, every second point only pulls on a curve.
/// A character may have several forms.
const FORMS: &str = "
0 ~400004084888848040; 0 ~400004084888848040 2662; 0 ~400004084888848040 4444; 1 4048; 1 125058; 1 114048 0888; 1 205058; 2 ~021040808283450708 0888; 2 ~021040808283450708 088886
3 ~01204070727434848688481807; 3 008033 ~33838588481807; 4 68600686; 4 200686 6268
5 701004 ~042343838588481807; 6 ~71604000040848888683431305; 6 ~6022060848888683431305; 7 008038; 7 02008038
8 ~4414121040707274440406084888868444; 9 ~17284888848040000205457583; 9 ~2866828040000205457583
A 084088 2666; B 0008 ~002040707274442404 ~44848688482808; C ~817040000408487887; C ~827040000408487886
D 0008 ~001030808488381808; E 80000888 0464; F 800008 0464; G ~817040000408487887 878454; G ~827040000408488884 8444
H 0008 8088 0484; I 4048; I 4048 0080 0888; J 8085 ~8588480805; J 2080 6065 ~6568381807; J 6066 ~666838; K 0008 8005 3388; L 000888
M 0800468088; M 0800488088; N 08008880; O ~400004084888848040; P 0008 ~002040808285452505
Q ~400004084888848040 5588; Q ~400003064686838040 ~464888; R 0008 ~002040808284442404 4488
S ~81704000020344858688481807; T 0080 4048; U 0005 8085 ~0508488885; V 004880; W 0028416880; X 0088 8008; Y 004480 4448; Z 00800888
a ~1120407073 7378 ~737344040608386876; a 8088 ~827040000408487886; b 0008 ~041242828588481806; c ~817040000408487887
d 8088 ~847242020508487886; e 0484 ~848040000408487887; f ~8040424448 0383; f ~8030323438 0272; g 8085 ~8588481807 ~827040000306467684
g ~401012144474727040 ~240545858688480806; h 0008 ~0412428284 8488; i 4040 4348; i 4040 234348 0888; j 5050 5256 ~565838
k 0008 7205 2488; l 4048; l 104048 0888; l 1040 ~404888; m 0008 ~0210204042 4248 ~4250608082 8288; n 0008 ~0320508083 8388; o ~400004084888848040
p 0008 ~021040808386461604; q 8088 ~827040000306467684; r 1018 ~143080; s ~81704000020344858688481807; t 3036 ~363878 0282
u 8088 0005 ~0508386885; v 004880; w 0028416880; x 0088 8008; y 0046 ~8046381808; z 00800888";

/// The size that a shape is stretched to, and the parts and the directions that are told apart.
const SIDE: usize = 24;
const PARTS: usize = 5;
const WAYS: usize = 8;

/// A narrower shape is stretched only as much as one of this width for its height, so that a stem stays one.
const LEAST_ASPECT: f32 = 0.45;

/// Of length 1.
pub(super) struct Features(Vec<f32>);

static PATTERNS: LazyLock<Vec<(char, Features)>> = LazyLock::new(|| {
    let forms = FORMS
        .split([';', '\n'])
        .filter_map(|form| form.trim().split_once(' '));
    let patterns = iproduct!(forms, [1.4, 3.0], [false, true]).filter_map(
        |((name, strokes), weight, has_serifs)| {
            let patch = drawn(strokes, weight, has_serifs && name.parse::<u8>().is_err());
            Some((
                name.chars().next()?,
                Features::of(&patch, patch.bounds(0.5)?),
            ))
        },
    );
    patterns.collect()
});

/// With a pen of this radius, in samples.
fn drawn(strokes: &str, weight: f32, has_serifs: bool) -> Patch {
    let mut pieces: Vec<(Point, Point)> = Vec::new();
    for stroke in strokes.split(' ') {
        let digits = stroke.chars().filter_map(|digit| digit.to_digit(10));
        let points = digits
            .tuples()
            .map(|(x, y)| Point::new(x as f32, y as f32))
            .collect_vec();
        if stroke.starts_with('~') {
            for (&from, &pull, &to) in points.iter().tuple_windows().step_by(2) {
                let at = |share: f32| {
                    from + (pull - from) * (2.0 * share)
                        + (to + from - pull * 2.0) * (share * share)
                };
                pieces.extend(spaced(0.0, 1.0, 5).map(at).tuple_windows::<(_, _)>());
            }
            continue;
        }
        for (&from, &to) in points.iter().tuple_windows() {
            pieces.push((from, to));
            for end in [from, to]
                .into_iter()
                .filter(|end| has_serifs && end.y % 8.0 == 0.0)
            {
                if from.y != to.y {
                    pieces.push((end - EAST * 1.3, end + EAST * 1.3));
                } else {
                    pieces.push((end, end + SOUTH * ((4.0 - end.y) * 0.4)));
                }
            }
        }
    }
    let placed = |point: Point| Point::new(14.0 + 2.4 * point.x, 9.0 + 3.6 * point.y);
    let pieces = pieces
        .into_iter()
        .map(|(from, to)| (placed(from), placed(to)))
        .collect_vec();
    Patch::from_fn(|(x, y)| {
        let squared = |&(from, to): &(Point, Point)| {
            let (off, span) = (Point::new(x as f32, y as f32) - from, to - from);
            let aside = off - span * (off.dot(span) / (span.dot(span) + 1e-6)).clamp(0.0, 1.0);
            aside.dot(aside)
        };
        (weight + 0.5 - pieces.iter().map(squared).fold(f32::MAX, f32::min).sqrt()).clamp(0.0, 1.0)
    })
}

impl Features {
    /// Of what is between these corners of `patch`.
    pub fn of(patch: &Patch, ((left, top), (right, bottom)): (Spot, Spot)) -> Self {
        let height = (bottom - top + 1) as f32;
        let width = ((right - left + 1) as f32).max(LEAST_ASPECT * height);
        // Two samples on each side are the ground.
        let at = |index: usize, first: i32, last: i32, size: f32| {
            (first + last) as f32 / 2.0
                + (index as f32 + 0.5 - SIDE as f32 / 2.0) * size / (SIDE - 4) as f32
        };
        let ink = |(y, x)| {
            let (x, y) = (at(x, left, right, width), at(y, top, bottom, height));
            let is_its_own = (left as f32 - 1.0..right as f32 + 1.0).contains(&x);
            (2.0 * patch.smooth(x, y) - 0.4).clamp(0.0, 1.0) * f32::from(is_its_own)
        };
        let ink = iproduct!(0..SIDE, 0..SIDE).map(ink).collect_vec();
        let mut sums = vec![0.0f32; PARTS * PARTS * WAYS];
        for (y, x) in iproduct!(1..SIDE - 1, 1..SIDE - 1) {
            let slope = |step: usize, aside: usize| {
                let across = |at: usize| ink[at + step] - ink[at - step];
                across(y * SIDE + x - aside)
                    + 2.0 * across(y * SIDE + x)
                    + across(y * SIDE + x + aside)
            };
            let edge = Point::new(slope(1, SIDE), slope(SIDE, 1));
            if edge.length() == 0.0 {
                continue;
            }
            // Each is shared between the two nearest.
            let shared = |at: f32| {
                [
                    (at as usize, 1.0 - at.fract()),
                    (at as usize + 1, at.fract()),
                ]
            };
            let part =
                |at: usize| shared((at - 1) as f32 * (PARTS as f32 - 1.001) / (SIDE - 3) as f32);
            let way = shared((edge.y.atan2(edge.x) / std::f32::consts::TAU + 1.0) * WAYS as f32);
            for (row, column, way) in iproduct!(part(y), part(x), way) {
                sums[(row.0 * PARTS + column.0) * WAYS + way.0 % WAYS] +=
                    edge.length() * row.1 * column.1 * way.1;
            }
        }
        let total = sums.iter().sum::<f32>().max(f32::EPSILON);
        Self(sums.into_iter().map(|sum| (sum / total).sqrt()).collect())
    }

    /// From 0 to 1, for each form of each character.
    pub fn likenesses(&self) -> impl Iterator<Item = (char, f32)> {
        let likeness = |pattern: &Self| {
            self.0
                .iter()
                .zip(&pattern.0)
                .map(|(one, other)| one * other)
                .sum()
        };
        PATTERNS
            .iter()
            .map(move |(name, pattern)| (*name, likeness(pattern)))
    }
}
