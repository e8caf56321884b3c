//! The reduction to CNF.

mod acyclic;
mod clauses;
mod deciding;
mod encoder;
mod guidance;
mod optimum;
mod reply;
mod residue;
mod simplify;

use std::io::{self, Write};
use std::ops::Not;

use super::lists::Lists;
use crate::budget::Undecided;

pub(crate) use encoder::Encoder;
pub(crate) use optimum::Optimum;
pub(crate) use reply::{Reply, ReplyError};
pub(crate) use residue::Residue;
pub(crate) use simplify::Values;

/// How a place's colour is written in variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorCode {
    /// The colour's number in binary: small and fast.
    #[default]
    Binary,
    /// One variable for each colour: the textbook form.
    OneHot,
}

/// The choices in a formula. The default is exact: its models are the solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CnfForm {
    /// How colours are written.
    pub colors: ColorCode,
    /// Leaves out the clauses against detached loops, so a model may not be a solution.
    pub allow_loops: bool,
    /// Adds clauses against U-turns, so a solution may not be a model.
    pub tight: bool,
    /// Leaves out the clauses that lead a solver to a tight solution first. The models are the
    /// same, but large boards are far harder. A tight formula has none anyway.
    pub unguided: bool,
    /// Keeps only the verdict, and is easy whichever that is: no model means no solution, and each model decodes to one.
    /// It overrules the three above.
    pub deciding: bool,
}

/// A variable or its negation, numbered as in DIMACS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(pub i32);

impl Lit {
    /// The variable's number, from 1.
    pub fn variable(self) -> usize {
        self.0.unsigned_abs() as usize
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }

    /// This literal if `keep`, and otherwise its negation.
    pub fn signed(self, keep: bool) -> Self {
        if keep { self } else { !self }
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(-self.0)
    }
}

/// Takes each clause in turn. An error ends the encoding.
pub(crate) type ClauseSink<'a> = dyn FnMut(&[Lit]) -> Encoded + 'a;

pub(crate) type Encoded = Result<(), Undecided>;

pub(crate) type Clauses = Lists<Lit>;

/// Writes one line of DIMACS.
pub(crate) fn write_clause(out: &mut impl Write, clause: &[Lit]) -> io::Result<()> {
    clause
        .iter()
        .try_for_each(|literal| write!(out, "{} ", literal.0))?;
    out.write_all(b"0\n")
}
