//! Turns another solver's answers to an export back into paths, or explains why it cannot.

mod cubes;
mod error;
mod unedited;

use itertools::Itertools;

use super::{Exhausted, Export, ExportedFile, Formula, Reach, Reduction};
use crate::budget::Undecided;
use crate::engine::Engine;
use crate::engine::control::Goal;
use crate::engine::control::tunables::PROOF_FUEL;
use crate::format::decode;
use crate::graph::{EdgeSet, Graph};
use crate::puzzle::{Board, Closing, Ending, Question, Solution};
use crate::reduce::cnf::{Lit, Optimum, Reply, Values};
use crate::reduce::cover::{CoverReply, OptionIndex};
use crate::solve::{Run, Solver};

pub use cubes::Cubes;
pub use error::DecodeError;

/// The checks of its budget for finding a solution that an outside solver denies. More delays each true denial on a hard board.
const DOUBTING_FUEL: u64 = PROOF_FUEL / 10;

/// All that a solver's output says of a board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded {
    /// Each solution in it, once. None means that the solver says there is none.
    pub solutions: Vec<Solution>,
    /// How they end. Several are a list, which is complete only if the solver says so and the export leaves none out.
    pub closing: Closing,
    /// How many of its answers were left out: those with a detached loop, and a last one that was cut short.
    pub skipped: usize,
    /// For MaxSAT, the places that the solution uses. The closing is complete only if the solver says that none uses fewer.
    pub length: Option<usize>,
}

/// What a solver says of one file's formula or matrix.
#[derive(Debug, Default)]
struct Answers {
    solutions: Vec<Solution>,
    skipped: usize,
    /// Whether it says that there is no other.
    are_all: bool,
    /// Whether it says that none is shorter.
    is_shortest: bool,
}

impl Answers {
    fn none() -> Self {
        Self {
            are_all: true,
            ..Self::default()
        }
    }
}

/// CaDiCaL gives one verdict on all the cubes, and other solvers one on each.
fn are_all_refuted(cases: &[Vec<Lit>], output: &str) -> bool {
    let mut exhausted = Exhausted::default();
    cases
        .iter()
        .for_each(|assumed| exhausted.add(assumed.clone()));
    let verdicts = output
        .lines()
        .filter(|line| !line.starts_with('c') && line.contains("UNSAT"))
        .collect_vec();
    exhausted.is_everything() && (verdicts.len() >= cases.len() || verdicts == ["s UNSATISFIABLE"])
}

fn undecided<T>(why: &str) -> Result<T, DecodeError> {
    Err(Undecided::GaveUp(why.to_owned()).into())
}

impl Solver {
    /// The solution in another solver's `answer` to this `export` of `board`, or `None` if that
    /// solver says there is none and the export leaves none out. [`ExportedFile::decode`] gives all that it says.
    ///
    /// ```
    /// use flowsat::{Board, CnfForm, Export, Rules, Solver};
    /// use flowsat::export::DecodeError;
    ///
    /// let (board, export): (Board, _) = ("A.A".parse()?, Export::Dimacs(CnfForm::default()));
    /// let solver = Solver::new(Rules::NUMBERLINK);
    /// assert_eq!(solver.decode(&board, export, "s SATISFIABLE\nv 1 2 0")?, solver.solve(&board)?);
    /// assert!(matches!(solver.decode(&board, export, "s UNKNOWN"), Err(DecodeError::Solve(_))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the answer is neither.
    pub fn decode(
        &self,
        board: &Board,
        export: Export,
        answer: impl AsRef<[u8]>,
    ) -> Result<Option<Solution>, DecodeError> {
        let file = ExportedFile::of(board, self.rules_for(board), export);
        Ok(file.decode(self, answer)?.solutions.into_iter().next())
    }
}

impl ExportedFile<'_> {
    /// All that another solver's `answer` to this file says, within the limits of `solver`.
    ///
    /// # Errors
    /// If it has no solution, and does not say that there is none; or it says so, but the file has been changed since it was
    /// exported, or a short search finds one.
    pub fn decode(
        &self,
        solver: &Solver,
        answer: impl AsRef<[u8]>,
    ) -> Result<Decoded, DecodeError> {
        solver.clone().rules(self.rules).ask(&self.board, |run| {
            run.conclude(&self.reduction, run.answers_to_file(self, answer.as_ref())?)
        })
    }
}

