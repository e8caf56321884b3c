//! Shares a race among threads, when one solution is all that is wanted.

use itertools::Itertools;

use super::reported::Reported;
use super::scheduler::{Common, Scheduler};
use super::strategy::Strategy;
use crate::budget::{CancelToken, Undecided};
use crate::engine::control::{Goal, Halt, Query, Sink, Stats};
use crate::graph::Routes;
use crate::platform::threads;

pub(super) fn race(
    query: &Query,
    lineup: &[Strategy],
    stats: &mut Stats,
    sink: &mut Sink,
) -> Result<(), Halt> {
    let wanted = if query.goal == Goal::One {
        query.settings.threads.min(lineup.len())
    } else {
        1
    };
    let count = query.budget.threads(wanted);
    // Threads that share a core would only take time from the searches that deserve the most.
    let count = if count > 1 {
        count.min(threads::cores())
    } else {
        1
    };
    if count > 1
        && let Some(verdict) = on_threads(query, lineup, count, stats)
    {
        return verdict?.map_or(Ok(()), sink);
    }
    // More threads never decide less: what they could not do side by side is tried in turn.
    Scheduler::run_alone(query, lineup, &mut Reported::new(query), stats, sink)
}

type Verdict = Result<Option<Routes>, Halt>;

/// None if no thread settled the question.
fn on_threads(
    query: &Query,
    lineup: &[Strategy],
    count: usize,
    stats: &mut Stats,
) -> Option<Verdict> {
    let (token, common) = (CancelToken::new(), Common::new(lineup));
    let query = Query {
        budget: query.budget.clone().cancelled_by(&token),
        ..*query
    };
    let work = |thread: usize| {
        // Whatever ends one thread ends all: a verdict, a panic, or a search that cannot start.
        let mut ends_all = CancelOnDrop(Some(&token));
        let share = lineup
            .iter()
            .copied()
            .skip(thread)
            .step_by(count)
            .collect_vec();
        let (mut own, mut found) = (Stats::default(), None);
        let result = Scheduler::new(&query, share, &common).run(
            &mut Reported::new(&query),
            &mut own,
            &mut |routes| {
                found = Some(routes);
                Err(Halt::Enough)
            },
        );
        let verdict = match (found, result) {
            (Some(routes), _) => Some(Ok(Some(routes))),
            // This thread has nothing left to run, and the others go on.
            (None, Err(Halt::Undecided(Undecided::GaveUp(_)))) => ends_all.0.take().and(None),
            (None, Err(Halt::Undecided(_))) => None,
            (None, settled) => Some(settled.map(|()| None)),
        };
        (verdict, own)
    };
    let (verdicts, counters): (Vec<_>, Vec<_>) =
        threads::side_by_side(0..count, work, || token.cancel())
            .into_iter()
            .unzip();
    // Only a thread with a verdict names a method, and of both the first counts.
    counters.into_iter().for_each(|own| stats.merge(own));
    verdicts.into_iter().flatten().next()
}

struct CancelOnDrop<'a>(Option<&'a CancelToken>);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.inspect(|token| token.cancel());
    }
}
