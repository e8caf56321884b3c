//! What a board has in common with its images.

use std::fmt;

use itertools::Itertools;
use siphasher::sip128::SipHasher24;

use super::{Board, Cell, Tile, Tiling};

/// The same for boards that differ only by turning, mirroring, renaming colours or a margin of holes, whatever
/// their rules. It displays as 32 hexadecimal digits, which are evenly spread and the same in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u128);

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

/// A position along two axes that are one turn apart.
type Point = [i32; 2];

impl Tiling {
    fn point(self, cell: Cell) -> Point {
        let (row, column) = (cell.row as i32, cell.column as i32);
        match self {
            Self::Square => [column, row],
            Self::Hex => [column, row - (column + 1) / 2],
        }
    }

    fn image(self, [x, y]: Point, turns: u8, is_mirrored: bool) -> Point {
        let start = if is_mirrored { [y, x] } else { [x, y] };
        (0..turns).fold(start, |[x, y], _| match self {
            Self::Square => [-y, x],
            Self::Hex => [-y, x + y],
        })
    }
}

impl Board {
    /// By which to find repeats, or to split a data set so that no puzzle is on both sides.
    ///
    /// ```
    /// use flowsat::Board;
    ///
    /// let key = |text: &str| text.parse::<Board>().map(|board| board.key());
    /// assert_eq!(key("A.A\nBB.")?, key("1.\n.2\n12")?);
    /// assert_ne!(key("A.A\nBB.")?, key("A.A\nB.B")?);
    /// # Ok::<(), flowsat::ReadError>(())
    /// ```
    pub fn key(&self) -> Key {
        let tiling = self.tiling;
        let spot = |cell| {
            let open = tiling.sides().filter(|&side| self.is_open(cell, side));
            (
                tiling.point(cell),
                self.tile(cell),
                open.map(|side| side.bit()).sum(),
            )
        };
        let spots = self
            .cells()
            .map(spot)
            .filter(|spot| spot.1 != Tile::Hole)
            .collect_vec();
        let images = (0..tiling.side_count()).cartesian_product([false, true]);
        let hashes = images.map(|(turns, is_mirrored)| {
            let description =
                self.describe(&spots, |point| tiling.image(point, turns, is_mirrored));
            SipHasher24::new().hash(&description).as_u128()
        });
        // The least of several is not evenly spread, and its hash is.
        let least = hashes.min().unwrap_or_default();
        Key(SipHasher24::new().hash(&least.to_le_bytes()).as_u128())
    }

    /// Each cell of an image, in order: its position, its tile, and its open sides, which show walls and warps.
    fn describe(&self, spots: &[(Point, Tile, u8)], image: impl Fn(Point) -> Point) -> Vec<u8> {
        let tiling = self.tiling;
        let directions = tiling.sides().map(|side| {
            let (down, right) = tiling.offset(2, side);
            let [x, y] = tiling.point(Cell::new(
                1u32.wrapping_add_signed(down),
                2u32.wrapping_add_signed(right),
            ));
            let [from_x, from_y] = tiling.point(Cell::new(1, 2));
            [x - from_x, y - from_y]
        });
        let directions = directions.collect_vec();
        let turned = |&direction: &Point| {
            directions
                .iter()
                .position(|&other| other == image(direction))
        };
        let turned = directions.iter().filter_map(turned).collect_vec();
        let [across, down] = [[1, 0], [0, 1]].map(image);
        let moved = |[x, y]: Point| [0, 1].map(|axis| x * across[axis] + y * down[axis]);
        let mut cells = spots
            .iter()
            .map(|&(point, tile, open)| (moved(point), tile, open))
            .collect_vec();
        cells.sort_unstable_by_key(|&([x, y], ..)| (i64::from(x) << 32) + i64::from(y));
        let (origin, mut names, mut named) = (cells[0].0, vec![0; self.pairs.len()], 1);
        let mut bytes = Vec::with_capacity(1 + 13 * cells.len());
        bytes.push(tiling.side_count());
        for (point, tile, open) in cells {
            let tile = match tile {
                Tile::Endpoint(color) if names[color.index()] > 0 => names[color.index()],
                Tile::Endpoint(color) => {
                    named += 1;
                    names[color.index()] = named;
                    named
                }
                tile => i32::from(tile == Tile::Bridge),
            };
            for number in [point[0] - origin[0], point[1] - origin[1], tile] {
                bytes.extend(number.to_le_bytes());
            }
            bytes.push(
                turned
                    .iter()
                    .enumerate()
                    .map(|(side, to)| (open >> side & 1) << to)
                    .sum(),
            );
        }
        bytes
    }
}
