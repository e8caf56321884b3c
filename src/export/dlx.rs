//! The files of Knuth's DLX1 and DLX2.

use std::io::Write;

use itertools::Itertools;

use super::{ExportError, Reduction};
use crate::budget::Undecided;
use crate::engine::control::{Goal, Query, Settings};
use crate::engine::{build_matrix, tile_matrix};
use crate::graph::{Graph, Problem, Settled};
use crate::reduce::MatrixKind;
use crate::reduce::cover::{Item, Matrix, TileForm};
use crate::solve::{Run, SolveError};

/// The most that one of Knuth's programs takes. With so few items, no name is too long for it.
struct Limits {
    program: &'static str,
    items: usize,
    entries: usize,
    options_in_a_cover: usize,
}

const DLX1: Limits = Limits {
    program: "DLX1",
    items: 100_000,
    entries: 25_000_000,
    options_in_a_cover: 10_000,
};
const DLX2: Limits = Limits {
    program: "DLX2",
    items: 100_000,
    entries: 10_000_000,
    options_in_a_cover: 5000,
};

impl Limits {
    fn check(&self, matrix: &Matrix) -> Result<(), SolveError> {
        // Each option holds one item of the first family: its place, or its colour.
        let sizes = [
            ("items", matrix.item_count(), self.items),
            (
                "options in a cover",
                matrix
                    .families
                    .first()
                    .map_or(0, |family| family.items.len()),
                self.options_in_a_cover,
            ),
            (
                "entries, with one more for each item and option",
                matrix.entry_count() + matrix.item_count() + matrix.option_count(),
                self.entries,
            ),
        ];
        match sizes.into_iter().find(|(_, size, most)| size > most) {
            Some((what, size, most)) => Err(Undecided::GaveUp(format!(
                "the matrix has {size} {what}, and {} takes {most}",
                self.program
            ))
            .into()),
            None => Ok(()),
        }
    }
}

impl Run<'_> {
    pub(crate) fn matrix(
        &self,
        graph: &Graph,
        reduction: &Reduction,
    ) -> Result<Matrix, SolveError> {
        let query = self.query(Problem::new(graph, self.rules), Goal::All);
        let nothing = &Settled::new(graph, |_| None);
        Ok(match *reduction {
            Reduction::Dlx1(matrix) => build_matrix(
                &Query {
                    settings: &Settings {
                        matrix,
                        ..Settings::default()
                    },
                    ..query
                },
                TileForm::Plain,
                nothing,
            )?,
            _ => tile_matrix(&query, TileForm::Shaded, nothing)?,
        })
    }

    pub(super) fn write_dlx(
        &self,
        reduction: &Reduction,
        matrix: &Matrix,
        out: &mut impl Write,
    ) -> Result<(), ExportError> {
        let has_shades = *reduction == Reduction::Dlx2;
        if has_shades { DLX2 } else { DLX1 }.check(matrix)?;
        self.write_dlx_header(matrix.kind, has_shades, out)?;
        let promise = match matrix.kind {
            MatrixKind::Paths => "exact: the covers are the solutions, one to one",
            MatrixKind::Tiles => {
                "NOT EXACT: a cover may hold detached loops; the covers without any are the solutions, one to one"
            }
        };
        writeln!(out, "| {promise}")?;
        for family in &matrix.families {
            writeln!(
                out,
                "| items {0}0 to {0}{1}: {2}",
                family.letter,
                family.items.len() - 1,
                family.meaning
            )?;
        }
        let names = (0..matrix.item_count() as u32)
            .map(|item| matrix.item_name(Item(item)))
            .collect_vec();
        let (primary, secondary) = names.split_at(matrix.primary_count);
        let divider = if secondary.is_empty() { "" } else { " | " };
        writeln!(out, "{}{divider}{}", primary.join(" "), secondary.join(" "))?;

        for option in 0..matrix.option_count() {
            let entries = matrix
                .entries(option)
                .format_with(" ", |(item, shade), write| {
                    write(&names[item.0 as usize])?;
                    shade.map_or(Ok(()), |shade| write(&format_args!(":{shade}")))
                });
            writeln!(out, "{entries}")?;
        }
        Ok(())
    }
}
