//! Reveals one path, on an empty board or on one that is partly played.

mod completion;
mod grid;

use std::cmp::Reverse;

use itertools::Itertools;

use super::Step;
use crate::graph::Graph;
use crate::puzzle::{
    Board, Cell, Claim, Color, Coloring, Fault, PartialPath, Play, Solution, whole_paths,
};
use crate::solve::{Run, SolveError, Solver, Uniqueness};
use crate::sorting::InOrder;

/// What to do next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Hint {
    /// What was played can be completed.
    #[non_exhaustive]
    Reveal {
        /// The longest partial path played of each colour, and the whole path of one more.
        shown: Solution,
        /// The colour of that path.
        color: Color,
    },
    /// What was played is this solution.
    Solved(Solution),
    /// No solution has all that was played. One does without these colours, and none can be spared.
    TakeBack(Vec<Color>),
    /// What was played breaks these rules already.
    Illegal(Vec<Fault>),
    /// The board has no solution.
    Unsolvable,
    /// What was played can be completed, and [`Solver::hint_why`] gives this step from it.
    #[non_exhaustive]
    Reasoned {
        /// The edges that were played.
        played: Vec<[Cell; 2]>,
        /// The simplest step. Where that lengthens no path from an endpoint, the next ones are part of it.
        step: Step,
    },
}

/// How a play stands.
enum Standing {
    /// This solution holds these partial paths, which are what was played.
    Sound(Solution, Vec<PartialPath>),
    Illegal(Vec<Fault>),
    /// No solution holds what was played.
    Stuck,
}

impl Hint {
    /// The line with which the program closes this hint about `board`.
    pub fn line(&self, board: &Board) -> String {
        match self {
            Self::Reveal { color, .. } => {
                format!("Can Be Completed: next, Color '{}'", board.label(*color))
            }
            Self::Reasoned { step, .. } => format!("{}: {}", step.technique, step.text),
            Self::Solved(_) => "Solved".to_owned(),
            Self::TakeBack(colors) => {
                let labels = colors.iter().map(|&color| board.label(color));
                let labels = labels.format("' and '");
                format!("Cannot Be Completed: take back Color '{labels}'")
            }
            Self::Illegal(faults) => format!("Cannot Be Completed: {}", faults.iter().format("; ")),
            Self::Unsolvable => Uniqueness::Unsolvable.to_string(),
        }
    }
}

impl Solver {
    /// Reveals the path of the colour `wanted`, or else the shortest one left, in a solution that
    /// holds what was `played`. A grid shows no edges, so it is accepted if any reading of it can be.
    ///
    /// ```
    /// use flowsat::{Board, Rules, Solver};
    /// use flowsat::explain::Hint;
    /// use flowsat::puzzle::Play;
    ///
    /// let (board, solver): (Board, _) = ("A.A\n...\nB.B".parse()?, Solver::new(Rules::NUMBERLINK));
    /// assert!(matches!(solver.hint(&board, &Play::default(), None)?, Hint::Reveal { .. }));
    /// let blocking = Play::read(&board, "A.A\naaa\nBaB", &flowsat::Budget::unlimited())?;
    /// assert_eq!(solver.hint(&board, &blocking, None)?, Hint::TakeBack(vec![board.color("A").unwrap()]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If `wanted` or `played` belongs to another board.
    pub fn hint(
        &self,
        board: &Board,
        played: &Play,
        wanted: Option<Color>,
    ) -> Result<Hint, SolveError> {
        if let Some(color) = wanted {
            board.assert_has(color);
        }
        self.ask(board, |run| {
            Ok(match run.standing(played)? {
                Standing::Sound(solution, pieces) => run.reveal(solution, pieces, wanted),
                Standing::Illegal(faults) => Hint::Illegal(faults),
                Standing::Stuck => run.take_back(played)?,
            })
        })
    }

    /// As [`hint`](Self::hint), but in place of a path it gives the next step of an [explanation](Self::explain).
    ///
    /// ```
    /// use flowsat::explain::Hint;
    /// use flowsat::puzzle::Play;
    /// use flowsat::{Rules, Solver};
    ///
    /// let hint = Solver::new(Rules::FLOW_FREE).hint_why(&"A.A".parse()?, &Play::default())?;
    /// assert!(matches!(hint, Hint::Reasoned { step, .. } if step.text == "The only way on is [0,0]-[0,2] (A)."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If `played` belongs to another board.
    pub fn hint_why(&self, board: &Board, played: &Play) -> Result<Hint, SolveError> {
        self.ask(board, |run| {
            Ok(match run.standing(played)? {
                Standing::Sound(solution, pieces) => match run.step_from(&solution, &pieces)? {
                    (played, Some(step)) => Hint::Reasoned { played, step },
                    (_, None) => Hint::Solved(solution),
                },
                Standing::Illegal(faults) => Hint::Illegal(faults),
                Standing::Stuck => run.take_back(played)?,
            })
        })
    }

