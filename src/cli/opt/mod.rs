mod cheaper;

use super::diff::difference;
use super::{Success, colour, cost, coverage, print, say};
use crate::files;
use crate::rules::Loaded;
use patc_dsl::rules::Target;
use patc_engine::rewrite::Options;
use patc_targets::cost::Chosen;
use patc_targets::inkwell::context::Context;
use patc_targets::rewrite::{Job, Report};
use patc_targets::{Emit, LoadedModule, Request, worker};
use std::borrow::Cow;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Instant;

/// Apply rules to LLVM IR, and write IR, assembly or an object
#[derive(clap::Args)]
pub struct Args {
    /// A .ll or .bc file; `-` is standard input
    input: PathBuf,
    /// Where to write; `-` is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    /// A file, a folder, a compiled .patb file or a bundled name such as `std.amdgpu`; repeatable
    #[arg(short = 'p', long, default_value = "std")]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    settings: super::Settings,
    /// What to write [default: by OUT's extension, else `llvm`]
    #[arg(long)]
    emit: Option<OutputForm>,
    /// The same as `--emit llvm`, as in `opt -S`
    #[arg(short = 'S', conflicts_with = "emit")]
    text: bool,
    /// The target triple, in place of the module's; also `-mtriple`
    #[arg(long, alias = "mtriple")]
    triple: Option<String>,
    /// The CPU of each function that names none, and of AMDGPU code as a whole; also `-mcpu`
    #[arg(long, alias = "mcpu")]
    cpu: Option<String>,
    /// An LLVM pipeline to run after the rules, such as `loop-unroll`
    #[arg(long, value_name = "PIPELINE")]
    llvm_passes: Option<String>,
    /// Promise something that rules ask about with `assumed`; repeatable
    #[arg(long, value_name = "NAME")]
    assume: Vec<String>,
    /// Skip a rule; repeatable
    #[arg(long, value_name = "RULE")]
    disable: Vec<String>,
    /// Stop after N rewrites, to find the one at fault
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Generate AMDGPU code without and with the rules, and rewrite only the functions that get no dearer
    #[arg(long, conflicts_with = "limit")]
    keep_cheaper: bool,
    /// Change the input's text only where rules change it, as is always done for a newer LLVM's
    #[arg(long)]
    keep_text: bool,
    /// Check a SPIR-V binary with the `spirv-val` on the path before writing it
    #[arg(long)]
    validate: bool,
    /// Show how often each rule fired; with AMDGPU code, also what each kernel costs without and with the rules
    #[arg(long)]
    stats: bool,
    /// Show where a rule fired, and why it did not where it came nearest
    #[arg(long, value_name = "RULE")]
    explain: Option<String>,
    /// Print what the rules changed, as a diff, in place of the output unless that goes to a file
    #[arg(long)]
    diff: bool,
    /// Show the seconds that each phase took
    #[arg(long)]
    time: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum OutputForm {
    /// LLVM IR as text (.ll)
    Llvm,
    /// LLVM bitcode (.bc)
    Bc,
    /// Assembly, or SPIR-V as text (.s)
    Asm,
    /// An object file, or a SPIR-V binary (.o, .spv)
    Obj,
}

impl Args {
    fn emit(&self) -> Emit {
        match (
            self.emit.or(self.text.then_some(OutputForm::Llvm)),
            self.output.extension().and_then(|extension| extension.to_str()),
        ) {
            (Some(OutputForm::Bc), _) | (None, Some("bc")) => Emit::Bitcode,
            (Some(OutputForm::Asm), _) | (None, Some("s" | "spvasm")) => Emit::Assembly,
            (Some(OutputForm::Obj), _) | (None, Some("o" | "spv")) => Emit::Object,
            _ => Emit::Llvm,
        }
    }

    fn timed<T>(&self, phase: &str, work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
        let start = Instant::now();
        let result = work()?;
        if self.time {
            say(&format!("{phase} {:.6}\n", start.elapsed().as_secs_f64()));
        }
        Ok(result)
    }

    fn input_name(&self) -> Cow<'_, str> {
        if files::is_standard(&self.input) { "<stdin>".into() } else { self.input.to_string_lossy() }
    }

