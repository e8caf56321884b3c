//! New puzzles, and repairs of faulty ones.
//!
//! To make a puzzle: cut a board into paths without zigzags, keep their ends, and disturb the paths
//! wherever a second solution differs until the solver proves that there is none.

mod improper;
mod partition;
mod repair;
mod request;
mod series;
mod terrain;

use std::cmp::Ordering;

use fastrand::Rng;

use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::PROOF_FUEL;
use crate::explain::DifficultyGrade;
use crate::graph::Place;
use crate::puzzle::{Board, Rules, Solution};
use crate::solve::{SolveError, Solver, Uniqueness};
use partition::Partition;

pub use repair::{Edit, Repair};
pub use request::{Multiplicity, Request, RequestError};
pub use series::{Generated, Series};

/// How many boards are cut up before a request is given up.
const ATTEMPTS: usize = 200;
/// Up to this size, starting afresh soon gives a puzzle with few colours, even where cover is no rule.
const FRUGAL_CELLS: usize = 256;

/// The request must have passed its check.
fn make_one(
    solver: &Solver,
    request: &Request,
    seed: u64,
    budget: &Budget,
) -> Result<Generated, SolveError> {
    // Progress here is in attempts, and the proofs have nothing to add to it.
    let mut generator = Generator {
        solver,
        request,
        budget: budget.clone().observed_by(None),
        random: Rng::with_seed(seed),
    };
    // Longer paths are harder, and a small board has them only with few colours.
    let fewer = match request.grade {
        None | Some(DifficultyGrade::Easy) => 0,
        _ if request.cells() < 7 * 7 => 2,
        Some(grade) => usize::from(grade == DifficultyGrade::Hard),
    };
    let usual = request.usual_colors();
    let fewest = usual.saturating_sub(fewer).max(usual.min(2));
    // A large board takes long to cut up, and a failure there says more.
    let attempts = (ATTEMPTS * 100 / request.cells()).clamp(ATTEMPTS / 10, ATTEMPTS * 5);
    for attempt in 0..attempts {
        budget.report("attempt", attempt as u64, Some(attempts as u64));
        let allowed = fewest + (fewest + 2) * attempt / attempts;
        let is_frugal = request.grade.map_or(
            request.cells() <= FRUGAL_CELLS && attempt < attempts / 4,
            |grade| grade == DifficultyGrade::Hard,
        );
        if let Some(puzzle) = generator.attempt(request.colors.unwrap_or(allowed), is_frugal)? {
            return Ok(puzzle);
        }
    }
    let advice = if request.grade.is_some() {
        "another difficulty or size"
    } else {
        "other numbers of colours, bridges or holes"
    };
    let why = format!("no such puzzle turned up in {attempts} attempts; try {advice}");
    Err(Undecided::GaveUp(why).into())
}

struct Generator<'a> {
    solver: &'a Solver,
    request: &'a Request,
    budget: Budget,
    random: Rng,
}

impl Generator<'_> {
    /// `only` is its solution, if that is proved unique.
    fn rated(&self, board: Board, only: Option<Solution>) -> Result<Generated, SolveError> {
        let is_unique = only.is_some();
        let (difficulty, solution) = self.solver.within(&self.budget).ask(&board, |run| {
            let solution = if is_unique { only } else { run.solve()? };
            Ok::<_, SolveError>((
                run.rate(solution.as_ref(), is_unique, self.request.grade)?,
                solution,
            ))
        })?;
        Ok(Generated {
            key: board.key(),
            board,
            difficulty,
            is_unique,
            solution,
        })
    }

    /// How the puzzle's grade compares with the one that is asked for.
    fn fit(&self, puzzle: &Generated) -> Ordering {
        self.request.grade.map_or(Ordering::Equal, |wanted| {
            puzzle.difficulty.grade().cmp(&wanted)
        })
    }

    /// None if it takes too long to find.
    fn uniqueness(&self, board: &Board, is_frugal: bool) -> Result<Option<Uniqueness>, SolveError> {
        self.solver.within(&self.budget).ask(board, |run| {
            // The planted paths cover the board, so this proves more, and on a small board far sooner.
            if is_frugal && run.rules.call_for_detours() {
                run.rules = Rules::NUMBERLINK;
            }
            run.briefly(PROOF_FUEL, |run| run.uniqueness())
        })
    }

    /// If it `is_frugal`, it adds no colour to make a puzzle unique.
    fn attempt(&mut self, colors: usize, is_frugal: bool) -> Result<Option<Generated>, SolveError> {
        let request = self.request;
        self.budget.check()?;
        let Some((mut builder, graph)) = terrain::lay_out(request, &mut self.random) else {
            return Ok(None);
        };
        let Some(mut partition) = Partition::new(&graph, request.shortest(), self.random.fork())
        else {
            return Ok(None);
        };
        // All four warps at the corners would close a loop.
        if !partition.cross_warps() && builder.warps.len() < builder.possible_warps().len() {
            return Ok(None);
        }
        let is_free = request.colors.is_none();
        if !partition.anneal(colors, is_free, &self.budget)? {
            return Ok(None);
        }
        for round in 1..=20 + graph.place_bound() / 2 {
            builder.set_pairs(&partition.ends());
            let Ok(board) = builder.build() else { break };
            if request.solutions != Multiplicity::One {
                let made = if request.solutions == Multiplicity::None {
                    self.spoilt(builder.clone())?
                } else {
                    self.has_two_tight_solutions(&board)?.then_some(board)
                };
                if let Some(board) = made {
                    let puzzle = self.rated(board, None)?;
                    if self.fit(&puzzle).is_eq() {
                        return Ok(Some(puzzle));
                    }
                }
                // With few colours, a large board that is spoilt still has room for a solution, or no short proof.
                let is_spoiling = is_free && request.solutions == Multiplicity::None;
                let more = if is_spoiling {
                    (request.cells() - 1) / FRUGAL_CELLS
                } else {
                    0
                };
                let places: Vec<_> = graph.places().collect();
                for _ in 0..more {
                    partition.split_at_one_of(&places);
                }
                partition.disturb(&places);
                continue;
            }
            let (disputed, needs_a_color): (Vec<Place>, _) =
                match self.uniqueness(&board, is_frugal)? {
                    Some(Uniqueness::Unique(only)) => {
                        let puzzle = self.rated(board, Some(only))?;
                        match self.fit(&puzzle) {
                            Ordering::Equal => return Ok(Some(puzzle)),
                            fit => (
                                graph.places().collect(),
                                fit.is_gt() && (round % 8 == 0 || request.cells() > FRUGAL_CELLS),
                            ),
                        }
                    }
                    Some(Uniqueness::Several(one, other)) => {
                        let cells = one.differences(&other);
                        let places = cells.into_iter().map(|cell| graph.place(cell));
                        (places.collect(), round % 8 == 0 && !is_frugal)
                    }
                    Some(Uniqueness::Unsolvable) | None => break,
                };
            // One more colour settles what moving the ends about does not.
            let is_split = is_free && needs_a_color && partition.split_at_one_of(&disputed);
            if !is_split {
                partition.disturb(&disputed);
            }
        }
        Ok(None)
    }
}
