//! Completes a partly coloured grid, which shows cells but no edges.
//!
//! A *reading* of one colour is a whole path through all its cells, or partial paths from its endpoints
//! that between them hold them all. The rest of the board sees only where those end, at their
//! *tips*, and which lanes they take. So one reading stands for all that agree in those, and
//! finding it is a small puzzle of its own: join each endpoint to its tip, covering the colour's cells.
//!
//! Readings are not tried in every combination. The board is solved with the colours not yet read
//! left free, and only a colour that this solution gets wrong is branched on.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::format::answer::DrawnLines;
use crate::graph::{Graph, Place, Problem, like_colors_graph};
use crate::puzzle::{
    Board, Cell, Color, Coloring, Edges, Fault, FaultKind, PartialPath, Rules, Solution, Tile,
};
use crate::solve::{Run, SolveError};
use crate::sorting::InOrder;

#[derive(Clone)]
struct Reading {
    color: Color,
    pieces: Vec<PartialPath>,
    /// None for a whole path.
    tips: Option<[Cell; 2]>,
}

/// The cells of one colour, and the lanes that lie between two of them.
struct Region {
    color: Color,
    graph: Graph,
    lanes: Vec<Place>,
}

pub(super) fn played_colors(board: &Board, coloring: &Coloring) -> Vec<Color> {
    let colors = coloring.path_cells(board).map(|(_, color)| color);
    colors.in_order().dedup().collect()
}

/// As much of `path`, from either end, as the grid shows.
pub(super) fn shown_pieces(
    board: &Board,
    coloring: &Coloring,
    color: Color,
    path: &[Cell],
) -> Vec<PartialPath> {
    let is_bridge = |cell: &Cell| board.tile(*cell) == Tile::Bridge;
    let is_shown = |cell: &Cell| is_bridge(cell) || coloring.at(board, *cell) == Some(color);
    if path.iter().all(is_shown) {
        return vec![PartialPath {
            color,
            cells: path.to_vec(),
        }];
    }
    let ends: [Vec<Cell>; 2] = [
        path.iter().copied().take_while(is_shown).collect(),
        path.iter().copied().rev().take_while(is_shown).collect(),
    ];
    let mut pieces = Vec::new();
    for mut cells in ends {
        while cells.last().is_some_and(is_bridge) {
            cells.pop();
        }
        if cells.len() > 1 {
            pieces.push(PartialPath { color, cells });
        }
    }
    pieces
}

