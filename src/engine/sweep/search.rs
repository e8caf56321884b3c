//! Depth-first search over shapes. It can pause, and it meets each solution once.

use super::crossing::Crossings;
use super::memory::DeadStates;
use super::network::Network;
use super::order::Brancher;
use super::shapes::Shapes;
use super::state::{Conflict, State};
use crate::budget::Budget;
use crate::engine::Order;
use crate::engine::control::tunables::{FIRST_RESTART, LONG_SEARCH};
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::graph::{Place, Problem, Routes, Strictness};

struct Decision {
    place: Place,
    shape: Shapes,
    mark: usize,
    cursor: usize,
    /// The share of the whole search that the other shapes have.
    rest: f64,
}

enum Progress {
    /// The state is consistent.
    Descending,
    /// The last decision led to a conflict, or to a solution that has been reported.
    Retreating,
}

pub(crate) struct Sweep<'a> {
    network: Network<'a>,
    strictness: Strictness,
    state: State,
    brancher: Brancher,
    decisions: Vec<Decision>,
    progress: Progress,
    nodes: u64,
    has_retreated: bool,
    /// The share of the whole search that the present state has, and that has been searched, if each shape of a decision has as much.
    share: f64,
    searched: f64,
    /// The node at which to start again. None once a solution is out, since it would come twice.
    restart: Option<u64>,
    path_check: PathCheck,
    dead: Option<DeadStates>,
    crossings: Option<Crossings>,
}

impl<'a> Sweep<'a> {
    pub const BYTES_PER_PLACE: usize = 200;

    pub fn new(problem: Problem<'a>, strictness: Strictness, order: Order) -> Self {
        let (network, starts) = Network::new(problem, strictness);
        let mut state = State::new(&network, &starts);
        let mut path_check = PathCheck::new(problem);
        let consistent =
            state.propagate(&network).is_ok() && path_check.passes(&network, &mut state);
        state.forget_trail();
        let brancher = Brancher::new(&network, &state, order);
        let progress = if consistent {
            Progress::Descending
        } else {
            Progress::Retreating
        };
        let decisions = Vec::with_capacity(brancher.len());
        Self {
            network,
            strictness,
            state,
            brancher,
            decisions,
            progress,
            nodes: 0,
            has_retreated: false,
            share: 1.0,
            searched: 0.0,
            restart: (order == Order::Conflicts).then_some(FIRST_RESTART),
            path_check,
            dead: None,
            crossings: None,
        }
    }

    /// This sweep, remembering dead states in up to `bytes` and looking out for colours that must
    /// cross. Both pay in a long search that goes upward in a fixed order.
    pub fn thorough(mut self, bytes: usize) -> Self {
        let graph = self.network.problem.graph;
        self.dead = Some(DeadStates::new(graph, &self.state, bytes));
        self.crossings = Crossings::new(graph, graph.tiling().opposite(graph.tiling().north()));
        self
    }

    /// Whether the state, in which `next` is to be decided, can be given up at once.
    fn is_hopeless(&mut self, next: Place) -> bool {
        let is_dead = self
            .dead
            .as_mut()
            .is_some_and(|dead| !dead.enter(&mut self.state, self.decisions.len()));
        // The walk around a face is longer than a step of the search, so it waits for the first setback.
        is_dead
            || (self.has_retreated
                && self
                    .crossings
                    .as_mut()
                    .is_some_and(|crossings| crossings.exist(&self.network, &mut self.state, next)))
    }

    /// For an outcome that depends on how the state was reached, or is no failure at all.
    fn spare_states(&mut self) {
        self.dead.iter_mut().for_each(DeadStates::spare_all);
    }

    /// The number of decisions made so far.
    #[cfg(test)]
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    fn assume(&mut self, place: Place, allowed: Shapes) {
        let conflict = match self.state.assume(&self.network, place, allowed) {
            Err(Conflict(culprit)) => Some(culprit),
            Ok(()) => (!self.path_check.passes(&self.network, &mut self.state))
                .then_some(place)
                .inspect(|_| self.spare_states()),
        };
        self.progress = if conflict.is_some() {
            Progress::Retreating
        } else {
            Progress::Descending
        };
        if let Some(culprit) = conflict {
            self.brancher.blame(culprit);
            self.brancher.blame(place);
        }
    }

