//! Loading and applying rules recurse more deeply than an ordinary thread allows.

use anyhow::{Context, anyhow};
use patc_targets::worker::STACK_BYTES;

/// Runs `work` on a thread with room for that, and waits for it. A panic in it becomes an error.
pub fn with_large_stack<T: Send>(work: impl FnOnce() -> anyhow::Result<T> + Send) -> anyhow::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        thread.context("cannot start a thread")?.join().map_err(|_| anyhow!("a fault in patc itself"))?
    })
}
