//! Works through puzzles on several threads, and streams their output in the order of the input.
//!
//! The earliest unfinished puzzle writes straight through. Later ones hold their output, up to a
//! limit, until their turn.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output::{Destination, note};
use super::status::{Failure, Status};
use crate::puzzle::{Board, Solution};

/// Output reaches the reader within this time, and otherwise in blocks of this size.
const TICK: Duration = Duration::from_millis(40);
const BLOCK: usize = 1 << 16;

/// A run shows progress once it has taken this long.
const PATIENCE: Duration = Duration::from_millis(500);

/// The most output that may wait for its turn.
const MOST_HELD: usize = 64 << 20;

pub(super) enum Item {
    Text(Vec<u8>),
    /// Text that a blank line parts from whatever came before.
    Block(Vec<u8>),
    /// A line for standard error.
    Note(String),
    Picture(Board, Option<Solution>),
}

impl Item {
    fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(bytes) | Self::Block(bytes) => bytes.len(),
                Self::Note(line) => line.len(),
                Self::Picture(board, _) => 20 * board.cell_count(),
            }
    }
}

/// Takes each picture, in order.
pub(super) type Gallery<'a> = dyn FnMut(Board, Option<Solution>) -> Result<(), Failure> + Send + 'a;

struct Stream<'a> {
    destination: &'a mut Destination,
    gallery: &'a mut Gallery<'a>,
    buffer: Vec<u8>,
    has_written: bool,
    /// The puzzle whose turn it is.
    head: usize,
    /// The output of later puzzles, and whether each is finished.
    held: BTreeMap<usize, (Vec<Item>, bool)>,
    held_bytes: usize,
    progress: Option<ProgressBar>,
    status: Status,
    failure: Option<Failure>,
}

impl Stream<'_> {
    fn emit(&mut self, item: Item) {
        if matches!(item, Item::Block(_)) && self.has_written {
            self.buffer.push(b'\n');
        }
        match item {
            Item::Text(bytes) | Item::Block(bytes) => {
                self.buffer.extend(bytes);
                self.has_written = true;
            }
            Item::Note(line) => {
                self.flush();
                self.progress.as_ref().map_or_else(|| note(&line), |bar| bar.suspend(|| note(&line)));
            }
            Item::Picture(board, solution) if self.failure.is_none() => {
                self.failure = (self.gallery)(board, solution).err()
            }
            Item::Picture(..) => {}
        }
        if self.buffer.len() >= BLOCK {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if !self.buffer.is_empty() && self.failure.is_none() {
            let mut write = || self.destination.write_all(&self.buffer).and_then(|()| self.destination.flush());
            let result = if let Some(bar) = &self.progress { bar.suspend(write) } else { write() };
            self.failure = result.err().map(|error| Failure::from(error).about("cannot write the output"));
        }
        self.buffer.clear();
    }

    /// Gives the turn to the next unfinished puzzle.
    fn advance(&mut self) {
        self.head += 1;
        while let Some((items, is_finished)) = self.held.remove(&self.head) {
            for item in items {
                self.held_bytes -= item.size();
                self.emit(item);
            }
            self.head += usize::from(is_finished);
        }
    }
}

struct Shared<'a> {
    stream: Mutex<Stream<'a>>,
    /// Wakes those who wait for room.
    changed: Condvar,
    waiting: AtomicUsize,
    is_broken: AtomicBool,
}

