//! The puzzles of one seed.

use pyo3::prelude::*;

use crate::board::{Board, Paths};
use crate::data::{Rating, rating};
use crate::errors::Outcome;
use crate::waiting::{Watch, aside};

#[pyclass(frozen, module = "flowsat._native")]
pub struct Series {
    pub series: flowsat::generate::Series,
    pub watch: Watch,
    pub is_quick: bool,
}

#[pymethods]
impl Series {
    /// A board, its solution, its rating, and its record.
    fn get(
        &self,
        py: Python,
        index: usize,
    ) -> Outcome<(Board, Option<Paths>, Option<Rating>, String)> {
        let make = || {
            let ended =
                || Err(flowsat::Undecided::GaveUp("no further puzzle turns up".to_owned()).into());
            let puzzle = self.series.get(index).unwrap_or_else(ended)?;
            let (rated, record) = (
                puzzle.is_unique.then(|| rating(puzzle.difficulty)),
                puzzle.record(index + 1),
            );
            Ok((
                puzzle.board.into(),
                puzzle.solution.map(Paths),
                rated,
                record,
            ))
        };
        if self.is_quick {
            self.watch.here(py, make)
        } else {
            aside(py, &self.watch.token, make)
        }
    }
}
