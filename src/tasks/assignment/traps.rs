//! Boards that are aimed at what solvers get wrong.
//!
//! Most traps have *bait*: sets of paths that break just one rule. A program that lists will show
//! any bait it takes. One that prints a single solution may pass by luck, unless the board is a
//! *decoy*, which has bait and no solution; where every board must have one, more bait is better.

use fastrand::Rng;

use super::census::{Census, Connection, Unused};
use super::planting::{Bridges, Plan};
use super::{Mode, Profile};
use crate::budget::Undecided;
use crate::graph::{Feature, Graph};
use crate::puzzle::{Board, BoardBuilder, Rules, Tile};
use crate::tasks::{SolveError, Solver};

/// What a board may cost the plainest search, and the most answers that any question about it has.
const MOST_STEPS: usize = 5000;
const MOST_ANSWERS: usize = 400;

/// The most cells that a board has.
const LARGEST: usize = 36;

const ATTEMPTS: usize = 40_000;
/// After this many attempts, the best board so far will do.
const CHOOSY_ATTEMPTS: usize = 3000;
/// After each of this many, a board may have one more cell.
const ATTEMPTS_PER_CELL: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Trap {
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
    Loop,
    Zigzag,
    NeedsZigzag,
    Crossing,
    TurnOnBridge,
    SelfCrossing,
    BothLanes,
    AdjacentBridges,
    BorderBridge,
}

impl Trap {
    const ALL: [Self; 19] = [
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
    ];

    /// Its name, and what it asks of a program.
    pub fn description(self) -> (&'static str, &'static str) {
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
        }
    }

    pub fn has_bait(self) -> bool {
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
    pub fn concerns_paths(self) -> bool {
        !matches!(
            self,
            Self::ManySolutions
                | Self::NoSolution
                | Self::Gaps
                | Self::Loop
                | Self::NeedsZigzag
                | Self::Crossing
                | Self::BothLanes
        )
    }

    fn bridges(self) -> Option<Bridges> {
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
    fn rules(self, profile: &Profile) -> Option<Rules> {
        let is_possible = match self {
            Self::Wide | Self::Tall | Self::OneLine => !profile.square,
            Self::ManySolutions | Self::NoSolution | Self::NoPath | Self::BorderBridge => {
                !profile.unique
            }
            _ => true,
        };
        let suits = |rules: &Rules| match self {
            Self::Gaps | Self::BothLanes => rules.requires_cover(),
            Self::Zigzag => rules.forbids_zigzags(),
            Self::NeedsZigzag => rules.call_for_detours(),
            Self::ManySolutions => !rules.admit_only_tight_solutions(),
            _ => true,
        };
        let (suitable, strictness) = (
            profile.rule_sets.iter().copied().filter(suits),
            |rules: &Rules| rules.flags().count(),
        );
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
    fn strength(self, board: &Board, census: &Census, rules: Rules) -> usize {
        let but_for_cover =
            |unused| census.count(|way| way.obeys(rules.covering(false)) && way.unused == unused);
        let is_solvable = census.solutions(rules) > 0;
        let touch = |color| {
            board
                .neighbors(board.endpoints(color)[0])
                .any(|next| next == board.endpoints(color)[1])
        };
        match self {
            Self::Gaps => but_for_cover(Unused::Other),
            Self::Loop => but_for_cover(Unused::Loops),
            Self::BothLanes => but_for_cover(Unused::Lanes),
            Self::Zigzag => {
                census.count(|way| way.zigzags && way.obeys(rules.without_zigzags(false)))
            }
            Self::SelfCrossing => census.count(|way| {
                way.crosses_itself
                    && Connection {
                        crosses_itself: false,
                        ..*way
                    }
                    .obeys(rules)
            }),
            Self::TurnOnBridge => without_bridges(board).map_or(0, |flat| {
                flat.solutions(rules)
                    .saturating_sub(census.solutions(rules))
            }),
            Self::Crossing => usize::from(
                is_solvable
                    && without_bridges(board).is_some_and(|flat| flat.connections.is_empty()),
            ),
            Self::BorderBridge => but_for_cover(Unused::Lanes).min(1),
            Self::NoSolution => usize::from(
                census.solutions(Rules::NUMBERLINK) == 0
                    && path_counts(board).all(|count| count != Some(0)),
            ),
            Self::NoPath => usize::from(path_counts(board).any(|count| count == Some(0))),
            Self::NeedsZigzag => {
                usize::from(is_solvable && census.solutions(Rules::FLOW_FREE) == 0)
            }
            Self::ManySolutions => usize::from(
                census.solutions(rules) >= if rules == Rules::NUMBERLINK { 30 } else { 8 },
            ),
            Self::ManyColors => usize::from(is_solvable && board.colors().len() >= 8),
            Self::AdjacentEndpoints => usize::from(is_solvable && board.colors().any(touch)),
            Self::Ordinary | Self::Wide | Self::Tall | Self::OneLine | Self::AdjacentBridges => {
                usize::from(is_solvable)
            }
        }
    }
}

fn without_bridges(board: &Board) -> Option<Census> {
    let flat = BoardBuilder {
        bridges: Vec::new(),
        ..board.into()
    }
    .build()
    .ok()?;
    Census::take(&Graph::new(&flat), MOST_STEPS, false)
}

/// For each colour, unless it has too many to count.
fn path_counts(board: &Board) -> impl Iterator<Item = Option<usize>> {
    board.colors().map(|color| {
        Some(
            Census::take(&Graph::of_one_color(board, color), MOST_STEPS, false)?
                .solutions(Rules::NUMBERLINK),
        )
    })
}

/// A trap, and how it is to be set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aim {
    pub trap: Trap,
    pub rules: Rules,
    pub is_decoy: bool,
}

/// Sets traps for the programs of one profile.
pub(crate) struct Setter<'a>(pub &'a Profile);

