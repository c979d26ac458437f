//! One module on its way from bytes to bytes.

use crate::llvm::function::{Definition, definitions};
use crate::llvm::parse::{bytes_of, parse, reported_errors};
use crate::llvm::worker::stage;
use crate::machine::{self, AMDGPU_TRIPLE};
use crate::rewrite::{self, Job, Report};
use anyhow::{Context as _, anyhow, bail};
use inkwell::OptimizationLevel;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{FileType, TargetMachine};
use std::collections::BTreeSet;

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

/// What a module is to become.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// Replaces the module's own.
    pub triple: Option<&'a str>,
    /// For the functions that name none.
    pub cpu: Option<&'a str>,
    pub emit: Emit,
}

pub struct Unit<'c> {
    module: Module<'c>,
    triple: String,
    request: Request<'c>,
    /// The functions that rules changed, and that have not been verified since.
    unverified: Vec<Definition>,
}

impl<'c> Unit<'c> {
    /// Reads text or bitcode. `name` is what messages, and the `ModuleID` line, call it.
    pub fn read(context: &'c Context, bytes: Vec<u8>, name: &str, request: Request<'c>) -> anyhow::Result<Unit<'c>> {
        stage("reading the input");
        request.triple.map(machine::check_triple).transpose()?;
        let generates_code = matches!(request.emit, Emit::Assembly | Emit::Object);
        let fallback = if request.cpu.is_some_and(|cpu| cpu.starts_with("gfx")) { AMDGPU_TRIPLE } else { "" };
        let module = parse(context, bytes, name, [request.triple.unwrap_or_default(), fallback], generates_code)?;
        let triple = module.get_triple().as_str().to_string_lossy().into_owned();
        request.cpu.map(|cpu| machine::check_cpu(&triple, cpu)).transpose()?;
        Ok(Unit { module, triple, request, unverified: Vec::new() })
    }

    pub fn rewrite(&mut self, job: &Job) -> anyhow::Result<Report> {
        stage("applying the rules");
        let report = rewrite::rewrite(&self.module, self.request.cpu, job)?;
        self.unverified.extend(&report.changed);
        Ok(report)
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
        let named = definitions(&self.module).into_iter().filter_map(|function| function.attribute("target-cpu"));
        for cpu in named.filter(|cpu| !cpu.is_empty()).collect::<BTreeSet<String>>() {
            machine::check_cpu(&self.triple, &cpu).context("a function's \"target-cpu\" is wrong")?;
        }
        machine::target_machine(&self.triple, self.request.cpu.unwrap_or_default(), OptimizationLevel::Aggressive)
    }

    /// Runs a pipeline as `opt -passes=` would.
    pub fn run_passes(&mut self, pipeline: &str) -> anyhow::Result<()> {
        self.verify_changes()?;
        stage("running LLVM's passes");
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

    /// The module as IR text, as it is now.
    pub fn text(&self) -> String {
        self.module.print_to_string().to_string_lossy().into_owned()
    }

    pub fn emit(&mut self) -> anyhow::Result<Vec<u8>> {
        self.verify_changes()?;
        stage("writing the output");
        let file_type = match self.request.emit {
            Emit::Llvm => return Ok(self.module.print_to_string().to_bytes().to_vec()),
            Emit::Bitcode => return Ok(bytes_of(&self.module.write_bitcode_to_memory())),
            Emit::Assembly => FileType::Assembly,
            Emit::Object => FileType::Object,
        };
        stage("generating code");
        let code = self.target_machine()?.write_to_memory_buffer(&self.module, file_type);
        reported_errors()?;
        Ok(bytes_of(&code.map_err(|error| anyhow!(error.to_string()))?))
    }
}
