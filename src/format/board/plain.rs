//! A short cut for the commonest puzzle, which would otherwise take longer to read than to solve.

use super::fact::Fact;
use super::settings;
use super::size::{self, Style};
use super::source::Source;
use super::symbols::useless_bridge;
use crate::format::text::lines;
use crate::puzzle::{Board, Cell, PartialBoard, Tiling};

/// Each label as a string that needs no allocation, in the order of the colours.
const LABELS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Whether `line` has only dots and labels, and so many dots that it can be nothing but a row.
pub(super) fn is_a_sparse_row(line: &str) -> bool {
    let tally = |(dots, is_plain), byte: u8| {
        (
            dots + usize::from(byte == b'.'),
            is_plain & (byte == b'.' || byte.is_ascii_alphanumeric()),
        )
    };
    let (dots, is_plain) = line.bytes().fold((0, true), tally);
    is_plain && 3 * dots >= line.len()
}

/// The board that `grid::read` gives, if `text` is only rows of dots, bridges and paired letters or digits, under their right size and any rules.
pub(super) fn read(source: Source, text: &str, style: &Style) -> Option<Board> {
    let options = source.options;
    let is_bare =
        source.common.is_empty() && [options.empty, options.hole, options.bridge] == [None; 3];
    (is_bare && text.len() < 1 << 14).then_some(())?;
    let mut lines = lines(text).filter(|line| !line.is_empty()).peekable();
    let size = match style {
        [] => None,
        [2] => Some(size::numbers(lines.next()?)?),
        _ => return None,
    };
    let stated = match lines.next_if(|line| line.starts_with("rules: ")) {
        None => None,
        Some(line) => match settings::read(line)?.ok()?[..] {
            [(Fact::Rules(rules), _)] => Some(rules),
            _ => return None,
        },
    };
    let mut rows = Vec::with_capacity(32);
    rows.extend(lines);
    let sides = [rows.first()?.len() as u64, rows.len() as u64];
    // Any other line could be a comment or a title.
    let is_a_row = |row: &&str| {
        let is_in_capitals = || !row.bytes().any(|byte| byte.is_ascii_lowercase());
        row.len() == rows[0].len()
            && !row.starts_with('#')
            && (is_in_capitals() || is_a_sparse_row(row))
    };
    (sides[1] > 2
        && size.is_none_or(|size| size == sides)
        && rows[0].contains('.')
        && rows.iter().all(is_a_row))
    .then_some(())?;
    let mut partial = PartialBoard::new(sides[0], sides[1], Tiling::Square).ok()?;
    let (mut counts, mut ends) = ([0u8; 128], [[(0u16, 0u16); 2]; 128]);
    for (row, line) in (0..).zip(&rows) {
        for (column, byte) in (0..).zip(line.bytes()).filter(|&(_, byte)| byte != b'.') {
            if byte == b'#' {
                partial
                    .add_bridge(Cell::new(row.into(), column.into()))
                    .ok()?;
            } else {
                let label = usize::from(byte.is_ascii_alphanumeric().then_some(byte)?);
                *ends[label].get_mut(usize::from(counts[label]))? = (row, column);
                counts[label] += 1;
            }
        }
    }
    for (index, label) in LABELS
        .bytes()
        .map(usize::from)
        .enumerate()
        .filter(|&(_, label)| counts[label] > 0)
    {
        let [one, other] = ends[label].map(|(row, column)| Cell::new(row.into(), column.into()));
        (counts[label] == 2).then_some(())?;
        partial.add_pair(&LABELS[index..=index], one, other).ok()?;
    }
    let mut board = partial.finish().ok()?.with_rules(options.rules.or(stated));
    board.add_notes(useless_bridge(&board));
    Some(board)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::budget::Budget;
    use crate::format::ReadOptions;
    use crate::format::board::grid;
    use crate::format::text::Text;

    #[test]
    fn it_reads_as_the_full_reader_does() {
        let (mut random, mut taken) = (Rng::with_seed(3), 0);
        for _ in 0..30_000 {
            let (width, height) = (random.usize(1..7), random.usize(1..6));
            let mut cells = Vec::new();
            for _ in 0..random.usize(..=width * height / 2) {
                let symbol = random
                    .choice(
                        "012ABCDaxXenoN##"
                            .bytes()
                            .chain(LABELS.bytes())
                            .collect::<Vec<_>>(),
                    )
                    .unwrap();
                cells.extend(
                    [symbol; 2]
                        .iter()
                        .take(if random.u8(..20) == 0 { 1 } else { 2 }),
                );
            }
            cells.resize(width * height, b'.');
            random.shuffle(&mut cells);
            let ending = ["\n", "\r\n", "\n\n"][random.usize(..3)];
            let (style, size) = match random.u8(..5) {
                0 | 1 => (&[][..], String::new()),
                2 => (&[2][..], format!("{height} {width}\n")),
                _ => (&[2][..], format!("{width} {height}\n")),
            };
            let size = size
                + [
                    "",
                    "",
                    "rules: both\n",
                    "rules: covers_board\n",
                    "rules: luck\n",
                ][random.usize(..5)];
            let rows = cells
                .chunks(width)
                .map(|row| String::from_utf8_lossy(row) + ending);
            let text = &Text::new((size + &rows.collect::<String>()).into());
            let source = Source {
                text,
                options: &ReadOptions::default(),
                common: &Vec::new(),
                budget: &Budget::unlimited(),
            };
            if let Some(board) = read(source, &text.content, style) {
                let full = grid::read(source, &text.content, style, Vec::new()).ok();
                assert_eq!(
                    full.as_ref().map(|full| (full, full.notes())),
                    Some((&board, board.notes())),
                    "{}",
                    text.content
                );
                taken += 1;
            }
        }
        assert!(taken > 2000, "{taken}");
    }
}
