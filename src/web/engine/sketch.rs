//! Edges that are laid one by one, and always make lines: no branch, no loop, and no two colours joined.

use std::collections::{BTreeMap, BTreeSet};

use flowsat::puzzle::Tile;
use flowsat::{Board, Cell, Color};
use itertools::{Itertools, chain};

pub type Line = Vec<Cell>;

/// A cell, and on a bridge whether it is the level lane.
type Place = (Cell, bool);

pub fn color_at(board: &Board, cell: Cell) -> Option<Color> {
    match board.tile(cell) {
        Tile::Endpoint(color) => Some(color),
        _ => None,
    }
}

pub fn color_of(board: &Board, line: &[Cell]) -> Option<Color> {
    color_at(board, *line.first()?)
}

pub fn is_whole(board: &Board, line: &[Cell]) -> bool {
    matches!(*line, [first, .., last] if color_at(board, first).is_some() && board.tile(first) == board.tile(last))
}

pub fn edges(line: &[Cell]) -> impl Iterator<Item = [Cell; 2]> {
    line.windows(2).map(|pair| [pair[0], pair[1]])
}

pub struct Sketch<'a> {
    board: &'a Board,
    links: BTreeMap<Place, Vec<Place>>,
    /// For each end of a line, the other.
    mates: BTreeMap<Place, Place>,
}

impl<'a> Sketch<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self {
            board,
            links: BTreeMap::new(),
            mates: BTreeMap::new(),
        }
    }

    fn places(&self, ends @ [one, other]: [Cell; 2]) -> [Place; 2] {
        ends.map(|cell| {
            (
                cell,
                self.board.tile(cell) == Tile::Bridge && one.row == other.row,
            )
        })
    }

    fn links(&self, place: Place) -> &[Place] {
        self.links.get(&place).map_or(&[], Vec::as_slice)
    }

    fn has(&self, edge: [Cell; 2]) -> bool {
        let [one, other] = self.places(edge);
        self.links(one).contains(&other)
    }

    /// Whether it is an edge of the board, and is not drawn.
    pub fn could_cross(&self, edge: [Cell; 2]) -> bool {
        self.board.neighbors(edge[0]).contains(&edge[1]) && !self.has(edge)
    }

    /// Adds an edge of the board if it fits, and says whether it is there now.
    pub fn add(&mut self, edge: [Cell; 2]) -> bool {
        let ends @ [one, other] = self.places(edge);
        let color = |place: Place| color_at(self.board, place.0);
        let has_room = |place| self.links(place).len() < 2 - usize::from(color(place).is_some());
        let far = ends.map(|end| self.mates.get(&end).copied().unwrap_or(end));
        let agree = color(far[0])
            .zip(color(far[1]))
            .is_none_or(|(own, theirs)| own == theirs);
        if ends.into_iter().all(has_room) && far[0] != other && agree {
            self.links.entry(one).or_default().push(other);
            self.links.entry(other).or_default().push(one);
            self.mates.extend([(far[0], far[1]), (far[1], far[0])]);
        }
        self.has(edge)
    }

    /// Each from an endpoint if it has one, and by preference from one of `starts`.
    pub fn lines(&self, starts: impl Iterator<Item = Cell>) -> Vec<Line> {
        let ends = chain(starts.map(|cell| (cell, false)), self.links.keys().copied());
        let ends = ends.filter(|&end| self.links(end).len() == 1);
        let (dots, loose): (Vec<_>, Vec<_>) =
            ends.partition(|end| color_at(self.board, end.0).is_some());
        let onward = |&(last, here): &(Place, Place)| {
            Some((here, *self.links(here).iter().find(|&&next| next != last)?))
        };
        let mut seen = BTreeSet::new();
        let new = chain(dots, loose).filter(|end| seen.insert(*end.min(&self.mates[end])));
        let line = |start| {
            std::iter::successors(Some((start, start)), onward)
                .map(|step| step.1.0)
                .collect()
        };
        new.map(line).collect()
    }
}
