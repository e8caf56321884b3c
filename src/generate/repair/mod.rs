//! Makes a proper puzzle of a board: by one edit if one will do, and otherwise by any edits that leave a solution,
//! then walls against each other solution, and then without each edit that is not needed.
//!
//! An edit that takes long to judge is passed over, so fewer edits may exist. The result is always proved unique.

mod edit;
mod rebuild;

use fastrand::Rng;
use itertools::{Itertools, chain};
use rustc_hash::FxHashSet;

use crate::budget::Undecided;
use crate::engine::control::tunables::PROOF_FUEL;
use crate::puzzle::{Board, Rules, Solution};
use crate::solve::{Run, SolveError, Solver, Uniqueness};
use edit::{applied, edges_of};

pub use edit::Edit;

/// The checks of the budget for a first look at an edit, and for a proof. Only a few of each kind get the second.
const GLANCE_FUEL: u64 = 40;
const PROVING_FUEL: u64 = PROOF_FUEL / 4;
const SECOND_LOOKS: usize = 5;
/// The edits of one kind that are tried for a tight solution, times the cells of the board.
/// For any other solution, which takes far longer, it is times the square of that.
const TRIED_CELLS: usize = 3_000_000;
/// The boards of each origin from which several edits are tried.
const STARTS: usize = 4;

/// A board that has been made a proper puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Repair {
    /// It is proved to have exactly one solution under the rules that it states.
    pub board: Board,
    /// That solution.
    pub solution: Solution,
    /// What was changed, which is nothing if the board was proper. They apply together.
    pub edits: Vec<Edit>,
}

impl Solver {
    /// The board with the fewest edits that it finds to leave exactly one solution. It prefers to move an endpoint,
    /// and not far; then to swap two; then to add a pair or a wall.
    ///
    /// ```
    /// use flowsat::{Rules, Solver};
    ///
    /// let repair = Solver::new(Rules::FLOW_FREE).repair(&"A.A.\nB..B".parse()?)?;
    /// assert_eq!(repair.edits[0].to_string(), "moved A from [0,2] to [0,3]");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Also if no repair turns up, which does not prove that there is none.
    pub fn repair(&self, board: &Board) -> Result<Repair, SolveError> {
        let board = &board.clone().with_rules(self.rules.or(board.rules()));
        self.ask(board, |run| {
            let solutions = match run.uniqueness()? {
                Uniqueness::Unique(solution) => {
                    return Ok(Repair {
                        board: board.clone(),
                        solution,
                        edits: Vec::new(),
                    });
                }
                Uniqueness::Several(one, other) => vec![one, other],
                Uniqueness::Unsolvable => Vec::new(),
            };
            let mut mender = Mender {
                run,
                random: Rng::with_seed(self.settings.seed),
                starts: Vec::new(),
                tried: 0,
            };
            if !solutions.is_empty() {
                mender.starts.push(Vec::new());
            }
            if let Some(repair) = mender.by_one_edit(&solutions)? {
                return Ok(repair);
            }
            let why = "no repair turned up; an explanation may show what is in the way";
            mender
                .by_several_edits()?
                .ok_or_else(|| Undecided::GaveUp(why.to_owned()).into())
        })
    }
}

struct Mender<'a> {
    run: &'a Run<'a>,
    random: Rng,
    /// Edits that are known to leave a solution.
    starts: Vec<Vec<Edit>>,
    tried: u64,
}

enum Outcome {
    Mended(Repair),
    Several([Solution; 2]),
    Useless,
    TooHard,
}

