//! Waits for a program that may misbehave, and stops it at a limit.

use std::path::Path;
use std::time::Duration;

use crate::budget::{Budget, Undecided};
use crate::external::{Family, Finished, Polled, Running};
use crate::platform::clock;

/// How often a program's family is looked at. Most runs end before the first look.
const LOOK: Duration = Duration::from_millis(25);

const MOST_PROCESSES: usize = 256;
const MOST_FILE_BYTES: u64 = 1 << 30;

/// What one run may take, for all its processes together, besides its budget's time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub memory: u64,
    pub output: usize,
    /// It may also sleep for twice as long, and a second. Waiting for a core counts as neither.
    pub cpu_time: Duration,
}

/// `scratch` is the folder by which the program's family is known.
pub(super) fn finish(
    mut running: Running,
    scratch: &Path,
    allowance: Allowance,
    budget: &Budget,
) -> Result<Finished, Undecided> {
    let ended = watch(&mut running, scratch, allowance, budget);
    match ended.as_ref().map(|finished| finished.exit) {
        Ok(Ok(exit)) if exit.cpu_time > allowance.cpu_time => return Err(Undecided::Time),
        Ok(Ok(_)) => {}
        _ => {
            drop(running);
            Family::kill_all(scratch);
        }
    }
    ended
}

fn watch(
    running: &mut Running,
    scratch: &Path,
    allowance: Allowance,
    budget: &Budget,
) -> Result<Finished, Undecided> {
    let most_sleep = (allowance.cpu_time.saturating_mul(2)).saturating_add(Duration::from_secs(1));
    let (mut output, mut last_look, mut sleep) = (Vec::new(), clock::now(), Duration::ZERO);
    loop {
        let is_idle = match running.poll() {
            Polled::Output(bytes) => {
                output.extend(bytes);
                false
            }
            Polled::Other => false,
            Polled::Idle => true,
            Polled::Ended => return Ok(running.finished(output)),
        };
        if output.len() > allowance.output {
            return Ok(running.stopped(Finished::FLOODED));
        }
        let limit = budget.check();
        if limit.is_ok() && clock::now() < last_look + LOOK {
            continue;
        }
        let is_late = limit.is_err() || sleep > most_sleep;
        if running.has_exited() {
            // Something that left the group holds the pipes open.
            Family::kill_all(scratch);
            if is_idle && is_late {
                return Ok(running.finished(output));
            }
        }
        limit?;
        let family = Family::find(Some(running.group()), scratch);
        if family.processes() > MOST_PROCESSES {
            return Ok(running.stopped("too many processes"));
        } else if family.bytes() > allowance.memory {
            return Err(Undecided::Memory);
        } else if !running.has_exited() && (is_late || family.cpu_time() > allowance.cpu_time) {
            return Err(Undecided::Time);
        }
        family.limit_files(MOST_FILE_BYTES);
        // A look that comes late says little about the time before it.
        if is_idle && family.is_asleep() {
            sleep += (clock::now() - last_look).min(2 * LOOK);
        }
        last_look = clock::now();
    }
}
