//! A program that has been started, and how it ended.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::Program;
use super::litter;
use crate::budget::{Budget, Undecided};
use crate::platform::{clock, threads};

/// The most output that is kept of one run.
pub(crate) const MAX_OUTPUT: usize = 256 << 20;
const POLL: Duration = Duration::from_millis(5);

enum Event {
    Output(Vec<u8>),
    Complaint(Vec<u8>),
    Exit(Option<Exit>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub status: ExitStatus,
    pub elapsed: Duration,
    pub peak_bytes: u64,
}

/// Dropping it kills the program and all that it started.
pub(crate) struct Running {
    id: u32,
    events: Receiver<Event>,
    exit: Option<Exit>,
    /// The end of its standard error.
    complaints: Vec<u8>,
    _hang_up: mpsc::Sender<()>,
}

impl Running {
    pub(super) fn start(
        program: &Program,
        input: Stdio,
        message: Option<Vec<u8>>,
    ) -> io::Result<Self> {
        let mut command = Command::new(&program.name);
        command
            .args(&program.arguments)
            .stdin(input)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let started = clock::now();
        let mut child = litter::spawn(&mut command)?;
        let (sender, events) = mpsc::sync_channel(16);
        let (hang_up, hung_up) = mpsc::channel::<()>();
        let id = child.id();
        let running = Self {
            id,
            events,
            exit: None,
            complaints: Vec::new(),
            _hang_up: hang_up,
        };
        if let Some((mut input, message)) = child.stdin.take().zip(message) {
            threads::detach(move || _ = input.write_all(&message).map(|()| hung_up.recv()))?;
        }
        let forward = |mut pipe: Box<dyn Read + Send>, wrap: fn(Vec<u8>) -> Event| {
            let sender = sender.clone();
            threads::detach(move || {
                let mut buffer = vec![0; 1 << 16];
                while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                    if sender.send(wrap(buffer[..length].to_vec())).is_err() {
                        break;
                    }
                }
            })
        };
        child
            .stdout
            .take()
            .map(|pipe| forward(Box::new(pipe), Event::Output))
            .transpose()?;
        child
            .stderr
            .take()
            .map(|pipe| forward(Box::new(pipe), Event::Complaint))
            .transpose()?;
        threads::detach(move || {
            let exit = wait(child).map(|(status, peak_bytes)| Exit {
                status,
                elapsed: clock::now() - started,
                peak_bytes,
            });
            // What the program left behind would hold the pipes open.
            litter::kill(id);
            let _ = sender.send(Event::Exit(exit));
        })?;
        Ok(running)
    }

    /// The next piece of standard output, or none at its end.
    pub fn read(&mut self, budget: &Budget) -> Result<Option<Vec<u8>>, Undecided> {
        loop {
            budget.check()?;
            match self.events.recv_timeout(POLL) {
                Ok(Event::Output(bytes)) => return Ok(Some(bytes)),
                Ok(Event::Complaint(bytes)) => {
                    self.complaints.extend(bytes);
                    self.complaints
                        .drain(..self.complaints.len().saturating_sub(4096));
                }
                Ok(Event::Exit(exit)) => self.exit = exit,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }

    pub fn finish(mut self, budget: &Budget) -> Result<Finished, Undecided> {
        let mut output = Vec::new();
        while let Some(bytes) = self.read(budget)? {
            output.extend(bytes);
            if output.len() > MAX_OUTPUT {
                self.exit = None;
                break;
            }
        }
        Ok(Finished {
            exit: self.exit,
            output,
            complaints: String::from_utf8_lossy(&self.complaints).into_owned(),
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        litter::kill(self.id);
    }
}

/// The child's status and its peak memory in bytes.
#[cfg(not(target_family = "wasm"))]
fn wait(mut child: Child) -> Option<(ExitStatus, u64)> {
    wait4::Wait4::wait4(&mut child)
        .ok()
        .map(|usage| (usage.status, usage.rusage.maxrss))
}

#[cfg(target_family = "wasm")]
fn wait(mut child: Child) -> Option<(ExitStatus, u64)> {
    child.wait().ok().map(|status| (status, 0))
}

pub(crate) struct Finished {
    /// None if the program was stopped for printing too much.
    pub exit: Option<Exit>,
    pub output: Vec<u8>,
    /// The end of its standard error.
    complaints: String,
}

impl Finished {
    /// None if it was killed.
    pub fn code(&self) -> Option<i32> {
        self.exit?.status.code()
    }

    pub fn is_quiet(&self) -> bool {
        self.complaints.trim().is_empty()
    }

    /// Whether standard error reads as an uncaught error, on which many languages exit with 1.
    pub fn reports_an_error(&self) -> bool {
        self.complaints.lines().any(reports_an_error)
    }

    /// How the program ended, for a message.
    pub fn ending(&self) -> String {
        let how = self
            .exit
            .map_or("too much output".to_owned(), |exit| exit.status.to_string());
        let last = self
            .complaints
            .lines()
            .rfind(|line| !line.trim().is_empty())
            .unwrap_or_default();
        let complaint: String = last.chars().filter(|c| !c.is_control()).take(200).collect();
        if complaint.is_empty() {
            how
        } else {
            format!("{how}: {complaint}")
        }
    }
}

fn reports_an_error(line: &str) -> bool {
    const SIGNS: [&str; 11] = [
        "traceback",
        "exception",
        "panic",
        "fatal",
        "abort",
        "crash",
        "segmentation",
        "sanitizer",
        "died at",
        "error:",
        "error)",
    ];
    let line = line.trim().to_ascii_lowercase();
    let is_verdict = ["no solution", "no path", "unsolvable"]
        .iter()
        .any(|words| line.contains(words));
    // A frame of a stack, in Java's, JavaScript's or Ruby's form, or the place at which Perl died.
    let is_frame = (line.starts_with("at ") && line.contains(':'))
        || line.contains(".rb:")
        || (line.contains(" at ") && line.contains(" line "));
    is_frame
        || (!is_verdict
            && (line.ends_with("error") || SIGNS.iter().any(|sign| line.contains(sign))))
}

#[cfg(test)]
mod tests {
    use super::reports_an_error;

    #[test]
    fn an_uncaught_error_is_told_from_chatter() {
        let errors = [
            "Traceback (most recent call last):",
            "AssertionError",
            "Exception in thread \"main\" java.lang.NullPointerException",
            "    at Object.<anonymous> (/solve.js:1:7)",
            "solve.rb:3:in `/': divided by 0 (ZeroDivisionError)",
            "Illegal division by zero at solve.pl line 2.",
            "Error: Os { code: 2 }",
        ];
        assert_eq!(errors.map(reports_an_error), [true; 7]);
        let chatter = [
            "time: 0.02 s",
            "tried 41 assignments, 0 errors",
            "error: no solution",
            "at depth 3",
        ];
        assert_eq!(chatter.map(reports_an_error), [false; 4]);
    }
}
