use super::count::Counting;
use super::plan::Plan;
use super::slots::{BOUND, LOOSE, OPEN, SPENT, Slots};
use super::state::dispatch;
use crate::budget::Budget;
use crate::engine::control::Stats;
use crate::testing::for_random_problems;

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
                plan,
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
