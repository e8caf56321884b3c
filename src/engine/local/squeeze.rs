//! Negotiated routing in which a route would rather squeeze past another than cross it. It proves nothing.
//!
//! To plain negotiation a crossing costs one shared place, so on a sparse board it hardly ever takes the long way
//! round. Here the routes that share an edge keep an order across it, which tells an overlap from a
//! crossing. An overlap is cheap, and later rounds push the routes apart. A crossing is dear.
//!
//! ```text
//!       A B            The strands of a place are the routes that cross its sides, clockwise. Each visit is a
//!     ┌─┴─┴─┐          chord between two of them. A new route enters by one gap between strands and leaves
//!   A ┤     ├ B        by another, and crosses each chord that has just one strand between those gaps.
//!     └─────┘
//! ```
//!
//! The two places of an edge have its strands in opposite orders.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fastrand::Rng;

use super::cheapest::STEP;
use super::congestion::Congestion;
use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::squeezing;
use crate::engine::control::{Effort, Halt, Resumable, Stats, Step};
use crate::graph::{Graph, Place, Routes};
use crate::puzzle::{Color, Side};
use crate::sorting::InOrder;

/// A place with this many strands takes no further route.
const GAPS: usize = 16;

#[derive(Clone, Copy)]
struct Strand {
    side: Side,
    color: Color,
    /// One of 64, at random. Two that are alike only hide a crossing.
    chord: u8,
}

/// A place times `GAPS`, plus the number of its strands that come before the gap.
type Gap = usize;

fn place_of(gap: Gap) -> Place {
    Place((gap / GAPS) as u32)
}

/// How the latest search entered a gap.
#[derive(Clone, Copy, Default)]
struct Entry {
    search: u32,
    cost: u32,
    /// The gap by which the place before was entered, and the side and gap by which it was left.
    from: u32,
    exit: (u8, u8),
}

pub(in crate::engine) struct Squeezer<'a> {
    graph: &'a Graph,
    random: Rng,
    congestion: Congestion<'a>,
    strands: Vec<Vec<Strand>>,
    routes: Routes,
    /// What is left of this round, from the end.
    jobs: Vec<Color>,
    entries: Vec<Entry>,
    /// An estimate above a gap.
    queue: BinaryHeap<Reverse<u64>>,
    searches: u32,
    /// The rounds since the last start, and in all.
    round: u64,
    total_rounds: u64,
    /// The round at which to start again.
    patience: u64,
    work: u64,
}

impl<'a> Squeezer<'a> {
    pub fn new(graph: &'a Graph, seed: u64, budget: &Budget) -> Result<Self, Undecided> {
        let gaps =
            u32::try_from(graph.place_bound() * GAPS).map_err(|_| Undecided::Memory)? as usize;
        budget.reserve(2 * gaps * size_of::<Entry>())?;
        Ok(Self {
            graph,
            random: Rng::with_seed(seed),
            congestion: Congestion::new(graph, squeezing::PACE.pressure),
            strands: vec![Vec::new(); graph.place_bound()],
            routes: vec![Vec::new(); graph.colors().len()],
            jobs: graph.colors().collect(),
            entries: vec![Entry::default(); gaps],
            queue: BinaryHeap::new(),
            searches: 0,
            round: 0,
            total_rounds: 0,
            patience: squeezing::PACE.patience,
            work: 0,
        })
    }

    fn lift(&mut self, color: Color) {
        let route = std::mem::take(&mut self.routes[color.index()]);
        self.congestion.book(color, &route, -1);
        for place in route {
            self.strands[place.index()].retain(|strand| strand.color != color);
        }
    }

    /// The number of strands of `place` on the sides before this one.
    fn strands_before(&self, place: Place, side: u8) -> usize {
        self.strands[place.index()]
            .iter()
            .take_while(|strand| strand.side.0 < side)
            .count()
    }

    /// Gives a lifted colour its cheapest route, by A*. False if it has none.
    fn lay(&mut self, color: Color) -> bool {
        let [start, goal] = self.graph.terminals(color);
        self.searches += 1;
        self.queue.clear();
        self.enter(start.index() * GAPS, Entry::default(), goal);
        while let Some(Reverse(next)) = self.queue.pop() {
            let gap = next as u32 as Gap;
            if place_of(gap) == goal {
                self.trace(color, gap);
                return true;
            } else if (next >> 32) as u32 == self.estimate(gap, goal) {
                self.work += 5;
                self.leave(gap, goal);
            }
        }
        false
    }

    fn estimate(&self, gap: Gap, goal: Place) -> u32 {
        self.entries[gap]
            .cost
            .saturating_add(STEP as u32 * self.graph.distance(place_of(gap), goal))
    }

    #[inline(always)]
    fn enter(&mut self, gap: Gap, entry: Entry, goal: Place) {
        let search = self.searches;
        if self.entries[gap].search != search || entry.cost < self.entries[gap].cost {
            self.entries[gap] = Entry { search, ..entry };
            self.queue.push(Reverse(
                u64::from(self.estimate(gap, goal)) << 32 | gap as u64,
            ));
        }
    }