impl Setter<'_> {
    /// Each trap that can arise, and then its decoy if it can have one.
    pub fn aims(&self) -> Vec<Aim> {
        let aims = |trap: Trap| {
            let rules = trap.rules(self.0);
            // Without cover, a loop or a zigzag can only be added to a solution.
            let has_decoy = trap.has_bait()
                && !self.0.unique
                && rules.is_some_and(|rules| rules.requires_cover() || trap.bridges().is_some());
            [Some(false), has_decoy.then_some(true)]
                .into_iter()
                .filter_map(move |is_decoy| {
                    Some(Aim {
                        trap,
                        rules: rules?,
                        is_decoy: is_decoy?,
                    })
                })
        };
        Trap::ALL.into_iter().flat_map(aims).collect()
    }

    /// The board for this turn of a long run, in which the traps follow each other.
    pub fn in_turn(&self, turn: usize, random: &mut Rng) -> Result<Board, SolveError> {
        let mut aims = self.aims();
        // Bait that may be passed by luck comes more often, and boards without a solution less.
        if self.0.unique {
            aims.extend(aims.clone().into_iter().filter(|aim| aim.trap.has_bait()));
        } else if turn / aims.len() % 2 == 1 {
            aims.iter_mut()
                .filter(|aim| matches!(aim.trap, Trap::NoSolution | Trap::NoPath))
                .for_each(|aim| aim.trap = Trap::Ordinary);
        }
        let (aim, cells) = (aims[turn % aims.len()], random.usize(9..=25));
        for aim in [aim, aims[0]] {
            if let Some(board) = self.set(aim, cells, random)? {
                return Ok(board);
            }
        }
        Err(Undecided::GaveUp("no board turns up that suits the profile".to_owned()).into())
    }

    /// A board with this trap, of about `cells` cells if one turns up soon.
    pub fn set(
        &self,
        aim: Aim,
        cells: usize,
        random: &mut Rng,
    ) -> Result<Option<Board>, SolveError> {
        // The time limit is for the programs, and may be tiny. The attempts here are bounded.
        let (wanted, cells) = match aim.trap {
            // No smaller square has been seen to have both one solution and a loop.
            Trap::Loop if self.0.unique => (1, LARGEST),
            Trap::Gaps | Trap::Zigzag if self.0.unique => (3, cells.max(25)),
            _ => (1, cells),
        };
        let mut best: Option<(usize, Board)> = None;
        for attempt in 0..ATTEMPTS {
            if best
                .as_ref()
                .is_some_and(|(strength, _)| *strength >= wanted || attempt >= CHOOSY_ATTEMPTS)
            {
                break;
            }
            // Some traps need more room than was asked for, and some are found far sooner in less.
            let least = if attempt < ATTEMPTS_PER_CELL || self.0.unique {
                cells
            } else {
                cells.min(9)
            };
            let cells = random.usize(least..=(cells + attempt / ATTEMPTS_PER_CELL).min(LARGEST));
            let Some(board) = self
                .plan(aim, cells, random)
                .draw(random)
                .filter(|board| board.has(Tile::Empty))
            else {
                continue;
            };
            if self.0.misfit(&board, &Solver::new(aim.rules))?.is_some() {
                continue;
            }
            let strength = self.strength(aim, &board);
            if strength > best.as_ref().map_or(0, |(strength, _)| *strength)
                && self.has_few_paths(&board)
            {
                best = Some((strength, board));
            }
        }

        Ok(best.map(|(_, board)| board))
    }

    fn plan(
        &self,
        Aim {
            trap,
            rules,
            is_decoy,
        }: Aim,
        cells: usize,
        random: &mut Rng,
    ) -> Plan<'_> {
        let (profile, side) = (self.0, cells.isqrt() as u32);
        let short = random.u32((side - 1).max(2)..=side);
        let long = random.u32(short..=cells as u32 / short);
        let (width, height) = match trap {
            _ if profile.square => (side, side),
            Trap::Wide => (long.max(short + 1), short),
            Trap::Tall => (short, long.max(short + 1)),
            Trap::OneLine if random.bool() => (long + 2, 1),
            Trap::OneLine => (1, long + 2),
            _ if random.bool() => (long, short),
            _ => (short, long),
        };
        let has_bridges = profile.features == [Feature::Bridges]
            || (profile.features.contains(&Feature::Bridges) && random.u8(..4) == 0);
        Plan {
            width,
            height,
            bridges: trap
                .bridges()
                .unwrap_or(if has_bridges && trap != Trap::OneLine {
                    Bridges::Inside
                } else {
                    Bridges::None
                }),
            features: &profile.features,
            avoids_zigzags: random.bool()
                || (rules.forbids_zigzags() && !(trap == Trap::Zigzag && is_decoy)),
            leaves_a_block: trap == Trap::Loop && (is_decoy || profile.unique || random.bool()),
            is_spoilt: matches!(trap, Trap::NoSolution | Trap::NoPath)
                || (is_decoy && trap != Trap::Loop && random.bool()),
            longest: if trap == Trap::ManyColors {
                5
            } else {
                ((width * height) as usize * 2 / 3).min(14)
            },
        }
    }

    fn strength(
        &self,
        Aim {
            trap,
            rules,
            is_decoy,
        }: Aim,
        board: &Board,
    ) -> usize {
        let prunes =
            trap != Trap::Zigzag && self.0.rule_sets.iter().all(|rules| rules.forbids_zigzags());
        // Few boards get this far if they must have one solution, so each may take longer.
        let most_steps = if self.0.unique {
            8 * MOST_STEPS
        } else {
            MOST_STEPS
        };
        let Some(census) = Census::take(&Graph::new(board), most_steps, prunes) else {
            return 0;
        };
        let is_too_long = self.0.has(Mode::AllSolutions) && census.connections.len() > MOST_ANSWERS;
        if is_too_long || (trap.has_bait() && is_decoy != (census.solutions(rules) == 0)) {
            0
        } else {
            trap.strength(board, &census, rules)
        }
    }

    fn has_few_paths(&self, board: &Board) -> bool {
        self.0.path_questions(board).is_empty()
            || path_counts(board)
                .sum::<Option<usize>>()
                .is_some_and(|count| count <= MOST_ANSWERS)
    }
}
