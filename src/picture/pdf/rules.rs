//! A section's rules, in words and in small pictures. They name only what its boards have.

use crate::puzzle::{Board, BoardBuilder, BuildError, Cell, Rules, Solution, Tile, Warp};

use super::Clues;
use crate::picture::scene::inner_holes;

/// A small solved board, and the lines of words beside it.
pub(super) struct Example {
    pub board: Board,
    pub solution: Solution,
    pub words: Vec<&'static str>,
}

pub(super) fn in_words(rules: Rules, clues: Clues, boards: &[&Board]) -> String {
    let has_bridges = boards.iter().any(|board| board.has(Tile::Bridge));
    [
        match clues {
            Clues::Numbers => "Join each pair of equal numbers with a path.",
            Clues::Discs => "Join each pair of matching discs with a path.",
        },
        if has_bridges {
            " Paths cross only at bridges."
        } else {
            " Paths may not cross or share a cell."
        },
        match (
            rules.requires_cover(),
            boards.iter().any(|board| !inner_holes(board).is_empty()),
        ) {
            (true, false) => " Fill every cell.",
            (true, true) => " Fill every cell but the black ones.",
            (false, false) => " Cells may stay empty.",
            (false, true) => " Cells may stay empty, and black ones must.",
        },
        if rules.forbids_zigzags() {
            " No path runs beside itself."
        } else {
            ""
        },
    ]
    .concat()
}

pub(super) fn examples(rules: Rules, boards: &[&Board]) -> Result<Vec<Example>, BuildError> {
    let any = |has: fn(&Board) -> bool| boards.iter().any(|board| has(board));
    let mut examples = Vec::new();
    if any(|board| board.has(Tile::Bridge)) {
        let builder = BoardBuilder::new(3, 3).bridge(Cell::new(1, 1));
        let mut words = vec![
            "At a bridge, one path",
            "may go straight over and",
            "another straight under.",
        ];
        if rules.requires_cover() {
            words[1] = "goes straight over and";
        }
        examples.push(Example::new(
            builder,
            &[&[[1, 0], [1, 1], [1, 2]], &[[0, 1], [1, 1], [2, 1]]],
            words,
        )?);
    }
    if any(|board| board.walls().next().is_some()) {
        let builder = BoardBuilder::new(2, 2).wall(Cell::new(0, 0), Cell::new(0, 1));
        let words = vec!["A heavy line is a wall.", "No path crosses it."];
        examples.push(Example::new(
            builder,
            &[&[[0, 0], [1, 0], [1, 1], [0, 1]]],
            words,
        )?);
    }
    if any(Board::has_warps) {
        let builder = BoardBuilder::new(3, 2).warp(Warp::Row(0));
        let words = vec![
            "A path that leaves at",
            "an arrow comes back",
            "at the opposite arrow.",
        ];
        examples.push(Example::new(
            builder,
            &[&[[1, 0], [0, 0], [0, 2], [1, 2]]],
            words,
        )?);
    }
    if rules.forbids_zigzags() {
        let words = vec!["Wrong: this path", "runs beside itself."];
        examples.push(Example::new(
            BoardBuilder::new(3, 2),
            &[&[[0, 0], [0, 1], [0, 2], [1, 2], [1, 1]]],
            words,
        )?);
    }
    Ok(examples)
}

impl Example {
    fn new(
        builder: BoardBuilder,
        paths: &[&[[u32; 2]]],
        words: Vec<&'static str>,
    ) -> Result<Self, BuildError> {
        let paths: Vec<Vec<Cell>> = paths
            .iter()
            .map(|path| path.iter().map(|&cell| cell.into()).collect())
            .collect();
        let pairs = paths.iter().zip('A'..);
        let builder = pairs.fold(builder, |builder, (path, label)| {
            builder.pair(label, path[0], path[path.len() - 1])
        });
        Ok(Self {
            board: builder.build()?,
            solution: Solution::from_paths(paths),
            words,
        })
    }
}