impl<'a> Shared<'a> {
    fn lock(&self) -> MutexGuard<'_, Stream<'a>> {
        self.stream.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One puzzle's part of the output.
pub(super) struct Page<'a, 'b> {
    shared: &'a Shared<'b>,
    pub index: usize,
}

impl Page<'_, '_> {
    pub fn push(&self, item: Item) {
        let mut stream = self.shared.lock();
        while stream.head != self.index && stream.held_bytes > MOST_HELD {
            self.shared.waiting.fetch_add(1, Relaxed);
            stream = self.shared.changed.wait(stream).unwrap_or_else(PoisonError::into_inner);
            self.shared.waiting.fetch_sub(1, Relaxed);
        }
        if stream.head == self.index {
            stream.emit(item);
        } else {
            stream.held_bytes += item.size();
            stream.held.entry(self.index).or_default().0.push(item);
        }
        self.shared.is_broken.fetch_or(stream.failure.is_some(), Relaxed);
    }

    pub fn line(&self, line: impl std::fmt::Display) {
        self.push(Item::Text(format!("{line}\n").into_bytes()));
    }

    /// Whether the output has failed, so that further work is wasted.
    pub fn is_broken(&self) -> bool {
        self.shared.is_broken.load(Relaxed)
    }

    /// Says beside the progress bar how far this puzzle is.
    pub fn show_progress(&self, message: impl FnOnce() -> String) {
        if let Some(bar) = &self.shared.lock().progress {
            bar.set_message(message());
        }
    }
}

impl Drop for Page<'_, '_> {
    fn drop(&mut self) {
        let mut stream = self.shared.lock();
        if stream.head == self.index {
            stream.advance();
        } else {
            stream.held.entry(self.index).or_default().1 = true;
        }
        if self.shared.waiting.load(Relaxed) > 0 {
            self.shared.changed.notify_all();
        }
    }
}

/// Calls `job` for each of `count` puzzles, and returns the highest status.
/// A job's failure is reported, and does not stop the others.
pub(super) fn run<'a>(
    (count, jobs): (usize, usize),
    destination: &'a mut Destination,
    gallery: &'a mut Gallery<'a>,
    job: impl Fn(&Page) -> Result<Status, Failure> + Sync,
) -> Result<Status, Failure> {
    let (buffer, held) = (Vec::with_capacity(2 * BLOCK), BTreeMap::new());
    let stream = Stream {
        destination,
        gallery,
        buffer,
        has_written: false,
        head: 0,
        held,
        held_bytes: 0,
        progress: None,
        status: Status::Yes,
        failure: None,
    };
    let shared = Shared {
        stream: Mutex::new(stream),
        changed: Condvar::new(),
        waiting: AtomicUsize::new(0),
        is_broken: AtomicBool::new(false),
    };
    let next = AtomicUsize::new(0);
    let work = || {
        let mut worst = Status::Yes;
        while let Some(index) =
            Some(next.fetch_add(1, Relaxed)).filter(|&index| index < count && !shared.is_broken.load(Relaxed))
        {
            let page = Page { shared: &shared, index };
            worst = worst.max(job(&page).unwrap_or_else(|failure| {
                page.push(Item::Note(format!("flowsat: {}", failure.message)));
                failure.status
            }));
        }
        let mut stream = shared.lock();
        stream.status = stream.status.max(worst);
    };
    thread::scope(|scope| {
        let (_alive, ended) = std::sync::mpsc::channel::<()>();
        let (shared, next) = (&shared, &next);
        scope.spawn(move || {
            let started = Instant::now();
            while ended.recv_timeout(TICK) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                tick(&mut shared.lock(), started, next.load(Relaxed).saturating_sub(jobs).min(count), count);
            }
        });
        thread::scope(|workers| {
            (1..jobs.min(count)).for_each(|_| drop(workers.spawn(work)));
            work();
        });
    });
    let mut stream = shared.lock();
    stream.progress.take().inspect(|bar| bar.finish_and_clear());
    stream.flush();
    stream.failure.take().map_or(Ok(stream.status), Err)
}

/// Runs a batch that makes no pictures, on standard output.
pub(super) fn run_plain(
    size: (usize, usize),
    job: impl Fn(&Page) -> Result<Status, Failure> + Sync,
) -> Result<Status, Failure> {
    run(size, &mut Destination::Stdout, &mut |_, _| Ok(()), job)
}

fn tick(stream: &mut Stream, started: Instant, done: usize, count: usize) {
    stream.flush();
    if stream.progress.is_none() && started.elapsed() >= PATIENCE && io::stderr().is_terminal() {
        let template = if count > 1 {
            "{spinner} {bar:30} {pos}/{len} {elapsed} {msg}"
        } else {
            "{spinner} working, {elapsed} {msg}"
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        stream.progress = Some(ProgressBar::new(count as u64).with_style(style).with_elapsed(started.elapsed()));
    }
    if let Some(bar) = &stream.progress {
        bar.set_position(done as u64);
        bar.tick();
    }
}