    /// The worker ends right after its job, which frees a module faster than LLVM can.
    fn read(&self, bytes: Vec<u8>, emit: Emit) -> anyhow::Result<&mut LoadedModule<'_>> {
        let name = self.input_name();
        let request = Request { triple: self.triple.as_deref(), cpu: self.cpu.as_deref(), emit };
        let context = Box::leak(Box::new(Context::create()));
        Ok(Box::leak(Box::new(LoadedModule::open(context, bytes, &name, request, self.keep_text)?)))
    }

    fn write(&self, unit: &mut LoadedModule) -> anyhow::Result<Vec<u8>> {
        self.llvm_passes.as_deref().map(|pipeline| unit.run_passes(pipeline)).transpose()?;
        if self.keep_cheaper && matches!(self.emit(), Emit::Assembly | Emit::Object) {
            unit.reread()?;
        }
        unit.emit()
    }

    /// All that involves LLVM. `tried` is the input and the choice that `--keep-cheaper` made on it.
    fn compile(&self, loaded: &Loaded, job: &Job, tried: Option<(Vec<u8>, Chosen)>) -> anyhow::Result<Vec<u8>> {
        let compares_kernels = self.stats && matches!(self.emit(), Emit::Assembly | Emit::Object);
        let (bytes, chosen) = tried.map_or((None, None), |(bytes, chosen)| (Some(bytes), chosen));
        let (unit, original) = self.timed("read", || {
            let bytes = bytes.map_or_else(|| files::read_module(&self.input), Ok)?;
            let original = compares_kernels.then(|| bytes.clone());
            Ok((self.read(bytes, self.emit())?, original))
        })?;
        unit.restrict_rules_to(chosen.clone());
        let before = self.diff.then(|| unit.text()).transpose()?;
        let report = self.timed("rewrite", || unit.rewrite(job))?;
        job.options.explain.iter().for_each(|&rule| say(&loaded.explain(&report, rule, colour())));
        coverage::record(loaded, &report)?;
        say(&loaded.judge(&report, colour())?);
        if self.stats {
            say(&fires(loaded, &report));
        }
        before.map(|before| print(&difference(&before, &unit.text()?, ["before", "after"]))).transpose()?;
        let output = self.timed("write", || self.write(unit))?;
        if let Some(original) = original.filter(|_| report.family == Some(Target::Amdgpu)) {
            say(&self.compare_kernels(original, job, chosen, &output)?);
        }
        Ok(output)
    }

    fn compare_kernels(&self, original: Vec<u8>, job: &Job, chosen: Chosen, output: &[u8]) -> anyhow::Result<String> {
        let after = if self.emit() == Emit::Assembly {
            output.to_vec()
        } else {
            let unit = self.read(original.clone(), Emit::Assembly)?;
            unit.restrict_rules_to(chosen);
            unit.rewrite(job).and_then(|_| self.write(unit))?
        };
        let before = self.write(self.read(original, Emit::Assembly)?)?;
        Ok(cost::stats(&String::from_utf8_lossy(&before), &String::from_utf8_lossy(&after)))
    }
}

/// A line for each rule that fired, in load order.
fn fires(loaded: &Loaded, report: &Report) -> String {
    let fired = loaded.rules.program.rules.iter().zip(&report.fires).filter(|(_, fires)| **fires > 0);
    fired.map(|(rule, fires)| format!("{} {fires}\n", rule.name)).collect()
}

pub fn run(args: &Args) -> Success {
    let is_binary = matches!(args.emit(), Emit::Bitcode | Emit::Object);
    if is_binary && !args.diff && files::is_standard(&args.output) && std::io::stdout().is_terminal() {
        anyhow::bail!("the output is binary; name a file with `-o`");
    }
    if args
        .input
        .extension()
        .is_some_and(|it| ["c", "cl", "cpp", "cu", "hip", "hlsl"].iter().any(|source| it == *source))
    {
        let clang = patc_targets::llvm_tool("clang");
        anyhow::bail!("patc reads LLVM IR; compile {} with `{clang} -emit-llvm` first", args.input.display());
    }
    let loaded = args.timed("rules", || args.settings.apply(Loaded::for_running(&args.rules, colour())?))?;
    let explain = loaded.select(args.explain.as_slice())?.iter().rposition(|&named| named);
    let options = Options { disabled: loaded.select(&args.disable)?, explain, limit: args.limit, ..Options::default() };
    say(&loaded.warnings);
    say(&loaded.unasked(&args.assume));
    let job = Job { rules: &loaded.rules, options: &options, assumed: &args.assume, observer: None };
    let mut tried = None;
    if args.keep_cheaper {
        let bytes = files::read_module(&args.input)?;
        let chosen = args.timed("compare", || cheaper::choose(args, &bytes, &loaded, &job))?;
        tried = Some((bytes, chosen));
    }
    let output = worker::isolate(|| args.compile(&loaded, &job, tried))?;
    if args.validate {
        super::validate::run(&output)?;
    }
    if args.diff && files::is_standard(&args.output) {
        return Ok(true);
    }
    files::write(&args.output, &output).map(|()| true)
}
