//! The processes that descend from one program, even those that have left its process group.
//! Only Linux tells who they are; elsewhere a family seems empty, and only the group is killed.

use std::path::Path;
use std::time::Duration;

/// The environment variable by which a family is known. It holds the path of its scratch folder.
pub(crate) const MARK: &str = "FLOWSAT_SCRATCH";

pub(crate) struct Family(Vec<Member>);

#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
struct Member {
    id: i32,
    is_running: bool,
    /// With that of the children which it has waited for.
    cpu_time: Duration,
    bytes: u64,
}

impl Family {
    /// Those in `group`, marked with `scratch`, or working in it.
    pub fn find(group: Option<u32>, scratch: &Path) -> Self {
        Self(system::members(group, scratch))
    }

    /// Kills until none is left, since one may fork meanwhile.
    pub fn kill_all(scratch: &Path) {
        const ROUNDS: usize = 100;
        for _ in 0..ROUNDS {
            let family = Self::find(None, scratch);
            if family.0.is_empty() {
                break;
            }
            family.0.iter().for_each(system::kill);
        }
    }

    pub fn processes(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|member| member.bytes).sum()
    }

    pub fn cpu_time(&self) -> Duration {
        self.0.iter().map(|member| member.cpu_time).sum()
    }

    /// Whether none of its threads has a core or waits for one.
    pub fn is_asleep(&self) -> bool {
        !self.0.iter().any(|member| member.is_running)
    }

    /// Keeps it from filling the disk with one file.
    pub fn limit_files(&self, bytes: u64) {
        for member in &self.0 {
            system::limit_files(member, bytes);
        }
    }
}

/// Every call may fail because the process has just ended, which is as good.
#[cfg(target_os = "linux")]
mod system {
    use std::ffi::OsStr;
    use std::os::unix::fs::DirEntryExt;

    use std::path::Path;
    use std::sync::LazyLock;

    use procfs::WithCurrentSystemInfo;
    use procfs::process::Process;
    use rustc_hash::FxHashSet;
    use rustix::process::{self, Pid, Resource, Rlimit, Signal};

    use super::{Duration, MARK, Member};

    /// Each with its inode, which tells a reused number apart.
    fn processes() -> impl Iterator<Item = (i32, u64)> {
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.ino())))
    }

    pub fn members(group: Option<u32>, scratch: &Path) -> Vec<Member> {
        // Most processes are older than this one, and need not be read again.
        static ELDERS: LazyLock<FxHashSet<(i32, u64)>> = LazyLock::new(|| {
            let start = |id| Some(Process::new(id).ok()?.stat().ok()?.starttime);
            let own = start(std::process::id() as i32);
            processes().filter(|&(id, _)| start(id) < own).collect()
        });
        let member = |(id, _)| {
            let process = Process::new(id).ok()?;
            let status = process.stat().ok()?;
            let is_alive = status.state != 'Z' || status.num_threads > 1;
            let belongs = group == Some(status.pgrp as u32)
                || process.environ().is_ok_and(|all| {
                    all.get(OsStr::new(MARK))
                        .is_some_and(|mark| mark == scratch)
                })
                || process
                    .cwd()
                    .is_ok_and(|folder| folder.starts_with(scratch));
            let has_a_running_thread = || {
                let mut threads = process.tasks().into_iter().flatten().flatten();
                threads.any(|thread| thread.stat().is_ok_and(|status| status.state == 'R'))
            };
            let ticks = status.utime + status.stime + (status.cutime + status.cstime) as u64;
            (is_alive && belongs).then(|| Member {
                id,
                is_running: status.state == 'R'
                    || (status.num_threads > 1 && has_a_running_thread()),
                cpu_time: Duration::from_millis(ticks * 1000 / procfs::ticks_per_second()),
                bytes: status.rss_bytes().get(),
            })
        };
        processes()
            .filter(|process| !ELDERS.contains(process))
            .filter_map(member)
            .collect()
    }

    pub fn kill(member: &Member) {
        let _ = Pid::from_raw(member.id).map(|id| process::kill_process(id, Signal::KILL));
    }

    pub fn limit_files(member: &Member, bytes: u64) {
        let limit = Rlimit {
            current: Some(bytes),
            maximum: Some(bytes),
        };
        let _ =
            Pid::from_raw(member.id).map(|id| process::prlimit(Some(id), Resource::Fsize, limit));
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use super::{Member, Path};

    pub fn members(_: Option<u32>, _: &Path) -> Vec<Member> {
        Vec::new()
    }

    pub fn kill(_: &Member) {}

    pub fn limit_files(_: &Member, _: u64) {}
}
