//! The rules, and the question that an engine is given: a graph under some rules.

use std::fmt;

use super::{Board, Color, Graph, Place, Role};

/// The two optional rules. Both are off by default.
///
/// ```
/// use flowsat::Rules;
///
/// assert_eq!(Rules::default().covering(true).without_zigzags(true), Rules::FLOW_FREE);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// Every cell is used, and both lanes of every bridge.
    pub covers_board: bool,
    /// No path runs beside itself.
    pub no_zigzag: bool,
}

impl Rules {
    /// Paths need only join their endpoints.
    pub const NUMBERLINK: Self = Self { covers_board: false, no_zigzag: false };
    /// Paths cover the board and have no zigzag.
    pub const FLOW_FREE: Self = Self { covers_board: true, no_zigzag: true };

    /// The four combinations.
    pub(crate) const ALL: [Self; 4] =
        [Self::NUMBERLINK, Self::NUMBERLINK.covering(true), Self::NUMBERLINK.without_zigzags(true), Self::FLOW_FREE];

    /// These rules with [`covers_board`](Self::covers_board) set.
    #[must_use]
    pub const fn covering(self, covers_board: bool) -> Self {
        Self { covers_board, ..self }
    }

    /// These rules with [`no_zigzag`](Self::no_zigzag) set.
    #[must_use]
    pub const fn without_zigzags(self, no_zigzag: bool) -> Self {
        Self { no_zigzag, ..self }
    }

    /// The command-line flags that select these rules.
    pub(crate) fn flags(self) -> impl Iterator<Item = &'static str> {
        let flags = [(self.covers_board, "--covers_board"), (self.no_zigzag, "--no_zigzag")];
        flags.into_iter().filter_map(|(set, flag)| set.then_some(flag))
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match (self.covers_board, self.no_zigzag) {
            (false, false) => "none",
            (true, false) => "covers_board",
            (false, true) => "no_zigzag",
            (true, true) => "covers_board no_zigzag",
        })
    }
}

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
        Self { graph, rules, optional_lanes: false }
    }

    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    pub fn must_use(&self, place: Place) -> bool {
        match self.graph.role(place) {
            Role::Void => false,
            Role::Terminal(_) => true,
            Role::Open => self.rules.covers_board,
            Role::Lane { .. } => self.rules.covers_board && !self.optional_lanes,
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
