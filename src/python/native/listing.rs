//! A list of solutions whose search runs a little ahead of its reader, and ends at its time limit even if nobody reads.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use flowsat::puzzle::{Ending, Question};
use flowsat::{Board, CancelToken, Solution, SolveError, Solver, Undecided};
use pyo3::prelude::*;

use crate::board::Paths;
use crate::errors::Outcome;
use crate::waiting::receive;

const AHEAD: usize = 64;

struct Search {
    answers: Receiver<Result<Solution, SolveError>>,
    /// Each message lets the search find one more.
    permits: Sender<()>,
    thread: JoinHandle<()>,
}

#[pyclass(frozen, module = "flowsat._native")]
pub struct Listing {
    search: Mutex<Option<Search>>,
    token: CancelToken,
}

impl Listing {
    /// `timeout` is the solver's.
    pub fn start(solver: Solver, timeout: Option<Duration>, board: Arc<Board>) -> PyResult<Self> {
        let ((sender, answers), (permits, permitted)) = (mpsc::channel(), mpsc::channel());
        let (token, start) = (CancelToken::new(), Instant::now());
        let solver = solver.cancelled_by(&token);
        (0..AHEAD).for_each(|_| _ = permits.send(()));
        let thread = thread::Builder::new().stack_size(8 << 20).spawn(move || {
            let found = sender.clone();
            let closing = solver.answer(&board, Question::AllSolutions, move |solution| {
                let _ = found.send(Ok(solution));
                match permitted.recv_timeout(
                    timeout
                        .unwrap_or(Duration::MAX)
                        .saturating_sub(start.elapsed()),
                ) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
                        ControlFlow::Break(())
                    }
                }
            });
            let _ = sender.send(Err(match closing.map(|closing| closing.ending) {
                Ok(Ending::Complete) => return,
                Ok(Ending::Undecided(reason)) => reason.into(),
                Ok(_) => Undecided::Time.into(),
                Err(error) => error,
            }));
        })?;
        Ok(Self {
            search: Mutex::new(Some(Search {
                answers,
                permits,
                thread,
            })),
            token,
        })
    }

    fn join(&self) {
        self.token.cancel();
        let search = self
            .search
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        if let Some(Search {
            permits, thread, ..
        }) = search
        {
            drop(permits);
            // A panic must not pass for the end of the list.
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    }
}

#[pymethods]
impl Listing {
    fn next(&self, py: Python) -> Outcome<Option<Paths>> {
        py.detach(|| {
            let Some(search) = &*self.search.lock().unwrap_or_else(PoisonError::into_inner) else {
                return Ok(None);
            };
            let _ = search.permits.send(());
            Ok(receive(&search.answers)?.transpose()?.map(Paths))
        })
    }

    /// Stops the search, and waits for its thread.
    fn close(&self, py: Python) {
        py.detach(|| self.join());
    }
}
