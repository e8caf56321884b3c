//! What a form found in a file, and the one builder that checks it and makes the board.

use std::mem::discriminant;

use itertools::{Itertools, chain};

use super::fact::{Fact, Facts, Topic};
use super::source::Source;
use crate::format::ReadError;
use crate::format::cells::Symbol;
use crate::format::error::{At, refusal, refuse};
use crate::format::text::number;
use crate::puzzle::{Board, Cell, PartialBoard, Rules, Tile, Tiling, default_label};
use crate::sorting::InOrder;

#[derive(Clone, Copy)]
pub(super) struct Endpoint {
    pub label: Symbol,
    pub cell: Cell,
    pub at: At,
}

/// With its label, if it has one.
pub(super) type ListedPair = (Option<Symbol>, [Cell; 2], At);

#[derive(Default)]
pub(super) struct Draft {
    at: At,
    pub size: (u64, u64),
    pub endpoints: Vec<Endpoint>,
    pub facts: Facts,
    /// Those of the form itself, which a setting replaces.
    pub rules: Option<Rules>,
    pub notes: Vec<String>,
}

/// The facts of which a board has only one. Its own replace those of the whole file, and must agree with each other.
#[derive(Default)]
pub(super) struct Stated {
    pub rules: Option<Rules>,
    shape: Option<Tiling>,
    pub hole: Option<char>,
    pub width: Option<u64>,
    pub height: Option<u64>,
}

impl Stated {
    pub fn of(own: &Facts, source: Source) -> Result<Self, ReadError> {
        let mut stated = Self::default();
        for facts in [source.common, own] {
            for (fact, at) in facts {
                match *fact {
                    Fact::Rules(rules) => stated.rules = Some(rules),
                    Fact::Shape(shape) => stated.shape = Some(shape),
                    Fact::HoleSymbol(hole) => stated.hole = Some(hole),
                    Fact::Width(width) => stated.width = Some(width),
                    Fact::Height(height) => stated.height = Some(height),
                    _ => continue,
                }
                let is_alike = |other: &&(Fact, At)| discriminant(&other.0) == discriminant(fact);
                if let Some(first) = facts.iter().find(is_alike).filter(|first| first.0 != *fact) {
                    refuse!(*at, "this contradicts {}", source.place(first.1));
                }
            }
        }
        stated.rules = source.options.rules.or(stated.rules);
        Ok(stated)
    }

    /// Whether `board` has what is mentioned, and if not, what would give it that.
    fn lacks(&self, topic: Topic, board: &Board) -> Option<&'static str> {
        let own = board.rules().unwrap_or_default();
        let follows = |meant| meant == own || (meant != Rules::NUMBERLINK && own.and(meant) == own);
        let (has, setting) = match topic {
            Topic::Rules(meant) => (
                self.rules.is_some() || meant.is_some_and(follows),
                "'rules: covers_board' or 'rules: none'",
            ),
            Topic::Shape => (self.shape.is_some(), "'shape: hex' or 'shape: square'"),
            Topic::Walls => (board.walls().next().is_some(), "'walls: 0,1|1,1'"),
            Topic::Holes => (board.has(Tile::Hole), "'holes: 0,1'"),
            Topic::Warps => (board.has_warps(), "'warps: all'"),
            Topic::Bridges => (board.has(Tile::Bridge), "'A#A', with a '#' for each"),
        };
        (!has).then_some(setting)
    }

    fn check(&self, (fact, at): &(Fact, At), board: &Board) -> Result<(), ReadError> {
        let (what, said, found) = match *fact {
            Fact::Width(said) => ("width", said, board.width() as usize),
            Fact::Height(said) => ("height", said, board.height() as usize),
            Fact::Pairs(said) => ("number of pairs", said, board.colors().len()),
            Fact::Pair([a, b]) => match board.tile(a) {
                Tile::Endpoint(color) if board.endpoints(color) == [a.min(b), a.max(b)] => {
                    return Ok(());
                }
                _ => refuse!(*at, "{a} and {b} are listed as a pair, but are none"),
            },
            Fact::Puzzle => refuse!(
                *at,
                "this line holds a puzzle in another form than the rest of the file; give it a file of its own, or if it is a title, start it with '# '"
            ),
            Fact::Mention(topic, ref words) => match self.lacks(topic, board) {
                Some(setting) => refuse!(*at, "{words}, or add a line such as {setting}"),
                None => return Ok(()),
            },
            _ => return Ok(()),
        };
        if said != found as u64 {
            refuse!(*at, "the {what} is given as {said}, but is {found}");
        }
        Ok(())
    }
}

impl Draft {
    pub fn new(at: impl Into<At>, size: (u64, u64), facts: Facts) -> Result<Self, ReadError> {
        let mut draft = Self::default();
        (draft.at, draft.size, draft.facts) = (at.into(), size, facts);
        PartialBoard::check_size(size.0, size.1).map_err(|error| refusal(draft.at, error))?;
        Ok(draft)
    }

    pub fn of_size(width: &str, height: &str, facts: Facts) -> Result<Self, ReadError> {
        let size = (number(width, "a width")?, number(height, "a height")?);
        Self::new(width, size, facts)
    }

    /// The cell with this number, counting row by row. It may lie below the board.
    pub fn cell(&self, index: u64) -> Cell {
        let row = (index / self.size.0).try_into().unwrap_or(u32::MAX);
        Cell::new(row, (index % self.size.0) as u32)
    }

