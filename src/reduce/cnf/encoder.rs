//! The variables of a formula. They lie in ranges, so each is found by arithmetic.

use std::ops::Range;

use super::deciding::either_way;
use super::{ClauseSink, Clauses, CnfForm, ColorCode, Encoded, Lit, acyclic};
use crate::budget::{Budget, Undecided};
use crate::graph::{Edge, EdgeSet, Graph, Place, Problem, Routes, Turn};
use crate::reduce::{bits_for, edge_ranks};
use crate::sorting::InOrder;

/// A range of variables, `each` of them for one thing.
#[derive(Clone, Debug)]
pub(crate) struct Block {
    pub variables: Range<usize>,
    pub each: usize,
    pub meaning: &'static str,
}

impl Block {
    pub(super) fn of(&self, owner: usize) -> impl Iterator<Item = Lit> + Clone + use<> {
        let first = self.variables.start + owner * self.each;
        (first..first + self.each).map(|variable| Lit(variable as i32))
    }

    pub(super) fn at(&self, owner: usize, offset: usize) -> Lit {
        Lit((self.variables.start + owner * self.each + offset) as i32)
    }
}

#[derive(Clone)]
pub(crate) struct Encoder<'a> {
    pub(super) problem: Problem<'a>,
    pub graph: &'a Graph,
    pub(super) form: CnfForm,
    /// Each edge's position among those that exist.
    rank: Vec<u32>,
    edges: Block,
    used: Block,
    pub(super) colors: Block,
    pub(super) lanes_differ: Block,
    pub(super) neighbors_differ: Block,
    pub(super) turns: Block,
    pub(super) directions: Block,
    pub(super) positions: Block,
    /// Set for a guided formula, even if it needs no such variable.
    pub(super) guides: Option<Block>,
    /// By place, or empty: whether its clauses are known to hold, and are left out.
    pub(super) finished: Vec<bool>,
    /// Clauses that narrow the question, and come last.
    pub demands: Vec<Vec<Lit>>,
    /// The formula of a cover, if this one is only [the connection](Self::around_a_cover) that it implies.
    pub cover: Option<Box<Self>>,
}

impl<'a> Encoder<'a> {
    /// A formula that is not [guided](Self::guided). None if it would have more variables than DIMACS can number.
    pub fn new(problem: Problem<'a>, form: CnfForm) -> Option<Self> {
        Self::with_gaps(problem, form, [0, 0])
    }

    /// As `new`, leaving so many variables to another formula before the edges, and after them.
    pub(super) fn with_gaps(
        problem: Problem<'a>,
        form: CnfForm,
        [before, after]: [usize; 2],
    ) -> Option<Self> {
        let graph = problem.graph;
        let (rank, edges) = edge_ranks(graph);
        let places = graph.place_bound();
        let colors = graph.colors().len();
        let (color_width, difference_width) = match form.colors {
            ColorCode::Binary => (bits_for(colors), bits_for(colors)),
            ColorCode::OneHot => (colors, 0),
        };
        let mut next = 1 + before + edges + after;
        let mut block = |owners: usize, each: usize, is_needed: bool, meaning| {
            let (start, each) = (next, if is_needed { each } else { 0 });
            next = usize::saturating_add(next, owners.saturating_mul(each));
            Block {
                variables: start..next,
                each,
                meaning,
            }
        };
        let some_optional = graph.places().any(|place| !problem.must_use(place));
        let sides = graph.tiling().side_count().into();
        let encoder = Self {
            problem,
            graph,
            form,
            rank,
            edges: Block {
                variables: 1 + before..1 + before + edges,
                each: 1,
                meaning: "edge: a path uses it",
            },
            used: block(places, 1, some_optional, "place: a path uses it"),
            colors: block(places, color_width, true, "place: its colour"),
            lanes_differ: block(
                graph.bridges().count(),
                difference_width,
                true,
                "bridge: its lanes differ in this bit",
            ),
            neighbors_differ: block(
                edges,
                difference_width,
                problem.rules.forbids_zigzags(),
                "edge: its ends differ in this bit",
            ),
            turns: block(places, sides, form.tight, "place: the path makes this turn"),
            directions: block(
                edges,
                2,
                !form.allow_loops,
                "edge: the path runs forward, backward",
            ),
            positions: block(
                places,
                acyclic::register_width(places),
                !form.allow_loops,
                "place: its position on the path",
            ),
            guides: None,
            finished: Vec::new(),
            demands: Vec::new(),
            cover: None,
        };
        (next < i32::MAX as usize).then_some(encoder)
    }

