//! Runs patc and LLVM's tools.

use anyhow::{Context, ensure};
use patc_targets::llvm_tool;
use std::io::{Seek, Write};
use std::process::Command;

pub const PATC: &str = env!("CARGO_BIN_EXE_patc");

/// The output of a tool that must succeed.
pub fn pipe(tool: &str, arguments: &str, input: impl AsRef<[u8]>) -> anyhow::Result<Vec<u8>> {
    Ok(pipe_both(tool, arguments, input)?.0)
}

/// The same, with its standard error.
pub fn pipe_both(tool: &str, arguments: &str, input: impl AsRef<[u8]>) -> anyhow::Result<(Vec<u8>, String)> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_ref()).and_then(|()| file.rewind())?;
    let mut command = Command::new(tool);
    command.args(arguments.split_whitespace()).current_dir(env!("CARGO_MANIFEST_DIR"));
    command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let done = command.stdin(file).output().with_context(|| format!("cannot run `{tool}`"))?;
    let said = String::from_utf8_lossy(&done.stderr).into_owned();
    ensure!(done.status.success(), "`{tool} {arguments}` failed: {said}");
    Ok((done.stdout, said))
}

/// A validated binary.
pub fn compile(ir: impl AsRef<[u8]>) -> anyhow::Result<Vec<u8>> {
    pipe(PATC, "opt - --emit obj --validate", ir)
}

/// The IR of a file's entry point for a stage.
pub fn clang(path: &str, stage: &str, entry: &str, flags: &str) -> anyhow::Result<Vec<u8>> {
    let language = format!("-triple spirv1.6-unknown-vulkan1.3-{stage} -x hlsl -hlsl-entry {entry}");
    let types = "-fnative-half-type -fnative-int16-type -I tests/spirv/shaders";
    pipe(&llvm_tool("clang"), &format!("-cc1 {language} {types} {flags} -emit-llvm {path} -o -"), "")
}

/// The two ways in which clang is run.
pub const LEVELS: [&str; 2] = ["-O0", "-O3 -disable-lifetime-markers -debug-info-kind=line-tables-only"];

pub fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}
