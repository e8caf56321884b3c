use fastrand::Rng;

use super::*;
use crate::engine::control::Goal;
use crate::engine::count_solutions;
use crate::puzzle::{BoardBuilder, Rules};
use crate::testing::query;

#[test]
fn every_scan_agrees_with_the_frontier_on_any_pair_with_holes_and_walls() {
    let (mut random, mut longest) = (Rng::with_seed(19), 0);
    for case in 0..250 {
        let (width, height) = match case % 20 {
            0 => (7, random.u32(15..23)),
            5 | 10 => (random.u32(8..13), random.u32(2..4)),
            _ => (random.u32(1..8), random.u32(2..8)),
        };
        let mut cell = || Cell::new(random.u32(..height), random.u32(..width));
        let mut builder = BoardBuilder::new(width, height).pair("A", cell(), cell());
        for (hole, wall) in (0..case % 4).map(|_| (cell(), cell())) {
            builder = builder
                .hole(hole)
                .wall(wall, Cell::new(wall.row + 1, wall.column));
        }
        let Ok(board) = builder.build() else { continue };
        let graph = Graph::new(&board);
        for rules in [Rules::NUMBERLINK, Rules::NUMBERLINK.covering(true)] {
            let query = query(Problem::new(&graph, rules), Goal::All);
            let stats = &mut Stats::default();
            let expected = count_solutions(&query, stats).unwrap();
            longest = longest.max(expected.bits());
            for scan in Scan::ALL
                .into_iter()
                .filter(|scan| !scan.by_columns || height < 8)
            {
                let mut plan = Plan::along(query.problem, scan).unwrap();
                if random.bool() {
                    plan.vectors = Level::baseline();
                }
                let count = plan.count(&query, stats).unwrap();
                assert_eq!(
                    count,
                    expected,
                    "{scan:?} under {rules} on\n{}",
                    board.to_native(None)
                );
            }
        }
    }
    assert!(longest > 64, "no count needed two moduli");
}

/// Wider than a window, and with three moduli. kunisura/GGCount gives the same count.
#[test]
fn a_wide_board_has_its_known_count_with_vectors_and_without() {
    let board = BoardBuilder::new(13, 13).pair("A", Cell::new(0, 0), Cell::new(12, 12));
    let graph = Graph::new(&board.build().unwrap());
    let query = query(Problem::new(&graph, Rules::NUMBERLINK), Goal::All);
    for vectors in [Level::new(), Level::baseline()] {
        let plan = Plan {
            vectors,
            ..Plan::best(query.problem).unwrap()
        };
        let count = plan.count(&query, &mut Stats::default()).unwrap();
        assert_eq!(count.to_string(), "64528039343270018963357185158482118");
    }
}

#[test]
fn a_family_is_numbered_without_gaps() {
    for (ties, nests) in itertools::iproduct!(0..3, [false, true]) {
        let family = Family {
            length: 7,
            ties,
            nests,
        };
        assert_eq!(Numbering::new(family).size() as u64, family.size());
    }
}
