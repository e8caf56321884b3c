//! The part of a sweep that never changes: which place each fact bears on.

use std::ops::Range;

use super::shapes::{BLOCKS, Facts, Shapes, TURNS, Tables, UNUSED, USED};
use crate::graph::{Corner, Graph, Place, Problem, Role, Strictness, Turn};
use crate::puzzle::{Side, Tiling};

pub(super) struct Network<'a> {
    pub problem: Problem<'a>,
    pub tables: &'static Tables,
    /// Whether a path may be assumed never to touch itself. A tight covering one may, far apart.
    pub never_touches_itself: bool,
    /// Whether the ends of partial paths look two steps ahead, which pays only once a search is long.
    pub looks_ahead: bool,
    /// Half the number of sides.
    half: u32,
    /// For each place: its neighbours, then the places inside its turns.
    targets: Vec<Place>,
    stride: usize,
    /// For each fact, where its target stands among a place's.
    column: [u8; 32],
}

/// A place before the search: its shapes, and the facts that would bear on another place.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub shapes: Shapes,
    pub watched: Facts,
}

impl<'a> Network<'a> {
    pub fn new(problem: Problem<'a>, strictness: Strictness) -> (Self, Vec<Start>) {
        // Setting up is a good part of a small solve, and it is faster when the tiling is a constant.
        match problem.graph.tiling() {
            Tiling::Square => Self::on::<4>(Tiling::Square, problem, strictness),
            Tiling::Hex => Self::on::<6>(Tiling::Hex, problem, strictness),
        }
    }

    #[inline(always)]
    fn on<const SIDES: usize>(
        tiling: Tiling,
        problem: Problem<'a>,
        strictness: Strictness,
    ) -> (Self, Vec<Start>) {
        let (graph, tight) = (problem.graph, strictness == Strictness::Tight);
        let no_u_turns = tight || problem.rules.forbids_zigzags();
        let column = |fact: usize| match (fact as u32 / 8 * 8, fact % 8) {
            (TURNS, side) => SIDES + side,
            (BLOCKS, side) => SIDES + (side + SIDES / 2) % SIDES,
            (_, side) => side,
        };
        let mut network = Self {
            problem,
            tables: Tables::of(tiling, tight),
            never_touches_itself: problem.rules.forbids_zigzags()
                || (tight && problem.rules.admit_shortcuts()),
            looks_ahead: false,
            half: SIDES as u32 / 2,
            targets: Vec::new(),
            stride: 2 * SIDES,
            column: std::array::from_fn(|fact| column(fact) as u8),
        };
        let links = graph.link_table().as_chunks::<SIDES>().0;
        let mut targets: Vec<[[Place; SIDES]; 2]> =
            links.iter().map(|&neighbors| [neighbors; 2]).collect();
        let start = |(index, neighbors): (usize, &[Place; SIDES])| {
            let open = (0..SIDES).fold(0, |open, side| {
                open | u8::from(neighbors[side].index() < links.len()) << side
            });
            Start {
                shapes: network.shapes_of(Place(index as u32), open, no_u_turns),
                watched: Facts::from(open) * (1 << USED | 1 << UNUSED),
            }
        };
        let mut starts: Vec<Start> = links.iter().enumerate().map(start).collect();
        if no_u_turns {
            let flips_matter = tight && problem.rules.admit_shortcuts() && graph.has_warps();
            let mut connect = |outer: Place, side: usize, inner: Place| {
                if !flips_matter
                    || !tiling.points_up(Turn(Side(side as u8)))
                    || graph.rises(outer, inner)
                {
                    starts[outer.index()].watched |= 1 << (TURNS + side as u32);
                    starts[inner.index()].watched |= 1 << (BLOCKS + side as u32);
                }
                targets[outer.index()][1][side] = inner;
            };
            // Each cycle of four serves the turns at two of its places, or on squares, at all.
            for place in graph.places() {
                for side in 0..if SIDES == 4 { 1 } else { 3 } {
                    let Some(Corner { arms, inner }) = graph.corner(place, Turn(Side(side as u8)))
                    else {
                        continue;
                    };
                    connect(place, side, inner);
                    connect(inner, side + SIDES / 2, place);
                    if SIDES == 4 {
                        connect(arms[0], 1, arms[1]);
                        connect(arms[1], 3, arms[0]);
                    }
                }
            }
            let (down, up) = (0..SIDES / 2, SIDES / 2..SIDES);
            (0..starts.len()).for_each(|place| {
                network.rule_out_turns(place, up.clone(), &targets[place][1], &mut starts)
            });
            (0..starts.len()).rev().for_each(|place| {
                network.rule_out_turns(place, down.clone(), &targets[place][1], &mut starts)
            });
        }
        network.targets = targets.into_flattened().into_flattened();
        (network, starts)
    }

    /// Propagation would find these too, but a pass along the diagonals finds them faster.
    #[inline(always)]
    fn rule_out_turns(
        &self,
        place: usize,
        sides: Range<usize>,
        inners: &[Place],
        starts: &mut [Start],
    ) {
        for side in sides {
            if starts[place].watched >> (TURNS + side as u32) & 1 == 1 {
                let (fact, inner) = (BLOCKS + side as u32, &mut starts[inners[side].index()]);
                let blocks = inner.shapes & self.tables.consequence[TURNS as usize + side] == 0;
                inner.watched &= !(Facts::from(blocks) << fact);
                starts[place].shapes &= if blocks {
                    self.tables.consequence[fact as usize]
                } else {
                    Shapes::MAX
                };
            }
        }
    }

    #[inline(always)]
    fn shapes_of(&self, place: Place, open: u8, no_u_turns: bool) -> Shapes {
        let (graph, tables) = (self.problem.graph, self.tables);
        let used = if let Role::Terminal(_) = graph.role(place) {
            tables.ends
        } else {
            tables.throughs
        };
        let unused = if self.problem.must_use(place) {
            0
        } else {
            tables.unused
        };
        let sharp = if no_u_turns && graph.tiling() == Tiling::Hex {
            self.sharp_turns(graph, place)
        } else {
            0
        };
        (used | unused) & tables.within[usize::from(open)] & !sharp
    }

    /// The turns of a hexagon whose two arms touch.
    fn sharp_turns(&self, graph: &Graph, place: Place) -> Shapes {
        let sharp = |side: Side| {
            let next = Tiling::Hex.rotated(side, 1);
            let touch = graph.are_linked(graph.across(place, side)?, graph.across(place, next)?);
            touch.then(|| self.tables.crossing[side.index()] & self.tables.crossing[next.index()])
        };
        Tiling::Hex.sides().filter_map(sharp).sum()
    }

    pub fn opposite(&self, side: u32) -> u32 {
        if side >= self.half {
            side - self.half
        } else {
            side + self.half
        }
    }

    /// The place that `fact` about `place` bears on.
    pub fn target(&self, place: u32, fact: u32) -> u32 {
        self.targets[place as usize * self.stride + usize::from(self.column[fact as usize % 32])].0
    }
}
