use super::{Format, Success, load, print};
use crate::files;
use crate::messages::Place;
use crate::rules::Loaded;
use crate::suggest;
use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use patc_dsl::rules::Rule;
use patc_prover::{Prover, Solvers, Verdict, Verdicts};
use patc_targets::amdgpu::Model;
use patc_targets::worker::STACK_BYTES;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

/// A guard is sought for this many refuted rules in one run, the first.
const MOST_REMEDIES: usize = 3;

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
    /// Prove each rule afresh, and keep no verdict
    #[arg(long)]
    no_cache: bool,
    /// Fail if a rule is only trusted
    #[arg(long)]
    deny_trusted: bool,
    /// With `json`, each verdict is one object on a line
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let limit = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or("it must be a number of seconds above 0")
}

struct Judged<'a> {
    rule: &'a Rule,
    verdict: Verdict,
    /// Processor time; none if the verdict was in the cache.
    took: Option<Duration>,
    /// A guard with which a refuted rule is proved.
    remedy: Option<String>,
}

impl Judged<'_> {
    fn lines(&self, loaded: &Loaded) -> Vec<String> {
        let mut lines: Vec<String> = self.verdict.lines().iter().flat_map(|it| it.lines()).map(str::to_owned).collect();
        let parameters = loaded.rules.program.params_of(self.rule, &loaded.sources);
        if !parameters.is_empty() {
            lines.push(format!("with {}", parameters.join(", ")));
        }
        if let Some(guard) = &self.remedy {
            lines.push(format!("help: it is proved with `if {guard}`, which `patc infer` adds"));
        }
        lines
    }

    fn text(&self, loaded: &Loaded) -> String {
        let details: String = self.lines(loaded).iter().map(|line| format!("    {line}\n")).collect();
        format!("{} {}\n{details}", self.verdict.word(), self.rule.name)
    }

    fn json(&self, loaded: &Loaded) -> String {
        let mut object = json!(Place::of(self.rule.span, &loaded.sources));
        object["rule"] = json!(self.rule.name);
        object["verdict"] = json!(self.verdict.word());
        object["details"] = json!(self.lines(loaded));
        object["cached"] = json!(self.took.is_none());
        object["seconds"] = json!(self.took.unwrap_or_default().as_millis() as f64 / 1000.0);
        if let Verdict::Refuted(found) = &self.verdict {
            let values = found.bindings.iter().map(|binding| (binding.name.clone(), json!(binding.value)));
            object["guard"] = json!(self.remedy);
            object["counterexample"] = json!({ "values": serde_json::Map::from_iter(values), "module": found.module });
        }
        format!("{object}\n")
    }

    /// Prints it, and says whether it is a good verdict.
    fn report(&self, args: &Args, loaded: &Loaded) -> Success {
        print(&if args.format == Format::Json { self.json(loaded) } else { self.text(loaded) })?;
        if let (Verdict::Refuted(counterexample), Some(folder)) = (&self.verdict, &args.counterexamples) {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
            files::write(&folder.join(format!("{}.ll", self.rule.name)), counterexample.module.as_bytes())?;
        }
        Ok(match self.verdict {
            Verdict::Proved(_) => true,
            Verdict::Trusted(..) => !args.deny_trusted,
            Verdict::Refuted(_) | Verdict::Unknown(_) => false,
        })
    }
}

pub fn run(args: &Args) -> Success {
    let loaded = load(&args.rules, &args.settings)?;
    let (program, selected) = (&loaded.rules.program, loaded.select(&args.rule)?);
    let rules: Vec<&Rule> =
        program.rules.iter().zip(selected).filter(|it| it.1 || args.rule.is_empty()).map(|it| it.0).collect();
    let solvers = Solvers::new(args.timeout)?;
    let prover = Prover { program, sources: &loaded.sources, machine: &Model, solvers: &solvers, budget: args.budget };
    let verdicts = if args.no_cache { Verdicts::default() } else { Verdicts::open() };
    let judge = |rule| {
        let (verdict, took) = verdicts.of(&prover, rule);
        Judged { rule, verdict, took, remedy: None }
    };
    let mut searches = 0..MOST_REMEDIES;
    let all_good = in_order(&rules, judge, |mut judged| {
        if matches!(judged.verdict, Verdict::Refuted(_)) && searches.next().is_some() {
            judged.remedy = suggest::guard(&loaded.sources, judged.rule).map(|mended| mended.guard);
        }
        judged.report(args, &loaded)
    });
    solvers.finish().and(all_good)
}

/// Judges rules on all cores, and reports each as soon as those before it are done.
fn in_order<'a>(
    rules: &[&'a Rule],
    judge: impl Fn(&'a Rule) -> Judged<'a> + Sync,
    mut report: impl FnMut(Judged) -> Success,
) -> Success {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}")?;
    let bar = ProgressBar::new(rules.len() as u64).with_style(style);
    bar.enable_steady_tick(Duration::from_secs(1));
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    let all_good = pool.in_place_scope(|scope| {
        let (next, bar, judge) = (&next, &bar, &judge);
        // Each thread takes the next rule, and once there is none, helps with the cases of the others.
        scope.spawn_broadcast(move |_, _| {
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && let Some(rule) = rules.get(index)
            {
                bar.set_message(rule.name.clone());
                if sender.send((index, judge(rule))).is_err() {
                    break;
                }
                bar.inc(1);
            }
        });
        let (mut waiting, mut printed, mut all_good) = (BTreeMap::new(), 0, true);
        for (index, judged) in { receiver }.into_iter().take(rules.len()) {
            waiting.insert(index, judged);
            while let Some(judged) = waiting.remove(&printed) {
                all_good &= bar.suspend(|| report(judged))?;
                printed += 1;
            }
        }
        anyhow::Ok(all_good)
    });
    bar.finish_and_clear();
    all_good
}
