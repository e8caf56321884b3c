//! Finds the boards in a file of grids, with or without sizes above them.

use std::cell::LazyCell;

use itertools::Itertools;

use super::fact::{Fact, Facts, Topic};
use super::grid::{self, settle};
use super::size::{self, Size, Style};
use super::source::{Contents, Source, Span};
use super::{plain, ruled, settings, titles};
use crate::format::cells::{Dialect, is_table_rule, width_of};
use crate::format::error::{expected, quoted, refuse};
use crate::format::text::{is_blank, lines, offset};
use crate::format::{PuzzleFormat, ReadError};
use crate::puzzle::Tiling;
use crate::sorting::InOrder;

/// How many of its boards show whether a file can be split in some way.
const MOST_TRIED: usize = 4;

pub(super) fn split(
    source: Source,
    text: &str,
    format: PuzzleFormat,
) -> Result<Contents, ReadError> {
    let mut ways = Vec::new();
    for style in styles(text, format) {
        let starts = if style.is_empty() {
            breaks(source, text)
        } else {
            sizes(source, text, &style)
        }?;
        // A break may stand inside a board, and where spaces are empty cells, a row may look like a size.
        let may_be_one =
            starts.len() > 1 && (style.is_empty() || (!text.contains('.') && text.contains("  ")));
        let whole = may_be_one.then(|| contents(text, vec![0], &style));
        let parts = Some(contents(text, starts, &style));
        let both = if style.is_empty() {
            [whole, parts]
        } else {
            [parts, whole]
        };
        ways.extend(both.into_iter().flatten());
    }
    let mut ways: Vec<Contents> = ways.into_iter().try_collect()?;
    if ways.len() < 2 {
        return ways
            .pop()
            .ok_or_else(|| expected(text.trim_start(), "a line WIDTH HEIGHT"));
    }
    let (mut sound, mut partly_sound) = (Vec::new(), None);
    for (index, way) in ways.iter().enumerate() {
        let source = Source {
            common: &way.common,
            ..source
        };
        let read = |span: &Span| grid::read(source, span.of(text), &way.style, Vec::new()).err();
        let faults = way.spans.iter().take(MOST_TRIED).map(read).collect_vec();
        let is_a_limit = |fault: &&ReadError| fault.limit().is_some();
        if let Some(limit) = faults.iter().flatten().find(is_a_limit) {
            return Err(limit.clone());
        }
        let how = match (way.style.len(), way.spans.len()) {
            (0, 1) => "one board (join its rows up, or give it a line WIDTH HEIGHT)".to_owned(),
            (0, count) => format!("{count} boards (give each a line WIDTH HEIGHT)"),
            (lines, _) => format!("rows under {lines} line(s) of size (give --from sized)"),
        };
        if faults.iter().all(Option::is_none) {
            sound.push((how, Ok(index)));
        }
        partly_sound = partly_sound.or(faults.contains(&None).then_some(index));
    }
    let doubt = ways
        .iter()
        .find_map(|way| way.spans.get(1))
        .map_or(text, |span| span.of(text));
    let chosen = if sound.is_empty() {
        partly_sound.unwrap_or(0)
    } else {
        settle(doubt.trim_start().into(), sound)?
    };
    let mut chosen = ways.swap_remove(chosen);
    if chosen.spans.len() == 1 && chosen.style.is_empty() {
        let parted = ways.iter().find(|way| way.style.is_empty());
        let mut parts = parted
            .iter()
            .flat_map(|way| &way.spans)
            .skip(1)
            .map(|span| span.of(text));
        let is_after_a_gap = |part: &&str| {
            let before = &text[..offset(text, part)];
            lines(&before[before.trim_end().len()..])
                .skip(1)
                .any(is_blank)
        };
        chosen.common.extend(
            parts
                .find(is_after_a_gap)
                .map(|part| (Fact::Gap, part.into())),
        );
    }
    Ok(chosen)
}