impl Run<'_> {
    /// The rules that a grid breaks, where its colours can be traced in only one way and that is no reading.
    pub(super) fn faults_in_grid(&self, coloring: &Coloring) -> Result<Vec<Fault>, SolveError> {
        let mut all = Vec::new();
        for color in played_colors(self.board, coloring) {
            self.budget.check()?;
            let alone = coloring.restricted(self.board, |other| other == color);
            let (mut pieces, mut faults) =
                DrawnLines::of_coloring(self.board, &alone, &self.budget)?.trace(&self.budget)?;
            faults.extend(self.faults_in_play(&mut pieces));
            let is_clear =
                !faults.is_empty() && faults.iter().all(|fault| fault.kind != FaultKind::Branches);
            if is_clear && self.first_reading(coloring, color)?.is_none() {
                all.extend(faults);
            }
        }
        Ok(all)
    }

    /// A solution that holds some reading of each colour, and the further `edges`.
    pub(super) fn complete_grid(
        &mut self,
        coloring: &Coloring,
        edges: &Edges,
    ) -> Result<Option<Solution>, SolveError> {
        let (board, graph, mut edges) = (self.board, Graph::new(self.board), edges.clone());
        let differ = |ends: &[Cell; 2]| matches!(ends.map(|end| coloring.at(board, end)), [Some(own), Some(theirs)] if own != theirs);
        let all = graph
            .edges()
            .map(|(_, ends)| ends.map(|end| graph.cell(end)));
        edges.off.extend(all.filter(differ));
        // The plainest reading of each colour is nearly always the one that was meant.
        let mut plainest = Vec::new();
        for color in played_colors(board, coloring) {
            let Some(reading) = self.first_reading(coloring, color)? else {
                return Ok(None);
            };
            plainest.push(reading);
        }
        match self.complete_readings(&edges, &plainest)? {
            None if !plainest.is_empty() => self.branch(coloring, &edges, &mut Vec::new()),
            completed => Ok(completed),
        }
    }

    fn complete_readings(
        &mut self,
        edges: &Edges,
        readings: &[Reading],
    ) -> Result<Option<Solution>, SolveError> {
        let pieces = readings.iter().flat_map(|reading| reading.pieces.clone());
        let mut edges = edges.after(&pieces.collect_vec());
        // Joining two tips at once would make the whole path, which is a reading of its own.
        edges
            .off
            .extend(readings.iter().filter_map(|reading| reading.tips));
        self.complete(&edges)
    }

    fn branch(
        &mut self,
        coloring: &Coloring,
        edges: &Edges,
        fixed: &mut Vec<Reading>,
    ) -> Result<Option<Solution>, SolveError> {
        let board = self.board;
        let Some(solution) = self.complete_readings(edges, fixed)? else {
            return Ok(None);
        };
        let cells_played = coloring.path_cells(board).map(|(_, color)| color).counts();
        let is_wrong = |color: &Color| {
            let held = shown_pieces(board, coloring, *color, solution.path(*color))
                .into_iter()
                .flat_map(|piece| piece.cells);
            held.filter(|&cell| board.tile(cell) == Tile::Empty).count() < cells_played[color]
        };
        let Some(color) = played_colors(board, coloring).into_iter().find(is_wrong) else {
            return Ok(Some(solution));
        };
        debug_assert!(fixed.iter().all(|reading| reading.color != color));
        self.under(self.rules)
            .find_in_readings(coloring, color, &mut |reading| {
                fixed.push(reading);
                let completed = self.branch(coloring, edges, fixed);
                fixed.pop();
                completed
            })
    }

    /// The plainest reading of each colour. None if one has none.
    pub(super) fn plainest_pieces(
        &self,
        coloring: &Coloring,
    ) -> Result<Option<Vec<PartialPath>>, SolveError> {
        let colors = played_colors(self.board, coloring).into_iter();
        let readings: Option<Vec<_>> = colors
            .map(|color| self.first_reading(coloring, color))
            .try_collect::<_, Vec<_>, _>()?
            .into_iter()
            .collect();
        Ok(readings.map(|readings| {
            readings
                .into_iter()
                .flat_map(|reading| reading.pieces)
                .collect()
        }))
    }

    fn first_reading(
        &self,
        coloring: &Coloring,
        color: Color,
    ) -> Result<Option<Reading>, SolveError> {
        self.find_in_readings(coloring, color, &mut |reading| Ok(Some(reading)))
    }

    /// Offers `accept` the readings of `color` that matter, the plainest first, until it gives something.
    fn find_in_readings<T>(
        &self,
        coloring: &Coloring,
        color: Color,
        accept: &mut dyn FnMut(Reading) -> Result<Option<T>, SolveError>,
    ) -> Result<Option<T>, SolveError> {
        let region = Region::new(self.board, coloring, color, self.rules);
        if let Some(whole) = self.reading(&region, None, &[])? {
            // A gap in a whole path is of use only to a detour.
            let accepted = accept(whole)?;
            if accepted.is_some() || !self.rules.call_for_detours() {
                return Ok(accepted);
            }
        }
        for tips in region.tip_pairs(self.board, coloring, self.rules) {
            // Without cover, a partial path may have to leave a lane alone so that the rest of its path can take the other.
            let (mut pending, mut tried) = (vec![Vec::new()], FxHashSet::default());
            while let Some(shunned) = pending.pop() {
                self.budget.check()?;
                let Some(reading) = self.reading(&region, Some(tips), &shunned)? else {
                    continue;
                };
                let pieces = reading.pieces.iter();
                for lane in pieces.flat_map(|piece| region.graph.route_of(&piece.cells)) {
                    if self.rules.admit_shortcuts() && region.lanes.contains(&lane) {
                        let more = [&shunned[..], &[lane]].concat().in_order().collect_vec();
                        if tried.insert(more.clone()) {
                            pending.push(more);
                        }
                    }
                }
                if self.faults_in_play(&mut reading.pieces.clone()).is_empty()
                    && let Some(accepted) = accept(reading)?
                {
                    return Ok(Some(accepted));
                }
            }
        }
        Ok(None)
    }

    /// A reading with these tips that takes none of the `shunned` lanes.
    fn reading(
        &self,
        region: &Region,
        tips: Option<[Place; 2]>,
        shunned: &[Place],
    ) -> Result<Option<Reading>, SolveError> {
        let (mut graph, color) = (region.graph.clone(), region.color);
        for &lane in shunned {
            graph.retain_links(lane, |_| false);
        }
        if let Some(tips) = tips {
            let ends = graph.terminals(Color(0));
            let pairs = ends.into_iter().zip(tips).filter(|(end, tip)| end != tip);
            graph.set_terminals(pairs.map(Into::into).collect());
        }
        let problem = Problem {
            graph: &graph,
            rules: self.rules.covering(true),
            optional_lanes: self.rules.admit_shortcuts(),
        };
        let piece = |route: Vec<Place>| PartialPath {
            color,
            cells: route.into_iter().map(|place| graph.cell(place)).collect(),
        };
        Ok(self.any_routes(problem)?.map(|routes| Reading {
            color,
            pieces: routes.into_iter().map(piece).collect(),
            tips: tips.map(|tips| tips.map(|tip| graph.cell(tip))),
        }))
    }
}

