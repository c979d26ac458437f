//! Applies rules to the functions of a module.
//!
//! Functions are mirrored and rewritten on all cores, which only reads the module. Their differences are then
//! replayed on one thread in the module's order, so the output does not depend on the number of cores.

use crate::amdgpu::{Amdgpu, Cpus};
use crate::llvm::Handle;
use crate::llvm::function::{Definition, Site};
use crate::llvm::mirror::names::{self, Names};
use crate::llvm::mirror::{Handles, Mirror};
use crate::llvm::replay::Difference;
use crate::llvm::worker::STACK_BYTES;
use crate::machine;
use anyhow::{Context, anyhow};
use inkwell::llvm_sys::prelude::LLVMValueRef;
use inkwell::module::Module;
use patc_dsl::diagnostic::Span;
use patc_dsl::rules;
use patc_dsl::scalar::Format;
use patc_engine::analysis::Analysed;
use patc_engine::ir::Value;
use patc_engine::rewrite::{Event, Fault, NearMiss, Options, Rewriter, RuleSet, keep_nearest};
use patc_engine::target::{Annotations, Target, Unknown};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// Fewer functions than this for each thread do not repay starting it.
const FUNCTIONS_PER_THREAD: usize = 16;

pub struct Job<'a> {
    pub rules: &'a RuleSet,
    pub options: &'a Options,
    /// The promises that hold in every function.
    pub assumed: &'a [String],
    /// This is told of what happened at an original instruction, before its function is edited.
    pub observer: Option<&'a (dyn Fn(Observed, LLVMValueRef) + Sync)>,
}

pub enum Observed {
    /// With [`Options::log`]: this rule fired.
    Fired(usize),
    /// With [`Options::misses`].
    Missed(NearMiss),
}

#[derive(Default)]
pub struct Report {
    pub triple: String,
    /// Which `for` rules applied.
    pub family: Option<rules::Target>,
    /// How often each rule fired.
    pub fires: Vec<u64>,
    /// The expressions whose number was too large, which abandons an attempt.
    pub oversized: BTreeSet<Span>,
    /// If there are any, the module is as it was.
    pub faults: Vec<(Fault, Site)>,
    /// The arms of `each use` that took a use.
    pub fired_arms: BTreeSet<Span>,
    /// For [`Options::explain`]: each fire and the nearest misses, with the function's name.
    pub events: Vec<(String, Event)>,
    /// For the same: each function that rules leave alone, and the attribute that says so.
    pub skipped: Vec<(String, &'static str)>,
    /// Lines on the functions that rules did not see, since they have syntax that is unknown.
    pub warnings: String,
    pub(crate) changed: Vec<Definition>,
}

impl Report {
    /// Adds what another thread, or a later round, did.
    pub(crate) fn absorb(&mut self, other: Report) {
        self.fires.iter_mut().zip(other.fires).for_each(|(total, fires)| *total += fires);
        self.oversized.extend(other.oversized);
        self.faults.extend(other.faults);
        self.fired_arms.extend(other.fired_arms);
        self.events.extend(other.events);
        keep_nearest(&mut self.events, |(_, event)| event);
    }
}

struct FunctionAnnotations<'a> {
    definition: Definition,
    handles: &'a Handles,
    names: OnceCell<Names>,
    assumed: &'a [String],
}

