//! Runs other programs: without a shell, in bounded memory, and never leaving one behind.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use wait4::Wait4;

/// The most output that is kept of one run.
pub(crate) const MAX_OUTPUT: usize = 256 << 20;
const POLL: Duration = Duration::from_millis(5);

/// The process group of each program that is running.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// A program and its arguments, in which `{}` stands for a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Program {
    pub name: OsString,
    pub arguments: Vec<OsString>,
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name.display())?;
        self.arguments.iter().try_for_each(|argument| write!(f, " {}", argument.display()))
    }
}

impl Program {
    pub fn mentions(&self, placeholder: &str) -> bool {
        self.arguments.iter().any(|argument| argument.to_string_lossy().contains(placeholder))
    }

    /// Puts `path` wherever `placeholder` stands. It stays within its argument whatever it holds.
    pub fn replacing(&self, placeholder: &str, path: &Path) -> Self {
        let replace = |argument: &OsString| match argument.to_str() {
            Some(text) => text.split(placeholder).map(OsString::from).collect::<Vec<_>>().join(path.as_os_str()),
            None => argument.clone(),
        };
        Self { name: self.name.clone(), arguments: self.arguments.iter().map(replace).collect() }
    }

    /// Starts the program on `file`: in place of `{}`, or else as its standard input.
    pub fn start_on(&self, file: &Path) -> io::Result<Running> {
        if self.mentions("{}") {
            self.replacing("{}", file).start(Stdio::null(), None)
        } else {
            self.start(std::fs::File::open(file)?.into(), None)
        }
    }

    /// Starts the program and sends it `message`. Its input then stays open until it is dropped,
    /// so the program can tell when nobody is listening any more.
    pub fn start_with(&self, message: Vec<u8>) -> io::Result<Running> {
        self.start(Stdio::piped(), Some(message))
    }

    fn start(&self, input: Stdio, message: Option<Vec<u8>>) -> io::Result<Running> {
        let mut command = Command::new(&self.name);
        command.args(&self.arguments).stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
        let started = Instant::now();
        let mut child = command.spawn()?;
        let id = child.id();
        running.push(id);
        drop(running);
        let (sender, events) = mpsc::sync_channel(16);
        let (hang_up, hung_up) = mpsc::channel::<()>();
        if let Some((mut input, message)) = child.stdin.take().zip(message) {
            thread::spawn(move || input.write_all(&message).map(|()| hung_up.recv()));
        }
        let forward = |mut pipe: Box<dyn Read + Send>, wrap: fn(Vec<u8>) -> Event| {
            let sender = sender.clone();
            thread::spawn(move || {
                let mut buffer = vec![0; 1 << 16];
                while let Ok(length @ 1..) = pipe.read(&mut buffer) {
                    if sender.send(wrap(buffer[..length].to_vec())).is_err() {
                        break;
                    }
                }
            });
        };
        child.stdout.take().into_iter().for_each(|pipe| forward(Box::new(pipe), Event::Output));
        child.stderr.take().into_iter().for_each(|pipe| forward(Box::new(pipe), Event::Complaint));
        thread::spawn(move || {
            let usage = child.wait4().ok();
            let exit = usage.map(|usage| Exit {
                status: usage.status,
                elapsed: started.elapsed(),
                peak_bytes: usage.rusage.maxrss,
            });
            // What the program left behind would hold the pipes open.
            kill(id);
            sender.send(Event::Exit(exit))
        });
        Ok(Running { id, events, exit: None, complaints: Vec::new(), _hang_up: hang_up })
    }
}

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

/// A program that has been started. Dropping it kills the program and all that it started.
pub(crate) struct Running {
    id: u32,
    events: Receiver<Event>,
    exit: Option<Exit>,
    /// The end of its standard error.
    complaints: Vec<u8>,
    _hang_up: mpsc::Sender<()>,
}

pub(crate) struct Finished {
    /// None if the program was stopped for printing too much.
    pub exit: Option<Exit>,
    pub output: Vec<u8>,
    /// The last line of its standard error.
    pub complaint: String,
}

impl Finished {
    /// How the program ended, for a message.
    pub fn ending(&self) -> String {
        let how = self.exit.map_or("too much output".to_owned(), |exit| exit.status.to_string());
        if self.complaint.is_empty() { how } else { format!("{how}: {}", self.complaint) }
    }
}

impl Running {
    /// The next piece of standard output, or none at its end. An error from `check` ends the wait.
    pub fn read<E>(&mut self, check: impl Fn() -> Result<(), E>) -> Result<Option<Vec<u8>>, E> {
        loop {
            check()?;
            match self.events.recv_timeout(POLL) {
                Ok(Event::Output(bytes)) => return Ok(Some(bytes)),
                Ok(Event::Complaint(bytes)) => {
                    self.complaints.extend(bytes);
                    self.complaints.drain(..self.complaints.len().saturating_sub(4096));
                }
                Ok(Event::Exit(exit)) => self.exit = exit,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }

    pub fn finish<E>(mut self, check: impl Fn() -> Result<(), E>) -> Result<Finished, E> {
        let mut output = Vec::new();
        while let Some(bytes) = self.read(&check)? {
            output.extend(bytes);
            if output.len() > MAX_OUTPUT {
                self.exit = None;
                break;
            }
        }
        let complaints = String::from_utf8_lossy(&self.complaints);
        let last = complaints.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
        let complaint = last.chars().filter(|c| !c.is_control()).take(200).collect();
        Ok(Finished { exit: self.exit, output, complaint })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        kill(self.id);
    }
}

/// Kills every program that is running, and then calls `exit` before another can start.
pub(crate) fn kill_all_and(exit: impl FnOnce()) {
    let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    running.drain(..).for_each(kill_group);
    exit();
}

/// Kills a group at most once, because its number may go to another afterwards.
fn kill(id: u32) {
    let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    running.extract_if(.., |&mut other| other == id).for_each(kill_group);
}

#[cfg(unix)]
fn kill_group(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // It fails only if the group is gone already.
    let _ = Pid::from_raw(id as i32).map(|group| kill_process_group(group, Signal::KILL));
}

#[cfg(not(unix))]
fn kill_group(id: u32) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id.to_string()]).output();
}
