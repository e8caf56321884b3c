//! The limit on memory counts what is resident, and glibc keeps what a thread frees for that thread alone.
//! Without these calls, eight large boards need more than twice the limit on eight threads that they do on one.

#![allow(unsafe_code, unused_variables, reason = "only glibc has these calls")]

/// Bounds what is kept at the end of each thread's heap, where `release` does not reach.
/// Call it before the threads start.
pub(crate) fn keep_at_most(bytes: u64) {
    // No more than glibc would keep by itself.
    let bytes = bytes.min(64 << 20) as i32;
    // SAFETY: these take no pointer, and any value is sound.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, bytes);
        // After that call, this threshold no longer rises by itself.
        libc::mallopt(libc::M_MMAP_THRESHOLD, bytes / 2);
    }
}

/// Gives the free pages inside every heap back to the system.
pub(crate) fn release() {
    // SAFETY: it takes no pointer, and locks each heap as it goes.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
    }
}
