//! A board that is played one move at a time.

use itertools::{Itertools, chain};

use super::{Axis, Board, Cell, Color, Play, Rules, Side, Solution, Tile};

/// Lines that grow from the endpoints, by moves that break no rule at once.
///
/// A move takes the tip of a line across one side of its cell, and straight over any bridges there.
/// Sides count clockwise from 0, and north is the last.
///
/// ```
/// use flowsat::puzzle::Game;
/// use flowsat::{Cell, Rules};
///
/// let mut game = Game::new("A.A".parse()?, Rules::FLOW_FREE);
/// assert!(game.moves().eq([(Cell::new(0, 0), 0), (Cell::new(0, 2), 2)]));
/// assert!(game.advance(Cell::new(0, 0), 0) && game.advance(Cell::new(0, 2), 2) && game.is_won());
/// # Ok::<(), flowsat::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    board: Board,
    rules: Rules,
    /// For each colour, the line from each endpoint. Once they meet, the first is the whole path and the second is empty.
    lines: Vec<[Vec<Cell>; 2]>,
    owners: Vec<[Option<Color>; 2]>,
}

impl Game {
    /// With nothing drawn.
    pub fn new(board: Board, rules: Rules) -> Self {
        let own = |tile: &Tile| match *tile {
            Tile::Endpoint(color) => [Some(color), None],
            _ => [None; 2],
        };
        Self {
            lines: board
                .colors()
                .map(|color| board.endpoints(color).map(|end| vec![end]))
                .collect(),
            owners: board.tiles.iter().map(own).collect(),
            board,
            rules,
        }
    }

    /// The colour in `cell`; on a bridge, in its horizontal and its vertical lane. Panics outside the board.
    pub fn owners(&self, cell: Cell) -> [Option<Color>; 2] {
        self.owners[self.board.index(cell)]
    }

    /// Each line's colour and cells. A path that is finished is one line.
    pub fn lines(&self) -> impl Iterator<Item = (Color, &[Cell])> {
        let both = self.board.colors().zip(&self.lines);
        let all = both.flat_map(|(color, lines)| lines.iter().map(move |line| (color, &line[..])));
        all.filter(|(_, line)| !line.is_empty())
    }

    /// The cells from which a line has yet to go on.
    pub fn tips(&self) -> impl Iterator<Item = Cell> {
        self.board
            .colors()
            .filter_map(|color| self.tips_of(color))
            .flatten()
    }

    /// Every move that can be made, as a tip and a side.
    pub fn moves(&self) -> impl Iterator<Item = (Cell, u8)> {
        let all = self
            .tips()
            .cartesian_product(0..self.board.tiling.side_count());
        all.filter(|&(tip, side)| self.steps(tip, side).is_some())
    }

    /// Makes the move if it is one of the [`moves`](Self::moves), and says whether it was.
    pub fn advance(&mut self, tip: Cell, side: u8) -> bool {
        let Some((color, steps)) = self.steps(tip, side) else {
            return false;
        };
        let [first, second] = &mut self.lines[color.index()];
        let line = if first.last() == Some(&tip) {
            &mut *first
        } else {
            &mut *second
        };
        for (cell, lane) in steps {
            self.owners[self.board.index(cell)][lane] = Some(color);
            line.push(cell);
        }
        if first.last() == second.last() {
            first.extend(second.drain(..).rev().skip(1));
        }
        true
    }

    /// Whether the lines are a solution.
    pub fn is_won(&self) -> bool {
        let paths =
            || Solution::from_paths(self.lines.iter().map(|[first, _]| first.clone()).collect());
        self.tips().next().is_none() && self.board.check(self.rules, &paths()).is_empty()
    }

    /// The lines, for [`Solver::can_complete`](crate::Solver::can_complete) or a hint.
    pub fn play(&self) -> Play {
        let drawn = self.lines().filter(|(_, line)| line.len() > 1);
        Play::from_pieces(drawn.map(|(color, line)| (color, line.to_vec())))
    }

    fn tips_of(&self, color: Color) -> Option<[Cell; 2]> {
        let [first, second] = &self.lines[color.index()];
        Some([*first.last()?, *second.last()?])
    }

    /// The colour of a move, and the cells and lanes that it enters, if it can be made.
    fn steps(&self, tip: Cell, side: u8) -> Option<(Color, Vec<(Cell, usize)>)> {
        let board = &self.board;
        (board.contains(tip) && side < board.tiling.side_count()).then_some(())?;
        let color = self.owners(tip)[0]?;
        let tips = self.tips_of(color).filter(|tips| tips.contains(&tip))?;
        let other = tips[usize::from(tips[0] == tip)];
        let lane = |(from, side, at): (Cell, Side, Cell)| {
            let is_vertical = board.tiling.axis(from.column, side) == Some(Axis::Vertical);
            (
                at,
                usize::from(is_vertical && board.tile(at) == Tile::Bridge),
            )
        };
        let steps = board
            .straight_steps(tip, Side(side))
            .map(lane)
            .collect_vec();
        let (&(end, _), lanes) = steps.split_last()?;
        let is_free = |&(cell, lane): &(Cell, usize)| {
            self.owners(cell)[lane].is_none() && !self.owners(cell).contains(&Some(color))
        };
        let can_land =
            end == other || (board.tile(end) == Tile::Empty && self.owners(end)[0].is_none());
        // A line may come beside its other tip, and must then join it.
        let is_own =
            |cell: &Cell| board.tile(*cell) != Tile::Bridge && self.owners(*cell)[0] == Some(color);
        let passed = board
            .neighbors(tip)
            .filter(|&next| next == other && !(end == other && lanes.is_empty()));
        let touched = board
            .neighbors(end)
            .filter(|&next| end != other && next != other && !(next == tip && lanes.is_empty()));
        let is_a_zigzag =
            self.rules.forbids_zigzags() && chain(passed, touched).any(|cell| is_own(&cell));
        (can_land && lanes.iter().all(is_free) && !is_a_zigzag).then_some((color, steps))
    }
}
