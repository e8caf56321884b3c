//! Another program as the solver. It is run afresh on the whole formula for each question.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::BYTES_PER_CLAUSE;
use super::backend::{Backend, Model};
use crate::budget::{Budget, Undecided};
use crate::engine::control::Halt;
use crate::external::{MAX_OUTPUT, Program, Scratch};
use crate::reduce::cnf::{Clauses, Encoder, Lit, Reply, ReplyError, write_clause};

/// Stand for the files to which a solver such as MiniSat writes its model, and to which one writes a proof.
const RESULT: &str = "{out}";
const PROOF: &str = "{proof}";

type FormulaWriter<'a> = dyn Fn(&mut dyn Write) -> io::Result<()> + 'a;

fn is_named(program: &Program, names: [&str; 2]) -> bool {
    Path::new(&program.name)
        .file_stem()
        .is_some_and(|stem| names.iter().any(|name| stem == *name))
}

/// The command with the arguments that it needs, if the user left them out.
fn completed(mut program: Program) -> Program {
    if !program.mentions("{}") {
        program.arguments.push("{}".into());
    }
    if is_named(&program, ["minisat", "glucose"]) && !program.mentions(RESULT) {
        program.arguments.push(RESULT.into());
    }
    program
}

fn unavailable(program: &Program, error: io::Error) -> Halt {
    match error.downcast::<Undecided>() {
        Ok(limit) => limit.into(),
        Err(error) => Halt::Unavailable(format!(
            "cannot run the solver {}: {error}",
            program.name.display()
        )),
    }
}

/// The reply, and the folder that holds any proof.
fn ask(
    program: &Program,
    write_formula: &FormulaWriter,
    budget: &Budget,
) -> Result<(Reply, Scratch), Halt> {
    let start = || {
        let folder = Scratch::new()?;
        let formula = folder.path("formula.cnf");
        let mut file = BufWriter::with_capacity(1 << 16, budget.guard(File::create(&formula)?));
        write_formula(&mut file).and_then(|()| file.flush())?;
        let running = program
            .replacing(RESULT, &folder.path("result"))
            .replacing(PROOF, &folder.path("proof"))
            .start_on(&formula)?;
        Ok((folder, running))
    };
    let (folder, running) = start().map_err(|error| unavailable(program, error))?;
    let finished = running.finish(budget)?;
    let result = folder.path("result");
    let name = program.name.display();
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
        (Ok(reply @ Reply::Models { .. }), Some(0 | 10 | 20 | 30))
        | (Ok(reply @ Reply::Unsatisfiable), Some(0 | 20)) => Ok((reply, folder)),
        (Err(ReplyError::Limit(limit)), _) => Err(limit.into()),
        (Err(error), Some(0 | 10 | 20 | 30)) => Err(gave_up(format!("{error}; ")).into()),
        _ => Err(gave_up(String::new()).into()),
    }
}

/// Whether the program says that the formula has no model. One that it gives is checked.
pub(crate) fn refutes_outside(
    program: &Program,
    encoder: &Encoder,
    budget: &Budget,
) -> Result<bool, Halt> {
    let mut outside = Outside {
        clauses: encoder.clauses(BYTES_PER_CLAUSE, budget)?,
        variables: encoder.variable_count(),
        ..Outside::new(program.clone())
    };
    Ok(outside.solve(budget)?.is_none())
}

/// Copies the program's refutation of the formula to `proof`, unchecked, and returns whether there is one.
pub(crate) fn prove_outside(
    program: &Program,
    write_formula: &FormulaWriter,
    budget: &Budget,
    proof: &mut dyn Write,
) -> Result<bool, Halt> {
    let mut program = completed(program.clone());
    // Most solvers take a proof's file where MiniSat takes its result's.
    if !program.mentions(PROOF) && !program.mentions(RESULT) {
        if is_named(&program, ["cadical", "kissat"]) && !program.mentions("binary") {
            program.arguments.insert(0, "--no-binary".into());
        }
        program.arguments.push(PROOF.into());
    }
    let no_proof = || {
        Halt::Unavailable(format!(
            "the solver {} wrote none; if it can, put {PROOF} where its command takes the proof's file",
            program.name.display()
        ))
    };
    if !program.mentions(PROOF) {
        return Err(no_proof());
    }
    let (Reply::Unsatisfiable, folder) = ask(&program, write_formula, budget)? else {
        return Ok(false);
    };
    let mut file = File::open(folder.path("proof")).map_err(|_| no_proof())?;
    match io::copy(&mut file, &mut budget.guard(proof))
        .map_err(|error| unavailable(&program, error))?
    {
        0 => Err(no_proof()),
        _ => Ok(true),
    }
}

pub(super) struct Outside {
    program: Program,
    clauses: Clauses,
    variables: usize,
}

impl Outside {
    pub fn new(program: Program) -> Self {
        Self {
            program: completed(program),
            clauses: Clauses::default(),
            variables: 0,
        }
    }

    fn write_formula(&self, mut out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "p cnf {} {}", self.variables, self.clauses.len())?;
        self.clauses
            .iter()
            .try_for_each(|clause| write_clause(&mut out, clause))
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
        let (Reply::Models { models, .. }, _) =
            ask(&self.program, &|out| self.write_formula(out), budget)?
        else {
            return Ok(None);
        };
        let mut values = vec![false; self.variables + 1];
        for literal in models[0]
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
