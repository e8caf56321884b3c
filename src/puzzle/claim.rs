//! One answer as it was given, right or wrong.

use itertools::Itertools;

use super::{Board, Cell, Color, Fault, FaultKind, Solution, Tile};

#[derive(Clone, Debug)]
pub(crate) enum Claim {
    Paths {
        /// What leads from the endpoints.
        pieces: Vec<PartialPath>,
        /// Whatever else was drawn.
        faults: Vec<Fault>,
        /// Whole paths that leave no mark in this format, and so may or may not be meant.
        unseen: Vec<PartialPath>,
    },
    Colors(Coloring),
    /// It shows the board, but with this change to an endpoint, a bridge or a hole.
    Altered(Fault),
    Unreadable(String),
}

impl Claim {
    pub fn of_pieces((pieces, faults): (Vec<PartialPath>, Vec<Fault>)) -> Self {
        Self::Paths {
            pieces,
            faults,
            unseen: Vec::new(),
        }
    }

    /// What a drawing claims in which these fixed cells are not as `board` has them, if there are any.
    pub fn of_changes(board: &Board, changed: &[Cell]) -> Option<Self> {
        let ends = changed
            .iter()
            .filter(|&&cell| matches!(board.tile(cell), Tile::Endpoint(_)));
        let &first = changed.first()?;
        let label = if let Tile::Endpoint(color) = board.tile(first) {
            Some(board.label(color))
        } else {
            None
        };
        Some(match ends.count() > board.colors().len() {
            true => {
                Self::Unreadable("most of its endpoints are not those of this board".to_owned())
            }
            false => Self::Altered(Fault::new(FaultKind::Altered, first, label)),
        })
    }

    /// Whether it is plainly about `board`, right or wrong.
    pub fn is_of(&self, board: &Board) -> bool {
        match self {
            Self::Paths { pieces, .. } => {
                2 * pieces
                    .iter()
                    .filter(|piece| piece.leaves_its_endpoint(board))
                    .count()
                    >= pieces.len()
            }
            Self::Colors(_) => true,
            Self::Altered(_) | Self::Unreadable(_) => false,
        }
    }

    /// Whether it has all the endpoints of `board`, and so is for no other.
    pub fn has_all_pairs_of(&self, board: &Board) -> bool {
        match self {
            Self::Paths { pieces, .. } => {
                pieces.len() == board.colors().len()
                    && pieces.iter().all(|piece| board.is_pair(&piece.cells))
            }
            _ => self.is_of(board),
        }
    }

    /// Whether it shows the board alone.
    pub fn is_blank(&self, board: &Board) -> bool {
        match self {
            Self::Paths { pieces, faults, .. } => pieces.is_empty() && faults.is_empty(),
            Self::Colors(coloring) => coloring.path_cells(board).next().is_none(),
            Self::Altered(_) | Self::Unreadable(_) => false,
        }
    }

    /// Whether it shows the board alone, and cannot be a solution whose paths leave no mark.
    pub fn is_surely_empty(&self, board: &Board) -> bool {
        let needs_no_cell = |color| {
            let [start, end] = board.endpoints(color);
            board
                .tiling()
                .sides()
                .any(|side| board.beyond_bridges(start, side) == Some(end))
        };
        self.is_blank(board)
            && match self {
                Self::Paths { unseen, .. } => unseen.len() < board.colors().len(),
                _ => !board.colors().all(needs_no_cell),
            }
    }
}

/// The cells of a path, or of as much of one as is drawn.
#[derive(Clone, Debug)]
pub(crate) struct PartialPath {
    pub color: Color,
    pub cells: Vec<Cell>,
}

impl Board {
    /// Whether `cells` start and end at the two endpoints of one colour.
    pub(crate) fn is_pair(&self, cells: &[Cell]) -> bool {
        matches!(*cells, [first, .., last] if first != last && matches!(self.tile(first), Tile::Endpoint(_)) && self.tile(first) == self.tile(last))
    }
}

impl PartialPath {
    fn leaves_its_endpoint(&self, board: &Board) -> bool {
        [self.cells.first(), self.cells.last()]
            .into_iter()
            .flatten()
            .any(|end| board.endpoints(self.color).contains(end))
    }
}

/// The colour of each cell. Bridges have none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Coloring(pub Vec<Option<Color>>);

impl Coloring {
    pub fn of(board: &Board, solution: &Solution) -> Self {
        let own = |cell| {
            if let Tile::Endpoint(color) = board.tile(cell) {
                Some(color)
            } else {
                None
            }
        };
        let mut colors = board.cells().map(own).collect_vec();
        for (color, path) in solution.paths() {
            path.iter()
                .filter(|&&cell| board.tile(cell) == Tile::Empty)
                .for_each(|&cell| colors[board.index(cell)] = Some(color));
        }
        Self(colors)
    }

    pub fn at(&self, board: &Board, cell: Cell) -> Option<Color> {
        self.0[board.index(cell)]
    }

    /// The coloured cells that are not endpoints.
    pub fn path_cells(&self, board: &Board) -> impl Iterator<Item = (Cell, Color)> {
        let empty = board
            .cells()
            .filter(|&cell| board.tile(cell) == Tile::Empty);
        empty.filter_map(|cell| Some((cell, self.at(board, cell)?)))
    }

    /// Each colour's cells in no useful order, which is enough to draw the grid.
    pub fn as_paths(&self, board: &Board) -> Solution {
        let mut paths = vec![Vec::new(); board.colors().len()];
        self.path_cells(board)
            .for_each(|(cell, color)| paths[color.index()].push(cell));
        Solution::from_paths(paths)
    }

    /// The endpoints, and the cells of the colours that `keep` accepts.
    pub fn restricted(&self, board: &Board, keep: impl Fn(Color) -> bool) -> Self {
        let kept = |(cell, shown): (Cell, &Option<Color>)| {
            shown.filter(|&color| keep(color) || board.tile(cell) != Tile::Empty)
        };
        Self(board.cells().zip(&self.0).map(kept).collect())
    }
}

/// For each colour, its first partial path: the whole path, if the answer is right.
pub(crate) fn whole_paths<'a>(
    board: &Board,
    pieces: impl IntoIterator<Item = &'a PartialPath>,
) -> Solution {
    let mut paths = vec![Vec::new(); board.colors().len()];
    for piece in pieces {
        if paths[piece.color.index()].is_empty() {
            paths[piece.color.index()].clone_from(&piece.cells);
        }
    }
    Solution::from_paths(paths)
}
