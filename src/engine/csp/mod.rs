//! Flow Free as a constraint problem over colours: a variable for each place, and as values the
//! colours and, where a place may stay unused, blank.
//!
//! A coloured place needs as many neighbours of its colour as its path has edges there: exactly
//! as many without zigzags, and at least as many with them. Those constraints admit loops and do
//! not fix the edges, so each full colouring is then turned into all the solutions that it draws.

mod domains;
pub(super) mod dumb;
pub(super) mod smart;

use super::backtrack;
use crate::engine::control::{Halt, Query, Sink, Stats};
use crate::graph::{Place, Problem};
use crate::puzzle::Color;

/// A colour, or none for blank.
type Value = Option<Color>;

fn values(problem: Problem, place: Place) -> impl Iterator<Item = Value> {
    let own = problem.graph.terminal_color(place);
    let colors = problem
        .graph
        .colors()
        .filter(move |&color| own.is_none_or(|own| own == color));
    colors
        .map(Some)
        .chain((!problem.must_use(place)).then_some(None))
}

/// Reports every solution whose colours are exactly `value`: none if the colouring holds a loop.
fn realize(query: &Query, value: impl Fn(Place) -> Value, sink: &mut Sink) -> Result<(), Halt> {
    let whole = query.problem.graph;
    let mut graph = whole.clone();
    for place in whole.places() {
        match value(place) {
            None => graph.remove(place),
            color => graph.retain_links(place, |next| value(next) == color),
        }
    }
    let problem = Problem::new(&graph, query.problem.rules.covering(true));
    backtrack::search(
        &query.about(problem, query.goal),
        &mut Stats::default(),
        sink,
    )
}
