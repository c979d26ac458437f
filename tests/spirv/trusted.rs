//! Each trusted rule names the test that runs it, at the end of its reason. That test must make it fire.

use crate::tools::{PATC, pipe_both};
use crate::trial::all_pass;
use anyhow::{Context, ensure};
use std::collections::BTreeSet;
use std::path::Path;

pub const SWEEP: &str = "the sweep";

/// The name of each trusted rule of `patterns/spirv`, and what its reason says that it is tested by.
pub fn rules() -> Vec<(String, Option<String>)> {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("patterns/spirv").read_dir().unwrap();
    let text = String::from_iter(files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()));
    let trusted = |rule: &str| {
        let (head, _) = rule.split_once('{')?;
        let reason = head.split('"').nth(1)?;
        let test = reason.split_once("; tested by ").map(|(_, test)| test.trim_matches('`').to_owned());
        Some((head.split(' ').next()?.to_owned(), test))
    };
    text.split("\nrule ").skip(1).filter_map(trusted).collect()
}

/// A validated binary. The rules that made it are added to `fired`.
pub fn compile_noting(ir: impl AsRef<[u8]>, fired: &mut BTreeSet<String>) -> anyhow::Result<Vec<u8>> {
    let (binary, counts) = pipe_both(PATC, "opt - --emit obj --validate --stats", ir)?;
    fired.extend(counts.lines().filter_map(|line| line.split(' ').next()).map(str::to_owned));
    Ok(binary)
}

#[test]
fn each_trusted_rule_fires_in_the_shader_that_it_names() {
    let check = |(rule, test): (String, Option<String>)| {
        let test = test.with_context(|| format!("`{rule}` names no test"))?;
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/spirv/shaders").join(&test);
        let (ir, mut fired) = (std::fs::read_to_string(path).context(test.clone())?, BTreeSet::new());
        compile_noting(&ir, &mut fired)?;
        ensure!(ir.contains("; RUNS: ") && fired.contains(&rule), "{test} does not run `{rule}`");
        Ok(())
    };
    all_pass(rules().into_iter().filter(|(_, test)| test.as_deref() != Some(SWEEP)).map(check));
}
