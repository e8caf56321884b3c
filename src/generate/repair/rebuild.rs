//! The last resort: join the colours that can be joined, fill the rest of the board, and see which endpoints that changes.

use fastrand::Rng;
use itertools::Itertools;

use super::GLANCE_FUEL;
use super::edit::{Edit, distance, free_labels, label_at};
use crate::generate::partition::Partition;
use crate::graph::{Graph, Problem, Routes};
use crate::puzzle::{Board, Cell, Color};
use crate::solve::{Run, SolveError};

impl Run<'_> {
    /// Edits that leave a solution, if this try finds any.
    pub(super) fn rebuilt(&self, random: &mut Rng) -> Result<Option<Vec<Edit>>, SolveError> {
        let graph = Graph::new(self.board);
        let routes = self.most_routes(&graph, random)?;
        let mut is_taken = vec![false; graph.place_bound()];
        let ends = graph
            .colors()
            .flat_map(|color| graph.terminals(color))
            .collect_vec();
        for place in routes.iter().flatten().chain(&ends) {
            is_taken[place.index()] = true;
        }
        let loose = graph
            .places()
            .filter(|place| !is_taken[place.index()])
            .collect_vec();
        let mut partition = Partition::around(&graph, routes, 2, random.fork());
        partition.merge_among(&loose, &self.budget)?;
        let mut mend = |places: &[_]| partition.mend(places, graph.colors().len(), &self.budget);
        // Even without cover, a full board has fewer other solutions.
        let is_mended =
            mend(&graph.places().collect_vec())? || (!self.rules.requires_cover() && mend(&ends)?);
        if !is_mended {
            return Ok(None);
        }
        Ok(edits_to(self.board, partition.ends()))
    }

    /// Paths for all colours, or for as many as can be added one by one.
    fn most_routes(&self, graph: &Graph, random: &mut Rng) -> Result<Routes, SolveError> {
        let join = |colors: &[Color]| {
            let mut part = graph.clone();
            part.retain_colors(colors);
            let problem = Problem::new(&part, self.rules.covering(false));
            self.briefly(GLANCE_FUEL, |run| run.any_routes(problem))
                .map(Option::flatten)
        };
        let mut all = graph.colors().collect_vec();
        random.shuffle(&mut all);
        if let Some(routes) = join(&all)? {
            return Ok(routes);
        }
        let (mut kept, mut routes) = (Vec::new(), Routes::new());
        for color in all {
            kept.push(color);
            match join(&kept)? {
                Some(more) => routes = more,
                None => _ = kept.pop(),
            }
        }
        Ok(routes)
    }
}

/// What gives `board` these pairs. None if they are too few.
fn edits_to(board: &Board, mut pairs: Vec<[Cell; 2]>) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    let mut left = board
        .colors()
        .map(|color| board.endpoints(color))
        .collect_vec();
    for ends_in_place in [2, 1, 0] {
        left.retain(|old| {
            let fits = |new: &[Cell; 2]| {
                old.iter().filter(|end| new.contains(end)).count() == ends_in_place
            };
            let Some(index) = pairs
                .iter()
                .positions(fits)
                .min_by_key(|&index| distance([old[0], pairs[index][0]]))
            else {
                return true;
            };
            let new = pairs.remove(index);
            let moved = old
                .iter()
                .filter(|end| !new.contains(end))
                .zip(new.iter().filter(|end| !old.contains(end)));
            edits.extend(moved.map(|(&from, &to)| Edit::Move {
                label: label_at(board, from),
                from,
                to,
            }));
            false
        });
    }
    for (ends, label) in pairs.into_iter().zip(free_labels(board)) {
        edits.push(Edit::AddPair { label, ends });
    }
    left.is_empty().then_some(edits)
}
