//! The question that an engine is given: a graph under some rules.

use super::{Graph, Place, Role, Routes};
use crate::puzzle::{Board, Color, Rules};

/// Which solutions a search must not miss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// All of them.
    Exact,
    /// With cover, those with no U-turn. Without, the normal ones: those with no zigzag, and no
    /// turn that could flip upward into an unused place. Every solution shrinks to a normal one.
    Tight,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Problem<'a> {
    pub graph: &'a Graph,
    pub rules: Rules,
    /// Exempts lanes from cover, because a grid of colours does not show which lanes are used.
    pub optional_lanes: bool,
}

impl<'a> Problem<'a> {
    pub fn new(graph: &'a Graph, rules: Rules) -> Self {
        Self {
            graph,
            rules,
            optional_lanes: false,
        }
    }

    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Whether `routes`, which share no place, use all that must be used.
    pub fn is_covered_by(&self, routes: &Routes) -> bool {
        let needed = |&place: &Place| self.must_use(place);
        routes.iter().flatten().copied().filter(needed).count()
            == self.graph.places().filter(needed).count()
    }

    pub fn must_use(&self, place: Place) -> bool {
        match self.graph.role(place) {
            Role::Void => false,
            Role::Terminal(_) => true,
            Role::Open => self.rules.requires_cover(),
            Role::Lane { .. } => self.rules.requires_cover() && !self.optional_lanes,
        }
    }
}

impl Graph {
    /// The graph whose solutions are the paths of one colour.
    pub fn of_one_color(board: &Board, color: Color) -> Self {
        let mut graph = Self::new(board);
        graph.retain_colors(&[color]);
        graph
    }
}
