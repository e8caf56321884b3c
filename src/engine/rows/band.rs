//! The sweep's rules for a tight cover, applied to all the cells of a band at once.
//!
//! Rows need no margin. A shift that leaves one row meets the far end of the next, and neither has a shape that crosses the border.
//! Arrays of four are by side (east, south, west, north) or by turn (south-east, south-west, north-east, north-west).

use fearless_simd::prelude::*;

use super::bits::{Bits, Cells, Vector, load_all};

/// The shapes, in the order in which they are tried: level, upright, the turns, and a terminal's four sides.
pub(super) const SHAPES: usize = 10;
pub(super) const TERMINAL_EAST: usize = 6;

/// The most bits in a colour's number.
pub(super) const INKS: usize = 8;

/// What never changes.
#[derive(Clone, Copy, Default)]
pub(super) struct Ground {
    /// Neither a hole nor a bridge has a shape. All that lies off the board is a hole.
    pub holes: Bits,
    pub bridges: Bits,
    pub terminals: Bits,
    /// The open sides to the east and to the south.
    pub links: [Bits; 2],
    /// Where a turn is part of a cycle of four, and so under the corner rule.
    pub corners: [Bits; 4],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Band {
    pub shapes: [Bits; SHAPES],
    /// The cells with two shapes or more.
    pub open: Bits,
    /// The edges to the east and to the south that are known to be used.
    pub used: [Bits; 2],
    /// The number of a cell's colour, counting from 1, in binary. It is 0 unless a coloured path has ended there.
    pub inks: [Bits; INKS],
}

/// What the shapes of a cell allow its neighbours.
struct Faces<S: Simd> {
    /// Whether it can cross each side, and can leave it uncrossed.
    goes: [Vector<S>; 4],
    avoids: [Vector<S>; 4],
    /// Whether it can lie inside each turn, and whether it must make that turn under the corner rule.
    admits: [Vector<S>; 4],
    turns: [Vector<S>; 4],
    open: Vector<S>,
    /// The cells that have no shape left.
    empty: Vector<S>,
}

impl<S: Simd> Faces<S> {
    #[inline(always)]
    fn of(simd: S, shapes: &[Vector<S>; SHAPES], ground: &Ground) -> Self {
        let (holes, bridges) = (ground.holes.load(simd), ground.bridges.load(simd));
        let (mut any, mut open) = (holes | bridges, Vector::splat(simd, 0));
        for &shape in shapes {
            open |= any & shape;
            any |= shape;
        }
        let [ew, ns, se, sw, ne, nw, e, s, w, n] = *shapes;
        let (level, upright) = (ew | e | w | holes, ns | s | n | holes);
        let [east, south, west, north] = [se | ne | e, se | sw | s, sw | nw | w, ne | nw | n];
        let (ew, ns) = (ew | bridges, ns | bridges);
        let mut turns = load_all(simd, &ground.corners);
        for turn in 0..4 {
            turns[turn] &= shapes[2 + turn] & !open;
        }
        Self {
            goes: [ew | east, ns | south, ew | west, ns | north],
            avoids: [upright | west, level | north, upright | east, level | south],
            admits: [se | s | e, sw | s | w, ne | n | e, nw | n | w],
            turns,
            open,
            empty: !any,
        }
    }
}

/// What a band's neighbours must be told.
pub(super) struct Revision {
    pub changed: Bits,
    /// The edges to the east and to the south that have become used.
    pub new_edges: [Bits; 2],
}

/// A band between its two neighbours.
pub(super) struct Strip<'a> {
    pub bands: &'a mut [Band; 3],
    pub grounds: &'a [Ground; 3],
    pub width: u32,
}

