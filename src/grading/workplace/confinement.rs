//! Keeps a program from everything but the system and its own folder.
//!
//! Linux restricts single threads, and a child inherits that. So each program is started by a thread that has
//! restricted itself, and that ends at once. There are three layers:
//!
//! - Landlock grants paths, and keeps signals and tracing inside.
//! - A seccomp filter refuses sockets.
//! - Under root, each cell has a user of its own. With Landlock, it keeps the right to read whatever is
//!   granted, since toolchains are often in root's home. Without, only permissions guard the hidden files.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, lchown};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::process::{self, DumpableBehavior, Gid, Uid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::toolchain;
use crate::external::{Program, Scratch};
use crate::platform::threads;

const NEWEST: ABI = ABI::V9;

const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];

/// No distribution gives out these user numbers.
const USERS: std::ops::Range<u32> = 60_600..61_100;

#[derive(Debug)]
pub(crate) struct Confinement {
    /// Nothing that is hidden lies under these.
    readable: Vec<PathBuf>,
    hidden: Vec<PathBuf>,
    has_landlock: bool,
    changes_user: bool,
    filter: BpfProgram,
}

/// The confinement of one workplace.
pub(super) struct Cell {
    ruleset: Option<RulesetCreated>,
    user: Option<u32>,
    filter: BpfProgram,
}

fn offers(access: AccessFs) -> bool {
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    strict.handle_access(access).is_ok()
}

impl Confinement {
    /// It is tried out before it is trusted.
    pub fn new(readable: &[PathBuf], hidden: &[PathBuf]) -> io::Result<Self> {
        Self::with(offers(AccessFs::ReadFile), readable, hidden)
    }

    fn with(has_landlock: bool, readable: &[PathBuf], hidden: &[PathBuf]) -> io::Result<Self> {
        let scratch = Scratch::new()?;
        let folder = scratch.private_folder("trial")?;
        // In some containers, root is the only user there is.
        let changes_user = process::geteuid().is_root()
            && lchown(&folder, Some(USERS.end), Some(USERS.end)).is_ok();
        if !has_landlock && !changes_user {
            return Err(io::Error::other("this system has no Landlock"));
        }
        // A child could otherwise read this process's memory through the thread that starts it.
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        let secrets = itertools::chain!(
            hidden.iter().cloned(),
            toolchain::private(),
            [std::env::temp_dir()]
        );
        let mut confinement = Self {
            readable: Vec::new(),
            hidden: secrets
                .filter_map(|path| toolchain::resolved(&path))
                .collect(),
            has_landlock,
            changes_user,
            filter: filter(has_landlock && offers(AccessFs::ResolveUnix))
                .map_err(io::Error::other)?,
        };
        confinement.readable =
            confinement.granted(toolchain::usual().chain(readable.iter().cloned()));
        confinement.cell(&folder, &[])?.within(|| {
            fs::write(folder.join("trial"), "")?;
            match hidden.iter().find(|path| File::open(path).is_ok()) {
                Some(path) => Err(io::Error::other(format!(
                    "without Landlock, any user can read {}; take that away with chmod o-rwx",
                    path.display()
                ))),
                None => Ok(()),
            }
        })??;
        Ok(confinement)
    }

    /// Landlock grants whole folders, so one that holds something hidden gives way to its other entries.
    fn granted(&self, paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
        let mut pending: Vec<_> = paths.filter_map(|path| path.canonicalize().ok()).collect();
        let mut granted = Vec::new();
        while let Some(path) = pending.pop() {
            if !self.hidden.iter().any(|secret| secret.starts_with(&path)) {
                granted.push(path);
            } else if !self.hidden.contains(&path) {
                let entries = fs::read_dir(&path).into_iter().flatten().flatten();
                pending.extend(
                    entries
                        .map(|entry| entry.path())
                        .filter(|path| !path.is_symlink()),
                );
            }
        }
        granted
    }

    /// For programs that write `folder` alone, and may read what `commands` name.
    pub(super) fn cell(&self, folder: &Path, commands: &[Program]) -> io::Result<Cell> {
        static CELLS: AtomicU32 = AtomicU32::new(0);
        let number = CELLS.fetch_add(1, Relaxed).wrapping_add(std::process::id());
        let named = self.granted(commands.iter().flat_map(toolchain::named_by));
        let ruleset = self.has_landlock.then(|| self.ruleset(folder, &named));
        let cell = Cell {
            ruleset: ruleset.transpose().map_err(io::Error::other)?,
            user: (self.changes_user).then_some(USERS.start + number % USERS.len() as u32),
            filter: self.filter.clone(),
        };
        if self.changes_user {
            fs::set_permissions(folder, Permissions::from_mode(0o700))?;
            fs::set_permissions(folder.join(".."), Permissions::from_mode(0o711))?;
        }
        cell.hand_over(folder).map(|()| cell)
    }

