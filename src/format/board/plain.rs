//! Finds the boards in a file of grids that have no size lines.

use itertools::Itertools;

use super::{Entry, directive, prose};
use crate::format::error::Cause;
use crate::format::text::Text;

/// A blank line or a title may part two boards, or stand inside one. The endpoints decide.
pub(super) fn split(text: &Text) -> Vec<Entry> {
    if text.all().all(|line| line.text.trim().is_empty()) {
        return Vec::new();
    }
    let whole = Entry::Grid {
        lines: 0..text.len(),
        size: None,
    };
    let breaks = breaks(text);
    let Some(&first_break) = breaks.first() else {
        return vec![whole];
    };
    if let Err(limit) = text.reserve(breaks.len() * size_of::<Entry>()) {
        return vec![Entry::refused(limit)];
    }
    let bounds = itertools::chain!([0], breaks, [text.len()]).tuple_windows();
    let parts = bounds
        .map(|(start, end)| Entry::Grid {
            lines: start..end,
            size: None,
        })
        .collect_vec();
    let reads = |entry: &Entry| entry.read(text).is_ok();
    if !reads(&whole) {
        if text
            .indices(0..parts.len())
            .any(|index| reads(&parts[index]))
        {
            parts
        } else {
            vec![whole]
        }
    } else if text
        .indices(0..parts.len())
        .all(|index| reads(&parts[index]))
    {
        vec![Entry::refused(
            Cause::AmbiguousBreak(parts.len()).at(text.line(first_break).start()),
        )]
    } else {
        vec![whole]
    }
}

/// The lines at which a new board could begin: after more space than there is between rows.
fn breaks(text: &Text) -> Vec<usize> {
    let is_row = |&index: &usize| {
        let line = text.line(index).text;
        let is_comment = line.starts_with("# ") && !line.contains(['.', '_']) && line.len() < 8;
        !directive::is_directive(line) && !prose::is_sentence(line) && !is_comment
    };
    let rows = text.indices(0..text.len()).filter(is_row);
    let spacing = |index: usize| text.line(index).number - text.line(index - 1).number;
    let successive = rows
        .clone()
        .tuple_windows()
        .filter(|&(above, below)| above + 1 == below);
    let usual = successive
        .map(|(_, below)| spacing(below))
        .min()
        .unwrap_or(1);
    let mut breaks = Vec::new();
    for (above, below) in rows.tuple_windows() {
        // Settings that follow a board without a gap are its own.
        let gap = (above + 1..=below).find(|&index| spacing(index) > usual);
        breaks.extend(gap.or((above + 1 < below).then_some(above + 1)));
    }
    breaks
}
