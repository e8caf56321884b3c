//! Runs dlx-rs, which cannot be interrupted, somewhere that can be abandoned.
//!
//! Under a time limit that is a helper process, if there is one, and otherwise a thread, which
//! keeps its core until it finds the next cover. Matrices and covers travel as lines of numbers.

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use itertools::Itertools;

use crate::budget::{Budget, Undecided};
use crate::engine::control::{Halt, Query};
use crate::external::Program;
use crate::platform::threads;
use crate::reduce::cover::Matrix;

type Visit<'a> = dyn FnMut(&[usize]) -> Result<(), Halt> + 'a;

/// Shows that the list of covers is whole.
const END: &str = "end";

/// Choosing among k options rules out all k, so a search of n has at most 3^(n/3) leaves. With so few it needs no stopping.
const FEW_OPTIONS: usize = 39;

/// Calls `visit` with the options of each exact cover.
pub(super) fn for_each_cover(
    matrix: &Matrix,
    query: &Query,
    visit: &mut Visit,
) -> Result<(), Halt> {
    // dlx-rs panics without options, and there is always a primary item to leave uncovered.
    if matrix.option_count() == 0 {
        return Ok(());
    }
    let budget = &query.budget;
    match &query.settings.helper {
        _ if !budget.may_interrupt() || matrix.option_count() <= FEW_OPTIONS => solver_of(matrix)
            .try_for_each(|cover| {
                budget.check()?;
                visit(&cover)
            }),
        Some(helper) => in_process(matrix, &Program::new(helper, ["dlx-worker"]), budget, visit),
        None => on_thread(solver_of(matrix), budget, visit),
    }
}

fn solver_of(matrix: &Matrix) -> dlx_rs::Solver<usize> {
    let options = matrix
        .options()
        .map(|option| option.iter().map(|item| item.0 as usize).collect());
    solver(matrix.primary_count, matrix.item_count(), options)
}

fn solver(
    primary: usize,
    items: usize,
    options: impl Iterator<Item = Vec<usize>>,
) -> dlx_rs::Solver<usize> {
    let mut solver = dlx_rs::Solver::new_optional(primary, items - primary);
    for (index, mut option) in options.enumerate() {
        // dlx-rs counts items from 1.
        option.iter_mut().for_each(|item| *item += 1);
        solver.add_option(index, &option);
    }
    // It keeps a level for each option, and needs one more when it has chosen them all.
    solver.add_option(usize::MAX, &[]);
    solver
}

fn on_thread(
    mut solver: dlx_rs::Solver<usize>,
    budget: &Budget,
    visit: &mut Visit,
) -> Result<(), Halt> {
    let (sender, covers) = mpsc::sync_channel(16);
    let search = move || {
        _ = solver
            .by_ref()
            .map(Some)
            .chain([None])
            .try_for_each(|cover| sender.send(cover))
    };
    threads::detach(search).map_err(|_| {
        Undecided::GaveUp("dlx needs a thread to keep a time limit, and none can start".to_owned())
    })?;
    loop {
        budget.check()?;
        match covers.recv_timeout(Duration::from_millis(5)) {
            Ok(Some(cover)) => visit(&cover)?,
            Ok(None) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(stopped()),
        }
    }
}

fn stopped() -> Halt {
    Undecided::GaveUp("the exact-cover solver stopped early".to_owned()).into()
}

fn in_process(
    matrix: &Matrix,
    helper: &Program,
    budget: &Budget,
    visit: &mut Visit,
) -> Result<(), Halt> {
    let sizes = format!(
        "{} {} {}",
        matrix.primary_count,
        matrix.item_count(),
        matrix.option_count()
    );
    let options = matrix
        .options()
        .map(|option| option.iter().map(|item| item.0).join(" "));
    let message = itertools::chain([sizes], options).join("\n") + "\n";
    let started = helper.start_with(message.into_bytes());
    let mut worker =
        started.map_err(|error| Halt::Unavailable(format!("cannot run {helper}: {error}")))?;
    let mut unread = String::new();
    while let Some(bytes) = worker.read(budget)? {
        unread.push_str(&String::from_utf8_lossy(&bytes));
        let whole_lines = unread.rfind('\n').map_or(0, |last| last + 1);
        for line in unread.drain(..whole_lines).as_str().lines() {
            if line == END {
                return Ok(());
            }
            let cover = numbers(line)
                .filter(|cover| cover.iter().all(|&option| option < matrix.option_count()));
            visit(&cover.ok_or_else(stopped)?)?;
        }
    }
    Err(stopped())
}

fn numbers(line: &str) -> Option<Vec<usize>> {
    line.split_whitespace()
        .map(|word| word.parse().ok())
        .collect()
}

/// Makes this process a [`helper`](crate::Solver::helper). Call it when the only argument is `dlx-worker`.
///
/// It reads a matrix from standard input and writes its covers to `out`. When the input closes,
/// `hung_up` is called on another thread, and should end the process.
///
/// # Errors
/// If the input is not what a solver sends, or `out` fails.
pub fn serve_as_helper(
    out: &mut impl Write,
    hung_up: impl FnOnce() + Send + 'static,
) -> io::Result<()> {
    let malformed = || io::Error::new(io::ErrorKind::InvalidData, "expected a matrix from flowsat");
    let mut lines = io::stdin()
        .lock()
        .lines()
        .map(|line| numbers(&line?).ok_or_else(malformed));
    let [primary, items, count] = lines.next().ok_or_else(malformed)??[..] else {
        return Err(malformed());
    };
    let options: Vec<Vec<usize>> = lines.take(count).try_collect()?;
    if !(1..=items).contains(&primary)
        || options.len() != count
        || options.iter().flatten().any(|&item| item >= items)
    {
        return Err(malformed());
    }
    threads::detach(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        hung_up();
    })?;
    for cover in solver(primary, items, options.into_iter()) {
        writeln!(out, "{}", cover.iter().join(" "))?;
    }
    writeln!(out, "{END}")
}
