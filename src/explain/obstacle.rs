//! Why a board has no solution.

use std::cmp::Ordering;

use itertools::Itertools;

use super::Step;
use super::course::Knowledge;
use super::deduce::Deducer;
use super::narration::Narrator;
use super::wording::Names;
use crate::engine::{Arguments, Refutation};
use crate::explain::tunables::CONFLICT_FUEL;
use crate::graph::{Graph, Place, Problem};
use crate::puzzle::{Cell, Color, Rules};
use crate::solve::{Run, SolveError};
use crate::sorting::InOrder;

/// The kind of an [`Obstacle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Impossibility {
    /// A cell or a lane must be used, and cannot be.
    DeadEnd,
    /// Endpoints or walls part a pair, or shut in cells that must be filled.
    CutOff,
    /// The two shades of a chessboard do not add up.
    Parity,
    /// Pairs must cross.
    Crossing,
    /// More pairs must pass a cut than it has cells.
    Bottleneck,
    /// Some colours cannot all be joined, even with no other path drawn.
    Conflict,
    /// The steps that the rules force end in a contradiction.
    Contradiction,
    /// Only a search shows it.
    Search,
}

/// The reason that a board has no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Obstacle {
    /// Its kind.
    pub reason: Impossibility,
    /// The colours that it is about, if any.
    pub colors: Vec<Color>,
    /// The cells to look at.
    pub because: Vec<Cell>,
    /// The reason in words.
    pub text: String,
}

impl Names<'_> {
    /// `places` are looked at, or if there are none, the endpoints of `colors`.
    fn obstacle(
        self,
        reason: Impossibility,
        colors: &[Color],
        places: &[Place],
        text: String,
    ) -> Obstacle {
        let mut places = places.to_vec();
        if places.is_empty() {
            places.extend(colors.iter().flat_map(|&color| self.graph.terminals(color)));
        }
        let because = places.into_iter().map(|place| self.graph.cell(place));
        Obstacle {
            reason,
            colors: colors.to_vec(),
            because: because.sorted().dedup().collect(),
            text,
        }
    }

    fn refutation(self, refutation: Refutation) -> Obstacle {
        use Impossibility::*;
        let graph = self.graph;
        let (reason, colors, places, text) = match refutation {
            Refutation::Stranded(place) => {
                let (cell, color) = (graph.cell(place), graph.terminal_color(place));
                let text = match (color, graph.twin(place)) {
                    (Some(color), _) => format!(
                        "The endpoint of {} at {cell} has no way out.",
                        self.colors(&[color])
                    ),
                    (_, Some(_)) => format!(
                        "Both lanes of the bridge at {cell} must be used, but one leads nowhere."
                    ),
                    _ => format!(
                        "{cell} must be filled, but a path that went in could not come out."
                    ),
                };
                (DeadEnd, color.into_iter().collect(), vec![place], text)
            }
            Refutation::LoneColor(lane) => {
                let text = format!(
                    "The bridge at {} needs two colours, and there is only one.",
                    graph.cell(lane)
                );
                (DeadEnd, Vec::new(), vec![lane], text)
            }
            Refutation::Parted(color) => {
                let text = format!(
                    "No way leads from one end of {} to the other.",
                    self.colors(&[color])
                );
                (CutOff, vec![color], Vec::new(), text)
            }
            Refutation::WalledIn(place) => {
                let text = format!(
                    "{} must be filled, but no colour can both enter and leave its region.",
                    graph.cell(place)
                );
                (CutOff, Vec::new(), vec![place], text)
            }
            Refutation::Parity { dark, light } => return self.parity(&dark, &light),
            Refutation::Crossing { colors, .. } => {
                let bridges = if graph.has_lanes() {
                    " more often than there are bridges"
                } else {
                    ""
                };
                let text = format!(
                    "The ends of {} alternate around the rim or one obstacle, so their paths would have to cross{bridges}.",
                    self.colors(&colors)
                );
                (Crossing, colors, Vec::new(), text)
            }
            Refutation::Twist { colors, faces } => {
                let text = format!(
                    "Each of {} runs between the same two obstacles, such as the rim or a clump of endpoints, beside {}. They come in different orders around the two, so their paths would have to cross, however they wind.",
                    self.colors(&colors),
                    self.cells(&faces.map(|face| face[0]))
                );
                (Crossing, colors, Vec::new(), text)
            }
            Refutation::Bottleneck { colors, cut } => {
                let (who, room) = (self.colors(&colors), cut.len());
                let text = match room {
                    0 => format!("No way leads from one end of {who} to the other."),
                    _ => format!(
                        "{who} must each pass through {}, where there is room for only {room}.",
                        self.cells(&cut)
                    ),
                };
                (Bottleneck, colors, cut, text)
            }
        };
        self.obstacle(reason, &colors, &places, text)
    }

    /// A path has one more cell of the shade of its ends if those are alike, and otherwise as many of each.
    fn parity(self, dark: &[Place], light: &[Place]) -> Obstacle {
        let is_an_end = |&&place: &&Place| self.graph.terminal_color(place).is_some();
        let dark_ends = dark.iter().filter(is_an_end).count();
        let light_ends = light.iter().filter(is_an_end).count();
        let excess = dark_ends.abs_diff(light_ends) / 2;
        let filled = match dark_ends.cmp(&light_ends) {
            Ordering::Equal => "as many shaded cells as plain".to_owned(),
            Ordering::Greater => format!("{excess} more shaded than plain"),
            Ordering::Less => format!("{excess} more plain than shaded"),
        };
        let whole = if dark.len() + light.len() < self.graph.places().count() {
            "its part of the board"
        } else {
            "the board"
        };
        let lanes = if self.graph.has_lanes() {
            ", each lane of a bridge counted as a cell"
        } else {
            ""
        };
        let text = format!(
            "Shade the cells like a chessboard, starting with {}{lanes}: {whole} has {} shaded and {} plain. Paths alternate between the two, \
             so with their ends on {dark_ends} shaded and {light_ends} plain they fill {filled}, and cannot fill it all.",
            self.graph.cell(dark[0]),
            dark.len(),
            light.len(),
        );
        self.obstacle(Impossibility::Parity, &[], dark, text)
    }
}

