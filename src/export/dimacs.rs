//! The DIMACS file, and its kin WCNF and iCNF.

use std::io::{self, Write};

use super::header::write_list;
use super::{Formula, Reach};
use crate::budget::Undecided;
use crate::reduce::cnf::{ClauseSink, Encoded, Encoder, Lit, write_clause};
use crate::solve::Run;

impl Run<'_> {
    /// What the models are, and what it proves if there is none.
    fn promises(&self, formula: &Formula) -> Vec<&'static str> {
        let (form, without_cover) = (
            formula.clauses(self.board, self.rules),
            formula.without_cover,
        );
        let is_relaxed = formula.has_a_relaxation(self.rules);
        let reach = formula.reach(self.board, self.rules);
        let excludes = !formula.excluded.is_empty();
        let has_tight_clauses = !form.unguided || form.tight;
        let promises = [
            (
                form.deciding,
                "deciding: UNSAT proves that there is no solution, and every model decodes to one",
            ),
            (
                formula.shortest,
                "shortest: the optimum is the number of places that the shortest solution uses",
            ),
            (
                form.allow_loops && form.deciding,
                "NOT EXACT: a model may hold detached loops, which decoding drops, so it does not serve counting",
            ),
            (
                form.allow_loops && !form.deciding,
                "NOT EXACT: a model may hold detached loops, so it may be no solution, and counts may be too high",
            ),
            (
                reach == Reach::Some,
                "NOT EXACT: solutions with U-turns or loose corners are left out, so UNSAT decides nothing, and counts may be too low",
            ),
            (
                reach == Reach::All && !form.allow_loops && !without_cover && !is_relaxed,
                "exact: the models, projected on the edges, are the solutions, one to one",
            ),
            (
                excludes,
                "except: the solutions on the exclude lines are no models, and what follows is about the others",
            ),
            (
                reach == Reach::SomeIfAny,
                "complete: loose solutions are left out, so counts may be too low, but UNSAT proves that there is no solution",
            ),
            (
                reach == Reach::All && form.allow_loops,
                "complete: every solution is a model, so UNSAT proves that there is no solution",
            ),
            (
                without_cover,
                "lemma: paths that cover the board also join the pairs, so cover is not asked for",
            ),
            (
                is_relaxed,
                "lemma: paths that cover the board also join the pairs, so a tight connection is asked for too, on variables of its own",
            ),
            (
                reach == Reach::SomeIfAny || is_relaxed,
                "lemma: without cover, cutting off U-turns and flipping turns upward make any solution tight, since each shortens or raises a path",
            ),
            (
                (reach == Reach::SomeIfAny || is_relaxed) && excludes,
                "lemma: each such move leaves a place unused, so it cannot end in an excluded solution, which covers the board",
            ),
            (
                has_tight_clauses && formula.stated(self.rules).admit_only_tight_solutions(),
                "lemma: under both rules every solution is tight, since a U-turn is a zigzag, and cover makes the place inside a turn end a path or turn the same way",
            ),
            (
                formula.cube.is_some(),
                "part: all this holds of the cubes together; UNSAT of this one alone says nothing of the board",
            ),
        ];
        promises
            .into_iter()
            .filter_map(|(applies, promise)| applies.then_some(promise))
            .collect()
    }

    pub(super) fn write_dimacs(
        &self,
        formula: &Formula,
        encoder: &Encoder,
        out: &mut impl Write,
    ) -> io::Result<()> {
        self.write_dimacs_header(formula, encoder, out)?;
        for promise in self.promises(formula) {
            writeln!(out, "c {promise}")?;
        }
        writeln!(
            out,
            "c places are the cells row by row, then the vertical lane of each bridge"
        )?;
        writeln!(
            out,
            "c edges go by place: east then south, or on hexagons north-east, south-east then south"
        )?;
        let parts = match &encoder.cover {
            Some(cover) => vec![(encoder, "connection: "), (cover, "cover: ")],
            None => vec![(encoder, "")],
        };
        for (part, whose) in parts {
            for block in part.blocks() {
                let (first, last) = (block.variables.start, block.variables.end - 1);
                writeln!(
                    out,
                    "c {whose}variables {first} to {last}, {} for each {}",
                    block.each, block.meaning
                )?;
            }
        }
        for (variable, (_, ends)) in encoder
            .shown()
            .zip(encoder.graph.edges())
            .filter(|_| formula.map)
        {
            let [one, other] = ends.map(|end| encoder.graph.cell(end));
            writeln!(out, "c edge {variable} {one} {other}")?;
        }
        if formula.cases.is_some() {
            writeln!(out, "p inccnf")?;
        } else if !formula.shortest {
            self.write_sizes(encoder, out)?;
        }
        let mut written = Ok(());
        // The sink's error only ends the encoding. The cause is kept here.
        let _ = encode(encoder, &mut |clause| {
            let mark: &[u8] = if formula.shortest { b"h " } else { b"" };
            written = out.write_all(mark).and_then(|()| write_clause(out, clause));
            written
                .as_ref()
                .map_or(Err(Undecided::Cancelled), |()| Ok(()))
        });
        written?;
        if formula.shortest {
            for (literal, weight) in encoder.costs() {
                writeln!(out, "{weight} {} 0", (!literal).0)?;
            }
        }
        for assumed in formula.cases.iter().flatten() {
            write!(out, "a ")?;
            write_clause(out, assumed)?;
        }
        Ok(())
    }

    /// The count comes before the clauses, so they are made twice rather than held.
    fn write_sizes(&self, encoder: &Encoder, out: &mut impl Write) -> io::Result<()> {
        let mut clauses = 0u64;
        let count = &mut |_: &[Lit]| {
            clauses += 1;
            self.budget.check_at(clauses as usize)
        };
        encode(encoder, count).map_err(io::Error::other)?;
        writeln!(out, "c t pmc\np cnf {} {clauses}", encoder.variable_count())?;
        write_list(out, "p show", encoder.shown(), " 0")
    }
}

/// Some tools trip over an empty clause, so it is written as a contradiction.
fn encode(encoder: &Encoder, sink: &mut ClauseSink) -> Encoded {
    encoder.encode(&mut |clause| match clause {
        [] if encoder.variable_count() > 0 => {
            [Lit(1), Lit(-1)].iter().try_for_each(|&unit| sink(&[unit]))
        }
        _ => sink(clause),
    })
}