    /// Tries each gap by which a route that came by `from` can go on.
    fn leave(&mut self, from: Gap, goal: Place) {
        let (graph, place) = (self.graph, place_of(from));
        let before = &self.strands[place.index()][..from % GAPS];
        let mut crossed = before
            .iter()
            .fold(0u64, |chords, strand| chords ^ 1 << strand.chord);
        let mut exit = 0;
        for side in graph.tiling().sides() {
            let Some(next) = graph.across(place, side) else {
                continue;
            };
            let count = self.strands[next.index()].len();
            let is_open = next == goal || (graph.terminal_color(next).is_none() && count < GAPS);
            let crosses_itself = graph
                .twin(next)
                .is_some_and(|twin| self.way_back(from).any(|gap| place_of(gap) == twin));
            let others = self.congestion.places[next.index()].load + u32::from(crosses_itself);
            let price = self.congestion.price_beside(next, others) as u32;
            let mut there = self.strands_before(next, graph.tiling().opposite(side).0 + 1);
            loop {
                if is_open {
                    let step = price + squeezing::CROSSING * STEP as u32 * crossed.count_ones();
                    let entry = Entry {
                        search: 0,
                        cost: self.entries[from].cost.saturating_add(step),
                        from: from as u32,
                        exit: (side.0, exit as u8),
                    };
                    self.enter(
                        next.index() * GAPS + if there == count { 0 } else { there },
                        entry,
                        goal,
                    );
                }
                let Some(strand) = self.strands[place.index()]
                    .get(exit)
                    .filter(|strand| strand.side == side)
                else {
                    break;
                };
                crossed ^= 1 << strand.chord;
                (exit, there) = (exit + 1, there - 1);
            }
        }
    }

    fn way_back(&self, gap: Gap) -> impl Iterator<Item = Gap> {
        std::iter::successors(Some(gap), |&gap| {
            (self.entries[gap].cost > 0).then_some(self.entries[gap].from as Gap)
        })
    }

    /// Makes the way to `last` the route of `color`.
    fn trace(&mut self, color: Color, last: Gap) {
        let gaps: Vec<Gap> = self.way_back(last).collect();
        let (mut new, mut chord) = (Vec::new(), 0);
        for step in gaps.windows(2) {
            let ((side, exit), [here, before]) =
                (self.entries[step[0]].exit, [step[0], step[1]].map(place_of));
            let back = self.graph.tiling().opposite(Side(side));
            let rank = usize::from(exit) - self.strands_before(before, side);
            new.push((
                here,
                self.strands_before(here, back.0 + 1) - rank,
                Strand {
                    side: back,
                    color,
                    chord,
                },
            ));
            chord = self.random.u8(..64);
            new.push((
                before,
                usize::from(exit),
                Strand {
                    side: Side(side),
                    color,
                    chord,
                },
            ));
        }
        // From the back, so that the other positions stay as they are.
        for (place, position, strand) in
            new.in_order_of(|&(_, position, strand)| Reverse((position, strand.side.0)))
        {
            self.strands[place.index()].insert(position, strand);
        }
        self.work += 4 * gaps.len() as u64;
        self.routes[color.index()] = gaps.into_iter().rev().map(place_of).collect();
        self.congestion.book(color, &self.routes[color.index()], 1);
    }

    fn restart(&mut self) {
        self.graph.colors().for_each(|color| self.lift(color));
        self.congestion.scramble(&mut self.random);
        self.jobs = self.graph.colors().collect();
        self.random.shuffle(&mut self.jobs);
        self.round = 0;
        self.work += self.strands.len() as u64 / 4;
    }

    /// Raises the price of each contested place, and lists the jobs. False if there is none.
    fn plan_round(&mut self) -> bool {
        let (pace, mut is_settled) = (squeezing::PACE, true);
        for (color, route) in self.graph.colors().zip(&self.routes) {
            let has_quarrel = self
                .congestion
                .note_quarrels(color, route, &mut self.random);
            if has_quarrel || pace.moves_idle_route(self.routes.len(), &mut self.random) {
                self.jobs.push(color);
            }
            is_settled &= !has_quarrel;
            self.work += route.len() as u64 / 8;
        }
        if is_settled {
            return false;
        }
        self.random.shuffle(&mut self.jobs);
        // One route at a time seldom changes the order in which they wind around each other.
        if self.random.u64(..100) < squeezing::SHAKES {
            for rank in 0..self.jobs.len().min(squeezing::SHAKEN) {
                self.lift(self.jobs[rank]);
            }
        }
        self.round += 1;
        self.total_rounds += 1;
        self.work += self.congestion.harden(pace, self.round);
        if self.round >= self.patience {
            self.patience += self.patience / 8;
            self.restart();
        }
        true
    }
}

impl Resumable for Squeezer<'_> {
    fn advance(&mut self, effort: &mut Effort, _: &Budget) -> Result<Step, Halt> {
        while effort.repay(&mut self.work) {
            if let Some(color) = self.jobs.pop() {
                self.lift(color);
                if !self.lay(color) {
                    self.restart();
                }
            } else if !self.plan_round() {
                let mut routes = self.routes.clone();
                self.graph.take_shortcuts(&mut routes);
                self.restart();
                return Ok(Step::Found(routes));
            }
        }
        Ok(Step::Paused)
    }

    fn report(&self, stats: &mut Stats) {
        stats.add("squeezing rounds", self.total_rounds);
    }
}
