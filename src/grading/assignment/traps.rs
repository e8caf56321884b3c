//! Boards that are aimed at what solvers get wrong.
//!
//! Most traps have *bait*: sets of paths that break just one rule. A program that lists will show
//! any bait it takes. One that prints a single solution may pass by luck, unless the board is a
//! *decoy*, which has bait and no solution; where every board must have one, more bait is better.

use super::Profile;
use super::planting::{Bridges, is_on_the_border};
use super::search::{Connection, PlainSearch, Unused};
use crate::graph::{Feature, Graph};
use crate::puzzle::{Board, BoardBuilder, Cell, Rules, Tile};

/// What a board may cost the plainest search.
pub(super) const MOST_STEPS: usize = 5000;

/// A board has many colours from this number on.
const MANY_COLORS: usize = 7;

/// What a test's board is aimed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "`about` says what each is")]
pub enum Trap {
    Ordinary,
    Wide,
    Tall,
    OneLine,
    AdjacentEndpoints,
    ManyColors,
    ManySolutions,
    NoSolution,
    NoPath,
    Gaps,
    CornerGap,
    Loop,
    Zigzag,
    NeedsZigzag,
    Crossing,
    TurnOnBridge,
    SelfCrossing,
    BothLanes,
    AdjacentBridges,
    BorderBridge,
    OddLabels,
    Arrangements,
    Large,
}

impl Trap {
    /// Every trap.
    pub const ALL: &[Self] = &[
        Self::Ordinary,
        Self::Loop,
        Self::Gaps,
        Self::Zigzag,
        Self::Crossing,
        Self::SelfCrossing,
        Self::TurnOnBridge,
        Self::BothLanes,
        Self::AdjacentEndpoints,
        Self::Wide,
        Self::Tall,
        Self::NeedsZigzag,
        Self::AdjacentBridges,
        Self::BorderBridge,
        Self::ManySolutions,
        Self::ManyColors,
        Self::NoSolution,
        Self::OneLine,
        Self::NoPath,
        Self::OddLabels,
        Self::CornerGap,
        Self::Arrangements,
        Self::Large,
    ];

