//! Runs LLVM in a process of its own. Its parsers and code generators abort, crash or call `exit` on ordinary
//! bad input, and no handler prevents that.
//!
//! The worker is a fork, not a new program: loading libLLVM a second time would cost more than a small compile.

use anyhow::{Context, bail};
use inkwell::llvm_sys::error_handling::LLVMInstallFatalErrorHandler;
use std::ffi::{CStr, c_char};
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::OnceLock;

/// In a worker: the pipe to its parent. It carries a line for each stage, then a tag byte and the rest.
static TO_PARENT: OnceLock<PipeWriter> = OnceLock::new();

const STAGE: u8 = b's';
const OUTPUT: u8 = b'o';
const FAILURE: u8 = b'f';

/// LLVM and the engine recurse over types, constants and rules. Only the pages that are touched cost memory.
pub const STACK_BYTES: usize = 128 << 20;

/// Says what a worker is about to do, such as "generating code", in case that is the last thing it does.
pub fn stage(doing: &str) {
    if let Some(mut pipe) = TO_PARENT.get() {
        let _ = pipe.write_all(&[&[STAGE], doing.as_bytes(), b"\n"].concat());
    }
}

/// Sends the parent its answer and ends the worker, without spending time on destructors.
fn answer(tag: u8, bytes: &[u8]) -> ! {
    let sent =
        TO_PARENT.get().is_some_and(|mut pipe| pipe.write_all(&[tag]).and_then(|()| pipe.write_all(bytes)).is_ok());
    // SAFETY: it ends the process, which has nothing buffered.
    unsafe { libc::_exit((!sent).into()) }
}

extern "C" fn on_fatal_error(reason: *const c_char) {
    // SAFETY: LLVM passes a NUL-terminated string.
    let reason = unsafe { CStr::from_ptr(reason) }.to_string_lossy();
    answer(FAILURE, format!("LLVM gave up: {}", reason.trim()).as_bytes());
}

/// A worker that has been started, and what it has said so far.
struct Worker {
    process: libc::pid_t,
    pipe: PipeReader,
    received: Vec<u8>,
}

impl Worker {
    /// `seconds` limits its CPU time.
    fn start(job: impl FnOnce() -> anyhow::Result<Vec<u8>>, seconds: Option<u64>) -> anyhow::Result<Worker> {
        let (pipe, to_parent) = std::io::pipe().context("cannot start a worker")?;
        // SAFETY: no other thread holds a lock, so the child may run ordinary code.
        let (parent, process) = unsafe { (libc::getpid(), libc::fork()) };
        if process == 0 {
            drop(pipe);
            become_worker(parent, to_parent, seconds);
            match job() {
                Ok(output) => answer(OUTPUT, &output),
                Err(error) => answer(FAILURE, format!("{error:#}").as_bytes()),
            }
        } else if process < 0 {
            return Err(std::io::Error::last_os_error()).context("cannot start a worker");
        }
        Ok(Worker { process, pipe, received: Vec::new() })
    }

    /// Takes what is in the pipe, and gives whether more may come.
    fn listen(&mut self) -> bool {
        let mut chunk = [0; 1 << 16];
        let length = self.pipe.read(&mut chunk).unwrap_or(0);
        self.received.extend_from_slice(&chunk[..length]);
        length > 0
    }

    fn finish(mut self) -> anyhow::Result<Vec<u8>> {
        self.pipe.read_to_end(&mut self.received).context("cannot hear the worker")?;
        let mut status = 0;
        // SAFETY: it waits for our own child, and writes only `status`.
        unsafe { libc::waitpid(self.process, &mut status, 0) };
        interpret(self.received, ExitStatus::from_raw(status))
    }
}

