//! What a child process does, as it happens. A thread watches each of its pipes, and one its exit.

use std::io::{self, Read};
use std::process::{Child, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use super::cleanup;
use crate::platform::{clock, threads};

const POLL: Duration = Duration::from_millis(5);
const BLOCK: usize = 1 << 16;

pub(super) enum Event {
    Output(Vec<u8>),
    Complaint(Vec<u8>),
    Exit(Option<Exit>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub status: ExitStatus,
    pub elapsed: Duration,
    pub cpu_time: Duration,
    pub peak_bytes: u64,
}

pub(super) struct Events(Receiver<Event>);

impl Events {
    /// `started` is the clock's reading when `child` was started.
    pub fn of(mut child: Child, started: Duration) -> io::Result<Self> {
        let (sender, events) = mpsc::sync_channel(16);
        forward(child.stdout.take(), Event::Output, sender.clone())?;
        forward(child.stderr.take(), Event::Complaint, sender.clone())?;
        threads::detach(move || _ = sender.send(reap(child, started)))?;
        Ok(Self(events))
    }

    /// Waits a few milliseconds at most. It is disconnected once the child has exited and its pipes are closed.
    pub fn next(&self) -> Result<Event, RecvTimeoutError> {
        self.0.recv_timeout(POLL)
    }
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    wrap: fn(Vec<u8>) -> Event,
    sender: SyncSender<Event>,
) -> io::Result<()> {
    let Some(mut pipe) = pipe else { return Ok(()) };
    threads::detach(move || {
        let mut buffer = vec![0; BLOCK];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send(wrap(buffer[..length].to_vec())).is_ok()
        {}
    })
    .map(drop)
}

fn reap(child: Child, started: Duration) -> Event {
    let id = child.id();
    let exit = wait(child).map(|(status, cpu_time, peak_bytes)| Exit {
        status,
        cpu_time,
        elapsed: clock::now() - started,
        peak_bytes,
    });
    // What the program left behind would hold the pipes open.
    cleanup::kill(id);
    Event::Exit(exit)
}

/// The child's status, its CPU time, and its peak memory in bytes.
#[cfg(not(target_family = "wasm"))]
fn wait(mut child: Child) -> Option<(ExitStatus, Duration, u64)> {
    let wait4::ResUse { status, rusage } = wait4::Wait4::wait4(&mut child).ok()?;
    Some((status, rusage.utime + rusage.stime, rusage.maxrss))
}

#[cfg(target_family = "wasm")]
fn wait(mut child: Child) -> Option<(ExitStatus, Duration, u64)> {
    child.wait().ok().map(|status| (status, Duration::ZERO, 0))
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn both_pipes_and_the_exit_are_seen_though_a_child_lingers() {
        let mut command = Command::new("sh");
        command
            .args(["-c", "echo out; echo error >&2; sleep 60 & exit 7"])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let events = Events::of(cleanup::spawn(&mut command).unwrap(), clock::now()).unwrap();
        let (mut output, mut complaints, mut code) = (Vec::new(), Vec::new(), None);
        loop {
            match events.next() {
                Ok(Event::Output(bytes)) => output.extend(bytes),
                Ok(Event::Complaint(bytes)) => complaints.extend(bytes),
                Ok(Event::Exit(exit)) => code = exit.unwrap().status.code(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        assert_eq!(
            (&output[..], &complaints[..], code),
            (&b"out\n"[..], &b"error\n"[..], Some(7))
        );
    }
}
