//! Finds a file's puzzles, and reads each when it is asked for.

use std::str::FromStr;

use itertools::Itertools;

use super::detect::{format_of, with_advice};
use super::fact::{Fact, Topic};
use super::mentions::mention;
use super::source::{Contents, Source};
use super::{contest, grid, json, level, pairs, plain, puzzlink, pzprv3, settings, split, titles};
use crate::budget::Budget;
use crate::format::cells::is_table_rule;
use crate::format::error::refuse;
use crate::format::pzprv3::contents as pzprv3_contents;
use crate::format::text::{Text, decode, lines, offset};
use crate::format::{PuzzleFormat, ReadError, ReadOptions};
use crate::puzzle::Board;

use PuzzleFormat::{Contest, Json, Levels, Native, Pairs, Plain, Puzzlink, Pzprv3, Sized};

/// The memory that reading a puzzle other than a grid takes for each of its characters.
const CHARACTER_BYTES: usize = 24;

#[derive(Debug)]
pub(crate) struct PuzzleFile {
    text: Text,
    options: ReadOptions,
    contents: Contents,
}

impl PuzzleFile {
    pub fn read(bytes: &[u8], options: ReadOptions, budget: &Budget) -> Result<Self, ReadError> {
        let (text, contents) = (Text::new(decode(bytes, budget)?), Contents::default());
        let mut file = Self {
            text,
            options,
            contents,
        };
        let source = file.source(budget);
        file.contents = find(source).map_err(|error| {
            file.text
                .locate(with_advice(source, error), &file.text.content)
        })?;
        Ok(file)
    }

    fn source<'a>(&'a self, budget: &'a Budget) -> Source<'a> {
        Source {
            text: &self.text,
            options: &self.options,
            common: &self.contents.common,
            budget,
        }
    }

    pub fn is_url(text: &str) -> bool {
        puzzlink::is_link(text) || puzzlink::is_address(text)
    }

    pub fn is_numberlink(&self) -> bool {
        matches!(self.contents.format, Some(Puzzlink | Contest | Pzprv3))
    }

    pub fn len(&self) -> usize {
        self.contents.spans.len()
    }

    pub fn board(&self, index: usize, budget: &Budget) -> Result<Board, ReadError> {
        let (mut source, none) = (self.source(budget), Vec::new());
        let text = self.contents.spans[index].of(&self.text.content);
        // What stands beside the only puzzle is its own, and must agree with it.
        let facts = match self.len() {
            1 => std::mem::replace(&mut source.common, &none).clone(),
            _ => Vec::new(),
        };
        let locate = |error| self.text.locate(with_advice(source, error), text);
        let read = match self.contents.format.unwrap_or(Native) {
            Plain | Sized | Native => {
                let style = &self.contents.style;
                let quick = facts.is_empty().then(|| plain::read(source, text, style));
                let full = || grid::read(source, text, style, facts).map_err(locate);
                return quick.flatten().map_or_else(full, Ok);
            }
            Json => return json::read(source, text, facts).map_err(locate),
            Levels => level::read,
            Puzzlink => puzzlink::read,
            Contest => contest::read,
            Pzprv3 => pzprv3::read,
            Pairs => pairs::read,
        };
        budget.reserve(text.len() * CHARACTER_BYTES)?;
        let board = read(text, facts).and_then(|draft| draft.build(source));
        board.map_err(locate)
    }

    /// The one puzzle in `text`.
    pub fn only_board(text: &str, budget: &Budget) -> Result<Board, ReadError> {
        let file = Self::read(text.as_bytes(), ReadOptions::default(), budget)?;
        match file.len() {
            1 => file.board(0, budget),
            count => Err(ReadError::new(format!("expected one board, not {count}"))),
        }
    }
}

/// Reads text that holds exactly one puzzle, in any format, with its [rules](Board::rules) and [notes](Board::notes).
impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        PuzzleFile::only_board(text, &Budget::unlimited())
    }
}

