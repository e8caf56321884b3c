//! Arguments from counting neighbours, regions and chessboard shades.

use super::Refutation;
use crate::graph::{Graph, Place, Problem};
use crate::puzzle::Color;

/// A place must be used but has too few neighbours, or a bridge needs a second colour.
pub(super) fn unusable_place(problem: Problem) -> Option<Refutation> {
    let graph = problem.graph;
    let is_stranded = |&place: &Place| {
        problem.must_use(place) && graph.neighbors(place).count() < graph.path_degree(place)
    };
    let needs_two = |lanes: &[Place; 2]| {
        graph.colors().len() == 1 && lanes.iter().all(|&lane| problem.must_use(lane))
    };
    let stranded = graph.places().find(is_stranded).map(Refutation::Stranded);
    stranded.or_else(|| {
        graph
            .bridges()
            .find(needs_two)
            .map(|lanes| Refutation::LoneColor(lanes[0]))
    })
}

/// Terminals wall a colour's two ends apart, or wall in a place that must be covered.
pub(super) fn cut_off_region(problem: Problem) -> Option<Refutation> {
    let graph = problem.graph;
    let region = regions(graph, |place| graph.neighbors(place));
    let mut is_served = vec![false; graph.place_bound()];
    for color in graph.colors() {
        let [one, other] = graph.terminals(color);
        let mut is_joined = graph.are_linked(one, other);
        for shared in shared_regions(graph, &region, color) {
            (is_served[shared.index()], is_joined) = (true, true);
        }
        if !is_joined {
            return Some(Refutation::Parted(color));
        }
    }
    let is_walled_in = |&place: &Place| {
        problem.must_use(place) && region[place.index()].is_some_and(|own| !is_served[own.index()])
    };
    graph.places().find(is_walled_in).map(Refutation::WalledIn)
}

/// For each place that is no terminal, the first place that it can reach without passing one.
pub(super) fn regions<Near: Iterator<Item = Place>>(
    graph: &Graph,
    near: impl Fn(Place) -> Near,
) -> Vec<Option<Place>> {
    let (mut region, mut stack) = (vec![None; graph.place_bound()], Vec::new());
    for start in graph.places() {
        stack.push(start);
        while let Some(place) = stack.pop() {
            if region[place.index()].is_none() && graph.terminal_color(place).is_none() {
                region[place.index()] = Some(start);
                stack.extend(near(place).filter(|next| region[next.index()].is_none()));
            }
        }
    }
    region
}

/// The regions beside both terminals of `color`, some more than once.
pub(super) fn shared_regions(
    graph: &Graph,
    region: &[Option<Place>],
    color: Color,
) -> impl Iterator<Item = Place> {
    let [near, far] = graph
        .terminals(color)
        .map(|end| graph.neighbors(end).filter_map(|next| region[next.index()]));
    near.filter(move |&near| far.clone().any(|far| far == near))
}

/// Where places can be shaded like a chessboard, each edge has one end of each shade, so on a
/// covered board the two shades need equally many edge ends. Hexagons and odd warps have no shading.
pub(super) fn parity(problem: Problem) -> Option<Refutation> {
    let graph = problem.graph;
    let mut shade: Vec<Option<bool>> = vec![None; graph.place_bound()];
    let mut part = Vec::new();
    for start in graph.places() {
        if shade[start.index()].is_some() {
            continue;
        }
        shade[start.index()] = Some(true);
        part.clear();
        let (mut stack, mut balance, mut applies) = (vec![(start, true)], 0, true);
        while let Some((place, dark)) = stack.pop() {
            part.push(place);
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
            let (dark, light) = part
                .iter()
                .partition(|place| shade[place.index()] == Some(true));
            return Some(Refutation::Parity { dark, light });
        }
    }
    None
}
