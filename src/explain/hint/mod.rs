//! One more path or one more step, on an empty board or on one that is partly played.

mod completion;
mod grid;
mod take_back;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Step;
use super::course::{Course, Knowledge};
use super::wording::Names;
use crate::graph::Graph;
use crate::puzzle::{
    Board, Cell, Claim, Color, Coloring, Edges, Fault, FaultKind, PartialPath, Play, Solution,
    whole_paths,
};
use crate::solve::{Run, SolveError, Solver, Uniqueness};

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
        /// What was played.
        played: Edges,
        /// A simple step near the last that was played.
        step: Step,
    },
    /// No solution has all that was played. [`Solver::hint_why`] gives this, and so does a hint on a play with loose pieces or crosses.
    #[non_exhaustive]
    Mistaken {
        /// Some solution has this much, and no more of the play.
        kept: Edges,
        /// The rest.
        wrong: Edges,
        /// The colours that lose an edge.
        colors: Vec<Color>,
        /// Why. It draws nothing, and shows what is wrong as supposed or ruled out.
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
            Self::Mistaken { wrong, colors, .. } => {
                let graph = Graph::new(board);
                let routes = |edges: &[_]| {
                    let edges = edges.iter().filter_map(|&ends| graph.places_of_step(ends));
                    Names::new(board, &graph).routes(&edges.collect_vec())
                };
                let labels = colors
                    .iter()
                    .map(|&color| board.label(color))
                    .join("' and '");
                let whose = if colors.is_empty() {
                    "the line".to_owned()
                } else {
                    format!("Color '{labels}'")
                };
                let parts = [(&*whose, &wrong.on), ("the cross", &wrong.off)]
                    .into_iter()
                    .filter(|part| !part.1.is_empty());
                let parts = parts.map(|(what, edges)| format!("{what} at {}", routes(edges)));
                format!("Cannot Be Completed: take back {}", parts.format(", and "))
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
                Standing::Sound(solution, pieces) => {
                    run.reveal(solution, &played.edges.after(&pieces), wanted)
                }
                Standing::Illegal(faults) => Hint::Illegal(faults),
                Standing::Stuck if played.edges == Edges::default() => {
                    run.take_back_colors(played)?
                }
                Standing::Stuck => run.take_back(played)?,
            })
        })
    }

    /// As [`hint`](Self::hint), but in place of a path it gives the next step of an [explanation](Self::explain),
    /// and in place of whole colours, the edges to take back. [`Play::with`] keeps a step.
    ///
    /// ```
    /// use flowsat::explain::Hint;
    /// use flowsat::puzzle::Play;
    /// use flowsat::{Rules, Solver};
    ///
    /// let hint = Solver::new(Rules::FLOW_FREE).hint_why(&"A.A".parse()?, &Play::default())?;
    /// assert!(matches!(hint, Hint::Reasoned { step, .. } if step.caption == "A has only one way on."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If `played` belongs to another board.
    pub fn hint_why(&self, board: &Board, played: &Play) -> Result<Hint, SolveError> {
        self.ask(board, |run| {
            Ok(match run.standing(played)? {
                Standing::Sound(solution, pieces) => {
                    run.step_from(solution, played.edges.after(&pieces), played)?
                }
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

    /// `solution` holds the `edges`, which are those of the `play`.
    fn step_from(&self, solution: Solution, edges: Edges, play: &Play) -> Result<Hint, SolveError> {
        let graph = Graph::new(self.board);
        let mut course = Course::new(self, &graph, &solution, Knowledge::NotAsked)?;
        course
            .deducer
            .assume(edges.on_graph(&graph).into_iter().flatten());
        course.deducer.focus = play
            .last
            .filter(|&cell| self.board.contains(cell))
            .map(|cell| graph.place(cell));
        Ok(match course.next_step()? {
            Some(step) => Hint::Reasoned {
                played: edges,
                step,
            },
            None => Hint::Solved(solution),
        })
    }

    fn standing(&mut self, played: &Play) -> Result<Standing, SolveError> {
        let (board, edges) = (self.board, &played.edges);
        let is_an_edge = |&&[one, other]: &&[Cell; 2]| {
            board.contains(one) && board.side_towards(one, other).is_some()
        };
        if let Some(ends) = edges.on.iter().find(|ends| !is_an_edge(ends)) {
            return Ok(Standing::Illegal(vec![Fault::new(
                FaultKind::BadStep,
                ends[1],
                None,
            )]));
        }
        match &played.claim {
            Claim::Paths {
                pieces,
                faults,
                unseen,
            } => self.standing_of_pieces(pieces, faults, unseen, edges),
            Claim::Colors(coloring) => self.standing_of_grid(coloring, edges),
            Claim::Altered(_) | Claim::Unreadable(_) => {
                self.standing_of_pieces(&[], &[], &[], edges)
            }
        }
    }

    fn has(&self, solution: &Solution, edges: &Edges) -> bool {
        let holds = |graph| {
            edges
                .on_graph(&graph)
                .is_some_and(|edges| completion::holds(&graph, solution, &edges))
        };
        *edges == Edges::default() || holds(Graph::new(self.board))
    }

    fn standing_of_pieces(
        &mut self,
        pieces: &[PartialPath],
        drawn_faults: &[Fault],
        unseen: &[PartialPath],
        edges: &Edges,
    ) -> Result<Standing, SolveError> {
        let (board, mut pieces) = (self.board, pieces.to_vec());
        let faults = [drawn_faults, &self.faults_in_play(&mut pieces)].concat();
        if !faults.is_empty() {
            return Ok(Standing::Illegal(faults));
        }
        let as_drawn = whole_paths(board, pieces.iter().chain(unseen));
        // A partial path beside a whole path of its colour has been refused above.
        let completed =
            if board.check(self.rules, &as_drawn).is_empty() && self.has(&as_drawn, edges) {
                Some(as_drawn)
            } else {
                self.complete(&edges.after(&pieces))?
            };
        let Some(solution) = completed else {
            return Ok(Standing::Stuck);
        };
        let is_held = |piece: &&PartialPath| piece.cells == solution.path(piece.color);
        pieces.extend(unseen.iter().filter(is_held).cloned());
        Ok(Standing::Sound(solution, pieces))
    }

    fn standing_of_grid(
        &mut self,
        coloring: &Coloring,
        edges: &Edges,
    ) -> Result<Standing, SolveError> {
        let board = self.board;
        assert_eq!(
            coloring.0.len(),
            board.cell_count(),
            "the play belongs to another board"
        );
        let mut completed = self
            .solution_with_colors(coloring)?
            .filter(|solution| self.has(solution, edges));
        if completed.is_none() {
            let faults = self.faults_in_grid(coloring)?;
            if !faults.is_empty() {
                return Ok(Standing::Illegal(faults));
            }
            completed = self.complete_grid(coloring, edges)?;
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

    /// `solution` holds the `edges`.
    fn reveal(&self, solution: Solution, edges: &Edges, wanted: Option<Color>) -> Hint {
        let drawn: FxHashSet<_> = edges
            .on
            .iter()
            .flat_map(|&[one, other]| [[one, other], [other, one]])
            .collect();
        let longer_end = |(_, path): (Color, &[Cell])| {
            let is_drawn = |step: &&[Cell]| drawn.contains(&[step[0], step[1]]);
            let front = path.windows(2).take_while(is_drawn).count();
            match path.windows(2).rev().take_while(is_drawn).count() {
                0 if front == 0 => Vec::new(),
                back if back >= front => path.iter().rev().take(back + 1).copied().collect(),
                _ => path[..=front].to_vec(),
            }
        };
        let played = Solution::from_paths(solution.paths().map(longer_end).collect());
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
}
