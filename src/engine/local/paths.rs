//! Paths that can be changed locally, by toggling the edges of a short cycle, with every pair kept joined.
//!
//! ```text
//!    · ·     ╭─╮        ╭─     · ╭        ─ ─      ╮ ╭
//!   ─ ─ ─  ↔ ╯ ╰        │ ·  ↔ ─ ╯        ─ ─   ↔  ╯ ╰
//!    push and pull        flip             switch, within one colour
//! ```
//!
//! A push covers two gaps, a flip moves one, and a switch splits off a loop or takes one in.
//! Loops keep their colour until `splice_loops` joins them to whatever lies beside them.
//!
//! After every toggle (`assert_consistent` checks these):
//!
//! 1. A terminal has one edge. Any other place has two and a colour, or none and is a *gap*.
//! 2. An edge joins places of one colour. So each colour is one path between its terminals, and perhaps loops.
//! 3. The lanes of a bridge differ in colour. No cycle holds a lane, so only splicing can recolour one.

use itertools::Itertools;

use crate::graph::{Edge, EdgeSet, Excerpt, Graph, Place, Routes};
use crate::puzzle::Color;

/// A cycle of three or four places. Edge `i` joins place `i` to the next.
#[derive(Clone, Copy)]
pub(super) struct Cycle {
    pub places: [Place; 4],
    edges: [Edge; 4],
    length: usize,
}

impl Cycle {
    fn new(graph: &Graph, cycle: &[Place]) -> Self {
        let at = |index: usize| cycle[index % cycle.len()];
        let edges = std::array::from_fn(|index| graph.edge(at(index), at(index + 1)));
        Self {
            places: std::array::from_fn(at),
            edges,
            length: cycle.len(),
        }
    }
}

/// The short cycles of a graph, and those through each place.
pub(super) struct Cycles {
    pub all: Vec<Cycle>,
    through: Vec<u32>,
    starts: Vec<u32>,
}

impl Cycles {
    pub fn new(graph: &Graph) -> Self {
        let triangles = graph.triangles().map(|cycle| Cycle::new(graph, &cycle));
        let cycles = graph
            .quads()
            .map(|cycle| Cycle::new(graph, &cycle))
            .chain(triangles);
        let all = cycles
            .filter(|cycle| {
                cycle
                    .places
                    .iter()
                    .all(|&place| graph.twin(place).is_none())
            })
            .collect_vec();
        let members = || {
            (0..).zip(&all).flat_map(|(number, cycle)| {
                cycle.places[..cycle.length]
                    .iter()
                    .map(move |place| (place.index(), number))
            })
        };
        let mut starts = vec![0; graph.place_bound() + 1];
        members().for_each(|(place, _)| starts[place] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let mut through = vec![0; starts[graph.place_bound()] as usize];
        for (place, number) in members() {
            starts[place] -= 1;
            through[starts[place] as usize] = number;
        }
        Self {
            all,
            through,
            starts,
        }
    }

    /// Their positions in `all`.
    pub fn through(&self, place: Place) -> &[u32] {
        &self.through[self.starts[place.index()] as usize..self.starts[place.index() + 1] as usize]
    }
}

pub(super) struct PathSystem<'a> {
    graph: &'a Graph,
    edges: EdgeSet,
    colors: Vec<Option<Color>>,
}

/// What toggling a cycle would do.
pub(super) struct Toggle<'c> {
    cycle: &'c Cycle,
    color: Color,
    /// The places that it takes, and then those that it frees.
    places: [Place; 4],
    taken: usize,
    changed: usize,
}

impl Toggle<'_> {
    pub fn taken(&self) -> &[Place] {
        &self.places[..self.taken]
    }

    pub fn freed(&self) -> &[Place] {
        &self.places[self.taken..self.changed]
    }
}

impl<'a> PathSystem<'a> {
    /// Paths that obey every rule but cover.
    pub fn new(graph: &'a Graph, routes: &Routes) -> Self {
        let mut colors = vec![None; graph.place_bound()];
        for (color, route) in graph.colors().zip(routes) {
            route
                .iter()
                .for_each(|place| colors[place.index()] = Some(color));
        }
        let edges = EdgeSet::new(graph, graph.route_edges(routes));
        Self {
            graph,
            edges,
            colors,
        }
    }

