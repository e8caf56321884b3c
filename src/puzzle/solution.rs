//! Paths on a board.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Board, Cell, Color, Rules};

/// One path for each colour. A hint, or a path listed alone, leaves the other colours empty.
///
/// Paths run from a colour's first endpoint in reading order, so two solutions are equal
/// exactly when they use the same edges.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Solution {
    paths: Vec<Vec<Cell>>,
}

impl Solution {
    /// The places that it uses: its cells, with each used lane of a bridge as one.
    pub(crate) fn length(&self) -> usize {
        self.paths().map(|(_, path)| path.len()).sum()
    }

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

    /// One colour's path alone.
    pub(crate) fn single(board: &Board, color: Color, path: &[Cell]) -> Self {
        let mut paths = vec![Vec::new(); board.colors().len()];
        paths[color.index()] = path.to_vec();
        Self::from_paths(paths)
    }

    /// The cells that the two solutions use differently, in reading order.
    pub fn differences(&self, other: &Self) -> Vec<Cell> {
        let steps = |solution: &Self| -> BTreeSet<(Cell, Cell, Color)> {
            let both_ways = |(color, path): (Color, &[Cell])| {
                path.windows(2)
                    .flat_map(|pair| [(pair[0], pair[1], color), (pair[1], pair[0], color)])
                    .collect_vec()
            };
            solution.paths().flat_map(both_ways).collect()
        };
        steps(self)
            .symmetric_difference(&steps(other))
            .map(|step| step.0)
            .dedup()
            .collect()
    }

    /// Whether it leaves a cell or a lane of `board` unused, given that it joins the pairs rightly.
    pub fn leaves_a_gap(&self, board: &Board) -> bool {
        let covering = Rules::NUMBERLINK.covering(true);
        !board.check(covering, self).is_empty()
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

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Solution {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from_paths)
    }
}
