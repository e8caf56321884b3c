//! The portfolio: one short sweep, then cheap proofs, then a race of every method that applies.

use super::race::{self, Effort, Racer, Reach, Stage, Step};
use super::{
    Goal, Halt, Order, Query, Sink, Stats, Sweep, backtrack, fill, frontier, refute, rework, route, sat, sweep,
};
use crate::puzzle::Heading;

/// The work for each place that the first sweep may do. Nearly every published puzzle needs less.
const FIRST_TRY: u64 = 24;

pub(super) fn search(query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    let (graph, rules) = (query.problem.graph, query.problem.rules);
    // With one colour, backtracking meets a dead end only where a path would have to cross itself.
    if query.goal == Goal::All && graph.colors().len() == 1 && !rules.covers_board {
        let one = Query { goal: Goal::One, budget: query.budget.clone(), ..*query };
        match graph.has_lanes().then(|| search(&one, stats, &mut |_| Err(Halt::Enough))) {
            None | Some(Err(Halt::Enough)) => {}
            Some(no_path) => return no_path,
        }
        stats.set_method("backtrack");
        return backtrack::search(query, stats, sink);
    }
    let mut stages: Vec<Stage> = Stage::plan(query).collect();
    if query.goal == Goal::One {
        match first_try(query, stages[0], stats)? {
            Step::Found(routes) => return sink(routes),
            Step::Finished if stages[0].reach == Reach::Complete => return Ok(()),
            Step::Finished => drop(stages.remove(0)),
            Step::Paused => {}
        }
    }
    if refute::refutes(query.problem, stats) {
        return Ok(());
    }
    let mut field = Vec::new();
    for stage in stages {
        if stage.reach == Reach::Complete {
            field.extend(route::entrant(query));
            field.extend(fill::entrant(query));
            field.extend(rework::entrant(query));
        }
        field.extend(sweep::entrants(stage));
        field.push(sat::entrant(stage, query.goal));
    }
    field.extend(frontier::entrant(query));
    race::run(query, field, stats, sink)
}

fn first_try(query: &Query, stage: Stage, stats: &mut Stats) -> Result<Step, Halt> {
    let places = stage.problem.graph.place_bound();
    query.budget.reserve(places * Sweep::BYTES_PER_PLACE)?;
    let mut sweep = Sweep::new(stage.problem, stage.strictness, Order::Lines(Heading::READING));
    let (mut left, mut step) = (FIRST_TRY * places as u64, Step::Paused);
    while left > 0 && matches!(step, Step::Paused) {
        query.budget.check()?;
        step = sweep.advance(&mut Effort::new(left.min(race::TURN)), &query.budget)?;
        left = left.saturating_sub(race::TURN);
    }
    stats.set_method("sweep");
    sweep.report(stats);
    Ok(step)
}
