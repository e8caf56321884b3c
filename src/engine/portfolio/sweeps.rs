//! The orders in which a stage is swept, and how promising each is.

use itertools::Itertools;

use super::stage::Stage;
use super::strategy::{Search, Strategy};
use crate::engine::Order;
use crate::engine::control::tunables::{self, Share, favor};
use crate::graph::{Graph, Scan, Strictness};
use crate::puzzle::Tiling;
use crate::sorting::InOrder;

impl<'a> Strategy<'a> {
    /// One sweep for each order that suits the stage.
    pub fn sweeps(stage: Stage<'a>) -> Vec<Self> {
        if stage.is_tight_cover() {
            Self::tight_cover_sweeps(stage)
        } else if stage.strictness == Strictness::Tight {
            Self::normal_sweeps(stage)
        } else {
            let (order, view) = upward_views(stage.problem.graph)[0];
            vec![Self::new(
                Search::Thorough(order, view),
                stage,
                tunables::EXACT_SWEEP,
            )]
        }
    }

    /// Further sweeps over every solution, each ending in another corner.
    pub fn listing_sweeps(stage: Stage<'a>) -> impl Iterator<Item = Self> {
        let views = upward_views(stage.problem.graph)
            .into_iter()
            .filter(|(order, _)| matches!(order, Order::Diagonals(_)));
        views.map(move |(order, view)| {
            Self::new(
                Search::Thorough(order, view),
                stage,
                tunables::LISTING_SWEEP,
            )
        })
    }

    fn tight_cover_sweeps(stage: Stage<'a>) -> Vec<Self> {
        let orders = [
            Order::Conflicts,
            Order::Lines(Scan::BACKWARD.by_columns()),
            Order::Diagonals(Scan::UPWARD),
            Order::Lines(Scan::MIRRORED),
        ];
        let sweep = |(order, share)| Self::new(Search::Sweep(order), stage, share);
        orders
            .into_iter()
            .zip(tunables::TIGHT_COVER_SWEEPS)
            .map(sweep)
            .collect()
    }

    /// Those that meet the colours earliest start first.
    fn normal_sweeps(stage: Stage<'a>) -> Vec<Self> {
        let graph = stage.problem.graph;
        let by_promise = upward_views(graph)
            .into_iter()
            .map(|(order, view)| (lateness(graph, order, view), Search::Thorough(order, view)))
            .in_order_by(|one, other| one.0.total_cmp(&other.0))
            .collect_vec();
        let sweep = |(rank, &(lateness, search)): (u64, &(f64, Search))| {
            let delay = rank * tunables::NORMAL_SWEEP.delay;
            let behind = lateness - by_promise[0].0;
            Self {
                handicap: (favor::STEEPNESS * behind).exp().min(favor::MOST_HANDICAP),
                ..Self::new(
                    search,
                    stage,
                    Share {
                        delay,
                        ..tunables::NORMAL_SWEEP
                    },
                )
            }
        };
        (0..).zip(&by_promise).map(sweep).collect()
    }
}

/// The orders of the thorough sweeps, each with the view of the board that it takes. Going up, a normal
/// solution starts a partial path only where a terminal accounts for it, and which way is up changes the time a hundredfold.
fn upward_views(graph: &Graph) -> Vec<(Order, Scan)> {
    let (width, height) = (graph.width(), graph.height());
    let (lines, diagonals) = (Order::Lines(Scan::UPWARD), Order::Diagonals(Scan::UPWARD));
    if graph.tiling() == Tiling::Hex {
        let mut orders = [lines, diagonals, Order::Lines(Scan::UPWARD.by_columns())];
        orders.rotate_right(usize::from(width > 2 * height));
        return orders.map(|order| (order, Scan::READING)).to_vec();
    }
    // Each has its two directions, and then their mirror images.
    let rows = [Scan::READING, Scan::BACKWARD, Scan::MIRRORED, Scan::UPWARD];
    let columns =
        [Scan::READING, Scan::BACKWARD, Scan::UPWARD, Scan::MIRRORED].map(Scan::by_columns);
    let (narrow, wide) = if width > height {
        (columns, rows)
    } else {
        (rows, columns)
    };
    let mut views = vec![
        (lines, narrow[0]),
        (diagonals, narrow[1]),
        (lines, narrow[1]),
        (diagonals, narrow[0]),
        (diagonals, narrow[2]),
        (diagonals, narrow[3]),
    ];
    if 3 * width.max(height) < 4 * width.min(height) {
        views.extend([(lines, wide[0]), (lines, wide[1])]);
    }
    views
}

/// How late an upward sweep of this view meets the colours. One that meets them early has few ways to begin.
fn lateness(graph: &Graph, order: Order, view: Scan) -> f64 {
    if graph.tiling() == Tiling::Hex {
        return 0.0;
    }
    let (width, height) = (f64::from(graph.width()), f64::from(graph.height()));
    let (width, height) = if view.by_columns {
        (height, width)
    } else {
        (width, height)
    };
    let is_diagonal = matches!(order, Order::Diagonals(_));
    let share_before = |end| {
        let (row, column) = graph.line_and_offset(end, view);
        let rise = height - f64::from(row);
        if is_diagonal {
            (rise + f64::from(column)) / (width + height)
        } else {
            (rise - 0.5) / height
        }
    };
    let of_color = |color| {
        let [one, other] = graph.terminals(color).map(share_before);
        one.min(other) + favor::SECOND_END * one.max(other)
    };
    let breadth = if is_diagonal {
        favor::DIAGONAL
    } else {
        favor::BREADTH * (width / height).ln()
    };
    graph.colors().map(of_color).sum::<f64>() / graph.colors().len().max(1) as f64 + breadth
}
