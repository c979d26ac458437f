use super::verify::seconds;
use super::{Success, files_under, load, say};
use crate::files;
use crate::suggest::AsLoaded;
use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};
use patc_cache::Cache;
use patc_synth::Deadline;
use patc_synth::mine::{self, Module, Observer, Progress, Request};
use patc_targets::cost::{Meter, check_gpu};
use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Find proved rules that make kernels cheaper
#[derive(clap::Args)]
pub struct Args {
    /// .ll and .bc files, and folders of them
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The GPU whose code is to get cheaper, such as gfx942
    #[arg(long, alias = "mcpu")]
    cpu: String,
    /// The time to search for. A later run goes on from where this one stops
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    budget: Duration,
    /// Where to write the rules, each time that one is found; `-` is standard output, at the end
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// The rules that run first: a file, a folder, a compiled .patb file or a bundled name; repeatable
    #[arg(short = 'p', long, default_value = "std")]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    settings: super::Settings,
    /// Do all the work again, and keep none
    #[arg(long)]
    no_cache: bool,
}

struct Console<'a> {
    output: &'a Path,
    modules: usize,
    bar: ProgressBar,
    latest: RefCell<String>,
}

fn summary(Progress { cuts, searched, cheaper, proved, kept, saving, .. }: &Progress) -> String {
    format!(
        "{searched} of {cuts} expressions searched, {cheaper} with a cheaper equal; {proved} rules proved, {kept} kept; {saving} vector instructions saved"
    )
}

impl Observer for Console<'_> {
    fn progress(&self, progress: &Progress) {
        let reading = || format!("{} of {} modules read", progress.modules_read, self.modules);
        self.bar.set_message(if progress.modules_read < self.modules { reading() } else { summary(progress) });
    }

    fn skipped(&self, module: &str, reason: &anyhow::Error) {
        let reason = format!("{reason:#}");
        self.bar.suspend(|| say(&format!("warning: {module} is left out: {}\n", reason.trim_start_matches("error: "))));
    }

    fn found(&self, rule: &str, saving: i64) {
        self.bar.suspend(|| say(&format!("found {rule}, which saves {saving}\n")));
    }

    fn rules(&self, text: &str) -> anyhow::Result<()> {
        self.latest.replace(text.to_owned());
        if files::is_standard(self.output) { Ok(()) } else { files::write(self.output, text.as_bytes()) }
    }
}

fn modules(paths: &[PathBuf]) -> anyhow::Result<Vec<Module>> {
    let (mut modules, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        let found = if path.is_dir() { files_under(path, &["ll", "bc"])? } else { vec![path.clone()] };
        for file in found.into_iter().filter(|file| seen.insert(file.canonicalize().unwrap_or(file.clone()))) {
            modules.push(Module { name: file.display().to_string(), bytes: files::read_module(&file)? });
        }
    }
    ensure!(
        !modules.is_empty(),
        "there are no .ll or .bc files to mine; compile kernels with `{} -emit-llvm` first",
        patc_targets::llvm_tool("clang")
    );
    Ok(modules)
}

/// What tells this program from any other build of it.
fn build() -> anyhow::Result<String> {
    let program = std::env::current_exe()?.metadata()?;
    Ok(format!("{} {} {:?}", env!("CARGO_PKG_VERSION"), program.len(), program.modified()?))
}

pub fn run(args: &Args) -> Success {
    let deadline = Deadline::after(args.budget);
    check_gpu(&args.cpu)?;
    let (loaded, modules) = (load(&args.rules, &args.settings)?, modules(&args.paths)?);
    let sources = &loaded.sources;
    let output = args.output.canonicalize().ok();
    let is_output = |file: &patc_dsl::load::SourceFile| output.as_deref() == Some(Path::new(&file.source.identity));
    ensure!(
        !sources.files.iter().any(is_output),
        "{} is among the loaded rules, which it would replace",
        args.output.display()
    );
    let request = Request {
        modules: &modules,
        cpu: &args.cpu,
        loaded: sources.roots.iter().map(|&root| sources.files[root as usize].source.clone()).collect(),
        library: &AsLoaded(sources),
        cache: if args.no_cache { Cache::default() } else { Cache::open("mining") },
        meter: if args.no_cache { Meter::default() } else { Meter::cached() },
        build: &build()?,
        deadline,
    };
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{elapsed:>4} {wide_msg}")?);
    let console = Console { output: &args.output, modules: modules.len(), bar, latest: RefCell::default() };
    let progress = mine::mine(&request, &console);
    console.bar.finish_and_clear();
    let progress = progress?;
    if files::is_standard(&args.output) {
        super::print(&console.latest.borrow())?;
    }
    say(&format!("{}\n", summary(&progress)));
    if deadline.has_passed() {
        say("note: the budget ran out; another run goes on from here, unless it has `--no-cache`\n");
    }
    Ok(true)
}
