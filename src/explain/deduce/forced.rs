//! Moves that a glance at one place shows.

use itertools::Itertools;

use super::position::{Ban, Force, Mark};
use super::{Deducer, Deduction};
use crate::graph::{Edge, Place};
use crate::puzzle::Color;

/// Why a move is forced, the simplest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Move {
    /// A tip has one free neighbour.
    OnlyWay,
    /// The tips of a colour are neighbours.
    Join,
    /// A lane must be used.
    Lane,
    /// A place that must be used has two ways, at an angle.
    Corner,
    /// The same, in line.
    Corridor,
    /// A place lies inside a turn.
    Diagonal,
    /// The other ways would do this harm, or a plainer one.
    Avoid(Harm),
}

/// What drawing an edge would do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Harm {
    DeadEnd,
    Loop,
    Crossing,
    Zigzag,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RuledOut {
    pub ends: [Place; 2],
    pub harm: Harm,
    /// Where a line would touch or cross itself, if that is elsewhere.
    pub elsewhere: Option<[Place; 2]>,
}

/// One move, or a run of the same move along one line or one diagonal.
#[derive(Clone, Debug)]
pub(crate) struct Forced {
    pub kind: Move,
    pub places: Vec<Place>,
    /// Of the first place: whether a line ended there, and its colour.
    pub is_a_tip: bool,
    pub color: Option<Color>,
    /// The turn that a diagonal repeats.
    pub turn: Option<Place>,
    pub on: Vec<[Place; 2]>,
    /// The bans that it leans on, unless they have been told or go without saying.
    pub off: Vec<RuledOut>,
}

impl Forced {
    /// Whether a move of this `kind` at `place`, inside `turn`, carries this one on.
    fn leads_to(&self, kind: Move, place: Place, turn: Option<Place>) -> bool {
        kind == self.kind
            && match kind {
                Move::OnlyWay => self.on.last().is_some_and(|ends| ends[1] == place),
                Move::Diagonal => self.places.last() == turn.as_ref(),
                _ => false,
            }
    }

    /// Takes in `next` if that carries it on, and otherwise gives it back.
    pub(super) fn absorb(&mut self, next: Self) -> Option<Self> {
        if !self.leads_to(next.kind, next.places[0], next.turn) {
            return Some(next);
        }
        self.places.extend(next.places);
        self.on.extend(next.on);
        self.off.extend(next.off);
        None
    }
}

impl Move {
    /// How many cells further away a plain move may be, and still come first.
    fn remoteness(self) -> u32 {
        match self {
            Self::OnlyWay | Self::Join => 0,
            Self::Lane | Self::Corner | Self::Corridor => 1,
            Self::Diagonal => 2,
            Self::Avoid(_) => 4,
        }
    }
}

