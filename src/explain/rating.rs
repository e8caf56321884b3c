//! How hard a puzzle is, measured by the reasoning that it takes.

use std::fmt;

use super::deduce::{Deduction, Move};
use crate::explain::tunables::Scope;
use crate::graph::Graph;

/// A class of [`Difficulty`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum DifficultyGrade {
    /// A rating under 3.5: short paths, or forced moves and hardly a look ahead.
    Easy,
    /// A rating from 3.5 to under 5: longer paths, or some short suppositions.
    Medium,
    /// A rating of 5 or more: long paths, many suppositions, or search.
    Hard,
}

impl fmt::Display for DifficultyGrade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        })
    }
}

/// A rating from the reasoning in a puzzle's [explanation](crate::Solver::explain), and the length of its paths.
/// It has not been calibrated on people, and may change in any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difficulty {
    tenths: u16,
}

/// The work of some deductions. Its unit is one corner.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    work: u64,
    /// The same reasoning is harder to find where paths are long.
    weight: f64,
}

impl Effort {
    pub fn on(graph: &Graph) -> Self {
        let length = graph.places().count() as f64 / graph.colors().len() as f64;
        Self {
            work: 0,
            weight: 2.0 * (length / 10.0).powi(3),
        }
    }

    pub fn add(&mut self, deduction: &Deduction) {
        self.work += match deduction {
            Deduction::Forced(forced) => match forced.kind {
                Move::OnlyWay => 0,
                kind if kind < Move::Diagonal => 1,
                _ => 2 * forced.places.len() as u64,
            },
            Deduction::Supposed(supposition, _) => {
                let look = match supposition.trial.scope {
                    Scope::Near => 5,
                    Scope::Regions => 10,
                    Scope::Layout => 20,
                };
                look + 5 * supposition.moves.len() as u64
            }
            Deduction::Told(_) => 150,
        };
    }

    /// The powers are fitted to the game's packs.
    pub fn difficulty(self) -> Difficulty {
        let work = (self.work as f64 / 10.0).sqrt() * self.weight;
        let tenths = (10.0 + 10.0 * (1.0 + work).log2()).round() as u16;
        Difficulty { tenths }.min(Difficulty::HIGHEST)
    }
}

impl Difficulty {
    const HIGHEST: Self = Self { tenths: 100 };

    /// Whether more reasoning could change what is asked: the rating, or whether it is within a `wanted` grade.
    pub(super) fn is_settled(self, wanted: Option<DifficultyGrade>) -> bool {
        self == Self::HIGHEST || wanted.is_some_and(|wanted| self.grade() > wanted)
    }

    /// From 1 to 10, in steps of 0.1.
    pub fn rating(self) -> f64 {
        f64::from(self.tenths) / 10.0
    }

    /// The class that it falls in.
    pub fn grade(self) -> DifficultyGrade {
        match self.tenths {
            ..35 => DifficultyGrade::Easy,
            35..50 => DifficultyGrade::Medium,
            _ => DifficultyGrade::Hard,
        }
    }
}

/// As its grade, since the measure behind that may change.
#[cfg(feature = "serde")]
impl serde::Serialize for Difficulty {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.grade().serialize(serializer)
    }
}

impl fmt::Display for Difficulty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (rating {:.1})", self.grade(), self.rating())
    }
}