impl Annotations for FunctionAnnotations<'_> {
    fn range(&self, value: Value) -> Option<(u128, u128)> {
        self.handles[value]?.range()
    }

    fn allowed_ulps(&self, value: Value) -> u32 {
        self.handles[value].map_or(0, Handle::allowed_ulps)
    }

    fn has_accuracy(&self, value: Value) -> bool {
        self.handles[value].is_some_and(Handle::has_accuracy)
    }

    fn excluded_classes(&self, value: Value) -> u16 {
        self.handles[value].map_or(0, Handle::excluded_classes)
    }

    fn is_defined(&self, value: Value) -> bool {
        self.handles[value].is_some_and(Handle::is_defined)
    }

    fn keeps_subnormals(&self, format: Format) -> bool {
        self.definition.keeps_subnormals(format)
    }

    fn flushes_to_positive_zero(&self) -> bool {
        let mut modes =
            ["denormal-fp-math", "denormal-fp-math-f32"].into_iter().filter_map(|it| self.definition.attribute(it));
        modes.any(|mode| mode.contains("positive-zero"))
    }

    fn has_attribute(&self, name: &str) -> bool {
        self.definition.has_attribute(None, name) || self.definition.attribute(name).is_some()
    }

    fn has_loop_hint(&self, terminator: Value, prefix: &str) -> bool {
        self.handles[terminator].is_some_and(|latch| latch.has_loop_hint(prefix))
    }

    fn name(&self, value: Value) -> Option<String> {
        self.names.get_or_init(|| Names::new(self.definition)).of(self.handles[value]?)
    }

    fn opaque_name(&self, value: Value) -> Option<String> {
        names::opcode(self.handles[value]?)
    }

    fn calls_a_function(&self, value: Value) -> bool {
        self.handles[value].and_then(Handle::callee).is_some_and(|name| !name.starts_with("llvm."))
    }

    fn only_assumes(&self, value: Value) -> bool {
        self.handles[value].and_then(Handle::callee).is_some_and(|name| name == "llvm.assume")
    }

    fn is_assumed(&self, promise: &str) -> bool {
        self.assumed.iter().any(|assumed| assumed == promise)
            || self
                .definition
                .attribute(&format!("patc-{promise}"))
                .is_some_and(|value| !["false", "0"].contains(&&*value))
    }
}

/// Logical SPIR-V, of which no facts are known.
struct Spirv;

impl Target for Spirv {
    fn family(&self) -> Option<rules::Target> {
        Some(rules::Target::Spirv)
    }
}

/// What the threads share.
struct Work<'a> {
    job: &'a Job<'a>,
    functions: Vec<Definition>,
    triple: String,
    cpu: Option<&'a str>,
    next: AtomicUsize,
    /// Set at the first fault. Every function before it has been taken by then, so the first is always found.
    stop: AtomicBool,
}

enum Rewritten {
    Changed(Option<Difference>, Vec<(Observed, Handle)>),
    Unchanged(Vec<(Observed, Handle)>),
    Faulty(Vec<(Fault, Site)>),
}

impl Work<'_> {
    fn take_functions(&self) -> (Report, Vec<(usize, Rewritten)>) {
        let (mut rewriter, mut outcomes) = (Rewriter::new(self.job.rules, self.job.options), Vec::new());
        let (mut mirror, mut events, cpus) = (None, Vec::new(), Cpus::new(&self.triple, self.cpu));
        while !self.stop.load(Ordering::Relaxed)
            && let index = self.next.fetch_add(1, Ordering::Relaxed)
            && let Some(&definition) = self.functions.get(index)
        {
            let mirror = mirror.get_or_insert_with(|| Mirror::new(definition));
            outcomes.extend(self.function(definition, mirror, &mut rewriter, &cpus).map(|outcome| (index, outcome)));
            events.extend(rewriter.events.drain(..).map(|event| (definition.name(), event)));
        }
        let Rewriter { fires, oversized, fired_arms, .. } = rewriter;
        (Report { fires, oversized, fired_arms, events, ..Report::default() }, outcomes)
    }

    fn function(
        &self,
        definition: Definition,
        mirror: &mut Mirror,
        rewriter: &mut Rewriter,
        cpus: &Cpus,
    ) -> Option<Rewritten> {
        let (function, types, handles) = mirror.load(definition);
        let target = &*target_of(&self.triple, definition, cpus);
        let annotations =
            FunctionAnnotations { definition, handles, names: OnceCell::new(), assumed: self.job.assumed };
        let mut ir = Analysed::new(function, types, target, &annotations);
        match rewriter.run(&mut ir) {
            Ok(changed) => {
                let fired = rewriter.log.iter().map(|&(rule, site)| (site, Observed::Fired(rule)));
                let missed = rewriter.misses.drain(..).map(|near| (near.site, Observed::Missed(near)));
                let log: Vec<_> = fired.chain(missed).filter_map(|(site, what)| Some((what, handles[site]?))).collect();
                if !changed {
                    return (!log.is_empty()).then_some(Rewritten::Unchanged(log));
                }
                let unreachable = ir.function.blocks().filter(|&block| !ir.flow.is_reachable(block));
                let order = ir.flow.order.iter().copied().chain(unreachable);
                Some(Rewritten::Changed(Difference::new(ir.function, ir.types, handles, order), log))
            }
            Err(faults) => {
                self.stop.store(true, Ordering::Relaxed);
                let describe =
                    |(fault, at): (Fault, Value)| Some((fault, handles[ir.function.site(at)]?.site(definition)));
                Some(Rewritten::Faulty(faults.into_iter().filter_map(describe).take(Site::MOST).collect()))
            }
        }
    }
}