/// The styles in which the first lines could be a size, the likeliest first. The empty one takes them for rows.
fn styles(text: &str, format: PuzzleFormat) -> Vec<Vec<usize>> {
    let content = lines(text).filter(|line| !is_blank(line) && settings::read(line).is_none());
    let content = content.skip_while(|line| titles::may_be_remark(line));
    let first = content
        .filter(|line| !titles::is_title(line))
        .take(64)
        .collect_vec();
    let header = first
        .iter()
        .take(3)
        .map_while(|line| size::numbers(line))
        .collect_vec();
    let mut ranked = Vec::new();
    for count in (1..=header.len()).filter(|_| format != PuzzleFormat::Plain) {
        let numbers = header[..count].concat();
        let style = header[..count].iter().map(Vec::len).collect();
        let fits = first
            .get(count)
            .is_some_and(|row| numbers.contains(&(width_of(row) as u64)));
        let rank = if fits {
            count
        } else {
            8 - numbers.len().min(2)
        };
        ranked.extend(
            (numbers.len() <= 2 || (numbers.len() == 3 && !numbers.contains(&0)))
                .then_some((rank, style)),
        );
    }
    // A size is told from a row of digits by its spacing, by its width, or by rows that have no digit.
    // Only `2 2` can be a sound row and the right size at once, and is then the size.
    let rank_as_a_row = match (&first[..], header.first()) {
        ([top, rest @ ..], Some(numbers)) if !rest.is_empty() => {
            let is_crowded = |lines| Dialect::of(lines) == Dialect::Characters;
            let has_digits =
                rest.concat().contains(char::is_numeric) && (numbers != &[2, 2] || rest.len() != 2);
            let (own, width) = (width_of(top), width_of(rest[0]));
            let is_alike = top.contains("  ")
                || (is_crowded(&first[..1]) == is_crowded(rest) && own.abs_diff(width) <= 1);
            let is_likely = top.contains("  ") || (own == width && numbers.len() != 2);
            let rank = if is_likely { 0 } else { 9 };
            (is_alike && (has_digits || !numbers.contains(&(width as u64)))).then_some(rank)
        }
        (_, Some(numbers)) if numbers.len() == 2 => Some(9),
        _ => Some(0),
    };
    let rank = rank_as_a_row
        .or(ranked.is_empty().then_some(0))
        .filter(|_| format != PuzzleFormat::Sized);
    ranked.extend(rank.map(|rank| (rank, Vec::new())));
    ranked
        .into_iter()
        .in_order()
        .map(|(_, style)| style)
        .collect()
}

/// The lines that are not blank, each with the number of blank ones before it.
fn spaced_lines(text: &str) -> impl Iterator<Item = (&str, usize)> + Clone {
    let mut gap = 0;
    lines(text).filter_map(move |line| {
        gap += 1;
        (!is_blank(line)).then(|| (line, std::mem::take(&mut gap) - 1))
    })
}

/// Rules with a blank line after them could be for one board or for those that follow, unless they head the whole file.
fn refuse_a_heading(text: &str, starts: &[usize]) -> Result<(), ReadError> {
    let is_setting = |line| settings::read(line).is_some();
    let is_titled = |start: usize| {
        spaced_lines(&text[start..])
            .next()
            .is_some_and(|(line, _)| !is_setting(line) && titles::is_title(line))
    };
    for (&start, &next) in starts.iter().tuple_windows() {
        let top = spaced_lines(&text[start..])
            .tuple_windows()
            .take_while(|((line, _), _)| is_setting(line) || titles::is_title(line));
        if let Some(((line, _), (_, 1..))) = top.last()
            && is_setting(line)
            && (start > 0 || (is_titled(0) && is_titled(next)))
            && !spaced_lines(&text[next..])
                .take(2)
                .any(|(line, _)| is_setting(line))
        {
            refuse!(
                line,
                "this could be for one board or for those after it too; give each board its own"
            );
        }
    }
    Ok(())
}

/// What stands above the first of several boards is for all of them if a blank line follows it.
/// If none does, each later board must say for itself.
fn contents(text: &str, mut starts: Vec<usize>, style: &Style) -> Result<Contents, ReadError> {
    refuse_a_heading(text, &starts)?;
    let (mut common, mut touching, is_one) = (Facts::new(), Vec::new(), starts.len() == 1);
    for (line, gap) in spaced_lines(text).take_while(|_| !is_one) {
        if gap > 0
            && !touching
                .iter()
                .any(|((fact, _), _)| Fact::has_coordinates(fact))
        {
            common.extend(touching.drain(..).map(|(fact, _)| fact));
            starts[0] = offset(text, line);
        }
        let facts = match settings::read(line) {
            Some(facts) => facts?,
            None if titles::is_title(line) => settings::remark(line).into_iter().collect(),
            None => break,
        };
        touching.extend(facts.into_iter().map(|fact| (fact, line)));
    }
    for ((fact, at), line) in touching {
        let words =
            quoted(line) + " could be for the first board or for all; put a blank line after it";
        let doubt = match fact {
            Fact::Rules(rules) => Fact::Mention(Topic::Rules(Some(rules)), words.into()),
            Fact::Shape(Tiling::Hex) => Fact::Mention(Topic::Shape, words.into()),
            Fact::Mention(Topic::Rules(_), _) => fact,
            _ => continue,
        };
        common.push((doubt, at));
    }
    let is_end_mark = |start: &mut usize| {
        let content = lines(&text[*start..]).filter(|line| !titles::may_be_remark(line));
        !is_one && content.flat_map(str::split_whitespace).eq(["0", "0"])
    };
    let end = starts.pop_if(is_end_mark).unwrap_or(text.len());
    let bounds = starts.into_iter().chain([end]).tuple_windows();
    let spans = bounds.map(|(start, end)| Span::new(start..end)).collect();
    Ok(Contents {
        format: None,
        spans,
        common,
        style: style.into(),
    })
}

