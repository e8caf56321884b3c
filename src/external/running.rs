//! A program that has been started, and how it ended.

use std::io::{self, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::cleanup;
use super::events::{Event, Events, Exit};
use crate::budget::{Budget, Undecided};
use crate::platform::{clock, threads};

/// The most output that is kept of one run.
pub(crate) const MAX_OUTPUT: usize = 256 << 20;

/// What a short wait for a program brings.
pub(crate) enum Polled {
    Output(Vec<u8>),
    /// Its exit, or some of its standard error.
    Other,
    Idle,
    /// It has exited, and its pipes are closed.
    Ended,
}

/// Dropping it kills the program and all that it started.
pub(crate) struct Running {
    id: u32,
    events: Events,
    exit: Option<Exit>,
    /// The end of its standard error.
    complaints: Vec<u8>,
    _hang_up: mpsc::Sender<()>,
}

impl Running {
    pub(crate) fn start(mut command: Command, message: Option<Vec<u8>>) -> io::Result<Self> {
        let started = clock::now();
        Self::of(Self::spawn(&mut command)?, started, message)
    }

    /// The first half of starting, which another thread may do.
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Child> {
        cleanup::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))
    }

    pub(crate) fn of(
        mut child: Child,
        started: Duration,
        message: Option<Vec<u8>>,
    ) -> io::Result<Self> {
        let (id, input) = (child.id(), child.stdin.take());
        let (hang_up, hung_up) = mpsc::channel::<()>();
        let events = Events::of(child, started).inspect_err(|_| cleanup::kill(id))?;
        let running = Self {
            id,
            events,
            exit: None,
            complaints: Vec::new(),
            _hang_up: hang_up,
        };
        if let Some((mut input, message)) = input.zip(message) {
            threads::detach(move || _ = input.write_all(&message).map(|()| hung_up.recv()))?;
        }
        Ok(running)
    }

    pub(crate) fn group(&self) -> u32 {
        self.id
    }

    pub(crate) fn has_exited(&self) -> bool {
        self.exit.is_some()
    }

    pub(crate) fn poll(&mut self) -> Polled {
        match self.events.next() {
            Ok(Event::Output(bytes)) => return Polled::Output(bytes),
            Ok(Event::Complaint(bytes)) => {
                self.complaints.extend(bytes);
                self.complaints
                    .drain(..self.complaints.len().saturating_sub(4096));
            }
            Ok(Event::Exit(exit)) => self.exit = exit,
            Err(RecvTimeoutError::Timeout) => return Polled::Idle,
            Err(RecvTimeoutError::Disconnected) => return Polled::Ended,
        }
        Polled::Other
    }

    /// The next piece of standard output, or none at its end.
    pub fn read(&mut self, budget: &Budget) -> Result<Option<Vec<u8>>, Undecided> {
        loop {
            budget.check()?;
            match self.poll() {
                Polled::Output(bytes) => return Ok(Some(bytes)),
                Polled::Ended => return Ok(None),
                Polled::Other | Polled::Idle => {}
            }
        }
    }

    pub fn finish(mut self, budget: &Budget) -> Result<Finished, Undecided> {
        let mut output = Vec::new();
        while let Some(bytes) = self.read(budget)? {
            output.extend(bytes);
            if output.len() > MAX_OUTPUT {
                return Ok(self.stopped(Finished::FLOODED));
            }
        }
        Ok(self.finished(output))
    }

    pub(crate) fn finished(&self, output: Vec<u8>) -> Finished {
        Finished {
            exit: self.exit.ok_or("its exit was not seen"),
            output,
            complaints: anstream::adapter::strip_str(&String::from_utf8_lossy(&self.complaints))
                .to_string(),
        }
    }

    pub(crate) fn stopped(&self, why: &'static str) -> Finished {
        Finished {
            exit: Err(why),
            ..self.finished(Vec::new())
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        cleanup::kill(self.id);
    }
}

pub(crate) struct Finished {
    /// Or why it was stopped.
    pub exit: Result<Exit, &'static str>,
    pub output: Vec<u8>,
    /// The end of its standard error.
    pub complaints: String,
}

impl Finished {
    pub const FLOODED: &str = "too much output";

    /// None if it was killed.
    pub fn code(&self) -> Option<i32> {
        self.exit.ok()?.status.code()
    }

    pub fn is_quiet(&self) -> bool {
        self.complaints.trim().is_empty()
    }

    /// How the program ended, for a message.
    pub fn ending(&self) -> String {
        let how = self
            .exit
            .map_or_else(str::to_owned, |exit| exit.status.to_string());
        let mut lines = self.complaints.lines();
        // A compiler ends with quoted source, and a traceback with its cause.
        let error = lines
            .clone()
            .find(|line| line.contains(": error") || line.starts_with("error"));
        let last = error
            .or_else(|| lines.rfind(|line| !line.trim().is_empty() && !line.starts_with("note: ")))
            .unwrap_or_default();
        let complaint: String = last.chars().filter(|c| !c.is_control()).take(200).collect();
        if complaint.is_empty() {
            how
        } else {
            format!("{how}: {complaint}")
        }
    }
}
