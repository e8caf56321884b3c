//! Drawing lines by dragging, as in the game.
//!
//! A line starts at an endpoint, or is a loose piece that touches none. No two lines share a cell or a lane.
//! A drag keeps only the finger's own trail, and lays it afresh over the lines from when it began.

use flowsat::puzzle::{Edges, FaultKind, Tile};
use flowsat::{Board, Cell, Rules, Solution};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::sketch::{Line, Sketch, color_at, color_of, edges, is_whole};
use crate::trouble::Trouble;

/// Browsers have this stored, so its fields keep their names and meanings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drawn {
    pub lines: Vec<Line>,
    #[serde(default)]
    pub crosses: Vec<[Cell; 2]>,
}

#[derive(Debug, Serialize)]
pub struct Hand {
    /// From `grab`, what lies under the trail. From `drag`, the two together.
    drawn: Drawn,
    trail: Line,
}

#[derive(Serialize)]
pub struct Standing {
    joined: usize,
    pairs: usize,
    filled: usize,
    places: usize,
    is_solved: bool,
    /// What is still wrong once all pairs are joined.
    fault: Option<String>,
    /// Those that no full cell makes needless.
    crosses: Vec<[Cell; 2]>,
}

fn is_among(list: &[[Cell; 2]], [one, other]: [Cell; 2]) -> bool {
    list.contains(&[one, other]) || list.contains(&[other, one])
}

impl Drawn {
    pub fn edges(&self) -> Edges {
        Edges {
            on: self.lines.iter().flat_map(|line| edges(line)).collect(),
            off: self.crosses.clone(),
        }
    }

    /// With the edges of `added`, and without those of `removed`.
    pub fn amended(&self, board: &Board, added: &Edges, removed: &Edges) -> Self {
        let (Edges { on, off }, mut sketch) = (self.edges(), Sketch::new(board));
        for &edge in on
            .iter()
            .chain(&added.on)
            .filter(|&&edge| !is_among(&removed.on, edge))
        {
            sketch.add(edge);
        }
        let kept = off
            .iter()
            .filter(|&&edge| !is_among(&removed.off, edge) && !is_among(&added.off, edge));
        self.traced(&sketch, &[], kept.chain(&added.off))
    }

