//! The `json` format's line for one answer.

use std::fmt::Write;

use itertools::Itertools;

use super::Drawing;

pub(crate) fn write_answer(drawing: &Drawing, puzzle: usize, out: &mut String) {
    let paths = drawing.paths().format_with(",", |(color, path), emit| {
        // The reader admits no control character, so these are the only two to escape.
        let label = drawing.board.label(color).replace('\\', "\\\\").replace('"', "\\\"");
        emit(&format_args!("\"{label}\":[{}]", path.iter().format(",")))
    });
    writeln!(out, "{{\"puzzle\":{puzzle},\"paths\":{{{paths}}}}}").unwrap_or(());
}
