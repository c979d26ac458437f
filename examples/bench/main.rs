//! `make bench`: patc beside its peers, as ratios in one run. Arguments choose among the parts in [`PARTS`].

mod inputs;
mod measure;
mod round_trip;

use anyhow::{Context, ensure};
use inputs::{DEBUG_FUNCTIONS, Fold, SHAPES, folds};
use measure::{Runs, measure, output};
use patc_targets::llvm_tool;
use std::time::Instant;

const LIBCLC: &str = "/usr/lib/clc/amdgcn-amd-amdhsa.bc";
const TIMES: usize = 5;

type Part = fn(&Bench) -> anyhow::Result<()>;
const PARTS: [(&str, Part); 9] = [
    ("instcombine", Bench::instcombine),
    ("rules", Bench::many_rules),
    ("pdl", Bench::pdl),
    ("loading", Bench::loading),
    ("small", Bench::small_module),
    ("plugin", Bench::plugin),
    ("verify", Bench::verify),
    ("shapes", Bench::shapes),
    ("infer", Bench::round_trip),
];

struct Bench {
    patc: String,
    plugin: String,
    folder: tempfile::TempDir,
}

fn row(what: &str, ours: f64, theirs: f64, unit: &str, target: f64) {
    let verdict = if ours / theirs <= target { "" } else { ", missed" };
    let digits = if unit == "s" { 3 } else { 0 };
    println!(
        "| {what} | {ours:.digits$} {unit} | {theirs:.digits$} {unit} | {:.3} | {target}{verdict} |",
        ours / theirs
    );
}

