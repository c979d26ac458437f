mod figures;
mod html;
mod json;
mod study;
mod text;

pub use text::stats;

use super::{Format, Success, colour, files_under, message, print, say};
use crate::files;
use crate::rules::Loaded;
use anyhow::ensure;
use patc_cache::Cache;
use patc_engine::rewrite::Options;
use patc_targets::LoadedModule;
use patc_targets::cost::Meter;
use patc_targets::rewrite::Job;
use std::path::PathBuf;
use study::{Module, Plan, Study};

/// Count what rules do to the AMDGPU code of each function
#[derive(clap::Args)]
pub struct Args {
    /// .ll and .bc files, and folders of them; `-` is standard input
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// A file, a folder, a compiled .patb file or a bundled name such as `std.amdgpu`; repeatable
    #[arg(short = 'p', long, default_value = "std")]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    settings: super::Settings,
    /// The rules to compare with, in place of none; repeatable
    #[arg(long, value_name = "RULES")]
    baseline: Vec<PathBuf>,
    /// The GPUs to count for, as in `gfx942,gfx1100` [default: each module's own]
    #[arg(long, alias = "mcpu", value_delimiter = ',')]
    cpu: Vec<String>,
    /// An LLVM pipeline to run on both sides, after the rules, such as `loop-unroll`
    #[arg(long, value_name = "PIPELINE")]
    llvm_passes: Option<String>,
    /// Promise something that rules ask about with `assumed`; repeatable
    #[arg(long, value_name = "NAME")]
    assume: Vec<String>,
    /// Skip a rule, but not in the baseline; repeatable
    #[arg(long, value_name = "RULE")]
    disable: Vec<String>,
    /// Show what each rule saves and where it harms, by leaving it out
    #[arg(long)]
    by_rule: bool,
    /// Show every function, and not only the best and the worst
    #[arg(long)]
    all: bool,
    /// Exit with status 1 if any function is worse
    #[arg(long)]
    fail_if_worse: bool,
    /// How to print the result
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also write one page with a plot, the table by rule, and each function's assembly
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Give up on a module after this much CPU time
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// Generate all code again, and keep none
    #[arg(long)]
    no_cache: bool,
}

impl Args {
    /// Each module once for each CPU. A path that cannot be read is a module that fails.
    fn modules(&self) -> anyhow::Result<Vec<Module>> {
        let mut cpus: Vec<Option<&str>> = Vec::new();
        for cpu in &self.cpu {
            patc_targets::cost::check_gpu(cpu)?;
            if !cpus.contains(&Some(cpu)) {
                cpus.push(Some(cpu));
            }
        }
        if cpus.is_empty() {
            cpus.push(None);
        }
        let (mut modules, mut seen) = (Vec::new(), std::collections::HashSet::new());
        for path in &self.paths {
            let found = if path.is_dir() { files_under(path, &["ll", "bc"])? } else { vec![path.clone()] };
            for file in found.into_iter().filter(|file| seen.insert(file.canonicalize().unwrap_or(file.clone()))) {
                let module = Module::read(path, &file);
                modules.extend(cpus.iter().map(|cpu| Module { cpu: cpu.map(str::to_owned), ..module.clone() }));
            }
        }
        ensure!(!modules.is_empty(), "there are no .ll or .bc files to measure");
        Ok(modules)
    }

    fn meter(&self) -> Meter {
        let cache = if self.no_cache { Cache::default() } else { Meter::cached().cache };
        Meter { cache, keeps_assembly: self.html.is_some(), seconds: Some(self.timeout) }
    }
}

/// What is done to a module before it is counted: the rules, if any, and then LLVM's passes.
pub fn edit(
    unit: &mut LoadedModule,
    rules: Option<(&Loaded, &Job)>,
    pipeline: Option<&str>,
) -> anyhow::Result<Vec<u64>> {
    let mut fires = Vec::new();
    if let Some((loaded, job)) = rules {
        let report = unit.rewrite(job)?;
        loaded.judge(&report, false)?;
        fires = report.fires;
    }
    if let Some(pipeline) = pipeline {
        unit.run_passes(pipeline)?;
    }
    Ok(fires)
}

pub fn run(args: &Args) -> Success {
    let load = |names: &[PathBuf]| Loaded::for_running(names, colour()).inspect(|loaded| say(&loaded.warnings));
    let loaded = args.settings.apply(load(&args.rules)?)?;
    let baseline = if args.baseline.is_empty() { None } else { Some(load(&args.baseline)?) };
    say(&loaded.unasked(&args.assume));
    let plan = Plan {
        options: Options { disabled: loaded.select(&args.disable)?, ..Options::default() },
        rules: &loaded,
        baseline: baseline.as_ref(),
        assumed: &args.assume,
        pipeline: args.llvm_passes.as_deref(),
        by_rule: args.by_rule || args.html.is_some(),
        meter: args.meter(),
    };
    let study = Study::new(&plan, &args.modules()?)?;
    for failure in &study.failures {
        say(&message(&anyhow::anyhow!("{failure}")));
    }
    match args.format {
        Format::Text => print(&text::report(&study, args.all, args.by_rule))?,
        Format::Json => print(&json::report(&study))?,
    }
    if let Some(path) = &args.html {
        files::write(path, html::page(&study).as_bytes())?;
    }
    let worse = study.rows().filter(|row| row.change.is_worse()).count();
    if args.fail_if_worse && worse > 0 {
        say(&format!("error: {} worse\n", text::count(worse, "function is", "functions are")));
        return Ok(false);
    }
    Ok(study.failures.is_empty())
}
