//! The part of a sweep that never changes: which place each fact bears on.

use super::shapes::{BLOCKS, Facts, Shapes, TURNS, Tables, UNUSED, USED};
use crate::puzzle::{Graph, Place, Problem, Role, Side, Strictness, Tiling};

pub(super) struct Wiring<'a> {
    pub problem: Problem<'a>,
    pub tables: &'static Tables,
    pub no_zigzag: bool,
    /// Whether the ends of partial paths look two steps ahead, which pays only once a search is long.
    pub looks_ahead: bool,
    half: u32,
    /// For each place: its neighbours, the insides of its turns, and the turns it is inside of.
    targets: Vec<u32>,
    stride: usize,
    column: [u8; 32],
}

/// A place before the search: its shapes, and the facts that would bear on another place.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub shapes: Shapes,
    pub watched: Facts,
}

impl<'a> Wiring<'a> {
    pub fn new(problem: Problem<'a>, strictness: Strictness) -> (Self, Vec<Start>) {
        let (graph, tiling) = (problem.graph, problem.graph.tiling());
        let tight = strictness == Strictness::Tight;
        let sides = usize::from(tiling.side_count());
        let mut wiring = Self {
            problem,
            tables: Tables::of(tiling, tight),
            no_zigzag: tight || problem.rules.no_zigzag,
            looks_ahead: false,
            half: sides as u32 / 2,
            targets: vec![0; 3 * sides * graph.place_bound()],
            stride: 3 * sides,
            column: std::array::from_fn(|fact| ((fact / 8).saturating_sub(1) * sides + fact % 8) as u8),
        };
        let mut starts = vec![Start { shapes: wiring.tables.unused, watched: 0 }; graph.place_bound()];
        let flips_matter = tight && !problem.rules.covers_board && graph.has_warps();
        for place in graph.places() {
            let mut open = 0;
            for side in tiling.sides() {
                if let Some(next) = graph.across(place, side) {
                    open |= side.bit();
                    wiring.connect(place, USED, side, next);
                }
            }
            let start = &mut starts[place.index()];
            start.watched |= Facts::from(open) << USED | Facts::from(open) << UNUSED;
            start.shapes = wiring.shapes_of(place, open);
            if !wiring.no_zigzag || graph.terminal_color(place).is_some() {
                continue;
            }
            for turn in tiling.turns() {
                let Some(corner) = graph.corner(place, turn) else { continue };
                if !flips_matter || !tiling.points_up(turn) || graph.rises(place, corner.inner) {
                    starts[place.index()].watched |= wiring.connect(place, TURNS, turn.0, corner.inner);
                    starts[corner.inner.index()].watched |= wiring.connect(corner.inner, BLOCKS, turn.0, place);
                }
            }
        }
        (wiring, starts)
    }

    fn connect(&mut self, place: Place, kind: u32, side: Side, target: Place) -> Facts {
        let fact = kind + u32::from(side.0);
        let slot = place.index() * self.stride + usize::from(self.column[fact as usize]);
        self.targets[slot] = target.0;
        1 << fact
    }

    fn shapes_of(&self, place: Place, open: u8) -> Shapes {
        let (graph, tables) = (self.problem.graph, self.tables);
        let used = if let Role::Terminal(_) = graph.role(place) { tables.ends } else { tables.throughs };
        let unused = if self.problem.must_use(place) { 0 } else { tables.unused };
        let sharp = if self.no_zigzag { self.sharp_turns(graph, place) } else { 0 };
        (used | unused) & tables.within[usize::from(open)] & !sharp
    }

    /// The turns of a hexagon whose two arms touch.
    fn sharp_turns(&self, graph: &Graph, place: Place) -> Shapes {
        if graph.tiling() != Tiling::Hex {
            return 0;
        }
        let sharp = |side: Side| {
            let next = Tiling::Hex.rotated(side, 1);
            let touch = graph.are_linked(graph.across(place, side)?, graph.across(place, next)?);
            touch.then(|| self.tables.crossing[side.index()] & self.tables.crossing[next.index()])
        };
        Tiling::Hex.sides().filter_map(sharp).sum()
    }

    pub fn opposite(&self, side: u32) -> u32 {
        if side >= self.half { side - self.half } else { side + self.half }
    }

    /// The place that `fact` about `place` bears on.
    pub fn target(&self, place: u32, fact: u32) -> u32 {
        self.targets[place as usize * self.stride + usize::from(self.column[fact as usize % 32])]
    }
}
