//! Paths on a board.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Board, Cell, Color, Graph, Place, Routes};

/// One path for each colour. A hint, or a path listed alone, leaves the other colours empty.
///
/// Paths run from a colour's first endpoint in reading order, so two solutions are equal
/// exactly when they use the same edges.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    paths: Vec<Vec<Cell>>,
}

impl Solution {
    /// Takes the cells of each colour's path, in the order of [`Board::colors`].
    /// Nothing is checked: see [`Board::check`].
    pub fn from_paths(mut paths: Vec<Vec<Cell>>) -> Self {
        for path in &mut paths {
            if path.first() > path.last() {
                path.reverse();
            }
        }
        Self { paths }
    }

    pub(crate) fn from_routes(graph: &Graph, routes: &Routes) -> Self {
        let cells = |route: &Vec<_>| route.iter().map(|&place| graph.cell(place)).collect();
        Self::from_paths(routes.iter().map(cells).collect())
    }

    /// One colour's path alone.
    pub(crate) fn single(board: &Board, color: Color, path: &[Cell]) -> Self {
        let mut paths = vec![Vec::new(); board.colors().len()];
        paths[color.index()] = path.to_vec();
        Self::from_paths(paths)
    }

    /// The cells that the two solutions use differently, in reading order.
    pub(crate) fn differences(&self, other: &Self) -> Vec<Cell> {
        let steps = |solution: &Self| -> BTreeSet<(Cell, Cell, Color)> {
            let both_ways = |(color, path): (Color, &[Cell])| {
                path.windows(2).flat_map(|pair| [(pair[0], pair[1], color), (pair[1], pair[0], color)]).collect_vec()
            };
            solution.paths().flat_map(both_ways).collect()
        };
        steps(self).symmetric_difference(&steps(other)).map(|step| step.0).dedup().collect()
    }

    /// The cells of one colour's path, endpoints included.
    pub fn path(&self, color: Color) -> &[Cell] {
        self.paths.get(color.index()).map_or(&[], Vec::as_slice)
    }

    /// Each colour that has a path, with its cells.
    pub fn paths(&self) -> impl Iterator<Item = (Color, &[Cell])> + Clone {
        let all = (0..).map(Color).zip(self.paths.iter().map(Vec::as_slice));
        all.filter(|(_, path)| !path.is_empty())
    }
}

impl Graph {
    /// The places of a path that obeys the rules, and does not start on a bridge.
    pub fn route_of(&self, path: &[Cell]) -> Vec<Place> {
        let mut route: Vec<Place> = Vec::with_capacity(path.len());
        for &cell in path {
            let arrival = route.last().and_then(|&last| self.neighbors(last).find(|&next| self.cell(next) == cell));
            route.push(arrival.unwrap_or(self.place(cell)));
        }
        route
    }

    pub fn routes_of(&self, solution: &Solution) -> Routes {
        self.colors().map(|color| self.route_of(solution.path(color))).collect()
    }
}
