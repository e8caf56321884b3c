//! What is still possible on the board, kept consistent band by band and undone by a trail.
//!
//! Whenever `settle` has found no conflict:
//!
//! 1. Every cell has a shape, and each shape is borne out by the cells beside it and the cell inside its turn.
//! 2. Every edge that must be used is *joined*: the two ends of each partial path know their [`Mate`].
//! 3. Each open end of a coloured path has its ink, and no shape links two inks that differ.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::band::{Band, Ground, INKS, Revision, Strip};
use super::bits::{BAND, Bits, Cells, take_lowest};
use super::layout::{Layout, Spot, first_bands};
use crate::engine::mate::Mate;

#[derive(Clone, Copy)]
pub(super) struct Mark {
    bands: usize,
    mates: usize,
}

#[derive(Clone)]
pub(super) struct Grid {
    vectors: Level,
    width: u32,
    /// The number of bits that the colours need.
    inks: usize,
    never_touches_itself: bool,
    grounds: Vec<Ground>,
    pub bands: Vec<Band>,
    mates: Vec<Mate>,
    /// The ends that have come to have a colour, and have no ink yet.
    tips: Vec<Bits>,
    /// One bit for each band: on the board, to be revised, with tips, and on the trail since the last mark.
    inner: u64,
    dirty: u64,
    tipped: u64,
    saved: u64,
    band_trail: Vec<Band>,
    saved_bands: Vec<usize>,
    mate_trail: Vec<[(u32, Mate); 2]>,
    /// The number of passes over a band.
    pub work: u64,
}

impl Grid {
    /// A settled grid, or none if it has a conflict.
    pub fn new(layout: &Layout, never_touches_itself: bool, vectors: Level) -> Option<Self> {
        let (graph, width, mut grounds) = (layout.graph, layout.width, layout.grounds());
        let bands = dispatch!(vectors, simd => first_bands(simd, &mut grounds, width));
        let mut mates: Vec<Mate> = (0..(BAND * bands.len()) as u32).map(Mate).collect();
        for color in graph.colors() {
            for end in graph.terminals(color) {
                mates[layout.spot(end)] = Mate::of(color);
            }
        }
        let inner = (1 << (bands.len() - 1)) - 2;
        let mut grid = Self {
            vectors,
            width,
            inks: graph.colors().len().ilog2() as usize + 1,
            never_touches_itself,
            tips: grounds.iter().map(|ground| ground.terminals).collect(),
            grounds,
            bands,
            mates,
            inner,
            dirty: inner,
            tipped: inner,
            saved: inner,
            band_trail: Vec::new(),
            saved_bands: Vec::new(),
            mate_trail: Vec::with_capacity(graph.place_bound()),
            work: 0,
        };
        // Under cover every lane is used.
        for ([start, end], is_upright) in layout.crossings() {
            grid.bands[start / BAND].used[usize::from(is_upright)].insert(start);
            grid.join(start, end).then_some(())?;
        }
        grid.settle().then_some(grid)
    }

    /// One bit for each shape.
    pub fn shapes_at(&self, spot: Spot) -> u32 {
        let shapes = self.bands[spot / BAND].shapes.iter().enumerate();
        shapes
            .map(|(shape, bits)| u32::from(bits.has(spot)) << shape)
            .sum()
    }

    /// The first cell with a choice left, in the first such row from the top or from the bottom.
    pub fn first_open(&self, from_bottom: bool) -> Option<Spot> {
        let word = |index: usize| self.bands[index / 4].open.0[index % 4];
        let mut words = 0..4 * self.bands.len();
        let start = if from_bottom {
            let index = words.rfind(|&index| word(index) != 0)?;
            let last = 64 * index + word(index).ilog2() as usize;
            last - (last - BAND) % self.width as usize
        } else {
            64 * words.find(|&index| word(index) != 0)?
        };
        let both = u128::from(word(start / 64)) | u128::from(word(start / 64 + 1)) << 64;
        Some(start + (both >> (start % 64)).trailing_zeros() as usize)
    }

    pub fn mark(&mut self) -> Mark {
        self.saved = 0;
        Mark {
            bands: self.band_trail.len(),
            mates: self.mate_trail.len(),
        }
    }

    pub fn undo(&mut self, mark: Mark) {
        let saved = self
            .saved_bands
            .drain(mark.bands..)
            .zip(&self.band_trail[mark.bands..]);
        saved
            .rev()
            .for_each(|(index, band)| self.bands[index] = *band);
        self.band_trail.truncate(mark.bands);
        for (spot, mate) in self.mate_trail.drain(mark.mates..).rev().flatten() {
            self.mates[spot as usize] = mate;
        }
        while let Some(index) = take_lowest(&mut self.tipped) {
            self.tips[index] = Bits::default();
        }
        (self.dirty, self.saved) = (0, 0);
    }

    #[inline(always)]
    fn save(&mut self, index: usize) {
        if self.saved >> index & 1 == 0 {
            self.saved |= 1 << index;
            self.saved_bands.push(index);
            self.band_trail
                .extend_from_slice(&self.bands[index..=index]);
        }
    }