    /// The unused places, other than lanes.
    pub fn gaps(&self) -> impl Iterator<Item = Place> {
        self.graph.places().filter(|&place| {
            self.colors[place.index()].is_none() && self.graph.twin(place).is_none()
        })
    }

    fn used_edges(&self, cycle: &Cycle) -> u8 {
        (0..cycle.length).fold(0, |used, index| {
            used | u8::from(self.edges.contains(cycle.edges[index])) << index
        })
    }

    fn is_switch(cycle: &Cycle, used: u8) -> bool {
        cycle.length == 4 && (used == 0b0101 || used == 0b1010)
    }

    fn toggle_edges(&mut self, cycle: &Cycle) {
        cycle.edges[..cycle.length]
            .iter()
            .for_each(|&edge| self.edges.toggle(edge));
    }

    /// What toggling `cycle` would do, if that keeps the invariants.
    #[inline]
    pub fn plan<'c>(&self, cycle: &'c Cycle) -> Option<Toggle<'c>> {
        let (used, length) = (self.used_edges(cycle), cycle.length);
        if used == 0 {
            return None;
        }
        let color_at = |index: usize| self.colors[cycle.places[index].index()];
        // Bit `i` is the edge that arrives at place `i`.
        let arriving = (used << 1 | used >> (length - 1)) & ((1 << length) - 1);
        let (freed, taken) = (used & arriving, !(used | arriving) & ((1 << length) - 1));
        let color = color_at(used.trailing_zeros() as usize)?;
        let mut toggle = Toggle {
            cycle,
            color,
            places: cycle.places,
            taken: 0,
            changed: 0,
        };
        if Self::is_switch(cycle, used) {
            return (color_at(0) == color_at(2)).then_some(toggle);
        }
        for index in (0..length).filter(|index| taken >> index & 1 == 1) {
            if color_at(index).is_some() {
                return None;
            }
            toggle.places[toggle.taken] = cycle.places[index];
            toggle.taken += 1;
        }
        toggle.changed = toggle.taken;
        for index in (0..length).filter(|index| freed >> index & 1 == 1) {
            toggle.places[toggle.changed] = cycle.places[index];
            toggle.changed += 1;
        }
        Some(toggle)
    }

    pub fn apply(&mut self, toggle: &Toggle) {
        self.toggle_edges(toggle.cycle);
        toggle
            .taken()
            .iter()
            .for_each(|place| self.colors[place.index()] = Some(toggle.color));
        toggle
            .freed()
            .iter()
            .for_each(|place| self.colors[place.index()] = None);
    }

    /// Splices each loop into a path beside it, as far as that can be done, and gives the loops that are left.
    pub fn splice_loops(&mut self, cycles: &Cycles) -> Vec<Vec<Place>> {
        let graph = self.graph;
        let mut is_on_a_path = vec![false; graph.place_bound()];
        self.routes()
            .iter()
            .flatten()
            .for_each(|place| is_on_a_path[place.index()] = true);
        // Loops go back to their own colour first, which no bridge can forbid.
        for keeps_color in [true, false] {
            let on_loops = graph.places().filter(|place| {
                !is_on_a_path[place.index()] && self.colors[place.index()].is_some()
            });
            let mut pending = on_loops
                .flat_map(|place| cycles.through(place))
                .collect_vec();
            while let Some(cycle) = pending.pop().map(|&number| &cycles.all[number as usize]) {
                let [one, other] = [cycle.places[0], cycle.places[2]];
                if !Self::is_switch(cycle, self.used_edges(cycle))
                    || is_on_a_path[one.index()] == is_on_a_path[other.index()]
                {
                    continue;
                }
                let [on_path, on_loop] = if is_on_a_path[one.index()] {
                    [one, other]
                } else {
                    [other, one]
                };
                let color = self.colors[on_path.index()];
                if keeps_color && color != self.colors[on_loop.index()] {
                    continue;
                }
                let members = self.edges.walk(graph, on_loop).collect_vec();
                if members
                    .iter()
                    .filter_map(|&place| graph.twin(place))
                    .all(|twin| self.colors[twin.index()] != color)
                {
                    self.toggle_edges(cycle);
                    for place in members {
                        (self.colors[place.index()], is_on_a_path[place.index()]) = (color, true);
                        pending.extend(cycles.through(place));
                    }
                }
            }
        }
        if cfg!(debug_assertions) {
            self.assert_consistent();
        }
        self.edges.loops(graph, &self.routes())
    }

    pub fn color(&self, place: Place) -> Option<Color> {
        self.colors[place.index()]
    }

    pub fn has_edge(&self, one: Place, other: Place) -> bool {
        self.edges.contains(self.graph.edge(one, other))
    }

    /// Gives the places of `excerpt` these edges and colours, unless that puts a colour on both lanes of a bridge.
    pub fn redraw(&mut self, excerpt: &Excerpt, edges: &EdgeSet, colors: &[Option<Color>]) -> bool {
        let (whole, original) = (self.graph, |place: Place| excerpt.originals[place.index()]);
        let changed = excerpt
            .graph
            .places()
            .map(|place| (original(place), colors[place.index()]))
            .collect_vec();
        let color_after = |place: Place| {
            changed
                .iter()
                .find(|change| change.0 == place)
                .map_or(self.color(place), |change| change.1)
        };
        if changed.iter().any(|&(place, color)| {
            color.is_some()
                && whole
                    .twin(place)
                    .is_some_and(|twin| color_after(twin) == color)
        }) {
            return false;
        }
        for (edge, [one, other]) in excerpt.graph.edges() {
            if edges.contains(edge) != self.has_edge(original(one), original(other)) {
                self.edges
                    .toggle(whole.edge(original(one), original(other)));
            }
        }
        changed
            .into_iter()
            .for_each(|(place, color)| self.colors[place.index()] = color);
        true
    }

    /// Turns a loop into gaps.
    pub fn dissolve(&mut self, members: &[Place]) {
        for (&place, &next) in members.iter().circular_tuple_windows() {
            self.edges.toggle(self.graph.edge(place, next));
            self.colors[place.index()] = None;
        }
    }

    pub fn routes(&self) -> Routes {
        self.edges.routes(self.graph)
    }

    pub fn assert_consistent(&self) {
        let (graph, color) = (self.graph, |place: Place| self.colors[place.index()]);
        for place in graph.places() {
            let degree = if color(place).is_some() {
                graph.path_degree(place)
            } else {
                0
            };
            assert_eq!(self.edges.linked(graph, place).count(), degree);
            assert!(
                self.edges
                    .linked(graph, place)
                    .all(|next| color(next) == color(place))
            );
            assert!(
                color(place).is_none()
                    || graph
                        .twin(place)
                        .is_none_or(|twin| color(twin) != color(place))
            );
        }
    }
}

/// Splices every loop in `edges` into a neighbouring path, if that can be done.
pub(in crate::engine) fn splice_loops(graph: &Graph, edges: &EdgeSet) -> Option<Routes> {
    let routes = edges.routes(graph);
    let mut paths = PathSystem::new(graph, &routes);
    // A loop has no colour yet, so each gets a number of its own, past those of the board.
    for (number, members) in (routes.len() as u32..).zip(edges.loops(graph, &routes)) {
        for (&place, &next) in members.iter().circular_tuple_windows() {
            paths.edges.toggle(graph.edge(place, next));
            paths.colors[place.index()] = Some(Color(number));
        }
    }
    let crosses_itself = |[one, other]: [Place; 2]| {
        paths.colors[one.index()].is_some()
            && paths.colors[one.index()] == paths.colors[other.index()]
    };
    if graph.bridges().any(crosses_itself) {
        return None;
    }
    paths
        .splice_loops(&Cycles::new(graph))
        .is_empty()
        .then(|| paths.routes())
}
