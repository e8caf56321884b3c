//! Proofs of unsolvability that take linear time, and that search would take for ever to find.

use crate::budget::{Budget, Undecided};
use crate::engine::control::Stats;
use crate::graph::{Graph, Place, Problem};
use crate::puzzle::{Color, Side};

type Argument = (&'static str, fn(Problem) -> bool);

pub(super) const ARGUMENTS: [Argument; 4] = [
    ("an unusable place", has_unusable_place),
    ("a cut-off region", has_cut_off_region),
    ("parity", breaks_parity),
    ("pairs that must cross", lacks_bridges),
];

/// Whether some argument proves that there is no solution.
pub(crate) fn refutes(
    problem: Problem,
    budget: &Budget,
    stats: &mut Stats,
) -> Result<bool, Undecided> {
    budget.reserve(problem.graph.place_bound() * 16)?;
    for (name, holds) in ARGUMENTS {
        budget.check()?;
        if holds(problem) {
            stats.set_method(name);
            return Ok(true);
        }
    }
    Ok(false)
}

/// A place must be used but has too few neighbours, or a bridge needs a second colour.
fn has_unusable_place(problem: Problem) -> bool {
    let graph = problem.graph;
    let is_stranded = |place| {
        problem.must_use(place) && graph.neighbors(place).count() < graph.path_degree(place)
    };
    graph.places().any(is_stranded)
        || (graph.colors().len() == 1
            && graph
                .bridges()
                .any(|lanes| lanes.iter().all(|&lane| problem.must_use(lane))))
}

/// Terminals wall a colour's two ends apart, or wall in a place that must be covered.
fn has_cut_off_region(problem: Problem) -> bool {
    let graph = problem.graph;
    let mut region = vec![None; graph.place_bound()];
    let is_free = |place| graph.terminal_color(place).is_none();
    for start in graph.places().filter(|&place| is_free(place)) {
        let mut stack = Vec::from_iter(region[start.index()].is_none().then_some(start));
        region[start.index()].get_or_insert(start);
        while let Some(place) = stack.pop() {
            for next in graph.neighbors(place) {
                if is_free(next) && region[next.index()].is_none() {
                    region[next.index()] = Some(start);
                    stack.push(next);
                }
            }
        }
    }
    let mut is_served = vec![false; graph.place_bound()];
    for [one, other] in graph.colors().map(|color| graph.terminals(color)) {
        let beside = |end| graph.neighbors(end).filter_map(|next| region[next.index()]);
        let mut joined = graph.are_linked(one, other);
        for shared in beside(one).filter(|&near| beside(other).any(|far| far == near)) {
            is_served[shared.index()] = true;
            joined = true;
        }
        if !joined {
            return true;
        }
    }
    graph.places().any(|place| {
        problem.must_use(place) && region[place.index()].is_some_and(|own| !is_served[own.index()])
    })
}

/// Where places can be shaded like a chessboard, each edge has one end of each shade, so on a
/// covered board the two shades need equally many edge ends. Hexagons and odd warps have no shading.
fn breaks_parity(problem: Problem) -> bool {
    let graph = problem.graph;
    let mut shade: Vec<Option<bool>> = vec![None; graph.place_bound()];
    for start in graph.places() {
        if shade[start.index()].is_some() {
            continue;
        }
        shade[start.index()] = Some(true);
        let (mut stack, mut balance, mut applies) = (vec![(start, true)], 0, true);
        while let Some((place, dark)) = stack.pop() {
            applies &= problem.must_use(place);
            balance += graph.path_degree(place) as i64 * if dark { 1 } else { -1 };
            for next in graph.neighbors(place) {
                applies &= shade[next.index()] != Some(dark);
                if shade[next.index()].is_none() {
                    shade[next.index()] = Some(!dark);
                    stack.push((next, !dark));
                }
            }
        }
        if applies && balance != 0 {
            return true;
        }
    }
    false
}

/// In the plane, two pairs that alternate around one face must cross, and each crossing takes a
/// bridge of its own. A board with warps is not a plane.
fn lacks_bridges(problem: Problem) -> bool {
    let graph = problem.graph;
    if graph.has_warps() {
        return false;
    }
    let is_whole = |lane: &Place| graph.neighbors(*lane).count() == 2;
    let bridges = graph
        .bridges()
        .filter(|lanes| lanes.iter().all(is_whole))
        .count();
    let mut walked = vec![0u8; graph.place_bound()];
    let mut terminals = graph.colors().flat_map(|color| graph.terminals(color));
    terminals.any(|start| {
        graph.tiling().sides().any(|side| {
            let is_new =
                walked[start.index()] & side.bit() == 0 && graph.across(start, side).is_some();
            is_new
                && crossings_exceed(
                    &colors_around_face(graph, (start, side), &mut walked),
                    bridges,
                )
        })
    })
}

/// Walks the face beside the edge `first`, with each bridge as one point. Lists a terminal once.
fn colors_around_face(graph: &Graph, first: (Place, Side), walked: &mut [u8]) -> Vec<Color> {
    let tiling = graph.tiling();
    let across = |place, side| {
        let next = graph
            .across(place, side)
            .or_else(|| graph.across(graph.twin(place)?, side))?;
        Some(graph.place(graph.cell(next)))
    };
    let mut met = Vec::new();
    let mut dart = Some(first);
    while let Some((place, side)) =
        dart.filter(|(place, side)| walked[place.index()] & side.bit() == 0)
    {
        walked[place.index()] |= side.bit();
        met.extend(graph.terminal_color(place).map(|color| (place, color)));
        dart = across(place, side).and_then(|next| {
            let back = tiling.opposite(side);
            let clockwise = (1..tiling.side_count())
                .map(|steps| tiling.rotated(back, steps))
                .chain([back]);
            Some((
                next,
                clockwise
                    .into_iter()
                    .find(|&exit| across(next, exit).is_some())?,
            ))
        });
    }
    itertools::Itertools::unique(met.into_iter())
        .map(|(_, color)| color)
        .collect()
}

fn crossings_exceed(around: &[Color], bridges: usize) -> bool {
    let counts = itertools::Itertools::counts(around.iter());
    let mut open: Vec<Color> = Vec::new();
    let mut opened = rustc_hash::FxHashSet::default();
    let mut crossings = 0;
    around
        .iter()
        .filter(|color| counts[color] == 2)
        .any(|&color| {
            if opened.insert(color) {
                open.push(color);
            } else if let Some(depth) = open.iter().rposition(|&other| other == color) {
                open.remove(depth);
                crossings += open.len() - depth;
            }
            crossings > bridges
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::for_random_problems;

    #[test]
    fn each_argument_applies_sometimes_and_never_to_a_board_that_backtracking_solves() {
        let mut applied = [0; ARGUMENTS.len()];
        for_random_problems(1, 1500, |_, problem, truth| {
            for (times, (name, holds)) in applied.iter_mut().zip(ARGUMENTS) {
                *times += usize::from(holds(problem));
                assert!(
                    !holds(problem) || truth.is_empty(),
                    "{name}, under {}",
                    problem.rules
                );
            }
        });
        assert!(applied.iter().all(|&times| times > 20), "{applied:?}");
    }
}
