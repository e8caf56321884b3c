//! Another program as the solver. It is run afresh on the whole formula for each question.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::backend::{Backend, Model};
use crate::budget::{Budget, Undecided};
use crate::engine::control::Halt;
use crate::external::{MAX_OUTPUT, Program, Scratch};
use crate::reduce::cnf::write_clause;
use crate::reduce::cnf::{Clauses, Lit, Reply, ReplyError};

/// Stands for the file to which a solver such as MiniSat writes its model.
const RESULT: &str = "{out}";

pub(super) struct Outside {
    program: Program,
    clauses: Clauses,
    variables: usize,
}

impl Outside {
    pub fn new(mut program: Program) -> Self {
        if !program.mentions("{}") {
            program.arguments.push("{}".into());
        }
        let name = Path::new(&program.name).file_stem().unwrap_or_default();
        if (name == "minisat" || name == "glucose") && !program.mentions(RESULT) {
            program.arguments.push(RESULT.into());
        }
        Self {
            program,
            clauses: Clauses::default(),
            variables: 0,
        }
    }

    fn write_formula(&self, path: &Path, budget: &Budget) -> io::Result<()> {
        let mut file =
            BufWriter::with_capacity(1 << 16, budget.guard(std::fs::File::create(path)?));
        writeln!(file, "p cnf {} {}", self.variables, self.clauses.len())?;
        self.clauses
            .iter()
            .try_for_each(|clause| write_clause(&mut file, clause))?;
        file.flush()
    }

    fn ask(&self, budget: &Budget) -> Result<Reply, Halt> {
        let name = self.program.name.display();
        let unavailable = |error: io::Error| match error.downcast::<Undecided>() {
            Ok(limit) => limit.into(),
            Err(error) => Halt::Unavailable(format!("cannot run the solver {name}: {error}")),
        };
        let folder = Scratch::new().map_err(unavailable)?;
        let (formula, result) = (folder.path("formula.cnf"), folder.path("result"));
        self.write_formula(&formula, budget).map_err(unavailable)?;
        let running = self
            .program
            .replacing(RESULT, &result)
            .start_on(&formula)
            .map_err(unavailable)?;
        let finished = running.finish(budget)?;
        let gave_up = |why: String| {
            Undecided::GaveUp(format!(
                "the solver {name} gave no answer ({why}{})",
                finished.ending()
            ))
        };
        let size = std::fs::metadata(&result)
            .ok()
            .map(|data| data.len())
            .filter(|&size| size <= MAX_OUTPUT as u64);
        budget.reserve(size.unwrap_or(0) as usize)?;
        let written = size.and_then(|_| std::fs::read(&result).ok());
        let reply = Reply::parse(
            &String::from_utf8_lossy(written.as_ref().unwrap_or(&finished.output)),
            budget,
        );
        // 10 means satisfiable, 20 unsatisfiable, and clasp's 30 satisfiable with the search exhausted.
        match (reply, finished.code()) {
            (Ok(model @ Reply::Model(_)), Some(0 | 10 | 20 | 30)) => Ok(model),
            (Ok(Reply::Unsatisfiable), Some(0 | 20)) => Ok(Reply::Unsatisfiable),
            (Err(ReplyError::Limit(limit)), _) => Err(limit.into()),
            (Err(error), Some(0 | 10 | 20 | 30)) => Err(gave_up(format!("{error}; ")).into()),
            _ => Err(gave_up(String::new()).into()),
        }
    }
}

impl Backend for Outside {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.variables = clause
            .iter()
            .map(|literal| literal.variable())
            .fold(self.variables, usize::max);
        self.clauses.push(clause);
    }

    fn solve(&mut self, budget: &Budget) -> Result<Option<Model>, Halt> {
        let Reply::Model(literals) = self.ask(budget)? else {
            return Ok(None);
        };
        let mut values = vec![false; self.variables + 1];
        for literal in literals
            .iter()
            .filter(|literal| literal.variable() <= self.variables)
        {
            values[literal.variable()] = literal.is_positive();
        }
        let holds = |clause: &[Lit]| {
            clause
                .iter()
                .any(|literal| values[literal.variable()] == literal.is_positive())
        };
        if self.clauses.iter().all(holds) {
            Ok(Some(values))
        } else {
            Err(Halt::Wrong(format!(
                "the model from {} does not satisfy the formula",
                self.program.name.display()
            )))
        }
    }
}
