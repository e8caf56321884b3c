//! How the pages of a book are divided, and what stands where. Lengths are points.

use std::fmt;

use itertools::Itertools;

use super::Clues;
use super::page::{Page, Type};
use super::rules::Example;
use crate::format::answer::{Drawing, Theme};
use crate::picture::scene::{CELL, Scene};
use crate::picture::surface::Point;

pub(super) const MILLIMETRE: f64 = 72.0 / 25.4;
const MARGIN: f64 = 14.0 * MILLIMETRE;
/// The room for a page's heading, a line under that, the examples, the page's number, and the line over a board.
const HEAD: f64 = 26.0;
const LINE: f64 = 16.0;
const EXAMPLES: f64 = 66.0;
const FOOT: f64 = 8.0;
const CAPTION: f64 = 16.0;
const LARGEST_CELL: f64 = 14.0 * MILLIMETRE;
const EXAMPLE_CELL: f64 = 5.6 * MILLIMETRE;

/// A board with the line that stands over it.
pub(super) struct Figure<'a> {
    pub drawing: Drawing<'a>,
    pub clues: Clues,
    pub caption: String,
}

/// A section of puzzles, or the solutions.
pub(super) struct Part<'a> {
    pub heading: &'a str,
    pub section: &'a str,
    pub rules: String,
    pub examples: Vec<Example>,
    pub figures: Vec<Figure<'a>>,
    /// A page has the first of these numbers of figures that leaves their cells large enough.
    pub counts: Vec<usize>,
    pub smallest_cell: f64,
}

/// How a page is divided.
#[derive(Clone, Copy)]
pub(super) struct Frames {
    columns: usize,
    size: Point,
}

fn scene<'a>(drawing: &'a Drawing, clues: Clues) -> Scene<'a> {
    let mut scene = Scene::new(drawing);
    (scene.is_inked, scene.is_bare) = (true, clues == Clues::Numbers);
    scene
}

impl Frames {
    fn scale_for(self, figure: &Figure) -> f64 {
        let needed = Scene::new(&figure.drawing).size();
        (self.size.0 / needed.0)
            .min((self.size.1 - CAPTION) / needed.1)
            .min(LARGEST_CELL / CELL)
    }

    fn smallest_cell(self, figures: &[Figure]) -> f64 {
        figures
            .iter()
            .map(|figure| CELL * self.scale_for(figure))
            .fold(f64::MAX, f64::min)
    }
}

impl Part<'_> {
    /// Where the line of rules is.
    fn rules_depth(&self) -> f64 {
        MARGIN
            + HEAD
            + if self.section.is_empty() {
                2.0
            } else {
                LINE + 2.0
            }
    }

    /// Where the figures start.
    fn top(&self) -> f64 {
        self.rules_depth()
            + LINE
            + if self.examples.is_empty() {
                0.0
            } else {
                EXAMPLES
            }
    }

    /// The frames of the page of this `size` that starts with `left`, and how many of them are filled.
    pub fn divide(&self, size: Point, left: &[Figure]) -> (Frames, usize) {
        let room = Point(size.0 - 2.0 * MARGIN, size.1 - self.top() - MARGIN - FOOT);
        let best_for = |&count: &usize| {
            let figures = &left[..count.min(left.len())];
            let with = |columns| Frames {
                columns,
                size: Point(
                    room.0 / columns as f64,
                    room.1 / count.div_ceil(columns) as f64,
                ),
            };
            let larger = |best: Frames, other: Frames| {
                if other.smallest_cell(figures) > best.smallest_cell(figures) {
                    other
                } else {
                    best
                }
            };
            ((2..=count).map(with).fold(with(1), larger), figures.len())
        };
        let is_legible = |&(frames, count): &(Frames, usize)| {
            frames.smallest_cell(&left[..count]) >= self.smallest_cell
        };
        self.counts
            .iter()
            .map(best_for)
            .find_or_last(is_legible)
            .unwrap_or_else(|| best_for(&1))
    }

    pub fn print(
        &self,
        page: &mut Page,
        figures: &[Figure],
        frames: Frames,
        number: usize,
    ) -> fmt::Result {
        let (size, width) = (page.size, page.size.0 - 2.0 * MARGIN);
        let centered = |depth| Point(size.0 / 2.0, depth);
        page.write(
            Type::Heading,
            centered(MARGIN + 12.0),
            16.0,
            width,
            self.heading,
        );
        page.write(
            Type::Heading,
            centered(MARGIN + HEAD + 4.0),
            12.0,
            width,
            self.section,
        );
        page.write(
            Type::Body,
            centered(self.rules_depth()),
            9.5,
            width,
            &self.rules,
        );
        self.print_examples(page, figures[0].clues)?;
        for (index, figure) in figures.iter().enumerate() {
            let (scene, scale) = (
                scene(&figure.drawing, figure.clues),
                frames.scale_for(figure),
            );
            let center = MARGIN + frames.size.0 * ((index % frames.columns) as f64 + 0.5);
            let top = self.top() + frames.size.1 * (index / frames.columns) as f64 + CAPTION;
            page.write(
                Type::Body,
                Point(center, top - 4.0),
                10.0,
                frames.size.0 - 6.0,
                &figure.caption,
            );
            let left = center - scale * scene.size().0 / 2.0;
            page.place(&scene, Point(left, top), scale)?;
        }
        page.write(
            Type::Body,
            centered(size.1 - MARGIN + FOOT),
            8.0,
            width,
            &number.to_string(),
        );
        Ok(())
    }

    /// Side by side under the rules, each with its words to its right.
    fn print_examples(&self, page: &mut Page, clues: Clues) -> fmt::Result {
        let slots = self.examples.len().max(3) as f64;
        let (room, scale) = (
            (page.size.0 - 2.0 * MARGIN) / slots,
            3.0 / slots * EXAMPLE_CELL / CELL,
        );
        let middle = self.rules_depth() + 6.0 + EXAMPLES / 2.0;
        for (index, example) in self.examples.iter().enumerate() {
            let left = page.size.0 / 2.0 + room * (index as f64 - self.examples.len() as f64 / 2.0);
            let drawing = Drawing::new(&example.board)
                .with(&example.solution)
                .theme(Theme::Light);
            let scene = scene(&drawing, clues);
            let Point(width, height) = scene.size();
            page.place(&scene, Point(left, middle - scale * height / 2.0), scale)?;
            let beside = room - scale * width;
            for (line, words) in example.words.iter().enumerate() {
                let depth =
                    middle + 2.5 + 9.0 * (line as f64 - (example.words.len() - 1) as f64 / 2.0);
                page.write(
                    Type::Body,
                    Point(left + room - beside / 2.0, depth),
                    7.0,
                    beside - 4.0,
                    words,
                );
            }
        }
        Ok(())
    }
}