impl Deducer<'_> {
    /// A forced move, if there is one.
    pub fn forced(&mut self) -> Option<Deduction> {
        let position = &mut self.position;
        let mut ready = std::mem::take(&mut position.ready);
        ready.retain(|&place| position.forced_at(place).is_some());
        position.ready = ready;
        let (graph, focus) = (position.graph, self.focus);
        let apart = |place| focus.map_or(0, |focus| graph.distance(focus, place));
        let mut best = None;
        for &place in &self.position.ready {
            if best.is_none_or(|best| (apart(place), place) < best) {
                let ranked = (apart(place) + self.kind_at(place)?.remoteness(), place);
                best = Some(best.map_or(ranked, |best| ranked.min(best)));
            }
        }
        let (_, first) = best?;
        let mut known = self.position.ready.len();
        let mut run = self.make_move(first)?;
        let goes_on = |this: &Self, run: &Forced, place| {
            this.kind_at(place)
                .is_some_and(|kind| run.leads_to(kind, place, this.turn_around(place)))
        };
        while let Some(&place) =
            (self.position.ready.range(known..)).find(|&&place| goes_on(self, &run, place))
        {
            known = self.position.ready.len();
            run.absorb(self.make_move(place)?);
        }
        self.focus = match run.is_a_tip {
            true => run.on.last().map(|ends| ends[1]),
            false => run.places.last().copied(),
        };
        Some(Deduction::Forced(run))
    }

    pub(super) fn make_move(&mut self, place: Place) -> Option<Forced> {
        let (force, forced) = (self.position.forced_at(place)?, self.describe(place)?);
        let result = self.position.make_move(place, force);
        self.note(result);
        Some(forced)
    }

    /// The move that `place` is about to make. Its bans then count as told.
    pub(super) fn describe(&mut self, place: Place) -> Option<Forced> {
        let (kind, position) = (self.kind_at(place)?, &self.position);
        let is_a_tip = position.need(place) == 1;
        let ways = position.open_links(place).map(|link| link.1);
        let mut on = ways
            .filter(|&next| kind != Move::Join || next == position.far_tip(place))
            .map(|next| [place, next])
            .collect_vec();
        if !is_a_tip {
            on[0].reverse();
        }
        Some(Forced {
            kind,
            places: vec![place],
            is_a_tip,
            color: position.color(place),
            turn: self.turn_around(place).filter(|_| kind == Move::Diagonal),
            on,
            off: self.tell(&[place], kind != Move::Join),
        })
    }

    /// The bans on the ways out of `places`, if they `matter`, which then count as told.
    pub(super) fn tell(&mut self, places: &[Place], matter: bool) -> Vec<RuledOut> {
        let mut off = Vec::new();
        for &place in places.iter().filter(|_| matter) {
            for &(edge, next) in self.position.links(place) {
                if let Some(harm) = self.untold_ban(edge)
                    && !places.contains(&next)
                {
                    self.is_told[edge.index()] = true;
                    let ends = [place, next];
                    let elsewhere = match self.position.mark(edge) {
                        Mark::Off(Ban::Beside(pair) | Ban::Crossing(pair)) => Some(pair),
                        _ => None,
                    };
                    let elsewhere =
                        elsewhere.filter(|pair| !pair.iter().any(|place| ends.contains(place)));
                    off.push(RuledOut {
                        ends,
                        harm,
                        elsewhere,
                    });
                }
            }
        }
        off
    }

    /// Why this edge is ruled out, if that needs telling and has not been told.
    pub(super) fn untold_ban(&self, edge: Edge) -> Option<Harm> {
        let harm = match self.position.mark(edge) {
            _ if self.is_told[edge.index()] => return None,
            Mark::Off(Ban::DeadEnd(_)) => Harm::DeadEnd,
            Mark::Off(Ban::Loop) => Harm::Loop,
            Mark::Off(Ban::Crossing(_)) => Harm::Crossing,
            Mark::Off(Ban::Beside(_)) => Harm::Zigzag,
            _ => return None,
        };
        (self.is_supposing || !self.position.is_blocked(edge)).then_some(harm)
    }

    pub(super) fn kind_at(&self, place: Place) -> Option<Move> {
        let (position, graph) = (&self.position, self.position.graph);
        if position.forced_at(place).filter(|_| self.flaw.is_none())? == Force::Join(place) {
            return Some(Move::Join);
        }
        let links = position.links(place).iter();
        let harm = links.filter_map(|link| self.untold_ban(link.0)).max();
        let is_open = |side| {
            let next = graph.across(place, side);
            next.is_some_and(|next| position.is_open(graph.edge(place, next)))
        };
        let is_in_line = |side| is_open(side) && is_open(graph.tiling().opposite(side));
        Some(match (position.need(place), harm) {
            (2, Some(Harm::Zigzag)) if self.turn_around(place).is_some() => Move::Diagonal,
            (_, Some(harm)) => Move::Avoid(harm),
            (1, None) => Move::OnlyWay,
            _ if graph.twin(place).is_some() => Move::Lane,
            _ if graph.tiling().forward_sides().any(is_in_line) => Move::Corridor,
            _ => Move::Corner,
        })
    }

    /// Where a path turns with `inner` inside the turn, if that is all that needs telling there.
    fn turn_around(&self, inner: Place) -> Option<Place> {
        let (position, graph) = (&self.position, self.position.graph);
        let turns = graph.tiling().turns();
        for corner in turns.filter_map(|turn| graph.corner(inner, turn)) {
            let is_drawn = |&arm: &Place| position.is_on(graph.edge(arm, corner.inner));
            let is_plain = |&(edge, next): &(Edge, Place)| {
                corner.arms.contains(&next) || self.untold_ban(edge).is_none()
            };
            if corner.arms.iter().all(is_drawn) && position.links(inner).iter().all(is_plain) {
                return Some(corner.inner);
            }
        }
        None
    }
}
