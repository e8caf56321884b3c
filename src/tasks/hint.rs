//! Reveals one path, on an empty board or on one that is partly played.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::verify::{Claim, Piece};
use super::{Run, SolveError};
use crate::engine::{Goal, Halt};
use crate::puzzle::{Cell, Color, Fault, FaultKind, Graph, Problem, Rules, Solution, Tile, check_paths};

pub(crate) enum Hint {
    /// The longest piece played of each colour, and one more whole path unless all are finished.
    Reveal {
        shown: Solution,
        revealed: Option<Color>,
    },
    /// No solution has all that was played. One does without these colours, and none can be spared.
    TakeBack(Vec<Color>),
    /// What was played breaks a rule already.
    Illegal(Vec<Fault>),
    /// A grid does not show which way an unfinished path goes from this cell.
    Ambiguous(Cell),
    Unsolvable,
}

impl Run<'_> {
    /// Turns each piece to start at an endpoint, and finds the rules that they break already.
    fn faults_in_play(&self, pieces: &mut [Piece]) -> Vec<Fault> {
        let mut faults = Vec::new();
        for piece in &mut *pieces {
            let ends = self.board.endpoints(piece.color);
            if !ends.contains(&piece.cells[0]) {
                piece.cells.reverse();
            }
            let is_adrift = !ends.contains(&piece.cells[0]);
            faults.extend(
                is_adrift.then(|| Fault::new(FaultKind::Stray, piece.cells[0], Some(self.board.label(piece.color)))),
            );
        }
        // Two pieces of one colour may well touch, since they have yet to be joined.
        let broken =
            check_paths(self.board, Rules::NUMBERLINK, pieces.iter().map(|piece| (piece.color, &piece.cells[..])));
        faults.extend(broken.into_iter().filter(|fault| fault.kind != FaultKind::NotJoined));
        faults
    }

    pub fn hint(&mut self, played: Option<&Claim>, wanted: Option<Color>) -> Result<Hint, SolveError> {
        let (mut pieces, mut faults) = match played {
            Some(Claim::Pieces(pieces, faults)) => (pieces.clone(), faults.clone()),
            Some(Claim::Colors(coloring)) => self.trace_coloring(coloring)?,
            Some(Claim::Unreadable(_)) | None => Default::default(),
        };
        if let (Some(Claim::Colors(_)), Some(fork)) =
            (played, faults.iter().find(|fault| fault.kind == FaultKind::Branches))
        {
            return Ok(Hint::Ambiguous(fork.cell));
        }
        faults.extend(self.faults_in_play(&mut pieces));
        if !faults.is_empty() {
            return Ok(Hint::Illegal(faults));
        }
        let Some(solution) = self.complete(&pieces)? else { return self.take_back(&pieces) };
        let is_done = |color: Color| {
            pieces.iter().any(|piece| piece.color == color && piece.cells.len() == solution.path(color).len())
        };
        // The shortest path gives the least away.
        let open = self.board.colors().filter(|&color| !is_done(color));
        let revealed = wanted.or_else(|| open.min_by_key(|&color| solution.path(color).len()));
        let played = |color| pieces.iter().filter(|piece| piece.color == color).max_by_key(|piece| piece.cells.len());
        let shown = |color| match played(color) {
            _ if Some(color) == revealed => solution.path(color).to_vec(),
            piece => piece.map(|piece| piece.cells.clone()).unwrap_or_default(),
        };
        Ok(Hint::Reveal { shown: Solution::from_paths(self.board.colors().map(shown).collect()), revealed })
    }

    /// Keeps colours one by one for as long as the board stays solvable.
    fn take_back(&mut self, pieces: &[Piece]) -> Result<Hint, SolveError> {
        if pieces.is_empty() || self.solve()?.is_none() {
            return Ok(Hint::Unsolvable);
        }
        let (mut kept, mut wrong) = (Vec::new(), Vec::new());
        for color in pieces.iter().map(|piece| piece.color).sorted().dedup() {
            let trial = kept.iter().chain(pieces.iter().filter(|piece| piece.color == color)).cloned().collect_vec();
            if self.complete(&trial)?.is_some() { kept = trial } else { wrong.push(color) }
        }
        Ok(Hint::TakeBack(wrong))
    }

    /// A solution that holds `pieces`.
    fn complete(&mut self, pieces: &[Piece]) -> Result<Option<Solution>, SolveError> {
        let (board, rules) = (self.board, self.rules);
        let whole = Graph::new(board);
        let mut graph = whole.clone();
        let routes = pieces.iter().map(|piece| whole.route_of(&piece.cells)).collect_vec();
        for route in &routes {
            // Leaving each place only the edges played forces them, from the endpoint onward.
            for (index, &place) in route.iter().enumerate().take(route.len() - 1) {
                graph.retain_links(place, |next| route[index.saturating_sub(1)..index + 2].contains(&next));
            }
        }
        if rules.no_zigzag && pieces.iter().any(|piece| self.must_zigzag(piece, pieces)) {
            return Ok(None);
        }
        // The cut edges hide some zigzags from the engine. If its first answer has one, it must list.
        let (mut found, mut has_zigzags) = (None, false);
        for goal in [Goal::One, Goal::All] {
            self.search_routes(Problem::new(&graph, rules), goal, &mut |routes| {
                let solution = Solution::from_routes(&graph, &routes);
                match board.check(rules, &solution).first() {
                    Some(fault) if fault.kind == FaultKind::Zigzag => has_zigzags = true,
                    Some(fault) => return Err(Halt::Wrong(fault.to_string())),
                    None => found = Some(solution),
                }
                if found.is_some() || goal == Goal::One { Err(Halt::Enough) } else { Ok(()) }
            })?;
            if found.is_some() || !has_zigzags {
                break;
            }
        }
        Ok(found)
    }

    /// Whether `piece` has gone past a cell that its own path uses elsewhere, or must.
    fn must_zigzag(&self, piece: &Piece, pieces: &[Piece]) -> bool {
        let board = self.board;
        let played =
            pieces.iter().filter(|other| other.color == piece.color).flat_map(|other| other.cells.iter().copied());
        let own: FxHashSet<Cell> =
            played.chain(board.endpoints(piece.color)).filter(|&cell| board.tile(cell) != Tile::Bridge).collect();
        (0..piece.cells.len() - 1).filter(|&index| own.contains(&piece.cells[index])).any(|index| {
            let consecutive = &piece.cells[index.saturating_sub(1)..index + 2];
            board.neighbors(piece.cells[index]).any(|next| own.contains(&next) && !consecutive.contains(&next))
        })
    }
}
