//! How hard a formula is, by giving it to a solver.

use std::io::{self, BufWriter, Write};

use super::{BUFFER, Formula};
use crate::budget::Undecided;
use crate::engine::control::Halt;
use crate::engine::{prove, refutes_outside};
use crate::graph::Graph;
use crate::platform::clock;
use crate::puzzle::Board;
use crate::solve::{SolveError, Solver};

/// Where the measuring of a formula's effort ends, after some seconds. The docs give the number.
const MOST_LEARNT_CLAUSES: usize = 100_000;

/// What it took a SAT solver to decide a formula.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Effort {
    /// `None` if the solver was cut off.
    pub is_satisfiable: Option<bool>,
    /// The clauses that varisat learnt, which are the same on any machine; or the seconds of a
    /// [`sat_solver`](Solver::sat_solver).
    pub amount: f64,
}

impl Solver {
    /// Gives the export of `formula` to the [`sat_solver`](Self::sat_solver) or else to varisat, which is cut off after
    /// 100,000 learnt clauses. Either is cut off at the time limit.
    ///
    /// ```
    /// use flowsat::{Formula, Solver};
    ///
    /// let effort = Solver::default().effort(&"A.B\n...\nB.A".parse()?, &Formula::default())?;
    /// assert_eq!(effort.is_satisfiable, Some(false));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If another limit is reached, or the solver cannot be run or gives no answer.
    pub fn effort(&self, board: &Board, formula: &Formula) -> Result<Effort, SolveError> {
        self.ask(board, |run| {
            let graph = Graph::new(board);
            let encoder = run.encoder(&graph, formula)?;
            let (start, mut learnt) = (clock::now(), Learnt::default());
            let (is_refuted, amount) = match &run.settings.sat_solver {
                Some(program) => (
                    refutes_outside(program, &encoder, &run.budget),
                    (clock::now() - start).as_secs_f64(),
                ),
                None => {
                    let is_refuted = prove(
                        &encoder,
                        &run.budget,
                        &mut BufWriter::with_capacity(BUFFER, &mut learnt),
                    );
                    (is_refuted, learnt.count.min(MOST_LEARNT_CLAUSES) as f64)
                }
            };
            let is_satisfiable = match is_refuted {
                _ if learnt.count >= MOST_LEARNT_CLAUSES => None,
                Err(Halt::Undecided(Undecided::Time)) => None,
                is_refuted => Some(!is_refuted?),
            };
            Ok(Effort {
                is_satisfiable,
                amount,
            })
        })
    }
}

/// Counts the clauses that a textual DRAT proof adds, and stops the solver by failing.
#[derive(Default)]
struct Learnt {
    count: usize,
    is_deleting: bool,
}

impl Write for Learnt {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.count >= MOST_LEARNT_CLAUSES {
            return Err(io::Error::other(Undecided::Cancelled));
        }
        for &byte in bytes {
            match byte {
                b'd' => self.is_deleting = true,
                b'\n' => self.count += usize::from(!std::mem::take(&mut self.is_deleting)),
                _ => {}
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
