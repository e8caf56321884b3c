//! Flow Free level packs: `[W_|X_]WIDTH[:HEIGHT][+FLAGS],GROUP,LEVEL,COLOURS[,BRIDGES[,HOLES[,WALLS]]];PATH;...`

use itertools::Itertools;

use crate::format::ReadError;
use crate::format::error::Cause;
use crate::format::text::{Line, Text, whole_number};
use crate::puzzle::default_label;
use crate::puzzle::{Board, BoardBuilder, Cell, PartialBoard, Tiling};

pub(super) fn is_level(line: &str) -> bool {
    let Some((header, paths)) = line.split_once(';') else {
        return false;
    };
    let mut fields = header.split(',');
    let size = fields
        .next()
        .unwrap_or_default()
        .trim_start_matches(['W', 'X', '_']);
    size.starts_with(|c: char| c.is_ascii_digit())
        && fields.take(3).filter_map(whole_number).count() == 3
        && !paths.starts_with(',')
}

pub(super) fn read(text: &Text, line: Line) -> Result<Board, ReadError> {
    let mut parts = line.text.trim().split(';');
    let header = parts.next().unwrap_or_default();
    let fields: Vec<&str> = header.splitn(8, ',').collect();
    let ([size, _, _, colors, ..], 4..=7) = (fields.as_slice(), fields.len()) else {
        return Err(line.error(
            header,
            Cause::Expected("SIZE,GROUP,LEVEL,COLOURS and at most three lists"),
        ));
    };
    let mut partial = empty_board(text, line, size)?;
    let list = |index: usize| {
        fields
            .get(index)
            .into_iter()
            .flat_map(|list| list.split(':'))
            .filter(|item| !item.is_empty())
    };
    for item in list(4) {
        partial
            .add_bridge(cell(line, &partial, item)?)
            .map_err(|error| line.error(item, error))?;
    }
    for item in list(5) {
        let number = item.split('_').next().unwrap_or(item);
        partial
            .add_hole(cell(line, &partial, number)?)
            .map_err(|error| line.error(item, error))?;
    }
    for item in list(6) {
        let ends = item
            .split_once('|')
            .ok_or_else(|| line.error(item, Cause::Expected("a wall such as 3|4")))?;
        let (one, other) = (cell(line, &partial, ends.0)?, cell(line, &partial, ends.1)?);
        partial
            .add_wall(one, other)
            .map_err(|error| line.error(item, error))?;
    }
    let paths = parts.filter(|path| !path.trim().is_empty());
    let (promised, found) = (
        line.number(colors, "the number of colours")?,
        paths.clone().count(),
    );
    if promised != found as u64 {
        return Err(line.error(colors, Cause::ColorCount { promised, found }));
    }
    for (index, path) in paths.enumerate() {
        // What lies between the two ends is the stored solution, which is never read.
        let ends = path.split_once(',').zip(path.rsplit_once(','));
        let ((first, _), (_, last)) =
            ends.ok_or_else(|| line.error(path, Cause::Expected("two endpoints")))?;
        let (one, other) = (cell(line, &partial, first)?, cell(line, &partial, last)?);
        partial
            .add_pair(default_label(index, found), one, other)
            .map_err(|error| line.error(path, error))?;
    }
    partial.finish().map_err(|error| line.error(header, error))
}

fn empty_board(text: &Text, line: Line, field: &str) -> Result<PartialBoard, ReadError> {
    let (kind, size) = field.split_once('_').unwrap_or(("", field));
    let size = size.split('+').next().unwrap_or(size);
    let (width, height) = size.split_once(':').unwrap_or((size, size));
    let tiling = match kind {
        "" | "W" => Tiling::Square,
        "X" => Tiling::Hex,
        _ => return Err(line.error(kind, Cause::Expected("W_, X_ or a width"))),
    };
    let (width, height) = (
        line.number(width, "a width")?,
        line.number(height, "a height")?,
    );
    text.reserve_board(width, height)?;
    let mut partial =
        PartialBoard::new(width, height, tiling).map_err(|error| line.error(size, error))?;
    if kind == "W" {
        partial
            .warp_all()
            .map_err(|error| line.error(kind, error))?;
    }
    Ok(partial)
}

fn cell(line: Line, partial: &PartialBoard, text: &str) -> Result<Cell, ReadError> {
    Ok(partial.cell_at(line.number(text, "the number of a cell")?))
}

pub(super) fn write(board: &Board) -> String {
    let builder = BoardBuilder::from(board);
    let list = |cells: &[Cell]| cells.iter().map(|&cell| board.index(cell)).join(":");
    // A level is a torus or has no warps at all, so the lines that do not warp get walls.
    let warps: rustc_hash::FxHashSet<_> = builder.warps.iter().collect();
    let closed = builder
        .possible_warps()
        .into_iter()
        .filter(|warp| !warps.is_empty() && !warps.contains(warp));
    let closed = closed.map(|warp| builder.ends_of(warp));
    let walls = builder
        .walls
        .iter()
        .copied()
        .chain(closed)
        .map(|wall| list(&wall).replace(':', "|"))
        .join(":");
    let kind = match (board.tiling(), warps.is_empty()) {
        (Tiling::Hex, _) => "X_",
        (_, false) => "W_",
        _ => "",
    };
    let size = [board.width(), board.height()].iter().dedup().join(":");
    let header = format!(
        "{kind}{size},0,1,{},{},{},{walls}",
        board.colors().len(),
        list(&builder.bridges),
        list(&builder.holes)
    );
    let paths = board
        .colors()
        .map(|color| list(&board.endpoints(color)).replace(':', ","))
        .join(";");
    format!("{};{paths}\n", header.trim_end_matches(','))
}
