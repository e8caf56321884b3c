//! Ends the run early, on a signal or a closed pipe, and leaves no program or unfinished file behind.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use flowsat::external::Program;

use crate::status::Status;

/// The files that are being written beside their places.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

type LastWords = Box<dyn FnOnce() + Send>;

static LAST_WORDS: Mutex<Option<LastWords>> = Mutex::new(None);

/// Has a signal that ends the run call `save` first, while programs still run and files can still be written.
pub(crate) fn before_a_signal(save: impl FnOnce() + Send + 'static) {
    *LAST_WORDS.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(save));
    clear_up_on_signals();
}

/// While this is held, the run cannot end early.
pub(crate) fn unfinished_files() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn clear_up_and(exit: impl FnOnce()) {
    let mut files = unfinished_files();
    files
        .drain(..)
        .for_each(|file| drop(std::fs::remove_file(file)));
    Program::stop_all_and(exit);
}

static OWES_A_VERDICT: AtomicBool = AtomicBool::new(false);

/// For a command whose status 0 says that a check has passed, which a run that is cut short must not.
pub(crate) fn owe_a_verdict() {
    OWES_A_VERDICT.store(true, Relaxed);
}

/// Ends the run because nobody reads the output any more.
pub(crate) fn leave_quietly() {
    let status = if OWES_A_VERDICT.load(Relaxed) {
        Status::Undecided
    } else {
        Status::Yes
    };
    clear_up_and(|| std::process::exit(status as i32));
}

/// To be called before anything is made that a signal would leave behind. It costs a thread.
pub(crate) fn clear_up_on_signals() {
    static INSTALLED: std::sync::Once = std::sync::Once::new();
    INSTALLED.call_once(|| {
        // A release build does not unwind, so a panic would leave the same behind.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            clear_up_and(|| std::process::exit(101));
        }));
        #[cfg(unix)]
        signals::install();
    });
}

#[cfg(unix)]
mod signals {
    use std::process::Command;
    use std::sync::mpsc;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
    use signal_hook::iterator::Signals;

    pub(super) fn install() {
        #[cfg(target_os = "linux")]
        let mask = procfs::process::Process::myself()
            .and_then(|own| own.status())
            .ok()
            .map(|own| own.sigign);
        #[cfg(not(target_os = "linux"))]
        let mask = None::<u64>;
        // `nohup` and a shell's background jobs work by ignoring signals, and those must stay ignored.
        let is_ignored = |signal: i32| {
            mask.map_or_else(|| survives(signal), |mask| mask >> (signal - 1) & 1 == 1)
        };
        let fatal: Vec<i32> = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ]
            .into_iter()
            .filter(|&signal| !is_ignored(signal))
            .collect();
        // The thread takes the signals over itself, so that they are never caught with nobody to act.
        let (ready, is_ready) = mpsc::channel::<()>();
        let watch = move || {
            let Ok(mut signals) = Signals::new(fatal) else {
                return;
            };
            drop(ready);
            for signal in signals.forever() {
                if let Some(save) = super::LAST_WORDS
                    .lock()
                    .ok()
                    .and_then(|mut words| words.take())
                {
                    save();
                }
                super::clear_up_and(|| {
                    drop(signal_hook::low_level::emulate_default_handler(signal))
                });
            }
        };
        let _ = std::thread::Builder::new()
            .spawn(watch)
            .map(|_| is_ready.recv());
    }

    /// Without `/proc`, a shell tells: it inherits what is ignored.
    fn survives(signal: i32) -> bool {
        let script = format!("ulimit -c 0; kill -{signal} $$");
        Command::new("sh")
            .args(["-c", &script])
            .output()
            .is_ok_and(|shell| shell.status.success())
    }
}
