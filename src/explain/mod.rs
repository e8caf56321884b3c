//! Reasons: the steps to a solution and its rating, why there is none, and hints.

mod course;
mod deduce;
mod hint;
mod marks;
mod narration;
mod obstacle;
mod rating;
mod step;
mod tunables;
mod wording;

use itertools::Itertools;

use crate::graph::Graph;
use crate::puzzle::{Board, Edges, PencilMarks, Solution};
use crate::solve::{Run, SolveError, Solver};
use course::{Course, Knowledge};
use deduce::{Deducer, Deduction};
use rating::Effort;

pub use hint::Hint;
pub use obstacle::{Impossibility, Obstacle};
pub use rating::{Difficulty, DifficultyGrade};
pub use step::{Stage, Step, Technique};

/// How a person could solve a board, or see that it has no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Explanation {
    /// Each is a simple one near the last.
    pub steps: Vec<Step>,
    /// Where they lead.
    pub conclusion: Conclusion,
    /// Whether the board is proved to have several solutions.
    pub is_ambiguous: bool,
}

/// Where an [`Explanation`] ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Conclusion {
    /// The steps draw this solution. It has a rating only if it is proved to be the only one.
    Solved(Solution, Option<Difficulty>),
    /// There is none.
    Unsolvable(Obstacle),
}

impl Explanation {
    /// What is drawn and ruled out before each step, and then after the last.
    pub fn states(&self) -> impl Iterator<Item = Edges> {
        let after = |edges: &mut Edges, step: &Step| {
            edges.on.extend(&step.on);
            edges.off.extend(&step.off);
            Some(edges.clone())
        };
        itertools::chain(
            [Edges::default()],
            self.steps.iter().scan(Edges::default(), after),
        )
    }

    /// A picture of each step, and then of the obstacle if there is one.
    pub fn marks<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = PencilMarks> + 'a {
        let picture =
            move |(index, edges): (usize, Edges)| match (self.steps.get(index), &self.conclusion) {
                (Some(step), _) => Some(step.marks(board, &edges)),
                (None, Conclusion::Unsolvable(obstacle)) => Some(PencilMarks {
                    cells: obstacle.because.clone(),
                    ..edges.marks(board, &[])
                }),
                (None, Conclusion::Solved(..)) => None,
            };
        self.states().enumerate().filter_map(picture)
    }
}

impl Solver {
    /// Solves by named steps that a person can follow, and rates the puzzle; or says why there is no solution.
    ///
    /// ```
    /// use flowsat::explain::{Conclusion, DifficultyGrade, Technique};
    /// use flowsat::{Rules, Solver};
    ///
    /// let explanation = Solver::new(Rules::FLOW_FREE).explain(&"A..\nBB.\nA..".parse()?)?;
    /// assert_eq!(explanation.steps[0].technique, Technique::OnlyWay);
    /// assert!(matches!(explanation.conclusion, Conclusion::Solved(_, Some(difficulty)) if difficulty.grade() == DifficultyGrade::Easy));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(&self, board: &Board) -> Result<Explanation, SolveError> {
        self.ask(board, |run| {
            let (solution, graph) = (run.solve()?, Graph::new(board));
            let Some(solution) = solution else {
                let (steps, obstacle) = run.why_not(&graph)?;
                return Ok(Explanation {
                    steps,
                    conclusion: Conclusion::Unsolvable(obstacle),
                    is_ambiguous: false,
                });
            };
            let mut course = Course::new(run, &graph, &solution, Knowledge::NotAsked)?;
            let steps = std::iter::from_fn(|| course.next_step().transpose()).try_collect()?;
            Ok(Explanation {
                steps,
                conclusion: Conclusion::Solved(solution, course.rating()),
                is_ambiguous: course.knowledge == Knowledge::Several,
            })
        })
    }

    /// A reason that there is no solution, if one can be had without search. `None` proves nothing.
    ///
    /// ```
    /// # use flowsat::explain::Impossibility;
    /// # use flowsat::{Rules, Solver};
    /// let obstacle = Solver::new(Rules::NUMBERLINK).obstacle(&"A.B\n...\nB.A".parse()?)?;
    /// assert_eq!(obstacle.unwrap().reason, Impossibility::Crossing);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn obstacle(&self, board: &Board) -> Result<Option<Obstacle>, SolveError> {
        self.ask(board, |run| run.plain_obstacle(&Graph::new(board)))
    }
}

impl Run<'_> {
    /// What `explain` would rate the board that has this solution. With none, the reasoning that shows that.
    /// It stops once the grade is past one that is `wanted`.
    pub(super) fn rate(
        &self,
        solution: Option<&Solution>,
        is_unique: bool,
        wanted: Option<DifficultyGrade>,
    ) -> Result<Difficulty, SolveError> {
        let graph = Graph::new(self.board);
        let Some(solution) = solution else {
            let mut deducer = Deducer::new(&graph, self.rules, &self.budget)?;
            let mut effort = Effort::on(&graph);
            while !effort.difficulty().is_settled(wanted)
                && let Some(deduction) = deducer.simplest(&self.budget)?
            {
                effort.add(&deduction);
            }
            if deducer.flaw().is_none() {
                effort.add(&Deduction::Told(Vec::new()));
            }
            return Ok(effort.difficulty());
        };
        let knowledge = if is_unique {
            Knowledge::Unique
        } else {
            Knowledge::Several
        };
        let mut course = Course::new(self, &graph, solution, knowledge)?;
        while !course.difficulty().is_settled(wanted) && course.deduce()?.is_some() {}
        Ok(course.difficulty())
    }
}
