//! A grid of colours. It shows no edges, so it is right if some solution has these colours.

use itertools::Itertools;

use super::sketch::{Piece, Sketch};
use crate::engine::{Engine, Goal, Halt};
use crate::puzzle::{
    Board, Cell, Color, Fault, FaultKind, Graph, Place, Problem, Rules, Side, Solution, Tile, check_some_paths,
};
use crate::tasks::{Run, SolveError, Subject};

/// The colour of each cell. Bridges have none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Coloring(pub Vec<Option<Color>>);

impl Coloring {
    pub fn of(board: &Board, solution: &Solution) -> Self {
        let own = |cell| if let Tile::Endpoint(color) = board.tile(cell) { Some(color) } else { None };
        let mut colors = board.cells().map(own).collect_vec();
        for (color, path) in solution.paths() {
            path.iter()
                .filter(|&&cell| board.tile(cell) == Tile::Empty)
                .for_each(|&cell| colors[board.index(cell)] = Some(color));
        }
        Self(colors)
    }

    pub(super) fn at(&self, board: &Board, cell: Cell) -> Option<Color> {
        self.0[board.index(cell)]
    }

    /// The coloured cells that are not endpoints.
    pub(super) fn path_cells(&self, board: &Board) -> impl Iterator<Item = (Cell, Color)> {
        let empty = board.cells().filter(|&cell| board.tile(cell) == Tile::Empty);
        empty.filter_map(|cell| Some((cell, self.at(board, cell)?)))
    }

    /// The steps out of `start` by `side`, straight over any bridges, to the first other cell.
    pub(super) fn reach(&self, board: &Board, start: Cell, side: Side) -> Vec<(Cell, Side, Cell)> {
        let tiling = board.tiling();
        let step = |from: Cell, side: Side| Some((from, side, board.step(from, side)?));
        let onward = |&(_, side, at): &(Cell, Side, Cell)| {
            let entry = tiling.opposite(side);
            let exit = tiling
                .sides()
                .find(|&exit| exit != entry && tiling.axis(at.column, exit) == tiling.axis(at.column, entry));
            step(at, exit.filter(|_| board.tile(at) == Tile::Bridge && at != start)?)
        };
        std::iter::successors(step(start, side), onward).collect()
    }

    /// The graph of the coloured cells, with links only between like colours, and each place's colour.
    fn graph(&self, board: &Board) -> (Graph, Vec<Option<Color>>) {
        let mut graph = Graph::new(board);
        let colors = self.of_places(board, &graph);
        for place in graph.places().collect_vec() {
            let own = colors[place.index()];
            graph.retain_links(place, |next| own.is_some() && colors[next.index()] == own);
            if own.is_none() && graph.twin(place).is_none() {
                graph.remove(place);
            }
        }
        (graph, colors)
    }

    /// The colour of each place. A lane has the colour that lies at both its ends.
    fn of_places(&self, board: &Board, graph: &Graph) -> Vec<Option<Color>> {
        let mut colors = self.0.clone();
        colors.resize(graph.place_bound(), None);
        for cell in board.cells().filter(|&cell| self.at(board, cell).is_some()) {
            for side in board
                .tiling()
                .sides()
                .filter(|&side| board.step(cell, side).is_some_and(|next| board.tile(next) == Tile::Bridge))
            {
                let cells = itertools::chain([cell], self.reach(board, cell, side).into_iter().map(|step| step.2))
                    .collect_vec();
                if cells.last().is_some_and(|&end| self.at(board, end) == self.at(board, cell)) {
                    graph.route_of(&cells).iter().for_each(|place| colors[place.index()] = self.at(board, cell));
                }
            }
        }
        colors
    }
}

