//! Where each place of the graph lies in the string of bits. Rows run across the board's shorter side.

use fearless_simd::prelude::*;

use super::band::{Band, Ground, INKS};
use super::bits::{BAND, Bits, Cells, Vector, load_all, take_lowest};
use crate::graph::{Graph, Place, Role, Routes};
use crate::puzzle::{Cell, Side, Tiling};

/// A cell's number in the string, in which a band of holes comes before the board and another after it.
pub(super) type Spot = usize;

/// A set of bands is one word.
const MOST_CELLS: usize = 62 * BAND;

pub(super) struct Layout<'a> {
    pub graph: &'a Graph,
    pub width: u32,
    is_transposed: bool,
    /// For each cell of the string; on a bridge, its horizontal lane.
    places: Vec<Place>,
}

impl<'a> Layout<'a> {
    /// None unless it is of squares without warps, has both lanes of each bridge whole, and fits.
    pub fn new(graph: &'a Graph) -> Option<Self> {
        let (columns, rows) = (graph.width(), graph.height());
        let (width, cells) = (columns.min(rows), columns as usize * rows as usize);
        let is_whole =
            |&lanes: &[Place; 2]| lanes.map(|lane| graph.neighbors(lane).count()) == [2; 2];
        let fits = graph.tiling() == Tiling::Square
            && !graph.has_warps()
            && (2..63).contains(&width)
            && cells <= MOST_CELLS
            && (1..1 << INKS).contains(&graph.colors().len())
            && cells + graph.bridges().filter(is_whole).count() == graph.place_bound();
        fits.then(|| {
            let is_transposed = columns > rows;
            let mut places: Vec<Place> = (0..cells as u32).map(Place).collect();
            if is_transposed {
                for (column, line) in (0..).zip(places.chunks_mut(width as usize)) {
                    (0..)
                        .zip(line)
                        .for_each(|(row, place)| *place = Place(row * columns + column));
                }
            }
            Self {
                graph,
                width,
                is_transposed,
                places,
            }
        })
    }

    pub fn spot(&self, place: Place) -> Spot {
        let Cell { row, column } = self.graph.cell(place);
        let (line, offset) = if self.is_transposed {
            (column, row)
        } else {
            (row, column)
        };
        BAND + (line * self.width + offset) as usize
    }

    /// All but the corners.
    pub fn grounds(&self) -> Vec<Ground> {
        let graph = self.graph;
        let outside = Ground {
            holes: Bits::ALL,
            ..Ground::default()
        };
        let mut grounds = vec![outside; self.places.len().div_ceil(BAND) + 2];
        let links = graph.link_table().as_chunks::<4>().0;
        let sides = [
            usize::from(self.is_transposed),
            usize::from(!self.is_transposed),
        ];
        for (spot, places) in (BAND..).step_by(64).zip(self.places.chunks(64)) {
            let (mut cells, mut east, mut south) = (0, 0, 0);
            for &place in places.iter().rev() {
                let is_open =
                    |side: usize| u64::from(links[place.index()][side].index() < links.len());
                cells = cells << 1 | u64::from(graph.role(place) != Role::Void);
                (east, south) = (
                    east << 1 | is_open(sides[0]),
                    south << 1 | is_open(sides[1]),
                );
            }
            let ground = &mut grounds[spot / BAND];
            *ground.holes.word(spot) = !cells;
            (*ground.links[0].word(spot), *ground.links[1].word(spot)) = (east, south);
        }
        for spot in graph.bridges().map(|[lane, _]| self.spot(lane)) {
            let ground = &mut grounds[spot / BAND];
            ground.bridges.insert(spot);
            ground.links.iter_mut().for_each(|links| links.insert(spot));
        }
        for spot in graph
            .colors()
            .flat_map(|color| graph.terminals(color))
            .map(|end| self.spot(end))
        {
            grounds[spot / BAND].terminals.insert(spot);
        }
        grounds
    }

