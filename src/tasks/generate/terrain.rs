//! Scatters bridges, holes, warps and walls on an empty board.

use fastrand::Rng;
use itertools::Itertools;

use super::Request;
use crate::puzzle::{Blueprint, Cell, Graph, Place};

/// None if this try left no room for everything, or left the board in pieces.
pub(super) fn lay_out(request: &Request, random: &mut Rng) -> Option<(Blueprint, Graph)> {
    let mut blueprint = Blueprint::new(request.width, request.height, request.tiling);
    let bare = blueprint.draft().ok()?;
    let mut cells = bare.board().cells().collect_vec();
    random.shuffle(&mut cells);
    // Each bridge keeps its neighbours to itself, so that both lanes can start as short paths.
    let mut reserved = vec![false; cells.len()];
    let inside =
        |cell: &&Cell| (1..request.height - 1).contains(&cell.row) && (1..request.width - 1).contains(&cell.column);
    for &cell in cells.iter().filter(inside) {
        let around = bare.board().neighbors(cell).chain([cell]).map(|near| bare.board().index(near)).collect_vec();
        if blueprint.bridges.len() < request.bridges && around.iter().all(|&index| !reserved[index]) {
            around.iter().for_each(|&index| reserved[index] = true);
            blueprint.bridges.push(cell);
        }
    }
    let mut graph = Graph::new(blueprint.draft().ok()?.board());
    for &cell in cells.iter().filter(|&&cell| !reserved[bare.board().index(cell)]) {
        if blueprint.holes.len() < request.holes
            && graph.neighbors(graph.place(cell)).all(|next| has_links_to_spare(&graph, next))
        {
            graph.remove(graph.place(cell));
            blueprint.holes.push(cell);
        }
    }
    let usable =
        blueprint.possible_warps().into_iter().filter(|ends| !ends.iter().any(|end| blueprint.holes.contains(end)));
    blueprint.warps = random.choose_multiple(usable, request.warps);
    let mut edges = graph.edges().map(|(_, ends)| ends).collect_vec();
    random.shuffle(&mut edges);
    for [one, other] in edges {
        if blueprint.walls.len() < request.walls && has_links_to_spare(&graph, one) && has_links_to_spare(&graph, other)
        {
            graph.retain_links(one, |next| next != other);
            blueprint.walls.push([graph.cell(one), graph.cell(other)]);
        }
    }
    let made = [&blueprint.bridges.len(), &blueprint.holes.len(), &blueprint.warps.len(), &blueprint.walls.len()];
    let graph = Graph::new(blueprint.draft().ok()?.board());
    (made == [&request.bridges, &request.holes, &request.warps, &request.walls] && is_connected(&graph))
        .then_some((blueprint, graph))
}

/// A dead end would give away that a path ends there.
fn has_links_to_spare(graph: &Graph, place: Place) -> bool {
    graph.neighbors(place).count() > 2
}

fn is_connected(graph: &Graph) -> bool {
    let mut reached = vec![false; graph.place_bound()];
    let mut stack = graph.places().take(1).collect_vec();
    while let Some(place) = stack.pop() {
        if !std::mem::replace(&mut reached[place.index()], true) {
            stack.extend(graph.neighbors(place));
        }
    }
    graph.places().all(|place| reached[place.index()])
}