/// Where each board of a file with sizes starts. Titles go with the next board, and so do settings after a blank line.
fn sizes(source: Source, text: &str, style: &Style) -> Result<Vec<usize>, ReadError> {
    let (mut starts, mut all) = (Vec::new(), spaced_lines(text));
    let (mut size, mut first_row, mut rows) = (None::<Size>, None, 0);
    // The first line that may belong to the next board, and whether this file has its settings above its sizes.
    let (mut loose, mut settings_lead) = (Some(0), false);
    for step in 0.. {
        source.budget.check_at(step)?;
        let Some((line, gap)) = all.next() else { break };
        if size.is_some() && plain::is_a_sparse_row(line) {
            (first_row, rows, loose) = (first_row.or(Some(line)), rows + 1, None);
            continue;
        }
        // A line that is as wide as a row is one, while rows are still owed.
        let is_owed = || {
            let width = width_of(line) as u64;
            let meant = size
                .iter()
                .flat_map(Size::meanings)
                .find(|meaning| meaning.0.0 == width);
            meant.is_some_and(|meaning| rows < meaning.0.1)
                && first_row.is_none_or(|row| width_of(row) as u64 == width)
        };
        let ahead = itertools::chain([line], all.clone().map(|(line, _)| line));
        let numbers = style
            .iter()
            .zip(ahead)
            .map_while(|(&count, line)| size::numbers(line).filter(|all| all.len() == count));
        let (header, here) = (numbers.collect_vec(), Some(offset(text, line)));
        if header.len() == style.len() && !is_owed() {
            source.push(&mut starts, loose.take().or(here).unwrap_or(0))?;
            size = Some(Size {
                numbers: header.concat(),
                at: line.into(),
            });
            (first_row, rows) = (None, 0);
            all.by_ref().take(style.len() - 1).for_each(drop);
        } else if settings::read(line).is_some() {
            settings_lead |= size.is_none();
            loose = loose.or(here.filter(|_| rows > 0 && (gap > 0 || settings_lead)));
        } else if size.is_none()
            || (titles::may_be_remark(line) && !is_owed() && (gap > 0 || titles::is_title(line)))
        {
            loose = loose.or(here);
        } else {
            (first_row, rows, loose) = (first_row.or(Some(line)), rows + 1, None);
        }
    }
    Ok(if starts.is_empty() { vec![0] } else { starts })
}

/// Where a board of a file without sizes could start: at a title, or after more space than there is between rows.
fn breaks(source: Source, text: &str) -> Result<Vec<usize>, ReadError> {
    let is_row = |line| settings::read(line).is_none() && !titles::is_title(line);
    let neighbors = spaced_lines(text).take(1 << 12).tuple_windows();
    let gaps = neighbors
        .filter_map(|(above, below)| (is_row(above.0) && is_row(below.0)).then_some(below.1));
    let (usual, mut starts, mut loose) = (gaps.min().unwrap_or(0), Vec::new(), Some(0));
    let (mut latest, symbols) = ("", LazyCell::new(|| ruled::Symbols::of(source, text)));
    for (step, (line, gap)) in spaced_lines(text).enumerate() {
        source.budget.check_at(step)?;
        let above = std::mem::replace(&mut latest, line);
        let is_a_rule = step > 0
            && titles::is_ruled(line)
            && !is_table_rule(line)
            && (width_of(line) != width_of(above) || symbols.exclude(line));
        let is_a_break =
            gap > usual || is_a_rule || (titles::is_title(line) && settings::read(line).is_none());
        loose = loose.or(is_a_break.then(|| offset(text, line)));
        if let Some(start) = loose.take_if(|_| !is_a_rule && is_row(line)) {
            source.push(&mut starts, start)?;
        }
    }
    Ok(if starts.is_empty() { vec![0] } else { starts })
}
