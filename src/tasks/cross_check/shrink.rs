//! Makes a board smaller for as long as it keeps showing a mistake.

use itertools::{Itertools, chain};

use crate::puzzle::{Blueprint, Board, Cell, Tiling};

/// A board on which `fails` holds, and from which no line, colour or feature can be taken.
pub(crate) fn shrink(mut board: Board, fails: impl Fn(&Board) -> bool) -> Board {
    loop {
        let blueprint = Blueprint::of(&board);
        let mut smaller = simplifications(&blueprint).filter_map(|simpler| simpler.build().ok());
        match smaller.find(|candidate| *candidate != board && fails(candidate)) {
            Some(candidate) => board = candidate,
            None => return board,
        }
    }
}

fn simplifications(whole: &Blueprint) -> impl Iterator<Item = Blueprint> {
    fn each_without<T>(whole: &Blueprint, list: fn(&mut Blueprint) -> &mut Vec<T>) -> impl Iterator<Item = Blueprint> {
        (0..list(&mut whole.clone()).len()).map(move |index| {
            let mut simpler = whole.clone();
            list(&mut simpler).remove(index);
            simpler
        })
    }
    // Merging a line into the one before moves its endpoints there, where they may collide.
    let merge = |at: u32, gone: u32| at - u32::from(at >= gone);
    let rows = (1..whole.height).map(move |gone| {
        whole.moved(whole.width, whole.height - 1, |cell| Cell { row: merge(cell.row, gone), ..cell })
    });
    let columns = (1..whole.width).map(move |gone| {
        whole.moved(whole.width - 1, whole.height, |cell| Cell { column: merge(cell.column, gone), ..cell })
    });
    let merged = chain(rows, columns).update(|simpler| simpler.walls.retain(|[one, other]| one != other));
    chain!(
        each_without(whole, |blueprint| &mut blueprint.pairs),
        merged,
        each_without(whole, |blueprint| &mut blueprint.bridges),
        each_without(whole, |blueprint| &mut blueprint.holes),
        each_without(whole, |blueprint| &mut blueprint.walls),
        each_without(whole, |blueprint| &mut blueprint.warps),
        [Blueprint { tiling: Tiling::Square, ..whole.clone() }],
    )
}
