//! The questions.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use flowsat::budget::{parse_bytes, time_limit};
use flowsat::explain::{Conclusion, DifficultyGrade, Hint};
use flowsat::export::{ColorCode, DecodeError, ExportedFile};
use flowsat::generate::{Multiplicity, Request};
use flowsat::grading::Finding;
use flowsat::puzzle::{Ending, Play, Tiling};
use flowsat::{CancelToken, Cell, CnfForm, Engine, Export, Uniqueness};
use pyo3::prelude::*;

use crate::board::{Board, Paths, amended};
use crate::data::{ExplanationData, FaultData, HintData, fault_data, rating, step_data};
use crate::errors::{Outcome, bad_value, named};
use crate::game::Game;
use crate::listing::Listing;
use crate::series::Series;
use crate::waiting::{Watch, aside};

/// On a larger board a search may go long without a report, and a thread costs little beside it.
const MOST_CELLS_HERE: u32 = 2500;
const MOST_CELLS_MADE_HERE: u32 = 100;

/// What the process holds, as of a moment ago. Asking takes as long as a small solve.
fn memory_in_use() -> u64 {
    static LATEST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    let read = || memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem as u64);
    // A fork may copy the lock while it is held.
    let Ok(mut latest) = LATEST.try_lock() else {
        return read();
    };
    latest.take_if(|(when, _)| when.elapsed() > Duration::from_millis(20));
    latest.get_or_insert_with(|| (Instant::now(), read())).1
}

#[derive(FromPyObject)]
enum Size {
    Bytes(f64),
    Text(String),
}

#[pyclass(frozen, module = "flowsat._native")]
pub struct Solver {
    solver: flowsat::Solver,
    rules: [Option<bool>; 2],
    timeout: Option<Duration>,
    memory: u64,
    is_plain: bool,
}

impl Solver {
    /// The limit on memory is on what the question adds, since the rest of the process may be of any size.
    fn under(&self, stated: Option<flowsat::Rules>) -> flowsat::Solver {
        let solver = self
            .solver
            .clone()
            .rules(amended(stated, self.rules).unwrap_or_default());
        solver.max_memory(memory_in_use().saturating_add(self.memory))
    }

    fn ask<T: Send>(
        &self,
        py: Python,
        board: &Board,
        question: impl FnOnce(&flowsat::Solver) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        let token = CancelToken::new();
        let solver = self.under(board.0.rules()).cancelled_by(&token);
        aside(py, &token, || question(&solver))
    }

    /// For the questions that are put very often, and only ever look for one solution.
    fn ask_quickly<T: Send>(
        &self,
        py: Python,
        board: &Board,
        question: impl FnOnce(&flowsat::Solver) -> Outcome<T> + Send,
    ) -> Outcome<T> {
        if self.is_plain && board.0.width() * board.0.height() <= MOST_CELLS_HERE {
            let watch = Watch::default();
            let solver = watch.over(self.under(board.0.rules()));
            watch.here(py, || question(&solver))
        } else {
            self.ask(py, board, question)
        }
    }
}

fn play(board: &Board, text: Option<&[u8]>, solver: &flowsat::Solver) -> Outcome<Play> {
    let play = text.map(|text| Play::read(&board.0, text, &solver.budget()));
    Ok(play.transpose()?.unwrap_or_default())
}

