//! The graph of places. A place is a cell, or one lane of a bridge.
//!
//! Walls, holes, warps and hexagons only change which places are linked, so an engine that
//! works on this graph handles all of them. Links are symmetric, and no two join the same places.

mod coloring;
mod corner;
mod excerpt;
mod groups;
mod problem;
mod random;
mod scan;
mod settled;
mod trace;

use itertools::{Itertools, izip};

use crate::puzzle::{Axis, Board, Cell, Color, Side, Tile, Tiling};

pub(crate) use coloring::like_colors_graph;
pub(crate) use corner::{Corner, Turn};
pub(crate) use excerpt::Excerpt;
pub(crate) use groups::{Groups, Merge};
pub(crate) use problem::{Problem, Strictness};
pub use random::Feature;
pub(crate) use random::{random_board, random_cell, scatter_terrain};
pub(crate) use scan::Scan;
pub(crate) use settled::Settled;
pub(crate) use trace::{EdgeSet, Routes, places_used};

/// A vertex of the graph. Cells come first, row by row; vertical lanes follow them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place(pub u32);

impl Place {
    const NONE: Self = Self(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A link between two places. The numbers have gaps where there is no link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Edge(pub u32);

impl Edge {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Not part of the graph: it has no links and needs no cover.
    Void,
    Open,
    Terminal(Color),
    /// Must differ in colour from the other lane of its bridge.
    Lane {
        twin: Place,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    tiling: Tiling,
    width: u32,
    height: u32,
    has_warps: bool,
    /// Each bridge has a lane at this place or after it.
    first_lane: u32,
    roles: Vec<Role>,
    cells: Vec<Cell>,
    /// For each place, the place across each side.
    links: Vec<Place>,
    terminals: Vec<[Place; 2]>,
}

impl Graph {
    /// What a graph takes, with a solution of it and the checker's table.
    pub const BYTES_PER_CELL: usize = 80;

    pub fn new(board: &Board) -> Self {
        let tiling = board.tiling();
        let place = |cell| Place(board.index(cell) as u32);
        let role = |&tile: &Tile| {
            if tile == Tile::Hole {
                Role::Void
            } else {
                Role::Open
            }
        };
        let mut graph = Self {
            tiling,
            width: board.width(),
            height: board.height(),
            has_warps: board.has_warps(),
            first_lane: board.cell_count() as u32,
            roles: board.tiles.iter().map(role).collect(),
            cells: Vec::with_capacity(board.cell_count()),
            links: Vec::new(),
            terminals: board
                .colors()
                .map(|color| board.endpoints(color).map(place))
                .collect(),
        };
        for color in graph.colors() {
            for end in graph.terminals(color) {
                graph.roles[end.index()] = Role::Terminal(color);
            }
        }
        for row in 0..board.height() {
            graph
                .cells
                .extend((0..board.width()).map(|column| Cell::new(row, column)));
        }
        graph.links = match tiling {
            Tiling::Square => graph.direct_links::<4>(board),
            Tiling::Hex => graph.direct_links::<6>(board),
        };
        if graph.has_warps {
            for (cell, side) in board.cells().cartesian_product(tiling.sides()) {
                graph.set_link(
                    place(cell),
                    side,
                    board.step(cell, side).map_or(Place::NONE, place),
                );
            }
        }
        board
            .tiles
            .iter()
            .positions(|&tile| tile == Tile::Bridge)
            .for_each(|index| graph.split_into_lanes(Place(index as u32)));
        graph
    }

    /// The links of each cell, right except through a warp. On a small board this is a good part
    /// of the whole solve, so it is arithmetic on indices.
    fn direct_links<const SIDES: usize>(&self, board: &Board) -> Vec<Place> {
        let strides: [[i32; SIDES]; 2] = [0, 1].map(|column| {
            let offsets = std::array::from_fn(|side| self.tiling.offset(column, Side(side as u8)));
            offsets.map(|(down, right)| down * self.width as i32 + right)
        });
        let mut links = vec![[Place::NONE; SIDES]; self.cells.len()];
        for (index, links, cell, &exits) in izip!(0u32.., &mut links, &self.cells, &board.exits) {
            let strides = &strides[cell.column as usize % 2];
            *links = strides.map(|stride| Place(index.wrapping_add_signed(stride)));
            let mut closed = !exits & ((1 << SIDES) - 1);
            while closed != 0 {
                links[closed.trailing_zeros() as usize] = Place::NONE;
                closed &= closed - 1;
            }
        }
        links.into_flattened()
    }

    /// Moves the vertical links of `bridge` to a new place.
    fn split_into_lanes(&mut self, bridge: Place) {
        let lane = Place(self.roles.len() as u32);
        let cell = self.cell(bridge);
        self.roles[bridge.index()] = Role::Lane { twin: lane };
        self.roles.push(Role::Lane { twin: bridge });
        self.cells.push(cell);
        self.links.extend(self.tiling.sides().map(|_| Place::NONE));
        for side in self.tiling.sides() {
            let vertical = self.tiling.axis(cell.column, side) == Some(Axis::Vertical);
            if let Some(next) = self.across(bridge, side).filter(|_| vertical) {
                self.set_link(bridge, side, Place::NONE);
                self.set_link(lane, side, next);
                self.set_link(next, self.tiling.opposite(side), lane);
            }
        }
    }

    fn set_link(&mut self, place: Place, side: Side, target: Place) {
        let slot = self.slot(place, side);
        self.links[slot] = target;
    }

    fn slot(&self, place: Place, side: Side) -> usize {
        place.index() * usize::from(self.tiling.side_count()) + side.index()
    }

    /// Removes every link of `place` to a neighbour for which `keep` is false.
    pub fn retain_links(&mut self, place: Place, keep: impl Fn(Place) -> bool) {
        for side in self.tiling.sides() {
            if let Some(next) = self.across(place, side).filter(|&next| !keep(next)) {
                self.set_link(place, side, Place::NONE);
                self.set_link(next, self.tiling.opposite(side), Place::NONE);
            }
        }
    }

    /// Takes a place out of the graph. The other lane of a bridge becomes an ordinary place.
    pub fn remove(&mut self, place: Place) {
        self.retain_links(place, |_| false);
        if let Some(twin) = self.twin(place) {
            self.roles[twin.index()] = Role::Open;
        }
        self.roles[place.index()] = Role::Void;
    }

    /// Leaves only `colors`, numbered anew in that order. The other endpoints become obstacles.
    pub fn retain_colors(&mut self, colors: &[Color]) {
        self.set_terminals(colors.iter().map(|&color| self.terminals(color)).collect());
    }

    /// This graph with only `colors`, numbered anew in that order. The other endpoints become ordinary places.
    pub fn with_only(&self, colors: &[Color]) -> Self {
        let mut graph = self.clone();
        for end in graph.terminals.drain(..).flatten() {
            graph.roles[end.index()] = Role::Open;
        }
        graph.set_terminals(colors.iter().map(|&color| self.terminals(color)).collect());
        graph
    }

    /// Makes these pairs of places the colours. The former endpoints that are not among them become obstacles.
    pub fn set_terminals(&mut self, pairs: Vec<[Place; 2]>) {
        let all = std::mem::replace(&mut self.terminals, pairs);
        all.iter()
            .flatten()
            .for_each(|end| self.roles[end.index()] = Role::Void);
        for color in self.colors() {
            for end in self.terminals(color) {
                self.roles[end.index()] = Role::Terminal(color);
            }
        }
        for end in all.into_iter().flatten() {
            if self.role(end) == Role::Void {
                self.remove(end);
            }
        }
    }

    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn has_warps(&self) -> bool {
        self.has_warps
    }

    pub fn has_lanes(&self) -> bool {
        self.bridges().next().is_some()
    }

    /// The length of a table indexed by place.
    pub fn place_bound(&self) -> usize {
        self.roles.len()
    }

    /// The length of a table indexed by edge.
    pub fn edge_bound(&self) -> usize {
        self.links.len() / 2
    }

    pub fn places(&self) -> impl Iterator<Item = Place> + Clone {
        (0..self.roles.len() as u32)
            .map(Place)
            .filter(|&place| self.role(place) != Role::Void)
    }

    pub fn role(&self, place: Place) -> Role {
        self.roles[place.index()]
    }

    pub fn terminal_color(&self, place: Place) -> Option<Color> {
        if let Role::Terminal(color) = self.role(place) {
            Some(color)
        } else {
            None
        }
    }

    /// The other lane, if `place` is a lane of a bridge.
    pub fn twin(&self, place: Place) -> Option<Place> {
        if let Role::Lane { twin } = self.role(place) {
            Some(twin)
        } else {
            None
        }
    }

    /// Each bridge once, as its horizontal and its vertical lane.
    pub fn bridges(&self) -> impl Iterator<Item = [Place; 2]> {
        let vertical = (self.first_lane..self.roles.len() as u32).map(Place);
        vertical.filter_map(|lane| Some([self.twin(lane).filter(|&twin| twin < lane)?, lane]))
    }

    /// The number of edges that a path has at `place`.
    pub fn path_degree(&self, place: Place) -> usize {
        if self.terminal_color(place).is_some() {
            1
        } else {
            2
        }
    }

    pub fn cell(&self, place: Place) -> Cell {
        self.cells[place.index()]
    }

    /// The place in `cell`; on a bridge, its horizontal lane.
    pub fn place(&self, cell: Cell) -> Place {
        Place(cell.row * self.width + cell.column)
    }

    pub fn colors(&self) -> impl ExactSizeIterator<Item = Color> + Clone + use<> {
        (0..self.terminals.len() as u32).map(Color)
    }

    pub fn terminals(&self, color: Color) -> [Place; 2] {
        self.terminals[color.index()]
    }

    pub fn across(&self, place: Place, side: Side) -> Option<Place> {
        Some(self.links[self.slot(place, side)]).filter(|&next| next != Place::NONE)
    }

    /// For each place, what lies across each side; where nothing does, a number past every place.
    pub fn link_table(&self) -> &[Place] {
        &self.links
    }

    pub fn neighbors(&self, place: Place) -> impl Iterator<Item = Place> + Clone {
        let row = &self.links[self.slot(place, Side(0))..][..self.tiling.side_count().into()];
        row.iter().copied().filter(|&next| next != Place::NONE)
    }

    /// The edges at `place`, each with the place at its other end.
    pub fn incident(&self, place: Place) -> impl Iterator<Item = (Edge, Place)> + Clone {
        let half = self.tiling.side_count() / 2;
        self.tiling.sides().filter_map(move |side| {
            let next = self.across(place, side)?;
            let (owner, rank) = if side.0 < half {
                (place, side.0)
            } else {
                (next, side.0 - half)
            };
            Some((Edge(owner.0 * u32::from(half) + u32::from(rank)), next))
        })
    }

    /// The edge between two places, which must be linked.
    pub fn edge(&self, one: Place, other: Place) -> Edge {
        let link = self.incident(one).find(|&(_, next)| next == other);
        link.expect("the places are linked").0
    }

    /// A lower bound on the number of steps between two places.
    pub fn distance(&self, from: Place, to: Place) -> u32 {
        let (one, other) = (self.cell(from), self.cell(to));
        let apart = |gap: u32, size: u32| {
            if self.has_warps {
                gap.min(size - gap)
            } else {
                gap
            }
        };
        let rows = apart(one.row.abs_diff(other.row), self.height);
        let columns = apart(one.column.abs_diff(other.column), self.width);
        if self.tiling == Tiling::Hex {
            rows.max(columns)
        } else {
            rows + columns
        }
    }

    pub fn are_linked(&self, one: Place, other: Place) -> bool {
        self.neighbors(one).any(|next| next == other)
    }

    /// Each edge once, with its ends.
    pub fn edges(&self) -> impl Iterator<Item = (Edge, [Place; 2])> {
        let half = u32::from(self.tiling.side_count() / 2);
        self.places().flat_map(move |place| {
            self.tiling.forward_sides().filter_map(move |side| {
                let edge = Edge(place.0 * half + u32::from(side.0));
                Some((edge, [place, self.across(place, side)?]))
            })
        })
    }
}