    /// Lines keep their direction where they can. A line takes the place of a cross.
    fn traced<'a>(
        &self,
        sketch: &Sketch,
        trail: &[Cell],
        crosses: impl Iterator<Item = &'a [Cell; 2]>,
    ) -> Self {
        let starts = trail
            .first()
            .into_iter()
            .chain(self.lines.iter().filter_map(|line| line.first()));
        Self {
            lines: sketch.lines(starts.copied()),
            crosses: crosses
                .copied()
                .filter(|&edge| sketch.could_cross(edge))
                .collect(),
        }
    }

    /// With `trail` on top, and whether that cuts a line from an endpoint.
    fn under(&self, board: &Board, trail: &[Cell]) -> (Self, bool) {
        let (mut sketch, mut has_cut) = (Sketch::new(board), false);
        edges(trail).for_each(|edge| _ = sketch.add(edge));
        for line in &self.lines {
            if color_of(board, line).is_some() {
                has_cut |= !edges(line).all(|edge| sketch.add(edge));
            } else {
                edges(line).for_each(|edge| _ = sketch.add(edge));
            }
        }
        (self.traced(&sketch, trail, self.crosses.iter()), has_cut)
    }

    pub fn standing(&self, board: &Board, rules: Rules) -> Result<Standing, Trouble> {
        let mut paths = vec![Vec::new(); board.colors().len()];
        for line in &self.lines {
            if !edges(line).all(|[from, to]| board.neighbors(from).contains(&to)) {
                return Err(Trouble::refused("a line does not fit the board"));
            } else if let Some(color) = color_of(board, line).filter(|_| is_whole(board, line)) {
                paths[color.index()] = line.clone();
            }
        }
        let joined = paths.iter().filter(|path| !path.is_empty()).count();
        let pairs = paths.len();
        let faults = if joined == pairs {
            board.check(rules, &Solution::from_paths(paths))
        } else {
            Vec::new()
        };
        let room = |cell| match board.tile(cell) {
            Tile::Hole => 0,
            Tile::Bridge => 2,
            _ => 1,
        };
        let fault = faults.first().map(|fault| match fault.kind {
            FaultKind::UncoveredCell | FaultKind::UncoveredLane => {
                "the board is not yet filled".to_owned()
            }
            _ => fault.to_string(),
        });
        Ok(Standing {
            joined,
            pairs,
            filled: self.lines.iter().map(Vec::len).sum(),
            places: board.cells().map(room).sum(),
            is_solved: joined == pairs && fault.is_none(),
            fault,
            crosses: self.edges().marks(board, &[]).ruled_out,
        })
    }

    /// Takes up the line at `cell`. An endpoint starts its line afresh, and an empty cell starts a loose piece.
    pub fn grab(mut self, board: &Board, cell: Cell) -> Option<Hand> {
        // Of two lines on a bridge, the one that ends there.
        let holders = self.lines.iter().positions(|line| line.contains(&cell));
        let index = holders.max_by_key(|&index| self.lines[index].last() == Some(&cell));
        let trail = match (
            index.map(|index| self.lines.remove(index)),
            board.tile(cell),
        ) {
            (None, Tile::Hole | Tile::Bridge) => return None,
            (None, _) | (_, Tile::Endpoint(_)) => vec![cell],
            (Some(mut line), _) => {
                if line[0] == cell {
                    line.reverse();
                }
                let at = line.iter().position(|&other| other == cell)?;
                self.lines.extend(
                    color_of(board, &line)
                        .is_none()
                        .then(|| line[at..].to_vec()),
                );
                line[..=at].to_vec()
            }
        };
        Some(Hand { drawn: self, trail })
    }

    /// Leads `trail` to `to` if it can go there. What it has cut grows back as it retreats.
    pub fn drag(&self, board: &Board, mut trail: Line, to: Cell) -> Hand {
        let is_retreat = board.tile(to) != Tile::Bridge || trail.iter().rev().take(2).contains(&to);
        if let Some(index) = trail
            .iter()
            .position(|&cell| cell == to)
            .filter(|_| is_retreat)
        {
            trail.truncate(index + 1);
        } else if let Some(longer) = self
            .extended(board, &trail, to)
            .or_else(|| self.round_a_corner(board, &trail, to))
        {
            trail = longer;
        }
        Hand {
            drawn: self.under(board, &trail).0,
            trail,
        }
    }

    /// A quick finger skips a cell. It is filled in if it is free.
    fn round_a_corner(&self, board: &Board, trail: &[Cell], to: Cell) -> Option<Line> {
        let mut free = board
            .neighbors(*trail.last()?)
            .filter(|cell| !self.lines.iter().any(|line| line.contains(cell)));
        free.find_map(|between| self.extended(board, &self.extended(board, trail, between)?, to))
    }

    fn extended(&self, board: &Board, trail: &[Cell], to: Cell) -> Option<Line> {
        let (&tip, color) = (trail.last()?, color_of(board, trail));
        let can_leave = match (board.tile(tip), trail) {
            (Tile::Bridge, [.., before, _]) => (before.row == tip.row) == (to.row == tip.row),
            (Tile::Endpoint(_), [_, _, ..]) => false,
            _ => true,
        };
        let is_free = !trail.contains(&to)
            && color_at(board, to)
                .zip(color)
                .is_none_or(|(one, other)| one == other);
        (can_leave && is_free && board.neighbors(tip).contains(&to)).then_some(())?;
        let longer = [trail, &[to]].concat();
        let is_joined = |drawn: &Self| {
            drawn
                .lines
                .iter()
                .any(|line| line[0] == trail[0] && is_whole(board, line))
        };
        let (after, has_cut) = self.under(board, &longer);
        // A stray swipe harms no line, and a finger that runs on does not undo a pair.
        let does_harm = match color {
            None => has_cut,
            Some(_) => !is_joined(&after) && is_joined(&self.under(board, trail).0),
        };
        (!does_harm).then_some(longer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes up the first cell of `gesture`, and drags through the rest.
    fn after(board: &str, lines: &[&str], gesture: &str) -> Vec<String> {
        let line = |cells: &str| -> Line {
            let cell = |cell: &str| {
                cell.parse()
                    .map(|both: u32| Cell::new(both / 10, both % 10))
                    .unwrap()
            };
            cells.split(' ').map(cell).collect()
        };
        let (board, gesture) = (board.parse().unwrap(), line(gesture));
        let drawn = Drawn {
            lines: lines.iter().map(|cells| line(cells)).collect(),
            crosses: Vec::new(),
        };
        let Hand { drawn, trail } = drawn.grab(&board, gesture[0]).unwrap();
        let first = drawn.drag(&board, trail, gesture[0]);
        let hand = gesture[1..]
            .iter()
            .fold(first, |hand, &to| drawn.drag(&board, hand.trail, to));
        let text = |line: &Line| {
            line.iter()
                .map(|cell| format!("{}{}", cell.row, cell.column))
                .join(" ")
        };
        hand.drawn.lines.iter().map(text).collect()
    }

    #[test]
    fn a_line_cuts_another_which_grows_back_when_it_retreats() {
        let (board, a) = (".B.\nA.A\n.B.", "10 11 12");
        assert_eq!(after(board, &[a], "01 11"), ["01 11"]);
        assert_eq!(after(board, &[a], "01 11 01 00"), ["01 00", a]);
        assert_eq!(after(board, &[], "01 00 10"), ["01 00"]);
    }

    #[test]
    fn lines_cross_on_a_bridge_and_do_not_turn_there() {
        let (board, a) = (".B.\nA#A\n.B.", "10 11 12");
        assert_eq!(after(board, &[a], "01 11 21"), ["01 11 21", a]);
        assert_eq!(after("A...\n.#..\n...A", &[], "00 01 11 10"), ["00 01 11"]);
    }

    #[test]
    fn the_two_ends_of_a_colour_join_and_a_whole_line_stops() {
        assert_eq!(
            after("A...A.", &["04 03 02"], "00 01 02 05"),
            ["00 01 02 03 04"]
        );
        assert_eq!(
            after("A..A\n....", &["03 02"], "00 01 02 12"),
            ["00 01 02 03"]
        );
        assert_eq!(
            after("4 1\nwarps: rows 0\nA.A.", &[], "00 03 02"),
            ["00 03 02"]
        );
        assert_eq!(after("A.\n.A", &[], "00 11"), ["00 01 11"]);
    }

    #[test]
    fn a_loose_piece_is_drawn_joined_followed_and_rubbed_out() {
        let (board, piece) = ("A....A\nB....B", "02 03 04");
        assert_eq!(after(board, &[], piece), [piece]);
        assert_eq!(after(board, &[piece], "00 01 02"), ["00 01 02 03 04"]);
        assert_eq!(after(board, &[piece], "00 01 02 03"), ["00 01 02 03 04"]);
        assert_eq!(after(board, &[piece], "02 01 00"), ["00 01 02 03 04"]);
        assert_eq!(after(board, &[piece], "03"), [piece]);
        assert!(after(board, &[piece], "02 03 04").is_empty());
        assert_eq!(after(board, &["10 11 12 13"], "02 12"), ["10 11 12 13"]);
    }
}