#[pymethods]
impl Solver {
    #[new]
    #[pyo3(signature = (*, covers_board=None, no_zigzag=None, timeout=None, max_memory=None, engine="auto", threads=1, seed=0, helper=None))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        covers_board: Option<bool>,
        no_zigzag: Option<bool>,
        timeout: Option<f64>,
        max_memory: Option<Size>,
        engine: &str,
        threads: usize,
        seed: u64,
        helper: Option<PathBuf>,
    ) -> Outcome<Self> {
        let timeout = timeout
            .map(time_limit)
            .transpose()
            .map_err(|why| bad_value(format!("timeout: {why}")))?;
        let memory = match max_memory {
            None => 4 << 30,
            Some(Size::Bytes(bytes @ 1.0..)) => bytes as u64,
            Some(Size::Bytes(_)) => return Err(bad_value("max_memory must be above 0")),
            Some(Size::Text(text)) => {
                parse_bytes(&text).map_err(|why| bad_value(format!("max_memory: {why}")))?
            }
        };
        if threads == 0 {
            return Err(bad_value("threads must be at least 1"));
        }
        let engine = named(
            "engine",
            engine,
            Engine::ALL.iter().map(|&engine| (engine.name(), engine)),
        )?;
        let solver = flowsat::Solver::default()
            .engine(engine)
            .timeout(timeout)
            .threads(threads)
            .seed(seed);
        Ok(Self {
            solver: helper.into_iter().fold(solver, flowsat::Solver::helper),
            rules: [covers_board, no_zigzag],
            timeout,
            memory,
            is_plain: engine == Engine::Auto && threads == 1,
        })
    }

    fn solve(&self, py: Python, board: &Board) -> Outcome<Option<Paths>> {
        self.ask_quickly(py, board, |solver| Ok(solver.solve(&board.0)?.map(Paths)))
    }

    fn solutions(&self, board: &Board) -> PyResult<Listing> {
        Listing::start(self.under(board.0.rules()), self.timeout, board.0.clone())
    }

    /// In decimal.
    fn count(&self, py: Python, board: &Board) -> Outcome<String> {
        self.ask(py, board, |solver| Ok(solver.count(&board.0)?.to_string()))
    }

    /// No solution, the only one, or two.
    fn uniqueness(&self, py: Python, board: &Board) -> Outcome<Vec<Paths>> {
        self.ask(py, board, |solver| {
            Ok(match solver.uniqueness(&board.0)? {
                Uniqueness::Unsolvable => Vec::new(),
                Uniqueness::Unique(only) => vec![Paths(only)],
                Uniqueness::Several(one, other) => vec![Paths(one), Paths(other)],
            })
        })
    }

    /// With the bound, and the limit that kept it from being proved.
    fn shortest(
        &self,
        py: Python,
        board: &Board,
    ) -> Outcome<Option<(Paths, usize, Option<String>)>> {
        let best = self.ask(py, board, |solver| Ok(solver.shortest(&board.0)?))?;
        Ok(best.map(|best| {
            (
                Paths(best.solution),
                best.bound,
                best.limit.map(|limit| limit.to_string()),
            )
        }))
    }

    fn is_solution(&self, board: &Board, paths: &Paths) -> bool {
        let rules = amended(board.0.rules(), self.rules).unwrap_or_default();
        board.0.check(rules, &paths.0).is_empty()
    }

    fn score(&self, py: Python, board: &Board, text: &[u8]) -> Outcome<(f64, Vec<FaultData>)> {
        let score = self.ask_quickly(py, board, |solver| Ok(solver.score(&board.0, text)?))?;
        let data = |finding: &Finding| {
            let (kind, text) = match finding {
                Finding::Broken { fault, .. } => return fault_data(fault),
                Finding::Unreadable { why, .. } => ("unreadable", why.as_str()),
                Finding::Missing { .. } => (
                    "solvable",
                    "it says that there is no solution, but there is one",
                ),
                _ => ("no_answer", "it holds no answer to this board"),
            };
            (kind.to_owned(), text.to_owned(), None, None)
        };
        Ok((score.value, score.findings.iter().map(data).collect()))
    }

    fn can_complete(&self, py: Python, board: &Board, text: Option<&[u8]>) -> Outcome<bool> {
        self.ask_quickly(py, board, |solver| {
            Ok(solver.can_complete(&board.0, &play(board, text, solver)?)?)
        })
    }

    fn can_win(&self, py: Python, board: &Board, game: &Game) -> Outcome<bool> {
        let played = game.game.play();
        self.ask_quickly(py, board, |solver| {
            Ok(solver.can_complete(&board.0, &played)?)
        })
    }

    fn hint(
        &self,
        py: Python,
        board: &Board,
        text: Option<&[u8]>,
        more: [Vec<[[u32; 2]; 2]>; 2],
        label: Option<&str>,
        why: bool,
    ) -> Outcome<HintData> {
        let color = |label| {
            board
                .0
                .color(label)
                .ok_or_else(|| bad_value(format!("the board has no colour {label:?}")))
        };
        let wanted = label.map(color).transpose()?;
        let hint = self.ask(py, board, |solver| {
            let [on, off]: [Vec<_>; 2] =
                more.map(|edges| edges.iter().map(|ends| ends.map(Cell::from)).collect());
            let played = &play(board, text, solver)?.with(&on, &off);
            Ok(if why {
                solver.hint_why(&board.0, played)?
            } else {
                solver.hint(&board.0, played, wanted)?
            })
        })?;
        let mut data: HintData = (
            "unsolvable",
            hint.line(&board.0),
            Vec::new(),
            None,
            None,
            Vec::new(),
        );
        match hint {
            Hint::Reveal { shown, color, .. } => {
                (data.0, data.2, data.3) = ("path", vec![board.label(color)], Some(Paths(shown)))
            }
            Hint::Solved(solution) => (data.0, data.3) = ("solved", Some(Paths(solution))),
            Hint::TakeBack(colors) => {
                (data.0, data.2) = (
                    "take_back",
                    colors.into_iter().map(|color| board.label(color)).collect(),
                )
            }
            Hint::Mistaken {
                wrong,
                colors,
                mut step,
                ..
            } => {
                (step.on, step.off) = (wrong.on, wrong.off);
                data.2 = colors.into_iter().map(|color| board.label(color)).collect();
                (data.0, data.4) = ("take_back", Some(step_data(step)));
            }
            Hint::Illegal(faults) => {
                (data.0, data.5) = ("illegal", faults.iter().map(fault_data).collect())
            }
            Hint::Reasoned { step, .. } => (data.0, data.4) = ("step", Some(step_data(step))),
            _ => {}
        }
        Ok(data)
    }

    fn explain(&self, py: Python, board: &Board) -> Outcome<ExplanationData> {
        let explanation = self.ask(py, board, |solver| Ok(solver.explain(&board.0)?))?;
        let (solved, obstacle) = match explanation.conclusion {
            Conclusion::Solved(solution, difficulty) => {
                (Some((Paths(solution), difficulty.map(rating))), None)
            }
            Conclusion::Unsolvable(obstacle) => (None, Some(obstacle.text)),
        };
        Ok((
            explanation.steps.into_iter().map(step_data).collect(),
            solved,
            obstacle,
            explanation.is_ambiguous,
        ))
    }

    fn export(
        &self,
        py: Python,
        board: &Board,
        to: &str,
        purpose: Option<&str>,
        colors: &str,
    ) -> Outcome<Vec<u8>> {
        let mut form = CnfForm::default();
        form.colors = named(
            "colors",
            colors,
            [
                ("binary", ColorCode::Binary),
                ("one-hot", ColorCode::OneHot),
            ],
        )?;
        form.deciding = named(
            "purpose",
            purpose.unwrap_or("counting"),
            [("counting", false), ("deciding", true)],
        )?;
        let exports = [
            ("dimacs", Export::Dimacs(form)),
            ("wcnf", Export::Wcnf(form.colors)),
            ("dlx", Export::Dlx(None)),
            ("dlx2", Export::Dlx2),
        ];
        let export = named("to", to, exports)?;
        if to != "dimacs" && purpose.is_some() {
            return Err(bad_value("purpose goes with to=\"dimacs\""));
        }
        self.ask(py, board, |solver| {
            let mut file = Vec::new();
            solver.export(&board.0, export, &mut file)?;
            Ok(file)
        })
    }

    /// The export's board, its first solution, and why the solver's answer is not the last word, if it is not.
    fn decode(
        &self,
        py: Python,
        export: &[u8],
        answer: &[u8],
    ) -> Outcome<(Board, Option<Paths>, Option<String>)> {
        let token = CancelToken::new();
        let solver = self.under(None).cancelled_by(&token);
        aside(py, &token, || {
            let file = ExportedFile::read(export, &solver.budget())?;
            let file = file.ok_or(DecodeError::Header(
                "it does not begin as an export of flowsat's does",
            ))?;
            let decoded = file.decode(&solver, answer)?;
            let doubt = match decoded.closing.ending {
                Ending::Undecided(reason) if decoded.length.is_some() => Some(reason.to_string()),
                _ => None,
            };
            let board = file.board.clone().with_rules(file.rules).into();
            Ok((
                board,
                decoded.solutions.into_iter().next().map(Paths),
                doubt,
            ))
        })
    }

    /// `features` is the numbers of bridges, walls, holes and warps.
    fn generate(
        &self,
        shape: (u32, u32, bool),
        colors: Option<usize>,
        features: [usize; 4],
        grade: Option<&str>,
        solutions: &str,
    ) -> Outcome<Series> {
        use DifficultyGrade::{Easy, Hard, Medium};
        let (width, height, hexes) = shape;
        let mut request = Request::new(width, height);
        (request.tiling, request.colors) =
            (if hexes { Tiling::Hex } else { Tiling::Square }, colors);
        [request.bridges, request.walls, request.holes, request.warps] = features;
        let grades = [("easy", Easy), ("medium", Medium), ("hard", Hard)];
        request.grade = grade
            .map(|grade| named("grade", grade, grades))
            .transpose()?;
        let statuses = [
            ("one", Multiplicity::One),
            ("none", Multiplicity::None),
            ("several", Multiplicity::Several),
        ];
        request.solutions = named("solutions", solutions, statuses)?;
        let watch = Watch::default();
        // A series lasts, so a limit that is set by the process's present size would soon be wrong.
        let solver = self.under(None).max_memory(u64::MAX);
        let is_quick = self.is_plain && width.saturating_mul(height) <= MOST_CELLS_MADE_HERE;
        let solver = if is_quick {
            watch.over(solver)
        } else {
            solver.cancelled_by(&watch.token)
        };
        let series = solver.generate(&request).map_err(bad_value)?;
        Ok(Series {
            series,
            watch,
            is_quick,
        })
    }
}
