//! Leads a solver to a tight solution first, and keeps every model.
//!
//! Each tight clause also holds if a *guide* variable is false, so with every guide false the
//! formula is the unguided one. Guides are numbered last, and solvers of CaDiCaL's family begin by
//! setting the last variable true. No other variable changes its number.

use itertools::{Itertools, chain};

use super::encoder::Block;
use super::{ClauseSink, Encoded, Encoder, Lit};

impl Encoder<'_> {
    /// None if that takes more variables than DIMACS can number.
    pub fn guided(mut self) -> Option<Self> {
        let (rules, mut first) = (self.problem.rules, self.variable_count() + 1);
        if !self.form.tight {
            let each = usize::from(self.graph.tiling().side_count());
            self.turns = Block {
                variables: first..first + each * self.graph.place_bound(),
                each,
                ..self.turns
            };
            first = self.turns.variables.end;
        }
        let (count, meaning) = match rules {
            _ if rules.requires_cover() && (self.form.tight || rules.forbids_zigzags()) => (0, ""),
            _ if self.form.tight => (1, "guide: if it is true, the solution covers the board"),
            _ if rules.requires_cover() => (1, "guide: if it is true, the solution is tight"),
            _ => (
                2,
                "guide: if the first is true the solution is tight, and if the second, it also covers the board",
            ),
        };
        self.guides = Some(Block {
            variables: first..first + count,
            each: 1,
            meaning,
        });
        (first + count < i32::MAX as usize).then_some(self)
    }

    pub(super) fn guidance(&self, sink: &mut ClauseSink) -> Encoded {
        let Some(guides) = &self.guides else {
            return Ok(());
        };
        let mut guides = (0..guides.variables.len()).map(|index| guides.at(index, 0));
        let mut tight = None;
        if !self.form.tight {
            tight = guides.next();
            self.no_u_turns(&mut under(tight, sink))?;
            self.corner_rule(&mut under(tight, sink))?;
        }
        let covering = guides.next();
        if covering.is_none() {
            return Ok(());
        }
        let sink = &mut under(covering, sink);
        let used = self.graph.places().filter_map(|place| self.used(place));
        chain(tight, used).try_for_each(|literal| sink(&[literal]))?;
        let mut covered = self.clone();
        covered.problem.rules = self.problem.rules.covering(true);
        covered.corner_rule(sink)
    }
}

/// Passes each clause on as one that need hold only if `guide` does.
fn under<'a>(guide: Option<Lit>, sink: &'a mut ClauseSink) -> impl FnMut(&[Lit]) -> Encoded + 'a {
    move |clause| sink(&chain(clause.iter().copied(), guide.map(|guide| !guide)).collect_vec())
}
