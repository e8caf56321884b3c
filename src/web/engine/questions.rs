//! The requests that may search, and so run in a worker.

use std::ops::ControlFlow;
use std::time::Duration;

use flowsat::explain::DifficultyGrade;
use flowsat::generate::Request;
use flowsat::picture::Theme;
use flowsat::puzzle::{Edges, Ending, Tiling};
use flowsat::{
    Board, Cell, CnfForm, Collection, Drawing, Export, Format, PuzzleFormat, ReadOptions, Rules,
    Solution, Solver, Uniqueness,
};
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::draft::Draft;
use crate::playing::Drawn;
use crate::sketch::color_of;
use crate::trouble::{Trouble, for_the_page};
use crate::{Work, host, reasons, written};

const READING_SECONDS: f64 = 30.0;
const TIME_FOR_OTHER_RULES: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    Verdict,
    /// The other rules under which the board soon proves to have one solution.
    Proper,
    /// The rating, or the reason that there is no solution.
    Conclusion,
    Explain,
    Solve,
    Solutions {
        most: usize,
    },
    Count,
    Hint,
    Repair,
    Generate {
        side: u32,
        terrain: Terrain,
        grade: Option<WantedGrade>,
        seed: u64,
    },
    Export {
        file: File,
        shown: Edges,
        is_light: bool,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Terrain {
    Plain,
    Bridges,
    Walls,
    Holes,
    Warps,
    Hexes,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WantedGrade {
    Easy,
    Medium,
    Hard,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum File {
    Text,
    Svg,
    Dimacs,
    Dlx,
}

pub fn read(file: &[u8], index: usize) -> Result<Value, Trouble> {
    let budget = host::solver(Rules::default(), READING_SECONDS).budget();
    let mut options = ReadOptions::default();
    options.budget = Some(budget.clone());
    let read = Collection::read(file, options);
    let (board, doubt) = match &read {
        Ok(collection) => (
            collection.board(index.min(collection.len() - 1), &budget)?,
            None,
        ),
        Err(error) => {
            let doubt = "as it was read, it has no solution by the game's rules, so part of it may be cut off, covered or misread";
            (
                error
                    .doubted_board()
                    .cloned()
                    .ok_or_else(|| error.clone())?,
                Some(doubt),
            )
        }
    };
    let notes = board
        .notes()
        .iter()
        .map(String::as_str)
        .chain(doubt)
        .map(for_the_page)
        .collect_vec();
    let file = read.as_ref().ok();
    let rules = board.rules().or(file
        .is_some_and(Collection::is_numberlink)
        .then_some(Rules::NUMBERLINK));
    let edges = Edges {
        on: file.map(Collection::drawn).unwrap_or_default().to_vec(),
        off: Vec::new(),
    };
    Ok(json!({
        "draft": Draft::of(&board)?,
        "drawn": Drawn::default().amended(&board, &edges, &Edges::default()),
        "notes": notes,
        "count": file.map_or(1, Collection::len),
        "rules": rules,
    }))
}

impl Question {
    pub fn answer(self, work: &Work, solver: &Solver) -> Result<String, Trouble> {
        let board = || work.draft.board();
        Ok(written(match self {
            Self::Verdict => match solver.uniqueness(&board()?)? {
                Uniqueness::Unsolvable => json!({"solutions": 0, "differences": []}),
                Uniqueness::Unique(_) => json!({"solutions": 1, "differences": []}),
                Uniqueness::Several(one, other) => {
                    json!({"solutions": 2, "differences": one.differences(&other)})
                }
            },
            Self::Proper => {
                let (board, brief) = (board()?, solver.clone().timeout(TIME_FOR_OTHER_RULES));
                let is_proper = |&rules: &Rules| {
                    rules != work.rules
                        && matches!(
                            brief.clone().rules(rules).uniqueness(&board),
                            Ok(Uniqueness::Unique(_))
                        )
                };
                json!(Rules::ALL.iter().copied().filter(is_proper).collect_vec())
            }
            Self::Conclusion => reasons::explanation(&work.draft, solver, false)?,
            Self::Explain => reasons::explanation(&work.draft, solver, true)?,
            Self::Solve => {
                let board = board()?;
                return Ok(written(
                    solver
                        .solve(&board)?
                        .map(|solution| numbered(&board, &solution)),
                ));
            }
            Self::Solutions { most } => solutions(&board()?, solver, most)?,
            Self::Count => json!(solver.count(&board()?)?),
            Self::Hint => reasons::hint(work, solver)?,
            Self::Repair => {
                let repair = solver.repair(&board()?)?;
                json!({"draft": Draft::of(&repair.board)?, "edits": repair.edits.iter().map(ToString::to_string).collect_vec()})
            }
            Self::Generate {
                side,
                terrain,
                grade,
                seed,
            } => {
                let made = solver
                    .clone()
                    .seed(seed)
                    .generate(&request(side, terrain, grade))?
                    .next();
                json!(Draft::of(
                    &made.ok_or(Trouble::refused("no puzzle turned up"))??.board
                )?)
            }
            Self::Export {
                file,
                shown,
                is_light,
            } => json!(exported(&board()?, solver, file, &shown, is_light)?),
        }))
    }
}

fn request(side: u32, terrain: Terrain, grade: Option<WantedGrade>) -> Request {
    let (mut request, few) = (Request::new(side, side), side as usize);
    match terrain {
        Terrain::Plain => {}
        Terrain::Bridges => request.bridges = (few / 4).max(1),
        Terrain::Walls => request.walls = few,
        Terrain::Holes => request.holes = few - few / 4,
        Terrain::Warps => request.warps = few / 2,
        Terrain::Hexes => request.tiling = Tiling::Hex,
    }
    request.grade = grade.map(|grade| match grade {
        WantedGrade::Easy => DifficultyGrade::Easy,
        WantedGrade::Medium => DifficultyGrade::Medium,
        WantedGrade::Hard => DifficultyGrade::Hard,
    });
    request
}

/// Each path as the numbers of its cells, row by row. Pairs of numbers would take longer to send than to find.
fn numbered(board: &Board, solution: &Solution) -> Vec<Vec<u32>> {
    let number = |cell: &Cell| cell.row * board.width() + cell.column;
    solution
        .paths()
        .map(|(_, path)| path.iter().map(number).collect())
        .collect()
}

fn solutions(board: &Board, solver: &Solver, most: usize) -> Result<Value, Trouble> {
    let mut found = Vec::new();
    let closing = solver.answer(board, flowsat::puzzle::Question::AllSolutions, |solution| {
        found.push(numbered(board, &solution));
        if found.len() < most {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    let limit = if let Ending::Undecided(reason) = &closing.ending {
        Some(reason.to_string())
    } else {
        None
    };
    Ok(json!({"found": found, "is_all": closing.ending == Ending::Complete, "limit": limit}))
}

/// A picture has the edges that are `shown`.
fn exported(
    board: &Board,
    solver: &Solver,
    file: File,
    shown: &Edges,
    is_light: bool,
) -> Result<String, Trouble> {
    let mut bytes = Vec::new();
    match file {
        File::Text => {
            return Ok(board
                .clone()
                .with_rules(solver.rules_for(board))
                .to_text(PuzzleFormat::Native)?);
        }
        File::Dimacs => solver.export(board, Export::Dimacs(CnfForm::default()), &mut bytes)?,
        File::Dlx => solver.export(board, Export::Dlx(None), &mut bytes)?,
        File::Svg => {
            let lines = Drawn::default()
                .amended(board, shown, &Edges::default())
                .lines;
            let own = |color| {
                lines
                    .iter()
                    .find(|line| color_of(board, line) == Some(color))
                    .cloned()
            };
            let paths = Solution::from_paths(
                board
                    .colors()
                    .map(|color| own(color).unwrap_or_default())
                    .collect(),
            );
            let marks = Edges {
                on: Vec::new(),
                off: shown.off.clone(),
            }
            .marks(board, &shown.on);
            // Pencil marks bring the numbers of rows and columns, so they are used only where paths will not do.
            let needs_marks =
                !shown.off.is_empty() || board.colors().filter_map(own).count() < lines.len();
            let drawing =
                Drawing::new(board).theme(if is_light { Theme::Light } else { Theme::Dark });
            bytes = if needs_marks {
                drawing.marked(&marks)
            } else {
                drawing.with(&paths)
            }
            .render(Format::Svg)?;
        }
    }
    String::from_utf8(bytes).map_err(Trouble::refused)
}
