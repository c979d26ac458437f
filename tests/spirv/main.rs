//! Compiles shaders, validates them with `spirv-val`, and runs them on lavapipe.

mod generate;
mod vulkan;

use anyhow::{Context, ensure};
use generate::Program;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const PATC: &str = env!("CARGO_BIN_EXE_patc");

/// The output of a tool that must succeed.
fn pipe(tool: &str, arguments: &str, input: impl AsRef<[u8]>) -> anyhow::Result<Vec<u8>> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_ref()).and_then(|()| file.rewind())?;
    let mut command = Command::new(tool);
    command.args(arguments.split(' ')).current_dir(env!("CARGO_MANIFEST_DIR")).env("LLVM_DISABLE_SYMBOLIZATION", "1");
    let done = command.stdin(file).output().with_context(|| format!("cannot run `{tool}`"))?;
    ensure!(done.status.success(), "`{tool} {arguments}` failed: {}", String::from_utf8_lossy(&done.stderr));
    Ok(done.stdout)
}

fn compile(ir: &[u8]) -> anyhow::Result<Vec<u8>> {
    // Loading the rules takes longer than compiling a shader.
    static RULES: LazyLock<String> = LazyLock::new(|| {
        let path = format!("{}/spirv.patb", env!("CARGO_TARGET_TMPDIR"));
        pipe(PATC, &format!("compile std -o {path}"), "").map(|_| path).unwrap()
    });
    pipe(PATC, &format!("opt - -p {} --emit obj --validate", *RULES), ir)
}

/// An input, and the first words of its output.
type Run = (Vec<u32>, Vec<u32>);

fn check(shader: &[u8], runs: &[Run]) -> anyhow::Result<()> {
    ensure!(!runs.is_empty(), "nothing is expected of it");
    let outputs = vulkan::run(shader, &Vec::from_iter(runs.iter().map(|run| run.0.clone())))?;
    for ((input, expected), output) in runs.iter().zip(outputs) {
        let output = &output[..expected.len()];
        ensure!(output == expected, "{input:?} gave {output:?}, not {expected:?}");
    }
    Ok(())
}

fn numbers(text: &str) -> Vec<u32> {
    let number = |word: &str| word.strip_prefix("0x").map_or_else(|| word.parse(), |hex| i64::from_str_radix(hex, 16));
    text.split_whitespace().map(|word| number(word).unwrap() as u32).collect()
}

/// Checks each file in `shaders`, as each module that `modules` makes of it, against its `RUNS: INPUT => OUTPUT` lines.
fn check_files(extension: &str, modules: impl Fn(&str) -> anyhow::Result<Vec<Vec<u8>>>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/spirv/shaders");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<PathBuf> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert!(!paths.is_empty());
    let check_file = |path: &PathBuf| {
        let text = std::fs::read_to_string(path)?;
        let lines = text.lines().filter_map(|line| line.split_once("RUNS:")?.1.split_once("=>"));
        let runs: Vec<Run> = lines.map(|(input, output)| (numbers(input), numbers(output))).collect();
        modules(&text)?.iter().try_for_each(|module| check(&compile(module)?, &runs))
    };
    let failure = |path: &PathBuf| check_file(path).err().map(|error| format!("{}: {error:#}", path.display()));
    let failures: Vec<String> = paths.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn ir_shaders_compute_their_values() {
    check_files("ll", |text| Ok(vec![text.into(), pipe("opt-22", "-O3", text)?]));
}

#[test]
fn hlsl_shaders_compute_their_values() {
    let flags = "-cc1 -triple spirv1.6-unknown-vulkan1.3-compute -x hlsl -hlsl-entry main -disable-lifetime-markers -emit-llvm -I tests/spirv/shaders";
    let levels = ["-O0", "-O3 -debug-info-kind=line-tables-only"];
    check_files("hlsl", |text| {
        levels.iter().map(|level| pipe("clang-22", &format!("{flags} {level} -o - -"), text)).collect()
    });
}

#[test]
fn the_text_assembles_to_a_shader_that_runs() -> anyhow::Result<()> {
    let text = pipe(PATC, "opt tests/spirv/shaders/float-constants.ll --emit asm", "")?;
    let binary = pipe("spirv-as", "--target-env vulkan1.3 -o - -", text)?;
    pipe("spirv-val", "--target-env vulkan1.3 -", &binary)?;
    check(&binary, &[(vec![0x4000_0000], vec![0xff80_0000, 0x3e4c_cccd, 0x4040_0000])])
}

#[test]
fn a_plain_shader_needs_no_optional_feature() -> anyhow::Result<()> {
    let text = String::from_utf8(pipe(PATC, "opt tests/spirv/shaders/pointer-loop.ll --emit asm", "")?)?;
    assert_eq!(Vec::from_iter(text.lines().filter(|line| line.starts_with("OpCapability"))), ["OpCapability Shader"]);
    Ok(())
}

#[test]
fn a_shader_that_the_validator_rejects_is_not_written() -> anyhow::Result<()> {
    let (tools, folder) = (tempfile::tempdir()?, tempfile::tempdir()?);
    std::os::unix::fs::symlink("/bin/false", tools.path().join("spirv-val"))?;
    let (path, output) = (tools.path().display(), folder.path().join("shader.spv"));
    let command =
        format!("PATH={path} {PATC} opt tests/spirv/shaders/buffer-field.ll --validate -o {}", output.display());
    let error = pipe("env", &command, "").unwrap_err();
    assert!(error.to_string().contains("rejects the shader"), "{error}");
    assert_eq!(folder.path().read_dir()?.count(), 0);
    Ok(())
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

/// `PATC_SHADERS` and `PATC_SEED` give the count and the first seed. `PATC_STOCK=1` scores `llc-22` as well.
#[test]
fn random_shaders_agree_with_the_host() -> anyhow::Result<()> {
    let (first, count) = (setting("PATC_SEED").unwrap_or(0), setting("PATC_SHADERS").unwrap_or(20));
    let (mut failures, mut stock) = (Vec::new(), 0);
    for seed in first..first + count {
        let (program, mut rng) = (Program::new(seed), fastrand::Rng::with_seed(!seed));
        let input = Vec::from_iter((0..generate::INPUTS).map(|_| rng.u32(..)));
        let expected = pipe("lli-22", "-O0 --jit-kind=mcjit --entry-function=run", program.host(&input))?;
        let runs = [(input, numbers(&String::from_utf8(expected)?))];
        let ir = pipe("opt-22", "-O3 -S", program.shader())?;
        if let Err(error) = compile(&ir).and_then(|shader| check(&shader, &runs)) {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("shader-{seed}.ll"));
            std::fs::write(&path, &ir)?;
            eprintln!("{}: {error:#}", path.display());
            failures.push(seed);
        }
        if setting("PATC_STOCK") == Some(1) {
            let is_right = |shader: Vec<u8>| {
                pipe("spirv-val", "--target-env vulkan1.3 -", &shader).and_then(|_| check(&shader, &runs))
            };
            stock += u64::from(pipe("llc-22", "-O0 -filetype=obj", &ir).and_then(is_right).is_ok());
        }
    }
    println!("patc: {} of {count} right", count - failures.len() as u64);
    setting("PATC_STOCK").inspect(|_| println!("llc-22: {stock} of {count} right"));
    ensure!(failures.is_empty(), "these seeds failed: {failures:?}");
    Ok(())
}