    /// For each straight run of lanes, the cells at its two ends, and whether it goes down the string's rows.
    pub fn crossings(&self) -> impl Iterator<Item = ([Spot; 2], bool)> {
        let graph = self.graph;
        let is_lane = |place: Place| graph.twin(place).is_some();
        let lanes = graph
            .bridges()
            .flat_map(|[level, upright]| [(level, Side(0)), (upright, Side(1))]);
        lanes.filter_map(move |(lane, side)| {
            let start = graph
                .across(lane, Tiling::Square.opposite(side))
                .filter(|&start| !is_lane(start))?;
            let end = std::iter::successors(Some(lane), |&place| graph.across(place, side))
                .find(|&place| !is_lane(place))?;
            Some((
                [start, end].map(|place| self.spot(place)),
                (side == Side(1)) != self.is_transposed,
            ))
        })
    }

    /// The paths of a board on which every edge is decided.
    pub fn routes(&self, bands: &[Band]) -> Routes {
        // The steps out of a cell, added up. With the step in, that gives the step on: 0 at a terminal, and straight over a bridge.
        let (graph, width) = (self.graph, self.width as usize);
        let mut bends = vec![0i8; self.places.len() + width];
        for (way, gap) in [1, width].into_iter().enumerate() {
            let words = bands[1..].iter().flat_map(|band| band.used[way].0);
            for (start, mut word) in (0..self.places.len()).step_by(64).zip(words) {
                while let Some(bit) = take_lowest(&mut word) {
                    bends[start + bit] += gap as i8;
                    bends[start + bit + gap] -= gap as i8;
                }
            }
        }
        let (mut route, has_lanes) = (vec![Place(0); graph.place_bound()], graph.has_lanes());
        let walk = |color| {
            let (mut at, mut step, mut length) =
                (self.spot(graph.terminals(color)[0]) - BAND, 0, 0);
            while length == 0 || step != 0 {
                (route[length], length) = (self.places[at], length + 1);
                step += isize::from(bends[at]);
                at = at.wrapping_add_signed(step);
            }
            for index in (1..length).take_while(|_| has_lanes) {
                let other = graph
                    .twin(route[index])
                    .filter(|&lane| graph.are_linked(route[index - 1], lane));
                route[index] = other.unwrap_or(route[index]);
            }
            route[..length].to_vec()
        };
        graph.colors().map(walk).collect()
    }
}

/// Finds the corners of `grounds`, and gives each cell the shapes that its open sides allow.
#[inline(always)]
pub(super) fn first_bands<S: Simd>(simd: S, grounds: &mut [Ground], width: u32) -> Vec<Band> {
    let mut bands = vec![Band::default(); grounds.len()];
    let mut squares_before = Vector::splat(simd, 0);
    for index in 1..grounds.len() - 1 {
        let (before, ground, after) = (&grounds[index - 1], &grounds[index], &grounds[index + 1]);
        let ([east, south], bridges) = (load_all(simd, &ground.links), ground.bridges.load(simd));
        let west = east.earlier(before.links[0].load(simd), 1);
        let north = south.earlier(before.links[1].load(simd), width);
        let terminals = ground.terminals.load(simd);
        let through = !(terminals | bridges);
        let ends = [east, south, west, north];
        let passes = [
            east & west,
            north & south,
            south & east,
            south & west,
            north & east,
            north & west,
        ];
        let band = &mut bands[index];
        for (shapes, pass) in band.shapes.iter_mut().zip(passes) {
            *shapes = (pass & through).bits();
        }
        for (shapes, end) in band.shapes[passes.len()..].iter_mut().zip(ends) {
            *shapes = (end & terminals).bits();
        }
        (band.open, band.used) = (Bits::ALL, [ground.bridges; 2]);
        // A square is named by its north-west cell. It has all four edges, and no bridge.
        let ([east_after, south_after], bridges_after) =
            (load_all(simd, &after.links), after.bridges.load(simd));
        let has_a_bridge = bridges
            | bridges.later(bridges_after, 1)
            | bridges.later(bridges_after, width)
            | bridges.later(bridges_after, width + 1);
        let squares = east
            & south
            & east.later(east_after, width)
            & south.later(south_after, 1)
            & !has_a_bridge;
        grounds[index].corners = [
            squares.bits(),
            squares.earlier(squares_before, 1).bits(),
            squares.earlier(squares_before, width).bits(),
            squares.earlier(squares_before, width + 1).bits(),
        ];
        squares_before = squares;
    }
    bands
}