    /// Whether some solution holds what was `played`. It is quicker than a hint, which also finds what to take back.
    ///
    /// # Panics
    /// If `played` belongs to another board.
    pub fn can_complete(&self, board: &Board, played: &Play) -> Result<bool, SolveError> {
        self.ask(board, |run| run.can_complete(played))
    }
}

impl Run<'_> {
    pub(crate) fn can_complete(&mut self, played: &Play) -> Result<bool, SolveError> {
        Ok(matches!(self.standing(played)?, Standing::Sound(..)))
    }

    fn standing(&mut self, played: &Play) -> Result<Standing, SolveError> {
        match &played.0 {
            Claim::Paths {
                pieces,
                faults,
                unseen,
            } => self.standing_of_pieces(pieces, faults, unseen),
            Claim::Colors(coloring) => self.standing_of_grid(coloring),
            Claim::Altered(_) | Claim::Unreadable(_) => self.standing_of_pieces(&[], &[], &[]),
        }
    }

    fn standing_of_pieces(
        &mut self,
        pieces: &[PartialPath],
        drawn_faults: &[Fault],
        unseen: &[PartialPath],
    ) -> Result<Standing, SolveError> {
        let (board, mut pieces) = (self.board, pieces.to_vec());
        let faults = [drawn_faults, &self.faults_in_play(&mut pieces)].concat();
        if !faults.is_empty() {
            return Ok(Standing::Illegal(faults));
        }
        let as_drawn = whole_paths(board, pieces.iter().chain(unseen));
        // A partial path beside a whole path of its colour has been refused above.
        let completed = if board.check(self.rules, &as_drawn).is_empty() {
            Some(as_drawn)
        } else {
            self.complete(Graph::new(board), &pieces)?
        };
        let Some(solution) = completed else {
            return Ok(Standing::Stuck);
        };
        let is_held = |piece: &&PartialPath| piece.cells == solution.path(piece.color);
        pieces.extend(unseen.iter().filter(is_held).cloned());
        Ok(Standing::Sound(solution, pieces))
    }

    fn standing_of_grid(&mut self, coloring: &Coloring) -> Result<Standing, SolveError> {
        let board = self.board;
        assert_eq!(
            coloring.0.len(),
            board.cell_count(),
            "the play belongs to another board"
        );
        let mut completed = self.solution_with_colors(coloring)?;
        if completed.is_none() {
            let faults = self.faults_in_grid(coloring)?;
            if !faults.is_empty() {
                return Ok(Standing::Illegal(faults));
            }
            completed = self.complete_grid(coloring)?;
        }
        let Some(solution) = completed else {
            return Ok(Standing::Stuck);
        };
        let pieces = solution
            .paths()
            .flat_map(|(color, path)| grid::shown_pieces(board, coloring, color, path))
            .collect();
        Ok(Standing::Sound(solution, pieces))
    }

    /// `solution` holds all of `pieces`.
    fn reveal(
        &self,
        solution: Solution,
        mut pieces: Vec<PartialPath>,
        wanted: Option<Color>,
    ) -> Hint {
        pieces.reverse();
        pieces = pieces
            .in_order_of(|piece| Reverse(piece.cells.len()))
            .collect();
        let played = whole_paths(self.board, &pieces);
        let open = self
            .board
            .colors()
            .filter(|&color| played.path(color) != solution.path(color));
        // The shortest path gives the least away.
        let Some(color) = wanted.or_else(|| open.min_by_key(|&color| solution.path(color).len()))
        else {
            return Hint::Solved(solution);
        };
        let path_of = |other| {
            let source = if other == color { &solution } else { &played };
            source.path(other).to_vec()
        };
        Hint::Reveal {
            shown: Solution::from_paths(self.board.colors().map(path_of).collect()),
            color,
        }
    }

    /// Keeps the colours that were `played` one by one, in order, for as long as the board stays solvable.
    fn take_back(&mut self, played: &Play) -> Result<Hint, SolveError> {
        let board = self.board;
        let colors = match &played.0 {
            Claim::Paths { pieces, .. } => pieces
                .iter()
                .map(|piece| piece.color)
                .in_order()
                .dedup()
                .collect(),
            Claim::Colors(coloring) => grid::played_colors(board, coloring),
            Claim::Altered(_) | Claim::Unreadable(_) => Vec::new(),
        };
        if colors.is_empty() || self.solve()?.is_none() {
            return Ok(Hint::Unsolvable);
        }
        let (mut kept, mut wrong) = (Vec::new(), Vec::new());
        for color in colors {
            kept.push(color);
            let is_kept = |color| kept.binary_search(&color).is_ok();
            let mut part = played.clone();
            match &mut part.0 {
                Claim::Paths { pieces, .. } => pieces.retain(|piece| is_kept(piece.color)),
                Claim::Colors(coloring) => *coloring = coloring.restricted(board, is_kept),
                Claim::Altered(_) | Claim::Unreadable(_) => {}
            }
            if !self.can_complete(&part)? {
                wrong.extend(kept.pop());
            }
        }
        Ok(Hint::TakeBack(wrong))
    }
}
