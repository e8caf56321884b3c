//! From a connection to a cover, where zigzags are allowed. It proves nothing.
//!
//! Every pair stays joined throughout, and the phases go from the rigid to the pliable:
//!
//! 1. **Lanes.** Each unused lane is mended into some path, while the board still has room.
//! 2. **Balance.** Single gaps wander until each has a partner. They travel far on a loose board,
//!    and hardly at all on a full one.
//! 3. **Press.** The paths are pushed out over the pairs of gaps.
//! 4. **Splice.** Loops that this left are joined to the paths, or dissolved into gaps again.
//!
//! A gap that moves cannot shift is mended like a lane. When that keeps failing, or nothing has
//! improved for long, the part around a flaw is *renewed*: routed again from nothing, and larger each time.
//! So most of a large board is kept. On a small one the attempt ends instead, and the next starts from another connection.

use fastrand::Rng;

use super::draft::Draft;
use super::mend::Mending;
use super::random_walk::RandomWalk;
use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::filling;
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::graph::{Place, Problem, Routes};

pub(in crate::engine) struct Filler<'a> {
    problem: Problem<'a>,
    /// The latest way to join the pairs that it was given. Each attempt starts from that.
    connection: Option<Routes>,
    walk: RandomWalk<'a>,
    random: Rng,
    attempt: Option<Attempt<'a>>,
    /// Work done beyond the turns given so far.
    debt: u64,
    attempts: u64,
    moves: u64,
    mendings: u64,
}

struct Attempt<'a> {
    draft: Draft<'a>,
    /// For each place, the mendings around it that have not helped, and the renewals close by.
    failures: Vec<u32>,
    renewals: Vec<u32>,
    fewest_flaws: usize,
    /// The moves, or their worth in other work, since there were last fewer.
    stalled: u64,
    splices: u32,
}

impl Attempt<'_> {
    fn begin_phase(&mut self) {
        (self.fewest_flaws, self.stalled) = (usize::MAX, 0);
    }

    /// It goes first, since each lane that is taken leaves less room for the next.
    fn hardest_lane(&self) -> Option<Place> {
        let trouble = |lane: &Place| (self.renewals[lane.index()], self.failures[lane.index()]);
        self.draft.missing_lanes.iter().copied().max_by_key(trouble)
    }
}

enum Outcome {
    Unfinished,
    Covered(Routes),
    Abandoned,
}

impl<'a> Filler<'a> {
    pub fn new(problem: Problem<'a>, seed: u64) -> Self {
        let (graph, random) = (problem.graph, Rng::with_seed(seed));
        Self {
            problem,
            connection: None,
            walk: RandomWalk::new(graph),
            random,
            attempt: None,
            debt: 0,
            attempts: 0,
            moves: 0,
            mendings: 0,
        }
    }

    fn begin(&mut self, routes: &Routes) {
        let places = self.problem.graph.place_bound();
        self.attempts += 1;
        self.debt += places as u64;
        self.problem
            .graph
            .places()
            .for_each(|place| self.walk.forget(place));
        self.attempt = Some(Attempt {
            draft: Draft::new(self.problem, routes, &mut self.random),
            failures: vec![0; places],
            renewals: vec![0; places],
            fewest_flaws: usize::MAX,
            stalled: 0,
            splices: 0,
        });
    }

    /// One piece of work on the attempt.
    fn improve(&mut self, attempt: &mut Attempt, budget: &Budget) -> Result<Outcome, Undecided> {
        let flaws = attempt.draft.flaws().len();
        let places = self.problem.graph.place_bound() as u64;
        if flaws < attempt.fewest_flaws {
            (attempt.fewest_flaws, attempt.stalled) = (flaws, 0);
        }
        if flaws == 0 && attempt.draft.is_balanced {
            return Ok(self.splice(attempt));
        } else if flaws == 0 {
            attempt.draft.is_balanced = true;
            attempt.begin_phase();
            self.debt += self.walk.flood(&mut attempt.draft, &mut self.random);
        } else if attempt.stalled
            > flaws as u64 * filling::PATIENCE.min(places * filling::PATIENCE_PER_PLACE)
        {
            let center = attempt.draft.flaws()[self.random.usize(..flaws)];
            return Ok(self.renew(attempt, center));
        } else if let Some(lane) = attempt.hardest_lane() {
            if attempt.failures[lane.index()] >= filling::AROUND_A_LANE.tries {
                return Ok(self.renew(attempt, lane));
            }
            self.mend(attempt, lane, budget)?;
            if attempt.draft.missing_lanes.is_empty() {
                attempt.begin_phase();
            }
        } else {
            const BATCH: u64 = 32;
            (self.moves, self.debt) = (self.moves + BATCH, self.debt + 2 * BATCH);
            attempt.stalled += BATCH;
            if let Some(trap) =
                (0..BATCH).find_map(|_| self.walk.advance(&mut attempt.draft, &mut self.random))
            {
                if attempt.failures[trap.index()] >= filling::AROUND_A_TRAP.tries {
                    return Ok(self.renew(attempt, trap));
                }
                self.mend(attempt, trap, budget)?;
            }
        }
        Ok(Outcome::Unfinished)
    }