impl Region {
    fn new(board: &Board, coloring: &Coloring, color: Color, rules: Rules) -> Self {
        let (mut graph, colors) =
            like_colors_graph(board, &coloring.restricted(board, |other| other == color));
        graph.retain_colors(&[color]);
        let (lanes, foreign): (Vec<_>, Vec<_>) = graph
            .bridges()
            .flatten()
            .partition(|lane| colors[lane.index()] == Some(color));
        for lane in foreign {
            // Under cover every place of the graph must be used, and these are not this colour's to use.
            if rules.requires_cover() {
                graph.remove(lane)
            } else {
                graph.retain_links(lane, |_| false)
            }
        }
        Self {
            color,
            graph,
            lanes,
        }
    }

    /// The pairs of tips that a reading could have, those with one partial path first. A tip may be the endpoint itself.
    fn tip_pairs(
        &self,
        board: &Board,
        coloring: &Coloring,
        rules: Rules,
    ) -> impl Iterator<Item = [Place; 2]> {
        let (graph, ends) = (&self.graph, self.graph.terminals(Color(0)));
        let is_free = |cell| coloring.at(board, cell).is_none();
        let can_go_on = |place: &Place| {
            let beyond = |side| board.beyond_bridges(graph.cell(*place), side);
            board.tiling().sides().filter_map(beyond).any(is_free)
        };
        let cells = graph
            .places()
            .filter(|&place| board.tile(graph.cell(place)) == Tile::Empty);
        let dead_ends = cells
            .clone()
            .filter(|&place| graph.neighbors(place).count() < 2)
            .collect_vec();
        let [firsts, seconds] = ends.map(|end| {
            itertools::chain([end], cells.clone())
                .filter(can_go_on)
                .collect_vec()
        });
        let pairs = firsts
            .into_iter()
            .cartesian_product(seconds)
            .map(<[Place; 2]>::from);
        let pieces = move |tips: &[Place; 2]| {
            usize::from(tips[0] != ends[0]) + usize::from(tips[1] != ends[1])
        };
        let in_order = [1, 2]
            .into_iter()
            .flat_map(move |count| pairs.clone().filter(move |tips| pieces(tips) == count));
        in_order.filter(move |tips @ [one, other]| {
            let must_touch = rules.forbids_zigzags() && graph.are_linked(*one, *other);
            one != other && !must_touch && dead_ends.iter().all(|place| tips.contains(place))
        })
    }
}
