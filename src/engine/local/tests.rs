use super::{Filler, Router};
use crate::budget::Budget;
use crate::engine::control::{Effort, Resumable, Step};
use crate::testing::{drive, for_planted_boards, for_random_problems};

#[test]
fn routing_and_filling_report_nothing_but_solutions() {
    let mut reports = 0;
    for_random_problems(1, 100, |_, problem, truth| {
        let found = if problem.rules.admit_shortcuts() {
            drive(&mut Router::new(problem.graph, 0), 10).0
        } else if problem.rules.call_for_detours() {
            drive(&mut Filler::new(problem, 0), 60).0
        } else {
            return;
        };
        assert!(found.iter().all(|routes| truth.contains(routes)));
        reports += found.len();
    });
    assert!(reports > 100);
}

#[test]
fn filling_alone_covers_planted_boards_of_every_kind() {
    for_planted_boards(2, 30, 16, |problem| {
        let step =
            Filler::new(problem, 0).advance(&mut Effort::new(100_000_000), &Budget::unlimited());
        assert!(matches!(step, Ok(Step::Found(routes)) if problem.is_covered_by(&routes)));
    });
}
