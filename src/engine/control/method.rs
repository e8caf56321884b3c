//! The parts of the `auto` engine, by name.

/// A part of [`Engine::Auto`](crate::Engine::Auto), which [`Solver::without`](crate::Solver::without) can switch off
/// to measure what it earns. No verdict changes, but a question may be left undecided. The set may change in any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The opening search for a tight cover, several rows at a time.
    Rows,
    /// The proofs by counting, topology and capacity.
    Proofs,
    /// Ruling out the edges that no solution can use: before the race, and before the reductions of the `sat` and `dlx` engines.
    Probing,
    /// Depth-first searches over the shapes of cells.
    Sweeps,
    /// Dynamic programming over the frontier.
    Frontier,
    /// The narrow passes with which the frontier begins.
    Beams,
    /// Refuting a few of the colours by themselves.
    Subsets,
    /// Negotiated routing.
    Routing,
    /// Negotiated routing in which routes overlap rather than cross.
    Squeezing,
    /// Turning a connection into a cover.
    Filling,
    /// Searching small windows around a known solution.
    Windows,
    /// Listing by changing one path at a time.
    Rerouting,
    /// Shortening a solution, a few paths at a time.
    Shortening,
    /// The lower bound on a solution's length.
    Tolls,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[
        Self::Rows,
        Self::Proofs,
        Self::Probing,
        Self::Sweeps,
        Self::Frontier,
        Self::Beams,
        Self::Subsets,
        Self::Routing,
        Self::Squeezing,
        Self::Filling,
        Self::Windows,
        Self::Rerouting,
        Self::Shortening,
        Self::Tolls,
    ];

    /// The method's name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Rows => "rows",
            Self::Proofs => "proofs",
            Self::Probing => "probing",
            Self::Sweeps => "sweeps",
            Self::Frontier => "frontier",
            Self::Beams => "beams",
            Self::Subsets => "subsets",
            Self::Routing => "routing",
            Self::Squeezing => "squeezing",
            Self::Filling => "filling",
            Self::Windows => "windows",
            Self::Rerouting => "rerouting",
            Self::Shortening => "shortening",
            Self::Tolls => "tolls",
        }
    }
}