    pub fn add_endpoint(&mut self, index: u64, (label, at): (Symbol, At)) {
        let cell = self.cell(index);
        self.endpoints.push(Endpoint { label, cell, at });
    }

    /// Unless all have a label, they are labelled in order.
    pub fn with_pairs(mut self, pairs: &[ListedPair]) -> Self {
        let keeps_labels = pairs.iter().all(|pair| pair.0.is_some());
        for (index, &(own, ends, at)) in pairs.iter().enumerate() {
            let in_order = || Symbol::parse(&default_label(index, pairs.len()));
            if let Some(label) = own.filter(|_| keeps_labels).or_else(in_order) {
                self.endpoints
                    .extend(ends.map(|cell| Endpoint { label, cell, at }));
            }
        }
        self
    }

    pub fn build(mut self, source: Source) -> Result<Board, ReadError> {
        let (stated, (width, height)) = (Stated::of(&self.facts, source)?, self.size);
        let bytes = (width * height) as usize * (size_of::<Tile>() + 1) + self.endpoints.len() * 48;
        source.budget.reserve(bytes)?;
        let partial = PartialBoard::new(width, height, stated.shape.unwrap_or_default());
        let mut partial = partial.map_err(|error| refusal(self.at, error))?;
        // A wall may close a warp, so walls come last.
        self.facts
            .sort_by_key(|fact| matches!(fact.0, Fact::Wall(_)));
        for (step, (fact, at)) in chain(source.common, &self.facts).enumerate() {
            source.budget.check_at(step)?;
            let laid = match *fact {
                Fact::Hole(cell) => partial.add_hole(cell),
                Fact::Bridge(cell) => partial.add_bridge(cell),
                Fact::Wall([one, other]) => partial.add_wall(one, other),
                Fact::Warp(warp) => partial.add_warp(warp),
                Fact::Torus => partial.warp_all(),
                _ => Ok(()),
            };
            laid.map_err(|error| refusal(*at, error))?;
        }
        for [one, other] in pair_up(&mut self.endpoints, source)? {
            let added = partial.add_pair(one.label.to_string(), one.cell, other.cell);
            added.map_err(|error| refusal(one.at, error))?;
        }
        let board = partial.finish().map_err(|error| refusal(self.at, error))?;
        let mut board = board.with_rules(stated.rules.or(self.rules));
        chain(source.common, &self.facts).try_for_each(|fact| stated.check(fact, &board))?;
        board.add_notes(self.notes);
        Ok(board)
    }
}

/// A label stands twice. But a letter that stands once in each case is one colour.
fn pair_up(endpoints: &mut [Endpoint], source: Source) -> Result<Vec<[Endpoint; 2]>, ReadError> {
    endpoints.sort_by_key(|end| end.label);
    let mut pairs = Vec::with_capacity(endpoints.len() / 2);
    let (mut lone, mut crowds) = (Vec::new(), Vec::new());
    for group in endpoints.chunk_by(|a, b| a.label == b.label) {
        match *group {
            [only] => lone.push(only),
            [one, other] => pairs.push([one, other]),
            _ => crowds.push(group),
        }
    }
    refuse_crowds(&crowds, source)?;
    let folded = |end: &Endpoint| end.label.to_string().to_lowercase();
    lone = lone.in_order_of(folded).collect();
    for group in lone.chunk_by(|a, b| folded(a) == folded(b)) {
        let (label, at) = (group[0].label, group[0].at);
        let &[one, other] = group else {
            refuse!(
                at,
                "colour {label} has only one endpoint, which is here; it needs two"
            )
        };
        pairs.push([one, other]);
    }
    Ok(pairs)
}

/// Each crowd is a label that stands more than twice, in the order of its cells.
fn refuse_crowds(crowds: &[&[Endpoint]], source: Source) -> Result<(), ReadError> {
    const SHOWN: usize = 6;
    let is_a_path = |crowd: &&&[Endpoint]| {
        let has = |row, column| {
            crowd
                .binary_search_by_key(&Cell { row, column }, |end| end.cell)
                .is_ok()
        };
        let goes_on = |Cell { row, column }| {
            has(row, column.wrapping_add(1)) || has(row.wrapping_add(1), column)
        };
        2 * crowd.iter().filter(|end| goes_on(end.cell)).count() >= crowd.len()
    };
    let Some(crowd) = crowds.first() else {
        return Ok(());
    };
    let (label, count, at) = (crowd[0].label, crowd.len(), crowd[2].at);
    let advice = match crowds.iter().filter(is_a_path).count() {
        2.. => refuse!(
            at,
            "this grid looks already solved, since {label} stands {count} times; leave only the endpoints, or check it with flowsat verify"
        ),
        0 if count == 3 || crowds.len() > 1 => "",
        _ => {
            ". If it is a path, the grid is already solved; if it marks empty cells or holes, give --empty or --hole"
        }
    };
    let places = crowd.iter().take(SHOWN).map(|end| source.place(end.at));
    let places = places
        .chain((count > SHOWN).then(|| "and more".to_owned()))
        .join("; ");
    refuse!(
        at,
        "colour {label} has {count} endpoints, at {places}; it needs exactly two{advice}"
    )
}
