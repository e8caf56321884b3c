//! A supposition that fails, made again move by move, so that each move has its own reason.

use itertools::Itertools;

use super::position::{Ban, Breach, Mark};
use super::regions::Regions;
use super::{Deducer, Flaw, Forced, Harm, Move, RuledOut, Trial};
use crate::budget::{Budget, Undecided};
use crate::explain::tunables::{LOOKS, Look, Scope};
use crate::graph::Edge;

#[derive(Clone, Debug)]
pub(crate) struct Supposition {
    pub trial: Trial,
    /// The moves that lead from it to the flaw.
    pub moves: Vec<Forced>,
    /// The bans that the flaw leans on.
    pub off: Vec<RuledOut>,
}

/// A shape of supposition that recurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// It makes a turn, or forces a corner, and that or its diagonal runs into trouble.
    BlockedTurn,
    /// It leaves a place beside it no way but one that runs beside itself.
    Pocket,
}

impl Supposition {
    pub fn pattern(&self) -> Option<Pattern> {
        let is_starved = matches!(self.trial.flaw, Flaw::DeadEnd(_) | Flaw::Stuck(..));
        let is_a_zigzag = |off: &RuledOut| off.harm == Harm::Zigzag;
        match &self.moves.iter().map(|forced| forced.kind).collect_vec()[..] {
            _ if self.trial.scope != Scope::Near => None,
            [Move::Corner | Move::Diagonal] | [Move::Corner, Move::Diagonal] => {
                Some(Pattern::BlockedTurn)
            }
            [] if is_starved
                && self.trial.supposes_on
                && !self.off.is_empty()
                && self.off.iter().all(is_a_zigzag) =>
            {
                Some(Pattern::Pocket)
            }
            _ => None,
        }
    }
}

impl Deducer<'_> {
    /// The position must be as it was before the trial. The caller undoes what this does to it, and to `is_told`.
    pub(super) fn walk(&mut self, trial: Trial) -> Supposition {
        // What blocks an edge from now on may be a move that is not shown.
        for (edge, _) in self.position.graph.edges() {
            self.is_told[edge.index()] |= self.position.is_blocked(edge);
        }
        self.is_supposing = true;
        let (mut moves, mut left) = (Vec::<Forced>::new(), trial.followed);
        let mut result = self.position.decide(trial.edge, trial.supposes_on);
        while result.is_ok()
            && left > 0
            && let Some(place) = self.position.ready.pop_front()
        {
            let Some(force) = self.position.forced_at(place) else {
                continue;
            };
            if trial.forced.contains(&place) {
                let next = self.describe(place);
                let apart = match moves.last_mut() {
                    Some(last) => next.and_then(|next| last.absorb(next)),
                    None => next,
                };
                moves.extend(apart);
            }
            (result, left) = (self.position.make_move(place, force), left - 1);
        }
        let off = self.tell(trial.flaw.places(), trial.flaw.is_for_want_of_ways());
        self.is_supposing = false;
        Supposition { trial, moves, off }
    }

    /// The shortest reason that is found why no solution has `edge` drawn, or else ruled out. Moves may be forced.
    pub fn refute(
        &self,
        edge: Edge,
        is_on: bool,
        budget: &Budget,
    ) -> Result<Option<Supposition>, Undecided> {
        let position = &self.position;
        if !position.is_open(edge) {
            let flaw = match position.mark(edge) {
                Mark::Off(Ban::Given | Ban::Full(_)) => None,
                Mark::Off(Ban::DeadEnd(place)) => Some(Flaw::DeadEnd(place)),
                Mark::Off(ban) => Some(position.flaw_of(Breach::Barred(edge, ban))),
                _ => None,
            };
            return Ok(flaw.filter(|_| is_on).map(|flaw| Supposition {
                trial: position.bare_trial(edge, is_on, flaw),
                moves: Vec::new(),
                off: Vec::new(),
            }));
        }
        // First only what the edge sets off, and then with all that was forced before.
        let wide = [Scope::Near, Scope::Regions].map(|scope| Look {
            scope,
            followed: position.graph.place_bound(),
            longest: 12,
            must_draw: false,
        });
        let looks = LOOKS.map(|look| (look, false));
        for (look, is_wide) in looks.into_iter().chain(wide.map(|look| (look, true))) {
            budget.check()?;
            let mut start = self.clone();
            start.position.ready.retain(|_| is_wide);
            let regions = &mut Regions::default();
            let trial = (start.position.clone()).try_out(edge, is_on, look, regions, budget);
            if let Some(trial) = trial.filter(|trial| trial.forced.len() <= look.longest) {
                return Ok(Some(start.walk(position.oriented(trial))));
            }
        }
        Ok(None)
    }
}
