use super::{Filler, Router, Shortener, Squeezer, Tolls, WindowSearch};
use crate::budget::Budget;
use crate::engine::control::{Effort, Resumable, Stats, Step};
use crate::graph::{Problem, Strictness, places_used};
use crate::testing::{drive, for_planted_boards, for_random_problems};

/// A filler that has been given a connection, if routing finds one within `units`.
fn filler(problem: Problem<'_>, seed: u64, units: u64) -> Filler<'_> {
    let mut filler = Filler::new(problem, seed);
    if let Step::Found(routes) = Router::new(problem.graph, seed).route(&mut Effort::new(units)) {
        filler.adopt(&mut Some(routes));
    }
    filler
}

#[test]
fn the_local_searches_report_nothing_but_solutions() {
    let mut reports = [0; 5];
    for_random_problems(1, 100, |_, problem, truth| {
        let (graph, rules) = (problem.graph, problem.rules);
        let searches: [(bool, Box<dyn Resumable>); 5] = [
            (rules.admit_shortcuts(), Box::new(Router::new(graph, 0))),
            (
                rules.admit_shortcuts(),
                Box::new(Squeezer::new(graph, 0, &Budget::unlimited()).unwrap()),
            ),
            (rules.admit_shortcuts(), Box::new(Shortener::new(graph, 0))),
            (rules.call_for_detours(), Box::new(filler(problem, 0, 5000))),
            (
                true,
                Box::new(WindowSearch::new(problem, Strictness::Exact, 0)),
            ),
        ];
        for ((applies, mut search), reports) in searches.into_iter().zip(&mut reports) {
            truth
                .iter()
                .max_by_key(|routes| places_used(routes))
                .inspect(|routes| search.hear(routes));
            let found = drive(search.as_mut(), if applies { 40 } else { 0 }).0;
            assert!(found.iter().all(|routes| truth.contains(routes)));
            *reports += found.len();
        }
    });
    assert!(reports.iter().all(|&reports| reports > 30), "{reports:?}");
}

#[test]
fn tolls_never_bound_the_length_above_the_shortest() {
    let mut raised = 0;
    for_random_problems(2, 300, |_, problem, truth| {
        let by_length = |routes: &&_| places_used(routes);
        let Some(least) = truth.iter().map(places_used).min() else {
            return;
        };
        let (mut tolls, mut stats) = (Tolls::new(problem.graph), Stats::default());
        let longest = truth.iter().max_by_key(by_length).unwrap();
        tolls.hear(longest);
        let has_finished = drive(&mut tolls, 60).1;
        tolls.report(&mut stats);
        assert!(stats.bound() <= least && (!has_finished || places_used(longest) == least));
        raised += usize::from(has_finished && stats.counters().any(|(_, rounds)| rounds > 1));
    });
    assert!(raised > 5, "{raised}");
}

#[test]
fn filling_alone_covers_planted_boards_of_every_kind() {
    for_planted_boards(2, 30, 16, |problem| {
        assert!((0..20).any(|seed| {
            let step = filler(problem, seed, 10_000_000)
                .advance(&mut Effort::new(10_000_000), &Budget::unlimited());
            matches!(step, Ok(Step::Found(routes)) if problem.is_covered_by(&routes))
        }));
    });
}

#[test]
fn squeezing_alone_joins_planted_boards_of_every_kind() {
    for_planted_boards(3, 30, 16, |problem| {
        let budget = &Budget::unlimited();
        let step = Squeezer::new(problem.graph, 0, budget)
            .unwrap()
            .advance(&mut Effort::new(20_000_000), budget);
        assert!(matches!(step, Ok(Step::Found(_))));
    });
}
