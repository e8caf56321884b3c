//! Who runs when. No one search is best on every board, so several take turns until one settles it.

mod lineup;
mod opening;
mod parallel;
mod reported;
mod rerouting;
mod scheduler;
mod stage;
mod strategy;
mod subsets;
mod sweeps;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use super::control::{Goal, Halt, Method, Query, Sink, Stats, tunables};
use super::{Arguments, Learner, backtrack, refutes};
use crate::budget::Undecided;
use crate::graph::{Problem, Routes, Strictness};
use opening::Opening;
use reported::Reported;
use scheduler::Scheduler;
use stage::{Completeness, Stage};
use strategy::{Search, Strategy};

/// The `auto` engine. Every question begins by finding one solution, so none is slower to start than that.
pub(super) fn auto(query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    if query.goal == Goal::One {
        return solve(query, stats, sink);
    }
    let Some(first) = any_solution(query, stats)? else {
        return Ok(());
    };
    let reported = &mut Reported::new(query);
    reported.is_new(&first);
    sink(first.clone())?;
    if query.goal.is_a_list() && opening::list_briefly(query, reported, stats, sink)? {
        return Ok(());
    }
    let can_reroute = query.goal == Goal::All
        && query.problem.rules.admit_shortcuts()
        && query.settings.uses(Method::Rerouting);
    if can_reroute && rerouting::list(query, first, reported, stats, sink)? {
        return Ok(());
    }
    Scheduler::run_alone(
        query,
        &lineup::everything(query, &Stage::plan(query)),
        reported,
        stats,
        sink,
    )
}

fn any_solution(query: &Query, stats: &mut Stats) -> Result<Option<Routes>, Halt> {
    let mut found = None;
    let result = solve(
        &query.about(query.problem, Goal::One),
        stats,
        &mut |routes| {
            found = Some(routes);
            Err(Halt::Enough)
        },
    );
    if found.is_some() {
        Ok(found)
    } else {
        result.map(|()| None)
    }
}

/// Each step runs only if those before it have not settled the question.
fn solve(query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    let first = Stage::plan(query)[0];
    let mut opening = Opening::new(query, first);

    if let Some(routes) = opening.search_briefly(stats)? {
        return sink(routes);
    }
    if opening.proves_none() || argue(query, Arguments::Quick, stats)? {
        return Ok(());
    }
    if let Some(routes) = opening.search_further(stats)? {
        return sink(routes);
    }
    let tight = (!opening.rules_out_its_stage()).then_some(first);
    let Problem { graph, rules, .. } = query.problem;
    if !(rules.call_for_detours() && query.may_probe()) {
        return race(query, tight, stats, sink);
    }
    // What a cover forces, such as a path into a corner or over a bridge, then binds the searches without cover too.
    match Learner::new(query.problem, Strictness::Exact, &query.budget)
        .and_then(|mut learner| learner.probe(0, &query.budget))
    {
        Ok(Some(settled)) => race(
            &query.about(
                Problem {
                    graph: &settled.cut(graph),
                    ..query.problem
                },
                Goal::One,
            ),
            tight,
            stats,
            sink,
        ),
        Ok(None) => {
            stats.set_method("probing");
            Ok(())
        }
        Err(Undecided::Memory) => race(query, tight, stats, sink),
        Err(reason) => Err(reason.into()),
    }
}

/// `first` takes the place of the query's first stage. It has the whole graph, since a cut edge would hide U-turns.
fn race(
    query: &Query,
    first: Option<Stage>,
    stats: &mut Stats,
    sink: &mut Sink,
) -> Result<(), Halt> {
    let stages = first
        .into_iter()
        .chain(Stage::plan(query).into_iter().skip(1))
        .collect_vec();
    parallel::race(query, &lineup::everything(query, &stages), stats, sink)
}

fn argue(query: &Query, which: Arguments, stats: &mut Stats) -> Result<bool, Halt> {
    Ok(query.settings.uses(Method::Proofs) && refutes(query.problem, which, &query.budget, stats)?)
}

/// How `auto` lists the paths of one colour. Backtracking meets a dead end only where a path would have to cross itself.
pub(crate) fn list_paths(query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    if query.problem.graph.has_lanes() && any_solution(query, stats)?.is_none() {
        return Ok(());
    }
    stats.set_method("backtrack");
    backtrack::search(query, stats, sink)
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
    if refutes(query.problem, Arguments::Quick, &query.budget, stats)? {
        return Ok(());
    }
    let stages = Stage::plan(query)
        .into_iter()
        .filter(|stage| stage.completeness != Completeness::Relaxed);
    Scheduler::run_alone(
        query,
        &stages
            .map(|stage| Strategy::new(Search::Solver, stage, tunables::SOLVER))
            .collect_vec(),
        &mut Reported::new(query),
        stats,
        sink,
    )
}
