//! Makes puzzles: cut a board into paths without zigzags, keep their ends, and disturb the paths
//! wherever a second solution differs until the solver proves that there is none.

mod difficulty;
mod partition;
mod terrain;

use fastrand::Rng;

pub(crate) use difficulty::{Difficulty, Grade};
use partition::Partition;

use super::{Run, SolveError, Solver, Uniqueness};
use crate::engine::{Budget, Undecided};
use crate::puzzle::{Blueprint, Board, Draft, DraftError, Place, Tiling};

/// How many boards are cut up before a request is given up.
const ATTEMPTS: usize = 200;

/// The budget checks that one proof of uniqueness may take. Time would not repeat.
const PROOF_FUEL: u64 = 4000;

#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub width: u32,
    pub height: u32,
    pub tiling: Tiling,
    /// None for as few as come readily.
    pub colors: Option<usize>,
    pub bridges: usize,
    pub holes: usize,
    pub walls: usize,
    pub warps: usize,
    pub grade: Option<Grade>,
}

/// Why no puzzle can meet a request.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Impossible {
    #[error(transparent)]
    Size(#[from] DraftError),
    #[error("the generator makes boards of up to {MAX_CELLS} cells")]
    TooLarge,
    #[error(
        "{colors} path(s) of at least {shortest} cells do not fit in {places} cell(s); ask for fewer colours or a larger board"
    )]
    Crowded { colors: usize, shortest: usize, places: usize },
    #[error("a bridge needs two colours")]
    LoneColor,
    #[error("this board has room for at most {1} {0}")]
    TooMany(&'static str, usize),
}

const MAX_CELLS: usize = 10_000;

impl Request {
    fn cells(&self) -> usize {
        self.width as usize * self.height as usize
    }

    fn places(&self) -> usize {
        (self.cells() + self.bridges).saturating_sub(self.holes)
    }

    /// The fewest cells in a path.
    fn shortest(&self) -> usize {
        if self.places() < 16 { 3 } else { 4 }
    }

    pub fn check(&self) -> Result<(), Impossible> {
        Draft::check_size(self.width.into(), self.height.into())?;
        if self.cells() > MAX_CELLS {
            return Err(Impossible::TooLarge);
        }
        let interior = self.width.saturating_sub(2) as usize * self.height.saturating_sub(2) as usize;
        let warps = Blueprint::new(self.width, self.height, self.tiling).possible_warps().len();
        let limits = [
            ("bridges", self.bridges, interior.div_ceil(5)),
            ("holes", self.holes, self.cells() / 2),
            ("walls", self.walls, self.cells() * usize::from(self.tiling.side_count() - 2) / 3),
            ("warps", self.warps, warps),
        ];
        if let Some((what, _, most)) = limits.into_iter().find(|(_, asked, most)| asked > most) {
            return Err(Impossible::TooMany(what, most));
        }
        let (colors, shortest, places) = (self.colors.unwrap_or(1), self.shortest(), self.places());
        match self.colors {
            _ if colors > places / shortest => Err(Impossible::Crowded { colors, shortest, places }),
            Some(1) if self.bridges > 0 => Err(Impossible::LoneColor),
            _ => Ok(()),
        }
    }
}

impl Solver {
    /// A puzzle with exactly one solution under this solver's rules. The request must have passed its check.
    pub(crate) fn generate(&self, request: &Request, seed: u64) -> Result<(Board, Difficulty), SolveError> {
        let mut generator = Generator { solver: self, request, budget: self.budget(), random: Rng::with_seed(seed) };
        let fewest = (request.places().isqrt() * 5 / 6).max(2).min(request.places() / request.shortest());
        // A large board takes long to cut up, and a failure there says more.
        let attempts = (ATTEMPTS * 100 / request.cells()).clamp(ATTEMPTS / 10, ATTEMPTS * 5);
        for attempt in 0..attempts {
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
        Err(Undecided::GaveUp(format!("no such puzzle turned up in {attempts} attempts; try {advice}")).into())
    }
}

struct Generator<'a> {
    solver: &'a Solver,
    request: &'a Request,
    budget: Budget,
    random: Rng,
}

impl Generator<'_> {
    fn attempt(&mut self, colors: usize) -> Result<Option<(Board, Difficulty)>, SolveError> {
        let request = self.request;
        self.budget.check()?;
        let Some((mut blueprint, graph)) = terrain::lay_out(request, &mut self.random) else { return Ok(None) };
        let Some(mut partition) = Partition::new(&graph, request.shortest(), self.random.fork()) else {
            return Ok(None);
        };
        let is_free = request.colors.is_none();
        if !partition.anneal(colors, is_free, &self.budget)? {
            return Ok(None);
        }
        for round in 1..=20 + graph.place_bound() / 2 {
            blueprint.set_pairs(&partition.ends());
            let Ok(board) = blueprint.build() else { break };
            let mut run = Run { budget: self.budget.with_fuel(PROOF_FUEL), ..self.solver.start(&board) };
            let disputed: Vec<Place> = match run.uniqueness() {
                Ok(Uniqueness::Unique(_)) => {
                    let difficulty = Difficulty::of(&board, &self.budget)?;
                    if request.grade.is_none_or(|grade| grade == difficulty.grade()) {
                        return Ok(Some((board, difficulty)));
                    }
                    graph.places().collect()
                }
                Ok(Uniqueness::Several(one, other)) => {
                    one.differences(&other).into_iter().map(|cell| graph.place(cell)).collect()
                }
                Ok(Uniqueness::Unsolvable) | Err(SolveError::Undecided(Undecided::GaveUp(_))) => break,
                Err(error) => return Err(error),
            };
            // One more colour settles what moving the ends about does not.
            let is_split = is_free && request.grade.is_none() && round % 8 == 0 && partition.split_at_one_of(&disputed);
            if !is_split {
                partition.disturb(&disputed);
            }
        }
        Ok(None)
    }
}
