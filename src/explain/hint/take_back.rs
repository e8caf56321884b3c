//! What to take back from a play that cannot be completed.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Hint, grid};
use crate::explain::deduce::{Deducer, Supposition};
use crate::explain::narration::Narrator;
use crate::explain::tunables::MOST_REFUTED;
use crate::graph::{Edge, EdgeSet, Graph};
use crate::puzzle::{Cell, Claim, Color, Edges, Play, Solution};
use crate::solve::{Run, SolveError};
use crate::sorting::InOrder;

/// One edge of a play.
#[derive(Clone, Copy)]
struct Played {
    ends: [Cell; 2],
    edge: Edge,
    is_on: bool,
    /// That of the endpoint that it leads from, and how many edges lie between.
    color: Option<Color>,
    depth: usize,
}

fn edges_of<'a>(played: impl IntoIterator<Item = &'a Played>) -> Edges {
    let (on, off): (Vec<&Played>, Vec<_>) = played.into_iter().partition(|played| played.is_on);
    let [on, off] = [on, off].map(|part| part.iter().map(|played| played.ends).collect());
    Edges { on, off }
}

/// The lines from endpoints, the longest first and each from its endpoint on, and then the rest.
fn in_order_of_trust(graph: &Graph, edges: &Edges) -> Vec<Played> {
    let loose = |ends, is_on| {
        let [one, other] = graph.places_of_step(ends)?;
        Some(Played {
            ends,
            edge: graph.edge(one, other),
            is_on,
            color: None,
            depth: usize::MAX,
        })
    };
    let on = edges
        .on
        .iter()
        .filter_map(|&ends| loose(ends, true))
        .collect_vec();
    let drawn = EdgeSet::new(graph, on.iter().map(|played| played.edge));
    let line = |(color, end)| {
        let steps = drawn.walk(graph, end).array_windows().enumerate();
        let played = |(depth, [one, other]): (usize, [_; 2])| Played {
            ends: [graph.cell(one), graph.cell(other)],
            edge: graph.edge(one, other),
            is_on: true,
            color: Some(color),
            depth,
        };
        steps.map(played).collect_vec()
    };
    let ends = graph
        .colors()
        .flat_map(|color| graph.terminals(color).map(|end| (color, end)));
    let lines = ends
        .map(line)
        .in_order_of(|line| Reverse(line.len()))
        .flatten();
    let off = edges.off.iter().filter_map(|&ends| loose(ends, false));
    lines
        .chain(on)
        .chain(off)
        .unique_by(|played| (played.edge, played.is_on))
        .collect()
}

/// Whether `solution` has each edge as it was played, and in its colour.
fn judge(graph: &Graph, solution: &Solution) -> impl Fn(&Played) -> bool + use<> {
    let mut colors = vec![None; graph.edge_bound()];
    for (color, route) in graph.colors().zip(graph.routes_of(solution)) {
        for step in route.windows(2) {
            colors[graph.edge(step[0], step[1]).index()] = Some(color);
        }
    }
    move |played| match colors[played.edge.index()] {
        Some(color) => played.is_on && played.color.is_none_or(|own| own == color),
        None => !played.is_on,
    }
}

impl Run<'_> {
    /// Keeps the edges of the `play` one by one, for as long as the board stays solvable.
    pub(super) fn take_back(&mut self, play: &Play) -> Result<Hint, SolveError> {
        let pieces = match &play.claim {
            Claim::Paths { pieces, .. } => Some(pieces.clone()),
            Claim::Colors(coloring) => self.plainest_pieces(coloring)?,
            Claim::Altered(_) | Claim::Unreadable(_) => None,
        };
        let Some(pieces) = pieces else {
            return self.take_back_colors(play);
        };
        let Some(mut solution) = self.solve()? else {
            return Ok(Hint::Unsolvable);
        };
        let graph = &Graph::new(self.board);
        let played = in_order_of_trust(graph, &play.edges.after(&pieces));
        if self.only_solution()?.is_none() {
            let (mut kept, mut is_right) = (Vec::new(), judge(graph, &solution));
            for next in &played {
                kept.push(next);
                if is_right(next) {
                    continue;
                }
                match self.complete(&edges_of(kept.iter().copied()))? {
                    Some(other) if kept.iter().copied().all(judge(graph, &other)) => {
                        (is_right, solution) = (judge(graph, &other), other);
                    }
                    _ => drop(kept.pop()),
                }
            }
        }
        let (kept, wrong): (Vec<_>, Vec<_>) = played.into_iter().partition(judge(graph, &solution));
        if wrong.is_empty() {
            return self.take_back_colors(play);
        }
        let colors = wrong
            .iter()
            .filter_map(|played| played.color)
            .in_order()
            .dedup()
            .collect_vec();
        let reason = self.why_wrong(graph, &kept, &wrong)?;
        let (kept, wrong) = (edges_of(&kept), edges_of(&wrong));
        let step = Narrator::new(self.board, graph).take_back(&wrong, &colors, reason);
        Ok(Hint::Mistaken {
            kept,
            wrong,
            colors,
            step,
        })
    }

    /// A short reason against one wrong edge, given those that lead to it. Where a line first goes wrong is best.
    fn why_wrong(
        &self,
        graph: &Graph,
        kept: &[Played],
        wrong: &[Played],
    ) -> Result<Option<(Supposition, Edges)>, SolveError> {
        let mut deducer = Deducer::new(graph, self.rules, &self.budget)?;
        deducer.assume(kept.iter().map(|played| (played.edge, played.is_on)));
        let (mut reasons, mut granted) = (Vec::new(), Vec::new());
        for played in wrong
            .iter()
            .in_order_of(|played| played.depth)
            .take(MOST_REFUTED)
        {
            if let Some(reason) = deducer.refute(played.edge, played.is_on, &self.budget)? {
                let length = reason.moves.len() + if granted.is_empty() { 0 } else { 3 };
                reasons.push((length, (reason, edges_of(&granted))));
            }
            granted.push(*played);
            if !deducer.assume([(played.edge, played.is_on)]) {
                break;
            }
        }
        Ok(reasons
            .into_iter()
            .min_by_key(|reason| reason.0)
            .map(|reason| reason.1))
    }

    /// Keeps the colours that were `played` one by one, in order, for as long as the board stays solvable.
    pub(super) fn take_back_colors(&mut self, played: &Play) -> Result<Hint, SolveError> {
        let board = self.board;
        let colors = match &played.claim {
            Claim::Paths { pieces, .. } => pieces
                .iter()
                .map(|piece| piece.color)
                .in_order()
                .dedup()
                .collect(),
            Claim::Colors(coloring) => grid::played_colors(board, coloring),
            Claim::Altered(_) | Claim::Unreadable(_) => Vec::new(),
        };
        if colors.is_empty() || self.solve()?.is_none() {
            return Ok(Hint::Unsolvable);
        }
        let (mut kept, mut wrong) = (Vec::new(), Vec::new());
        for color in colors {
            kept.push(color);
            let is_kept = |color| kept.binary_search(&color).is_ok();
            let mut part = played.clone();
            match &mut part.claim {
                Claim::Paths { pieces, .. } => pieces.retain(|piece| is_kept(piece.color)),
                Claim::Colors(coloring) => *coloring = coloring.restricted(board, is_kept),
                Claim::Altered(_) | Claim::Unreadable(_) => {}
            }
            if !self.can_complete(&part)? {
                wrong.extend(kept.pop());
            }
        }
        Ok(Hint::TakeBack(wrong))
    }
}
