//! The board as a string of bits, row after row, cut into bands that fill one vector each.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

/// The number of cells in a band.
pub(super) const BAND: usize = 256;

/// One bit for each cell of a band.
#[derive(Clone, Copy, Default)]
pub(super) struct Bits(pub [u64; 4]);

/// The same, in a register.
pub(super) type Vector<S> = u64x4<S>;

impl Bits {
    pub const ALL: Self = Self([u64::MAX; 4]);

    /// The word that has `spot`, which must lie in this band.
    #[inline(always)]
    pub fn word(&mut self, spot: usize) -> &mut u64 {
        &mut self.0[spot % BAND / 64]
    }

    #[inline(always)]
    pub fn has(&self, spot: usize) -> bool {
        self.0[spot % BAND / 64] >> (spot % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, spot: usize) {
        *self.word(spot) |= 1 << (spot % 64);
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        self.0.simd_into(simd)
    }
}

/// No closure here or in any caller: one that is not inlined loses the vector instructions.
#[inline(always)]
pub(super) fn load_all<S: Simd, const N: usize>(simd: S, planes: &[Bits; N]) -> [Vector<S>; N] {
    let mut all = [Vector::splat(simd, 0); N];
    for index in 0..N {
        all[index] = planes[index].load(simd);
    }
    all
}

pub(super) trait Cells: Copy {
    /// Each cell gets the bit of the one `gap` cells earlier, which may lie in the band `before`. A gap is from 1 to 63.
    fn earlier(self, before: Self, gap: u32) -> Self;
    fn later(self, after: Self, gap: u32) -> Self;
    fn any(self) -> bool;
    fn bits(self) -> Bits;
}

impl<S: Simd> Cells for Vector<S> {
    #[inline(always)]
    fn earlier(self, before: Self, gap: u32) -> Self {
        before.slide::<3>(self) >> (64 - gap) | self << gap
    }

    #[inline(always)]
    fn later(self, after: Self, gap: u32) -> Self {
        self.slide::<1>(after) << (64 - gap) | self >> gap
    }

    #[inline(always)]
    fn any(self) -> bool {
        !self.simd_eq(0).all_true()
    }

    #[inline(always)]
    fn bits(self) -> Bits {
        Bits(self.into())
    }
}

/// Takes the lowest bit out of `word`, and gives its position.
#[inline(always)]
pub(super) fn take_lowest(word: &mut u64) -> Option<usize> {
    let lowest = (*word != 0).then_some(word.trailing_zeros() as usize);
    *word &= word.wrapping_sub(1);
    lowest
}
