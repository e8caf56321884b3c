//! The values left to each variable, and the propagation that removes those no solution has.

use super::{Value, values};
use crate::budget::Budget;
use crate::engine::control::Halt;
use crate::graph::{Place, Problem};
use crate::puzzle::Color;

pub(super) struct Domains<'a> {
    problem: Problem<'a>,
    /// For each place, a flag for each colour and then one for blank.
    possible: Vec<bool>,
    sizes: Vec<u32>,
    /// Every removal, oldest first. From `head` on, their consequences are still to be drawn.
    trail: Vec<(Place, Value)>,
    head: usize,
    /// The colours that have lost a place since their routes were last examined.
    shrunk: Vec<bool>,
    /// A place with no value left.
    pub wiped_out: Option<Place>,
}

impl<'a> Domains<'a> {
    pub fn new(problem: Problem<'a>, budget: &Budget) -> Result<Self, Halt> {
        let (places, colors) = (problem.graph.place_bound(), problem.graph.colors().len());
        budget.reserve(
            places
                .saturating_mul(colors + 1)
                .saturating_mul(1 + size_of::<(Place, Value)>()),
        )?;
        let mut domains = Self {
            problem,
            possible: vec![false; places * (colors + 1)],
            sizes: vec![0; places],
            trail: Vec::new(),
            head: 0,
            shrunk: vec![true; colors],
            wiped_out: None,
        };
        for place in problem.graph.places() {
            values(problem, place).for_each(|value| domains.restore(place, value));
        }
        for place in problem.graph.places() {
            budget.check()?;
            problem
                .graph
                .colors()
                .for_each(|color| domains.revise(place, color));
        }
        Ok(domains)
    }

    fn slot(&self, place: Place, value: Value) -> usize {
        let colors = self.shrunk.len();
        place.index() * (colors + 1) + value.map_or(colors, Color::index)
    }

    pub fn allows(&self, place: Place, value: Value) -> bool {
        self.possible[self.slot(place, value)]
    }

    pub fn size(&self, place: Place) -> u32 {
        self.sizes[place.index()]
    }

    pub fn is_fixed_to(&self, place: Place, color: Color) -> bool {
        self.size(place) == 1 && self.allows(place, Some(color))
    }

    pub fn values(&self, place: Place) -> impl Iterator<Item = Value> {
        values(self.problem, place).filter(move |&value| self.allows(place, value))
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for (place, value) in self.trail.split_off(mark) {
            self.restore(place, value);
        }
        (self.head, self.wiped_out) = (mark, None);
        self.shrunk.fill(false);
    }

    fn restore(&mut self, place: Place, value: Value) {
        let slot = self.slot(place, value);
        self.possible[slot] = true;
        self.sizes[place.index()] += 1;
    }

    pub fn remove(&mut self, place: Place, value: Value) {
        let slot = self.slot(place, value);
        if std::mem::take(&mut self.possible[slot]) {
            self.sizes[place.index()] -= 1;
            self.trail.push((place, value));
            if self.size(place) == 0 {
                self.wiped_out.get_or_insert(place);
            }
        }
    }

    pub fn fix(&mut self, place: Place, value: Value) {
        values(self.problem, place)
            .filter(|&other| other != value)
            .for_each(|other| self.remove(place, other));
    }

    /// Draws every consequence, and returns whether each variable still has a value.
    pub fn propagate(&mut self, budget: &Budget) -> Result<bool, Halt> {
        let graph = self.problem.graph;
        while self.wiped_out.is_none() {
            if let Some(&(place, removed)) = self.trail.get(self.head) {
                self.head += 1;
                if self.head.is_multiple_of(4096) {
                    budget.check()?;
                }
                let last = (self.size(place) == 1)
                    .then(|| self.values(place).next())
                    .flatten();
                for color in removed.into_iter().chain(last.flatten()) {
                    self.shrunk[color.index()] = true;
                    graph
                        .neighbors(place)
                        .chain([place])
                        .for_each(|near| self.revise(near, color));
                }
            } else if let Some(color) = graph.colors().find(|color| self.shrunk[color.index()]) {
                budget.check()?;
                self.shrunk[color.index()] = false;
                self.keep_to_routes(color);
            } else {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes the constraints of `place` arc consistent as far as `color` goes.
    fn revise(&mut self, place: Place, color: Color) {
        let (graph, rules) = (self.problem.graph, self.problem.rules);
        if !self.allows(place, Some(color)) {
            return;
        }
        let needed = graph.path_degree(place);
        let possible = graph
            .neighbors(place)
            .filter(|&next| self.allows(next, Some(color)))
            .count();
        let certain = graph
            .neighbors(place)
            .filter(|&next| self.is_fixed_to(next, color))
            .count();
        if possible < needed || (rules.forbids_zigzags() && certain > needed) {
            return self.remove(place, Some(color));
        }
        if self.size(place) > 1 {
            return;
        }
        if let Some(twin) = graph.twin(place) {
            self.remove(twin, Some(color));
        }
        for next in graph.neighbors(place) {
            if self.allows(next, Some(color)) && self.size(next) > 1 {
                if possible == needed {
                    self.fix(next, Some(color));
                } else if rules.forbids_zigzags() && certain == needed {
                    self.remove(next, Some(color));
                }
            }
        }
    }

    /// Takes `color` from the places on no path between its terminals, and gives it to those on
    /// every path. Both follow from the biconnected blocks that a depth-first search finds.
    fn keep_to_routes(&mut self, color: Color) {
        const UNSEEN: usize = usize::MAX;
        let graph = self.problem.graph;
        let [start, target] = graph.terminals(color);
        let mut rank = vec![UNSEEN; graph.place_bound()];
        // By rank: the place, its parent's rank, and the lowest rank that its subtree touches.
        let mut tree = vec![(start, 0, 0)];
        rank[start.index()] = 0;
        let mut stack = vec![(0, graph.neighbors(start))];
        while let Some((here, neighbors)) = stack.last_mut() {
            let here = *here;
            match neighbors.find(|&next| self.allows(next, Some(color))) {
                Some(next) if rank[next.index()] == UNSEEN => {
                    rank[next.index()] = tree.len();
                    stack.push((tree.len(), graph.neighbors(next)));
                    tree.push((next, here, here));
                }
                Some(next) => tree[here].2 = tree[here].2.min(rank[next.index()]),
                None => {
                    let (_, parent, low) = tree[here];
                    tree[parent].2 = tree[parent].2.min(low);
                    stack.pop();
                }
            }
        }
        let mut useful = vec![false; tree.len()];
        let mut here = rank[target.index()];
        while here != UNSEEN {
            let (_, parent, low) = tree[here];
            useful[here] = true;
            if low >= parent {
                self.fix(tree[parent].0, Some(color));
            }
            here = if here == 0 { UNSEEN } else { parent };
        }
        for (here, &(_, parent, low)) in tree.iter().enumerate() {
            useful[here] |= useful[parent] && low < parent;
        }
        for place in graph
            .places()
            .filter(|place| useful.get(rank[place.index()]) != Some(&true))
        {
            self.remove(place, Some(color));
        }
    }
}