fn become_worker(parent: libc::pid_t, to_parent: PipeWriter, seconds: Option<u64>) {
    // SAFETY: plain system calls on this process, and a handler that never returns.
    unsafe {
        #[cfg(target_os = "linux")]
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        if libc::getppid() != parent {
            libc::_exit(1);
        }
        libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        if let Some(seconds) = seconds {
            libc::setrlimit(libc::RLIMIT_CPU, &libc::rlimit { rlim_cur: seconds, rlim_max: seconds.saturating_add(1) });
        }
        // Rust's own handler would print a note on the stack before the parent's message.
        libc::signal(libc::SIGSEGV, libc::SIG_DFL);
        LLVMInstallFatalErrorHandler(Some(on_fatal_error));
    }
    TO_PARENT.get_or_init(|| to_parent);
    std::panic::set_hook(Box::new(|panic| answer(FAILURE, format!("a fault in patc itself: {panic}").as_bytes())));
}

/// Runs `job` in a worker and gives what it made. The process must have no other thread that is at work.
pub fn isolate(job: impl FnOnce() -> anyhow::Result<Vec<u8>>) -> anyhow::Result<Vec<u8>> {
    Worker::start(job, None)?.finish()
}

/// Workers that run side by side, each under a tag. One thread starts and hears them all, as [`isolate`] requires.
pub struct Pool<Tag> {
    workers: Vec<(Tag, anyhow::Result<Worker>)>,
    cores: usize,
    seconds: Option<u64>,
}

impl<Tag> Pool<Tag> {
    /// `seconds` limits the CPU time of each worker.
    pub fn new(seconds: Option<u64>) -> Self {
        Pool { workers: Vec::new(), cores: std::thread::available_parallelism().map_or(1, usize::from), seconds }
    }

    /// Whether a core is free.
    pub fn has_room(&self) -> bool {
        self.workers.len() < self.cores
    }

    pub fn start(&mut self, tag: Tag, job: impl FnOnce() -> anyhow::Result<Vec<u8>>) {
        self.workers.push((tag, Worker::start(job, self.seconds)));
    }

    /// What the next worker to end has made; `None` once there are no more.
    pub fn wait(&mut self) -> Option<(Tag, anyhow::Result<Vec<u8>>)> {
        while !self.workers.is_empty() {
            let unstarted = self.workers.iter().position(|(_, worker)| worker.is_err());
            if let Some(ended) = unstarted.or_else(|| self.listen()) {
                let (tag, worker) = self.workers.remove(ended);
                return Some((tag, worker.and_then(Worker::finish)));
            }
        }
        None
    }

    /// Waits until some workers speak. Gives the place of one that has said all, if any has.
    fn listen(&mut self) -> Option<usize> {
        let workers: Vec<&mut Worker> = self.workers.iter_mut().flat_map(|(_, worker)| worker).collect();
        let watch =
            |worker: &&mut Worker| libc::pollfd { fd: worker.pipe.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        let mut pipes: Vec<libc::pollfd> = workers.iter().map(watch).collect();
        // SAFETY: the array has that many entries, and each is an open pipe.
        unsafe { libc::poll(pipes.as_mut_ptr(), pipes.len() as libc::nfds_t, -1) };
        workers.into_iter().zip(pipes).position(|(worker, pipe)| pipe.revents != 0 && !worker.listen())
    }
}

fn interpret(mut received: Vec<u8>, status: ExitStatus) -> anyhow::Result<Vec<u8>> {
    let (mut start, mut doing) = (0, "starting".into());
    for line in received.split(|&byte| byte == b'\n').map_while(|line| line.strip_prefix(&[STAGE])) {
        (start, doing) = (start + line.len() + 2, String::from_utf8_lossy(line).into_owned());
    }
    match received.get(start).filter(|_| status.success()) {
        Some(&OUTPUT) => {
            received.drain(..=start);
            Ok(received)
        }
        Some(_) => bail!("{}", String::from_utf8_lossy(&received[start + 1..])),
        None if status.signal() == Some(libc::SIGKILL) => {
            bail!("the worker was killed while {doing}; memory may have run out")
        }
        None if status.signal() == Some(libc::SIGXCPU) => bail!("time ran out while {doing}"),
        None if status.signal().is_some() => bail!("LLVM crashed while {doing} ({status})"),
        None => bail!("LLVM stopped while {doing} ({status})"),
    }
}
