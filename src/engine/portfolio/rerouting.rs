//! Lists the solutions without cover by changing one path at a time.
//!
//! Every solution shrinks to a normal one by moves that each change one path. So the normal solutions, with
//! all that they lead to by rerouting one path at a time, are all the solutions. Where those are few,
//! this finishes long before an exact search has been through the ways to wander that come to nothing.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::reported::{Reported, fingerprint};
use super::scheduler::Scheduler;
use super::{Stage, lineup};
use crate::budget::Undecided;
use crate::engine::control::tunables::{MOST_REROUTED, MOST_REROUTED_PLACES, REROUTING_FUEL};
use crate::engine::control::{Goal, Halt, Query, Sink, Stats};
use crate::engine::for_each_path;
use crate::graph::Routes;

/// Whether the list is complete. It is left to others once it grows long or slow. `first` has been reported.
pub(super) fn list(
    query: &Query,
    first: Routes,
    reported: &mut Reported,
    stats: &mut Stats,
    sink: &mut Sink,
) -> Result<bool, Halt> {
    let mut closure = Closure {
        query,
        reported,
        sink,
        rerouted: FxHashSet::default(),
        room: MOST_REROUTED
            .min(MOST_REROUTED_PLACES / query.problem.graph.place_bound())
            .max(1),
    };
    let normal = query.about(query.problem, Goal::Normal);
    let mut normal_ones = Reported::new(&normal);
    normal_ones.is_new(&first);
    let result = closure.add(first).and_then(|()| {
        let lineup = lineup::everything(&normal, &Stage::plan(&normal));
        Scheduler::run_alone(&normal, &lineup, &mut normal_ones, stats, &mut |routes| {
            if closure.report(&routes)? {
                closure.add(routes)
            } else {
                Ok(())
            }
        })
    });
    match result {
        Err(Halt::Undecided(Undecided::GaveUp(_))) => Ok(false),
        result => result.map(|()| true),
    }
}

struct Closure<'a, 'q, 's> {
    query: &'a Query<'q>,
    reported: &'a mut Reported,
    sink: &'a mut Sink<'s>,
    /// Solutions with one path left out, for which every such path has been reported.
    rerouted: FxHashSet<[u64; 2]>,
    /// How many more solutions may be reported.
    room: usize,
}

impl Closure<'_, '_, '_> {
    /// Whether `routes` was new.
    fn report(&mut self, routes: &Routes) -> Result<bool, Halt> {
        if !self.reported.is_new(routes) {
            return Ok(false);
        }
        (self.sink)(routes.clone())?;
        self.room -= 1;
        if self.room == 0 {
            Err(Undecided::GaveUp("too many to reroute".to_owned()).into())
        } else {
            Ok(true)
        }
    }

    /// Reports all that `start` leads to.
    fn add(&mut self, start: Routes) -> Result<(), Halt> {
        let mut queue = VecDeque::from([start]);
        while let Some(mut routes) = queue.pop_front() {
            for color in self.query.problem.graph.colors() {
                let own = std::mem::take(&mut routes[color.index()]);
                if self.rerouted.insert(fingerprint(&routes)) {
                    // On the way to a dead end at a bridge, backtracking can wander for ever.
                    let query = &Query {
                        budget: self.query.budget.with_fuel(REROUTING_FUEL),
                        ..*self.query
                    };
                    for_each_path(query, &routes, color, &mut |other| {
                        let is_new = self.report(other)?;
                        queue.extend(is_new.then(|| other.clone()));
                        Ok(())
                    })?;
                }
                routes[color.index()] = own;
            }
        }
        Ok(())
    }
}
