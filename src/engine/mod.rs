//! The engines. Each streams the solutions of a problem under a budget, through one signature.

mod auto;
mod backtrack;
mod budget;
mod csp;
mod dlx;
mod fill;
mod frontier;
mod race;
mod refute;
mod rework;
mod route;
mod sat;
mod stats;
mod sweep;
#[cfg(test)]
mod tests;
mod weave;

use std::fmt;
use std::path::PathBuf;

pub(crate) use backtrack::for_each_path;
pub use budget::Undecided;
pub(crate) use budget::{Budget, Canceller};
pub(crate) use dlx::{build_matrix, serve as serve_dlx};
pub(crate) use frontier::count;
pub(crate) use race::{Effort, Racer, Step};
pub(crate) use refute::refutes;
pub(crate) use sat::prove;
pub(crate) use stats::Stats;
pub(crate) use sweep::{Order, Sweep};

use crate::process::Program;
use crate::puzzle::{Problem, Routes};
use crate::reduce::MatrixKind;

/// A method of solving. All are exact, and all serve every board and rule set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// A portfolio of cheap proofs, sweeps, routing and SAT. The fastest.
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
    pub const ALL: &[Self] =
        &[Self::Auto, Self::Sat, Self::Dlx, Self::Backtrack, Self::CspSmart, Self::CspDumb, Self::Sweep];

    fn entry(self) -> (&'static str, Search) {
        match self {
            Self::Auto => ("auto", auto::search),
            Self::Sat => ("sat", sat::search),
            Self::Dlx => ("dlx", dlx::search),
            Self::Backtrack => ("backtrack", backtrack::search),
            Self::CspSmart => ("csp-smart", csp::smart::search),
            Self::CspDumb => ("csp-dumb", csp::dumb::search),
            Self::Sweep => ("sweep", sweep::search),
        }
    }

    /// The engine's name on the command line.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    /// Gives `sink` each solution once. `Ok` proves that the goal asks for no more.
    pub(crate) fn search(self, query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
        self.entry().1(query, stats, sink)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Which solutions an engine must not miss. It may always report others too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Any one, after which the sink stops the search.
    One,
    /// Every normal one, as `Strictness::Tight` defines them. For rules without cover.
    Normal,
    All,
}

/// Choices that change how engines work, but not what is true.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub seed: u64,
    pub threads: usize,
    /// Forces the form of the exact-cover matrix.
    pub matrix: Option<MatrixKind>,
    /// Takes varisat's place.
    pub sat_solver: Option<Program>,
    /// A `flowsat` program, in which dlx-rs can run where it can be killed.
    pub helper: Option<PathBuf>,
}

pub(crate) struct Query<'a> {
    pub problem: Problem<'a>,
    pub goal: Goal,
    pub budget: Budget,
    pub settings: &'a Settings,
}

pub(crate) type Sink<'a> = dyn FnMut(Routes) -> Result<(), Halt> + Send + 'a;

/// Why a search ended before it was exhausted.
#[derive(Debug)]
pub(crate) enum Halt {
    /// The sink wants no more.
    Enough,
    Undecided(Undecided),
    /// A program that the search needs cannot be run.
    Unavailable(String),
    /// A solver's answer is wrong.
    Wrong(String),
}

impl From<Undecided> for Halt {
    fn from(reason: Undecided) -> Self {
        Self::Undecided(reason)
    }
}

/// Runs a search that recurses as deep as there are places, on a stack that can hold it.
fn recursing<T: Send>(query: &Query, search: impl FnOnce() -> Result<T, Halt> + Send) -> Result<T, Halt> {
    const FRAME_BYTES: usize = 2048;
    const ANY_STACK: usize = 256 << 10;
    let bytes = query.problem.graph.place_bound() * FRAME_BYTES;
    if bytes < ANY_STACK {
        return search();
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(bytes + (1 << 20)).spawn_scoped(scope, search);
        thread.map_err(|_| Undecided::Memory)?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
