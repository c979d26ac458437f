//! The shaders in `shaders/`, each with comments that say what must become of it.
//!
//! | comment | says |
//! |---|---|
//! | `RUNS: INPUT => OUTPUT` | the first words of the output for an input. A number with a point is a float |
//! | `REFUSED: TEXT` | that patc refuses it, with this in the message |
//! | `HAS: TEXT`, `LACKS: TEXT` | that a line of its assembly has this, or that none has |
//! | `STAGE: NAME` | clang's stage, if not `compute`. A `pixel` shader that runs has a function `vertex` before it |
//! | `CLANG: FLAGS`, `PATC: FLAGS` | flags in place of the usual levels of optimisation; more flags for patc |
//! | `AGAIN: WHY` | that the IR which patc writes must do the same |
//! | `UNKNOWN TO: TOOLS` | that Debian 12's `spirv-val` is too old for it |

use crate::tools::{LEVELS, PATC, clang, pipe};
use crate::trial::{Run, Trial, all_pass};
use anyhow::{Context, bail, ensure};
use patc_targets::llvm_tool;
use std::path::Path;

const FOLDER: &str = "tests/spirv/shaders";

/// A module for each stage.
type Modules = Vec<Vec<u8>>;

struct File {
    name: String,
    text: String,
}

fn numbers(text: &str) -> Vec<u32> {
    let number = |word: &str| match word.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).unwrap(),
        None if word.contains('.') => word.parse::<f32>().unwrap().to_bits(),
        None => word.parse::<i64>().unwrap() as u32,
    };
    let range = |(first, end): (&str, &str)| Vec::from_iter(number(first)..number(end));
    text.split_whitespace().flat_map(|word| word.split_once("..").map_or_else(|| vec![number(word)], range)).collect()
}

impl File {
    fn said(&self, key: &str) -> Vec<&str> {
        let comments = self.text.lines().filter_map(|line| line.strip_prefix("// ").or(line.strip_prefix("; ")));
        comments.filter_map(|comment| comment.strip_prefix(key)?.strip_prefix(": ")).collect()
    }

    fn patc(&self, ir: &[u8], flags: &str) -> anyhow::Result<Vec<u8>> {
        pipe(PATC, &format!("opt - {flags} {}", self.said("PATC").join(" ")), ir)
    }

    /// Each way to make it IR, by name.
    fn forms(&self) -> anyhow::Result<Vec<(&str, Modules)>> {
        if self.name.ends_with(".ll") {
            let mut forms = vec![("as written", vec![self.text.clone().into()])];
            if !self.said("RUNS").is_empty() {
                forms.push(("-O3", vec![pipe(&llvm_tool("opt"), "-O3", &self.text)?]));
            }
            return Ok(forms);
        }
        let mut stages = vec![(self.said("STAGE").pop().unwrap_or("compute"), "main")];
        if stages[0].0 == "pixel" && !self.said("RUNS").is_empty() {
            stages.insert(0, ("vertex", "vertex"));
        }
        let levels = Some(self.said("CLANG")).filter(|own| !own.is_empty()).unwrap_or(LEVELS.into());
        let path = format!("{FOLDER}/{}", self.name);
        let modules = |flags| stages.iter().map(|(stage, entry)| clang(&path, stage, entry, flags)).collect();
        levels.into_iter().map(|flags| anyhow::Result::map(modules(flags), |modules| (flags, modules))).collect()
    }

    fn check_refusal(&self, ir: &[u8]) -> anyhow::Result<()> {
        let Err(error) = self.patc(ir, "--emit obj") else { bail!("it was compiled") };
        let is_said = |text: &&str| error.to_string().contains(text);
        ensure!(self.said("REFUSED").iter().all(is_said), "the message differs: {error}");
        Ok(())
    }

    fn check_assembly(&self, ir: &[u8]) -> anyhow::Result<()> {
        let (wanted, unwanted) = (self.said("HAS"), self.said("LACKS"));
        if !wanted.is_empty() || !unwanted.is_empty() {
            let text = String::from_utf8(self.patc(ir, "--emit asm")?)?;
            wanted.iter().try_for_each(|part| text.contains(part).then_some(()).context(format!("no `{part}`")))?;
            ensure!(!unwanted.iter().any(|part| text.contains(part)), "it has one of {unwanted:?}");
        }
        Ok(())
    }

    fn check_form(&self, name: &str, modules: &[Vec<u8>]) -> anyhow::Result<()> {
        let last = &modules[modules.len() - 1];
        if !self.said("REFUSED").is_empty() {
            return self.check_refusal(last);
        }
        self.check_assembly(last)?;
        let flags = if self.said("UNKNOWN TO").is_empty() { "--emit obj --validate" } else { "--emit obj" };
        let shaders = modules.iter().map(|ir| self.patc(ir, flags)).collect::<anyhow::Result<_>>()?;
        let lines = self.said("RUNS").into_iter().map(|line| line.split_once("=>").unwrap());
        let runs = Vec::from_iter(lines.map(|(input, output)| Run::of_words(numbers(input), numbers(output))));
        if runs.is_empty() && !self.said("HAS").is_empty() {
            return Ok(());
        }
        Trial::of_one_group(name, shaders, runs).check()
    }

    fn check(&self) -> anyhow::Result<()> {
        let mut forms = self.forms().context(self.name.clone())?;
        if !self.said("AGAIN").is_empty() {
            let legalised = forms[0].1.iter().map(|ir| self.patc(ir, "--emit llvm")).collect::<anyhow::Result<_>>()?;
            forms.push(("again", legalised));
        }
        for (flags, modules) in forms {
            let name = format!("{} {}", self.name, flags.split(" -").next().unwrap_or_default());
            self.check_form(&name, &modules).context(name)?;
        }
        Ok(())
    }
}

/// With `PATC_ONLY=TEXT`, only the files with that in their name.
fn check_files(extension: &str) {
    let only = std::env::var("PATC_ONLY").unwrap_or_default();
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(FOLDER).read_dir().unwrap().map(Result::unwrap);
    let files = entries.map(|entry| File {
        name: entry.file_name().into_string().unwrap(),
        text: std::fs::read_to_string(entry.path()).unwrap(),
    });
    all_pass(files.filter(|file| file.name.ends_with(extension) && file.name.contains(&only)).map(|file| file.check()));
}

#[test]
fn ir_shaders_do_as_they_say() {
    check_files(".ll");
}

#[test]
fn hlsl_shaders_do_as_they_say() {
    check_files(".hlsl");
}