/// Shows `visit` each function that rules may change, with what is known of it.
pub(crate) fn inspect(
    module: &Module,
    triple: &str,
    cpu: Option<&str>,
    visit: &mut dyn FnMut(Definition, &mut Analysed),
) {
    let (mut mirror, cpus) = (None, Cpus::new(triple, cpu));
    for definition in crate::definitions(module).into_iter().filter(|&function| barrier(function).is_none()) {
        let (function, types, handles) = mirror.get_or_insert_with(|| Mirror::new(definition)).load(definition);
        let annotations = FunctionAnnotations { definition, handles, names: OnceCell::new(), assumed: &[] };
        visit(definition, &mut Analysed::new(function, types, &*target_of(triple, definition, &cpus), &annotations));
    }
}

fn target_of<'a>(triple: &str, definition: Definition, cpus: &'a Cpus) -> Box<dyn Target + 'a> {
    match machine::family(triple) {
        Some(rules::Target::Amdgpu) => Box::new(Amdgpu::new(definition, cpus)),
        Some(rules::Target::Spirv) => Box::new(Spirv),
        None => Box::new(Unknown),
    }
}

/// The attribute that keeps rules out of a function. In a `strictfp` one even a new `fadd` would be wrong.
fn barrier(function: Definition) -> Option<&'static str> {
    ["optnone", "strictfp"].into_iter().find(|attribute| function.has_attribute(None, attribute))
}

/// Rewrites these functions of the module. `cpu` is for those that name none.
pub fn rewrite(
    module: &Module,
    mut functions: Vec<Definition>,
    cpu: Option<&str>,
    job: &Job,
) -> anyhow::Result<Report> {
    let triple = module.get_triple().as_str().to_string_lossy().into_owned();
    let explained = functions.iter().filter(|_| job.options.explain.is_some());
    let skipped = explained.filter_map(|&function| Some((function.name(), barrier(function)?))).collect();
    functions.retain(|&function| barrier(function).is_none());
    // A limit counts rewrites, and an explanation lists them, in the module's order.
    let wanted = if job.options.limit.is_some() || job.options.explain.is_some() {
        1
    } else {
        functions.len() / FUNCTIONS_PER_THREAD
    };
    let threads = if wanted > 1 { std::thread::available_parallelism().map_or(1, usize::from).min(wanted) } else { 1 };
    let work = Work { job, functions, triple, cpu, next: AtomicUsize::new(0), stop: AtomicBool::new(false) };
    let shares = std::thread::scope(|scope| {
        let spawn =
            || std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work.take_functions());
        let running = (0..threads).map(|_| spawn()).collect::<Result<Vec<_>, _>>().context("cannot start a thread")?;
        running
            .into_iter()
            .map(|thread| thread.join().map_err(|_| anyhow!("a fault in patc itself")))
            .collect::<anyhow::Result<Vec<_>>>()
    })?;
    let (family, fires) = (machine::family(&work.triple), vec![0; job.rules.program.rules.len()]);
    let mut report = Report { triple: work.triple.clone(), family, fires, skipped, ..Report::default() };
    let mut outcomes = Vec::new();
    for (share, found) in shares {
        report.absorb(share);
        outcomes.extend(found);
    }
    outcomes.sort_unstable_by_key(|(index, outcome)| (!matches!(outcome, Rewritten::Faulty(_)), *index));
    let observe = |log: Vec<(Observed, Handle)>| {
        if let Some(observer) = job.observer {
            log.into_iter().for_each(|(what, site)| observer(what, site.raw()));
        }
    };
    for (index, outcome) in outcomes {
        let function = work.functions[index];
        match outcome {
            Rewritten::Faulty(faults) => return Ok(Report { faults, ..report }),
            Rewritten::Unchanged(log) => observe(log),
            Rewritten::Changed(difference, log) => {
                observe(log);
                let difference =
                    difference.with_context(|| format!("a fault in patc itself, in `{}`", function.name()))?;
                let refused = |op| {
                    anyhow!("in function `{}`, a rule built `{op:?}` with types that LLVM refuses", function.name())
                };
                difference.replay(function).map_err(refused)?;
                report.changed.push(function);
            }
        }
    }
    Ok(report)
}
