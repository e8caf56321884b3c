//! A reward for one answer.

use itertools::{Itertools, chain};

use super::Finding;
use crate::budget::Budget;
use crate::engine::control::tunables::PROOF_FUEL;
use crate::format::Transcript;
use crate::format::answer::LastAnswer;
use crate::puzzle::{
    Board, Claim, Fault, PartialPath, Play, Question, Solution, Tile, check_some_paths, whole_paths,
};
use crate::solve::{Run, SolveError, Solver};

/// The checks of its budget for finding a solution with some of an answer's paths. Less may deny a right path its credit.
const SCORING_FUEL: u64 = PROOF_FUEL / 10;

/// What [`Solver::score`] made of a text.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// 1 just when there are no findings. Otherwise the number of right paths, over one more than the number of colours.
    /// Paths are right if they are whole, draw at least one cell, and some solution has them all.
    pub value: f64,
    /// Everything wrong with the last answer. It is valid if there is nothing.
    pub findings: Vec<Finding>,
}

impl Score {
    fn nothing(finding: Finding) -> Self {
        Self {
            value: 0.0,
            findings: vec![finding],
        }
    }
}

impl Solver {
    /// Finds the last answer in any `text`, such as a language model's, and scores it. `No Solutions` is an answer too.
    ///
    /// ```
    /// use flowsat::{Board, Rules, Solver};
    ///
    /// let (board, solver): (Board, _) = ("A.A\nB.B\nC.C".parse()?, Solver::new(Rules::FLOW_FREE));
    /// assert_eq!(solver.score(&board, "Perhaps\nAAA\nBAB\nCAC\nNo:<answer>AAA\nBBB\nCCC</answer>")?.value, 1.0);
    /// assert_eq!(solver.score(&board, "AAA\nBBB\nC.C")?.value, 0.5);
    /// assert_eq!(solver.score(&board, "AAA\nBAB\nCAC")?.value, 0.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a limit is reached. A text that cannot be read is no error, and scores 0.
    pub fn score(&self, board: &Board, text: impl AsRef<[u8]>) -> Result<Score, SolveError> {
        self.ask(board, |run| {
            Ok(match last_answer(board, text.as_ref(), &run.budget)? {
                None => Score::nothing(Finding::NoAnswer),
                Some(LastAnswer::Claim(claim)) => run.score(claim)?,
                Some(LastAnswer::Unsolvable) => match run.solve()? {
                    Some(example) => Score::nothing(Finding::Missing {
                        count: 1,
                        is_exact: false,
                        example,
                    }),
                    None => Score {
                        value: 1.0,
                        findings: Vec::new(),
                    },
                },
            })
        })
    }
}

fn last_answer(
    board: &Board,
    text: &[u8],
    budget: &Budget,
) -> Result<Option<LastAnswer>, SolveError> {
    match Transcript::read(text, budget) {
        Ok(transcript) => Ok(transcript.last_answer(board, budget)?),
        Err(error) => match error.limit() {
            Some(limit) => Err(limit.clone().into()),
            None => Ok(Some(LastAnswer::Claim(Claim::Unreadable(
                error.to_string(),
            )))),
        },
    }
}

impl Run<'_> {
    fn score(&mut self, claim: Claim) -> Result<Score, SolveError> {
        let board = self.board;
        let broken = |fault| Finding::Broken { answer: 1, fault };
        let (faults, whole): (Vec<Fault>, Vec<PartialPath>) = match claim {
            Claim::Unreadable(why) => {
                return Ok(Score::nothing(Finding::Unreadable { answer: 1, why }));
            }
            Claim::Altered(fault) => return Ok(Score::nothing(broken(fault))),
            Claim::Paths {
                mut pieces,
                faults,
                unseen,
            } => {
                let solution = whole_paths(board, chain(&pieces, &unseen));
                pieces.retain(|piece| {
                    check_some_paths(
                        board,
                        self.rules,
                        &Solution::single(board, piece.color, &piece.cells),
                    )
                    .is_empty()
                });
                (
                    [faults, board.check(self.rules, &solution)].concat(),
                    pieces,
                )
            }
            Claim::Colors(coloring) => {
                let together = self.check_coloring(&coloring, Question::OneSolution)?;
                let (mut faults, mut whole) = (Vec::new(), Vec::new());
                for color in board.colors().filter(|_| !together.is_empty()) {
                    match self.read_coloring(
                        &coloring.restricted(board, |other| other == color),
                        Some(color),
                    )? {
                        (Some(path), own) if own.is_empty() => whole.push(PartialPath {
                            color,
                            cells: path.path(color).to_vec(),
                        }),
                        (_, own) => faults.extend(own),
                    }
                }
                // Together, the colours show the gaps and any fault that none has alone.
                let is_new = |fault: &Fault| {
                    fault.label.is_none() || faults.iter().all(|own| own.label != fault.label)
                };
                let more = together.into_iter().filter(is_new).collect_vec();
                ([faults, more].concat(), whole)
            }
        };
        let value = match faults[..] {
            [] => 1.0,
            _ => self.right_paths(whole)? as f64 / (board.colors().len() + 1) as f64,
        };
        Ok(Score {
            value,
            findings: faults.into_iter().unique().map(broken).collect(),
        })
    }

    /// Keeps each of `paths` in turn, if a solution with all those kept is soon found.
    fn right_paths(&self, mut paths: Vec<PartialPath>) -> Result<usize, SolveError> {
        paths.retain(|path| {
            path.cells
                .iter()
                .any(|&cell| self.board.tile(cell) == Tile::Empty)
        });
        let can_keep = |kept: &[PartialPath]| {
            let play = Play::of(Claim::of_pieces((kept.to_vec(), Vec::new())));
            self.briefly(SCORING_FUEL, |run| run.can_complete(&play))
                .map(|can| can == Some(true))
        };
        if paths.is_empty() || can_keep(&paths)? {
            return Ok(paths.len());
        }
        let mut kept = Vec::new();
        for path in paths {
            kept.push(path);
            if !can_keep(&kept)? {
                kept.pop();
            }
        }
        Ok(kept.len())
    }
}
