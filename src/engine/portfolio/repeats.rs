//! Keeps two searches from reporting one solution twice, in bounded memory.

use rustc_hash::FxHashSet;

use crate::engine::control::tunables::REMEMBERED_PLACES;
use crate::graph::Routes;

#[derive(Default)]
pub(super) struct Reported {
    solutions: FxHashSet<Routes>,
    places: usize,
}

impl Reported {
    /// Whether `routes` is not among those remembered. It is remembered too, while there is room.
    pub fn is_new(&mut self, routes: &Routes) -> bool {
        let is_new = !self.solutions.contains(routes);
        if is_new && !self.is_full() {
            self.places += routes.iter().map(Vec::len).sum::<usize>();
            self.solutions.insert(routes.clone());
        }
        is_new
    }

    /// From here on only one search may list, and it must be one that never repeats itself.
    /// There is always room for two, so that every search can help to find a second solution.
    pub fn is_full(&self) -> bool {
        self.places >= REMEMBERED_PLACES && self.solutions.len() >= 2
    }

    pub fn any(&self) -> Option<&Routes> {
        self.solutions.iter().next()
    }
}
