//! A connection on its way to a cover: the paths, and what they still leave out.

use fastrand::Rng;
use itertools::Itertools;

use super::gaps::Gaps;
use super::paths::{PathSystem, Toggle};
use crate::graph::{Place, Problem, Routes};

/// The gaps are just the unused places that are no lanes, and each unused lane that the rules
/// call for is among the missing.
pub(super) struct Draft<'a> {
    problem: Problem<'a>,
    pub paths: PathSystem<'a>,
    pub gaps: Gaps<'a>,
    pub missing_lanes: Vec<Place>,
    /// Whether every gap has found a partner, after which the paths are pressed into them.
    pub is_balanced: bool,
}

impl<'a> Draft<'a> {
    pub fn new(problem: Problem<'a>, routes: &Routes, random: &mut Rng) -> Self {
        let paths = PathSystem::new(problem.graph, routes);
        let is_missing = |&lane: &Place| problem.must_use(lane) && paths.color(lane).is_none();
        let mut missing_lanes = problem
            .graph
            .bridges()
            .flatten()
            .filter(is_missing)
            .collect_vec();
        random.shuffle(&mut missing_lanes);
        Self {
            problem,
            gaps: Gaps::new(problem.graph, paths.gaps()),
            paths,
            missing_lanes,
            is_balanced: false,
        }
    }

    pub fn apply(&mut self, toggle: &Toggle) {
        self.paths.apply(toggle);
        self.gaps.close(toggle.taken());
        toggle
            .freed()
            .iter()
            .for_each(|&place| self.gaps.open(place));
    }

    /// Takes note of which of these places the paths use now.
    pub fn note(&mut self, places: &[Place]) {
        for &place in places {
            match (self.paths.color(place), self.problem.graph.twin(place)) {
                (None, Some(_))
                    if self.problem.must_use(place) && !self.missing_lanes.contains(&place) =>
                {
                    self.missing_lanes.push(place)
                }
                (None, None) if !self.gaps.has(place) => self.gaps.open(place),
                (Some(_), None) if self.gaps.has(place) => self.gaps.close(&[place]),
                _ => {}
            }
        }
        self.missing_lanes
            .retain(|&lane| self.paths.color(lane).is_none());
        if cfg!(debug_assertions) {
            self.paths.assert_consistent();
            self.gaps.assert_consistent();
            assert_eq!(self.paths.gaps().count(), self.gaps.all().len());
        }
    }

    /// The places that the present phase has yet to put right.
    pub fn flaws(&self) -> &[Place] {
        if !self.missing_lanes.is_empty() {
            &self.missing_lanes
        } else if self.is_balanced {
            self.gaps.all()
        } else {
            self.gaps.singles()
        }
    }
}
