//! Flow Free level packs: `[W_|X_]WIDTH[:HEIGHT][+FLAGS],GROUP,LEVEL,COLOURS[,BRIDGES[,HOLES[,WALLS]]];PATH;...`

use super::error::{Cause, ReadError};
use super::text::{Line, whole_number};
use crate::puzzle::{Board, Cell, Draft, Tiling, default_label};

pub(super) fn is_level(line: &str) -> bool {
    let Some((header, paths)) = line.split_once(';') else { return false };
    let mut fields = header.split(',');
    let size = fields.next().unwrap_or_default().trim_start_matches(['W', 'X', '_']);
    size.starts_with(|c: char| c.is_ascii_digit())
        && fields.take(3).filter_map(whole_number).count() == 3
        && !paths.starts_with(',')
}

pub(super) fn read(line: Line) -> Result<Board, ReadError> {
    let mut parts = line.text.trim().split(';');
    let header = parts.next().unwrap_or_default();
    let fields: Vec<&str> = header.splitn(8, ',').collect();
    let ([size, _, _, colors, ..], 4..=7) = (fields.as_slice(), fields.len()) else {
        return Err(line.error(header, Cause::Expected("SIZE,GROUP,LEVEL,COLOURS and at most three lists")));
    };
    let mut draft = empty_board(line, size)?;
    let list =
        |index: usize| fields.get(index).into_iter().flat_map(|list| list.split(':')).filter(|item| !item.is_empty());
    for item in list(4) {
        draft.add_bridge(cell(line, &draft, item)?).map_err(|error| line.error(item, error))?;
    }
    for item in list(5) {
        let number = item.split('_').next().unwrap_or(item);
        draft.add_hole(cell(line, &draft, number)?).map_err(|error| line.error(item, error))?;
    }
    for item in list(6) {
        let ends = item.split_once('|').ok_or_else(|| line.error(item, Cause::Expected("a wall such as 3|4")))?;
        let (one, other) = (cell(line, &draft, ends.0)?, cell(line, &draft, ends.1)?);
        draft.add_wall(one, other).map_err(|error| line.error(item, error))?;
    }
    let paths = parts.filter(|path| !path.trim().is_empty());
    let (promised, found) = (line.number(colors, "the number of colours")?, paths.clone().count());
    if promised != found as u64 {
        return Err(line.error(colors, Cause::ColorCount { promised, found }));
    }
    for (index, path) in paths.enumerate() {
        // What lies between the two ends is the stored solution, which is never read.
        let ends = path.split_once(',').zip(path.rsplit_once(','));
        let ((first, _), (_, last)) = ends.ok_or_else(|| line.error(path, Cause::Expected("two endpoints")))?;
        let (one, other) = (cell(line, &draft, first)?, cell(line, &draft, last)?);
        draft.add_pair(default_label(index, found), one, other).map_err(|error| line.error(path, error))?;
    }
    draft.finish().map_err(|error| line.error(header, error))
}

fn empty_board(line: Line, field: &str) -> Result<Draft, ReadError> {
    let (kind, size) = field.split_once('_').unwrap_or(("", field));
    let size = size.split('+').next().unwrap_or(size);
    let (width, height) = size.split_once(':').unwrap_or((size, size));
    let tiling = match kind {
        "" | "W" => Tiling::Square,
        "X" => Tiling::Hex,
        _ => return Err(line.error(kind, Cause::Expected("W_, X_ or a width"))),
    };
    let (width, height) = (line.number(width, "a width")?, line.number(height, "a height")?);
    let mut draft = Draft::new(width, height, tiling).map_err(|error| line.error(size, error))?;
    if kind == "W" {
        draft.warp_all().map_err(|error| line.error(kind, error))?;
    }
    Ok(draft)
}

fn cell(line: Line, draft: &Draft, text: &str) -> Result<Cell, ReadError> {
    Ok(draft.cell_at(line.number(text, "the number of a cell")?))
}
