//! What is left of a formula once some edges are settled, so that a solver sees only the open part of the board.

use super::{Encoder, Lit};
use crate::graph::Settled;

/// What has become of one of the encoder's variables.
#[derive(Clone, Copy)]
enum Fate {
    /// In no clause that the solver has been given.
    Unseen,
    Known(bool),
    /// It always equals this variable, which is no alias itself.
    Alias(Lit),
    /// The solver knows it as this one.
    Given(Lit),
}

pub(crate) struct Residue {
    fates: Vec<Fate>,
    given: i32,
    rest: Vec<Lit>,
}

impl Residue {
    /// The encoder must write colours in binary. From now on it leaves out the clauses of finished places.
    pub fn new(encoder: &mut Encoder, settled: &Settled) -> Self {
        let mut fates = vec![Fate::Unseen; encoder.variable_count() + 1];
        for (edge, _) in encoder.graph.edges() {
            fates[encoder.edge(edge).variable()] =
                settled.is_used(edge).map_or(Fate::Unseen, Fate::Known);
        }
        encoder.finished = vec![false; encoder.graph.place_bound()];
        for place in encoder.graph.places() {
            if settled.is_finished(encoder.graph, place) {
                encoder.finished[place.index()] = true;
                if let Some(used) = encoder.used(place) {
                    fates[used.variable()] = Fate::Known(settled.color(place).is_some());
                }
            }
            let leader = settled.leader(place);
            for (bit, variable) in encoder.colors.of(place.index()).enumerate() {
                fates[variable.variable()] = match settled.color(place) {
                    Some(color) => Fate::Known(color.index() >> bit & 1 == 1),
                    None if leader == place => Fate::Unseen,
                    None => Fate::Alias(encoder.colors.at(leader.index(), bit)),
                };
            }
        }
        Self {
            fates,
            given: 0,
            rest: Vec::new(),
        }
    }

    /// How many the solver has been given.
    pub fn variable_count(&self) -> u64 {
        self.given as u64
    }

    /// What is left of `clause` in the solver's numbers, or none if the solver need not see it.
    pub fn of(&mut self, clause: &[Lit]) -> Option<&[Lit]> {
        self.rest.clear();
        for &literal in clause {
            let literal = match self.fates[literal.variable()] {
                Fate::Alias(other) => other.signed(literal.is_positive()),
                _ => literal,
            };
            match self.fates[literal.variable()] {
                Fate::Known(value) if value == literal.is_positive() => return None,
                Fate::Known(_) => {}
                _ if self.rest.contains(&!literal) => return None,
                _ if self.rest.contains(&literal) => {}
                _ => self.rest.push(literal),
            }
        }
        if let [unit] = self.rest[..]
            && let fate @ Fate::Unseen = &mut self.fates[unit.variable()]
        {
            *fate = Fate::Known(unit.is_positive());
            return None;
        }
        for literal in &mut self.rest {
            let fate = &mut self.fates[literal.variable()];
            let given = match *fate {
                Fate::Given(given) => given,
                _ => {
                    self.given += 1;
                    Lit(self.given)
                }
            };
            *fate = Fate::Given(given);
            *literal = given.signed(literal.is_positive());
        }
        Some(&self.rest)
    }

    /// The value of an edge, given those of the solver's variables.
    pub fn is_true(&self, edge: Lit, model: &[bool]) -> bool {
        match self.fates[edge.variable()] {
            Fate::Known(value) => value,
            Fate::Given(given) => model.get(given.variable()) == Some(&true),
            Fate::Unseen | Fate::Alias(_) => false,
        }
    }
}
