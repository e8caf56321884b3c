//! Who runs when. No one search is best on every board, so several take turns until one settles it.

mod lineup;
mod parallel;
mod repeats;
mod scheduler;
mod stage;
#[cfg(test)]
mod tests;

use lineup::Strategy;
use scheduler::Scheduler;
use stage::{Completeness, Stage};

use itertools::Itertools;

use super::backtrack;
use super::control::tunables::{FIRST_ROW_TURNS, FIRST_TRY, FURTHER_ROW_TURNS, TURN};
use super::rows::RowSearch;
use super::{Arguments, refutes};
use super::{Order, Sweep};
use crate::engine::control::{Effort, Goal, Halt, Query, Resumable, Sink, Stats, Step};
use crate::graph::{Problem, Scan};

/// One short search for a tight cover, then the quick refutations, then a race of every method that applies.
pub(super) fn auto(query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    let Problem { graph, rules, .. } = query.problem;
    // With one colour, backtracking meets a dead end only where a path would have to cross itself.
    if query.goal == Goal::All && graph.colors().len() == 1 && !rules.requires_cover() {
        let one = query.about(query.problem, Goal::One);
        match graph
            .has_lanes()
            .then(|| auto(&one, stats, &mut |_| Err(Halt::Enough)))
        {
            None | Some(Err(Halt::Enough)) => {}
            Some(no_path) => return no_path,
        }
        stats.set_method("backtrack");
        return backtrack::search(query, stats, sink);
    }
    let mut stages = Stage::plan(query);
    let mut rows = (query.goal == Goal::One)
        .then(|| RowSearch::new(query.problem))
        .flatten();
    let mut first = match &mut rows {
        Some(rows) => rows.advance(FIRST_ROW_TURNS, &query.budget, stats)?,
        None if query.goal == Goal::One => first_try(query, stages[0], stats)?,
        None => Step::Paused,
    };
    let is_complete = stages[0].completeness == Completeness::Complete;
    if matches!(first, Step::Finished) && is_complete && rows.take().is_some() {
        first = first_try(query, stages[0], stats)?;
    }
    match first {
        Step::Finished if is_complete => return Ok(()),
        Step::Found(_) => {}
        _ if refutes(query.problem, Arguments::Quick, &query.budget, stats)? => return Ok(()),
        Step::Finished => {}
        Step::Paused => {
            if let Some(rows) = &mut rows {
                first = rows.advance(FURTHER_ROW_TURNS, &query.budget, stats)?;
            }
        }
    }
    match first {
        Step::Found(routes) => {
            stats.set_method(if rows.is_some() { "rows" } else { "sweep" });
            return sink(routes);
        }
        Step::Finished if !is_complete => drop(stages.remove(0)),
        _ => {}
    }
    parallel::race(query, &lineup::everything(query, &stages), stats, sink)
}

/// The `sweep` engine: sweeps in several orders.
pub(super) fn sweeps_alone(query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    if refutes(query.problem, Arguments::Quick, &query.budget, stats)? {
        return Ok(());
    }
    parallel::race(
        query,
        &Stage::plan(query)
            .into_iter()
            .flat_map(Strategy::sweeps)
            .collect_vec(),
        stats,
        sink,
    )
}

/// The `sat` engine. Its solvers never pause, so the stages run one after the other.
pub(super) fn sat_alone(query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    if refutes(query.problem, Arguments::All, &query.budget, stats)? {
        return Ok(());
    }
    let stages = Stage::plan(query)
        .into_iter()
        .filter(|stage| stage.completeness != Completeness::Relaxed);
    Scheduler::run_alone(
        query,
        &stages.map(Strategy::solver).collect_vec(),
        stats,
        sink,
    )
}

fn first_try(query: &Query, stage: Stage, stats: &mut Stats) -> Result<Step, Halt> {
    let places = stage.problem.graph.place_bound();
    query.budget.reserve(places * Sweep::BYTES_PER_PLACE)?;
    let mut sweep = Sweep::new(stage.problem, stage.strictness, Order::Lines(Scan::READING));
    let (mut left, mut step) = (FIRST_TRY * places as u64, Step::Paused);
    while left > 0 && matches!(step, Step::Paused) {
        query.budget.check()?;
        step = sweep.advance(&mut Effort::new(left.min(TURN)), &query.budget)?;
        left = left.saturating_sub(TURN);
    }
    if matches!(step, Step::Finished) && stage.completeness == Completeness::Complete {
        stats.set_method("sweep");
    }
    sweep.report(stats);
    Ok(step)
}
