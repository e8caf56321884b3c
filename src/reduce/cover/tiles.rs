//! Tiles as options: a tile is one place's edges and colour.
//!
//! Each edge carries a value, unused or a colour, written in a few bits with an item for each.
//! One end covers the items of the bits that are set and the other end the rest, so both agree.
//! Where items can have colours, which are *shades* here, both ends give the edge's item the value as its shade.

use itertools::{Itertools, chain};

use super::{Family, Item, Matrix, MatrixKind};
use crate::graph::{Edge, Graph, Place, Problem, Settled, Turn};
use crate::puzzle::Color;
use crate::reduce::{bits_for, edge_ranks};

/// The digits of a value that is written in shades.
const SHADES: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// On hexagons: unused, or any two of six edges.
const MOST_SHAPES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TileForm {
    Plain,
    /// With DLX2's coloured items.
    Shaded,
    /// A place also chooses its shape, which is its tile without the colour. The search then sees
    /// a forced shape as one option, and not as one for each colour.
    Shaped,
}

pub(crate) struct TileMatrix<'a> {
    problem: Problem<'a>,
    graph: &'a Graph,
    pub matrix: Matrix,
    edge_ranks: Vec<u32>,
    form: TileForm,
    /// The items for each edge.
    value_digits: usize,
    shapes: Family,
    joints: Family,
    other_shapes: Family,
    places: Family,
    values: Family,
    crossings: Family,
    touches: Family,
    corners: Family,
}

/// The colour of a place, and its used edges with the places beyond them.
struct Tile<'a> {
    place: Place,
    color: Option<Color>,
    links: &'a [(Edge, Place)],
}

impl Tile<'_> {
    fn reaches(&self, next: Place) -> bool {
        self.links.iter().any(|link| link.1 == next)
    }

    /// The colour of its edge to `next`, if that is used.
    fn color_towards(&self, next: Place) -> Option<Color> {
        self.color.filter(|_| self.reaches(next))
    }
}

impl<'a> TileMatrix<'a> {
    /// The items, and no option yet.
    pub fn new(problem: Problem<'a>, form: TileForm) -> Self {
        let (graph, has_shades) = (problem.graph, form == TileForm::Shaded);
        let (edge_ranks, edges) = edge_ranks(graph);
        let colors = graph.colors().len();
        let value_digits = 1 + if has_shades {
            colors.max(1).ilog(SHADES.len()) as usize
        } else {
            bits_for(colors)
        };
        let unless_zigzags = |count: usize| {
            if problem.rules.forbids_zigzags() {
                count
            } else {
                0
            }
        };
        let turns = graph.place_bound() * usize::from(graph.tiling().side_count());
        let mut matrix = Matrix::new(MatrixKind::Tiles);
        let (place_count, if_shaped) = (
            graph.places().count(),
            usize::from(form == TileForm::Shaped),
        );
        let shapes = matrix.add_family('s', "a place has its shape", if_shaped * place_count);
        let joints = matrix.add_family('j', "the shapes at an edge agree", if_shaped * edges);
        let places = matrix.add_family('p', "a place has its tile", place_count);
        let digits = edges * value_digits;
        let values = if has_shades {
            matrix.close_primary();
            matrix.add_family('e', "its colour is a digit of an edge's value", digits)
        } else {
            let meaning = "the ends of an edge agree on one bit of its value";
            let bits = matrix.add_family('e', meaning, digits);
            matrix.close_primary();
            bits
        };
        let other_shapes = matrix.add_family(
            'o',
            "a tile has a shape that its place has not",
            if_shaped * place_count * MOST_SHAPES,
        );
        let crossings = matrix.add_family(
            'b',
            "a colour is on a bridge",
            graph.bridges().count() * colors,
        );
        let touches = matrix.add_family(
            'z',
            "a colour is beside an unused edge",
            unless_zigzags(edges * colors),
        );
        let corners = matrix.add_family(
            'u',
            "a turn, or an edge that would make it a U-turn",
            unless_zigzags(turns),
        );
        Self {
            problem,
            graph,
            matrix,
            edge_ranks,
            form,
            value_digits,
            shapes,
            joints,
            other_shapes,
            places,
            values,
            crossings,
            touches,
            corners,
        }
    }

