//! An exact solver of Flow Free, Flow Free Bridges and Numberlink: join each pair of endpoints
//! with paths that cross only at bridges, and if the rules ask for it, cover the board.
//!
//! ```
//! use flowsat::{Board, Drawing, Format, Rules, Solver};
//!
//! let board: Board = "....CA\n.C#...\n.B..#.\nA....B".parse()?;
//! let solution = Solver::new(Rules::default().covering(true)).solve(&board)?.expect("it has a solution");
//! let grid = Drawing::new(&board).with(&solution).render(Format::Grid)?;
//! assert_eq!(grid, b"BBBCCA\nBC#CAA\nBBBB#B\nAAAAAB\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read puzzles | [`str::parse`] for one [`Board`], [`Collection`] for a file of them |
//! | solve, list, count, prove unique, export | [`Solver`] |
//! | check paths from elsewhere | [`Board::check`] |
//! | show a board or a solution | [`Drawing`] |
//! | write a puzzle | [`Board::to_text`] |
//!
//! # Features
//!
//! Both are on by default. A library needs neither.
//!
//! - `cli`: the `flowsat` program.
//! - `png`: [`Format::Png`].

// Some of what the layers offer is used only by the program.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod engine;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
#[doc(hidden)]
pub mod fuzzing;
mod process;
mod puzzle;
mod read;
mod reduce;
mod render;
mod tasks;

pub use engine::{Engine, Undecided};
pub use puzzle::{Board, Cell, Color, Fault, FaultKind, PuzzleFormat, Rules, Solution, Tile};
pub use read::{Collection, ReadError};
pub use reduce::{CnfForm, ColorCode, MatrixKind};
pub use render::{Drawing, Format, RenderError};
pub use tasks::{Count, Export, ExportError, Solutions, SolveError, Solver, Uniqueness};
