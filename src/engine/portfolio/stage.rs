//! The formulations of a query: first the one that is easiest, then one that misses nothing.

use crate::engine::control::{Goal, Query};
use crate::graph::{Problem, Strictness};
use crate::puzzle::Rules;

/// What it proves when a search finishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Completeness {
    /// That there is no further tight covering solution.
    TightOnly,
    /// It lists the normal solutions without cover. Every solution shrinks to one of those, so if
    /// each of them covers the board, they are all the solutions there are. Otherwise, nothing.
    Relaxed,
    /// Nothing.
    Heuristic,
    /// That there is no solution, or none shorter. Such a search reports none.
    Refuting,
    /// That the goal is met. Such a search reports no solution twice.
    Complete,
}

#[derive(Clone, Copy)]
pub(super) struct Stage<'a> {
    pub problem: Problem<'a>,
    pub strictness: Strictness,
    pub completeness: Completeness,
}

impl<'a> Stage<'a> {
    /// The easiest formulation that misses nothing that the goal needs.
    pub fn complete(query: &Query<'a>) -> Self {
        Self {
            problem: query.problem,
            strictness: query.strictness(),
            completeness: Completeness::Complete,
        }
    }

    pub fn is_tight_cover(&self) -> bool {
        self.strictness == Strictness::Tight && self.problem.rules.requires_cover()
    }

    /// First the tight covering solutions, which most puzzles have and players expect;
    /// then whatever else the goal needs.
    pub fn plan(query: &Query<'a>) -> Vec<Self> {
        let (problem, rules, complete) =
            (query.problem, query.problem.rules, Self::complete(query));
        if rules.admit_only_tight_solutions() || query.goal == Goal::Shortest {
            return vec![complete];
        }
        let tight = |rules, completeness| Self {
            problem: problem.with_rules(rules),
            strictness: Strictness::Tight,
            completeness,
        };
        let mut stages = vec![
            tight(rules.covering(true), Completeness::TightOnly),
            complete,
        ];
        stages.extend(
            rules
                .requires_cover()
                .then(|| tight(Rules::NUMBERLINK, Completeness::Relaxed)),
        );
        stages
    }
}
