//! The boards that are one step simpler than a given one, for shrinking a board that shows a mistake.

use itertools::{Itertools, chain};

use super::{Board, BoardBuilder, Cell, Tiling};

impl Board {
    /// Each board with one line, colour or feature fewer.
    pub(crate) fn simpler_boards(&self) -> Vec<Self> {
        let built = simplifications(&self.into())
            .filter_map(|simpler| simpler.build().ok())
            .collect_vec();
        built
            .into_iter()
            .filter(|simpler| simpler != self)
            .collect()
    }
}

fn simplifications(whole: &BoardBuilder) -> impl Iterator<Item = BoardBuilder> {
    fn each_without<T>(
        whole: &BoardBuilder,
        list: fn(&mut BoardBuilder) -> &mut Vec<T>,
    ) -> impl Iterator<Item = BoardBuilder> {
        (0..list(&mut whole.clone()).len()).map(move |index| {
            let mut simpler = whole.clone();
            list(&mut simpler).remove(index);
            simpler
        })
    }
    // Merging a line into the one before moves its endpoints there, where they may collide.
    let merge = |at: u32, gone: u32| at - u32::from(at >= gone);
    let rows = (1..whole.height).map(move |gone| {
        whole.moved(whole.width, whole.height - 1, |cell| Cell {
            row: merge(cell.row, gone),
            ..cell
        })
    });
    let columns = (1..whole.width).map(move |gone| {
        whole.moved(whole.width - 1, whole.height, |cell| Cell {
            column: merge(cell.column, gone),
            ..cell
        })
    });
    let merged =
        chain(rows, columns).update(|simpler| simpler.walls.retain(|[one, other]| one != other));
    chain!(
        each_without(whole, |builder| &mut builder.pairs),
        merged,
        each_without(whole, |builder| &mut builder.bridges),
        each_without(whole, |builder| &mut builder.holes),
        each_without(whole, |builder| &mut builder.walls),
        each_without(whole, |builder| &mut builder.warps),
        [BoardBuilder {
            tiling: Tiling::Square,
            ..whole.clone()
        }],
    )
}
