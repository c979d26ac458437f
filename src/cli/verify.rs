use super::{Outcome, load, print};
use crate::files;
use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use patc_prover::{Prover, Solvers, Verdict};
use patc_targets::amdgpu::Model;
use patc_targets::worker::STACK_BYTES;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

/// Prove or refute rules
#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, compiled .patb files or bundled names
    #[arg(required = true)]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    settings: super::Settings,
    /// Verify only this rule; repeatable
    #[arg(long, value_name = "NAME")]
    rule: Vec<String>,
    /// The processor time that a solver may take over one query
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    timeout: Duration,
    /// The processor time that one rule may take in all
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    budget: Duration,
    /// Write each counterexample to DIR/NAME.ll, as the functions @src and @tgt
    #[arg(long, value_name = "DIR")]
    counterexamples: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or("it must be a number of seconds above 0")
}

/// Prints a verdict, and says whether it is a good one.
fn report(args: &Args, name: &str, verdict: &Verdict) -> Outcome {
    let details: String =
        verdict.lines().iter().flat_map(|detail| detail.lines()).map(|line| format!("    {line}\n")).collect();
    print(&format!("{} {name}\n{details}", verdict.word()))?;
    if let (Verdict::Refuted(counterexample), Some(folder)) = (verdict, &args.counterexamples) {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        files::write(&folder.join(format!("{name}.ll")), counterexample.module.as_bytes())?;
    }
    Ok(matches!(verdict, Verdict::Proved(_) | Verdict::Trusted(..)))
}

pub fn run(args: &Args) -> Outcome {
    let loaded = load(&args.rules, &args.settings)?;
    let (program, selected) = (&loaded.rules.program, loaded.select(&args.rule)?);
    let rules: Vec<_> =
        program.rules.iter().zip(selected).filter(|it| it.1 || args.rule.is_empty()).map(|it| it.0).collect();
    let solvers = Solvers::new(args.timeout)?;
    let prover = Prover { program, sources: &loaded.sources, machine: &Model, solvers: &solvers, budget: args.budget };
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
    let bar = ProgressBar::new(rules.len() as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?);
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    let all_good = pool.in_place_scope(|scope| {
        let (rules, next, bar, prover) = (&rules, &next, &bar, &prover);
        // Each thread takes the next rule, and once there is none, helps with the cases of the others.
        scope.spawn_broadcast(move |_, _| {
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && let Some(rule) = rules.get(index)
            {
                bar.set_message(rule.name.clone());
                if sender.send((index, prover.verdict(rule))).is_err() {
                    break;
                }
                bar.inc(1);
            }
        });
        let (mut waiting, mut printed, mut all_good) = (BTreeMap::new(), 0, true);
        for (index, verdict) in { receiver }.into_iter().take(rules.len()) {
            waiting.insert(index, verdict);
            while let Some(verdict) = waiting.remove(&printed) {
                all_good &= bar.suspend(|| report(args, &rules[printed].name, &verdict))?;
                printed += 1;
            }
        }
        anyhow::Ok(all_good)
    });
    bar.finish_and_clear();
    solvers.finish().and(all_good)
}
