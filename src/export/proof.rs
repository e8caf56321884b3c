//! Refutations that another program can check.

use std::io::{self, BufWriter, Write};
use std::time::Duration;

use super::{BUFFER, ExportError, Formula};
use crate::engine::control::Goal;
use crate::engine::{Engine, prove, prove_outside};
use crate::graph::Graph;
use crate::puzzle::{Board, Rules};
use crate::reduce::CnfForm;
use crate::reduce::cnf::Encoder;
use crate::solve::{Run, SolveError, Solver};

/// The longest that is spent on finding out whether the connection can be refuted.
const CHOOSING_TIME: Duration = Duration::from_secs(10);

impl Solver {
    /// Writes a DRAT proof that `board` has no solution but those that `question` excludes, and gives the
    /// formula that it refutes, for [`export`](Self::export). That is `question` in its [deciding](CnfForm::deciding)
    /// form, or if it is unguided, as it is.
    ///
    /// A part of the formula may be tried first, so `open` is called for each try, and the last writer is given back.
    /// The proof is varisat's, or that of the [`sat_solver`](Self::sat_solver).
    ///
    /// ```
    /// use flowsat::{Board, Formula, Rules, Solver};
    ///
    /// let (board, solver): (Board, _) = ("A..\nBB.\nA..".parse()?, Solver::new(Rules::NUMBERLINK));
    /// let mut question = Formula::default();
    /// question.excluded.extend(solver.solve(&board)?);
    /// let (formula, proof) = solver.prove(&board, &question, || Ok(Vec::new()))?;
    /// assert!(formula.form.deciding && proof.ends_with(b"0\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`export`](Self::export), and if there is such a solution.
    pub fn prove<W: Write>(
        &self,
        board: &Board,
        question: &Formula,
        mut open: impl FnMut() -> io::Result<W>,
    ) -> Result<(Formula, W), ExportError> {
        self.ask(board, |run| {
            let CnfForm {
                colors, unguided, ..
            } = question.form;
            let formula = Formula {
                excluded: question.excluded.clone(),
                ..Formula::new(CnfForm {
                    colors,
                    unguided,
                    deciding: !unguided,
                    ..CnfForm::default()
                })
            };
            let graph = Graph::new(board);
            for part in run.parts_to_refute(run.encoder(&graph, &formula)?, &formula) {
                let mut out = open()?;
                if run.refute(&formula, &part, &mut out)? {
                    return Ok((formula, out));
                }
            }
            Err(
                SolveError::WrongAnswer("the exact formula has a model after all".to_owned())
                    .into(),
            )
        })
    }
}

impl Run<'_> {
    /// varisat would lose itself between two formulas. Its steps all follow by unit propagation, so they hold of the whole too.
    fn parts_to_refute<'g>(&self, mut whole: Encoder<'g>, formula: &Formula) -> Vec<Encoder<'g>> {
        match whole.cover.take_if(|_| self.settings.sat_solver.is_none()) {
            Some(cover) if self.joins_in_no_other_way(formula.excluded.len()) => {
                vec![whole, *cover]
            }
            Some(cover) => vec![*cover],
            None => vec![whole],
        }
    }

    /// Whether the pairs are soon seen to have no more than `known` normal connections.
    fn joins_in_no_other_way(&self, known: usize) -> bool {
        let mut run = Run {
            budget: self.budget.for_optional_work(CHOOSING_TIME),
            engine: Engine::Auto,
            ..self.under(Rules::NUMBERLINK)
        };
        run.first(Goal::Normal, known + 1).is_ok_and(|found| {
            found.len() <= known
                && found
                    .iter()
                    .all(|solution| self.board.check(self.rules, solution).is_empty())
        })
    }

    /// False if the formula has a model.
    fn refute(
        &self,
        formula: &Formula,
        encoder: &Encoder,
        out: impl Write,
    ) -> Result<bool, ExportError> {
        let (solver, out) = (
            &self.settings.sat_solver,
            &mut BufWriter::with_capacity(BUFFER, out),
        );
        let is_refuted = match solver {
            Some(program) => prove_outside(
                program,
                &|mut file| self.write_dimacs(formula, encoder, &mut file),
                &self.budget,
                out,
            ),
            None => prove(encoder, &self.budget, out),
        };
        let is_refuted = is_refuted.map_err(SolveError::from)?;
        // varisat leaves the empty clause out when the input alone yields it.
        if is_refuted && solver.is_none() {
            out.write_all(b"0\n")?;
        }
        out.flush()?;
        Ok(is_refuted)
    }
}
