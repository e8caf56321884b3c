//! What a player has done so far.

use super::{Cell, Claim, Color, PartialPath};

/// Edges that are drawn, from an endpoint or anywhere else, and edges that are ruled out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Edges {
    /// Those that are drawn.
    pub on: Vec<[Cell; 2]>,
    /// Those that are ruled out.
    pub off: Vec<[Cell; 2]>,
}

/// The paths, loose pieces and crosses that a player has drawn so far, for [`Solver::hint`](crate::Solver::hint).
/// The default is none.
#[derive(Clone, Debug)]
pub struct Play {
    pub(crate) claim: Claim,
    /// What is there besides the claim.
    pub(crate) edges: Edges,
    pub(crate) last: Option<Cell>,
}

impl Play {
    /// Takes lists of cells, each of which starts or ends at an endpoint of its colour.
    pub fn from_pieces(pieces: impl IntoIterator<Item = (Color, Vec<Cell>)>) -> Self {
        let drawn = pieces.into_iter().filter(|(_, cells)| !cells.is_empty());
        let pieces = drawn.map(|(color, cells)| PartialPath { color, cells });
        Self::of(Claim::of_pieces((pieces.collect(), Vec::new())))
    }

    pub(crate) fn of(claim: Claim) -> Self {
        Self {
            claim,
            edges: Edges::default(),
            last: None,
        }
    }

    /// With these edges drawn and ruled out too, as a step does.
    #[must_use]
    pub fn with(mut self, on: &[[Cell; 2]], off: &[[Cell; 2]]) -> Self {
        self.edges.on.extend(on);
        self.edges.off.extend(off);
        self.last = on.last().or(off.last()).map(|ends| ends[1]).or(self.last);
        self
    }

    /// Where the player last drew, if not at the last edge that was added. The next step is sought near it.
    #[must_use]
    pub fn near(self, cell: Cell) -> Self {
        Self {
            last: Some(cell),
            ..self
        }
    }
}

impl Default for Play {
    fn default() -> Self {
        Self::from_pieces([])
    }
}