impl Bench {
    fn file(&self, name: &str, text: &str) -> anyhow::Result<String> {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text)?;
        Ok(path.to_string_lossy().into_owned())
    }

    fn rules(&self, count: usize) -> anyhow::Result<String> {
        self.file(&format!("{count}.pat"), &folds(count).map(|fold| fold.pat()).collect::<String>())
    }

    /// `patc opt` to bitcode, after the words of `prefix`.
    fn opt(&self, prefix: &[&str], times: usize, input: &str, rules: &str) -> anyhow::Result<Runs> {
        let command = [&self.patc, "opt", input, "-p", rules, "--cpu", "gfx942", "--emit", "bc", "--time", "--stats"];
        measure(times, &[prefix, &command].concat())
    }

    fn instcombine(&self) -> anyhow::Result<()> {
        let peer = [&llvm_tool("opt"), "-mcpu=gfx942", "-passes=instcombine<no-verify-fixpoint>", LIBCLC, "-o", "-"];
        let pass = measure(TIMES, &[&peer[..], &["-time-passes"]].concat())?.phase("InstCombinePass")?;
        let (ours, theirs) = (self.opt(&[], TIMES, LIBCLC, "std")?, measure(TIMES, &peer)?);
        row("`rewrite` with `std` on libclc, against InstCombine's pass", ours.phase("rewrite")?, pass, "s", 0.15);
        let alone = self.opt(&["taskset", "-c", "0"], TIMES, LIBCLC, "std")?;
        row("the same on one core", alone.phase("rewrite")?, pass, "s", 0.25);
        row("all of `patc opt`, against `opt -passes=instcombine`", ours.seconds, theirs.seconds, "s", 0.6);
        row("their peak memory", ours.megabytes, theirs.megabytes, "MB", 1.2);
        Ok(())
    }

    fn many_rules(&self) -> anyhow::Result<()> {
        let rewrite = |count: usize| self.opt(&[], TIMES, LIBCLC, &self.rules(count)?)?.phase("rewrite");
        row("`rewrite` on libclc with 10,000 rules, against 10", rewrite(10_000)?, rewrite(10)?, "s", 1.5);
        Ok(())
    }

    /// MLIR's time to compile the rules, found on a tiny module, is taken off its time.
    fn pdl(&self) -> anyhow::Result<()> {
        let pdll = self.file("rules.pdll", &folds(100).map(|fold| Fold::pdll(&fold)).collect::<String>())?;
        let patterns = output(&[&llvm_tool("mlir-pdll"), "-x=mlir", &pdll])?.replacen("module", "module @patterns", 1);
        let with_patterns = |name: &str, input: &str| {
            let ir =
                output(&[&llvm_tool("mlir-translate"), "--import-llvm", input])?.replacen("module ", "module @ir ", 1);
            let (aliases, module) = ir.split_at(ir.find("module @ir").context("no module")?);
            self.file(name, &format!("{aliases}{patterns}{module}"))
        };
        let steps = "%a = add i32 %p, 1\n%b = add i32 %a, %p\n%c = add i32 %b, 3\n%d = add i32 %c, 4\nret i32 %d";
        let tiny = self.file("tiny.ll", &format!("define i32 @f(i32 %p) {{\n{steps}\n}}"))?;
        let (rules, tiny_mlir) = (self.rules(100)?, with_patterns("tiny.mlir", &tiny)?);
        let pass = [&llvm_tool("mlir-opt"), "--test-pdl-bytecode-pass", "--mlir-timing", "--mlir-disable-threading"];
        // The rule adds the second and third constants, which MLIR does not fold.
        let fires_there = output(&[&pass[..], &[&tiny_mlir]].concat())?.contains("llvm.add %1, %2");
        ensure!(
            fires_there && self.opt(&[], 1, &tiny, &rules)?.said("add_twice"),
            "the rules do not fire in both engines"
        );
        let seconds = |input: &str| measure(3, &[&pass[..], &[input]].concat())?.phase("TestPDLByteCodePass");
        // MLIR cannot import `llvm.ldexp` on vectors, so for both engines it is an ordinary function.
        let text = output(&[&llvm_tool("llvm-dis"), LIBCLC, "-o", "-"])?.replace("@llvm.ldexp", "@plain.ldexp");
        let libclc = self.file("libclc.ll", &text)?;
        let theirs = seconds(&with_patterns("libclc.mlir", &libclc)?)? - seconds(&tiny_mlir)?;
        let ours = self.opt(&["taskset", "-c", "0"], 3, &libclc, &rules)?.phase("rewrite")?;
        row("`rewrite` on libclc with 100 rules, against MLIR's PDL, one core each", ours, theirs, "s", 0.2);
        Ok(())
    }

    fn loading(&self) -> anyhow::Result<()> {
        let (rules, compiled, empty) = (self.rules(10_000)?, self.file("10000.patb", "")?, self.file("empty.ll", "")?);
        output(&[&self.patc, "compile", &rules, "-o", &compiled])?;
        let text = std::fs::read_to_string(&rules)?;
        let mut pest = f64::INFINITY;
        for _ in 0..TIMES {
            let start = Instant::now();
            ensure!(patc_dsl::parse::count_items(&text) == 10_000, "pest did not read every rule");
            pest = pest.min(start.elapsed().as_secs_f64());
        }
        let load = |rules: &str| self.opt(&[], TIMES, &empty, rules)?.phase("rules");
        let from_source = load(&rules)?;
        row("loading 10,000 rules from source, against pest's parse alone", from_source, pest, "s", 2.0);
        row("loading them from `.patb`, against from source", load(&compiled)?, from_source, "s", 0.2);
        Ok(())
    }

    fn small_module(&self) -> anyhow::Result<()> {
        let input = self.file("small.ll", &SHAPES[0].module(30))?;
        let theirs =
            measure(10 * TIMES, &[&llvm_tool("opt"), "-mcpu=gfx942", "-passes=instcombine", &input, "-o", "-"])?;
        let ours = self.opt(&[], 10 * TIMES, &input, "std")?;
        row(
            "a one-function module with `std`, against `opt -passes=instcombine`",
            ours.seconds,
            theirs.seconds,
            "s",
            1.5,
        );
        Ok(())
    }

    fn plugin(&self) -> anyhow::Result<()> {
        let load = format!("-load-pass-plugin={}", self.plugin);
        for pipeline in ["patc", "function(patc)"] {
            let seconds = |functions: usize| {
                let input = self.file("debug.ll", &DEBUG_FUNCTIONS.module(functions))?;
                // `opt` only warns of debug info that is invalid, and drops it.
                let command = [&llvm_tool("opt"), &load, "-passes", pipeline, &input, "-o", "-"];
                let runs = measure(TIMES, &command)?;
                ensure!(!runs.said("warning"), "the input has lost its debug info");
                Ok(runs.seconds)
            };
            let what = format!("`opt -passes='{pipeline}'` on 20,000 functions with debug info, against 2,000");
            row(&what, seconds(20_000)?, seconds(2_000)?, "s", 15.0);
        }
        Ok(())
    }

    /// With a cache of its own, which starts empty.
    fn verify(&self) -> anyhow::Result<()> {
        let cache = format!("XDG_CACHE_HOME={}", self.folder.path().display());
        let (command, start) = (["env", &cache, &self.patc, "verify", "std", "--format", "json"], Instant::now());
        let verdicts = output(&command)?;
        let cold = start.elapsed().as_secs_f64();
        row("`patc verify std` from the cache, against from cold", measure(TIMES, &command)?.seconds, cold, "s", 0.05);
        let seconds = |line: &str| serde_json::from_str::<serde_json::Value>(line).ok()?["seconds"].as_f64();
        let mut each: Vec<f64> =
            verdicts.lines().map(seconds).collect::<Option<_>>().context("a verdict has no time")?;
        each.sort_by(f64::total_cmp);
        println!(
            "| the processor time of the median rule, and of all | {:.3} s | {:.0} s | | |",
            each[each.len() / 2],
            each.iter().sum::<f64>()
        );
        Ok(())
    }

    fn shapes(&self) -> anyhow::Result<()> {
        println!(
            "\n| shape | size | `rewrite` at size 10,000 | `rewrite` | whole run | peak memory |\n|---|---|---|---|---|---|"
        );
        for shape in &SHAPES {
            let run =
                |size: usize, times: usize| self.opt(&[], times, &self.file("shape.ll", &shape.module(size))?, "std");
            let (fixed, small, large) = (run(10_000, 1)?, run(shape.largest / 10, 3)?, run(shape.largest, 1)?);
            let grown = |small: f64, large: f64, unit: &str| format!("{large:.2} {unit}, {:.1}×", large / small);
            println!(
                "| {} | {} | {:.3} s | {} | {} | {} |",
                shape.name,
                shape.largest,
                fixed.phase("rewrite")?,
                grown(small.phase("rewrite")?, large.phase("rewrite")?, "s"),
                grown(small.seconds, large.seconds, "s"),
                grown(small.megabytes / 1024.0, large.megabytes / 1024.0, "GB"),
            );
        }
        Ok(())
    }
}

fn main() -> anyhow::Result<()> {
    let built = std::env::current_exe()?.ancestors().nth(2).context("no target folder")?.to_owned();
    let [patc, plugin] = ["patc", "libpatc_plugin.so"].map(|name| built.join(name).to_string_lossy().into_owned());
    let bench = Bench { patc, plugin, folder: tempfile::tempdir()? };
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    ensure!(
        wanted.iter().all(|name| PARTS.iter().any(|part| part.0 == name)),
        "the parts are {:?}",
        PARTS.map(|part| part.0)
    );
    println!("| what | patc | peer | ratio | target |\n|---|---|---|---|---|");
    PARTS
        .iter()
        .filter(|part| wanted.is_empty() || wanted.iter().any(|name| name == part.0))
        .try_for_each(|part| part.1(&bench))
}
