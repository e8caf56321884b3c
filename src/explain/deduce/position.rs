//! A partly solved board, as a person would pencil it: edges drawn, edges ruled out, and what follows at a glance.
//!
//! Invariants:
//! - A [group](Groups) grows only at its two *tips*, so every open edge of a group is at a tip.
//! - After `settle`, no open edge has a `Ban` against it, and `ready` holds every place with a forced move.
//!   Bans are applied at once and moves only on request, so that the caller can choose the simplest.

use std::collections::VecDeque;

use crate::graph::{Edge, Graph, Groups, Merge, Place};
use crate::puzzle::{Color, Rules};

/// Why an edge is ruled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ban {
    /// It was supposed, or has a reason of its own.
    Given,
    /// This place has all its edges.
    Full(Place),
    /// This place need not be used, and has no other way out.
    DeadEnd(Place),
    Clash,
    Loop,
    /// These neighbours would share a path without being joined. They go with the edge's ends, in order.
    Beside([Place; 2]),
    /// These two lanes of one bridge would share a path.
    Crossing([Place; 2]),
}

/// Why an edge is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Force {
    Given,
    /// This place has no more ways than it needs.
    At(Place),
    /// This tip of a colour is beside the other, and zigzags are forbidden.
    Join(Place),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Open,
    On(Force),
    Off(Ban),
}

/// A rule that the position breaks.
#[derive(Clone, Copy, Debug)]
pub(super) enum Breach {
    /// This place has fewer ways than it needs.
    Starved(Place),
    /// This edge must be drawn, and may not be.
    Barred(Edge, Ban),
    /// This edge is ruled out, though its ends share a path.
    Touch(Edge),
}

/// One decided edge, and the groups that it joined, with the former tips of the one that was kept.
#[derive(Clone)]
struct Entry {
    edge: Edge,
    merge: Option<(Merge, [Place; 2])>,
}

#[derive(Clone, Copy)]
struct Spot {
    /// The edges that a path through here still lacks, and those that are still open.
    need: u8,
    open: u8,
    /// Those of the group that this place leads.
    tips: [Place; 2],
}

#[derive(Clone)]
pub(super) struct Position<'a> {
    pub graph: &'a Graph,
    rules: Rules,
    has_lanes: bool,
    /// Those of each place start at its entry in `first_link`.
    links: Vec<(Edge, Place)>,
    first_link: Vec<u32>,
    ends: Vec<[Place; 2]>,
    marks: Vec<Mark>,
    /// Where each decided edge stands in the trail.
    stamps: Vec<u32>,
    spots: Vec<Spot>,
    groups: Groups,
    trail: Vec<Entry>,
    /// Places whose open edges may have a ban against them.
    dirty: Vec<Place>,
    pub ready: VecDeque<Place>,
    /// Where a move was last begun.
    pub last_move: Option<Place>,
}

impl<'a> Position<'a> {
    pub const BYTES_PER_PLACE: usize = 400;

    /// The empty board. Nothing is settled until it is given its rules.
    pub fn new(graph: &'a Graph) -> Self {
        let all = (0..graph.place_bound() as u32).map(Place);
        let (mut links, mut first_link) = (Vec::new(), vec![0]);
        for place in all.clone() {
            links.extend(graph.incident(place));
            first_link.push(links.len() as u32);
        }
        let mut ends = vec![[Place(0); 2]; graph.edge_bound()];
        for (edge, both) in graph.edges() {
            ends[edge.index()] = both;
        }
        let spot = |place: Place| Spot {
            need: graph.path_degree(place) as u8,
            open: graph.neighbors(place).count() as u8,
            tips: match graph.terminal_color(place) {
                Some(color) => graph.terminals(color),
                None => [place; 2],
            },
        };
        Self {
            graph,
            rules: Rules::NUMBERLINK,
            has_lanes: graph.has_lanes(),
            links,
            first_link,
            ends,
            marks: vec![Mark::Open; graph.edge_bound()],
            stamps: vec![0; graph.edge_bound()],
            spots: all.map(spot).collect(),
            groups: Groups::new(graph),
            trail: Vec::new(),
            dirty: Vec::new(),
            ready: VecDeque::new(),
            last_move: None,
        }
    }

