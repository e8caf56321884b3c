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
    /// First the tight covering solutions, which most puzzles have and players expect;
    /// then whatever else the goal needs.
    pub fn plan(query: &Query<'a>) -> Vec<Self> {
        let (problem, rules) = (query.problem, query.problem.rules);
        let complete = |strictness| Self {
            problem,
            strictness,
            completeness: Completeness::Complete,
        };
        if rules.admit_only_tight_solutions() {
            return vec![complete(Strictness::Tight)];
        }
        let covering = problem.with_rules(rules.covering(true));
        let tight = Self {
            problem: covering,
            strictness: Strictness::Tight,
            completeness: Completeness::TightOnly,
        };
        if rules.admit_shortcuts() {
            return vec![
                tight,
                complete(if query.goal == Goal::All {
                    Strictness::Exact
                } else {
                    Strictness::Tight
                }),
            ];
        }
        let connecting = Self {
            problem: problem.with_rules(Rules::NUMBERLINK),
            strictness: Strictness::Tight,
            completeness: Completeness::Relaxed,
        };
        vec![tight, complete(Strictness::Exact), connecting]
    }
}
