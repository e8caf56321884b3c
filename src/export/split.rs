//! Splits a problem into cubes: lists of edges assumed used or unused.
//!
//! The cubes are the leaves of a binary tree, each of whose nodes decides one edge both ways. So
//! every solution is in exactly one, whichever edges are chosen. They are chosen to halve a sample of the solutions.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::PROOF_FUEL;
use crate::engine::control::{Goal, Halt};
use crate::engine::{Engine, Learner};
use crate::graph::{EdgeSet, Graph, Problem, Strictness};
use crate::reduce::cnf::Lit;
use crate::solve::{Run, SolveError};

/// The sample by which a problem is split. More shares the solutions out more evenly.
const SOLUTIONS_PER_CUBE: usize = 64;
/// Bounds its memory on a large board.
const MOST_SAMPLED_EDGES: usize = 1 << 24;
/// The checks of the budget, which come to a few seconds.
const FUEL: u64 = 5 * PROOF_FUEL;

/// In this order, the greatest is split next.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Leaf {
    weight: usize,
    depth: Reverse<usize>,
    cube: Vec<Lit>,
    /// Those of the sample that it holds.
    solutions: Vec<usize>,
}

impl Leaf {
    fn new(cube: Vec<Lit>, solutions: Vec<usize>) -> Self {
        Self {
            weight: solutions.len(),
            depth: Reverse(cube.len()),
            cube,
            solutions,
        }
    }
}

impl Run<'_> {
    /// At most `most` cubes, the largest first. Edges have the variables that every formula gives them.
    pub(super) fn split(
        &self,
        strictness: Strictness,
        most: usize,
    ) -> Result<Vec<Vec<Lit>>, SolveError> {
        let (graph, budget) = (&Graph::new(self.board), &self.budget);
        let problem = Problem::new(graph, self.rules);
        let edges = graph.edges().map(|(edge, _)| edge).collect_vec();
        let wanted = (SOLUTIONS_PER_CUBE * most.saturating_sub(1))
            .min(MOST_SAMPLED_EDGES / graph.edge_bound());
        let lists_its_models =
            strictness == Strictness::Exact || self.rules.admit_only_tight_solutions();
        let sample = if lists_its_models && wanted > 0 {
            self.sample(problem, wanted)?
        } else {
            Vec::new()
        };
        let mut open = BinaryHeap::from([Leaf::new(Vec::new(), (0..sample.len()).collect())]);
        let mut closed = Vec::new();
        while open.len() + closed.len() < most
            && let Some(Leaf {
                cube,
                solutions,
                weight,
                ..
            }) = open.pop()
        {
            budget.check()?;
            budget.report(
                "cube",
                (open.len() + closed.len()) as u64,
                Some(most as u64),
            );
            let uses =
                |solution: usize, edge: Lit| sample[solution].contains(edges[edge.variable() - 1]);
            let chosen = if weight > 1 {
                let users = |edge| {
                    solutions
                        .iter()
                        .filter(|&&solution| uses(solution, edge))
                        .count()
                };
                (1..=edges.len() as i32)
                    .map(Lit)
                    .min_by_key(|&edge| (2 * users(edge)).abs_diff(weight))
            } else {
                most_telling(
                    &mut Learner::new(problem, strictness, budget)?,
                    &cube,
                    budget,
                )?
            };
            let Some(edge) = chosen else {
                closed.push(cube);
                continue;
            };
            let (with, without) = solutions
                .iter()
                .partition(|&&solution| uses(solution, edge));
            for (side, solutions) in [(edge, with), (!edge, without)] {
                open.push(Leaf::new([&cube[..], &[side]].concat(), solutions));
            }
        }
        let largest_first = std::iter::from_fn(|| open.pop());
        Ok(largest_first.map(|leaf| leaf.cube).chain(closed).collect())
    }

    /// The first solutions, as many as come soon. They are the same on every machine.
    fn sample(&self, problem: Problem, most: usize) -> Result<Vec<EdgeSet>, SolveError> {
        let mut sample = Vec::new();
        self.briefly(FUEL, |run| {
            run.engine = Engine::Auto;
            run.search_routes(problem, Goal::All, &mut |routes| {
                sample.push(EdgeSet::new(
                    problem.graph,
                    problem.graph.route_edges(&routes),
                ));
                (sample.len() < most).then_some(()).ok_or(Halt::Enough)
            })
        })?;
        Ok(sample)
    }
}

/// The edge that settles most, whichever way it goes. One that fails one way shares out no work, and is chosen last.
fn most_telling(
    learner: &mut Learner,
    cube: &[Lit],
    budget: &Budget,
) -> Result<Option<Lit>, Undecided> {
    if !learner.assume(cube) {
        return Ok(None);
    }
    let mut best = None;
    for (count, edge) in learner.open_edges().collect_vec().into_iter().enumerate() {
        budget.check_at(count)?;
        best = best.max(Some((
            learner.look_ahead(edge) * learner.look_ahead(!edge),
            edge,
        )));
    }
    Ok(best.map(|(_, edge)| edge))
}
