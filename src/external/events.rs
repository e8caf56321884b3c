//! What a child process does, as it happens. Three threads can watch it on any system. On Linux
//! the caller's own thread does, since starting them takes half as long as a small program runs.

use std::io::{self, Read};
use std::process::{Child, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::litter;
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
    pub peak_bytes: u64,
}

pub(super) enum Events {
    Threads(Receiver<Event>),
    #[cfg(target_os = "linux")]
    Descriptors(descriptors::Watch),
}

impl Events {
    /// `started` is the clock's reading when `child` was started.
    pub fn of(child: Child, started: Duration) -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        if let Ok(handle) = descriptors::handle(&child) {
            return Ok(Self::Descriptors(descriptors::Watch::new(
                child, handle, started,
            )));
        }
        Self::by_threads(child, started)
    }

    fn by_threads(mut child: Child, started: Duration) -> io::Result<Self> {
        let (sender, events) = mpsc::sync_channel(16);
        let forward = |mut pipe: Box<dyn Read + Send>, wrap: fn(Vec<u8>) -> Event| {
            let sender = sender.clone();
            threads::detach(move || {
                let mut buffer = vec![0; BLOCK];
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
        threads::detach(move || _ = sender.send(reap(child, started)))?;
        Ok(Self::Threads(events))
    }

    /// Waits a few milliseconds at most. It is disconnected once the child has exited and its pipes are closed.
    pub fn next(&mut self) -> Result<Event, RecvTimeoutError> {
        match self {
            Self::Threads(events) => events.recv_timeout(POLL),
            #[cfg(target_os = "linux")]
            Self::Descriptors(watch) => watch.next(),
        }
    }
}

fn reap(child: Child, started: Duration) -> Event {
    let id = child.id();
    let exit = wait(child).map(|(status, peak_bytes)| Exit {
        status,
        elapsed: clock::now() - started,
        peak_bytes,
    });
    // What the program left behind would hold the pipes open.
    litter::kill(id);
    Event::Exit(exit)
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

#[cfg(target_os = "linux")]
mod descriptors {
    use std::os::fd::OwnedFd;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::process::{Pid, PidfdFlags, pidfd_open};

    use super::{BLOCK, Child, Duration, Event, POLL, RecvTimeoutError, reap, threads};

    const EXIT: usize = 0;
    const OUTPUT: usize = 1;

    /// It becomes readable when the child exits. Kernels before 5.3 have none.
    pub fn handle(child: &Child) -> rustix::io::Result<OwnedFd> {
        pidfd_open(Pid::from_child(child), PidfdFlags::empty())
    }

    pub struct Watch {
        child: Option<Child>,
        started: Duration,
        /// The child's handle, its output and its standard error, each until it has no more to tell.
        sources: [Option<OwnedFd>; 3],
        /// The one that was served last, so that a flood on one does not starve the others.
        last: usize,
        buffer: Vec<u8>,
    }

    impl Watch {
        pub fn new(mut child: Child, handle: OwnedFd, started: Duration) -> Self {
            let sources = [
                Some(handle),
                child.stdout.take().map(Into::into),
                child.stderr.take().map(Into::into),
            ];
            Self {
                child: Some(child),
                started,
                sources,
                last: EXIT,
                buffer: Vec::with_capacity(BLOCK),
            }
        }

        pub fn next(&mut self) -> Result<Event, RecvTimeoutError> {
            loop {
                self.last = self.ready()?;
                let source = self.sources[self.last].take();
                if let Some(child) = self.child.take_if(|_| self.last == EXIT) {
                    return Ok(reap(child, self.started));
                }
                self.buffer.clear();
                if source.as_ref().is_some_and(|pipe| {
                    matches!(
                        rustix::io::retry_on_intr(|| rustix::io::read(
                            pipe,
                            rustix::buffer::spare_capacity(&mut self.buffer)
                        )),
                        Ok(1..)
                    )
                }) {
                    self.sources[self.last] = source;
                    let wrap = if self.last == OUTPUT {
                        Event::Output
                    } else {
                        Event::Complaint
                    };
                    return Ok(wrap(self.buffer.clone()));
                }
            }
        }

        fn ready(&self) -> Result<usize, RecvTimeoutError> {
            let in_turn =
                (1..=self.sources.len()).map(|step| (self.last + step) % self.sources.len());
            let open = in_turn.filter_map(|index| {
                Some((
                    index,
                    PollFd::new(self.sources[index].as_ref()?, PollFlags::IN),
                ))
            });
            let (indices, mut waits): (Vec<_>, Vec<_>) = open.unzip();
            if waits.is_empty() {
                return Err(RecvTimeoutError::Disconnected);
            }
            // An interrupted wait is only a short one.
            let _ = poll(&mut waits, Timespec::try_from(POLL).ok().as_ref());
            waits
                .iter()
                .position(|wait| !wait.revents().is_empty())
                .map(|position| indices[position])
                .ok_or(RecvTimeoutError::Timeout)
        }
    }

    impl Drop for Watch {
        fn drop(&mut self) {
            // It has been killed, but may take a while to give its memory back.
            let _ = self
                .child
                .take()
                .map(|mut child| threads::detach(move || _ = child.wait()));
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn both_ways_of_watching_see_the_same() {
        for watch in [Events::of, Events::by_threads] {
            let mut command = Command::new("sh");
            command
                .args(["-c", "echo out; echo error >&2; sleep 60 & exit 7"])
                .stdout(Stdio::piped())
                .stderr(Stdio::piped());
            let mut events = watch(litter::spawn(&mut command).unwrap(), clock::now()).unwrap();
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
}
