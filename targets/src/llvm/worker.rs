//! Runs LLVM in a process of its own. Its parsers and code generators abort, crash or call `exit` on ordinary
//! bad input, and no handler prevents that.
//!
//! The worker is a fork, not a new program: loading libLLVM a second time would cost more than a small compile.

use anyhow::{Context, bail};
use inkwell::llvm_sys::error_handling::LLVMInstallFatalErrorHandler;
use std::ffi::{CStr, c_char};
use std::io::{PipeWriter, Read, Write};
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

/// Runs `job` in a worker and gives what it made. The process must have no other thread that is at work.
pub fn isolate(job: impl FnOnce() -> anyhow::Result<Vec<u8>>) -> anyhow::Result<Vec<u8>> {
    let (mut from_worker, to_parent) = std::io::pipe().context("cannot start a worker")?;
    // SAFETY: no other thread holds a lock, so the child may run ordinary code.
    let (parent, worker) = unsafe { (libc::getpid(), libc::fork()) };
    if worker == 0 {
        drop(from_worker);
        // SAFETY: plain system calls on this process, and a handler that never returns.
        unsafe {
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            if libc::getppid() != parent {
                libc::_exit(1);
            }
            libc::setrlimit(libc::RLIMIT_CORE, &libc::rlimit { rlim_cur: 0, rlim_max: 0 });
            // Rust's own handler would print a note on the stack before the parent's message.
            libc::signal(libc::SIGSEGV, libc::SIG_DFL);
            LLVMInstallFatalErrorHandler(Some(on_fatal_error));
        }
        TO_PARENT.get_or_init(|| to_parent);
        std::panic::set_hook(Box::new(|panic| answer(FAILURE, format!("a fault in patc itself: {panic}").as_bytes())));
        match job() {
            Ok(output) => answer(OUTPUT, &output),
            Err(error) => answer(FAILURE, format!("{error:#}").as_bytes()),
        }
    } else if worker < 0 {
        return Err(std::io::Error::last_os_error()).context("cannot start a worker");
    }
    drop(to_parent);
    let (mut received, mut status) = (Vec::new(), 0);
    from_worker.read_to_end(&mut received).context("cannot hear the worker")?;
    // SAFETY: it waits for our own child, and writes only `status`.
    unsafe { libc::waitpid(worker, &mut status, 0) };
    interpret(received, ExitStatus::from_raw(status))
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
        None if status.signal().is_some() => bail!("LLVM crashed while {doing} ({status})"),
        None => bail!("LLVM stopped while {doing} ({status})"),
    }
}
