//! What passes between the main process and a worker, and the worker's side of it.
//!
//! A worker's standard input is a socket. Over it go frames, each a length and that many
//! bytes: the task's name, the setup, and then a request and its answer for each module.

use std::borrow::Cow;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::{Deserialize, Serialize};

use super::salvage::LeftOut;
use super::{BatchOptions, Job, Limits, Task};
use crate::error::{Error, Result};
use crate::input::{Input, LoadOptions};
use crate::output::cleanup;

/// What each worker is told first.
pub struct Setup {
    pub task_name: &'static str,
    pub limits: Limits,
    pub frame: Vec<u8>,
}

impl Setup {
    pub fn new<T: Task>(task: &T, options: &BatchOptions) -> Result<Self> {
        let frame = encode(&(options.limits, options.cores(), &options.load, task))?;
        Ok(Self { task_name: T::NAME, limits: options.limits, frame })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Request<'a> {
    pub index: usize,
    pub input: Cow<'a, Input>,
}

/// Precedes a frame with the task's output, which is empty after an error.
#[derive(Serialize, Deserialize)]
pub struct Status {
    pub error: Option<Error>,
    pub function_is_missing: bool,
    pub left_out: Vec<LeftOut>,
}

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(broken)
}

pub fn decode<'a, T: Deserialize<'a>>(frame: &'a [u8]) -> Result<T> {
    postcard::from_bytes(frame).map_err(broken)
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::output(format!("cannot talk to a worker process: {cause}"))
}

/// Sends small frames in one write, so that their reader wakes once.
pub fn write_frames(to: impl Write, frames: &[&[u8]]) -> io::Result<()> {
    let mut to = BufWriter::with_capacity(64 << 10, to);
    for frame in frames {
        to.write_all(&(frame.len() as u64).to_le_bytes())?;
        to.write_all(frame)?;
    }
    to.flush()
}

pub fn read_frame(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    from.read_exact(&mut length)?;
    let mut frame = vec![0; u64::from_le_bytes(length) as usize];
    from.read_exact(&mut frame)?;
    Ok(frame)
}

/// Whether there is something to read, or the end, within a time. A thread that waits in `read`
/// instead is also woken each time that the other side reads, and waking is dear.
pub fn await_input(socket: &UnixStream, time: Option<Duration>) -> io::Result<bool> {
    let time = time.map(Timespec::try_from).transpose().map_err(io::Error::other)?;
    Ok(poll(&mut [PollFd::new(socket, PollFlags::IN)], time.as_ref())? > 0)
}

/// Runs one kind of task on the far end of a socket.
pub struct Service {
    name: &'static str,
    serve: fn(&UnixStream) -> Result<()>,
}

impl Service {
    pub const fn of<T: Task>() -> Self {
        Self { name: T::NAME, serve: serve_task::<T> }
    }
}

/// Works as a worker until the main process hangs up.
pub fn serve(services: &[Service]) -> Result<()> {
    // Even a main process that is killed outright takes its workers with it.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL));
    cleanup::survive_file_size_limit();

    let mut socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned().map_err(broken)?);
    let name = read_frame(&mut socket).map_err(broken)?;
    let service = services.iter().find(|service| service.name.as_bytes() == name);
    (service.ok_or_else(|| broken("unknown task"))?.serve)(&socket)
}

fn serve_task<T: Task>(socket: &UnixStream) -> Result<()> {
    let mut requests = BufReader::new(socket);
    let (limits, cores, options, task): (Limits, _, LoadOptions, T) =
        decode(&read_frame(&mut requests).map_err(broken)?)?;
    lower_limit(Resource::Data, limits.max_memory.saturating_mul(1 << 20));
    lower_limit(Resource::Core, 0);
    crate::engine::allow_threads(cores);

    let mut work = task.start();
    while let Ok(request) = read_frame(&mut requests) {
        let Request { index, input } = decode(&request)?;
        drop(request);
        let mut job = Job::new(index, &input, &options);
        let outcome = work.as_mut().map_err(|error| error.clone()).and_then(|it| job.run::<T>(it));
        let (output, error, left_out) = match outcome {
            Ok((output, left_out)) => (encode(&output)?, None, left_out),
            Err(error) => (Vec::new(), Some(error), Vec::new()),
        };
        let status = Status { error, function_is_missing: job.function_is_missing.get(), left_out };
        write_frames(socket, &[&encode(&status)?, &output]).map_err(broken)?;
        // Should the wait fail, the read waits instead.
        let _ = await_input(socket, None);
    }
    Ok(())
}

fn lower_limit(resource: Resource, limit: u64) {
    let Rlimit { current, maximum } = getrlimit(resource);
    let current = Some(current.map_or(limit, |current| current.min(limit)));
    let _ = setrlimit(resource, Rlimit { current, maximum });
}
