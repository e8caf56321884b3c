//! The engines. Each streams the solutions of a problem under a budget, through one signature.
//!
//! `control` is what all share. `backtrack`, `csp`, `dlx`, `frontier`, `learn`, `sat` and `sweep` are exact searches,
//! and `frontier` and `brackets` count. `refute` proves without searching, `rows` and `local` search without
//! proving, and `portfolio` decides who runs when.

mod backtrack;
mod brackets;
pub(crate) mod control;
mod csp;
mod dlx;
mod frontier;
mod learn;
mod local;
mod mate;
mod portfolio;
mod refute;
mod rows;
mod sat;
mod sweep;

use std::fmt;

use crate::engine::control::{Halt, Query, Sink, Stats};

pub(crate) use backtrack::for_each_path;
pub(crate) use brackets::Plan as BracketPlan;
pub use dlx::serve_as_helper;
pub(crate) use dlx::{build_matrix, tile_matrix};
pub(crate) use frontier::count_solutions;
pub(crate) use learn::Learner;
pub(crate) use portfolio::list_paths;
pub(crate) use refute::{Arguments, Refutation, refutes};
pub(crate) use sat::{prove, prove_outside, refutes_outside};
pub(crate) use sweep::{Order, Sweep};

/// A method of solving. All are exact, and all serve every board and rule set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Engine {
    /// A portfolio of cheap proofs, sweeps, clause learning, the frontier and routing. The fastest.
    #[default]
    Auto,
    /// A reduction to CNF, solved by varisat.
    Sat,
    /// A reduction to exact cover, solved by dlx-rs.
    Dlx,
    /// Recursive enumeration of paths. The reference.
    Backtrack,
    /// A search over cell colours with propagation and ordering heuristics.
    CspSmart,
    /// A search over cell colours in random order, with no look-ahead. A baseline.
    CspDumb,
    /// A native search over the shapes of cells, with strong propagation.
    Sweep,
}

type Search = fn(&Query, &mut Stats, &mut Sink) -> Result<(), Halt>;

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[
        Self::Auto,
        Self::Sat,
        Self::Dlx,
        Self::Backtrack,
        Self::CspSmart,
        Self::CspDumb,
        Self::Sweep,
    ];

    fn entry(self) -> (&'static str, Search) {
        match self {
            Self::Auto => ("auto", portfolio::auto),
            Self::Sat => ("sat", portfolio::sat_alone),
            Self::Dlx => ("dlx", dlx::search),
            Self::Backtrack => ("backtrack", backtrack::search),
            Self::CspSmart => ("csp-smart", csp::smart::search),
            Self::CspDumb => ("csp-dumb", csp::dumb::search),
            Self::Sweep => ("sweep", portfolio::sweeps_alone),
        }
    }

    /// The engine's name on the command line.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    /// Gives `sink` each solution once. `Ok` proves that the goal asks for no more.
    pub(crate) fn search(
        self,
        query: &Query,
        stats: &mut Stats,
        sink: &mut Sink,
    ) -> Result<(), Halt> {
        self.entry().1(query, stats, sink)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