    fn ruleset(&self, folder: &Path, named: &[PathBuf]) -> Result<RulesetCreated, RulesetError> {
        let (all, read) = (AccessFs::from_all(NEWEST), AccessFs::from_read(NEWEST));
        Ruleset::default()
            .handle_access(all)?
            .scope(Scope::from_all(NEWEST))?
            .create()?
            .add_rules(path_beneath_rules(self.readable.iter().chain(named), read))?
            .add_rules(path_beneath_rules(DEVICES, all))?
            .add_rules(path_beneath_rules([folder], all))
    }
}

/// Local sockets are allowed only where Landlock can keep them inside the cell.
fn filter(allows_local_sockets: bool) -> Result<BpfProgram, seccompiler::BackendError> {
    /// On x86-64, each call has a second number.
    const X32: i64 = 1 << 30;
    let mut sockets = Vec::new();
    if allows_local_sockets {
        let local = libc::AF_UNIX as u64;
        let is_other = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, local)?;
        sockets.push(SeccompRule::new(vec![is_other])?);
    }
    // A ring can open sockets, and early versions of Landlock let files be truncated.
    let others = [
        libc::SYS_io_uring_setup,
        libc::SYS_truncate,
        libc::SYS_open_by_handle_at,
    ];
    let mut rules: BTreeMap<i64, _> = others.map(|call| (call as _, Vec::new())).into();
    rules.insert(libc::SYS_socket as _, sockets);
    rules.extend(
        rules
            .clone()
            .into_iter()
            .map(|(call, rules)| (call | X32, rules)),
    );
    let refusal = SeccompAction::Errno(libc::EACCES as u32);
    let machine = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(rules, SeccompAction::Allow, refusal, machine)?.try_into()
}

impl Cell {
    /// Makes a file the cell's own.
    pub fn hand_over(&self, path: &Path) -> io::Result<()> {
        self.user
            .map_or(Ok(()), |user| lchown(path, Some(user), Some(user)))
    }

    pub fn set_environment(&self, command: &mut Command, home: &Path) {
        command.env_clear().envs(toolchain::environment());
        command.env("HOME", home).env("TMPDIR", home);
    }

    /// Does `work` on a thread that is confined.
    pub fn within<T: Send>(&self, work: impl FnOnce() -> T + Send) -> io::Result<T> {
        threads::apart(|| self.enter().map(|()| work()))?
    }

    fn enter(&self) -> io::Result<()> {
        let mut kept = CapabilitySet::empty();
        if let Some(user) = self.user {
            // Otherwise the change of user takes every right away, and `access` ignores the one that is kept.
            if self.ruleset.is_some() {
                thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
                let held = thread::capabilities(None)?.permitted;
                // Docker gives only the second.
                let rights = [CapabilitySet::DAC_READ_SEARCH, CapabilitySet::DAC_OVERRIDE];
                kept = rights
                    .into_iter()
                    .find(|&right| held.contains(right))
                    .unwrap_or(kept);
            }
            let (group, user) = (Gid::from_raw(user), Uid::from_raw(user));
            thread::set_thread_groups(&[])?;
            thread::set_thread_res_gid(group, group, group)?;
            thread::set_thread_res_uid(user, user, user)?;
        }
        let rights = CapabilitySets {
            effective: kept,
            permitted: kept,
            inheritable: kept,
        };
        thread::set_capabilities(None, rights)?;
        if !kept.is_empty() {
            thread::configure_capability_in_ambient_set(kept, true)?;
        }
        if let Some(ruleset) = &self.ruleset {
            ruleset
                .try_clone()?
                .restrict_self()
                .map_err(io::Error::other)?;
        }
        seccompiler::apply_filter(&self.filter).map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_landlock_only_root_can_confine_and_only_files_that_are_private() {
        let folder = tempfile::tempdir().unwrap();
        let hidden = [folder.path().to_owned()];
        let confine = |mode| {
            fs::set_permissions(&folder, Permissions::from_mode(mode)).unwrap();
            Confinement::with(false, &[], &hidden).map_err(|error| error.to_string())
        };
        if process::geteuid().is_root() {
            assert!(confine(0o755).unwrap_err().contains("any user can read"));
            assert!(confine(0o700).is_ok());
        } else {
            assert!(confine(0o700).unwrap_err().contains("no Landlock"));
        }
    }
}
