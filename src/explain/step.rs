//! One step of an explanation.

use std::fmt;

use super::deduce::{Deduction, Flaw, Harm, Move, Pattern};
use crate::explain::tunables::Scope;
use crate::puzzle::Cell;

/// A way of reasoning, the simplest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Technique {
    /// The end of a path has one free neighbour.
    OnlyWay,
    /// A colour's two ends are neighbours, and zigzags are forbidden.
    Join,
    /// A lane must be used, or a path would cross itself.
    Bridge,
    /// A cell must be filled and has two ways, at an angle.
    Corner,
    /// The same with two ways in line, or a move that would leave a cell or a path no way on.
    DeadEnd,
    /// The cell inside a turn turns the same way.
    Diagonal,
    /// A move would close a loop.
    Loop,
    /// A move would make a path run beside itself.
    Zigzag,
    /// A move would join two colours.
    Clash,
    /// A colour has no other way through, or too many would have to pass a gap.
    Bottleneck,
    /// A move would shut off cells that no colour can fill.
    Stranded,
    /// A move would leave a region whose loose ends or chessboard shades do not add up.
    Parity,
    /// A move would leave pairs that must cross.
    Crossing,
    /// A move would leave a cell beside it that only a line running beside itself could get out of.
    Pocket,
    /// A move would force a turn that has no room, or none to repeat along its diagonal.
    BlockedTurn,
    /// A move forces a few more, and then something breaks.
    WhatIf,
    /// No short reason is known, and the edges are taken from a solution.
    Search,
    /// No deduction: it says what is wrong with a play.
    TakeBack,
}

impl Technique {
    /// Its name in the program's output.
    pub fn name(self) -> &'static str {
        match self {
            Self::OnlyWay => "only-way",
            Self::Join => "join",
            Self::Bridge => "bridge",
            Self::Corner => "corner",
            Self::DeadEnd => "dead-end",
            Self::Diagonal => "diagonal",
            Self::Loop => "loop",
            Self::Zigzag => "zigzag",
            Self::Clash => "clash",
            Self::Bottleneck => "bottleneck",
            Self::Stranded => "stranded",
            Self::Parity => "parity",
            Self::Crossing => "crossing",
            Self::Pocket => "pocket",
            Self::BlockedTurn => "blocked-turn",
            Self::WhatIf => "what-if",
            Self::Search => "search",
            Self::TakeBack => "take-back",
        }
    }

    /// Whether it is one shape of supposition, which need not be walked through once it is known.
    pub fn is_a_pattern(self) -> bool {
        matches!(self, Self::Pocket | Self::BlockedTurn)
    }

    pub(super) fn of_move(kind: Move) -> Self {
        match kind {
            Move::OnlyWay => Self::OnlyWay,
            Move::Join => Self::Join,
            Move::Lane | Move::Avoid(Harm::Crossing) => Self::Bridge,
            Move::Corner => Self::Corner,
            Move::Corridor | Move::Avoid(Harm::DeadEnd) => Self::DeadEnd,
            Move::Diagonal => Self::Diagonal,
            Move::Avoid(Harm::Loop) => Self::Loop,
            Move::Avoid(Harm::Zigzag) => Self::Zigzag,
        }
    }

    pub(super) fn of(deduction: &Deduction) -> Self {
        let supposition = match deduction {
            Deduction::Forced(forced) => return Self::of_move(forced.kind),
            Deduction::Told(_) => return Self::Search,
            Deduction::Supposed(supposition, _) => supposition,
        };
        let trial = &supposition.trial;
        match supposition.pattern() {
            Some(Pattern::Pocket) => Self::Pocket,
            Some(Pattern::BlockedTurn) => Self::BlockedTurn,
            None if supposition.moves.len() > 1 + usize::from(trial.scope != Scope::Near) => {
                Self::WhatIf
            }
            None => match trial.flaw {
                Flaw::DeadEnd(_) | Flaw::Stuck(..) => Self::DeadEnd,
                Flaw::Clash(..) => Self::Clash,
                Flaw::Loop(_) => Self::Loop,
                Flaw::Zigzag(..) => Self::Zigzag,
                Flaw::OwnCrossing(..) => Self::Bridge,
                Flaw::Parted(..) | Flaw::Bottleneck(..) => Self::Bottleneck,
                Flaw::Stranded(_) => Self::Stranded,
                Flaw::OddEnds(_) | Flaw::Shades(_) => Self::Parity,
                Flaw::Crossing(..) => Self::Crossing,
            },
        }
    }
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Technique {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// One reason in one place. Unless it is a [search](Technique::Search), it holds in every solution that has the steps before it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Step {
    /// How it reasons.
    pub technique: Technique,
    /// The edges that it draws, each with its cells in reading order.
    pub on: Vec<[Cell; 2]>,
    /// The edges that it rules out, but for those into a cell that is taken.
    pub off: Vec<[Cell; 2]>,
    /// The cells to look at.
    pub because: Vec<Cell>,
    /// The reason and the move in at most 200 characters, with the cells named.
    pub text: String,
    /// The same for its picture, which it points at.
    pub caption: String,
    /// The edges that a failed supposition would draw.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub supposed: Vec<[Cell; 2]>,
    /// What it takes for granted beyond the rules, in a sentence. That is proved of this board.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub assumes: Option<&'static str>,
    /// A supposition, one move at a time. It is empty if the text says all.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub walk: Vec<Stage>,
}

/// One move in a supposition. All that it draws and rules out is only supposed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Stage {
    /// The edges that it draws.
    pub on: Vec<[Cell; 2]>,
    /// The edges that it rules out.
    pub off: Vec<[Cell; 2]>,
    /// The cells to look at.
    pub because: Vec<Cell>,
    /// As a [`Step`]'s.
    pub text: String,
    /// As a [`Step`]'s.
    pub caption: String,
}