impl Run<'_> {
    pub(super) fn check_coloring(
        &self,
        coloring: &Coloring,
        subject: Option<Subject>,
    ) -> Result<Vec<Fault>, SolveError> {
        let board = self.board;
        let mut present = coloring.path_cells(board).map(|(_, color)| color).peekable();
        // A path with no cell of its own could be that of any pair of adjacent endpoints.
        let suspects = match (subject, present.peek()) {
            (Some(Subject::AllPaths), None) => board.colors().map(Some).collect(),
            _ => vec![self.lone_color(subject, present)],
        };
        let mut faults = Vec::new();
        for only in suspects {
            faults = self.faults_of_coloring(coloring, only)?;
            if faults.is_empty() {
                break;
            }
        }
        Ok(faults)
    }

    fn faults_of_coloring(&self, coloring: &Coloring, only: Option<Color>) -> Result<Vec<Fault>, SolveError> {
        let board = self.board;
        let rules = self.rules.covering(self.rules.covers_board && only.is_none());
        let (graph, colors) = coloring.graph(board);
        let is_gap = |place: &Place| rules.covers_board && colors[place.index()].is_none();
        let gaps = (0..colors.len() as u32).map(Place).filter(is_gap).map(|place| graph.cell(place)).sorted().dedup();
        let uncovered = |cell| match board.tile(cell) {
            Tile::Hole => None,
            Tile::Bridge => Some(Fault::new(FaultKind::UncoveredLane, cell, None)),
            _ => Some(Fault::new(FaultKind::UncoveredCell, cell, None)),
        };
        let gaps = gaps.filter_map(uncovered).collect_vec();
        let problem = Problem {
            graph: &graph,
            rules: rules.covering(true),
            optional_lanes: !rules.covers_board || !gaps.is_empty(),
        };
        let realized = match self.realize(problem, only)? {
            None if rules.no_zigzag => self.realize(problem.with_rules(problem.rules.without_zigzags(false)), only)?,
            realized => realized,
        };
        let broken = realized.map_or_else(
            || vec![diagnose(board, &graph, &colors, only)],
            |solution| check_some_paths(board, rules, &solution),
        );
        Ok([broken, gaps].concat())
    }

    /// A solution of `problem`, or with `only`, that colour's path. The caller checks it.
    fn realize(&self, problem: Problem, only: Option<Color>) -> Result<Option<Solution>, SolveError> {
        let mut graph = problem.graph.clone();
        only.into_iter().for_each(|only| graph.retain_colors(&[only]));
        let mut found = None;
        Run { engine: Engine::Auto, ..self.under(problem.rules) }.search_routes(
            Problem { graph: &graph, ..problem },
            Goal::One,
            &mut |routes| {
                let solution = Solution::from_routes(&graph, &routes);
                found = Some(
                    only.map(|only| Solution::single(self.board, only, solution.path(Color(0)))).unwrap_or(solution),
                );
                Err(Halt::Enough)
            },
        )?;
        Ok(found)
    }

    /// The paths in a partly coloured grid: for each colour, one through all its cells if there
    /// is one, and otherwise whatever leads from its endpoints.
    pub fn trace_coloring(&self, coloring: &Coloring) -> Result<(Vec<Piece>, Vec<Fault>), SolveError> {
        let board = self.board;
        let (mut pieces, mut faults) = (Vec::new(), Vec::new());
        for color in coloring.path_cells(board).map(|(_, color)| color).sorted().dedup() {
            let keep = |(cell, shown): (Cell, &Option<Color>)| {
                shown.filter(|&shown| shown == color || board.tile(cell) != Tile::Empty)
            };
            let alone = Coloring(board.cells().zip(&coloring.0).map(keep).collect());
            let problem =
                Problem { graph: &alone.graph(board).0, rules: Rules::NUMBERLINK.covering(true), optional_lanes: true };
            if let Some(solution) = self.realize(problem, Some(color))? {
                pieces.push(Piece { color, cells: solution.path(color).to_vec() });
            } else {
                let (stubs, strays) = Sketch::of_coloring(board, &alone).trace();
                pieces.extend(stubs);
                faults.extend(strays);
            }
        }
        Ok((pieces, faults))
    }
}

/// Names the likeliest reason why no paths have these colours. `graph` links only like colours.
fn diagnose(board: &Board, graph: &Graph, colors: &[Option<Color>], only: Option<Color>) -> Fault {
    let fault =
        |kind, place: Place| Fault::new(kind, graph.cell(place), colors[place.index()].map(|color| board.label(color)));
    let mut reached = vec![false; graph.place_bound()];
    for color in graph.colors().filter(|&color| only.is_none_or(|only| only == color)) {
        let [start, target] = graph.terminals(color);
        let mut region = vec![start];
        reached[start.index()] = true;
        for index in 0.. {
            let Some(&place) = region.get(index) else { break };
            region.extend(graph.neighbors(place).filter(|next| !std::mem::replace(&mut reached[next.index()], true)));
        }
        if !reached[target.index()] {
            let is_cut_off =
                |cell| colors[graph.place(cell).index()] == Some(color) && !reached[graph.place(cell).index()];
            let mut beside = region.iter().flat_map(|&place| board.neighbors(graph.cell(place)));
            return match beside.find(|&cell| board.tile(cell) == Tile::Bridge && board.neighbors(cell).any(is_cut_off))
            {
                Some(bridge) => Fault::new(FaultKind::TurnsOnBridge, bridge, Some(board.label(color))),
                None => fault(FaultKind::NotJoined, region[region.len() - 1]),
            };
        }
    }
    let degree = |place: Place| graph.neighbors(place).count();
    let inner =
        graph.places().filter(|&place| colors[place.index()].is_some() && graph.terminal_color(place).is_none());
    let doubled = graph
        .bridges()
        .find(|[one, other]| colors[one.index()].is_some() && colors[one.index()] == colors[other.index()]);
    let dead_end = inner.clone().find(|&place| degree(place) < 2).map(|place| fault(FaultKind::Stray, place));
    let detached =
        inner.clone().find(|place| !reached[place.index()]).map(|place| fault(FaultKind::DetachedLoop, place));
    let fork =
        graph.places().find(|&place| degree(place) > graph.path_degree(place)).unwrap_or(graph.terminals(Color(0))[0]);
    dead_end
        .or(detached)
        .or(doubled.map(|lanes| fault(FaultKind::CrossesItself, lanes[0])))
        .unwrap_or(fault(FaultKind::Branches, fork))
}
