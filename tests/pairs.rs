//! Runs each test under `tests/pairs` through `patc test`. `patc test tests/pairs --bless` renews the expectations.

use std::path::Path;
use std::process::Command;

fn pair(expected: &Path) -> datatest_stable::Result<()> {
    let done = Command::new(env!("CARGO_BIN_EXE_patc")).arg("test").arg(expected).output()?;
    let said = String::from_utf8_lossy(&done.stdout) + String::from_utf8_lossy(&done.stderr);
    if done.status.success() { Ok(()) } else { Err(said.into()) }
}

datatest_stable::harness! {
    { test = pair, root = "tests/pairs", pattern = r"\.expected$" },
}
