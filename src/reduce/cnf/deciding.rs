//! What makes one formula easy both to satisfy and to refute.
//!
//! Tight connections are few, and soon refuted. Tight covers are fewer, and soon found. So the formula is that of a
//! tight connection, whose guide says that it covers the board. The rest steers solvers of CaDiCaL's family, which
//! decide the variables of the latest conflicts first, and the others from the last down or, in their stable mode, from the first up.

use itertools::{Itertools, chain};

use super::{ClauseSink, CnfForm, Encoded, Encoder, Lit};
use crate::graph::Problem;
use crate::puzzle::Rules;

impl<'a> Encoder<'a> {
    /// A tight connection, and on other variables an exact cover, which may have U-turns. The cover's lie in the middle,
    /// so that a solver comes to them only once it has a connection.
    pub fn around_a_cover(problem: Problem<'a>, form: CnfForm) -> Option<Self> {
        let edges = problem.graph.edges().count();
        let cover = Self::with_gaps(problem, form, [edges, 0])?;
        let form = CnfForm {
            tight: true,
            allow_loops: true,
            ..form
        };
        let gaps = [0, cover.variable_count() - edges];
        let mut connection =
            Self::with_gaps(problem.with_rules(Rules::NUMBERLINK), form, gaps)?.guided()?;
        connection.cover = Some(Box::new(cover));
        Some(connection)
    }

    /// That of a tight formula, which says that the solution covers the board.
    pub(super) fn lone_guide(&self) -> Option<Lit> {
        let guides = self.guides.as_ref()?;
        (self.form.tight && !guides.variables.is_empty()).then(|| guides.at(0, 0))
    }

    /// Under the guide, the cover is the connection itself.
    pub(super) fn encode_cover(&self, sink: &mut ClauseSink) -> Encoded {
        let Some((cover, guide)) = self.cover.as_ref().zip(self.lone_guide()) else {
            return Ok(());
        };
        cover.encode(sink)?;
        self.graph.edges().try_for_each(|(edge, _)| {
            let (own, other) = (self.edge(edge), cover.edge(edge));
            sink(&[!guide, !own, other])?;
            sink(&[!guide, own, !other])
        })
    }
}

/// Passes each clause on twice, once for each value of `guide`. That puts the guide in every conflict, so that it
/// stays the first decision. Otherwise other decisions soon make it false, and it is not tried again.
pub(super) fn either_way<'a>(
    guide: Lit,
    sink: &'a mut ClauseSink,
) -> impl FnMut(&[Lit]) -> Encoded + 'a {
    move |clause| match clause {
        [] | [_] => sink(clause),
        _ => [guide, !guide]
            .iter()
            .try_for_each(|value| sink(&chain(clause, [value]).copied().collect_vec())),
    }
}
