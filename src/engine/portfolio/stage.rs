//! The formulations of a query: first the one that is easiest, then one that misses nothing.

use crate::engine::control::{Goal, Query};
use crate::graph::{Problem, Strictness};

/// What it proves when a search finishes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Completeness {
    /// That there is no further tight covering solution.
    TightOnly,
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
        let normal_ones_suffice = rules.admit_shortcuts() && query.goal != Goal::All;
        vec![
            tight,
            complete(if normal_ones_suffice {
                Strictness::Tight
            } else {
                Strictness::Exact
            }),
        ]
    }
}
