//! Faults, steps, hints and ratings as tuples.

use flowsat::Cell;
use flowsat::explain::{Difficulty, Step};
use flowsat::puzzle::Fault;

use crate::board::{Paths, Position, position, positions};
use crate::errors::name_of;

/// Its kind, its words, its cell and its colour.
pub type FaultData = (String, String, Option<Position>, Option<String>);

/// Its technique, its words, the edges that it draws and rules out, the cells to look at, what it assumes, and its walk.
pub type StepData = (
    &'static str,
    String,
    Vec<(Position, Position)>,
    Vec<(Position, Position)>,
    Vec<Position>,
    Option<&'static str>,
    Vec<String>,
);

/// Its kind, its words, its colours, the paths to show, its step and its faults.
pub type HintData = (
    &'static str,
    String,
    Vec<String>,
    Option<Paths>,
    Option<StepData>,
    Vec<FaultData>,
);

/// A rating and a grade.
pub type Rating = (f64, String);

/// The steps, the solution with its rating, the obstacle, and whether there are several solutions.
pub type ExplanationData = (
    Vec<StepData>,
    Option<(Paths, Option<Rating>)>,
    Option<String>,
    bool,
);

pub fn rating(difficulty: Difficulty) -> Rating {
    (difficulty.rating(), difficulty.grade().to_string())
}

pub fn fault_data(fault: &Fault) -> FaultData {
    (
        name_of(fault.kind),
        fault.to_string(),
        Some(position(fault.cell)),
        fault.label.clone(),
    )
}

pub fn step_data(step: Step) -> StepData {
    let edges = |edges: &[[Cell; 2]]| edges.iter().map(|ends| ends.map(position).into()).collect();
    (
        step.technique.name(),
        step.text,
        edges(&step.on),
        edges(&step.off),
        positions(&step.because),
        step.assumes,
        step.walk.into_iter().map(|stage| stage.text).collect(),
    )
}
