//! What a puzzle is: the board, the rules, questions, solutions, and the checker that holds one to the other.

mod board;
mod builder;
mod check;
mod claim;
mod game;
mod geometry;
mod key;
mod partial;
mod pencil;
mod play;
mod question;
mod rules;
mod simpler;
mod solution;

pub use board::{Board, Color, Tile, Warp};
pub use builder::BoardBuilder;
pub use check::{Fault, FaultKind};
pub(crate) use check::{check_paths, check_some_paths};
pub(crate) use claim::{Claim, Coloring, PartialPath, whole_paths};
pub use game::Game;
pub(crate) use geometry::{Axis, Side};
pub use geometry::{Cell, Tiling};
pub use key::Key;
pub use partial::BuildError;
pub(crate) use partial::{MAX_CELLS, PartialBoard, default_label};
pub use pencil::{Line, PencilMarks};
pub use play::{Edges, Play};
pub(crate) use question::Topic;
pub use question::{Closing, Ending, Question};
pub use rules::{Rules, UnknownRules};
pub use solution::Solution;