impl Mender<'_> {
    fn judge(&mut self, edits: &[Edit], fuel: u64) -> Result<Outcome, SolveError> {
        self.judge_under(self.run.rules, edits, fuel)
    }

    fn judge_under(
        &mut self,
        rules: Rules,
        edits: &[Edit],
        fuel: u64,
    ) -> Result<Outcome, SolveError> {
        self.run.budget.check()?;
        self.tried += 1;
        self.run.budget.report("edit", self.tried, None);
        let Some(board) = applied(self.run.board, edits) else {
            return Ok(Outcome::Useless);
        };
        let run = Run {
            board: &board,
            budget: self.run.budget.clone().observed_by(None),
            ..self.run.under(rules)
        };
        Ok(match run.briefly(fuel, |run| run.uniqueness())? {
            Some(Uniqueness::Unique(solution)) => Outcome::Mended(Repair {
                board,
                solution,
                edits: edits.to_vec(),
            }),
            Some(Uniqueness::Several(one, other)) => Outcome::Several([one, other]),
            Some(Uniqueness::Unsolvable) => Outcome::Useless,
            None => Outcome::TooHard,
        })
    }

    /// A wall that leaves one solution must stand in the way of one of any two `solutions`.
    fn by_one_edit(&mut self, solutions: &[Solution]) -> Result<Option<Repair>, SolveError> {
        let board = self.run.board;
        let mut walls = solutions
            .iter()
            .flat_map(edges_of)
            .unique()
            .map(|between| Edit::AddWall { between });
        let kinds: [&mut dyn Iterator<Item = Edit>; 4] = [
            &mut edit::moves(board),
            &mut edit::swaps(board),
            &mut edit::pairs(board),
            &mut walls,
        ];
        for edits in kinds {
            if let Some(repair) = self.by_one_of(edits)? {
                return Ok(Some(repair));
            }
        }
        Ok(None)
    }

    /// A solution under both rules is one under any, and is quick to find. So the edits that leave just one go first.
    fn by_one_of(
        &mut self,
        edits: impl Iterator<Item = Edit>,
    ) -> Result<Option<Repair>, SolveError> {
        let cells = self.run.board.cell_count();
        let is_tight = self.run.rules == Rules::FLOW_FREE;
        let (mut in_doubt, mut loose) = (Vec::new(), Vec::new());
        for edit in edits.take(TRIED_CELLS / cells).map(|edit| vec![edit]) {
            let outcome = match self.judge_under(Rules::FLOW_FREE, &edit, GLANCE_FUEL)? {
                Outcome::Mended(_) if !is_tight => self.judge(&edit, GLANCE_FUEL)?,
                Outcome::Useless if !is_tight => {
                    loose.push(edit);
                    continue;
                }
                outcome => outcome,
            };
            match outcome {
                Outcome::Mended(repair) => return Ok(Some(repair)),
                Outcome::Several(_) if self.starts.len() < STARTS => self.starts.push(edit),
                Outcome::TooHard => in_doubt.push(edit),
                _ => {}
            }
        }
        let second_looks = in_doubt
            .into_iter()
            .take(SECOND_LOOKS)
            .map(|edit| (edit, PROVING_FUEL));
        let glances = loose
            .into_iter()
            .take(TRIED_CELLS / cells / cells)
            .map(|edit| (edit, GLANCE_FUEL));
        for (edit, fuel) in chain(second_looks, glances) {
            if let Outcome::Mended(repair) = self.judge(&edit, fuel)? {
                return Ok(Some(repair));
            }
        }
        Ok(None)
    }

    fn by_several_edits(&mut self) -> Result<Option<Repair>, SolveError> {
        let rebuilt =
            (0..10 * STARTS).filter_map(|_| self.run.rebuilt(&mut self.random).transpose());
        let rebuilt: Vec<_> = rebuilt.take(STARTS).try_collect()?;
        let mut best: Option<Repair> = None;
        for start in chain(rebuilt, std::mem::take(&mut self.starts)) {
            // Pruning seldom halves the edits.
            let fewest = best.as_ref().map_or(usize::MAX, |best| best.edits.len());
            if let Some(walled) = self.walled_in(start, fewest.saturating_mul(2))? {
                let repair = self.pruned(walled)?;
                if repair.edits.len() < fewest {
                    best = Some(repair);
                }
            }
        }
        Ok(best)
    }

    /// Keeps the first solution that it meets, and puts a wall in the way of each other.
    fn walled_in(
        &mut self,
        mut edits: Vec<Edit>,
        most: usize,
    ) -> Result<Option<Repair>, SolveError> {
        let mut kept: Option<FxHashSet<_>> = None;
        while edits.len() <= most {
            let solutions = match self.judge(&edits, PROVING_FUEL)? {
                Outcome::Mended(repair) => return Ok(Some(repair)),
                Outcome::Several(solutions) => solutions,
                Outcome::Useless | Outcome::TooHard => break,
            };
            let kept = kept.get_or_insert_with(|| edges_of(&solutions[0]).collect());
            let mut others = solutions
                .iter()
                .flat_map(edges_of)
                .filter(|edge| !kept.contains(edge))
                .collect_vec();
            self.random.shuffle(&mut others);
            let mut walls = others.into_iter().map(|between| Edit::AddWall { between });
            let Some(wall) =
                walls.find(|wall| applied(self.run.board, std::slice::from_ref(wall)).is_some())
            else {
                break;
            };
            edits.push(wall);
        }
        Ok(None)
    }

    fn pruned(&mut self, mut repair: Repair) -> Result<Repair, SolveError> {
        for index in (0..repair.edits.len()).rev() {
            let fewer = [&repair.edits[..index], &repair.edits[index + 1..]].concat();
            if let Outcome::Mended(smaller) = self.judge(&fewer, GLANCE_FUEL)? {
                repair = smaller;
            }
        }
        Ok(repair)
    }
}