    /// Adds the tiles of `place`, which is the graph's place of this `rank`, as far as they agree with what is `settled`.
    pub fn add_place(&mut self, rank: usize, place: Place, settled: &Settled) {
        let graph = self.graph;
        // Unused comes first, so that covers without loops do.
        let unused = (!self.problem.must_use(place)).then(Vec::new);
        let all = chain(
            unused,
            graph.incident(place).combinations(graph.path_degree(place)),
        )
        .collect_vec();
        let code = |index| self.other_shapes.item(rank * MOST_SHAPES + index);
        let codes = (0..all.len()).map(code).collect_vec();
        for (links, &code) in all.iter().zip(&codes) {
            let touched = chain([place], links.iter().map(|link| link.1));
            let known = touched.filter_map(|near| settled.color(near)).collect_vec();
            let shape = Tile {
                place,
                color: None,
                links,
            };
            let is_ruled_out = graph
                .incident(place)
                .any(|(edge, next)| settled.is_used(edge) == Some(!shape.reaches(next)));
            if is_ruled_out || !known.iter().all_equal() || self.has_hopeless_turn(&shape) {
                continue;
            } else if self.form == TileForm::Shaped {
                self.add_shape(
                    rank,
                    &shape,
                    codes.iter().copied().filter(|&other| other != code),
                );
            }
            let colors = graph
                .colors()
                .filter(|color| !links.is_empty() && known.iter().all(|other| other == color));
            for color in chain(links.is_empty().then_some(None), colors.map(Some)) {
                self.add_tile(rank, &Tile { color, ..shape }, code);
            }
        }
    }

    /// It takes the codes of the place's `other` shapes, and so leaves only its own tiles.
    fn add_shape(&mut self, rank: usize, shape: &Tile, other: impl Iterator<Item = Item>) {
        let claimed = self
            .graph
            .incident(shape.place)
            .filter(|&(_, next)| shape.reaches(next) == (shape.place < next));
        let joints = claimed.map(|(edge, _)| self.joints.item(self.edge_rank(edge)));
        let mut items = chain!([self.shapes.item(rank)], joints, other).collect_vec();
        if self.problem.rules.forbids_zigzags() {
            items.extend(self.corners(shape));
        }
        self.matrix.add_option(items, []);
    }

    fn add_tile(&mut self, rank: usize, tile: &Tile, code: Item) {
        let mut items = vec![self.places.item(rank)];
        let mut shades = vec![0];
        if self.form == TileForm::Shaded {
            for (item, shade) in self.edge_shades(tile) {
                items.push(item);
                shades.push(shade);
            }
        } else {
            items.extend(self.edge_values(tile));
        }
        items.extend(self.crossing(tile));
        if self.problem.rules.forbids_zigzags() {
            items.extend(self.touches(tile));
            items.extend(self.corners(tile).filter(|_| self.form != TileForm::Shaped));
        }
        match self.form {
            TileForm::Plain => {}
            TileForm::Shaped => items.push(code),
            TileForm::Shaded => {
                shades.resize(items.len(), 0);
                self.matrix.shades.extend(shades);
            }
        }
        self.matrix
            .add_option(items, tile.links.iter().map(|link| link.0));
    }

    fn edge_rank(&self, edge: Edge) -> usize {
        self.edge_ranks[edge.index()] as usize
    }

    fn value_item(&self, edge: Edge, digit: usize) -> Item {
        self.values
            .item(self.edge_rank(edge) * self.value_digits + digit)
    }

