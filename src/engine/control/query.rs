//! What an engine is asked, and how its search can end.

use std::path::PathBuf;

use super::{Method, tunables};
use crate::budget::{Budget, Undecided};
use crate::external::Program;
use crate::graph::{Problem, Routes, Strictness};
use crate::platform::threads;
use crate::reduce::MatrixKind;

/// Which solutions an engine must not miss. It may always report others too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Any one, after which the sink stops the search.
    One,
    /// Every normal one, as `Strictness::Tight` defines them. For rules without cover.
    Normal,
    /// One that uses the fewest places. It is enough to report every normal one. For rules without cover.
    Shortest,
    All,
}

impl Goal {
    pub fn is_a_list(self) -> bool {
        matches!(self, Self::Normal | Self::All)
    }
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
    pub without: Vec<Method>,
}

impl Settings {
    pub fn uses(&self, method: Method) -> bool {
        !self.without.contains(&method)
    }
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

impl<'a> Query<'a> {
    /// Another question under the same budget and settings.
    pub fn about<'b>(&self, problem: Problem<'b>, goal: Goal) -> Query<'b>
    where
        'a: 'b,
    {
        Query {
            problem,
            goal,
            budget: self.budget.clone(),
            settings: self.settings,
        }
    }

    /// The strictest that misses nothing that the goal needs.
    pub fn strictness(&self) -> Strictness {
        let rules = self.problem.rules;
        if rules.admit_only_tight_solutions() || (rules.admit_shortcuts() && self.goal != Goal::All)
        {
            Strictness::Tight
        } else {
            Strictness::Exact
        }
    }

    pub fn may_probe(&self) -> bool {
        self.settings.uses(Method::Probing)
            && self.problem.graph.place_bound() <= tunables::MOST_PROBED_PLACES
    }

    /// Runs a search that recurses as deep as there are places, on a stack that can hold it.
    pub fn recursing<T: Send>(
        &self,
        search: impl FnOnce() -> Result<T, Halt> + Send,
    ) -> Result<T, Halt> {
        let bytes = self
            .problem
            .graph
            .place_bound()
            .saturating_mul(tunables::FRAME_BYTES);
        threads::with_stack(bytes, search).ok_or(Undecided::Memory)?
    }
}
