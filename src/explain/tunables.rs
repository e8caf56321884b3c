//! The numbers that say what a person finds simple. They move the ratings too.

use crate::engine::control::tunables::PROOF_FUEL;

/// What a trial looks at once it has followed its moves, the narrowest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Scope {
    /// Only the places that the moves touch.
    Near,
    /// The regions that are left.
    Regions,
    /// Whether the pairs that are left can pass each other.
    Layout,
}

/// One kind of trial.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    pub(crate) scope: Scope,
    /// The most forced moves that are followed, and the most of them that the reason may need.
    pub(crate) followed: usize,
    pub(crate) longest: usize,
    /// Whether it is only for suppositions whose failure lets a line be drawn.
    pub(crate) must_draw: bool,
}

const fn look(scope: Scope, followed: usize, longest: usize) -> Look {
    Look {
        scope,
        followed,
        longest,
        must_draw: false,
    }
}

const fn drawing(followed: usize, longest: usize) -> Look {
    Look {
        must_draw: true,
        ..look(Scope::Near, followed, longest)
    }
}

/// The simplest first.
pub(crate) const LOOKS: [Look; 10] = [
    drawing(2, 1),
    drawing(8, 3),
    look(Scope::Near, 8, 3),
    look(Scope::Regions, 0, 0),
    look(Scope::Near, 24, 6),
    look(Scope::Regions, 3, 3),
    look(Scope::Near, 60, 12),
    look(Scope::Layout, 1, 1),
    look(Scope::Regions, 10, 10),
    look(Scope::Layout, 8, 8),
];

/// With more open edges than this, only near looks are taken: the others cost the square of that number.
pub(crate) const MOST_EDGES_SURVEYED: usize = 500;
/// The moves that are followed to see which edge of a solution helps most.
pub(crate) const FOLLOWED_TO_CHOOSE: usize = 100;
/// The checks of the budget for learning whether a puzzle is unique. It covers all that the generator makes.
pub(crate) const UNIQUENESS_FUEL: u64 = 5 * PROOF_FUEL;
/// The most wrong edges of a play for which a reason is sought.
pub(crate) const MOST_REFUTED: usize = 24;
/// The checks of the budget for whether some colours can be joined.
pub(crate) const CONFLICT_FUEL: u64 = 5 * PROOF_FUEL;
