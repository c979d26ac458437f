//! Keeps child processes from outliving this one, however it ends.
//!
//! A killed process runs no code, so a watchdog does the work: a shell that leads a process group, and kills all of it
//! when its input ends. Only this process holds that pipe. The group takes in what a child starts in turn, as when a
//! program on the path is a script around the real one.

use anyhow::Context;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// The processes that it holds are killed when it is dropped, or when this process ends.
pub struct Tether {
    watchdog: Child,
}

impl Tether {
    pub fn new() -> anyhow::Result<Tether> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Tether { watchdog: shell.spawn().context("cannot start /bin/sh")? })
    }

    /// A command whose process this will hold. It runs in the background, so it must not read the terminal.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.process_group(self.watchdog.id().cast_signed());
        command
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.watchdog.wait();
    }
}
