//! Whether a board has exactly one solution.
//!
//! Without cover, two moves turn a solution into another: taking a shortcut where a path touches
//! itself, and flipping a turn upward into an unused place. Each shortens or raises a path, so
//! every solution reduces to a normal one, where neither applies. Normal solutions are few and
//! quick to list. If there is just one, any other solution reduces to it, and the last move of
//! that reduction changed a single path. So it is enough to try rerouting each path alone.

use std::time::Duration;

use super::run::{continue_if, deliver};
use super::{Listing, Run, SolveError, Solver};
use crate::budget::Undecided;
use crate::engine::control::Goal;
use crate::engine::control::tunables::PROOF_FUEL;
use crate::engine::for_each_path;
use crate::graph::{Graph, Problem};
use crate::puzzle::{Board, Rules, Solution};

/// The longest that the question of cover may hold up the verdict.
const GAP_TIME: Duration = Duration::from_secs(10);

/// How many solutions a board has, as far as a setter cares.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Uniqueness {
    /// None.
    Unsolvable,
    /// Exactly this one.
    Unique(Solution),
    /// These two, and perhaps more.
    Several(Solution, Solution),
}

/// What a setter asks of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Examination {
    /// What [`Solver::uniqueness`] gives.
    pub uniqueness: Uniqueness,
    /// Whether the pairs can be joined leaving a cell or a lane unused, which setters regard as a flaw.
    /// None if 10 seconds, or half of the time left, do not decide it.
    pub connects_without_cover: Option<bool>,
}

impl Uniqueness {
    fn of(found: Vec<Solution>) -> Self {
        let mut found = found.into_iter();
        match (found.next(), found.next()) {
            (None, _) => Self::Unsolvable,
            (Some(only), None) => Self::Unique(only),
            (Some(one), Some(other)) => Self::Several(one, other),
        }
    }
}

/// The verdict, as the program words it.
impl std::fmt::Display for Uniqueness {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Unsolvable => f.write_str("No Solutions"),
            Self::Unique(_) => f.write_str("Unique"),
            Self::Several(one, other) => {
                let cells = one.differences(other).len();
                write!(f, "Not Unique: these two solutions differ in {cells} cells")
            }
        }
    }
}

impl Solver {
    /// Whether there is exactly one solution.
    ///
    /// ```
    /// # use flowsat::{Board, Rules, Solver, Uniqueness};
    /// let board: Board = "A.\n.A".parse()?;
    /// assert!(matches!(Solver::new(Rules::NUMBERLINK).uniqueness(&board)?, Uniqueness::Several(..)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn uniqueness(&self, board: &Board) -> Result<Uniqueness, SolveError> {
        self.ask(board, Run::uniqueness)
    }

    /// As [`uniqueness`](Self::uniqueness), and also whether the pairs can be joined with a gap.
    ///
    /// ```
    /// # use flowsat::{Rules, Solver, Uniqueness};
    /// let examination = Solver::new(Rules::FLOW_FREE).examine(&"A.A".parse()?)?;
    /// assert!(matches!(examination.uniqueness, Uniqueness::Unique(_)));
    /// assert_eq!(examination.connects_without_cover, Some(false));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn examine(&self, board: &Board) -> Result<Examination, SolveError> {
        let decided = |answer| match answer {
            Err(SolveError::Undecided(_)) => Ok(None),
            answer => answer.map(Some),
        };
        self.ask(board, |run| {
            // Under cover alone, the verdict's own search would mostly ask the same.
            let early = Run {
                budget: run.budget.for_optional_work(GAP_TIME).with_fuel(PROOF_FUEL),
                ..run.under(run.rules)
            };
            let mut has_gap = if run.rules.call_for_detours() {
                decided(early.connects_without_cover(None))?
            } else {
                None
            };
            if has_gap == Some(false) {
                // A zigzag has a shortcut, which would leave a gap.
                run.rules = Rules::FLOW_FREE;
            }
            let verdict = run.uniqueness()?;
            if has_gap.is_none() {
                has_gap = decided(run.connects_without_cover(Some(&verdict)))?;
            }
            Ok(Examination {
                uniqueness: verdict,
                connects_without_cover: has_gap,
            })
        })
    }
}

impl Run<'_> {
    pub fn uniqueness(&mut self) -> Result<Uniqueness, SolveError> {
        if self.rules.requires_cover() {
            return self.first(Goal::All, 2).map(Uniqueness::of);
        }
        let normal = match Uniqueness::of(self.first(Goal::Normal, 2)?) {
            Uniqueness::Unique(normal) => normal,
            settled => return Ok(settled),
        };
        Ok(match self.reroute_one_path(&normal)? {
            None => Uniqueness::Unique(normal),
            Some(other) => Uniqueness::Several(normal, other),
        })
    }

    /// A solution that differs from `solution` in one path.
    fn reroute_one_path(&self, solution: &Solution) -> Result<Option<Solution>, SolveError> {
        if self.board.check(Rules::FLOW_FREE, solution).is_empty() {
            return Ok(None);
        }
        let graph = Graph::new(self.board);
        let (routes, mut found) = (graph.routes_of(solution), None);
        let query = self.query(Problem::new(&graph, self.rules), Goal::All);
        Listing::of(graph.colors().try_for_each(|color| {
            for_each_path(&query, &routes, color, &mut |other| {
                if *other == routes {
                    return Ok(());
                }
                let other = graph.solution_of(other);
                deliver(
                    self.board.check(self.rules, &other).first(),
                    other,
                    &mut |other| {
                        found = Some(other);
                        continue_if(false)
                    },
                )
            })
        }))?;
        Ok(found)
    }

    /// Whether some way to join the pairs leaves a place unused. Neither move lengthens a path,
    /// so if there is such a way, there is a normal one.
    /// A `verdict` under this run's rules can save the search.
    fn connects_without_cover(&self, verdict: Option<&Uniqueness>) -> Result<bool, SolveError> {
        const MOST_COVERING: u32 = 10_000;
        let board = self.board;
        match verdict.filter(|_| self.rules.admit_shortcuts()) {
            Some(Uniqueness::Unsolvable) => return Ok(false),
            Some(Uniqueness::Unique(only)) => return Ok(only.leaves_a_gap(board)),
            Some(Uniqueness::Several(one, other))
                if one.leaves_a_gap(board) || other.leaves_a_gap(board) =>
            {
                return Ok(true);
            }
            _ => {}
        }
        let mut run = Run {
            budget: self.budget.for_optional_work(GAP_TIME),
            ..self.under(Rules::NUMBERLINK)
        };
        let (mut covering, mut has_gap) = (0, false);
        let graph = Graph::new(board);
        let problem = Problem::new(&graph, Rules::NUMBERLINK);
        let listing = run.search(problem, Goal::Normal, &mut |solution| {
            // A zigzag has a shortcut, which leaves a gap.
            has_gap = !board.check(Rules::FLOW_FREE, &solution).is_empty();
            covering += 1;
            continue_if(!has_gap && covering <= MOST_COVERING)
        })?;
        if has_gap || listing == Listing::Complete {
            Ok(has_gap)
        } else {
            Err(Undecided::GaveUp("too many covering solutions to look past".to_owned()).into())
        }
    }
}
