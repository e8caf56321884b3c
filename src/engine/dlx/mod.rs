//! Exact cover by Knuth's dancing links, on dlx-rs.

mod links;

pub use links::serve_as_helper;

/// What a one of the matrix costs here and in dlx-rs together, allowing for growing vectors.
const BYTES_PER_ENTRY: usize = 96;

use super::control::tunables::FEW_ENTRIES;
use super::for_each_path;
use super::learn::presolve;
use crate::budget::Undecided;
use crate::engine::control::{Goal, Halt, Query, Sink, Stats};
use crate::graph::{Problem, Settled};
use crate::puzzle::Rules;
use crate::reduce::MatrixKind;
use crate::reduce::cover::{Matrix, PathMatrix, TileForm, TileMatrix};

pub(super) fn search(query: &Query, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    let rules = query.problem.rules;
    if query.goal != Goal::One {
        return solve(query, query.problem, stats, sink);
    }
    // Without zigzags the matrix prunes far more. Unless cover is asked for, they are never needed.
    let last = rules.without_zigzags(!rules.call_for_detours());
    if !last.admit_only_tight_solutions() {
        solve(
            query,
            query.problem.with_rules(Rules::FLOW_FREE),
            stats,
            sink,
        )?;
    }
    solve(query, query.problem.with_rules(last), stats, sink)
}

fn solve(query: &Query, problem: Problem, stats: &mut Stats, sink: &mut Sink) -> Result<(), Halt> {
    let stage = &query.about(problem, query.goal);
    let Some(settled) = presolve(stage, stage.strictness())? else {
        stats.set_method("probing");
        return Ok(());
    };
    let matrix = build_matrix(stage, TileForm::Shaped, &settled)?;
    stats.set_method(if matrix.kind == MatrixKind::Paths {
        "paths as options"
    } else {
        "tiles as options"
    });
    stats.add("options", matrix.option_count() as u64);
    stats.add("items", matrix.item_count() as u64);
    links::for_each_cover(&matrix, query, &mut |chosen| {
        let edges = matrix.decode(problem.graph, chosen);
        let routes = edges.routes(problem.graph);
        // The same paths also come without loops, so dropping the loops is only a way to stop early.
        let may_drop_loops = query.goal == Goal::One && query.problem.rules.admit_shortcuts();
        if may_drop_loops || edges.loops(problem.graph, &routes).is_empty() {
            sink(routes)
        } else {
            Ok(())
        }
    })
}

/// The matrix that the settings name, or else paths if they are few, and tiles if not.
pub(crate) fn build_matrix(
    query: &Query,
    form: TileForm,
    settled: &Settled,
) -> Result<Matrix, Halt> {
    match query.settings.matrix {
        Some(MatrixKind::Paths) => of_paths(query, usize::MAX),
        Some(MatrixKind::Tiles) => tile_matrix(query, form, settled),
        None if query.problem.graph.place_bound() > 64 => tile_matrix(query, form, settled),
        None => of_paths(query, FEW_ENTRIES).or_else(|halt| {
            if let Halt::Enough = halt {
                tile_matrix(query, form, settled)
            } else {
                Err(halt)
            }
        }),
    }
}

fn require_room(query: &Query, matrix: &Matrix) -> Result<(), Halt> {
    let entries = matrix.entry_count() + matrix.item_count() + 2 * matrix.option_count();
    let fits = entries.saturating_mul(BYTES_PER_ENTRY) as u64 <= query.budget.memory()
        && entries < u32::MAX as usize;
    if fits {
        Ok(())
    } else {
        Err(Undecided::Memory.into())
    }
}

/// Halts with `Enough` once the matrix has more than `most` ones.
fn of_paths(query: &Query, most: usize) -> Result<Matrix, Halt> {
    let mut builder = PathMatrix::new(query.problem);
    let no_routes = vec![Vec::new(); query.problem.graph.colors().len()];
    for color in query.problem.graph.colors() {
        for_each_path(query, &no_routes, color, &mut |routes| {
            builder.add_path(color, &routes[color.index()]);
            require_room(query, &builder.matrix)?;
            if builder.matrix.entry_count() > most {
                Err(Halt::Enough)
            } else {
                Ok(())
            }
        })?;
    }
    Ok(builder.matrix)
}

pub(crate) fn tile_matrix(
    query: &Query,
    form: TileForm,
    settled: &Settled,
) -> Result<Matrix, Halt> {
    query
        .budget
        .reserve(query.problem.graph.edge_bound() * size_of::<usize>())?;
    let mut builder = TileMatrix::new(query.problem, form);
    for (rank, place) in query.problem.graph.places().enumerate() {
        require_room(query, &builder.matrix)?;
        query.budget.check()?;
        builder.add_place(rank, place, settled);
    }
    require_room(query, &builder.matrix)?;
    Ok(builder.matrix)
}
