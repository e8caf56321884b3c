//! The first guess on a board of squares: the sweep's search for a tight cover, with several rows propagated at once.
//!
//! One search goes down the board and one up, in turns, since either may be far the quicker.
//! No verdict rests on it: what it finds is checked, and when it runs out, an exact search still has to.

mod band;
mod bits;
mod grid;
mod layout;
#[cfg(test)]
mod tests;

use fearless_simd::Level;

use crate::budget::{Budget, Undecided};
use crate::engine::control::tunables::PASSES_IN_A_TURN;
use crate::engine::control::{Stats, Step};
use crate::graph::{Problem, Routes, places_used};
use band::TERMINAL_EAST;
use grid::{Grid, Mark};
use layout::{Layout, Spot};

pub(super) struct RowSearch<'a> {
    problem: Problem<'a>,
    layout: Layout<'a>,
    /// Downward, and upward. They are gone once there is nothing more to try.
    descents: Vec<Descent>,
    turns: usize,
}

impl<'a> RowSearch<'a> {
    /// None if the board does not suit it. `vectors` are the instructions to use, which change no result.
    pub fn new(problem: Problem<'a>, vectors: Level) -> Option<Self> {
        if problem.optional_lanes && problem.graph.has_lanes() {
            return None;
        }
        let layout = Layout::new(problem.graph)?;
        let grid = Grid::new(&layout, problem.rules.forbids_zigzags(), vectors);
        let descents = grid.map(|grid| Descent {
            grid,
            decisions: Vec::new(),
            is_upward: false,
        });
        Some(Self {
            problem,
            layout,
            descents: descents.into_iter().collect(),
            turns: 0,
        })
    }

    /// It is finished only when there is no tight cover.
    pub fn advance(
        &mut self,
        turns: usize,
        budget: &Budget,
        stats: &mut Stats,
    ) -> Result<Step, Undecided> {
        for _ in 0..turns {
            budget.check()?;
            if self.turns == 1 {
                let upward = self.descents.first().map(Descent::reversed);
                self.descents.extend(upward);
            }
            let Some(descent) = self.descents.get_mut(self.turns % 2) else {
                return Ok(Step::Finished);
            };
            self.turns += 1;
            match descent.advance(&self.layout, self.problem, stats) {
                Step::Paused => {}
                Step::Finished => self.descents.clear(),
                found => return Ok(found),
            }
        }
        Ok(if self.descents.is_empty() {
            Step::Finished
        } else {
            Step::Paused
        })
    }
}

struct Decision {
    spot: Spot,
    shape: u32,
    mark: Mark,
}

/// One depth-first search. Between turns its grid is settled.
struct Descent {
    grid: Grid,
    decisions: Vec<Decision>,
    is_upward: bool,
}

impl Descent {
    /// What was refuted before the first decision stays refuted.
    fn reversed(&self) -> Self {
        let mut grid = self.grid.clone();
        self.decisions
            .iter()
            .take(1)
            .for_each(|first| grid.undo(first.mark));
        Self {
            grid,
            decisions: Vec::new(),
            is_upward: true,
        }
    }

    /// One turn.
    fn advance(&mut self, layout: &Layout, problem: Problem, stats: &mut Stats) -> Step {
        let passes = PASSES_IN_A_TURN * problem.graph.place_bound() as u64;
        let (mut nodes, mut is_sound) = (0, true);
        let step = loop {
            if !is_sound {
                let Some(last) = self.decisions.pop() else {
                    break Step::Finished;
                };
                self.grid.undo(last.mark);
                self.grid.forbid(last.spot, last.shape);
            } else if self.grid.work >= passes {
                break Step::Paused;
            } else if let Some(spot) = self.grid.first_open(self.is_upward) {
                // A terminal leaves along the row first, as in the sweep.
                let shapes = self.grid.shapes_at(spot);
                let shape = if shapes >> TERMINAL_EAST & 1 == 1 {
                    1 << TERMINAL_EAST
                } else {
                    1 << shapes.trailing_zeros()
                };
                self.decisions.push(Decision {
                    spot,
                    shape,
                    mark: self.grid.mark(),
                });
                self.grid.forbid(spot, !shape);
                nodes += 1;
            } else {
                let routes = layout.routes(&self.grid.bands);
                if keeps_apart(problem, &routes) {
                    break Step::Found(routes);
                }
                is_sound = false;
                continue;
            }
            is_sound = self.grid.settle();
        };
        stats.add("nodes", nodes);
        stats.add("passes", std::mem::take(&mut self.grid.work));
        step
    }
}

/// What propagation sees only in part: that no path takes both lanes of a bridge or, if the rules say so, touches itself.
/// `routes` cover the board.
fn keeps_apart(Problem { graph, rules, .. }: Problem, routes: &Routes) -> bool {
    if !rules.forbids_zigzags() && !graph.has_lanes() {
        return true;
    }
    let mut owners = vec![usize::MAX; graph.place_bound()];
    for (color, route) in routes.iter().enumerate() {
        route.iter().for_each(|place| owners[place.index()] = color);
    }
    let touches = || {
        let links = graph.link_table().as_chunks::<4>().0.iter().zip(&owners);
        let alike = links.map(|([east, south, ..], owner)| {
            usize::from(owners.get(east.index()) == Some(owner))
                + usize::from(owners.get(south.index()) == Some(owner))
        });
        alike.sum::<usize>() + routes.len() > places_used(routes)
    };
    graph
        .bridges()
        .all(|[one, other]| owners[one.index()] != owners[other.index()])
        && !(rules.forbids_zigzags() && touches())
}