    /// The ranges that hold any variable, in order. The first is the edges, if there are any.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let all = [
            &self.edges,
            &self.used,
            &self.colors,
            &self.lanes_differ,
            &self.neighbors_differ,
            &self.turns,
            &self.directions,
            &self.positions,
        ];
        all.into_iter()
            .chain(&self.guides)
            .filter(|block| !block.variables.is_empty())
            .in_order_of(|block| block.variables.start)
    }

    pub fn variable_count(&self) -> usize {
        let last = self.guides.as_ref().unwrap_or(&self.positions);
        last.variables.end - 1
    }

    /// The variables of the edges that the solution uses.
    pub fn shown(&self) -> Range<usize> {
        self.cover
            .as_deref()
            .unwrap_or(self)
            .edges
            .variables
            .clone()
    }

    /// The variables from 1 to this one are the edges.
    pub fn edge_count(&self) -> usize {
        self.edges.variables.len()
    }

    /// The part that says what a solution is, and no more.
    pub fn into_plain(mut self) -> Self {
        let part = self.cover.take().map_or(self, |cover| *cover);
        Self {
            guides: None,
            demands: Vec::new(),
            ..part
        }
    }

    /// Generous, for deciding whether the formula fits in memory.
    pub fn estimated_clauses(&self) -> usize {
        let pairs = if self.form.colors == ColorCode::OneHot {
            self.colors.each.saturating_pow(2) / 2
        } else {
            0
        };
        let for_each_place = pairs + 3 * usize::from(self.graph.tiling().side_count());
        self.variable_count()
            .saturating_mul(5)
            .saturating_add(for_each_place.saturating_mul(self.graph.place_bound()))
    }

    pub(super) fn rank(&self, edge: Edge) -> usize {
        self.rank[edge.index()] as usize
    }

    pub fn edge(&self, edge: Edge) -> Lit {
        self.edges.at(self.rank(edge), 0)
    }

    /// None for a place that is always used.
    pub fn used(&self, place: Place) -> Option<Lit> {
        (!self.problem.must_use(place)).then(|| self.used.at(place.index(), 0))
    }

    pub(super) fn turn(&self, place: Place, turn: Turn) -> Lit {
        self.turns.at(place.index(), turn.0.index())
    }

    /// Every clause, always in the same order. None repeats a variable.
    pub fn encode(&self, sink: &mut ClauseSink) -> Encoded {
        match self.lone_guide() {
            Some(guide) => self.encode_rules(&mut either_way(guide, sink))?,
            None => self.encode_rules(sink)?,
        }
        self.guidance(sink)?;
        self.encode_cover(sink)?;
        self.demands.iter().try_for_each(|clause| sink(clause))
    }

    fn encode_rules(&self, sink: &mut ClauseSink) -> Encoded {
        self.encode_shapes(sink)?;
        self.cell_colors(sink)?;
        self.edge_colors(sink)?;
        self.lanes_differ(sink)?;
        if self.problem.rules.forbids_zigzags() {
            self.no_zigzag(sink)?;
        }
        if !self.form.allow_loops {
            self.directions(sink)?;
            self.positions(sink)?;
        }
        Ok(())
    }

    /// The clauses that say which edges a place may have together, and know nothing of colours.
    pub fn encode_shapes(&self, sink: &mut ClauseSink) -> Encoded {
        self.endpoint_degrees(sink)?;
        self.cell_degrees(sink)?;
        self.bridge_straightness(sink)?;
        self.covering(sink)?;
        if self.form.tight {
            self.no_u_turns(sink)?;
            self.corner_rule(sink)?;
        }
        Ok(())
    }

    /// All the clauses in a list, if they fit at `bytes_each`.
    pub fn clauses(&self, bytes_each: usize, budget: &Budget) -> Result<Clauses, Undecided> {
        budget.reserve(self.estimated_clauses().saturating_mul(bytes_each))?;
        let mut clauses = Clauses::default();
        self.encode(&mut |clause| {
            clauses.push(clause);
            budget.check_at(clauses.len())
        })?;
        Ok(clauses)
    }

    /// No solution holds the paths of another, so this clause excludes these paths and nothing else.
    pub fn other_than(&self, routes: &Routes) -> Vec<Lit> {
        self.graph
            .route_edges(routes)
            .map(|edge| !self.edge(edge))
            .collect()
    }

    /// Literals whose weights, where they are true, add up to the number of places used.
    pub fn costs(&self) -> impl Iterator<Item = (Lit, usize)> {
        let graph = self.graph;
        let terminals = graph.colors().flat_map(|color| graph.terminals(color));
        // A terminal has just one edge, so the first can pay for all other places that are always used.
        let others = graph
            .places()
            .filter(|&place| self.problem.must_use(place))
            .count()
            - 2 * graph.colors().len();
        let weights = std::iter::once(1 + others).chain(std::iter::repeat(1));
        let at_terminals = terminals.zip(weights).flat_map(move |(end, weight)| {
            graph
                .incident(end)
                .map(move |(edge, _)| (self.edge(edge), weight))
        });
        at_terminals.chain(
            graph
                .places()
                .filter_map(|place| Some((self.used(place)?, 1))),
        )
    }

    /// The edges whose variables are true.
    pub fn decode(&self, is_true: impl Fn(Lit) -> bool) -> EdgeSet {
        let edges = self.graph.edges().map(|(edge, _)| edge);
        EdgeSet::new(self.graph, edges.filter(|&edge| is_true(self.edge(edge))))
    }
}
