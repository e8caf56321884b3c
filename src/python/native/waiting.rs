//! Work without the GIL that Ctrl-C still stops. Python runs signal handlers only on its main thread, and only when asked.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use flowsat::{CancelToken, Solver};
use pyo3::prelude::*;

use crate::errors::Outcome;

/// Asking takes the GIL, for which a busy interpreter makes one wait 5 ms.
const POLL: Duration = Duration::from_millis(100);

fn check_signals() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}

/// The next message, or none if the sender has gone. The GIL must have been released.
pub fn receive<T>(messages: &Receiver<T>) -> PyResult<Option<T>> {
    loop {
        match messages.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => check_signals()?,
            message => return Ok(message.ok()),
        }
    }
}

/// Works on another thread while this one watches for signals. `work` must heed `token`, and has ended when this returns.
pub fn aside<T: Send>(
    py: Python,
    token: &CancelToken,
    work: impl FnOnce() -> Outcome<T> + Send,
) -> Outcome<T> {
    py.detach(|| {
        thread::scope(|scope| {
            let (alive, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new()
                .stack_size(8 << 20)
                .spawn_scoped(scope, || {
                    let _alive = alive;
                    work()
                });
            let worker = worker.map_err(PyErr::from)?;
            let signal = receive(&ended).inspect_err(|_| token.cancel());
            let outcome = worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            signal?;
            outcome
        })
    })
}

/// For work on the calling thread, since starting another takes as long as solving a puzzle.
/// It looks for signals as the work reports, so it suits only what stays on one thread and reports often.
#[derive(Default)]
pub struct Watch {
    pub token: CancelToken,
    signal: Arc<Mutex<Option<PyErr>>>,
}

impl Watch {
    pub fn over(&self, solver: Solver) -> Solver {
        let (token, signal, asked) = (
            self.token.clone(),
            self.signal.clone(),
            Mutex::new(Instant::now()),
        );
        solver.cancelled_by(&self.token).on_progress(move |_| {
            let mut asked = asked.lock().unwrap_or_else(PoisonError::into_inner);
            if asked.elapsed() > POLL {
                if let Err(error) = check_signals() {
                    *signal.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
                    token.cancel();
                }
                *asked = Instant::now();
            }
        })
    }

    /// `work` must use a solver that this watches [`over`](Self::over).
    pub fn here<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> Outcome<T> + Send,
    ) -> Outcome<T> {
        let outcome = py.detach(work);
        let signal = self
            .signal
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        signal.map_or(outcome, |signal| Err(signal.into()))
    }
}
