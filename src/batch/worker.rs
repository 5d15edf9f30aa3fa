//! One worker process, as the main process sees it: started, watched and restarted.

use std::borrow::Cow;
use std::io::{self, BufReader, Read};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGKILL;

use super::process::Process;
use super::protocol::{
    Request, Setup, Status, await_input, decode, encode, read_frame, write_frames,
};
use super::salvage::LeftOut;
use crate::error::{Error, Result};
use crate::input::Input;

/// How often a wait for a worker looks at the clock.
const TICK: Duration = Duration::from_millis(20);

/// How one module went.
pub struct Reply {
    /// The task's output, still encoded.
    pub output: Result<Vec<u8>>,
    pub function_is_missing: bool,
    pub left_out: Vec<LeftOut>,
    /// Warnings, and whatever `--passes` printed.
    pub llvm_output: String,
}

impl Reply {
    fn failure(error: Error) -> Self {
        Self {
            output: Err(error),
            function_is_missing: false,
            left_out: Vec::new(),
            llvm_output: String::new(),
        }
    }
}

/// A place for one worker, which starts when it is first needed and again after a crash.
pub struct Worker<'a> {
    setup: &'a Setup,
    /// Set once the batch wants no more replies.
    cancelled: &'a AtomicBool,
    process: Option<Process>,
}

impl<'a> Worker<'a> {
    pub fn new(setup: &'a Setup, cancelled: &'a AtomicBool) -> Self {
        Self { setup, cancelled, process: None }
    }

    pub fn run(&mut self, index: usize, input: &Input) -> Reply {
        match input.fault() {
            Some(fault) => Reply::failure(fault.clone()),
            None => self.try_run(index, input).unwrap_or_else(Reply::failure),
        }
    }

    fn try_run(&mut self, index: usize, input: &Input) -> Result<Reply> {
        let request = encode(&Request { index, input: Cow::Borrowed(input) })?;
        loop {
            let is_fresh = self.process.is_none();
            let mut process = match self.process.take() {
                Some(process) => process,
                None => Process::start().map_err(|error| {
                    Error::output(format!("cannot start a worker process: {error}"))
                })?,
            };
            let frames: &[&[u8]] = &[self.setup.task_name.as_bytes(), &self.setup.frame, &request];
            match self.exchange(&process.socket, if is_fresh { frames } else { &frames[2..] }) {
                Ok([status, output]) => {
                    let Status { error, function_is_missing, left_out } = decode(&status)?;
                    let (output, llvm_output) = (error.map_or(Ok(output), Err), process.take_log());
                    self.process = Some(process);
                    return Ok(Reply { output, function_is_missing, left_out, llvm_output });
                }
                Err(error) if error.kind() == io::ErrorKind::TimedOut => {
                    let seconds = self.setup.limits.timeout;
                    return Err(Error::input(format!("not done in {seconds} s; raise --timeout")));
                }
                Err(_) if is_fresh => return Err(self.cause_of_death(process)),
                // An earlier module may have spoiled the process, so this one gets its own.
                Err(_) => {}
            }
        }
    }

    fn exchange(&self, socket: &UnixStream, frames: &[&[u8]]) -> io::Result<[Vec<u8>; 2]> {
        write_frames(socket, frames)?;
        let (seconds_left, cancelled) = (self.setup.limits.timeout, self.cancelled);
        let mut reply = BufReader::new(TimedReader { socket, seconds_left, cancelled });
        Ok([read_frame(&mut reply)?, read_frame(&mut reply)?])
    }

    fn cause_of_death(&self, mut process: Process) -> Error {
        const OUT_OF_MEMORY: [&str; 5] = [
            "out of memory",
            "memory allocation of",
            "bad_alloc",
            "Allocation failed",
            "alloc failed",
        ];
        let status = process.stop();
        let log = process.take_log();
        if OUT_OF_MEMORY.iter().any(|sign| log.contains(sign)) {
            let megabytes = self.setup.limits.max_memory;
            return Error::input(format!(
                "it needs over {megabytes} MB of memory; if it is not damaged, raise --max-memory"
            ));
        }
        let signal = status.and_then(|status| status.signal());
        if signal == Some(SIGKILL) {
            return Error::input(
                "its worker was killed, perhaps for want of memory; try fewer --jobs",
            );
        }
        let how = match (signal.and_then(signal_hook::low_level::signal_name), status) {
            (Some(signal), _) => signal.to_owned(),
            (None, Some(status)) => status.to_string(),
            (None, None) => "no status".to_owned(),
        };
        let last_words: String = log.lines().take(8).flat_map(|line| ["\n", line]).collect();
        Error::input(format!("the worker crashed on it ({how}); it may be damaged{last_words}"))
    }
}

/// Reads until the time runs out. It counts ticks, so a suspended batch loses no time.
struct TimedReader<'a> {
    socket: &'a UnixStream,
    seconds_left: f64,
    cancelled: &'a AtomicBool,
}

impl Read for TimedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.seconds_left > 0.0 && !self.cancelled.load(Ordering::Relaxed) {
            let started = Instant::now();
            if await_input(self.socket, Some(TICK))? {
                return self.socket.read(buffer);
            }
            self.seconds_left -= started.elapsed().min(4 * TICK).as_secs_f64();
        }
        Err(io::ErrorKind::TimedOut.into())
    }
}
