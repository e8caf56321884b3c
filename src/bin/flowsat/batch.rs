//! Works through puzzles on several threads, and streams their output in the order of the input.
//!
//! The earliest unfinished puzzle writes straight through. Later ones hold their output, up to a
//! limit, until their turn.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use flowsat::{Board, Undecided};

use crate::allocator;
use crate::args::Shared;
use crate::figure::Figure;
use crate::output::{Destination, note};
use crate::progress::Meter;
use crate::status::{Done, Failure, Status};

/// Output reaches the reader within this time, and otherwise in blocks of this size.
const TICK: Duration = Duration::from_millis(40);
const BLOCK: usize = 1 << 16;

/// The most output that may wait for its turn, unless memory is short.
const MOST_HELD: u64 = 64 << 20;

pub(crate) enum Item {
    Text(Vec<u8>),
    /// Text that a blank line parts from whatever came before.
    Block(Vec<u8>),
    /// A line for standard error.
    Note(String),
    Picture(Picture),
}

pub(crate) enum Picture {
    /// For a file of its own.
    Drawn(Vec<u8>),
    /// For a contact sheet or a book.
    Undrawn(Box<(Board, Figure)>),
}

impl Item {
    fn size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Text(bytes) | Self::Block(bytes) | Self::Picture(Picture::Drawn(bytes)) => {
                    bytes.len()
                }
                Self::Note(line) => line.len(),
                Self::Picture(Picture::Undrawn(undrawn)) => 20 * cell_count(&undrawn.0),
            }
    }
}

pub(crate) fn cell_count(board: &Board) -> usize {
    board.width() as usize * board.height() as usize
}

/// Takes each picture, in order, with the index of its puzzle.
pub(crate) type Gallery<'a> = dyn FnMut(usize, Picture) -> Result<(), Failure> + Send + 'a;

struct Stream<'a> {
    destination: &'a mut Destination,
    gallery: &'a mut Gallery<'a>,
    buffer: Vec<u8>,
    has_written: bool,
    /// The puzzle whose turn it is.
    head: usize,
    /// The output of later puzzles, and the status of each that is finished.
    held: BTreeMap<usize, (Vec<Item>, Option<Status>)>,
    held_bytes: usize,
    meter: Meter,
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
                self.meter.suspend(|| note(&line));
            }
            Item::Picture(picture) if self.failure.is_none() => {
                self.failure = (self.gallery)(self.head, picture).err()
            }
            Item::Picture(..) => {}
        }
        if self.buffer.len() >= BLOCK {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if !self.buffer.is_empty() && self.failure.is_none() {
            let result = self.meter.suspend(|| {
                self.destination
                    .write_all(&self.buffer)
                    .and_then(|()| self.destination.flush())
            });
            self.failure = result
                .err()
                .map(|error| Failure::from(error).about("cannot write the output"));
        }
        self.buffer.clear();
    }

    /// Gives the turn to the next unfinished puzzle.
    fn advance(&mut self, status: Status) {
        self.finish_head(status);
        while let Some((items, status)) = self.held.remove(&self.head) {
            for item in items {
                self.held_bytes -= item.size();
                self.emit(item);
            }
            if let Some(status) = status {
                self.finish_head(status);
            }
        }
    }

    fn finish_head(&mut self, status: Status) {
        self.head += 1;
        if matches!(self.destination, Destination::Numbered(_)) {
            self.flush();
        }
        if let (Destination::Numbered(files), None) = (&mut *self.destination, &self.failure) {
            (self.failure, self.has_written) = (files.finish(status).err(), false);
            files.start(self.head);
        }
    }
}

struct Batch<'a> {
    stream: Mutex<Stream<'a>>,
    /// Wakes those who wait for room.
    changed: Condvar,
    waiting: AtomicUsize,
    is_broken: AtomicBool,
    most_held: usize,
    /// Shared by the puzzles in progress, if there can be several, and taken whole by one that must run alone.
    floor: Option<RwLock<()>>,
    wanting_the_floor: AtomicUsize,
}