    /// As suites and the command line have it.
    pub fn name(self) -> &'static str {
        self.description().0
    }

    /// What it asks of a program, in a sentence.
    pub fn about(self) -> &'static str {
        self.description().1
    }

    fn description(self) -> (&'static str, &'static str) {
        match self {
            Self::Ordinary => ("ordinary", "A small board with nothing unusual."),
            Self::Wide => ("wide", "The board is wider than it is high."),
            Self::Tall => ("tall", "The board is higher than it is wide."),
            Self::OneLine => ("one-line", "The board is a single row or column."),
            Self::AdjacentEndpoints => {
                ("adjacent-endpoints", "The two endpoints of a colour touch.")
            }
            Self::ManyColors => ("many-colors", "The board has many colours."),
            Self::ManySolutions => ("many-solutions", "The board has many solutions."),
            Self::NoSolution => (
                "no-solution",
                "Each colour has a path, but not all at once.",
            ),
            Self::NoPath => ("no-path", "One colour has no path at all."),
            Self::Gaps => (
                "gaps",
                "The pairs can be joined in ways that leave cells empty.",
            ),
            Self::CornerGap => (
                "corner-gap",
                "Paths could cover all but the first cell, or all but the last.",
            ),
            Self::Loop => (
                "loop",
                "A detached loop could fill the cells that some paths leave.",
            ),
            Self::Zigzag => (
                "zigzag",
                "Paths could run beside themselves, which is not allowed.",
            ),
            Self::NeedsZigzag => (
                "needs-zigzag",
                "A path has to run beside itself, which is allowed.",
            ),
            Self::Crossing => ("crossing", "Two colours have to cross on a bridge."),
            Self::TurnOnBridge => (
                "turn-on-bridge",
                "A path would gain by turning on a bridge.",
            ),
            Self::SelfCrossing => (
                "self-crossing",
                "One path could use both lanes of a bridge.",
            ),
            Self::BothLanes => (
                "both-lanes",
                "Paths could cover all but one lane of a bridge.",
            ),
            Self::AdjacentBridges => ("adjacent-bridges", "Two bridges touch."),
            Self::BorderBridge => (
                "border-bridge",
                "A bridge on the border has only one lane, so no paths cover the board.",
            ),
            Self::OddLabels => (
                "odd-labels",
                "The labels skip some of the alphabet, up to its last.",
            ),
            Self::Arrangements => (
                "arrangements",
                "Bridges, endpoints and the border lie close together along the paths.",
            ),
            Self::Large => (
                "large",
                "A larger puzzle, which takes a reasonably quick search.",
            ),
        }
    }

    /// Whether it can be seen on `board` without solving it.
    pub(crate) fn shows_on(self, board: &Board) -> bool {
        let (width, height) = (board.width(), board.height());
        let is_bridge = |cell: &Cell| board.tile(*cell) == Tile::Bridge;
        let mut bridges = board.cells().filter(is_bridge);
        match self {
            Self::Wide => width > height && height > 1,
            Self::Tall => height > width && width > 1,
            Self::OneLine => width.min(height) == 1,
            Self::ManyColors => board.colors().len() >= MANY_COLORS,
            Self::AdjacentEndpoints => board
                .colors()
                .map(|color| board.endpoints(color))
                .any(|[one, other]| board.neighbors(one).any(|next| next == other)),
            Self::AdjacentBridges => {
                bridges.any(|cell| board.neighbors(cell).any(|next| is_bridge(&next)))
            }
            Self::BorderBridge => bridges.any(|cell| is_on_the_border(cell, width, height)),
            _ => false,
        }
    }

    pub(crate) fn has_bait(self) -> bool {
        matches!(
            self,
            Self::Gaps
                | Self::Loop
                | Self::Zigzag
                | Self::TurnOnBridge
                | Self::SelfCrossing
                | Self::BothLanes
        )
    }

    /// Whether it matters to a single colour's paths.
    pub(crate) fn concerns_paths(self) -> bool {
        !matches!(
            self,
            Self::ManySolutions
                | Self::NoSolution
                | Self::Gaps
                | Self::CornerGap
                | Self::Loop
                | Self::NeedsZigzag
                | Self::Crossing
                | Self::BothLanes
                | Self::Arrangements
        )
    }

    pub(super) fn bridges(self) -> Option<Bridges<'static>> {
        match self {
            Self::Crossing | Self::TurnOnBridge | Self::SelfCrossing | Self::BothLanes => {
                Some(Bridges::Inside)
            }
            Self::AdjacentBridges => Some(Bridges::Adjacent),
            Self::BorderBridge => Some(Bridges::Border),
            _ => None,
        }
    }

    /// Those of the profile's rules at which it is best aimed, or none if it cannot arise.
    pub(super) fn rules(self, profile: &Profile) -> Option<Rules> {
        let is_possible = match self {
            Self::Wide | Self::Tall | Self::OneLine => !profile.square,
            Self::ManySolutions
            | Self::NoSolution
            | Self::NoPath
            | Self::BorderBridge
            | Self::CornerGap => !profile.unique,
            Self::Arrangements | Self::Large => false,
            _ => true,
        };
        let suits = |rules: &Rules| match self {
            Self::Gaps | Self::CornerGap | Self::BothLanes => rules.requires_cover(),
            Self::Zigzag => rules.forbids_zigzags(),
            Self::NeedsZigzag => rules.call_for_detours(),
            Self::ManySolutions => !rules.admit_only_tight_solutions(),
            _ => true,
        };
        let suitable = profile.rule_sets.iter().copied().filter(suits);
        let strictness = |rules: &Rules| rules.flags().count();
        let is_loose = matches!(
            self,
            Self::ManySolutions
                | Self::NoSolution
                | Self::TurnOnBridge
                | Self::SelfCrossing
                | Self::BorderBridge
        );
        let rules = if is_loose {
            suitable.min_by_key(strictness)
        } else {
            suitable.max_by_key(strictness)
        };
        rules.filter(|_| {
            is_possible
                && (self.bridges().is_none() || profile.features.contains(&Feature::Bridges))
        })
    }

    /// How strongly `board` has this trap under `rules`: for one with bait, the amount.
    pub(super) fn strength(self, board: &Board, search: &PlainSearch, rules: Rules) -> usize {
        let but_for_cover =
            |unused| search.count(|way| way.obeys(rules.covering(false)) && way.unused == unused);
        let is_solvable = search.solutions(rules) > 0;
        match self {
            Self::Gaps => but_for_cover(Unused::Other),
            Self::CornerGap => {
                let corners = [
                    Cell::new(0, 0),
                    Cell::new(board.height() - 1, board.width() - 1),
                ];
                let is_covered_without = |corner| {
                    let mut builder = BoardBuilder::from(board);
                    builder.holes.push(corner);
                    searched(builder).is_some_and(|search| search.solutions(rules) > 0)
                };
                usize::from(corners.into_iter().all(is_covered_without))
            }
            Self::Loop => but_for_cover(Unused::Loops),
            Self::BothLanes => but_for_cover(Unused::Lanes),
            Self::Zigzag => {
                search.count(|way| way.zigzags && way.obeys(rules.without_zigzags(false)))
            }
            Self::SelfCrossing => search.count(|way| {
                let uncrossed = Connection {
                    crosses_itself: false,
                    ..*way
                };
                way.crosses_itself && uncrossed.obeys(rules)
            }),
            Self::TurnOnBridge => without_bridges(board).map_or(0, |flat| {
                flat.solutions(rules)
                    .saturating_sub(search.solutions(rules))
            }),
            Self::Crossing => usize::from(
                is_solvable
                    && without_bridges(board).is_some_and(|flat| flat.connections.is_empty()),
            ),
            Self::BorderBridge => but_for_cover(Unused::Lanes).min(1),
            Self::NoSolution => usize::from(
                search.solutions(Rules::NUMBERLINK) == 0
                    && path_counts(board).all(|count| count != Some(0)),
            ),
            Self::NoPath => usize::from(path_counts(board).any(|count| count == Some(0))),
            Self::NeedsZigzag => {
                usize::from(is_solvable && search.solutions(Rules::FLOW_FREE) == 0)
            }
            Self::ManySolutions => usize::from(
                search.solutions(rules) >= if rules == Rules::NUMBERLINK { 30 } else { 8 },
            ),
            Self::ManyColors => usize::from(is_solvable && board.colors().len() > MANY_COLORS),
            Self::AdjacentEndpoints => usize::from(is_solvable && self.shows_on(board)),
            _ => usize::from(is_solvable),
        }
    }
}

fn without_bridges(board: &Board) -> Option<PlainSearch> {
    searched(BoardBuilder {
        bridges: Vec::new(),
        ..board.into()
    })
}

fn searched(builder: BoardBuilder) -> Option<PlainSearch> {
    PlainSearch::run(&Graph::new(&builder.build().ok()?), MOST_STEPS, false)
}

/// For each colour, unless it has too many to count.
pub(super) fn path_counts(board: &Board) -> impl Iterator<Item = Option<usize>> {
    board.colors().map(|color| {
        let search = PlainSearch::run(&Graph::of_one_color(board, color), MOST_STEPS, false)?;
        Some(search.solutions(Rules::NUMBERLINK))
    })
}
