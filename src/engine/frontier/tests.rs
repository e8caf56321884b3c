use std::rc::Rc;

use itertools::Itertools;

use super::count::Counting;
use super::pass::{Course, Start, Terms};
use super::plan::Plan;
use super::slots::{BOUND, LOOSE, OPEN, SPENT, Slots};
use super::state::dispatch;
use super::turns::Turns;
use crate::budget::Budget;
use crate::engine::control::{Effort, Goal, Stats};
use crate::graph::{Problem, Routes, places_used};
use crate::puzzle::Rules;
use crate::testing::{for_planted_boards, for_random_problems};

#[test]
fn an_edge_joins_partial_paths_unless_it_closes_a_loop_or_mixes_colours() {
    let mut slots = Slots::<1>::ALL_SPENT;
    slots.set(0, OPEN);
    slots.plug(1, LOOSE | 2);
    slots.plug(3, BOUND | 4);
    let joined = slots.joined(0, 1).unwrap();
    assert_eq!([0, 1, 2].map(|slot| joined.get(slot)), [SPENT, SPENT, OPEN]);
    let joined = slots.joined(2, 3).unwrap();
    assert_eq!([1, 4].map(|slot| joined.get(slot)), [BOUND | 4, BOUND | 1]);
    assert!(
        slots.joined(1, 2).is_none()
            && slots.joined(0, 3).is_none()
            && slots.joined(3, 4).is_some()
    );
}

/// The same plan on higher slots, as a wide board would use them.
fn shifted(mut plan: Plan, offset: u8) -> Plan {
    plan.slots += usize::from(offset);
    for visit in &mut plan.visits {
        visit.slot += offset;
        visit.frontier <<= offset;
        visit.watched <<= offset;
        visit
            .arrivals
            .iter_mut()
            .for_each(|arrival| arrival.0 += offset);
        visit.exits.iter_mut().for_each(|exit| exit.slot += offset);
    }
    plan
}

#[test]
fn every_width_of_state_counts_every_solution() {
    let budget = &Budget::unlimited();
    for_random_problems(2, 300, |_, problem, truth| {
        for offset in [0, 14, 30, 46] {
            let plan = shifted(Plan::best(problem, budget).unwrap(), offset);
            let counted = dispatch(
                &plan,
                Counting {
                    budget,
                    threads: 1,
                    stats: &mut Stats::default(),
                },
            );
            assert_eq!(counted, Ok(truth.len().into()), "from slot {offset}");
        }
    });
}

/// For each direction: what one pass finds, sorted, and the bound on what it dropped.
fn passes(
    problem: Problem,
    goal: Goal,
    width: usize,
    ceiling: Option<u32>,
) -> Vec<(Vec<Routes>, Option<u32>)> {
    let (graph, budget) = (problem.graph, &Budget::unlimited());
    let pass = |plan: Plan| {
        let is_tight = problem.rules.admit_only_tight_solutions()
            || (problem.rules.admit_shortcuts() && goal != Goal::All);
        let turns = if is_tight {
            Turns::of(graph, &plan)
        } else {
            Vec::new()
        };
        let course = Rc::new(Course { plan, turns });
        let terms = Terms {
            goal,
            width,
            bytes: 1 << 30,
        };
        let mut pass = Start {
            graph,
            course: course.clone(),
            terms,
        }
        .pass();
        let mut outcome = pass
            .advance(ceiling, &mut Effort::new(u64::MAX), budget)
            .unwrap()
            .unwrap();
        let found = std::iter::from_fn(|| outcome.walks.as_mut()?.next(&course.plan, graph));
        (found.sorted().collect(), outcome.dropped)
    };
    Plan::narrow_ones(problem, budget)
        .unwrap()
        .into_iter()
        .map(pass)
        .collect()
}

fn edges(routes: &Routes) -> u32 {
    (places_used(routes) - routes.len()) as u32
}

#[test]
fn an_exact_pass_lists_every_solution_and_finds_the_shortest() {
    for_random_problems(3, 400, |_, problem, truth| {
        for (found, dropped) in passes(problem, Goal::All, usize::MAX, None) {
            assert_eq!((&found[..], dropped), (truth, None));
        }
        let least = truth.iter().map(edges).min();
        for (found, _) in passes(
            problem,
            Goal::Shortest,
            usize::MAX,
            least.map(|least| least + 1),
        ) {
            assert_eq!(found.iter().map(edges).collect_vec(), Vec::from_iter(least));
            assert!(found.iter().all(|routes| truth.contains(routes)));
        }
    });
}

#[test]
fn a_beam_finds_only_solutions_and_bounds_those_that_it_drops() {
    let (mut finds, mut misses) = (0, 0);
    for_random_problems(4, 300, |_, problem, truth| {
        let least = truth.iter().map(edges).min();
        for (goal, width) in [Goal::All, Goal::Shortest]
            .into_iter()
            .cartesian_product([2, 6])
        {
            for (found, dropped) in passes(problem, goal, width, None) {
                assert!(found.iter().all(|routes| truth.contains(routes)));
                let bound = found.iter().map(edges).chain(dropped).min();
                assert!(
                    least.is_none() || (bound.is_some() && (goal == Goal::All || bound <= least))
                );
                finds += usize::from(dropped.is_some() && !found.is_empty());
                misses += usize::from(least.is_some() && found.is_empty());
            }
        }
    });
    assert!(finds > 100 && misses > 100, "{finds} {misses}");
}

#[test]
fn no_pass_denies_a_planted_solution() {
    for_planted_boards(5, 40, 8, |covering| {
        for problem in [covering, covering.with_rules(Rules::NUMBERLINK)] {
            for (found, dropped) in passes(problem, Goal::One, 5000, None) {
                assert!(!found.is_empty() || dropped.is_some());
            }
        }
    });
}
