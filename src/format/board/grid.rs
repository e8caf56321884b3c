//! One board from its rows. Where the rows can be meant in several ways, just one of them must make a board.

use itertools::{Itertools, chain};

use super::draft::{Draft, Stated};
use super::fact::{Fact, Facts};
use super::size::{self, Size, Style};
use super::source::Source;
use super::symbols::{Legend, useless_bridge};
use super::{ruled, settings, spaces, titles};
use crate::format::ReadError;
use crate::format::cells::{Dialect, SEPARATORS, Symbol, Table, is_table_rule, unframed, width_of};
use crate::format::error::{At, refusal, refuse};
use crate::format::text::{is_blank, lines};
use crate::puzzle::{Board, BuildError, MAX_CELLS, Tile};

/// The memory that reading takes for each character, and for each line.
const CHARACTER_BYTES: usize = 20;
const LINE_BYTES: usize = 112;

/// The one result among `readings`, each of which says how it takes the text and how a user can choose it.
/// If there is none, the first one's fault is the fault.
pub(super) fn settle<T: PartialEq>(
    at: At,
    readings: impl IntoIterator<Item = (String, Result<T, ReadError>)>,
) -> Result<T, ReadError> {
    let (mut found, mut fault) = (None, None);
    for (how, reading) in readings {
        match (reading, &found) {
            (Err(error), _) if error.limit().is_some() => return Err(error),
            (Err(error), _) => _ = fault.get_or_insert(error),
            (Ok(own), Some((first, other))) if own != *other => {
                refuse!(at, "this can be read in two ways: as {first}, or as {how}")
            }
            (Ok(own), _) => _ = found.get_or_insert((how, own)),
        }
    }
    found
        .map(|found| found.1)
        .ok_or_else(|| fault.unwrap_or_else(ReadError::no_board))
}

/// Reads the lines of one board, whose size is written in `style`.
pub(super) fn read(
    source: Source,
    text: &str,
    style: &Style,
    mut facts: Facts,
) -> Result<Board, ReadError> {
    make_room(source, text, style)?;
    let (mut header, mut body) = (Vec::new(), Vec::with_capacity(32));
    for (step, line) in lines(text).enumerate() {
        source.budget.check_at(step)?;
        if let Some(set) = settings::read(line) {
            facts.extend(set?);
        } else if header.len() == style.len() {
            body.push(line);
        } else if let Some(numbers) = size::numbers(line) {
            header.push((line, numbers));
        } else {
            facts.extend(settings::remark(line));
        }
    }
    let size = header.first().map(|(line, _)| Size {
        numbers: header.iter().flat_map(|line| line.1.clone()).collect(),
        at: line.trim_start().into(),
    });
    ruled::trim(source, text, &mut body);
    let of_body = |mut body: Vec<&str>, mut facts: Facts| {
        let remarks = titles::take_remarks(&mut body);
        facts.extend(remarks.iter().copied().filter_map(settings::remark));
        let grid = Grid {
            source,
            facts: &facts,
            size: size.as_ref(),
        };
        let mut board = grid.of_lines(&body, &remarks)?;
        board.add_notes(titles::word_as_a_row(&body).filter(|_| size.is_none()));
        Ok::<_, ReadError>(board)
    };
    match titles::unlisted(&body).map(|items| of_body(items, facts.clone())) {
        Some(Ok(mut board)) => {
            board.add_notes(["the number or the bullet before each row is left out".to_owned()]);
            Ok(board)
        }
        Some(Err(error)) if error.limit().is_some() => Err(error),
        // The marks may be cells after all.
        _ => of_body(body, facts),
    }
}

/// Refuses a board that is too large before any memory is taken for it.
fn make_room(source: Source, text: &str, style: &Style) -> Result<(), ReadError> {
    let most = MAX_CELLS as usize;
    if text.len() < 1 << 12 {
        return Ok(());
    }
    let is_row = |line: &&str| {
        !is_blank(line) && !titles::may_be_remark(line) && settings::read(line).is_none()
    };
    let (mut cells, mut size) = (0, (0, 0));
    for row in lines(text)
        .take_while(|_| text.len() > most)
        .filter(is_row)
        .skip(style.len())
    {
        source.budget.check_at(size.1 as usize | 0xF00)?;
        size = (width_of(row) as u64, size.1 + 1);
        cells += size.0;
    }
    if cells > MAX_CELLS {
        return Err(refusal(text, BuildError::TooLarge(size.0, size.1)));
    }
    let bytes = text.len().min(2 * most) * CHARACTER_BYTES + lines(text).count() * LINE_BYTES;
    Ok(source.budget.reserve(bytes)?)
}

