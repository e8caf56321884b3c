//! What a pass remembers of how each state was reached, and the solutions that this holds.
//!
//! Every state was reached from the first. So a walk back from the last one meets no dead end.

use super::plan::Plan;
use super::state::Taken;
use crate::graph::{EdgeSet, Graph, Routes};

/// One way from a state of one layer to a state of the next.
#[derive(Clone, Copy)]
pub(super) struct Arc {
    to: u32,
    /// The earlier state, above the exits that were taken.
    from_and_taken: u32,
}

impl Arc {
    const TAKEN_BITS: u32 = 6;
    pub const MOST_STATES: usize = 1 << (32 - Self::TAKEN_BITS);

    pub fn new(from: u32, taken: Taken, to: usize) -> Self {
        Self {
            to: to as u32,
            from_and_taken: from << Self::TAKEN_BITS | u32::from(taken),
        }
    }

    /// Follows the dropping of the states for which `stays` does not hold.
    pub fn renumber(arcs: &mut Vec<Self>, stays: &[bool]) {
        let count =
            |kept: &mut u32, &stays: &bool| Some(std::mem::replace(kept, *kept + u32::from(stays)));
        let numbers: Vec<u32> = stays.iter().scan(0, count).collect();
        arcs.retain_mut(|arc| {
            let former = arc.to as usize;
            arc.to = numbers[former];
            stays[former]
        });
    }

    fn from(self) -> usize {
        (self.from_and_taken >> Self::TAKEN_BITS) as usize
    }
}

/// The arcs of each visit.
#[derive(Default)]
pub(super) struct Diagram {
    layers: Vec<Vec<Arc>>,
    arcs: usize,
    /// How many were left by the last pruning.
    kept: usize,
}

impl Diagram {
    pub fn bytes(&self) -> usize {
        self.arcs * size_of::<Arc>()
    }

    /// Adds the arcs of the next visit, which lead to `states` states.
    pub fn push(&mut self, arcs: Vec<Arc>, states: usize) {
        self.arcs += arcs.len();
        self.layers.push(arcs);
        if self.arcs > 2 * self.kept + 8 * states + (1 << 18) {
            self.prune(vec![true; states]);
        }
    }

    /// Forgets the arcs that lead to no live state of the last layer.
    fn prune(&mut self, mut is_live: Vec<bool>) {
        for arcs in self.layers.iter_mut().rev() {
            arcs.retain(|arc| is_live.get(arc.to as usize) == Some(&true));
            arcs.shrink_to_fit();
            is_live.clear();
            is_live.resize(
                arcs.iter().map(|arc| arc.from() + 1).max().unwrap_or(0),
                false,
            );
            arcs.iter().for_each(|arc| is_live[arc.from()] = true);
        }
        self.kept = self.layers.iter().map(Vec::len).sum();
        self.arcs = self.kept;
    }

    /// After the last visit, which leaves one state. Without `all`, there is just one walk.
    pub fn into_walks(mut self, all: bool) -> Walks {
        self.prune(vec![true]);
        for arcs in &mut self.layers {
            arcs.sort_unstable_by_key(|arc| (arc.to, arc.from_and_taken));
            if !all {
                arcs.dedup_by_key(|arc| arc.to);
            }
        }
        Walks {
            chosen: vec![0; self.layers.len()],
            settled: Some(self.layers.len()),
            layers: self.layers,
        }
    }
}

/// Each walk through a finished diagram, once.
pub(super) struct Walks {
    /// Each sorted by where the arcs lead.
    layers: Vec<Vec<Arc>>,
    chosen: Vec<usize>,
    /// The next walk has its arcs from this layer on. None if there is no next.
    settled: Option<usize>,
}

impl Walks {
    pub fn next(&mut self, plan: &Plan, graph: &Graph) -> Option<Routes> {
        let Self { layers, chosen, .. } = self;
        for layer in (0..self.settled?).rev() {
            let state = layers
                .get(layer + 1)
                .map_or(0, |next| next[chosen[layer + 1]].from());
            chosen[layer] = layers[layer].partition_point(|arc| (arc.to as usize) < state);
        }
        let edges =
            itertools::izip!(&plan.visits, &*layers, &*chosen).flat_map(|(visit, arcs, &arc)| {
                let taken = arcs[arc].from_and_taken;
                let exits = visit.exits[..visit.usable].iter().enumerate();
                exits.filter_map(move |(rank, exit)| exit.edge.filter(|_| taken >> rank & 1 == 1))
            });
        let routes = EdgeSet::new(graph, edges).routes(graph);
        let has_sibling = |(arcs, &arc): (&Vec<Arc>, &usize)| {
            arcs.get(arc + 1)
                .is_some_and(|next| next.to == arcs[arc].to)
        };
        self.settled = layers.iter().zip(&*chosen).position(has_sibling);
        self.settled.inspect(|&layer| chosen[layer] += 1);
        Some(routes)
    }
}
