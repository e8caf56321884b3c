use fastrand::Rng;

use super::*;
use crate::engine::{Order, Sweep};
use crate::generate::Request;
use crate::graph::{Feature, Graph, Scan, Strictness, random_board};
use crate::puzzle::{BoardBuilder, Cell, Rules};
use crate::solve::Solver;
use crate::testing::{drive, for_planted_boards};

const RULES: [Rules; 2] = [Rules::FLOW_FREE, Rules::NUMBERLINK.covering(true)];

/// None if the board does not suit it. The vectors of this processor and those of any must do the same.
fn search(problem: Problem) -> Option<Option<Routes>> {
    let [one, other] = [Level::new(), Level::baseline()].map(|vectors| {
        let mut stats = Stats::default();
        let step =
            RowSearch::new(problem, vectors)?.advance(usize::MAX, &Budget::unlimited(), &mut stats);
        Some((
            if let Step::Found(routes) = step.unwrap() {
                Some(routes)
            } else {
                None
            },
            stats,
        ))
    });
    assert_eq!(one, other);
    Some(one?.0)
}

/// How often it finds a cover. It must, exactly when the sweep does.
fn agrees_with_the_sweep(graph: &Graph) -> usize {
    let finds = |rules: &&Rules| {
        let problem = Problem::new(graph, **rules);
        let Some(found) = search(problem) else {
            return false;
        };
        let (all, is_finished) = drive(
            &mut Sweep::new(problem, Strictness::Tight, Order::Lines(Scan::READING)),
            10_000,
        );
        assert!(is_finished);
        assert!(
            found.map_or(all.is_empty(), |routes| all.contains(&routes)),
            "{rules} on {graph:?}"
        );
        !all.is_empty()
    };
    RULES.iter().filter(finds).count()
}

#[test]
fn it_finds_a_tight_cover_whenever_there_is_one() {
    let mut random = Rng::with_seed(21);
    for feature in [
        Feature::Plain,
        Feature::Bridges,
        Feature::Walls,
        Feature::Holes,
    ] {
        let features = [feature, Feature::Walls];
        let boards = (0..5000).map(|round| random_board(&mut random, &features[..=round % 2]));
        let found: usize = boards
            .map(|board| agrees_with_the_sweep(&Graph::new(&board)))
            .sum();
        assert!(found > 20, "{feature:?}: {found}");
    }
    for_planted_boards(22, 300, 10, |problem| {
        _ = agrees_with_the_sweep(problem.graph)
    });
}

/// These have several bands, whose borders fall anywhere in a row.
#[test]
fn it_solves_large_puzzles_of_every_width() {
    for width in (6..63).step_by(7) {
        let height = 600 / width + 2;
        let (walls, holes, bridges) = (
            width as usize % 4,
            width as usize % 3,
            width as usize % 2 * 2,
        );
        let request = Request {
            walls,
            holes,
            bridges,
            ..Request::new(width, height)
        };
        let solver = Solver::new(Rules::FLOW_FREE);
        let board = solver
            .generate(&request)
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .board;
        assert_eq!(
            agrees_with_the_sweep(&Graph::new(&board)),
            2,
            "{}",
            board.to_native(None)
        );
    }
}

#[test]
fn it_takes_a_board_up_to_the_size_of_its_words() {
    for (width, height, fits) in [
        (62, 255, true),
        (256, 62, true),
        (257, 62, false),
        (63, 63, false),
        (2, 256, false),
        (9, 1, false),
    ] {
        let mut builder = BoardBuilder::new(width, height);
        let rows = (0..height).map(|row| [Cell::new(row, 0), Cell::new(row, width - 1)]);
        builder.set_pairs(&rows.collect::<Vec<_>>());
        let graph = Graph::new(&builder.build().unwrap());
        assert_eq!(
            agrees_with_the_sweep(&graph) == 2,
            fits,
            "{width} by {height}"
        );
    }
}