/// What is known of a board besides its rows.
#[derive(Clone, Copy)]
pub(super) struct Grid<'a> {
    pub source: Source<'a>,
    pub facts: &'a Facts,
    pub size: Option<&'a Size>,
}

impl Grid<'_> {
    /// `lines` are the rows and any blank lines, and `remarks` the titles that stood among them.
    pub fn of_lines(self, lines: &[&str], remarks: &[&str]) -> Result<Board, ReadError> {
        let mut rows = lines.to_vec();
        rows.retain(|line| !is_blank(line));
        if let Some(inside) = unframed(&rows) {
            return self.of_lines(&inside, remarks);
        }
        let Some(&first) = rows.first() else {
            return Err(self
                .size
                .and_then(|size| size.fit((0, 0)).err())
                .unwrap_or_else(ReadError::no_board));
        };
        let is_column = |size: &Size| {
            rows.len() > 1
                && size.fit((1, rows.len() as u64)).is_ok()
                && rows.iter().all(|row| Symbol::parse(row).is_some())
        };
        let dialect = match Dialect::of(&rows) {
            Dialect::Characters
                if self
                    .size
                    .is_some_and(|size| size.numbers.contains(&1) && is_column(size)) =>
            {
                Dialect::Words
            }
            dialect => dialect,
        };
        let tabs = |line: &str| line.bytes().take_while(|&byte| byte == b'\t').count();
        let indent = rows.iter().map(|row| tabs(row)).min().unwrap_or(0);
        if indent > 0 && !matches!(dialect, Dialect::Fields(_)) {
            let unindented = lines.iter().map(|line| &line[indent.min(tabs(line))..]);
            return self.of_lines(&unindented.collect_vec(), remarks);
        }
        let as_written = || {
            let table = Table::cut(&rows, dialect)?;
            self.refuse_a_spacer(&table, &rows, remarks)?;
            self.of_table(table)
        };
        let with_spaces = |note: Option<&str>| {
            let mut table = spaces::table(lines, self.size, self.source)?;
            table.notes.extend(note.map(str::to_owned));
            self.board(table)
        };
        if self.source.options.empty == Some(' ') && !matches!(dialect, Dialect::Fields(_)) {
            return with_spaces(None);
        } else if !spaces::could_be_cells(lines, &rows, self.size) {
            let mut board = as_written()?;
            let is_doubtful = dialect == Dialect::Words
                && self.size.is_none()
                && !board.has(Tile::Empty)
                && with_spaces(None).is_ok();
            let note =
                "the board has no empty cell; if its spaces are empty cells, give --empty ' '";
            board.add_notes(is_doubtful.then(|| note.to_owned()));
            return Ok(board);
        }
        let note = "spaces are read as empty cells";
        let readings = [
            (
                "rows whose spaces are empty cells (give --empty ' ')",
                with_spaces(Some(note)),
            ),
            (
                "rows whose spaces only part the cells (take them out)",
                as_written(),
            ),
        ];
        let board = settle(
            first.into(),
            readings.map(|(how, board)| (how.to_owned(), board)),
        )?;
        let has_a_width =
            self.size.is_some() || rows.iter().map(|row| row.chars().count()).all_equal();
        if !has_a_width && board.notes().iter().any(|own| own == note) {
            refuse!(
                first,
                "spaces seem to be empty cells, but the rows differ in length; give --empty ' ', or a line WIDTH HEIGHT"
            );
        }
        Ok(board)
    }

    /// Where blank fields are empty cells, a blank row next to a title or over a table's rule may not be one of the board's, and a blank line may be one.
    fn refuse_a_spacer(
        self,
        table: &Table,
        rows: &[&str],
        remarks: &[&str],
    ) -> Result<(), ReadError> {
        let is_empty = |row: &str| {
            row.chars()
                .all(|c| c.is_whitespace() || SEPARATORS.contains(&c) || c == '"')
        };
        let is_in_the_sheet = |line: &&&str| {
            line.ends_with(SEPARATORS) != line.starts_with("sep=") || !titles::is_comment(line)
        };
        let titles = remarks
            .iter()
            .filter(is_in_the_sheet)
            .map(|title| At::from(*title));
        let settings = self
            .facts
            .iter()
            .filter(|fact| !matches!(fact.0, Fact::Mention(..)))
            .map(|fact| fact.1);
        let mut beside = chain(titles, settings.filter(|_| !rows[0].starts_with('|')));
        let is_heading = rows
            .get(1)
            .is_some_and(|line| is_table_rule(line) && !line.starts_with('+'));
        let blank_row = "this blank row can be read in two ways: as a row of the board (write its empty cells as '.'), or as a spacer or a heading (take it out)";
        let gap = "the gap above this row can be read in two ways: as a row of the board (give it its separators), or as nothing (take it out)";
        let (top, end) = (rows[0], rows[rows.len() - 1]);
        let (at, why) = match self.facts.iter().find(|fact| fact.0 == Fact::Gap) {
            Some(&(_, at)) => (at, gap),
            _ if is_empty(top) && (is_heading || beside.clone().any(|at| at < top.into())) => {
                (top.into(), blank_row)
            }
            _ if is_empty(end) && beside.any(|at| at > end.into()) => (end.into(), blank_row),
            _ => return Ok(()),
        };
        if self.size.is_none()
            && table.has(Symbol::Blank)
            && Legend::of(table, self.facts, self.source)?.empty.is_empty()
        {
            refuse!(at, "{why}");
        }
        Ok(())
    }

    pub fn of_table(self, table: Table) -> Result<Board, ReadError> {
        let table = table.inside_headings().unwrap_or(table);
        let options = self.source.options;
        // Settings and sizes count cells from the first row and column as written.
        let is_counted =
            |(fact, _): &(Fact, At)| fact.has_coordinates() || *fact == Fact::HoleSymbol('#');
        let keeps_frame = self.size.is_some()
            || self.facts.iter().any(is_counted)
            || [options.hole, options.empty].contains(&Some('#'));
        let table = table
            .inside_a_frame()
            .filter(|_| !keeps_frame)
            .unwrap_or(table);
        // A solved grid's first row or column may count too, and leave a board with no room.
        let is_full = |table: &Table| {
            self.board(table.clone())
                .is_ok_and(|board| !board.has(Tile::Empty))
        };
        let others = table
            .under_a_heading()
            .filter(|other| !is_full(other))
            .collect_vec();
        if others.is_empty() {
            return self.board(table);
        }
        let how = |table: &Table| {
            table
                .notes
                .first()
                .map_or("it stands".to_owned(), |note| format!("if {note}"))
        };
        settle(
            table.rows[0][0].1,
            chain([table], others).map(|table| (how(&table), self.board(table))),
        )
    }

    /// The cells of a single line cut into rows, if a size says so, or if it is a square of crosses.
    fn folded(self, table: &Table, legend: &Legend) -> Option<Table> {
        let length = table.rows.iter().exactly_one().ok()?.len() as u64;
        match (self.size, Stated::of(self.facts, self.source).ok()?.width) {
            (Some(size), _) if size.fit((length, 1)).is_ok() => None,
            (Some(size), _) => size
                .meanings()
                .into_iter()
                .find_map(|meaning| table.folded(meaning.0)),
            (None, Some(width)) => table.folded((width, length / width.max(1))),
            (None, None) => legend
                .cross
                .and_then(|_| table.folded((length.isqrt(), length.isqrt()))),
        }
    }

    fn board(self, mut table: Table) -> Result<Board, ReadError> {
        let legend = Legend::of(&table, self.facts, self.source)?;
        if !legend.empty.is_empty() && table.may_have_margins() {
            table = table.without_margins();
        }
        let table = self.folded(&table, &legend).unwrap_or(table);
        let size = table.size(self.size.map_or(&[], |size| &size.numbers))?;
        let mut draft = Draft::new(table.rows[0][0].1, size, self.facts.clone())?;
        if let Some(given) = self.size {
            draft
                .facts
                .extend(given.fit(size)?.map(|pairs| (Fact::Pairs(pairs), given.at)));
        }
        legend.refuse_punctuation(&table)?;
        legend.place(table, &mut draft, self.source)?;
        let mut board = draft.build(self.source)?;
        let bridge = useless_bridge(&board).filter(|_| self.source.options.bridge.is_none());
        board.add_notes(chain(
            bridge,
            likely_square(&board).filter(|_| self.size.is_none()),
        ));
        Ok(board)
    }
}

/// A note on a single row of a square length, in which pairs are in each other's way.
fn likely_square(board: &Board) -> Option<String> {
    let width = board.width();
    let ends = board
        .tiles
        .iter()
        .filter(|tile| matches!(tile, Tile::Endpoint(_)));
    let is_square = board.height() == 1 && width >= 9 && width.isqrt().pow(2) == width;
    let note = "the line is read as one row; if it holds a square board, put a line WIDTH HEIGHT before it";
    (is_square && !ends.tuples().all(|(one, other)| one == other)).then(|| note.to_owned())
}
