//! Plain words for what is on a board.

use std::collections::VecDeque;

use itertools::Itertools;

use super::deduce::Flaw;
use crate::graph::{Graph, Place};
use crate::puzzle::{Board, Color, Tiling};

/// The most things that a sentence lists.
const MOST_LISTED: usize = 12;

/// "a", "a and b", "a, b and c".
pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items = items.into_iter();
    let mut shown = items
        .by_ref()
        .take(MOST_LISTED)
        .map(|item| item.to_string())
        .collect_vec();
    let rest = items.count();
    if rest > 0 {
        shown.push(format!("{rest} more"));
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// The edges, joined end to end where they can be. Each run starts where its first edge does.
fn runs(edges: &[[Place; 2]]) -> Vec<Vec<Place>> {
    let mut runs: Vec<VecDeque<Place>> = Vec::new();
    for &[from, to] in edges {
        let extend = |run: &mut VecDeque<Place>| {
            [(from, to), (to, from)].into_iter().any(|(known, new)| {
                let (is_last, is_first) = (run.back() == Some(&known), run.front() == Some(&known));
                if is_last {
                    run.push_back(new);
                } else if is_first {
                    run.push_front(new);
                }
                is_last || is_first
            })
        };
        if !runs.iter_mut().rev().any(extend) {
            runs.push([from, to].into());
        }
    }
    runs.into_iter().map(Vec::from).collect()
}

/// Names what is on a board.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub board: &'a Board,
    pub graph: &'a Graph,
    /// Whether it points at a picture, and so needs no coordinates.
    pub points: bool,
}

impl<'a> Names<'a> {
    pub fn new(board: &'a Board, graph: &'a Graph) -> Self {
        Self {
            board,
            graph,
            points: false,
        }
    }

    pub fn cells(self, places: &[Place]) -> String {
        list(places.iter().map(|&place| self.graph.cell(place)).dedup())
    }

    /// `places` by their coordinates, or else by this phrase.
    pub fn at(self, places: &[Place], phrase: &str) -> String {
        match places {
            _ if self.points => phrase.to_owned(),
            [first, ..] if places.len() > 4 => format!(
                "the {} cells from {}",
                places.len(),
                self.graph.cell(*first)
            ),
            _ => self.cells(places),
        }
    }

    /// Words that only a text needs, with `places` after them.
    pub fn aside(self, words: &str, places: &[Place]) -> String {
        if self.points {
            String::new()
        } else {
            format!(" {words} {}", self.at(places, ""))
        }
    }

    pub fn colors(self, colors: &[Color]) -> String {
        list(colors.iter().map(|&color| self.board.label(color)))
    }

    fn few_colors(self, colors: &[Color]) -> String {
        match colors.len() {
            ..=3 => list(colors.iter().map(|&color| self.line(Some(color), ""))),
            many => format!("{many} colours"),
        }
    }

    /// The line of this colour, or else the phrase for one that has none yet.
    pub fn line(self, color: Option<Color>, phrase: &str) -> String {
        match color.map(|color| self.board.label(color)) {
            None => phrase.to_owned(),
            // Alone, these would read as words.
            Some(label @ ("I" | "a")) => format!("colour {label}"),
            Some(label) => label.to_owned(),
        }
    }

    /// Which way it is from the first place to the second.
    pub fn way(self, [from, to]: [Place; 2]) -> &'static str {
        let ways: &[_] = match self.board.tiling() {
            Tiling::Square => &["right", "down", "left", "up"],
            Tiling::Hex => &[
                "up-right",
                "down-right",
                "down",
                "down-left",
                "up-left",
                "up",
            ],
        };
        let side = self
            .board
            .side_towards(self.graph.cell(from), self.graph.cell(to));
        side.map_or("on", |side| ways[side.index()])
    }

    pub fn routes(self, edges: &[[Place; 2]]) -> String {
        list(runs(edges).iter().map(|run| self.route(run)))
    }

    /// A run by its ends and its turns, and both sides of a warp, with `~` between those.
    fn route(self, run: &[Place]) -> String {
        let cells = run
            .iter()
            .map(|&place| self.graph.cell(place))
            .collect_vec();
        let side = |index: usize| {
            let side = self
                .board
                .side_towards(cells[index], *cells.get(index + 1)?)?;
            (!self.board.is_warp(cells[index], side)).then_some(side)
        };
        let is_shown =
            |&index: &usize| index == 0 || side(index).is_none() || side(index) != side(index - 1);
        let link = |index: usize| match side(index) {
            _ if index + 1 == cells.len() => "",
            Some(_) => "-",
            None => "~",
        };
        (0..cells.len())
            .filter(is_shown)
            .map(|index| format!("{}{}", cells[index], link(index)))
            .collect()
    }

    /// What would be wrong.
    pub fn flaw(self, flaw: &Flaw) -> String {
        let places = flaw.places();
        let this = if places.len() == 1 {
            "the marked cell"
        } else {
            "the marked cells"
        };
        let (cells, line) = (self.at(places, this), |color| self.line(color, "a line"));
        match flaw {
            Flaw::DeadEnd(_) => format!("{cells} would be a dead end"),
            Flaw::Stuck(_, color) => format!("{} would be stuck in {cells}", line(*color)),
            Flaw::Clash(_, colors) => format!("{} would meet in {cells}", self.few_colors(colors)),
            Flaw::Loop(_) => format!("a loop would close at {cells}"),
            Flaw::Zigzag(_, color) => {
                format!("{} would run beside itself at {cells}", line(*color))
            }
            Flaw::OwnCrossing(_, color) => {
                format!("{} would cross itself at {cells}", line(*color))
            }
            Flaw::Parted(_, color) => format!(
                "{} would be shut in {cells}, away from its other end",
                line(Some(*color))
            ),
            Flaw::Stranded(_) => format!("no colour could both enter and leave {cells}"),
            Flaw::OddEnds(_) => {
                format!("{cells} would be shut off with an odd number of line ends")
            }
            Flaw::Shades(_) => format!(
                "{cells}, shaded like a chessboard, would have too many of one shade to fill"
            ),
            Flaw::Crossing(_, colors) => format!(
                "{} would have to cross, as their ends lie in each other's way",
                self.few_colors(colors)
            ),
            Flaw::Bottleneck(cut, colors) if cut.is_empty() => {
                format!("{} would have no way left", self.few_colors(colors))
            }
            Flaw::Bottleneck(_, colors) => format!(
                "{} would each have to pass through {cells}",
                self.few_colors(colors)
            ),
        }
    }
}
