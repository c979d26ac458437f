//! Runs `spirv-val` on a shader.

use anyhow::{Context, ensure};
use patc_prover::Tether;
use std::io::{Seek, Write};

pub fn run(shader: &[u8]) -> anyhow::Result<()> {
    let environment =
        patc_targets::spirv_environment(shader).context("`--validate` needs `-o NAME.spv` or `--emit obj`")?;
    let mut input = tempfile::tempfile().context("cannot make a file for `spirv-val`")?;
    input.write_all(shader).and_then(|()| input.rewind()).context("cannot write a file for `spirv-val`")?;
    let tether = Tether::new()?;
    let verdict = tether.command("spirv-val").args(["--target-env", &environment, "-"]).stdin(input).output();
    let verdict = verdict.context("cannot run `spirv-val`; on Debian, `apt install spirv-tools`")?;
    let complaint = [verdict.stderr, verdict.stdout].concat();
    ensure!(
        verdict.status.success(),
        "`spirv-val --target-env {environment}` rejects the shader:\n{}",
        String::from_utf8_lossy(&complaint).trim_end()
    );
    Ok(())
}
