//! The short search for a tight cover with which `auto` opens. It settles most boards.

use fearless_simd::Level;

use super::reported::Reported;
use super::stage::{Completeness, Stage};
use crate::engine::control::tunables::{
    BRIEF_LIST, FIRST_ROW_TURNS, FIRST_TRY, FURTHER_ROW_TURNS, MOST_BRIEFLY_LISTED,
    MOST_BRIEFLY_LISTED_PLACES, TURN,
};
use crate::engine::control::{Effort, Halt, Method, Query, Resumable, Sink, Stats, Step};
use crate::engine::rows::RowSearch;
use crate::engine::{Order, Sweep};
use crate::graph::{Routes, Scan, Strictness};

pub(super) struct Opening<'q, 'a> {
    query: &'q Query<'a>,
    stage: Stage<'a>,
    /// The search by rows, while it may still find something.
    rows: Option<RowSearch<'a>>,
    has_finished: bool,
}

/// A short list by one sweep, which proves most small puzzles unique sooner than a race can start. Says whether it is whole.
pub(super) fn list_briefly(
    query: &Query,
    reported: &mut Reported,
    stats: &mut Stats,
    sink: &mut Sink,
) -> Result<bool, Halt> {
    let places = query.problem.graph.place_bound();
    if places > MOST_BRIEFLY_LISTED_PLACES
        || query.strictness() != Strictness::Tight
        || !query.settings.uses(Method::Sweeps)
    {
        return Ok(false);
    }
    let mut sweep = Sweep::new(
        query.problem,
        Strictness::Tight,
        Order::Lines(Scan::READING),
    );
    let effort = &mut Effort::new(BRIEF_LIST * places as u64);
    while reported.len() < MOST_BRIEFLY_LISTED {
        query.budget.check()?;
        match sweep.advance(effort, &query.budget)? {
            Step::Found(routes) if reported.is_new(&routes) => sink(routes)?,
            Step::Found(_) => {}
            step => {
                sweep.report(stats);
                return Ok(matches!(step, Step::Finished));
            }
        }
    }
    Ok(false)
}

impl<'q, 'a> Opening<'q, 'a> {
    pub fn new(query: &'q Query<'a>, stage: Stage<'a>) -> Self {
        Self {
            query,
            stage,
            rows: None,
            has_finished: false,
        }
    }

    /// By rows where the board allows, and otherwise by a sweep.
    pub fn search_briefly(&mut self, stats: &mut Stats) -> Result<Option<Routes>, Halt> {
        if self.query.settings.uses(Method::Rows) {
            self.rows = RowSearch::new(self.query.problem, Level::new());
        }
        if self.rows.is_none() {
            return self.sweep(stats);
        }
        let found = self.by_rows(FIRST_ROW_TURNS, stats)?;
        // No verdict rests on the search by rows.
        if self.proves_none() {
            self.sweep(stats)
        } else {
            Ok(found)
        }
    }

    pub fn search_further(&mut self, stats: &mut Stats) -> Result<Option<Routes>, Halt> {
        self.by_rows(FURTHER_ROW_TURNS, stats)
    }

    pub fn proves_none(&self) -> bool {
        self.has_finished && self.stage.completeness == Completeness::Complete
    }

    /// Whether there is no tight cover, though there may be another solution.
    pub fn rules_out_its_stage(&self) -> bool {
        self.has_finished && self.stage.completeness != Completeness::Complete
    }

    fn by_rows(&mut self, turns: usize, stats: &mut Stats) -> Result<Option<Routes>, Halt> {
        let Some(rows) = &mut self.rows else {
            return Ok(None);
        };
        let step = rows.advance(turns, &self.query.budget, stats)?;
        Ok(self.take(step, "rows", stats))
    }

    fn sweep(&mut self, stats: &mut Stats) -> Result<Option<Routes>, Halt> {
        if !self.query.settings.uses(Method::Sweeps) {
            self.has_finished = false;
            return Ok(None);
        }
        let (
            Stage {
                problem,
                strictness,
                ..
            },
            budget,
        ) = (self.stage, &self.query.budget);
        let places = problem.graph.place_bound();
        budget.reserve(places * Sweep::BYTES_PER_PLACE)?;
        let mut sweep = Sweep::new(problem, strictness, Order::Lines(Scan::READING));
        let (mut left, mut step) = (FIRST_TRY * places as u64, Step::Paused);
        while left > 0 && matches!(step, Step::Paused) {
            budget.check()?;
            step = sweep.advance(&mut Effort::new(left.min(TURN)), budget)?;
            left = left.saturating_sub(TURN);
        }
        sweep.report(stats);
        let found = self.take(step, "sweep", stats);
        if self.proves_none() {
            stats.set_method("sweep");
        }
        Ok(found)
    }

    fn take(&mut self, step: Step, method: &'static str, stats: &mut Stats) -> Option<Routes> {
        self.has_finished = matches!(step, Step::Finished);
        self.rows.take_if(|_| self.has_finished);
        let Step::Found(routes) = step else {
            return None;
        };
        stats.set_method(method);
        Some(routes)
    }
}
