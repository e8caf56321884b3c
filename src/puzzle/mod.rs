//! What a puzzle is: the board, the rules, solutions, and the graph that engines search.

mod blueprint;
mod board;
mod check;
mod corner;
mod draft;
mod geometry;
mod graph;
mod heading;
mod notation;
mod problem;
mod random;
mod solution;
mod trace;

pub(crate) use blueprint::Blueprint;
pub use board::{Board, Color, Tile};
pub use check::{Fault, FaultKind};
pub(crate) use check::{check_paths, check_some_paths};
pub(crate) use corner::{Corner, Turn};
pub(crate) use draft::{Draft, DraftError, MAX_CELLS, default_label};
pub use geometry::Cell;
pub(crate) use geometry::{Axis, Side, Tiling};
pub(crate) use graph::{Edge, Graph, Place, Role};
pub(crate) use heading::Heading;
pub(crate) use notation::EMPTY_SYMBOLS;
pub use notation::PuzzleFormat;
pub use problem::Rules;
pub(crate) use problem::{Problem, Strictness};
pub(crate) use random::{Feature, random_board};
pub use solution::Solution;
pub(crate) use trace::{EdgeSet, Routes};
