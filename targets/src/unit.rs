//! One module on its way from bytes to bytes.

use crate::cost::Chosen;
use crate::llvm::edit;
use crate::llvm::function::{Definition, definitions};
use crate::llvm::newer::{self, Original};
use crate::llvm::parse::{Retarget, bytes_of, parse, reported_errors};
use crate::llvm::worker::stage;
use crate::machine::{self, AMDGPU_TRIPLE};
use crate::rewrite::{self, Job, Report};
use crate::spirv::{self, binary::Binary};
use anyhow::{anyhow, bail};
use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{FileType, TargetMachine};
use patc_dsl::rules::{Phase, Rule, Target};
use patc_engine::analysis::Analysed;
use patc_engine::rewrite::{Event, Options};

/// A form of output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Emit {
    /// LLVM IR as text.
    #[default]
    Llvm,
    Bitcode,
    Assembly,
    Object,
}

impl Emit {
    fn is_code(self) -> bool {
        matches!(self, Emit::Assembly | Emit::Object)
    }
}

/// What a module is to become.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// Replaces the module's own.
    pub triple: Option<&'a str>,
    /// For the functions that name none. AMDGPU code is generated only if the others name it too.
    pub cpu: Option<&'a str>,
    pub emit: Emit,
}

pub struct LoadedModule<'c> {
    context: &'c Context,
    module: Module<'c>,
    /// The text that was read, if the output is to keep its form.
    original: Option<Original>,
    triple: String,
    request: Request<'c>,
    /// The functions that rules changed, and that have not been verified since.
    unverified: Vec<Definition>,
    /// From when the SPIR-V back end has prepared the module, until it finishes it.
    shader: Option<spirv::Shader>,
    /// What to add if that fails for want of the rules that make access chains.
    remedy: &'static str,
    /// The functions that rules may change.
    chosen: Chosen,
}

/// Whether any rule belongs to the SPIR-V back end.
fn asks_for_back_end(job: &Job) -> bool {
    job.rules.program.rules.iter().any(|rule| rule.phase == Some(Phase::Legalised))
}

/// The options for more rewriting, unless a fault or the limit has ended it.
fn options_after(report: &Report, job: &Job) -> Option<Options> {
    let limit = job.options.limit.map(|limit| limit - report.fires.iter().sum::<u64>());
    (report.faults.is_empty() && limit != Some(0)).then(|| Options { limit, ..job.options.clone() })
}