fn find(source: Source) -> Result<Contents, ReadError> {
    let (text, mut contents) = (&*source.text.content, Contents::default());
    let format = match source.options.format {
        _ if text.trim().is_empty() => return Err(ReadError::no_board()),
        None | Some(Native | Json) => format_of(text)?,
        Some(format) => format,
    };
    match format {
        Plain | Sized | Native => return split::split(source, text, format),
        Json => contents = json::split(source, text)?,
        Levels => lines(text)
            .try_for_each(|line| one_line(source, line, level::is_level, &mut contents))?,
        Puzzlink => links(source, &mut contents)?,
        Contest => from_each(source, contest::is_size, &mut contents)?,
        Pzprv3 => from_each(
            source,
            |line| pzprv3_contents(line).is_some(),
            &mut contents,
        )?,
        Pairs => contents.add(source, text)?,
    }
    let first = contents.spans.first().ok_or_else(ReadError::no_board)?;
    let (first, has_several) = (first.of(text), contents.spans.len() > 1);
    // A level gives its shape in full, whatever its pack is called.
    let names_a_shape = |fact: &Fact| matches!(fact, Fact::Mention(Topic::Shape | Topic::Warps, _));
    contents
        .common
        .retain(|(fact, _)| !(has_several && format == Levels && names_a_shape(fact)));
    for (fact, at) in contents.common.iter().filter(|_| has_several) {
        let is_a_key = text.trim_start().starts_with('{')
            && text[..at.0 - text.as_ptr().addr()].ends_with('"');
        let is_below =
            *at > first.into() && !is_a_key && !matches!(fact, Fact::Mention(..) | Fact::Puzzle);
        if fact.has_coordinates() || is_below {
            refuse!(
                *at,
                "this file has several puzzles, and this setting could be for any of them; only rules and a shape can stand above the first, and are then for all"
            );
        }
    }
    contents.format = Some(format);
    Ok(contents)
}

/// A line that is neither a puzzle nor text counts as a bad puzzle, so that the others keep their numbers.
fn one_line(
    source: Source,
    line: &str,
    is_puzzle: fn(&str) -> bool,
    all: &mut Contents,
) -> Result<(), ReadError> {
    let line = line.trim();
    let is_text = || titles::may_be_remark(line) || settings::read(line).is_some();
    if line.is_empty()
        || line.starts_with('#')
        || (!is_puzzle(line) && !line.contains(';') && is_text())
    {
        settings::beside(line, &mut all.common)
    } else {
        all.add(source, line)
    }
}

fn links(source: Source, all: &mut Contents) -> Result<(), ReadError> {
    for line in lines(&source.text.content).filter(|line| !is_table_rule(line)) {
        let links = puzzlink::links(line).collect_vec();
        let Some((&first, &last)) = links.first().zip(links.last()) else {
            one_line(source, line, PuzzleFile::is_url, all)?;
            continue;
        };
        let titles = [
            &line[..offset(line, first)],
            &line[offset(line, last) + last.len()..],
        ];
        all.common.extend(titles.into_iter().filter_map(mention));
        links
            .into_iter()
            .try_for_each(|link| all.add(source, link))?;
    }
    Ok(())
}

/// Each puzzle runs from a line that `opens` it to the next.
fn from_each(source: Source, opens: fn(&str) -> bool, all: &mut Contents) -> Result<(), ReadError> {
    let (text, mut start) = (&*source.text.content, None);
    for line in lines(text) {
        match start {
            None if opens(line) || contest::is_count(line) => {}
            Some(start) if opens(line) => all.add(source, &text[start..offset(text, line)])?,
            None => settings::beside(line, &mut all.common)?,
            Some(_) => continue,
        }
        start = (opens(line) || contest::is_count(line)).then(|| offset(text, line));
    }
    start.map_or(Ok(()), |start| all.add(source, &text[start..]))
}
