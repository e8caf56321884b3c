//! Finds the boards in a file of grids that have no size lines.

use itertools::Itertools;

use super::error::Cause;
use super::text::Text;
use super::{Entry, directive, prose};

/// A blank line or a title may part two boards, or stand inside one. The endpoints decide.
pub(super) fn split(text: &Text) -> Vec<Entry> {
    if text.all().all(|line| line.text.trim().is_empty()) {
        return Vec::new();
    }
    let whole = Entry::Grid { lines: 0..text.len(), size: None };
    let breaks = breaks(text);
    let Some(&first_break) = breaks.first() else { return vec![whole] };
    let bounds = itertools::chain!([0], breaks, [text.len()]).tuple_windows();
    let parts = bounds.map(|(start, end)| Entry::Grid { lines: start..end, size: None }).collect_vec();
    let reads = |entry: &Entry| entry.read(text).is_ok();
    if !reads(&whole) {
        if parts.iter().any(reads) { parts } else { vec![whole] }
    } else if parts.iter().all(reads) {
        vec![Entry::Refused(Cause::AmbiguousBreak(parts.len()).at(text.line(first_break).start()))]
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
    let rows = (0..text.len()).filter(is_row).collect_vec();
    let spacing = |index: usize| text.line(index).number - text.line(index - 1).number;
    let successive = rows.windows(2).filter(|pair| pair[0] + 1 == pair[1]);
    let usual = successive.map(|pair| spacing(pair[1])).min().unwrap_or(1);
    let mut breaks = Vec::new();
    for (&above, &below) in rows.iter().tuple_windows() {
        // Settings that follow a board without a gap are its own.
        let gap = (above + 1..=below).find(|&index| spacing(index) > usual);
        breaks.extend(gap.or((above + 1 < below).then_some(above + 1)));
    }
    breaks
}
