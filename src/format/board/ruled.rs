//! Ruled lines such as `-----` that are as wide as the rows, and so could be taken for one.

use itertools::{Itertools, chain};
use rustc_hash::FxHashSet;

use super::fact::Fact;
use super::source::Source;
use super::{settings, titles};
use crate::format::error::At;
use crate::format::text::{is_blank, lines};

/// The characters that mean something in a text: those of its rows and settings, and those that an option names.
pub(super) struct Symbols(FxHashSet<char>);

impl Symbols {
    pub fn of(source: Source, text: &str) -> Self {
        let has_meaning = |line: &&str| {
            !titles::is_ruled(line)
                && (!titles::may_be_remark(line) || settings::read(line).is_some())
        };
        let common = source.common.iter().filter_map(|fact| match fact.0 {
            Fact::HoleSymbol(hole) => Some(hole),
            _ => None,
        });
        let options = source.options;
        let written = lines(text).filter(has_meaning).flat_map(str::chars);
        Self(chain!(written, common, options.empty, options.hole, options.bridge).collect())
    }

    /// Whether `line` is ruled and can be no row, since the rows have dots and nothing makes its mark a cell.
    pub fn exclude(&self, line: &str) -> bool {
        let mark = line.trim().chars().all_equal_value();
        titles::is_ruled(line)
            && self.0.contains(&'.')
            && mark.is_ok_and(|mark| !self.0.contains(&mark))
    }
}

/// Takes those above and below the rows out of `body`, the lines of `text`. One between two rows may be a row, mistyped.
pub(super) fn trim(source: Source, text: &str, body: &mut Vec<&str>) {
    if !body.iter().any(|line| titles::is_ruled(line)) {
        return;
    }
    let is_row =
        |line: &&str| !is_blank(line) && !titles::is_ruled(line) && !titles::is_title(line);
    let rows = body.iter().copied().filter(is_row).map(At::from);
    let (first, last) = rows.minmax().into_option().unwrap_or_default();
    let symbols = Symbols::of(source, text);
    body.retain(|&line| (first..last).contains(&line.into()) || !symbols.exclude(line));
}