impl<'a> Batch<'a> {
    fn lock(&self) -> MutexGuard<'_, Stream<'a>> {
        self.stream.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One puzzle's part of the output.
pub(crate) struct Page<'a, 'b> {
    batch: &'a Batch<'b>,
    pub index: usize,
    has_output: AtomicBool,
    status: Status,
}

impl Page<'_, '_> {
    /// Gives the time that it waited for earlier puzzles.
    pub fn push(&self, item: Item) -> Duration {
        let mut waiting_since = None;
        self.has_output
            .fetch_or(!matches!(item, Item::Note(_)), Relaxed);
        let mut stream = self.batch.lock();
        // To wait here would keep the floor from a puzzle whose turn must come first.
        while stream.head != self.index
            && stream.held_bytes > self.batch.most_held
            && self.batch.wanting_the_floor.load(Relaxed) == 0
        {
            waiting_since.get_or_insert_with(std::time::Instant::now);
            self.batch.waiting.fetch_add(1, Relaxed);
            stream = self
                .batch
                .changed
                .wait(stream)
                .unwrap_or_else(PoisonError::into_inner);
            self.batch.waiting.fetch_sub(1, Relaxed);
        }
        if stream.head == self.index {
            stream.emit(item);
        } else {
            stream.held_bytes += item.size();
            stream.held.entry(self.index).or_default().0.push(item);
        }
        self.batch
            .is_broken
            .fetch_or(stream.failure.is_some(), Relaxed);
        waiting_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn text(&self, text: String) {
        self.push(Item::Text(text.into_bytes()));
    }

    pub fn line(&self, line: impl Display) {
        self.text(format!("{line}\n"));
    }

    /// A line for standard error, after the program's name.
    pub fn note(&self, line: impl Display) {
        self.push(Item::Note(format!("flowsat: {line}")));
    }

    /// Whether the output has failed, so that further work is wasted.
    pub fn is_broken(&self) -> bool {
        self.batch.is_broken.load(Relaxed)
    }

    /// Puzzles share the process's memory. One that runs out of it beside others, before it has
    /// shown anything, is done again alone, so that more threads do not decide less.
    pub fn with_enough_memory<T>(
        &self,
        work: impl Fn() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let Some(floor) = &self.batch.floor else {
            return work();
        };
        let beside_others = floor.read();
        let result = work();
        drop(beside_others);
        let ran_out = matches!(&result, Err(failure) if failure.limit == Some(Undecided::Memory));
        if self.has_output.load(Relaxed) || !ran_out {
            return result;
        }
        let stream = self.batch.lock();
        self.batch.wanting_the_floor.fetch_add(1, Relaxed);
        self.batch.changed.notify_all();
        drop(stream);
        let alone = floor.write();
        allocator::release();
        let result = work();
        drop(alone);
        self.batch.wanting_the_floor.fetch_sub(1, Relaxed);
        result
    }
}

impl Drop for Page<'_, '_> {
    fn drop(&mut self) {
        let mut stream = self.batch.lock();
        if stream.head == self.index {
            stream.advance(self.status);
        } else {
            stream.held.entry(self.index).or_default().1 = Some(self.status);
        }
        if self.batch.waiting.load(Relaxed) > 0 {
            self.batch.changed.notify_all();
        }
    }
}

/// Which puzzles this run takes, how many threads work on them, and in how much memory.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    first: usize,
    end: usize,
    jobs: usize,
    memory: u64,
}

impl Size {
    pub fn side_by_side(puzzles: usize, options: &Shared) -> Self {
        Self {
            jobs: options.jobs().min(options.share(puzzles).len()),
            ..Self::one_by_one(puzzles, options)
        }
    }

    pub fn one_by_one(puzzles: usize, options: &Shared) -> Self {
        let share = options.share(puzzles);
        Self {
            first: share.start,
            end: share.end,
            ..Self::single(options)
        }
    }

    /// One piece of work, whatever the share.
    pub fn single(options: &Shared) -> Self {
        Self {
            first: 0,
            end: 1,
            jobs: 1,
            memory: options.shared_step(None).memory(),
        }
    }
}

/// Calls `job` for each of the puzzles, and returns the highest status.
/// A job's failure is reported, and does not stop the others.
pub(crate) fn run<'a>(
    size: Size,
    destination: &'a mut Destination,
    gallery: &'a mut Gallery<'a>,
    job: impl Fn(&Page) -> Done + Sync,
) -> Done {
    let (first, end, jobs) = (size.first, size.end, size.jobs);
    if let Destination::Numbered(files) = destination {
        files.start(first);
    }
    if jobs > 1 {
        allocator::keep_at_most(size.memory / 32 / jobs as u64);
    }
    let count = end - first;
    let stream = Stream {
        destination,
        gallery,
        buffer: Vec::with_capacity(2 * BLOCK),
        has_written: false,
        head: first,
        held: BTreeMap::new(),
        held_bytes: 0,
        meter: Meter::new(count),
        status: Status::Yes,
        failure: None,
    };
    let batch = Batch {
        stream: Mutex::new(stream),
        changed: Condvar::new(),
        waiting: AtomicUsize::new(0),
        is_broken: AtomicBool::new(false),
        most_held: MOST_HELD.min(size.memory / 8) as usize,
        floor: (jobs > 1).then(RwLock::default),
        wanting_the_floor: AtomicUsize::new(0),
    };
    let next = AtomicUsize::new(first);
    let work = || {
        let mut worst = Status::Yes;
        loop {
            let index = next.fetch_add(1, Relaxed);
            if index >= end || batch.is_broken.load(Relaxed) {
                break;
            }
            let mut page = Page {
                status: Status::BadInput,
                batch: &batch,
                index,
                has_output: AtomicBool::new(false),
            };
            page.status = job(&page).unwrap_or_else(|failure| {
                page.note(failure.message);
                failure.status
            });
            worst = worst.max(page.status);
        }
        let mut stream = batch.lock();
        stream.status = stream.status.max(worst);
    };
    thread::scope(|scope| {
        let (_alive, ended) = std::sync::mpsc::channel::<()>();
        let (batch, next) = (&batch, &next);
        // Without these threads the work is only slower, so it is no matter if they cannot start.
        let _ = thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(TICK) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                let mut stream = batch.lock();
                stream.flush();
                stream
                    .meter
                    .update(next.load(Relaxed).saturating_sub(first + jobs).min(count));
            }
        });
        thread::scope(|workers| {
            for _ in 1..jobs {
                let _ = thread::Builder::new().spawn_scoped(workers, work);
            }
            work();
        });
    });
    let mut stream = batch.lock();
    stream.meter.clear();
    stream.flush();
    stream.failure.take().map_or(Ok(stream.status), Err)
}

/// Runs a batch that makes no pictures, on standard output.
pub(crate) fn run_plain(size: Size, job: impl Fn(&Page) -> Done + Sync) -> Done {
    run(size, &mut Destination::Stdout, &mut |_, _| Ok(()), job)
}
