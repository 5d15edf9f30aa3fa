//! A worker's process: its socket, what it prints, and its end.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;

use rustix::process::{Pid, Signal, kill_process_group};

use crate::output::cleanup::leftovers;

/// How much of what LLVM prints about one module is passed on.
const MAX_LLVM_OUTPUT: u64 = 16 << 20;

static SPARE: Mutex<Option<Process>> = Mutex::new(None);

/// A process started ahead of need, so that it loads LLVM while the rules are compiled.
/// Dropping this stops it if no batch has taken it.
pub struct Spare(());

impl Spare {
    pub fn start() -> Self {
        if let Ok(mut spare) = SPARE.lock() {
            *spare = Process::spawn().ok();
        }
        Self(())
    }

    fn take() -> Option<Process> {
        SPARE.lock().ok()?.take()
    }
}

impl Drop for Spare {
    fn drop(&mut self) {
        Self::take();
    }
}

pub struct Process {
    child: Child,
    pub socket: UnixStream,
    /// The worker's standard error, and how much of it has been read.
    log: Option<(File, u64)>,
}

impl Process {
    pub fn start() -> io::Result<Self> {
        Spare::take().map_or_else(Self::spawn, Ok)
    }

    fn spawn() -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let log = tempfile::tempfile().ok();
        let stderr = log.as_ref().map(File::try_clone).transpose()?;
        let mut leftovers = leftovers();
        let child = Command::new(std::env::current_exe()?)
            .arg("worker")
            // What the allocator reserves counts towards `--max-memory`, and is a gigabyte otherwise.
            .env("MIMALLOC_ARENA_RESERVE", "32MiB")
            // The next module needs the memory again.
            .env("MIMALLOC_PURGE_DELAY", "-1")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(stderr.map_or_else(Stdio::null, Stdio::from))
            // Ctrl-C then reaches only the main process, and a kill reaches the worker's clang.
            .process_group(0)
            .spawn()?;
        leftovers.workers.push(Pid::from_child(&child));
        Ok(Self { child, socket, log: log.map(|file| (file, 0)) })
    }

    /// What the worker has printed since the last call.
    pub fn take_log(&mut self) -> String {
        let Some((file, read)) = &mut self.log else { return String::new() };
        let end = file.metadata().map_or(*read, |metadata| metadata.len());
        let mut bytes = vec![0; (end - *read).min(MAX_LLVM_OUTPUT) as usize];
        let _ = file.read_exact_at(&mut bytes, *read);
        *read = end;
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn stop(&mut self) -> Option<ExitStatus> {
        let pid = Pid::from_child(&self.child);
        let mut leftovers = leftovers();
        let place = leftovers.workers.iter().position(|&worker| worker == pid)?;
        leftovers.workers.swap_remove(place);
        let _ = kill_process_group(pid, Signal::KILL);
        self.child.wait().ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}