    /// Reasons by `rules` from now on. They may only grow stricter.
    pub fn adopt(&mut self, rules: Rules) -> Result<(), Breach> {
        self.rules = rules;
        for place in self.graph.places() {
            self.dirty.push(place);
            self.recount(place)?;
        }
        self.settle()
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub fn links(&self, place: Place) -> &[(Edge, Place)] {
        &self.links
            [self.first_link[place.index()] as usize..self.first_link[place.index() + 1] as usize]
    }

    pub fn open_links(&self, place: Place) -> impl Iterator<Item = (Edge, Place)> {
        self.links(place)
            .iter()
            .copied()
            .filter(|&(edge, _)| self.is_open(edge))
    }

    pub fn ends(&self, edge: Edge) -> [Place; 2] {
        self.ends[edge.index()]
    }

    /// The ends of an edge that is on, from the one that led to it.
    pub fn ends_as_drawn(&self, edge: Edge) -> [Place; 2] {
        let [one, other] = self.ends(edge);
        let was_a_tip = |place| {
            let is_older =
                |link: &(Edge, Place)| self.is_on(link.0) && self.stamp(link.0) < self.stamp(edge);
            self.graph.terminal_color(place).is_some() || self.links(place).iter().any(is_older)
        };
        let starts_at_one = match self.mark(edge) {
            Mark::On(Force::At(place)) => (place == one) == was_a_tip(place),
            _ => was_a_tip(one) || !was_a_tip(other),
        };
        if starts_at_one {
            [one, other]
        } else {
            [other, one]
        }
    }

    pub fn mark(&self, edge: Edge) -> Mark {
        self.marks[edge.index()]
    }

    pub fn is_open(&self, edge: Edge) -> bool {
        matches!(self.mark(edge), Mark::Open)
    }

    pub fn is_on(&self, edge: Edge) -> bool {
        matches!(self.mark(edge), Mark::On(_))
    }

    /// Whether a glance shows that an edge cannot be added: an end is full, or the ends differ in colour.
    pub fn is_blocked(&self, edge: Edge) -> bool {
        let [one, other] = self.ends(edge);
        self.need(one) == 0 || self.need(other) == 0 || self.groups.clash(one, other)
    }

    /// How many edges had been decided before this one. An open edge comes after all.
    pub fn stamp(&self, edge: Edge) -> usize {
        if self.is_open(edge) {
            usize::MAX
        } else {
            self.stamps[edge.index()] as usize
        }
    }

    pub fn decided(&self) -> usize {
        self.trail.len()
    }

    pub fn decided_since(&self, stamp: usize) -> impl Iterator<Item = Edge> {
        self.trail[stamp..].iter().map(|entry| entry.edge)
    }

    pub fn need(&self, place: Place) -> usize {
        self.spots[place.index()].need.into()
    }

    /// How many more ways `place` has than it needs.
    pub fn slack(&self, place: Place) -> usize {
        let spot = self.spots[place.index()];
        spot.open.saturating_sub(spot.need).into()
    }

    pub fn must_use(&self, place: Place) -> bool {
        self.rules.requires_cover() || self.need(place) < 2
    }

    fn leader(&self, place: Place) -> Place {
        self.groups.leader(place)
    }

    fn group_tips(&self, place: Place) -> [Place; 2] {
        self.spots[self.leader(place).index()].tips
    }

    pub fn color(&self, place: Place) -> Option<Color> {
        self.groups.color(place)
    }

    /// The group's other tip. A place on no path is its own.
    pub fn far_tip(&self, tip: Place) -> Place {
        let [one, other] = self.group_tips(tip);
        if one == tip { other } else { one }
    }

    /// Where the colour's two partial paths end, in the order of its terminals or not. None once they are joined.
    pub fn tips(&self, color: Color) -> Option<[Place; 2]> {
        Some(self.group_tips(self.graph.terminals(color)[0])).filter(|tips| self.need(tips[0]) > 0)
    }

    pub fn is_solved(&self) -> bool {
        self.graph.colors().all(|color| self.tips(color).is_none())
    }

    /// The edges that `place` is forced to take.
    pub fn forced_at(&self, place: Place) -> Option<Force> {
        if self.need(place) == 0 || !self.must_use(place) {
            None
        } else if self.slack(place) == 0 {
            Some(Force::At(place))
        } else {
            self.joining_edge(place).map(|_| Force::Join(place))
        }
    }

    fn joining_edge(&self, tip: Place) -> Option<Edge> {
        self.color(tip).filter(|_| self.rules.forbids_zigzags())?;
        let far = self.far_tip(tip);
        self.open_links(tip)
            .find(|link| link.1 == far)
            .map(|link| link.0)
    }

    /// Makes the move that `forced_at` gave.
    pub fn make_move(&mut self, place: Place, force: Force) -> Result<(), Breach> {
        self.last_move = Some(place);
        while self.need(place) > 0 {
            let edge = match force {
                Force::Join(_) => self.joining_edge(place),
                _ => self.open_links(place).next().map(|link| link.0),
            };
            self.draw(edge.ok_or(Breach::Starved(place))?, force)?;
        }
        self.settle()
    }

    /// Draws an open edge, or rules it out.
    pub fn decide(&mut self, edge: Edge, is_on: bool) -> Result<(), Breach> {
        if is_on {
            self.draw(edge, Force::Given)?;
        } else {
            self.ban(edge, Ban::Given)?;
        }
        self.settle()
    }

    /// Goes back to when `stamp` edges were decided and no move was forced.
    pub fn undo_to(&mut self, stamp: usize) {
        self.dirty.clear();
        self.ready.clear();
        while self.trail.len() > stamp
            && let Some(Entry { edge, merge }) = self.trail.pop()
        {
            let was_on = u8::from(self.is_on(edge));
            for end in self.ends(edge) {
                self.spots[end.index()].open += 1;
                self.spots[end.index()].need += was_on;
            }
            self.marks[edge.index()] = Mark::Open;
            if let Some((merge, tips)) = merge {
                self.groups.undo(merge);
                self.spots[merge.kept.index()].tips = tips;
            }
        }
    }

    fn record(&mut self, edge: Edge, mark: Mark, merge: Option<(Merge, [Place; 2])>) {
        debug_assert!(self.is_open(edge));
        self.marks[edge.index()] = mark;
        self.stamps[edge.index()] = self.trail.len() as u32;
        self.trail.push(Entry { edge, merge });
        for end in self.ends(edge) {
            self.spots[end.index()].open -= 1;
            self.spots[end.index()].need -= u8::from(matches!(mark, Mark::On(_)));
        }
    }

    fn draw(&mut self, edge: Edge, force: Force) -> Result<(), Breach> {
        if let Some(ban) = self.objection(edge) {
            return Err(Breach::Barred(edge, ban));
        }
        let ends = self.ends(edge);
        let tips = ends.map(|end| self.far_tip(end));
        let merge = self.groups.merge(ends).map(|merge| {
            let kept = &mut self.spots[merge.kept.index()];
            (merge, std::mem::replace(&mut kept.tips, tips))
        });
        self.record(edge, Mark::On(force), merge);
        self.dirty.extend(self.group_tips(ends[0]));
        for end in ends {
            while self.need(end) == 0
                && let Some((spare, _)) = { self.open_links(end).next() }
            {
                self.ban(spare, Ban::Full(end))?;
            }
            self.recount(end)?;
        }
        Ok(())
    }

    fn ban(&mut self, edge: Edge, ban: Ban) -> Result<(), Breach> {
        self.record(edge, Mark::Off(ban), None);
        let [one, other] = self.ends(edge);
        if self.rules.forbids_zigzags() {
            if self.leader(one) == self.leader(other) {
                return Err(Breach::Touch(edge));
            }
            // The two groups are now known to differ. The other bans have told that already.
            if matches!(ban, Ban::Given | Ban::DeadEnd(_)) {
                self.dirty.extend(self.group_tips(one));
            }
        }
        self.recount(one)?;
        self.recount(other)
    }

    fn recount(&mut self, place: Place) -> Result<(), Breach> {
        let Spot { need, open, .. } = self.spots[place.index()];
        if !self.must_use(place) {
            if open == 1 {
                self.dirty.push(place);
            }
        } else if open < need {
            return Err(Breach::Starved(place));
        } else if open == need && need > 0 {
            self.ready.push_back(place);
        }
        Ok(())
    }

    fn settle(&mut self) -> Result<(), Breach> {
        while let Some(place) = self.dirty.pop() {
            for index in 0..self.links(place).len() {
                let (edge, _) = self.links(place)[index];
                if !self.is_open(edge) {
                    continue;
                }
                if !self.must_use(place) && self.spots[place.index()].open == 1 {
                    self.ban(edge, Ban::DeadEnd(place))?;
                } else if let Some(ban) = self.objection(edge) {
                    self.ban(edge, ban)?;
                }
            }
            if self.joining_edge(place).is_some() {
                self.ready.push_back(place);
            }
        }
        Ok(())
    }

    /// What speaks against drawing an open edge.
    fn objection(&self, edge: Edge) -> Option<Ban> {
        let ends @ [one, other] = self.ends(edge);
        let colors = ends.map(|end| self.color(end));
        let sizes = ends.map(|end| self.groups.size(end));
        if self.leader(one) == self.leader(other) {
            return colors[0].is_none().then_some(Ban::Loop);
        } else if colors[0].and(colors[1]).is_some() {
            return Some(Ban::Clash);
        } else if !self.has_lanes && !self.rules.forbids_zigzags() || sizes == [1, 1] {
            return None;
        }
        let small = usize::from(sizes[1] < sizes[0]);
        let (start, far) = (ends[small], self.leader(ends[1 - small]));
        let in_order = |own, theirs| {
            if small == 0 {
                [own, theirs]
            } else {
                [theirs, own]
            }
        };
        for place in self.groups.members(start) {
            if let Some(twin) = self.graph.twin(place)
                && self.leader(twin) == far
            {
                return Some(Ban::Crossing(in_order(place, twin)));
            }
            if !self.rules.forbids_zigzags() {
                continue;
            }
            for &(contact, next) in self.links(place) {
                // A partial path may touch both tips of a colour, which it then completes.
                let completes = || {
                    self.is_open(contact)
                        && colors[0].or(colors[1]).is_some()
                        && in_order(place, next) == ends.map(|end| self.far_tip(end))
                };
                if self.leader(next) == far && contact != edge && !completes() {
                    return Some(Ban::Beside(in_order(place, next)));
                }
            }
        }
        None
    }
}
