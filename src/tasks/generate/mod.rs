//! Makes puzzles: cut a board into paths without zigzags, keep their ends, and disturb the paths
//! wherever a second solution differs until the solver proves that there is none.

mod improper;
mod request;
mod series;
mod terrain;

use fastrand::Rng;

use super::partition::Partition;
use super::{SolveError, Solver, Uniqueness};
use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::PROOF_FUEL;
use crate::graph::Place;
use crate::puzzle::{Board, Solution};

pub use request::{Multiplicity, Request, RequestError};
pub use series::{Generated, Series};

/// How many boards are cut up before a request is given up.
const ATTEMPTS: usize = 200;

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
    let fewest = (request.places().isqrt() * 5 / 6)
        .max(2)
        .min(request.places() / request.shortest());
    // A large board takes long to cut up, and a failure there says more.
    let attempts = (ATTEMPTS * 100 / request.cells()).clamp(ATTEMPTS / 10, ATTEMPTS * 5);
    for attempt in 0..attempts {
        budget.report("attempt", attempt as u64, Some(attempts as u64));
        let allowed = fewest + (fewest + 2) * attempt / attempts;
        if let Some(puzzle) = generator.attempt(request.colors.unwrap_or(allowed))? {
            return Ok(puzzle);
        }
    }
    let advice = if request.grade.is_some() {
        "another difficulty or size"
    } else {
        "other numbers of colours, bridges or holes"
    };
    Err(Undecided::GaveUp(format!(
        "no such puzzle turned up in {attempts} attempts; try {advice}"
    ))
    .into())
}

struct Generator<'a> {
    solver: &'a Solver,
    request: &'a Request,
    budget: Budget,
    random: Rng,
}

impl Generator<'_> {
    /// None if it is not of the grade asked for. `only` is its solution, if that is proved unique.
    fn graded(
        &self,
        board: Board,
        only: Option<Solution>,
    ) -> Result<Option<Generated>, SolveError> {
        let difficulty = self.solver.within(&self.budget).ask(&board, |run| {
            let is_unique = only.is_some();
            let solution = only.map_or_else(|| run.solve(), |only| Ok(Some(only)))?;
            run.rate(solution.as_ref(), is_unique)
        })?;
        let is_wanted = self
            .request
            .grade
            .is_none_or(|grade| grade == difficulty.grade());
        Ok(is_wanted.then_some(Generated { board, difficulty }))
    }

    fn attempt(&mut self, colors: usize) -> Result<Option<Generated>, SolveError> {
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
                if let Some(puzzle) = made
                    .map(|board| self.graded(board, None))
                    .transpose()?
                    .flatten()
                {
                    return Ok(Some(puzzle));
                }
                partition.disturb(&graph.places().collect::<Vec<_>>());
                continue;
            }
            let disputed: Vec<Place> = match self
                .solver
                .within(&self.budget.with_fuel(PROOF_FUEL))
                .uniqueness(&board)
            {
                Ok(Uniqueness::Unique(only)) => {
                    if let Some(puzzle) = self.graded(board, Some(only))? {
                        return Ok(Some(puzzle));
                    }
                    graph.places().collect()
                }
                Ok(Uniqueness::Several(one, other)) => one
                    .differences(&other)
                    .into_iter()
                    .map(|cell| graph.place(cell))
                    .collect(),
                Ok(Uniqueness::Unsolvable) | Err(SolveError::Undecided(Undecided::GaveUp(_))) => {
                    break;
                }
                Err(error) => return Err(error),
            };
            // One more colour settles what moving the ends about does not.
            let is_split = is_free
                && request.grade.is_none()
                && round % 8 == 0
                && partition.split_at_one_of(&disputed);
            if !is_split {
                partition.disturb(&disputed);
            }
        }
        Ok(None)
    }
}
