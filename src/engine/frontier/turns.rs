//! What a turn asks of the places ahead, where only normal solutions are wanted.
//!
//! A turn whose inner place is visited later could flip there, unless that place is used. And if the
//! inner place were joined to an arm, the path could take a shortcut. A flip moves a path later in the
//! plan and a shortcut shortens it, so every solution shrinks to one that allows neither.
//!
//! ```text
//!   ╭ ─ ·      The turn bars the two edges between its arms and its inner place, and needs that place.
//!   │ ╭ ─      So the turn repeats down the diagonal, and where no terminal ends that, it is never made.
//!   · │ A
//! ```
//!
//! Demands only ever rule out what is not normal. So any of them may be forgotten: those beyond the
//! next 32 visits are, and two states that merge keep only those that both have.

use itertools::{Itertools, chain};

use super::plan::Plan;
use super::state::Taken;
use crate::graph::{Graph, Place};

/// Four bits for each of the visits to come, the next one lowest.
pub(super) type Demands = u128;

/// The first two bits each bar an exit.
const EXITS: u8 = 0b11;
/// The place must take some exit.
const NEEDED: Demands = 0b100;
/// A path comes from the place visited just before.
const ENTERED: Demands = 0b1000;
/// Stands for a turn that is never made.
const NEVER: Demands = Demands::MAX;

/// For one visit: what it demands, by whether it was entered and by which of the first two exits it takes.
#[derive(Clone, Copy, Default)]
pub(super) struct Turns([[Demands; 4]; 2]);

impl Turns {
    /// One for each visit of `plan`.
    pub fn of(graph: &Graph, plan: &Plan) -> Vec<Self> {
        let mut ranks = vec![0; graph.place_bound()];
        for (rank, visit) in plan.visits.iter().enumerate() {
            ranks[visit.place.index()] = rank;
        }
        let mut planner = Planner {
            graph,
            plan,
            ranks,
            never: vec![Vec::new(); graph.place_bound()],
        };
        let mut all = (0..plan.visits.len())
            .rev()
            .map(|rank| planner.turns(rank))
            .collect_vec();
        all.reverse();
        all
    }

    /// The demands after the visit, unless taking these exits goes against those before it.
    #[inline(always)]
    pub fn after(&self, before: Demands, taken: Taken) -> Option<Demands> {
        let new = self.0[usize::from(before & ENTERED != 0)][usize::from(taken & EXITS)];
        let is_barred = (before as u8 & EXITS & taken != 0)
            | ((before & NEEDED != 0) & (taken == 0))
            | (new == NEVER);
        (!is_barred).then_some((before | new) >> 4)
    }
}

struct Planner<'a> {
    graph: &'a Graph,
    plan: &'a Plan,
    ranks: Vec<usize>,
    /// For each place planned so far, the arms of the turns that it never makes.
    never: Vec<Vec<[Place; 2]>>,
}

impl Planner<'_> {
    fn rank(&self, place: Place) -> usize {
        self.ranks[place.index()]
    }

    /// The later neighbours, in the order of the visit's exits.
    fn exits(&self, place: Place) -> impl Iterator<Item = Place> {
        self.graph
            .neighbors(place)
            .filter(move |&next| self.rank(next) > self.rank(place))
    }

    fn turns(&mut self, rank: usize) -> Turns {
        let (graph, place) = (self.graph, self.plan.visits[rank].place);
        let exits = self.exits(place).take(2).collect_vec();
        let exit = |next: Place| {
            exits
                .iter()
                .position(|&exit| exit == next)
                .map(|exit| 1 << exit)
        };
        let at = |target: Place, bits: Demands| {
            let ahead = self.rank(target).checked_sub(rank);
            ahead
                .and_then(|ahead| bits.checked_shl(4 * ahead as u32))
                .unwrap_or(0)
        };
        let (mut turns, mut never) = (Turns::default(), Vec::new());
        for corner in graph
            .tiling()
            .turns()
            .filter_map(|turn| graph.corner(place, turn))
        {
            let (arms, inner) = (corner.arms, corner.inner);
            if self.rank(inner) < rank || graph.terminal_color(place).is_some() {
                continue;
            }
            let others = graph.neighbors(inner).filter(|next| !arms.contains(next));
            let is_terminal = graph.terminal_color(inner).is_some();
            let may_turn = |[one, other]: [Place; 2]| {
                !self.never[inner.index()]
                    .iter()
                    .any(|arms| arms.contains(&one) && arms.contains(&other))
            };
            let demands = if is_terminal || others.clone().array_combinations().any(may_turn) {
                let barred = arms.map(|arm| {
                    let [from, to] = if self.rank(arm) < self.rank(inner) {
                        [arm, inner]
                    } else {
                        [inner, arm]
                    };
                    let exit = self.exits(from).take(2).position(|next| next == to);
                    exit.map_or(0, |exit| at(from, 1 << exit))
                });
                let entries = others
                    .filter(|&next| self.rank(next) < self.rank(inner))
                    .count();
                barred[0]
                    | barred[1]
                    | if is_terminal || entries > 1 {
                        0
                    } else {
                        at(inner, NEEDED)
                    }
            } else {
                never.push(arms);
                NEVER
            };
            let is_previous = |arm: Place| self.rank(arm) + 1 == rank;
            match arms.map(exit) {
                [Some(one), Some(other)] => turns.0[0][one | other] |= demands,
                [Some(exit), None] if is_previous(arms[1]) => turns.0[1][exit] |= demands,
                [None, Some(exit)] if is_previous(arms[0]) => turns.0[1][exit] |= demands,
                _ => {}
            }
        }
        let next = self
            .plan
            .visits
            .get(rank + 1)
            .and_then(|next| exit(next.place));
        let [unentered, entered] = &mut turns.0;
        for (taken, demands) in chain(
            unentered.iter_mut().enumerate(),
            entered.iter_mut().enumerate(),
        ) {
            if next.is_some_and(|exit| taken & exit != 0) {
                *demands |= ENTERED << 4;
            }
        }
        self.never[place.index()] = never;
        turns
    }
}
