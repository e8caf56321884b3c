//! The reductions to exact cover: choose options so that each primary item is covered once, and
//! each secondary item at most once.

mod paths;
mod reply;
mod tiles;

use std::fmt;
use std::ops::Range;

use super::lists::Lists;
use crate::graph::{Edge, EdgeSet, Graph};

pub(crate) use paths::PathMatrix;
pub(crate) use reply::{CoverError, CoverReply, OptionIndex};
pub(crate) use tiles::{TileForm, TileMatrix};

/// What an option of the exact-cover matrix stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MatrixKind {
    /// One whole path. Exact, but only small boards have few enough paths.
    Paths,
    /// One place's shape and colour. Linear in the board, but a cover may hold detached loops.
    Tiles,
}

impl fmt::Display for MatrixKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Paths => "paths",
            Self::Tiles => "tiles",
        })
    }
}

/// A column of the matrix, from 0. Primary items come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Item(pub u32);

/// A run of items that mean the same kind of thing.
#[derive(Clone, Debug)]
pub(crate) struct Family {
    /// Starts the names of its items.
    pub letter: char,
    pub meaning: &'static str,
    pub items: Range<usize>,
}

impl Family {
    fn item(&self, offset: usize) -> Item {
        Item((self.items.start + offset) as u32)
    }
}

#[derive(Debug)]
pub(crate) struct Matrix {
    pub kind: MatrixKind,
    pub families: Vec<Family>,
    pub primary_count: usize,
    options: Lists<Item>,
    /// For each entry of the options, the colour that it gives its item, or 0. Empty if there are none at all.
    shades: Vec<u8>,
    /// The edges that each option draws.
    edges: Lists<Edge>,
}

impl Matrix {
    fn new(kind: MatrixKind) -> Self {
        Self {
            kind,
            families: Vec::new(),
            primary_count: 0,
            options: Lists::default(),
            shades: Vec::new(),
            edges: Lists::default(),
        }
    }

    fn add_family(&mut self, letter: char, meaning: &'static str, count: usize) -> Family {
        let family = Family {
            letter,
            meaning,
            items: self.item_count()..self.item_count() + count,
        };
        self.families.extend((count > 0).then(|| family.clone()));
        family
    }

    /// The families so far are primary, and those to come secondary.
    fn close_primary(&mut self) {
        self.primary_count = self.item_count();
    }

    fn add_option(
        &mut self,
        items: impl IntoIterator<Item = Item>,
        edges: impl IntoIterator<Item = Edge>,
    ) {
        self.options.push(items);
        self.edges.push(edges);
    }

    pub fn item_count(&self) -> usize {
        self.families.last().map_or(0, |family| family.items.end)
    }

    pub fn option_count(&self) -> usize {
        self.options.bounds.len() - 1
    }

    /// The number of ones in the matrix.
    pub fn entry_count(&self) -> usize {
        self.options.values.len()
    }

    pub fn option(&self, index: usize) -> &[Item] {
        self.options.get(index)
    }

    /// The items of an option, each with its colour if it has one.
    pub fn entries(&self, index: usize) -> impl Iterator<Item = (Item, Option<char>)> + Clone {
        let shade = |entry: usize| {
            self.shades
                .get(entry)
                .filter(|&&shade| shade > 0)
                .map(|&shade| char::from(shade))
        };
        self.option(index)
            .iter()
            .copied()
            .zip((self.options.bounds[index]..).map(shade))
    }

    pub fn options(&self) -> impl Iterator<Item = &[Item]> {
        (0..self.option_count()).map(|index| self.option(index))
    }

    pub fn item_name(&self, item: Item) -> String {
        let index = item.0 as usize;
        let family = &self.families[self
            .families
            .partition_point(|family| family.items.end <= index)];
        format!("{}{}", family.letter, index - family.items.start)
    }

    pub fn decode(&self, graph: &Graph, chosen: &[usize]) -> EdgeSet {
        let edges = chosen.iter().flat_map(|&option| self.edges.get(option));
        EdgeSet::new(graph, edges.copied())
    }
}
