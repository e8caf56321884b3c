//! The solution that uses the fewest places.

use std::ops::ControlFlow;

use super::{Run, SolveError, Solver};
use crate::budget::Undecided;
use crate::engine::control::Goal;
use crate::graph::{Graph, Problem};
use crate::puzzle::{Board, Solution};

/// The shortest solution that was found, and what is proved about it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Shortest {
    /// The solution.
    pub solution: Solution,
    /// The places that it uses: its cells, endpoints included, with each used lane of a bridge as one.
    pub length: usize,
    /// No solution uses fewer places than this.
    pub bound: usize,
    /// The limit that ended the search. None just when `bound` is `length`, so that the solution is proved shortest.
    pub limit: Option<Undecided>,
}

impl Solver {
    /// The solution that uses the fewest places, or `None` if there is none. Under cover, all are as long.
    ///
    /// On a large board the proof may never end, so set a [`timeout`](Self::timeout). A limit is an error only if no solution is known by then.
    ///
    /// ```
    /// # use flowsat::{Board, Rules, Solver};
    /// let board: Board = "A.B.A\n..B..\n.....".parse()?;
    /// let shortest = Solver::new(Rules::NUMBERLINK).shortest(&board)?.unwrap();
    /// assert_eq!((shortest.length, shortest.bound), (11, 11));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shortest(&self, board: &Board) -> Result<Option<Shortest>, SolveError> {
        self.ask(board, Run::shortest)
    }
}

impl Run<'_> {
    fn shortest(&mut self) -> Result<Option<Shortest>, SolveError> {
        let (graph, is_any) = (Graph::new(self.board), self.rules.requires_cover());
        let mut best: Option<(usize, Solution)> = None;
        let goal = if is_any { Goal::One } else { Goal::Shortest };
        let ending = self.search(Problem::new(&graph, self.rules), goal, &mut |solution| {
            let length = solution.length();
            if best.as_ref().is_none_or(|best| length < best.0) {
                best = Some((length, solution));
            }
            if is_any {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let limit = match ending {
            Ok(_) => None,
            Err(SolveError::Undecided(reason)) if best.is_some() => Some(reason),
            Err(error) => return Err(error),
        };
        Ok(best.map(|(length, solution)| {
            let apart = graph
                .colors()
                .map(|color| graph.terminals(color))
                .map(|[one, other]| 1 + graph.distance(one, other) as usize);
            let bound = if limit.is_some() {
                self.stats.bound().max(apart.sum()).min(length)
            } else {
                length
            };
            Shortest {
                solution,
                length,
                bound,
                limit: limit.filter(|_| bound < length),
            }
        }))
    }
}