impl Strip<'_> {
    /// Takes out shapes until each is borne out by the cells beside it and the cell inside its turn. None on a conflict.
    #[inline(always)]
    pub fn revise<S: Simd>(self, simd: S, passes: &mut u64) -> Option<Revision> {
        let ([before, band, after], ground, width) = (self.bands, &self.grounds[1], self.width);
        let before = Faces::of(simd, &load_all(simd, &before.shapes), &self.grounds[0]);
        let after = Faces::of(simd, &load_all(simd, &after.shapes), &self.grounds[2]);
        let (mut shapes, mut changed) = (load_all(simd, &band.shapes), Vector::splat(simd, 0));
        let own = loop {
            *passes += 1;
            let own = Faces::of(simd, &shapes, ground);
            if own.empty.any() {
                return None;
            }
            // For each side, what the cell across it shows towards this one.
            macro_rules! beside {
                ($face:ident) => {
                    [
                        own.$face[2].later(after.$face[2], 1),
                        own.$face[3].later(after.$face[3], width),
                        own.$face[0].earlier(before.$face[0], 1),
                        own.$face[1].earlier(before.$face[1], width),
                    ]
                };
            }
            // The cell inside a turn has no edge towards the turn's arms.
            let in_se = own.turns[0].earlier(before.turns[0], width + 1);
            let in_sw = own.turns[1].earlier(before.turns[1], width - 1);
            let in_ne = own.turns[2].later(after.turns[2], width - 1);
            let in_nw = own.turns[3].later(after.turns[3], width + 1);
            let ([east, south, west, north], [no_east, no_south, no_west, no_north]) =
                (beside!(goes), beside!(avoids));
            let (east, west) = (east & !(in_sw | in_nw), west & !(in_se | in_ne));
            let (south, north) = (south & !(in_ne | in_nw), north & !(in_se | in_sw));
            let (level, upright) = (no_north & no_south, no_east & no_west);
            let (e, w) = (east & no_west, west & no_east);
            let (s, n) = (south & no_north, north & no_south);
            let corners = load_all(simd, &ground.corners);
            let allowed = [
                east & west & level,
                north & south & upright,
                s & e & (own.admits[0].later(after.admits[0], width + 1) | !corners[0]),
                s & w & (own.admits[1].later(after.admits[1], width - 1) | !corners[1]),
                n & e & (own.admits[2].earlier(before.admits[2], width - 1) | !corners[2]),
                n & w & (own.admits[3].earlier(before.admits[3], width + 1) | !corners[3]),
                e & level,
                s & upright,
                w & level,
                n & upright,
            ];
            let mut lost = Vector::splat(simd, 0);
            for shape in 0..SHAPES {
                lost |= shapes[shape] & !allowed[shape];
                shapes[shape] &= allowed[shape];
            }
            if !lost.any() {
                break own;
            }
            changed |= lost;
        };
        for (kept, shape) in band.shapes.iter_mut().zip(shapes) {
            *kept = shape.bits();
        }
        let [east, south] = load_all(simd, &band.used);
        let (now_east, now_south) = (!own.avoids[0], !own.avoids[1]);
        (band.open, band.used) = (own.open.bits(), [now_east.bits(), now_south.bits()]);
        Some(Revision {
            changed: changed.bits(),
            new_edges: [(now_east & !east).bits(), (now_south & !south).bits()],
        })
    }

    /// Takes out each shape that would bring two colours together, and gives the cells that lost any.
    /// With `never_touches_itself`, like colours that touch are joined.
    #[inline(always)]
    pub fn part_colors<S: Simd>(self, simd: S, inks: usize, never_touches_itself: bool) -> Bits {
        let ([before, band, after], width) = (self.bands, self.width);
        // The four neighbours, and then the cell itself. Each shape links two of them.
        const LINKED: [[usize; 2]; SHAPES] = [
            [0, 2],
            [1, 3],
            [1, 0],
            [1, 2],
            [3, 0],
            [3, 2],
            [4, 0],
            [4, 1],
            [4, 2],
            [4, 3],
        ];
        let none = Vector::splat(simd, 0);
        let (mut colored, mut clash) = ([none; 5], [none; SHAPES]);
        for ink in 0..inks.min(INKS) {
            let (own, before, after) = (
                band.inks[ink].load(simd),
                before.inks[ink].load(simd),
                after.inks[ink].load(simd),
            );
            let around = [
                own.later(after, 1),
                own.later(after, width),
                own.earlier(before, 1),
                own.earlier(before, width),
                own,
            ];
            for cell in 0..5 {
                colored[cell] |= around[cell];
            }
            for shape in 0..SHAPES {
                clash[shape] |= around[LINKED[shape][0]] ^ around[LINKED[shape][1]];
            }
        }
        let mut alike = load_all(simd, &self.grounds[1].links);
        for side in 0..2 {
            let touch = colored[4] & !clash[TERMINAL_EAST + side];
            alike[side] &= if never_touches_itself { touch } else { none };
        }
        for shape in 0..SHAPES {
            clash[shape] &= colored[LINKED[shape][0]] & colored[LINKED[shape][1]];
        }
        let mut changed = none;
        for shape in 0..SHAPES {
            let mut barred = clash[shape];
            for side in 0..4 {
                if LINKED[shape].contains(&side) {
                    barred |= clash[TERMINAL_EAST + side];
                } else if side < 2 {
                    barred |= alike[side];
                }
            }
            let shapes = band.shapes[shape].load(simd);
            changed |= shapes & barred;
            band.shapes[shape] = (shapes & !barred).bits();
        }
        changed.bits()
    }
}