    fn edge_values(&self, tile: &Tile) -> impl Iterator<Item = Item> {
        self.graph
            .incident(tile.place)
            .flat_map(move |(edge, next)| {
                let color = tile.color_towards(next);
                let value = color.map_or(0, |color| color.index() << 1 | 1);
                let claimed = (0..self.value_digits)
                    .filter(move |bit| (value >> bit & 1 == 1) == (tile.place < next));
                claimed.map(move |bit| self.value_item(edge, bit))
            })
    }

    fn edge_shades(&self, tile: &Tile) -> impl Iterator<Item = (Item, u8)> {
        self.graph
            .incident(tile.place)
            .cartesian_product(0..self.value_digits)
            .map(|((edge, next), digit)| {
                let color = tile.color_towards(next);
                let value = color.map_or(0, |color| color.index() + 1);
                let shade = SHADES[value / SHADES.len().pow(digit as u32) % SHADES.len()];
                (self.value_item(edge, digit), shade)
            })
    }

    /// No colour uses both lanes of a bridge.
    fn crossing(&self, tile: &Tile) -> Option<Item> {
        let vertical = self.graph.twin(tile.place)?.max(tile.place);
        let bridge = vertical.index() - (self.graph.width() * self.graph.height()) as usize;
        let offset = bridge * self.graph.colors().len() + tile.color?.index();
        Some(self.crossings.item(offset))
    }

    /// No colour is at both ends of an unused edge.
    fn touches(&self, tile: &Tile) -> impl Iterator<Item = Item> {
        let unused = self
            .graph
            .incident(tile.place)
            .filter(|&(_, next)| !tile.reaches(next));
        let colors = self.graph.colors().len();
        unused.filter_map(move |(edge, _)| {
            let offset = self.edge_rank(edge) * colors + tile.color?.index();
            Some(self.touches.item(offset))
        })
    }

    /// Implied by `touches`, but it rules a U-turn out before the arms have their tiles.
    fn corners(&self, tile: &Tile) -> impl Iterator<Item = Item> {
        let tiling = self.graph.tiling();
        let item = move |outer: Place, turn: Turn| {
            self.corners
                .item(outer.index() * usize::from(tiling.side_count()) + turn.0.index())
        };
        let made = self.turns(tile).map(move |turn| item(tile.place, turn));
        let blocked = tiling.turns().filter_map(move |turn| {
            let opposite = Turn(tiling.opposite(turn.0));
            let facing = self.graph.corner(tile.place, opposite)?;
            let is_blocked = facing.arms.iter().any(|&arm| tile.reaches(arm));
            is_blocked.then(|| item(facing.inner, turn))
        });
        made.chain(blocked)
    }

    fn turns(&self, tile: &Tile) -> impl Iterator<Item = Turn> {
        let makes = |&turn: &Turn| {
            self.graph
                .corner(tile.place, turn)
                .is_some_and(|corner| corner.arms.iter().all(|&arm| tile.reaches(arm)))
        };
        self.graph.tiling().turns().filter(makes)
    }

    /// The corner rule: on a covered board a turn repeats along its diagonal, which must not run
    /// into a place that has no two edges left.
    fn has_hopeless_turn(&self, tile: &Tile) -> bool {
        let graph = self.graph;
        self.problem.rules.admit_only_tight_solutions()
            && self.turns(tile).any(|turn| {
                let mut outer = tile.place;
                for _ in 0..graph.width().max(graph.height()) {
                    let Some(corner) = graph.corner(outer, turn) else {
                        break;
                    };
                    let left = graph
                        .neighbors(corner.inner)
                        .filter(|&next| next != outer && !corner.arms.contains(&next));
                    match left.count() {
                        _ if graph.terminal_color(corner.inner).is_some() => break,
                        0 | 1 => return true,
                        2 if graph.tiling().side_count() == 4 => outer = corner.inner,
                        _ => break,
                    }
                }
                false
            })
    }
}
