//! Hints and explanations, with the colours called by their names.

use flowsat::explain::{Conclusion, Explanation, Hint, Step};
use flowsat::puzzle::{Edges, Play};
use flowsat::{Board, Cell, Solver};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::Work;
use crate::draft::Draft;
use crate::trouble::Trouble;

type Words<'a> = &'a dyn Fn(&str) -> String;

/// The lines that were drawn `before` and the `new` ones, each with its label, and the crosses that still matter.
pub fn marks(board: &Board, before: &Edges, new: &[[Cell; 2]]) -> Value {
    let marks = before.marks(board, new);
    let line = |line: &flowsat::puzzle::Line| json!({"ends": line.ends, "label": line.color.map(|color| board.label(color)), "is_new": line.is_new});
    json!({"lines": marks.lines.iter().map(line).collect_vec(), "crosses": marks.ruled_out})
}

fn step(step: &Step, words: Words) -> Value {
    let walk = step.walk.iter().map(|stage| json!({"text": words(&stage.caption), "on": stage.on, "off": stage.off, "because": stage.because}));
    json!({
        "technique": step.technique, "is_a_pattern": step.technique.is_a_pattern(), "text": words(&step.caption), "assumes": step.assumes,
        "on": step.on, "off": step.off, "because": step.because, "supposed": step.supposed, "walk": walk.collect_vec(),
    })
}

fn conclusion(explanation: &Explanation, words: Words) -> Value {
    match &explanation.conclusion {
        Conclusion::Solved(_, rated) => {
            json!({"rating": rated.map(|rated| rated.rating()), "grade": rated})
        }
        Conclusion::Unsolvable(obstacle) => {
            json!({"text": words(&obstacle.text), "because": obstacle.because, "after": explanation.states().last()})
        }
    }
}

pub fn explanation(draft: &Draft, solver: &Solver, has_steps: bool) -> Result<Value, Trouble> {
    let (board, words) = draft.spoken()?;
    let explanation = solver.explain(&board)?;
    let steps = explanation
        .steps
        .iter()
        .filter(|_| has_steps)
        .map(|own| step(own, &words));
    Ok(json!({"steps": steps.collect_vec(), "conclusion": conclusion(&explanation, &words)}))
}

/// Null if the board has no solution.
pub fn hint(work: &Work, solver: &Solver) -> Result<Value, Trouble> {
    let ((board, words), edges) = (work.draft.spoken()?, work.drawn.edges());
    let play = Play::default().with(&edges.on, &edges.off);
    Ok(
        match solver.hint_why(&board, &work.last.into_iter().fold(play, Play::near))? {
            Hint::Reasoned {
                played, step: own, ..
            } => json!({"step": step(&own, &words), "before": played}),
            Hint::Mistaken {
                kept,
                wrong,
                step: own,
                ..
            } => json!({"step": step(&own, &words), "before": kept, "wrong": wrong}),
            _ => Value::Null,
        },
    )
}
