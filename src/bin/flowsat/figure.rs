//! What is shown on a board.

use flowsat::explain::Difficulty;
use flowsat::puzzle::PencilMarks;
use flowsat::{Board, Drawing, Solution};

#[derive(Default)]
pub(crate) struct Figure {
    pub solution: Option<Solution>,
    pub marks: Option<PencilMarks>,
    pub caption: String,
    /// For its place in a book.
    pub difficulty: Option<Difficulty>,
}

impl Figure {
    pub fn on<'a>(&'a self, board: &'a Board) -> Drawing<'a> {
        let mut drawing = Drawing::new(board).captioned(&self.caption);
        if let Some(solution) = &self.solution {
            drawing = drawing.with(solution);
        }
        if let Some(marks) = &self.marks {
            drawing = drawing.marked(marks);
        }
        drawing
    }
}
