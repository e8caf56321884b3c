use std::collections::BTreeSet;

use super::*;
use crate::engine::Engine;
use crate::engine::control::Goal;
use crate::explain::tunables::{LOOKS, Look};
use crate::graph::Problem;
use crate::testing::{all_found, for_planted_boards, for_random_problems, query};

/// The name of an enum's variant.
fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").split('(').take(1).collect()
}

/// Deduces to the end, choosing an edge of a solution when it is stuck, and notes in `met` what it has used.
/// Each deduction must hold in every solution that is left, and no flaw be found while one is.
fn follow(Problem { graph, rules, .. }: Problem, solutions: &[Routes], met: &mut BTreeSet<String>) {
    let budget = Budget::unlimited();
    let mut left = solutions
        .iter()
        .map(|routes| (routes, EdgeSet::new(graph, graph.route_edges(routes))))
        .collect_vec();
    let mut deducer = Deducer::new(graph, rules, &budget).unwrap();
    while deducer.flaw().is_none() && (left.is_empty() || !deducer.is_solved()) {
        if deducer.position.ready.is_empty() {
            try_every_supposition(&mut deducer.position, &left, met);
        }
        let Some(deduction) = deducer.simplest(&budget).unwrap() else {
            let Some((chosen, _)) = left.get(left.len() / 2) else {
                return;
            };
            let told = deducer.best_edge_of(chosen, &budget).unwrap();
            left.retain(|(_, edges)| {
                told.on()
                    .iter()
                    .all(|&[one, other]| edges.contains(graph.edge(one, other)))
            });
            continue;
        };
        if let Deduction::Forced(forced) = &deduction {
            met.insert(format!("{:?}", forced.kind));
        }
        for (_, edges) in &left {
            let has = |&[one, other]: &[Place; 2]| edges.contains(graph.edge(one, other));
            assert!(
                deduction.on().iter().all(has),
                "{deduction:?} under {rules:?}"
            );
            assert!(
                !deduction.off().iter().any(has),
                "{deduction:?} under {rules:?}"
            );
        }
    }
    assert_eq!(
        deducer.flaw().is_some(),
        left.is_empty(),
        "{:?} under {rules:?}",
        deducer.flaw()
    );
}

/// The simpler techniques would hide the rest, so each is tried wherever it applies.
fn try_every_supposition(
    position: &mut Position,
    left: &[(&Routes, EdgeSet)],
    met: &mut BTreeSet<String>,
) {
    let open = position
        .graph
        .edges()
        .map(|(edge, _)| edge)
        .filter(|&edge| position.is_open(edge))
        .collect_vec();
    let looks = LOOKS
        .iter()
        .flat_map(|&look| {
            [
                look,
                Look {
                    followed: 0,
                    ..look
                },
            ]
        })
        .unique_by(|look| (look.scope as u8, look.followed));
    for (edge, supposes_on, look) in itertools::iproduct!(open, [true, false], looks.collect_vec())
    {
        let start = position.decided();
        if let Some(trial) = position.try_out(
            edge,
            supposes_on,
            look,
            &mut Regions::default(),
            &Budget::unlimited(),
        ) {
            assert!(
                left.iter()
                    .all(|(_, edges)| edges.contains(edge) != supposes_on),
                "{trial:?} under {:?}",
                position.rules()
            );
            met.extend((!left.is_empty()).then(|| variant(&trial.flaw)));
        }
        position.undo_to(start);
    }
}

#[test]
fn every_technique_is_used_and_holds_in_every_solution() {
    let mut met = BTreeSet::new();
    for_random_problems(171, 300, |_, problem, solutions| {
        follow(problem, solutions, &mut met)
    });
    let mut check = |planted: Problem| {
        // Without rules, a larger board has too many solutions to list.
        let is_small = planted.graph.place_bound() <= 16;
        for problem in Rules::ALL
            .iter()
            .filter(|&&rules| is_small || rules != Rules::NUMBERLINK)
            .map(|&rules| planted.with_rules(rules))
        {
            follow(
                problem,
                &all_found(|stats, sink| {
                    Engine::Backtrack.search(&query(problem, Goal::All), stats, sink)
                }),
                &mut met,
            );
        }
    };
    for_planted_boards(172, 60, 6, &mut check);
    // Loops and crossings need room.
    for board in [
        "A...\n....\n....\nA...",
        "..A..\n.....\n.....\n..A..",
        "A...B\n.....\n..#..\n.....\nB...A",
        "A....\n..#..\n.#..B\nA...B",
        "A....\n.....\n..B..\n.....\nB...A",
    ] {
        check(Problem::new(
            &Graph::new(&board.parse().unwrap()),
            Rules::NUMBERLINK,
        ));
    }
    let all = "Avoid(Crossing) Avoid(DeadEnd) Avoid(Loop) Avoid(Zigzag) Bottleneck Clash Corner Corridor Crossing DeadEnd Diagonal Join Lane Loop \
        OddEnds OnlyWay Parted Shades Stranded Stuck Zigzag";
    assert_eq!(met.iter().join(" "), all);
}

/// Random boards hardly ever come to this.
#[test]
fn a_corner_may_not_join_the_two_lanes_of_a_bridge() {
    let graph = Graph::new(&"A......\n...#...\n.......\nB....BA".parse().unwrap());
    let edge = |ends: [[u32; 2]; 2]| {
        let [one, other] = graph.places_of_step(ends.map(Into::into)).unwrap();
        graph.edge(one, other)
    };
    let (rules, budget) = (Rules::NUMBERLINK.covering(true), Budget::unlimited());
    let mut deducer = Deducer::new(&graph, rules, &budget).unwrap();
    assert!(
        deducer.assume([[0, 3], [2, 3], [1, 2], [1, 4]].map(|end| (edge([[1, 3], end]), true)))
    );
    let refuted = deducer
        .refute(edge([[0, 1], [0, 2]]), false, &budget)
        .unwrap();
    assert!(matches!(refuted.unwrap().trial.flaw, Flaw::OwnCrossing(..)));
}