    /// Takes these shapes, one bit each, from `spot`.
    pub fn forbid(&mut self, spot: Spot, shapes: u32) {
        let (index, mut changed) = (spot / BAND, Bits::default());
        changed.insert(spot);
        self.save(index);
        self.dirty |= 1 << index | self.neighbors_near(index, changed);
        for (shape, bits) in self.bands[index].shapes.iter_mut().enumerate() {
            *bits.word(spot) &= !(u64::from(shapes >> shape & 1) << (spot % 64));
        }
    }

    /// The other bands that have a cell beside, or diagonally beside, one of `cells`.
    #[inline(always)]
    fn neighbors_near(&self, index: usize, Bits([first, .., last]): Bits) -> u64 {
        let far = 63 - self.width;
        let both = u64::from(first << far != 0) | u64::from(last >> far != 0) << 2;
        both << (index - 1) & self.inner
    }

    /// Saves the band, which is about to change.
    #[inline(always)]
    fn strip(&mut self, index: usize) -> Strip<'_> {
        self.save(index);
        let bands = self.bands[index - 1..].first_chunk_mut();
        let (bands, grounds) = bands
            .zip(self.grounds[index - 1..].first_chunk())
            .expect("the board has a margin");
        Strip {
            bands,
            grounds,
            width: self.width,
        }
    }

    /// Draws every consequence, and returns whether there is no conflict.
    pub fn settle(&mut self) -> bool {
        dispatch!(self.vectors, simd => self.settle_with(simd))
    }

    #[inline(always)]
    fn settle_with<S: Simd>(&mut self, simd: S) -> bool {
        let (inks, never_touches_itself) = (self.inks, self.never_touches_itself);
        loop {
            let mut painted = self.paint_tips(simd);
            while let Some(index) = take_lowest(&mut painted) {
                let changed = self
                    .strip(index)
                    .part_colors(simd, inks, never_touches_itself);
                self.dirty |= u64::from(changed.load(simd).any()) << index
                    | self.neighbors_near(index, changed);
            }
            if self.dirty == 0 {
                return true;
            }
            // Down the board and up again, so that a diagonal is followed to its end in one go.
            let (mut index, mut is_downward) = (0, true);
            while self.dirty != 0 {
                let above = self.dirty & ((1 << index) - 1);
                let below = self.dirty ^ above;
                is_downward = above == 0 || (is_downward && below != 0);
                index = if is_downward {
                    below.trailing_zeros()
                } else {
                    above.ilog2()
                } as usize;
                let mut passes = 0;
                let revision = self.strip(index).revise(simd, &mut passes);
                self.work += passes;
                let Some(Revision { changed, new_edges }) = revision else {
                    return false;
                };
                self.dirty = self.dirty ^ 1 << index | self.neighbors_near(index, changed);
                if !self.join_all(index, new_edges) {
                    return false;
                }
            }
        }
    }

    /// A run of new edges along a row is joined as one.
    #[inline(always)]
    fn join_all(&mut self, index: usize, [level, upright]: [Bits; 2]) -> bool {
        let mut is_sound = true;
        for word in 0..4 {
            let (first, level, mut upright) =
                (index * BAND + word * 64, level.0[word], upright.0[word]);
            let (mut starts, mut ends) = (level & !(level << 1), level & !(level >> 1));
            while let Some((start, end)) = take_lowest(&mut starts).zip(take_lowest(&mut ends)) {
                is_sound &= self.join(first + start, first + end + 1);
            }
            while let Some(top) = take_lowest(&mut upright) {
                is_sound &= self.join(first + top, first + top + self.width as usize);
            }
        }
        is_sound
    }

    /// Returns false if that closes a loop or joins two colours.
    #[inline(always)]
    fn join(&mut self, one: Spot, other: Spot) -> bool {
        let (a, b) = (self.mates[one], self.mates[other]);
        // The first spot is off the board, and takes what would be written to a colour.
        let (p, q) = (a.place().unwrap_or(0), b.place().unwrap_or(0));
        self.mate_trail
            .push([(p, Mate(one as u32)), (q, Mate(other as u32))]);
        (self.mates[p as usize], self.mates[q as usize]) = (b, a);
        let tip = if (p == 0) | (q == 0) { p | q } else { 0 } as usize;
        self.tips[tip / BAND].insert(tip);
        self.tipped |= 1 << (tip / BAND);
        !a.clashes(other as u32, b)
    }

    /// Gives their ink to the tips that are still open, and returns the bands that this bears on.
    #[inline(always)]
    fn paint_tips<S: Simd>(&mut self, simd: S) -> u64 {
        let mut painted = 0;
        self.tipped &= self.inner;
        while let Some(index) = take_lowest(&mut self.tipped) {
            let tips = std::mem::take(&mut self.tips[index]).load(simd)
                & self.bands[index].open.load(simd);
            if !tips.any() {
                continue;
            }
            self.save(index);
            painted |= 1 << index | self.neighbors_near(index, tips.bits());
            for (word, mut tips) in tips.bits().0.into_iter().enumerate() {
                let mut inks = [0; INKS];
                while let Some(bit) = take_lowest(&mut tips) {
                    // The mark of a colour lies above the bits that are used.
                    let number = u64::from(self.mates[index * BAND + word * 64 + bit].0) + 1;
                    for (ink, bits) in inks.iter_mut().enumerate() {
                        *bits |= (number >> ink & 1) << bit;
                    }
                }
                for (bits, new) in self.bands[index].inks.iter_mut().zip(inks) {
                    bits.0[word] |= new;
                }
            }
        }
        painted
    }
}
