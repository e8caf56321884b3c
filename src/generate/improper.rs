//! Boards with no solution or with several, for testing solvers. Each is near a proper puzzle,
//! which is where they are hard.

use itertools::Itertools;

use super::{FRUGAL_CELLS, Generator};
use crate::budget::Undecided;
use crate::engine::control::tunables::PROOF_FUEL;
use crate::engine::control::{Goal, Stats};
use crate::engine::{Arguments, refutes};
use crate::graph::{Graph, Problem};
use crate::puzzle::{Board, BoardBuilder, Rules, Tile};
use crate::reduce::CnfForm;
use crate::reduce::cnf::{Encoder, Values};
use crate::solve::SolveError;

/// The checks of its budget for a proof that a large board has no solution. Most such proofs are short or out of reach.
const SPOILING_FUEL: u64 = PROOF_FUEL / 10;

impl Generator<'_> {
    /// The number of solutions up to `most`, or none if that takes too long to find.
    fn count(
        &self,
        board: &Board,
        rules: Rules,
        goal: Goal,
        most: usize,
    ) -> Result<Option<usize>, SolveError> {
        let solver = self.solver.within(&self.budget).rules(rules);
        let is_spoiling = most == 1 && self.request.cells() > FRUGAL_CELLS;
        let fuel = if is_spoiling {
            SPOILING_FUEL
        } else {
            PROOF_FUEL
        };
        solver.ask(board, |run| {
            run.briefly(fuel, |run| Ok(run.first(goal, most)?.len()))
        })
    }

    /// Solutions without zigzags are solutions whether or not the rules forbid them.
    pub(super) fn has_two_tight_solutions(&self, board: &Board) -> Result<bool, SolveError> {
        let (rules, goal) = match self.solver.rules.unwrap_or_default() {
            rules if rules.requires_cover() => (Rules::FLOW_FREE, Goal::All),
            rules => (rules, Goal::Normal),
        };
        Ok(self.count(board, rules, goal, 2)? == Some(2))
    }

    /// The board with one endpoint moved, or two swapped, if that leaves no solution for no cheap reason.
    pub(super) fn spoilt(
        &mut self,
        mut builder: BoardBuilder,
    ) -> Result<Option<Board>, SolveError> {
        let Ok(whole) = builder.build() else {
            return Ok(None);
        };
        let count = builder.pairs.len();
        let one = (self.random.usize(..count), self.random.usize(..2));
        let other = (self.random.usize(..count), self.random.usize(..2));
        let end = builder.pairs[one.0].1[one.1];
        // A move of an even number of steps keeps the parity that a cover needs.
        let near = whole.cells().filter(|&cell| {
            let steps = cell.row.abs_diff(end.row) + cell.column.abs_diff(end.column);
            whole.tile(cell) == Tile::Empty && matches!(steps, 2 | 4)
        });
        builder.pairs[one.0].1[one.1] = match self.random.choice(near.collect_vec()) {
            Some(cell) if self.random.bool() => cell,
            _ => std::mem::replace(&mut builder.pairs[other.0].1[other.1], end),
        };
        let Ok(board) = builder.build() else {
            return Ok(None);
        };
        let is_wanted = !self.is_cheaply_refuted(&board)?
            && self.count(&board, self.solver.rules.unwrap_or_default(), Goal::One, 1)? == Some(0);
        Ok(is_wanted.then_some(board))
    }

    /// By an argument that needs no search, or by unit propagation on the tightest formula that loses nothing.
    fn is_cheaply_refuted(&self, board: &Board) -> Result<bool, Undecided> {
        let (graph, rules) = (Graph::new(board), self.solver.rules.unwrap_or_default());
        let problem = Problem::new(&graph, rules);
        if refutes(problem, Arguments::All, &self.budget, &mut Stats::default())? {
            return Ok(true);
        }
        let form = CnfForm {
            allow_loops: true,
            tight: !rules.call_for_detours(),
            ..CnfForm::default()
        };
        let encoder = Encoder::new(problem, form).ok_or(Undecided::Memory)?;
        let clauses = encoder.clauses(50, &self.budget)?;
        Ok(Values::forced_by(&clauses, encoder.variable_count(), &self.budget)?.is_none())
    }
}