    /// Tries to cover `center` by solving the part around it, which is larger the more often that has failed.
    fn mend(
        &mut self,
        attempt: &mut Attempt,
        center: Place,
        budget: &Budget,
    ) -> Result<(), Undecided> {
        let (graph, draft) = (self.problem.graph, &mut attempt.draft);
        let is_lane = graph.twin(center).is_some();
        let plan = if is_lane {
            filling::AROUND_A_LANE
        } else {
            filling::AROUND_A_TRAP
        };
        let growth = 1.0 + plan.growth * f64::from(attempt.failures[center.index()]).powf(1.5);
        let size = plan.places * growth * (0.7 + 0.6 * self.random.f64());
        let must_stay = |place| match graph.twin(place) {
            Some(_) => self.problem.must_use(place),
            None => !is_lane && self.walk.is_part_of_trap(place, center),
        };
        let mending = Mending::new(graph, &draft.paths, center, size as usize, must_stay);
        let size = mending.places().len() as u64;
        let is_routed = self.random.f64() < plan.routed;
        let allowed = size
            * if is_routed {
                filling::ROUTING_EFFORT
            } else {
                filling::LEARNING_EFFORT
            };
        let mut effort = Effort::new(allowed);
        let edges = if is_routed {
            mending.by_routing(self.random.u64(..), &mut effort)
        } else {
            mending.by_learning((size as f64 * plan.core) as usize, &mut effort, budget)?
        };
        let work = allowed - effort.left() + 20 * size;
        (self.debt, self.mendings) = (self.debt + work, self.mendings + 1);
        attempt.stalled += work / 2;
        let is_mended = edges.is_some_and(|edges| mending.apply(&edges, &mut draft.paths));
        // A trap that is met again was not cured by being covered.
        attempt.failures[center.index()] += u32::from(!is_mended || !is_lane);
        draft.note(mending.places());
        Ok(())
    }

    fn renew(&mut self, attempt: &mut Attempt, center: Place) -> Outcome {
        let graph = self.problem.graph;
        let size = filling::RENEWED_PLACES * (4 + attempt.renewals[center.index()] as usize) / 4;
        if graph.place_bound() < filling::FEWEST_PLACES_TO_RENEW
            || 3 * size > 2 * graph.place_bound()
        {
            return Outcome::Abandoned;
        }
        let mending = Mending::new(graph, &attempt.draft.paths, center, size, |_| false);
        let allowed = size as u64 * 2 * filling::ROUTING_EFFORT;
        let mut effort = Effort::new(allowed);
        if let Some(edges) = mending.afresh(self.random.u64(..), &mut effort) {
            mending.apply(&edges, &mut attempt.draft.paths);
        }
        self.debt += allowed - effort.left();
        for (rank, &place) in mending.places().iter().enumerate() {
            self.walk.forget(place);
            attempt.failures[place.index()] = 0;
            attempt.renewals[place.index()] += u32::from(rank < filling::BLAMED_PLACES);
        }
        attempt.draft.note(mending.places());
        attempt.draft.is_balanced = false;
        attempt.begin_phase();
        Outcome::Unfinished
    }

    fn splice(&mut self, attempt: &mut Attempt) -> Outcome {
        self.debt += 3 * self.problem.graph.place_bound() as u64;
        let loops = attempt.draft.paths.splice_loops(&self.walk.cycles);
        if loops.is_empty() {
            return Outcome::Covered(attempt.draft.paths.routes());
        }
        loops
            .iter()
            .for_each(|members| attempt.draft.paths.dissolve(members));
        attempt.draft.note(&loops.concat());
        attempt.begin_phase();
        attempt.splices += 1;
        if attempt.splices < filling::MOST_SPLICES {
            Outcome::Unfinished
        } else {
            Outcome::Abandoned
        }
    }
}

impl Resumable for Filler<'_> {
    fn advance(&mut self, effort: &mut Effort, budget: &Budget) -> Result<Step, Halt> {
        while effort.repay(&mut self.debt) {
            let Some(mut attempt) = self.attempt.take() else {
                let Some(routes) = self.connection.clone() else {
                    break;
                };
                self.begin(&routes);
                continue;
            };
            match self.improve(&mut attempt, budget)? {
                Outcome::Unfinished => self.attempt = Some(attempt),
                Outcome::Covered(routes) => return Ok(Step::Found(routes)),
                // Before the next attempt, there may be another connection.
                Outcome::Abandoned => break,
            }
        }
        Ok(Step::Paused)
    }

    fn adopt(&mut self, connection: &mut Option<Routes>) {
        if let Some(routes) = connection.take_if(|_| self.attempt.is_none()) {
            self.connection = Some(routes);
        }
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("filling attempts", self.attempts);
        stats.add("filling moves", self.moves);
        stats.add("mendings", self.mendings);
    }
}