impl Run<'_> {
    /// From what holds of a reduction to what holds of the board.
    fn conclude(&self, reduction: &Reduction, answers: Answers) -> Result<Decoded, DecodeError> {
        let formula = match reduction {
            Reduction::Cnf(formula) => formula,
            // A matrix loses no solution.
            Reduction::Dlx1(_) | Reduction::Dlx2 => &Formula::default(),
        };
        let reach = formula.reach(self.board, self.rules);
        let is_part = formula
            .cube
            .as_ref()
            .is_some_and(|cube| !cube.assumed.is_empty());
        let is_whole =
            answers.are_all && reach == Reach::All && formula.excluded.is_empty() && !is_part;
        let found = answers.solutions.len();
        if (found == 0 && reach != Reach::Some && !is_part) || (found > 1 && is_whole) {
            self.look_for_more_than(found + formula.excluded.iter().unique().count())?;
        }
        let closing = match found as u64 {
            0 if reach == Reach::Some => return undecided("a tight formula leaves solutions out"),
            0 if is_part => return undecided("this is one cube of several; decode their folder"),
            1 if formula.shortest && !answers.is_shortest && self.rules.admit_shortcuts() => {
                let why = "the solver has not proved this the optimum of the export".to_owned();
                Closing::new(1, Ending::Undecided(Undecided::GaveUp(why)))
            }
            count @ 0..=1 => Closing::new(count, Ending::Complete),
            count => {
                let ending = if is_whole {
                    Ending::Complete
                } else {
                    Ending::Undecided(Undecided::GaveUp("there may be more".to_owned()))
                };
                Closing::of(self.board, Question::AllSolutions, count, ending)
            }
        };
        Ok(Decoded {
            length: answers
                .solutions
                .first()
                .filter(|_| formula.shortest)
                .map(Solution::length),
            solutions: answers.solutions,
            closing,
            skipped: answers.skipped,
        })
    }

    /// Nothing in "unsatisfiable" shows which file it is about, so a short search puts it to the test.
    fn look_for_more_than(&self, count: usize) -> Result<(), DecodeError> {
        let goal = if count == 0 { Goal::One } else { Goal::All };
        let own = Run {
            engine: Engine::Auto,
            ..self.under(self.rules)
        };
        match own.briefly(DOUBTING_FUEL, |run| run.first(goal, count + 1)) {
            Ok(Some(found)) if found.len() > count => {
                let what = if count == 0 {
                    "solution"
                } else {
                    "further solution"
                };
                Err(DecodeError::Foreign(format!(
                    "it says that there is no {what}, but flowsat finds one"
                )))
            }
            _ => Ok(()),
        }
    }

    fn answers_to_file(&self, file: &ExportedFile, output: &[u8]) -> Result<Answers, DecodeError> {
        let last_line = output
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let is_cut_short =
            last_line.starts_with(b"v") && !last_line.trim_ascii_end().ends_with(b" 0");
        // A cut can change the last of a list of numbers, but only shortens a string of bits.
        let has_numbers = last_line.trim_ascii_end().iter().skip(2).contains(&b' ');
        let mut answers = self
            .answers(&file.reduction, output)
            .map_err(|error| match error {
                DecodeError::Foreign(_) if !has_numbers => error,
                DecodeError::Unreadable(_)
                | DecodeError::Foreign(_)
                | DecodeError::Incomplete(_)
                    if is_cut_short =>
                {
                    DecodeError::Unreadable(
                        "it ends in the middle of a line of the model, so it seems cut short"
                            .to_owned(),
                    )
                }
                error => error,
            })?;
        if (answers.are_all || answers.is_shortest) && !self.is_unedited(file)? {
            (answers.are_all, answers.is_shortest) = (false, false);
        }
        if answers.solutions.is_empty() && !answers.are_all {
            undecided(
                "the file has been changed since it was exported, so this says nothing of the board",
            )
        } else if answers
            .solutions
            .iter()
            .any(|solution| file.excluded.contains(solution))
        {
            Err(DecodeError::Foreign(
                "it is a solution that the export excludes".to_owned(),
            ))
        } else {
            Ok(answers)
        }
    }

    /// It has no solution only if the solver says that there is no answer.
    fn answers(&self, reduction: &Reduction, output: &[u8]) -> Result<Answers, DecodeError> {
        let unreadable = |error| {
            DecodeError::of_reading(error, |error| DecodeError::Unreadable(error.to_string()))
        };
        let output = decode(output, &self.budget).map_err(unreadable)?;
        let graph = &Graph::new(self.board);
        match reduction {
            Reduction::Cnf(formula) if formula.shortest => self.optimum(graph, formula, &output),
            Reduction::Cnf(formula) => {
                let answers = self.models(graph, formula, Reply::parse(&output, &self.budget)?)?;
                match &formula.cases {
                    Some(cases)
                        if answers.solutions.is_empty() && !are_all_refuted(cases, &output) =>
                    {
                        undecided("that refutes some cubes, and not the whole")
                    }
                    Some(_) => Ok(Answers {
                        are_all: answers.solutions.is_empty(),
                        ..answers
                    }),
                    None => Ok(answers),
                }
            }
            Reduction::Dlx1(_) | Reduction::Dlx2 => match CoverReply::parse(&output, &self.budget)?
            {
                CoverReply::Covers(covers) => {
                    let matrix = self.matrix(graph, reduction)?;
                    let index = OptionIndex::new(&matrix, &self.budget)?;
                    let edges = covers.iter().map(|lines| {
                        Ok(matrix.decode(graph, &index.cover_of(lines, &self.budget)?))
                    });
                    self.gather(graph, edges, false)
                }
                CoverReply::Unknown => undecided("the solver gave no verdict"),
                CoverReply::NoCover => Ok(Answers::none()),
            },
        }
    }

    fn models(
        &self,
        graph: &Graph,
        formula: &Formula,
        reply: Reply,
    ) -> Result<Answers, DecodeError> {
        match reply {
            Reply::Models { models, are_all } => self.gather(
                graph,
                models.iter().map(self.model_reader(graph, formula)?),
                are_all,
            ),
            Reply::Unknown => undecided("the solver gave no verdict"),
            Reply::Unsatisfiable => Ok(Answers::none()),
        }
    }

    fn optimum(
        &self,
        graph: &Graph,
        formula: &Formula,
        output: &str,
    ) -> Result<Answers, DecodeError> {
        let variables = self.encoder(graph, formula)?.variable_count();
        let Optimum {
            reply,
            cost,
            is_proved,
        } = Optimum::parse(output, variables, &self.budget)?;
        let answers = self.models(graph, formula, reply)?;
        match answers.solutions.first().map(Solution::length).zip(cost) {
            Some((length, cost)) if is_proved && length != cost => Err(DecodeError::Foreign(
                format!("its optimum is {cost}, but its model uses {length} places"),
            )),
            _ => Ok(Answers {
                is_shortest: is_proved && formula.reach(self.board, self.rules) != Reach::Some,
                ..answers
            }),
        }
    }

    /// Answers with loops are skipped, and so is a broken last one, unless no solution is left.
    fn gather(
        &self,
        graph: &Graph,
        answers: impl ExactSizeIterator<Item = Result<EdgeSet, DecodeError>>,
        mut are_all: bool,
    ) -> Result<Answers, DecodeError> {
        let (count, mut solutions, mut errors) = (answers.len(), Vec::new(), Vec::new());
        for (number, edges) in (1..).zip(answers) {
            self.budget.check()?;
            match edges.and_then(|edges| self.solution_of(graph, &edges)) {
                Ok(solution) => solutions.push(solution),
                Err(error @ DecodeError::Loop(_)) => errors.push(error),
                Err(error) if number == count && !matches!(error, DecodeError::Solve(_)) => {
                    errors.push(error);
                    are_all = false;
                }
                Err(error) => return Err(error),
            }
        }
        if solutions.is_empty() {
            return Err(errors.swap_remove(0));
        }
        Ok(Answers {
            solutions: solutions.into_iter().unique().collect(),
            skipped: errors.len(),
            are_all,
            is_shortest: false,
        })
    }

    fn solution_of(&self, graph: &Graph, edges: &EdgeSet) -> Result<Solution, DecodeError> {
        let routes = edges.routes(graph);
        let solution = graph.solution_of(&routes);
        let is_closed = |cycle: &&Vec<_>| {
            cycle
                .iter()
                .all(|&place| edges.linked(graph, place).count() == 2)
        };
        if let Some(cycle) = edges.loops(graph, &routes).iter().find(is_closed) {
            return Err(DecodeError::Loop(graph.cell(cycle[0])));
        }
        if let Some(fault) = self.board.check(self.rules, &solution).into_iter().next() {
            return Err(DecodeError::Incomplete(fault));
        }
        let used = graph.edges().filter(|&(edge, _)| edges.contains(edge));
        if graph.route_edges(&routes).count() != used.count() {
            return Err(DecodeError::Foreign(
                "it uses edges that lie on no path".to_owned(),
            ));
        }
        Ok(solution)
    }

    /// A partial model is extended by unit propagation, and the edges still open are unused.
    /// Guidance is left aside, so that a model of a version 1 formula is read in the same way.
    fn model_reader<'g>(
        &'g self,
        graph: &'g Graph,
        formula: &Formula,
    ) -> Result<impl FnMut(&Vec<Lit>) -> Result<EdgeSet, DecodeError> + use<'g>, DecodeError> {
        let (whole, budget) = (self.encoder(graph, formula)?, &self.budget);
        let (count, encoder) = (whole.variable_count(), whole.into_plain());
        let form = formula.clauses(self.board, self.rules);
        let mut clauses = encoder.clauses(50, budget)?;
        formula
            .cube
            .iter()
            .flat_map(|cube| &cube.assumed)
            .for_each(|&literal| clauses.push([literal]));
        let given = clauses.len();
        Ok(move |model: &Vec<Lit>| {
            if let Some(stranger) = model.iter().find(|literal| literal.variable() > count) {
                return Err(DecodeError::Foreign(format!(
                    "it sets variable {}, and the formula has {count}",
                    stranger.variable()
                )));
            }
            clauses.truncate(given);
            model.iter().for_each(|&literal| clauses.push([literal]));
            let values = Values::forced_by(&clauses, count, budget)?
                .ok_or_else(|| DecodeError::Foreign("it falsifies a clause".to_owned()))?;
            let edges = encoder.decode(|edge| values.of(edge) == Some(true));
            Ok(match form.deciding && form.allow_loops {
                true => EdgeSet::new(graph, graph.route_edges(&edges.routes(graph))),
                false => edges,
            })
        })
    }
}
