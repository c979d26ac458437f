//! Compiles shaders, validates them with `spirv-val`, and runs them on a Vulkan device.

mod descriptors;
mod files;
mod generate;
mod sweep;
mod tools;
mod trial;
mod trusted;
mod vulkan;

use anyhow::ensure;
use generate::Program;
use patc_targets::llvm_tool;
use std::path::Path;
use tools::{PATC, compile, pipe, setting};
use trial::{Run, Trial, all_pass};

/// Runs the trials that `PATC_RECORD` saved in the folder `PATC_REPLAY`. That needs neither LLVM nor patc.
#[test]
#[ignore = "it needs a folder of trials"]
fn replay() {
    let folder = std::fs::read_dir(std::env::var_os("PATC_REPLAY").expect("`PATC_REPLAY` names no folder")).unwrap();
    all_pass(folder.map(|entry| Trial::read(&entry?.path())?.check()));
}

#[test]
fn the_text_assembles_to_a_shader_that_runs() -> anyhow::Result<()> {
    let text = pipe(PATC, "opt tests/spirv/shaders/float-constants.ll --emit asm", "")?;
    let binary = pipe("spirv-as", "--target-env vulkan1.3 -o - -", text)?;
    pipe("spirv-val", "--target-env vulkan1.3 -", &binary)?;
    let run = Run::of_words(vec![0x4000_0000], vec![0xff80_0000, 0x3e4c_cccd, 0x4040_0000]);
    Trial::of_one_group("assembled text", vec![binary], vec![run]).check()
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

/// `PATC_SHADERS` and `PATC_SEED` give the count and the first seed. `PATC_STOCK=1` scores `llc` as well.
#[test]
fn random_shaders_agree_with_the_host() -> anyhow::Result<()> {
    let (first, count) = (setting("PATC_SEED").unwrap_or(0), setting("PATC_SHADERS").unwrap_or(20));
    let (mut failures, mut stock) = (Vec::new(), 0);
    for seed in first..first + count {
        let (program, mut rng) = (Program::new(seed), fastrand::Rng::with_seed(!seed));
        let input = Vec::from_iter((0..generate::INPUTS).map(|_| rng.u32(..)));
        let expected = pipe(&llvm_tool("lli"), "-O0 --jit-kind=mcjit --entry-function=run", program.host(&input))?;
        let expected = String::from_utf8(expected)?;
        let expected = Vec::from_iter(expected.split_whitespace().map(|word| word.parse::<i64>().unwrap() as u32));
        let check = |shader: Vec<u8>| {
            let run = Run::of_words(input.clone(), expected.clone());
            Trial::of_one_group(&format!("random {seed}"), vec![shader], vec![run]).check()
        };
        let ir = pipe(&llvm_tool("opt"), "-O3 -S", program.shader())?;
        if let Err(error) = compile(&ir).and_then(check) {
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("shader-{seed}.ll"));
            std::fs::write(&path, &ir)?;
            eprintln!("{}: {error:#}", path.display());
            failures.push(seed);
        }
        if setting("PATC_STOCK") == Some(1) {
            let is_right =
                |shader: Vec<u8>| pipe("spirv-val", "--target-env vulkan1.3 -", &shader).and_then(|_| check(shader));
            stock += u64::from(pipe(&llvm_tool("llc"), "-O0 -filetype=obj", &ir).and_then(is_right).is_ok());
        }
    }
    println!("patc: {} of {count} right", count - failures.len() as u64);
    setting("PATC_STOCK").inspect(|_| println!("llc: {stock} of {count} right"));
    ensure!(failures.is_empty(), "these seeds failed: {failures:?}");
    Ok(())
}
