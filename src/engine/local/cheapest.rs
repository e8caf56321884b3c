//! Cheapest paths where each place has a price.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::graph::{Graph, Place};

/// What a step of a route costs at least.
pub(super) const STEP: u64 = 16;

#[derive(Clone, Copy)]
struct Visit {
    /// The search that reached the place last.
    search: u64,
    cost: u64,
    from: Place,
}

/// The tree of cheapest paths from one source, as far as it has been grown.
pub(super) struct CheapestPaths<'a> {
    graph: &'a Graph,
    /// No step costs less. A* needs to know.
    least_step: u64,
    visits: Vec<Visit>,
    searches: u64,
    /// Among equal estimates the furthest advanced goes first, so open ground is not flooded.
    queue: BinaryHeap<(Reverse<u64>, u64, Place)>,
    /// The places whose cost is final, the cheapest first.
    pub settled: Vec<Place>,
}

impl<'a> CheapestPaths<'a> {
    pub fn new(graph: &'a Graph, least_step: u64) -> Self {
        let visits = vec![
            Visit {
                search: 0,
                cost: 0,
                from: Place(0)
            };
            graph.place_bound()
        ];
        Self {
            graph,
            least_step,
            visits,
            searches: 0,
            queue: BinaryHeap::new(),
            settled: Vec::new(),
        }
    }

    /// Grows a tree from `source` until it holds `target`, or `most` places. `price` gives the cost
    /// of a step from one place to the next, or none if it is barred. No path passes a terminal.
    pub fn grow(
        &mut self,
        source: Place,
        target: Option<Place>,
        most: usize,
        price: impl Fn(Place, Place) -> Option<u64>,
    ) {
        let graph = self.graph;
        self.searches += 1;
        let search = self.searches;
        self.visits[source.index()] = Visit {
            search,
            cost: 0,
            from: source,
        };
        self.settled.clear();
        self.queue.clear();
        self.queue.push((Reverse(0), 0, source));
        while let Some((_, cost, place)) = self.queue.pop() {
            if cost > self.visits[place.index()].cost {
                continue;
            }
            self.settled.push(place);
            if Some(place) == target || self.settled.len() >= most {
                return;
            } else if place != source && graph.terminal_color(place).is_some() {
                continue;
            }
            for next in graph.neighbors(place) {
                let Some(cost) = price(place, next).map(|price| cost + price) else {
                    continue;
                };
                let visit = &mut self.visits[next.index()];
                if visit.search != search || cost < visit.cost {
                    *visit = Visit {
                        search,
                        cost,
                        from: place,
                    };
                    let left = target.map_or(0, |target| {
                        self.least_step * u64::from(graph.distance(next, target))
                    });
                    self.queue.push((Reverse(cost + left), cost, next));
                }
            }
        }
    }

    /// The cost of the way to the last place before `place`, if `place` was reached.
    pub fn cost_up_to(&self, place: Place) -> Option<u64> {
        let visit = self.visits[place.index()];
        (visit.search == self.searches && visit.from != place)
            .then(|| self.visits[visit.from.index()].cost)
    }

    /// From a place that was reached, back to the source.
    pub fn way_back(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(place), |&place| {
            Some(self.visits[place.index()].from).filter(|&from| from != place)
        })
    }
}
