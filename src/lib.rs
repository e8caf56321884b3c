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
//! | read puzzles, with their [rules](Board::rules) and [notes](Board::notes) | [`str::parse`] for one [`Board`], [`Collection`] for a file of them |
//! | make or change a board in code | [`BoardBuilder`] |
//! | solve, list, count, prove unique, find the shortest, hint, generate | [`Solver`] |
//! | ask at once whether a puzzle is unique and can be joined with a cell left out | [`Solver::examine`] |
//! | tell puzzles apart, or play one move by move | [`Board::key`], [`puzzle::Game`] |
//! | give reasons, rate a puzzle, or mend one | [`Solver::explain`], [`Solver::hint_why`], [`Solver::repair`] |
//! | limit, cancel or watch the work | [`Solver::timeout`], [`CancelToken`], [`Solver::on_progress`], [`Solver::measure`] |
//! | hand a board to another solver, and read its answer | [`Solver::export`], [`Solver::decode`] |
//! | certify a verdict, or split a hard formula | [`Solver::prove`], [`Solver::split`], [`Cubes`] |
//! | check paths, a program's output, or a whole solver | [`Board::check`], [`Solver::verify`], [`Solver::score`], [`CrossCheck`] |
//! | make tests for an assignment, and mark programs on them | [`Profile`], [`Solver::suite`], [`Grader`] |
//! | show a board or a solution | [`Drawing`] |
//! | write a puzzle, or print many | [`Board::to_text`], `Book` |
//!
//! What those take and give is in the module for their job: [`puzzle`], [`format`](mod@format), [`picture`],
//! [`solve`], [`export`], [`explain`], [`generate`] or [`grading`].
//!
//! # Features
//!
//! All are on by default. A library needs none.
//!
//! - `cli`: the `flowsat` program.
//! - `grading`: the module of that name, and the questions that it adds to [`Solver`].
//! - `pdf`: a `Book` of puzzles.
//! - `png`: [`Format::Png`].
//! - `screenshots`: reading a [`Collection`] from a picture.
//! - `serde`: `Serialize` for results, and `Deserialize` too for boards, rules and solutions.
//!
//! # WebAssembly
//!
//! Without default features the library runs on `wasm32-unknown-unknown`, on one thread. It has no
//! other programs there, no reading of the memory in use, and no clock but [`Solver::clock`].

#![forbid(unsafe_code)]
// What only grading uses of the other modules is left to the linker.
#![cfg_attr(not(feature = "grading"), allow(dead_code, unused_imports))]

pub mod budget;
mod collection;
mod engine;
pub mod explain;
pub mod export;
pub mod external;
pub mod format;
pub mod generate;
#[cfg(feature = "grading")]
pub mod grading;
mod graph;
pub mod picture;
mod platform;
pub mod puzzle;
mod reduce;
pub mod solve;
mod sorting;
#[cfg(test)]
mod testing;

pub use budget::{Budget, CancelToken, Undecided};
pub use collection::Collection;
pub use export::{CnfForm, Cubes, Export, ExportError, Formula};
pub use format::{Drawing, Format, PuzzleFormat, ReadError, ReadOptions, RenderError};
#[cfg(feature = "grading")]
pub use grading::{CrossCheck, Grader, Profile};
#[cfg(feature = "pdf")]
pub use picture::Book;
pub use puzzle::{Board, BoardBuilder, Cell, Color, Rules, Solution};
pub use solve::{Count, Engine, SolveError, Solver, Uniqueness};
