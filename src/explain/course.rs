//! The course of an explanation: deductions while there are any, and a known solution when there are none.

use super::deduce::{Deducer, Deduction};
use super::narration::Narrator;
use super::rating::Effort;
use super::{Difficulty, Step};
use crate::explain::tunables::UNIQUENESS_FUEL;
use crate::graph::{EdgeSet, Graph, Place, Routes};
use crate::puzzle::{Rules, Solution};
use crate::solve::{Run, SolveError, Uniqueness};

/// What is known of the number of solutions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Knowledge {
    NotAsked,
    Unique,
    Several,
    TooHard,
}

pub(super) struct Course<'a> {
    run: &'a Run<'a>,
    graph: &'a Graph,
    pub deducer: Deducer<'a>,
    /// The solution that the course leads to, and its edges.
    routes: Routes,
    edges: EdgeSet,
    /// The strictest rules that this solution obeys.
    obeyed: Rules,
    pub knowledge: Knowledge,
    effort: Effort,
    has_guessed: bool,
    narrator: Narrator<'a>,
}

impl<'a> Course<'a> {
    pub fn new(
        run: &'a Run<'a>,
        graph: &'a Graph,
        solution: &Solution,
        knowledge: Knowledge,
    ) -> Result<Self, SolveError> {
        let obeys = |rules| run.board.check(rules, solution).is_empty();
        let obeyed = Rules::NUMBERLINK
            .covering(run.rules.requires_cover() || obeys(run.rules.covering(true)))
            .without_zigzags(run.rules.forbids_zigzags() || obeys(run.rules.without_zigzags(true)));
        let routes = graph.routes_of(solution);
        Ok(Self {
            run,
            graph,
            deducer: Deducer::new(graph, run.rules, &run.budget)?,
            edges: EdgeSet::new(graph, graph.route_edges(&routes)),
            routes,
            obeyed,
            knowledge,
            effort: Effort::on(graph),
            has_guessed: false,
            narrator: Narrator::new(run.board, graph),
        })
    }

    /// The next deduction, checked against the solution. None once that is drawn.
    pub fn deduce(&mut self) -> Result<Option<Deduction>, SolveError> {
        if self.deducer.is_solved() {
            return Ok(None);
        }
        self.run.budget.check()?;
        let deduction = self.simplest()?;
        let is_used = |&[one, other]: &[Place; 2]| self.edges.contains(self.graph.edge(one, other));
        let agrees = deduction.on().iter().all(is_used) && !deduction.off().iter().any(is_used);
        if !agrees || self.deducer.flaw().is_some() {
            return Err(SolveError::WrongAnswer(
                "a step of the explanation contradicts a solution".to_owned(),
            ));
        }
        self.effort.add(&deduction);
        self.has_guessed |= matches!(deduction, Deduction::Told(_));
        Ok(Some(deduction))
    }

    pub fn next_step(&mut self) -> Result<Option<Step>, SolveError> {
        let Some(deduction) = self.deduce()? else {
            return Ok(None);
        };
        Ok(Some(Step {
            assumes: self.assumption(),
            ..self
                .narrator
                .step(&deduction, &self.deducer, self.knowledge)
        }))
    }

    /// Of a course that has ended, if its solution is proved to be the only one.
    pub fn rating(&self) -> Option<Difficulty> {
        (self.knowledge == Knowledge::Unique || !self.has_guessed).then(|| self.difficulty())
    }

    /// Of the deductions so far.
    pub fn difficulty(&self) -> Difficulty {
        self.effort.difficulty()
    }

    fn simplest(&mut self) -> Result<Deduction, SolveError> {
        let budget = &self.run.budget;
        if self.deducer.rules() != self.obeyed {
            if let Some(deduction) = self.deducer.forced() {
                return Ok(deduction);
            } else if self.is_unique()? {
                self.deducer.adopt(self.obeyed);
            }
        }
        Ok(match self.deducer.simplest(budget)? {
            Some(deduction) => deduction,
            None if self.is_unique()? => self.deducer.best_edge_of(&self.routes, budget)?,
            None => self.deducer.shortest_path_of(&self.routes),
        })
    }

    /// Whether that is proved.
    fn is_unique(&mut self) -> Result<bool, SolveError> {
        if self.knowledge == Knowledge::NotAsked {
            self.knowledge = match self.run.briefly(UNIQUENESS_FUEL, |run| run.uniqueness())? {
                Some(Uniqueness::Unique(_)) => Knowledge::Unique,
                Some(_) => Knowledge::Several,
                None => Knowledge::TooHard,
            };
        }
        Ok(self.knowledge == Knowledge::Unique)
    }

    /// What the deductions now take for granted beyond the rules.
    fn assumption(&self) -> Option<&'static str> {
        let (given, adopted) = (self.run.rules, self.deducer.rules());
        match (
            given.requires_cover() != adopted.requires_cover(),
            given.forbids_zigzags() != adopted.forbids_zigzags(),
        ) {
            (false, false) => None,
            (true, false) => Some(
                "Assumes a unique solution that fills the board, as this puzzle is proved to have.",
            ),
            (false, true) => Some(
                "Assumes a unique solution in which no path runs beside itself, as this puzzle is proved to have.",
            ),
            (true, true) => Some(
                "Assumes a unique solution that fills the board with no path beside itself, as this puzzle is proved to have.",
            ),
        }
    }
}
