//! What a search did, in its own terms.

use std::fmt;

/// What the engines did: which method settled the question, and counters such as `nodes` or `clauses`.
/// They are for reading, and may change in any release.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Stats {
    method: Option<&'static str>,
    /// Where a refutation applies.
    reason: Option<String>,
    counters: Vec<(&'static str, u64)>,
    /// A solution that is shorter than all those reported uses at least this many places.
    #[cfg_attr(feature = "serde", serde(skip))]
    bound: usize,
}

impl Stats {
    /// The part of the engine that settled the question, where it has several.
    pub fn method(&self) -> Option<&str> {
        self.method
    }

    /// Each counter's name and value, the most telling first.
    pub fn counters(&self) -> impl Iterator<Item = (&str, u64)> {
        self.counters.iter().copied()
    }

    pub(crate) fn set_method(&mut self, method: &'static str) {
        (self.method, self.reason) = (Some(method), None);
    }

    pub(crate) fn set_reason(&mut self, reason: String) {
        self.reason = Some(reason);
    }

    pub(crate) fn bound(&self) -> usize {
        self.bound
    }

    pub(crate) fn raise_bound(&mut self, bound: usize) {
        self.bound = self.bound.max(bound);
    }

    pub(crate) fn add(&mut self, name: &'static str, amount: u64) {
        match self.counters.iter_mut().find(|counter| counter.0 == name) {
            Some(counter) => counter.1 += amount,
            None => self.counters.push((name, amount)),
        }
    }

    /// Adds the counters of `other`, whose method counts only if none is known here.
    pub(crate) fn merge(&mut self, other: Self) {
        if self.method.is_none() {
            (self.method, self.reason) = (other.method, other.reason);
        }
        other
            .counters
            .into_iter()
            .for_each(|(name, amount)| self.add(name, amount));
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = self
            .reason
            .as_ref()
            .map_or(String::new(), |reason| format!(" ({reason})"));
        let method = self.method.map(|method| format!("by {method}{reason}"));
        let counters = self
            .counters()
            .map(|(name, value)| format!("{name} {value}"));
        f.write_str(
            &method
                .into_iter()
                .chain(counters)
                .collect::<Vec<_>>()
                .join(", "),
        )
    }
}
