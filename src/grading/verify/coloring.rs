//! A grid of colours. It shows no edges, so it is right if some solution has these colours.

use itertools::Itertools;

use crate::graph::{Graph, Place, Problem, like_colors_graph};
use crate::puzzle::{
    Board, Color, Coloring, Fault, FaultKind, Question, Solution, Tile, check_some_paths,
};
use crate::solve::{Run, SolveError};
use crate::sorting::InOrder;

impl Run<'_> {
    pub(super) fn check_coloring(
        &self,
        coloring: &Coloring,
        question: Question,
    ) -> Result<Vec<Fault>, SolveError> {
        let board = self.board;
        let mut present = coloring
            .path_cells(board)
            .map(|(_, color)| color)
            .peekable();
        // A path with no cell of its own could be that of any pair of adjacent endpoints.
        let suspects = match (question, present.peek()) {
            (Question::AllPaths, None) => board.colors().map(Some).collect(),
            _ => vec![self.lone_color(question, present)],
        };
        let mut faults = Vec::new();
        for only in suspects {
            faults = self.read_coloring(coloring, only)?.1;
            if faults.is_empty() {
                break;
            }
        }
        Ok(faults)
    }

    /// Paths that have these colours, if there are any, and the rules that are broken.
    pub(super) fn read_coloring(
        &self,
        coloring: &Coloring,
        only: Option<Color>,
    ) -> Result<(Option<Solution>, Vec<Fault>), SolveError> {
        let board = self.board;
        let rules = self
            .rules
            .covering(self.rules.requires_cover() && only.is_none());
        let (graph, colors) = like_colors_graph(board, coloring);
        let is_gap = |place: &Place| rules.requires_cover() && colors[place.index()].is_none();
        let gaps = (0..colors.len() as u32)
            .map(Place)
            .filter(is_gap)
            .map(|place| graph.cell(place))
            .in_order()
            .dedup();
        let uncovered = |cell| match board.tile(cell) {
            Tile::Hole => None,
            Tile::Bridge => Some(Fault::new(FaultKind::UncoveredLane, cell, None)),
            _ => Some(Fault::new(FaultKind::UncoveredCell, cell, None)),
        };
        let gaps = gaps.filter_map(uncovered).collect_vec();
        let problem = Problem {
            graph: &graph,
            rules: rules.covering(true),
            optional_lanes: !rules.requires_cover() || !gaps.is_empty(),
        };
        let realized = match self.realize(problem, only)? {
            None if rules.forbids_zigzags() => self.realize(
                problem.with_rules(problem.rules.without_zigzags(false)),
                only,
            )?,
            realized => realized,
        };
        let broken = realized.as_ref().map_or_else(
            || vec![diagnose(board, &graph, &colors, only)],
            |solution| check_some_paths(board, rules, solution),
        );
        Ok((realized, [broken, gaps].concat()))
    }
}

/// Names the likeliest reason why no paths have these colours. `graph` links only like colours.
fn diagnose(board: &Board, graph: &Graph, colors: &[Option<Color>], only: Option<Color>) -> Fault {
    let fault = |kind, place: Place| {
        let label = colors[place.index()].map(|color| board.label(color));
        Fault::new(kind, graph.cell(place), label)
    };
    let mut reached = vec![false; graph.place_bound()];
    for color in graph
        .colors()
        .filter(|&color| only.is_none_or(|only| only == color))
    {
        let [start, target] = graph.terminals(color);
        let mut region = vec![start];
        reached[start.index()] = true;
        for index in 0.. {
            let Some(&place) = region.get(index) else {
                break;
            };
            region.extend(
                graph
                    .neighbors(place)
                    .filter(|next| !std::mem::replace(&mut reached[next.index()], true)),
            );
        }
        if !reached[target.index()] {
            let is_cut_off = |cell| {
                colors[graph.place(cell).index()] == Some(color)
                    && !reached[graph.place(cell).index()]
            };
            let mut beside = region
                .iter()
                .flat_map(|&place| board.neighbors(graph.cell(place)));
            return match beside.find(|&cell| {
                board.tile(cell) == Tile::Bridge && board.neighbors(cell).any(is_cut_off)
            }) {
                Some(bridge) => {
                    Fault::new(FaultKind::TurnsOnBridge, bridge, Some(board.label(color)))
                }
                None => fault(FaultKind::NotJoined, region[region.len() - 1]),
            };
        }
    }
    let degree = |place: Place| graph.neighbors(place).count();
    let inner = graph
        .places()
        .filter(|&place| colors[place.index()].is_some() && graph.terminal_color(place).is_none());
    let doubled = graph.bridges().find(|[one, other]| {
        colors[one.index()].is_some() && colors[one.index()] == colors[other.index()]
    });
    let dead_end = inner
        .clone()
        .find(|&place| degree(place) < 2)
        .map(|place| fault(FaultKind::Stray, place));
    let detached = inner
        .clone()
        .find(|place| !reached[place.index()])
        .map(|place| fault(FaultKind::DetachedLoop, place));
    let fork = graph
        .places()
        .find(|&place| degree(place) > graph.path_degree(place))
        .unwrap_or(graph.terminals(Color(0))[0]);
    dead_end
        .or(detached)
        .or(doubled.map(|lanes| fault(FaultKind::CrossesItself, lanes[0])))
        .unwrap_or(fault(FaultKind::Branches, fork))
}
