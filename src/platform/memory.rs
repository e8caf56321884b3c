//! How much memory the process holds, and how much it may.

use std::path::Path;
use std::sync::OnceLock;

/// Whether the process can take `more` bytes, and hold no more than `limit`.
pub(crate) fn fits(more: u64, limit: u64) -> bool {
    static ADDRESSES: OnceLock<Option<u64>> = OnceLock::new();
    let (resident, mapped) = in_use();
    // A vector that doubles maps as much again as it holds, and that must not fail.
    let addresses = mapped.saturating_add(resident).saturating_add(more);
    resident.saturating_add(more) <= limit
        && ADDRESSES
            .get_or_init(address_space)
            .is_none_or(|most| addresses <= most)
}

/// The bytes that are resident, and those that are mapped.
#[cfg(not(target_family = "wasm"))]
fn in_use() -> (u64, u64) {
    memory_stats::memory_stats().map_or((0, 0), |usage| {
        (usage.physical_mem as u64, usage.virtual_mem as u64)
    })
}

/// A module's memory never shrinks, so its size says nothing of what is in use.
#[cfg(target_family = "wasm")]
fn in_use() -> (u64, u64) {
    (0, 0)
}

/// The most that the process may hold, with a margin for what it takes between two looks.
pub(crate) fn allowed() -> u64 {
    static ALLOWED: OnceLock<u64> = OnceLock::new();
    *ALLOWED.get_or_init(|| {
        let by_addresses = address_space().map(|bytes| bytes / 3 * 2);
        let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let by_group = group_limit(&groups, Path::new("/sys/fs/cgroup")).map(|bytes| bytes / 3 * 2);
        by_addresses
            .into_iter()
            .chain(by_group)
            .min()
            .unwrap_or(u64::MAX)
    })
}

/// The limit on memory that is mapped, whether or not it is used.
#[cfg(all(unix, not(target_family = "wasm")))]
pub(super) fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    // Elsewhere the limit on data leaves out what is mapped, and so most allocations.
    let data = getrlimit(Resource::Data)
        .current
        .filter(|_| cfg!(target_os = "linux"));
    #[cfg(not(target_os = "openbsd"))]
    let data = data
        .into_iter()
        .chain(getrlimit(Resource::As).current)
        .min();
    data
}

#[cfg(not(all(unix, not(target_family = "wasm"))))]
pub(super) fn address_space() -> Option<u64> {
    cfg!(target_pointer_width = "32").then_some(1 << 32)
}

/// The least memory limit of the control groups in `groups` and of their ancestors, in either version.
fn group_limit(groups: &str, root: &Path) -> Option<u64> {
    let limit_of = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (root.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => {
                (root.join("memory"), "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let read = |group: &Path| {
            std::fs::read_to_string(root.join(group).join(file))
                .ok()?
                .trim()
                .parse::<u64>()
                .ok()
        };
        Path::new(group.trim_start_matches('/'))
            .ancestors()
            .filter_map(read)
            .min()
    };
    groups.lines().filter_map(limit_of).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_control_group_on_the_way_up_counts() {
        let root = tempfile::tempdir().unwrap();
        let files = [
            ("a/memory.max", "500\n"),
            ("a/b/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "700\n"),
        ];
        for (file, limit) in files.map(|(file, limit)| (root.path().join(file), limit)) {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(file, limit).unwrap();
        }
        assert_eq!(group_limit("0::/a/b\n", root.path()), Some(500));
        assert_eq!(
            group_limit("5:cpu:/a\n4:memory:/hidden/by/a/container\n", root.path()),
            Some(700)
        );
        assert_eq!(group_limit("0::/\n", root.path()), None);
    }
}