impl<'c> LoadedModule<'c> {
    /// Reads text or bitcode. `name` is what messages, and the `ModuleID` line, call it.
    pub fn read(
        context: &'c Context,
        bytes: Vec<u8>,
        name: &str,
        request: Request<'c>,
    ) -> anyhow::Result<LoadedModule<'c>> {
        LoadedModule::open(context, bytes, name, request, false)
    }

    /// As [`LoadedModule::read`]. The text of a newer LLVM, and with `keeps_text` any text, changes only where rules change it.
    pub fn open(
        context: &'c Context,
        bytes: Vec<u8>,
        name: &str,
        mut request: Request<'c>,
        keeps_text: bool,
    ) -> anyhow::Result<LoadedModule<'c>> {
        stage("reading the input");
        let translated = request.triple.and_then(newer::our_triple);
        let is_kept = newer::is_kept(&bytes, name, keeps_text || translated.is_some())?;
        translated.as_deref().filter(|_| is_kept).or(request.triple).map(machine::check_triple).transpose()?;
        let fallback = if request.cpu.is_some_and(|cpu| cpu.starts_with("gfx")) { AMDGPU_TRIPLE } else { "" };
        let retarget =
            Retarget { triple: request.triple.unwrap_or_default(), fallback, own_layout: request.emit.is_code() };
        let (module, original) = if is_kept {
            let (module, original) = newer::read(context, bytes, name, retarget, request.emit == Emit::Llvm)?;
            request.cpu = original.cpu(request.cpu)?;
            (module, Some(original))
        } else {
            (parse(context, bytes, name, retarget, false)?, None)
        };
        let triple = module.get_triple().as_str().to_string_lossy().into_owned();
        request.cpu.map(|cpu| machine::check_cpu(&triple, cpu)).transpose()?;
        if request.emit.is_code() {
            machine::agreement::check(&triple, request.cpu, &definitions(&module))?;
        }
        let remedy = "\nhelp: a shader needs the rules of `std.spirv`; add `-p std`";
        Ok(LoadedModule {
            context,
            module,
            original,
            triple,
            request,
            unverified: Vec::new(),
            shader: None,
            remedy,
            chosen: None,
        })
    }

    fn is_shader(&self) -> bool {
        machine::family(&self.triple) == Some(Target::Spirv)
    }

    pub fn restrict_rules_to(&mut self, chosen: Chosen) {
        self.chosen = chosen;
    }

    pub fn rewrite(&mut self, job: &Job) -> anyhow::Result<Report> {
        if !self.is_shader() || !self.request.emit.is_code() && !asks_for_back_end(job) {
            return self.apply_rules(job);
        }
        let mut shader = self.prepare()?;
        if asks_for_back_end(job) {
            self.remedy =
                job.options.limit.map_or("", |_| "\nhelp: `--limit` may have stopped the rules that a shader needs");
        }
        let module = edit::Module::new(&self.module);
        let mut report = spirv::with_narrow_offsets(module, || self.make_chains(job, &mut shader))?;
        if let Some(options) = options_after(&report, job) {
            self.legalise()?;
            self.apply_last_rules(&Job { options: &options, ..*job }, &mut report)?;
        }
        // With a limit, IR is wanted as the rules left it, legal or not.
        self.shader = (job.options.limit.is_none() || self.request.emit.is_code()).then_some(shader);
        Ok(report)
    }

    /// Alternates the rules with the SPIR-V back end's steps, until neither has more to do.
    fn make_chains(&mut self, job: &Job, shader: &mut spirv::Shader) -> anyhow::Result<Report> {
        let mut report = self.apply_rules(job)?;
        for _ in 0..spirv::MOST_ROUNDS {
            self.verify_changes()?;
            let Some(options) = options_after(&report, job) else { break };
            if !spirv::advance(edit::Module::new(&self.module), shader)? {
                break;
            }
            // Each round looks for the nearest misses afresh.
            report.events.retain(|(_, event)| matches!(event, Event::Fired { .. }));
            report.absorb(self.apply_rules(&Job { options: &options, ..*job })?);
        }
        Ok(report)
    }

    /// Only those of the phase `legalised`, since the others could undo it.
    fn apply_last_rules(&mut self, job: &Job, report: &mut Report) -> anyhow::Result<()> {
        let is_skipped = |(at, rule): (usize, &Rule)| {
            rule.phase != Some(Phase::Legalised) || job.options.disabled.get(at) == Some(&true)
        };
        let disabled = Vec::from_iter(job.rules.program.rules.iter().enumerate().map(is_skipped));
        let explain = job.options.explain.filter(|&rule| !disabled[rule]);
        if explain.is_some() {
            report.events.clear();
        }
        let options = Options { disabled, explain, legalised: true, ..job.options.clone() };
        report.absorb(self.apply_rules(&Job { options: &options, ..*job })?);
        Ok(())
    }

    fn legalise(&mut self) -> anyhow::Result<()> {
        self.verify_changes()?;
        stage("legalising the shader");
        spirv::legalise(edit::Module::new(&self.module), &|pipeline| self.run_pipeline(pipeline))
    }

    fn prepare(&mut self) -> anyhow::Result<spirv::Shader> {
        self.verify_changes()?;
        self.give_up_text()?;
        stage("preparing the shader");
        spirv::prepare(edit::Module::new(&self.module), &|pipeline| self.run_pipeline(pipeline))
    }

    fn apply_rules(&mut self, job: &Job) -> anyhow::Result<Report> {
        stage("applying the rules");
        let mut functions = definitions(&self.module);
        if let Some(chosen) = &self.chosen {
            functions.retain(|function| chosen.contains(&function.name()));
        }
        let mut report = rewrite::rewrite(&self.module, functions, self.request.cpu, job)?;
        if let Some(original) = &mut self.original {
            original.changed.extend(&report.changed);
            report.warnings = original.warnings();
        }
        self.unverified.extend(&report.changed);
        Ok(report)
    }

    /// This must come before any edit that is not a rule's.
    fn give_up_text(&mut self) -> anyhow::Result<()> {
        self.original.as_mut().map_or(Ok(()), |original| original.give_up(&self.module))
    }

    /// A rule can build what its types allow and LLVM's verifier does not, such as an `immarg` out of range.
    fn verify_changes(&mut self) -> anyhow::Result<()> {
        for function in self.unverified.drain(..) {
            if let Some(fault) = function.fault() {
                bail!(
                    "the rules made function `{}` invalid: {fault}\n`--limit N` finds the rewrite at fault",
                    function.name()
                );
            }
        }
        Ok(())
    }

    fn target_machine(&self) -> anyhow::Result<TargetMachine> {
        let cpu = machine::default_cpu(&self.triple, self.request.cpu, &definitions(&self.module))?;
        // Each optimising pass of the code generator undoes a shader's access chains.
        let level = if self.is_shader() { OptimizationLevel::None } else { OptimizationLevel::Aggressive };
        machine::target_machine(&self.triple, &cpu, level)
    }

    /// Runs a pipeline as `opt -passes=` would.
    pub fn run_passes(&mut self, pipeline: &str) -> anyhow::Result<()> {
        self.verify_changes()?;
        self.give_up_text()?;
        stage("running LLVM's passes");
        self.run_pipeline(pipeline)
    }

    fn run_pipeline(&self, pipeline: &str) -> anyhow::Result<()> {
        let machine = match self.triple.as_str() {
            "" => machine::target_machine(
                &TargetMachine::get_default_triple().as_str().to_string_lossy(),
                "",
                OptimizationLevel::Default,
            ),
            _ => self.target_machine(),
        };
        anyhow::ensure!(!pipeline.contains('\0'), "a pipeline cannot hold a NUL");
        let ran = self.module.run_passes(pipeline, &machine?, PassBuilderOptions::create());
        ran.map_err(|error| anyhow!("in the LLVM pipeline `{pipeline}`: {}", error.to_string()))?;
        reported_errors()
    }

    /// The AMD GPU that the module's code is for.
    pub(crate) fn gpu(&self) -> anyhow::Result<String> {
        match self.triple.as_str() {
            "" => bail!("the module has no target triple; name a GPU with `--cpu`, such as gfx942"),
            triple if machine::family(triple) == Some(Target::Amdgpu) => {
                machine::default_cpu(triple, self.request.cpu, &definitions(&self.module))
            }
            triple => bail!("costs are counted in AMDGPU code, but the triple is {triple}"),
        }
    }

    /// The module as bitcode, as it is now.
    pub(crate) fn bitcode(&mut self) -> anyhow::Result<Vec<u8>> {
        self.verify_changes()?;
        Ok(bytes_of(&self.module.write_bitcode_to_memory()))
    }

    /// Takes the module through bitcode, which orders uses in its own way. Its code is then what a meter counts.
    pub fn reread(&mut self) -> anyhow::Result<()> {
        let name = self.module.get_name().to_string_lossy().into_owned();
        let retarget = Retarget { own_layout: true, ..Retarget::default() };
        self.module = parse(self.context, self.bitcode()?, &name, retarget, false)?;
        Ok(())
    }

    /// Shows `visit` each function that rules may change, in the arena. Nothing that it does there reaches the module.
    pub fn inspect(&self, visit: &mut dyn FnMut(Definition, &mut Analysed)) {
        rewrite::inspect(&self.module, &self.triple, self.request.cpu, visit);
    }

    /// The module as IR text, as it is now.
    pub fn text(&self) -> anyhow::Result<String> {
        match &self.original {
            Some(original) => original.write(&self.module),
            None => Ok(self.module.print_to_string().to_string_lossy().into_owned()),
        }
    }

    pub fn emit(&mut self) -> anyhow::Result<Vec<u8>> {
        self.verify_changes()?;
        if self.is_shader() && self.request.emit.is_code() && self.shader.is_none() {
            self.shader = Some(self.prepare()?);
        }
        if let Some(shader) = self.shader.take() {
            // LLVM's passes, or the last rules, may have made illegal types again.
            self.legalise()?;
            stage("finishing the shader");
            let finished =
                spirv::finish(edit::Module::new(&self.module), shader, &|pipeline| self.run_pipeline(pipeline));
            finished.map_err(|error| anyhow!("{error:#}{}", self.remedy))?;
        }
        stage("writing the output");
        let file_type = match self.request.emit {
            Emit::Llvm if self.original.is_some() => return Ok(self.text()?.into_bytes()),
            Emit::Llvm => return Ok(self.module.print_to_string().to_bytes().to_vec()),
            Emit::Bitcode => return Ok(bytes_of(&self.module.write_bitcode_to_memory())),
            Emit::Assembly => FileType::Assembly,
            Emit::Object => FileType::Object,
        };
        stage("generating code");
        if !self.is_shader() {
            return self.generate(file_type);
        }
        let omitted = spirv::disguise(edit::Module::new(&self.module), &|pipeline| self.run_pipeline(pipeline))?;
        let binary = Binary::new(&self.generate(FileType::Object)?, &omitted)?;
        Ok(if file_type == FileType::Object { binary.bytes() } else { binary.text().into_bytes() })
    }

    fn generate(&self, file_type: FileType) -> anyhow::Result<Vec<u8>> {
        let code = self.target_machine()?.write_to_memory_buffer(&self.module, file_type);
        reported_errors()?;
        Ok(bytes_of(&code.map_err(|error| anyhow!(error.to_string()))?))
    }
}
