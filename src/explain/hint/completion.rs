//! Completes a play whose edges are known.

use itertools::Itertools;

use crate::engine::Learner;
use crate::engine::control::Goal;
use crate::explain::deduce::Deducer;
use crate::explain::tunables::UNIQUENESS_FUEL;
use crate::graph::{Edge, EdgeSet, Graph, Problem};
use crate::puzzle::{Edges, Fault, FaultKind, PartialPath, Rules, Solution, check_paths};
use crate::solve::{Run, SolveError, Uniqueness};

/// Whether `solution` has each of `edges` drawn or not, as they say.
pub(super) fn holds(graph: &Graph, solution: &Solution, edges: &[(Edge, bool)]) -> bool {
    let used = EdgeSet::new(graph, graph.route_edges(&graph.routes_of(solution)));
    edges
        .iter()
        .all(|&(edge, is_on)| used.contains(edge) == is_on)
}

impl Edges {
    /// With the edges of `pieces` first.
    pub(super) fn after(&self, pieces: &[PartialPath]) -> Self {
        let played = pieces
            .iter()
            .flat_map(|piece| piece.cells.iter().copied().array_windows());
        let unordered =
            |&[one, other]: &[_; 2]| [std::cmp::min(one, other), std::cmp::max(one, other)];
        Self {
            on: played
                .chain(self.on.iter().copied())
                .unique_by(unordered)
                .collect(),
            off: self.off.clone(),
        }
    }
}

impl Run<'_> {
    /// Turns the partial paths to start at an endpoint, and finds the rules that they break already.
    pub(super) fn faults_in_play(&self, pieces: &mut [PartialPath]) -> Vec<Fault> {
        let mut faults = Vec::new();
        for piece in &mut *pieces {
            let ends = self.board.endpoints(piece.color);
            if !ends.contains(&piece.cells[0]) {
                piece.cells.reverse();
            }
            if !ends.contains(&piece.cells[0]) {
                let label = self.board.label(piece.color);
                faults.push(Fault::new(FaultKind::Stray, piece.cells[0], Some(label)));
            }
        }
        // Two partial paths of one colour may well touch, since they have yet to be joined.
        let paths = pieces.iter().map(|piece| (piece.color, &piece.cells[..]));
        faults.extend(check_paths(self.board, Rules::NUMBERLINK, paths));
        faults.retain(|fault| fault.kind != FaultKind::NotJoined);
        faults
    }

    /// A solution that has the edges that were `played`, and none that are ruled out.
    pub(super) fn complete(&mut self, played: &Edges) -> Result<Option<Solution>, SolveError> {
        let (board, rules, graph) = (self.board, self.rules, &Graph::new(self.board));
        let Some(edges) = played.on_graph(graph) else {
            return Ok(None);
        };
        if edges.is_empty() {
            return self.solve();
        } else if !Deducer::new(graph, rules, &self.budget)?.assume(edges.iter().copied()) {
            return Ok(None);
        }
        // Taking away the other edges of each full place forces a line from an endpoint onward.
        // It forces no loose piece and hides some zigzags, so this first answer may not do.
        let drawn = EdgeSet::new(graph, edges.iter().filter(|edge| edge.1).map(|edge| edge.0));
        let mut cut = graph.clone();
        for place in graph
            .places()
            .filter(|&place| drawn.linked(graph, place).count() == graph.path_degree(place))
        {
            cut.retain_links(place, |next| drawn.contains(graph.edge(place, next)));
        }
        for [one, other] in played
            .off
            .iter()
            .filter_map(|&ends| graph.places_of_step(ends))
        {
            cut.retain_links(one, |next| next != other);
        }
        let Some(routes) = self.any_routes(Problem::new(&cut, rules))? else {
            return Ok(None);
        };
        let will_do = |solution: &Solution| {
            board.check(rules, solution).is_empty() && holds(graph, solution, &edges)
        };
        if let found @ Some(_) = Some(graph.solution_of(&routes)).filter(will_do) {
            return Ok(found);
        } else if let Some(only) = self.only_solution()? {
            return Ok(Some(only).filter(will_do));
        }
        let problem = Problem::new(graph, rules);
        let learner = Learner::new(
            problem,
            self.query(problem, Goal::All).strictness(),
            &self.budget,
        )?;
        let found = learner.holding(&edges, &self.budget)?;
        match found.map(|found| graph.solution_of(&found.routes(graph))) {
            Some(wrong) if !will_do(&wrong) => Err(SolveError::WrongAnswer(
                "a completed play is no solution".to_owned(),
            )),
            found => Ok(found),
        }
    }

    /// The solution, if it is soon proved to be the only one.
    pub(super) fn only_solution(&self) -> Result<Option<Solution>, SolveError> {
        Ok(
            match self.briefly(UNIQUENESS_FUEL, |run| run.uniqueness())? {
                Some(Uniqueness::Unique(only)) => Some(only),
                _ => None,
            },
        )
    }
}
