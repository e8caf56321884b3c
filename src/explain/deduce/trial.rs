//! "If this, then that breaks": each open edge is supposed drawn and supposed ruled out, and the forced moves are followed.
//!
//! Every technique but the forced moves is such a trial. A bottleneck, say, is one with no move in it.

use super::chain::Chain;
use super::flaw::Flaw;
use super::position::{Breach, Position};
use super::regions::Regions;
use crate::budget::{Budget, Undecided};
use crate::explain::tunables::{LOOKS, Look, MOST_EDGES_SURVEYED, Scope};
use crate::graph::{Edge, Place};
use crate::puzzle::Color;

/// A supposition that fails.
#[derive(Clone, Debug)]
pub(crate) struct Trial {
    pub edge: Edge,
    /// The edge's ends, a tip first if there is one.
    pub ends: [Place; 2],
    /// That of the first end.
    pub color: Option<Color>,
    pub supposes_on: bool,
    /// The places of the moves that lead to the flaw, and the most moves that were followed to find it.
    pub forced: Vec<Place>,
    pub followed: usize,
    pub flaw: Flaw,
    pub scope: Scope,
}

impl Position<'_> {
    /// A failing trial of the first kind of look that has one: short, and near the `focus`. No move may be forced.
    pub fn simplest_trial(
        &mut self,
        focus: Option<Place>,
        budget: &Budget,
    ) -> Result<Option<Trial>, Undecided> {
        let graph = self.graph;
        let open = graph.edges().filter(|&(edge, _)| self.is_open(edge));
        let mut candidates = Vec::new();
        for (edge, ends) in open {
            let apart = |focus| ends.map(|end| graph.distance(focus, end));
            let apart = focus
                .map(apart)
                .map_or(0, |[one, other]| one.min(other) as usize);
            let is_at_a_tip = ends.iter().any(|&end| self.need(end) == 1);
            // Of two alike, the one that lets a line be drawn.
            let is_tight = |&end: &Place| self.slack(end) == 1 && self.must_use(end);
            for supposes_on in [true, false] {
                let draws = !supposes_on || ends.iter().any(is_tight);
                let rank = apart + 2 * usize::from(!is_at_a_tip) + 8 * usize::from(!draws);
                candidates.push((rank, !supposes_on, edge, is_at_a_tip, draws));
            }
        }
        candidates.sort_unstable();
        let is_large = candidates.len() > 2 * MOST_EDGES_SURVEYED;
        let mut regions = Regions::default();
        // For each edge, ruled out and drawn, the widest scope in which that is known to come to rest with no flaw.
        let mut cleared = vec![[None; 2]; self.graph.edge_bound()];

        for look in LOOKS {
            if is_large && look.scope != Scope::Near {
                continue;
            }
            let mut best: Option<(usize, Trial)> = None;
            for (index, &(rank, is_off, edge, is_at_a_tip, draws)) in candidates.iter().enumerate()
            {
                if look.scope != Scope::Near || index % 256 == 0 {
                    budget.check()?;
                }
                let (supposes_on, rank_with) = (!is_off, |moves| rank + 3 * moves);
                let beats_best = |moves| best.as_ref().is_none_or(|best| rank_with(moves) < best.0);
                if !beats_best(0) {
                    break;
                } else if look.scope == Scope::Layout && !is_at_a_tip
                    || look.must_draw && !draws
                    || cleared[edge.index()][usize::from(supposes_on)] >= Some(look.scope)
                {
                    continue;
                }
                let start = self.decided();
                let trial = self.try_out(edge, supposes_on, look, &mut regions, budget);
                // What came to rest will do so again, however far it is followed, and so will each part of it.
                // The arguments from the layout are not complete enough for that to hold of them.
                if trial.is_none() && self.ready.is_empty() && look.scope != Scope::Layout {
                    for part in self.decided_since(start) {
                        let known = &mut cleared[part.index()][usize::from(self.is_on(part))];
                        *known = Some(look.scope).max(*known);
                    }
                }

                self.undo_to(start);
                if let Some(trial) = trial
                    && trial.forced.len() <= look.longest
                    && beats_best(trial.forced.len())
                {
                    best = Some((rank_with(trial.forced.len()), trial));
                }
            }
            if let Some((_, trial)) = best {
                return Ok(Some(self.oriented(trial)));
            }
        }
        Ok(None)
    }

    /// With the end first that is best to tell it from. The position must be as it was before the trial.
    pub fn oriented(&self, mut trial: Trial) -> Trial {
        let order = |&end: &Place| (self.color(end).is_none(), self.need(end), self.slack(end));
        trial.ends.sort_by_key(order);
        trial.color = self.color(trial.ends[0]);
        trial
    }

    /// One that fails with no move.
    pub fn bare_trial(&self, edge: Edge, supposes_on: bool, flaw: Flaw) -> Trial {
        self.oriented(Trial {
            edge,
            ends: self.ends(edge),
            color: None,
            supposes_on,
            forced: Vec::new(),
            followed: 0,
            flaw,
            scope: Scope::Near,
        })
    }

    /// Makes up to `most` forced moves, the earliest first.
    pub fn follow(&mut self, most: usize) -> Result<(), Breach> {
        let mut moves = 0;
        while moves < most
            && let Some(place) = self.ready.pop_front()
        {
            if let Some(force) = self.forced_at(place) {
                self.make_move(place, force)?;
                moves += 1;
            }
        }
        Ok(())
    }

    /// The caller undoes it.
    pub fn try_out(
        &mut self,
        edge: Edge,
        supposes_on: bool,
        look: Look,
        regions: &mut Regions,
        budget: &Budget,
    ) -> Option<Trial> {
        let start = self.decided();
        self.last_move = None;
        let followed = self
            .decide(edge, supposes_on)
            .and_then(|()| self.follow(look.followed));
        let (chain, flaw, scope) = match followed {
            Err(breach) => {
                let chain = Chain::to_breach(self, start, breach);
                (chain, self.flaw_of(breach), Scope::Near)
            }
            Ok(()) => {
                let flaw = match look.scope {
                    Scope::Near => None,
                    Scope::Regions => regions.flaw(self),
                    Scope::Layout => self.flaw_in_layout(budget),
                }?;
                (Chain::to_flaw(self, start, &flaw), flaw, look.scope)
            }
        };
        let mut forced = chain.moves();
        // The move that broke a rule may have drawn nothing.
        if let Err(Breach::Barred(..)) = followed {
            forced.extend(self.last_move.filter(|last| !forced.contains(last)));
        }
        Some(Trial {
            forced,
            followed: look.followed,
            scope,
            ..self.bare_trial(edge, supposes_on, flaw)
        })
    }
}
