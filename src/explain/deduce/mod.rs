//! Solving as a person does: one reason in one place at a time, simple and near the last.
//!
//! Each deduction holds in every solution that has all the earlier ones, under the rules adopted.

mod chain;
mod flaw;
mod forced;
mod position;
mod regions;
#[cfg(test)]
mod tests;
mod trial;
mod walk;

use itertools::Itertools;

use crate::budget::{Budget, Undecided};
use crate::explain::tunables::FOLLOWED_TO_CHOOSE;
use crate::graph::{Edge, EdgeSet, Graph, Place, Routes};
use crate::puzzle::{Color, Rules};
use position::{Breach, Position};
use regions::Regions;

pub(crate) use flaw::Flaw;
pub(crate) use forced::{Forced, Harm, Move, RuledOut};
pub(crate) use trial::Trial;
pub(crate) use walk::{Pattern, Supposition};

#[derive(Clone, Debug)]
pub(crate) enum Deduction {
    Forced(Forced),
    /// With what that leaves one of the edge's ends to draw.
    Supposed(Box<Supposition>, Vec<[Place; 2]>),
    /// These edges were taken from a solution.
    Told(Vec<[Place; 2]>),
}

impl Deduction {
    pub fn on(&self) -> &[[Place; 2]] {
        match self {
            Self::Forced(Forced { on, .. }) | Self::Supposed(_, on) | Self::Told(on) => on,
        }
    }

    /// What it rules out or leans on, unless that has been told or goes without saying.
    pub fn off(&self) -> Vec<[Place; 2]> {
        match self {
            Self::Forced(forced) => forced.off.iter().map(|off| off.ends).collect(),
            Self::Supposed(supposed, _) if supposed.trial.supposes_on => vec![supposed.trial.ends],
            _ => Vec::new(),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Deducer<'a> {
    position: Position<'a>,
    /// The bans that a deduction has told of.
    is_told: Vec<bool>,
    is_supposing: bool,
    /// The first sign that there is no solution. Nothing is deduced after it.
    flaw: Option<Flaw>,
    /// Where the last deduction ended.
    pub focus: Option<Place>,
}

impl<'a> Deducer<'a> {
    pub fn new(graph: &'a Graph, rules: Rules, budget: &Budget) -> Result<Self, Undecided> {
        budget.reserve(graph.place_bound() * Position::BYTES_PER_PLACE)?;
        let mut deducer = Self {
            position: Position::new(graph),
            is_told: vec![false; graph.edge_bound()],
            is_supposing: false,
            flaw: None,
            focus: None,
        };
        deducer.adopt(rules);
        Ok(deducer)
    }

    /// Reasons by these stricter rules from now on.
    pub fn adopt(&mut self, rules: Rules) {
        let result = self.position.adopt(rules);
        self.note(result);
    }

    pub fn rules(&self) -> Rules {
        self.position.rules()
    }

    pub fn flaw(&self) -> Option<&Flaw> {
        self.flaw.as_ref()
    }

    pub fn is_solved(&self) -> bool {
        self.position.is_solved()
    }

    pub fn color(&self, place: Place) -> Option<Color> {
        self.position.color(place)
    }

    fn note(&mut self, result: Result<(), Breach>) {
        if let (Err(breach), None) = (result, &self.flaw) {
            self.flaw = Some(self.position.flaw_of(breach));
        }
    }

    /// Takes each edge to be drawn or ruled out, without a reason. False if it is plain that no solution has them so.
    pub fn assume(&mut self, edges: impl IntoIterator<Item = (Edge, bool)>) -> bool {
        let fits = edges.into_iter().all(|(edge, is_on)| {
            if self.flaw.is_none() && self.position.is_open(edge) {
                let result = self.position.decide(edge, is_on);
                self.note(result);
            }
            self.is_told[edge.index()] = true;
            self.position.is_on(edge) == is_on
        });
        fits && self.flaw.is_none()
    }

    /// None if there is no short reason for anything, or there is a flaw.
    pub fn simplest(&mut self, budget: &Budget) -> Result<Option<Deduction>, Undecided> {
        budget.check()?;
        match self.forced() {
            None => self.by_trial(budget),
            forced => Ok(forced),
        }
    }

    /// A simple supposition that fails. No move may be forced.
    fn by_trial(&mut self, budget: &Budget) -> Result<Option<Deduction>, Undecided> {
        // In a position that is lost already, every supposition would fail.
        if self.flaw.is_none() {
            self.flaw = Regions::default().flaw(&self.position);
        }
        if self.flaw.is_some() {
            return Ok(None);
        }
        let Some(trial) = self.position.simplest_trial(self.focus, budget)? else {
            return Ok(None);
        };
        let (start, is_told) = (self.position.decided(), self.is_told.clone());
        let supposition = self.walk(trial);
        self.position.undo_to(start);
        self.is_told = is_told;

        let trial = &supposition.trial;
        self.assume([(trial.edge, !trial.supposes_on)]);
        let is_plain = |&end: &Place| self.kind_at(end).is_some_and(|kind| kind < Move::Diagonal);
        if let Some(end) = trial.ends.into_iter().find(is_plain)
            && trial.supposes_on
        {
            self.make_move(end);
        }
        self.focus = Some(trial.ends[0]);
        let on = self.drawn_since(start);
        Ok(Some(Deduction::Supposed(Box::new(supposition), on)))
    }

    /// The one edge of `solution` at a tip from which the most follows. No move may be forced.
    pub fn best_edge_of(
        &mut self,
        solution: &Routes,
        budget: &Budget,
    ) -> Result<Deduction, Undecided> {
        let position = &mut self.position;
        let (graph, start) = (position.graph, position.decided());
        let used = EdgeSet::new(graph, graph.route_edges(solution));
        let tips = graph.colors().filter_map(|color| position.tips(color));
        let edges = tips
            .flatten()
            .flat_map(|tip| position.open_links(tip))
            .map(|link| link.0)
            .filter(|&edge| used.contains(edge));
        let mut best = None;
        for edge in edges.collect_vec() {
            budget.check()?;
            // It is part of a solution, so nothing breaks.
            let _ = position
                .decide(edge, true)
                .and_then(|()| position.follow(FOLLOWED_TO_CHOOSE));
            best = best.max(Some((position.decided(), edge)));
            position.undo_to(start);
        }
        Ok(self.told(best.map(|best| best.1)))
    }

    /// The rest of the shortest path of `solution` that is not yet drawn.
    pub fn shortest_path_of(&mut self, solution: &Routes) -> Deduction {
        let graph = self.position.graph;
        let left = graph
            .colors()
            .filter(|&color| self.position.tips(color).is_some())
            .map(|color| &solution[color.index()]);
        let steps = left.min_by_key(|route| route.len()).into_iter();
        self.told(steps.flat_map(|route| route.windows(2).map(|pair| graph.edge(pair[0], pair[1]))))
    }

    fn told(&mut self, edges: impl IntoIterator<Item = Edge>) -> Deduction {
        let start = self.position.decided();
        self.assume(edges.into_iter().map(|edge| (edge, true)));
        let on = self.drawn_since(start);
        self.focus = on.last().map(|ends| ends[1]);
        Deduction::Told(on)
    }

    fn drawn_since(&self, stamp: usize) -> Vec<[Place; 2]> {
        self.position
            .decided_since(stamp)
            .filter(|&edge| self.position.is_on(edge))
            .map(|edge| self.position.ends_as_drawn(edge))
            .collect()
    }
}
