//! Which searches suit a query.

use super::stage::{Completeness, Stage};
use super::strategy::{Search, Strategy};
use crate::engine::control::tunables::{self, Share};
use crate::engine::control::{Goal, Query};
use crate::graph::{Graph, Problem, Strictness};
use crate::puzzle::Rules;
use crate::sorting::InOrder;

/// The line-up of `auto`.
pub(super) fn everything<'a>(query: &Query<'a>, stages: &[Stage<'a>]) -> Vec<Strategy<'a>> {
    let mut all = Vec::new();
    for &stage in stages {
        if stage.completeness == Completeness::Complete {
            all.extend(unstaged(query));
        }
        all.extend(Strategy::sweeps(stage));
        if query.goal == Goal::All && stage.strictness == Strictness::Exact {
            all.extend(Strategy::listing_sweeps(stage));
        }
        all.extend(frontier(stage, query.goal));
    }
    all.retain(|strategy| {
        strategy
            .method()
            .is_none_or(|method| query.settings.uses(method))
    });
    if query.goal == Goal::One {
        return all;
    }
    // The solution that a player expects has been found.
    all.iter_mut()
        .for_each(|strategy| strategy.hasten(tunables::SHORT_HEAD_START));
    if query.goal == Goal::Normal {
        let others = all.iter_mut().filter(|strategy| {
            !strategy.is_a_sweep() && !matches!(strategy.search, Search::Windows)
        });
        others.for_each(|strategy| strategy.share.delay *= tunables::NORMAL_LIST_PATIENCE);
    }
    // The usual list has one solution, and it is the searches without cover that prove that.
    let rank = |strategy: &Strategy| match strategy.stage.completeness {
        Completeness::TightOnly => 0,
        Completeness::Relaxed => 1,
        _ => 2,
    };
    all.in_order_of(rank).collect()
}

fn width(graph: &Graph) -> u32 {
    graph.width().min(graph.height())
}

fn frontier(stage: Stage, goal: Goal) -> Option<Strategy> {
    let width = width(stage.problem.graph);
    if width > tunables::WIDEST || stage.completeness == Completeness::TightOnly {
        return None;
    }
    let share = match (goal, stage.strictness) {
        (Goal::Shortest, _) => tunables::FRONTIER_FOR_THE_SHORTEST,
        _ if width > tunables::NARROW => {
            return Some(Strategy::new(
                Search::Frontier,
                stage,
                tunables::WIDE_FRONTIER,
            ));
        }
        (_, Strictness::Tight) => tunables::TIGHT_FRONTIER,
        (_, Strictness::Exact) => tunables::EXACT_FRONTIER,
    };
    let mut strategy = Strategy::new(Search::Frontier, stage, share);
    strategy.hasten(share.delay);
    Some(strategy)
}

/// The searches that belong to no stage.
fn unstaged<'a>(query: &Query<'a>) -> Vec<Strategy<'a>> {
    let (goal, Problem { graph, rules, .. }) = (query.goal, query.problem);
    let finding = Stage {
        completeness: Completeness::Heuristic,
        ..Stage::complete(query)
    };
    let connecting = Stage {
        problem: query.problem.with_rules(Rules::NUMBERLINK),
        ..finding
    };
    let refuting = Stage {
        completeness: Completeness::Refuting,
        ..finding
    };
    let for_goal = |[one, more]: [Share; 2]| if goal == Goal::One { one } else { more };
    let mut all = Vec::new();
    let mut add = |search, stage, share| all.push(Strategy::new(search, stage, share));
    if goal == Goal::Shortest {
        add(Search::Tolls, refuting, tunables::TOLLS);
        add(Search::Shortening, finding, tunables::SHORTENING);
    }
    if rules.call_for_detours() || (rules.admit_shortcuts() && goal != Goal::All) {
        add(Search::Routing, connecting, for_goal(tunables::ROUTING));
        add(Search::Squeezing, connecting, for_goal(tunables::SQUEEZING));
    }
    if rules.call_for_detours() {
        let mut share = for_goal(tunables::FILLING);
        share.turns *= (1 + graph.place_bound() / tunables::PLACES_PER_FILLING_SHARE).min(8) as u64;
        add(Search::Filling, finding, share);
    }
    match (goal, rules.admit_only_tight_solutions()) {
        (Goal::One, false) if width(graph) <= tunables::NARROW => {
            add(Search::Subsets, refuting, tunables::NARROW_SUBSETS)
        }
        (Goal::One, false) => add(Search::Subsets, refuting, tunables::WIDE_SUBSETS),
        (Goal::Normal | Goal::All, false) => add(Search::Windows, finding, tunables::WINDOWS),
        (Goal::Normal | Goal::All, true) => add(Search::Windows, finding, tunables::TIGHT_WINDOWS),
        _ => {}
    }
    all
}