impl Run<'_> {
    /// One of the arguments that need no search.
    pub(super) fn plain_obstacle(&self, graph: &Graph) -> Result<Option<Obstacle>, SolveError> {
        let (board, problem) = (self.board, Problem::new(graph, self.rules));
        let refutation = Refutation::find(problem, Arguments::All, &self.budget)?;
        Ok(refutation.map(|refutation| Names::new(board, graph).refutation(refutation)))
    }

    /// The board must be proved unsolvable. Some reasons come at the end of steps.
    pub(super) fn why_not(&self, graph: &Graph) -> Result<(Vec<Step>, Obstacle), SolveError> {
        let names = Names::new(self.board, graph);
        if let Some(obstacle) = self.plain_obstacle(graph)? {
            return Ok((Vec::new(), obstacle));
        }
        let all = graph.colors().collect_vec();
        let connects = if self.rules.admit_shortcuts() {
            Some(false)
        } else {
            self.can_join(graph, &all)?
        };
        if connects == Some(false) {
            return Ok((Vec::new(), self.conflict(names, all)?));
        }
        let (mut deducer, mut steps) = (Deducer::new(graph, self.rules, &self.budget)?, Vec::new());
        let mut narrator = Narrator::new(self.board, graph);
        while let Some(deduction) = deducer.simplest(&self.budget)? {
            steps.push(narrator.step(&deduction, &deducer, Knowledge::NotAsked));
        }
        let verdict = match (connects, self.rules.forbids_zigzags()) {
            (Some(_), false) => "The pairs can be joined, but not so as to fill the board",
            (Some(_), true) => {
                "The pairs can be joined, but not so as to fill the board with no path beside itself"
            }
            (None, _) => "The pairs cannot be joined so as to fill the board",
        };
        let Some(flaw) = deducer.flaw() else {
            let text = format!("{verdict}. A search proves it, and no short reason is known.");
            let obstacle = names.obstacle(Impossibility::Search, &[], &[], text);
            return Ok((Vec::new(), obstacle));
        };
        let after = if steps.is_empty() {
            ""
        } else {
            "after the steps that this forces, "
        };
        let text = format!("{verdict}: {after}{}.", names.flaw(flaw));
        let obstacle = names.obstacle(Impossibility::Contradiction, &[], flaw.places(), text);
        Ok((steps, obstacle))
    }

    /// Whether these colours can be joined around the other endpoints, unless that takes too long to find.
    fn can_join(&self, graph: &Graph, colors: &[Color]) -> Result<Option<bool>, SolveError> {
        let mut part = graph.clone();
        part.retain_colors(colors);
        let problem = Problem::new(&part, Rules::NUMBERLINK);
        self.briefly(CONFLICT_FUEL, |run| Ok(run.any_routes(problem)?.is_some()))
    }

    /// `colors` cannot all be joined. Each is dropped that the rest conflict without.
    fn conflict(&self, names: Names, mut colors: Vec<Color>) -> Result<Obstacle, SolveError> {
        let mut in_doubt = Vec::new();
        // Short paths are seldom in the way, and without them the search is hardly looser.
        let span = |&color: &Color| {
            let [one, other] = names.graph.terminals(color);
            names.graph.distance(one, other)
        };
        for color in colors.iter().copied().in_order_of(span) {
            let mut rest = colors.clone();
            rest.retain(|&other| other != color);
            if rest.is_empty() {
                continue;
            }
            match self.can_join(names.graph, &rest)? {
                Some(false) => colors = rest,
                Some(true) => {}
                None => in_doubt.push(color),
            }
        }
        let who = names.colors(&colors);
        let others = if colors.len() < names.graph.colors().len() {
            ", even with no other path drawn"
        } else {
            ""
        };
        let text = match (colors.len(), in_doubt.is_empty()) {
            (1, _) => format!("{who} cannot be joined{others}."),
            (2, true) => format!("{who} cannot both be joined{others}, though each can alone."),
            (_, true) => format!(
                "{who} cannot all be joined{others}; without any one of them, the rest can."
            ),
            (_, false) => format!(
                "{who} cannot all be joined{others}. Whether fewer conflict is not decided."
            ),
        };
        Ok(names.obstacle(Impossibility::Conflict, &colors, &[], text))
    }
}
