//! The private half of the Python package: handles on the library's values, and its questions as plain data.
//! The modules in `../flowsat` give them their names, types and documentation.

mod board;
mod data;
mod errors;
mod game;
mod listing;
mod series;
mod solver;
mod waiting;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        board::{Board, Paths},
        game::Game,
        listing::Listing,
        series::Series,
        solver::Solver,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
