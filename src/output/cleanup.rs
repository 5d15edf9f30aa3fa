//! Ends the process early without leaving a worker or an unfinished file behind.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use rustix::process::{Pid, Signal, WaitOptions, kill_process_group, waitpid};
use signal_hook::consts::signal::*;
use signal_hook::iterator::Signals;

/// What an early end must take with it.
pub struct Leftovers {
    /// Each leads a process group of its own.
    pub workers: Vec<Pid>,
    pub folders: Vec<PathBuf>,
}

static LEFTOVERS: Mutex<Leftovers> =
    Mutex::new(Leftovers { workers: Vec::new(), folders: Vec::new() });

/// Locks the list. An interrupt waits for the lock, so what is done under it is done whole.
pub fn leftovers() -> MutexGuard<'static, Leftovers> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        survive_file_size_limit();
        let Ok(mut signals) = Signals::new(fatal_signals()) else { return };
        std::thread::spawn(move || {
            if let Some(signal) = signals.forever().next() {
                let _held_to_the_end = sweep();
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    });
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The signals by which a terminal, a user or a scheduler ends a process. Apart from interrupts,
/// those that the caller has us ignore, as `nohup` does, stay ignored.
fn fatal_signals() -> impl Iterator<Item = i32> {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0);
    let others = [SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU].into_iter();
    others.filter(move |signal| ignored >> (signal - 1) & 1 == 0).chain([SIGINT, SIGTERM])
}

/// Turns `ulimit -f` from a fatal signal into a failed write, like a full disk.
pub fn survive_file_size_limit() {
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::new(AtomicBool::new(false)));
}

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// Makes [`reader_has_gone`] end the process with status 1.
pub fn note_failure() {
    HAS_FAILED.store(true, Ordering::Relaxed);
}

/// Ends the process quietly, unless it has files to finish as well.
pub fn reader_has_gone() {
    if leftovers().folders.is_empty() {
        let _held_to_the_end = sweep();
        std::process::exit(HAS_FAILED.load(Ordering::Relaxed).into())
    }
}

fn sweep() -> MutexGuard<'static, Leftovers> {
    let leftovers = LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner);
    for &worker in &leftovers.workers {
        let _ = kill_process_group(worker, Signal::KILL);
        let _ = waitpid(Some(worker), WaitOptions::empty());
    }
    for folder in &leftovers.folders {
        let _ = fs::remove_dir_all(folder);
    }
    leftovers
}