    fn routes(&mut self) -> Routes {
        let graph = self.network.problem.graph;
        let route = |color| {
            self.state
                .route(&self.network, color, &mut self.path_check.route);
            self.path_check.route.clone()
        };
        graph.colors().map(route).collect()
    }

    fn search(&mut self, until: u64) -> Step {
        while self.state.work < until {
            if let Progress::Retreating = self.progress {
                let Some(last) = self.decisions.pop() else {
                    return Step::Finished;
                };
                self.state.undo(last.mark);
                self.dead
                    .iter_mut()
                    .for_each(|dead| dead.leave(&mut self.state, self.decisions.len()));
                self.has_retreated = true;
                self.searched += std::mem::replace(&mut self.share, last.rest);
                self.brancher.cursor = last.cursor;
                self.assume(last.place, !last.shape);
            } else if self.restart.is_some_and(|restart| self.nodes >= restart) {
                self.restart = Some(self.nodes + self.nodes / 5 + FIRST_RESTART);
                // What was refuted before the first decision stays refuted.
                self.decisions
                    .drain(..)
                    .take(1)
                    .for_each(|first| self.state.undo(first.mark));
                self.brancher.start_again();
            } else if let Some(place) = self.brancher.next(&mut self.state) {
                if self.is_hopeless(place) {
                    self.progress = Progress::Retreating;
                    continue;
                }
                let shape = self.brancher.first_of(place, self.state.shapes(place));
                let whole = self.share;
                self.share /= f64::from(self.state.shapes(place).count_ones());
                self.decisions.push(Decision {
                    place,
                    shape,
                    mark: self.state.mark(),
                    cursor: self.brancher.cursor,
                    rest: whole - self.share,
                });
                self.nodes += 1;
                self.network.looks_ahead = self.nodes > LONG_SEARCH;
                self.assume(place, shape);
            } else {
                (self.progress, self.restart) = (Progress::Retreating, None);
                self.spare_states();
                self.state.work += self.network.problem.graph.place_bound() as u64;
                return Step::Found(self.routes());
            }
        }
        Step::Paused
    }
}

impl Resumable for Sweep<'_> {
    fn advance(&mut self, effort: &mut Effort, _: &Budget) -> Result<Step, Halt> {
        let before = self.state.work;
        let step = self.search(before + effort.left());
        effort.spend(self.state.work - before);
        Ok(step)
    }

    fn hear(&mut self, routes: &Routes) {
        if self.strictness == Strictness::Exact {
            self.brancher.follow(&self.network, routes);
        }
    }

    fn work_left(&self) -> Option<f64> {
        let searched = self.searched.clamp(f64::MIN_POSITIVE, 1.0 - 1e-9);
        self.dead
            .as_ref()
            .map(|_| (self.state.work as f64 * (1.0 - searched) / searched).clamp(1.0, 1e100))
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("nodes", self.nodes);
        stats.add("propagations", self.state.work);
    }
}

/// Checks each finished path for what propagation sees only in part: a touch between distant
/// parts of the path, or both lanes of one bridge.
struct PathCheck {
    route: Vec<Place>,
    /// Which places are on the route. Empty where there is nothing to check.
    on_route: Vec<bool>,
}

impl PathCheck {
    fn new(problem: Problem) -> Self {
        let needed = problem.rules.forbids_zigzags() || problem.graph.has_lanes();
        Self {
            route: Vec::with_capacity(64),
            on_route: vec![
                false;
                if needed {
                    problem.graph.place_bound()
                } else {
                    0
                }
            ],
        }
    }

    fn passes(&mut self, network: &Network, state: &mut State) -> bool {
        let Problem { graph, rules, .. } = network.problem;
        if self.on_route.is_empty() {
            state.finished.clear();
        }
        while let Some(color) = state.finished.pop() {
            state.route(network, color, &mut self.route);
            state.work += self.route.len() as u64 / 2;
            let mut broken = false;
            for &place in &self.route {
                let earlier = |other: &Place| self.on_route[other.index()];
                broken |= graph.twin(place).as_ref().is_some_and(earlier);
                broken |=
                    rules.forbids_zigzags() && graph.neighbors(place).filter(earlier).count() > 1;
                self.on_route[place.index()] = true;
            }
            self.route
                .iter()
                .for_each(|place| self.on_route[place.index()] = false);
            if broken {
                return false;
            }
        }
        true
    }
}
