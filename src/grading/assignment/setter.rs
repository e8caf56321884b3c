//! Draws boards until one has the trap that is wanted, and suits the profile.

use fastrand::Rng;

use super::planting::{Bridges, Plan};
use super::search::PlainSearch;
use super::traps::{MOST_STEPS, Trap, path_counts};
use super::{Mode, Profile};
use crate::budget::Undecided;
use crate::graph::{Feature, Graph};
use crate::puzzle::{Board, Rules, Tile};
use crate::solve::{SolveError, Solver};

/// The most answers that any question about a board has.
pub(super) const MOST_ANSWERS: usize = 400;

/// The most cells that a board has.
const LARGEST: usize = 36;

const ATTEMPTS: usize = 40_000;
/// After this many attempts, the best board so far will do.
const CHOOSY_ATTEMPTS: usize = 3000;
/// After each of this many, a board may have one more cell.
const ATTEMPTS_PER_CELL: usize = 100;

/// A trap, and how it is to be set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aim {
    pub trap: Trap,
    pub rules: Rules,
    pub is_decoy: bool,
}

/// Sets traps for the programs of one profile.
pub(crate) struct Setter<'a> {
    pub profile: &'a Profile,
    pub(super) alphabet: Vec<String>,
    /// Whether a board has its own trap alone, so that one mistake costs only the tests that are named for it.
    is_pure: bool,
}

impl<'a> Setter<'a> {
    /// For tests.
    pub fn pure(profile: &'a Profile) -> Self {
        Self {
            profile,
            alphabet: profile.spelling.alphabet(),
            is_pure: true,
        }
    }

    /// For hunting bugs, where a board with several traps finds more.
    pub fn mixed(profile: &'a Profile) -> Self {
        Self {
            is_pure: false,
            ..Self::pure(profile)
        }
    }

    /// Each trap that can arise, and then its decoy if it can have one.
    pub fn aims(&self) -> Vec<Aim> {
        let mut aims = Vec::new();
        for &trap in Trap::ALL {
            let Some(rules) = trap.rules(self.profile) else {
                continue;
            };
            let aim = |is_decoy| Aim {
                trap,
                rules,
                is_decoy,
            };
            aims.push(aim(false));
            // Without cover, a loop or a zigzag can only be added to a solution.
            if trap.has_bait()
                && !self.profile.unique
                && (rules.requires_cover() || trap.bridges().is_some())
            {
                aims.push(aim(true));
            }
        }
        aims
    }

    /// The board for this turn of a long run, in which the traps follow each other.
    pub fn in_turn(&self, turn: usize, random: &mut Rng) -> Result<Board, SolveError> {
        let mut aims = self.aims();
        // Bait that may be passed by luck comes more often, and boards without a solution less.
        if aims.is_empty() {
            return Err(
                Undecided::GaveUp("no rules are named to make a board for".to_owned()).into(),
            );
        } else if self.profile.unique {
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
        let (wanted, cells) = match aim.trap {
            // No smaller square has been seen to have both one solution and a loop.
            Trap::Loop if self.profile.unique => (1, LARGEST),
            Trap::Gaps | Trap::Zigzag if self.profile.unique => (3, cells.max(25)),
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
            let least = if attempt < ATTEMPTS_PER_CELL || self.profile.unique {
                cells
            } else {
                cells.min(9)
            };
            let cells = random.usize(least..=(cells + attempt / ATTEMPTS_PER_CELL).min(LARGEST));
            let Some(board) = self.plan(aim, cells, random).draw(random) else {
                continue;
            };
            let solver = Solver::new(aim.rules);
            let is_stray =
                |&other: &Trap| self.is_pure && other != aim.trap && other.shows_on(&board);
            if !board.has(Tile::Empty)
                || Trap::ALL.iter().any(is_stray)
                || self.profile.misfit(&board, &solver)?.is_some()
            {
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

    fn plan(&self, aim: Aim, cells: usize, random: &mut Rng) -> Plan<'_> {
        let (trap, rules, is_decoy) = (aim.trap, aim.rules, aim.is_decoy);
        let (profile, side) = (self.profile, cells.isqrt() as u32);
        let short = random.u32((side - 1).max(2)..=side);
        let long = random.u32(short..=cells as u32 / short);
        let (width, height) = match trap {
            _ if profile.square => (side, side),
            Trap::Wide => (long.max(short + 1), short),
            Trap::Tall => (short, long.max(short + 1)),
            Trap::OneLine if random.bool() => (long + 2, 1),
            Trap::OneLine => (1, long + 2),
            _ if self.is_pure => (side, side),
            _ if random.bool() => (long, short),
            _ => (short, long),
        };
        let has_bridges = profile.features == [Feature::Bridges]
            || (!self.is_pure
                && profile.features.contains(&Feature::Bridges)
                && random.u8(..4) == 0);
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
            alphabet: &self.alphabet,
            skips_labels: trap == Trap::OddLabels || (!self.is_pure && random.bool()),
        }
    }

    fn strength(&self, aim: Aim, board: &Board) -> usize {
        let (trap, rules, is_decoy) = (aim.trap, aim.rules, aim.is_decoy);
        let rule_sets = &self.profile.rule_sets;
        let prunes = trap != Trap::Zigzag && rule_sets.iter().all(|rules| rules.forbids_zigzags());
        // Few boards get this far if they must have one solution, so each may take longer.
        let most_steps = if self.profile.unique {
            8 * MOST_STEPS
        } else {
            MOST_STEPS
        };
        let Some(search) = PlainSearch::run(&Graph::new(board), most_steps, prunes) else {
            return 0;
        };
        let is_too_long =
            self.profile.has(Mode::AllSolutions) && search.connections.len() > MOST_ANSWERS;
        // Bait for a gap or a zigzag is on nearly every board, but these two can be kept off.
        let is_stray = |other: Trap| {
            self.is_pure && other != trap && other.strength(board, &search, rules) > 0
        };
        let has_last_label = board.colors().any(|color| {
            self.alphabet
                .last()
                .is_some_and(|last| last == board.label(color))
        });
        if is_too_long
            || (trap == Trap::OddLabels && !has_last_label)
            || [Trap::Loop, Trap::SelfCrossing].into_iter().any(is_stray)
            || (trap.has_bait() && is_decoy != (search.solutions(rules) == 0))
        {
            0
        } else {
            trap.strength(board, &search, rules)
        }
    }

    fn has_few_paths(&self, board: &Board) -> bool {
        self.profile.path_questions(board).is_empty()
            || path_counts(board)
                .sum::<Option<usize>>()
                .is_some_and(|count| count <= MOST_ANSWERS)
    }
}
